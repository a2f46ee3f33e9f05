#pragma once

#include <filesystem>
#include <memory>

#include "engine/io/fits.h"
#include "engine/io/input_options.h"

namespace scatterscope {

/// What is known of the noise in some data: samples of it, or that it is white and Gaussian.
struct NoiseModel {
    /// How many images stand for it at a time.
    static constexpr Index most_draws = 16;

    /// From one standard deviation, or one for each channel, between commas.
    static NoiseModel parse(std::string_view deviations);

    /// Each page of each file is a sample. They are read as the file `data`, of this shape, was. `fits` is
    /// its header, if it has one.
    static NoiseModel read(const std::vector<std::filesystem::path>& files, const std::filesystem::path& data,
                           const Shape& shape, const FitsHeader* fits, const InputOptions& options);

    /// Refuses noise that cannot be what this image holds. Missing pixels are NaN.
    void require_plausible(const Tensor& image) const;

    [[nodiscard]] Index draw_count() const {
        return samples ? std::min(samples->shape()[0], most_draws) : most_draws;
    }

    /// Some of the `draw_count` images that a seed stands for, each like `image`, and zero where it is
    /// missing.
    [[nodiscard]] Tensor draw(const Tensor& image, std::uint32_t seed, Interval numbers) const;

    /// As in "white noise of deviation 0.7".
    [[nodiscard]] std::string in_words() const;

    /// Of each channel, where the image is not missing.
    [[nodiscard]] std::vector<double> means(const Tensor& image) const;

    std::vector<double> deviations;
    std::shared_ptr<const Tensor> samples;
    std::vector<std::filesystem::path> files;  ///< That the samples came from.

    bool operator==(const NoiseModel&) const = default;
};

}  // namespace scatterscope
