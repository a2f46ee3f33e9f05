#include "engine/backends/volume/volume_plan.h"

#include "engine/backends/sites.h"
#include "engine/backends/volume/volume_kernels.h"
#include "engine/backends/volume/walks.h"

namespace scatterscope {
namespace {

/// The buffers of a group of volumes, and the operations that the walks ask for.
template <class Site>
class VolumeGroup {
public:
    using T = Site::Value;
    using Wide = Site::Wide;
    using Arrays = VolumeArrays<T, Wide>;

    VolumeGroup(const Arrays& constants, Pass pass, Index count, Workspace& memory)
        : orders_{constants, constants}, count_(count), backward_(pass == Pass::Backward) {
        const Index points = count * constants.stride;
        Arrays& first = orders_[0];
        first.levels = memory.take<VolumeLevel>(count);
        first.slope_factors = memory.take<Wide>(count * most_powers);
        first.work = memory.take<ComplexPair<Wide>>(points);
        orders_[1] = first;
        for (Arrays& arrays : orders_) {
            arrays.spectra = memory.take<ComplexPair<Wide>>(points);
            arrays.gradients = memory.take<ComplexPair<Wide>>(backward_ ? points : 0);
            arrays.moduli = backward_ || &arrays == &first ? memory.take<Wide>(points) : first.moduli;
        }
        shares_ = memory.take<ComplexPair<double>>(count * most_powers * lanes());
    }

    /// Comes before the operations.
    void start(const HarmonicLayout& layout, const Site& site, const Context& context, Workspace& memory) {
        layout_ = &layout;
        site_ = &site;
        context_ = &context;
        fft_work_ = memory.take<std::byte>(site.fft_work_bytes(count_));
    }

    void load() {
        const Arrays& arrays = orders_[0];
        layer_ = {.order = 0, .scale = -1};
        add_up_at(*site_, VolumeLevels<T, Wide>{arrays}, {1, count_, lanes()}, shares_, *context_,
                  {Phase::Pad, &layer_});
        by_place<LoadVolumes>(arrays, Phase::Pad);
        fft(FftDirection::Forward, arrays.spectra);
        if (arrays.smooth_border != 0) {
            fft(FftDirection::Forward, arrays.work);
        }
        by_place<FinishVolumeSpectra>(arrays, Phase::Filter);
        clear_gradients(arrays);
    }

    void take_modulus(const HarmonicModulus& modulus) {
        for_each_convolution(modulus, [&](const Arrays& arrays, const HarmonicFilter& filter) {
            by_voxel<AddVolumeSquares>(arrays, Phase::Modulus, filter);
        });
    }

    void average(const HarmonicModulus& modulus) const {
        const Arrays& arrays = orders_[modulus.order / 2];
        add_up_at(*site_, PowerMeans<T, Wide>{arrays, modulus.number}, {arrays.power_count, count_, lanes()},
                  shares_, *context_, {Phase::Means, &layer_});
    }

    void transform_modulus(const HarmonicModulus& /*parent*/) const {
        by_voxel<LoadVolumeModuli>(orders_[1], Phase::Modulus, orders_[0].moduli);
        fft(FftDirection::Forward, orders_[1].spectra);
        clear_gradients(orders_[1]);
    }

    void add_to_parent(const HarmonicModulus& modulus, bool has_children) {
        layer_ = {.order = modulus.order, .scale = modulus.j};
        if (has_children) {
            fft(FftDirection::Inverse, orders_[1].gradients);
        }
        take_slope_factors(modulus.number);
        by_voxel<WeighVolumeModuli>(orders_[modulus.order / 2], Phase::Means,
                                    has_children ? orders_[1].gradients : nullptr);
        for_each_convolution(modulus, [&](const Arrays& arrays, const HarmonicFilter& filter) {
            by_voxel<WeighConvolutions>(arrays, Phase::Modulus);
            fft(FftDirection::Forward, arrays.work);
            by_place<UnfilterVolumes>(arrays, Phase::Filter, filter);
        });
    }

    void write_gradient() {
        const Arrays& arrays = orders_[0];
        layer_ = {.order = 0, .scale = -1};
        if (arrays.smooth_border != 0) {
            by_place<JumpGradients>(arrays, Phase::Filter);
            fft(FftDirection::Inverse, arrays.work);
        }
        fft(FftDirection::Inverse, arrays.gradients);
        take_slope_factors(0);
        by_place<WriteVoxelGradients>(arrays, Phase::Pad);
    }

private:
    /// A lane's sum then takes about as long as the sum of the lanes.
    [[nodiscard]] Index lanes() const {
        return round_up(std::lround(2 * std::sqrt(orders_[0].voxels())), 32);
    }

    void clear_gradients(const Arrays& arrays) const {
        if (backward_) {
            by_voxel<ClearVolumeGradients>(arrays, Phase::Rest);
        }
    }

    void take_slope_factors(Index modulus) const {
        site_->run({1, count_, orders_[0].power_count}, SlopeFactors<T, Wide>{orders_[0], modulus}, *context_,
                   {Phase::Means, &layer_});
    }

    /// Each is in `work` during its visit.
    void for_each_convolution(const HarmonicModulus& modulus, const auto& visit) {
        const Arrays& arrays = orders_[modulus.order / 2];
        layer_ = {.order = modulus.order, .scale = modulus.j};
        for (Index m = -modulus.degree; m <= modulus.degree; ++m) {
            const HarmonicFilter filter = layout_->filter(modulus.j, modulus.degree, m);
            by_place<FilterVolumes>(arrays, Phase::Filter, filter);
            fft(FftDirection::Inverse, arrays.work);
            visit(arrays, filter);
        }
    }

    template <template <class, class> class Kernel>
    void by_place(const Arrays& arrays, Phase phase, const auto&... more) const {
        const auto [depth, rows, columns] = arrays.sides;
        site_->run({count_ * depth, rows, columns}, Kernel<T, Wide>{arrays, more...}, *context_,
                   {phase, &layer_});
    }

    template <template <class, class> class Kernel>
    void by_voxel(const Arrays& arrays, Phase phase, const auto&... more) const {
        site_->run({1, count_, arrays.voxels()}, Kernel<T, Wide>{arrays, more...}, *context_,
                   {phase, &layer_});
    }

    void fft(FftDirection direction, ComplexPair<Wide>* values) const {
        site_->fft(direction, reinterpret_cast<Wide*>(values), {count_, orders_[0].stride}, fft_work_,
                   *context_, {Phase::Fft, &layer_});
    }

    std::array<Arrays, 2> orders_;
    Index count_;
    bool backward_;
    ComplexPair<double>* shares_;
    const HarmonicLayout* layout_ = nullptr;
    const Site* site_ = nullptr;
    const Context* context_ = nullptr;
    void* fft_work_ = nullptr;
    Layer layer_{};  ///< For the profiler.
};

template <class Site>
class SitedVolumePlan final : public Plan {
public:
    using Group = VolumeGroup<Site>;
    using T = Site::Value;

    explicit SitedVolumePlan(const PlanKey& key)
        : layout_(key.settings),
          channels_(key.input[1]),
          site_(key.device, {key.input.begin() + 2, key.input.end()}, 1, cuda::Kernels::Volumes),
          constants_(constants_of(key)),
          most_volumes_(
              std::max<Index>(site_.most_workspace_bytes() / bytes_of_one(constants_, Pass::Backward), 1)) {
        constants_.powers = site_.store(layout_.powers);
    }

    static MemoryEstimate estimate(const PlanKey& key, Index batch, int threads) {
        const typename Group::Arrays constants = constants_of(key);
        const Index count = std::min(batch * key.input[1], Site::planes_at_once(constants.voxels(), threads));
        return {0,
                static_cast<double>(count) * static_cast<double>(bytes_of_one(
                                                 constants, key.backward ? Pass::Backward : Pass::Forward))};
    }

    [[nodiscard]] Index workspace_bytes(Pass pass, Index batch, int threads) const override {
        const Index size = group_size(batch, threads);
        Index most = 0;
        for (const Index count : {size, (batch * channels_ - 1) % size + 1}) {
            Workspace memory;
            std::ignore = Group(constants_, pass, count, memory);
            std::ignore = memory.take<std::byte>(site_.fft_work_bytes(count));
            most = std::max(most, memory.used());
        }
        return most;
    }

    [[nodiscard]] Index device_bytes() const override { return site_.device_bytes(); }

    [[nodiscard]] std::string method() const override {
        return std::is_same_v<Site, OnDevice> ? "volumes on cuFFT" : "";
    }

    void forward(const Forward& arrays, const Context& context) const override {
        for_each_group(Pass::Forward, {arrays.input, arrays.output, nullptr}, context, scatter_volume<Group>);
    }

    void backward(const Backward& arrays, const Context& context) const override {
        for_each_group(Pass::Backward, arrays, context, differentiate_volume<Group>);
    }

private:
    static Group::Arrays constants_of(const PlanKey& key) {
        const HarmonicLayout layout(key.settings);
        const Shape& shape = key.input;
        const Index interleaved = plane_layout(key).channels;
        return {.sides = {shape[2], shape[3], shape[4]},
                .stride = Site::plane_stride(shape[2] * shape[3] * shape[4]),
                .power_count = std::ssize(layout.powers),
                .smooth_border = layout.smooth_border,
                .voxel_layout = {shape[2] * shape[3], shape[4], interleaved, 0},
                .entry_layout = {layout.path_count(), 1, interleaved, 0}};
    }

    /// Whatever the FFTs ask for.
    static Index bytes_of_one(const Group::Arrays& constants, Pass pass) {
        Workspace memory;
        std::ignore = Group(constants, pass, 1, memory);
        return memory.used() + Site::most_fft_work_bytes(constants.voxels());
    }

    [[nodiscard]] Index group_size(Index batch, int threads) const {
        return std::min(
            {batch * channels_, Site::planes_at_once(constants_.voxels(), threads), most_volumes_});
    }

    /// Forward, `given.output_gradient` is the output.
    void for_each_group(Pass pass, const Backward& given, const Context& context, const auto& walk) const {
        const Index volumes = context.batch * channels_;
        const Index size = group_size(context.batch, context.threads);
        typename Group::Arrays arrays = constants_;
        arrays.input = static_cast<const T*>(given.input);
        arrays.input_gradient = static_cast<T*>(given.input_gradient);
        arrays.entries = static_cast<T*>(const_cast<void*>(given.output_gradient));
        for (Index first = 0; first < volumes; first += size) {
            const Index end = std::min(first + size, volumes);
            arrays.voxel_layout.first = arrays.entry_layout.first = first;
            Workspace memory = context.workspace;
            Group group(arrays, pass, end - first, memory);
            group.start(layout_, site_, context, memory);
            walk(layout_, group, context.job.part(first, end, volumes));
        }
        context.job.report(1);
    }

    HarmonicLayout layout_;
    Index channels_;
    Site site_;
    Group::Arrays constants_;  ///< The members that no call changes.
    Index most_volumes_;
};

}  // namespace

Implementations scatter3d_at_every_site() {
    return at_every_site<SitedVolumePlan>();
}

}  // namespace scatterscope
