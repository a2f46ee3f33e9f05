#pragma once

#include <QObject>
#include <QUndoStack>
#include <functional>
#include <optional>
#include <vector>

#include "engine/features/reduction.h"
#include "engine/io/input_options.h"

namespace scatterscope::ui {

/// What the user has asked for: how to read files, the steps, and where to run them. Every edit can be
/// undone.
class Document : public QObject {
    Q_OBJECT

public:
    /// A step keeps its settings while it is switched off. They may be out of range, as typed.
    struct Entry {
        Step step;
        bool enabled = false;

        bool operator==(const Entry&) const = default;
    };

    struct State {
        std::vector<Entry> entries;
        std::string backend = "cpu";
        int device = 0;
        int threads = available_threads();

        /// To look at a picture on the way, the pipeline stops after this one.
        std::optional<Index> last_entry;

        InputOptions reading;
        Reduction reduction = Reduction::Log;  ///< Of a data set.

        bool operator==(const State&) const = default;
    };

    static constexpr Index largest_starting_side = 512;

    /// Has the given steps, and each other kind of step switched off. With none, it resizes and scatters. The
    /// first entry is always the input's resize. While that has neither a size nor a scale, its size is
    /// automatic.
    explicit Document(const std::vector<Step>& steps);

    [[nodiscard]] const State& state() const { return state_; }
    [[nodiscard]] const std::vector<Entry>& entries() const { return state_.entries; }

    /// The request that the command line would build. Throws `StepRefusal`, with the position of an entry.
    [[nodiscard]] Request request(const Shape& input, bool masked = false) const;

    /// The same for other images, of any size, which an automatic size must not reach.
    [[nodiscard]] Request request_for_folder() const { return request({}); }

    /// Whether the first entry's size is each image's `starting_size`, and not one that the user chose.
    [[nodiscard]] bool has_automatic_size() const;
    /// An image's own size, reduced if it is large.
    static Sizes starting_size(Index rows, Index columns);
    /// As its controls show it: an automatic size is that of the current image.
    [[nodiscard]] Entry shown_entry(Index position) const { return entry_for(position, image_); }
    /// Says so while an automatic size reduces the current image.
    [[nodiscard]] QString size_note() const;

    /// It is no edit, but where the user has opened a large image, the first entry is switched on by one,
    /// unless they have ever switched it off.
    void set_image(const Shape& shape, bool newly_opened);
    void set_automatic_size(bool automatic);
    void set_reading(const InputOptions& options);
    /// The words for a button that applies one value of a remedy. Empty if the window has no such setting.
    [[nodiscard]] static QString remedy_label(const std::string& key, const std::string& value);
    /// Sets a reading option, the reduction, or a key such as "scatter.tile".
    void apply(const std::string& key, const std::string& value);
    void set_entry(Index position, const Entry& entry);

    /// One key of the transform. With `amends`, it and the last edit are undone as one.
    void set_transform_key(const std::string& key, Value value, bool amends);
    void set_backend(const std::string& name, int device);
    void set_threads(int threads);
    void set_last_entry(std::optional<Index> position);

    /// Replaces every step, as one edit.
    void set_steps(const std::vector<Step>& steps);

    /// Switches the first resize off, and has scattering use tiles, as one edit.
    void use_full_resolution();
    void restore(State state);

    QUndoStack history;

signals:
    void edited(const scatterscope::ui::Document::State& before);
    /// Before `edited`, when the change did not come from a control, so that all must read it.
    void replaced();
    void image_changed();

private:
    class Edit;

    [[nodiscard]] Entry entry_for(Index position, const Shape& image) const;
    void edit(State state, bool from_control = true, bool amends = false);

    State state_;
    bool declined_resizing_ = false;
    Shape image_;  ///< Of the current one. Empty until there is one.
};

}  // namespace scatterscope::ui
