#include <QApplication>
#include <QClipboard>

#include "engine/io/npy.h"
#include "tests/support/fields.h"
#include "tests/ui/window_fixture.h"
#include "ui/study/gallery.h"
#include "ui/viewer/heat_map.h"
#include "ui/viewer/picture_card.h"

namespace scatterscope::test {
namespace {

using testing::HasSubstr;

class ModelsInTheWindow : public Window {
protected:
    /// The file 7 has the wrong label.
    ModelsInTheWindow() {
        std::string table = "Survey;;\nfile;kind;site\n";
        std::filesystem::create_directory(folder / "in");
        std::filesystem::create_directory(folder / "new");
        for (int number = 0; number < 30; ++number) {
            folder.write(fmt::format("in/{}.npy", number), stripes(16, 16, number % 2 == 0 ? 0 : 16, number));
            table += fmt::format("{};{};{}\n", number,
                                 number % 2 == 0 || number == 7 ? "<b>level" : "upright", number % 5);
        }
        folder.write("labels.csv", table);
        folder.write("new/a.npy", stripes(16, 16, 16, 100));
        folder.write("new/stars.npy", star_field(16));
        folder.write("scene.npy", stripes(64, 96, 48, 101));
    }

    void settle() const {
        wait_until([&] { return std::ranges::none_of(window->bench().runners(), &ui::TaskRunner::busy); });
        wait_for_result();
        QTest::qWait(30);
        wait_for_result();
    }

    void click(const QString& path) const {
        ASSERT_TRUE(find(path).isVisible() && find(path).isEnabled()) << path.toStdString();
        QTest::mouseClick(&find(path), Qt::LeftButton);
        settle();
    }

    [[nodiscard]] QStringList captions(const QString& gallery) const {
        const QAbstractItemModel& items = *find<ui::Gallery>(gallery).model();
        QStringList all;
        while (all.size() < items.rowCount()) {
            all += items.index(static_cast<int>(all.size()), 0).data().toString();
        }
        return all;
    }

    void open_labelled() {
        open({qt(folder / "in")}, {"scatter:L=4"});
        settle();
        ASSERT_TRUE(find("unlabelled").isVisible());
        drop({qt(folder / "labels.csv")});
        settle();
        EXPECT_THAT(visible_text("data_problem"), HasSubstr("Which column holds the labels?"));
        choose("group_column", "site");
        settle();
    }

    void paint(QPoint from, QPoint to, Qt::KeyboardModifiers keys = {}) const {
        auto* const picture = find("painted").findChild<ui::ImageView*>();
        QTest::mousePress(picture, Qt::LeftButton, keys, picture->transform().map(from));
        hover(*picture, picture->transform().map(to), Qt::LeftButton, keys);
        QTest::mouseRelease(picture, Qt::LeftButton, keys, picture->transform().map(to));
        settle();
    }

    [[nodiscard]] const ui::Exhibit& exhibit(const QString& card) const {
        return find<ui::PictureCard>(card).exhibit();
    }
};

TEST_F(ModelsInTheWindow, TheMistakesComeFirstAndACellShowsItsImages) {
    open_labelled();
    EXPECT_THAT(visible_text("data_facts"), HasSubstr("labelled by labels.csv: 30 images in 2 classes"));
    EXPECT_TRUE(captions("mistakes").value(0).startsWith("<b>level\n→ upright"));
    auto& matrix = find<ui::HeatMap>("confusion");
    QTest::mouseClick(&matrix, Qt::LeftButton, {}, {matrix.width() - 20, matrix.height() * 3 / 4});
    EXPECT_EQ(visible_text("mistakes_caption"), "14 images of upright, taken for upright.");
    EXPECT_EQ(captions("mistakes").size(), 14);
    click("all_mistakes");
    auto& gallery = find<ui::Gallery>("mistakes");
    wait_until([&] {
        return gallery.model()
                   ->index(0, 0)
                   .data(Qt::DecorationRole)
                   .value<QPixmap>()
                   .toImage()
                   .pixelColor(40, 40)
                   .alpha() > 0;
    });
    save_with("Alt+Shift+H", folder / "held.csv");
    EXPECT_THAT(read_file(folder / "held.csv"), HasSubstr("\n7.npy,<b>level,upright,"));
    gallery.setCurrentIndex(gallery.model()->index(0, 0));
    QTest::keyClick(&gallery, Qt::Key_Return);
    wait_for_image(qt(folder / "in/7.npy"));
}

TEST_F(ModelsInTheWindow, NewImagesGetTheLabelsThatTheCopiedCodeGives) {
    open_labelled();
    click("next_step");
    ASSERT_TRUE(find("no_inputs").isVisible());
    drop({qt(folder / "new")});
    settle();
    EXPECT_TRUE(captions("answers").value(1).startsWith("upright"));
    EXPECT_THAT(visible_text("model_facts"), HasSubstr("Red marks the 1 unlike"));
    save_with("Alt+Shift+R", folder / "window.csv");
    press("Ctrl+Shift+C");
    if (run_copied_command()) {
        EXPECT_EQ(read_file(folder / "predictions.csv"), read_file(folder / "window.csv"));
    }
    press("Ctrl+Shift+Y");
    if (const QString python = qEnvironmentVariable("SCATTERSCOPE_PYTHON"); !python.isEmpty()) {
        const std::string row = run_in_folder(
            python, {"-c", QApplication::clipboard()->text() +
                               "print(result.files[0], result.labels[0], *result.scores[0], sep=',')"});
        EXPECT_THAT(read_file(folder / "window.csv"), HasSubstr(row + "\n"));
    }
}

TEST_F(ModelsInTheWindow, AModelMapsASceneAndComesBackWithItsDataSet) {
    open_labelled();
    click("next_step");
    save_with("Alt+Shift+B", folder / "model.json");
    drop({qt(folder / "scene.npy")});
    settle();
    EXPECT_EQ(exhibit("answered").scene.layers.size(), 2U);
    EXPECT_THAT(visible_text("answered/key"),
                testing::AllOf(HasSubstr("&lt;b&gt;level"), HasSubstr("upright")));
    save_with("Alt+Shift+Z", folder / "map.npy");
    const std::vector<double> map = values_of(read_npy(folder / "map.npy", DType::Float32));
    EXPECT_EQ(std::pair(map.front(), map.back()), std::pair(1.0, 0.0));
    window->close();
    open();
    settle();
    EXPECT_EQ(exhibit("answered").key.size(), 2U);
    EXPECT_EQ(window->bench().study.findings().data->description.groups.size(), 30U);
    drop({qt(folder.write("bad.json", read_file(folder / "model.json").substr(0, 500)))});
    settle();
    EXPECT_THAT(visible_text("model_concerns"), HasSubstr("damaged"));
    drop({qt(folder / "model.json"), qt(folder / "new")});
    settle();
    EXPECT_EQ(captions("answers").size(), 2);
}

TEST_F(ModelsInTheWindow, ACorrectedSpreadsheetIsFollowedAndOutdatesTheModel) {
    open_labelled();
    click("next_step");
    drop({qt(folder / "new")});
    settle();
    EXPECT_EQ(visible_text("model_concerns"), "");
    std::string table = read_file(folder / "labels.csv");
    folder.write("labels.csv", table.replace(table.find("\n7;<b>level"), 11, "\n7;upright"));
    wait_until([&] { return !visible_text("model_concerns").empty(); });
    settle();
    EXPECT_EQ(window->bench().study.findings().score->accuracy, 1);
    press("Ctrl+R");
    settle();
    EXPECT_EQ(visible_text("model_concerns"), "");
    EXPECT_EQ(captions("answers").size(), 2);
}

TEST_F(ModelsInTheWindow, GoodExamplesRankAFolder) {
    open_small({"scatter:L=4"});
    press("Alt+Shift+E");
    answer_dialog(folder / "in");
    wait_until([&] { return window->bench().prediction.model() != nullptr; });
    settle();
    drop({qt(folder / "new")});
    settle();
    EXPECT_TRUE(captions("answers").value(0).endsWith("stars.npy"));
    EXPECT_TRUE(exhibit("answered").legend.low.startsWith("Anomaly score"));
}

TEST_F(ModelsInTheWindow, PaintingFollowsStrokesAndKeepsThem) {
    open({qt(folder / "scene.npy")}, {"scatter:L=4"});
    show_tab("Paint");
    settle();
    const auto colours = [&] {
        const std::vector<ui::Layer>& layers = exhibit("painted").scene.layers;
        return exhibit("painted").key.front().second == "Class 1"
                   ? std::pair(0U, 0U)
                   : std::pair(layers[1].image.pixel(5, 60), layers[1].image.pixel(90, 5));
    };
    save_with("Ctrl+Shift+S", folder / "unpainted.json");
    paint({10, 20}, {35, 20});
    EXPECT_EQ(colours().first, 0U);
    click("class_2");
    type("class_name", "level");
    paint({60, 40}, {85, 40});
    const auto painted = colours();
    EXPECT_NE(painted.first, painted.second);
    paint({60, 40}, {85, 40}, Qt::ShiftModifier);
    EXPECT_EQ(colours().first, 0U);
    press("Ctrl+Z");
    settle();
    EXPECT_EQ(colours(), painted);
    window->close();
    open();
    settle();
    EXPECT_EQ(colours(), painted);
    drop({qt(folder / "unpainted.json")});
    settle();
    EXPECT_EQ(colours(), painted);
    save_with("Alt+Shift+Z", folder / "labels.png");
    EXPECT_EQ(QImage(qt(folder / "labels.png")).pixelIndex(90, 5), 1);
    click("use_painting");
    EXPECT_THAT(window->bench().prediction.model()->classes, testing::ElementsAre("Class 1", "level"));
}

}  // namespace
}  // namespace scatterscope::test
