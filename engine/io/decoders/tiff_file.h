#pragma once

#include <tiffio.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "engine/core/shape.h"
#include "engine/core/uncopyable.h"

namespace scatterscope {

/// An open TIFF file that keeps libtiff's complaints, since it often complains and carries on.
class TiffFile : Uncopyable {
public:
    /// libtiff presents one long strip as many short ones, unless it is asked for `whole_strips`.
    explicit TiffFile(const std::filesystem::path& path, bool whole_strips = false);

    [[nodiscard]] TIFF* get() const { return tiff_.get(); }

    /// Of the current directory, or its default, or else zero.
    template <class Field = std::uint16_t>
    [[nodiscard]] Field field(std::uint32_t tag) const {
        Field value{};
        TIFFGetFieldDefaulted(get(), tag, &value);
        return value;
    }

    /// The number of values in a field that libtiff may not know, and their address.
    [[nodiscard]] std::pair<std::uint32_t, const void*> values(std::uint32_t tag) const;

    /// Empty if the field is missing.
    [[nodiscard]] std::string_view text(std::uint32_t tag) const;

    [[nodiscard]] bool read_at(std::uint64_t offset, std::span<std::byte> bytes) const;

    /// Returns false after the last.
    [[nodiscard]] bool next_directory() const;

    /// Refuses unless `decode` returns true and libtiff has no complaint about the pixels.
    template <class Decode>
    void checked(Decode decode) {
        complaint_.clear();
        require(!lacks_strips_ && decode() && complaint_.empty());
    }

    void require(bool condition) const;

private:
    static int keep_error(TIFF* tiff, void* self, const char* module, const char* format, va_list arguments);
    static int keep_warning(TIFF* tiff, void* self, const char* module, const char* format,
                            va_list arguments);

    // libtiff writes these, from any call.
    mutable std::string complaint_;
    mutable bool lacks_strips_ = false;

    std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_;
};

/// The array that tifffile wrote, by an image's description. Its shape is empty if that is of another kind.
struct TifffileArray {
    explicit TifffileArray(std::string_view description);

    Shape shape;
    std::string axes;
    bool truncated = false;  ///< Whether one directory stands for all its pages.
};

/// What follows the first `opening`, up to the next of the characters in `ends`. Nothing without `opening`.
std::optional<std::string_view> text_after(std::string_view text, std::string_view opening,
                                           std::string_view ends);

}  // namespace scatterscope
