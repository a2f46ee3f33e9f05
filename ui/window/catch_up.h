#pragma once

#include <QAbstractSpinBox>

#include "ui/explorer/tab.h"
#include "ui/window/prompts.h"
#include "ui/window/tab_area.h"
#include "ui/window/workbench.h"

namespace scatterscope::ui {

/// Runs an action once what it takes is of the current settings, which are computed even with Live off. If
/// they cannot be, or if the action throws, the user is told.
class CatchUp {
public:
    using Action = std::function<void()>;

    CatchUp(Workbench& bench, Prompts& prompts) : bench_(bench), prompts_(prompts) {}

    /// A number that has been typed counts, even before Enter.
    void commit_typing() const {
        if (auto* const box = qobject_cast<QAbstractSpinBox*>(prompts_.window().focusWidget())) {
            box->interpretText();
        }
    }

    void with_image(const Action& action) const {
        commit_typing();
        prompts_.wait_while(
            "Reading the image…", [this] { return bench_.library.runner().busy(); },
            [this, action] { bench_.messages.attempt(action); });
    }

    void with_result(const Action& action) const {
        with_computed(bench_.preview.runner(), [this] { return bench_.preview.outdated(); }, action);
    }

    [[nodiscard]] const Tab& tab() const {
        return prompts_.window().findChild<TabArea*>()->tab(bench_.view.tab());
    }

    /// For whatever the current tab shows.
    void with_view(const Action& action) const {
        const Tab::Subject subject = tab().subject();
        const auto is_drawing = [this] {
            const auto is_behind = [](const OutcomeView* each) { return each->isVisible() && each->busy(); };
            return bench_.preview.outcome() &&
                   std::ranges::any_of(prompts_.window().findChildren<OutcomeView*>(), is_behind);
        };
        const auto once_drawn = [=, this] {
            prompts_.wait_while("Drawing the view…", is_drawing,
                                [this, action] { bench_.messages.attempt(action); });
        };
        if (subject == Tab::Subject::Runs || subject == Tab::Subject::Filters ||
            subject == Tab::Subject::Answers) {  // They show no result.
            with_image(once_drawn);
        } else if (subject == Tab::Subject::Classes) {
            Study& study = bench_.study;
            with_computed(
                study.runner, [&study] { return study.outdated() || study.runner.busy(); },
                [=, this, &study] {
                    if (!study.is_table()) {
                        std::ignore = bench_.document.request_for_folder(
                            study.sample());  // It refuses what the study could not follow.
                    }
                    once_drawn();
                });
        } else {
            with_result(once_drawn);
        }
    }

private:
    /// `runner` is the one that computes what is `outdated`.
    void with_computed(const TaskRunner& runner, const std::function<bool()>& outdated,
                       const Action& action) const {
        with_image([=, this, &runner] {
            // A data set does not hear of edits while Live is off, so the preview speaks for it too.
            if (bench_.preview.outdated() ? !bench_.preview.runner().busy() : outdated() && !runner.busy()) {
                bench_.run();
            }
            prompts_.wait_while(
                "Computing the current settings…",
                [=, this, &runner] { return outdated() && (runner.busy() || bench_.timing()); },
                [=, this] {
                    if (outdated()) {
                        emit bench_.messages.error(
                            "Nothing was exported or copied, because these settings cannot be computed.");
                    } else {
                        bench_.messages.attempt(action);
                    }
                });
        });
    }

    Workbench& bench_;
    Prompts& prompts_;
};

}  // namespace scatterscope::ui
