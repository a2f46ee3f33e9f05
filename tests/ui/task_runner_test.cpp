// These also run under ThreadSanitizer. It cannot see the locks inside Qt's event queue, so events are taken
// only while the worker waits at a point that the test has seen it reach.

#include "ui/document/task_runner.h"

#include <gmock/gmock.h>

#include <QCoreApplication>
#include <array>
#include <future>
#include <thread>

namespace scatterscope::test {
namespace {

using ui::BenchmarkGate;
using ui::TaskRunner;

class TaskRunning : public testing::Test {
protected:
    TaskRunning() {
        if (QCoreApplication::instance() == nullptr) {
            application_.emplace(argument_count_, arguments_.data());
        }
    }

    /// Returns once `first` has run. The task then reports progress until it is stopped.
    static void start_endless(TaskRunner& runner, const TaskRunner::Task& first) {
        const auto reached = std::make_shared<std::promise<void>>();
        runner.start([reached, first](const Job& job, const TaskRunner::Deliver& deliver) {
            first(job, deliver);
            reached->set_value();
            for (;; std::this_thread::yield()) {
                job.check();
                job.report(0);
            }
        });
        reached->get_future().wait();
    }

private:
    int argument_count_ = 0;
    std::array<char*, 1> arguments_{};
    std::optional<QCoreApplication> application_;
};

TEST_F(TaskRunning, OnlyTheLatestTaskIsHeard) {
    TaskRunner runner;
    std::vector<int> heard;
    QObject::connect(&runner, &TaskRunner::failed, [&] { heard.push_back(-1); });
    const auto saying = [&](int number) {
        return [&heard, number](const Job& job, const TaskRunner::Deliver& deliver) {
            job.report(0.001 * number);
            deliver([&heard, number] { heard.push_back(number); });
            if (number % 5 == 1) {
                throw std::runtime_error("failed");
            }
        };
    };
    for (int number = 0; number < 200; ++number) {
        runner.start(saying(number));
        std::this_thread::sleep_for(std::chrono::microseconds(number % 50));
        if (number % 7 == 0) {
            runner.stop();
        }
    }
    start_endless(runner, [&](const Job&, const TaskRunner::Deliver& deliver) {
        deliver([&] { heard.push_back(200); });
    });
    QCoreApplication::sendPostedEvents();
    EXPECT_THAT(heard, testing::ElementsAre(200));
    EXPECT_TRUE(runner.busy());
}

TEST_F(TaskRunning, ABenchmarkNeverOverlapsAPausingTask) {
    int counted = 0;  // Unguarded, so that ThreadSanitizer sees any overlap.
    const auto gate = std::make_shared<BenchmarkGate>();
    TaskRunner pausing;
    pausing.take_turns(gate, BenchmarkGate::Role::Pausing);
    pausing.start([&](const Job& job, const TaskRunner::Deliver&) {
        for (;; ++counted) {
            std::this_thread::yield();
            job.check();
            job.report(0);
        }
    });
    TaskRunner benchmark;
    benchmark.take_turns(gate, BenchmarkGate::Role::Benchmark);
    for (int round = 0; round < 20; ++round) {
        start_endless(benchmark, [&](const Job&, const TaskRunner::Deliver&) {
            const int before = counted;
            std::this_thread::sleep_for(std::chrono::microseconds(200));
            EXPECT_EQ(counted, before);
        });
        benchmark.stop();
        std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
}

TEST_F(TaskRunning, OneBenchmarkWaitsForAnother) {
    const auto gate = std::make_shared<BenchmarkGate>();
    std::atomic<bool> second_began = false;
    TaskRunner first;
    TaskRunner second;
    first.take_turns(gate, BenchmarkGate::Role::Benchmark);
    second.take_turns(gate, BenchmarkGate::Role::Benchmark);
    start_endless(first, [](const Job&, const TaskRunner::Deliver&) {});
    second.start([&](const Job&, const TaskRunner::Deliver&) {
        second_began = true;
        second_began.notify_one();
    });
    std::this_thread::sleep_for(std::chrono::milliseconds(60));
    EXPECT_FALSE(second_began);
    first.stop();
    second_began.wait(false);
}

}  // namespace
}  // namespace scatterscope::test
