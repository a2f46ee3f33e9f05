#include "engine/backends/signal_plan.h"

#include <set>

#include "engine/backends/signal_kernels.h"
#include "engine/backends/sites.h"
#include "engine/steps/signal/scatter1d_step.h"

namespace scatterscope {
namespace {

/// All that depends on the padded length, and not on the signal's own.
template <class Site>
struct SitedSignalTables {
    using Wide = Site::Wide;

    SitedSignalTables(const SignalGeometry& geometry, int device, int threads, const Job& job)
        : site(device, {1, geometry.axis.padded}, geometry.output_level + 1, cuda::Kernels::Signals) {
        constexpr double least_gain = negligible_in<Wide>.gain / 10;
        std::vector<Wide> all_gains;
        const auto store = [&](const std::vector<Band>& bank) {
            std::vector<StoredBand> stored;
            for (const auto& [first, own] : bank) {
                stored.push_back({first, std::ssize(own), std::ssize(all_gains)});
                all_gains.insert(all_gains.end(), own.begin(), own.end());
            }
            return site.store(stored);
        };
        low_pass = store({geometry.low_pass.band(geometry.axis.padded, least_gain)});
        std::ranges::transform(geometry.bands(geometry.axis.padded, least_gain, threads, job),
                               std::back_inserter(wavelets), store);
        gains = site.store(all_gains);
        std::vector<Index> all_maps;
        for (const Layer& layer : geometry.cascade.layers) {
            first_maps.push_back(std::ssize(all_maps));
            all_maps.insert(all_maps.end(), layer.maps.begin(), layer.maps.end());
        }
        maps = site.store(all_maps);
    }

    Site site;
    const StoredBand* low_pass;
    std::vector<const StoredBand*> wavelets;  ///< For each order from 1.
    const Wide* gains;
    const Index* maps;
    std::vector<Index> first_maps;  ///< Of each layer.
};

/// How many planes go through the cascade together, and how many of each one's signals.
struct SignalGroups {
    template <class Site>
    static SignalGroups at(const SignalGeometry& geometry, Index planes, int threads) {
        const Index lines = Site::planes_at_once(geometry.axis.padded, threads);
        const Index widest = std::ranges::max(geometry.cascade.layers, {}, &Layer::signal_count).signal_count;
        return {std::min(planes, lines), std::clamp<Index>(lines / planes, 1, widest)};
    }

    /// The buffers of a walk: for each order a spectrum, or three for a backward pass, and one for frames.
    static Index buffers(const SignalGeometry& geometry, bool backward) {
        return (std::ssize(geometry.banks) + 1) * (backward ? 3 : 1) + 1;
    }

    Index planes;
    Index width;
};

/// The way of some planes through the cascade.
template <class Site>
class SignalWalk {
public:
    using T = Site::Value;
    using Wide = Site::Wide;

    SignalWalk(const SignalGeometry& geometry, const SitedSignalTables<Site>& tables, SignalGroups groups,
               Pass pass, const Context& context, Workspace& memory)
        : geometry_(geometry), tables_(tables), site_(tables.site), groups_(groups), context_(context) {
        const auto take = [&](bool needed, Index signals) {
            return memory.take<Wide>(
                needed ? 2 * groups.planes * signals * Site::plane_stride(geometry.axis.padded) : 0);
        };
        const bool backward = pass == Pass::Backward;
        for (Index signals = 1; held_.size() <= geometry.banks.size(); signals = groups.width) {
            held_.push_back({take(true, signals), take(backward, signals), take(backward, signals)});
        }
        frames_ = take(true, groups.width);
        std::set<std::pair<Index, Index>> ffts;
        list_ffts(geometry.cascade.root(), ffts);
        Index work_bytes = 0;
        for (const auto& [signals, level] : ffts) {
            work_bytes = std::max(work_bytes, site_.fft_work_bytes(groups.planes * signals, level));
        }
        fft_work_ = memory.take<std::byte>(work_bytes);
    }

    void forward(const SignalArray<const T>& input, const SignalArray<T>& output) {
        std::tie(input_, output_) = std::tie(input, output);
        geometry_.cascade.forward(*this, geometry_.cascade.root());
    }

    void backward(const SignalArray<const T>& input, const SignalArray<const T>& gradients, T* result) {
        std::tie(input_, gradients_, input_gradient_) = std::tie(input, gradients, result);
        geometry_.cascade.backward(*this, geometry_.cascade.root());
    }

    [[nodiscard]] Index width() const { return groups_.width; }

    void propagate(const SignalGroup& group) {
        const Layer& layer = *group.layer;
        const Lines values = lines(held_[layer.order].spectrum, group, layer.level);
        convolve_parent(group, values);
        take_modulus(layer, values, values);
        SignalFrames kept = frames_of(group);
        const Lines averaged =
            geometry_.global ? sum(layer, values, kept) : lines(frames_, group, geometry_.output_level);
        if (!geometry_.global) {
            fft(FftDirection::Forward, values, {Phase::Fft, &layer});
            run(averaged, FilterSignals<Wide>{values, 0, averaged, 0, tables_.low_pass, 1, tables_.gains, 0},
                {Phase::LowPass, &layer});
            fft(FftDirection::Inverse, averaged, {Phase::LowPass, &layer});
        }
        kept.first = geometry_.global ? 0 : kept.first;
        site_.run(
            {groups_.planes, group.count, kept.frames},
            StoreFrames<T, Wide>{averaged, kept, layer.order == 0 ? input_ : SignalArray<const T>{}, output_},
            context_, {Phase::LowPass, &layer});
        if (geometry_.global && !layer.children.empty()) {
            fft(FftDirection::Forward, values, {Phase::Fft, &layer});
        }
    }

    void recompute(const SignalGroup& group) {
        const Layer& layer = *group.layer;
        const Held& held = held_[layer.order];
        const Lines spectrum = lines(held.spectrum, group, layer.level);
        const Lines convolved = layer.order > 0 ? lines(held.convolved, group, layer.level) : spectrum;
        convolve_parent(group, convolved);
        if (!layer.children.empty()) {
            take_modulus(layer, convolved, spectrum);
            fft(FftDirection::Forward, spectrum, {Phase::Fft, &layer});
        }
        const Lines gradient = lines(held.gradient, group, layer.level);
        run(gradient, LoadFrames<T, Wide>{gradient, {}, {}, 0}, {Phase::Filter, &layer});
    }

    void differentiate(const SignalGroup& group) {
        const Layer& layer = *group.layer;
        const Lines gradient = lines(held_[layer.order].gradient, group, layer.level);
        const WorkLabel averaging{Phase::LowPass, &layer};
        if (!geometry_.global) {
            const Lines frames = lines(frames_, group, geometry_.output_level);
            run(frames, LoadFrames<T, Wide>{frames, frames_of(group), gradients_, 0}, averaging);
            fft(FftDirection::Forward, frames, averaging);
            run(gradient, FilterSignals<Wide>{gradient, 0, frames, 0, tables_.low_pass, 1, tables_.gains, 1},
                averaging);
        }
        fft(FftDirection::Inverse, gradient, {Phase::Fft, &layer});
        if (geometry_.global) {
            run(gradient, LoadFrames<T, Wide>{gradient, frames_of(group), gradients_, 1}, averaging);
        }
        if (layer.order == 0) {
            site_.run({groups_.planes, 1, input_.size}, padding(gradient, input_gradient_), context_,
                      {Phase::Pad, &layer});
            return;
        }
        run(gradient,
            SignalModulus<Wide>{lines(held_[layer.order].convolved, group, layer.level), gradient, 1},
            {Phase::Modulus, &layer});
        fft(FftDirection::Forward, gradient, {Phase::Fft, &layer});
    }

    void add_to_parent(const SignalGroup& group) {
        const Index order = group.layer->order;
        const FilterSignals<Wide> adjoint = filtering(
            held_[order - 1].gradient, group, lines(held_[order].gradient, group, group.layer->level), 1);
        run(adjoint.parents, adjoint, {Phase::Filter, group.layer});
    }

private:
    using Lines = SignalLines<Wide>;

    /// Of the signals of an order that are in hand.
    struct Held {
        Wide* spectrum;
        Wide* convolved;  ///< Before their modulus.
        Wide* gradient;   ///< Of their spectra and, once differentiated, of the spectra of `convolved`.
        SignalGroup group{};
    };

    void list_ffts(const SignalGroup& group, std::set<std::pair<Index, Index>>& ffts) const {
        ffts.insert({{group.count, group.layer->level},
                     {group.count, geometry_.global ? group.layer->level : geometry_.output_level}});
        for (const SignalGroup& branch : geometry_.cascade.branches(group, width())) {
            list_ffts(branch, ffts);
        }
    }

    [[nodiscard]] Lines lines(Wide* values, const SignalGroup& group, Index level) const {
        const Index length = geometry_.axis.length(level);
        return {values, group.count, length, Site::plane_stride(length)};
    }

    template <class Kernel>
    void run(const Lines& target, const Kernel& kernel, const WorkLabel& label) const {
        site_.run({groups_.planes, target.count, target.length}, kernel, context_, label);
    }

    void fft(FftDirection direction, const Lines& all, const WorkLabel& label) const {
        const Index level = std::countr_zero(static_cast<std::uint64_t>(geometry_.axis.padded / all.length));
        site_.fft(direction, all.values, {groups_.planes * all.count, all.stride, level}, fft_work_, context_,
                  label);
    }

    [[nodiscard]] PadSignals<T, Wide> padding(const Lines& padded, T* gradient) const {
        return {input_, padded, geometry_.axis.border == Border::Reflect ? 1 : 0, gradient};
    }

    [[nodiscard]] FilterSignals<Wide> filtering(Wide* of_parents, const SignalGroup& group,
                                                const Lines& children, Index adjoint) const {
        const Layer& layer = *group.layer;
        const SignalGroup& parents = held_[layer.order - 1].group;
        return {lines(of_parents, parents, parents.layer->level),
                parents.first,
                children,
                group.first,
                tables_.wavelets[layer.order - 1] + layer.wavelets.first,
                layer.wavelets.count,
                tables_.gains,
                adjoint};
    }

    /// The parents convolved with the signals' wavelets or, at the root, the padded input.
    void convolve_parent(const SignalGroup& group, const Lines& result) {
        const Layer& layer = *group.layer;
        context_.job.check();
        held_[layer.order].group = group;
        if (layer.order == 0) {
            run(result, padding(result, nullptr), {Phase::Pad, &layer});
            return;
        }
        run(result, filtering(held_[layer.order - 1].spectrum, group, result, 0), {Phase::Filter, &layer});
        fft(FftDirection::Inverse, result, {Phase::Fft, &layer});
    }

    void take_modulus(const Layer& layer, const Lines& values, const Lines& result) const {
        if (layer.order > 0) {
            run(result, SignalModulus<Wide>{values, result, 0}, {Phase::Modulus, &layer});
        }
    }

    [[nodiscard]] SignalFrames frames_of(const SignalGroup& group) const {
        const Layer& layer = *group.layer;
        const Interval kept =
            subsampled(geometry_.kept, geometry_.global ? layer.level : geometry_.output_level);
        const Index summed = geometry_.global ? kept.count : 1;
        return {tables_.maps + tables_.first_maps[layer.number] + group.first, kept.first, geometry_.frames(),
                summed, geometry_.gain(layer) / static_cast<double>(summed)};
    }

    /// In two stages, so that a GPU has many threads at work and little rounding.
    [[nodiscard]] Lines sum(const Layer& layer, const Lines& terms, const SignalFrames& kept) const {
        const auto pieces = static_cast<Index>(std::sqrt(kept.summed));
        const Lines partial{frames_, terms.count, pieces, terms.stride};
        run(partial, SumSignals<Wide>{terms, kept.first, kept.summed, partial}, {Phase::LowPass, &layer});
        const Lines whole{frames_, terms.count, 1, terms.stride};
        run(whole, SumSignals<Wide>{partial, 0, pieces, whole}, {Phase::LowPass, &layer});
        return whole;
    }

    const SignalGeometry& geometry_;
    const SitedSignalTables<Site>& tables_;
    const Site& site_;
    SignalGroups groups_;
    const Context& context_;
    std::vector<Held> held_;  ///< By order.
    Wide* frames_;
    void* fft_work_;
    SignalArray<const T> input_{};
    SignalArray<T> output_{};
    SignalArray<const T> gradients_{};
    T* input_gradient_ = nullptr;
};

template <class Site>
class SitedSignalPlan final : public Plan {
public:
    using T = Site::Value;
    using Tables = SitedSignalTables<Site>;

    SitedSignalPlan(const PlanKey& key, int threads, const Job& job) : SitedSignalPlan(key, nullptr) {
        tables_ = std::make_shared<const Tables>(geometry_, key.device, threads, job);
    }

    SitedSignalPlan(const PlanKey& key, std::shared_ptr<const Tables> tables)
        : geometry_(signal_geometry(*key.definition, key.settings, key.input.back())),
          planes_(leading_count(key.input, 1)),
          channels_(key.layout == Layout::ChannelsLast ? key.input[1] : 1),
          tables_(std::move(tables)) {}

    static MemoryEstimate estimate(const PlanKey& key, Index batch, int threads) {
        const SignalGeometry geometry = signal_geometry(*key.definition, key.settings, key.input.back());
        const auto [planes, width] =
            SignalGroups::at<Site>(geometry, batch * leading_count(key.input, 1), threads);
        const Index points = Site::plane_stride(geometry.axis.padded);
        constexpr Index bytes = sizeof(typename Site::Wide);
        const double gains = geometry.band_widths(geometry.axis.padded, negligible_in<double>.gain);
        const Index line_bytes = 2 * bytes * points * SignalGroups::buffers(geometry, key.backward) +
                                 Site::most_fft_work_bytes(points);
        return {gains * bytes, std::max(3 * gains * sizeof(double), static_cast<double>(planes * width) *
                                                                        static_cast<double>(line_bytes))};
    }

    [[nodiscard]] std::unique_ptr<Plan> for_shape(const PlanKey& key) const override {
        auto other = std::make_unique<SitedSignalPlan>(key, tables_);
        return other->geometry_.axis.padded == geometry_.axis.padded ? std::move(other) : nullptr;
    }

    [[nodiscard]] Index device_bytes() const override { return tables_->site.device_bytes(); }

    [[nodiscard]] std::string method() const override {
        return std::is_same_v<Site, OnDevice> ? "scatter1d on cuFFT" : "";
    }

    [[nodiscard]] Index workspace_bytes(Pass pass, Index batch, int threads) const override {
        const Job job;
        const Context context{batch, threads, {}, job};
        const SignalGroups groups = SignalGroups::at<Site>(geometry_, batch * planes_, threads);
        Index most = 0;
        for (const Index planes : {groups.planes, (batch * planes_ - 1) % groups.planes + 1}) {
            Workspace memory;
            std::ignore =
                SignalWalk<Site>(geometry_, *tables_, {planes, groups.width}, pass, context, memory);
            most = std::max(most, memory.used());
        }
        return most;
    }

    void forward(const Forward& arrays, const Context& context) const override {
        for_each_group(Pass::Forward, context, [&](SignalWalk<Site>& walk, Index first) {
            walk.forward({static_cast<const T*>(arrays.input), geometry_.axis.inputs, channels_, first},
                         {static_cast<T*>(arrays.output), geometry_.output_size(), channels_, first});
        });
    }

    void backward(const Backward& arrays, const Context& context) const override {
        for_each_group(Pass::Backward, context, [&](SignalWalk<Site>& walk, Index first) {
            walk.backward(
                {static_cast<const T*>(arrays.input), geometry_.axis.inputs, channels_, first},
                {static_cast<const T*>(arrays.output_gradient), geometry_.output_size(), channels_, first},
                static_cast<T*>(arrays.input_gradient));
        });
    }

private:
    template <class Visit>
    void for_each_group(Pass pass, const Context& context, const Visit& visit) const {
        const Index planes = context.batch * planes_;
        const SignalGroups groups = SignalGroups::at<Site>(geometry_, planes, context.threads);
        for (Index first = 0; first < planes; first += groups.planes) {
            context.job.report(fraction_done(first, planes));
            Workspace memory = context.workspace;
            SignalWalk<Site> walk(geometry_, *tables_,
                                  {std::min(groups.planes, planes - first), groups.width}, pass, context,
                                  memory);
            visit(walk, first);
        }
        context.job.report(1);
    }

    SignalGeometry geometry_;
    Index planes_;  ///< Of one item.
    Index channels_;
    std::shared_ptr<const Tables> tables_;
};

}  // namespace

Implementations scatter1d_at_every_site() {
    return at_every_site<SitedSignalPlan>();
}

}  // namespace scatterscope
