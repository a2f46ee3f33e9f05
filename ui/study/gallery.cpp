#include "ui/study/gallery.h"

#include <QAbstractListModel>
#include <QCache>
#include <QPainter>

#include "ui/controls/common_widgets.h"
#include "ui/controls/images.h"

namespace scatterscope::ui {
namespace {

constexpr int gallery_side = 84;

QImage gallery_picture(RowImages& images, const RowSource& source) {
    try {
        const Tensor page = images.image(source);
        const Index longest = std::max(page.rows(), page.columns());
        return page_image(page, 0, std::max<Index>(longest / gallery_side / 4, 1))
            .scaled(gallery_side, gallery_side, Qt::KeepAspectRatio,
                    longest > gallery_side || page.shape().size() == 3 ? Qt::SmoothTransformation
                                                                       : Qt::FastTransformation);
    } catch (const Refusal&) {
        return {};  // The file has gone since its row was computed.
    }
}

}  // namespace

class Gallery::Items : public QAbstractListModel {
public:
    explicit Items(Gallery* gallery) : QAbstractListModel(gallery), gallery_(*gallery) {
        connect(&reader_, &TaskRunner::busy_changed, this, &Items::read_wanted, Qt::QueuedConnection);
    }

    void replace(std::shared_ptr<RowImages> images, Index count, std::function<Item(Index)> item) {
        beginResetModel();
        reader_.stop();
        images_ = std::move(images);
        count_ = static_cast<int>(count);
        item_ = std::move(item);
        pictures_.clear();
        wanted_.clear();
        endResetModel();
    }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : count_;
    }

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
        switch (role) {
            case Qt::DisplayRole:
                return item_(index.row()).caption;
            case Qt::ToolTipRole:
                return plain_tip(item_(index.row()).tip);
            case Qt::ForegroundRole:
                return item_(index.row()).alert ? alert_colour(gallery_.palette()) : QVariant();
            case Qt::DecorationRole:
                return picture(index.row());
            case Qt::SizeHintRole:
                return gallery_.gridSize() - QSize(4, 4);
            default:
                return {};
        }
    }

private:
    [[nodiscard]] QPixmap picture(int row) const {
        QPixmap square(gallery_side, gallery_side);
        square.fill(Qt::transparent);
        if (const QImage* const image = pictures_.object(row)) {
            QPainter(&square).drawImage(square.rect().center() - image->rect().center(), *image);
        } else if (wanted_.insert(row).second) {
            QMetaObject::invokeMethod(gallery_.items_, &Items::read_wanted, Qt::QueuedConnection);
        }
        return square;
    }

    void read_wanted() {
        if (reader_.busy()) {
            return;
        }
        std::vector<std::pair<int, RowSource>> rows;
        for (const int row : std::exchange(wanted_, {})) {
            if (!pictures_.contains(row) &&
                gallery_.visualRect(index(row)).intersects(gallery_.viewport()->rect())) {
                rows.emplace_back(row, item_(row).source);
            }
        }
        if (rows.empty()) {
            return;
        }
        reader_.start([this, rows, images = images_](const Job& job, const TaskRunner::Deliver& deliver) {
            for (const auto& [number, source] : rows) {
                job.check();
                deliver([this, row = number, image = gallery_picture(*images, source)] {
                    pictures_.insert(row, new QImage(image));
                    emit dataChanged(index(row), index(row), {Qt::DecorationRole});
                });
            }
        });
    }

    Gallery& gallery_;
    std::shared_ptr<RowImages> images_;  ///< Only the reader's worker touches it.
    int count_ = 0;
    std::function<Item(Index)> item_;
    QCache<int, QImage> pictures_{2000};
    mutable std::set<int> wanted_;
    TaskRunner reader_;
};

Gallery::Gallery(const QString& name, int caption_lines) : items_(new Items(this)) {
    setObjectName(name);
    setViewMode(IconMode);
    setMovement(Static);
    setResizeMode(Adjust);
    setUniformItemSizes(true);
    setTextElideMode(Qt::ElideMiddle);
    setIconSize({gallery_side, gallery_side});
    setGridSize({gallery_side + 3 * fontMetrics().height(),
                 gallery_side + (caption_lines + 1) * fontMetrics().height()});
    setMinimumWidth(gridSize().width() + 30);
    setModel(items_);
}

void Gallery::show_items(std::shared_ptr<RowImages> images, Index count, std::function<Item(Index)> item) {
    items_->replace(std::move(images), count, std::move(item));
}

void Gallery::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    QListView::currentChanged(current, previous);
    if (current.isValid()) {
        emit chosen(current.row());
    }
}

}  // namespace scatterscope::ui
