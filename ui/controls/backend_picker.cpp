#include <fmt/format.h>

#include <QSpinBox>
#include <QStandardItemModel>

#include "engine/pipeline/catalogue.h"
#include "ui/controls/common_widgets.h"
#include "ui/controls/pickers.h"
#include "ui/document/text.h"

namespace scatterscope::ui {

namespace {

constexpr int name_role = Qt::UserRole;
constexpr int device_role = Qt::UserRole + 1;

QStandardItem* item_for(const Backend& backend, int device) {
    std::string text = backend.name;
    std::string unavailable = backend.unavailable;
    if (!backend.devices.empty()) {
        text = fmt::format("{} {}: {}", backend.name, device, backend.devices[device].description());
        unavailable = backend.devices[device].unavailable;
    }
    auto* const item = new QStandardItem(qt(text + (unavailable.empty() ? "" : " (unavailable)")));
    item->setToolTip(qt(unavailable.empty() ? backend.description : unavailable).toHtmlEscaped());
    item->setEnabled(unavailable.empty());
    item->setData(qt(backend.name), name_role);
    item->setData(device, device_role);
    return item;
}

}  // namespace

BackendPicker::BackendPicker(Document& document) {
    auto* const model = new QStandardItemModel(this);
    for (const Backend& backend : backends()) {
        for (int device = 0; device < std::max<Index>(std::ssize(backend.devices), 1); ++device) {
            model->appendRow(item_for(backend, device));
        }
    }
    auto* const backend = named("backend", new QComboBox);
    backend->setModel(model);

    connect(backend, &QComboBox::activated, &document, [&document, backend] {
        document.set_backend(backend->currentData(name_role).toString().toStdString(),
                             backend->currentData(device_role).toInt());
    });

    auto* const threads = named("threads", new QSpinBox);
    threads->setRange(1, available_threads());

    threads->setKeyboardTracking(false);
    connect(threads, &QSpinBox::valueChanged, &document, &Document::set_threads);

    const auto read_document = [&document, backend, threads] {
        const Document::State& state = document.state();
        const int first = backend->findData(qt(state.backend), name_role);
        backend->setCurrentIndex(backend->itemData(first + state.device, device_role) == state.device
                                     ? first + state.device
                                     : first);
        const QSignalBlocker quiet(threads);
        threads->setValue(state.threads);
    };
    connect(&document, &Document::replaced, this, read_document);
    read_document();

    auto* const layout = new QHBoxLayout(this);
    layout->setContentsMargins(8, 0, 8, 0);
    const auto add_labelled = [&](const QString& text, QWidget* control) {
        auto* const label = new QLabel(text);
        label->setBuddy(control);
        layout->addWidget(label);
        layout->addWidget(control);
    };
    add_labelled("Back e&nd", backend);
    layout->addSpacing(6);
    add_labelled("&Threads", threads);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
}

}  // namespace scatterscope::ui
