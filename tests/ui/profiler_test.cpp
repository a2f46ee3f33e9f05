#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>
#include <QTableView>
#include <QTextDocumentFragment>

#include "engine/profile/profile_file.h"
#include "engine/profile/stages.h"
#include "tests/support/profiles.h"
#include "tests/ui/window_fixture.h"
#include "ui/explorer/outcome_view.h"
#include "ui/plots/chart_view.h"
#include "ui/profiler/icicle.h"
#include "ui/profiler/run_list.h"
#include "ui/profiler/timeline_view.h"
#include "ui/viewer/heat_map.h"
#include "ui/viewer/sheet_view.h"

namespace scatterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Profiling : public Window {
protected:
    void open_profile(const std::string& name, const std::vector<scatterscope::Run>& runs,
                      const Machine& machine = {}) {
        StagedFiles files;
        stage_profile(files, folder / name, profile_of(runs, machine));
        files.commit();
        drop({qt(folder / name)});
    }

    void open_profiler(const std::vector<std::string>& steps) {
        open_small(steps);
        show_tab("Profiler");
        choose("seconds", "0.2 s each");
    }

    void wait_for_runs(std::size_t count) const {
        wait_until([&] { return !profiler().runner().busy() && runs().size() == count; });
    }

    void benchmark(std::size_t count) const {
        press("F6");
        wait_for_runs(count);
    }

    void add_sweep(const QString& title, const QString& key, const QString& values) const {
        choose("add_sweep", title);
        find<QLineEdit>("sweeps/" + key + "/values").setText(values);
    }

    ui::ChartView& tab_chart(const QString& tab) {
        show_tab(tab);
        QTest::qWait(1);
        return find<ui::ChartView>(tab + "/chart");
    }

    ui::ChartView& chart(const QString& kind) {
        show_tab("Charts");
        choose("Charts/kind", kind);
        return tab_chart("Charts");
    }

    /// In the column whose heading starts so.
    [[nodiscard]] std::vector<std::string> listed(const QString& heading) const {
        const auto& list = find<ui::RunList>("runs");
        std::vector<std::string> cells;
        for (int column = 0; column < list.columnCount(); ++column) {
            for (int row = 0;
                 list.headerItem()->text(column).startsWith(heading) && row < list.topLevelItemCount();
                 ++row) {
                cells.push_back(list.topLevelItem(row)->text(column).toStdString());
            }
        }
        return cells;
    }

    void click_run(int row, int x = 100, Qt::KeyboardModifiers keys = {}) const {
        auto& list = find<ui::RunList>("runs");
        QTest::mouseClick(list.viewport(), Qt::LeftButton, keys,
                          {x, list.visualItemRect(list.topLevelItem(row)).center().y()});
        QTest::qWait(1);
    }

    static void answer(QMessageBox::StandardButton button) {
        message_box().button(button)->click();
        QTest::qWait(1);
    }

    [[nodiscard]] ui::Profiler& profiler() const { return window->bench().profiler; }
    [[nodiscard]] const std::vector<scatterscope::Run>& runs() const { return profiler().profile().runs; }
};

TEST_F(Profiling, PlotsTheValuesOfProfilesSideBySide) {
    open_small();
    open_profile("laptop.json", {made_up_run("cpu", 1, {1, 2, 4}), made_up_run("cpu", 16, {32})},
                 {.cores = 2, .peak_gflops = 100, .bandwidth_gbps = 20});
    open_profile("server.json", {made_up_run("cuda", 1, {8}), made_up_run("cuda", 16, {8})});
    EXPECT_THAT(visible_text("findings"), HasSubstr("server, cuda overtakes laptop, cpu at about batch 4"));
    EXPECT_THAT(chart("Time for one call").plotted_values(), ElementsAre(ElementsAre(2, 32, 8, 8)));
    EXPECT_EQ(chart("Time for one call").chart().keys.names[2],
              "#3 server, scatter, J=2, 32×32, batch 1, cuda");
    EXPECT_THAT(chart("Cold and warm").plotted_values(),
                ElementsAre(testing::Each(7), testing::Each(9), ElementsAre(2, 32, 8, 8)));
    EXPECT_THAT(chart("Stages").plotted_values(),
                ElementsAre(ElementsAre(3, 3, 3, 3), ElementsAre(1, 1, 1, 1)));
    EXPECT_THAT(tab_chart("Sweep").plotted_values(),
                ElementsAre(ElementsAre(2, 32), ElementsAre(8, 8), ElementsAre(testing::DoubleEq(8))));
    click_run(0);
    EXPECT_THAT(chart("Histogram of the selected run").plotted_values(),
                ElementsAre(ElementsAre(1, 1, 0, 0, 1)));
    EXPECT_THAT(
        chart("Roofline").plotted_values(),
        ElementsAre(testing::UnorderedElementsAre(4, 0.25), ElementsAre(1, 1), ElementsAre(50, 100, 100)));
    click_run(1);
    EXPECT_THAT(tab_chart("Two runs").plotted_values(),
                ElementsAre(ElementsAre(3.0 / 16, 1.0 / 16), ElementsAre(3, 1)));
    EXPECT_THAT(visible_text("ratio"), HasSubstr("as long as in #1 laptop"));
    click_run(2, 100, Qt::ControlModifier);
    EXPECT_THAT(visible_text("ratio"), HasMatch("^#3 .* as long as in #2 laptop"));

    show_tab("Table");
    auto& table = find<QTableView>("table");
    table.sortByColumn(1, Qt::DescendingOrder);
    EXPECT_EQ(table.model()->index(0, 1).data(), "32");
}

TEST_F(Profiling, RunsCanBeNamedHiddenRemovedAndMadeTheBaseline) {
    open_small();
    open_profile("p.json", {made_up_run("cpu", 1, {2, 2, 2}), made_up_run("cpu", 2, {8, 8, 8}),
                            made_up_run("cpu", 4, {32, 32, 32})});
    click_run(1);
    click_tool("Set as baseline");
    EXPECT_THAT(listed("ratio to #2"), ElementsAre(testing::StartsWith("0.500× (0.4"), "baseline",
                                                   testing::StartsWith("2.00× (1.9")));
    click_tool("Rename");
    QTest::keyClicks(find("runs").findChild<QLineEdit*>(), "mine");
    QTest::keyClick(find("runs").findChild<QLineEdit*>(), Qt::Key_Return);
    wait_until([&] { return runs()[1].name == "mine"; });
    type("budget", "10");
    EXPECT_THAT(listed("in 10 ms"), ElementsAre("fits", "fits", "over"));
    click_run(0, 10);
    EXPECT_THAT(chart("Time for one call").chart().keys.names, ElementsAre("#2 mine", testing::_));
    EXPECT_EQ(chart("Time for one call").chart().budget_ms, 10);
    click_run(2);
    click_tool("Remove");
    EXPECT_THAT(listed("#"), ElementsAre("1", "2"));
    find("runs").actions().back()->trigger();
    save_with("Ctrl+Shift+P", folder / "all.json");
    EXPECT_EQ(read_profile(folder / "all.json"), profiler().profile());
    EXPECT_THAT(runs(), testing::SizeIs(3));
}

TEST_F(Profiling, ABackEndKeepsItsColourAndOnlySizesLieOnALogAxis) {
    open_small();
    show_tab("Profiler");
    EXPECT_EQ(find<QCheckBox>("Profiler/cuda").isChecked(), find_backend("cuda").available());
    EXPECT_FALSE(find<QCheckBox>("Profiler/reference").isChecked());
    std::vector two{made_up_run("cuda", 1, {8}), made_up_run("cuda", 1, {9})};
    two[0].workload.steps = step_texts(parse_steps({"scatter:J=1"}));
    two.push_back(made_up_run("cuda", 1, {5}));
    two.back().workload = {{1, 1, 32, 32}, {"fft"}};
    open_profile("server.json", two);
    EXPECT_THAT(tab_chart("Sweep").plotted_values(), ElementsAre(ElementsAre(8, 9), ElementsAre(5, 5)))
        << "a run without the swept key is a level";
    EXPECT_EQ(chart("Time for one call").chart().series.at(0).points.at(0).colour, 2U);
    for (const char* const kind : {"Histogram of the selected run", "Roofline"}) {
        EXPECT_EQ(chart(kind).chart().series.at(0).colour, 2U) << kind;
    }
    EXPECT_EQ(tab_chart("Sweep").chart().series.at(0).colour, 2U);
    EXPECT_EQ(tab_chart("Sweep").chart().keys.label, "scatter.J");
    EXPECT_FALSE(tab_chart("Sweep").chart().keys.log);
}

TEST_F(Profiling, AReleasedProfileOfAGpuAccountsForItsTimeInEveryView) {
    open_small();
    drop({qt(std::string(version_1_files) + "/gpu-profile.json")});
    click_run(1);
    EXPECT_THAT(visible_text("findings"),
                testing::AllOf(HasSubstr("on NVIDIA H200"), HasSubstr("2.19 ms on the host"),
                               HasSubstr("4%, 29% and 67% of the scattering"),
                               HasSubstr("H200 runs at 3.05× the speed of Intel(R) Xeon(R) Processor"),
                               HasSubstr("8.33× without")));
    EXPECT_FALSE(find("try").isEnabled()) << "it is another machine's";
    EXPECT_THAT(chart("Orders").plotted_values(), testing::SizeIs(3));
    EXPECT_EQ(chart("Roofline").chart().series[1].name, "cuda (its roof was not measured)");
    EXPECT_THAT(tab_chart("Breakdown").plotted_values().at(0), testing::SizeIs(runs()[1].stages.size()));
    EXPECT_THAT(visible_text("doubt"), HasSubstr("only 1 call"));
}

TEST_F(Profiling, AGpuHasARoofOfItsOwn) {
    open_small();
    auto run = made_up_run("cuda", 1, {8});
    run.gpu_roof = {4, 2};
    open_profile("server.json", {run}, {.cores = 2, .peak_gflops = 100, .bandwidth_gbps = 20});
    EXPECT_THAT(visible_text("findings"), HasSubstr("(25% of peak)"));
    EXPECT_THAT(chart("Roofline").plotted_values(), ElementsAre(ElementsAre(1), ElementsAre(2, 4, 4)));
}

TEST_F(Profiling, HoveringGivesTheNumbersAndUsersTextStaysText) {
    open_small();
    open_profile("p.json", {made_up_run("=<i>cmd", 1, {2})}, {.processor = "<b>big</b>"});
    EXPECT_THAT(visible_text("findings"), HasSubstr("&lt;b&gt;big"));
    const ui::ChartView& overview = chart("Time for one call");
    wait_until([&] { return overview.tip_at(overview.rect().center()).contains("=<i>cmd\nmedian 2 ms"); });
    EXPECT_EQ(QTextDocumentFragment::fromHtml(ui::plain_tip("<i>cmd")).toPlainText(), "<i>cmd");
    save_with("Ctrl+G", folder / "chart.csv");
    EXPECT_THAT(read_file(folder / "chart.csv"), HasSubstr("batch 1, =<i>cmd\",2,2,2,"));
    for (const auto& [name, start] :
         {std::pair{"chart.png", "\x89PNG"}, {"chart.svg", "<?xml"}, {"chart.pdf", "%PDF"}}) {
        save_with("Ctrl+G", folder / name);
        EXPECT_THAT(read_file(folder / name), testing::StartsWith(start));
    }
    EXPECT_THAT(read_file(folder / "chart.svg"), HasSubstr("=&lt;i&gt;cmd"));
}

TEST_F(Profiling, EachOfThirtyRunsCanBeFoundInEveryChart) {
    open_small();
    std::vector<scatterscope::Run> thirty;
    for (Index number = 0; number < 30; ++number) {
        thirty.push_back(made_up_run("cpu", 1 + number % 6, {1.0 + static_cast<double>(number * number)}));
        thirty.back().target.threads = static_cast<int>(1 + number / 6);
    }
    open_profile("p.json", thirty);
    const auto expect_all_named = [&](const ui::ChartView& view) {
        QTest::qWait(20);
        for (const auto& run : runs()) {
            EXPECT_THAT(view.tip_at(view.position_of(run.id) - QPoint(1, 0)).toStdString(),
                        HasSubstr(run.number() + " "))
                << view.chart().title.toStdString();
        }
    };
    for (const char* const kind :
         {"Time for one call", "Cold and warm", "Stages", "Orders", "GFLOP/s", "Roofline"}) {
        expect_all_named(chart(kind));
    }
    show_tab("Sweep");
    QTest::qWait(20);
    auto& map = find<ui::HeatMap>("heat_map");
    EXPECT_THAT(map.grid().rows, ElementsAre("threads 1", testing::_, testing::_, testing::_, "threads 5"));
    EXPECT_EQ(map.grid().at(4, 5), 1 + 29 * 29);
    QTest::mouseClick(&map, Qt::LeftButton, {}, {map.width() - 20, 40});
    wait_until([&] { return profiler().selected()->run->id == 6; });
    choose("Sweep/style", "as lines");
    expect_all_named(tab_chart("Sweep"));
}

TEST_F(Profiling, ASweepOfSizeChangesWhatIsScatteredAndRunsAreKept) {
    open_profiler({"resize:size=32", "scatter:J=1,L=1"});
    benchmark(1);
    add_sweep("Size", "size", "16, 24x32");
    add_sweep("Scales J", "scatter.J", "1, 2");
    add_sweep("Batch", "batch", "2");
    EXPECT_THAT(visible_text("run_count"), HasSubstr("4 runs"));
    benchmark(5);
    EXPECT_EQ(profiler().runs().entries()[4].output, (Shape{2, 3, 4, 6, 8}));
    EXPECT_EQ(listed("run")[4], "scatter, J=2, 24×32, batch 2, cpu");
    EXPECT_EQ(listed("ratio to #2")[1], "baseline") << "a sweep is read against its own first run";
    EXPECT_TRUE(find("heat_map").isVisible());
    EXPECT_THAT(find<ui::HeatMap>("heat_map").grid().values, testing::SizeIs(4));

    choose("workload", qt(find_benchmark_preset("resize").title));
    EXPECT_THAT(visible_text("run_count"), HasSubstr("2 runs")) << "a sweep must not multiply a preset";
}

TEST_F(Profiling, APartOfTheIcicleIsExplainedAndLeadsToItsMapsAndFilters) {
    open_profiler({"scatter:J=3,L=2"});
    benchmark(1);
    type("scatter/J", "1");
    show_tab("Breakdown");
    auto& icicle = find<ui::Icicle>("icicle");
    QTest::qWait(1);
    QTest::mouseClick(&icicle, Qt::LeftButton, {},
                      icicle.box_of(StageKey{"", "scatter", 2, 2}).center().toPoint());
    EXPECT_THAT(
        visible_text("Breakdown/details"),
        testing::AllOf(HasSubstr("24 signals of 14×18"), HasSubstr("of peak"), HasSubstr("of bandwidth")));
    save_with("Ctrl+G", folder / "icicle.svg");
    EXPECT_THAT(read_file(folder / "icicle.svg"), HasSubstr("order 2"));
    QTest::mouseClick(&find("to_Filters"), Qt::LeftButton);
    wait_until([&] { return find<ui::SheetView>("filters").current() == 4; });
    wait_for_result();
    EXPECT_EQ(window->bench().view.settings().map, "S2_j0_l0_j2_l0");
    EXPECT_EQ(step_texts(result().request.steps), runs()[0].workload.steps);
}

TEST_F(Profiling, TheTimelineZoomsAndNamesWhatAThreadDid) {
    open_small();
    auto run = made_up_run("cpu", 1, {4});
    run.timeline = {4, {{"pad"}, {"upload"}}, {{"thread 1", {{0, 0, 1.5}, {1, 1.9, 2.1}}}}};
    open_profile("p.json", {run});
    show_tab("Timeline");
    auto& view = find<ui::TimelineView>("timeline");
    QTest::mouseClick(&find("Zoom in"), Qt::LeftButton);
    EXPECT_EQ(view.range_ms(), std::pair(1.5, 2.5));
    const double lane = 2.5 * view.fontMetrics().height();
    EXPECT_EQ(view.tip_at({view.width() / 2.0 + 20, lane}), "upload\n0.2 ms, from 1.9 ms");
    EXPECT_EQ(view.tip_at({view.width() * 0.8, lane}), "");
    save_with("Ctrl+Shift+R", folder / "trace.json");
    EXPECT_THAT(read_file(folder / "trace.json"), HasSubstr(R"("ts":1900.0,"dur":199.999)"));
}

TEST_F(Profiling, AdviceIsTriedWithoutChangingTheSettings) {
    open_profiler({"resize:size=228", "scatter:L=2"});
    benchmark(1);
    EXPECT_THAT(visible_text("advice"), testing::AllOf(HasSubstr("2²·59"), HasSubstr("changes the numbers")));
    QTest::mouseClick(&find("try"), Qt::LeftButton);
    wait_for_runs(2);
    EXPECT_THAT(visible_text("advice"), HasSubstr("It was tried as #2"));
    EXPECT_EQ(step_texts(window->bench().request().steps), runs()[0].workload.steps);
}

TEST_F(Profiling, AMaskedImageIsTimedWithItsMask) {
    Tensor image = random_tensor({24, 24}, DType::Float32, 1);
    open({qt(folder.write("whole.npy", image))}, {"scatter:L=2"});
    choose("non_finite", "mask");
    image.values<float>()[7] = NAN;
    drop({qt(folder.write("holes.npy", image))});
    wait_for_image(qt(folder / "holes.npy"));
    benchmark(1);
    EXPECT_THAT(stage_names(runs()[0]), testing::Contains("mask"));
    EXPECT_THAT(listed("run"), ElementsAre(HasSubstr("masked")));
}

TEST_F(Profiling, QuittingAsksAboutARenamedRunAndARunningBenchmark) {
    open_profiler({"scatter:J=1,L=1"});
    benchmark(1);
    save_with("Ctrl+Shift+P", folder / "p.json");
    ui::Profiler& profiler = window->bench().profiler;
    profiler.rename(profiler.profile().runs.front().id, "mine");
    EXPECT_FALSE(window->close());
    answer(QMessageBox::Cancel);
    save_with("Ctrl+Shift+P", folder / "q.json");
    window->bench().profiler.start({.base_cases = {{{1, 1, 64, 64}, parse_steps({"scatter"})}}}, 600, true);
    EXPECT_FALSE(window->close());
    EXPECT_THAT(confirm(), HasSubstr("A benchmark is still running"));
    wait_until([&] { return !window->isVisible(); });
}

TEST_F(Profiling, QuittingAsksAboutUnsavedRuns) {
    open_profiler({"scatter:J=1,L=1"});
    benchmark(1);
    EXPECT_FALSE(window->close());
    answer(QMessageBox::Cancel);
    EXPECT_FALSE(window->close());
    answer(QMessageBox::Save);
    answer_dialog(folder / "p.json");
    wait_until([&] { return !window->isVisible(); });
    EXPECT_THAT(read_profile(folder / "p.json").runs, testing::SizeIs(1));
}

TEST_F(Profiling, QuickTimingsWaitForABenchmark) {
    open_small();
    profiler().runner().start([](const Job& job, const ui::TaskRunner::Deliver& deliver) {
        for (deliver([] { qApp->setProperty("timing", true); });; std::this_thread::yield()) {
            job.check();
        }
    });
    wait_until([] { return qApp->property("timing").toBool(); });
    click_tool("Timing");
    QTest::qWait(600);
    EXPECT_TRUE(window->bench().preview.runs().empty());
    profiler().runner().stop();
    wait_until([&] { return !window->bench().preview.runs().empty(); });
}

TEST_F(Profiling, ABenchmarkPausesExportsAndViewsAndStopSparesTheExport) {
    open_small();
    ui::Workbench& bench = window->bench();
    const auto exported = std::make_shared<std::atomic<int>>();
    bench.exporting.start([exported](const Job& job, const ui::TaskRunner::Deliver&) {
        for (;; ++*exported) {
            job.check();
            job.report(0);
        }
    });
    wait_until([&] { return *exported > 0; });
    const auto at_start = std::make_shared<std::atomic<int>>();
    profiler().runner().start([=](const Job& job, const ui::TaskRunner::Deliver&) {
        for (*at_start = exported->load();; std::this_thread::yield()) {
            job.check();
        }
    });
    wait_until([&] { return *at_start > 0; });
    show_tab("Summaries");
    QTest::qWait(200);
    EXPECT_EQ(*exported, *at_start);
    EXPECT_TRUE(find<ui::OutcomeView>("Summaries").busy());
    bench.stop();
    wait_until([&] { return *exported > *at_start; });
    wait_for_result();
    bench.stop();
    EXPECT_FALSE(bench.exporting.busy());
}

TEST_F(Profiling, ADamagedProfileIsRefusedAndChangesNothing) {
    open_small();
    drop({qt(folder.write("p.json", R"({"format": "scatterscope-profile", "version": 7})"))});
    EXPECT_THAT(visible_text("file_message"), HasSubstr("newer"));
    EXPECT_THAT(runs(), testing::IsEmpty());
}

TEST_F(Profiling, TimesTheBackwardPassBesideTheFrontOfAResNet) {
    open_profiler({"scatter:J=2,L=1"});
    QTest::mouseClick(&find("Profiler/backward"), Qt::LeftButton, {}, {7, 8});
    choose("rival", "the front of ResNet-18");
    benchmark(2);
    EXPECT_THAT(visible_text("findings"),
                testing::AllOf(HasSubstr("forward and backward"), HasSubstr("Orders 0, 1 and 2 take")));
    EXPECT_THAT(stage_names(runs()[0]), testing::Contains("FFT backward"));
    EXPECT_EQ(listed("run")[1], "resnet18, front to stride 8, 40×56, batch 1, cpu, with backward");
    EXPECT_EQ(visible_text("findings").find("as long as in #2 resnet18") != std::string::npos,
              runs()[1].timed());
    EXPECT_EQ(runs()[1].skipped, find_backend("cpu").lacks(net_step()));
}

TEST_F(Profiling, StoppingASweepKeepsWhatWasMeasuredAndItSavesWhole) {
    open_profiler({"scatter:J=1,L=1"});
    choose("seconds", "60 s each");
    add_sweep("Batch", "batch", "1, 2");
    int percent = 0;
    const QObject listener;
    QObject::connect(&profiler().runner(), &ui::TaskRunner::progressed, &listener,
                     [&](int now) { percent = now; });
    press("F6");
    type("scatter/L", "2");
    wait_until([&] { return percent > 10; });
    EXPECT_TRUE(window->bench().preview.outdated()) << "previews wait for the benchmark";
    press("Esc");
    wait_for_runs(2);
    EXPECT_EQ(chart("Time for one call").plotted_values().at(0).at(0), runs()[0].median_ms());
    save_with("Ctrl+Shift+P", folder / "p.json");
    EXPECT_EQ(read_profile(folder / "p.json"), profiler().profile());
}

}  // namespace
}  // namespace scatterscope::test
