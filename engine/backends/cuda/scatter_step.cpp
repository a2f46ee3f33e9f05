// The cascade, batched across planes and all the paths of one pair of scales, so that launches grow with J²
// and not with the number of paths. Each pair takes one kernel, one inverse FFT and the two passes of the
// low-pass.

#include "engine/steps/scatter/scatter_step.h"

#include <algorithm>

#include "engine/backends/cuda/device_step.h"
#include "engine/backends/cuda/scatter_tables.h"

namespace scatterscope::cuda {
namespace {

/// The elements of each buffer, for one plane. Each is largest for the finest scales.
struct BufferSizes {
    explicit BufferSizes(const ScatterGeometry& geometry) {
        const Index first = geometry.paths.order >= 1 ? geometry.paths.orientations : 0;
        const Index parents = geometry.paths.has_children(0) ? first : 0;
        const Index half = geometry.rows.padded * (geometry.columns.padded / 2 + 1);
        input_spectrum = first > 0 ? half : 0;
        parent_spectra = parents * half;
        real = std::max<Index>(parents, 1) * geometry.points(0);
        products = std::max(first * geometry.points(0), parents * first * geometry.points(geometry.level(1)));
        narrowed =
            geometry.rows.outputs * std::max(std::max<Index>(first, 1) * geometry.columns.padded,
                                             parents * first * geometry.columns.length(geometry.level(1)));
    }

    Index input_spectrum;
    Index parent_spectra;
    Index real;
    Index products;
    Index narrowed;
};

class ScatterStep final : public DeviceStep {
public:
    ScatterStep(Session& session, const StepProblem& problem, const Job& job)
        : session_(session),
          geometry_(scatter_geometry(problem.settings, problem.input)),
          channels_(problem.layout == Layout::ChannelsLast ? problem.input[1] : 1),
          tables_(session, geometry_, problem.threads, job) {
        const BufferSizes sizes(geometry_);
        input_spectra_ = allocate<Complex>(session, geometry_.planes * sizes.input_spectrum);
        parent_spectra_ = allocate<Complex>(session, geometry_.planes * sizes.parent_spectra);
        products_ = allocate<Complex>(session, geometry_.planes * sizes.products);
        real_ = allocate<float>(session, geometry_.planes * sizes.real);
        narrowed_ = allocate<float>(session, geometry_.planes * sizes.narrowed);
        plan_ffts(job);
    }

    void forward(const float* input, float* output, Index* /*indices*/) override {
        const PathOrder& paths = geometry_.paths;
        const Index orientations = paths.orientations;
        const Interleaving maps{channels_, channels_ * geometry_.output_size()};
        begin_order(0);
        session_.launch(PadCall{input,
                                {channels_, channels_ * geometry_.input_size()},
                                geometry_.columns.inputs,
                                tables_.source_rows,
                                tables_.source_columns,
                                geometry_.planes,
                                geometry_.rows.padded,
                                geometry_.columns.padded,
                                real_});
        end_phase(Phase::Pad);
        average({.real = real_}, 0, {maps, 1, 0, 1, 0}, output);
        if (paths.order == 0) {
            return;
        }
        begin_order(1);
        transform(input_fft_, real_, input_spectra_);
        for (Index j1 = 0; j1 < paths.scales; ++j1) {
            const Index level = geometry_.level(j1);
            begin_order(1);
            convolve(input_spectra_, geometry_.planes, 0, j1, ffts_[j1].first_order);
            average({.complex = products_, .modulus = paths.has_children(j1) ? real_ : nullptr}, level,
                    {maps, orientations, paths.index(j1, 0), orientations, 0}, output);
            if (!paths.has_children(j1)) {
                continue;
            }
            begin_order(2);
            transform(ffts_[j1].parents, real_, parent_spectra_);
            for (Index j2 = j1 + 1; j2 < paths.scales; ++j2) {
                convolve(parent_spectra_, geometry_.planes * orientations, level, j2, ffts_[j2].second_order);
                average({.complex = products_}, geometry_.level(j2),
                        {maps, orientations * orientations, paths.index(j1, 0, j2, 0), orientations,
                         (paths.scales - 1 - j1) * orientations},
                        output);
            }
        }
    }

private:
    /// The FFTs at the level that a wavelet of one scale leads to.
    struct ScaleFfts {
        Fft first_order{};
        Fft parents{};
        Fft second_order{};
    };

    void plan_ffts(const Job& job) {
        const PathOrder& paths = geometry_.paths;
        const auto plan = [&](FftKind kind, Index level, Index per_plane) {
            job.check();
            return session_.plan_fft(kind, geometry_.rows.length(level), geometry_.columns.length(level),
                                     geometry_.planes * per_plane);
        };
        if (paths.order == 0) {
            return;
        }
        input_fft_ = plan(FftKind::RealForward, 0, 1);
        for (Index j = 0; j < paths.scales; ++j) {
            const Index level = geometry_.level(j);
            ffts_.push_back(
                {plan(FftKind::Inverse, level, paths.orientations),
                 paths.has_children(j) ? plan(FftKind::RealForward, level, paths.orientations) : Fft{},
                 paths.order >= 2 && j > 0
                     ? plan(FftKind::Inverse, level, paths.orientations * paths.orientations)
                     : Fft{}});
        }
    }

    /// Leaves each of `count` signals, filtered by each wavelet of scale j, in `products_`.
    void convolve(const Complex* spectra, Index count, Index level, Index j, Fft inverse) {
        const ScatterTables::Bank& bank = tables_.banks[j][level];
        session_.launch(PeriodizeCall{spectra, count, geometry_.rows.length(level),
                                      geometry_.columns.length(level), geometry_.wavelet_stride(j, level),
                                      bank.gains, bank.needed, geometry_.paths.orientations, products_});
        end_phase(Phase::Filter);
        transform(inverse, products_, products_);
    }

    void transform(Fft fft, void* source, Complex* target) {
        session_.run_fft(fft, source, target);
        end_phase(Phase::Fft);
    }

    /// `signals` names the source, and the rest of both calls is filled in here.
    void average(LowPassCall signals, Index level, const MapPlacement& placement, float* output) {
        const auto pass = [&](LowPassCall call, const ScatterAxis& axis,
                              const ScatterTables::LowPass& low_pass, Index columns) {
            call.count = geometry_.planes * placement.per_plane;
            call.rows = axis.length(level);
            call.columns = columns;
            call.kernel = low_pass.kernel;
            call.reach = low_pass.reach;
            call.stride = geometry_.output_stride(level);
            call.cut = axis.cut;
            call.outputs = axis.outputs;
            session_.launch(call);
            end_phase(call.complex != nullptr ? Phase::ModulusAndLowPass : Phase::LowPass);
        };
        signals.result = narrowed_;
        signals.placement = {{1, geometry_.columns.length(level) * geometry_.rows.outputs}, 1, 0, 1, 0};
        pass(signals, geometry_.rows, tables_.vertical[level], geometry_.columns.length(level));
        pass({.real = narrowed_, .result = output, .placement = placement}, geometry_.columns,
             tables_.horizontal[level], geometry_.rows.outputs);
    }

    Session& session_;
    ScatterGeometry geometry_;
    Index channels_;
    ScatterTables tables_;
    Complex* input_spectra_;
    Complex* parent_spectra_;
    Complex* products_;
    float* real_;  ///< The padded input, and later the first-order moduli of one scale.
    float* narrowed_;
    Fft input_fft_{};
    std::vector<ScaleFfts> ffts_;
};

double scratch_bytes(const StepProblem& problem) {
    const ScatterGeometry geometry = scatter_geometry(problem.settings, problem.input);
    const BufferSizes sizes(geometry);
    const Index work_area = sizes.products;  // cuFFT usually asks for as much as it transforms.
    const Index floats = 2 * (sizes.input_spectrum + sizes.parent_spectra + sizes.products + work_area) +
                         sizes.real + sizes.narrowed;
    return static_cast<double>(geometry.planes) * static_cast<double>(floats) * sizeof(float);
}

}  // namespace

DeviceImplementation scatter() {
    return {&scatter_step(), scratch_bytes,
            [](Session& session, const StepProblem& problem, const Job& job) -> std::unique_ptr<DeviceStep> {
                return std::make_unique<ScatterStep>(session, problem, job);
            }};
}

}  // namespace scatterscope::cuda
