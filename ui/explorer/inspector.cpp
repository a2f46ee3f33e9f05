#include "ui/explorer/inspector.h"

#include <QToolButton>

#include "engine/analysis/filter_responses.h"
#include "engine/render/colour_map.h"
#include "ui/controls/images.h"
#include "ui/controls/theme.h"
#include "ui/document/text.h"
#include "ui/explorer/filter_exhibits.h"

namespace scatterscope::ui {
namespace {

/// From the centres of pixels, which the engine counts by, to their corners, which scenes do.
constexpr QPointF half_pixel(0.5, 0.5);

QToolButton* small_button(const QString& text, const QString& help) {
    auto* const button = new QToolButton;
    button->setText(text);
    button->setToolTip(help);
    button->setAutoRaise(true);
    return button;
}

/// The weaker a value, the more of the input shows through.
Layer overlay_of(const Layer& map, std::span<const float> values, const ColourScale& scale) {
    QImage image = map.image.convertToFormat(QImage::Format_ARGB32);
    auto* pixel = reinterpret_cast<QRgb*>(image.bits());
    for (const float value : values) {
        const double strength = std::isnan(value) ? 0 : std::clamp(1.6 * scale.fraction(value), 0.0, 1.0);
        *pixel = qRgba(qRed(*pixel), qGreen(*pixel), qBlue(*pixel), static_cast<int>(225 * strength));
        ++pixel;
    }
    return Layer(image, map.place);
}

Tensor modulus_of(const MapSet& maps, const Job& job) {
    const Tensor plane = maps.scattered_plane(job);
    return path_modulus(plane.values<float>(), maps.outcome().geometry_for(plane), *maps.path(maps.current()),
                        job);
}

}  // namespace

struct Inspector::Pictures {
    Exhibit input;
    Exhibit selection;
    Chart histogram;
    Scene filters;
    Tensor modulus;
};

Inspector::Inspector(const Viewing& viewing, Camera& camera)
    : OutcomeView(viewing, "inspector", InputKind::Image, Shows::ExcerptsToo),
      camera_(camera),
      filter_caption_(
          new PlainLabel(PlainLabel::Tone::Quiet, "Its filters in order: any wavelets, then the low-pass")) {
    QToolButton* const fit =
        small_button("Fit", "Show the whole picture (Ctrl+0). The wheel zooms, and a drag pans.");
    QToolButton* const actual = small_button("1:1", "One point for each pixel of the input (Ctrl+9)");
    QToolButton* const enlarge =
        small_button("Enlarge", "Give these pictures the whole window, or go back (Ctrl+L)");
    cards_->addWidget(input_, 10);
    cards_->addWidget(selection_, 12);
    filters_->setMinimumSize(170, 40);
    filters_->setMaximumSize(170, 40);
    histogram_->setFixedHeight(6 * fontMetrics().height());
    setLayout(column_of({row_of({overlay_, modulus_, nullptr, fit, actual, enlarge,
                                 make_pane_button(view, Pane::Details, Qt::ToolButtonIconOnly)}),
                         {cards_, 1},
                         row_of({filters_, filter_caption_}),
                         histogram_},
                        QMargins(0, 0, 4, 4), 2));

    show_details();
    connect(&view, &View::preferences_changed, this, &Inspector::show_details);
    connect(fit, &QToolButton::clicked, &camera, &Camera::fit);
    connect(actual, &QToolButton::clicked, &camera, &Camera::show_actual_size);
    connect(enlarge, &QToolButton::clicked, this, &Inspector::enlarge_clicked);
    connect(overlay_, &QCheckBox::clicked, this, [this](bool on) { view.set(&ViewSettings::overlay, on); });
    connect(modulus_, &QCheckBox::clicked, this, [this](bool on) { view.set(&ViewSettings::modulus, on); });
    connect(&view, &View::actual_size_wanted, &camera, &Camera::show_actual_size);
    connect(&camera, &Camera::moved, this, &Inspector::note_visible);
    connect(&camera, &Camera::cursor_moved, this, [this] {
        view.set_cursor(camera_.cursor ? std::optional(*camera_.cursor - half_pixel) : std::nullopt);
        read_out();
    });
    connect(&view, &View::cursor_moved, this, [this] {
        const std::optional<QPointF>& cursor = view.cursor();
        camera_.cursor = cursor ? std::optional(*cursor + half_pixel) : std::nullopt;
        emit camera_.moved();
    });
}

void Inspector::resizeEvent(QResizeEvent* /*event*/) {
    cards_->setDirection(width() > height() ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
}

void Inspector::show_details() {
    for (QWidget* const part : std::initializer_list<QWidget*>{filters_, filter_caption_, histogram_}) {
        part->setVisible(view.is_open(Pane::Details) && !selection_->isHidden());
    }
}

void Inspector::note_visible() {
    view.visible = {};
    if (camera_.shot) {
        view.visible.setSize(QSizeF(input_->size().expandedTo(selection_->size())) / camera_.shot->scale);
        view.visible.moveCenter(camera_.shot->centre);
    }
}

/// `input` is empty unless the last one will still do.
Inspector::Pictures Inspector::draw(const MapSet& maps, Exhibit input, const Job& job) {
    const LoadedImage& image = *maps.outcome().image;
    const Path* const path = maps.path(maps.current());
    Pictures pictures{.selection = maps.exhibit(maps.current())};
    std::span<const float> values = maps.values().plane<float>(maps.plane(maps.current()));
    ColourScale scale = maps.scale(maps.current());
    if (path != nullptr) {
        pictures.filters = Scene::of(filter_strip(maps.outcome().paths().bank, *path));
    }
    if (path != nullptr && maps.view().modulus && !maps.outcome().focus) {
        pictures.modulus = modulus_of(maps, job);
        values = pictures.modulus.values<float>();
        scale = maps.scale({values, plane_range(pictures.modulus, 0)});
        pictures.selection.title += " before averaging";
        pictures.selection.legend = Legend::of_scale(scale);
        pictures.selection.scene.layers = {Layer(to_image(map_picture(pictures.modulus, 0, scale)),
                                                 place_of(maps.outcome().scattered_signature()))};
    }
    pictures.histogram = histogram_of({values.begin(), values.end()}, "Value", "count");
    job.check();
    if (input.scene.layers.empty()) {
        // The channels of a FITS cube are bands, and no colours.
        const Tensor band = image.fits
                                ? maps.outcome().input_channel(maps.view().batch_index, maps.view().channel)
                                : Tensor();
        const Tensor& shown = image.fits ? band : image.values;
        const Index page = image.fits ? 0 : maps.view().batch_index;
        const ColourScale levels = maps.view().input.levels(Distribution::of_image(shown, page));
        input.scene.layers = {Layer(to_image(image_picture(shown, page, levels)))};
        // A photograph's levels need no explaining.
        input.legend = levels == ColourScale{{0, 1}, ColourMap::Grey} ? Legend() : Legend::of_scale(levels);
    }
    pictures.input = {
        "Input: " + maps.image_name(),
        {pictures.selection.scene.size, {input.scene.layers.front()}, pictures.selection.scene.missing},
        input.legend};
    if (maps.view().overlay && path != nullptr && values.size() > 1) {
        pictures.input.title += " + " + qt(path->name());
        pictures.input.scene.layers.push_back(
            overlay_of(pictures.selection.scene.layers.front(), values, scale));
    }
    return pictures;
}

void Inspector::refresh(const MapSet& maps) {
    overlay_->setChecked(maps.view().overlay);
    modulus_->setChecked(maps.view().modulus);
    for (QCheckBox* const box : {overlay_, modulus_}) {
        box->setEnabled(maps.has_paths());
    }
    selection_->setVisible(!maps.is_covariance());
    show_details();
    const bool same_input = shown_ && shown_->outcome().image == maps.outcome().image &&
                            shown_->view().batch_index == maps.view().batch_index &&
                            (!maps.outcome().image->fits || shown_->view().channel == maps.view().channel) &&
                            shown_->view().input == maps.view().input;
    in_background([maps, input = same_input ? input_->exhibit()
                                            : Exhibit()](const Job& job) { return draw(maps, input, job); },
                  [this, maps](Pictures pictures) { show_pictures(maps, std::move(pictures)); });
}

void Inspector::show_pictures(const MapSet& maps, Pictures pictures) {
    if (pictures.input.scene.size != input_->exhibit().scene.size) {
        camera_.fit();
    }
    shown_ = maps;
    shown_modulus_ = std::move(pictures.modulus);
    input_->show_exhibit(std::move(pictures.input), &camera_);
    selection_->show_exhibit(std::move(pictures.selection), &camera_);
    filters_->show_scene(std::move(pictures.filters), nullptr);
    histogram_->show_chart(std::move(pictures.histogram));
}

void Inspector::read_out() const {
    const std::optional<QPointF>& cursor = view.cursor();
    if (!shown_ || !cursor) {
        emit view.readout({});
        return;
    }
    const auto nearest = [](const Tensor& tensor, double row, double column) {
        return std::pair(std::clamp<Index>(std::lround(row), 0, tensor.rows() - 1),
                         std::clamp<Index>(std::lround(column), 0, tensor.columns() - 1));
    };
    const Tensor& input = shown_->outcome().image->values;
    const auto [row, column] = nearest(input, cursor->y(), cursor->x());
    const float pixel =
        input.values<float>()[shown_->view().batch_index * input.strides()[0] +
                              shown_->view().channel * input.strides()[1] + row * input.columns() + column];
    QString text = QString("Input, row %1, column %2: %3").arg(row).arg(column).arg(brief(pixel, 4));
    if (shown_modulus_.size() > 0) {
        const auto [rows, columns] = shown_->outcome().scattered_signature().placements();
        const auto [y, x] =
            nearest(shown_modulus_, rows.sample_at(cursor->y()), columns.sample_at(cursor->x()));
        text += "  |  modulus: " + brief(shown_modulus_.values<float>()[y * shown_modulus_.columns() + x], 4);
    } else if (const std::optional<QPoint> sample = shown_->sample_at(*cursor)) {
        text += "  |  " + shown_->readout(shown_->current(), *sample);
    }
    emit view.readout(text);
}

}  // namespace scatterscope::ui
