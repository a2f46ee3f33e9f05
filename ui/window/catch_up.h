#pragma once

#include "ui/explorer/tab.h"
#include "ui/window/prompts.h"
#include "ui/window/workbench.h"

namespace scatterscope::ui {

/// Runs an action once what it takes is of the current settings, which are computed even with Live off. If
/// they cannot be, or if the action throws, the user is told.
class CatchUp {
public:
    using Action = std::function<void()>;

    CatchUp(Workbench& bench, Prompts& prompts) : bench_(bench), prompts_(prompts) {}

    /// A number that has been typed counts, even before Enter.
    void commit_typing() const;

    void with_image(const Action& action) const;
    void with_result(const Action& action) const;

    [[nodiscard]] const Tab& tab() const;
    /// For whatever the current tab shows.
    void with_view(const Action& action) const;

private:
    /// `runner` is the one that computes what is `outdated`.
    void with_computed(const TaskRunner& runner, const std::function<bool()>& outdated,
                       const Action& action) const;

    Workbench& bench_;
    Prompts& prompts_;
};

}  // namespace scatterscope::ui
