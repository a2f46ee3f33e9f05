#pragma once

#include <array>
#include <cstdint>
#include <set>

namespace scatterscope::ui {

enum class Theme : std::uint8_t { System, Light, Dark };

/// The parts of the window that fold away.
enum class Pane : std::uint8_t { Settings, Inspector, Details, Contrast, Timings };

// In the order of the enumerators.
inline constexpr std::array theme_names{"system", "light", "dark"};
inline constexpr std::array pane_names{"settings", "inspector", "details", "contrast", "timings"};

/// How figures are exported.
struct FigureStyle {
    static constexpr std::array width_limits{40.0, 420.0};
    static constexpr std::array font_limits{4.0, 24.0};
    static constexpr std::array dpi_limits{72.0, 1200.0};

    double width_mm = 183;
    double font_points = 8;
    double dpi = 300;
    bool dark = false;
    bool caption = true;

    bool operator==(const FigureStyle&) const = default;
};

/// What belongs to the user and not to a document.
struct Preferences {
    Theme theme = Theme::System;
    std::set<Pane> open_panes{Pane::Settings, Pane::Inspector};
    FigureStyle figure;

    bool operator==(const Preferences&) const = default;
};

}  // namespace scatterscope::ui
