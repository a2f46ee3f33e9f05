// S0 = x∗φ,  S1 = |x∗ψ(j1,l1)|∗φ,  S2 = ||x∗ψ(j1,l1)|∗ψ(j2,l2)|∗φ, each convolution a product of spectra.

#include <algorithm>
#include <complex>

#include "engine/backends/reference/reference_backend.h"
#include "engine/core/breakdown.h"
#include "engine/core/fftw.h"
#include "engine/core/parallel.h"
#include "engine/steps/scatter/filters.h"
#include "engine/steps/scatter/scatter_step.h"

namespace scatterscope::reference {
namespace {

constexpr Index signals_per_worker = 4;

Index worker_count(const ScatterGeometry& geometry, int threads) {
    return std::min<Index>(threads, geometry.planes);
}

template <class T>
class ScatterPlan final : public StepPlan {
public:
    ScatterPlan(const StepProblem& problem, const Job& job)
        : geometry_(scatter_geometry(problem.settings, problem.input)),
          workers_(worker_count(geometry_, problem.threads)) {
        make_wavelets(problem.threads, job);
        make_low_pass();
        for (Index level = 0; level <= geometry_.output_level(); ++level) {
            const Index rows = geometry_.rows.length(level);
            const Index columns = geometry_.columns.length(level);
            forward_.emplace_back(rows, columns, FftDirection::Forward);
            inverse_.emplace_back(rows, columns, FftDirection::Inverse);
        }
        for (Worker& worker : workers_) {
            for (Signal* signal : {&worker.input, &worker.first, &worker.second, &worker.averaged}) {
                signal->values = Buffer<Complex>(geometry_.points(0));
            }
        }
    }

    void execute(const Forward& arrays, const Job& job) override {
        parallel_for(geometry_.planes, static_cast<int>(workers_.size()), job, [&](Index plane, int worker) {
            scatter(arrays.input.data<T>() + plane * geometry_.input_size(),
                    &arrays.output.values<T>()[plane * geometry_.output_size()], workers_[worker], job);
        });
    }

private:
    using Complex = std::complex<T>;
    using Filter = std::vector<T>;

    struct Signal {
        Buffer<Complex> values;
        Index level = 0;
    };

    struct Worker {
        Signal input;
        Signal first;
        Signal second;
        Signal averaged;
    };

    void make_wavelets(int threads, const Job& job) {
        const Index orientations = geometry_.paths.orientations;
        wavelets_.resize(geometry_.paths.first_order_count());
        parallel_for(std::ssize(wavelets_), threads, job, [&](Index index, int /*worker*/) {
            Buffer<double> spectrum(geometry_.points(0));
            wavelet_spectrum(Gabor::of_wavelet(index / orientations, index % orientations, orientations),
                             {geometry_.rows.padded, geometry_.columns.padded, spectrum.span()}, job);
            wavelets_[index].assign(spectrum.span().begin(), spectrum.span().end());
        });
    }

    void make_low_pass() {
        const std::vector<double> across =
            low_pass_spectrum(geometry_.paths.scales, geometry_.columns.padded);
        low_pass_.reserve(geometry_.points(0));
        for (const double row_gain : low_pass_spectrum(geometry_.paths.scales, geometry_.rows.padded)) {
            for (const double column_gain : across) {
                low_pass_.push_back(static_cast<T>(row_gain * column_gain));
            }
        }
    }

    void scatter(const T* plane, T* maps, Worker& worker, const Job& job) const {
        const PathOrder& paths = geometry_.paths;
        const auto average = [&](const Signal& spectrum, Index path) {
            job.check();
            convolve(spectrum, low_pass_, geometry_.output_level(), worker.averaged);
            inverse_[worker.averaged.level].execute(worker.averaged.values);
            crop(worker.averaged, maps + path * geometry_.map_size());
            end_phase(Phase::LowPass);
        };
        begin_order(0);
        pad(plane, worker.input);
        end_phase(Phase::Pad);
        forward_[0].execute(worker.input.values);
        end_phase(Phase::Fft);
        average(worker.input, 0);
        for (Index first = 0; first < paths.first_order_count(); ++first) {
            const Index j1 = first / paths.orientations;
            const Index l1 = first % paths.orientations;
            begin_order(1);
            propagate(worker.input, j1, l1, worker.first);
            average(worker.first, paths.index(j1, l1));
            for (Index j2 = j1 + 1; paths.order >= 2 && j2 < paths.scales; ++j2) {
                for (Index l2 = 0; l2 < paths.orientations; ++l2) {
                    begin_order(2);
                    propagate(worker.first, j2, l2, worker.second);
                    average(worker.second, paths.index(j1, l1, j2, l2));
                }
            }
        }
    }

    void pad(const T* plane, Signal& padded) const {
        for (Index y = 0; y < geometry_.rows.padded; ++y) {
            for (Index x = 0; x < geometry_.columns.padded; ++x) {
                const Index source = geometry_.source(y, x);
                padded.values[y * geometry_.columns.padded + x] = source < 0 ? 0 : plane[source];
            }
        }
    }

    /// From the spectrum of u to that of |u∗ψ(j,l)|.
    void propagate(const Signal& spectrum, Index j, Index l, Signal& result) const {
        convolve(spectrum, wavelets_[j * geometry_.paths.orientations + l], geometry_.level(j), result);
        end_phase(Phase::Filter);
        inverse_[result.level].execute(result.values);
        end_phase(Phase::Fft);
        for (Complex& value : result.values.span().first(geometry_.points(result.level))) {
            value = std::abs(value);
        }
        end_phase(Phase::Modulus);
        forward_[result.level].execute(result.values);
        end_phase(Phase::Fft);
    }

    /// Filters a spectrum and subsamples it to `level`. Subsampling in space is periodizing in frequency.
    void convolve(const Signal& spectrum, const Filter& filter, Index level, Signal& result) const {
        const Index rows = geometry_.rows.length(spectrum.level);
        const Index columns = geometry_.columns.length(spectrum.level);
        const Index result_rows = geometry_.rows.length(level);
        const Index result_columns = geometry_.columns.length(level);
        const T normalisation = T{1} / static_cast<T>(rows * columns);
        result.level = level;
        std::fill_n(result.values.data(), result_rows * result_columns, Complex{});
        for (Index y = 0; y < rows; ++y) {
            const T* const gains =
                &filter[uncropped_index(y, rows, geometry_.rows.padded) * geometry_.columns.padded];
            Complex* const periodized = &result.values[y % result_rows * result_columns];
            for (Index alias = 0; alias < columns; alias += result_columns) {
                for (Index x = 0; x < result_columns; ++x) {
                    const T gain = gains[uncropped_index(alias + x, columns, geometry_.columns.padded)];
                    periodized[x] += spectrum.values[y * columns + alias + x] * (gain * normalisation);
                }
            }
        }
    }

    void crop(const Signal& averaged, T* map) const {
        const Index columns = geometry_.columns.length(averaged.level);
        for (Index y = 0; y < geometry_.rows.outputs; ++y) {
            for (Index x = 0; x < geometry_.columns.outputs; ++x) {
                *map++ =
                    averaged.values[(y + geometry_.rows.cut) * columns + x + geometry_.columns.cut].real();
            }
        }
    }

    ScatterGeometry geometry_;
    std::vector<Filter> wavelets_;
    Filter low_pass_;
    std::vector<FftwPlan<T>> forward_;  ///< By level.
    std::vector<FftwPlan<T>> inverse_;
    std::vector<Worker> workers_;
};

double bytes(const StepProblem& problem) {
    const ScatterGeometry geometry = scatter_geometry(problem.settings, problem.input);
    const Index planes = geometry.paths.first_order_count() + 1 +
                         2 * signals_per_worker * worker_count(geometry, problem.threads);
    const Index while_building =
        std::min<Index>(problem.threads, geometry.paths.first_order_count()) * Index{sizeof(double)};
    return static_cast<double>(geometry.points(0)) *
           static_cast<double>(planes * dtype_bytes(problem.dtype) + while_building);
}

}  // namespace

StepImplementation scatter() {
    return {&scatter_step(), bytes, typed_plan<ScatterPlan>};
}

}  // namespace scatterscope::reference
