#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/render/colour_map.h"

namespace scatterscope {

ValueRange plane_range(const Tensor& tensor, Index plane, Index count) {
    ValueRange range{std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()};
    with_type(tensor.dtype(), [&]<class T>(T) {
        for (Index index = plane; index < plane + count; ++index) {
            for (const double value : tensor.plane<T>(index)) {
                if (std::isfinite(value)) {
                    range = {std::min(range.low, value), std::max(range.high, value)};
                }
            }
        }
    });
    return range.low <= range.high ? range : ValueRange{};
}

Picture map_picture(const Tensor& tensor, Index plane) {
    return map_picture(tensor, plane, {plane_range(tensor, plane)});
}

Picture map_picture(const Tensor& tensor, Index plane, const ColourScale& scale, Index step) {
    Picture picture(ceil_div(tensor.rows(), step), ceil_div(tensor.columns(), step));
    with_type(tensor.dtype(), [&]<class T>(T) {
        const std::span<const T> values = tensor.plane<T>(plane);
        for (Index row = 0; row < picture.rows; ++row) {
            for (Index column = 0; column < picture.columns; ++column) {
                picture.at(row, column) = scale.colour(values[(row * tensor.columns() + column) * step]);
            }
        }
    });
    return picture;
}

std::vector<std::uint16_t> grey_levels(const Tensor& tensor, Index plane, const ValueRange& range) {
    std::vector<std::uint16_t> levels;
    with_type(tensor.dtype(), [&]<class T>(T) {
        for (const T value : tensor.plane<T>(plane)) {
            const double fraction = std::isnan(value) ? 0 : std::clamp(range.fraction(value), 0.0, 1.0);
            levels.push_back(static_cast<std::uint16_t>(std::lround(65535 * fraction)));
        }
    });
    return levels;
}

Picture image_picture(const Tensor& images, Index image, const ColourScale& levels, Index step) {
    const Index first = image * (images.plane_count() / images.shape()[0]);
    const Index planes = shown_planes(images);
    Picture picture(ceil_div(images.rows(), step), ceil_div(images.columns(), step));
    with_type(images.dtype(), [&]<class T>(T) {
        for (Index channel = 0; channel < planes; ++channel) {
            const std::span<const T> values = images.plane<T>(first + channel);
            for (Index row = 0; row < picture.rows; ++row) {
                for (Index column = 0; column < picture.columns; ++column) {
                    const double share = levels.fraction(values[(row * images.columns() + column) * step]);
                    Rgb& pixel = picture.at(row, column);
                    // A later plane overwrites its own channel.
                    std::fill(pixel.begin() + channel, pixel.end(),
                              static_cast<std::uint8_t>(share > 0 ? std::min(256 * share, 255.0) : 0));
                }
            }
        }
    });
    return picture;
}

}  // namespace scatterscope
