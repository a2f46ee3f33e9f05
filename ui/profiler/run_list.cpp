#include "ui/profiler/run_list.h"

#include <QEvent>
#include <QHeaderView>
#include <QPainter>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>

#include "engine/profile/findings.h"
#include "engine/profile/summary.h"
#include "ui/controls/common_widgets.h"
#include "ui/document/text.h"
#include "ui/profiler/profile_charts.h"

namespace scatterscope::ui {
namespace {

constexpr int name_column = 1;
constexpr int bar_column = 2;
constexpr int rank_role = Qt::UserRole;
constexpr int bar_role = Qt::UserRole + 1;  ///< The bar's end and the budget, as shares of the cell.
constexpr int colour_role = Qt::UserRole + 2;

Index id_of(const QTreeWidgetItem* item) {
    return item->data(0, rank_role).toLongLong();
}

class RankedItem : public QTreeWidgetItem {
public:
    bool operator<(const QTreeWidgetItem& other) const override {
        const int column = treeWidget()->sortColumn();
        return std::pair(data(column, rank_role).toDouble(), text(column)) <
               std::pair(other.data(column, rank_role).toDouble(), other.text(column));
    }
};

/// Draws the bars, and lets only the names be edited.
class RunDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        const QPointF shares = index.data(bar_role).toPointF();
        const QRectF room = QRectF(option.rect).adjusted(4, 4, -4, -4);
        if (shares.x() > 0) {
            const QRectF bar(room.topLeft(), QSizeF(std::max(room.width() * shares.x(), 1.0), room.height()));
            const bool selected = option.state.testFlag(QStyle::State_Selected);
            painter->fillRect(bar, selected ? option.palette.highlightedText().color()
                                            : index.data(colour_role).value<QColor>());
        }
        if (shares.y() > 0) {
            painter->fillRect(QRectF(room.left() + room.width() * shares.y() - 1, option.rect.top(), 2,
                                     option.rect.height()),
                              alert_colour(option.palette));
        }
    }

    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& option,
                          const QModelIndex& index) const override {
        return index.column() == name_column ? QStyledItemDelegate::createEditor(parent, option, index)
                                             : nullptr;
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option,
                                 const QModelIndex& index) const override {
        return QStyledItemDelegate::sizeHint(option, index) + QSize(8, 4);
    }
};

QString help_on(const QString& heading) {
    static const QMap<QString, QString> help{
        {"#", "Untick a run to hide it from the charts"},
        {"run", "Double-click a run to name it"},
        {"time", "The median time for one call, and a line at the budget"},
        {"median", "Of the time for one call"},
        {"p95", "95% of calls were faster. It needs 20 calls."},
        {"p99", "99% of calls were faster. It needs 100 calls."},
        {"in", "A run fits if its p95 does, and is borderline if only its median does"},
        {"a", "The median over the batch"},
        {"an", "The median over the batch"},
        {"ratio", "The time for an image over the baseline's, with a 95% interval. Under 1 is faster."},
        {"output", "The size of one call's result"},
        {"notes",
         "A run that was 'timed apart' did not take turns with the baseline, so its interval is wider"}};
    return help.value(heading.section(' ', 0, 0));
}

}  // namespace

RunList::RunList(Profiler& profiler) : profiler_(profiler) {
    setObjectName("runs");
    setAccessibleName("The runs");
    setItemDelegate(new RunDelegate(this));
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setAlternatingRowColors(true);
    setAllColumnsShowFocus(true);
    setSelectionMode(ExtendedSelection);
    setEditTriggers(DoubleClicked);
    setSortingEnabled(true);
    sortByColumn(0, Qt::AscendingOrder);
    setMinimumHeight(4 * fontMetrics().height());
    connect(&profiler, &Profiler::changed, this, &RunList::fill);
    connect(&profiler, &Profiler::selection_changed, this, &RunList::show_selection);
    connect(this, &QTreeWidget::itemChanged, this, &RunList::take_edit);
    connect(this, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        if (item != nullptr && !filling_) {
            profiler_.select(id_of(item));
        }
    });
    connect(this, &QTreeWidget::itemSelectionChanged, this, [this] {
        if (std::set<Index> ids = selected_ids(); !filling_ && currentItem() != nullptr) {
            const bool pair = ids.erase(id_of(currentItem())) == 1 && ids.size() == 1;
            profiler_.set_partner(pair ? *ids.begin() : 0);
        }
    });
    connect(&profiler, &Profiler::benchmark_arrived, this,
            [this] { scrollToItem(currentItem(), PositionAtTop); });
    fill();
}

std::set<Index> RunList::selected_ids() const {
    std::set<Index> ids;
    std::ranges::transform(selectedItems(), std::inserter(ids, ids.end()), id_of);
    return ids;
}

void RunList::rename_selected() {
    if (currentItem() != nullptr) {
        editItem(currentItem(), name_column);
    }
}

void RunList::paintEvent(QPaintEvent* event) {
    QTreeWidget::paintEvent(event);
    if (topLevelItemCount() == 0) {
        QPainter painter(viewport());
        painter.setPen(quiet_colour(palette()));
        painter.drawText(
            viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap,
            "Press Benchmark, or open a profile. Every run stays in this list until you remove it.");
    }
}

void RunList::resizeEvent(QResizeEvent* event) {
    QTreeWidget::resizeEvent(event);
    fit_columns();
}

void RunList::changeEvent(QEvent* event) {
    QTreeWidget::changeEvent(event);
    if (event->type() == QEvent::PaletteChange) {
        fill();
    }
}

QTreeWidgetItem* RunList::make_item(const RunSet::Entry& entry) {
    const Run& run = *entry.run;
    std::vector<ListCell> cells = list_row(profiler_.runs(), entry);
    cells.insert(cells.begin() + bar_column, {"time", "", cells[bar_column].rank});
    std::string& notes = cells.back().text;
    if (!profiler_.advice(run).empty()) {
        notes.insert(0, notes.empty() ? "advice" : "advice, ");
    }
    auto* const item = new RankedItem;
    item->setFlags(item->flags() | Qt::ItemIsEditable);
    item->setCheckState(0, run.hidden ? Qt::Unchecked : Qt::Checked);
    setColumnCount(static_cast<int>(cells.size()));
    for (int column = 0; const auto& [heading, text, rank] : cells) {
        const bool is_notes = column + 1 == columnCount();
        const bool is_figure = column > bar_column && !is_notes;
        const QString indent = is_notes ? "  " : "";
        const Qt::Alignment alignment = (is_figure ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter;
        headerItem()->setText(column, indent + qt(heading));
        headerItem()->setTextAlignment(column, alignment);
        headerItem()->setToolTip(column, help_on(qt(heading)));
        item->setText(column, indent + qt(text));
        item->setTextAlignment(column, alignment);
        item->setData(column, rank_role, rank);
        item->setToolTip(column, plain_tip(qt(is_notes ? text : entry.description)));
        if (run.hidden || (is_figure && text == name_of(Fit::Over, fit_names))) {
            item->setForeground(column, quiet_colour(palette()));
        }
        if (is_figure && (text == name_of(Fit::Fits, fit_names) || text == "baseline")) {
            item->setFont(column, in_bold(font()));
        }
        ++column;
    }
    return item;
}

void RunList::fill() {
    const QScopedValueRollback filling(filling_, true);
    const RunSet& runs = profiler_.runs();
    double longest_ms = 1.05 * runs.budget_ms();
    for (const RunSet::Entry* const entry : runs.timed()) {
        longest_ms = std::max(longest_ms, entry->run->median_ms());
    }
    clear();
    QList<QTreeWidgetItem*> items;
    for (const RunSet::Entry& entry : runs.entries()) {
        const Run& run = *entry.run;
        QTreeWidgetItem* const item = items.emplace_back(make_item(entry));
        if (run.timed() && !run.hidden) {
            item->setData(bar_column, bar_role, QPointF(run.median_ms(), runs.budget_ms()) / longest_ms);
            item->setData(bar_column, colour_role, series_colour(colour_of(runs, run)));
        }
    }
    addTopLevelItems(items);
    setHeaderHidden(items.empty());
    fit_columns();
    show_selection();
}

/// The bars take the spare room. Where there is none, the last columns scroll out of view.
void RunList::fit_columns() {
    const int letter = fontMetrics().averageCharWidth();
    int spare = viewport()->width();
    for (int column = 0; column < columnCount(); ++column) {
        const int width = std::min(std::max(sizeHintForColumn(column), header()->sectionSizeHint(column)),
                                   viewport()->width() / 2);
        setColumnWidth(column, width);
        spare -= column == bar_column ? 0 : width;
    }
    setColumnWidth(bar_column, std::clamp(spare, 9 * letter, 30 * letter));
}

void RunList::show_selection() {
    const QScopedValueRollback filling(filling_, true);
    const auto* const selected = profiler_.selected();
    for (int row = 0; selected != nullptr && row < topLevelItemCount(); ++row) {
        if (QTreeWidgetItem* const item = topLevelItem(row);
            id_of(item) == selected->run->id && item != currentItem()) {
            setCurrentItem(item, 0, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
        }
    }
}

/// Later, since the change replaces the item.
void RunList::take_edit(const QTreeWidgetItem* item, int column) {
    const auto apply = [this, column, id = id_of(item), name = item->text(name_column),
                        hidden = item->checkState(0) == Qt::Unchecked] {
        if (const RunSet::Entry* const entry = profiler_.runs().find(id);
            entry != nullptr && column == name_column) {
            profiler_.rename(id, name == qt(entry->description) ? QString() : name);
        } else if (entry != nullptr) {
            profiler_.set_hidden(id, hidden);
        }
    };
    if (!filling_) {
        QMetaObject::invokeMethod(this, apply, Qt::QueuedConnection);
    }
}

}  // namespace scatterscope::ui
