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

Picture image_picture(const Tensor& images, Index image, const std::optional<ValueRange>& shown) {
    const Index planes_per_image = images.plane_count() / images.shape()[0];
    const Index first = image * planes_per_image;
    const bool colour = planes_per_image == 3;
    const ValueRange range = shown ? *shown : display_range(plane_range(images, first, colour ? 3 : 1));
    Picture picture(images.rows(), images.columns());
    with_type(images.dtype(), [&]<class T>(T) {
        for (Index channel = 0; channel < 3; ++channel) {
            auto pixel = picture.pixels.begin();
            for (const T value : images.plane<T>(first + (colour ? channel : 0))) {
                const double level =
                    std::isnan(value) ? 0 : std::clamp(256 * range.fraction(value), 0.0, 255.0);
                (*pixel++)[channel] = static_cast<std::uint8_t>(level);
            }
        }
    });
    return picture;
}

}  // namespace scatterscope
