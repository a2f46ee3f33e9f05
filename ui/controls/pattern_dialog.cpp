#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QSpinBox>

#include "ui/controls/common_widgets.h"
#include "ui/controls/pickers.h"

namespace scatterscope::ui {
namespace {

constexpr std::array predictions{
    "The brightest order-1 map has its angle and the nearest wavelength: 2.67 px at j=0, and twice that at "
    "each scale.",
    "Every map peaks on it, and the modulus shows each wavelet's envelope.",
    "Each wavelet picks out the two places that have its frequency and direction.",
    "White noise has no direction, so each scale's maps are alike at every angle."};

QDoubleSpinBox* number_box(const QString& name, double least, double most, double value, int decimals,
                           const QString& unit) {
    auto* const box = named(name, new QDoubleSpinBox);
    box->setDecimals(decimals);
    box->setRange(least, most);
    box->setValue(value);
    box->setSuffix(unit);
    return box;
}

}  // namespace

void ask_for_pattern(QWidget& window, const std::function<void(const Pattern&)>& use) {
    const Pattern usual;
    auto* const dialog = named("pattern", new QDialog(&window));
    dialog->setWindowTitle("Test pattern");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QComboBox* const kind =
        make_choice("kind", "The pattern", {Pattern::kind_names.begin(), Pattern::kind_names.end()});
    QDoubleSpinBox* const side = number_box("side", 8, 1024, static_cast<double>(usual.side), 0, " px");
    QDoubleSpinBox* const degrees = number_box("degrees", 0, 180, usual.degrees, 1, "°");
    QDoubleSpinBox* const wavelength = number_box("wavelength", 2, 999, usual.wavelength, 2, " px");
    auto* const prediction = new PlainLabel(PlainLabel::Tone::Quiet, predictions.front());
    prediction->setMinimumSize(320, 3 * prediction->fontMetrics().height());
    auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* const form = new QFormLayout(dialog);
    form->addRow("&Pattern", kind);
    form->addRow("&Side", side);
    form->addRow("&Angle of the stripes", degrees);
    form->addRow("&Wavelength", wavelength);
    form->addRow(prediction);
    form->addRow(buttons);
    QObject::connect(kind, &QComboBox::currentIndexChanged, dialog, [=](int index) {
        prediction->setText(predictions.at(index));
        degrees->setEnabled(index == 0);
        wavelength->setEnabled(index == 0);
    });
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, [=] {
        use({static_cast<Pattern::Kind>(kind->currentIndex()), std::lround(side->value()), degrees->value(),
             wavelength->value()});
        dialog->accept();
    });
    dialog->open();
}

}  // namespace scatterscope::ui
