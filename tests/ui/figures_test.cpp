#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QLineEdit>
#include <QXmlStreamReader>

#include "tests/ui/window_fixture.h"
#include "ui/plots/chart_view.h"
#include "ui/viewer/heat_map.h"
#include "ui/viewer/printed_figure.h"

namespace scatterscope::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Figures : public Window {
protected:
    /// What an SVG file says, by element. It must be well formed.
    [[nodiscard]] std::map<std::string, std::string> texts_of(const std::string& name) const {
        QXmlStreamReader reader(QByteArray::fromStdString(read_file(folder / name)));
        std::map<std::string, std::string> texts;
        for (std::string element; !reader.atEnd(); reader.readNext()) {
            element = reader.isStartElement() ? reader.name().toString().toStdString() : element;
            texts[element] += reader.text().toString().toStdString();
        }
        EXPECT_FALSE(reader.hasError());
        return texts;
    }

    [[nodiscard]] QList<QLineEdit*> fields(const QString& role) const {
        return find("figure_dialog/texts").findChildren<QLineEdit*>(role);
    }

    [[nodiscard]] QImage preview() const { return find<QLabel>("figure_dialog/preview").pixmap().toImage(); }

    /// Exports the open dialog's figure, and returns the words in it.
    [[nodiscard]] std::string exported_words(const std::string& name) const {
        save_as(folder / name);
        return QString::fromStdString(texts_of(name)["text"]).simplified().toStdString();
    }

    void open_dialog_on(const QString& path) const {
        QTest::mouseClick(&find(path), Qt::LeftButton);
        press("Ctrl+G");
    }
};

TEST_F(Figures, TheDialogDecidesTheSizeAndTheWindowDoesNot) {
    open_small({"scatter:L=4"});
    for (const char* const tab : {"Summaries", "Disk", "Compare", "Coefficients"}) {
        show_tab(tab);
        std::vector<QImage> images;
        for (const QSize size : {QSize(1280, 720), QSize(1900, 800)}) {
            window->resize(size);
            QTest::qWait(20);
            wait_for_result();
            const QRect place = find(tab).geometry();
            press("Ctrl+G");
            choose("figure_dialog/column", "Nature, one column");
            type("figure_dialog/dpi", "200");
            const auto path = folder / (tab + std::to_string(images.size()) + ".png");
            save_as(path);
            images.emplace_back(qt(path));
            EXPECT_EQ(find(tab).geometry(), place);
        }
        EXPECT_EQ(images[0].width(), 701) << tab;
        EXPECT_EQ(images[0].dotsPerMeterX(), 7874) << tab;
        EXPECT_EQ(images[0], images[1]) << tab;
        EXPECT_THAT(images[0].text("Description").toStdString(), HasSubstr("-s scatter:J=2,L=4,order=2"));
    }
}

TEST_F(Figures, PartsAndTheCaptionCanBeLeftOutButTheMetadataStays) {
    const std::string name = os::names_are_bytes ? "<a>&b.npy" : "a&b.npy";
    open({qt(folder.write(name, random_tensor({32, 32}, DType::Float32, 1)))}, {"scatter:sigma=0.9"});
    show_tab("Summaries");
    wait_for_result();
    save_with("Ctrl+G", folder / "all.svg");
    EXPECT_THAT(texts_of("all.svg")["text"],
                testing::AllOf(HasSubstr("s21: sparsity"), HasSubstr(name), HasSubstr("sigma=0.9")));
    press("Ctrl+G");
    click_checkbox("figure_dialog/s21");
    click_checkbox("figure_dialog/caption");
    save_as(folder / "some.svg");
    EXPECT_THAT(texts_of("some.svg")["text"],
                testing::AllOf(HasSubstr("s1: strength"), Not(HasSubstr("s21")), Not(HasSubstr("sigma"))));
    EXPECT_THAT(texts_of("some.svg")["desc"], HasSubstr("sigma=0.9"));
    EXPECT_TRUE(find("Summaries/s21").isVisible());

    show_tab("Coefficients");
    wait_for_result();
    press("Ctrl+G");
    click_checkbox("figure_dialog/Order 2");
    save_as(folder / "maps.svg");
    EXPECT_THAT(texts_of("maps.svg")["desc"], HasSubstr(name));
    EXPECT_THAT(texts_of("maps.svg")["text"], Not(HasSubstr("Order 2")));
}

TEST_F(Figures, TheWordingOfSeveralChartsChangesInTheExportAlone) {
    open_small({"scatter"});
    show_tab("Summaries");
    wait_for_result();
    const auto on_screen = [&] {
        QTest::qWait(20);  // Charts redraw from the event loop.
        return find("Summaries/s1").parentWidget()->grab().toImage();
    };
    const QImage view = on_screen();
    press("Ctrl+G");
    click_checkbox("figure_dialog/caption");
    wait_until([&] { return !preview().isNull(); });
    const QImage unedited = preview();
    type("texts/Title", "<b>R&D</b> $x_1$ %1");
    wait_until([&] { return preview() != unedited; });
    type("texts/Legend 1", "Control");
    ASSERT_EQ(fields("Heading").size(), 3);
    fields("Heading")[1]->setText("Sparse");
    fields("X axis")[1]->setText("Pairs");
    fields("Y axis")[0]->clear();
    EXPECT_THAT(exported_words("edited.svg"),
                testing::AllOf(HasSubstr("<b>R&D</b> $x_1$ %1"), HasSubstr("Control"), HasSubstr("Sparse"),
                               HasSubstr("Pairs"), HasSubstr("s1: strength"),
                               HasSubstr("First and second scale"), Not(HasSubstr("small.npy")),
                               Not(HasSubstr("s21")), Not(HasSubstr("Mean of order 1"))));
    EXPECT_EQ(on_screen(), view);
    press("Ctrl+G");
    EXPECT_THAT(exported_words("next.svg"),
                testing::AllOf(HasSubstr("s21: sparsity"), Not(HasSubstr("Control"))));
}

TEST_F(Figures, AChartHasOneTitleWhichWrapsAndEntriesThatCanBeDropped) {
    open_small({"scatter"});
    show_tab("Disk");
    wait_for_result();
    auto& chart = find<ui::ChartView>("energy");
    chart.show_chart({.title = "Own",
                      .keys = {"Runs", false, {"a"}},
                      .values = {"Time"},
                      .series = {{"cold", {{0, 2}}}, {"warm", {{0, 1}}}}});
    open_dialog_on("energy");
    EXPECT_TRUE(fields("Heading").empty());
    EXPECT_EQ(fields("Title")[0]->text(), "Own");
    EXPECT_EQ(fields("X axis")[0]->text(), "Time");  // Bars lie on their sides.
    const QString title = QString("long ").repeated(60) + "end";
    type("texts/Title", title);
    type("texts/X axis", "Seconds");
    type("texts/Legend 2", "reused");
    fields("Legend 1")[0]->clear();
    EXPECT_THAT(exported_words("chart.svg"),
                testing::AllOf(HasSubstr(title.toStdString()), HasSubstr("Seconds"), HasSubstr("reused"),
                               Not(HasSubstr("cold")), Not(HasSubstr("warm")), Not(HasSubstr("Own"))));
    EXPECT_EQ(chart.chart().series[0].name, "cold");
}

TEST_F(Figures, AHeatMapsTitleAndAxesCanBeReworded) {
    open_small({"covariance:J=2"});
    const auto& map = *find("Coefficients").findChild<ui::HeatMap*>();
    const QString title = map.grid().title;
    open_dialog_on(map.objectName());
    EXPECT_EQ(fields("Title")[0]->text(), title);
    type("texts/Title", "Power");
    type("texts/X axis", "Across");
    type("texts/Y axis", "Down");
    EXPECT_THAT(exported_words("map.svg"),
                testing::AllOf(HasSubstr("Power"), HasSubstr("Across"), HasSubstr("Down"),
                               Not(HasSubstr(title.toStdString()))));
    EXPECT_EQ(map.grid().title, title);
}

TEST_F(Figures, EveryViewCanBeGivenATitle) {
    open_small({"scatter:J=1"});
    for (const std::string tab : {"Coefficients", "Filters", "Disk", "Compare", "Synthesis"}) {
        show_tab(qt(tab));
        wait_for_result();
        press("Ctrl+G");
        type("texts/Title", "My own words");
        EXPECT_THAT(exported_words(tab + ".svg"), HasSubstr("My own words")) << tab;
    }
}

TEST_F(Figures, TheDialogCopiesWhatItWouldExport) {
    open_small({"scatter"});
    show_tab("Disk");
    wait_for_result();
    press("Ctrl+G");
    type("texts/Heading", "First");
    click_checkbox("figure_dialog/Order 2");
    wait_until([&] { return !fields("Heading")[1]->isEnabled(); });
    EXPECT_TRUE(fields("Heading")[0]->isEnabled());
    QTest::mouseClick(&find("figure_dialog/copy"), Qt::LeftButton);
    save_as(folder / "disk.png");
    EXPECT_EQ(QApplication::clipboard()->image(), QImage(qt(folder / "disk.png")));
    EXPECT_EQ(find("disks").findChild<QLabel*>()->text(), "Order 1");
}

TEST_F(Figures, ADarkFigureLeavesTheWindowLight) {
    open_small({"scatter"});
    show_tab("Summaries");
    wait_for_result();
    press("Ctrl+G");
    choose("figure_dialog/colours", "Dark");
    save_as(folder / "dark.png");
    const QImage figure(qt(folder / "dark.png"));
    EXPECT_LT(figure.pixelColor(2, figure.height() / 2).lightness(), 64);
    EXPECT_GT(find("Summaries/s1").grab().toImage().pixelColor(1, 1).lightness(), 192);
}

TEST_F(Figures, AnotherResolutionNeedsNoNewLayout) {
    open_small({"scatter:L=2"});
    for (const char* const name : {"maps", "selection"}) {
        ui::Figure& figure = *ui::figure_around(&find(name));
        ui::PrintedFigure printed(figure, {}, {}, {});
        printed.set_dpi(100);
        EXPECT_EQ(printed.image(0), ui::PrintedFigure(figure, {.dpi = 100}, {}, {}).image(0)) << name;
    }
}

TEST_F(Figures, APaintingIsNotExportedWithSettingsThatAreRefused) {
    open_small({"scatter:J=2"});
    show_tab("Paint");
    wait_for_result();
    type("scatter/J", "0");
    press("Ctrl+G");
    wait_until([&] { return !visible_text("file_message").empty(); });
    EXPECT_EQ(window->findChild<QWidget*>("figure_dialog"), nullptr);
}

TEST_F(Figures, ALongSheetBreaksIntoPages) {
    open_small({"scatter:J=3"});
    press("Ctrl+G");
    type("figure_dialog/dpi", "72");
    wait_until([&] { return visible_text("figure_dialog/facts").ends_with("4 pages."); });
    EXPECT_FALSE(find<QLabel>("figure_dialog/preview").pixmap().isNull());
    save_as(folder / "maps.pdf");
    EXPECT_THAT(read_file(folder / "maps.pdf"),
                testing::AllOf(HasSubstr("/Count 4"), Not(HasSubstr("DCTDecode"))));
    save_with("Ctrl+G", folder / "maps.png");
    EXPECT_THAT(folder.names(), testing::ElementsAre("maps-1.png", "maps-2.png", "maps-3.png", "maps-4.png",
                                                     "maps.pdf", "small.npy"));
    EXPECT_LE(QImage(qt(folder / "maps-2.png")).height(), 240 / 25.4 * 72);
}

}  // namespace
}  // namespace scatterscope::test
