#include "engine/io/decoders/raster.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/errors.h"
#include "engine/core/text.h"

namespace scatterscope {
namespace {

bool transposes(int orientation) {
    return orientation >= 5 && orientation <= 8;
}

Shape upright_shape(const Raster::Size& size, int orientation) {
    return {size.pages, size.channels, transposes(orientation) ? size.columns : size.rows,
            transposes(orientation) ? size.rows : size.columns};
}

}  // namespace

void Raster::require_room(const Size& size, const InputOptions& options, double extra_bytes) {
    if (std::min({size.pages, size.channels, size.rows, size.columns}) < 1) {
        throw Refusal("it holds no pixels");
    }
    const double page = static_cast<double>(size.channels) * static_cast<double>(size.rows) *
                        static_cast<double>(size.columns);
    require_memory(page * (static_cast<double>(size.pages) * static_cast<double>(dtype_bytes(options.dtype)) +
                           extra_bytes),
                   options.memory_limit, fmt::format("at {}, it", format_shape(upright_shape(size, upright))),
                   "crop it, shrink it or split it first");
}

Raster::Raster(const Size& size, int orientation, const InputOptions& options, double extra_bytes)
    : size_(size) {
    require_room(size, options, extra_bytes);
    values_ = Tensor(upright_shape(size, orientation), options.dtype);
    if (options.dtype == DType::Float32) {
        floats_ = values_.values<float>().data();
    } else {
        doubles_ = values_.values<double>().data();
    }
    turn_to_page(0, size, orientation);
}

void Raster::turn_to_page(Index page, const Size& size, int orientation) {
    if (upright_shape(size, orientation) != values_.shape()) {
        throw Refusal("its pages differ in size or channels; save them as separate files");
    }
    size_ = size;
    plane_size_ = size.rows * size.columns;
    const bool mirrored = orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7;
    const bool flipped = orientation == 3 || orientation == 4 || orientation == 7 || orientation == 8;
    const Index across = mirrored ? -1 : 1;
    const Index down = flipped ? -values_.columns() : values_.columns();
    origin_ = page * size.channels * plane_size_ + (mirrored ? values_.columns() - 1 : 0) +
              (flipped ? plane_size_ - values_.columns() : 0);
    row_step_ = transposes(orientation) ? across : down;
    column_step_ = transposes(orientation) ? down : across;
}

void Magnitude::require_fits(DType dtype) const {
    using Limits = std::numeric_limits<float>;
    if (dtype == DType::Float32 && (largest_ > Limits::max() || (largest_ > 0 && largest_ < Limits::min()))) {
        throw Refusal(
            fmt::format("its largest value is of size {:.3g}, which float32 cannot hold; rescale it, or give "
                        "--dtype float64 --backend reference",
                        largest_));
    }
}

Image Raster::finish(std::string encoding, std::string warning) {
    magnitude_.require_fits(values_.dtype());
    return {std::move(values_), std::move(encoding), std::move(warning)};
}

double number_in(std::string_view text, std::string_view format, std::string_view role) {
    text = trim(text);
    if (const std::optional number = parse_number<double>(text.substr(text.starts_with('+') ? 1 : 0))) {
        return *number;
    }
    refuse_damaged(format, fmt::format("its {} is not a number", role));
}

void refuse_unsupported(std::string_view format, std::string_view form) {
    throw Refusal(fmt::format(
        "it is a {} file with {}, which is unsupported; convert it to plain TIFF or .npy", format, form));
}

void refuse_damaged(std::string_view format, std::string_view detail) {
    throw Refusal(fmt::format("it is a {} file that is damaged or cut short ({})", format, detail));
}

}  // namespace scatterscope
