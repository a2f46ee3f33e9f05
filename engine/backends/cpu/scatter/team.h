#pragma once

#include <algorithm>

#include "engine/backends/cpu/precision.h"
#include "engine/core/memory.h"
#include "engine/core/parallel.h"
#include "engine/steps/scatter/cascade.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// One call, shared out among workers. A task is a whole group, such as a few planes or a block of a signal,
/// except that the last groups go branch by branch, so that one image uses every thread and a batch ends
/// evenly.
///
/// `take` hands a worker a group, by its number, with the memory in which the first order adds up the
/// gradient of the input's spectrum. Workers that share a group share that.
template <class Worker>
class Team {
public:
    template <class MakeWorker>
    Team(const Cascade& cascade, Index groups, Index sum_reals, int threads, Workspace& memory,
         const Job& job, const MakeWorker& make_worker)
        : cascade_(cascade),
          job_(job),
          branches_(cascade_.branches(cascade_.root(), Worker::width())),
          shared_groups_(branches_.empty() ? 0 : std::min<Index>(groups, threads)),
          whole_groups_(groups - shared_groups_),
          tasks_(whole_groups_ + shared_groups_ * std::ssize(branches_)),
          group_in_hand_(std::min<Index>(threads, tasks_), -1) {
        workers_ = make_workers(std::ssize(group_in_hand_), memory, [&] {
            worker_sums_.push_back(memory.take<Real>(whole_groups_ > 0 ? sum_reals : 0));
            return make_worker();
        });
        while (std::ssize(shared_sums_) < shared_groups_) {
            shared_sums_.push_back(memory.take<Real>(sum_reals));
        }
    }

    template <class Take>
    void forward(const Take& take) {
        run(
            take, [&](Worker& worker) { cascade_.forward(worker, cascade_.root()); },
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
    template <class Take>
    void backward(const Take& take) {
        std::vector<Turns> turns(shared_groups_);
        run(
            take, [&](Worker& worker) { cascade_.backward(worker, cascade_.root()); },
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
    template <class Take, class Whole, class Shared>
    void run(const Take& take, const Whole& whole, const Shared& shared) {
        parallel_for(tasks_, static_cast<int>(workers_.size()), job_, [&](Index task, int number) {
            Worker& worker = workers_[number];
            if (task < whole_groups_) {
                take(worker, task, worker_sums_[number]);
                whole(worker);
                return;
            }
            const Index group = (task - whole_groups_) / std::ssize(branches_);
            const bool fresh = std::exchange(group_in_hand_[number], group) != group;
            if (fresh) {
                take(worker, whole_groups_ + group, shared_sums_[group]);
            }
            shared(worker, group, (task - whole_groups_) % std::ssize(branches_), fresh);
        });
    }

    const Cascade& cascade_;
    const Job& job_;
    std::vector<SignalGroup> branches_;
    Index shared_groups_;
    Index whole_groups_;
    Index tasks_;
    std::vector<Index> group_in_hand_;
    std::vector<Worker> workers_;
    std::vector<Real*> worker_sums_;
    std::vector<Real*> shared_sums_;
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
