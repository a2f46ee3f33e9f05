#pragma once

#include <optional>

#include "engine/synthesis/gaps.h"
#include "engine/synthesis/noise_correction.h"
#include "engine/synthesis/objective.h"
#include "engine/synthesis/target.h"

namespace scatterscope {

constexpr Index default_iterations = 200;
constexpr Index default_denoising_iterations = 100;
constexpr Index most_iterations = 1'000'000;

/// `Stalled` means that no step lowers the loss any more.
enum class Ending : std::uint8_t { Finished, Stalled, Stopped, NotFinite };

/// In the order of the enumerators.
inline constexpr std::array ending_names{"finished", "stalled", "stopped", "not finite"};

/// One image on its way. It is always the best so far, and finite except in the holes of data that is losing
/// its noise. Copies share the pixels.
struct Synthesis {
    [[nodiscard]] Index iterations() const { return std::ssize(losses) - 1; }

    /// As in "stopped after 12 iterations; the best image so far is kept".
    [[nodiscard]] std::string ending_in_words() const;

    std::uint32_t seed = 0;
    std::shared_ptr<const Tensor> image;  ///< A batch of one.
    std::shared_ptr<const Tensor> start;  ///< The components that filled gaps are held near.
    std::vector<double> losses;           ///< At the start, and after each iteration.
    std::optional<double> psnr_db;        ///< For the reconstruction of one image.
    Index evaluations = 0;
    std::vector<Index> resumed_at;  ///< Iterations after which it went on without the optimiser's memory.
    Ending ending = Ending::Stopped;
};

/// Makes images whose output is near a target's. It serves one thread at a time.
class Synthesizer {
public:
    /// Is told of each iteration. It may throw `Cancelled`.
    using Observer = std::function<void(const Synthesis&)>;

    /// `size` is a texture's rows and columns, or empty for the first original's. `kept_images` is how many
    /// results the caller will hold, which count against the memory limit.
    Synthesizer(SynthesisTarget target, const Shape& size, Index kept_images, const Job& job);

    [[nodiscard]] const SynthesisTarget& target() const { return target_; }

    /// Of white noise with the originals' mean and variance, to measure other losses by.
    [[nodiscard]] double white_noise_loss() const { return white_noise_loss_; }

    /// The image to start from, with its loss.
    [[nodiscard]] Synthesis start(std::uint32_t seed, const Job& job);

    /// Goes on until it has had `iterations` in all. Stopping the job is one of its endings, and throws
    /// nothing.
    void improve(Synthesis& synthesis, Index iterations, const Job& job, const Observer& observe = {});

private:
    [[nodiscard]] Tensor starting_image(std::uint32_t seed, const Job& job) const;
    /// While noise is removed, the target follows the estimate.
    void correct_for_noise(const Synthesis& synthesis, const Job& job);
    double loss_of(const Tensor& components, const Job& job);
    void accept(Synthesis& synthesis, const Tensor& components, double loss) const;
    void descend(Synthesis& synthesis, Index iterations, const Job& job, const Observer& observe);

    SynthesisTarget target_;
    Shape shape_;  ///< Of the components.
    Objective objective_;
    Shape free_;  ///< The components' values that the optimiser may change.
    std::optional<Gaps> gaps_;
    NoiseCorrection correction_;
    std::shared_ptr<const Tensor> corrected_for_;
    double white_noise_loss_;
};

}  // namespace scatterscope
