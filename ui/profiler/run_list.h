#pragma once

#include <QTreeWidget>

#include "ui/document/profiler.h"

namespace scatterscope::ui {

/// A row for each run, with a bar for its time. Its tick shows it in the charts, and its name can be edited.
class RunList : public QTreeWidget {
public:
    explicit RunList(Profiler& profiler);

    [[nodiscard]] std::set<Index> selected_ids() const;
    void rename_selected();

protected:
    void paintEvent(QPaintEvent* event) override;
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    /// It sets the headings too.
    [[nodiscard]] QTreeWidgetItem* make_item(const RunSet::Entry& entry);
    void fill();
    void fit_columns();
    void show_selection();
    void take_edit(const QTreeWidgetItem* item, int column);

    Profiler& profiler_;
    bool filling_ = false;
};

}  // namespace scatterscope::ui
