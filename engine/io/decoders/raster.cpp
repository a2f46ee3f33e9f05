#include "engine/io/decoders/raster.h"

#include <fmt/format.h>

#include <algorithm>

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
                   too_large_to_read);
}

Raster::Raster(const Size& size, int orientation, const InputOptions& options, double extra_bytes)
    : options_(options),
      whole_(upright_shape(size, orientation)),
      region_(options.region.value_or(Region{{0, whole_[0]}, {0, whole_[2]}, {0, whole_[3]}})) {
    if (region_.pages.end() > whole_[0] || region_.rows.end() > whole_[2] ||
        region_.columns.end() > whole_[3]) {
        throw Refusal("it holds too few pixels");
    }
    const Size held{region_.pages.count, size.channels, region_.rows.count, region_.columns.count};
    require_room(held, options, extra_bytes);
    values_ = Tensor(upright_shape(held, upright), options.dtype);
    if (options.dtype == DType::Float32) {
        floats_ = values_.values<float>().data();
    } else {
        doubles_ = values_.values<double>().data();
    }
    turn_to_page(region_.pages.first, size, orientation);
}

void Raster::turn_to_page(Index page, const Size& size, int orientation) {
    if (upright_shape(size, orientation) != whole_) {
        throw Refusal("its pages differ in size or channels; save them as separate files");
    }
    plane_size_ = values_.rows() * values_.columns();
    const bool mirrored = orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7;
    const bool flipped = orientation == 3 || orientation == 4 || orientation == 7 || orientation == 8;
    const Index across = mirrored ? -1 : 1;
    const Index down = flipped ? -values_.columns() : values_.columns();
    page_ = page - region_.pages.first;
    origin_ = page_ * size.channels * plane_size_ + (mirrored ? whole_[3] - 1 : 0) - region_.columns.first +
              ((flipped ? whole_[2] - 1 : 0) - region_.rows.first) * values_.columns();
    row_step_ = transposes(orientation) ? across : down;
    column_step_ = transposes(orientation) ? down : across;
    rows_ = {flipped ? whole_[2] - region_.rows.end() : region_.rows.first, region_.rows.count};
    columns_ = {mirrored ? whole_[3] - region_.columns.end() : region_.columns.first, region_.columns.count};
    if (transposes(orientation)) {
        std::swap(rows_, columns_);
    }
}

void Raster::set_alpha(Index row, Index column, double value) {
    with_type(options_.dtype, [&]<class T>(T) {
        if (alpha_.size() == 0) {
            alpha_ = Tensor({values_.shape()[0], 1, values_.rows(), values_.columns()}, options_.dtype);
            std::ranges::fill(alpha_.values<T>(), 1);
        }
        const Index origin = origin_ - page_ * (whole_[1] - 1) * plane_size_;
        alpha_.values<T>()[origin + row * row_step_ + column * column_step_] = static_cast<T>(value);
    });
}

void Magnitude::require_fits(const InputOptions& options) const {
    using Limits = std::numeric_limits<float>;
    const bool vanishes = !options.region && largest_ > 0 && largest_ < Limits::min();
    if (options.dtype == DType::Float32 && (largest_ > Limits::max() || vanishes)) {
        throw Refusal(fmt::format("its largest value is of size {:.3g}, which float32 cannot hold", largest_),
                      Remedy{"dtype", {"float64"}, " on the reference back end, or rescale it"});
    }
}

Image Raster::finish(std::string encoding, std::string warning) {
    magnitude_.require_fits(options_);
    return {.values = std::move(values_),
            .encoding = std::move(encoding),
            .warning = std::move(warning),
            .whole = whole_,
            .largest = magnitude_.largest(),
            .alpha = std::move(alpha_),
            .lossy = lossy,
            .storage = lossy ? "lossy " + storage : storage};
}

double number_in(std::string_view text, std::string_view format, std::string_view role) {
    text = trim(text);
    if (const std::optional number = parse_number<double>(text.substr(text.starts_with('+') ? 1 : 0))) {
        return *number;
    }
    refuse_damaged(format, fmt::format("its {} is not a number", role));
}

void require_as_declared(std::string_view format, const Raster::Size& declared, const Raster::Size& held) {
    for (const auto& [name, count] : {std::pair{"frames", &Raster::Size::pages},
                                      {"channels", &Raster::Size::channels},
                                      {"rows", &Raster::Size::rows},
                                      {"columns", &Raster::Size::columns}}) {
        if (held.*count != declared.*count) {
            refuse_damaged(format, fmt::format("its {} number {}, not the {} declared", name, held.*count,
                                               declared.*count));
        }
    }
}

void require_as_declared(std::string_view format, const Raster::Size& declared, Index needed_bytes,
                         Index held_bytes) {
    const Index shortest_line = needed_bytes / declared.pages / std::max(declared.rows, declared.columns);
    if (held_bytes < needed_bytes ||
        held_bytes >= std::max(needed_bytes + shortest_line, round_up(needed_bytes, 4) + 1)) {
        refuse_damaged(format, fmt::format("its pixels take {} bytes, not the {} that its header declares",
                                           held_bytes, needed_bytes));
    }
}

void refuse_unsupported(std::string_view format, std::string_view form) {
    throw Refusal(fmt::format(
        "it is a {} file with {}, which is unsupported; convert it to plain TIFF or .npy", format, form));
}

void refuse_damaged(std::string_view format, std::string_view detail) {
    throw Refusal(fmt::format("it is a {} file that is damaged or cut short ({})", format, detail));
}

}  // namespace scatterscope
