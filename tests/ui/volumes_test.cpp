#include <QApplication>
#include <QGroupBox>
#include <QLineEdit>
#include <QStatusBar>
#include <numeric>

#include "engine/analysis/harmonic_portrait.h"
#include "engine/backends/cpu/volume/volume_modulus.h"
#include "engine/steps/volume/scatter3d_step.h"
#include "tests/support/fits_unit.h"
#include "tests/support/volume_files.h"
#include "tests/ui/window_fixture.h"
#include "ui/plots/chart_view.h"
#include "ui/viewer/heat_map.h"
#include "ui/viewer/slice_card.h"

namespace scatterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Noise, with one bright voxel at depth 5, row 7 and column 20 if it reaches there.
Tensor speckled_volume(const Shape& sides = {16, 24, 32}, std::uint32_t seed = 1) {
    Tensor volume = random_tensor({1, 1, sides[0], sides[1], sides[2]}, DType::Float32, seed);
    if (const Index at = (5 * sides[1] + 7) * sides[2] + 20; sides[2] > 20) {
        volume.values<float>()[at] = 9;
    }
    return volume;
}

/// Each slice of its depth is the noise of the first.
Tensor fibres(Index side, std::uint32_t seed) {
    Tensor volume = speckled_volume({side, side, side}, seed);
    const std::span<float> values = volume.values<float>();
    for (Index at = side * side; at < volume.size(); ++at) {
        values[at] = values[at - side * side];
    }
    return volume;
}

/// 8 planes of 12 by 16, which count from `first`.
std::string fits_stack(Index first = 0) {
    return fits_unit({{"SIMPLE", "T"},
                      {"BITPIX", "16"},
                      {"NAXIS", "3"},
                      {"NAXIS1", "16"},
                      {"NAXIS2", "12"},
                      {"NAXIS3", "8"}},
                     counting_words(1536, true, first));
}

class Volumes : public Window {
protected:
    QString file(const std::string& name = "speck.npy", const Tensor& volume = speckled_volume()) {
        std::filesystem::create_directories((folder / name).parent_path());
        return qt(folder.write(name, volume));
    }

    [[nodiscard]] ui::SliceView& view(const QString& card) const { return find<ui::SliceCard>(card).view(); }
    [[nodiscard]] const ui::SlicedVolume& slices(const QString& card) const { return view(card).slices(); }
    [[nodiscard]] const ui::Chart& chart(const QString& name) const {
        return find<ui::ChartView>("Summaries/" + name).chart();
    }
    [[nodiscard]] std::string readout(const QString& card = "input_slices") const {
        return visible_text(card + "/readout");
    }
    [[nodiscard]] Index scales() const {
        return window->bench().request().steps.back().settings.get<Index>("J");
    }

    [[nodiscard]] QPoint point_in(Index axis, double down, double across,
                                  const QString& card = "input_slices") const {
        return view(card).transform(axis).map(QPointF(across + 0.5, down + 0.5)).toPoint();
    }

    /// Beside the middle of a voxel, where the cursor's lines may cross it.
    [[nodiscard]] int lightness(Index axis, double down, double across) const {
        return qGray(view("input_slices").grab().toImage().pixel(point_in(axis, down + 0.35, across + 0.35)));
    }

    void turn_wheel(Index axis, int notches, Qt::KeyboardModifiers modifiers = {}) const {
        const QPointF at = view("input_slices").frame_of(axis).center();
        QWheelEvent event(at, at, {}, {0, 120 * notches}, Qt::NoButton, modifiers, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&view("input_slices"), &event);
    }

    [[nodiscard]] double coefficient(const std::string& name) const {
        const std::vector<Path>& paths = result().signature.paths;
        return values_of(result().values).at(std::ranges::find(paths, name, &Path::name) - paths.begin());
    }

    [[nodiscard]] double mean_of(const QString& card) const {
        const std::span<const float> voxels = slices(card).voxels();
        return std::accumulate(voxels.begin(), voxels.end(), 0.0) / static_cast<double>(voxels.size());
    }

    /// Of 4 by 4 pixels of 0.5 mm.
    QString series(const std::string& name, Index slices, double gap, Index first = 0) {
        std::filesystem::create_directories(folder / name);
        for (Index slice = 0; slice < slices; ++slice) {
            folder.write(fmt::format("{}/{}.dcm", name, slice),
                         dicom_slice(gap * static_cast<double>(slice), first + 100 * slice));
        }
        return qt(folder / name);
    }

    /// Two classes, in the folder that it returns.
    QString data_set() {
        for (std::uint32_t number = 0; number < 10; ++number) {
            file(fmt::format("set/fibres/{}.npy", number), fibres(12, number));
            file(fmt::format("set/grains/{}.npy", number), speckled_volume({12, 12, 12}, 50 + number));
        }
        return qt(folder / "set");
    }
};

TEST_F(Volumes, ADroppedVolumeHasItsOwnStepsTabsAndWords) {
    open_small();
    const QString image = window->bench().library.current()->path;
    drop_and_wait(file());
    EXPECT_TRUE(same_bits(result().values,
                          run_steps(speckled_volume(), {"scatter3d:J=1"}, "cpu", available_threads())));
    EXPECT_THAT(tab_titles(), ElementsAre("Volume", "Filters", "Summaries", "Synthesis"));
    EXPECT_EQ(find<QGroupBox>("image").title(), "Volume");
    EXPECT_THAT(visible_text("image/facts"), HasSubstr("16 × 24 × 32 voxels of unknown size, 1 channel"));
    EXPECT_THAT(commands(), testing::AllOf(HasSubstr("Close this volume"), testing::Not(HasSubstr("mask"))));
    drop_and_wait(image);
    EXPECT_EQ(result().request.steps.back().definition->name, "scatter");
}

TEST_F(Volumes, LongVoxelsAreDrawnInProportionAndResampledByOneClick) {
    const QString scan =
        qt(folder.write("scan.nii", NiftiFile{.lengths = {32, 24, 8}, .sides = {0.5, 0.5, 2}}.bytes()));
    open_small();
    drop({scan});
    wait_until([&] { return !visible_text("run_message").empty(); });
    EXPECT_THAT(visible_text("run_message"), HasSubstr("cubic voxels"));
    EXPECT_THAT(visible_text("image/facts"), HasSubstr("8 × 24 × 32 voxels of 2 × 0.5 × 0.5 mm"));
    EXPECT_EQ(readout(), "Depth 4, row 12, column 16 (8, 6, 8 mm): 3472");
    const QRectF frame = view("input_slices").frame_of(1);
    EXPECT_NEAR(frame.height() / frame.width(), 1, 1e-9);
    EXPECT_GT(lightness(1, 7, 3), lightness(1, 0, 3) + 150);
    EXPECT_LT(point_in(1, 7, 3).y(), point_in(1, 0, 3).y());

    QTest::mouseClick(&find("run_message/remedy"), Qt::LeftButton);
    wait_for_image(scan);
    wait_for_result();
    EXPECT_EQ(slices("input_slices").details, "32 × 24 × 32 voxels of 0.5 × 0.5 × 0.5 mm");
    EXPECT_EQ(slices("made_slices").details, "Wavelets of width 2 voxels (1 mm)");

    // That size is the scan's alone, and comes back with it.
    drop_and_wait(file());
    EXPECT_EQ(slices("input_slices").details, "16 × 24 × 32 voxels");
    drop_and_wait(qt(folder / "small.npy"));
    EXPECT_FALSE(find("image/voxel_size").isVisible());
    drop_and_wait(scan);
    EXPECT_TRUE(find("image/voxel_size").isVisible());
    save_with("Ctrl+Shift+S", folder / "work.json");
    open({qt(folder / "work.json")});
    EXPECT_EQ(slices("input_slices").details, "32 × 24 × 32 voxels of 0.5 × 0.5 × 0.5 mm");
}

TEST_F(Volumes, AStackBecomesAVolumeAndPagesAgainByAButton) {
    const QString cube = qt(folder.write("cube.fits", fits_stack()));
    const auto shape_after_click = [&] {
        const Shape before = window->bench().library.current()->values.shape();
        QTest::mouseClick(&find("image/restack"), Qt::LeftButton);
        wait_until([&] { return window->bench().preview.outcome()->image->values.shape() != before; });
        return window->bench().preview.outcome()->image->values.shape();
    };
    open_small();
    EXPECT_FALSE(find("image/restack").isVisible());
    drop_and_wait(cube);
    EXPECT_THAT(shape_after_click(), ElementsAre(1, 1, 8, 12, 16));
    drop_and_wait(qt(folder / "small.npy"));
    drop_and_wait(cube);
    EXPECT_TRUE(find("Volume").isVisible());
    EXPECT_THAT(shape_after_click(), ElementsAre(8, 1, 12, 16));
    drop_and_wait(file("batch.npy", random_tensor({6, 2, 12, 16}, DType::Float32, 1)));
    EXPECT_THAT(shape_after_click(), ElementsAre(1, 2, 6, 12, 16));
    EXPECT_THAT(shape_after_click(), ElementsAre(6, 2, 12, 16));

    open({cube}, {"scatter3d:J=1"});
    EXPECT_EQ(result().request.steps.back().definition->name, "scatter3d");
}

TEST_F(Volumes, TheFolderOfASeriesIsOneVolumeAndAFolderOfThemADataSet) {
    open_small();
    const QString one = series("one", 6, 0.5);
    drop({one + "/"});
    wait_for_image(one);
    wait_for_result();
    EXPECT_FALSE(window->bench().study.is_open());
    EXPECT_EQ(slices("input_slices").title, "one");
    EXPECT_EQ(slices("input_slices").details, "6 × 4 × 4 voxels of 0.5 × 0.5 × 0.5 mm");

    for (Index number = 0; number < 6; ++number) {
        series(fmt::format("patients/{}/{}", number % 2, number), 4, 0.5, 1000 * number);
    }
    drop({qt(folder / "patients")});
    wait_until([&] {
        return window->bench().library.current()->path.contains("patients") &&
               window->bench().study.findings().data;
    });
    EXPECT_THAT(visible_text("data_facts"), HasSubstr("6 volumes in 2 classes"));
}

TEST_F(Volumes, AFolderOfScansIsScoredOnceItsVoxelsAreCubes) {
    for (Index number = 0; number < 12; ++number) {
        std::filesystem::create_directories(folder / "scans" / std::to_string(number % 2));
        folder.write(fmt::format("scans/{}/{}.nii", number % 2, number),
                     NiftiFile{.lengths = {32, 32, 16},
                               .sides = {1, 1, 2},
                               .slope = static_cast<float>(1 + number % 2 * 50 + number)}
                         .bytes());
    }
    launch({qt(folder / "scans/0/0.nii"), qt(folder / "scans")});
    wait_until([&] { return visible_text("data_problem").find("cubic voxels") != std::string::npos; });
    wait_until([&] { return !find("unlabelled").isVisible(); });
    EXPECT_FALSE(find("display/channel").isVisible());
    QTest::mouseClick(&find("Data set/remedy"), Qt::LeftButton);
    wait_until([&] { return window->bench().study.findings().score != nullptr; });
    wait_for_result();
    EXPECT_EQ(scales(), 2);
    EXPECT_EQ(step_texts(window->bench().study.findings().data->steps), step_texts(result().request.steps));
}

TEST_F(Volumes, AFolderOfStacksBecomesOneOfVolumesByItsAxes) {
    std::filesystem::create_directories(folder / "cubes");
    for (Index number = 0; number < 3; ++number) {
        folder.write(fmt::format("cubes/{}.fits", number), fits_stack(number));
    }
    open_small();
    drop({qt(folder / "cubes")});
    const ui::Study& study = window->bench().study;
    wait_until([&] { return study.findings().data && ui::is_page(window->bench().library.current()->path); });
    choose("image/axes", "dhw");
    wait_until([&] {
        return study.findings().data->rows() == 3 && window->bench().document.kind() == ui::InputKind::Volume;
    });
    EXPECT_THAT(visible_text("data_facts"), HasSubstr("3 volumes"));
}

TEST_F(Volumes, AnImagesMaskIsNotLaidOnThem) {
    open_small();
    window->bench().document.apply(
        "mask", folder.write("mask.npy", random_tensor({40, 56}, DType::Float32, 1)).string());
    wait_until([&] { return result().request.masked; });
    drop_and_wait(file());
    EXPECT_FALSE(result().request.masked);
}

TEST_F(Volumes, AClickInOneSliceMovesTheOtherTwo) {
    open({file()});
    EXPECT_THAT(readout(), HasSubstr("Depth 8, row 12, column 16: "));
    QTest::mouseClick(&view("input_slices"), Qt::LeftButton, {}, point_in(0, 7, 20));
    EXPECT_THAT(readout(), HasSubstr("Depth 8, row 7, column 20: "));
    EXPECT_LT(lightness(0, 7, 20), 60);
    EXPECT_GT(lightness(1, 5, 20), 200);
    EXPECT_GT(lightness(2, 5, 7), 200);

    turn_wheel(0, -3);
    EXPECT_EQ(readout(), "Depth 5, row 7, column 20: 9");
    EXPECT_THAT(readout("made_slices"), HasSubstr("Depth 5, row 7, column 20: "));
    EXPECT_GT(lightness(0, 7, 20), 200);
    QTest::keyClick(&view("input_slices"), Qt::Key_Left);
    QTest::keyClick(&view("input_slices"), Qt::Key_PageDown, Qt::ShiftModifier);
    EXPECT_THAT(readout(), HasSubstr("Depth 0, row 7, column 19: "));

    QTest::mousePress(&view("made_slices"), Qt::LeftButton, {}, point_in(2, 3, 3, "made_slices"));
    hover(view("made_slices"), point_in(2, 9, -30, "made_slices"), Qt::LeftButton);
    EXPECT_THAT(readout(), HasSubstr("Depth 9, row 0, column 19: "));
}

TEST_F(Volumes, AZoomKeepsTheCursorInView) {
    open({file()});
    std::ignore = view("input_slices").grab();
    QTest::mouseClick(&view("input_slices"), Qt::LeftButton, {}, point_in(0, 7, 20));
    turn_wheel(0, -3);
    const double fitted = view("input_slices").transform(1).m11();
    turn_wheel(0, 6, Qt::ControlModifier);
    EXPECT_NEAR(view("input_slices").transform(1).m11() / fitted, 4, 1e-6);
    EXPECT_GT(lightness(1, 5, 20), 200);
    press("Ctrl+0");
    EXPECT_EQ(view("input_slices").transform(1).m11(), fitted);
}

TEST_F(Volumes, TheModulusInViewAveragesToTheChosenCoefficient) {
    open({file()}, {"scatter3d:J=2,L=2"});
    EXPECT_EQ(slices("made_slices").title, "Modulus U[j1, ℓ1]");
    EXPECT_NEAR(mean_of("made_slices") / coefficient("S1_j1_l1_q1"), 1, 1e-4);

    choose("Volume/degree", "Degree ℓ2");
    choose("Volume/second_scale", "then j2");
    wait_for_result();
    EXPECT_EQ(slices("made_slices").title, "Modulus U[j2, ℓ2] of U[j1, ℓ2]");
    EXPECT_NEAR(mean_of("made_slices") / coefficient("S2_j1_j2_l2_q1"), 1, 1e-4);

    choose("Volume/power", "Power 2");
    wait_for_result();
    auto& first = find<ui::HeatMap>("order_1");
    EXPECT_THAT(first.grid().rows, ElementsAre("j0", "j1", "j2"));
    EXPECT_EQ(first.grid().at(2, 1), coefficient("S1_j2_l1_q2"));
    EXPECT_EQ(find<ui::HeatMap>("order_2").grid().at(1, 2), coefficient("S2_j0_j2_l2_q2"));
    QTest::mouseClick(&first, Qt::LeftButton, {}, {first.width() - 15, 2 * first.fontMetrics().height()});
    wait_for_result();
    EXPECT_EQ(slices("made_slices").title, "Modulus U[j0, ℓ2]");

    type("scatter3d/L", "1");
    wait_for_result();
    EXPECT_EQ(slices("made_slices").title, "Modulus U[j0, ℓ1]");
}

TEST_F(Volumes, EachPageAndChannelHasItsOwnSlices) {
    open({file("many.npy", random_tensor({2, 3, 8, 9, 10}, DType::Float32, 1))});
    choose("display/channel", "Channel 2");
    type("display/batch_index", "1");
    wait_for_result();
    EXPECT_EQ(slices("input_slices").title, "many.npy, page 1, channel 2");
    EXPECT_EQ(slices("input_slices").at({7, 8, 9}),
              window->bench().library.current()->values.values<float>().back());
    const std::vector<Path>& paths = result().signature.paths;
    EXPECT_NEAR(mean_of("made_slices") /
                    values_of(result().values)[5 * std::ssize(paths) + ui::HarmonicChoice().among(paths)],
                1, 1e-4);
}

TEST_F(Volumes, ResizingAndPoolingUseTheSameSlicesAndAnAutomaticJFollowsThem) {
    open({file("cube.npy", speckled_volume({64, 64, 64}))});
    EXPECT_EQ(scales(), 3);
    click_checkbox("pool");
    wait_for_result();
    EXPECT_EQ(scales(), 2);
    EXPECT_EQ(find("scatter3d/J").findChild<QLineEdit*>()->text(), "2");
    EXPECT_THAT(slices("made_slices").values->shape(), ElementsAre(1, 1, 32, 32, 32));

    click_checkbox("resize");
    choose("display/step", "After pooling");
    wait_for_result();
    EXPECT_EQ(slices("made_slices").title, "After resize and pooling");
    EXPECT_THAT(slices("made_slices").values->shape(), ElementsAre(1, 1, 16, 16, 16));
    EXPECT_FALSE(find("order_1").isVisible());
    QTest::mouseClick(&view("input_slices"), Qt::LeftButton, {}, point_in(0, 9, 62));
    EXPECT_THAT(readout("made_slices"), HasSubstr("Depth 8, row 2, column 15: "));

    type("scatter3d/J", "0");
    EXPECT_FALSE(find<QCheckBox>("scatter3d/automatic").isChecked());
}

TEST_F(Volumes, PowersAreTypedAsAListAndABadOneIsExplained) {
    open({file()});
    type("scatter3d/powers", "1, 1.5 3,4");
    wait_for_result();
    EXPECT_THAT(result().request.steps.back().text(), HasSubstr("powers=1x1.5x3x4"));
    type("scatter3d/powers", "one");
    EXPECT_EQ(find("scatter3d/powers").findChild<QLineEdit*>()->text(), "1, 1.5, 3, 4");
    type("scatter3d/powers", "0");
    EXPECT_THAT(visible_text("scatter3d/powers_error"), HasSubstr("powers"));
}

TEST_F(Volumes, TheFiltersAreCutWhereTheyAreStrongest) {
    open({file()}, {"scatter3d:J=2,L=3"});
    window->bench().view.set_tab(ui::TabId::Filters);
    choose("Volume filters/degree", "Degree ℓ2");
    type("Volume filters/m", "-2");
    wait_for_result();
    EXPECT_EQ(slices("in_space").title, "Wavelet j1 ℓ2 m-2 in space");
    // The product of the row and the column peaks at a width along each.
    EXPECT_THAT(readout("in_space"),
                testing::AnyOf(HasSubstr("At 0, 2, 2 voxels"), HasSubstr("At 0, -2, -2 voxels")));
    const ui::Chart& gains = find<ui::ChartView>("gains").chart();
    ASSERT_EQ(gains.series.size(), 3);
    EXPECT_NEAR(std::ranges::max(gains.series[1].points, {}, &ui::Chart::Point::value).key, std::sqrt(2) / 2,
                0.02);
    click_checkbox("scatter3d");
    wait_for_result();
    EXPECT_EQ(slices("in_space").details, "Tick Scattering to see its filters.");
}

TEST(HarmonicPortraits, TheirSquaresInSpaceAddUpToTheModulusOfAnImpulse) {
    constexpr Index side = 33;
    const Settings settings = parse_step("scatter3d:J=1,border=periodic").settings;
    Tensor impulse({1, 1, side, side, side});
    std::ranges::fill(impulse.values<float>(), 0.0F);
    impulse.values<float>()[impulse.size() / 2] = 1;
    const Tensor modulus =
        cpu::float32::volume_modulus(impulse, 0, settings, {.wavelets = {{.j = 1, .l = 3}}}, 1, {});
    const auto off_centre = [](const Tensor& cube) {
        return cube.values<float>()[cube.size() / 2 + (cube.rows() + 2) * cube.columns() - 3];
    };
    double squares = 0;
    for (Index m = -3; m <= 3; ++m) {
        squares += std::pow(
            off_centre(HarmonicPortrait::in_space(HarmonicLayout(settings).filter(1, 3, m)).values), 2);
    }
    EXPECT_NEAR(std::sqrt(squares) / off_centre(modulus), 1, 1e-3);
}

TEST_F(Volumes, SummariesSetVolumesSideBySideAndCutThemIntoBlocks) {
    open({file(), file("fibres.npy", fibres(16, 1)),
          qt(folder.write("flat.npy", random_tensor({20, 20}, DType::Float32, 1)))},
         {"scatter3d:J=2,L=2"});
    show_tab("Summaries");
    choose("Summaries/patches", "Whole volumes");
    wait_for_result();
    ASSERT_EQ(chart("s1_by_scale").series.size(), 2);
    EXPECT_EQ(chart("s1_by_scale").series[0].points[2].value, coefficient("S1_j2_l1_q1"));
    EXPECT_THAT(chart("s21_by_scale").keys.names, ElementsAre("j0→j1", "j0→j2", "j1→j2"));
    choose("Summaries/power", "Power 0.5");
    EXPECT_NEAR(chart("s21_by_scale").series[0].points[1].value,
                coefficient("S2_j0_j2_l1_q0.5") / coefficient("S1_j0_l1_q0.5"), 1e-9);
    EXPECT_EQ(chart("s1_by_degree").series[0].points[2].value, coefficient("S1_j1_l2_q0.5"));

    choose("Summaries/patches", "2 × 2 × 2 blocks");
    click_checkbox("Summaries/surrogate");
    wait_for_result();
    ASSERT_EQ(chart("s1_by_scale").series.size(), 4);
    EXPECT_THAT(chart("s1_by_scale").series[0].points[0].tip.toStdString(), HasSubstr(", of 8"));
    EXPECT_NE(chart("s1_by_scale").series[0].points[0].value, chart("s1_by_scale").series[1].points[0].value);
}

TEST_F(Volumes, AFolderIsScoredComparedSweptAndLearntWhileAnImageIsOpen) {
    open_small();
    drop({data_set()});
    const ui::Study& study = window->bench().study;
    wait_until(
        [&] { return study.findings().score && window->bench().document.kind() == ui::InputKind::Volume; });
    wait_for_result();
    EXPECT_THAT(visible_text("data_facts"), HasSubstr("20 volumes in 2 classes"));
    EXPECT_THAT(visible_text("accuracy"), HasSubstr("held-out volumes: accuracy 100"));
    const std::shared_ptr<const DataSet> data = study.findings().data;
    EXPECT_EQ(step_texts(data->steps), step_texts(result().request.steps));

    show_tab("Differences");
    wait_for_result();
    const ui::Grid& grid = find<ui::HeatMap>("separation_bands").grid();
    EXPECT_THAT(grid.rows, ElementsAre("j0", "j1", "j0→j1"));
    EXPECT_GT(grid.at(0, grid.columns.indexOf("ℓ1 q1")), 3);  // Fibres put their power at lower frequencies.

    show_tab("Sweep settings");
    wait_for_result();
    choose("swept", "Powers");
    type("swept_values", "1, 1x2");
    wait_until([&] { return study.trials().size() == 2; });
    EXPECT_TRUE(study.trials().back().score.has_value()) << study.trials().back().skipped;

    drop_and_wait(file("large.npy", speckled_volume({32, 32, 32})));  // It alone would get a larger J.
    EXPECT_EQ(study.findings().data, data);
    show_tab("Summaries");
    wait_for_result();
    ASSERT_EQ(chart("s1_by_scale").series.size(), 2);
    EXPECT_THAT(chart("s1_by_scale").series[0].points[0].tip.toStdString(),
                HasMatch("^fibres, j0: .* of 10$"));
    constexpr std::pair<double, double> none{NAN, NAN};
    EXPECT_GT(chart("s1_by_scale").series[0].points[0].spread.value_or(none).first,
              chart("s1_by_scale").series[1].points[0].spread.value_or(none).second);

    press("Ctrl+R");
    wait_until([&] { return window->bench().prediction.model() != nullptr; });
    drop({file("new.npy", fibres(12, 99))});
    wait_until([&] { return find("predicted_slices").isVisible(); });
    EXPECT_THAT(slices("predicted_slices").title.toStdString(), HasSubstr("new.npy: fibres"));
    press("Ctrl+C");
    wait_until([&] { return window->statusBar()->currentMessage() == "Copied the figure"; });
}

TEST_F(Volumes, ASynthesisIsShownInSlicesAndSavedAsAnArray) {
    open({file("fibres.npy", fibres(12, 1))});
    show_tab("Synthesis");
    type("Synthesis/iterations", "8");
    wait_until([&] { return visible_text("Synthesis/state").starts_with("8 iterations"); });
    EXPECT_FALSE(find("Synthesis/goal").isVisible());
    EXPECT_TRUE(same_bits(*slices("original_slices").values, fibres(12, 1)));
    save_with("Alt+Shift+Y", folder / "again");
    EXPECT_TRUE(same_bits(read_input(folder / "again.npy", {}), *slices("result_slices").values));
}

TEST_F(Volumes, ADocumentKeepsTheirStepsAndTheModulusInView) {
    open({file()});
    type("scatter3d/J", "2");
    type("scatter3d/powers", "1, 3");
    choose("Volume/degree", "Degree ℓ3");
    wait_for_result();
    const std::vector<Step> steps = result().request.steps;
    save_with("Ctrl+Shift+S", folder / "work.json");
    open({qt(folder / "work.json")});
    EXPECT_EQ(result().request.steps, steps);
    EXPECT_EQ(slices("made_slices").title, "Modulus U[j1, ℓ3]");
}

TEST_F(Volumes, ADocumentWithNoStepsForVolumesStillPoolsItsVolume) {
    file();
    open({qt(folder.write("old.json", R"({"format": "scatterscope-document", "version": 1,
        "images": [{"path": "speck.npy"}], "steps": [{"name": "pool", "settings": {"kernel": "2", "dims": "3"}},
        {"name": "scatter", "enabled": false}]})"))});
    EXPECT_TRUE(same_bits(result().values, run_steps(speckled_volume(), {"pool:kernel=2,dims=3"})));
}

TEST_F(Volumes, TheWholeTabIsTheFigureEvenAfterAClickInASlice) {
    open({file()});
    QTest::mouseClick(&view("made_slices"), Qt::LeftButton, {}, point_in(0, 7, 20, "made_slices"));
    press("Ctrl+G");
    wait_until([&] { return window->findChild<QPushButton*>("export") != nullptr; });
    save_as(folder / "slices.svg");
    EXPECT_THAT(read_file(folder / "slices.svg"),
                testing::AllOf(HasSubstr("speck.npy"), HasSubstr("Modulus U[j1"),
                               HasSubstr("Order 2, power 1"), HasSubstr("Column 20")));
}

TEST_F(Volumes, ALongOneIsInViewAtOnceAndCanBeStopped) {
    open_small();
    window->bench().document.set_steps(parse_steps({"scatter3d:J=4,L=12"}));
    int percent = 0;
    ui::TaskRunner& runner = window->bench().preview.runner();
    const QObject listener;
    QObject::connect(&runner, &ui::TaskRunner::progressed, &listener, [&](int now) { percent = now; });
    drop({file("large.npy", speckled_volume({128, 128, 128}))});
    wait_until([&] { return find("Volume").isVisible() && percent > 10 && percent < 100; });
    EXPECT_THAT(readout(), HasSubstr("Depth 64, row 64, column 64: "));
    press("Esc");
    EXPECT_FALSE(runner.busy());
    EXPECT_EQ(window->bench().preview.outcome()->kind(), ui::InputKind::Image);
    EXPECT_EQ(slices("made_slices").values, nullptr);
}

TEST_F(Volumes, AnyOrderOfFilesTabsAndStepsLeavesTheWindowWorking) {
    const QStringList files{file(),
                            file("one.npy", speckled_volume({1, 1, 1})),
                            file("thin.npy", speckled_volume({2, 40, 5})),
                            file("many.npy", random_tensor({2, 3, 8, 9, 10}, DType::Float32, 1)),
                            file("signal.npy", random_tensor({500}, DType::Float32, 1)),
                            file("image.npy", random_tensor({3, 40, 56}, DType::Float32, 1))};
    const std::vector<std::vector<std::string>> chains{{"scatter3d:J=0,L=0,powers=2"},
                                                       {"scatter3d:order=1", "log"},
                                                       {"resize:size=4x9x2,dims=3", "scatter3d:J=1"},
                                                       {"scatter3d:J=1", "resize:size=2,dims=3"},
                                                       {"pool:kernel=2,dims=3"},
                                                       {"log"},
                                                       {}};
    open(files);
    press("Ctrl+K");
    ui::Workbench& bench = window->bench();
    Dice dice(1);
    for (int act = 0; act < 400; ++act) {
        const std::array<std::function<void()>, 6> acts{
            [&] { bench.library.open({files[dice.between(0, files.size() - 1)]}); },
            [&] { bench.view.set_tab(static_cast<ui::TabId>(dice.between(0, std::ssize(ui::tab_ids) - 1))); },
            [&] {
                bench.document.set_steps(parse_steps(chains[dice.between(0, std::ssize(chains) - 1)]),
                                         dice.flip());
            },
            [&] {
                bench.view.set(&ui::ViewSettings::harmonic,
                               {dice.between(0, 3), dice.between(-1, 3), dice.between(0, 4), 1});
            },
            [&] { bench.document.history.undo(); },
            [&] { QTest::keyClick(&view("input_slices"), Qt::Key_Down); }};
        acts[dice.between(0, std::ssize(acts) - 1)]();
        QTest::qWait(static_cast<int>(dice.between(0, 15)));
    }
    bench.view.set_tab(ui::TabId::Coefficients);
    bench.view.set(&ui::ViewSettings::harmonic, {});
    bench.document.set_steps(parse_steps({"scatter3d"}), true);
    drop_and_wait(file("last.npy"));
    EXPECT_NEAR(mean_of("made_slices") / coefficient("S1_j1_l1_q1"), 1, 1e-4);
}

TEST_F(Volumes, TheSampleOpensFromItsCardAndCanBeTimed) {
    launch();
    QTest::mouseClick(&find("start/Explore a volume"), Qt::LeftButton);
    wait_until([&] { return find("Volume").isVisible(); });
    wait_for_result();
    EXPECT_GT(slices("input_slices").at({32, 32, 50}), 0.9);  // On its ring.

    show_tab("Profiler");
    EXPECT_FALSE(find("rival").isVisible());
    choose("Profiler/seconds", "0.2 s each");
    press("F6");
    const Profile& profile = window->bench().profiler.profile();
    wait_until([&] { return !profile.runs.empty() && !window->bench().profiler.runner().busy(); });
    EXPECT_THAT(profile.runs.front().workload.shape, ElementsAre(1, 1, 64, 64, 64));
    for (const char* const tab : {"Breakdown", "Timeline", "Sweep", "Charts", "Table"}) {
        show_tab(tab);
    }
    EXPECT_TRUE(profile.runs.front().timed());
}

}  // namespace
}  // namespace scatterscope::test
