#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QTableView>
#include <QTextDocumentFragment>

#include "engine/profile/profile_file.h"
#include "tests/support/profiles.h"
#include "tests/ui/window_fixture.h"
#include "ui/explorer/page.h"
#include "ui/plots/chart_view.h"

namespace scatterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Profiling : public Window {
protected:
    void open_profile(const std::string& name, const Profile& profile) {
        StagedFiles files;
        stage_profile(files, folder / name, profile);
        files.commit();
        drop({qt(folder / name)});
    }

    ui::ChartView& chart(const QString& tab) {
        show_tab(tab);
        QTest::qWait(1);
        return find<ui::ChartView>(tab + "/chart");
    }

    [[nodiscard]] ui::Profiler& profiler() const { return window->bench().profiler; }
};

TEST_F(Profiling, PlotsTheValuesOfProfilesSideBySide) {
    open_small();
    open_profile("laptop.json", {{.cores = 2, .peak_gflops = 100, .bandwidth_gbps = 20},
                                 {made_up_run("cpu", 1, {1, 2, 4}), made_up_run("cpu", 16, {32})}});
    open_profile("server.json", {{}, {made_up_run("cuda", 1, {8}), made_up_run("cuda", 16, {8})}});
    EXPECT_THAT(chart("Overview").plotted_values(), ElementsAre(ElementsAre(2, 32, 8, 8)));
    EXPECT_EQ(chart("Overview").chart().keys.names[2], "server, cuda, batch 1");
    EXPECT_THAT(visible_text("findings"), HasSubstr("server, cuda overtakes laptop, cpu at about batch 4"));
    EXPECT_THAT(chart("Cold and warm").plotted_values(),
                ElementsAre(testing::Each(7), testing::Each(9), ElementsAre(2, 32, 8, 8)));
    EXPECT_THAT(chart("Stages").plotted_values(),
                ElementsAre(ElementsAre(3, 3, 3, 3), ElementsAre(1, 1, 1, 1)));
    EXPECT_THAT(chart("Sweep").plotted_values(),
                ElementsAre(ElementsAre(2, 32), ElementsAre(8, 8), ElementsAre(testing::DoubleEq(8))));
    EXPECT_THAT(chart("Histogram").plotted_values(), ElementsAre(ElementsAre(1, 1, 0, 0, 1)));
    EXPECT_THAT(chart("Roofline").plotted_values(),
                ElementsAre(ElementsAre(4), ElementsAre(0.25), ElementsAre(1), ElementsAre(1),
                            ElementsAre(2, 100, 100)));

    show_tab("Table");
    auto& table = find<QTableView>("table");
    table.sortByColumn(1, Qt::DescendingOrder);
    EXPECT_EQ(table.model()->index(0, 1).data(), "32");
}

TEST_F(Profiling, ABackEndKeepsItsColourAndOnlySizesLieOnALogAxis) {
    open_small();
    show_tab("Profiler");
    EXPECT_EQ(find<QCheckBox>("Profiler/cuda").isChecked(), find_backend("cuda").available());
    Profile profile{{}, {made_up_run("cuda", 1, {8}), made_up_run("cuda", 1, {9})}};
    profile.runs[0].workload.steps = step_texts(parse_steps({"scatter:J=1"}));
    profile.runs[1].workload.steps = step_texts(parse_steps({"scatter:J=2"}));
    open_profile("server.json", profile);
    const std::optional<std::size_t> colour = chart("Overview").chart().series.at(0).points.at(0).colour;
    EXPECT_EQ(colour, 2U);
    for (const char* const tab : {"Sweep", "Histogram", "Roofline"}) {
        EXPECT_EQ(chart(tab).chart().series.at(0).colour, colour) << tab;
    }
    EXPECT_EQ(chart("Sweep").chart().keys.label, "scatter.J");
    EXPECT_FALSE(chart("Sweep").chart().keys.log);
}

TEST_F(Profiling, TheGpuExampleNamesItsCardAndCommitAndAccountsForItsTime) {
    open_small();
    press("Ctrl+Shift+G");
    press("Ctrl+Shift+G");
    EXPECT_EQ(profiler().profiles().size(), 2U);
    EXPECT_THAT(chart("Overview").chart().title.toStdString(), HasSubstr("H200 at commit 3dd8aa3"));
    auto& run = find<QComboBox>("Overview/run");
    QTest::keyClick(&run, Qt::Key_End);
    EXPECT_THAT(visible_text("findings"),
                testing::AllOf(HasSubstr("on NVIDIA H200"), HasSubstr("2.19 ms on the host"),
                               HasSubstr("4%, 29% and 67% of the scattering"),
                               HasSubstr("H200 runs at 3.05× the speed of Intel(R) Xeon(R) Processor"),
                               HasSubstr("8.33× without")));
    EXPECT_EQ(chart("Stages").chart().series.end()[-4].name, "modulus and low-pass");
    EXPECT_EQ(chart("Roofline").chart().series[1].name, "cuda (its roof was not measured)");
}

TEST_F(Profiling, AGpuHasARoofOfItsOwn) {
    open_small();
    auto run = made_up_run("cuda", 1, {8});
    run.gpu_roof = {4, 2};
    open_profile("server.json", {{.cores = 2, .peak_gflops = 100, .bandwidth_gbps = 20}, {run}});
    EXPECT_THAT(chart("Roofline").plotted_values(), ElementsAre(ElementsAre(1), ElementsAre(0.2, 4, 4)));
    chart("Overview");
    EXPECT_THAT(visible_text("findings"), HasSubstr("(25% of peak)"));
}

TEST_F(Profiling, HoveringGivesTheNumbersAndUsersTextStaysText) {
    open_small();
    open_profile("p.json", {{.processor = "<b>big</b>"}, {made_up_run("=<i>cmd", 1, {2})}});
    const ui::ChartView& overview = chart("Overview");
    wait_until([&] { return overview.tip_at(overview.rect().center()).contains("=<i>cmd\nmedian 2 ms"); });
    EXPECT_EQ(QTextDocumentFragment::fromHtml(ui::plain_tip("<i>cmd")).toPlainText(), "<i>cmd");
    EXPECT_THAT(visible_text("findings"), HasSubstr("&lt;b&gt;big"));
    save_with("Ctrl+G", folder / "chart.csv");
    EXPECT_THAT(read_file(folder / "chart.csv"), HasSubstr("\nmedian,'=<i>cmd,2,2,2\n"));
    for (const auto& [name, start] :
         {std::pair{"chart.png", "\x89PNG"}, {"chart.svg", "<?xml"}, {"chart.pdf", "%PDF"}}) {
        save_with("Ctrl+G", folder / name);
        EXPECT_THAT(read_file(folder / name), testing::StartsWith(start));
    }
    EXPECT_THAT(read_file(folder / "chart.svg"), HasSubstr("=&lt;i&gt;cmd"));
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
    EXPECT_TRUE(find<ui::Page>("Summaries").busy());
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
    EXPECT_EQ(profiler().profiles().size(), 1U);
}

TEST_F(Profiling, TimesTheBackwardPassOfScattering) {
    open_small({"scatter:J=2,L=1"});
    show_tab("Profiler");
    QTest::mouseClick(&find("Profiler/reference"), Qt::LeftButton, {}, {7, 8});
    QTest::mouseClick(&find("Profiler/backward"), Qt::LeftButton, {}, {7, 8});
    press("F6");
    wait_until([&] { return !profiler().runner().busy() && !profiler().latest().runs.empty(); });
    EXPECT_THAT(visible_text("findings"),
                testing::AllOf(HasSubstr("forward and backward"), HasSubstr("Orders 0, 1 and 2 take")));
    EXPECT_THAT(profiler().latest().runs[0].breakdown.stages,
                testing::Contains(testing::Field(&Stage::name, "FFT backward")));
}

TEST_F(Profiling, StoppingASweepKeepsItsFinishedRunsAndTheySaveWhole) {
    open_small({"scatter:J=1,L=1"});
    show_tab("Profiler");
    QTest::mouseClick(&find("Profiler/reference"), Qt::LeftButton, {}, {7, 8});
    choose("sweep", "batch");
    find<QLineEdit>("sweep_values").setText("1, 2, 2000, 2001, 2002");
    press("F6");
    type("scatter/L", "2");
    wait_until([&] { return profiler().latest().runs.size() >= 2; });
    EXPECT_TRUE(window->bench().preview.outdated()) << "previews wait for the benchmark";
    press("Esc");
    const Profile kept = profiler().latest();
    EXPECT_LT(kept.runs.size(), 10U);
    EXPECT_EQ(chart("Overview").plotted_values().at(0).at(0), kept.runs[0].median_ms());
    save_with("Ctrl+Shift+P", folder / "p.json");
    EXPECT_EQ(read_profile(folder / "p.json"), kept);
}

}  // namespace
}  // namespace scatterscope::test
