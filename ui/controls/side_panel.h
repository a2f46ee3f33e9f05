#pragma once

#include <QGroupBox>
#include <QWidget>
#include <vector>

#include "ui/document/document.h"
#include "ui/document/image_library.h"
#include "ui/document/messages.h"

class QComboBox;
class QScrollArea;
class QVBoxLayout;

namespace scatterscope::ui {

/// Chooses among the opened files, and how they become numbers.
class ImagePanel : public QGroupBox {
    Q_OBJECT

public:
    ImagePanel(Document& document, ImageLibrary& library, std::shared_ptr<BenchmarkGate> gate);

private:
    void list_files();

    ImageLibrary& library_;
    QComboBox* files_;
};

class StepPanel;

/// The image and the steps, in the order that the data goes through them, and what they will make.
class SidePanel : public QWidget {
    Q_OBJECT

public:
    SidePanel(Document& document, const Messages& messages, ImagePanel* image);

signals:
    void full_resolution_wanted();

private:
    void read_document();

    /// An error with no step clears the last one.
    void show_error(const Error& error);

    Document& document_;
    QScrollArea* scroller_;
    QVBoxLayout* column_;
    std::vector<StepPanel*> steps_;
};

}  // namespace scatterscope::ui
