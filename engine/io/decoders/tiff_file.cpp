#include "engine/io/decoders/tiff_file.h"

#include <array>
#include <cstdio>
#include <cstring>
#include <regex>

#include "engine/core/text.h"
#include "engine/io/decoders/raster.h"
#include "engine/io/json.h"

namespace scatterscope {

int TiffFile::keep_error(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format,
                         va_list arguments) {
    std::array<char, 200> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    static_cast<TiffFile*>(self)->complaint_ = text.data();
    return 1;
}

/// The fax, JPEG and PackBits decoders only warn of lost pixels. Other warnings are about form.
int TiffFile::keep_warning(TIFF* tiff, void* self, const char* module, const char* format,
                           va_list arguments) {
    const std::string_view source = module != nullptr ? module : "";
    if (source == "TIFFFetchStripThing") {
        // libtiff fills a short list of strips with zeros, which would pass for a sparse file.
        static_cast<TiffFile*>(self)->lacks_strips_ = true;
    }
    const bool loses_pixels = source.starts_with("Fax") || source == "JPEGLib" ||
                              source == "PackBitsDecode" ||
                              std::string_view(format).starts_with("Improper JPEG strip");
    return loses_pixels ? keep_error(tiff, self, module, format, arguments) : 1;
}

TiffFile::TiffFile(const std::filesystem::path& path, bool whole_strips) : tiff_(nullptr, TIFFClose) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_warning, this);
    // Not mapped, because a file that shrinks meanwhile would then end the program.
    tiff_.reset(TIFFOpenExt(path.string().c_str(), whole_strips ? "rmc" : "rm", options.get()));
    require(tiff_ != nullptr);
}

bool TiffFile::read_at(std::uint64_t offset, std::span<std::byte> bytes) const {
    return TIFFGetSeekProc(get())(TIFFClientdata(get()), offset, SEEK_SET) == offset &&
           TIFFGetReadProc(get())(TIFFClientdata(get()), bytes.data(), std::ssize(bytes)) ==
               std::ssize(bytes);
}

std::pair<std::uint32_t, const void*> TiffFile::values(std::uint32_t tag) const {
    const TIFFField* const known = TIFFFindField(get(), tag, TIFF_ANY);
    std::uint32_t count = 0;
    const void* address = nullptr;
    if (known != nullptr && TIFFFieldPassCount(known) != 0) {
        TIFFGetField(get(), tag, &count, &address);
    } else if (known != nullptr && TIFFGetField(get(), tag, &address) != 0) {
        count = std::strlen(static_cast<const char*>(address));  // Only text comes without a count.
    }
    return {count, address};
}

std::string_view TiffFile::text(std::uint32_t tag) const {
    const auto [count, address] = values(tag);
    const std::string_view whole(static_cast<const char*>(address), count);
    return whole.substr(0, whole.find('\0'));
}

bool TiffFile::next_directory() const {
    if (TIFFLastDirectory(get()) != 0) {
        return false;
    }
    require(TIFFReadDirectory(get()) != 0);
    return true;
}

void TiffFile::require(bool condition) const {
    if (!condition && complaint_.starts_with("Unsupported JPEG process")) {
        refuse_unsupported("TIFF", "lossless JPEG coding");
    }
    if (!condition &&
        (complaint_.find("not supported") != std::string::npos ||
         complaint_.find("not implemented") != std::string::npos || complaint_.starts_with("Sorry"))) {
        refuse_unsupported("TIFF", "a form that libtiff lacks (" + complaint_ + ")");
    }
    if (!condition) {
        refuse_damaged("TIFF", complaint_.empty() ? "its parts do not add up" : complaint_);
    }
}

TifffileArray::TifffileArray(std::string_view description) {
    if (description.starts_with("shape=")) {
        for (const std::string_view length : split(text_after(description, "(", ")").value_or(""), ',')) {
            shape.push_back(parse_number<Index>(length).value_or(1));
        }
    } else if (description.starts_with('{')) {
        static const std::regex only_in_python("NaN|Infinity");
        // Not our ordered Json, which is quadratic in its keys and overflows the stack on deep nesting.
        const auto json = nlohmann::json::parse(
            std::regex_replace(std::string(description), only_in_python, "0"), nullptr, false);
        const auto is_index = [](const nlohmann::json& length) {
            return length.is_number() && keeps_integers<Index>(Json(length));
        };
        try {
            if (!std::ranges::all_of(json.at("shape"), is_index)) {
                return;
            }
            shape = json.at("shape").get<Shape>();
            truncated = json.value("truncated", false);
            axes = json.value("axes", "");
        } catch (const nlohmann::json::exception&) {
            return;  // Other programs write JSON there too.
        }
    }
}

std::optional<std::string_view> text_after(std::string_view text, std::string_view opening,
                                           std::string_view ends) {
    const std::size_t start = text.find(opening);
    if (start == std::string_view::npos) {
        return std::nullopt;
    }
    text.remove_prefix(start + opening.size());
    return text.substr(0, text.find_first_of(ends));
}

}  // namespace scatterscope
