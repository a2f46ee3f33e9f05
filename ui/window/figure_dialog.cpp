#include "ui/window/figure_dialog.h"

#include <QClipboard>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QGuiApplication>
#include <QKeyEvent>

#include "ui/document/task_runner.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

constexpr int typing_pause_ms = 120;

struct Column {
    const char* name;
    double millimetres;
};

constexpr std::array<Column, 7> columns{{{"Nature, one column", 89},
                                         {"Nature, two columns", 183},
                                         {"IEEE, one column", 88.9},
                                         {"IEEE, two columns", 182},
                                         {"Elsevier, one column", 90},
                                         {"Elsevier, two columns", 190},
                                         {"NeurIPS, the text's width", 139.7}}};

QDoubleSpinBox* make_number(const QString& name, const QString& unit, const std::array<double, 2>& limits,
                            int decimals) {
    auto* const box = named(name, new QDoubleSpinBox);
    box->setLocale(QLocale::c());
    box->setDecimals(decimals);
    box->setRange(limits[0], limits[1]);
    box->setSuffix(" " + unit);
    box->setKeyboardTracking(false);
    return box;
}

}  // namespace

FigureDialog::FigureDialog(QWidget& window, View& view, Figure& figure, std::function<FigureRecord()> record)
    : QDialog(&window),
      figure_(figure),
      record_(std::move(record)),
      width_(make_number("width", "mm", FigureStyle::width_limits, 1)),
      font_(make_number("font", "pt", FigureStyle::font_limits, 1)),
      dpi_(make_number("dpi", "dpi", FigureStyle::dpi_limits, 0)),
      texts_(new FigureTextForm(figure, [this] { delay_->start(typing_pause_ms); })) {
    setObjectName("figure_dialog");
    setWindowTitle("Export the figure");
    setAttribute(Qt::WA_DeleteOnClose);
    preview_->setAlignment(Qt::AlignCenter);
    preview_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    preview_->setMinimumSize(320, 240);
    preview_->setBackgroundRole(QPalette::Mid);
    preview_->setAutoFillBackground(true);
    page_->setPrefix("Page ");
    page_->setMinimum(1);
    auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* const accept = buttons->addButton("Export…", QDialogButtonBox::AcceptRole);
    accept->setObjectName("export");
    buttons->addButton(copy_, QDialogButtonBox::ActionRole);
    QHBoxLayout* const footer = row_of({page_, {facts_, 1}, buttons});
    auto* const grid = new QGridLayout(this);
    grid->addLayout(make_form(view.preferences().figure), 0, 0);
    grid->addWidget(preview_, 0, 1);
    grid->addWidget(texts_, 0, 2);
    grid->addLayout(footer, 1, 0, 1, 3);
    grid->setColumnStretch(1, 1);
    grid->setRowStretch(0, 1);
    grid->setSpacing(8);
    accept->setDefault(true);
    resize(QSize(1240, 640).boundedTo(window.size() - QSize(40, 40)));

    delay_->setSingleShot(true);
    connect(delay_, &QTimer::timeout, this, &FigureDialog::show_preview);
    const auto changed = [this] { delay_->start(0); };
    for (const QComboBox* const box : {format_, colours_}) {
        connect(box, &QComboBox::activated, this, changed);
    }
    for (const QDoubleSpinBox* const box : {width_, font_, dpi_}) {
        connect(box, &QDoubleSpinBox::valueChanged, this, changed);
    }
    for (const QCheckBox* const box : parts_ + QList{caption_}) {
        connect(box, &QCheckBox::toggled, this, changed);
    }
    connect(page_, &QSpinBox::valueChanged, this, changed);
    connect(copy_, &QPushButton::clicked, this, &FigureDialog::copy_page);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this, &view] {
        Preferences preferences = view.preferences();
        preferences.figure = chosen_style();
        view.set_preferences(preferences);
        QDialog::accept();
    });
}

QLayout* FigureDialog::make_form(const FigureStyle& style) {
    if (figure_.figure_table()) {
        format_->addItem("CSV");
    }
    column_->addItem("Custom");
    for (const Column& column : columns) {
        column_->addItem(column.name, column.millimetres);
    }
    connect(column_, &QComboBox::activated, this, [this](int index) {
        index > 0 ? width_->setValue(column_->currentData().toDouble()) : width_->setFocus();
    });
    connect(width_, &QDoubleSpinBox::valueChanged, this,
            [this](double width) { column_->setCurrentIndex(std::max(column_->findData(width), 0)); });
    width_->setValue(style.width_mm);
    font_->setValue(style.font_points);
    font_->setSingleStep(0.5);
    dpi_->setValue(style.dpi);
    dpi_->setSingleStep(100);
    dpi_->setToolTip("Of a PNG, and of the pictures within a PDF or SVG");
    colours_->setCurrentIndex(style.dark ? 1 : 0);
    caption_->setChecked(style.caption);
    auto* const form = new QFormLayout;
    form->addRow("&Format", format_);
    form->addRow("&Journal", column_);
    form->addRow("&Width", width_);
    form->addRow("&Text", font_);
    form->addRow("&Resolution", dpi_);
    form->addRow("C&olours", colours_);
    form->addRow("Include", caption_);
    for (const QString& part : figure_.figure_parts()) {
        form->addRow("", parts_.emplace_back(make_switch(part, part, {})));
        parts_.back()->setChecked(true);
    }
    return form;
}

QString FigureDialog::suffix() const {
    return format_->currentText().toLower();
}

FigureEdits FigureDialog::edits() const {
    QStringList names;
    for (const QCheckBox* const part : parts_) {
        if (!part->isChecked()) {
            names += part->objectName();
        }
    }
    return {names, texts_->edited()};
}

FigureStyle FigureDialog::chosen_style() const {
    return {width_->value(), font_->value(), dpi_->value(), colours_->currentIndex() == 1,
            caption_->isChecked()};
}

void FigureDialog::keyPressEvent(QKeyEvent* event) {
    // In a number or a text, Return only enters it, so that the preview can be seen first.
    if (event->key() == Qt::Key_Escape || (qobject_cast<QAbstractSpinBox*>(focusWidget()) == nullptr &&
                                           qobject_cast<QLineEdit*>(focusWidget()) == nullptr)) {
        QDialog::keyPressEvent(event);
    }
}

void FigureDialog::resizeEvent(QResizeEvent* /*event*/) {
    delay_->start(0);
}

void FigureDialog::show_preview() {
    constexpr int border = 24;
    const bool drawn = suffix() != "csv";
    for (QWidget* const control :
         QList<QWidget*>{column_, width_, font_, dpi_, colours_, caption_, preview_, texts_, copy_}) {
        control->setEnabled(drawn);
    }
    std::ranges::for_each(parts_, [drawn](QCheckBox* part) { part->setEnabled(drawn); });
    const FigureStyle style = chosen_style();
    texts_->enable_only(figure_.figure_texts(edits().omitted));
    PrintedFigure printed(figure_, style, edits(), record_());
    page_->setMaximum(static_cast<int>(printed.page_count()));
    page_->setVisible(printed.page_count() > 1);
    const int page = page_->value() - 1;
    const QSizeF size = printed.millimetres(page);
    QStringList facts{
        QString("%1 × %2 mm").arg(brief(size.width(), 4), QString::number(size.height(), 'f', 0))};
    if (suffix() == "png") {
        facts +=
            QString("%1 × %2 pixels").arg(printed.pixels(page).width()).arg(printed.pixels(page).height());
    }
    if (printed.page_count() > 1) {
        facts += counted(printed.page_count(), suffix() == "pdf" ? "page" : "file");
    }
    if (printed.font_points() < style.font_points - 0.05) {
        facts += QString("shrunk to fit, so its text is %1 pt").arg(brief(printed.font_points(), 2));
    }
    facts_->setText(drawn ? facts.join(", ") + "." : "The numbers behind the figure, as a table.");

    const QSizeF room = QSizeF(preview_->size() - QSize(border, border)) * devicePixelRatio();
    const QSizeF pixels = printed.pixels(page).toSizeF();
    printed.set_dpi(style.dpi * (pixels.scaled(room, Qt::KeepAspectRatio).width() / pixels.width()));
    QPixmap picture = QPixmap::fromImage(printed.image(page));
    picture.setDevicePixelRatio(devicePixelRatio());
    preview_->setPixmap(picture);
}

void FigureDialog::copy_page() {
    delay_->stop();
    show_preview();  // An edit may have changed the number of pages.
    try {
        const PrintedFigure printed(figure_, chosen_style(), edits(), record_());
        QGuiApplication::clipboard()->setImage(printed.image(page_->value() - 1));
        facts_->setText(facts_->text() + " Copied.");
    } catch (const Refusal& refusal) {
        facts_->setText(Error::from(refusal).message);
    }
}

}  // namespace scatterscope::ui
