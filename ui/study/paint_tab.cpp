#include "ui/study/paint_tab.h"

#include <QToolButton>

#include "ui/controls/images.h"
#include "ui/study/map_overlay.h"

namespace scatterscope::ui {
namespace {

/// `ink_of` gives a label's colour.
QImage drawn(const Painting::State& state, QImage picture, QSizeF scene,
             const std::function<QColor(int)>& ink_of) {
    picture.fill(0);
    QPainter painter(&picture);
    painter.setCompositionMode(QPainter::CompositionMode_Source);
    painter.scale(picture.width() / scene.width(), picture.height() / scene.height());
    for (const Painting::Stroke& stroke : state.strokes) {
        Camera::Stroke{stroke.points, stroke.width}.paint(painter, ink_of(stroke.label));
    }
    return picture;
}

Strokes strokes_of(const Painting::State& state, QSizeF scene) {
    const QImage numbers = drawn(state, QImage(scene.toSize(), QImage::Format_Alpha8), scene,
                                 [](int label) { return QColor(0, 0, 0, label + 1); });
    Strokes strokes;
    std::ranges::transform(state.classes, std::back_inserter(strokes.classes), &QString::toStdString);
    for (int row = 0; row < numbers.height(); ++row) {
        strokes.pixels.insert(strokes.pixels.end(), numbers.scanLine(row),
                              numbers.scanLine(row) + numbers.width());
    }
    return strokes;
}

/// With no `canvas`, only the strokes.
Exhibit painted_exhibit(const Scene& scene, const Painting::State& state, const Canvas* canvas,
                        const Job& job) {
    constexpr int longest_side = 2048;
    Exhibit exhibit{.scene = scene};
    try {
        if (canvas != nullptr) {
            const auto [classes, map] = canvas->map(strokes_of(state, scene.size), job);
            QList<QColor> colours;
            std::ranges::transform(classes, std::back_inserter(colours), [&](const std::string& name) {
                return class_colour(state.classes.indexOf(qt(name)));
            });
            lay_over(exhibit, map, qt_list(classes), colours);
        }
    } catch (const Refusal&) {
        exhibit.scene = scene;  // Fewer than two classes have strokes.
    }
    // A legend that came and went would move the picture under the brush.
    for (qsizetype label = 0; label < state.classes.size() && exhibit.scene.layers.size() == 1; ++label) {
        exhibit.key.emplace_back(class_colour(label), state.classes[label]);
    }
    const QSize size =
        scene.size.toSize()
            .boundedTo(scene.size.toSize().scaled(longest_side, longest_side, Qt::KeepAspectRatio))
            .expandedTo({1, 1});
    exhibit.scene.layers.emplace_back(
        drawn(state, QImage(size, QImage::Format_ARGB32_Premultiplied), scene.size,
              [](int label) { return label < 0 ? QColor(Qt::transparent) : class_colour(label); }),
        QRectF({}, scene.size));
    return exhibit;
}

/// Between the image and the strokes.
bool has_map(const Exhibit& painted) {
    return painted.scene.layers.size() > 2;
}

}  // namespace

PaintTab::PaintTab(const Viewing& viewing, const Document& document, Painting& painting, Camera& camera)
    : OutcomeView(viewing, "Paint", InputKind::Image),
      Tab(TabId::Paint, "Pai&nt", Subject::Answers, Pages),
      document_(document),
      painting_(painting),
      camera_(camera) {
    camera.brush = true;
    camera.brush_points = 12;
    overlay_->setChecked(true);
    name_->setAccessibleName(name_->toolTip());
    name_->setMaximumWidth(fontMetrics().horizontalAdvance('0') * 16);
    auto* const clear =
        named("clear_strokes", new QPushButton("Clear strokes"), "Remove every stroke from this image");
    bottom_->addWidget(hint_, 1);
    bottom_->addWidget(overlay_);
    bottom_->addWidget(strokes_);
    strokes_->setChecked(true);
    connect(strokes_, &QCheckBox::clicked, this, &PaintTab::classify);
    setLayout(column_of(
        {row_of({class_row_, new QLabel(" Name:"), name_, add_, nullptr, clear}, {}, 6), {card_, 1}, bottom_},
        QMargins(4, 2, 4, 4)));
    connect(classes_, &QButtonGroup::idClicked, this, &PaintTab::choose_class);
    connect(name_, &QLineEdit::editingFinished, this, &PaintTab::rename_class);
    connect(overlay_, &QCheckBox::clicked, this, &PaintTab::classify);
    connect(add_, &QPushButton::clicked, this, [this] {
        edit([this](Painting::State& state) {
            label_ = static_cast<int>(state.classes.size());
            for (int number = label_ + 1; state.classes.size() == label_; ++number) {
                state.classes += QString("Class %1").arg(number);
                state.classes.removeDuplicates();
            }
        });
    });
    connect(clear, &QPushButton::clicked, this, [this] {
        edit([this](Painting::State& state) {
            std::erase_if(state.strokes, [this](const auto& stroke) { return is_here(stroke); });
        });
    });
    connect(&camera, &Camera::stroke_drawn, this, [this](const Camera::Stroke& stroke) {
        strokes_->setChecked(true);
        edit([&](Painting::State& state) { state.strokes.push_back(painted(stroke)); });
    });
    connect(&camera, &Camera::moved, this, [this] {
        if (!camera_.stroke.points.empty()) {
            classify();
        }
    });
    connect(&painting, &Painting::changed, this, [this] {
        show_classes();
        invalidate();
    });
    const auto catch_up = [this] {
        if (behind_ && !runner.busy()) {
            classify();
        }
    };
    connect(&runner, &TaskRunner::busy_changed, this, catch_up, Qt::QueuedConnection);
    show_classes();
}

void PaintTab::offer(const ModelActions& actions) {
    bottom_->addWidget(button_for(actions.export_map));
    bottom_->addWidget(named("use_painting", emphasised(button_for(actions.train, "Use on other images ▸"))));
}

std::function<Model(const Job&)> PaintTab::trainer() const {
    if (!canvas_ || (overlay_->isChecked() && !has_map(card_->exhibit()))) {
        throw Refusal("paint strokes of two classes first, until their map shows");
    }
    return [canvas = canvas_, state = strokes_here(), size = scene_.size](const Job& job) {
        return canvas->model(strokes_of(state, size), job);
    };
}

void PaintTab::refresh(const MapSet& /*maps*/) {
    const std::shared_ptr<const LoadedImage>& image = preview.outcome()->image;
    Source wanted{image, std::min(view.settings().batch_index, image->values.shape()[0] - 1)};
    if (!messages.attempt([&] { wanted.request = document_.request_for_folder(); }) ||
        (wanted == source_ && canvas_)) {
        classify();
        return;
    }
    if (std::exchange(source_, wanted).image != image) {
        camera_.fit();
    }
    canvas_ = nullptr;
    scene_ = {};
    hint_->setText("Computing the features of each place…");
    runner.start([this, wanted, state = strokes_here()](const Job& job, const TaskRunner::Deliver& deliver) {
        const Scene scene = Scene::of(page_image(wanted.image->values, wanted.page));
        deliver([this, scene, exhibit = painted_exhibit(scene, state, nullptr, job)] {
            scene_ = scene;
            card_->show_exhibit(exhibit, &camera_);
        });
        try {
            const FeatureRequest features{.request = wanted.request, .options = wanted.image->options};
            deliver([this, canvas = std::make_shared<const Canvas>(features, 0, wanted.image->values,
                                                                   wanted.page, job)] {
                canvas_ = canvas;
                behind_ = true;
            });
        } catch (const Refusal& refusal) {
            deliver([this, reason = qt(refusal.what())] {
                hint_->setText("This image cannot be painted: " + reason + ".");
            });
        }
    });
}

void PaintTab::show_classes() {
    const QStringList& names = painting_.state().classes;
    while (classes_->buttons().size() < Painting::most_classes) {
        const auto label = static_cast<int>(classes_->buttons().size());
        QPixmap swatch(14, 14);
        swatch.fill(class_colour(label));
        auto* const button =
            named(QString("class_%1").arg(label + 1), new QToolButton, "Paint with this class");
        button->setIcon(swatch);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setCheckable(true);
        classes_->addButton(button, label);
        class_row_->addWidget(button);
    }
    for (int label = 0; label < Painting::most_classes; ++label) {
        const int room = fontMetrics().horizontalAdvance('0') * (names.size() > 5 ? 4 : 12);
        classes_->button(label)->setText(
            fontMetrics().elidedText(names.value(label), Qt::ElideMiddle, room).replace("&", "&&"));
        classes_->button(label)->setVisible(label < names.size());
    }
    add_->setEnabled(names.size() < Painting::most_classes);
    choose_class(std::min(label_, static_cast<int>(names.size()) - 1));
}

void PaintTab::choose_class(int label) {
    label_ = label;
    camera_.ink = class_colour(label);
    classes_->button(label)->setChecked(true);
    name_->setText(painting_.state().classes[label]);
}

void PaintTab::rename_class() {
    if (const QString name = name_->text().trimmed();
        !name.isEmpty() && !painting_.state().classes.contains(name)) {
        edit([&](Painting::State& state) { state.classes[label_] = name; });
    }
    choose_class(label_);
}

void PaintTab::edit(const std::function<void(Painting::State&)>& change) {
    Painting::State state = painting_.state();
    change(state);
    painting_.edit(std::move(state));
}

bool PaintTab::is_here(const Painting::Stroke& stroke) const {
    return source_.image && stroke.image == source_.image->path && stroke.page == source_.page;
}

Painting::Stroke PaintTab::painted(const Camera::Stroke& stroke) const {
    return {source_.image->path, source_.page, stroke.erases ? -1 : label_, stroke.width, stroke.points};
}

Painting::State PaintTab::strokes_here() const {
    Painting::State state = painting_.state();
    std::erase_if(state.strokes, [this](const auto& stroke) { return !is_here(stroke); });
    if (!camera_.stroke.points.empty()) {
        state.strokes.push_back(painted(camera_.stroke));
    }
    return state;
}

/// A drag would never see a map if each of its steps replaced the work of the last.
void PaintTab::classify() {
    behind_ = runner.busy();
    if (behind_ || !isVisible() || scene_.layers.empty()) {
        return;
    }
    in_background(
        [scene = scene_, state = strokes_here(), canvas = overlay_->isChecked() ? canvas_ : nullptr](
            const Job& job) { return painted_exhibit(scene, state, canvas.get(), job); },
        [this](Exhibit exhibit) {
            if (canvas_) {
                hint_->setText(!has_map(exhibit) && overlay_->isChecked()
                                   ? "Drag over some of a class. Then choose another above."
                                   : "Paint over what is wrong. Shift erases.");
            }
            exhibit.scene.layers.back() = strokes_->isChecked() ? exhibit.scene.layers.back() : Layer();
            exhibit.title = source_.image->name_of_page(source_.page);
            card_->show_exhibit(std::move(exhibit), &camera_);
        });
}

}  // namespace scatterscope::ui
