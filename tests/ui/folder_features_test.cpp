#include <QLineEdit>
#include <QStatusBar>
#include <fstream>

#include "engine/io/json.h"
#include "tests/ui/window_fixture.h"

namespace scatterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

class FolderFeatures : public Window {
protected:
    FolderFeatures() {
        std::filesystem::create_directories(folder / "in");
        folder.write("in/a.npy", random_tensor({32, 32}, DType::Float32, 1));
    }

    /// Once the folder has been chosen.
    Json finish_export() {
        QTest::qWait(20);
        window->statusBar()->clearMessage();
        std::filesystem::remove(folder / "t.csv");
        answer_dialog(folder / "t.csv");
        wait_until([&] { return window->statusBar()->currentMessage().startsWith("Wrote"); });
        return Json::parse(read_file(folder / "t.json"));
    }

    std::vector<std::string> exported_steps() {
        press("Ctrl+F");
        answer_dialog(folder / "in");
        return finish_export()["settings"]["steps"];
    }
};

TEST_F(FolderFeatures, ATypedPathWinsOverTheRowsThatTypingItHighlighted) {
    std::filesystem::create_directories(folder / "in/b/c");
    folder.write("in/b/c/d.npy", random_tensor({32, 32}, DType::Float32, 1));
    open_small();
    for (const char* const name : {"in", "in/b", "in/b/c", "in/b", "in"}) {
        press("Ctrl+F");
        QFileDialog& dialog = file_dialog();
        QTest::qWait(50);  // Until the dialog has listed its folder.
        auto* const field = dialog.findChild<QLineEdit*>("fileNameEdit");
        field->setFocus();
        QTest::keyClicks(field, qt(folder / name));
        QTest::qWait(50);
        ASSERT_EQ(dialog.selectedFiles(), QStringList{qt(folder / name)});
        QMetaObject::invokeMethod(&dialog, "accept");
        EXPECT_EQ(std::filesystem::path(finish_export()["folder"].get<std::string>()), folder / name);
    }
}

TEST_F(FolderFeatures, OnlyASizeThatTheUserChoseReachesTheFolder) {
    const QString large = qt(folder.write("large.npy", random_tensor({600, 500}, DType::Float32, 1)));
    open({large}, {"scatter:order=0"});
    ASSERT_THAT(result().request.steps[0].text(), HasSubstr("size=512x427"));
    EXPECT_THAT(exported_steps(), ElementsAre(StartsWith("scatter")));
    EXPECT_THAT(window->statusBar()->currentMessage().toStdString(), HasSubstr("its own size"));
    window->close();
    open();
    EXPECT_THAT(exported_steps(), ElementsAre(StartsWith("scatter")));
    type("resize/size/rows", "64");
    EXPECT_THAT(exported_steps(), ElementsAre(HasSubstr("size=64x427"), StartsWith("scatter")));
    window->close();
    open();
    EXPECT_THAT(exported_steps(), ElementsAre(HasSubstr("size=64x427"), StartsWith("scatter")));
    window->bench().document.set_steps(parse_steps({"resize:size=16", "scatter:order=0"}));
    EXPECT_THAT(exported_steps(), ElementsAre(HasSubstr("size=16"), StartsWith("scatter")));
}

TEST_F(FolderFeatures, ADocumentThatDoesNotSayWhoChoseItsSizeIsJudgedByItsImage) {
    folder.write("tall.npy", random_tensor({600, 500}, DType::Float32, 1));
    for (const auto& [size, steps] : {std::pair{"512x427", 1}, {"64", 2}}) {
        std::ofstream(folder / "old.json")
            << R"({"format": "scatterscope-document", "version": 1, "images": [{"path": "tall.npy"}], "steps": [)"
            << R"({"name": "resize", "settings": {"size": ")" << size
            << R"("}}, {"name": "scatter", "settings": {"order": "0"}}]})";
        open({qt(folder / "old.json")});
        wait_for_image(qt(folder / "tall.npy"));
        EXPECT_EQ(std::ssize(window->bench().document.request_for_folder().steps), steps) << size;
    }
}

}  // namespace
}  // namespace scatterscope::test
