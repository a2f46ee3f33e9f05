#include <fmt/format.h>

#include <cstdlib>

#include "engine/backends/cuda/cuda_backend.h"
#include "engine/core/installation.h"
#include "engine/rivals/rivals.h"
#include "engine/system/process.h"

namespace scatterscope {
namespace {

std::vector<Parameter> parameters(std::vector<std::string> models) {
    using enum Parameter::Kind;
    return {declare("model", "Model", "The network, with seeded random weights",
                    {.kind = Choice, .default_value = models.front(), .choices = std::move(models)}),
            declare("stride", "Stop at stride",
                    "Stops a ResNet where its maps are this many times smaller than the image; 8 is the part "
                    "that scattering at J=3 replaces",
                    {.kind = Choice,
                     .default_value = std::string("whole"),
                     .choices = {"whole", "4", "8", "16", "32"},
                     .applies = {"with model=resnet18 or model=resnet50", is_resnet}}),
            declare("seed", "Seed", "Of the weights",
                    {.kind = Integer, .default_value = Index{0}, .maximum = 4'294'967'295}),
            declare("workspace", "Workspace", "The most GPU memory, in MB, that cuDNN's algorithms may use",
                    {.kind = Integer, .default_value = Index{1024}, .maximum = 1'000'000}),
            declare("tf32", "TF32", "Let cuDNN round to TensorFloat-32, in place of true float32",
                    {.default_value = false})};
}

Signature output(const Settings& settings, Signature input) {
    const Network network = network_of(settings, input.shape());
    const NetLayer& first = network.layers.front();
    if (input.shape() != first.shape(input.shape()[0])) {
        const auto& model = settings.get<std::string>("model");
        throw Refusal(
            is_resnet(settings)
                ? fmt::format("{} takes colour images, Bx3xHxW, not {}", model, format_shape(input.shape()))
                : fmt::format("{0} takes colour images of {1}x{1}, Bx3x{1}x{1}, not {2}; put "
                              "resize:size={1} before it",
                              model, first.plane[0], format_shape(input.shape())),
            "model");
    }
    const Shape shape = network.layers.back().shape(input.shape()[0]);
    input.axes = Signature(Shape(shape.begin(), shape.end() - (network.classifies() ? 2 : 0))).axes;
    return input;
}

double flops(const Settings& settings, const Shape& input) {
    return 2 * static_cast<double>(network_of(settings, input).multiply_adds()) *
           static_cast<double>(input[0]);
}

StepDefinition definition_with(std::vector<std::string> models) {
    return {.name = "net",
            .title = "Network",
            .help =
                "A convolutional network to time scattering against, on oneDNN or cuDNN; it gives Bx1000 "
                "probabilities, or maps if it is stopped early",
            .role = StepRole::Rival,
            .space_axes = 2,
            .trains = true,
            .parameters = parameters(std::move(models)),
            .output = output,
            .flops = flops};
}

auto* onednn_entry() {
    return load_module<decltype(scatterscope_plan_network)>("onednn", "scatterscope_plan_network",
                                                            "net needs oneDNN on the CPU");
}

auto* cudnn_entry() {
    return load_module<decltype(scatterscope_plan_device_network)>(
        "cudnn", "scatterscope_plan_device_network", "net needs cuDNN on the GPU");
}

std::unique_ptr<Plan> plan_on_onednn(const PlanKey& key, int threads, const Job& job) {
    std::unique_ptr<Plan> plan;
    onednn_entry()(key, threads, job, plan);
    return plan;
}

std::unique_ptr<Plan> plan_on_cudnn(const PlanKey& key, int /*threads*/, const Job& job) {
    return cuda::plan_on_device(key, [&](std::unique_ptr<cuda::Session> session) {
        std::unique_ptr<Plan> plan;
        cudnn_entry()(std::move(session), key, job, plan);
        return plan;
    });
}

}  // namespace

const StepDefinition& net_step() {
    static const StepDefinition definition =
        definition_with({"alexnet", "overfeat", "vgg-a", "inception", "resnet18", "resnet50"});
    return definition;
}

const StepDefinition& small_net_step() {
    static const StepDefinition definition = definition_with({"small", "small-resnet"});
    return definition;
}

void shorten_openmp_spinning() {
    if (std::getenv("OMP_WAIT_POLICY") == nullptr) {
        os::set_default_variable("GOMP_SPINCOUNT", "1000");
    }
}

StepImplementation net_on_onednn() {
    return {.estimate = [](const PlanKey& key, Index /*batch*/,
                           int /*threads*/) { return MemoryEstimate{network_bytes(key)}; },
            .plan = plan_on_onednn,
            .channels_last = true,
            .has_float64 = false,
            .require_library = [] { onednn_entry(); }};
}

StepImplementation net_on_cudnn() {
    // Its activations lie on the device. The host holds only weights, on their way there.
    const auto estimate = [](const PlanKey& key, Index /*batch*/, int /*threads*/) {
        return MemoryEstimate{2 * sizeof(float) *
                              static_cast<double>(network_of(key.settings, key.input).parameter_count())};
    };
    return {.estimate = estimate, .plan = plan_on_cudnn, .channels_last = true, .require_library = [] {
                cudnn_entry();
            }};
}

}  // namespace scatterscope
