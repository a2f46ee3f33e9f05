#include <fmt/format.h>

#include "engine/backends/cpu/cpu_backend.h"
#include "engine/backends/cpu/scatter/team.h"
#include "engine/backends/cpu/signal/signal_worker.h"
#include "engine/steps/signal/scatter1d_step.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

/// Cuts each signal into blocks that suit the caches, unless it is short.
class SignalPlan final : public Plan {
public:
    explicit SignalPlan(const PlanKey& key)
        : geometry_(signal_geometry(*key.definition, key.settings, key.input.back())),
          length_(SignalTables::best_length(geometry_)),
          blocks_(geometry_.block_count(length_, dtype_of<Real>())),
          signals_(leading_count(key.input, 1)) {}

    static std::unique_ptr<Plan> make(const PlanKey& key, int threads, const Job& job) {
        auto plan = std::make_unique<SignalPlan>(key);
        plan->tables_ = std::make_shared<const SignalTables>(plan->geometry_, plan->length_, threads, job);
        return plan;
    }

    static MemoryEstimate estimate(const PlanKey& key, Index batch, int threads) {
        const SignalPlan plan(key);
        const SignalGeometry& geometry = plan.geometry_;
        const double blocks = static_cast<double>(batch * plan.signals_) * static_cast<double>(plan.blocks_);
        const auto branches =
            std::ssize(geometry.cascade.branches(geometry.cascade.root(), SignalWorker::width()));
        const double workers =
            std::min<double>(threads, blocks * static_cast<double>(std::max<Index>(branches, 1)));
        const double shares = geometry.global ? blocks * static_cast<double>(geometry.path_count()) : 0;
        return {SignalTables::estimated_bytes(geometry, plan.length_),
                std::max(geometry.band_widths(plan.length_, negligible.gain) * sizeof(double),
                         workers * SignalWorker::estimated_bytes(geometry, plan.length_, key.backward) +
                             shares * sizeof(double))};
    }

    [[nodiscard]] std::unique_ptr<Plan> for_shape(const PlanKey& key) const override {
        auto other = std::make_unique<SignalPlan>(key);
        other->tables_ = tables_;
        return other->length_ == length_ ? std::move(other) : nullptr;
    }

    [[nodiscard]] std::string method() const override {
        return length_ < geometry_.axis.padded ? fmt::format("blocks of {} samples", length_) : "";
    }

    [[nodiscard]] Index workspace_bytes(Pass pass, Index batch, int threads) const override {
        Workspace memory;
        std::ignore = take_shares(pass, batch, memory);
        std::ignore = team(pass, {batch, threads, {}, {}}, memory);
        return memory.used();
    }

    void forward(const Forward& arrays, const Context& context) const override {
        const auto* const input = static_cast<const Real*>(arrays.input);
        auto* const output = static_cast<Real*>(arrays.output);
        const Index paths = geometry_.path_count();
        Workspace memory = context.workspace;
        double* const shares = take_shares(Pass::Forward, context.batch, memory);
        team(Pass::Forward, context, memory).forward([&](SignalWorker& worker, Index group, Real* /*sums*/) {
            worker.take({.block = block(group),
                         .input = input + group / blocks_ * geometry_.axis.inputs,
                         .output = output + group / blocks_ * geometry_.output_size(),
                         .shares = shares + (geometry_.global ? group * paths : 0)});
        });
        for (Index at = 0; geometry_.global && at < context.batch * signals_ * paths; ++at) {
            const Index signal = at / paths;
            const Index samples = geometry_.axis.inputs;
            double mean = at % paths == 0 ? background_of(input + signal * samples, samples) : 0;
            for (Index group = signal * blocks_; group < (signal + 1) * blocks_; ++group) {
                mean += shares[group * paths + at % paths];
            }
            output[at] = static_cast<Real>(mean);
        }
    }

    void backward(const Backward& arrays, const Context& context) const override {
        const Index samples = geometry_.axis.inputs;
        auto* const input_gradient = static_cast<Real*>(arrays.input_gradient);
        std::fill_n(input_gradient, context.batch * signals_ * samples, 0);
        std::vector<Turns> turns(context.batch * signals_);
        Workspace memory = context.workspace;
        team(Pass::Backward, context, memory).backward([&](SignalWorker& worker, Index group, Real* sums) {
            const Index signal = group / blocks_;
            worker.take({.block = block(group),
                         .input = static_cast<const Real*>(arrays.input) + signal * samples,
                         .output_gradient = static_cast<const Real*>(arrays.output_gradient) +
                                            signal * geometry_.output_size(),
                         .input_gradient = input_gradient + signal * samples,
                         .root_sums = sums,
                         .turns = &turns[signal],
                         .turn = group % blocks_});
        });
    }

private:
    [[nodiscard]] SignalBlock block(Index group) const {
        return geometry_.block(group % blocks_, length_, dtype_of<Real>());
    }

    [[nodiscard]] double* take_shares(Pass pass, Index batch, Workspace& memory) const {
        const bool needed = geometry_.global && pass == Pass::Forward;
        return memory.take<double>(needed ? batch * signals_ * blocks_ * geometry_.path_count() : 0);
    }

    [[nodiscard]] Team<SignalWorker> team(Pass pass, const Context& context, Workspace& memory) const {
        return {geometry_.cascade,
                context.batch * signals_ * blocks_,
                pass == Pass::Backward ? SignalWorker::sum_reals(*tables_) : 0,
                context.threads,
                memory,
                context.job,
                [&] { return SignalWorker(geometry_, *tables_, pass, memory, context.job); }};
    }

    SignalGeometry geometry_;
    Index length_;   ///< Of a block.
    Index blocks_;   ///< Of each signal.
    Index signals_;  ///< Of one item.
    std::shared_ptr<const SignalTables> tables_;
};

}  // namespace

StepImplementation scatter1d() {
    return {SignalPlan::estimate, SignalPlan::make};
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
