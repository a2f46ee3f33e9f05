// Each convolution is a product of spectra. Everything but the modulus is linear, so the backward pass is
// each stage's adjoint in reverse. A complex gradient is ∂/∂re + i·∂/∂im.

#include <algorithm>
#include <complex>

#include "engine/backends/reference/reference_backend.h"
#include "engine/core/fftw.h"
#include "engine/core/parallel.h"
#include "engine/steps/scatter/scatter_step.h"

namespace scatterscope::reference {
namespace {

/// Every filter's spectrum on the padded grid, and the FFTs of every level.
template <class T>
struct ScatterTables {
    ScatterTables(const PlanKey& key, int threads, const Job& job)
        : geometry(scatter_geometry(key.settings, key.input, key.masked)),
          wavelets(geometry.paths.order > 0 ? geometry.bank().wavelet_count() : 0) {
        const FilterBank& bank = geometry.bank();
        parallel_for(std::ssize(wavelets), threads, job, [&](Index number, int /*worker*/) {
            Buffer<double> spectrum(geometry.points(0));
            wavelet_spectrum(bank.gabor(number),
                             {geometry.rows.padded, geometry.columns.padded, spectrum.span()}, job);
            wavelets[number].assign(spectrum.span().begin(), spectrum.span().end());
        });
        const std::vector<double> across = low_pass_spectrum(bank.low_pass(), geometry.columns.padded);
        low_pass.reserve(geometry.points(0));
        for (const double row_gain : low_pass_spectrum(bank.low_pass(), geometry.rows.padded)) {
            for (const double column_gain : across) {
                low_pass.push_back(static_cast<T>(row_gain * column_gain));
            }
        }
        for (Index level = 0; level <= geometry.output_level; ++level) {
            const Index rows = geometry.rows.length(level);
            const Index columns = geometry.columns.length(level);
            forward.emplace_back(rows, columns, FftDirection::Forward);
            inverse.emplace_back(rows, columns, FftDirection::Inverse);
        }
    }

    ScatterGeometry geometry;
    double background_gain = geometry.background_gain();
    std::vector<std::vector<T>> wavelets;
    std::vector<T> low_pass;
    std::vector<FftwPlan<T>> forward;
    std::vector<FftwPlan<T>> inverse;
};

/// One thread's way through the cascade of a plane, a signal at a time.
template <class T>
class ScatterWorker {
public:
    ScatterWorker(const ScatterTables<T>& tables, Pass pass, Workspace& memory, const Job& job)
        : geometry_(tables.geometry),
          tables_(tables),
          job_(job),
          map_(memory.take<Complex>(geometry_.points(0))) {
        const auto grid = [&](bool needed) { return memory.take<Complex>(needed ? geometry_.points(0) : 0); };
        for (Index order = 0; order <= geometry_.paths.order; ++order) {
            held_.push_back({grid(true), grid(pass == Pass::Backward), grid(pass == Pass::Backward)});
        }
    }

    // `flags` are null without a mask.
    void forward(const T* plane, const T* flags, T* maps) {
        plane_ = plane;
        flags_ = flags;
        maps_ = maps;
        geometry_.cascade.forward(*this, geometry_.cascade.root());
        const double background = geometry_.background(plane) * tables_.background_gain;
        std::for_each_n(maps, geometry_.map_size(),
                        [&](T& value) { value = static_cast<T>(value + background); });
    }

    void backward(const T* plane, const T* flags, const T* map_gradients, T* plane_gradient) {
        plane_ = plane;
        flags_ = flags;
        map_gradients_ = map_gradients;
        plane_gradient_ = plane_gradient;
        geometry_.cascade.backward(*this, geometry_.cascade.root());
    }

    static Index width() { return 1; }

    void propagate(const SignalGroup& signal) {
        const Layer& layer = *signal.layer;
        Complex* const spectrum = held_[layer.order].spectrum;
        convolve_parent(signal, spectrum);
        if (geometry_.average != Average::Local) {
            double sum = 0;
            const double count = for_each_averaged(layer, [&](Index point) {
                sum += layer.order > 0 ? std::abs(spectrum[point]) : spectrum[point].real();
            });
            maps_[layer.maps[signal.first]] = static_cast<T>(sum / count);
            end_phase(Phase::LowPass);
            if (!layer.children.empty()) {
                take_spectrum(layer, spectrum, spectrum);
            }
            return;
        }
        take_spectrum(layer, spectrum, spectrum);
        convolve(spectrum, layer.level, tables_.low_pass, geometry_.output_level, map_);
        tables_.inverse.back().execute(map_);
        for_each_kept(signal, [&](Index point, Index sample) { maps_[sample] = map_[point].real(); });
        end_phase(Phase::LowPass);
    }

    void recompute(const SignalGroup& signal) {
        const Layer& layer = *signal.layer;
        const auto& [spectrum, convolved, gradient] = held_[layer.order];
        convolve_parent(signal, convolved);
        if (!layer.children.empty()) {
            take_spectrum(layer, convolved, spectrum);
        }
        std::fill_n(gradient, geometry_.points(layer.level), Complex{});
    }

    void differentiate(const SignalGroup& signal) {
        const Layer& layer = *signal.layer;
        const auto& [spectrum, convolved, gradient] = held_[layer.order];
        begin_layer(layer.order, layer.scale);
        if (geometry_.average == Average::Local) {
            std::fill_n(map_, geometry_.points(geometry_.output_level), Complex{});
            for_each_kept(signal, [&](Index point, Index sample) { map_[point] = map_gradients_[sample]; });
            tables_.forward.back().execute(map_);
            add_adjoint(gradient, layer.level, tables_.low_pass, geometry_.output_level, map_);
            end_phase(Phase::LowPass);
        }
        tables_.inverse[layer.level].execute(gradient);
        end_phase(Phase::Fft);
        if (geometry_.average != Average::Local) {
            const auto share = static_cast<T>(map_gradients_[layer.maps[signal.first]] /
                                              for_each_averaged(layer, [](Index /*point*/) {}));
            for_each_averaged(layer, [&](Index point) { held_[layer.order].gradient[point] += share; });
            end_phase(Phase::LowPass);
        }
        if (layer.order == 0) {
            std::fill_n(plane_gradient_, geometry_.input_size(), T{0});
            for_each_source(
                [&](Index point, Index source) { plane_gradient_[source] += gradient[point].real(); });
            end_phase(Phase::Pad);
            return;
        }
        for (Index point = 0; point < geometry_.points(layer.level); ++point) {
            const T modulus = std::abs(convolved[point]);
            gradient[point] = modulus == 0 ? Complex{} : convolved[point] / modulus * gradient[point].real();
        }
        end_phase(Phase::Modulus);
        tables_.forward[layer.level].execute(gradient);
        end_phase(Phase::Fft);
    }

    void add_to_parent(const SignalGroup& signal) {
        const Layer& layer = *signal.layer;
        add_adjoint(held_[layer.order - 1].gradient, geometry_.cascade.parent(layer).level, wavelet(signal),
                    layer.level, held_[layer.order].gradient);
        end_phase(Phase::Filter);
    }

private:
    using Complex = std::complex<T>;
    using Filter = std::vector<T>;

    /// Of the one signal of an order that is in hand.
    struct Held {
        Complex* spectrum;
        Complex* convolved;  ///< Before its modulus.
        Complex* gradient;   ///< Of its spectrum and, once differentiated, of the spectrum of `convolved`.
    };

    [[nodiscard]] const Filter& wavelet(const SignalGroup& signal) const {
        const Interval& wavelets = signal.layer->wavelets;
        return tables_.wavelets[wavelets.first + signal.first % wavelets.count];
    }

    /// The parent convolved with the signal's wavelet or, at the root, the padded plane.
    void convolve_parent(const SignalGroup& signal, Complex* result) const {
        const Layer& layer = *signal.layer;
        job_.check();
        begin_layer(layer.order, layer.scale);
        if (layer.order == 0) {
            std::fill_n(result, geometry_.points(0), Complex{});
            const T background = geometry_.background(plane_);
            for_each_source([&](Index point, Index source) { result[point] = plane_[source] - background; });
            end_phase(Phase::Pad);
            return;
        }
        convolve(held_[layer.order - 1].spectrum, geometry_.cascade.parent(layer).level, wavelet(signal),
                 layer.level, result);
        end_phase(Phase::Filter);
        tables_.inverse[layer.level].execute(result);
        end_phase(Phase::Fft);
    }

    /// Of the modulus, except at the root.
    void take_spectrum(const Layer& layer, const Complex* convolved, Complex* spectrum) const {
        std::transform(convolved, convolved + geometry_.points(layer.level), spectrum,
                       [&](Complex value) { return layer.order > 0 ? std::abs(value) : value; });
        end_phase(Phase::Modulus);
        tables_.forward[layer.level].execute(spectrum);
        end_phase(Phase::Fft);
    }

    /// Filters a spectrum and subsamples it. Subsampling in space is periodizing in frequency.
    void convolve(const Complex* spectrum, Index from, const Filter& filter, Index to,
                  Complex* result) const {
        std::fill_n(result, geometry_.points(to), Complex{});
        for_each_alias(from, filter, to,
                       [&](Index alias, Index point, T gain) { result[point] += spectrum[alias] * gain; });
    }

    void add_adjoint(Complex* spectrum, Index from, const Filter& filter, Index to,
                     const Complex* result) const {
        for_each_alias(from, filter, to,
                       [&](Index alias, Index point, T gain) { spectrum[alias] += result[point] * gain; });
    }

    /// Visits each frequency at level `from`, with the one at level `to` that it falls on, and its gain.
    template <class Visit>
    void for_each_alias(Index from, const Filter& filter, Index to, Visit visit) const {
        const Index rows = geometry_.rows.length(from);
        const Index columns = geometry_.columns.length(from);
        const Index result_columns = geometry_.columns.length(to);
        const T normalisation = T{1} / static_cast<T>(rows * columns);
        for (Index y = 0; y < rows; ++y) {
            const T* const gains =
                &filter[uncropped_index(y, rows, geometry_.rows.padded) * geometry_.columns.padded];
            const Index result_row = y % geometry_.rows.length(to) * result_columns;
            for (Index alias = 0; alias < columns; alias += result_columns) {
                for (Index x = 0; x < result_columns; ++x) {
                    visit(
                        y * columns + alias + x, result_row + x,
                        gains[uncropped_index(alias + x, columns, geometry_.columns.padded)] * normalisation);
                }
            }
        }
    }

    /// Visits each point of the padded grid that is not zero, with the input sample that it repeats.
    template <class Visit>
    void for_each_source(Visit visit) const {
        for (Index y = 0; y < geometry_.rows.padded; ++y) {
            for (Index x = 0; x < geometry_.columns.padded; ++x) {
                if (const Index source = geometry_.source(y, x); source >= 0) {
                    visit(y * geometry_.columns.padded + x, source);
                }
            }
        }
    }

    /// Visits each point of a signal that a global average takes, and returns their number.
    template <class Visit>
    double for_each_averaged(const Layer& layer, Visit visit) {
        const Index columns = geometry_.columns.length(layer.level);
        double count = 0;
        geometry_.for_each_averaged(layer, flags_, [&](Index y, Index x) {
            visit(y * columns + x);
            ++count;
        });
        return count;
    }

    /// Visits each point of an averaged signal that is not cut, with its place among the plane's maps.
    template <class Visit>
    void for_each_kept(const SignalGroup& signal, Visit visit) const {
        const Index columns = geometry_.columns.length(geometry_.output_level);
        Index sample = signal.layer->maps[signal.first] * geometry_.map_size();
        for (Index y = 0; y < geometry_.rows.outputs; ++y) {
            for (Index x = 0; x < geometry_.columns.outputs; ++x) {
                visit((y + geometry_.rows.cut) * columns + x + geometry_.columns.cut, sample++);
            }
        }
    }

    const ScatterGeometry& geometry_;
    const ScatterTables<T>& tables_;
    const Job& job_;
    Complex* map_;
    std::vector<Held> held_;  ///< By order.
    const T* plane_ = nullptr;
    const T* flags_ = nullptr;
    T* maps_ = nullptr;
    const T* map_gradients_ = nullptr;
    T* plane_gradient_ = nullptr;
};

template <class T>
class ScatterPlan final : public Plan {
public:
    ScatterPlan(const PlanKey& key, int threads, const Job& job)
        : planes_(key.input[0] * key.input[1]), tables_(key, threads, job) {}

    [[nodiscard]] Index workspace_bytes(Pass pass, Index batch, int threads) const override {
        Workspace memory;
        std::ignore = lay_out(pass, {batch, threads, {}, {}}, memory);
        return memory.used();
    }

    void forward(const Forward& arrays, const Context& context) const override {
        for_each_plane(Pass::Forward, context, [&](ScatterWorker<T>& worker, Index input, Index output) {
            worker.forward(at(arrays.input, input), at(arrays.mask, input),
                           static_cast<T*>(arrays.output) + output);
        });
    }

    void backward(const Backward& arrays, const Context& context) const override {
        for_each_plane(Pass::Backward, context, [&](ScatterWorker<T>& worker, Index input, Index output) {
            worker.backward(at(arrays.input, input), at(arrays.mask, input),
                            at(arrays.output_gradient, output),
                            static_cast<T*>(arrays.input_gradient) + input);
        });
    }

private:
    static const T* at(const void* array, Index offset) {
        return array != nullptr ? static_cast<const T*>(array) + offset : nullptr;
    }

    [[nodiscard]] std::vector<ScatterWorker<T>> lay_out(Pass pass, const Context& context,
                                                        Workspace& memory) const {
        return make_workers(std::min<Index>(context.threads, context.batch * planes_), memory,
                            [&] { return ScatterWorker<T>(tables_, pass, memory, context.job); });
    }

    /// `visit` is given a worker, and where the plane starts in the input and in the output.
    template <class Visit>
    void for_each_plane(Pass pass, const Context& context, Visit visit) const {
        Workspace memory = context.workspace;
        std::vector<ScatterWorker<T>> workers = lay_out(pass, context, memory);
        parallel_for(context.batch * planes_, context.threads, context.job, [&](Index plane, int worker) {
            visit(workers[worker], plane * tables_.geometry.input_size(),
                  plane * tables_.geometry.output_size());
        });
    }

    Index planes_;  ///< Of one item.
    ScatterTables<T> tables_;
};

MemoryEstimate estimate_scatter(const PlanKey& key, Index batch, int threads) {
    const ScatterGeometry geometry = scatter_geometry(key.settings, key.input, key.masked);
    const Index order = geometry.paths.order;
    const auto grid = static_cast<double>(geometry.points(0) * dtype_bytes(key.dtype));
    const Index workers = std::min<Index>(threads, batch * key.input[0] * key.input[1]);
    const Index grids_each = 2 * (1 + (order + 1) * (key.backward ? 3 : 1));
    return {grid * static_cast<double>(1 + (order > 0 ? geometry.bank().wavelet_count() : 0)),
            std::max(grid * static_cast<double>(workers * grids_each),
                     Filterings(geometry.cascade).building_bytes(geometry, threads))};
}

}  // namespace

StepImplementation scatter() {
    return {estimate_scatter, make_typed_plan<ScatterPlan>};
}

}  // namespace scatterscope::reference
