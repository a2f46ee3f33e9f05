#include <QApplication>
#include <QComboBox>
#include <QInputDialog>
#include <QLabel>
#include <QMimeData>
#include <QStatusBar>
#include <QWindow>
#include <cmath>

#include "engine/io/npy.h"
#include "tests/ui/window_fixture.h"
#include "ui/document/copied_code.h"
#include "ui/viewer/image_view.h"

namespace scatterscope::test {
namespace {

using testing::HasSubstr;

TEST_F(Window, ALargePhotographStartsReducedAndSaysSo) {
    open_small({"scatter:order=0"});
    const QString large = qt(folder.write("large.npy", random_tensor({1200, 900}, DType::Float32, 1)));
    press("Ctrl+O");
    answer_dialog(large.toStdString());
    wait_for_image(large);
    EXPECT_THAT(result().request.steps[0].text(), HasSubstr("size=512x384"));
    EXPECT_THAT(visible_text("resize/note"), HasSubstr("smaller than its 1200 × 900"));
    EXPECT_GT(find<QComboBox>("add_sweep").findText("Size before resizing"), 0);

    choose("image/files", "small.npy");
    wait_for_image(qt(folder / "small.npy"));
    EXPECT_THAT(result().request.steps[0].text(), HasSubstr("size=40x56"));
    EXPECT_EQ(visible_text("resize/note"), "");
}

TEST_F(Window, FullResolutionShowsWhatIsInViewFirst) {
    open({qt(folder.write("large.npy", random_tensor({2000, 2400}, DType::Float32, 1)))}, {"scatter:L=2"});
    const ui::Preview& preview = window->bench().preview;
    std::shared_ptr<const ui::Outcome> first;
    QObject::connect(&preview, &ui::Preview::excerpt_changed, window.get(),
                     [&] { first = preview.excerpt(); });
    QTest::mouseClick(&find("resize/full_resolution"), Qt::LeftButton);
    wait_until([&] { return result().values.rows() == 500; });
    EXPECT_THAT(result().request.steps[0].text(), HasSubstr("tile=auto"));
    EXPECT_FALSE(find("resize/full_resolution").isVisible());

    ASSERT_NE(first, nullptr);
    const std::optional<Tiling>& asked = first->result.request.tiles;
    if (!asked) {
        FAIL() << "the first look was not of some tiles";
    }
    const Tiling& tiles = *asked;
    const Tensor& part = first->result.values;
    const Interval rows = tiles.rows.outputs();
    const Interval columns = tiles.columns.outputs();
    EXPECT_TRUE(rows.first <= 250 && rows.end() > 250 && columns.first <= 300 && columns.end() > 300);
    EXPECT_EQ(part.plane<float>(3)[0], result().values.plane<float>(3)[rows.first * 600 + columns.first]);
}

TEST_F(Window, TheChannelInViewComesBeforeTheOthers) {
    open_small({"scatter:J=2"});
    window->bench().view.set(&ui::ViewSettings::channel, 2);
    const ui::Preview& preview = window->bench().preview;
    std::shared_ptr<const ui::Outcome> first;
    QObject::connect(&preview, &ui::Preview::excerpt_changed, window.get(),
                     [&] { first = preview.excerpt(); });
    type("scatter/L", "3");
    wait_until([&] { return result().values.shape()[2] == 16; });
    ASSERT_NE(first, nullptr);
    EXPECT_EQ(first->result.values.shape()[1], 1);
    EXPECT_FLOAT_EQ(first->result.values.plane<float>(5)[7], result().values.plane<float>(2 * 16 + 5)[7]);
}

TEST_F(Window, ASizeThatTheUserChoseStaysForTheNextImage) {
    open_small();
    type("resize/size/rows", "64");
    drop({photograph});
    wait_for_image(photograph);
    EXPECT_THAT(result().request.steps[0].text(), HasSubstr("size=64x56"));
}

TEST_F(Window, FittingAPhotographLeavesAResizeAfterScatteringAlone) {
    open({qt(folder.write("large.npy", random_tensor({1200, 900}, DType::Float32, 1)))},
         {"scatter:order=0", "resize:scale=2"});
    EXPECT_THAT(step_texts(result().request.steps),
                testing::ElementsAre(HasSubstr("size=512x384"), HasSubstr("scatter"), HasSubstr("scale=2")));
}

TEST_F(Window, ChangingAnOptionTriesEveryRefusedFileAgain) {
    open_small();
    Tensor holed = random_tensor({16, 16}, DType::Float32, 1);
    holed.values<float>()[0] = std::nanf("");
    const QString first = qt(folder.write("first.npy", holed));
    drop({first, qt(folder.write("notes.png", "no image")), qt(folder.write("last.npy", holed))});
    wait_until([&] { return !visible_text("file_message").empty(); });
    choose("image/non_finite", "zero");
    wait_for_image(first);
    EXPECT_THAT(visible_text("file_message"),
                testing::AllOf(HasSubstr("notes.png"), testing::Not(HasSubstr("st.npy"))));
    EXPECT_GT(find<QComboBox>("image/files").findText("last.npy"), 0);
    EXPECT_EQ(find<QComboBox>("image/files").count(), 3);
}

TEST_F(Window, ANameThatIsNotUtf8OpensAndIsRememberedAndCopied) {
    if (!os::names_are_bytes) {
        GTEST_SKIP() << "this system allows no such name";
    }
    open_small({"scatter:order=0"});
    const auto path = folder.write("caf\xE9 'x'.npy", random_tensor({16, 16}, DType::Float32, 1));
    QMimeData data;
    data.setData("text/uri-list",
                 "file://" + QByteArray::fromStdString(path.string()).toPercentEncoding("/"));
    QDragEnterEvent enter({600, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(window.get(), &enter);
    QDropEvent release({600, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(window.get(), &release);
    wait_for_image(qt(path));
    window->close();
    open();
    EXPECT_EQ(find<QComboBox>("image/files").currentText(), R"(caf\xE9 'x'.npy)");
    const Provenance provenance = window->bench().library.current()->provenance();
    EXPECT_THAT(ui::command_line(result().request, provenance).toStdString(),
                HasSubstr(R"(caf\xE9\x20\x27x\x27.npy')"));
    EXPECT_THAT(ui::python_code(result().request, provenance).toStdString(), HasSubstr(R"(caf\udcE9\x20)"));
}

TEST_F(Window, TheTitleNamesTheImageAsItIsWritten) {
    if (!os::names_are_bytes) {
        GTEST_SKIP() << "this system allows no such name";
    }
    open({qt(folder.write("a[*]%1.npy", random_tensor({16, 16}, DType::Float32, 1)))});
    EXPECT_EQ(window->windowHandle()->title().toStdString(), "a[*]%1.npy - Scatterscope");
}

TEST_F(Window, AFileThatIsNoImageIsNamedAndChangesNothing) {
    open_small();
    const auto before = window->bench().preview.outcome();
    const std::string name = os::names_are_bytes ? "<b>notes.png" : "&lt;notes.png";
    drop({qt(folder.write(name, "no image"))});
    wait_until([&] { return !visible_text("file_message").empty(); });
    EXPECT_THAT(visible_text("file_message"), HasSubstr(name + "': it is not an image"));
    EXPECT_EQ(find("file_message").findChild<QLabel*>()->textFormat(), Qt::PlainText);
    EXPECT_EQ(window->bench().preview.outcome(), before);
    EXPECT_FALSE(window->bench().preview.outdated());
    EXPECT_EQ(find<QComboBox>("image/files").count(), 1);
}

TEST_F(Window, OpensTheBundledPhotographIfNoGivenFileCanBeRead) {
    open({qt(folder / "absent.png")}, {"scatter:order=0"});
    EXPECT_THAT(visible_text("file_message"), HasSubstr("absent.png"));
    EXPECT_EQ(find<QComboBox>("image/files").currentText(), "chelsea.png");
}

TEST_F(Window, AFileRefusedForItsNaNsOpensOnceTheyAreAllowed) {
    open_small();
    Tensor holed = random_tensor({16, 16}, DType::Float32, 1);
    holed.values<float>()[5] = std::nanf("");
    const QString path = qt(folder.write("holed.npy", holed));
    drop({path});
    wait_until([&] { return !visible_text("file_message").empty(); });
    EXPECT_THAT(visible_text("file_message"), HasSubstr("choose Non-finite: mask, zero, mean or keep"));
    choose("image/non_finite", "zero");
    wait_for_image(path);
    EXPECT_EQ(visible_text("file_message"), "");
}

TEST_F(Window, AFileNamedLikeAnOptionKeepsItsNameInARefusal) {
    open_small();
    drop({qt(folder.write("a --axes b --reduce c.npy", random_tensor({5, 8, 8}, DType::Float32, 1)))});
    wait_until([&] { return !visible_text("file_message").empty(); });
    EXPECT_THAT(visible_text("file_message"),
                testing::AllOf(HasSubstr("a --axes b --reduce c.npy'"), HasSubstr("choose Axes: bhw")));
}

TEST_F(Window, AVolumeOpensOnceItsAxesAreChosen) {
    open({qt(folder.write("first.npy", random_tensor({1, 1, 4, 6, 6}, DType::Float32, 1)))},
         {"resize:dims=3,size=4"});
    const QString path = qt(folder.write("volume.npy", random_tensor({5, 8, 9}, DType::Float32, 1)));
    drop({path});
    wait_until([&] { return !visible_text("file_message").empty(); });
    choose("image/axes", "dhw");
    wait_for_image(path);
    EXPECT_EQ(window->bench().library.current()->values.shape(), (Shape{1, 1, 5, 8, 9}));
}

TEST_F(Window, ADocumentsUnlistedAxesAreShownAndOutlastAnotherEdit) {
    open_small();
    const QString path = qt(folder.write("turned.npy", random_tensor({20, 30}, DType::Float32, 1)));
    drop({qt(folder.write("turned.json", R"({"format": "scatterscope-document", "version": 1,
        "images": [{"path": "turned.npy"}], "axes": "wh", "steps": [{"name": "scatter"}]})"))});
    wait_for_image(path);
    EXPECT_EQ(find("image/axes").findChild<QComboBox*>()->currentText(), "wh");
    choose("image/colour", "grey");
    EXPECT_EQ(window->bench().library.options().axes, "wh");
}

TEST_F(Window, SaysWhatItReadAndTurnsAFolderIntoFeatures) {
    open({photograph}, {"resize:size=16", "scatter:J=1,L=1"});
    EXPECT_EQ(visible_text("facts"), "PNG, 8-bit. 300 × 451, 3 channels, 1 page. Values 0 to 0.906.");
    std::filesystem::create_directories(folder / "in/cat");
    std::filesystem::copy(photograph, folder / "in/cat/a.png");
    folder.write("in/bad.png", "no image");
    press("Ctrl+F");
    answer_dialog(folder / "in");
    QTest::qWait(20);
    answer_dialog(folder / "t.csv");
    wait_until([&] { return !visible_text("export_message").empty(); });
    EXPECT_THAT(visible_text("export_message"),
                testing::AllOf(HasSubstr("Wrote 1 row of 6 features"), HasSubstr("bad.png")));
    EXPECT_EQ(visible_text("file_message"), "");
    EXPECT_THAT(read_file(folder / "t.csv"), HasSubstr("cat/a.png,cat,0."));
    press("F5");
    EXPECT_EQ(visible_text("export_message"), "");
}

TEST_F(Window, ExportsTheArrayOnScreen) {
    open_small();
    press("Ctrl+S");
    answer_dialog(folder / "out");
    wait_until([&] { return window->statusBar()->currentMessage().startsWith("Exported"); });
    EXPECT_THAT(folder.names(), testing::ElementsAre("out.json", "out.npy", "small.npy"));
    EXPECT_TRUE(same_bits(read_npy(folder / "out.npy", DType::Float32), result().values));
}

TEST_F(Window, ExportsTheMapsAndAsksBeforeReplacingThem) {
    open_small({"scatter:J=1,L=2"});
    std::filesystem::create_directory(folder / "maps");
    press("Ctrl+E");
    answer_dialog(folder / "maps");
    wait_until([&] { return window->statusBar()->currentMessage().startsWith("Exported"); });
    EXPECT_THAT(folder.names("maps"),
                testing::AllOf(testing::SizeIs(3 * 3 + 2), testing::Contains("c2_S1_j0_l1.png")));

    folder.write("maps/mosaic.png", "edited");
    QTest::qWait(10);
    press("Ctrl+E");
    answer_dialog(folder / "maps");
    QTest::keyClick(&message_box(), Qt::Key_Escape);
    QTest::qWait(50);
    EXPECT_EQ(read_file(folder / "maps/mosaic.png"), "edited");
}

TEST_F(Window, AMapOfBadPixelsInAFitsFileIsChosenInvertedDrawnOnAndRemembered) {
    const std::filesystem::path file = folder.write("a.fits", fits_with_bad_row());
    const auto name_image = [&](const char* keys, const char* name) {
        press(keys);
        auto* const dialog = window->findChildren<QInputDialog*>().back();
        dialog->setTextValue(name);
        dialog->accept();
        window->activateWindow();
        ASSERT_TRUE(QTest::qWaitForWindowActive(window.get()));
    };
    const auto missing = [&] {
        return std::ranges::count_if(window->bench().library.current()->values.values<float>(),
                                     [](float value) { return std::isnan(value); });
    };
    open({qt(file)});
    name_image("Alt+Shift+F", "SCI");
    wait_for_image(qt(file) + "[SCI]");
    press("Ctrl+M");
    answer_dialog(file);
    wait_until([&] {
        return !visible_text("file_message").empty() && !window->bench().library.options().mask.empty();
    });
    name_image("Alt+Shift+K", "DQ");
    wait_until([&] { return visible_text("file_message").find("[DQ]") != std::string::npos; });
    EXPECT_THAT(visible_text("file_message"), HasSubstr("tick Data ▸ Invert the mask"));
    press("Alt+Shift+V");
    wait_until([&] { return missing() == 32; });
    window->close();
    open();
    EXPECT_EQ(missing(), 32);
    const Provenance provenance{{file}, window->bench().library.options()};
    EXPECT_FALSE(provenance.options.fits_rows);
    EXPECT_THAT(ui::command_line({}, provenance).toStdString(), HasSubstr("[DQ]' --invert-mask"));
    EXPECT_THAT(ui::python_code({}, provenance).toStdString(), HasSubstr("invert_mask=True"));

    press("Ctrl+Shift+M");
    wait_for_result();
    auto* const input = find("inspector/input").findChild<ui::ImageView*>();
    QTest::mouseClick(input, Qt::LeftButton, {}, input->transform().map(QPoint(8, 8)));
    wait_until([&] { return missing() != 32; });
    EXPECT_THAT(missing(), testing::AllOf(testing::Gt(32), testing::Lt(200)));
}

}  // namespace
}  // namespace scatterscope::test
