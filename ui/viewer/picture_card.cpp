#include "ui/viewer/picture_card.h"

#include <QVBoxLayout>

#include "ui/controls/common_widgets.h"

namespace scatterscope::ui {

PictureCard::PictureCard(const QString& name)
    : title_(new PlainLabel(PlainLabel::Tone::Strong)),
      view_(new ImageView),
      bar_(new ColourBar),
      details_(new PlainLabel(PlainLabel::Tone::Quiet)) {
    setObjectName(name);
    title_->setAlignment(Qt::AlignLeft | Qt::AlignBottom);
    title_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    title_->setContextMenuPolicy(Qt::NoContextMenu);
    // A long file name must not widen the column.
    for (PlainLabel* const label : {title_, details_}) {
        QSizePolicy policy = label->sizePolicy();
        policy.setHorizontalPolicy(QSizePolicy::Ignored);
        label->setSizePolicy(policy);
    }
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 2, 4, 2);
    layout->setSpacing(3);
    layout->addWidget(title_);
    layout->addWidget(view_, 1);
    layout->addWidget(bar_);
    layout->addWidget(details_);
    add_part("Title", {title_});
    add_part("Colour bar", {bar_});
    add_part("Description", {details_});
}

bool PictureCard::event(QEvent* event) {
    if (event->type() == export_changed) {
        // The title takes the spare room, so that neighbouring pictures line up however their titles wrap.
        const bool exporting = export_frame(*this) != nullptr;
        auto* const column = qobject_cast<QBoxLayout*>(layout());
        column->setStretchFactor(title_, exporting ? 1 : 0);
        column->setStretchFactor(view_, exporting ? 0 : 1);
    }
    return FigureWidget::event(event);
}

void PictureCard::show_exhibit(Exhibit exhibit, Camera* camera) {
    exhibit_ = std::move(exhibit);
    title_->setText(exhibit_.title);
    view_->setAccessibleName(exhibit_.title);
    view_->show_scene(exhibit_.scene, camera);
    bar_->set_legend(exhibit_.legend);
    bar_->setVisible(static_cast<bool>(exhibit_.legend.colour));
    details_->show_text(exhibit_.details);
}

}  // namespace scatterscope::ui
