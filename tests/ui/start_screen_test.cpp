#include <QFileDialog>
#include <QGroupBox>
#include <QScrollBar>

#include "tests/ui/window_fixture.h"
#include "ui/controls/card_button.h"
#include "ui/window/start_screen.h"

namespace scatterscope::test {
namespace {

class FirstStart : public Window {
protected:
    [[nodiscard]] bool at_start() const { return find("start").isVisible(); }
    void click_card(const QString& title) const {
        QTest::mouseClick(&find("start/" + title), Qt::LeftButton);
    }
    [[nodiscard]] QString image_file() {
        return qt(folder.write("own.npy", random_tensor({32, 32}, DType::Float32, 1)));
    }
};

TEST_F(FirstStart, ShowsEveryCardAndIsSkippedOnceThereIsWorkToComeBackTo) {
    launch();
    window->resize(1280, 680);
    wait_for_result();
    ASSERT_TRUE(at_start());
    EXPECT_FALSE(find("Coefficients").isVisible());
    EXPECT_EQ(find<ui::StartScreen>("start").verticalScrollBar()->maximum(), 0);
    EXPECT_EQ(find<ui::StartScreen>("start").horizontalScrollBar()->maximum(), 0);
    window->close();
    launch();
    EXPECT_FALSE(at_start());
}

TEST_F(FirstStart, ACardGrowsToHoldItsWords) {
    const QString words =
        "These are far too many words to fit into the two lines that a card has, in any font";
    const ui::CardButton brief("open", "Title", "Few");
    const ui::CardButton wordy("open", "Title", words);
    EXPECT_GE(wordy.sizeHint().height(), brief.sizeHint().height() + brief.fontMetrics().height());
}

TEST_F(FirstStart, TheNextStartLooksForFilesWhereTheLastOneWas) {
    open({image_file()});
    press("Alt+Home");
    click_card("Explore a sound");
    wait_for_result();
    window->close();
    open();
    press("Ctrl+O");
    EXPECT_TRUE(file_dialog().directory().exists("own.npy"));
}

TEST_F(FirstStart, FilesOrStepsSkipIt) {
    launch({image_file()});
    EXPECT_FALSE(at_start());
    launch({}, {"scatter:J=1"});
    EXPECT_FALSE(at_start());
}

TEST_F(FirstStart, EachJobIsOneClickAway) {
    open({image_file()}, {"resize:size=32", "scatter:J=2"});
    for (const auto& [card, tab] : {std::pair{"Design filters", "Filters"},
                                    {"Paint classes", "Paint"},
                                    {"Profile the speed", "Profiler"},
                                    {"Explore an image", "Coefficients"},
                                    {"Fill gaps", "Synthesis"},
                                    {"Remove noise", "Synthesis"},
                                    {"Make a texture", "Synthesis"}}) {
        click_tool("Start screen");
        ASSERT_TRUE(at_start());
        click_card(card);
        EXPECT_TRUE(find(tab).isVisible()) << card;
    }
    wait_for_result();
    EXPECT_EQ(window->bench().library.current()->file_name(), "chelsea.png");
    EXPECT_THAT(result().request.steps.back().text(), testing::StartsWith("covariance"));
    EXPECT_TRUE(find<QGroupBox>("covariance").isChecked());
    press("Ctrl+Z");
    EXPECT_TRUE(find<QGroupBox>("scatter").isChecked());
    press("Ctrl+Shift+Z");
    click_tool("Start screen");
    click_card("Explore an image");
    EXPECT_TRUE(find<QGroupBox>("scatter").isChecked());
}

TEST_F(FirstStart, ACardThatAsksForFilesStaysUntilItHasThem) {
    launch();
    click_card("Open your own");
    window->findChild<QFileDialog*>()->reject();
    EXPECT_TRUE(at_start());
    wait_for_result();
    click_card("Open your own");
    answer_dialog(image_file().toStdString());
    wait_for_image(image_file());
    EXPECT_FALSE(at_start());

    for (const char* const name : {"classes/a/1.npy", "classes/b/1.npy"}) {
        std::filesystem::create_directories((folder / name).parent_path());
        folder.write(name, random_tensor({32, 32}, DType::Float32, 1));
    }
    press("Alt+Home");
    click_card("Classify a folder");
    answer_dialog(folder / "classes");
    wait_until([&] { return !at_start(); });
    EXPECT_EQ(window->bench().view.tab(), ui::TabId::DataSet);
    EXPECT_EQ(window->bench().study.sources(), QStringList{qt(folder / "classes")});
}

TEST_F(FirstStart, DroppingAnythingLeavesItEvenIfThatIsRefused) {
    launch();
    wait_for_result();
    drop({qt(folder.write("notes.doc", "no image"))});
    EXPECT_FALSE(at_start());
    wait_until([&] { return !visible_text("file_message").empty(); });
}

TEST_F(FirstStart, KeysChooseACardAndCommandsLeaveItButThemesDoNot) {
    launch();
    wait_for_result();
    press("Alt+Shift+1");
    EXPECT_TRUE(at_start());
    press("Ctrl+K");
    EXPECT_FALSE(at_start());
    press("Alt+Home");
    QTest::keyClick(window->windowHandle(), Qt::Key_Escape);
    EXPECT_FALSE(at_start());
    press("Alt+Home");
    find("start/Design filters").setFocus();
    QTest::keyClick(window->windowHandle(), Qt::Key_Return);
    EXPECT_TRUE(find("Filters").isVisible());
}

}  // namespace
}  // namespace scatterscope::test
