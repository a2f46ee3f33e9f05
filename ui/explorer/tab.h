#pragma once

#include <QFlags>
#include <QString>

#include "engine/core/uncopyable.h"
#include "ui/document/view.h"

namespace scatterscope::ui {

class Camera;

/// What a widget that is one of the window's tabs says of itself.
class Tab : public Interface {
public:
    /// The shared parts of the window that act on it.
    enum Control : std::uint8_t {
        Pages = 1,
        Channels = 2,
        Steps = 4,
        Colours = 8,
        Sections = 16,
        Timings = 32,
        Inspection = 64
    };
    using Controls = QFlags<Control>;
    /// What it shows, which a figure must wait for, and names in its caption.
    enum class Subject : std::uint8_t {
        Result,
        Excerpt,
        PinnedAndResult,
        Images,
        Classes,
        Filters,
        Runs,
        Answers
    };

    Tab(TabId identity, QString words, Subject shown, Controls used = {})
        : id(identity), menu_text(std::move(words)), subject_(shown), controls_(used) {}
    [[nodiscard]] virtual Subject subject() const { return subject_; }
    [[nodiscard]] virtual Controls controls() const { return controls_; }
    /// The page of docs/, and any section of it, that Help opens while it is in front.
    [[nodiscard]] virtual QString manual_page() const { return "window.md#tabs"; }
    /// Null if it looks through the input's.
    [[nodiscard]] virtual Camera* own_camera() const { return nullptr; }

    const TabId id;
    const QString menu_text;  ///< Its title, with & before the letter that chooses it.

private:
    Subject subject_;
    Controls controls_;
};

Q_DECLARE_OPERATORS_FOR_FLAGS(Tab::Controls)

}  // namespace scatterscope::ui
