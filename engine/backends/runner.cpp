#include "engine/backends/runner.h"

#include <optional>

#include "engine/core/team_timer.h"

namespace scatterscope {
namespace {

class HostRunner final : public Runner {
public:
    HostRunner(const Plan& plan, const Batch& batch)
        : plan_(plan), batch_(batch), memory_(largest_workspace(plan, batch, batch.count)) {}

    void forward(const Plan::Forward& arrays, const Job& job, Probe* probe) override {
        run(job, probe, [&](const Context& context) { plan_.forward(arrays, context); });
    }

    void backward(const Plan::Backward& arrays, const Job& job, Probe* probe) override {
        run(job, probe, [&](const Context& context) { plan_.backward(arrays, context); });
    }

private:
    template <class Call>
    void run(const Job& job, const Probe* probe, const Call& call) {
        Context context{batch_.count, batch_.threads, {memory_.data(), memory_.size()}, job};
        if (probe == nullptr || probe->recording == nullptr) {
            call(context);
            return;
        }
        TeamTimer& timer = timer_ ? *timer_ : timer_.emplace(batch_.threads);
        context.timer = &timer;
        timer.record(*probe->recording, [&] { call(context); });
    }

    const Plan& plan_;
    Batch batch_;
    Buffer<std::byte> memory_;
    std::optional<TeamTimer> timer_;
};

}  // namespace

Index largest_workspace(const Plan& plan, const Batch& batch, Index count) {
    return std::max(plan.workspace_bytes(Pass::Forward, count, batch.threads),
                    batch.backward ? plan.workspace_bytes(Pass::Backward, count, batch.threads) : 0);
}

std::unique_ptr<Runner> host_runner(const Plan& plan, const Batch& batch) {
    return std::make_unique<HostRunner>(plan, batch);
}

}  // namespace scatterscope
