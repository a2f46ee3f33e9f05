#include "engine/synthesis/power_spectrum.h"

#include <fmt/format.h>

#include <numeric>

#include "engine/core/fftw.h"
#include "engine/pipeline/executor.h"

namespace scatterscope {
namespace {

/// It is 0 at an edge or in a large hole, and rises to 1 over a sixteenth of the image's side. A sharp end
/// would spread the power of large scales over all the others. A small hole hardly dents it, and is filled
/// instead.
std::vector<double> taper_of(const Tensor& data, int threads, const Job& job) {
    Tensor valid = copy_of(data);
    std::ranges::for_each(valid.values<float>(), [](float& value) { value = std::isnan(value) ? 0 : 1; });
    const Index down = data.rows() / 16;
    const Index across = data.columns() / 16;
    const Step blur = parse_step(fmt::format("pool:mode=avg,stride=1,kernel={}x{},padding={}x{}",
                                             2 * down + 1, 2 * across + 1, down, across));
    const Tensor shares =
        Executor().compute({.steps = {blur}, .threads = threads}, valid, job.quiet()).values;
    std::vector<double> taper;
    std::ranges::transform(shares.values<float>(), std::back_inserter(taper), [](double share) {
        const double rise = std::clamp(2 * share - 1, 0.0, 1.0);
        return rise * rise * (3 - 2 * rise);
    });
    return taper;
}

}  // namespace

PowerSpectrum::PowerSpectrum(const Tensor& images, const Tensor& data, Index channel, int threads,
                             const Job& job) {
    const Index rows = images.rows();
    const Index columns = images.columns();
    const Tensor holes = copy_of_plane(data, channel);
    const std::vector<double> taper = taper_of(holes, threads, job);
    double squares = 0;
    double fourth_powers = 0;
    for (Index at = 0; at < holes.size(); ++at) {
        const double square = std::isnan(holes.values<float>()[at]) ? 0 : taper[at] * taper[at];
        squares += square;
        fourth_powers += square * square;
    }
    const FftwPlan<double> forward(rows, columns, FftDirection::Forward);
    Buffer<std::complex<double>> spectrum(rows * columns);
    const Tensor all = images.converted(DType::Float64);
    Executor executor;
    for (Index page = 0; page < images.shape()[0] && squares > 0; ++page) {
        Tensor plane({1, 1, rows, columns}, DType::Float64);
        std::ranges::transform(all.plane<double>(page * images.shape()[1] + channel), holes.values<float>(),
                               plane.values<double>().begin(),
                               [](double value, float given) { return std::isnan(given) ? given : value; });
        plane =
            executor
                .compute({.threads = threads, .dtype = DType::Float64, .masked = true}, plane, job.quiet())
                .values;
        const double mean =
            std::inner_product(taper.begin(), taper.end(), plane.values<double>().begin(), 0.0) /
            std::reduce(taper.begin(), taper.end());
        std::ranges::transform(plane.values<double>(), taper, spectrum.data(),
                               [mean](double value, double weight) { return (value - mean) * weight; });
        forward.execute(spectrum.data());
        for (Index k = 1; k < spectrum.size(); ++k) {
            const double down = fraction_done(std::min(k / columns, rows - k / columns), rows);
            const double across = fraction_done(std::min(k % columns, columns - k % columns), columns);
            if (const double octaves = -0.5 * std::log2(4 * (down * down + across * across)); octaves >= 0) {
                const auto number = static_cast<std::size_t>(octaves * rings_in_an_octave);
                rings.resize(std::max(rings.size(), number + 1));
                rings[number].power += std::norm(spectrum[k]) / squares;
                ++rings[number].modes;
            }
        }
    }
    const double independent = squares * squares / fourth_powers / static_cast<double>(rows * columns);
    for (double number = 0.5; Ring & ring : rings) {
        ring = {std::exp2(1 + number++ / rings_in_an_octave), ring.modes > 0 ? ring.power / ring.modes : 0,
                ring.modes * independent};
    }
}

}  // namespace scatterscope
