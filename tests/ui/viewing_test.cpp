#include <QLineEdit>
#include <QListWidget>
#include <QScrollBar>
#include <QSlider>
#include <QStatusBar>
#include <QStyle>

#include "engine/analysis/test_images.h"
#include "engine/pipeline/catalogue.h"
#include "engine/render/colour_map.h"
#include "tests/support/fields.h"
#include "tests/ui/window_fixture.h"
#include "ui/controls/images.h"
#include "ui/document/user_files.h"
#include "ui/explorer/outcome_view.h"
#include "ui/explorer/summary_bands.h"
#include "ui/plots/chart_view.h"
#include "ui/viewer/disk_view.h"
#include "ui/viewer/limit_histogram.h"
#include "ui/viewer/picture_card.h"
#include "ui/viewer/picture_painting.h"
#include "ui/viewer/printed_figure.h"
#include "ui/viewer/sheet_view.h"

namespace scatterscope::test {
namespace {

using testing::HasSubstr;

class Viewing : public Window {
protected:
    [[nodiscard]] const ui::Exhibit& exhibit(const QString& name) const {
        wait_for_result();
        return find<ui::PictureCard>(name).exhibit();
    }

    [[nodiscard]] QPoint centre_of_tile(Index position) const {
        const auto& maps = find<ui::SheetView>("maps");
        return ui::to_rect(maps.tiles()[position].box).center() +
               QPoint(0, maps.fontMetrics().height() + 10 - maps.verticalScrollBar()->value());
    }
};

TEST_F(Viewing, OpensWithTheBundledPhotographComputed) {
    open();
    EXPECT_EQ(result().values.shape(), (Shape{1, 3, 217, 37, 56}));
    EXPECT_EQ(find<ui::SheetView>("maps").tiles().size(), 217U);
    EXPECT_EQ(exhibit("input").scene.size, QSize(451, 300));
    EXPECT_THAT(visible_text("forecast"), HasSubstr("1 × 3 × 217 × 37 × 56"));
    for (const char* const tab :
         {"Filters", "Disk", "Summaries", "Compare", "Synthesis", "Data set", "Profiler", "Coefficients"}) {
        show_tab(tab);
        wait_for_result();
        EXPECT_LE(window->minimumSizeHint().width(), 1280) << tab;
        EXPECT_LE(window->minimumSizeHint().height(), 680) << tab;
    }
}

TEST_F(Viewing, ClicksAndArrowKeysSelectAMap) {
    open_small();
    auto& maps = find<ui::SheetView>("maps");
    QTest::mouseClick(maps.viewport(), Qt::LeftButton, {}, centre_of_tile(4));
    EXPECT_EQ(exhibit("selection").title, "c0_S1_j0_l3");
    EXPECT_THAT(exhibit("selection").details.toStdString(),
                HasSubstr("edges at 0°, scale 0 (wavelength 2.7\u00A0px)"));
    QTest::keyClick(&maps, Qt::Key_Down);
    QTest::keyClick(&maps, Qt::Key_Right);
    choose("channel", "Channel 2, blue");
    EXPECT_EQ(exhibit("selection").title, "c2_S1_j1_l4");
    EXPECT_EQ(exhibit("selection").scene.layers[0].image,
              ui::to_image(map_picture(result().values, 2 * 217 + 13,
                                       {plane_range(result().values, 2 * 217 + 1, 24)})));

    type("scatter/L", "6");
    EXPECT_EQ(exhibit("selection").title, "c2_S1_j1_l4");
    QTest::keyClick(&maps, Qt::Key_End);
    EXPECT_EQ(exhibit("selection").title, "c2_S2_j1_l5_j2_l5");
    EXPECT_GT(maps.verticalScrollBar()->value(), 0);
}

TEST_F(Viewing, PaintsEachTileWithItsOwnMapAndReadsItsValueOut) {
    open_small();
    const auto& maps = find<ui::SheetView>("maps");
    const QRgb centre =
        ui::to_image(map_picture(result().values, 10, {plane_range(result().values, 1, 24)})).pixel(3, 2);
    wait_until([&] { return maps.viewport()->grab().toImage().pixel(centre_of_tile(10)) == centre; });
    hover(*maps.viewport(), centre_of_tile(10));
    EXPECT_EQ(window->statusBar()->currentMessage(),
              "c0_S1_j1_l1, row 2, column 3: " + ui::brief(result().values.plane<float>(10)[2 * 7 + 3], 5));
}

TEST_F(Viewing, AnImpulsesOverlayPeaksOnTheImpulseWithEveryBorderAndOversampling) {
    // At this size, each border has a sample on the impulse.
    open({qt(folder.write("impulse.npy", Pattern{Pattern::Kind::Impulse, 48}.draw()))}, {"scatter:J=2"});
    QTest::mouseClick(&find("scatter/more"), Qt::LeftButton);
    const auto expect_peak_at_the_centre = [&] {
        const ui::Layer& overlay = exhibit("input").scene.layers.at(1);
        QPoint peak;
        for (int at = 0; at < overlay.image.width() * overlay.image.height(); ++at) {
            const QPoint point(at % overlay.image.width(), at / overlay.image.width());
            peak = qGray(overlay.image.pixel(point)) > qGray(overlay.image.pixel(peak)) ? point : peak;
        }
        const double cell = overlay.place.width() / overlay.image.width();
        EXPECT_EQ(overlay.place.topLeft() + (peak + QPointF(0.5, 0.5)) * cell, QPointF(24.5, 24.5))
            << result().request.steps[0].text();
    };
    for (const char* const border : {"reflect", "zero", "periodic"}) {
        for (const char* const oversampling : {"0", "1", "2"}) {
            choose("scatter/border", border);
            type("scatter/oversampling", oversampling);
            expect_peak_at_the_centre();
        }
    }
    choose("scatter/border", "zero");
    click_checkbox("scatter/pre_pad");
    expect_peak_at_the_centre();
    click_checkbox("modulus");
    expect_peak_at_the_centre();
    EXPECT_EQ(exhibit("selection").scene.layers[0].image.size(), QSize(48, 48));
}

TEST_F(Viewing, ThePicturesZoomTogether) {
    open_small();
    auto* const input = find("input").findChild<ui::ImageView*>();
    const auto* const map = find("selection").findChild<ui::ImageView*>();
    press("Ctrl+9");
    press("Ctrl+=");
    EXPECT_EQ(input->transform().m11(), 2);
    EXPECT_EQ(map->transform().m11(), 2);
    hover(*input, input->transform().map(QPointF(30.5, 10.5)));
    EXPECT_THAT(window->statusBar()->currentMessage().toStdString(),
                HasMatch("Input, row 10, column 30: .*c0_S1_j1_l3, row 1, column 4"));
    press("Ctrl+0");
    EXPECT_GT(input->transform().m11(), 2);
}

TEST_F(Viewing, ColoursFollowTheChosenRange) {
    open_small();
    click_tool("Contrast");
    wait_for_result();
    EXPECT_EQ(exhibit("selection").legend.high, ui::brief(plane_range(result().values, 1, 24).high));
    click_checkbox("by_order");
    EXPECT_EQ(exhibit("selection").legend.high, ui::brief(plane_range(result().values, 12).high));
    type("maps_contrast/low", "0");
    type("maps_contrast/high", "0.05");
    choose("colours", "grey");
    choose("maps_contrast/stretch", "Log");
    EXPECT_EQ(exhibit("selection").scene.layers[0].image,
              ui::to_image(map_picture(result().values, 12, {{0, 0.05}, ColourMap::Grey, Stretch::Log})));
    type("maps_contrast/low", "1");
    EXPECT_THAT(visible_text("file_message"), HasSubstr("the lower first"));
    EXPECT_EQ(find<QLineEdit>("maps_contrast/low").text(), "0");
}

TEST_F(Viewing, AStarFieldOpensStretchedAndItsLimitsCanBeDragged) {
    open({qt(folder.write("stars.npy", star_field(96)))});
    const auto sky = [&] { return qGray(exhibit("input").scene.layers[0].image.pixel(40, 3)); };
    EXPECT_GT(sky(), 10);
    EXPECT_EQ(exhibit("input").legend.high, "8810");
    EXPECT_TRUE(exhibit("selection").legend.low.startsWith("asinh"));
    click_tool("Contrast");
    choose("input_contrast/stretch", "Linear");
    EXPECT_EQ(sky(), 0);

    auto& histogram = find<ui::LimitHistogram>("input_contrast/limits_histogram");
    const QPointF half(histogram.position_of(4400), 10);
    QTest::mousePress(&histogram, Qt::LeftButton, {}, {histogram.width() - 6, 10});
    hover(histogram, half, Qt::LeftButton);
    QTest::mouseRelease(&histogram, Qt::LeftButton, {}, half.toPoint());
    EXPECT_EQ(exhibit("input").legend.high, "4400");
}

TEST_F(Viewing, ASliderReshapesTheWaveletsAndAWholeDragIsUndoneAtOnce) {
    open_small({"scatter"});
    show_tab("Filters");
    const QString before = exhibit("sum").details;
    auto& slider = find<QSlider>("shape/sigma");
    slider.setSliderDown(true);
    for (const int position : {100, 150, 200}) {
        slider.setSliderPosition(position);
    }
    slider.setSliderDown(false);
    EXPECT_THAT(exhibit("sum").details.toStdString(), HasSubstr("at least 0.0"));
    EXPECT_THAT(result().request.steps.back().text(), HasSubstr("sigma=2,"));
    press("Ctrl+Z");
    EXPECT_EQ(exhibit("sum").details, before);
    EXPECT_EQ(slider.value(), 80);
    type("scatter/xi", "2");
    EXPECT_THAT(visible_text("scatter/xi_error"), HasSubstr("xi must be a number from 0.01 to 1"));
}

TEST_F(Viewing, MagnifiedFiltersSaySo) {
    open_small({"scatter:J=4,L=2"});
    show_tab("Filters");
    wait_for_result();
    const auto& tiles = find<ui::SheetView>("filters").tiles();
    EXPECT_EQ(tiles[0].caption, "j0 l0 ×2");
    EXPECT_EQ(tiles[2].caption, "j1 l0");
    EXPECT_EQ(tiles[15].caption, "j3 l1 ×2");
}

TEST_F(Viewing, AListLeadsToAnySectionOfThousandsOfMaps) {
    open_small({"scatter:J=4,order=3"});
    const auto& maps = find<ui::SheetView>("maps");
    EXPECT_EQ(maps.tiles().size(), 2465U);
    choose("section", "Order 3, j0 ℓ5 → j2 → j3");
    EXPECT_EQ(exhibit("selection").title, "c0_S3_j0_l5_j2_l0_j3_l0");
    const auto chosen = std::ranges::find(maps.tiles(), maps.current(), &SheetLayout::Tile::id);
    EXPECT_LT(std::abs(chosen->box.y - maps.verticalScrollBar()->value()), 60);
}

TEST_F(Viewing, AMadeImageHasAThumbnailWhateverTheAxesOfOtherFiles) {
    open({qt(folder.write("plain.npy", random_tensor({20, 30}, DType::Float32, 1)))}, {"scatter:J=1,L=1"});
    ui::ImageLibrary& library = window->bench().library;
    library.restore(
        {library.current()->path, ui::store_made("noise", random_tensor({1, 1, 8, 32}, DType::Float32, 1))},
        {library.current()->path}, {.axes = "wh"});
    auto& strip = find<QListWidget>("thumbnails");
    const auto side_of = [](const QIcon& icon) { return icon.actualSize({4096, 4096}).width(); };
    const int plain = side_of(strip.style()->standardIcon(QStyle::SP_FileIcon));
    EXPECT_TRUE(QTest::qWaitFor([&] { return strip.count() == 2 && side_of(strip.item(1)->icon()) != plain; },
                                20'000));
}

TEST_F(Viewing, EachOpenedImageHasAThumbnailThatOpensIt) {
    const QString second = qt(folder.write("white.npy", tensor_of({8, 8}, std::vector(64, 1.0))));
    open({qt(folder.write("noise.npy", random_tensor({16, 16}, DType::Float32, 1))), second}, {"scatter"});
    auto& strip = find<QListWidget>("thumbnails");
    const QPoint middle = strip.visualItemRect(strip.item(1)).center();
    wait_until([&] { return strip.item(1)->icon().pixmap(8).toImage().pixel(0, 0) == qRgb(255, 255, 255); });
    QTest::mouseClick(strip.viewport(), Qt::LeftButton, {}, middle);
    wait_for_image(second);
}

TEST_F(Viewing, SummariesNameAPageAndIgnoreColours) {
    open({qt(folder.write("stack.npy", random_tensor({2, 1, 20, 24}, DType::Float32, 1)))}, {"scatter"});
    show_tab("Summaries");
    wait_for_result();
    type("batch_index", "1");
    wait_for_result();
    EXPECT_EQ(find<ui::ChartView>("s1").chart().series.at(0).name, "stack.npy, page 1");
    EXPECT_FALSE(find("colours").isVisible());
    window->bench().view.set(&ui::ViewSettings::colours, ColourMap::Magma);
    click_checkbox("Summaries/log_scale");
    EXPECT_FALSE(find<ui::OutcomeView>("Summaries").busy());
    EXPECT_TRUE(find<ui::ChartView>("s1").chart().values.log);
}

TEST_F(Viewing, ComparedResultsAreNamedByWhatDiffers) {
    open_small({"resize:size=32", "scatter"});
    press("Ctrl+B");
    choose("resize/mode", "cubic");
    click_checkbox("pool");
    show_tab("Compare");
    EXPECT_EQ(exhibit("first").title, "A: resize mode=linear; no pool — small.npy");
    EXPECT_THAT(exhibit("second").title.toStdString(),
                testing::StartsWith("B: resize mode=cubic; pool (mode=max, kernel=2"));
}

TEST_F(Viewing, ShowsThePictureAfterAnEarlierStep) {
    open_small({"resize:size=20", "scatter"});
    choose("step", "After resize");
    wait_for_result();
    EXPECT_EQ(result().values.shape(), (Shape{1, 3, 20, 20}));
}

TEST_F(Viewing, ShowsTheFilterBankAndWarnsOfOneThatAmplifies) {
    open_small();
    press("Ctrl+2");
    EXPECT_EQ(exhibit("filter").title, "Wavelet j0 ℓ0 in space");
    auto& filters = find<ui::SheetView>("filters");
    EXPECT_EQ(filters.tiles().size(), 2U * (3 * 8 + 1));
    for (int row = 0; row < 4; ++row) {
        QTest::keyClick(&filters, Qt::Key_Down);
    }
    EXPECT_EQ(exhibit("filter").title, "Wavelet j1 ℓ0 in frequency");
    EXPECT_THAT(exhibit("sum").details.toStdString(), HasSubstr("at most 1.0136"));
    EXPECT_EQ(visible_text("warning"), "");
    type("scatter/L", "1");
    wait_for_result();
    EXPECT_THAT(visible_text("warning"), HasSubstr("above 1"));
    click_checkbox("scatter");
    wait_for_result();
    EXPECT_TRUE(filters.tiles().empty());
}

TEST_F(Viewing, AGratingLightsItsWedgeAndAClickThereSelectsItsMap) {
    open_small();
    type("resize/size/rows", "64");
    press("Ctrl+N");
    QTest::keyClick(&find("pattern"), Qt::Key_Return);
    show_tab("Disk");
    wait_for_result();
    auto& disk = find<ui::DiskView>("disk_1");
    // Stripes that rise to the right are a wave that runs up and to the left.
    const QPoint wedge =
        disk.rect().center() - QPointF(disk.radius(), disk.radius()).toPoint() * 0.375 / std::numbers::sqrt2;
    const QImage unmarked = disk.grab().toImage();
    EXPECT_EQ(unmarked.pixelColor(wedge), QColor(253, 231, 37));
    const QImage exported = ui::PrintedFigure(*ui::figure_around(&disk), {}, {}, {}).image(0);
    QTest::mouseClick(&disk, Qt::LeftButton, {}, wedge);
    EXPECT_EQ(exhibit("selection").title, "c0_S1_j1_l1");
    EXPECT_NE(disk.grab().toImage(), unmarked);
    EXPECT_EQ(ui::PrintedFigure(*ui::figure_around(&disk), {}, {}, {}).image(0), exported);
    auto* const input = find("input").findChild<ui::ImageView*>();
    hover(*input, input->transform().map(QPointF(8.5, 16.5)));
    EXPECT_THAT(visible_text("caption"), HasSubstr("at row 2, column 1"));
}

TEST_F(Viewing, AGratingLightsOneMapAndHardlyChangesWhenItIsMoved) {
    open_small();
    window->bench().view.set(&ui::ViewSettings::by_order, false);
    press("Ctrl+N");
    QTest::keyClick(&find("pattern"), Qt::Key_Return);
    show_tab("Compare");
    wait_for_result();
    const ui::MapSet maps(window->bench().preview.outcome(), window->bench().view.settings());
    std::vector<std::string> lit;
    for (Index map = 1; map <= 24; ++map) {
        if (maps.scale(maps.distribution(map)).fraction(maps.value(map, {16, 16})) > 0.75) {
            lit.push_back(maps.name(map));
        }
    }
    EXPECT_THAT(lit, testing::ElementsAre("S1_j1_l1"));
    find<QSlider>("shift").setValue(16);
    wait_for_result();
    EXPECT_THAT(visible_text("verdict"),
                HasMatch("all coefficients by [01][.].* above order 0 by [0-4][.].*cropped"));
}

TEST_F(Viewing, SummarisesEveryOpenedImage) {
    open({qt(folder.write("grating.npy", Pattern{.side = 32}.draw())),
          qt(folder.write("noise.npy", Pattern{Pattern::Kind::Noise, 32}.draw()))});
    show_tab("Summaries");
    wait_for_result();
    const auto s1 = find<ui::ChartView>("s1").plotted_values();
    ASSERT_EQ(s1.size(), 2U);
    EXPECT_EQ(std::ranges::max_element(s1[0]) - s1[0].begin(), 1);
    EXPECT_EQ(std::ranges::max_element(s1[1]) - s1[1].begin(), 0);
    EXPECT_EQ(find<ui::ChartView>("s22").plotted_values().at(1).size(), 3U);
}

TEST_F(Viewing, SummariesTakeEachImageAtItsOwnSize) {
    open({qt(folder.write("flat.npy", tensor_of({32, 32}, std::vector<double>(1024, 0.3)))),
          qt(folder.write("grating.npy", Pattern{.side = 64}.draw()))});
    show_tab("Summaries");
    wait_for_result();
    const auto s1 = find<ui::ChartView>("s1").plotted_values();
    ASSERT_EQ(s1.size(), 2U);
    EXPECT_THAT(s1[0], testing::Each(0));
    EXPECT_EQ(std::ranges::max_element(s1[1]) - s1[1].begin(), 1);
    EXPECT_THAT(visible_text("Summaries/note"), HasSubstr("flat.npy is constant"));
}

TEST(SummaryBands, MissingMeansAreNotCalledConstant) {
    for (const double mean : {0.0, 1.0, std::nan("")}) {
        ui::SummaryBand band;
        band.add(IsotropicSummary(std::vector<double>(9, mean), {{2, 2}, 2}));
        EXPECT_EQ(band.is_constant(), mean == 0) << mean;
    }
}

TEST_F(Viewing, ComparesLogarithmsByTheirDifferenceAndNotWithOtherUnits) {
    open_small({"scatter:J=2,L=2", "log"});
    press("Ctrl+B");
    show_tab("Compare");
    QTest::keyClick(&find("shift"), Qt::Key_Right);
    wait_for_result();
    EXPECT_THAT(visible_text("verdict"), HasMatch("all coefficients by 0[.][0-9]+ RMS"));
    window->bench().document.set_steps(parse_steps({"scatter:J=2,L=2"}));
    wait_for_result();
    EXPECT_THAT(visible_text("verdict"), testing::HasSubstr("cannot be compared"));
}

TEST_F(Viewing, ComparesWithAPinnedResultAndWithAMovedImage) {
    open_small();
    press("Ctrl+B");
    choose("backend", "reference");
    show_tab("Compare");
    wait_for_result();
    EXPECT_THAT(visible_text("verdict"),
                HasMatch("pixels differ by 0%; all coefficients by [0-9.]+e-0[4-6]%"));
    QTest::keyClick(&find("shift"), Qt::Key_Right);
    wait_for_result();
    EXPECT_THAT(visible_text("verdict"),
                HasMatch("pixels differ by [67][0-9.]+%; all coefficients by [0-4][.]"));
    press("F");
    EXPECT_THAT(exhibit("first").title.toStdString(), testing::StartsWith("B: reference; moved"));
    press("F");
    EXPECT_THAT(exhibit("first").title.toStdString(), testing::StartsWith("A: cpu"));
    choose("Compare/mode", "Difference");
    EXPECT_THAT(exhibit("second").title.toStdString(), HasSubstr("B − A in S1_j1_l3, norm"));
    type("scatter/J", "2");
    EXPECT_THAT(exhibit("second").details.toStdString(), HasSubstr("sizes differ"));
    type("scatter/J", "3");
    type("scatter/L", "4");
    EXPECT_THAT(exhibit("second").details.toStdString(), HasSubstr("other angles"));
}

TEST_F(Viewing, ChartsEachFastBackEndAndExplainsTheRest) {
    open_small();
    EXPECT_TRUE(window->bench().preview.runs().empty());
    click_tool("Timing");
    wait_until([&] { return !window->bench().preview.timing(); });
    const auto& chart = find<ui::ChartView>("timings");
    EXPECT_EQ(chart.plotted_values().at(0).at(0), window->bench().preview.runs().at(0).median_ms());
    const auto remark = [&](const std::string& name) {
        return chart.chart().remarks.at(chart.chart().keys.names.indexOf(qt(name))).toStdString();
    };
    EXPECT_THAT(remark("reference"), HasSubstr("only while it is the chosen"));
    EXPECT_THAT(remark("cuda"), HasSubstr(find_backend("cuda").unavailable));
}

}  // namespace
}  // namespace scatterscope::test
