#pragma once

#include <QPolygonF>
#include <QStringList>
#include <QUndoStack>

#include "engine/core/shape.h"

namespace scatterscope::ui {

/// The classes that the user paints, and their strokes on each image.
class Painting : public QObject {
    Q_OBJECT

public:
    static constexpr int most_classes = 11;

    struct Stroke {
        QString image;
        Index page = 0;
        int label = 0;  ///< −1 erases.
        double width = 1;
        QPolygonF points;
    };

    struct State {
        QStringList classes{"Class 1", "Class 2"};
        std::vector<Stroke> strokes;
    };

    explicit Painting(QUndoStack& history) : history_(history) {}

    [[nodiscard]] const State& state() const { return state_; }

    void restore(State state) {
        state_ = std::move(state);
        emit changed();
    }

    /// It can be undone like any edit of the settings.
    void edit(State state) { history_.push(new Edit(*this, std::move(state))); }

signals:
    void changed();

private:
    class Edit : public QUndoCommand {
    public:
        Edit(Painting& painting, State other) : painting_(painting), other_(std::move(other)) {}
        void redo() override { painting_.restore(std::exchange(other_, painting_.state_)); }
        void undo() override { redo(); }

    private:
        Painting& painting_;
        State other_;
    };

    QUndoStack& history_;
    State state_;
};

}  // namespace scatterscope::ui
