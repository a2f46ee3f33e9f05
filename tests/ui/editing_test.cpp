#include <QAbstractSpinBox>
#include <QCheckBox>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>

#include "engine/io/input.h"
#include "tests/ui/window_fixture.h"
#include "ui/controls/settings_form.h"
#include "ui/viewer/image_view.h"

namespace scatterscope::test {
namespace {

using testing::HasSubstr;

TEST_F(Window, EveryControlReachesTheEngine) {
    open_small();
    type("resize/size/rows", "48");
    type("resize/size/columns", "36");
    choose("resize/mode", "cubic");
    click_checkbox("resize/antialias");
    type("scatter/J", "2");
    type("scatter/L", "3");
    type("scatter/order", "1");
    QTest::mouseClick(&find("scatter/more"), Qt::LeftButton);
    choose("scatter/border", "zero");
    click_checkbox("pool");
    choose("pool/mode", "avg");
    type("pool/kernel/rows", "3");
    choose("backend", "reference");
    wait_for_result();
    const std::vector<std::string> steps{"resize:size=48x36,mode=cubic",
                                         "scatter:J=2,L=3,order=1,border=zero", "pool:mode=avg,kernel=3"};
    EXPECT_EQ(step_texts(result().request.steps), step_texts(parse_steps(steps)));
    EXPECT_TRUE(
        same_bits(result().values, run_steps(read_input(folder / "small.npy", {}), steps, "reference")));
}

TEST_F(Window, EveryParameterHasAControl) {
    const auto expect_controls = [&](Index space_axes) {
        for (const StepDefinition* definition : step_definitions()) {
            const bool offered = definition->role != StepRole::Rival &&
                                 (definition->space_axes == 0 || definition->space_axes == space_axes);
            for (const Parameter& parameter : offered ? definition->parameters : std::vector<Parameter>()) {
                const bool is_fixed = parameter.key == "dims" && space_axes == 1;  // A signal has one.
                EXPECT_EQ(
                    find(qt(definition->name)).findChild<ui::ParameterEditor*>(qt(parameter.key)) == nullptr,
                    is_fixed)
                    << definition->name << "." << parameter.key;
            }
        }
    };
    open_small();
    expect_controls(2);
    open({qt(folder.write("signal.npy", random_tensor({500}, DType::Float32, 1)))});
    expect_controls(1);
    open({qt(folder.write("volume.npy", random_tensor({1, 1, 8, 8, 8}, DType::Float32, 1)))});
    expect_controls(3);
}

TEST_F(Window, StepsFromTheCommandLineAreKeptInTheirOrder) {
    const std::vector<std::string> steps{"pool:kernel=2x1", "resize:scale=1.5,mode=nearest",
                                         "scatter:J=1,oversampling=1"};
    open_small(steps);
    EXPECT_EQ(step_texts(result().request.steps), step_texts(parse_steps(steps)));
}

TEST_F(Window, AControlThatDoesNotApplyIsDisabledAndIgnored) {
    open_small();
    choose("resize/mode", "nearest");
    wait_for_result();
    EXPECT_FALSE(find("resize/antialias").isEnabled());
    EXPECT_EQ(result().request.steps[0].text(), "resize:size=40x56,mode=nearest,dims=2");
}

TEST_F(Window, ABadValueIsExplainedBesideItsControlAndTheLastResultStays) {
    open_small();
    const auto before = window->bench().preview.outcome();
    type("scatter/J", "6");
    EXPECT_THAT(visible_text("scatter/J_error"), HasSubstr("J=6 is too large for a 40x56 image"));
    type("scatter/J", "0");
    EXPECT_THAT(visible_text("scatter/J_error"), HasSubstr("J must be a whole number from 1"));
    wait_until([&] { return !visible_text("outdated").empty(); });
    click_checkbox("pool");
    type("pool/kernel/rows", "9");
    type("scatter/J", "3");
    EXPECT_EQ(visible_text("scatter/J_error"), "");
    EXPECT_THAT(visible_text("pool/kernel_error"), HasSubstr("kernel=9 is larger than the 5x7 map"));
    EXPECT_EQ(window->bench().preview.outcome(), before);

    type("pool/kernel/rows", "2");
    wait_until([&] { return visible_text("outdated").empty(); });
    wait_for_result();
    EXPECT_EQ(result().values.shape(), (Shape{1, 3, 217, 2, 3}));
}

TEST_F(Window, AnOutputTooLargeToCountIsExplainedUnderItsOwnStep) {
    open_small({"scatter", "pool:size=1"});
    type("pool/size/rows", "1000000000");
    EXPECT_THAT(visible_text("pool/error"), HasSubstr("larger than any memory"));
    EXPECT_EQ(visible_text("scatter/error"), "");
}

TEST_F(Window, AFiveDigitSizeIsShownWholeInANarrowBox) {
    open_small({"resize:size=20"});
    press("Ctrl+Shift+L");
    QTest::mouseClick(&find("resize/more"), Qt::LeftButton);  // Its longer labels narrow the boxes.
    type("resize/size/rows", "20000");
    QCoreApplication::processEvents();
    for (const char* const path : {"resize/size/rows", "resize/size/columns"}) {
        const auto* const field = find(path).findChild<QLineEdit*>();
        EXPECT_EQ(field->text(), "20000") << path;
        EXPECT_GE(field->width(), field->fontMetrics().horizontalAdvance("20000") + 4) << path;
    }
    type("resize/size/rows", "20");
    EXPECT_EQ(find<QAbstractSpinBox>("resize/size/columns").buttonSymbols(), QAbstractSpinBox::UpDownArrows);
}

TEST_F(Window, AJobThatCannotFitInMemoryIsRefused) {
    open_small();
    type("resize/size/rows", "900000");
    type("resize/size/columns", "900000");
    wait_until([&] { return !visible_text("run_message").empty(); });
    EXPECT_THAT(visible_text("run_message"), HasSubstr("over the memory limit"));
    EXPECT_EQ(result().values.shape(), (Shape{1, 3, 217, 5, 7}));
}

/// A window whose engine is in the middle of a computation that takes many seconds.
class BusyWindow : public Window {
protected:
    void SetUp() override {
        open({qt(folder.write("batch.npy", random_tensor({200, 1, 16, 16}, DType::Float32, 1)))},
             {"resize:size=16", "scatter:J=4"});
        choose("backend", "reference");
        type("resize/size/rows", "400");
        wait_until([&] { return window->findChild<QProgressBar*>()->value() > 0; });
        ASSERT_TRUE(window->bench().preview.outdated());
        QObject::connect(&window->bench().preview, &ui::Preview::outcome_changed,
                         [this] { shown.push_back(result().values.rows()); });
    }

    std::vector<Index> shown;  ///< The rows of each result from then on.
};

TEST_F(BusyWindow, TheLatestEditWins) {
    type("resize/size/rows", "64");
    type("resize/size/rows", "32");
    wait_for_result();
    EXPECT_THAT(shown, testing::ElementsAre(2));
}

TEST_F(BusyWindow, StopKeepsTheLastResultAndRunResumes) {
    press("Esc");
    EXPECT_FALSE(window->findChild<QProgressBar*>()->isVisible());
    EXPECT_EQ(visible_text("run_message"), "");
    EXPECT_TRUE(window->bench().preview.outdated());
    EXPECT_TRUE(shown.empty());
    press("F5");
    EXPECT_TRUE(window->findChild<QProgressBar*>()->isVisible());
}

TEST_F(BusyWindow, ClosingEndsTheRun) {
    press("Ctrl+Q");
    EXPECT_FALSE(window->isVisible());
    window.reset();
    QTest::qWait(20);
    EXPECT_TRUE(shown.empty());
}

TEST_F(Window, AnAutomaticSizeIsThatOfTheImageInHandWhateverIsUndone) {
    open_small();
    type("scatter/J", "2");
    const QString wide = qt(folder.write("wide.npy", random_tensor({24, 90}, DType::Float32, 2)));
    drop({wide});
    wait_for_image(wide);
    press("Ctrl+Z");
    wait_for_result();
    EXPECT_EQ(result().signature.lengths(Axis::Role::Space), (Shape{3, 11}));
    EXPECT_EQ(find<QAbstractSpinBox>("resize/size/columns").text(), "90");

    folder.write("wide.npy", random_tensor({64, 16}, DType::Float32, 2));
    wait_until([&] { return window->bench().preview.outcome()->image->values.rows() == 64; });
    EXPECT_EQ(result().signature.lengths(Axis::Role::Space), (Shape{8, 2}));
}

TEST_F(Window, ATypedSizeStaysUntilItIsMadeAutomatic) {
    open_small();
    type("resize/size/rows", "520");
    EXPECT_FALSE(find<QCheckBox>("resize/automatic").isChecked());
    const QString wide = qt(folder.write("wide.npy", random_tensor({24, 90}, DType::Float32, 2)));
    drop({wide});
    wait_for_image(wide);
    EXPECT_EQ(result().request.steps[0].settings.get<Sizes>("size"), (Sizes{520, 56}));
    click_checkbox("resize/automatic");
    wait_for_result();
    EXPECT_EQ(result().request.steps[0].settings.get<Sizes>("size"), (Sizes{24, 90}));
}

TEST_F(Window, UndoTakesBackAStrokeOfTheMaskAndAReadingOptionInTheirTurn) {
    open_small();
    type("scatter/L", "3");
    choose("image/colour", "grey");
    wait_until([&] { return result().values.shape()[1] == 1; });
    press("Ctrl+Shift+M");
    wait_for_result();
    auto* const input = find("inspector/input").findChild<ui::ImageView*>();
    QTest::mouseClick(input, Qt::LeftButton, {}, input->transform().map(QPoint(8, 8)));
    wait_until([&] { return result().request.masked; });
    press("Ctrl+Z");
    wait_until([&] { return !result().request.masked; });
    EXPECT_EQ(result().values.shape()[1], 1);
    press("Ctrl+Z");
    wait_until([&] { return result().values.shape()[1] == 3; });
    EXPECT_EQ(result().request.steps[1].settings.get<Index>("L"), 3);
    press("Ctrl+Shift+Z");
    press("Ctrl+Shift+Z");
    wait_until([&] { return result().request.masked; });
}

TEST_F(Window, ARefusalOffersItsRemedyAndAResultBringsItsWarning) {
    open_small({"scatter:J=2,L=2,average=global"});
    Tensor holed = random_tensor({40, 40}, DType::Float32, 2);
    holed.values<float>()[45] = NAN;
    const QString path = qt(folder.write("holed.npy", holed));
    drop({path});
    wait_until([&] { return !visible_text("file_message").empty(); });
    EXPECT_THAT(visible_text("file_message"), HasSubstr("choose Non-finite: mask, zero"));
    EXPECT_EQ(find<QPushButton>("file_message/remedy").text(), "Non-finite: mask");
    QTest::mouseClick(&find("file_message/remedy"), Qt::LeftButton);
    wait_for_image(path);
    EXPECT_TRUE(result().request.masked);
    EXPECT_EQ(visible_text("file_message"), "");

    choose("image/non_finite", "mean");
    wait_until([&] { return !visible_text("warning_message").empty(); });
    EXPECT_THAT(visible_text("warning_message"), HasSubstr("holes that were filled"));
}

TEST_F(Window, AResultIsOutdatedWhileItsFileCannotBeReadAgain) {
    open_small();
    folder.write("small.npy", random_tensor({5, 32, 32}, DType::Float32, 2));
    wait_until([&] { return !visible_text("file_message").empty(); });
    EXPECT_TRUE(window->bench().preview.outdated());
    press("F5");
    wait_until([&] { return !visible_text("file_message").empty(); });
    EXPECT_TRUE(window->bench().preview.outdated());
    EXPECT_EQ(find<QPushButton>("file_message/remedy").text(), "bhw: batch, height, width");
    QTest::mouseClick(&find("file_message/remedy"), Qt::LeftButton);
    wait_for_result();
    EXPECT_EQ(result().values.shape()[0], 5);
}

TEST_F(Window, ALargeImageDoesNotSwitchOnAResizeThatTheUserSwitchedOff) {
    open_small({"resize:size=16", "scatter:J=1,L=1"});
    window->bench().document.use_full_resolution();
    const QString large = qt(folder.write("large.npy", random_tensor({16, 600}, DType::Float32, 2)));
    drop({large});
    wait_for_image(large);
    EXPECT_EQ(result().signature.lengths(Axis::Role::Space), (Shape{8, 300}));
}

TEST_F(Window, TheRemedyOfAStepSetsItsKey) {
    open({qt(folder.write("field.npy", random_tensor({32, 32}, DType::Float32, 2)))}, {"scatter:J=5,L=1"});
    choose("image/non_finite", "mask");
    wait_until([&] { return !visible_text("run_message").empty(); });
    QTest::mouseClick(&find("run_message/remedy"), Qt::LeftButton);
    wait_until([&] { return result().request.masked; });
    EXPECT_TRUE(result().request.steps[0].traits().global);
}

}  // namespace
}  // namespace scatterscope::test
