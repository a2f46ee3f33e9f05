#include "engine/io/input.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>

#include "engine/core/errors.h"
#include "engine/core/installation.h"
#include "engine/io/decoders/raster.h"
#include "engine/io/npy.h"

namespace scatterscope {
namespace {

template <class T>
void refuse_non_finite(const Tensor& tensor) {
    const auto values = tensor.values<T>();
    const auto bad = [](T value) { return !std::isfinite(value); };
    const Index first = std::ranges::find_if(values, bad) - values.begin();
    if (first == tensor.size()) {
        return;
    }
    const Index plane = first / (tensor.rows() * tensor.columns());
    const Index count = std::ranges::count_if(values, bad);
    throw Refusal(fmt::format(
        "it has {} NaN or infinite value{}, the first at row {}, column {}{}; "
        "choose --non-finite zero, mean or keep",
        count, count == 1 ? "" : "s", first / tensor.columns() % tensor.rows(), first % tensor.columns(),
        tensor.plane_count() > 1 ? fmt::format(" of plane {}", plane) : ""));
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

template <class T>
void handle_non_finite(Tensor& tensor, NonFinite policy) {
    if (policy == NonFinite::Refuse) {
        refuse_non_finite<T>(tensor);
    } else if (policy != NonFinite::Keep) {
        const Index plane_size = tensor.rows() * tensor.columns();
        for (Index index = 0; index < tensor.plane_count(); ++index) {
            const std::span<T> plane = tensor.values<T>().subspan(index * plane_size, plane_size);
            const T replacement = policy == NonFinite::Mean ? finite_mean(plane) : T{0};
            std::ranges::replace_if(plane, [](T value) { return !std::isfinite(value); }, replacement);
        }
    }
}

template <class T>
Tensor to_grey(const Tensor& colour) {
    Shape shape = colour.shape();
    const Index channels = std::exchange(shape[1], 1);
    if (channels != 3 && channels != 4) {
        throw Refusal(
            fmt::format("--colour grey needs red, green and blue, but it has {} channels", channels));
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
    return {read_npy_values(file, header, image_axes(header.shape, options.axes), options),
            fmt::format("NumPy, {}-bit {}", 8 * header.item_bytes, kinds.at(header.kind))};
}

Image decode(const std::filesystem::path& path, const InputOptions& options) {
    std::error_code error;
    const auto status = std::filesystem::status(path, error);
    if (error) {
        throw Refusal(error.message());
    }
    if (access(path.c_str(), R_OK) != 0) {
        throw Refusal(std::generic_category().message(errno));
    }
    if (!std::filesystem::is_regular_file(status)) {
        throw Refusal("it is a folder or a device; name an image or a .npy file");
    }
    std::ifstream file(path, std::ios::binary);
    if (file.peek() == std::ifstream::traits_type::eof()) {
        throw Refusal("the file is empty");
    }
    const Format* const format = format_of(path);
    if (format == nullptr) {
        throw Refusal(
            "it is not an image, or its format is unsupported; use PNG, JPEG, TIFF, BMP, WebP, GIF, PNM, "
            "FITS, "
            "DICOM or .npy");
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

}  // namespace

Image read_image(const std::filesystem::path& path, const InputOptions& options) {
    return naming_file(path, [&] {
        Image image = decode(path, options);
        if (!image.warning.empty()) {
            image.warning = fmt::format("'{}' {}", path.string(), image.warning);
        }
        Tensor& tensor = image.values;
        with_type(options.dtype, [&]<class T>(T) {
            handle_non_finite<T>(tensor, options.non_finite);
            if (options.colour == Colour::Grey && tensor.shape()[1] != 1) {
                tensor = to_grey<T>(tensor);
            }
        });
        return image;
    });
}

Tensor read_input(const std::filesystem::path& path, const InputOptions& options) {
    return read_image(path, options).values;
}

}  // namespace scatterscope
