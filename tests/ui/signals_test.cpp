#include <QClipboard>
#include <QComboBox>
#include <QListView>
#include <QStatusBar>
#include <numbers>

#include <QApplication>
#include "engine/analysis/frequency_response.h"
#include "engine/io/sound.h"
#include "tests/ui/window_fixture.h"
#include "ui/document/input_files.h"
#include "ui/plots/chart_view.h"
#include "ui/viewer/heat_map.h"
#include "ui/viewer/strip_view.h"

namespace scatterscope::test {
namespace {

using testing::HasSubstr;

/// It swells and fades `tremolo` times a second, over faint noise.
Tensor tone(double hertz, double tremolo, Index samples, double rate = 8000, std::uint32_t seed = 1) {
    Tensor signal = random_tensor({1, 1, samples}, DType::Float32, seed);
    for (double turn = 0; float& value : signal.values<float>()) {
        value = static_cast<float>(0.4 * (1 + 0.8 * std::sin(tremolo * turn)) * std::sin(hertz * turn) +
                                   0.01 * (value - 0.5));
        turn += 2 * std::numbers::pi / rate;
    }
    return signal;
}

class Recordings : public Window {
protected:
    QString wav(const std::string& name, const Tensor& signal, double rate = 8000) {
        std::filesystem::create_directories((folder / name).parent_path());
        return qt(folder.write(name, sound_library().wav(signal, rate)));
    }
    QString kilohertz() { return wav("tone.wav", tone(1000, 22, 16'000)); }

    [[nodiscard]] ui::StripView& strip(const QString& name) const { return find<ui::StripView>(name); }
    [[nodiscard]] const ui::Chart& chart(const QString& name) const {
        return find<ui::ChartView>(name).chart();
    }

    /// The frequency of the row that is painted brightest at a position.
    [[nodiscard]] double brightest(const QString& name, double position) const {
        ui::StripView& view = strip(name);
        const QImage painted = view.grab().toImage();
        const auto lightness = [&](Index row) {
            return view.strip().rows[row] == ui::Strip::blank
                       ? 0
                       : qGray(painted.pixel(view.point_of(position, row).toPoint()));
        };
        Index best = 0;
        for (Index row = 0; row < std::ssize(view.strip().rows); ++row) {
            best = lightness(row) > lightness(best) ? row : best;
        }
        return view.strip().frequencies[best];
    }

    void point_at(const QString& name, double position, Index row) const {
        hover(strip(name), strip(name).point_of(position, row));
    }
};

double key_of_highest(const ui::Chart::Series& series) {
    return std::ranges::max(series.points, {}, &ui::Chart::Point::value).key;
}

TEST_F(Recordings, ADroppedToneLightsItsBandAndItsTremolo) {
    open_small();
    drop_and_wait(kilohertz());
    EXPECT_THAT(visible_text("image/facts"), HasSubstr("2 s at 8000 Hz, 1 channel"));
    EXPECT_NEAR(brightest("first_order", 8000), 1000, 30);
    EXPECT_THAT(strip("second_order").strip().title.toStdString(), HasSubstr("1.03 kHz"));
    EXPECT_NEAR(brightest("second_order", 8000), 22, 1);

    type("scatter1d/Q", "4");
    wait_for_result();
    EXPECT_LT(strip("first_order").strip().rows.size(), 40);
    EXPECT_NEAR(brightest("first_order", 8000), 1000, 90);
}

TEST_F(Recordings, TheSecondOrderFollowsThePointerAndAClickKeepsIt) {
    open({kilohertz()});
    const auto title = [&] { return strip("second_order").strip().title.toStdString(); };
    const auto leave = [&] {
        QEvent event(QEvent::Leave);
        QApplication::sendEvent(&strip("first_order"), &event);
    };
    point_at("first_order", 8000, 12);
    EXPECT_THAT(title(), HasSubstr("1.83 kHz"));
    const Index frame = std::lround(result().signature.columns().placement.sample_at(1));
    EXPECT_EQ(
        window->statusBar()->currentMessage(),
        QString("%1 s, 1.83 kHz: %2")
            .arg(result().signature.columns().placement.at(static_cast<double>(frame)), 0, 'f', 3)
            .arg(ui::brief(result().values.values<float>()[13 * result().values.columns() + frame], 5)));
    leave();
    EXPECT_THAT(title(), testing::Not(HasSubstr("1.83 kHz")));
    QTest::mouseClick(&strip("first_order"), Qt::LeftButton, {},
                      strip("first_order").point_of(8000, 12).toPoint());
    leave();
    wait_for_result();
    EXPECT_THAT(title(), HasSubstr("1.83 kHz"));
    QTest::keyClick(&find("Signal"), Qt::Key_Up);
    wait_for_result();
    EXPECT_THAT(title(), HasSubstr("1.94 kHz"));
}

TEST_F(Recordings, AllThreeZoomTogetherAndAClickIsDrawnAtItsTrueTime) {
    constexpr Index click = 700'001;
    Tensor signal({1, 1, 1'000'000});
    std::ranges::fill(signal.values<float>(), 0.0F);
    signal.values<float>()[click] = 1;
    open({wav("click.wav", signal)}, {"scatter1d:J=8,Q=1"});
    const auto peak_column = [&](const QString& name) {
        const ui::Strip& shown = strip(name).strip();
        const auto [from, to] = strip(name).shown();
        const QImage picture = shown.picture(from, to, {500, 50}, Qt::black, Qt::white);
        int best = 0;
        for (int column = 0; column < picture.width(); ++column) {
            best = qGray(picture.pixel(column, 3)) > qGray(picture.pixel(best, 3)) ? column : best;
        }
        return std::lerp(from, to, best / 500.0);
    };
    EXPECT_NEAR(peak_column("waveform"), click, 2000);  // One sample in a million is not lost.
    EXPECT_NEAR(peak_column("first_order"), click, 2000);

    strip("waveform").repaint();
    const QPointF at = strip("waveform").point_of(click, 0);
    QWheelEvent wheel(at, at, {}, {0, 8 * 240}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&strip("waveform"), &wheel);
    const auto [from, to] = strip("waveform").shown();
    EXPECT_NEAR(to - from, 1e6 / 256, 1);
    EXPECT_EQ(strip("first_order").shown(), std::pair(from, to));
    EXPECT_EQ(strip("second_order").shown(), std::pair(from, to));
    EXPECT_NEAR(peak_column("waveform"), click, 10);
    EXPECT_NEAR(peak_column("first_order") + 128, click, 128 + 10);  // Its frame starts half a stride early.
    type("scatter1d/Q", "2");
    wait_for_result();
    EXPECT_EQ(strip("first_order").shown(), std::pair(from, to));
    press("Ctrl+0");
    EXPECT_EQ(strip("second_order").shown(), std::pair(0.0, 1e6));
}

TEST_F(Recordings, EachKindSeesOnlyItsOwnControlsAndKeepsItsSettings) {
    open_small({"scatter:J=2"});
    const QString image = window->bench().library.current()->path;
    const auto expect_image = [&] {
        EXPECT_EQ(tab_titles().join(' '), "Coefficients Filters Disk Summaries Compare Synthesis");
        EXPECT_EQ(window->findChild<QWidget*>("scatter1d"), nullptr);
        EXPECT_FALSE(find("image/sample_rate").isVisible() || find("image/columns").isVisible());
        EXPECT_THAT(commands(), testing::Not(HasMatch("Signal|[Ss]ound|recording")));
        EXPECT_EQ(result().request.steps.back().settings.get<Index>("J"), 2);
    };
    expect_image();
    window->bench().document.apply("non_finite", "mask");
    show_tab("Disk");
    const QString sound = kilohertz();
    drop_and_wait(sound);
    EXPECT_TRUE(find("Signal").isVisible());
    EXPECT_EQ(tab_titles().join(' '), "Signal Filters Summaries Synthesis");
    EXPECT_EQ(window->findChild<QWidget*>("scatter"), nullptr);
    EXPECT_TRUE(find("image/sample_rate").isVisible());
    EXPECT_THAT(commands(), testing::Not(HasMatch("mask|Disk|Paint|Pin|PNG|tiles|FITS|Isotropic")));
    type("scatter1d/Q", "3");
    click_checkbox("pool");
    drop_and_wait(image);
    expect_image();
    drop_and_wait(sound);
    EXPECT_THAT(step_texts(result().request.steps),
                testing::ElementsAre(HasSubstr("Q=3"), HasSubstr("dims=1")));
}

TEST_F(Recordings, JFitsEachRecordingUntilItIsTyped) {
    const QString tiny = wav("tiny.wav", tone(1000, 0, 100));
    const auto octaves = [&] { return result().request.steps.front().settings.get<Index>("J"); };
    open({tiny});
    EXPECT_EQ(octaves(), 3);
    drop_and_wait(wav("music.wav", tone(1000, 0, 44'100, 44'100), 44'100));
    EXPECT_EQ(octaves(), 10);
    type("scatter1d/J", "9");
    drop({tiny});
    wait_until([&] { return !visible_text("scatter1d/J_error").empty(); });
    EXPECT_EQ(strip("waveform").strip().recording.length, 100);
    EXPECT_TRUE(strip("first_order").strip().rows.empty());
    click_checkbox("scatter1d/automatic");
    wait_for_result();
    EXPECT_EQ(octaves(), 3);
}

TEST_F(Recordings, ATableIsASignalWithItsOwnColumnsAndRate) {
    std::string text = "lead,other\n";
    for (const Tensor signal = tone(45, 0, 2000, 360); const float value : signal.values<float>()) {
        text += fmt::format("{:.4f},{}\n", value, 0.5);
    }
    open_small();
    drop_and_wait(qt(folder.write("heart.csv", text)));
    EXPECT_EQ(strip("first_order").strip().label, "Frequency (cycles a sample)");
    EXPECT_NEAR(brightest("first_order", 1000), 0.125, 0.004);
    type("image/sample_rate", "360");
    wait_for_result();
    type("image/columns", "lead");
    wait_for_result();
    EXPECT_EQ(result().values.shape()[1], 1);
    EXPECT_NEAR(brightest("first_order", 1000), 45, 1.5);

    press("Ctrl+Shift+C");
    save_with("Ctrl+S", folder / "exported.npy");
    if (run_copied_command()) {
        EXPECT_EQ(read_file(folder / "exported.npy"), read_file(folder / "heart-coefficients.npy"));
    }

    type("scatter1d/J", "5");
    QTest::keyClick(&find("Signal"), Qt::Key_Down);
    wait_for_result();
    const ui::Document::State state = window->bench().document.state();
    const ui::ViewSettings view = window->bench().view.settings();
    window->close();
    open();
    wait_for_image(qt(folder / "heart.csv"));
    EXPECT_TRUE(window->bench().document.state() == state);
    EXPECT_EQ(window->bench().view.settings(), view);
    EXPECT_TRUE(find("Signal").isVisible());
}

TEST_F(Recordings, MeasurementsAreToldFromLabels) {
    const auto is_signal = [&](const char* text) {
        return ui::seems_a_signal(qt(folder.write("table.csv", text)));
    };
    for (const char* const text :
         {"time,II\n0.000,-0.1\n0.004,0.2\n", "512\n530\n498\n", "x;y\n0,5;1,5\n0,7;1,1\n",
          "date,level\n2024-03-01 12:00:00,3.5\n2024-03-01 12:01:00,3.6\n",
          "t,x,label\n0,0.5,walk\n1,0.7,walk\n"}) {
        EXPECT_TRUE(is_signal(text)) << text;
    }
    for (const char* const text :
         {"file,digit\n0_a.wav,0\n1_a.wav,1\n", "a,0.5\nb,0.7\n", "id,grade\n1,0\n2,1\n", "1,cat\n2,dog\n",
          "age,scan\n31.5,1.png\n40.5,2.png\n", ""}) {
        EXPECT_FALSE(is_signal(text)) << text;
    }
}

TEST_F(Recordings, FiltersAndSummariesAreInHertzAndEveryTabCopiesAsAFigure) {
    open({kilohertz(), wav("low.wav", tone(300, 0, 8000, 16'000), 16'000),
          qt(folder.write("image.npy", random_tensor({3, 40, 56}, DType::Float32, 1)))});
    press("Ctrl+2");
    wait_for_result();
    ASSERT_EQ(chart("first_bank").series.size(), 76 + 2);
    EXPECT_NEAR(key_of_highest(chart("first_bank").series[12]), 1827, 10);
    show_tab("Summaries");
    wait_for_result();
    ASSERT_EQ(chart("s1").series.size(), 2);
    EXPECT_NEAR(key_of_highest(chart("s1").series[0]), 1000, 30);
    EXPECT_NEAR(key_of_highest(chart("s1").series[1]), 300, 10);
    EXPECT_NEAR(key_of_highest(chart("s21").series[0]), 22, 1);
    EXPECT_FALSE(find("s22").isVisible());
    for (const char* const keys : {"Ctrl+1", "Ctrl+2", "Ctrl+4", "Ctrl+8"}) {
        press(keys);
        wait_for_result();
        QGuiApplication::clipboard()->clear();
        press("Ctrl+C");
        wait_until([] { return QGuiApplication::clipboard()->image().height() > 500; });
    }
}

TEST(FrequencyResponses, OfASlowWaveletAreThoseOfTheTransform) {
    constexpr Index length = 65'536;
    const SignalFilter wavelet = signal_wavelets(9, 8).back();
    const FrequencyResponse response(wavelet);
    const Band band = wavelet.band(length, 0.01);
    for (Index bin = band.first; const double gain : band.gains) {
        EXPECT_NEAR(response.gain_at(fraction_done(bin++, length)), gain, 0.01);
    }
}

TEST_F(Recordings, AThinArrayIsAskedAboutAndItsRateStaysItsOwn) {
    const QString array = qt(folder.write("eeg.npy", random_tensor({3, 2000}, DType::Float32, 1)));
    const auto current = [&] { return window->bench().library.current()->signature; };
    open_small();
    drop({array});
    wait_until([&] { return !visible_text("file_message").empty(); });
    EXPECT_THAT(visible_text("file_message"), HasSubstr("could be signals or an image"));
    window->bench().document.apply("axes", "ct");
    wait_for_image(array);
    type("image/sample_rate", "250");
    wait_for_result();
    drop_and_wait(kilohertz());
    EXPECT_EQ(current().sample_rate(), 8000);
    drop_and_wait(array);
    EXPECT_EQ(current().shape(), (Shape{1, 3, 2000}));
    EXPECT_EQ(current().sample_rate(), 250);
}

TEST_F(Recordings, AGlobalAverageTakesLongerWaveletsAndAnImagesSummariesAreItsOwn) {
    for (const int number : {0, 1, 2, 3}) {
        wav(fmt::format("set/{}/{}.wav", number % 2, number), tone(500, 9, 9000, 8000, number));
    }
    open_small();
    const QString image = window->bench().library.current()->path;
    drop({qt(folder / "set")});
    wait_until([&] { return window->bench().document.kind() == ui::InputKind::Signal; });
    window->bench().document.apply("scatter1d.average", "global");
    EXPECT_EQ(window->bench().request().steps.front().settings.get<Index>("J"), 10);
    drop_and_wait(image);
    show_tab("Summaries");
    wait_until([&] { return visible_text("Summaries/note").starts_with("Averages over position"); });
}

TEST_F(Recordings, ASynthesisHasTheTonesPitchAndIsSavedAsSound) {
    open({wav("tone.wav", tone(1000, 0, 2048))}, {"scatter1d:J=6,Q=8"});
    show_tab("Synthesis");
    type("Synthesis/iterations", "30");
    wait_until([&] { return visible_text("Synthesis/state").starts_with("30 iterations"); });
    EXPECT_NEAR(brightest("result_bands", 1024), 1000, 50);
    save_with("Alt+Shift+Y", folder / "again");
    const Image saved = read_image(folder / "again.wav", {});
    EXPECT_EQ(saved.sample_rate, 8000);
    EXPECT_EQ(saved.values.shape(), (Shape{1, 1, 2048}));
}

TEST_F(Recordings, AFolderIsScoredSweptAndLearntWhileAnImageIsOpen) {
    for (std::uint32_t number = 0; number < 12; ++number) {
        wav(fmt::format("clips/low/{}.wav", number), tone(500, 0, 1100 + 300 * number, 8000, number));
        wav(fmt::format("clips/high/{}.wav", number), tone(1500, 0, 1100 + 300 * number, 8000, 50 + number));
    }
    open_small();
    drop({qt(folder / "clips")});
    const ui::Study& study = window->bench().study;
    wait_until(
        [&] { return study.findings().score && window->bench().document.kind() == ui::InputKind::Signal; });
    wait_for_result();
    EXPECT_THAT(visible_text("data_facts"), HasSubstr("24 recordings in 2 classes"));
    EXPECT_THAT(visible_text("accuracy"), HasSubstr("held-out recordings: accuracy 100"));
    EXPECT_FALSE(tab_titles().contains("Paint"));
    const std::shared_ptr<const DataSet> data = study.findings().data;
    EXPECT_EQ(step_texts(data->steps), step_texts(result().request.steps));

    show_tab("Differences");
    wait_for_result();
    const ui::Grid& grid = find<ui::HeatMap>("separation_bands").grid();
    const auto first_order = std::span(grid.values).first(grid.columns.size());
    EXPECT_NEAR(grid.columns[std::ranges::max_element(first_order) - first_order.begin()].toDouble(), 1500,
                200);
    EXPECT_NEAR(grid.columns[std::ranges::min_element(first_order) - first_order.begin()].toDouble(), 500,
                100);

    show_tab("Sweep settings");
    wait_for_result();
    choose("swept", "Per octave Q");
    type("swept_values", "1, 2");
    wait_until([&] { return study.trials().size() == 2; });
    EXPECT_TRUE(study.trials().back().score.has_value()) << study.trials().back().skipped;

    drop_and_wait(qt(folder / "clips/low/11.wav"));  // It alone would get a larger J.
    EXPECT_EQ(study.findings().data, data);

    press("Ctrl+R");
    const ui::Prediction& prediction = window->bench().prediction;
    wait_until([&] { return prediction.model() != nullptr; });
    drop({wav("new.wav", tone(1500, 0, 4000, 16'000), 16'000)});
    wait_until([&] { return strip("answered_waveform").isVisible(); });
    EXPECT_THAT(strip("answered_waveform").strip().title.toStdString(), HasSubstr("new.wav: high"));
}

TEST_F(Recordings, GoodExamplesMayBeRecordingsWhileAnImageIsOpen) {
    for (std::uint32_t number = 0; number < 30; ++number) {
        wav(fmt::format("good/{}.wav", number), tone(500, 0, 2048, 8000, number));
    }
    open_small();
    press("Alt+Shift+E");
    answer_dialog(folder / "good");
    const ui::Prediction& prediction = window->bench().prediction;
    wait_until([&] { return prediction.model() != nullptr; });
    drop({wav("rattle.wav", tone(500, 30, 2048))});
    wait_until([&] { return strip("answered_waveform").isVisible(); });
    EXPECT_THAT(strip("answered_waveform").strip().title.toStdString(), HasSubstr("unusual"));
}

TEST_F(Recordings, SurviveRandomActsAmongImagesAndOddSignals) {
    Tensor silence({1, 2, 300});
    std::ranges::fill(silence.values<float>(), 0.0F);
    const QStringList files{wav("short.wav", tone(1000, 22, 700)), wav("silence.wav", silence),
                            wav("three.wav", tone(1000, 0, 3)),
                            qt(folder.write("bare.npy", random_tensor({500}, DType::Float32, 1))),
                            qt(folder.write("image.npy", random_tensor({3, 40, 56}, DType::Float32, 1)))};
    const std::vector<std::vector<std::string>> chains{
        {"scatter1d:J=1,order=0"},
        {"scatter1d:J=1,Q=1,order=1"},
        {"scatter1d:J=1,average=global", "log"},
        {"resize:scale=2,dims=1", "scatter1d:J=2", "pool:size=1,dims=1"},
        {"log"},
        {"scatter1d:Q=4"}};
    open(files);
    press("Ctrl+K");
    ui::Workbench& bench = window->bench();
    auto random = [dice = Dice(1)]() mutable { return static_cast<std::size_t>(dice.between(0, 1 << 30)); };
    for (int act = 0; act < 300; ++act) {
        const std::array<std::function<void()>, 5> acts{
            [&] { bench.library.open({files[static_cast<qsizetype>(random() % files.size())]}); },
            [&] { bench.view.set_tab(static_cast<ui::TabId>(random() % ui::tab_ids.size())); },
            [&] {
                bench.document.set_steps(parse_steps(chains[random() % chains.size()]), random() % 2 == 0);
            },
            [&] { bench.document.history.undo(); }, [&] { point_at("first_order", 1, 0); }};
        acts[random() % acts.size()]();
        QTest::qWait(static_cast<int>(random() % 15));
    }
    bench.view.set_tab(ui::TabId::Coefficients);
    bench.document.set_steps(parse_steps({"scatter1d:Q=12"}), true);
    drop_and_wait(kilohertz());
    EXPECT_NEAR(brightest("first_order", 8000), 1000, 30);
}

TEST_F(Recordings, APageOfAStackOpensAsARecording) {
    const QString stack = qt(folder.write("stack.npy", random_tensor({6, 600}, DType::Float32, 1)));
    open_small();
    window->bench().document.apply("axes", "bt");
    window->bench().open_data_set({stack});
    wait_until([&] { return window->bench().document.kind() == ui::InputKind::Signal; });
    EXPECT_EQ(window->bench().library.current()->values.shape(), (Shape{1, 1, 600}));
}

TEST_F(Recordings, TheSampleSoundOpensFromItsCardAndCanBeTimed) {
    launch();
    QTest::mouseClick(&find("start/Explore a sound"), Qt::LeftButton);
    wait_until([&] { return find("Signal").isVisible(); });
    wait_for_result();
    EXPECT_LT(brightest("second_order", 8000), 25);  // Its tremolo quickens.
    EXPECT_GT(brightest("second_order", 44'000), 80);

    show_tab("Profiler");
    EXPECT_FALSE(find("rival").isVisible());
    choose("Profiler/seconds", "0.2 s each");
    press("F6");
    const Profile& profile = window->bench().profiler.profile();
    wait_until([&] { return !profile.runs.empty(); });
    EXPECT_EQ(profile.runs.front().workload.shape, (Shape{1, 1, 48'000}));
    wait_until([&] { return !window->bench().profiler.runner().busy(); });
    for (const char* const tab : {"Breakdown", "Timeline", "Sweep", "Charts", "Table"}) {
        show_tab(tab);
    }
    EXPECT_TRUE(profile.runs.front().timed());
    save_with("Ctrl+Shift+P", folder / "runs.json");
    drop({qt(folder / "runs.json")});
    EXPECT_EQ(visible_text("file_message"), "");
    EXPECT_EQ(profile.runs.size(), 2);
}

}  // namespace
}  // namespace scatterscope::test
