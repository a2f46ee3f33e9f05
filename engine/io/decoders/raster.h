#pragma once

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "engine/core/errors.h"
#include "engine/io/input.h"
#include "engine/system/files.h"

namespace scatterscope {

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};

inline std::unique_ptr<std::FILE, CloseFile> open_for_reading(const std::filesystem::path& path) {
    std::unique_ptr<std::FILE, CloseFile> file(os::open_stream(path));
    if (!file) {
        throw Refusal(std::generic_category().message(errno));
    }
    return file;
}

/// Watches a file's values, since float32 turns large ones into infinity and small ones into zero.
class Magnitude {
public:
    void include(double value) {
        if (std::abs(value) > largest_ && std::isfinite(value)) {
            largest_ = std::abs(value);
        }
    }

    [[nodiscard]] double largest() const { return largest_; }

    /// One region of a file may well hold only small values.
    void require_fits(const InputOptions& options) const;

private:
    double largest_ = 0;
};

/// Collects a file's samples in their stored order, and turns them the right way up.
class Raster {
public:
    /// As EXIF and TIFF number them.
    static constexpr int upright = 1;
    static constexpr int bottom_up = 4;

    /// As stored.
    struct Size {
        Index pages;
        Index channels;
        Index rows;
        Index columns;
    };

    /// Refuses an empty size, or one that would not fit beside the decoder's own buffers, which take
    /// `extra_bytes` for each sample of one page.
    static void require_room(const Size& size, const InputOptions& options, double extra_bytes = 0);

    /// Refuses as `require_room` does, and starts at the first page. `options` must outlive it.
    Raster(const Size& size, int orientation, const InputOptions& options, double extra_bytes = 0);

    /// Refuses a page that does not come out the size of the first.
    void turn_to_page(Index page, const Size& size, int orientation);

    /// The rows and the columns of the page, as stored, that may be set. Without a region, those are all.
    [[nodiscard]] const Interval& rows() const { return rows_; }
    [[nodiscard]] const Interval& columns() const { return columns_; }
    [[nodiscard]] const Interval& pages() const { return region_.pages; }

    void set(Index channel, Index row, Index column, double value) {
        const Index at = origin_ + channel * plane_size_ + row * row_step_ + column * column_step_;
        if (floats_ != nullptr) {
            magnitude_.include(value);
            floats_[at] = static_cast<float>(value);
        } else {
            doubles_[at] = value;
        }
    }

    /// Fills a row from `sample(column, channel)`.
    template <class Sample>
    void set_row(Index row, Sample sample) {
        for (Index channel = 0; channel < whole_[1]; ++channel) {
            for (Index column = columns_.first; column < columns_.end(); ++column) {
                set(channel, row, column, sample(column, channel));
            }
        }
    }

    /// Fills a row of the alpha band from `sample(column)`, if the options want it.
    template <class Sample>
    void set_alpha_row(Index row, Sample sample) {
        for (Index column = columns_.first; options_.as_stored && column < columns_.end(); ++column) {
            set_alpha(row, column, sample(column));
        }
    }

    void set_alpha(Index row, Index column, double value);

    /// `warning` goes after the file's name, as in "holds 3 images, and only the first was read".
    Image finish(std::string encoding, std::string warning = {});

    // For the decoder to set.
    bool lossy = false;
    std::string storage = Image().storage;

private:
    const InputOptions& options_;
    Shape whole_;
    Region region_;
    Interval rows_;
    Interval columns_;
    Tensor values_;
    Tensor alpha_;
    Magnitude magnitude_;
    float* floats_ = nullptr;
    double* doubles_ = nullptr;
    Index plane_size_ = 0;
    Index page_ = 0;
    Index origin_ = 0;
    Index row_step_ = 0;
    Index column_step_ = 0;
};

[[noreturn]] void refuse_damaged(std::string_view format, std::string_view detail);

/// Refuses a file whose data is not of the size that its header declares.
void require_as_declared(std::string_view format, const Raster::Size& declared, const Raster::Size& held);

/// The same for plain data, whose only size is its length. Padding is too short to be a row or a column.
void require_as_declared(std::string_view format, const Raster::Size& declared, Index needed_bytes,
                         Index held_bytes);

/// `form` is as in "complex samples".
[[noreturn]] void refuse_unsupported(std::string_view format, std::string_view form);

/// From a stored sample to its physical value, where a file declares one.
struct Rescale {
    double slope = 1;
    double intercept = 0;

    double operator()(double stored) const { return slope * stored + intercept; }
    bool operator==(const Rescale&) const = default;
};

/// A number that a file holds as text. Refuses anything else, and says that it was the file's `role`.
double number_in(std::string_view text, std::string_view format, std::string_view role);

/// Each format's module defines this, and exports it through the entry point below.
Image decode(const std::filesystem::path& path, const InputOptions& options);

}  // namespace scatterscope

extern "C" void scatterscope_decode(const std::filesystem::path& path,
                                    const scatterscope::InputOptions& options, scatterscope::Image& image);
