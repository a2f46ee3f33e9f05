#include "ui/document/benchmark_gate.h"

namespace scatterscope::ui {

BenchmarkGate::Ticket::Ticket(BenchmarkGate& gate, Role role, const Job& job)
    : gate_(gate), role_(role), job_(job) {
    const std::scoped_lock lock(gate_.mutex_);
    gate_.benchmarks_ += role_ == Role::Benchmark ? 1 : 0;
}

BenchmarkGate::Ticket::~Ticket() {
    const std::scoped_lock lock(gate_.mutex_);
    gate_.benchmarks_ -= role_ == Role::Benchmark ? 1 : 0;
    if (working_ && role_ == Role::Benchmark) {
        gate_.timing_ = false;
    } else if (working_) {
        --gate_.working_;
    }
    gate_.changed_.notify_all();
}

void BenchmarkGate::Ticket::wait_for_turn() {
    constexpr std::chrono::milliseconds between_checks(20);
    std::unique_lock lock(gate_.mutex_);
    const bool times = role_ == Role::Benchmark;
    if (times && working_) {
        return;
    }
    gate_.working_ -= std::exchange(working_, false) ? 1 : 0;
    while (times ? gate_.working_ > 0 || gate_.timing_ : gate_.benchmarks_ > 0) {
        gate_.changed_.wait_for(lock, between_checks);
        job_.check();
    }
    working_ = true;
    gate_.timing_ = times;
    gate_.working_ += times ? 0 : 1;
}

}  // namespace scatterscope::ui
