#include <QComboBox>
#include <QFileInfo>

#include "ui/controls/settings_form.h"
#include "ui/controls/side_panel.h"
#include "ui/controls/thumbnail_strip.h"
#include "ui/document/input_files.h"
#include "ui/document/text.h"

namespace scatterscope::ui {

namespace {

/// An option for signals or volumes also shows while a file that may need it is refused.
QStringList idle_options(const ImageLibrary& library) {
    const LoadedImage* const current = library.current().get();
    const bool is_signal = current != nullptr && current->signature.is_signal();
    const auto is_table = [](const QString& path) { return is_text_table(native(path)); };
    const bool has_table =
        (is_signal && is_table(current->path)) || std::ranges::any_of(library.refused_paths(), is_table);
    QStringList keys;
    if (!has_table) {
        keys += "columns";
    }
    if (!is_signal && !has_table) {
        keys += "sample_rate";
    }
    if (is_signal) {
        keys += "fits_rows";
    }
    const auto is_volume = [&](const QString& path) {
        return kind_of_file(path, library.options().axes) == InputKind::Volume;
    };
    if ((current == nullptr || current->kind() != InputKind::Volume) &&
        std::ranges::none_of(library.refused_paths(), is_volume)) {
        keys << "voxel_size" << "stored_voxels";
    }
    return keys;
}

/// Those that show a stack's pages as a volume, or such a volume as pages again. Nothing for any other input.
std::optional<std::string> other_axes(const LoadedImage& input) {
    std::string axes = input.options.axes;
    if (input.kind() == InputKind::Image && input.values.shape()[0] > 1) {
        return axes_for_volume(input.path, axes);
    }
    if (input.kind() != InputKind::Volume || kind_of_file(input.path, {}) == InputKind::Volume ||
        axes.find('b') != std::string::npos) {
        return std::nullopt;
    }
    std::ranges::replace(axes, 'd', 'b');
    return ending_of(native(input.path)) == ".npy" ? axes : "auto";
}

}  // namespace

ImagePanel::ImagePanel(Document& document, ImageLibrary& library, std::shared_ptr<BenchmarkGate> gate)
    : QGroupBox("Image"), library_(library) {
    setObjectName("image");
    files_->setAccessibleName("Opened files");
    files_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    auto* const form =
        new SettingsForm(reading_parameters(), {"mask", "invert_mask"});  // The Data menu has those.
    auto* const facts = named("facts", new PlainLabel(PlainLabel::Tone::Quiet));
    auto* const restack = named("restack", new QPushButton, "It sets Axes");
    restack->hide();
    setLayout(column_of({files_, new ThumbnailStrip(library, std::move(gate)), facts, restack, form},
                        QMargins(8, 6, 8, 6), 3));
    connect(&library_, &ImageLibrary::current_changed, this, [this, facts, restack] {
        const LoadedImage& current = *library_.current();
        facts->setText(current.description);
        restack->setText(current.kind() == InputKind::Volume ? "See the slices as images"
                                                             : "See the pages as a volume");
        restack->setVisible(other_axes(current).has_value());
    });
    connect(restack, &QPushButton::clicked, this,
            [this, &document] { document.apply("axes", other_axes(*library_.current()).value_or("auto")); });

    connect(&library_, &ImageLibrary::paths_changed, this, &ImagePanel::list_files);
    connect(&library_, &ImageLibrary::paths_changed, this, [this, form] {
        const InputKind kind = library_.current() ? library_.current()->kind() : InputKind::Image;
        setTitle(worded_for(kind, "Image"));
        form->set_settings(library_.options().settings());
        form->adapt(idle_options(library_), kind == InputKind::Signal
                                                ? Rewording{{"Colour", "Channels"}, {"grey", "mix"}}
                                                : Rewording());
    });
    connect(files_, &QComboBox::activated, this,
            [this](int index) { library_.open({library_.paths().at(index)}); });
    connect(form, &SettingsForm::edited, this, [&document, form] {
        InputOptions options = document.state().reading;
        for (const Parameter& parameter : reading_parameters()) {
            try {
                options.set(parameter.key, format_value(form->settings().value(parameter.key)));
            } catch (const Refusal& refusal) {
                form->show_error(parameter.key, qt(refusal.what()));
                return;
            }
        }
        form->show_error({}, {});
        document.set_reading(options);
    });
}

void ImagePanel::list_files() {
    files_->clear();
    for (const QString& path : library_.paths()) {
        files_->addItem(QFileInfo(path).fileName());
        files_->setItemData(files_->count() - 1, plain_tip(path), Qt::ToolTipRole);
    }
    files_->setCurrentIndex(
        library_.current() ? static_cast<int>(library_.paths().indexOf(library_.current()->path)) : -1);
}

}  // namespace scatterscope::ui
