#include <QApplication>
#include <QCommandLineParser>
#include <QIcon>
#include <algorithm>
#include <span>

#include "engine/core/installation.h"
#include "engine/rivals/rivals.h"
#include "engine/system/process.h"
#include "ui/controls/theme.h"
#include "ui/document/text.h"
#include "ui/window/main_window.h"

namespace {

/// Without one, Qt aborts before the program can say anything.
bool has_display(std::span<char*> words) {
    return scatterscope::os::has_display() || !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM") ||
           std::ranges::any_of(words, [](std::string_view word) {
               return word.ends_with("-platform") || word.ends_with("-display");
           });
}

}  // namespace

int main(int argc, char** argv) {
    using namespace scatterscope;
    constexpr int refused = 2;

    os::prepare_process();
    shorten_openmp_spinning();
    const bool displayed = has_display(std::span(argv, argc));
    if (!displayed) {
        qputenv("QT_QPA_PLATFORM", "minimal");  // Enough for --help and --version.
    }
    const QApplication application(argc, argv);
    QApplication::setApplicationName("scatterscope");
    QApplication::setApplicationVersion(ui::qt(program_version));
    QApplication::setWindowIcon(QIcon(":/icon.png"));

    QCommandLineParser parser;
    parser.setApplicationDescription(
        "Explores and times the wavelet scattering transform of images, signals and volumes.");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addOption(
        {{"s", "step"}, "A step to start with, such as scatter:J=3. See scatterscope-cli --help.", "STEP"});
    parser.addPositionalArgument(
        "FILE",
        "Images, recordings, volumes, .npy arrays, documents, profiles, or a data set's folder or table.",
        "[FILE...]");

    std::vector<Step> steps;
    try {
        const QStringList words = ui::qt_list({argv, argv + argc});  // Qt's own list drops what is not UTF-8.
        if (!parser.parse(words)) {
            throw Refusal(parser.errorText().toStdString());
        }
        parser.process(words);
        for (const QString& step : parser.values("step")) {
            steps.push_back(parse_step(step.toStdString()));
        }
        require_maps(steps);
        if (!displayed) {
            throw Refusal("there is no display; set DISPLAY, or use scatterscope-cli, which needs none");
        }
    } catch (const Refusal& refusal) {
        os::show_error(std::string("scatterscope: ") + refusal.what());
        return refused;
    }
    ui::apply_theme(ui::Theme::System);
    ui::MainWindow window(parser.positionalArguments(), steps);
    window.show();
    return QApplication::exec();
}
