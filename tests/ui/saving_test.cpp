#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDirIterator>
#include <QLineEdit>
#include <QProgressDialog>
#include <QStatusBar>

#include "engine/io/json.h"
#include "engine/io/npy.h"
#include "tests/ui/window_fixture.h"
#include "ui/document/user_files.h"

namespace scatterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Saving : public Window {
protected:
    /// The names of all the files in the user's data folder.
    [[nodiscard]] std::vector<std::string> data_files() const {
        std::vector<std::string> names;
        for (QDirIterator files(data_home(), QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
            names.push_back(files.nextFileInfo().fileName().toStdString());
        }
        std::ranges::sort(names);
        return names;
    }

    void show_page(const QString& name) const {
        const QString path = ui::store_page(name, random_tensor({1, 1, 8, 8}, DType::Float32, 1));
        window->bench().library.open({path});
        wait_for_image(path);
    }
};

TEST_F(Saving, AResultThatArrivesWhileTheFileIsNamedIsTheOneWritten) {
    open_small({"scatter:J=1,L=1"});
    type("scatter/L", "3");
    QTest::keySequence(window.get(), QKeySequence("Ctrl+S"));
    wait_for_result();
    save_as(folder / "out.npy");
    EXPECT_EQ(read_npy(folder / "out.npy", DType::Float32).shape()[2], 4);
}

TEST_F(Saving, WithLiveOffEveryExportComputesTheCurrentSettings) {
    open_small({"scatter:J=1,L=1"});
    press("Ctrl+Shift+L");
    type("scatter/L", "2");
    save_with("Ctrl+S", folder / "out.npy");
    EXPECT_EQ(read_npy(folder / "out.npy", DType::Float32).shape()[2], 3);
    type("scatter/L", "3");
    std::filesystem::create_directory(folder / "maps");
    save_with("Ctrl+E", folder / "maps");
    EXPECT_THAT(folder.names("maps"), testing::Contains("c0_S1_j0_l2.png"));
    type("scatter/L", "4");
    find("Coefficients").setFocus();
    press("Ctrl+C");
    wait_until([&] { return window->statusBar()->currentMessage().startsWith("Copied"); });
    const QImage copied = QApplication::clipboard()->image();
    press("F5");
    wait_for_result();
    press("Ctrl+C");
    EXPECT_TRUE(QApplication::clipboard()->image() == copied);
}

TEST_F(Saving, WithLiveOffADataSetsFigureIsOfTheCurrentSettings) {
    std::filesystem::create_directory(folder / "set");
    folder.write("set/a.npy", random_tensor({6, 1, 16, 16}, DType::Float32, 1));
    folder.write("set/b.npy", random_tensor({6, 1, 16, 16}, DType::Float32, 2));
    open({qt(folder / "set")}, {"scatter:J=1,L=1"});
    wait_until([&] { return window->bench().preview.outcome()->image->file_name().startsWith("a-page"); });
    press("Ctrl+Shift+L");
    type("scatter/L", "3");
    find("Data set").setFocus();
    press("Ctrl+C");
    wait_until([&] { return window->statusBar()->currentMessage().startsWith("Copied"); });
    EXPECT_EQ(window->bench().study.findings().data->columns(), 4);
}

TEST_F(Saving, ANumberThatWasTypedIsCopiedWithoutEnter) {
    open_small({"scatter:J=1,L=1"});
    auto* const field = find("scatter/L").findChild<QLineEdit*>();
    field->setFocus();
    field->selectAll();
    QTest::keyClicks(field, "5");
    press("Ctrl+Shift+C");
    EXPECT_THAT(QApplication::clipboard()->text().toStdString(), HasSubstr("L=5"));
}

TEST_F(Saving, SettingsThatCannotBeComputedWriteNothing) {
    open_small();
    type("scatter/J", "9");
    press("Ctrl+S");
    answer_dialog(folder / "out.npy");
    wait_until([&] { return !visible_text("file_message").empty(); });
    EXPECT_THAT(folder.names(), ElementsAre("small.npy"));
}

TEST_F(Saving, CancellingTheWaitWritesNothing) {
    open_small({"scatter:J=1,L=1"});
    window->bench().profiler.start({.base_cases = {{{1, 1, 64, 64}, parse_steps({"scatter"})}}}, 600, false);
    type("scatter/L", "2");
    press("Ctrl+S");
    answer_dialog(folder / "out.npy");
    wait_until([] { return qobject_cast<QProgressDialog*>(QApplication::activeModalWidget()) != nullptr; });
    QTest::keyClick(QApplication::activeModalWidget(), Qt::Key_Escape);
    press("Esc");
    press("F5");
    wait_for_result();
    QTest::qWait(100);
    EXPECT_THAT(folder.names(), ElementsAre("small.npy"));
}

TEST_F(Saving, ANameThatGainsItsSuffixIsAskedAbout) {
    open_small({"scatter:order=0"});
    folder.write("out.npy", "mine");
    press("Ctrl+S");
    answer_dialog(folder / "out");
    EXPECT_THAT(confirm(), HasSubstr("out.npy is already there"));
    wait_until([&] { return read_file(folder / "out.npy") != "mine"; });
}

TEST_F(Saving, TheChosenTypeReplacesOnlyTheSuggestedSuffix) {
    open_small({"scatter:order=0"});
    ui::Prompts prompts(*window);
    for (const auto& [typed, meant] : {std::pair{"a.png", "a.tif"}, {"a", "a.tif"}, {"a.npy", "a.npy"}}) {
        QString answer;
        prompts.new_file("Export", {"PNG (*.png)", "TIFF (*.tif)", "Array (*.npy)"}, "a",
                         [&](const QString& path) { answer = path; });
        file_dialog().selectNameFilter("TIFF (*.tif)");
        emit file_dialog().filterSelected({});  // As GTK's does.
        answer_dialog(folder / typed);
        wait_until([&] { return !answer.isEmpty(); });
        EXPECT_EQ(answer, qt(folder / meant));
    }
}

TEST_F(Saving, TheOpenDialogsPatternsMatchCapitalsEvenWhereCaseCounts) {
    open_small({"scatter:order=0"});
    press("Ctrl+O");
    const QStringList patterns = file_dialog().nameFilters().front().section('(', -1).chopped(1).split(' ');
    EXPECT_TRUE(patterns.contains("*.jpg"));
    EXPECT_TRUE(std::ranges::any_of(patterns, [](const QString& pattern) {
        return QRegularExpression::fromWildcard(pattern, Qt::CaseSensitive).match("IMG.JPG").hasMatch();
    }));
}

TEST_F(Saving, ADocumentDoesNotReplaceADescription) {
    open_small({"scatter:order=0"});
    save_with("Ctrl+S", folder / "out.npy");
    press("Ctrl+Shift+S");
    answer_dialog(folder / "out");
    confirm();
    wait_until([&] { return !visible_text("file_message").empty(); });
    EXPECT_EQ(own_format_of(folder / "out.json"), array_format);
}

TEST_F(Saving, TheDataFolderKeepsOnlyWhatIsReferredTo) {
    open_small({"scatter:order=0"});
    const QString data = data_home();
    QFile::copy(qt(folder / "small.npy"), data + "/scatterscope/earlier.npy");
    show_page("documented");
    save_with("Ctrl+Shift+S", folder / "document.json");
    show_page("clicked");
    show_page("exported");
    save_with("Ctrl+S", folder / "out.npy");
    show_page("copied");
    press("Ctrl+Shift+C");
    show_page("last");
    window->close();
    EXPECT_THAT(data_files(),
                ElementsAre("copied.npy", "documented.npy", "earlier.npy", "exported.npy", "last.npy"));
    const QString exported = data + "/scatterscope/exported.npy";
    EXPECT_EQ(
        std::filesystem::path(Json::parse(read_file(folder / "out.json"))["inputs"][0].get<std::string>()),
        ui::native(exported));
    EXPECT_TRUE(QApplication::clipboard()->text().contains(data + "/scatterscope/copied.npy"));
    open();
    EXPECT_EQ(find<QComboBox>("image/files").currentText(), "last.npy");
    window->close();
    open({qt(folder / "document.json")});
    wait_for_image(data + "/scatterscope/documented.npy");
    window->close();
    EXPECT_THAT(data_files(), testing::Not(testing::Contains("last.npy")));
}

TEST_F(Saving, NoFileGoesWhileAnotherWindowIsOpen) {
    open_small({"scatter:order=0"});
    show_page("first");
    show_page("second");
    const ui::UnsavedFiles other_window;
    window->close();
    EXPECT_THAT(data_files(), ElementsAre("first.npy", "second.npy"));
}

}  // namespace
}  // namespace scatterscope::test
