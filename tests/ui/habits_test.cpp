#include <QAbstractSpinBox>
#include <QApplication>
#include <QClipboard>
#include <regex>

#include "engine/io/input.h"
#include "engine/io/npy.h"
#include "tests/ui/window_fixture.h"
#include "ui/explorer/tabs.h"
#include "ui/window/figure_record.h"

namespace scatterscope::test {
namespace {

using testing::HasSubstr;

TEST_F(Window, UndoAndRedoRestoreSettingsAndTheirControls) {
    open_small();
    const Request first = result().request;
    type("scatter/J", "2");
    press("Alt+1");
    press("Ctrl+Z");
    press("Ctrl+Z");
    wait_for_result();
    EXPECT_EQ(result().request, first);
    press("Ctrl+Shift+Z");
    type("scatter/L", "4");
    wait_for_result();
    EXPECT_THAT(step_texts(result().request.steps),
                testing::ElementsAre(HasSubstr("size=40x56"), HasSubstr("J=2,L=4")));
}

TEST_F(Window, UndoTakesBackTheLastEditEvenFromInsideAnotherNumberBox) {
    open_small();
    type("scatter/L", "4");
    type("scatter/J", "2");
    auto* const box = find("scatter/L").findChild<QAbstractSpinBox*>();
    press("F5");
    box->setFocus();
    QTest::keyClick(window->windowHandle(), Qt::Key_Z, Qt::ControlModifier);
    wait_for_result();
    EXPECT_THAT(step_texts(result().request.steps).back(), HasSubstr("J=3,L=4"));
}

TEST_F(Window, SummariesExportTogetherAndARightClickOffersOne) {
    open_small();
    show_tab("Summaries");
    wait_for_result();
    QWidget& chart = find("s22");
    press("Ctrl+C");
    const QImage together = QApplication::clipboard()->image();
    QTest::mouseClick(window->windowHandle(), Qt::RightButton, {},
                      chart.mapTo(window.get(), chart.rect().center()));
    ASSERT_NE(QApplication::activePopupWidget(), nullptr);
    QApplication::activePopupWidget()->actions().back()->trigger();
    const auto printed = [&](QWidget* figure) {
        return ui::PrintedFigure(*ui::figure_around(figure), {}, {},
                                 ui::record_of(window->bench(), find<ui::Tab>("Summaries")))
            .image(0);
    };
    EXPECT_EQ(together, printed(chart.parentWidget()));
    EXPECT_EQ(QApplication::clipboard()->image(), printed(&chart));
}

TEST_F(Window, WithoutLiveAnEditOnlyForecastsUntilRunIsPressed) {
    open_small();
    press("Ctrl+Shift+L");
    type("scatter/J", "1");
    EXPECT_THAT(visible_text("forecast"), HasMatch("1 × 3 × 9 × 20 × 28, with about [0-9.]+ [kM]B"));
    EXPECT_FALSE(window->bench().preview.runner().busy());
    press("F5");
    wait_for_result();
    EXPECT_EQ(result().values.shape()[2], 9);
}

TEST_F(Window, TheCopiedCommandWritesTheSameBytesWhateverTheFileIsCalled) {
    const std::string name = "-it's $(a) `b`; c";
    open({qt(folder.write(name + ".npy", random_tensor({3, 16, 24}, DType::Float32, 1)))});
    choose("image/colour", "grey");
    wait_for_result();
    press("Ctrl+Shift+C");
    if (!run_copied_command()) {
        GTEST_SKIP() << "there is no POSIX shell";
    }
    EXPECT_TRUE(same_bits(read_npy(folder / (name + "-coefficients.npy"), DType::Float32), result().values));
}

TEST_F(Window, TheCopiedPythonComputesTheSameBytesWhateverTheFileIsCalled) {
    if (!os::names_are_bytes) {
        GTEST_SKIP() << "this system allows no such name";
    }
    open({qt(folder.write("it's \"é\" \\n\n%1.npy", random_tensor({3, 16, 24}, DType::Float32, 1)))});
    choose("image/colour", "grey");
    wait_for_result();
    press("Ctrl+Shift+Y");
    const QString code = QApplication::clipboard()->text();
    EXPECT_THAT(code.toStdString(), testing::HasSubstr(R"(/it's \"é\" \\n\x0a%1.npy", colour="grey"))"));
    const QString interpreter = qEnvironmentVariable("SCATTERSCOPE_PYTHON");
    if (interpreter.isEmpty()) {
        GTEST_SKIP() << "set SCATTERSCOPE_PYTHON to a Python that has the package, as ./dev test does";
    }
    std::ignore = run_in_folder(interpreter, {"-c", code + "import numpy; numpy.save('result.npy', result)"});
    EXPECT_TRUE(same_bits(read_npy(folder / "result.npy", DType::Float32), result().values));
}

TEST_F(Window, PastesAnImage) {
    open_small();
    QImage image(24, 16, QImage::Format_RGB32);
    image.fill(Qt::red);
    QApplication::clipboard()->setImage(image);
    press("Ctrl+V");
    wait_for_result();
    EXPECT_EQ(window->bench().library.current()->values.shape(), (Shape{1, 3, 16, 24}));
}

TEST_F(Window, ReloadsAFileEachTimeItIsReplaced) {
    open_small({"scatter:J=1"});
    for (const std::uint32_t seed : {7, 8}) {
        const Tensor next = random_tensor({1, 3, 40, 56}, DType::Float32, seed);
        folder.write("small.npy", next);
        wait_until([&] { return same_bits(window->bench().preview.outcome()->image->values, next); });
    }
}

TEST_F(Window, ComesBackAsItWasLeft) {
    open_small();
    type("resize/size/rows", "32");
    type("scatter/J", "2");
    choose("colours", "magma");
    show_tab("Disk");
    wait_for_result();
    const Request request = result().request;
    press("Alt+Shift+3");
    press("F8");
    press("Ctrl+Q");
    QApplication::setPalette({});
    open();
    EXPECT_LT(window->palette().color(QPalette::Window).lightness(), 64);
    EXPECT_FALSE(find("inspector").isVisible());
    press("Alt+Shift+1");
    wait_until([&] { return window->palette().color(QPalette::Window).lightness() > 192; });
    EXPECT_EQ(result().request, request);
    EXPECT_EQ(window->bench().library.current()->path, qt(folder / "small.npy"));
    EXPECT_EQ(window->bench().view.settings().colours, ColourMap::Magma);
    EXPECT_TRUE(find("Disk").isVisible());
}

TEST_F(Window, LeavesANewerReleasesStateAlone) {
    open_small();
    press("Ctrl+Q");
    const std::filesystem::path state = ui::native(ui::window_state_file());
    const std::string newer =
        std::regex_replace(read_file(state), std::regex("\"version\": 1"), "\"version\": 9");
    std::filesystem::copy(folder.write("newer", newer), state,
                          std::filesystem::copy_options::overwrite_existing);
    open({}, {"scatter:order=0"});
    EXPECT_THAT(visible_text("file_message"), HasSubstr("newer Scatterscope"));
    press("Ctrl+Q");
    EXPECT_EQ(read_file(state), newer);
}

TEST_F(Window, ADocumentOpensWholeAfterAnEditorAndReportsAMovedImage) {
    const QString gone = qt(folder.write("gone.npy", random_tensor({16, 16}, DType::Float32, 1)));
    const QString kept = qt(folder.write("kept.npy", random_tensor({24, 24}, DType::Float32, 1)));
    open({gone, kept}, {"pool:kernel=2x1", "resize:size=20,mode=nearest", "scatter:L=3"});
    choose("backend", "reference");
    click_tool("Contrast");
    wait_for_result();
    click_checkbox("by_order");
    choose("input_contrast/limits", "Percentiles");
    type("input_contrast/high", "97.5");
    choose("maps_contrast/stretch", "Asinh");
    QTest::keyClick(&find("maps_contrast/gamma"), Qt::Key_PageDown);
    wait_for_result();
    const ui::Document::State state = window->bench().document.state();
    const ui::ViewSettings view = window->bench().view.settings();
    save_with("Ctrl+Shift+S", folder / "work.json");
    folder.write("work.json", "\xEF\xBB\xBF" + std::regex_replace(read_file(folder / "work.json"),
                                                                  std::regex("\n"), "\r\n"));
    std::filesystem::remove(gone.toStdString());

    open_small();
    drop({qt(folder / "work.json")});
    wait_for_image(kept);
    EXPECT_THAT(visible_text("file_message"), HasSubstr("gone.npy has moved"));
    EXPECT_EQ(window->bench().document.state(), state);
    EXPECT_EQ(window->bench().view.settings(), view);
}

TEST_F(Window, ADocumentThatLacksAKindOfStepStillStopsAfterItsOwnLastStep) {
    open_small();
    drop({qt(folder.write("old.json", R"({"format": "scatterscope-document", "version": 1, "last_step": 0,
        "steps": [{"name": "scatter"}, {"name": "pool", "settings": {"kernel": "2"}}]})"))});
    wait_for_result();
    EXPECT_EQ(step_texts(result().request.steps), step_texts(parse_steps({"scatter"})));
}

TEST_F(Window, ExportsTheSelectionAndATiffReadsBackExactly) {
    open_small();
    auto& maps = find<ui::SheetView>("maps");
    QTest::keyClick(&maps, Qt::Key_Right, Qt::ShiftModifier);
    wait_for_result();
    std::filesystem::create_directory(folder / "some");
    save_with("Alt+Shift+T", folder / "some");
    EXPECT_THAT(folder.names("some"), testing::ElementsAre("c0_S1_j1_l3.tiff", "c0_S1_j1_l4.tiff"));
    EXPECT_TRUE(
        same_bits(read_input(folder / "some/c0_S1_j1_l4.tiff", {}), copy_of_plane(result().values, 13)));
    save_with("Alt+Shift+A", folder / "some.npy");
    EXPECT_TRUE(same_bits(copy_of_plane(read_npy(folder / "some.npy", DType::Float32), 1),
                          copy_of_plane(result().values, 13)));
    EXPECT_THAT(read_file(folder / "some.json"), HasSubstr("c0_S1_j1_l4"));
}

TEST_F(Window, TheSelectionOutlastsAChangeMadeInAnotherTab) {
    open_small();
    QTest::keyClick(&find("maps"), Qt::Key_Right, Qt::ShiftModifier);
    show_tab("Summaries");
    window->bench().view.set(&ui::ViewSettings::channel, 1);
    wait_for_result();
    std::filesystem::create_directory(folder / "some");
    save_with("Alt+Shift+T", folder / "some");
    EXPECT_THAT(folder.names("some"), testing::ElementsAre("c1_S1_j1_l3.tiff", "c1_S1_j1_l4.tiff"));

    window->bench().view.set(&ui::ViewSettings::map, "S0");
    EXPECT_THAT(find<ui::CoefficientTab>("Coefficients").selected_planes(),
                testing::ElementsAre(1 + 24 + 192));
}

TEST_F(Window, EveryTabCopiesAsAFigure) {
    open_small({"scatter:L=2"});
    drop({qt(std::string(version_1_files) + "/profile.json")});
    for (const char* const tab : {"Coefficients", "Filters", "Disk", "Summaries", "Compare", "Profiler",
                                  "Breakdown", "Timeline", "Two runs", "Sweep", "Charts"}) {
        show_tab(tab);
        wait_for_result();
        QApplication::clipboard()->clear();
        press("Ctrl+C");
        const QImage figure = QApplication::clipboard()->image();
        ASSERT_GT(figure.width(), 400) << tab;
        QImage blank = figure;
        blank.fill(figure.pixel(0, 0));
        EXPECT_NE(figure, blank) << tab;
    }
}

TEST_F(Window, SurvivesHundredsOfRandomActsAndEndsOnItsLastSettings) {
    open_small();
    Dice dice(2024);
    const auto number = [&](Index low, Index high) { return QString::number(dice.between(low, high)); };
    const auto type_if_enabled = [&](const QString& path, const QString& text) {
        if (find(path).isEnabled()) {
            type(path, text);
        }
    };
    const std::vector<std::function<void()>> acts{
        [&] { type_if_enabled("scatter/J", number(0, 6)); },
        [&] { type_if_enabled("scatter/L", number(1, 9)); },
        [&] { type_if_enabled("scatter/order", number(0, 3)); },
        [&] { type_if_enabled("resize/size/rows", number(1, 90)); },
        [&] { type_if_enabled("pool/kernel/rows", number(1, 4)); },
        [&] { click_checkbox(qt(dice.one_of({"pool", "scatter", "resize"}))); },
        [&] { choose("backend", qt(dice.one_of({"cpu", "reference"}))); },
        [&] { press("Ctrl+" + number(1, 6)); },
        [&] { press(qt(dice.one_of({"F5", "Esc", "Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z"}))); },
        [&] { press(qt(dice.one_of({"F6", "Esc", "Ctrl+B", "Ctrl+L", "Alt+1", "Ctrl+]", "Ctrl+["}))); },
        [&] { press(qt(dice.one_of({"F8", "Ctrl+H", "Ctrl+K", "Ctrl+T"}))); },
        [&] { window->bench().view.set(&ui::ViewSettings::modulus, dice.flip()); },
        [&] { QTest::qWait(static_cast<int>(dice.between(0, 40))); }};
    for (int act = 0; act < 600; ++act) {
        acts[dice.between(0, std::ssize(acts) - 1)]();
    }
    press("Esc");
    press("Alt+1");
    type("scatter/L", "5");
    press("Ctrl+1");
    wait_for_result();
    const Tensor input = read_input(folder / "small.npy", {});
    const Request last = window->bench().document.request(input.shape());
    EXPECT_TRUE(same_bits(result().values, run_steps(input, step_texts(last.steps), last.backend)));
    EXPECT_EQ(find<ui::SheetView>("maps").tiles().size(), 1U + 10 + 25);
}

}  // namespace
}  // namespace scatterscope::test
