#include <QComboBox>
#include <QFileInfo>
#include <QVBoxLayout>

#include "engine/core/text.h"
#include "ui/controls/common_widgets.h"
#include "ui/controls/settings_form.h"
#include "ui/controls/side_panel.h"
#include "ui/controls/thumbnail_strip.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

Parameter choice(const char* key, const char* label, const char* help, std::vector<std::string> choices,
                 bool advanced = false) {
    return {.key = key,
            .label = label,
            .help = help,
            .kind = Parameter::Kind::Choice,
            .default_value = choices.front(),
            .choices = std::move(choices),
            .advanced = advanced};
}

const std::vector<Parameter>& reading_parameters() {
    static const std::vector parameters{
        choice("colour", "Colour", "Grey is 0.299 R + 0.587 G + 0.114 B",
               {colour_names.begin(), colour_names.end()}),
        choice("non-finite", "Non-finite",
               "What to do with NaN and infinity in a file. Mask takes them as missing.",
               {non_finite_names.begin(), non_finite_names.end()}),
        choice("axes", "Axes", "The axes of a .npy file: batch, channel, depth, height and width",
               {"auto", "bhw", "chw", "hwc", "bchw", "bhwc", "dhw", "cdhw", "dhwc", "bdhw", "bdhwc"}),
        choice("fits-rows", "FITS rows",
               "Flipped is the picture as DS9 shows it. Stored is the array as astropy reads it, in which "
               "every angle is mirrored. Auto is flipped, but asks if a .npy mask could lie either way up.",
               {"auto", fits_rows_names[0], fits_rows_names[1]}, true),
    };
    return parameters;
}

InputOptions input_options(const Settings& settings) {
    const auto& axes = settings.get<std::string>("axes");
    return {.colour =
                value_named<Colour>(settings.get<std::string>("colour"), colour_names).value_or(Colour::Keep),
            .non_finite = value_named<NonFinite>(settings.get<std::string>("non-finite"), non_finite_names)
                              .value_or(NonFinite::Refuse),
            .axes = axes == "auto" ? "" : axes,
            .fits_rows = value_named<FitsRows>(settings.get<std::string>("fits-rows"), fits_rows_names)};
}

Settings reading_settings(const InputOptions& options) {
    Settings settings(reading_parameters());
    settings.set("colour", name_of(options.colour, colour_names));
    settings.set("non-finite", name_of(options.non_finite, non_finite_names));
    settings.set("axes", options.axes.empty() ? "auto" : options.axes);
    settings.set("fits-rows", options.fits_rows ? name_of(*options.fits_rows, fits_rows_names) : "auto");
    return settings;
}

}  // namespace

ImagePanel::ImagePanel(Workbench& bench)
    : QGroupBox("Image"), library_(bench.library), files_(new QComboBox) {
    setObjectName("image");
    files_->setObjectName("files");
    files_->setAccessibleName("Opened images");
    files_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    auto* const form = new SettingsForm(reading_parameters());
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 6, 8, 6);
    layout->setSpacing(3);
    layout->addWidget(files_);
    layout->addWidget(new ThumbnailStrip(bench));
    auto* const facts = new PlainLabel(PlainLabel::Tone::Quiet);
    facts->setObjectName("facts");
    layout->addWidget(facts);
    layout->addWidget(form);
    connect(&library_, &ImageLibrary::current_changed, this,
            [this, facts] { facts->setText(library_.current()->description); });

    connect(&library_, &ImageLibrary::paths_changed, this, &ImagePanel::list_files);
    connect(&library_, &ImageLibrary::paths_changed, this,
            [this, form] { form->set_settings(reading_settings(library_.options())); });
    connect(files_, &QComboBox::activated, this,
            [this](int index) { library_.open({library_.paths().at(index)}); });
    connect(form, &SettingsForm::edited, this, [this, form] {
        InputOptions options = input_options(form->settings());
        options.mask = library_.options().mask;
        options.invert_mask = library_.options().invert_mask;
        library_.set_options(options);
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
