#include <QLabel>
#include <QXmlStreamReader>

#include "tests/ui/window_fixture.h"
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
    open({qt(folder.write("<a>&b.npy", random_tensor({32, 32}, DType::Float32, 1)))}, {"scatter:sigma=0.9"});
    show_tab("Summaries");
    wait_for_result();
    save_with("Ctrl+G", folder / "all.svg");
    EXPECT_THAT(texts_of("all.svg")["text"],
                testing::AllOf(HasSubstr("s21: sparsity"), HasSubstr("<a>&b.npy"), HasSubstr("sigma=0.9")));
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
    EXPECT_THAT(texts_of("maps.svg")["desc"], HasSubstr("<a>&b.npy"));
    EXPECT_THAT(texts_of("maps.svg")["text"], Not(HasSubstr("Order 2")));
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
