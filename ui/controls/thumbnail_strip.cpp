#include "ui/controls/thumbnail_strip.h"

#include <QScrollBar>
#include <QStyle>

#include "ui/controls/images.h"
#include "ui/document/input_files.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

constexpr int thumbnail_side = 52;
constexpr int path_role = Qt::UserRole;
constexpr int read_role = Qt::UserRole + 1;

/// The middle of its first page.
QImage thumbnail_of(const Tensor& values) {
    constexpr Index most_samples = Index{4} * thumbnail_side;
    const QImage whole =
        page_image(values, 0, std::max<Index>(std::min(values.rows(), values.columns()) / most_samples, 1));
    const int square = std::min(whole.width(), whole.height());
    return whole.copy((whole.width() - square) / 2, (whole.height() - square) / 2, square, square)
        .scaled(2 * thumbnail_side, 2 * thumbnail_side, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
}

}  // namespace

ThumbnailStrip::ThumbnailStrip(ImageLibrary& library, std::shared_ptr<BenchmarkGate> gate)
    : library_(library) {
    setObjectName("thumbnails");
    setAccessibleName("Pictures of the opened files");
    setFlow(LeftToRight);
    setIconSize({thumbnail_side, thumbnail_side});
    setUniformItemSizes(true);
    setFrameShape(NoFrame);
    setHorizontalScrollMode(ScrollPerPixel);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    viewport()->setAutoFillBackground(false);
    setFixedHeight(thumbnail_side + 6);
    hide();
    reader_.take_turns(std::move(gate), BenchmarkGate::Role::Pausing);
    connect(horizontalScrollBar(), &QScrollBar::rangeChanged, this, [this](int /*least*/, int most) {
        setFixedHeight(thumbnail_side + 6 + (most > 0 ? horizontalScrollBar()->sizeHint().height() : 0));
    });
    connect(&library_, &ImageLibrary::paths_changed, this, &ThumbnailStrip::list_files);
    connect(this, &QListWidget::currentItemChanged, this,
            [this](const QListWidgetItem* chosen) { library_.open({chosen->data(path_role).toString()}); });
}

void ThumbnailStrip::list_files() {
    const QSignalBlocker quiet(this);
    const QStringList& paths = library_.paths();
    const std::shared_ptr<const LoadedImage> current = library_.current();
    QStringList unread;
    for (int row = 0; row < paths.size(); ++row) {
        while (row < count() && item(row)->data(path_role) != paths[row]) {
            delete takeItem(row);
        }
        if (row == count()) {
            auto* const added = new QListWidgetItem(style()->standardIcon(QStyle::SP_FileIcon), {}, this);
            added->setData(path_role, paths[row]);
            added->setData(Qt::AccessibleTextRole, QFileInfo(paths[row]).fileName());
            added->setToolTip(plain_tip(paths[row]));
            added->setSizeHint({thumbnail_side + 6, thumbnail_side + 6});
        }
        if (current && paths[row] == current->path) {
            setCurrentRow(row);
        } else if (!item(row)->data(read_role).toBool()) {
            unread += paths[row];
        }
    }
    while (count() > paths.size()) {
        delete takeItem(count() - 1);
    }
    setVisible(count() > 1);
    if (count() < 2 || !current) {
        return;
    }
    InputOptions options = library_.options();
    options.mask.clear();
    options.non_finite = NonFinite::Keep;
    options.memory_limit /= 8;  // A picture this small is not worth a large share.
    reader_.start([=, this](const Job& job, const TaskRunner::Deliver& deliver) {
        deliver(
            [=, this, picture = thumbnail_of(current->values)] { show_thumbnail(current->path, picture); });
        for (const QString& path : unread) {
            job.report(0);
            job.check();
            QImage picture;
            try {
                picture = thumbnail_of(read_input(native(path), options_for(path, options)));
            } catch (const Refusal&) {
                picture = {};  // Opening it will say why.
            }
            deliver([=, this] { show_thumbnail(path, picture); });
        }
    });
}

void ThumbnailStrip::show_thumbnail(const QString& path, const QImage& picture) {
    const QSignalBlocker quiet(this);
    if (QListWidgetItem* const shown = item(static_cast<int>(library_.paths().indexOf(path)))) {
        QIcon icon(QPixmap::fromImage(picture));
        icon.addPixmap(QPixmap::fromImage(picture), QIcon::Selected);  // Or it would be tinted.
        shown->setIcon(picture.isNull() ? shown->icon() : icon);
        shown->setData(read_role, true);
    }
}

}  // namespace scatterscope::ui
