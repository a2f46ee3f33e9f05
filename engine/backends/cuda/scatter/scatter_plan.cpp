// What both methods of scattering share: the wavelets, each plane's scale, the padding and the maps' places.

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "engine/backends/cuda/cuda_backend.h"
#include "engine/backends/cuda/device_check.h"
#include "engine/backends/cuda/scatter/method.h"
#include "engine/steps/scatter/scatter_step.h"

namespace scatterscope::cuda {
namespace {

void crop(const SpectrumGrid& spectrum, Index rows, Index columns, float* gains) {
    for (Index y = 0; y < rows; ++y) {
        const double* const line =
            &spectrum.values[uncropped_index(y, rows, spectrum.rows) * spectrum.columns];
        for (Index x = 0; x < columns; ++x) {
            const double gain = line[uncropped_index(x, columns, spectrum.columns)];
            *gains++ = std::abs(gain) > negligible_in<float>.gain
                           ? static_cast<float>(gain / static_cast<double>(rows * columns))
                           : 0;
        }
    }
}

WaveletTables wavelet_tables(const ScatterGeometry& geometry, int threads, const Job& job) {
    const Filterings filterings(geometry.cascade);
    WaveletTables tables;
    for (const Filtering& filtering : filterings.all) {
        const Index points = geometry.points(filtering.from_level);
        tables.push_back(
            {std::vector<float>(geometry.bank().orientations * points), std::vector<std::uint8_t>(points)});
    }
    filterings.for_each_wavelet(geometry, negligible_in<float>.reach, threads, job,
                                [&](const SpectrumGrid& spectrum, Index filtering, Index l) {
                                    const Index level = filterings.all[filtering].from_level;
                                    crop(spectrum, geometry.rows.length(level),
                                         geometry.columns.length(level),
                                         &tables[filtering].gains[l * geometry.points(level)]);
                                });
    for (auto& [gains, needed] : tables) {
        for (auto gain = gains.begin(); gain != gains.end();) {
            for (std::uint8_t& flag : needed) {
                flag |= *gain++ != 0 ? 1 : 0;
            }
        }
    }
    return tables;
}

/// The padding of one axis, in the order in which a method holds its samples.
struct Padding {
    Padding() = default;

    Padding(Session& session, const ScatterAxis& axis, const Shape& order) {
        std::vector<int> inputs;
        std::vector<int> positions;
        std::vector<int> starts(axis.inputs + 1);
        for (const Index sample : order) {
            const Index input = axis.source(sample);
            if (input >= 0) {
                positions.push_back(static_cast<int>(inputs.size()));
                ++starts[input + 1];
            }
            inputs.push_back(static_cast<int>(input));
        }
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        std::ranges::sort(positions, {}, [&](int position) { return std::pair(inputs[position], position); });
        sources = session.store(inputs);
        copies = {session.store(starts), session.store(positions), static_cast<int>(axis.inputs),
                  static_cast<int>(axis.padded)};
    }

    const int* sources = nullptr;
    PaddedCopies copies{};
};

/// What a group of planes needs beside its method's workspace.
struct GroupBuffers {
    GroupBuffers(const ScatterGeometry& geometry, Pass pass, Index planes, Workspace& memory)
        : image_largest(memory.take<unsigned>(3 * planes)),
          padded_gradient(memory.take<float>(pass == Pass::Backward ? planes * geometry.points(0) : 0)) {}

    unsigned* image_largest;  ///< Those of the maps' gradients follow, and then the backgrounds.
    float* padded_gradient;
};

class ScatterPlan final : public Plan {
public:
    ScatterPlan(std::unique_ptr<Session> session, const PlanKey& key, int threads, const Job& job,
                std::string reason_for_cufft)
        : session_(std::move(session)),
          geometry_(scatter_geometry(key.settings, key.input, key.masked)),
          planes_(key.input[0] * key.input[1]),
          channels_(key.layout == Layout::ChannelsLast ? key.input[1] : 1),
          reason_for_cufft_(std::move(reason_for_cufft)) {
        const DeviceLimits limits = session_->limits();
        if (reason_for_cufft_.empty()) {
            reason_for_cufft_ = geometry_.map_size() * channels_ > std::numeric_limits<int>::max()
                                    ? "an image's maps have 2^31 values or more"
                                    : obstacle_to_fusing(geometry_, limits.shared_bytes);
        }
        if (reason_for_cufft_.empty()) {
            reason_for_cufft_ = fault_of(Kernels::Fused, key.device);
        }
        const bool fused = reason_for_cufft_.empty();
        if (!fused) {
            require_sound(Kernels::Cufft, key.device);
        }
        const WaveletTables wavelets = wavelet_tables(geometry_, threads, job);
        method_ = fused ? fused_method(*session_, geometry_, wavelets, limits.shared_bytes)
                        : cufft_method(*session_, geometry_, wavelets);
        rows_ = {*session_, geometry_.rows, method_->sample_order(geometry_.rows)};
        columns_ = {*session_, geometry_.columns, method_->sample_order(geometry_.columns)};
        for (const Layer& layer : geometry_.cascade.layers) {
            places_.push_back(session_->store(std::vector<int>(layer.maps.begin(), layer.maps.end())));
        }
        // Large groups are quickest, but the caller needs most of the device's memory for other things.
        for (const Pass pass : {Pass::Forward, Pass::Backward}) {
            const Index each = (fused ? fused_workspace_estimate : cufft_workspace_estimate)(geometry_, pass);
            group_sizes_[static_cast<std::size_t>(pass)] =
                std::clamp<Index>(limits.memory_bytes / 8 / each, 1, method_->most_planes());
        }
    }

    /// The first question about a batch has cuFFT plan for it.
    [[nodiscard]] Index workspace_bytes(Pass pass, Index batch, int /*threads*/) const override {
        const Index size = std::min(batch * planes_, group_size(pass));
        const Index rest = batch * planes_ % size;
        Workspace memory;
        std::ignore = GroupBuffers(geometry_, pass, size, memory);
        session_->activate();
        return memory.used() + std::max(method_->workspace_bytes(pass, size),
                                        rest > 0 ? method_->workspace_bytes(pass, rest) : 0);
    }

    [[nodiscard]] Index device_bytes() const override { return session_->allocated_bytes(); }

    [[nodiscard]] std::string method() const override {
        return reason_for_cufft_.empty() ? "scatter on the fused kernels"
                                         : "scatter on cuFFT, because " + reason_for_cufft_;
    }

    void forward(const Forward& arrays, const Context& context) const override {
        run(Pass::Forward, arrays.input, arrays.mask, arrays.output, nullptr, context);
    }

    void backward(const Backward& arrays, const Context& context) const override {
        run(Pass::Backward, arrays.input, arrays.mask, const_cast<void*>(arrays.output_gradient),
            arrays.input_gradient, context);
    }

private:
    [[nodiscard]] Index group_size(Pass pass) const { return group_sizes_[static_cast<std::size_t>(pass)]; }

    void run(Pass pass, const void* input, const void* mask, void* maps, void* input_gradient,
             const Context& context) const {
        session_->activate();
        const bool backward = pass == Pass::Backward;
        for (Index first = 0; first < context.batch * planes_; first += group_size(pass)) {
            const Index count = std::min(group_size(pass), context.batch * planes_ - first);
            Workspace memory = context.workspace;
            const auto [image_largest, padded_gradient] = GroupBuffers(geometry_, pass, count, memory);
            unsigned* const gradient_largest = image_largest + count;
            auto* const backgrounds = reinterpret_cast<float*>(gradient_largest + count);
            const Image image{static_cast<const float*>(input),
                              {channels_, channels_ * geometry_.input_size(), first},
                              backgrounds,
                              image_largest,
                              rows_.sources,
                              columns_.sources,
                              static_cast<int>(geometry_.columns.inputs)};
            const Maps all{.values = static_cast<float*>(maps),
                           .planes = {channels_, channels_ * geometry_.output_size(), first},
                           .largest = backward ? gradient_largest : image_largest,
                           .rows = static_cast<int>(geometry_.rows.outputs),
                           .columns = static_cast<int>(geometry_.columns.outputs)};
            begin_layer(0);
            session_->clear(image_largest, 3 * count * Index{sizeof(unsigned)}, context.stream);
            session_->launch(
                LargestCall{image.values, image.planes, count, geometry_.input_size(), image_largest,
                            geometry_.removes_background() ? backgrounds : nullptr},
                context.stream);
            if (backward) {
                session_->launch(LargestCall{all.values, all.planes, count, geometry_.output_size(),
                                             gradient_largest, nullptr},
                                 context.stream);
            }
            end_phase(Phase::Pad);
            const PlaneGroup group{
                count,           image,         static_cast<const float*>(mask), by_layer(all, image),
                padded_gradient, context.stream};
            method_->run(pass, group, memory);
            begin_layer(0);
            if (backward) {
                session_->launch(
                    FoldPaddingCall{padded_gradient, count, rows_.copies, columns_.copies, image_largest,
                                    gradient_largest, static_cast<float*>(input_gradient), image.planes},
                    context.stream);
            } else {
                session_->launch(AddBackgroundCall{group.maps.front(), count, backgrounds, background_gain_},
                                 context.stream);
            }
            end_phase(Phase::Pad);
        }
    }

    [[nodiscard]] std::vector<Maps> by_layer(const Maps& all, const Image& image) const {
        std::vector<Maps> maps(places_.size(), all);
        for (const Layer& layer : geometry_.cascade.layers) {
            maps[layer.number].image_largest = layer.order > 0 ? image.largest : nullptr;
            maps[layer.number].places = places_[layer.number];
            maps[layer.number].signals = static_cast<int>(layer.signal_count);
        }
        return maps;
    }

    std::unique_ptr<Session> session_;
    ScatterGeometry geometry_;
    double background_gain_ = geometry_.background_gain();
    Index planes_;    ///< Of one item.
    Index channels_;  ///< That are interleaved.
    std::string reason_for_cufft_;
    std::unique_ptr<const ScatterMethod> method_;
    Padding rows_;
    Padding columns_;
    std::vector<const int*> places_;      ///< By layer.
    std::array<Index, 2> group_sizes_{};  ///< By pass.
};

MemoryEstimate estimate_scatter(const PlanKey& key, Index batch, int threads) {
    const ScatterGeometry geometry = scatter_geometry(key.settings, key.input, key.masked);
    const Filterings filterings(geometry.cascade);
    const auto orientations = static_cast<double>(geometry.bank().orientations);
    // One table at a time is rearranged for the device.
    double values = (orientations + 1) * static_cast<double>(geometry.points(0));
    for (const Filtering& filtering : filterings.all) {
        values += (orientations + 0.25) * static_cast<double>(geometry.points(filtering.from_level));
    }
    const Pass pass = key.backward ? Pass::Backward : Pass::Forward;
    const bool fused = obstacle_to_fusing(geometry, std::numeric_limits<Index>::max()).empty();
    Workspace memory;
    std::ignore = GroupBuffers(geometry, pass, 1, memory);
    const Index each =
        memory.used() + (fused ? fused_workspace_estimate : cufft_workspace_estimate)(geometry, pass);
    return {values * sizeof(float) + filterings.building_bytes(geometry, threads),
            static_cast<double>(each) * static_cast<double>(batch * key.input[0] * key.input[1])};
}

std::unique_ptr<Plan> plan(const PlanKey& key, int threads, const Job& job) {
    return plan_scatter(key, threads, job, "");
}

}  // namespace

std::unique_ptr<Plan> plan_scatter(const PlanKey& key, int threads, const Job& job,
                                   const std::string& reason_for_cufft) {
    return plan_on_device(key, [&](std::unique_ptr<Session> session) {
        return std::make_unique<ScatterPlan>(std::move(session), key, threads, job, reason_for_cufft);
    });
}

StepImplementation scatter() {
    return {.estimate = estimate_scatter, .plan = plan, .channels_last = true};
}

}  // namespace scatterscope::cuda
