#include <QApplication>
#include <QGroupBox>
#include <QLineEdit>

#include "tests/support/fields.h"
#include "tests/ui/window_fixture.h"
#include "ui/plots/chart_view.h"
#include "ui/viewer/heat_map.h"
#include "ui/viewer/picture_card.h"

namespace scatterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class DataSets : public Window {
protected:
    DataSets() {
        std::filesystem::create_directory(folder / "fields");
        folder.write("fields/smooth.npy", gaussian_fields(30, 32, 1));
        folder.write("fields/sparse.npy", log_normal_fields(30, 32, 2));
    }

    [[nodiscard]] ui::Study& study() const { return window->bench().study; }
    [[nodiscard]] const ui::Chart& chart(const QString& name) const {
        return find<ui::ChartView>(name).chart();
    }

    void settle() const {
        wait_until(
            [&] { return study().findings().data && !study().runner.busy() && !study().sweeping.busy(); });
        wait_for_result();
        QTest::qWait(30);  // Until the plots have been laid out.
    }

    void open_fields() {
        open({qt(folder / "fields")}, {"scatter:J=3,L=2,border=periodic"});  // The cat's size would not do.
        wait_until([&] {
            return window->bench().preview.outcome()->image->file_name().startsWith("smooth-page-0");
        });
        settle();
    }

    void click_point(const QString& name, qsizetype id) const {
        auto& view = find<ui::ChartView>(name);
        QTest::mouseClick(&view, Qt::LeftButton, {}, view.position_of(id));
    }
};

TEST_F(DataSets, TheScoreFollowsTheSettingsAndEveryChartExportsItsNumbers) {
    open_fields();
    EXPECT_THAT(visible_text("data_facts"), HasSubstr("60 images in 2 classes, with 19 features each"));
    show_tab("Components");
    settle();
    save_with("Ctrl+G", folder / "components.csv");
    EXPECT_THAT(read_file(folder / "components.csv"), HasSubstr(",sparse.npy#29\n"));
    show_tab("Score");
    type("scatter/J", "2");
    settle();
    EXPECT_THAT(visible_text("data_facts"), HasSubstr("9 features each"));
    EXPECT_THAT(
        visible_text("accuracy"),
        testing::AllOf(HasSubstr("over 5 folds (chance 50.0%), balanced accuracy 100.0% (chance 50.0%)"),
                       HasSubstr("assumes that its pages are independent")));
    EXPECT_THAT(find<ui::HeatMap>("confusion").grid().values, ElementsAre(30, 0, 0, 30));
    find("confusion").setFocus();
    save_with("Ctrl+G", folder / "confusion.csv");
    EXPECT_THAT(read_file(folder / "confusion.csv"), HasSubstr("smooth,sparse,0\n"));
    show_tab("Differences");
    settle();
    EXPECT_THAT(visible_text("separation"), HasSubstr("smooth less that of sparse"));
    find("separation_1").setFocus();
    save_with("Ctrl+G", folder / "disks.csv");
    EXPECT_THAT(read_file(folder / "disks.csv"), HasSubstr("\nS2_j0_l1_j1_l1,"));
}

TEST_F(DataSets, PointingShowsAnImageAndAClickOpensIt) {
    open_fields();
    show_tab("Components");
    settle();
    auto& plot = find<ui::ChartView>("components");
    hover(plot, plot.position_of(41));
    wait_until([&] { return find<ui::PictureCard>("pointed").exhibit().details == "sparse.npy#11"; });
    const auto data = study().findings().data;
    click_point("components", 41);
    wait_until(
        [&] { return window->bench().preview.outcome()->image->file_name().startsWith("sparse-page-11"); });
    EXPECT_TRUE(same_bits(window->bench().library.current()->values,
                          copy_of_plane(log_normal_fields(30, 32, 2), 11)));
    EXPECT_EQ(study().findings().data, data) << "looking at an image computed the data set again";
}

TEST_F(DataSets, SummariesShowsEachGroupAsABandWithItsBaseline) {
    open_fields();
    show_tab("Summaries");
    click_checkbox("surrogate");
    wait_until([&] { return chart("s21").series.size() == 4; });
    const std::vector<ui::Chart::Series>& series = chart("s21").series;
    EXPECT_EQ(series[3].name, "sparse, surrogate");
    EXPECT_GT(series[1].points[0].value, 1.1 * series[3].points[0].value);
    EXPECT_NEAR(series[0].points[0].value, series[2].points[0].value, 0.02);
    EXPECT_FALSE(series[0].points[1].starts_line);
    EXPECT_TRUE(series[0].points[2].starts_line);
    const auto width = [&] {
        const auto [low, high] = chart("s21").series[0].points[0].spread.value_or(std::pair(0.0, 0.0));
        return high - low;
    };
    const double deviations = width();
    choose("spread", "± standard error");
    EXPECT_NEAR(deviations / width(), std::sqrt(30), 1e-6);
    save_with("Ctrl+G", folder / "bands.csv");
    EXPECT_THAT(read_file(folder / "bands.csv"), HasSubstr("\ns22,sparse,j1→j2,"));
}

TEST_F(DataSets, OneImageGivesABandFromItsPatchesAndTheCatStaysOut) {
    open({}, {"scatter:L=2"});
    const QString field = qt(folder.write("field.npy", gaussian_fields(1, 64, 1)));
    drop({field});
    wait_for_image(field);
    show_tab("Summaries");
    choose("patches", "4 × 4 patches");
    wait_for_result();
    ASSERT_EQ(chart("s1").series.size(), 1U);
    EXPECT_THAT(chart("s1").series[0].points[0].tip.toStdString(),
                testing::AllOf(HasSubstr("field.npy"), HasSubstr("of 16")));
}

TEST_F(DataSets, ASweepIsDrawnAndAClickTakesItsSettings) {
    open_fields();
    show_tab("Sweep settings");
    find<QLineEdit>("swept_values").setText("1, 4, 9");
    QTest::mouseClick(&find("start_sweep"), Qt::LeftButton);
    settle();
    EXPECT_EQ(chart("trials").series.front().points.size(), 2U);
    EXPECT_EQ(chart("trials").series.back().name, "Best trade-offs");
    EXPECT_EQ(chart("trials").values.label, "Accuracy (%), where chance is 50.0");
    EXPECT_THAT(chart("trials").series.front().points[0].label.toStdString(), HasSubstr("balanced"));
    EXPECT_THAT(visible_text("sweep_note"), HasSubstr("J=9 was skipped"));
    click_point("trials", 1);
    settle();
    EXPECT_THAT(result().request.steps.back().text(), HasSubstr("J=4"));
    EXPECT_EQ(study().findings().data->columns(), 33);
}

TEST_F(DataSets, WithoutLiveASweepStartsFromTheSettingsOnScreen) {
    open_fields();
    show_tab("Sweep settings");
    press("Ctrl+Shift+L");
    type("scatter/L", "3");
    find<QLineEdit>("swept_values").setText("1");
    QTest::mouseClick(&find("start_sweep"), Qt::LeftButton);
    wait_until([&] { return !study().trials().empty(); });
    EXPECT_THAT(study().trials().front().steps, ElementsAre(HasSubstr("J=1,L=3")));
}

TEST_F(DataSets, GroupsOfDifferentTypesShowNoDifferencesEvenWithoutSubfolders) {
    for (int number = 0; number < 10; ++number) {
        std::string pixels(1024, 'a');
        pixels[number] = 'z';
        folder.write("fields/x" + std::to_string(number) + ".pgm", "P5 32 32 255\n" + pixels);
    }
    open_fields();
    show_tab("Score");
    settle();
    ASSERT_EQ(study().findings().data->classes.size(), 3U);
    EXPECT_THAT(visible_text("accuracy"), HasSubstr("is stored as"));
    show_tab("Differences");
    settle();
    EXPECT_FALSE(find("separation_figure").isVisible());
}

TEST_F(DataSets, AFigureSavedAmongTheImagesIsNotOneOfThem) {
    open_fields();
    save_with("Ctrl+G", folder / "fields/figure.png");
    const Listing listing = list_images({folder / "fields"}, {}, {});
    EXPECT_THAT(listing.images, ElementsAre("smooth.npy", "sparse.npy"));
    EXPECT_EQ(listing.exports, 1);
}

TEST(Charts, ACloudShowsEveryDotWhateverElseItIsGiven) {
    ui::Chart cloud{.kind = ui::Chart::Kind::Curves, .series = {{"dots", {}, ui::Chart::Style::Cloud}}};
    std::vector<ui::Chart::Point>& dots = cloud.series.front().points;
    // Ten columns, each with a crowd at its foot and 20 dots that stand alone above it.
    constexpr int lone = 200;
    for (int id = 0; id < 12'000; ++id) {
        const int height = id < lone ? 1 + id / 10 : 0;
        dots.push_back({.key = id % 10 * 1.0, .value = height * 1.0, .id = id});
    }
    dots.push_back({NAN, 1});
    dots.push_back({1, INFINITY});
    cloud.series.push_back({"spread", {{1, 0, {}, std::pair(0.0, INFINITY)}}, ui::Chart::Style::Dots});
    ui::ChartView view("cloud");
    view.resize(600, 500);
    view.show();
    view.show_chart(cloud);
    QTest::qWait(30);
    const QImage drawn = view.grab().toImage();
    std::set<std::pair<int, int>> seen;
    for (int id = 0; id < lone; ++id) {
        const QPoint place = view.position_of(id);
        if (drawn.rect().contains(place) && drawn.pixelColor(place).hsvSaturation() > 60) {
            seen.emplace(place.x(), place.y());
        }
    }
    EXPECT_EQ(std::ssize(seen), lone);
}

TEST_F(DataSets, ADrawnMaskIsHatchedReachesTheDataSetAndIsRemembered) {
    open_fields();
    press("Ctrl+Shift+M");
    wait_for_result();
    auto* const input = find("inspector/input").findChild<ui::ImageView*>();
    QTest::mouseClick(input, Qt::LeftButton, {}, input->transform().map(QPoint(8, 8)));
    wait_until([&] { return result().request.masked; });
    settle();
    EXPECT_TRUE(std::isnan(window->bench().library.current()->values.values<float>()[8 * 32 + 8]));
    EXPECT_THAT(values_of(result().values), testing::Each(testing::Not(testing::IsNan())));
    EXPECT_EQ(qAlpha(find<ui::PictureCard>("inspector/selection").exhibit().scene.missing.pixel(8, 8)), 255);
    const std::vector<float> masked = study().findings().data->values;
    EXPECT_THAT(study().findings().data->steps.back().text(), HasSubstr("average=global"));
    window->close();
    open();
    settle();
    EXPECT_EQ(study().findings().data->values, masked);
    press("Alt+Shift+M");
    wait_until([&] { return !result().request.masked; });
}

TEST_F(DataSets, ATableOpensAndTooSmallAGroupIsNamed) {
    folder.write("fields/few.npy", gaussian_fields(2, 32, 3));
    FeatureRequest wanted{.table = folder / "t.csv"};
    wanted.inputs = {folder / "fields"};
    wanted.request.steps = {parse_step("scatter:L=2")};
    extract_features(wanted, {});
    open_small();
    drop({qt(wanted.table)});
    show_tab("Score");
    settle();
    EXPECT_THAT(visible_text("data_facts"), HasSubstr("62 images in 3 classes"));
    EXPECT_THAT(visible_text("accuracy"), HasSubstr("'few' has 2 images"));
}

TEST_F(Window, TheCovarianceTakesScatteringsPlaceAndHasItsOwnView) {
    open_small();
    click_checkbox("covariance");
    wait_for_result();
    EXPECT_FALSE(find<QGroupBox>("scatter").isChecked());
    const ui::Grid& grid = find<ui::HeatMap>("C01").grid();
    EXPECT_EQ(grid.rows.value(1), "j0 j1");
    EXPECT_EQ(grid.columns, (QStringList{"0°", "45°", "90°", "135°"}));
    const std::vector<double> averaged = grid.values;
    click_checkbox("covariance/isotropic");
    wait_for_result();
    EXPECT_THAT(grid.values, testing::Pointwise(testing::DoubleNear(1e-6), averaged));
    for (const char* const tab : {"Filters", "Disk", "Summaries", "Compare"}) {
        show_tab(tab);
        wait_for_result();
        EXPECT_EQ(visible_text("file_message"), "") << tab;
    }
}

}  // namespace
}  // namespace scatterscope::test
