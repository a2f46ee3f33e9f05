#pragma once

#include <algorithm>
#include <bit>
#include <span>
#include <string>
#include <vector>

#include "engine/core/settings.h"
#include "engine/steps/scatter/cascade_work.h"
#include "engine/steps/signature.h"

namespace scatterscope {

enum class StepRole : std::uint8_t {
    Geometry,   ///< Changes the samples along axes of space.
    Pointwise,  ///< Changes each value by itself.
    Transform,  ///< Adds an axis of paths.
    Rival       ///< Is there for scattering to be timed against, and gives no maps.
};

enum class MaskPolicy : std::uint8_t {
    Refuses,
    Ignores,  ///< The holes stay where they are.
    Follows,  ///< The mask goes through the step too, and comes out as each pixel's missing share.
    Honours   ///< If it is global, its plan takes the mask and keeps the holes out of its means.
};

/// What a step is like with some settings, whatever its input.
struct StepTraits {
    bool linear = false;    ///< Its backward pass does not read its input.
    bool selects = false;   ///< Each output is one chosen input, whose index can be reported.
    bool global = false;    ///< It gives means over the whole of each plane.
    bool periodic = false;  ///< It wraps its input around.
    bool tiled = false;     ///< It asks to be computed in tiles.
    bool scatters_signals = false;
    bool scatters_volumes = false;
    bool couples_channels = false;  ///< It takes all the channels of an image at once, and gives one.
    Index path_count = 0;           ///< The least, if it depends on the channels.
    PathOrder cascade;              ///< Of the scattering of images.

    [[nodiscard]] bool scatters_images() const { return cascade.bank.scales > 0; }
    [[nodiscard]] bool scatters() const { return scatters_images() || scatters_signals || scatters_volumes; }
    /// Whether its paths are statistics that have no maps behind them.
    [[nodiscard]] bool lists_moments() const { return path_count > 0 && !scatters(); }
};

/// The largest J for which 2^J samples fit in `length`.
inline Index floor_log2(Index length) {
    return static_cast<Index>(std::bit_width(static_cast<std::uint64_t>(length))) - 1;
}

/// What a step means, for every back end. Callers ask this, and never which step it is.
struct StepDefinition {
    std::string name;
    std::string title;
    std::string help;
    StepRole role = StepRole::Geometry;
    Index space_axes = 0;  ///< 1 if it takes only signals, 2 only images, 3 only volumes, and 0 any.
    MaskPolicy masks = MaskPolicy::Refuses;
    bool trains = false;   ///< Its plan holds a whole batch, and its backward pass starts from a loss.
    bool resizes = false;  ///< As the first step, it only sets the size of the image.
    std::vector<Parameter> parameters;
    std::string starting_settings;  ///< What the window offers before the user has chosen.

    /// Refuses settings that do not fit the input.
    Signature (*output)(const Settings&, Signature input) = [](const Settings&, Signature input) {
        return input;
    };
    /// Floating-point operations by the count in docs/profiling.md, which no back end affects.
    double (*flops)(const Settings&, const Shape& input) = [](const Settings&, const Shape&) { return 0.0; };
    StepTraits (*traits)(const Settings&) = [](const Settings&) { return StepTraits(); };
    /// Of a transform whose output has `count`.
    std::vector<Path> (*paths)(const Settings&, Index count) = nullptr;
    CascadeWork (*work)(const Settings&, const Shape& input) = nullptr;  ///< Of scattering.
};

template <CascadeWork (*Work)(const Settings&, const Shape&)>
double flops_of_cascade(const Settings& settings, const Shape& input) {
    return Work(settings, input).flops() * static_cast<double>(input[0] * input[1]);
}

struct Step {
    const StepDefinition* definition;
    Settings settings = Settings(definition->parameters);

    /// As in "scatter:J=2,L=8,...", with every key that applies.
    [[nodiscard]] std::string text() const {
        const std::string assignments = settings.text();
        return assignments.empty() ? definition->name : definition->name + ":" + assignments;
    }

    [[nodiscard]] StepRole role() const { return definition->role; }
    [[nodiscard]] StepTraits traits() const { return definition->traits(settings); }
    [[nodiscard]] bool selects() const { return traits().selects; }

    [[nodiscard]] Step with(std::string_view key, Value value) const {
        Step changed = *this;
        changed.settings.set(key, std::move(value));
        return changed;
    }

    bool operator==(const Step&) const = default;
};

inline std::vector<std::string> step_texts(const std::vector<Step>& steps) {
    std::vector<std::string> texts;
    std::ranges::transform(steps, std::back_inserter(texts), &Step::text);
    return texts;
}

/// Of the first step that has this role, or else the number of steps.
inline Index position_of(StepRole role, const std::vector<Step>& steps) {
    return std::ranges::find(steps, role, &Step::role) - steps.begin();
}

/// Without a transform, it has no paths.
inline StepTraits transform_of(const std::vector<Step>& steps) {
    const Index position = position_of(StepRole::Transform, steps);
    return position < std::ssize(steps) ? steps[position].traits() : StepTraits();
}

/// Of what the steps' transform takes. Without one, it is images.
inline Index transformed_axes(const std::vector<Step>& steps) {
    const Index position = position_of(StepRole::Transform, steps);
    return position < std::ssize(steps) ? steps[position].definition->space_axes : 2;
}

/// Whether the transform's values reach the output in their own units, as ratios and logarithms of them need.
inline bool keeps_units(const std::vector<Step>& steps) {
    const auto after = std::span(steps).subspan(position_of(StepRole::Transform, steps));
    return std::ranges::count(after, StepRole::Pointwise, &Step::role) == 0;
}

inline bool starts_with_resize(const std::vector<Step>& steps) {
    return !steps.empty() && steps.front().definition->resizes;
}

inline bool ends_in_network(const std::vector<Step>& steps) {
    return !steps.empty() && steps.back().definition->trains;
}

}  // namespace scatterscope
