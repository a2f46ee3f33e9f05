#pragma once

#include <QObject>
#include <functional>
#include <optional>
#include <vector>

#include "engine/pipeline/request.h"

namespace scatterscope::ui {

/// What the user has asked for: the steps, and where to run them. Every edit can be undone.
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

        /// Whether the user set the first resize's size, and not `fit_size_to`. A saved document may not say.
        std::optional<bool> size_chosen;

        bool operator==(const State&) const = default;
    };

    static constexpr Index largest_starting_side = 512;

    /// Has the given steps, and each other kind of step switched off. With none, it resizes and scatters. The
    /// first entry is always the input's resize.
    explicit Document(const std::vector<Step>& steps);

    [[nodiscard]] const State& state() const { return state_; }
    [[nodiscard]] const std::vector<Entry>& entries() const { return state_.entries; }

    /// The request that the command line would build. Throws `StepRefusal`, with the position of an entry.
    [[nodiscard]] Request request(const Shape& input, bool masked = false) const;

    /// The same for other images, of any size, which a size that was only fitted to this one must not reach.
    [[nodiscard]] Request request_for_folder() const;

    /// Whether each image is resized to its `starting_size`, and not to one that the user chose.
    [[nodiscard]] bool sizes_automatically() const {
        return entries().front().enabled && state_.size_chosen == false;
    }
    static Sizes starting_size(Index rows, Index columns);

    void set_entry(Index position, const Entry& entry);

    /// One key of the first step of that kind which is on. With `amends`, it and the last edit are undone as
    /// one.
    void set_key(const StepDefinition& kind, const std::string& key, Value value, bool amends);

    void set_backend(const std::string& name, int device);
    void set_threads(int threads);
    void set_last_entry(std::optional<Index> position);

    /// Replaces every step, as one edit.
    void set_steps(const std::vector<Step>& steps);

    /// For a saved document, whose size must not be fitted to the image that opens with it.
    void restore(State state);

    [[nodiscard]] bool can_undo() const { return !past_.empty(); }
    [[nodiscard]] bool can_redo() const { return !future_.empty(); }
    void undo() { travel(past_, future_); }
    void redo() { travel(future_, past_); }

    /// Sets M × N for a new image: its own size, reduced if it is large. A small size that the user chose
    /// stays. The caller is about to compute, so this emits `size_fitted` and not `edited`.
    void fit_size_to(Index rows, Index columns);

    /// Switches the first resize off, and has scattering use tiles, as one edit.
    void use_full_resolution();

    /// The next image starts at its own size, whatever the user chose for this one.
    void forget_chosen_size() { state_.size_chosen = false; }

signals:
    void edited();

    /// Before `edited`, when the change did not come from a control, so that all must read it.
    void replaced();

    /// Of the first entry. `note` says if the image was reduced.
    void size_fitted(const QString& note);

private:
    [[nodiscard]] Request checked_request(bool masked,
                                          const std::function<void(const Request&)>& check) const;
    void edit(State state, bool from_control = true);
    void travel(std::vector<State>& from, std::vector<State>& to);

    State state_;
    std::vector<State> past_;
    std::vector<State> future_;
    bool keeps_next_size_ = false;  ///< It was given for the image that is about to open.
};

}  // namespace scatterscope::ui
