#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "engine/core/errors.h"
#include "engine/io/npy.h"

namespace scatterscope {
namespace {

std::string guess_letters(const Shape& shape, bool for_volumes) {
    const auto ambiguous = [&](std::vector<std::string> likely) {
        return Refusal(fmt::format("the axes of a {} array are ambiguous", format_shape(shape)),
                       Remedy{"axes", std::move(likely)});
    };
    const auto could_be_channels = [](Index length) { return length == 1 || length == 3 || length == 4; };
    constexpr Index most_channels = 16;  // A longer axis is more likely a side of the volume.
    switch (shape.size()) {
        case 1:
            return "t";
        case 2:
            return "hw";
        case 3:
            if (for_volumes && !could_be_channels(shape.front()) && !could_be_channels(shape.back())) {
                return "dhw";
            }
            if (could_be_channels(shape.front()) == could_be_channels(shape.back())) {
                throw ambiguous({"bhw", "chw", "hwc", "dhw"});
            }
            return could_be_channels(shape.front()) ? "chw" : "hwc";
        case 4:
            if (for_volumes) {
                throw ambiguous({"bdhw", "cdhw", "dhwc"});
            }
            if (could_be_channels(shape.back()) && !could_be_channels(shape[1])) {
                throw ambiguous({"bchw", "bhwc"});
            }
            return "bchw";
        case 5:
            if (could_be_channels(shape.back()) && std::min({shape[1], shape[2], shape[3]}) > most_channels) {
                throw ambiguous({"bcdhw", "bdhwc"});
            }
            return "bcdhw";
        default:
            throw Refusal(
                fmt::format("it has {} axes, and a signal, an image or a batch has 1 to 5", shape.size()));
    }
}

}  // namespace

AxisOrder image_axes(const Shape& shape, std::string_view letters, bool for_volumes) {
    std::string names = letters.empty() ? guess_letters(shape, for_volumes) : std::string(letters);
    std::ranges::transform(names, names.begin(), [](unsigned char letter) { return std::tolower(letter); });
    const auto has = [&](char letter) { return names.find(letter) != std::string::npos; };
    const std::string_view of_images = has('d') ? "bcdhw" : "bchw";
    const std::string_view wanted = has('t') ? "bct" : of_images;
    if (names.size() != shape.size() || std::ranges::count_if(wanted, has) != std::ssize(names) ||
        (!has('t') && (!has('h') || !has('w')))) {
        throw Refusal(
            fmt::format("{} {} does not fit a {} array; name each axis once with b, c, d, h or w, "
                        "h and w included, or for signals with b, c or t, t included",
                        wording.option("axes"), letters, format_shape(shape)));
    }
    AxisOrder order;
    for (const char letter : wanted) {
        order.push_back(has(letter) ? static_cast<Index>(names.find(letter)) : new_axis);
    }
    return order;
}

}  // namespace scatterscope
