#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <fstream>

#include "engine/core/text.h"
#include "engine/io/input.h"

namespace scatterscope {
namespace {

using namespace std::string_view_literals;
using Start = std::string_view;

constexpr std::size_t start_bytes = 216;  // Up to the end of MRC's signature.

/// A DICOM data set with no preamble has no signature. It opens with one of the first elements of group 2 or
/// 8, followed by that element's type or a short length.
bool is_bare_dicom(Start start) {
    const bool big_endian = start[0] == 0;
    const auto word = [&](std::size_t at) {
        const int first = static_cast<unsigned char>(start[at]);
        const int second = static_cast<unsigned char>(start[at + 1]);
        return big_endian ? 256 * first + second : 256 * second + first;
    };
    const std::array types{"UL"sv, "OB"sv, "UI"sv, "CS"sv, "DA"sv, "SQ"sv};
    const bool typed = std::ranges::count(types, start.substr(4, 2)) > 0;
    const bool sized = word(6) == 0 && (word(2) == 0 ? word(4) == 4 : word(4) < 256);
    return (word(0) == 2 || word(0) == 8) && word(2) <= 0x20 && (typed || (sized && word(0) == 8));
}

/// MP3 has no signature but a tag, or the header of its first frame of layer 3. JPEG's and UTF-16's start
/// alike.
bool is_sound(Start start) {
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(start[at]); };
    return start.substr(8, 4) == "WAVE" || (start.starts_with("FORM") && start.substr(8, 3) == "AIF") ||
           start.starts_with("fLaC") || start.starts_with("OggS") ||
           (start.starts_with("ID3") && byte(3) < 5) ||
           (byte(0) == 0xFF && (byte(1) & 0xE6U) == 0xE2 && byte(2) < 0xF0);
}

/// Text could hold its stamp, but not the zeros in its mode and in its mark of byte order.
bool is_mrc(Start start) {
    return start.substr(208, 3) == "MAP" && start.substr(13, 2) == "\0\0"sv && start.ends_with("\0\0"sv);
}

/// By the length of a header of either version, in either byte order.
bool is_nifti(Start start) {
    const std::array lengths{"\x5C\x01\0\0"sv, "\0\0\x01\x5C"sv, "\x1C\x02\0\0"sv, "\0\0\x02\x1C"sv};
    return std::ranges::count(lengths, start.substr(0, 4)) > 0;
}

/// With gzip or bzip2.
bool is_compressed(Start start) {
    return start.starts_with("\x1F\x8B") || start.starts_with("BZh");
}

/// Zeros for a pipe or a device, which might never answer. A gzipped volume gives its own start.
std::string start_of(const std::filesystem::path& path) {
    std::string start(start_bytes, '\0');
    if (std::error_code ignored; is_regular_file(path, ignored)) {
        std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    }
    if (start.starts_with("\x1F\x8B")) {
        std::string unpacked(start_bytes, '\0');
        const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.string().c_str(), "rbe"),
                                                                 gzclose);
        if (file && gzread(file.get(), unpacked.data(), start_bytes) > 0 &&
            (is_mrc(unpacked) || is_nifti(unpacked))) {
            return unpacked;
        }
    }
    return start;
}

struct ForeignFormat {
    std::string_view name;
    std::vector<std::string_view> extensions;
    std::string_view signature;
    std::size_t offset = 0;
};

/// By its signature, or else by its name. Null if it is none of them.
const ForeignFormat* foreign_format(Start start, std::string_view extension) {
    static const std::vector<ForeignFormat> all{
        {"a MATLAB .mat file", {"mat"}, "MATLAB "},
        {"an HDF5 file", {"h5", "hdf5", "he5"}, "\x89HDF"},
        {"an HDF4 file", {"hdf"}, "\x0E\x03\x13\x01"},
        {"a NumPy .npz archive", {"npz"}},
        {"a zarr store", {"zarr"}},
        {"a netCDF file", {"nc"}},
        {"an MRC file with no MAP stamp in its header", {"mrc", "mrcs"}},
        {"a HEIF file", {"heic", "heif"}, "ftyphei", 4},
        {"an AVIF file", {"avif"}, "ftypavi", 4},
        {"a JPEG XL file", {"jxl"}, "JXL \r\n", 4},
        {"a JPEG 2000 file", {"jp2", "j2k"}, "jP  \r\n", 4},
        {"an OpenEXR file", {"exr"}, "v/1\x01"}};
    auto found = std::ranges::find_if(all, [&](const ForeignFormat& format) {
        return !format.signature.empty() && start.substr(format.offset).starts_with(format.signature);
    });
    if (found == all.end()) {
        // A zip file starts with the name of its first member.
        const bool arrays = start.starts_with("PK\x03\x04") && start.find(".npy") != Start::npos;
        found = std::ranges::find_if(all, [&](const ForeignFormat& format) {
            return std::ranges::count(format.extensions, arrays ? "npz"sv : extension) > 0;
        });
    }
    return found != all.end() ? &*found : nullptr;
}

const Format* format_starting(Start start) {
    const auto found =
        std::ranges::find_if(formats(), [&](const Format& format) { return format.recognises(start); });
    return found != formats().end() ? &*found : nullptr;
}

}  // namespace

const std::vector<Format>& formats() {
    static const std::vector<Format> all{
        // First, because it starts with its lengths, which can look like any signature.
        {"mrc", {"mrc", "mrcs", "map", "ccp4", "mrc.gz", "map.gz"}, is_mrc},
        // Next, because its preamble may be a TIFF header.
        {"dicom",
         {"dcm"},
         [](Start start) { return start.substr(128, 4) == "DICM" || is_bare_dicom(start); }},
        {"nifti", {"nii", "nii.gz"}, is_nifti},
        {"png", {"png"}, [](Start start) { return start.starts_with("\x89PNG"); }},
        {"jpeg", {"jpg", "jpeg"}, [](Start start) { return start.starts_with("\xFF\xD8\xFF"); }},
        {"tiff",
         {"tif", "tiff", "svs", "stk"},
         [](Start start) {
             return start.starts_with("II*\0"sv) || start.starts_with("II+\0"sv) ||
                    start.starts_with("MM\0*"sv) || start.starts_with("MM\0+"sv);
         }},
        {"bmp",
         {"bmp"},
         [](Start start) {
             return start.starts_with("BM") && start.substr(15, 3) == "\0\0\0"sv && start[14] != 0;
         }},
        {"webp",
         {"webp"},
         [](Start start) { return start.starts_with("RIFF") && start.substr(8, 4) == "WEBP"; }},
        {"gif",
         {"gif"},
         [](Start start) { return start.starts_with("GIF87a") || start.starts_with("GIF89a"); }},
        {"fits",
         {"fits", "fit", "fts", "fz", "fits.gz", "fit.gz", "fts.gz", "fits.bz2", "fit.bz2", "fts.bz2"},
         [](Start start) { return start.starts_with("SIMPLE  =") || is_compressed(start); }},
        {"sound", {"wav", "flac", "ogg", "oga", "opus", "mp3", "aif", "aiff"}, is_sound},
        {"npy", {"npy"}, [](Start start) { return start.starts_with("\x93NUMPY"); }},
        {"pnm", {"pbm", "pgm", "ppm", "pnm"}, [](Start start) {
             const std::size_t next = start.find_first_not_of(" \t\r\n", 2);
             return start[0] == 'P' && start[1] >= '1' && start[1] <= '6' && next > 2 &&
                    next < start.size() && "#0123456789"sv.find(start[next]) != Start::npos;
         }}};
    return all;
}

const Format* format_of(const std::filesystem::path& path) {
    return format_starting(start_of(file_of(path)));
}

void refuse_foreign_format(const std::filesystem::path& path) {
    const std::string start = start_of(path);
    std::error_code ignored;
    if (!exists(path, ignored) || (format_starting(start) != nullptr && !is_compressed(start))) {
        return;
    }
    const auto holds = [&](const char* name) { return exists(path / name, ignored); };
    const std::string ending = ending_of(path);
    std::string_view extension = ending.empty() ? ""sv : split(ending, '.')[1];
    if (is_directory(path, ignored)) {
        extension = std::ranges::any_of(std::array{".zarray", ".zgroup", "zarr.json"}, holds) ? "zarr" : "";
    }
    if (const ForeignFormat* const format = foreign_format(start, extension)) {
        throw Refusal(fmt::format("it is {}, which is unsupported; save each image or array as TIFF or .npy",
                                  format->name));
    }
}

std::string ending_of(const std::filesystem::path& path) {
    std::string name = path.filename().string();
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
    const std::filesystem::path lower = name;
    const std::string last = lower.extension().string();
    return last == ".gz" || last == ".bz2" ? lower.stem().extension().string() + last : last;
}

bool is_text_table(const std::filesystem::path& path) {
    const std::string ending = ending_of(path);
    return ending == ".csv" || ending == ".tsv" || ending == ".txt";
}

bool seems_an_image(const std::filesystem::directory_entry& entry) {
    const std::string extension = ending_of(entry.path()).erase(0, 1);
    // These are images or recordings too, so a folder's user must hear of each one that is left out.
    const std::vector unreadable{"heic"sv, "heif"sv, "avif"sv, "jxl"sv, "jp2"sv,
                                 "exr"sv,  "dng"sv,  "m4a"sv,  "aac"sv, "wma"sv};
    const auto has_it = [&](const Format& format) {
        return std::ranges::count(format.extensions, extension) > 0;
    };
    if (std::ranges::count(unreadable, extension) > 0 || std::ranges::any_of(formats(), has_it)) {
        return true;
    }
    if (std::error_code ignored; !entry.is_regular_file(ignored)) {
        return false;
    }
    const std::string start = start_of(entry.path());
    return !is_compressed(start) && format_starting(start) != nullptr;  // Few compressed files hold FITS.
}

}  // namespace scatterscope
