#include "ui/document/document.h"

#include <algorithm>

#include "engine/core/text.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

const StepDefinition* definition_of(const Document::Entry& entry) {
    return entry.step.definition;
}

/// Adds each missing kind of step in its usual place, switched off unless there were none at all.
Document::State completed(Document::State state) {
    std::vector<Document::Entry>& entries = state.entries;
    const bool fresh = entries.empty();
    auto next = entries.begin();
    for (const StepDefinition* definition : step_definitions()) {
        if (definition->role == StepRole::Rival) {
            continue;
        }
        auto found = std::ranges::find(entries, definition, definition_of);
        // A resize that comes later acts on maps, so it cannot stand for the input's.
        if (found == entries.end() || (definition->resizes && found != entries.begin())) {
            if (state.last_entry && *state.last_entry >= next - entries.begin()) {
                ++*state.last_entry;
            }
            const Step step{definition,
                            Settings::parse(definition->parameters, definition->starting_settings)};
            found = entries.insert(next,
                                   {step, fresh && (definition->resizes || step.traits().scatters_images())});
        }
        next = found + 1;
    }
    return state;
}

std::vector<Document::Entry> entries_for(const std::vector<Step>& steps) {
    Document::State state;
    for (const Step& step : steps) {
        state.entries.push_back({step, true});
    }
    return completed(std::move(state)).entries;
}

bool is_transform(const Document::Entry& entry) {
    return entry.enabled && entry.step.role() == StepRole::Transform;
}

bool is_large(const Shape& image) {
    return !image.empty() && std::max(image.end()[-2], image.back()) > Document::largest_starting_side;
}

/// Going through text checks each range, and drops whatever does not apply.
Step checked(const Step& step) {
    Step result{step.definition, Settings::parse(step.definition->parameters, step.settings.text())};
    for (const Parameter& parameter : step.definition->parameters) {
        if (!parameter.default_from.empty() && !step.settings.is_set(parameter.key)) {
            result.settings.set(parameter.key, {});  // So that it still follows the other key in a sweep.
        }
    }
    return result;
}

}  // namespace

class Document::Edit final : public QUndoCommand {
public:
    Edit(Document& document, State state, bool from_control, bool amends)
        : document_(document), other_(std::move(state)), from_control_(from_control), amends_(amends) {}

    void redo() override {
        std::swap(document_.state_, other_);
        document_.declined_resizing_ |=
            other_.entries.front().enabled && !document_.entries().front().enabled;
        if (!std::exchange(from_control_, false)) {
            emit document_.replaced();
        }
        emit document_.edited(other_);
    }
    void undo() override { redo(); }

    [[nodiscard]] int id() const override { return 0; }
    bool mergeWith(const QUndoCommand* next) override { return static_cast<const Edit*>(next)->amends_; }

private:
    Document& document_;
    State other_;
    bool from_control_;
    bool amends_;
};

Document::Document(const std::vector<Step>& steps) : state_{.entries = entries_for(steps)} {}

bool Document::has_automatic_size() const {
    const Settings& settings = entries().front().step.settings;
    return !settings.is_set("size") && !settings.is_set("scale");
}

Sizes Document::starting_size(Index rows, Index columns) {
    const Index longest = std::max({rows, columns, largest_starting_side});
    const auto reduced = [&](Index length) {
        return std::max<Index>((length * largest_starting_side + longest / 2) / longest, 1);
    };
    return {reduced(rows), reduced(columns)};
}

Document::Entry Document::entry_for(Index position, const Shape& image) const {
    Entry entry = entries()[position];
    if (position == 0 && has_automatic_size() && !image.empty()) {
        entry.step.settings.set("size", starting_size(image.end()[-2], image.back()));
    }
    return entry;
}

QString Document::size_note() const {
    return has_automatic_size() && entries().front().enabled && is_large(image_)
               ? QString("Opened smaller than its %1 × %2, for speed.")
                     .arg(image_.end()[-2])
                     .arg(image_.back())
               : QString();
}

Request Document::request(const Shape& input, bool masked) const {
    Request request{
        .backend = state_.backend, .threads = state_.threads, .device = state_.device, .masked = masked};
    for (Index position = 0;
         position < std::ssize(entries()) && position <= state_.last_entry.value_or(position); ++position) {
        const auto [step, enabled] = entry_for(position, input);
        if (!enabled || (position == 0 && input.empty() && has_automatic_size())) {
            continue;
        }
        try {
            request.steps.push_back(checked(step));
            if (!input.empty()) {
                trace(request.steps, input);
                require_maskable(request);
            }
        } catch (const StepRefusal& refusal) {
            // Its position does not count the entries that are switched off.
            throw StepRefusal(refusal.reason(), step, position);
        } catch (const Refusal& refusal) {
            throw StepRefusal(refusal, step, position);
        }
    }
    return request;
}

void Document::set_image(const Shape& shape, bool newly_opened) {
    image_ = shape;
    emit image_changed();
    if (State state = state_;
        newly_opened && !declined_resizing_ && is_large(shape) && !state.entries.front().enabled) {
        Entry& resize = state.entries.front();
        resize = {resize.step.with("size", {}).with("scale", {}).with("dims", Index{2}), true};
        edit(std::move(state), false);
    }
}

void Document::set_automatic_size(bool automatic) {
    State state = state_;
    Step& resize = state.entries.front().step;
    resize =
        automatic ? resize.with("size", {}).with("scale", {}).with("dims", Index{2}) : shown_entry(0).step;
    edit(std::move(state), false);
}

void Document::set_reading(const InputOptions& options) {
    State state = state_;
    state.reading = options;
    edit(std::move(state), false);
}

QString Document::remedy_label(const std::string& key, const std::string& value) {
    if (key == "reduce") {
        return value == "mean" ? "Take the means" : "Keep whole maps";
    }
    if (key == "axes") {
        const QStringList names{"batch", "channel", "depth", "height", "width"};
        QStringList words;
        std::ranges::transform(value, std::back_inserter(words),
                               [&](char letter) { return names.value(QString("bcdhw").indexOf(letter)); });
        return qt(value) + ": " + words.join(", ");
    }
    const std::size_t dot = key.find('.');
    const std::vector<Parameter>& parameters = dot == std::string::npos
                                                   ? reading_parameters()
                                                   : parse_step(key.substr(0, dot)).definition->parameters;
    const auto found = std::ranges::find(parameters, key.substr(dot + 1), &Parameter::key);
    if (found == parameters.end()) {
        return {};
    }
    return qt(found->kind == Parameter::Kind::Switch ? found->label : found->label + ": " + value);
}

void Document::apply(const std::string& key, const std::string& value) {
    State state = state_;
    if (key == "reduce") {
        state.reduction = value_named<Reduction>(value, reduction_names).value_or(state.reduction);
    } else if (key.find('.') == std::string::npos) {
        state.reading.set(key, value);
    }
    for (auto& [step, enabled] : state.entries) {
        if (const std::string prefix = step.definition->name + "."; enabled && key.starts_with(prefix)) {
            step.settings.set_text(key.substr(prefix.size()), value);
        }
    }
    edit(std::move(state), false);
}

void Document::set_entry(Index position, const Entry& entry) {
    State state = state_;
    Entry& own = state.entries[position] = entry;
    const Entry previous = shown_entry(position);
    const auto same = [&](const char* key) {
        return previous.step.settings.stored(key) == entry.step.settings.stored(key);
    };
    if (position == 0 && has_automatic_size() && same("size") && same("scale")) {
        own.step.settings.set("size", {});
    }
    if (previous.enabled != entry.enabled) {
        state.last_entry.reset();
    }
    // Every transform starts from the image, so ticking one unticks the others.
    bool others_changed = false;
    for (Entry& other : state.entries) {
        if (is_transform(entry) && !previous.enabled && is_transform(other) && &other != &own) {
            other.enabled = false;
            others_changed = true;
        }
    }
    edit(std::move(state), !others_changed);
}

void Document::set_transform_key(const std::string& key, Value value, bool amends) {
    State state = state_;
    if (const auto entry = std::ranges::find_if(state.entries, is_transform);
        entry != state.entries.end() && entry->step.traits().scatters_images()) {
        entry->step.settings.set(key, std::move(value));
        edit(std::move(state), false, amends);
    }
}

void Document::set_backend(const std::string& name, int device) {
    State state = state_;
    state.backend = name;
    state.device = device;
    edit(std::move(state));
}

void Document::set_threads(int threads) {
    State state = state_;
    state.threads = threads;
    edit(std::move(state));
}

void Document::set_last_entry(std::optional<Index> position) {
    State state = state_;
    state.last_entry = position;
    edit(std::move(state));
}

void Document::set_steps(const std::vector<Step>& steps) {
    State state = state_;
    state.entries = entries_for(steps);
    state.last_entry.reset();
    edit(std::move(state), false);
}

void Document::use_full_resolution() {
    State state = state_;
    state.entries.front().enabled = false;
    state.last_entry.reset();
    for (Entry& entry : state.entries) {
        if (const StepTraits traits = entry.step.traits(); traits.scatters_images() && !traits.tiled) {
            entry.step.settings.set("tile", "auto");
        }
    }
    edit(std::move(state), false);
}

void Document::restore(State state) {
    edit(completed(std::move(state)), false);
}

void Document::edit(State state, bool from_control, bool amends) {
    if (state != state_) {
        history.push(new Edit(*this, std::move(state), from_control, amends));
    }
}

}  // namespace scatterscope::ui
