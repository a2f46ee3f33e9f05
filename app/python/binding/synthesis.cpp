#include "app/python/binding/binding.h"
#include "engine/backends/cuda/cuda_backend.h"
#include "engine/core/text.h"
#include "engine/synthesis/synthesizer.h"

namespace scatterscope::python {
namespace {

/// It is told of each iteration on the caller's thread, where it may draw, and returns whether to go on.
using Callback = std::function<bool(Synthesis)>;

class PythonSynthesizer {
public:
    PythonSynthesizer(const Texts& steps, const std::vector<InputArray>& arrays, const Shape& size,
                      Index count, const SynthesisOptions& options, bool masked, const std::string& backend,
                      int device, int threads) {
        std::vector<Tensor> inputs;
        std::ranges::transform(arrays, std::back_inserter(inputs), tensor_of);
        request_ = {.steps = parse_steps(steps),
                    .backend = backend,
                    .threads = threads,
                    .dtype = inputs.front().dtype(),
                    .device = device,
                    .masked = masked};
        interruptibly([&](const std::atomic<bool>* stop) {
            const Job job(stop, {});
            synthesizer_ = std::make_unique<Synthesizer>(SynthesisTarget(request_, inputs, options, job),
                                                         size, count, job);
        });
    }

    [[nodiscard]] double white_noise_loss() const { return synthesizer_->white_noise_loss(); }

    /// Signals are handled in the callback, which by then has a copy of the best image.
    Synthesis make(std::uint32_t seed, Index iterations, const Callback& go_on) {
        const auto observe = [&](const Synthesis& latest) {
            with_gil([&] {
                if (!go_on(latest)) {
                    throw Cancelled();
                }
            });
        };
        Synthesis synthesis;
        without_gil([&] {
            const cuda::CurrentDeviceGuard guard(find_backend(request_.backend));
            synthesis = synthesizer_->start(seed, {});
            try {
                observe(synthesis);
            } catch (const Cancelled&) {
                return;
            }
            synthesizer_->improve(synthesis, iterations, {}, observe);
        });
        return synthesis;
    }

    [[nodiscard]] Texts warnings() const { return synthesizer_->target().noise_check.warnings; }

private:
    Request request_;
    std::unique_ptr<Synthesizer> synthesizer_;
};

SynthesisOptions denoising(const std::vector<double>& deviations, const std::optional<InputArray>& samples) {
    return {.noise = NoiseModel{deviations,
                                samples ? std::make_shared<const Tensor>(tensor_of(*samples)) : nullptr}};
}

}  // namespace

void bind_synthesis(nb::module_& module) {
    nb::class_<SynthesisOptions>(module, "SynthesisOptions")
        .def_static("synthesis", [](bool fill_gaps) { return SynthesisOptions{.fill_gaps = fill_gaps}; })
        .def_static("denoising", denoising, nb::arg("deviations"), nb::arg("samples").none());
    nb::class_<Synthesis>(module, "Synthesis")
        .def_prop_ro(
            "image", [](const Synthesis& own) { return array_of(copy_of(*own.image)); }, nb::rv_policy::move)
        .def_prop_ro("ending", [](const Synthesis& own) { return name_of(own.ending, ending_names); })
        .def_prop_ro("ending_in_words", &Synthesis::ending_in_words)
        .def_ro("seed", &Synthesis::seed)
        .def_ro("losses", &Synthesis::losses)
        .def_ro("psnr_db", &Synthesis::psnr_db);
    nb::class_<PythonSynthesizer>(module, "Synthesizer")
        .def(nb::init<const Texts&, const std::vector<InputArray>&, const Shape&, Index,
                      const SynthesisOptions&, bool, const std::string&, int, int>())
        .def_prop_ro("white_noise_loss", &PythonSynthesizer::white_noise_loss)
        .def_prop_ro("warnings", &PythonSynthesizer::warnings)
        .def("make", &PythonSynthesizer::make);
}

}  // namespace scatterscope::python
