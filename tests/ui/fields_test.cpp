// Noise, gaps and pairs of channels in the window.

#include <QAbstractButton>

#include "tests/support/fields.h"
#include "tests/ui/window_fixture.h"
#include "ui/synthesis/synthesis_tab.h"
#include "ui/viewer/heat_map.h"

namespace scatterscope::test {
namespace {

using testing::HasSubstr;

class RealFieldsInTheWindow : public Window {
protected:
    void open_with_goal(const QString& goal) {
        open({qt(folder.write("field.npy", field))});
        show_tab("Synthesis");
        find<QAbstractButton>("Synthesis/" + goal).click();
        wait_for_result();
        type("Synthesis/iterations", "12");
    }

    [[nodiscard]] const ui::LiveSynthesis& live() const { return find<ui::SynthesisTab>("Synthesis").live(); }

    const ui::SynthesisFrame& frame_after(Index iterations) {
        wait_until([&] {
            return live().started() && !window->bench().synthesizing.busy() &&
                   live().frame()->synthesis().iterations() == iterations;
        });
        return *live().frame();
    }

    const Tensor field = log_normal_fields(1, 48, 1);
};

TEST_F(RealFieldsInTheWindow, NoiseIsRemovedWithTheSpectrumOfEachPartAndACaution) {
    open_with_goal("remove_noise");
    EXPECT_EQ(live().frame(), nullptr);
    EXPECT_THAT(find<ui::ChartView>("Synthesis/spectra").chart().placeholder.toStdString(),
                HasSubstr("Describe the noise"));
    type("Synthesis/noise_sigma", "0.1");
    const ui::SynthesisFrame& frame = frame_after(12);
    EXPECT_EQ(frame.report.request.steps.back().definition->name, "covariance");
    EXPECT_EQ(frame.difference.title, "Removed");
    EXPECT_THAT(visible_text("Synthesis/cautions"), HasSubstr("finest details are not the true ones"));
    const std::vector<std::vector<double>> powers = find<ui::ChartView>("Synthesis/spectra").plotted_values();
    ASSERT_EQ(powers.size(), 4);
    EXPECT_LT(powers[1].front(), powers[0].front());
    EXPECT_NEAR(powers[3].front(), 0.01, 0.002);
    save_with("Alt+Shift+Y", folder / "clean.fits");
    EXPECT_TRUE(same_bits(read_image(folder / "clean.fits", {}).values, *frame.synthesis().image));
}

TEST_F(RealFieldsInTheWindow, SamplesOfAnotherSizeAreRefusedInPlaceAndRightOnesReplaceThem) {
    open_with_goal("remove_noise");
    press("Ctrl+Shift+N");
    answer_dialog(folder.write("small.npy", random_tensor({5, 8, 8}, DType::Float32, 1)));
    wait_until([&] { return !visible_text("Synthesis/refusal").empty(); });
    EXPECT_THAT(visible_text("Synthesis/refusal"), HasSubstr("another size"));
    press("Ctrl+Shift+N");
    answer_dialog(folder.write("noise.npy", NoiseModel{{0.1}}.draw(field, 1, {0, 5})));
    EXPECT_EQ(frame_after(12).report.options.noise.value_or(NoiseModel{}).draw_count(), 5);
    EXPECT_EQ(visible_text("Synthesis/noise_files"), "noise.npy");
    EXPECT_EQ(visible_text("Synthesis/refusal"), "");
}

TEST_F(RealFieldsInTheWindow, AGapThatIsDrawnOnTheDataIsFilled) {
    open_with_goal("fill_gaps");
    type("Synthesis/iterations", "4");  // So few pixels are at their best before 12, and it stops there.
    frame_after(0);
    EXPECT_THAT(visible_text("Synthesis/state"), HasSubstr("no gaps"));
    find<QAbstractButton>("Synthesis/draw_gaps").click();
    auto* const data = find("Synthesis/original").findChild<ui::ImageView*>();
    QTest::mouseClick(data, Qt::LeftButton, {}, data->transform().map(QPoint(20, 30)));
    const std::vector<double> filled = values_of(*frame_after(4).synthesis().image);
    EXPECT_NE(filled[30 * 48 + 20], values_of(field)[30 * 48 + 20]);
    EXPECT_EQ(filled[10 * 48 + 20], values_of(field)[10 * 48 + 20]);
}

TEST_F(RealFieldsInTheWindow, CrossedChannelsAreShownInPairs) {
    Tensor bands = log_normal_fields(3, 32, 1).reshaped({1, 3, 32, 32});
    std::ranges::transform(bands.plane<float>(0), bands.values<float>().begin() + 2048, std::negate());
    open({qt(folder.write("bands.npy", bands))}, {"covariance:cross=true"});
    const auto first_grid = [&] {
        wait_for_result();
        return find<ui::HeatMap>("covariances/P00").grid();
    };
    EXPECT_EQ(first_grid().title, "C00: c0 with c1");
    choose("Coefficients/partner", "Channel 2");
    EXPECT_THAT(first_grid().values, testing::Each(testing::DoubleNear(-1, 1e-5)));
    choose("display/channel", "Channel 2, blue");
    EXPECT_EQ(first_grid().title, "ln P00: power");
    EXPECT_EQ(first_grid().values.size(), 8);
}

}  // namespace
}  // namespace scatterscope::test
