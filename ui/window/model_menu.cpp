#include "ui/controls/common_widgets.h"
#include "ui/document/input_files.h"
#include "ui/document/text.h"
#include "ui/document/user_files.h"
#include "ui/study/map_overlay.h"
#include "ui/window/menus.h"

namespace scatterscope::ui {
namespace {

bool is_painting(const Workbench& bench) {
    return bench.view.tab() == TabId::Paint;
}

/// A data set with no labels can only be of good examples.
bool can_train(const Workbench& bench) {
    const Study::Findings& found = bench.study.findings();
    return is_painting(bench) ||
           (found.source && !bench.study.outdated() && (found.score || found.data->classes.size() == 1));
}

void start_training(Workbench& bench, const Prediction::Trainer& trainer,
                    const std::shared_ptr<const Score>& score = {}) {
    emit bench.messages.error({});
    // A data set's model is mostly trained again for the same new images.
    const bool again = score && bench.prediction.is_of_data_set();
    bench.prediction.train(trainer, again ? bench.prediction.inputs() : QStringList(), score);
    bench.view.set_tab(TabId::Predict);
}

void train_on_good_examples(Workbench& bench, FeatureRequest wanted) {
    // A recording or a volume is one example, whose weak paths would count for nothing without logarithms.
    const std::vector<Step>& steps = wanted.request.steps;
    wanted.reduction =
        kind_of(steps) != InputKind::Image && transform_of(steps).scatters() && keeps_units(steps)
            ? Reduction::Log
            : Reduction::Mean;
    wanted.labels = {};
    start_training(bench, [wanted](const Job& job) { return train(wanted, {.anomalies = true}, job); });
}

void train_on_what_is_shown(const Menus& m) {
    const Study::Findings found = m.bench.study.findings();
    if (is_painting(m.bench)) {
        start_training(m.bench, [trainer = m.tab_area.paint().trainer()](const Job& job) {
            return Trained{trainer(job)};
        });
    } else if (found.score) {
        start_training(
            m.bench,
            [found](const Job& job) {
                return Trained{train_classifier(*found.source, *found.data, *found.score, job)};
            },
            found.score);
    } else {
        train_on_good_examples(m.bench, found.source->wanted);
    }
}

void export_table(const Menus& m, const QString& title, const QString& name,
                  const std::function<Table()>& make) {
    m.prompts.new_file(title, {"CSV table (*.csv)"}, name, [m, make](const QString& path) {
        m.exporter.write([=, labels = m.bench.study.labels().table](const Job& job) {
            require_csv_target(native(path), {labels});
            write_csv(make(), native(path), job);
            return Exporter::Written{"Exported " + path};
        });
    });
}

void save_model(const Menus& m) {
    m.prompts.new_file("Save the model", {"Models (*.json)"}, "model",
                       [m, file = m.bench.prediction.file()](const QString& path) {
                           m.exporter.write([=](const Job& job) {
                               Model::read(native(file)).write(native(path), job);
                               return Exporter::Written{"Saved " + path};
                           });
                       });
}

void export_map(const Menus& m) {
    const Workbench& bench = m.bench;
    const bool painted = is_painting(bench);
    const std::function<Model(const Job&)> model_of =
        painted ? m.tab_area.paint().trainer()
                : [model = bench.prediction.model()](const Job& /*job*/) { return *model; };
    const std::filesystem::path file =
        painted ? native(bench.library.current()->path) : m.tab_area.predict().shown_file();
    if (file.empty()) {
        throw Refusal("there is no image to map yet");
    }
    const auto write_to = [=, where = bench.prediction.where()](const QString& path) {
        m.exporter.write([=](const Job& job) {
            const Model model = model_of(job.quiet());
            const Predictor predictor{model, where};
            std::vector<std::string> notes;
            const std::vector<PlaceMap> pages = predictor.map(predictor.read(file), notes, job);
            const QString concerns = concerns_in({.notes = notes}).join('\n');
            if (path.endsWith(".png", Qt::CaseInsensitive)) {
                require_writable(native(path), {file});
                write_label_image(pages, model.classes, native(path), job);
                return Exporter::Written{"Exported " + path, concerns};
            }
            write_map(pages, model, kept(Provenance{{file}, model.reading}), native(path), job);
            return Exporter::Written{Exporter::described(path).status, concerns};
        });
    };
    const bool labels = painted || !bench.prediction.model()->classes.empty();
    m.prompts.new_file("Export the map",
                       QStringList{"NumPy array (*.npy)", "Label image (*.png)"}.first(labels ? 2 : 1),
                       qt(stem_of(file.string())) + "-map", write_to);
}

}  // namespace

void Menus::open_model() const {
    prompts.files("Open a model", {"Models (*.json)"}, [&bench = bench](const QStringList& files) {
        bench.prediction.open(files.value(0), bench.prediction.inputs());
        bench.view.set_tab(TabId::Predict);
    });
}

void Menus::learn_good_examples() const {
    prompts.folder("Choose a folder that holds only good examples", [&bench = bench](const QString& folder) {
        bench.with_sample_of(folder, [&bench, folder](const Signature& sample) {
            FeatureRequest wanted{.request = bench.document.request_for_folder(sample),
                                  .options = options_for_kind(kind_of(sample), bench.library.options())};
            wanted.inputs = {native(folder)};
            train_on_good_examples(bench, wanted);
        });
    });
}

void Menus::add_model_menu() const {
    QMenu& menu = *window.menuBar()->addMenu("&Model");
    const Menus m = *this;
    const Prediction& prediction = bench.prediction;
    const auto add = [&](const QString& text, const QString& keys, const QString& help,
                         const std::function<bool()>& enabled, const std::function<void()>& act) {
        return enable_when(add_action(menu, text, keys, help, [m, act] { m.bench.messages.attempt(act); }),
                           enabled);
    };
    const auto always = [] { return true; };
    const auto has_model = [&prediction] { return prediction.model() != nullptr; };
    const auto ask_about = [m](const QStringList& inputs) {
        m.bench.prediction.ask_about(inputs);
        m.bench.view.set_tab(TabId::Predict);
    };
    ModelActions actions{};
    actions.labels =
        add("Take &labels from a spreadsheet…", "Alt+Shift+S",
            "A CSV file with a column of file names and one of labels", always, [m] {
                m.prompts.files("Choose a spreadsheet of labels, saved as CSV",
                                {"Spreadsheets as text (*.csv *.tsv *.txt)"},
                                [m](const QStringList& files) { m.opener.open_labels(files.value(0)); });
            });
    actions.export_held_out = add(
        "Export the &held-out predictions…", "Alt+Shift+H",
        "What each image of the data set was taken for, as CSV",
        [m] { return m.bench.study.findings().score && !m.bench.study.outdated(); },
        [m] {
            export_table(
                m, "Export the held-out predictions", "held-out",
                [found = m.bench.study.findings()] { return found.score->predictions(*found.data); });
        });
    menu.addSeparator();
    actions.train = add(
        "&Train a model", "Ctrl+R", "Train a model on the whole data set, or on the painted strokes",
        [m] { return can_train(m.bench); }, [m] { train_on_what_is_shown(m); });
    actions.learn_good_examples =
        add("Learn from &good examples…", "Alt+Shift+E", "Make a model that finds anomalies", always,
            [m] { m.learn_good_examples(); });
    actions.open =
        add("&Open a model…", "Alt+Shift+O", "One that the window, the command line or Python saved", always,
            [m] { m.open_model(); });
    actions.save = add("&Save the model…", "Alt+Shift+B", "For later, the command line or Python", has_model,
                       [m] { save_model(m); });
    menu.addSeparator();
    actions.choose_folder =
        add("Choose a &folder…", "Alt+Shift+P", "New images for the model", has_model, [=] {
            m.prompts.folder("Choose a folder of new files",
                             [=](const QString& folder) { ask_about({folder}); });
        });
    actions.choose_images = add("Choose &images…", "Alt+Shift+U", "New images for the model", has_model,
                                [=] { m.prompts.files("Choose new files", {}, ask_about); });
    actions.export_answers = add(
        "Export the &predictions…", "Alt+Shift+R", "The model's answer for each new image, as CSV",
        [&prediction] { return prediction.answers() != nullptr; },
        [m, &prediction] {
            export_table(m, "Export the predictions", "predictions",
                         [answers = prediction.answers(), model = prediction.model()] {
                             return answers->table(*model);
                         });
        });
    actions.export_map = add(
        "Export the &map…", "Alt+Shift+Z", "Each pixel's class or anomaly score",
        [m, has_model] {
            return is_painting(m.bench) ||
                   (has_model() && kind_of(m.bench.prediction.model()->steps) == InputKind::Image &&
                    m.bench.view.tab() == TabId::Predict);
        },
        [m] { export_map(m); });
    tab_area.study().offer(actions);
    tab_area.predict().offer(actions);
    tab_area.paint().offer(actions);
    only_for_images({actions.export_map});
    worded({actions.export_held_out, actions.choose_folder, actions.choose_images, actions.export_answers});
}

}  // namespace scatterscope::ui
