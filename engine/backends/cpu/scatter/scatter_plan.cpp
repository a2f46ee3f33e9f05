#include <algorithm>

#include "engine/backends/cpu/cpu_backend.h"
#include "engine/backends/cpu/scatter/bundles/bundle_cascade.h"
#include "engine/backends/cpu/scatter/cascade.h"
#include "engine/core/parallel.h"
#include "engine/steps/scatter/scatter_step.h"

namespace scatterscope::cpu {
namespace {

/// A task is a whole group of planes, except that the last groups are shared out branch by branch, so that
/// one image uses every thread and a batch ends evenly.
struct Schedule {
    Schedule(const ScatterGeometry& geometry, Index planes_at_once, Index branch_count, int threads)
        : group_size(planes_at_once),
          branches(branch_count),
          groups(ceil_div(geometry.planes, group_size)),
          whole_groups(std::max<Index>(groups - threads, 0)),
          tasks(whole_groups + (groups - whole_groups) * branches),
          workers(static_cast<int>(std::min<Index>(threads, tasks))) {}

    Index group_size;
    Index branches;
    Index groups;
    Index whole_groups;
    Index tasks;
    int workers;
};

template <class Walker>
class ScatterPlan final : public StepPlan {
public:
    ScatterPlan(const ScatterGeometry& geometry, int threads, const Job& job)
        : tables_(geometry, threads, job), schedule_(schedule(geometry, threads)) {
        cascades_.reserve(schedule_.workers);
        for (int worker = 0; worker < schedule_.workers; ++worker) {
            cascades_.emplace_back(tables_);
        }
    }

    static double bytes(const ScatterGeometry& geometry, int threads) {
        // The whole spectra that the tables are made from are freed before the cascades exist.
        const auto builders =
            static_cast<double>(std::min<Index>(threads, geometry.paths.first_order_count()));
        return Walker::Tables::estimated_bytes(geometry) +
               std::max(builders * static_cast<double>(geometry.points(0)) * sizeof(double),
                        schedule(geometry, threads).workers * Walker::estimated_bytes(geometry));
    }

    void execute(const Forward& arrays, const Job& job) override {
        const ScatterGeometry& geometry = tables_.geometry;
        const auto* const planes = arrays.input.data<float>();
        float* const maps = arrays.output.values<float>().data();
        std::ranges::for_each(cascades_, &Walker::forget_input);
        parallel_for(schedule_.tasks, schedule_.workers, job, [&](Index task, int worker) {
            const auto run = [&](Index group, Index branch) {
                const Index first = group * schedule_.group_size;
                const Index end = std::min(first + schedule_.group_size, geometry.planes);
                cascades_[worker].run_branch(
                    {planes + first * geometry.input_size(), planes + end * geometry.input_size()}, branch,
                    maps + first * geometry.output_size(), job);
            };
            const Index shared_task = task - schedule_.whole_groups;
            if (shared_task >= 0) {
                run(schedule_.whole_groups + shared_task / schedule_.branches,
                    shared_task % schedule_.branches);
                return;
            }
            for (Index branch = 0; branch < schedule_.branches; ++branch) {
                run(task, branch);
            }
        });
    }

private:
    static Schedule schedule(const ScatterGeometry& geometry, int threads) {
        return {geometry, Walker::planes_at_once(), Walker::branches(geometry), threads};
    }

    Walker::Tables tables_;
    Schedule schedule_;
    std::vector<Walker> cascades_;
};

double bytes(const StepProblem& problem) {
    const ScatterGeometry geometry = scatter_geometry(problem.settings, problem.input);
    return BundleTables::suit(geometry) ? ScatterPlan<BundleCascade>::bytes(geometry, problem.threads)
                                        : ScatterPlan<Cascade>::bytes(geometry, problem.threads);
}

std::unique_ptr<StepPlan> plan(const StepProblem& problem, const Job& job) {
    const ScatterGeometry geometry = scatter_geometry(problem.settings, problem.input);
    if (BundleTables::suit(geometry)) {
        return std::make_unique<ScatterPlan<BundleCascade>>(geometry, problem.threads, job);
    }
    return std::make_unique<ScatterPlan<Cascade>>(geometry, problem.threads, job);
}

}  // namespace

StepImplementation scatter() {
    return {&scatter_step(), bytes, plan};
}

}  // namespace scatterscope::cpu
