#include "ui/explorer/signal_tab.h"

#include <QKeyEvent>

#include "ui/controls/common_widgets.h"
#include "ui/explorer/signal_strips.h"

namespace scatterscope::ui {

SignalTab::SignalTab(const Viewing& viewing, const ImageLibrary& library, Camera& camera)
    : OutcomeView(viewing, "Signal", InputKind::Signal, Shows::ExcerptsToo),
      Tab(TabId::Coefficients, "Si&gnal", Subject::Excerpt, Pages | Channels | Steps | Colours | Timings),
      library_(library),
      camera_(camera),
      waveform_(new StripView("waveform", camera, 8)),
      first_(new StripView("first_order", camera, 18)),
      second_(new StripView("second_order", camera, 12)) {
    auto* const figure = new FigureWidget;
    figure->setLayout(column_of({{waveform_, 4}, {first_, 9}, {second_, 6}}, QMargins(), 0));
    figure->add_part("Waveform", {waveform_});
    figure->add_part("Order 1", {first_});
    figure->add_part("Order 2", {second_});
    auto* const hint = new PlainLabel(PlainLabel::Tone::Quiet,
                                      "Point at a band of order 1 to see its order 2, and click to keep it. "
                                      "The wheel zooms, and a drag pans.");
    hint->setIndent(4);
    setLayout(column_of({{figure, 1}, hint}, QMargins(0, 0, 4, 0), 2));
    setFocusPolicy(Qt::StrongFocus);

    connect(&library, &ImageLibrary::current_changed, this, [this](bool newly_opened) {
        if (newly_opened ||
            library_.current()->signature.columns().length != waveform_->strip().recording.length) {
            camera_.fit();
        }
        shown_.reset();
        first_->show_strip({.placeholder = "There is no result for this recording yet."});
        second_->show_strip({});
        show_waveform();
    });
    for (const StripView* const strip : {waveform_, first_, second_}) {
        connect(strip, &StripView::pointed, this,
                [this](Index /*row*/, const QString& text) { emit view.readout(text); });
    }
    connect(first_, &StripView::pointed, this, [this](Index row) {
        if (std::exchange(pointed_, row) != row) {
            show_second_order();
        }
    });
    connect(first_, &StripView::clicked, this, &SignalTab::choose_band);
}

void SignalTab::refresh(const MapSet& maps) {
    show_waveform();
    if (maps.outcome().image == library_.current()) {
        shown_ = maps;
        first_->show_strip(first_order_strip(maps));
        second_->setVisible(maps.has_paths() && maps.path(maps.count() - 1)->order() == 2);
        show_second_order();
    }
}

void SignalTab::show_waveform() {
    const std::shared_ptr<const LoadedImage>& current = library_.current();
    waveform_->show_strip(current->signature.is_signal()
                              ? waveform_strip(current, view.settings().batch_index, view.settings().channel)
                              : Strip());
}

void SignalTab::show_second_order() {
    if (!shown_ || second_->isHidden()) {
        first_->mark_row(-1);
        return;
    }
    const Index band =
        pointed_ >= 0 && pointed_ < std::ssize(first_->strip().rows) ? pointed_ : shown_->current() - 1;
    first_->mark_row(band);
    second_->show_strip(second_order_strip(*shown_, band));
}

void SignalTab::choose_band(Index row) {
    if (const std::vector<double>& bands = first_->strip().frequencies; row >= 0 && row < std::ssize(bands)) {
        view.set(&ViewSettings::band, bands[row]);
    }
}

void SignalTab::keyPressEvent(QKeyEvent* event) {
    if (shown_ && (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)) {
        pointed_ = -1;
        choose_band(shown_->seen_as(view.settings()).current() - 1 + (event->key() == Qt::Key_Up ? -1 : 1));
    } else {
        OutcomeView::keyPressEvent(event);
    }
}

}  // namespace scatterscope::ui
