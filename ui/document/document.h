#pragma once

#include <QObject>
#include <QUndoStack>
#include <functional>
#include <optional>
#include <vector>

#include "engine/features/reduction.h"
#include "engine/io/input_options.h"
#include "ui/document/input_kind.h"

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

    /// The steps for one kind of input.
    struct Chain {
        std::vector<Entry> entries;
        /// To look at a picture on the way, the pipeline stops after this one.
        std::optional<Index> last_entry;
        bool automatic_scales = true;  ///< Whether J is fitted to the input. It never is for images.

        bool operator==(const Chain&) const = default;
    };

    struct State {
        ForEachKind<Chain> chains;
        std::string backend = "cpu";
        int device = 0;
        int threads = available_threads();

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
    /// Of the current input. It has no axes until there is one.
    [[nodiscard]] const Signature& input() const { return input_; }
    [[nodiscard]] InputKind kind() const { return kind_of(input_); }
    /// The steps for the current input. Those for the other kinds keep their settings meanwhile.
    [[nodiscard]] const Chain& chain() const { return state_.chains[kind()]; }
    [[nodiscard]] const std::vector<Entry>& entries() const { return chain().entries; }

    /// The request that the command line would build. Throws `StepRefusal`, with the position of an entry.
    [[nodiscard]] Request request(const Signature& input, bool masked = false) const;

    /// The same for other images, of any size, which an automatic size must not reach.
    [[nodiscard]] Request request_for_folder() const;
    /// For a folder that `sample` stands for, which may be of another kind.
    [[nodiscard]] Request request_for_folder(const Signature& sample) const;

    /// Whether the size for images is each image's `starting_size`, and not one that the user chose.
    [[nodiscard]] bool has_automatic_size() const;
    /// An image's own size, reduced if it is large.
    static Sizes starting_size(Index rows, Index columns);
    /// J for a signal: an average over about 30 ms of sound, with neither too few frames nor too many.
    static Index fitted_octaves(const Signature& signal);
    /// J for a volume: the widest wavelet's width is an eighth of the shortest side, up to 16 voxels.
    static Index fitted_scales(const Shape& sides);
    /// Whether its J can be automatic.
    static bool can_fit_scales(const Step& step);
    /// As its controls show it, with any automatic size or J filled in.
    [[nodiscard]] Entry shown_entry(Index position) const;
    /// Says so while an automatic size reduces the current image.
    [[nodiscard]] QString size_note() const;

    /// It is no edit, but where the user has opened a large image, the first entry is switched on by one,
    /// unless they have ever switched it off.
    void set_input(const Signature& input, bool newly_opened);
    /// Nor is this an edit. An automatic J follows this input. Returns whether that changes the steps.
    bool fit_to(const Signature& sample);
    void set_automatic_size(bool automatic);
    void set_automatic_scales(bool automatic);
    void set_reading(const InputOptions& options);
    /// The words for a button that applies one value of a remedy. Empty if the window has no such setting.
    [[nodiscard]] static QString remedy_label(const std::string& key, const std::string& value);
    /// Sets a reading option, the reduction, or a key such as "scatter.tile".
    void apply(const std::string& key, const std::string& value);
    void set_entry(Index position, const Entry& entry);
    /// The step of this name, for whichever kind of input has one.
    void switch_on(std::string_view name);

    /// One key of the transform. With `amends`, it and the last edit are undone as one.
    void set_transform_key(const std::string& key, Value value, bool amends);
    void set_backend(const std::string& name, int device);
    void set_threads(int threads);
    void set_last_entry(std::optional<Index> position);

    /// Replaces every step for the kind of input that they take, as one edit.
    void set_steps(const std::vector<Step>& steps, bool automatic_scales = false);

    /// Switches the first resize off, and has scattering use tiles, as one edit.
    void use_full_resolution();
    void restore(State state);

    QUndoStack history;

signals:
    void edited(const scatterscope::ui::Document::State& before);
    /// Before `edited`, when the change did not come from a control, so that all must read it.
    void replaced();
    void image_changed();
    /// After `replaced`, when an input of another kind has become the current one.
    void kind_changed();

private:
    class Edit;

    /// With J fitted to `sample`, and an automatic size to `image` if there is one.
    [[nodiscard]] std::vector<Entry> fitted(const Chain& steps, const Signature& sample,
                                            const Shape& image = {}) const;
    /// Only checks the steps against an `input` that has axes.
    [[nodiscard]] Request request_of(InputKind kind, const Signature& sample, const Signature& input = {},
                                     bool masked = false) const;
    void edit(State state, bool from_control = true, bool amends = false);

    State state_;
    bool declined_resizing_ = false;
    Signature input_;
    ForEachKind<Signature> fitted_to_;
};

}  // namespace scatterscope::ui
