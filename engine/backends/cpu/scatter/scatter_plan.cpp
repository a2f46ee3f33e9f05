#include <algorithm>
#include <optional>

#include "engine/backends/cpu/cpu_backend.h"
#include "engine/backends/cpu/scatter/bundles/bundle_worker.h"
#include "engine/backends/cpu/scatter/strips/strip_worker.h"
#include "engine/backends/cpu/scatter/team.h"
#include "engine/steps/scatter/scatter_step.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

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
        with_team(pass, {batch, threads, {}, {}}, memory, {},
                  [](const auto& /*team*/, const auto& /*take*/) {});
        return memory.used();
    }

    void forward(const Forward& arrays, const Context& context) const override {
        const auto* const input = static_cast<const Real*>(arrays.input);
        auto* const maps = static_cast<Real*>(arrays.output);
        Workspace memory = context.workspace;
        with_team(Pass::Forward, context, memory,
                  {.input = input, .maps = maps, .flags = static_cast<const Real*>(arrays.mask)},
                  [](auto& team, const auto& take) { team.forward(take); });
        for (Index plane = 0; plane < context.batch * planes_; ++plane) {
            const auto background = static_cast<Real>(
                geometry_.background(input + plane * geometry_.input_size()) * background_gain_);
            std::for_each_n(maps + plane * geometry_.output_size(), geometry_.map_size(),
                            [background](Real& value) { value += background; });
        }
    }

    void backward(const Backward& arrays, const Context& context) const override {
        Workspace memory = context.workspace;
        with_team(Pass::Backward, context, memory,
                  {.input = static_cast<const Real*>(arrays.input),
                   .map_gradients = static_cast<const Real*>(arrays.output_gradient),
                   .input_gradient = static_cast<Real*>(arrays.input_gradient),
                   .flags = static_cast<const Real*>(arrays.mask)},
                  [](auto& team, const auto& take) { team.backward(take); });
    }

private:
    template <class Action>
    void with_team(Pass pass, const Context& context, Workspace& memory, Planes all,
                   const Action& action) const {
        all.count = context.batch * planes_;
        const auto with = [&]<class Worker>(const Worker::Tables& tables) {
            const Index size = Worker::planes_at_once(tables);
            const Cascade& cascade = geometry_.cascade;
            Team<Worker> team(cascade, ceil_div(all.count, size),
                              pass == Pass::Backward ? Worker::sum_reals(tables, cascade.layers.front()) : 0,
                              context.threads, memory, context.job,
                              [&] { return Worker(tables, pass, memory, context.job); });
            action(team, [&](Worker& worker, Index group, Real* sums) {
                worker.take(part_of(all, group * size, size, sums));
            });
        };
        if (bundles_ && BundleTables::filled(all.count, bundles_->kernels.lanes)) {
            with.template operator()<BundleWorker>(*bundles_);
        } else {
            with.template operator()<StripWorker>(strips_);
        }
    }

    [[nodiscard]] Planes part_of(const Planes& all, Index first, Index most, Real* sums) const {
        const auto part = [first](auto* array, Index size) {
            return array != nullptr ? array + first * size : array;
        };
        return {std::min(most, all.count - first),
                part(all.input, geometry_.input_size()),
                part(all.maps, geometry_.output_size()),
                part(all.map_gradients, geometry_.output_size()),
                part(all.input_gradient, geometry_.input_size()),
                part(all.flags, geometry_.input_size()),
                sums};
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

}  // namespace

StepImplementation scatter() {
    return {estimate_scatter, make_plan<ScatterPlan>};
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
