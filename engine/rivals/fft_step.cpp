#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "engine/backends/cuda/cuda_backend.h"
#include "engine/core/fftw.h"
#include "engine/core/parallel.h"
#include "engine/rivals/rivals.h"

namespace scatterscope {
namespace {

/// A last axis of 2 holds the real and imaginary parts.
Signature fft_output(const Settings& /*settings*/, Signature input) {
    input.require_images();
    if (std::max(input.rows().length, input.columns().length) > std::numeric_limits<int>::max()) {
        throw Refusal("the input's sides must be under 2^31, not " + format_shape(input.shape()));
    }
    input.axes.push_back({Axis::Role::Channel, 2});
    return input;
}

double fft_flops(const Settings& /*settings*/, const Shape& input) {
    return 5 * static_cast<double>(element_count(input)) *
           std::log2(static_cast<double>(input[2] * input[3]));
}

template <class T>
class PlanOnFftw final : public Plan {
public:
    explicit PlanOnFftw(const PlanKey& key)
        : planes_(leading_count(key.input, 2)),
          points_(key.input[2] * key.input[3]),
          fft_(key.input[2], key.input[3], FftDirection::Forward) {}

    [[nodiscard]] Index workspace_bytes(Pass /*pass*/, Index batch, int threads) const override {
        Workspace memory;
        std::ignore = lay_out(batch, threads, memory);
        return memory.used();
    }

    void forward(const Forward& arrays, const Context& context) const override {
        Workspace memory = context.workspace;
        const auto buffers = lay_out(context.batch, context.threads, memory);
        parallel_for(context.batch * planes_, context.threads, context.job, [&](Index plane, int worker) {
            std::copy_n(static_cast<const T*>(arrays.input) + plane * points_, points_, buffers[worker]);
            fft_.execute(buffers[worker]);
            std::memcpy(static_cast<T*>(arrays.output) + 2 * plane * points_, buffers[worker],
                        points_ * sizeof(std::complex<T>));
        });
    }

private:
    [[nodiscard]] std::vector<std::complex<T>*> lay_out(Index batch, int threads, Workspace& memory) const {
        return make_workers(std::min<Index>(threads, batch * planes_), memory,
                            [&] { return memory.take<std::complex<T>>(points_); });
    }

    Index planes_;  ///< Of one item.
    Index points_;
    FftwPlan<T> fft_;
};

class PlanOnCufft final : public Plan {
public:
    explicit PlanOnCufft(const PlanKey& key) : session_(cuda::open_device(key.device)), input_(key.input) {}

    [[nodiscard]] Index workspace_bytes(Pass /*pass*/, Index batch, int /*threads*/) const override {
        session_->activate();
        return is_one_point() ? 0 : round_up(session_->fft_work_bytes(fft_of(batch)), Workspace::alignment);
    }

    void forward(const Forward& arrays, const Context& context) const override {
        void* const work =
            Workspace(context.workspace).take<std::byte>(workspace_bytes(Pass::Forward, context.batch, 1));
        auto* const spectra = static_cast<cuda::Complex*>(arrays.output);
        session_->launch(cuda::WidenCall{static_cast<const float*>(arrays.input),
                                         context.batch * element_count(input_), spectra},
                         context.stream);
        if (!is_one_point()) {
            session_->run_fft(fft_of(context.batch), spectra, spectra, work, context.stream);
        }
    }

private:
    /// A single point is its own transform.
    [[nodiscard]] bool is_one_point() const { return input_[2] * input_[3] == 1; }

    [[nodiscard]] cuda::Fft fft_of(Index batch) const {
        return {cuda::Fft::Kind::Forward, input_[2], input_[3], batch * leading_count(input_, 2)};
    }

    std::unique_ptr<cuda::Session> session_;
    Shape input_;
};

/// Of the complex planes that are transformed at once.
MemoryEstimate estimate_fftw(const PlanKey& key, Index batch, int threads) {
    const Index items = std::min<Index>(batch, threads);
    return {0, 2 * static_cast<double>(items * element_count(key.input) * dtype_bytes(key.dtype))};
}

MemoryEstimate estimate_cufft(const PlanKey& key, Index batch, int /*threads*/) {
    const Index each = cuda::Fft::most_work_bytes(element_count(key.input));
    return {0, static_cast<double>(batch) * static_cast<double>(each)};
}

}  // namespace

const StepDefinition& fft_step() {
    static const StepDefinition definition{
        .name = "fft",
        .title = "FFT",
        .help = "A complex-to-complex 2-D FFT of every plane, on FFTW or cuFFT; for bench only, and alone",
        .role = StepRole::Rival,
        .space_axes = 2,
        .output = fft_output,
        .flops = fft_flops};
    return definition;
}

StepImplementation fft_on_fftw() {
    return {.estimate = estimate_fftw, .plan = make_typed_plan<PlanOnFftw>, .has_backward = false};
}

StepImplementation fft_on_cufft() {
    return {.estimate = estimate_cufft, .plan = make_plan<PlanOnCufft>, .has_backward = false};
}

}  // namespace scatterscope
