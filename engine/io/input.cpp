#include "engine/io/input.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <map>

#include "engine/core/installation.h"
#include "engine/core/text.h"
#include "engine/io/decoders/raster.h"
#include "engine/io/npy.h"

namespace scatterscope {
namespace {

template <class T>
void refuse_non_finite(const Tensor& tensor, const std::optional<Region>& region) {
    const auto values = tensor.values<T>();
    const auto bad = [](T value) { return !std::isfinite(value); };
    const Index first = std::ranges::find_if(values, bad) - values.begin();
    if (first == tensor.size()) {
        return;
    }
    const Region origin = region.value_or(Region{});
    const Index plane = origin.pages.first * tensor.shape()[1] + first / (tensor.rows() * tensor.columns());
    const Index count = std::ranges::count_if(values, bad);
    throw Refusal(
        fmt::format("it has {}{}, {} at row {}, column {}{} (what a file declares missing counts as NaN)",
                    region ? "at least " : "", counted(count, "NaN or infinite value"),
                    region ? "one" : "the first",
                    origin.rows.first + first / tensor.columns() % tensor.rows(),
                    origin.columns.first + first % tensor.columns(),
                    tensor.plane_count() > 1 || plane > 0 ? fmt::format(" of plane {}", plane) : ""),
        Remedy{"non_finite", {"mask", "zero", "mean", "keep"}});
}

template <class T>
T finite_mean(std::span<T> plane) {
    double sum = 0;
    double count = 0;
    for (const T value : plane) {
        if (std::isfinite(value)) {
            sum += value;
            ++count;
        }
    }
    return static_cast<T>(count > 0 ? sum / count : 0);
}

/// Returns how many values it filled.
template <class T>
Index handle_non_finite(Tensor& tensor, const InputOptions& options) {
    const NonFinite policy = options.non_finite;
    if (policy == NonFinite::Refuse) {
        refuse_non_finite<T>(tensor, options.region);
    }
    if (policy == NonFinite::Refuse || policy == NonFinite::Keep) {
        return 0;
    }
    const auto bad = [](T value) { return !std::isfinite(value); };
    const Index count = std::ranges::count_if(tensor.values<T>(), bad);
    const T fixed = policy == NonFinite::Mask ? std::numeric_limits<T>::quiet_NaN() : 0;
    const Index plane_size = tensor.rows() * tensor.columns();
    for (Index index = 0; count > 0 && index < tensor.plane_count(); ++index) {
        const std::span<T> plane = tensor.values<T>().subspan(index * plane_size, plane_size);
        std::ranges::replace_if(plane, bad, policy == NonFinite::Mean ? finite_mean(plane) : fixed);
    }
    return policy == NonFinite::Mask ? 0 : count;
}

template <class T>
Tensor to_grey(const Tensor& colour) {
    Shape shape = colour.shape();
    const Index channels = std::exchange(shape[1], 1);
    if (channels != 3 && channels != 4) {
        throw Refusal(fmt::format("grey needs red, green and blue, but it has {} channels", channels),
                      Remedy{"colour", {"keep"}});
    }
    Tensor grey(shape, colour.dtype());
    const Index size = grey.size() / shape[0];
    for (Index image = 0; image < shape[0]; ++image) {
        const T* const red = &colour.values<T>()[image * channels * size];
        T* const target = &grey.values<T>()[image * size];
        for (Index at = 0; at < size; ++at) {
            target[at] =
                static_cast<T>(0.299 * red[at] + 0.587 * red[size + at] + 0.114 * red[2 * size + at]);
        }
    }
    return grey;
}

Image read_array(std::istream& file, const InputOptions& options) {
    const NpyHeader header = read_npy_header(file);
    const std::map<char, const char*> kinds{
        {'b', "boolean"}, {'i', "signed"}, {'u', "unsigned"}, {'f', "float"}};
    Image image = read_npy_values(file, header, image_axes(header.shape, options.axes), options);
    image.encoding = fmt::format("NumPy, {}-bit {}", 8 * header.item_bytes, kinds.at(header.kind));
    const std::string unscaled = header.kind == 'f' ? float_storage : signed_storage;
    const double white = header.kind == 'u' ? std::pow(256, header.item_bytes) - 1 : 1;
    image.storage = header.kind == 'u' || header.kind == 'b' ? storage_of(white) : unscaled;
    return image;
}

}  // namespace

Image decode_file(const std::filesystem::path& path, const InputOptions& options) {
    const std::filesystem::path place = file_of(path);
    std::error_code error;
    const auto status = std::filesystem::status(place, error);
    if (error) {
        throw Refusal(error.message());
    }
    if (access(place.c_str(), R_OK) != 0) {
        throw Refusal(std::generic_category().message(errno));
    }
    refuse_foreign_format(place);
    if (!std::filesystem::is_regular_file(status)) {
        throw Refusal("it is a folder or a device; name an image or a .npy file");
    }
    std::ifstream file(place, std::ios::binary);
    if (file.peek() == std::ifstream::traits_type::eof()) {
        throw Refusal("the file is empty");
    }
    const Format* const format = format_of(place);
    if (format == nullptr) {
        throw Refusal(
            "it is not an image, or its format is unsupported; use PNG, JPEG, TIFF, BMP, WebP, GIF, PNM, "
            "FITS, DICOM or .npy");
    }
    if (place != path && format->name != "fits") {
        throw Refusal(
            fmt::format("only a FITS file's images can be chosen; leave out the {}", choice_in(path)));
    }
    if (format->name == "npy") {
        return read_array(file, options);
    }
    if (format->name == "pnm") {
        return read_pnm(file, options);
    }
    Image image;
    load_module<decltype(scatterscope_decode)>(format->name, "scatterscope_decode",
                                               "use .npy, because the module for its format did not load")(
        path, options, image);
    return image;
}

Image read_image(const std::filesystem::path& path, const InputOptions& options) {
    return naming_file(path, [&] {
        Image image = decode_file(path, options);
        image.file = path;
        Tensor& tensor = image.values;
        const bool masked = !options.mask.empty();
        const Mask mask = masked ? read_mask(path, tensor.shape(), options) : Mask();
        if (!mask.warning.empty()) {
            image.warning += fmt::format("{}has a mask, '{}', that {}", image.warning.empty() ? "" : "; it ",
                                         options.mask.string(), mask.warning);
        }
        if (!image.warning.empty()) {
            image.warning = fmt::format("'{}' {}", path.string(), image.warning);
        }
        with_type(options.dtype, [&]<class T>(T) {
            if (masked && options.non_finite == NonFinite::Refuse) {
                set_missing(tensor, mask, 0);  // What lies under the mask is no fault.
            }
            image.filled = handle_non_finite<T>(tensor, options);
            if (masked) {
                set_missing(tensor, mask, NAN);
            }
            if (options.colour == Colour::Grey && tensor.shape()[1] != 1) {
                tensor = to_grey<T>(tensor);
            }
        });
        return image;
    });
}

Signature Image::signature() const {
    Signature known(values.shape());
    known.warnings.assign(warning.empty() ? 0 : 1, warning);
    known.filled_file = filled > 0 ? file : "";
    return known;
}

void set_missing(Tensor& images, const Mask& mask, double value) {
    const Index size = images.rows() * images.columns();
    with_type(images.dtype(), [&]<class T>(T) {
        for (Index plane = 0; plane < images.plane_count(); ++plane) {
            const Index page = mask.pages > 1 ? plane / (images.plane_count() / images.shape()[0]) : 0;
            T* const values = &images.values<T>()[plane * size];
            for (Index at = 0; at < size; ++at) {
                values[at] = mask.present[page * size + at] ? values[at] : static_cast<T>(value);
            }
        }
    });
}

Tensor read_input(const std::filesystem::path& path, const InputOptions& options) {
    return read_image(path, options).values;
}

}  // namespace scatterscope
