#include <QDir>
#include <QProcess>
#include <QStandardPaths>
#include <csignal>
#include <fstream>

#include "engine/io/json.h"
#include "tests/ui/window_fixture.h"
#include "ui/document/document_file.h"

namespace scatterscope::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

class VersionOneDocuments : public Window {
protected:
    VersionOneDocuments() {
        std::filesystem::copy(version_1_files, folder / "study", std::filesystem::copy_options::recursive);
    }

    void expect_everything_restored() const {
        const QString upright = qt(folder / "study/stripes/upright/a.pgm");
        wait_for_image(upright);
        EXPECT_EQ(visible_text("file_message"), "");
        const ui::SavedDocument now = ui::saved_from(window->bench());
        EXPECT_EQ(now.images, (QStringList{upright, qt(folder / "study/stripes/level/a.pgm")}));
        EXPECT_EQ(now.state.reading.colour, Colour::Grey);
        EXPECT_EQ(now.state.reading.non_finite, NonFinite::Zero);
        EXPECT_EQ(now.state.reading.axes, "hw");

        EXPECT_EQ(result().request.backend, "reference");
        EXPECT_EQ(result().request.threads, 1);
        EXPECT_THAT(
            step_texts(result().request.steps),
            ElementsAre(
                StartsWith("resize:size=16x24,mode=cubic,align_corners=false,antialias=true"),
                StartsWith(
                    "scatter:J=2,L=4,order=2,sigma=0.8,xi=0.75,average=local,border=zero,oversampling=1")));
        const ui::Document::Chain& chain = now.state.chains.image;
        EXPECT_THAT(chain.entries,
                    Contains(ui::Document::Entry{parse_step("pool:mode=avg,kernel=3,stride=2"), false}));
        EXPECT_EQ(chain.entries.at(chain.last_entry.value_or(0)).step.definition->name, "scatter");

        EXPECT_EQ(now.tab, ui::TabId::Disk);
        EXPECT_EQ(
            now.view,
            (ui::ViewSettings{
                .map = "S2_j0_l1_j1_l2",
                .colours = ColourMap::Magma,
                .by_order = false,
                .maps = {.limits = Contrast::Limits::Fixed, .fixed = {0.001, 0.25}, .stretch = Stretch::Log},
                .log_axes = true,
                .overlay = false,
                .modulus = true}));
    }
};

TEST_F(VersionOneDocuments, ADocumentOpensWhole) {
    open({qt(folder / "study/document.json")});
    expect_everything_restored();
}

TEST_F(VersionOneDocuments, ACovarianceStaysPeriodicUnlessItWasNobodysWork) {
    const auto border = [&](const char* name, bool enabled) {
        Json json = Json::parse(read_file(folder / "study" / name));
        json["steps"] = {
            {{"name", "covariance"}, {"enabled", enabled}, {"settings", {{"J", "3"}, {"L", "4"}}}}};
        std::ofstream(folder / "old.json") << json;
        const ui::SavedDocument saved = ui::SavedDocument::read(qt(folder / "old.json"));
        return saved.state.chains.image.entries.at(0).step.settings.get<std::string>("border");
    };
    EXPECT_EQ(border("document.json", true), "periodic");
    EXPECT_EQ(border("document.json", false), "periodic");
    EXPECT_EQ(border("window.json", true), "periodic");
    EXPECT_EQ(border("window.json", false), "smooth");
}

TEST_F(VersionOneDocuments, TheWindowComesBackAsItWasLeft) {
    const std::filesystem::path state = folder / "config/scatterscope/window.json";
    std::filesystem::create_directories(state.parent_path());
    std::filesystem::copy(folder / "study/window.json", state);
    qputenv("XDG_CONFIG_HOME", qt(folder / "config").toUtf8());
    const ui::WindowState kept = ui::SavedDocument::read(qt(state)).window.value_or(ui::WindowState{});
    EXPECT_TRUE(QWidget().restoreGeometry(kept.geometry));
    EXPECT_EQ(kept.recent_files.size(), 2);
    EXPECT_EQ(kept.preferences, ui::Preferences());
    open();
    expect_everything_restored();
}

struct Exit {
    int status;
    std::string output;
};

Exit run_without_a_display(const QStringList& arguments) {
    QProcess process;
    process.setProcessChannelMode(QProcess::MergedChannels);
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* const name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
        environment.remove(name);
    }
    process.setProcessEnvironment(environment);
    process.start(QStandardPaths::findExecutable("scatterscope", {QCoreApplication::applicationDirPath()}),
                  arguments);
    process.waitForFinished();
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            process.readAll().toStdString()};
}

TEST(Promises, TheWindowKeepsItsOptions) {
    const Exit help = run_without_a_display({"--help"});
    EXPECT_EQ(help.status, 0);
    for (const char* const option : {"[FILE...]", "-s, --step <STEP>", "-h, --help", "-v, --version"}) {
        EXPECT_THAT(help.output, HasSubstr(option));
    }
}

#ifdef __linux__
TEST_F(Window, TheProgramSurvivesTheSignalOfAFileSizeLimit) {
    QProcess process;
    process.start(QCoreApplication::applicationDirPath() + "/scatterscope", {"-platform", "offscreen"});
    const auto threads = [&] { return QDir(QString("/proc/%1/task").arg(process.processId())).count(); };
    wait_until([&] { return threads() > 4; });  // It has reached its own code.
    kill(static_cast<pid_t>(process.processId()), SIGXFSZ);
    EXPECT_FALSE(process.waitForFinished(300));
    process.kill();
    process.waitForFinished();
}

TEST(Program, SaysSoWhenThereIsNoDisplay) {
    const Exit exit = run_without_a_display({"-s", "scatter"});
    EXPECT_EQ(exit.status, 2);
    EXPECT_THAT(exit.output, HasSubstr("there is no display"));
}
#endif

}  // namespace
}  // namespace scatterscope::test
