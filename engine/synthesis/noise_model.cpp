#include "engine/synthesis/noise_model.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>
#include <numbers>
#include <numeric>

#include "engine/core/text.h"
#include "engine/io/input.h"
#include "engine/io/npy.h"
#include "engine/synthesis/channel_basis.h"

namespace scatterscope {
namespace {

/// An array of samples has the data's axes, and perhaps a batch before them.
std::string axes_of_samples(const Shape& array, const Shape& data, const std::string& given) {
    const bool channels_last = array.size() > 2 && array.back() == data[1] && array.back() != data.back();
    if (array.size() == 3) {
        const bool channels_first = data[1] > 1 && array[0] == data[1];
        const char* const otherwise = channels_first ? "chw" : "bhw";
        return channels_last ? "hwc" : otherwise;
    }
    if (array.size() == 4) {
        return channels_last || given.ends_with('c') ? "bhwc" : "bchw";
    }
    return {};
}

[[noreturn]] void refuse_size(const std::string& noise, const Shape& own, const Shape& data) {
    throw Refusal(fmt::format("{} is of another size: each sample is {}, and the data is {}", noise,
                              format_shape({own.begin() + 1, own.end()}),
                              format_shape({data.begin() + 1, data.end()})));
}

/// The moments of each sample's channels, where the image is not missing.
std::vector<ChannelMoments> moments_of_samples(const Tensor& samples, const Tensor& image) {
    std::vector<ChannelMoments> all;
    const Tensor data = image.converted(DType::Float64);
    for (Index page = 0; page < samples.shape()[0]; ++page) {
        std::vector<Tensor> one;
        Tensor& sample = one.emplace_back(copy_of_page(samples, page).converted(DType::Float64));
        std::ranges::transform(
            sample.values<double>(), data.values<double>(), sample.values<double>().begin(),
            [](double noise, double value) -> double {
                if (std::isfinite(value) && !std::isfinite(noise)) {
                    throw Refusal("the noise has NaN or infinity where the data is not missing");
                }
                return std::isfinite(value) ? noise : NAN;
            });
        all.emplace_back(one);
    }
    return all;
}

}  // namespace

NoiseModel NoiseModel::parse(std::string_view deviations) {
    NoiseModel noise;
    for (const std::string_view text : split(deviations, ',')) {
        const std::optional<double> deviation = parse_number<double>(trim(text));
        if (!deviation) {
            throw Refusal(fmt::format(
                "the noise's deviation must be a number, or one for each channel between commas, not '{}'",
                deviations));
        }
        noise.deviations.push_back(*deviation);
    }
    return noise;
}

NoiseModel NoiseModel::read(const std::vector<std::filesystem::path>& files,
                            const std::filesystem::path& data, const Shape& shape, const FitsHeader* fits,
                            const InputOptions& options) {
    std::vector<Tensor> parts;
    Shape all = shape;
    all[0] = 0;
    for (const std::filesystem::path& file : files) {
        InputOptions own = options;
        own.mask.clear();
        own.invert_mask = false;
        own.non_finite = NonFinite::Keep;
        own.axes = shape[1] > 1 ? "chw" : "";  // For a FITS cube.
        if (const Format* const format = format_of(file); format != nullptr && format->name == "npy") {
            std::ifstream stream(file, std::ios::binary);
            own.axes = axes_of_samples(naming_file(file, [&] { return read_npy_header(stream); }).shape,
                                       shape, options.axes);
        }
        Image image = read_image(file, own);
        // Two FITS files are in one unit, though only unsigned samples were divided as they were read.
        const double gain = fits != nullptr && image.fits ? image.fits->white / fits->white : 1;
        with_type(options.dtype, [&]<class T>(T) {
            std::ranges::for_each(image.values.values<T>(),
                                  [gain](T& value) { value = static_cast<T>(value * gain); });
        });
        const Shape& found = parts.emplace_back(std::move(image.values)).shape();
        const std::string name = fmt::format("the noise '{}'", file.string());
        if (!std::ranges::equal(std::span(found).subspan(1), std::span(shape).subspan(1))) {
            refuse_size(name, found, shape);
        }
        require_one_way_up(data, file, name, options);
        all[0] += found[0];
        require_memory(2 * static_cast<double>(element_count(all) * dtype_bytes(options.dtype)),
                       options.memory_limit, "holding the samples of the noise", "give fewer");
    }
    Tensor samples(all, options.dtype);
    for (auto next = samples.bytes().begin(); const Tensor& part : parts) {
        next = std::ranges::copy(part.bytes(), next).out;
    }
    return {{}, std::make_shared<const Tensor>(std::move(samples)), files};
}

void NoiseModel::require_plausible(const Tensor& image) const {
    const Shape& shape = image.shape();
    if (samples && !std::ranges::equal(std::span(samples->shape()).subspan(1), std::span(shape).subspan(1))) {
        refuse_size("the noise", samples->shape(), shape);
    }
    if (!samples && deviations.size() != 1 && std::ssize(deviations) != shape[1]) {
        throw Refusal(fmt::format("the noise has {}, and the data has {}; give one, or one for each",
                                  counted(std::ssize(deviations), "deviation"),
                                  counted(shape[1], "channel")));
    }
    std::vector<Tensor> data;
    data.push_back(copy_of(image));
    const ChannelMoments of_data(data);
    const std::vector<ChannelMoments> of_samples =
        samples ? moments_of_samples(*samples, image) : std::vector<ChannelMoments>();
    for (Index channel = 0; channel < shape[1]; ++channel) {
        // The weakest sample is the test, since noise with few large modes varies much from one to the next.
        double least = samples ? HUGE_VAL : deviations[channel % std::ssize(deviations)];
        for (const ChannelMoments& sample : of_samples) {
            least = std::min(least, sample.deviation(channel));
        }
        const std::string where = shape[1] > 1 ? fmt::format(" in channel {}", channel) : "";
        if (!std::isfinite(least) || least <= 0) {
            throw Refusal(
                samples ? fmt::format("a sample of the noise has no variance{}, so it is no noise", where)
                        : "the noise's deviation must be above 0, since noise with no variance is no noise");
        }
        if (least > 2 * of_data.deviation(channel)) {
            const bool is_within_one =
                of_data.means[channel] > 0 && of_data.means[channel] + of_data.deviation(channel) < 1.5;
            throw Refusal(
                fmt::format("the noise has a deviation of {:.3g}{}, and the data that should hold it has "
                            "only {:.3g}; give the noise in the data's units{}",
                            least, where, of_data.deviation(channel),
                            is_within_one ? ", where unsigned samples run from 0 to 1" : ""));
        }
    }
}

Tensor NoiseModel::draw(const Tensor& image, std::uint32_t seed, Interval numbers) const {
    Shape shape = image.shape();
    shape[0] = numbers.count;
    Tensor noise(shape, image.dtype());
    Shape pages(samples ? samples->shape()[0] : 0);
    std::iota(pages.begin(), pages.end(), 0);
    const Tensor order = random_tensor({std::ssize(pages) + 1}, DType::Float64, seed);
    std::ranges::sort(pages, {}, [&](Index page) { return std::pair(order.values<double>()[page], page); });
    with_type(image.dtype(), [&]<class T>(T) {
        const std::span<const T> data = image.values<T>();
        T* next = noise.values<T>().data();
        for (Index number = numbers.first; number < numbers.end(); ++number) {
            const Tensor source =
                samples
                    ? copy_of_page(*samples, pages[number]).converted(DType::Float64)
                    : random_tensor({2 * image.size()}, DType::Float64,
                                    seed * std::uint32_t{most_draws} + static_cast<std::uint32_t>(number));
            const std::span<const double> values = source.values<double>();
            for (Index at = 0; at < image.size(); ++at) {
                // Box and Muller's method, since the library's own differs from one library to the next.
                const double value = samples ? values[at]
                                             : deviations[at / image.strides()[1] % deviations.size()] *
                                                   std::sqrt(-2 * std::log(1 - values[2 * at])) *
                                                   std::cos(2 * std::numbers::pi * values[2 * at + 1]);
                *next++ = std::isfinite(data[at]) ? static_cast<T>(value) : 0;
            }
        }
    });
    return noise;
}

std::string NoiseModel::in_words() const {
    std::vector<std::string> names;
    std::ranges::transform(files, std::back_inserter(names), [](const std::filesystem::path& file) {
        return as_text(file.filename().string());
    });
    return samples ? fmt::format("{} of the noise from {}", counted(samples->shape()[0], "sample"),
                                 fmt::join(names, ", "))
                   : fmt::format("white noise of deviation {}", fmt::join(deviations, ", "));
}

std::vector<double> NoiseModel::means(const Tensor& image) const {
    std::vector<double> sums(image.shape()[1]);
    for (const ChannelMoments& sample :
         samples ? moments_of_samples(*samples, image) : std::vector<ChannelMoments>()) {
        std::ranges::transform(sums, sample.means, sums.begin(), [this](double sum, double mean) {
            return sum + mean / static_cast<double>(samples->shape()[0]);
        });
    }
    return sums;
}

}  // namespace scatterscope
