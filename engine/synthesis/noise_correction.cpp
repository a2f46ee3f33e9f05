#include "engine/synthesis/noise_correction.h"

#include <cmath>

namespace scatterscope {
namespace {

/// The powers of a field and its noise add up. So an entry that measures a strength is corrected as a power,
/// which is right at once. In its own units, a faint field would take dozens of rounds.
struct AdditiveForm {
    enum class Kind : std::uint8_t { Plain, Amplitude, LogPower, LogAmplitude };

    AdditiveForm(const Path& path, bool in_own_units) {
        if (in_own_units && path.statistic.empty()) {
            kind = path.order() > 0 ? Kind::Amplitude : Kind::Plain;
        } else if (in_own_units && path.order() == 1 && path.part.empty()) {
            kind = path.statistic == "P00" ? Kind::LogPower : Kind::LogAmplitude;
        }
    }

    [[nodiscard]] double of(double entry) const {
        if (kind == Kind::Plain || kind == Kind::Amplitude) {
            return kind == Kind::Plain ? entry : entry * entry;
        }
        return std::exp(kind == Kind::LogPower ? entry : 2 * entry);
    }

    /// Noise may seem to explain all the power, so one round takes at most half of what is left.
    [[nodiscard]] double entry(double form, double present) const {
        const double power = std::max(form, present / 2);
        if (kind == Kind::Plain || kind == Kind::Amplitude) {
            return kind == Kind::Plain ? form : std::sqrt(power);
        }
        return std::log(power) / (kind == Kind::LogPower ? 1 : 2);
    }

    Kind kind = Kind::Plain;
};

}  // namespace

Distance NoiseCorrection::corrected(const SynthesisTarget& target, const Tensor& estimate, std::uint32_t seed,
                                    const Job& job) {
    Request request = target.request;
    request.backward = false;
    const Result own = executor_.compute(request, estimate, job);
    const Tensor present = own.values.converted(DType::Float64);
    std::vector<AdditiveForm> forms;
    forms.reserve(present.size());
    for (Index at = 0; at < present.size(); ++at) {
        forms.emplace_back(own.signature.paths[at % own.signature.paths.size()], keeps_units(request.steps));
    }
    const Index draws = target.options.noise ? target.options.noise->draw_count() : 0;
    const Index pixels = std::max<Index>(estimate.size(), 1);
    const Index at_once = std::max<Index>(power_of_two(20) / pixels, 1);
    std::vector<double> noisy(forms.size());
    for (Index first = 0; first < draws; first += at_once) {
        Tensor sums = target.draw_noise(seed, {first, std::min(at_once, draws - first)}, job);
        with_type(sums.dtype(), [&]<class T>(T) {
            for (Index at = 0; T & sum : sums.values<T>()) {
                sum += estimate.values<T>()[at++ % pixels];
            }
        });
        const Tensor entries = executor_.compute(request, sums, job).values.converted(DType::Float64);
        for (Index at = 0; at < entries.size(); ++at) {
            noisy[at % forms.size()] +=
                forms[at % forms.size()].of(entries.values<double>()[at]) / static_cast<double>(draws);
        }
    }
    Tensor wanted = target.distance.target.converted(DType::Float64);
    for (std::size_t at = 0; double& entry : wanted.values<double>()) {
        const AdditiveForm& form = forms[at];
        const double now = form.of(present.values<double>()[at]);
        entry = form.entry(form.of(entry) - (noisy[at] - now), now);
        ++at;
    }
    return {wanted.converted(request.dtype), target.distance.metrics};
}

}  // namespace scatterscope
