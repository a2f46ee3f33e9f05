#pragma once

#include <array>
#include <optional>

#include "engine/steps/step.h"

namespace scatterscope::ui {

/// Each has its own steps, tabs and words. The values are their numbers of axes of space.
enum class InputKind : std::uint8_t { Signal = 1, Image, Volume };
inline constexpr std::array input_kinds{InputKind::Signal, InputKind::Image, InputKind::Volume};

constexpr Index space_axes_of(InputKind kind) {
    return static_cast<Index>(kind);
}

template <class T>
struct ForEachKind {
    T signal{};
    T image{};
    T volume{};

    [[nodiscard]] constexpr const T& operator[](InputKind kind) const {
        return *std::array{&signal, &image, &volume}[space_axes_of(kind) - 1];
    }
    [[nodiscard]] constexpr T& operator[](InputKind kind) {
        return *std::array{&signal, &image, &volume}[space_axes_of(kind) - 1];
    }

    bool operator==(const ForEachKind&) const = default;
};

/// Of an input. One that is not known yet counts as an image.
inline InputKind kind_of(const Shape& input) {
    return input.size() == 3 || input.size() == 5 ? static_cast<InputKind>(input.size() - 2)
                                                  : InputKind::Image;
}

inline InputKind kind_of(const Signature& input) {
    return kind_of(input.shape());
}

inline bool has_dims(const Step& step) {
    return std::ranges::count(step.definition->parameters, "dims", &Parameter::key) > 0;
}

/// Nothing if they would take several kinds.
inline std::optional<InputKind> kind_taken_by(const std::vector<Step>& steps) {
    std::optional<InputKind> kind;
    for (const Step& step : steps) {
        if (step.definition->space_axes > 0) {
            return static_cast<InputKind>(step.definition->space_axes);
        }
        if (has_dims(step) && step.settings.get<Index>("dims") == space_axes_of(InputKind::Volume)) {
            kind = InputKind::Volume;
        }
    }
    return kind;
}

/// Of what a model or a table was made from.
inline InputKind kind_of(const std::vector<Step>& steps) {
    return kind_taken_by(steps).value_or(InputKind::Image);
}

}  // namespace scatterscope::ui
