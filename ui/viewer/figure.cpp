#include "ui/viewer/figure.h"

#include <QCoreApplication>
#include <QLayout>
#include <QPainter>
#include <ranges>

#include "ui/controls/common_widgets.h"

namespace scatterscope::ui {

struct FigureWidget::TextSlot : FigureText {
    std::function<void(const QString&)> set;
};

/// Lends the widget to an export for as long as it lives. No event is handled meanwhile, so nothing shows.
class FigureWidget::ExportLayout : Uncopyable {
public:
    ExportLayout(FigureWidget& figure, const FigureFrame& frame)
        : figure_(figure), geometry_(figure.geometry()), focus_(figure.window()->focusWidget()) {
        for (QWidget* const widget : QList<QWidget*>{&figure} + figure.findChildren<QWidget*>()) {
            before_.push_back({widget, widget->minimumSize(), widget->maximumSize(), widget->isHidden()});
        }
        for (const TextSlot& slot : figure.text_slots(frame.edits.omitted)) {
            if (const QString text = frame.edits.wording_of(slot); text != slot.text) {
                reworded_.emplace_back(slot).set(text);
            }
        }
        std::ranges::for_each(figure.widgets_of(frame.edits.omitted), &QWidget::hide);
        announce(&frame);
        settle();
        // A fixed size, or a scroll area around it would put the old one back.
        figure.setFixedWidth(std::max(frame.width, figure.minimumSizeHint().width()));
        settle();
        for (const Before& each : before_) {
            if (const int wanted = each.widget->heightForWidth(each.widget->width());
                wanted > 0 && !each.widget->hasHeightForWidth()) {
                each.widget->setMaximumHeight(QWIDGETSIZE_MAX);
                each.widget->setMinimumHeight(wanted);
            }
        }
        settle();
        figure.setFixedHeight(std::max(figure.minimumHeight(), figure.hasHeightForWidth()
                                                                   ? figure.heightForWidth(figure.width())
                                                                   : figure.sizeHint().height()));
        settle();
    }

    ~ExportLayout() {
        for (const TextSlot& slot : reworded_) {
            slot.set(slot.text);
        }
        for (const Before& each : before_) {
            each.widget->setMinimumSize(each.least);
            each.widget->setMaximumSize(each.most);
            if (each.widget->isHidden() != each.hidden) {
                each.widget->setHidden(each.hidden);
            }
        }
        announce(nullptr);
        figure_.setGeometry(geometry_);
        settle();
        if (focus_ != nullptr) {
            focus_->setFocus();
        }
    }

private:
    struct Before {
        QWidget* widget;
        QSize least;
        QSize most;
        bool hidden;
    };

    void announce(const FigureFrame* frame) {
        figure_.frame_ = frame;
        figure_.setPalette(frame != nullptr ? frame->palette : QPalette());
        for (const Before& each : before_) {
            QEvent event(export_changed);
            QCoreApplication::sendEvent(each.widget, &event);
        }
    }

    /// Does now what layouts would leave to the event loop, from the inside out.
    void settle() const {
        for (const Before& each : std::views::reverse(before_)) {
            if (QLayout* const layout = each.widget->layout()) {
                layout->invalidate();
                layout->activate();
            }
        }
    }

    FigureWidget& figure_;
    QRect geometry_;
    QWidget* focus_;
    std::vector<Before> before_;
    std::vector<TextSlot> reworded_;
};

const FigureFrame* FigureWidget::export_frame(const QWidget& part) {
    for (const QWidget* widget = &part; widget != nullptr; widget = widget->parentWidget()) {
        if (const auto* const figure = dynamic_cast<const FigureWidget*>(widget);
            figure != nullptr && figure->frame_ != nullptr) {
            return figure->frame_;
        }
    }
    return nullptr;
}

QStringList FigureWidget::figure_parts() const {
    QStringList names;
    for (const auto& [name, widgets] : parts_) {
        if (std::ranges::any_of(widgets, &QWidget::isVisible)) {
            names += name;
        }
    }
    return names;
}

QList<QWidget*> FigureWidget::widgets_of(const QStringList& parts) const {
    QList<QWidget*> found;
    for (const auto& [name, widgets] : parts_) {
        if (parts.contains(name)) {
            found += widgets;
        }
    }
    return found;
}

std::vector<FigureWidget::TextSlot> FigureWidget::text_slots(const QStringList& omitted) {
    const QList<QWidget*> left_out = widgets_of(omitted);
    std::vector<TextSlot> found;
    for (QWidget* const widget : QList<QWidget*>{this} + findChildren<QWidget*>()) {
        const auto holds_it = [widget](const QWidget* part) { return part->isAncestorOf(widget); };
        if (!widget->isVisibleTo(this) || std::ranges::any_of(left_out, holds_it)) {
            continue;
        }
        if (auto* const figure = dynamic_cast<FigureWidget*>(widget)) {
            for (const auto& own : figure->own_texts()) {
                found.push_back(
                    {{{widget, own.first}, *own.second}, [own](const QString& text) { *own.second = text; }});
            }
        } else if (auto* const label = dynamic_cast<PlainLabel*>(widget);
                   label != nullptr && label->tone() == PlainLabel::Tone::Strong) {
            found.push_back(
                {{{widget}, label->text()}, [label](const QString& text) { label->setText(text); }});
        }
    }
    return found;
}

std::vector<FigureText> FigureWidget::figure_texts(const QStringList& omitted) {
    const std::vector<TextSlot> found = text_slots(omitted);
    return {found.begin(), found.end()};
}

std::vector<FigurePage> FigureWidget::figure_pages(const FigureFrame& frame) {
    const ExportLayout measured(*this, frame);
    return {{size(), [this](QPainter& painter, const FigureFrame& drawn_in) {
                 const ExportLayout drawn(*this, drawn_in);
                 render(&painter, {}, {}, DrawChildren);
             }}};
}

Figure* figure_around(QWidget* widget) {
    for (; widget != nullptr; widget = widget->parentWidget()) {
        if (auto* const figure = dynamic_cast<Figure*>(widget)) {
            return figure;
        }
    }
    return nullptr;
}

}  // namespace scatterscope::ui
