#pragma once

#include <QWidget>
#include <functional>

#include "engine/analysis/test_images.h"
#include "ui/document/document.h"

namespace scatterscope::ui {

/// Chooses the back end, its device and the thread count. An unavailable back end is listed, with the reason.
class BackendPicker : public QWidget {
public:
    explicit BackendPicker(Document& document);
};

/// Opens a dialog, and returns at once.
void ask_for_pattern(QWidget& window, const std::function<void(const Pattern&)>& use);

}  // namespace scatterscope::ui
