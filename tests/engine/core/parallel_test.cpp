#include "engine/core/parallel.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <latch>
#include <numeric>
#include <vector>

#include "engine/core/team_timer.h"

namespace scatterscope::test {
namespace {

TEST(Parallel, RunsEachTaskOnceOnAWorkerInRange) {
    std::vector<int> runs(1000);
    std::vector<int> workers(runs.size());
    parallel_for(std::ssize(runs), 3, {}, [&](Index task, int worker) {
        ++runs[task];
        workers[task] = worker;
    });
    EXPECT_THAT(runs, testing::Each(1));
    EXPECT_LT(std::ranges::max(workers), 3);
}

TEST(Parallel, LosesNoTaskOverManyShortRoundsOfChangingSize) {
    std::vector<Index> sums(5);
    for (int round = 0; round < 20000; ++round) {
        parallel_for(4, 1 + round % 5, {}, [&](Index task, int worker) { sums[worker] += task; });
    }
    EXPECT_EQ(std::reduce(sums.begin(), sums.end()), 20000 * 6);
}

TEST(Parallel, RunsTasksAtTheSameTime) {
    std::latch all_started(3);
    std::vector<int> workers(3);
    parallel_for(3, 3, {}, [&](Index task, int worker) {
        all_started.arrive_and_wait();
        workers[task] = worker;
    });
    EXPECT_THAT(workers, testing::UnorderedElementsAre(0, 1, 2));
}

TEST(Parallel, RethrowsAFailureOnTheCallingThread) {
    const auto fail_once = [](Index task, int /*worker*/) {
        if (task == 17) {
            throw std::out_of_range("task 17");
        }
    };
    EXPECT_THROW(parallel_for(100, 4, {}, fail_once), std::out_of_range);
}

TEST(Parallel, StopsBetweenTasks) {
    std::atomic<bool> stop = false;
    Index done = 0;
    EXPECT_THROW(parallel_for(100, 1, Job(&stop, {}), [&](Index, int) { stop = ++done == 5; }), Cancelled);
    EXPECT_EQ(done, 5);
}

TEST(Turns, ComeInOrderWhicheverTaskIsReadyFirst) {
    Turns turns;
    std::vector<Index> order;
    parallel_for(12, 4, {}, [&](Index task, int /*worker*/) {
        std::this_thread::sleep_for(std::chrono::milliseconds(3 - task % 4));
        turns.take(task, [&] { order.push_back(task); });
    });
    EXPECT_THAT(order, testing::ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
}

TEST(Turns, AreNotWaitedForOnceAnEarlierTaskHasFailed) {
    Turns turns;
    const auto fail_first = [&](Index task, int /*worker*/) {
        if (task == 0) {
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
            throw std::out_of_range("task 0");
        }
        turns.take(task, [] { ADD_FAILURE() << "a turn was taken out of order"; });
    };
    EXPECT_THROW(parallel_for(8, 4, {}, fail_first), std::out_of_range);
}

TEST(TeamTimer, GathersThePhasesOfEveryThread) {
    constexpr int threads = 3;
    Recording recording;
    TeamTimer timer(threads);
    timer.record(recording, [&] {
        for (const char* const step : {"first", "second"}) {
            std::latch all_came(threads);
            timer.begin_step(step, Pass::Forward);
            parallel_for(threads, threads, {}, [&](Index /*task*/, int worker) {
                all_came.arrive_and_wait();
                begin_layer(1, worker);
                end_phase(Phase::Fft);
            });
            timer.end_step();
        }
    });
    for (Index worker = 0; worker < threads; ++worker) {
        const Index key = recording.number_of({"FFT", "second", 1, worker});
        EXPECT_EQ(std::ranges::count(recording.timeline.tracks.at(worker).spans, key, &Timeline::Span::key),
                  1);
    }
}

TEST(Job, APartReportsWithinItsStretch) {
    std::vector<double> reports;
    const Job job(nullptr, [&](double fraction) { reports.push_back(fraction); });
    job.part(0.5, 1).report(0.5);
    job.quiet().report(1);
    EXPECT_THAT(reports, testing::ElementsAre(0.75));
}

}  // namespace
}  // namespace scatterscope::test
