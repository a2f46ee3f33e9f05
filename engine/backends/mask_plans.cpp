#include "engine/backends/mask_plans.h"

#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/backends/mask_kernels.h"
#include "engine/backends/sites.h"

namespace scatterscope {
namespace {

constexpr std::array fill_sigmas{16.0, 8.0, 4.0, 2.0, 1.0};

/// Of a sampled Gaussian that sums to 1, with the inverse FFT's normalisation.
template <class T>
std::vector<T> gaussian_gains(Index length, double sigma) {
    const auto at = [&](double turns) {
        const auto bell = [&](double alias) {
            return std::exp(-2 * std::pow(std::numbers::pi * sigma * (turns + alias), 2));
        };
        return bell(-2) + bell(-1) + bell(0) + bell(1);
    };
    std::vector<T> gains(length);
    for (Index k = 0; k < length; ++k) {
        gains[k] = static_cast<T>(at(fraction_done(k, length)) / at(0) / static_cast<double>(length));
    }
    return gains;
}

template <class Site>
class FindPlan final : public Plan {
public:
    using T = Site::Value;

    explicit FindPlan(const PlanKey& key)
        : site_(key.device),
          layout_(plane_layout(key)),
          planes_(leading_count(key.input, 2)),
          channels_(key.settings.get<bool>("shared") ? key.input[1] : 1) {}

    static MemoryEstimate estimate(const PlanKey& /*key*/, Index /*batch*/, int /*threads*/) { return {}; }

    void forward(const Forward& arrays, const Context& context) const override {
        site_.run(
            {context.batch * planes_ / channels_, layout_.rows, layout_.columns},
            FindHoles<T>{static_cast<const T*>(arrays.input), static_cast<const unsigned char*>(arrays.mask),
                         static_cast<T*>(arrays.output), layout_, channels_},
            context);
    }

private:
    Site site_;
    PlaneLayout layout_;
    Index planes_;    ///< Of one item.
    Index channels_;  ///< That share their holes.
};

/// Takes a batch's planes a few at a time, and blurs them on a grid that wraps around.
template <class Site>
class BlurringPlan : public Plan {
public:
    using Wide = Site::Wide;

    [[nodiscard]] Index workspace_bytes(Pass /*pass*/, Index batch, int threads) const final {
        Index most = 0;
        const Index count = group_size(batch, threads);
        for (const Index planes : {count, (batch * planes_ - 1) % count + 1}) {
            Workspace memory;
            std::ignore = take_group(0, planes, memory);
            most = std::max(most, memory.used());
        }
        return most;
    }

    [[nodiscard]] Index device_bytes() const final { return site_.device_bytes(); }

protected:
    struct Group {
        BlockAxes points;  ///< Of its grids.
        PlaneLayout layout;
        BlurGrids<Wide> grids;
        Wide* estimates;
        ValidPixels* rows;
        void* fft_work;
    };

    BlurringPlan(const PlanKey& key, const Shape& grid, std::span<const double> sigmas)
        : site_(key.device, grid),
          grid_(grid),
          planes_(leading_count(key.input, 2)),
          layout_(plane_layout(key)) {
        for (const double sigma : sigmas) {
            gains_.push_back({site_.store(gaussian_gains<Wide>(grid[0], sigma)),
                              site_.store(gaussian_gains<Wide>(grid[1], sigma))});
        }
    }

    static MemoryEstimate estimate_for(const PlanKey& key, const Shape& grid, Index batch, int threads) {
        const Index points = Site::plane_stride(element_count(grid));
        const Index planes =
            std::min(batch * leading_count(key.input, 2), Site::planes_at_once(points, threads));
        return {0, static_cast<double>(planes *
                                       (3 * points * Index{sizeof(Wide)} + Site::most_fft_work_bytes(points) +
                                        grid[0] * Index{sizeof(ValidPixels)}))};
    }

    template <class Compute>
    void for_each_group(const Context& context, const Compute& compute) const {
        const Index count = group_size(context.batch, context.threads);
        for (Index first = 0; first < context.batch * planes_; first += count) {
            Workspace memory = context.workspace;
            compute(take_group(first, std::min(count, context.batch * planes_ - first), memory));
        }
    }

    /// By the Gaussian of this number.
    void blur(const Group& group, Index number, const Context& context) const {
        const auto& [values, columns, stride] = group.grids;
        site_.fft(FftDirection::Forward, values, {group.points.plane, stride}, group.fft_work, context);
        site_.run(group.points, ApplyGains<Wide>{group.grids, gains_[number][0], gains_[number][1]}, context);
        site_.fft(FftDirection::Inverse, values, {group.points.plane, stride}, group.fft_work, context);
    }

    [[nodiscard]] Index blur_count() const { return std::ssize(gains_); }

    Site site_;

private:
    [[nodiscard]] Index group_size(Index batch, int threads) const {
        return std::min(batch * planes_, Site::planes_at_once(element_count(grid_), threads));
    }

    [[nodiscard]] Group take_group(Index first, Index planes, Workspace& memory) const {
        const Index stride = Site::plane_stride(element_count(grid_));
        return {{planes, grid_[0], grid_[1]},
                {layout_.rows, layout_.columns, layout_.channels, first},
                {memory.take<Wide>(2 * planes * stride), grid_[1], stride},
                memory.take<Wide>(planes * layout_.rows * layout_.columns),
                memory.take<ValidPixels>(planes * layout_.rows),
                memory.take<std::byte>(site_.fft_work_bytes(planes))};
    }

    Shape grid_;
    Index planes_;  ///< Of one item.
    PlaneLayout layout_;
    std::vector<std::array<const Wide*, 2>> gains_;  ///< Down and across.
};

template <class Site>
class FillPlan final : public BlurringPlan<Site> {
public:
    using T = Site::Value;
    using Wide = Site::Wide;
    using Stage = FillStage<T, Wide>;

    explicit FillPlan(const PlanKey& key) : BlurringPlan<Site>(key, grid_of(key), fill_sigmas) {}

    static MemoryEstimate estimate(const PlanKey& key, Index batch, int threads) {
        return FillPlan::estimate_for(key, grid_of(key), batch, threads);
    }

    void forward(const Plan::Forward& arrays, const Context& context) const override {
        this->for_each_group(context, [&](const Group& group) {
            const Stage stage = stage_of(group, arrays.input, arrays.mask, arrays.output);
            sum(group, stage, nullptr, context);
            for (Index number = 0; number < this->blur_count(); ++number) {
                run(number == 0 ? Kind::Start : Kind::Correct, group, stage, context);
                this->blur(group, number, context);
            }
            run(Kind::Finish, group, stage, context);
        });
    }

    void backward(const Plan::Backward& arrays, const Context& context) const override {
        this->for_each_group(context, [&](const Group& group) {
            const Stage stage = stage_of(group, arrays.output_gradient, arrays.mask, arrays.input_gradient);
            run(Kind::StartAdjoint, group, stage, context);
            for (Index number = this->blur_count(); number-- > 0;) {
                for (const Kind kind : {Kind::Weigh, Kind::Move}) {
                    this->blur(group, number, context);
                    run(kind, group, stage, context);
                }
            }
            sum(group, stage, group.estimates, context);
            run(Kind::FinishAdjoint, group, stage, context);
        });
    }

private:
    using Group = BlurringPlan<Site>::Group;
    using Kind = Stage::Kind;

    /// Unless the image is periodic, a margin keeps its far side out of the widest blur.
    static Shape grid_of(const PlanKey& key) {
        Shape grid(key.input.end() - 2, key.input.end());
        for (Index& length : grid) {
            length = key.settings.get<bool>("periodic")
                         ? length
                         : round_up(length + 3 * static_cast<Index>(fill_sigmas.front()), 16);
        }
        return grid;
    }

    static Stage stage_of(const Group& group, const void* values, const void* missing, void* result) {
        return {Kind::Start,
                group.layout,
                group.grids,
                static_cast<const T*>(values),
                static_cast<const T*>(missing),
                static_cast<T*>(result),
                group.estimates,
                group.rows};
    }

    void run(Kind kind, const Group& group, Stage stage, const Context& context) const {
        stage.kind = kind;
        this->site_.run(group.points, stage, context);
    }

    void sum(const Group& group, const Stage& stage, const Wide* estimates, const Context& context) const {
        this->site_.run({group.points.plane, group.layout.rows, 1},
                        SumPlanes<T, Wide>{group.layout, stage.values, stage.missing, estimates, group.rows},
                        context);
        this->site_.run({group.points.plane, 1, 1},
                        SumPlanes<T, Wide>{.layout = group.layout, .rows = group.rows}, context);
    }
};

/// The grid around which a transform's wavelets wrap, down and across.
struct WaveletGrid {
    explicit WaveletGrid(const PlanKey& key) : scales(key.settings.get<Index>("J")) {
        if (key.definition == &mask_steps().flag_unpadded.definition) {
            for (const Index length : std::span(key.input).last(2)) {
                Shape& own = sources.emplace_back(length);
                std::iota(own.begin(), own.end(), 0);
            }
            return;
        }
        const ScatterGeometry geometry = scatter_geometry(key.settings, key.input);
        scales = geometry.paths.order > 0 ? scales : 0;
        sources = {geometry.rows.sources(), geometry.columns.sources()};
        before = {geometry.rows.padding_before(), geometry.columns.padding_before()};
    }

    [[nodiscard]] Shape shape() const { return {std::ssize(sources[0]), std::ssize(sources[1])}; }

    [[nodiscard]] std::vector<double> envelopes() const {
        std::vector<double> sigmas(scales);
        for (Index j = 0; j < scales; ++j) {
            sigmas[j] = 0.8 * static_cast<double>(power_of_two(j));
        }
        return sigmas;
    }

    Index scales;
    std::vector<Shape> sources;  ///< The image's sample for each of the grid's.
    Shape before{0, 0};
};

template <class Site>
class FlagPlan final : public BlurringPlan<Site> {
public:
    using T = Site::Value;
    using Wide = Site::Wide;

    explicit FlagPlan(const PlanKey& key) : FlagPlan(key, WaveletGrid(key)) {}

    static MemoryEstimate estimate(const PlanKey& key, Index batch, int threads) {
        return FlagPlan::estimate_for(key, WaveletGrid(key).shape(), batch, threads);
    }

    void forward(const Plan::Forward& arrays, const Context& context) const override {
        this->for_each_group(context, [&](const auto& group) {
            for (Index scale = -1; scale < this->blur_count(); ++scale) {
                if (scale >= 0) {
                    this->blur(group, scale, context);
                }
                this->site_.run(
                    group.points,
                    FlagStage<T, Wide>{group.layout, group.grids, static_cast<const T*>(arrays.input),
                                       static_cast<T*>(arrays.output), sources_[0], sources_[1], before_[0],
                                       before_[1], scale},
                    context);
            }
        });
    }

private:
    FlagPlan(const PlanKey& key, const WaveletGrid& grid)
        : BlurringPlan<Site>(key, grid.shape(), grid.envelopes()), before_(grid.before) {
        for (const Shape& sources : grid.sources) {
            sources_.push_back(this->site_.store(std::vector<int>(sources.begin(), sources.end())));
        }
    }

    std::vector<const int*> sources_;  ///< Down and across.
    Shape before_;
};

}  // namespace

const MaskSteps& mask_steps() {
    static const MaskSteps steps{{{.name = "mask", .parameters = {{.key = "shared", .default_value = false}}},
                                  at_every_site<FindPlan>()},
                                 {{.name = "mask",
                                   .parameters = {{.key = "periodic", .default_value = false}},
                                   .traits = [](const Settings&) { return StepTraits{.linear = true}; }},
                                  at_every_site<FillPlan>()},
                                 {{.name = "mask"}, at_every_site<FlagPlan>()},
                                 {{.name = "mask"}, at_every_site<FlagPlan>()}};
    return steps;
}

}  // namespace scatterscope
