#pragma once

#include "engine/core/installation.h"
#include "engine/core/uncopyable.h"
#include "engine/io/input.h"

namespace scatterscope {

/// A rate that was found from a column of times is only as exact as their digits.
inline bool same_rate(double one, double other) {
    return std::abs(one - other) <= 1e-3 * std::min(one, other);
}

/// An open recording, at the sample rate that its options ask for. Refusals call the file "it".
class SoundReader : public Interface {
public:
    /// Some samples of each channel, or else all. It is quick where each stretch starts within the last or
    /// after it. `whole` has the shape of all.
    virtual Image read(const std::optional<Interval>& samples) = 0;
};

/// libsndfile and libsoxr, in a module that is loaded at first use.
class SoundLibrary : public Interface {
public:
    /// A file that is cut short is refused here, or by the read that finds it.
    [[nodiscard]] virtual std::unique_ptr<SoundReader> open(const std::filesystem::path& path,
                                                            const InputOptions& options) const = 0;

    /// To the options' rate.
    [[nodiscard]] virtual Tensor resampled(const Tensor& samples, double rate,
                                           const InputOptions& options) const = 0;

    /// Of the first item of a batch, in float32, so that nothing is clipped.
    [[nodiscard]] virtual std::string wav(const Tensor& samples, double rate) const = 0;
};

}  // namespace scatterscope

/// The module's one entry point.
extern "C" const scatterscope::SoundLibrary* scatterscope_sound_library();

namespace scatterscope {

/// Refuses if the module cannot be loaded.
inline const SoundLibrary& sound_library() {
    static const SoundLibrary* const library = load_module<decltype(scatterscope_sound_library)>(
        "sound", "scatterscope_sound_library", "use .npy, because the module for sound did not load")();
    return *library;
}

}  // namespace scatterscope
