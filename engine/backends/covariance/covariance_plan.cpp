#include "engine/backends/covariance/covariance_plan.h"

#include "engine/backends/covariance/stages.h"
#include "engine/backends/covariance/sums.h"
#include "engine/backends/sites.h"
#include "engine/steps/covariance/covariance_step.h"
#include "engine/steps/covariance/periodic_component.h"
#include "engine/steps/scatter/filters.h"
#include "engine/steps/scatter/negligible.h"

namespace scatterscope {
namespace {

/// Enough to fill a GPU, and few enough for one thread to add up.
Index lanes_for(Index terms) {
    return std::clamp<Index>(round_up(terms / 64, 32), 32, 1024);
}

/// The sizes of a covariance's buffers.
template <class Site>
struct CovarianceSizes {
    using Arrays = CovarianceArrays<typename Site::Value, typename Site::Wide>;

    explicit CovarianceSizes(const PlanKey& key)
        : layout(key.settings, key.input[1]),
          points(key.input[2] * key.input[3]),
          images(leading_count(key.input, 2) / layout.fields),
          masked(key.masked) {}

    /// Products keep a GPU less busy than FFTs do, so it takes more images than those would need.
    [[nodiscard]] Index group_size(Index batch, int threads) const {
        return std::min(batch * images,
                        Site::planes_at_once(ceil_div(points * layout.signal_count(), 8), threads));
    }

    /// Of one image, whatever the FFTs ask for.
    [[nodiscard]] Index most_bytes(Pass pass) const {
        Workspace memory;
        Arrays arrays{};
        take_buffers(arrays, pass, 1, memory);
        std::ignore = take_shares(1, memory);
        return memory.used() + Site::most_fft_work_bytes(layout.modulus_count() * points);
    }

    /// Of the lanes that add up a scale's products. Without a mask, coarse wavelets have few terms.
    [[nodiscard]] Index product_lanes(Index scale) const {
        return lanes_for(masked ? points : points >> (2 * std::max<Index>(scale - 1, 0)));
    }

    [[nodiscard]] Index product_sums(Index scale) const {
        return (masked ? 1 : layout.bank.orientations) * layout.signal_count(scale) *
               layout.signal_count(scale);
    }

    [[nodiscard]] ComplexPair<double>* take_shares(Index count, Workspace& memory) const {
        Index most = (2 * layout.modulus_count() + 1) * lanes_for(points);
        for (Index scale = 0; scale < layout.bank.scales; ++scale) {
            most = std::max(most, product_sums(scale) * product_lanes(scale));
        }
        return memory.take<ComplexPair<double>>(count * most);
    }

    /// For `count` images.
    void take_buffers(Arrays& arrays, Pass pass, Index count, Workspace& memory) const {
        const bool backward = pass == Pass::Backward;
        const Index stride = Site::plane_stride(points);
        const auto grids = [&](Index signals) -> Arrays::Grids {
            return {memory.take<typename Arrays::Complex>(signals * count * stride), count, stride};
        };
        const Index moduli = layout.modulus_count();
        const Index moments = count * (layout.product_count() + 2 * moduli);
        arrays.spectra = grids(layout.signal_count());
        arrays.jumps = grids(layout.smooth_border ? layout.fields : 0);
        arrays.transforms = grids(backward || masked ? moduli : 0);
        if (!backward && !masked && arrays.spectra.values != nullptr) {
            arrays.transforms.values = arrays.spectra.of(layout.fields, 0);  // Their moduli replace them.
        }
        arrays.filtered = grids(masked ? moduli : 0);
        arrays.gradients = grids(backward ? layout.signal_count() : 0);
        arrays.filtered_gradients = grids(backward && masked ? moduli : 0);
        arrays.moment_values = memory.take<ComplexPair<double>>(moments);
        arrays.spreads = memory.take<Spread>(count * layout.fields);
        arrays.counts = memory.take<double>(count * (layout.bank.scales + 1));
        arrays.moment_gradients = memory.take<typename Arrays::Complex>(backward ? moments : 0);
    }

    CovarianceLayout layout;
    Index points;
    Index images;  ///< Of one item.
    bool masked;
};

template <class Site>
class SitedCovariancePlan final : public Plan {
public:
    using T = Site::Value;
    using Wide = Site::Wide;
    using Arrays = CovarianceArrays<T, Wide>;

    SitedCovariancePlan(const PlanKey& key, int threads, const Job& job)
        : sizes_(key),
          site_(key.device, {key.input[2], key.input[3]}, 1, cuda::Kernels::Covariance),
          most_images_(std::max<Index>(site_.most_workspace_bytes() / sizes_.most_bytes(Pass::Backward), 1)) {
        const CovarianceLayout& layout = sizes_.layout;
        constants_.tables =
            MomentLists(layout).tables([this](const auto& list) { return site_.store(list); });
        constants_.points = sizes_.points;
        constants_.pixels = plane_layout(key);
        constants_.entry_layout = {layout.entry_count(), 1, layout.cross ? 1 : constants_.pixels.channels, 0};
        if (layout.smooth_border) {
            const std::vector<double> gains = edge_gains({key.input[2], key.input[3]});
            constants_.edge_gains = site_.store(std::vector<Wide>(gains.begin(), gains.end()));
        }
        store_wavelets(threads, job);
    }

    static MemoryEstimate estimate(const PlanKey& key, Index batch, int threads) {
        const CovarianceSizes<Site> sizes(key);
        const auto gains = static_cast<double>(sizes.points * (sizes.layout.bank.wavelet_count() + 1));
        return {MomentLists::estimated_bytes(sizes.layout) + gains * (sizeof(Wide) + sizeof(unsigned)),
                static_cast<double>(sizes.group_size(batch, threads)) *
                    static_cast<double>(sizes.most_bytes(key.backward ? Pass::Backward : Pass::Forward))};
    }

    [[nodiscard]] Index workspace_bytes(Pass pass, Index batch, int threads) const override {
        const Index size = group_size(batch, threads);
        Index most = 0;
        for (const Index count : {size, (batch * sizes_.images - 1) % size + 1}) {
            Workspace memory;
            std::ignore = take_group(pass, count, memory);
            most = std::max(most, memory.used());
        }
        return most;
    }

    [[nodiscard]] Index device_bytes() const override { return site_.device_bytes(); }

    [[nodiscard]] std::string method() const override {
        return std::is_same_v<Site, OnDevice> ? "covariance on cuFFT" : "";
    }

    void forward(const Forward& arrays, const Context& context) const override {
        for_each_group(Pass::Forward, {arrays.input, arrays.output, nullptr, arrays.mask}, context);
    }

    void backward(const Backward& arrays, const Context& context) const override {
        for_each_group(Pass::Backward, arrays, context);
    }

private:
    struct Group {
        Arrays arrays;
        ComplexPair<double>* shares;
        void* fft_work;
        const Context* context = nullptr;
    };

    [[nodiscard]] Index group_size(Index batch, int threads) const {
        return std::min(sizes_.group_size(batch, threads), most_images_);
    }

    /// Most products are of coarse wavelets, whose gains are zero at nearly every frequency.
    void store_wavelets(int threads, const Job& job) {
        const FilterBank& bank = sizes_.layout.bank;
        const Index points = sizes_.points;
        std::vector<Wide> gains(bank.wavelet_count() * points);
        parallel_for(bank.wavelet_count(), threads, job, [&](Index number, int /*worker*/) {
            std::vector<double> spectrum(points);
            wavelet_spectrum(bank.gabor(number),
                             {constants_.pixels.rows, constants_.pixels.columns, spectrum}, job);
            std::ranges::transform(spectrum, &gains[number * points], [](double gain) {
                return std::abs(gain) > negligible_in<Wide>.gain ? static_cast<Wide>(gain) : 0;
            });
        });
        std::vector<unsigned> frequencies;
        Shape starts{0};
        for (Index wavelet = 0; wavelet < bank.wavelet_count(); ++wavelet) {
            for (Index k = 0; k < points; ++k) {
                if (gains[wavelet * points + k] != 0) {
                    frequencies.push_back(static_cast<unsigned>(k));
                }
            }
            starts.push_back(std::ssize(frequencies));
        }
        constants_.gains = site_.store(gains);
        frequencies_ = site_.store(frequencies);
        starts_ = site_.store(starts);
    }

    [[nodiscard]] Group take_group(Pass pass, Index count, Workspace& memory) const {
        const CovarianceLayout& layout = sizes_.layout;
        Arrays arrays = constants_;
        sizes_.take_buffers(arrays, pass, count, memory);
        Index fft_work = site_.fft_work_bytes(count * layout.fields);
        for (Index scale = sizes_.masked ? 0 : layout.bank.scales - 1; scale < layout.bank.scales; ++scale) {
            fft_work = std::max(fft_work, site_.fft_work_bytes(count * moduli_up_to(scale)));
        }
        return {arrays, sizes_.take_shares(count, memory), memory.take<std::byte>(fft_work)};
    }

    [[nodiscard]] Index moduli_up_to(Index scale) const {
        return sizes_.layout.signal_count(scale) - sizes_.layout.fields;
    }

    /// Forward, `given.output_gradient` is the output.
    void for_each_group(Pass pass, const Backward& given, const Context& context) const {
        const Index images = context.batch * sizes_.images;
        const Index size = group_size(context.batch, context.threads);
        for (Index first = 0; first < images; first += size) {
            context.job.report(fraction_done(first, images));
            Workspace memory = context.workspace;
            Group group = take_group(pass, std::min(size, images - first), memory);
            group.context = &context;
            Arrays& arrays = group.arrays;
            arrays.input = static_cast<const T*>(given.input);
            arrays.flags = static_cast<const T*>(given.mask);
            arrays.input_gradient = static_cast<T*>(given.input_gradient);
            arrays.entries = static_cast<T*>(const_cast<void*>(given.output_gradient));
            arrays.pixels.first = first * sizes_.layout.fields;
            arrays.entry_layout.first = first;
            measure(group);
            if (pass == Pass::Forward) {
                run<WriteEntries>(group, {1, arrays.tables.entry_count}, Phase::Rest);
            } else {
                differentiate(group);
            }
        }
        context.job.report(1);
    }

    void measure(const Group& group) const {
        const auto& [layout, points, images, masked] = sizes_;
        const Arrays& arrays = group.arrays;
        if (masked) {
            add_up<UsableCounts>(group, layout.bank.scales + 1, lanes_for(points), Phase::Pad);
        }
        add_up<FieldSpreads>(group, layout.fields, lanes_for(points), Phase::Pad);
        run<StandardiseFields>(group, {layout.fields, points}, Phase::Pad);
        fft(group, FftDirection::Forward, arrays.spectra.values, layout.fields);
        if (layout.smooth_border) {
            fft(group, FftDirection::Forward, arrays.jumps.values, layout.fields);
            run<AddEdgeJumps>(group, {layout.fields, points}, Phase::Filter);
        }
        const Index moduli = layout.modulus_count();
        run<FilterFields>(group, {moduli, points}, Phase::Filter);
        fft(group, FftDirection::Inverse, arrays.transforms.values, moduli);
        add_up<TransformMeans>(group, 2 * moduli, lanes_for(points), Phase::Modulus);
        run<TakeModuli>(group, {moduli, points}, Phase::Modulus);
        fft(group, FftDirection::Forward, arrays.spectra.of(layout.fields, 0), moduli);
        for (Index wavelet = 0; wavelet < layout.bank.wavelet_count(); ++wavelet) {
            const Index scale = wavelet / layout.bank.orientations;
            const Index sums = sizes_.product_sums(scale);
            if (masked) {
                filter_moduli(group, wavelet);
                add_up<SpatialProducts>(group, sums, sizes_.product_lanes(scale), Phase::Products, wavelet);
            } else if (wavelet % layout.bank.orientations == 0) {
                add_up<SpectralProducts>(group, sums, sizes_.product_lanes(scale), Phase::Products, wavelet,
                                         frequencies_, starts_);
            }
        }
    }

    void differentiate(const Group& group) const {
        const auto& [layout, points, images, masked] = sizes_;
        const Arrays& arrays = group.arrays;
        const Index signals = layout.signal_count();
        const Index moduli = layout.modulus_count();
        run<ProductGradients>(group, {layout.bank.wavelet_count(), signals * signals}, Phase::Products);
        run<PowerGradients>(group, {1, moduli}, Phase::Products);
        run<SpectrumGradients>(group, {signals, points}, Phase::Products);
        for (Index wavelet = 0; masked && wavelet < layout.bank.wavelet_count(); ++wavelet) {
            const Index finer = filter_moduli(group, wavelet);
            run<FilteredGradients>(group, {finer, points}, Phase::Products, wavelet);
            fft(group, FftDirection::Forward, arrays.filtered_gradients.values, finer);
            run<UnfilterModuli>(group, {finer, points}, Phase::Filter, wavelet);
        }
        fft(group, FftDirection::Inverse, arrays.gradients.of(layout.fields, 0), moduli);
        run<TransformGradients>(group, {moduli, points}, Phase::Modulus);
        fft(group, FftDirection::Forward, arrays.gradients.of(layout.fields, 0), moduli);
        run<UnfilterFields>(group, {layout.fields, points}, Phase::Filter);
        fft(group, FftDirection::Inverse, arrays.gradients.values, layout.fields);
        if (layout.smooth_border) {
            fft(group, FftDirection::Inverse, arrays.jumps.values, layout.fields);
        }
        run<WritePixelGradients>(group, {layout.fields, points}, Phase::Pad);
    }

    /// Those that meet the wavelet. Returns their number.
    Index filter_moduli(const Group& group, Index wavelet) const {  // NOLINT(modernize-use-nodiscard)
        const Index count = moduli_up_to(wavelet / sizes_.layout.bank.orientations);
        run<FilterModuli>(group, {count, sizes_.points}, Phase::Filter, wavelet);
        fft(group, FftDirection::Inverse, group.arrays.filtered.values, count);
        return count;
    }

    /// `counts` are those of its items but for the images, which lie between them.
    template <template <class, class> class Kernel>
    void run(const Group& group, std::array<Index, 2> counts, Phase phase, const auto&... more) const {
        site_.run({counts[0], group.arrays.spectra.images, counts[1]}, Kernel<T, Wide>{group.arrays, more...},
                  *group.context, {phase});
    }

    template <template <class, class> class Sums>
    void add_up(const Group& group, Index count, Index lanes, Phase phase, const auto&... more) const {
        add_up_at(site_, Sums<T, Wide>{group.arrays, more...}, {count, group.arrays.spectra.images, lanes},
                  group.shares, *group.context, {phase});
    }

    void fft(const Group& group, FftDirection direction, Arrays::Complex* first, Index signals) const {
        const auto& [values, images, stride] = group.arrays.spectra;
        site_.fft(direction, reinterpret_cast<Wide*>(first), {signals * images, stride}, group.fft_work,
                  *group.context, {Phase::Fft});
    }

    CovarianceSizes<Site> sizes_;
    Site site_;
    Index most_images_;
    Arrays constants_{};  ///< The members that no call changes.
    const unsigned* frequencies_ = nullptr;
    const Index* starts_ = nullptr;
};

}  // namespace

Implementations covariance_at_every_site() {
    return at_every_site<SitedCovariancePlan>();
}

}  // namespace scatterscope
