// The reference's method, on strips and over each wavelet's support alone. There is only a forward FFT, so
// signals in space are held turned by half a turn: the FFT of a spectrum is then its signal, and the
// conjugate of the FFT of a signal is its spectrum.

#include "engine/backends/cpu/covariance/tables.h"
#include "engine/backends/cpu/cpu_backend.h"
#include "engine/core/parallel.h"
#include "engine/steps/covariance/edge_jumps.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

/// One thread's 2-D FFTs, and room for a wavelet transform.
class Transformer {
public:
    Transformer(const CovarianceTables& tables, Workspace& memory, const Job& job)
        : tables_(tables),
          job_(job),
          convolved_(memory.take<Real>(tables.plane_reals)),
          between_(memory.take<Real>(tables.plane_reals)),
          strip_(memory.take<Real>(std::max(tables.space.strip_reals, tables.frequency.strip_reals))),
          scratch_(memory.take<Real>(
              row_offset(std::max(tables.space.fft.scratch_rows, tables.frequency.fft.scratch_rows),
                         tables.strip_kernels.lanes))) {}

    void to_space(Real* plane) const { transform(plane, tables_.frequency, tables_.space, 1, 1); }

    void to_frequency(Real* plane) const {
        const Real scale = 1 / static_cast<Real>(tables_.rows * tables_.columns);
        transform(plane, tables_.space, tables_.frequency, scale, -scale);
    }

    void add_filtered(const Real* spectrum, Index wavelet, Real* target) const {
        for (Index piece = 0; piece < tables_.piece_count(wavelet); ++piece) {
            tables_.kernels.add_weighted(1, spectrum, tables_.piece(wavelet, piece, false), target);
        }
    }

    /// It lasts until the next call.
    [[nodiscard]] Real* convolve(const Real* spectrum, Index wavelet) const {
        std::fill_n(convolved_, tables_.plane_reals, Real{0});
        add_filtered(spectrum, wavelet, convolved_);
        end_phase(Phase::Filter);
        to_space(convolved_);
        return convolved_;
    }

private:
    void transform(Real* plane, const StripGrid& from, const StripGrid& to, Real re, Real im) const {
        const ScatterKernels& kernels = tables_.strip_kernels;
        for (Index strip = 0; strip < from.strips; ++strip) {
            job_.check();
            kernels.fft(from.fft, plane + strip * from.strip_reals, strip_, scratch_);
            kernels.transpose_strip(strip_, from.fft.output_rows,
                                    between_ + row_offset(strip * kernels.lanes, kernels.lanes),
                                    to.strip_reals);
        }
        for (Index strip = 0; strip < to.strips; ++strip) {
            kernels.fft(to.fft, between_ + strip * to.strip_reals, strip_, scratch_);
            tables_.kernels.order_rows(strip_, to.fft.output_rows, re, im, plane + strip * to.strip_reals);
        }
        end_phase(Phase::Fft);
    }

    const CovarianceTables& tables_;
    const Job& job_;
    Real* convolved_;
    Real* between_;
    Real* strip_;
    Real* scratch_;
};

/// Takes one plane at a time, on `threads` threads that share out its wavelets.
class Worker {
public:
    Worker(const CovarianceTables& tables, Pass pass, int threads, Workspace& memory, const Job& job)
        : tables_(tables),
          layout_(tables.moments),
          job_(job),
          moments_(memory.take<double>(layout_.moment_count())),
          moment_gradients_(memory.take<Real>(pass == Pass::Backward ? layout_.moment_count() : 0)),
          transformers_(make_workers(threads, memory, [&] { return Transformer(tables, memory, job); })) {
        // The gap keeps the same frequency of different signals out of one set of the cache.
        constexpr Index gap = 320;
        for (int signal = 0; signal <= layout_.wavelets; ++signal) {
            spectra_.push_back(memory.take<Real>(tables.plane_reals + gap));
            gradients_.push_back(memory.take<Real>(pass == Pass::Backward ? tables.plane_reals + gap : 0));
        }
    }

    void forward(const Real* plane, Real* entries) {
        measure(plane);
        for (int entry = 0; entry < layout_.entry_count; ++entry) {
            entries[entry] = static_cast<Real>(layout_.entry(moments_, entry));
        }
    }

    void backward(const Real* plane, const Real* entry_gradients, Real* plane_gradient) {
        measure(plane);
        for (int moment = 0; moment < layout_.mean(); ++moment) {
            moment_gradients_[moment] =
                static_cast<Real>(layout_.moment_gradient(moments_, moment, entry_gradients));
        }
        share_out(layout_.wavelets + 1, [this](Index signal, const Transformer& transformer) {
            gather_gradient(signal);
            if (signal < layout_.wavelets) {
                differentiate_modulus(signal, transformer);
            }
        });
        Real* const total = gradients_.back();
        for (Index wavelet = 0; wavelet < layout_.wavelets; ++wavelet) {
            transformers_.front().add_filtered(gradients_[wavelet], wavelet, total);
        }
        const Real* const of_jumps =
            tables_.smooth_border() ? transformers_.front().convolve(total, tables_.edge_filter()) : nullptr;
        transformers_.front().to_space(total);
        if (of_jumps != nullptr) {
            add_edge_jumps([&](Index y, Index x) { return of_jumps[place_of(y, x)]; }, total);
        }
        const auto pixels = static_cast<double>(tables_.rows * tables_.columns);
        for_each_pixel([&](Index pixel, Index place) {
            plane_gradient[pixel] = static_cast<Real>(layout_.pixel_gradient(
                moments_, pixels, standardised(plane[pixel]), total[place], entry_gradients[0]));
        });
    }

private:
    template <class Task>
    void share_out(Index count, const Task& task) const {
        if (transformers_.size() > 1) {
            parallel_for(count, static_cast<int>(transformers_.size()), job_.quiet(),
                         [&](Index number, int worker) { task(number, transformers_[worker]); });
            return;
        }
        for (Index number = 0; number < count; ++number) {
            task(number, transformers_.front());
        }
    }

    /// Of a pixel's real part in a signal.
    [[nodiscard]] Index place_of(Index y, Index x) const {
        const Index lanes = tables_.strip_kernels.lanes;
        const Index turned = wrap(-y, tables_.rows);
        return turned / lanes * tables_.space.strip_reals + turned % lanes + offset_of(x);
    }

    [[nodiscard]] Index offset_of(Index x) const {
        return 2 * tables_.strip_kernels.lanes * (x > 0 ? tables_.columns - x : 0);
    }

    /// Visits each pixel, with its place.
    template <class Visit>
    void for_each_pixel(const Visit& visit) const {
        for (Index y = 0; y < tables_.rows; ++y) {
            const Index start = place_of(y, 0);
            for (Index x = 0; x < tables_.columns; ++x) {
                visit(y * tables_.columns + x, start + offset_of(x));
            }
        }
        end_phase(Phase::Pad);
    }

    template <class At>
    void add_edge_jumps(const At& at, Real* signal) const {
        for (Index y = 0; y < tables_.rows; ++y) {
            const Index step = y == 0 || y == tables_.rows - 1 ? 1 : tables_.columns - 1;
            for (Index x = 0; x < tables_.columns; x += step) {
                signal[place_of(y, x)] +=
                    static_cast<Real>(edge_jump(at, y, x, tables_.rows, tables_.columns));
            }
        }
    }

    [[nodiscard]] double standardised(Real value) const {
        return (value - moments_[layout_.mean()]) / moments_[layout_.deviation()];
    }

    [[nodiscard]] StripRows strip_of(Real* signal, Index strip) const {
        return {signal + strip * tables_.space.strip_reals, tables_.space.natural_rows};
    }

    void measure(const Real* plane) {
        Real* const image = spectra_.back();
        std::fill_n(moments_, layout_.moment_count(), 0.0);
        measure_spread(std::span(plane, tables_.rows * tables_.columns), layout_, moments_);
        std::fill_n(image, tables_.plane_reals, Real{0});
        for_each_pixel(
            [&](Index pixel, Index place) { image[place] = static_cast<Real>(standardised(plane[pixel])); });
        transformers_.front().to_frequency(image);
        if (tables_.smooth_border()) {
            Real* const jumps = spectra_.front();  // It is free until the first modulus.
            std::fill_n(jumps, tables_.plane_reals, Real{0});
            add_edge_jumps([&](Index y, Index x) { return standardised(plane[y * tables_.columns + x]); },
                           jumps);
            transformers_.front().to_frequency(jumps);
            transformers_.front().add_filtered(jumps, tables_.edge_filter(), image);
        }
        share_out(layout_.wavelets, [&](Index wavelet, const Transformer& transformer) {
            Real* const convolved = transformer.convolve(image, wavelet);
            for (Index strip = 0; strip < tables_.space.strips; ++strip) {
                const StripRows modulus = strip_of(spectra_[wavelet], strip);
                tables_.strip_kernels.modulus(strip_of(convolved, strip), modulus);
                tables_.strip_kernels.clear_half(tables_.columns,
                                                 modulus.start + tables_.strip_kernels.lanes);
            }
            end_phase(Phase::Modulus);
            transformer.to_frequency(spectra_[wavelet]);
            moments_[layout_.modulus_mean(static_cast<int>(wavelet))] = spectra_[wavelet][0];
        });
        share_out(layout_.wavelets,
                  [this](Index wavelet, const Transformer& /*transformer*/) { take_products(wavelet); });
    }

    void take_products(Index wavelet) {
        for (Index piece = 0; piece < tables_.piece_count(wavelet); ++piece) {
            job_.check();
            for (const Index number : tables_.products_of[wavelet]) {
                const Product& product = layout_.products[number];
                const std::complex<Real> sum =
                    tables_.kernels.product(spectra_[product.first], spectra_[product.second],
                                            tables_.piece(wavelet, piece, product.squared != 0));
                moments_[2 * number] += sum.real();
                moments_[2 * number + 1] += sum.imag();
            }
        }
        end_phase(Phase::Products);
    }

    void gather_gradient(Index signal) {
        std::fill_n(gradients_[signal], tables_.plane_reals, Real{0});
        for (Index wavelet = 0; wavelet < layout_.wavelets; ++wavelet) {
            const int* const starts = &layout_.use_starts[signal * layout_.wavelets + wavelet];
            for (Index piece = 0; piece < tables_.piece_count(wavelet); ++piece) {
                job_.check();
                for (const ProductUse& use : std::span(layout_.uses + starts[0], layout_.uses + starts[1])) {
                    const Real* const parts = &moment_gradients_[2 * Index{use.product}];
                    tables_.kernels.add_weighted(
                        {parts[0], use.conjugate != 0 ? -parts[1] : parts[1]}, spectra_[use.other],
                        tables_.piece(wavelet, piece, layout_.products[use.product].squared != 0),
                        gradients_[signal]);
                }
            }
        }
        end_phase(Phase::Products);
    }

    /// From the gradient of a modulus's spectrum to that of its wavelet transform's.
    void differentiate_modulus(Index wavelet, const Transformer& transformer) {
        Real* const gradient = gradients_[wavelet];
        gradient[0] += moment_gradients_[layout_.modulus_mean(static_cast<int>(wavelet))];
        transformer.to_space(gradient);
        Real* const convolved = transformer.convolve(spectra_.back(), wavelet);
        for (Index strip = 0; strip < tables_.space.strips; ++strip) {
            tables_.strip_kernels.modulus_adjoint(strip_of(convolved, strip), strip_of(gradient, strip),
                                                  strip_of(gradient, strip));
        }
        end_phase(Phase::Modulus);
        transformer.to_frequency(gradient);  // The kernel left the conjugate, which is what this needs.
    }

    const CovarianceTables& tables_;
    const MomentTables& layout_;
    const Job& job_;
    double* moments_;
    Real* moment_gradients_;
    std::vector<Transformer> transformers_;
    std::vector<Real*> spectra_;  ///< By signal.
    std::vector<Real*> gradients_;
};

/// Small planes get a thread each. A large one is shared, which also takes less memory.
Index planes_at_once(const Shape& input, Index batch, int threads) {
    constexpr Index most_pixels = Index{128} * 128;
    return input[2] * input[3] <= most_pixels ? std::min<Index>(threads, batch * leading_count(input, 2)) : 1;
}

class CovariancePlan final : public Plan {
public:
    CovariancePlan(const PlanKey& key, int threads, const Job& job)
        : input_(key.input), tables_(key, threads, job) {}

    [[nodiscard]] Index workspace_bytes(Pass pass, Index batch, int threads) const override {
        Workspace memory;
        std::ignore = lay_out(pass, {batch, threads, {}, {}}, memory);
        return memory.used();
    }

    void forward(const Forward& arrays, const Context& context) const override {
        const auto* const input = static_cast<const Real*>(arrays.input);
        auto* const entries = static_cast<Real*>(arrays.output);
        run(Pass::Forward, context, [&](Worker& worker, Index plane) {
            worker.forward(input + plane * pixels(), entries + plane * tables_.moments.entry_count);
        });
    }

    void backward(const Backward& arrays, const Context& context) const override {
        const auto* const input = static_cast<const Real*>(arrays.input);
        const auto* const entries = static_cast<const Real*>(arrays.output_gradient);
        auto* const gradient = static_cast<Real*>(arrays.input_gradient);
        run(Pass::Backward, context, [&](Worker& worker, Index plane) {
            worker.backward(input + plane * pixels(), entries + plane * tables_.moments.entry_count,
                            gradient + plane * pixels());
        });
    }

private:
    [[nodiscard]] Index pixels() const { return tables_.rows * tables_.columns; }

    [[nodiscard]] std::vector<Worker> lay_out(Pass pass, const Context& context, Workspace& memory) const {
        const Index count = planes_at_once(input_, context.batch, context.threads);
        const int threads = count > 1 ? 1 : std::min(context.threads, tables_.moments.wavelets);
        return make_workers(count, memory,
                            [&] { return Worker(tables_, pass, threads, memory, context.job); });
    }

    template <class Visit>
    void run(Pass pass, const Context& context, const Visit& visit) const {
        Workspace memory = context.workspace;
        std::vector<Worker> workers = lay_out(pass, context, memory);
        const Index planes = context.batch * leading_count(input_, 2);
        if (workers.size() > 1) {
            parallel_for(planes, static_cast<int>(workers.size()), context.job,
                         [&](Index plane, int worker) { visit(workers[worker], plane); });
            return;
        }
        for (Index plane = 0; plane < planes; ++plane) {
            visit(workers.front(), plane);
            context.job.report(fraction_done(plane + 1, planes));
        }
    }

    Shape input_;
    CovarianceTables tables_;
};

MemoryEstimate estimate_covariance(const PlanKey& key, Index batch, int threads) {
    const CovarianceLayout layout(key.settings);
    const Index workers = planes_at_once(key.input, batch, threads);
    const Index signals = layout.bank.wavelet_count() + 1;
    const Index planes =
        workers * signals * (key.backward ? 2 : 1) + 3 * std::min<Index>(threads, workers * signals);
    return {CovarianceTables::estimated_bytes(key),
            2 * sizeof(Real) * static_cast<double>(planes) *
                    static_cast<double>((key.input[2] + 16) * (key.input[3] + 16)) +
                static_cast<double>(workers) * MomentLists::estimated_bytes(layout)};
}

}  // namespace

StepImplementation covariance() {
    return {estimate_covariance,
            [](const PlanKey& key, int threads, const Job& job) -> std::unique_ptr<Plan> {
                return std::make_unique<CovariancePlan>(key, threads, job);
            }};
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
