#pragma once

#include <QGridLayout>

#include "engine/profile/benchmark.h"
#include "ui/controls/common_widgets.h"

namespace scatterscope::ui {

/// Any number of keys, each with its values. It is empty until `adder` has added one.
class SweepEditor : public QWidget {
    Q_OBJECT

public:
    SweepEditor();

    /// A list of the keys, for the form to place.
    [[nodiscard]] QComboBox* adder() const { return adder_; }

    /// Offers the keys of these steps, and drops the sweeps of any others.
    void offer(const std::vector<Step>& steps, InputKind kind);
    void clear();

    /// "size" is what the first step after any resize works on, so it may have to edit that resize. Throws
    /// `Refusal`.
    void add_to(Benchmark& benchmark) const;

signals:
    void edited();
    void submitted();

private:
    void add(int item);
    void drop(QWidget* row);
    void lay_out();

    QComboBox* adder_ = make_choice(
        "add_sweep", "Time several values of a setting. With more sweeps, every combination is timed.");
    QGridLayout* grid_ = new QGridLayout(this);
    QList<QWidget*> rows_;
    InputKind kind_ = InputKind::Image;
};

}  // namespace scatterscope::ui
