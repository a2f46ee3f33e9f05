#include "ui/window/catch_up.h"

#include <QAbstractSpinBox>

#include "ui/synthesis/synthesis_page.h"

namespace scatterscope::ui {

void CatchUp::commit_typing() const {
    if (auto* const box = qobject_cast<QAbstractSpinBox*>(prompts_.window().focusWidget())) {
        box->interpretText();
    }
}

void CatchUp::with_image(const Action& action) const {
    commit_typing();
    prompts_.wait_while(
        "Reading the image…", [this] { return bench_.library.runner().busy(); },
        [this, action] { bench_.attempt(action); });
}

void CatchUp::with_result(const Action& action) const {
    with_computed(bench_.preview.runner(), [this] { return bench_.preview.outdated(); }, action);
}

void CatchUp::with_view(const Action& action) const {
    const QString& tab = bench_.view.tab();
    const auto is_drawing = [this] {
        const auto is_behind = [this](Page* page) {
            if (!page->isVisible()) {
                return false;
            }
            const bool busy = page->busy();
            const auto* const synthesis = dynamic_cast<SynthesisPage*>(page);
            return busy ||
                   (synthesis != nullptr && bench_.synthesizing.busy() && !synthesis->live().started());
        };
        return bench_.preview.outcome() &&
               std::ranges::any_of(prompts_.window().findChildren<Page*>(), is_behind);
    };
    const auto once_drawn = [=, this] {
        prompts_.wait_while("Drawing the view…", is_drawing, [this, action] { bench_.attempt(action); });
    };
    if (tab == "Profiler" || tab == "Filters") {  // They show no result.
        with_image(once_drawn);
    } else if (tab == "Data set" || (tab == "Summaries" && bench_.study.is_open())) {
        Study& study = bench_.study;
        with_computed(
            study.runner, [&study] { return study.outdated() || study.runner.busy(); },
            [=, this, &study] {
                if (!study.is_table()) {
                    std::ignore =
                        bench_.document.request_for_folder();  // It refuses what the study could not follow.
                }
                once_drawn();
            });
    } else {
        with_result(once_drawn);
    }
}

void CatchUp::with_computed(const TaskRunner& runner, const std::function<bool()>& outdated,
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
                    emit bench_.error_message(
                        "Nothing was exported or copied, because these settings cannot be computed.");
                } else {
                    bench_.attempt(action);
                }
            });
    });
}

}  // namespace scatterscope::ui
