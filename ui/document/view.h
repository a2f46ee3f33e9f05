#pragma once

#include <QObject>
#include <QPointF>
#include <QRectF>
#include <optional>
#include <string>
#include <utility>

#include "engine/render/contrast.h"
#include "ui/document/harmonic_choice.h"
#include "ui/document/preferences.h"

namespace scatterscope::ui {

enum class TabId : std::uint8_t {
    Coefficients,
    Filters,
    Disk,
    Summaries,
    Compare,
    Profiler,
    DataSet,
    Synthesis,
    Predict,
    Paint
};
/// As documents save them, in the order of the enumerators. They stay when a tab's title changes.
inline constexpr std::array tab_ids{"Coefficients", "Filters",  "Disk",      "Summaries", "Compare",
                                    "Profiler",     "Data set", "Synthesis", "Predict",   "Paint"};

/// How a result is looked at. None of it changes what is computed.
struct ViewSettings {
    Index batch_index = 0;
    Index channel = 0;
    std::string map = "S1_j1_l3";  ///< The current one, by a name that outlasts a change of J or L.
    ColourMap colours = ColourMap::Viridis;
    bool by_order = true;  ///< Whether the maps of one order share their limits.
    Contrast maps{.fixed = {0, 0.05}};
    Contrast input;
    bool log_axes = false;  ///< Of the summaries.
    bool overlay = true;
    bool modulus = false;
    double band = 0;  ///< The frequency of a signal's chosen band. With 0, it is the strongest.
    HarmonicChoice harmonic;

    bool operator==(const ViewSettings&) const = default;
};

/// What all the tabs share: the settings, the preferences, the tab in front, and the point under the cursor.
class View : public QObject {
    Q_OBJECT

public:
    [[nodiscard]] const ViewSettings& settings() const { return settings_; }

    void set_settings(const ViewSettings& settings) {
        if (const ViewSettings before = std::exchange(settings_, settings); before != settings_) {
            emit changed(before);
        }
    }

    template <class T>
    void set(T ViewSettings::* member, std::type_identity_t<T> value) {
        ViewSettings settings = settings_;
        settings.*member = std::move(value);
        set_settings(settings);
    }

    [[nodiscard]] const Preferences& preferences() const { return preferences_; }

    void set_preferences(Preferences preferences) {
        if (std::exchange(preferences_, std::move(preferences)) != preferences_) {
            emit preferences_changed();
        }
    }

    [[nodiscard]] bool is_open(Pane pane) const { return preferences_.open_panes.contains(pane); }

    void set_open(Pane pane, bool open) {
        Preferences preferences = preferences_;
        open ? void(preferences.open_panes.insert(pane)) : void(preferences.open_panes.erase(pane));
        set_preferences(std::move(preferences));
    }

    [[nodiscard]] TabId tab() const { return tab_; }

    void set_tab(TabId tab) {
        if (std::exchange(tab_, tab) != tab) {
            emit tab_changed();
        }
        set_at_start(false);
    }

    /// Whether the start screen stands in for the tabs.
    [[nodiscard]] bool at_start() const { return at_start_; }

    void set_at_start(bool at_start) {
        if (std::exchange(at_start_, at_start) != at_start) {
            emit at_start_changed();
        }
    }

    /// In the input's pixels, with (0, 0) at the centre of the first.
    [[nodiscard]] const std::optional<QPointF>& cursor() const { return cursor_; }

    void set_cursor(const std::optional<QPointF>& cursor) {
        if (std::exchange(cursor_, cursor) != cursor) {
            emit cursor_moved();
        }
    }

    /// What the picture of the input shows of it, in its pixels. Null stands for all of it.
    QRectF visible;

signals:
    void changed(const scatterscope::ui::ViewSettings& before);
    void preferences_changed();
    void tab_changed();
    void at_start_changed();
    void cursor_moved();
    void actual_size_wanted();

    /// The first wavelet of a scale or, for −1, the low-pass.
    void filter_wanted(scatterscope::Index scale);

    /// What is under the cursor, in words.
    void readout(const QString& text);

private:
    ViewSettings settings_;
    Preferences preferences_;
    TabId tab_ = TabId::Coefficients;
    bool at_start_ = false;
    std::optional<QPointF> cursor_;
};

}  // namespace scatterscope::ui
