#include "ui/window/figure_text_form.h"

#include <QFormLayout>

#include "ui/controls/common_widgets.h"

namespace scatterscope::ui {

FigureTextForm::FigureTextForm(Figure& figure, const std::function<void()>& changed) {
    const auto is_title = [](const FigureText& each) { return each.place.role == FigureText::title_role; };
    std::vector<FigureText> texts = figure.figure_texts({});
    // Unless it has a single title, it gets one above its parts, whose own are then headings.
    const bool gets_title = std::ranges::count_if(texts, is_title) != 1;
    if (gets_title) {
        texts.insert(texts.begin(), FigureText{});
    }
    auto* const form = new QFormLayout;
    for (const FigureText& each : texts) {
        if (!fields_.empty() && fields_.back().first.place.owner != each.place.owner) {
            form->addItem(new QSpacerItem(0, fontMetrics().height() / 2));
        }
        const QString label = gets_title && is_title(each) && !fields_.empty() ? "Heading" : each.place.role;
        auto* const field = named(label, new QLineEdit(each.text), "The view keeps its own text");
        field->setPlaceholderText("None");
        field->setCursorPosition(0);
        connect(field, &QLineEdit::textChanged, this, changed);
        form->addRow(label, field);
        fields_.emplace_back(each, field);
    }
    setObjectName("texts");
    setWidget(widget_of(form));
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setFixedWidth(fontMetrics().horizontalAdvance('0') * 34);
}

std::map<FigureText::Place, QString> FigureTextForm::edited() const {
    std::map<FigureText::Place, QString> texts;
    for (const auto& [own, field] : fields_) {
        if (field->text() != own.text) {
            texts[own.place] = field->text();
        }
    }
    return texts;
}

void FigureTextForm::enable_only(const std::vector<FigureText>& shown) {
    for (const auto& [own, field] : fields_) {
        field->setEnabled(own.place.owner == nullptr ||
                          std::ranges::count(shown, own.place, &FigureText::place) > 0);
    }
}

}  // namespace scatterscope::ui
