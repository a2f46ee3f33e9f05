#pragma once

#include <QListView>

#include "ui/document/row_images.h"
#include "ui/document/task_runner.h"

namespace scatterscope::ui {

/// Thumbnails with captions. Only those that come into view are read.
class Gallery : public QListView {
    Q_OBJECT

public:
    struct Item {
        RowSource source;
        QString caption;
        QString tip;
        bool alert = false;
    };

    Gallery(const QString& name, int caption_lines);

    /// `item` is asked only for those that are looked at.
    void show_items(std::shared_ptr<RowImages> images, Index count, std::function<Item(Index)> item);

signals:
    void chosen(scatterscope::Index item);

protected:
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

private:
    class Items;

    Items* items_;
};

}  // namespace scatterscope::ui
