// Spectra are divided by the number of pixels, so that sums over frequencies are means over pixels.
// Gradients are that number times too large until the end.

#include <complex>

#include "engine/backends/reference/plane_plan.h"
#include "engine/backends/reference/reference_backend.h"
#include "engine/core/fftw.h"
#include "engine/core/parallel.h"
#include "engine/steps/covariance/covariance_step.h"
#include "engine/steps/covariance/periodic_component.h"
#include "engine/steps/scatter/filters.h"

namespace scatterscope::reference {
namespace {

template <class T>
struct CovarianceTables {
    CovarianceTables(const PlanKey& key, int threads, const Job& job)
        : lists(CovarianceLayout(key.settings)),
          moments(lists.on_host()),
          columns(key.input[3]),
          points(key.input[2] * columns),
          wavelets(lists.wavelets),
          forward(key.input[2], key.input[3], FftDirection::Forward),
          inverse(key.input[2], key.input[3], FftDirection::Inverse) {
        const CovarianceLayout layout(key.settings);
        if (layout.smooth_border) {
            edges = edge_gains(key.input[2], columns);
        }
        parallel_for(lists.wavelets, threads, job, [&](Index number, int /*worker*/) {
            std::vector<double> gains(points);
            wavelet_spectrum(layout.bank.gabor(number), {key.input[2], key.input[3], gains}, job);
            wavelets[number].assign(gains.begin(), gains.end());
        });
    }

    [[nodiscard]] Index input_stride() const { return points; }
    [[nodiscard]] Index output_stride() const { return moments.entry_count; }

    [[nodiscard]] T weight(const Product& product, Index k) const {
        const T gain = wavelets[product.wavelet][k];
        return product.squared != 0 ? gain * gain : gain;
    }

    MomentLists lists;
    MomentTables moments;
    Index columns;
    Index points;
    std::vector<double> edges;  ///< Their gains, or none for a periodic border.
    std::vector<std::vector<T>> wavelets;
    FftwPlan<T> forward;
    FftwPlan<T> inverse;
};

template <class T>
class CovarianceWorker {
public:
    CovarianceWorker(const CovarianceTables<T>& tables, Pass pass, Workspace& memory, const Job& job)
        : tables_(tables),
          layout_(tables.moments),
          points_(tables.points),
          job_(job),
          moments_(memory.take<double>(layout_.moment_count())),
          convolved_(memory.take<Complex>(points_)) {
        for (int signal = 0; signal <= layout_.wavelets; ++signal) {
            spectra_.push_back(memory.take<Complex>(points_));
            gradients_.push_back(memory.take<Complex>(pass == Pass::Backward ? points_ : 0));
        }
    }

    void forward(const T* plane, T* entries) {
        measure(plane);
        for (int entry = 0; entry < layout_.entry_count; ++entry) {
            entries[entry] = static_cast<T>(layout_.entry(moments_, entry));
        }
    }

    void backward(const T* plane, const T* entry_gradients, T* plane_gradient) {
        measure(plane);
        const auto gradient_of = [&](int moment) {
            return static_cast<T>(layout_.moment_gradient(moments_, moment, entry_gradients));
        };
        for (Complex* const gradient : gradients_) {
            std::fill_n(gradient, points_, Complex{});
        }
        for (int number = 0; number < layout_.product_count; ++number) {
            job_.check();
            const Product& product = layout_.products[number];
            const Complex gradient(gradient_of(2 * number), gradient_of(2 * number + 1));
            for (Index k = 0; k < points_; ++k) {
                gradients_[product.first][k] +=
                    gradient * spectra_[product.second][k] * tables_.weight(product, k);
                gradients_[product.second][k] +=
                    conj(gradient) * spectra_[product.first][k] * tables_.weight(product, k);
            }
        }
        for (int wavelet = 0; wavelet < layout_.wavelets; ++wavelet) {
            Complex* const gradient = gradients_[wavelet];
            gradient[0] += gradient_of(layout_.modulus_mean(wavelet));
            tables_.inverse.execute(gradient);
            convolve(wavelet);
            std::transform(convolved_, convolved_ + points_, gradient, gradient, [](Complex z, Complex own) {
                return z == Complex{} ? z : z / std::abs(z) * own.real();
            });
            to_spectrum(gradient);
            for (Index k = 0; k < points_; ++k) {
                gradients_.back()[k] += gradient[k] * tables_.wavelets[wavelet][k];
            }
        }
        const bool smooth = !tables_.edges.empty();
        if (smooth) {
            std::copy_n(gradients_.back(), points_, convolved_);
            weigh_edges();
            tables_.inverse.execute(convolved_);
        }
        tables_.inverse.execute(gradients_.back());
        for (Index at = 0; at < points_; ++at) {
            const double gradient = gradients_.back()[at].real() + (smooth ? jump_at(at, convolved_) : 0);
            plane_gradient[at] =
                static_cast<T>(layout_.pixel_gradient(moments_, static_cast<double>(points_),
                                                      standardised(plane[at]), gradient, entry_gradients[0]));
        }
    }

private:
    using Complex = std::complex<T>;

    [[nodiscard]] T standardised(T value) const {
        return static_cast<T>((value - moments_[layout_.mean()]) / moments_[layout_.deviation()]);
    }

    template <class Value>
    [[nodiscard]] double jump_at(Index at, const Value* plane) const {
        const Index columns = tables_.columns;
        return edge_jump([&](Index y, Index x) { return std::real(plane[y * columns + x]); }, at / columns,
                         at % columns, points_ / columns, columns);
    }

    void weigh_edges() {
        for (Index k = 0; k < points_; ++k) {
            convolved_[k] *= static_cast<T>(tables_.edges[k]);
        }
    }

    void measure(const T* plane) {
        measure_spread(std::span(plane, points_), layout_, moments_);
        std::transform(plane, plane + points_, spectra_.back(),
                       [this](T value) { return standardised(value); });
        to_spectrum(spectra_.back());
        if (!tables_.edges.empty()) {
            for (Index at = 0; at < points_; ++at) {
                convolved_[at] = static_cast<T>(jump_at(at, plane) / moments_[layout_.deviation()]);
            }
            to_spectrum(convolved_);
            weigh_edges();
            std::transform(convolved_, convolved_ + points_, spectra_.back(), spectra_.back(), std::plus());
        }
        for (int wavelet = 0; wavelet < layout_.wavelets; ++wavelet) {
            convolve(wavelet);
            std::transform(convolved_, convolved_ + points_, spectra_[wavelet],
                           [](Complex z) { return std::abs(z); });
            to_spectrum(spectra_[wavelet]);
            moments_[layout_.modulus_mean(wavelet)] = spectra_[wavelet][0].real();
        }
        for (Index number = 0; number < layout_.product_count; ++number) {
            job_.check();
            const Product& product = layout_.products[number];
            std::complex<double> sum;
            for (Index k = 0; k < points_; ++k) {
                sum += spectra_[product.first][k] * conj(spectra_[product.second][k]) *
                       tables_.weight(product, k);
            }
            moments_[2 * number] = sum.real();
            moments_[2 * number + 1] = sum.imag();
        }
        end_phase(Phase::Products);
    }

    void convolve(int wavelet) {
        job_.check();
        std::transform(spectra_.back(), spectra_.back() + points_, tables_.wavelets[wavelet].begin(),
                       convolved_, std::multiplies());
        tables_.inverse.execute(convolved_);
        end_phase(Phase::FilterAndFft);
    }

    void to_spectrum(Complex* values) const {
        tables_.forward.execute(values);
        std::for_each(values, values + points_, [this](Complex& value) { value /= static_cast<T>(points_); });
        end_phase(Phase::FftAndModulus);
    }

    const CovarianceTables<T>& tables_;
    const MomentTables& layout_;
    Index points_;
    const Job& job_;
    double* moments_;
    Complex* convolved_;
    std::vector<Complex*> spectra_;  ///< By signal.
    std::vector<Complex*> gradients_;
};

template <class T>
using CovariancePlan = PlanePlan<T, CovarianceTables<T>, CovarianceWorker<T>>;

MemoryEstimate estimate_covariance(const PlanKey& key, Index batch, int threads) {
    const CovarianceLayout layout(key.settings);
    const auto grid = static_cast<double>(key.input[2] * key.input[3] * dtype_bytes(key.dtype));
    const auto wavelets = static_cast<double>(layout.bank.wavelet_count());
    const auto workers = static_cast<double>(std::min<Index>(threads, batch * leading_count(key.input, 2)));
    const double lists = MomentLists::estimated_bytes(layout);
    return {lists + (wavelets + 2) * grid,
            workers * (lists + 2 * grid * (wavelets + 2) * (key.backward ? 2 : 1))};
}

}  // namespace

StepImplementation covariance() {
    return {estimate_covariance, typed_plan<CovariancePlan>};
}

}  // namespace scatterscope::reference
