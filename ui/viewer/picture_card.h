#pragma once

#include "ui/controls/common_widgets.h"
#include "ui/viewer/colour_bar.h"
#include "ui/viewer/figure.h"
#include "ui/viewer/image_view.h"

namespace scatterscope::ui {

/// A picture with all that is needed to read it.
struct Exhibit {
    QString title;
    Scene scene;
    Legend legend;
    QString details;
    std::vector<std::pair<QColor, QString>> key;  ///< What each of a few colours stands for.
};

class PictureCard : public FigureWidget {
    Q_OBJECT

public:
    explicit PictureCard(const QString& name)
        : title_(new PlainLabel(PlainLabel::Tone::Strong)),
          view_(new ImageView),
          bar_(new ColourBar),
          details_(new PlainLabel(PlainLabel::Tone::Quiet)) {
        setObjectName(name);
        title_->setAlignment(Qt::AlignLeft | Qt::AlignBottom);
        title_->setTextInteractionFlags(Qt::TextSelectableByMouse);
        title_->setContextMenuPolicy(Qt::NoContextMenu);
        key_->setTextFormat(Qt::RichText);
        // A long file name must not widen the column.
        for (PlainLabel* const label : {title_, key_, details_}) {
            QSizePolicy policy = label->sizePolicy();
            policy.setHorizontalPolicy(QSizePolicy::Ignored);
            label->setSizePolicy(policy);
        }
        setLayout(column_of({title_, {view_, 1}, bar_, key_, details_}, QMargins(4, 2, 4, 2), 3));
        add_part("Title", {title_});
        add_part("Colour bar", {bar_});
        add_part("Legend", {key_});
        add_part("Description", {details_});
    }

    [[nodiscard]] const Exhibit& exhibit() const { return exhibit_; }

    /// Cards with one camera zoom and pan together.
    void show_exhibit(Exhibit exhibit, Camera* camera = nullptr) {
        exhibit_ = std::move(exhibit);
        title_->setText(exhibit_.title);
        view_->setAccessibleName(exhibit_.title);
        view_->show_scene(exhibit_.scene, camera);
        bar_->set_legend(exhibit_.legend);
        bar_->setVisible(static_cast<bool>(exhibit_.legend.colour));
        details_->show_text(exhibit_.details);
        show_key();
        key_->setVisible(!exhibit_.key.empty());
    }

protected:
    [[nodiscard]] OwnTexts own_texts() override {
        OwnTexts texts;
        for (auto& [colour, name] : exhibit_.key) {
            texts.emplace_back(QString("Legend %1").arg(texts.size() + 1), &name);
        }
        return texts;
    }

    bool event(QEvent* event) override {
        if (event->type() == export_changed) {
            // The title takes the spare room, so that neighbouring pictures line up however their titles
            // wrap.
            const bool exporting = export_frame(*this) != nullptr;
            auto* const column = qobject_cast<QBoxLayout*>(layout());
            column->setStretchFactor(title_, exporting ? 1 : 0);
            column->setStretchFactor(view_, exporting ? 0 : 1);
            show_key();
        }
        return FigureWidget::event(event);
    }

private:
    void show_key() {
        QString entries;
        for (const auto& [colour, name] : exhibit_.key) {
            entries += name.isEmpty() ? ""
                                      : QString("<nobr><font color='%1' size='+1'>■</font> %2</nobr> &nbsp; ")
                                            .arg(colour.name(), name.toHtmlEscaped());
        }
        key_->setText(entries);
    }

    Exhibit exhibit_;
    PlainLabel* title_;
    ImageView* view_;
    ColourBar* bar_;
    PlainLabel* details_;
    PlainLabel* key_ = named("key", new PlainLabel);
};

}  // namespace scatterscope::ui
