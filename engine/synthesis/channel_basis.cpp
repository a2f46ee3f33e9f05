#include "engine/synthesis/channel_basis.h"

#include <Eigen/Eigenvalues>

namespace scatterscope {
namespace {

/// Visits the channels of each pixel that has them all.
template <class Visit>
void for_each_pixel(const std::vector<Tensor>& images, const Visit& visit) {
    std::vector<double> pixel(images.front().shape()[1]);
    for (const Tensor& batch : images) {
        with_type(batch.dtype(), [&]<class T>(T) {
            const std::span<const T> values = batch.values<T>();
            const Index pixels = batch.strides()[1];
            for (Index first = 0; first < batch.size(); first += batch.strides()[0]) {
                for (Index at = first; at < first + pixels; ++at) {
                    for (Index channel = 0; channel < std::ssize(pixel); ++channel) {
                        pixel[channel] = values[at + channel * pixels];
                    }
                    if (std::ranges::none_of(pixel, [](double value) { return std::isnan(value); })) {
                        visit(pixel);
                    }
                }
            }
        });
    }
}

}  // namespace

ChannelMoments::ChannelMoments(const std::vector<Tensor>& images)
    : means(images.front().shape()[1]), covariances(means.size() * means.size()) {
    // Counting from the first pixel makes the variance of a constant exactly zero.
    std::vector<double> origin;
    double count = 0;
    for_each_pixel(images, [&](const std::vector<double>& pixel) {
        if (count++ == 0) {
            origin = pixel;
        }
        for (Index a = 0; a < channels(); ++a) {
            means[a] += pixel[a] - origin[a];
            for (Index b = 0; b < channels(); ++b) {
                covariances[a * channels() + b] += (pixel[a] - origin[a]) * (pixel[b] - origin[b]);
            }
        }
    });
    for (Index at = 0; at < std::ssize(covariances); ++at) {
        covariances[at] = (covariances[at] - means[at / channels()] * means[at % channels()] / count) / count;
    }
    for (std::size_t channel = 0; channel < origin.size(); ++channel) {
        means[channel] = origin[channel] + means[channel] / count;
    }
}

double ChannelMoments::deviation(Index channel) const {
    return std::sqrt(std::max(covariances[channel * (channels() + 1)], 0.0));
}

double ChannelMoments::deviation() const {
    double variance = 0;
    for (Index channel = 0; channel < channels(); ++channel) {
        variance += covariances[channel * (channels() + 1)];
    }
    return std::sqrt(variance / static_cast<double>(channels()));
}

ChannelBasis::ChannelBasis(const ChannelMoments& moments) {
    constexpr double least_share = 1e-9;  // Of the largest variance. Less is float32's rounding.
    const Index channels = moments.channels();
    Eigen::VectorXd gains(channels);
    for (Index channel = 0; channel < channels; ++channel) {
        // Resizing leaves its rounding on a constant channel.
        const bool varies = moments.deviation(channel) > 3e-7 * std::abs(moments.means[channel]) ||
                            moments.deviation(channel) >= moments.deviation();
        gains[channel] = varies ? 1 / moments.deviation(channel) : 0;
    }
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
        gains.asDiagonal() *
        Eigen::Map<const Eigen::MatrixXd>(moments.covariances.data(), channels, channels) *
        gains.asDiagonal());
    const Eigen::VectorXd& variances = solver.eigenvalues();  // They rise.
    const Index kept = (variances.array() > least_share * variances[channels - 1]).count();
    analysis_ = {std::vector<double>(kept * channels), std::vector<double>(kept)};
    synthesis_ = {analysis_.weights, moments.means};
    for (Index component = 0; component < kept; ++component) {
        const Index column = channels - 1 - component;
        const double deviation = std::sqrt(variances[column]);
        for (Index channel = 0; channel < channels; ++channel) {
            const double share = solver.eigenvectors()(channel, column);
            analysis_.weights[component * channels + channel] = share * gains[channel] / deviation;
            analysis_.offsets[component] -= share * gains[channel] / deviation * moments.means[channel];
            synthesis_.weights[channel * kept + component] = share * deviation * moments.deviation(channel);
        }
    }
}

Tensor ChannelBasis::Affine::apply(const Tensor& images) const {
    if (offsets.empty()) {
        return copy_of(images);
    }
    Shape shape = images.shape();
    const Index inputs = std::exchange(shape[1], std::ssize(offsets));
    const Index pixels = images.strides()[1];
    Tensor result(shape, images.dtype());
    with_type(images.dtype(), [&]<class T>(T) {
        T* next = result.values<T>().data();
        for (Index plane = 0; plane < shape[0] * shape[1]; ++plane) {
            const T* const image = images.values<T>().data() + plane / shape[1] * inputs * pixels;
            const Index output = plane % shape[1];
            for (Index at = 0; at < pixels; ++at) {
                double sum = offsets[output];
                for (Index input = 0; input < inputs; ++input) {
                    sum += weights[output * inputs + input] * image[input * pixels + at];
                }
                *next++ = static_cast<T>(sum);
            }
        }
    });
    return result;
}

}  // namespace scatterscope
