#include "engine/io/input.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "engine/core/installation.h"
#include "engine/core/text.h"
#include "engine/io/decoders/plain_samples.h"
#include "engine/io/dicom_series.h"
#include "engine/io/npy.h"
#include "engine/io/sound.h"
#include "engine/system/files.h"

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
    const Index count = std::ranges::count_if(values, bad);
    const std::string found =
        fmt::format("it has {}{}, {}", region ? "at least " : "", counted(count, "NaN or infinite value"),
                    region ? "one" : "the first");
    if (tensor.shape().size() == 3) {
        throw Refusal(fmt::format("{} at sample {} of channel {} (an empty cell counts as NaN)", found,
                                  origin.columns.first + first % tensor.columns(),
                                  first / tensor.columns() % tensor.rows()),
                      Remedy{"non_finite", {"mean", "zero", "keep"}});
    }
    const Index plane = origin.pages.first * tensor.shape()[1] + first / (tensor.rows() * tensor.columns());
    throw Refusal(
        fmt::format("{} at row {}, column {}{} (what a file declares missing counts as NaN)", found,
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
Index handle_non_finite(Tensor& tensor, Index plane_size, const InputOptions& options) {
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
    for (Index index = 0; count > 0 && index < tensor.size() / plane_size; ++index) {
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

template <class T>
Tensor to_mono(const Tensor& signals) {
    const Index channels = signals.rows();
    Tensor mono({signals.shape()[0], 1, signals.columns()}, signals.dtype());
    for (Index at = 0; T & mean : mono.values<T>()) {
        const T* const first =
            &signals.values<T>()[at + at / signals.columns() * (channels - 1) * signals.columns()];
        double sum = 0;
        for (Index channel = 0; channel < channels; ++channel) {
            sum += first[channel * signals.columns()];
        }
        mean = static_cast<T>(sum / static_cast<double>(channels));
        ++at;
    }
    return mono;
}

/// Gives signals the rate that the options ask for, and holds them to the rest of their folder.
void settle_rate(Image& signals, const InputOptions& options) {
    if (options.masks()) {
        throw Refusal("it holds signals, and a mask is for images",
                      Remedy{"non_finite", {"mean", "zero"}, " to fill gaps"});
    }
    if (options.sample_rate > 0 && signals.sample_rate > 0 &&
        !same_rate(signals.sample_rate, options.sample_rate)) {
        signals.values = sound_library().resampled(signals.values, signals.sample_rate, options);
    }
    signals.sample_rate = options.sample_rate > 0 ? options.sample_rate : signals.sample_rate;
    if (options.required_rate) {
        require_one_rate(options.required_rate->first, options.required_rate->second, signals.sample_rate,
                         {});
        const std::vector<std::string>& order = options.required_order;
        for (std::size_t at = 0; at < std::min(order.size(), signals.channel_names.size()); ++at) {
            if (const std::string& name = signals.channel_names[at];
                !name.empty() && name != order[at] && std::ranges::count(order, name) > 0) {
                throw Refusal(fmt::format("its column '{}' is in another place than in '{}'", as_text(name),
                                          options.required_rate->second),
                              Remedy{"columns", {as_text(fmt::to_string(fmt::join(order, ",")))}});
            }
        }
    }
}

Image read_array(std::istream& file, const InputOptions& options) {
    const NpyHeader header = read_npy_header(file);
    Image image =
        read_npy_values(file, header, image_axes(header.shape, options.axes, options.wants_volumes), options);
    const SampleType type{header.kind, header.item_bytes};
    image.encoding = type.description("NumPy");
    image.storage = type.storage();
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
    if (const std::error_code denied = os::check_access(place, os::Access::Read)) {
        throw Refusal(denied.message());
    }
    refuse_foreign_format(place);
    if (std::filesystem::is_directory(status) && place == path) {
        return decode_dicom_series(path, options);
    }
    if (!std::filesystem::is_regular_file(status)) {
        throw Refusal("it is a folder or a device; name an image or a .npy file");
    }
    std::ifstream file(place, std::ios::binary);
    if (file.peek() == std::ifstream::traits_type::eof()) {
        throw Refusal("the file is empty");
    }
    const Format* const format = format_of(place);
    if (format == nullptr && is_text_table(path)) {
        return read_signal_table(path, options);
    }
    if (format == nullptr) {
        throw Refusal(
            "it is not an image, or its format is unsupported; use PNG, JPEG, TIFF, BMP, WebP, GIF, PNM, "
            "FITS, DICOM, NIfTI, MRC or .npy, or for signals WAV, FLAC, Ogg, MP3, AIFF or CSV");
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
    if (format->name == "sound") {
        InputOptions own = options;
        own.sample_rate = options.fills_holes() ? 0 : options.sample_rate;  // Resampling spreads holes.
        return sound_library().open(path, own)->read(std::nullopt);
    }
    Image image;
    load_module<decltype(scatterscope_decode)>(format->name, "scatterscope_decode",
                                               "use .npy, because the module for its format did not load")(
        path, options, image);
    return image;
}

void finish_reading(Image& image, const std::filesystem::path& path, const InputOptions& options) {
    image.file = path;
    Tensor& tensor = image.values;
    const bool masked = !options.mask.empty() && !image.is_signal();
    const Mask mask = masked ? read_mask(path, tensor.shape(), options) : Mask();
    if (!mask.warning.empty()) {
        image.add_warning(fmt::format("has a mask, '{}', that {}", options.mask.string(), mask.warning));
    }
    with_type(options.dtype, [&]<class T>(T) {
        if (masked && options.non_finite == NonFinite::Refuse) {
            set_missing(tensor, mask, 0);  // What lies under the mask is no fault.
        }
        image.filled = handle_non_finite<T>(tensor, image.plane_size(), options);
        if (masked) {
            set_missing(tensor, mask, NAN);
        }
        if (options.colour == Colour::Grey && tensor.shape()[1] != 1) {
            tensor = image.is_signal() ? to_mono<T>(tensor) : to_grey<T>(tensor);
        }
    });
    if (image.is_signal()) {
        settle_rate(image, options);
    }
    settle_volumes(image, options);
    if (!image.warning.empty()) {
        image.warning = fmt::format("'{}' {}", path.string(), image.warning);
    }
}

void require_one_rate(double rate, const std::string& file, double other_rate, const std::string& other) {
    const auto in_words = [](double hertz) {
        return hertz > 0 ? fmt::format("a sample rate of {:.6g} Hz", hertz) : "no sample rate";
    };
    if (!same_rate(rate, other_rate)) {
        const double lower = std::min(rate, other_rate) > 0 ? std::min(rate, other_rate) : rate + other_rate;
        throw Refusal(fmt::format("{} has {} but '{}' has {}", other.empty() ? "it" : "'" + other + "'",
                                  in_words(other_rate), file, in_words(rate)),
                      Remedy{"sample_rate", {fmt::format("{:.6g}", lower)}, " to resample them"});
    }
}

Image read_image(const std::filesystem::path& path, const InputOptions& options) {
    return naming_file(path, [&] {
        Image image = decode_file(path, options);
        finish_reading(image, path, options);
        return image;
    });
}

Signature Image::signature() const {
    Signature known(shape());
    known.set_sample_rate(sample_rate);
    voxels.place_on(known);
    known.warnings.assign(warning.empty() ? 0 : 1, warning);
    known.filled_file = filled > 0 ? file.string() : "";
    return known;
}

Tensor copy_of_page(const Tensor& images, Index page) {
    Shape shape = images.shape();
    shape[0] = 1;
    return copy_of({&images.bytes()[page * images.strides()[0] * dtype_bytes(images.dtype())], images.dtype(),
                    shape, images.strides()});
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
