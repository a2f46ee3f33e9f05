#include "ui/profiler/sweep_editor.h"

#include <QLineEdit>
#include <QToolButton>

#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

constexpr int key_role = Qt::UserRole;
constexpr int values_role = Qt::UserRole + 1;
constexpr auto input_size = "input size";

QString usual_values(const Step& owner, const Parameter& parameter) {
    if (parameter.key == "J" && owner.definition->space_axes == 1) {
        return "6, 8, 10";
    }
    if (parameter.key == "L" && owner.definition->space_axes == 3) {
        return "1, 2, 3, 4";
    }
    if (parameter.kind == Parameter::Kind::Numbers) {
        return "1, 1x2, 0.5x1x2";
    }
    if (parameter.kind == Parameter::Kind::Switch) {
        return "false, true";
    }
    if (parameter.kind == Parameter::Kind::Real) {
        return "0.6, 0.8, 1";
    }
    if (parameter.key == "L" || parameter.key == "Q") {
        return "4, 6, 8";
    }
    if (parameter.key == "T") {
        return "64, 256, 1024";
    }
    QStringList values = qt_list(parameter.choices);
    for (int step = 0; parameter.kind == Parameter::Kind::Integer && step < 4 &&
                       parameter.minimum + step <= parameter.maximum;
         ++step) {
        values += brief(parameter.minimum + step);
    }
    return values.empty() ? "1, 2, 3" : values.join(", ");
}

QString usual_threads() {
    QStringList threads;
    for (int count = 1; count < available_threads(); count *= 2) {
        threads += QString::number(count);
    }
    return (threads << QString::number(available_threads())).join(", ");
}

}  // namespace

SweepEditor::SweepEditor() {
    setObjectName("sweeps");
    grid_->setContentsMargins({});
    grid_->setHorizontalSpacing(16);
    adder_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    adder_->setMinimumContentsLength(16);
    adder_->setMaxVisibleItems(40);
    connect(adder_, &QComboBox::activated, this, &SweepEditor::add);
    hide();
}

void SweepEditor::offer(const std::vector<Step>& steps, InputKind kind) {
    if (std::exchange(kind_, kind) != kind) {
        clear();
    }
    adder_->clear();
    const auto add_key = [this](const QString& title, const QString& key, const QString& values,
                                const QString& help) {
        if (adder_->findData(key, key_role) < 0) {
            adder_->addItem(title, key);
            adder_->setItemData(adder_->count() - 1, values, values_role);
            adder_->setItemData(adder_->count() - 1, plain_tip(help), Qt::ToolTipRole);
        }
    };
    const auto add_parameters = [&](bool advanced) {
        for (const Step& step : steps) {
            const bool is_resize = step.definition->resizes;
            for (const Parameter& parameter : step.definition->parameters) {
                if ((parameter.advanced || is_resize) == advanced &&
                    !(is_resize && parameter.key == "size" && starts_with_resize(steps))) {
                    add_key(qt(advanced || !step.traits().scatters()
                                   ? step.definition->title + ": " + parameter.label
                                   : parameter.label),
                            qt(step.definition->name + "." + parameter.key), usual_values(step, parameter),
                            qt(parameter.help));
                }
            }
        }
    };
    adder_->addItem("Add a sweep…");
    const auto [title, sizes, help] = ForEachKind<std::array<const char*, 3>>{
        {"Length", "8192, 32768, 131072", "In samples. The signal is cut or repeated to it"},
        {"Size", "128, 256, 512", "M × N: one number for a square, or as in 224x160"},
        {"Size", "32, 64, 128", "D × H × W: one number for a cube, or as in 32x64x64"}}[kind];
    add_key(title, "size", sizes, help);
    add_parameters(false);
    add_key("Batch", "batch", "1, 4, 16", worded_for(kind, "Images in one call"));
    add_key("Threads", "threads", usual_threads(), "Of the processor");
    adder_->insertSeparator(adder_->count());
    add_key("Layout", "layout", "nchw, nhwc", "In memory, while computing");
    if (starts_with_resize(steps)) {
        add_key("Size before resizing", input_size,
                ForEachKind<const char*>{sizes, "256, 512, 1024", "64, 128, 256"}[kind],
                worded_for(kind, "The image is cropped or repeated to it"));
    }
    add_parameters(true);
    for (QWidget* const row : QList(rows_)) {
        if (adder_->findData(row->objectName(), key_role) < 0) {
            drop(row);
        }
    }
}

void SweepEditor::clear() {
    while (!rows_.empty()) {
        drop(rows_.back());
    }
}

void SweepEditor::add_to(Benchmark& benchmark) const {
    for (const QWidget* const row : rows_) {
        QString key = row->objectName();
        if (key == "size" && starts_with_resize(benchmark.base_cases.front().steps)) {
            key = "resize.size";
            for (Benchmark::BaseCase& each : benchmark.base_cases) {
                each.steps.front().settings.set("scale", {});
            }
        }
        const QString values = row->findChild<QLineEdit*>()->text().replace("×", "x");
        benchmark.sweeps.push_back(
            Sweep::parse(((key == input_size ? "size" : key) + "=" + values).toStdString()));
    }
}

void SweepEditor::add(int item) {
    adder_->setCurrentIndex(0);
    const QString key = adder_->itemData(item, key_role).toString();
    if (key.isEmpty()) {
        return;
    }
    if (std::ranges::count(rows_, key, &QWidget::objectName) == 0) {
        auto* const values = named("values", new QLineEdit(adder_->itemData(item, values_role).toString()));
        values->setAccessibleName("The values of " + adder_->itemText(item) + ", with commas");
        values->setToolTip(adder_->itemData(item, Qt::ToolTipRole).toString());
        auto* const remove = named("remove", new QToolButton);
        remove->setText("✕");
        remove->setAutoRaise(true);
        remove->setToolTip("Remove this sweep");
        QWidget* const row =
            rows_.emplace_back(widget_of(row_of({new QLabel(adder_->itemText(item)), values, remove})));
        row->setObjectName(key);
        connect(remove, &QToolButton::clicked, this, [this, row] { drop(row); });
        connect(values, &QLineEdit::textChanged, this, &SweepEditor::edited);
        connect(values, &QLineEdit::returnPressed, this, &SweepEditor::submitted);
        lay_out();
    }
    auto* const values = (*std::ranges::find(rows_, key, &QWidget::objectName))->findChild<QLineEdit*>();
    values->setFocus();
    values->selectAll();
}

void SweepEditor::drop(QWidget* row) {
    rows_.removeOne(row);
    grid_->removeWidget(row);
    row->setObjectName(QString());
    row->hide();
    row->deleteLater();
    lay_out();
}

void SweepEditor::lay_out() {
    constexpr int columns = 3;
    for (int place = 0; QWidget* const row : rows_) {
        grid_->removeWidget(row);
        grid_->addWidget(row, place / columns, place % columns);
        ++place;
    }
    for (int column = 0; column < columns; ++column) {
        grid_->setColumnStretch(column, 1);
    }
    setVisible(!rows_.empty());
    emit edited();
}

}  // namespace scatterscope::ui
