#include <algorithm>
#include <optional>

#include "engine/backends/cpu/cpu_backend.h"
#include "engine/backends/cpu/scatter/bundles/bundle_worker.h"
#include "engine/backends/cpu/scatter/strips/strip_worker.h"
#include "engine/core/parallel.h"
#include "engine/steps/scatter/scatter_step.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

/// One call, shared out among workers. A task is a whole group of planes, except that the last groups go
/// branch by branch, so that one image uses every thread and a batch ends evenly.
template <class Worker>
class Team {
public:
    Team(const Worker::Tables& tables, Pass pass, Index planes, int threads, Workspace& memory,
         const Job& job)
        : geometry_(tables.geometry),
          cascade_(geometry_.cascade),
          job_(job),
          planes_(planes),
          group_size_(Worker::planes_at_once(tables)),
          branches_(cascade_.branches(cascade_.root(), Worker::width())),
          shared_groups_(branches_.empty() ? 0 : std::min<Index>(ceil_div(planes, group_size_), threads)),
          whole_groups_(ceil_div(planes, group_size_) - shared_groups_),
          tasks_(whole_groups_ + shared_groups_ * std::ssize(branches_)),
          group_in_hand_(std::min<Index>(threads, tasks_), -1) {
        const Index sum_reals =
            pass == Pass::Backward ? Worker::sum_reals(tables, cascade_.layers.front()) : 0;
        workers_ = make_workers(std::ssize(group_in_hand_), memory, [&] {
            worker_sums_.push_back(memory.take<Real>(whole_groups_ > 0 ? sum_reals : 0));
            return Worker(tables, pass, memory, job);
        });
        while (std::ssize(shared_sums_) < shared_groups_) {
            shared_sums_.push_back(memory.take<Real>(sum_reals));
        }
    }

    void forward(const Planes& all) {
        run(
            all, [&](Worker& worker) { cascade_.forward(worker, cascade_.root()); },
            [&](Worker& worker, Index /*group*/, Index turn, bool fresh) {
                if (turn == 0) {
                    worker.propagate(cascade_.root());
                } else if (fresh) {
                    worker.recompute(cascade_.root());
                }
                cascade_.forward(worker, branches_[turn]);
            });
    }

    /// Branches add to the root's gradient in the order that one thread would. The cheapest come first, so a
    /// thread seldom waits for its turn.
    void backward(const Planes& all) {
        std::vector<Turns> turns(shared_groups_);
        run(
            all, [&](Worker& worker) { cascade_.backward(worker, cascade_.root()); },
            [&](Worker& worker, Index group, Index turn, bool fresh) {
                const SignalGroup& branch = branches_[std::ssize(branches_) - 1 - turn];
                if (fresh) {
                    worker.recompute(cascade_.root());
                }
                cascade_.backward(worker, branch);
                turns[group].take(turn, [&] { worker.add_to_parent(branch); });
                if (&branch == &branches_.front()) {
                    worker.differentiate(cascade_.root());
                }
            });
    }

private:
    /// `shared` is given the group's number among the shared ones, and whether the worker is new to it.
    template <class Whole, class Shared>
    void run(const Planes& all, const Whole& whole, const Shared& shared) {
        parallel_for(tasks_, static_cast<int>(workers_.size()), job_, [&](Index task, int number) {
            Worker& worker = workers_[number];
            if (task < whole_groups_) {
                worker.take(group_of(all, task, worker_sums_[number]));
                whole(worker);
                return;
            }
            const Index group = (task - whole_groups_) / std::ssize(branches_);
            const bool fresh = std::exchange(group_in_hand_[number], group) != group;
            if (fresh) {
                worker.take(group_of(all, whole_groups_ + group, shared_sums_[group]));
            }
            shared(worker, group, (task - whole_groups_) % std::ssize(branches_), fresh);
        });
    }

    [[nodiscard]] Planes group_of(const Planes& all, Index group, Real* sums) const {
        const Index first = group * group_size_;
        const auto part = [first](auto* array, Index size) {
            return array != nullptr ? array + first * size : array;
        };
        return {std::min(group_size_, planes_ - first),
                part(all.input, geometry_.input_size()),
                part(all.maps, geometry_.output_size()),
                part(all.map_gradients, geometry_.output_size()),
                part(all.input_gradient, geometry_.input_size()),
                part(all.flags, geometry_.input_size()),
                sums};
    }

    const ScatterGeometry& geometry_;
    const Cascade& cascade_;
    const Job& job_;
    Index planes_;
    Index group_size_;
    std::vector<SignalGroup> branches_;
    Index shared_groups_;
    Index whole_groups_;
    Index tasks_;
    std::vector<Index> group_in_hand_;
    std::vector<Worker> workers_;
    std::vector<Real*> worker_sums_;
    std::vector<Real*> shared_sums_;
};

/// Small planes get both kinds of tables, since the batch decides which is quicker.
class ScatterPlan final : public Plan {
public:
    ScatterPlan(const PlanKey& key, int threads, const Job& job)
        : geometry_(scatter_geometry(key.settings, key.input, key.masked)),
          filterings_(geometry_.cascade),
          planes_(key.input[0] * key.input[1]),
          strips_(geometry_, filterings_) {
        if (BundleTables::fit(geometry_)) {
            bundles_.emplace(geometry_, filterings_);
        }
        filterings_.for_each_wavelet(geometry_, negligible.reach, threads, job,
                                     [&](const SpectrumGrid& spectrum, Index filtering, Index l) {
                                         strips_.add_wavelet(spectrum, filtering, l);
                                         if (bundles_) {
                                             bundles_->add_wavelet(spectrum, filtering, l);
                                         }
                                     });
        strips_.pack_wavelets(job);
    }

    [[nodiscard]] Index workspace_bytes(Pass pass, Index batch, int threads) const override {
        Workspace memory;
        with_team(pass, {batch, threads, {}, {}}, memory, [](const auto& /*team*/) {});
        return memory.used();
    }

    void forward(const Forward& arrays, const Context& context) const override {
        const auto* const input = static_cast<const Real*>(arrays.input);
        auto* const maps = static_cast<Real*>(arrays.output);
        Workspace memory = context.workspace;
        with_team(Pass::Forward, context, memory, [&](auto& team) {
            team.forward({.input = input, .maps = maps, .flags = static_cast<const Real*>(arrays.mask)});
        });
        for (Index plane = 0; plane < context.batch * planes_; ++plane) {
            const auto background = static_cast<Real>(
                geometry_.background(input + plane * geometry_.input_size()) * background_gain_);
            std::for_each_n(maps + plane * geometry_.output_size(), geometry_.map_size(),
                            [background](Real& value) { value += background; });
        }
    }

    void backward(const Backward& arrays, const Context& context) const override {
        Workspace memory = context.workspace;
        with_team(Pass::Backward, context, memory, [&](auto& team) {
            team.backward({.input = static_cast<const Real*>(arrays.input),
                           .map_gradients = static_cast<const Real*>(arrays.output_gradient),
                           .input_gradient = static_cast<Real*>(arrays.input_gradient),
                           .flags = static_cast<const Real*>(arrays.mask)});
        });
    }

private:
    template <class Action>
    void with_team(Pass pass, const Context& context, Workspace& memory, const Action& action) const {
        const Index planes = context.batch * planes_;
        if (bundles_ && BundleTables::filled(planes, bundles_->kernels.lanes)) {
            Team<BundleWorker> team(*bundles_, pass, planes, context.threads, memory, context.job);
            action(team);
        } else {
            Team<StripWorker> team(strips_, pass, planes, context.threads, memory, context.job);
            action(team);
        }
    }

    ScatterGeometry geometry_;
    double background_gain_ = geometry_.background_gain();
    Filterings filterings_;
    Index planes_;  ///< Of one item.
    StripTables strips_;
    std::optional<BundleTables> bundles_;
};

MemoryEstimate estimate_scatter(const PlanKey& key, Index batch, int threads) {
    const ScatterGeometry geometry = scatter_geometry(key.settings, key.input, key.masked);
    const Filterings filterings(geometry.cascade);
    const Index planes = batch * key.input[0] * key.input[1];
    const bool small = BundleTables::fit(geometry);
    const double each = small && BundleTables::filled(planes, scatter_kernels().lanes)
                            ? BundleWorker::estimated_bytes(geometry)
                            : StripWorker::estimated_bytes(geometry);
    const double tasks = static_cast<double>(planes) *
                         static_cast<double>(geometry.paths.order > 0 ? geometry.bank().wavelet_count() : 1);
    return {StripTables::estimated_bytes(geometry, filterings) +
                (small ? BundleTables::estimated_bytes(geometry, filterings) : 0),
            std::max(filterings.building_bytes(geometry, threads),
                     std::min<double>(threads, tasks) * each * (key.backward ? 3 : 1))};
}

std::unique_ptr<Plan> plan(const PlanKey& key, int threads, const Job& job) {
    return std::make_unique<ScatterPlan>(key, threads, job);
}

}  // namespace

StepImplementation scatter() {
    return {estimate_scatter, plan};
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
