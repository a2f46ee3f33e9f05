#include "tests/engine/backends/random_cases.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/core/text.h"

namespace scatterscope::test {
namespace {

/// Shapes that reach each way of running along a row: few or many channels, and rows from one sample to
/// several chunks long.
RandomCase random_input(Dice& dice, Index dims) {
    const Index channels = dice.flip() ? dice.between(1, 4) : dice.between(5, 34);
    const bool long_rows = dice.between(0, 7) == 0;
    const Index width =
        long_rows ? dice.between(3000, 7000) / channels : dice.between(1, channels > 4 ? 24 : 90);
    RandomCase drawn{
        .shape = {dice.between(1, 2), channels, dice.between(1, long_rows || dims == 3 ? 5 : 14), width},
        .layout = dice.flip() ? Layout::ChannelsFirst : Layout::ChannelsLast};
    if (dims == 3 || dice.between(0, 7) == 0) {
        drawn.shape.insert(drawn.shape.begin() + 2, dice.between(1, 4));
    }
    return drawn;
}

/// `choose(length)` for each of the last `dims` axes.
template <class Choose>
Shape for_axes(const Shape& shape, Index dims, Choose choose) {
    Shape values(dims);
    std::transform(shape.end() - dims, shape.end(), values.begin(), choose);
    return values;
}

std::string random_size(Dice& dice, const Shape& shape, Index dims) {
    const Index shrinking = dice.flip() ? 1 : dice.between(2, 30);
    return format_shape(
        for_axes(shape, dims, [&](Index length) { return dice.between(1, 2 * length / shrinking + 2); }));
}

std::string random_windows(Dice& dice, const Shape& shape, Index dims, bool maximum) {
    const Shape kernel = for_axes(shape, dims, [&](Index length) {
        return dice.between(1, std::min<Index>(length + 1, dice.between(0, 4) == 0 ? 40 : 4));
    });
    const std::string stride = format_shape(
        for_axes(kernel, dims, [&](Index) { return dice.between(1, dice.between(0, 4) == 0 ? 20 : 3); }));
    const std::string padding =
        format_shape(for_axes(kernel, dims, [&](Index length) { return dice.between(0, length / 2); }));
    std::string text = fmt::format("kernel={},stride={},padding={},ceil_mode={}", format_shape(kernel),
                                   stride, padding, dice.flip());
    if (maximum) {
        return text + ",dilation=" + format_shape(for_axes(kernel, dims, [&](Index) {
                   return dice.flip() ? 1 : dice.between(2, 5);
               }));
    }
    text += fmt::format(",count_include_pad={}", dice.flip());
    return dice.between(0, 3) == 0 ? text + ",divisor=7" : text;
}

std::vector<RandomCase> random_scattering(int count, Index most_scales, Index longest_side,
                                          Shape (*planes)(Dice&)) {
    Dice dice(7);
    std::vector<RandomCase> cases;
    while (std::ssize(cases) < count) {
        const Index scales = dice.between(1, most_scales);
        const Index cell = power_of_two(scales);
        const std::string border = dice.one_of({"reflect", "zero", "periodic"});
        const bool pre_pad = dice.between(0, 4) == 0;
        const auto side = [&] {
            const Index length = dice.between(pre_pad ? 3 * cell : cell, longest_side);
            return pre_pad || border == "periodic" ? length / cell * cell : length;
        };
        Shape shape = planes(dice);
        shape.insert(shape.end(), {side(), side()});
        const Shape numbers{dice.between(1, 5), std::min<Index>(dice.between(0, 5), 2),
                            dice.flip() ? 0 : dice.between(0, scales)};
        cases.push_back({shape, fmt::format("scatter:J={},L={},order={},oversampling={},border={},pre_pad={}",
                                            scales, numbers[0], numbers[1], numbers[2], border, pre_pad)});
    }
    return cases;
}

}  // namespace

Shape RandomCase::output_shape() const {
    return trace(parse_steps({step}), shape).back().shape();
}

std::string RandomCase::description() const {
    return fmt::format("{} {} {}", format_shape(shape), step, name_of(layout, layout_names));
}

Result RandomCase::solve(const std::string& backend, const TensorView& input, bool indices,
                         const Tensor* gradient, int threads) const {
    const Request request{.steps = parse_steps({step}),
                          .backend = backend,
                          .threads = threads,
                          .dtype = input.dtype,
                          .layout = layout,
                          .indices = indices,
                          .backward = gradient != nullptr};
    Executor executor;
    if (gradient == nullptr) {
        return executor.compute(request, input, {});
    }
    const TensorView view = *gradient;
    return executor.compute(request, input, {}, &view);
}

RandomCase random_scatter1d(Dice& dice, Index longest) {
    const Index octaves = dice.between(1, 6);
    const Index samples =
        dice.between(power_of_two(octaves), dice.flip() ? longest : 3 * power_of_two(octaves));
    std::string step = fmt::format(
        "scatter1d:J={},Q={},Q2={},order={},oversampling={}", octaves, dice.between(1, 4), dice.between(1, 2),
        std::min<Index>(dice.between(0, 5), 2), std::max<Index>(dice.between(-3, 3), 0));
    for (const std::string& key :
         {fmt::format(",T={}", dice.between(1, samples)), std::string(",border=zero"),
          std::string(",average=global"), std::string(",gain=kymatio")}) {
        step += dice.between(0, 2) == 0 ? key : "";
    }
    return {{dice.between(1, 2), dice.between(1, 2), samples},
            step,
            dice.flip() ? Layout::ChannelsFirst : Layout::ChannelsLast};
}

RandomCase random_scatter3d(Dice& dice, Index longest) {
    const Index scales = dice.between(0, longest > 16 ? 2 : 1);
    const auto side = [&] { return dice.between(power_of_two(scales + 1) + 1, longest); };
    const Index most = longest > 16 ? 1 : 2;
    std::string settings = fmt::format("J={},L={}", scales, dice.between(0, 2 * most + 1));
    settings += ",sigma=" + dice.one_of({"1", "0.6", "0.8"});
    settings += ",powers=" + dice.one_of({"0.5x1x2", "1", "0.8x3"});
    settings += dice.one_of({"", ",order=1"});
    settings += dice.one_of({"", ",border=periodic"});
    return {{dice.between(1, most), dice.between(1, most), side(), side(), side()}, "scatter3d:" + settings};
}

RandomCase random_pool(Dice& dice) {
    while (true) {
        const Index dims = dice.between(1, 3);
        RandomCase drawn = random_input(dice, dims);
        const bool maximum = dice.flip();
        const std::string windows = dice.between(0, 4) == 0
                                        ? "size=" + random_size(dice, drawn.shape, dims)
                                        : random_windows(dice, drawn.shape, dims, maximum);
        drawn.step = fmt::format("pool:mode={},dims={},{}", maximum ? "max" : "avg", dims, windows);
        if (!refusal_of([&] { return drawn.output_shape(); }).starts_with("pool: kernel")) {
            return drawn;
        }
    }
}

RandomCase random_resize(Dice& dice) {
    const Index dims = dice.between(1, 3);
    RandomCase drawn = random_input(dice, dims);
    const std::string mode =
        dice.one_of({"nearest", "nearest-exact", "linear", "linear", "cubic", "cubic", "area"});
    drawn.step = fmt::format("resize:mode={},dims={},", mode, dims);
    drawn.step += dice.between(0, 4) == 0 ? "scale=" + dice.one_of({"1.3", "2", "1.7,recompute_scale=true"})
                                          : "size=" + random_size(dice, drawn.shape, dims);
    if (mode == "linear" || mode == "cubic") {
        drawn.step += dice.one_of(
            {"", "", ",align_corners=true", ",antialias=true", ",antialias=true,align_corners=true"});
    }
    return drawn;
}

std::vector<RandomCase> scattering_of_few_planes(int count) {
    return random_scattering(count, 4, 70,
                             [](Dice& dice) { return Shape{dice.between(1, 2), dice.between(1, 2)}; });
}

std::vector<RandomCase> scattering_of_bundles(int count) {
    return random_scattering(count, 3, 28, [](Dice& dice) { return Shape{dice.between(13, 16), 1}; });
}

Tensor random_values(Dice& dice, const Shape& shape, bool hostile) {
    Tensor tensor = random_tensor(shape, DType::Float32, dice.between(0, 1'000'000));
    const float rare = dice.flip() ? NAN : INFINITY;
    const float lowest = dice.flip() ? -0.99F : 0.5F;  // Sometimes most of the values are −∞.
    for (float& value : tensor.values<float>()) {
        value = 2 * value - 1;
        if (hostile && value > 0.99F) {
            value = rare;
        } else if (hostile) {
            value = value < lowest ? -INFINITY : std::round(3 * value);
        }
    }
    return tensor;
}

}  // namespace scatterscope::test
