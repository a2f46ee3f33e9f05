#include <fmt/format.h>

#include <algorithm>

#include "engine/core/text.h"
#include "engine/profile/benchmark.h"

namespace scatterscope {
namespace {

Benchmark::BaseCase on(const char* shape, const char* step, bool indices = false) {
    return {parse_shape(shape), {parse_step(step)}, indices};
}

}  // namespace

const std::vector<BenchmarkPreset>& benchmark_presets() {
    static const std::vector<BenchmarkPreset> presets{
        {"scatter-32", "Scattering, 128×3×32×32, J=2", {on("128x3x32x32", "scatter:J=2")}},
        {"scatter-256", "Scattering, 128×3×256×256, J=2", {on("128x3x256x256", "scatter:J=2")}},
        {"scatter-224",
         "Scattering, 1, 64 and 256 × 3×224×224, J=3",
         {on("1x3x224x224", "scatter:J=3"), on("64x3x224x224", "scatter:J=3"),
          on("256x3x224x224", "scatter:J=3")}},
        {"fft", "FFT, 128×3×256×256", {on("128x3x256x256", "fft")}},
        {"pool",
         "Max pooling, 10×16×2048×2048, with and without indices",
         {on("10x16x2048x2048", "pool:kernel=2"), on("10x16x2048x2048", "pool:kernel=2", true)}},
        {"resize",
         "Cubic resizing, 1×3×320×320 to 256² and 512²",
         {on("1x3x320x320", "resize:mode=cubic,size=256"), on("1x3x320x320", "resize:mode=cubic,size=512")}},
        {"networks",
         "Scattering at J=2, 3 and 4 beside four networks",
         {on("8x3x224x224", "scatter:J=2"), on("8x3x224x224", "scatter:J=3"),
          on("8x3x224x224", "scatter:J=4"), on("8x3x224x224", "net:model=alexnet"),
          on("8x3x231x231", "net:model=overfeat"), on("8x3x231x231", "net:model=vgg-a"),
          on("8x3x224x224", "net:model=inception")}},
        {"inception",
         "Inception, at batches of 16 to 128",
         {on("16x3x224x224", "net:model=inception"), on("32x3x224x224", "net:model=inception"),
          on("64x3x224x224", "net:model=inception"), on("128x3x224x224", "net:model=inception")}},
        {"resnets",
         "Scattering at J=3 beside two ResNets and their fronts",
         {on("8x3x224x224", "scatter:J=3"), on("8x3x224x224", "net:model=resnet18,stride=8"),
          on("8x3x224x224", "net:model=resnet50,stride=8"), on("8x3x224x224", "net:model=resnet18"),
          on("8x3x224x224", "net:model=resnet50")}},
        {"signals", "Scattering of signals, 16×1×8192, J=8, Q=12", {on("16x1x8192", "scatter1d:J=8,Q=12")}},
    };
    return presets;
}

const BenchmarkPreset& find_benchmark_preset(std::string_view name) {
    const auto found = std::ranges::find(benchmark_presets(), name, &BenchmarkPreset::name);
    if (found == benchmark_presets().end()) {
        std::vector<std::string> names;
        std::ranges::transform(benchmark_presets(), std::back_inserter(names), &BenchmarkPreset::name);
        throw Refusal(fmt::format("there is no preset '{}'; use {}", name, list_alternatives(names)));
    }
    return *found;
}

}  // namespace scatterscope
