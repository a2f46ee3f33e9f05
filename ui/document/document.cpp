#include "ui/document/document.h"

#include <algorithm>

#include <bit>
#include <cmath>
#include "engine/core/text.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

const StepDefinition* definition_of(const Document::Entry& entry) {
    return entry.step.definition;
}

Step starting_step(const StepDefinition& definition, bool for_signals) {
    const Step step{&definition, Settings::parse(definition.parameters, definition.starting_settings)};
    return for_signals && definition.resizes ? step.with("scale", Factors{0.5}) : step;
}

/// Adds each missing kind of step in its usual place, switched off unless there were none at all.
Document::Chain completed(Document::Chain chain, bool for_signals) {
    std::vector<Document::Entry>& entries = chain.entries;
    const auto suits = [for_signals](const StepDefinition* definition) {
        return definition->role != StepRole::Rival && definition->space_axes != (for_signals ? 2 : 1);
    };
    if (std::erase_if(entries, [&](const Document::Entry& entry) { return !suits(entry.step.definition); }) >
        0) {
        chain.last_entry.reset();
    }
    const bool fresh = entries.empty();
    auto next = entries.begin();
    for (const StepDefinition* definition : step_definitions()) {
        if (!suits(definition)) {
            continue;
        }
        auto found = std::ranges::find(entries, definition, definition_of);
        // A resize that comes later acts on maps, so it cannot stand for the input's.
        if (found == entries.end() || (definition->resizes && found != entries.begin())) {
            if (chain.last_entry && *chain.last_entry >= next - entries.begin()) {
                ++*chain.last_entry;
            }
            const Step step = starting_step(*definition, for_signals);
            const bool usual = definition->resizes ? !for_signals : step.traits().scatters();
            found = entries.insert(next, {step, fresh && usual});
        }
        next = found + 1;
    }
    for (auto& [step, enabled] : entries) {
        if (for_signals && std::ranges::count(step.definition->parameters, "dims", &Parameter::key) > 0) {
            step.settings.set("dims", Index{1});
        }
    }
    return chain;
}

Document::Chain chain_of(const std::vector<Step>& steps, bool for_signals) {
    Document::Chain chain;
    for (const Step& step : steps) {
        chain.entries.push_back({step, true});
    }
    return completed(std::move(chain), for_signals);
}

/// 1 if they take only signals, 2 if only images, and otherwise 0.
Index space_axes_of(const std::vector<Step>& steps) {
    const auto found =
        std::ranges::find_if(steps, [](const Step& step) { return step.definition->space_axes > 0; });
    return found != steps.end() ? found->definition->space_axes : 0;
}

bool is_transform(const Document::Entry& entry) {
    return entry.enabled && entry.step.role() == StepRole::Transform;
}

/// By its key, since other settings may be out of range as they are typed.
bool is_global(const Document::Entry& entry) {
    return entry.step.definition->space_axes == 1 &&
           entry.step.settings.stored("average") == Value(std::string("global"));
}

bool is_large(const Shape& image) {
    return image.size() > 3 && std::max(image.end()[-2], image.back()) > Document::largest_starting_side;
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
            other_.for_images.entries.front().enabled && !document_.state_.for_images.entries.front().enabled;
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

Document::Document(const std::vector<Step>& steps)
    : state_{.for_images = chain_of(space_axes_of(steps) != 1 ? steps : std::vector<Step>(), false),
             .for_signals = chain_of(space_axes_of(steps) != 2 ? steps : std::vector<Step>(), true),
             .automatic_octaves = space_axes_of(steps) != 1} {}

bool Document::has_automatic_size() const {
    const Settings& settings = state_.for_images.entries.front().step.settings;
    return !settings.is_set("size") && !settings.is_set("scale");
}

Sizes Document::starting_size(Index rows, Index columns) {
    const Index longest = std::max({rows, columns, largest_starting_side});
    const auto reduced = [&](Index length) {
        return std::max<Index>((length * largest_starting_side + longest / 2) / longest, 1);
    };
    return {reduced(rows), reduced(columns)};
}

Index Document::fitted_octaves(const Signature& signal) {
    constexpr double seconds_of_average = 0.03;
    constexpr Index usual = 8;
    const auto bits = static_cast<Index>(std::bit_width(static_cast<std::uint64_t>(signal.columns().length)));
    const Index for_rate = std::lround(std::log2(std::max(signal.sample_rate() * seconds_of_average, 1.0)));
    // From 8 frames to 65,536.
    return std::clamp<Index>(std::clamp(std::max(for_rate, usual), bits - 16, bits - 4), 1, 20);
}

Document::Entry Document::entry_for(const Chain& steps, Index position, const Shape& image,
                                    Index octaves) const {
    Entry entry = steps.entries[position];
    if (position == 0 && has_automatic_size() && image.size() > 3) {
        entry.step.settings.set("size", starting_size(image.end()[-2], image.back()));
    }
    if (state_.automatic_octaves && entry.step.definition->space_axes == 1) {
        // Without frames, slow swells show only through longer wavelets.
        entry.step.settings.set("J", std::min<Index>(octaves + (is_global(entry) ? 2 : 0), 20));
    }
    return entry;
}

Document::Entry Document::shown_entry(Index position) const {
    return entry_for(chain(), position, input_.shape(), fitted_octaves_);
}

QString Document::size_note() const {
    return has_automatic_size() && entries().front().enabled && is_large(input_.shape())
               ? QString("Opened smaller than its %1 × %2, for speed.")
                     .arg(input_.rows().length)
                     .arg(input_.columns().length)
               : QString();
}

Request Document::request(const Signature& input, bool masked) const {
    return request_of(input.is_signal() ? state_.for_signals : state_.for_images, input, fitted_octaves_,
                      masked);
}

Request Document::request_for_folder() const {
    return request_of(chain(), {}, fitted_octaves_, false);
}

Request Document::request_for_folder(const Signature& sample) const {
    return sample.is_signal() ? request_of(state_.for_signals, {}, fitted_octaves(sample), false)
                              : request_of(state_.for_images, {}, 0, false);
}

Request Document::request_of(const Chain& steps, const Signature& input, Index octaves, bool masked) const {
    Request request{
        .backend = state_.backend, .threads = state_.threads, .device = state_.device, .masked = masked};
    const bool lacks_size = input.axes.empty() && &steps == &state_.for_images && has_automatic_size();
    for (Index position = 0;
         position < std::ssize(steps.entries) && position <= steps.last_entry.value_or(position);
         ++position) {
        const auto [step, enabled] = entry_for(steps, position, input.shape(), octaves);
        if (!enabled || (position == 0 && lacks_size)) {
            continue;
        }
        try {
            request.steps.push_back(checked(step));
            if (!input.axes.empty()) {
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

void Document::set_input(const Signature& input, bool newly_opened) {
    if (std::exchange(input_, input).is_signal() != input.is_signal()) {
        emit replaced();
        emit kind_changed();
    }
    emit image_changed();
    State state = state_;
    if (Entry& resize = state.for_images.entries.front();
        newly_opened && !declined_resizing_ && is_large(input.shape()) && !resize.enabled) {
        resize = {resize.step.with("size", {}).with("scale", {}).with("dims", Index{2}), true};
        edit(std::move(state), false);
    }
}

bool Document::fit_to(const Signature& signal) {
    if (!signal.is_signal() || fitted_octaves(signal) == fitted_octaves_) {
        return false;
    }
    fitted_octaves_ = fitted_octaves(signal);
    emit image_changed();
    return state_.automatic_octaves;
}

void Document::set_automatic_size(bool automatic) {
    State state = state_;
    Step& resize = state.for_images.entries.front().step;
    resize =
        automatic ? resize.with("size", {}).with("scale", {}).with("dims", Index{2}) : shown_entry(0).step;
    edit(std::move(state), false);
}

void Document::set_automatic_octaves(bool automatic) {
    State state = state_;
    state.automatic_octaves = automatic;
    for (Index position = 0; Entry & entry : state.for_signals.entries) {
        entry = entry_for(state_.for_signals, position++, {}, fitted_octaves_);
    }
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
        const QStringList names{"batch", "channel", "depth", "height", "width", "time"};
        QStringList words;
        std::ranges::transform(value, std::back_inserter(words),
                               [&](char letter) { return names.value(QString("bcdhwt").indexOf(letter)); });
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
    for (auto& [step, enabled] : chain_in(state).entries) {
        if (const std::string prefix = step.definition->name + "."; enabled && key.starts_with(prefix)) {
            step.settings.set_text(key.substr(prefix.size()), value);
        }
    }
    edit(std::move(state), false);
}

void Document::set_entry(Index position, const Entry& entry) {
    State state = state_;
    Chain& steps = chain_in(state);
    Entry& own = steps.entries[position] = entry;
    const Entry previous = shown_entry(position);
    const auto same = [&](const char* key) {
        return previous.step.settings.stored(key) == entry.step.settings.stored(key);
    };
    if (position == 0 && !is_for_signals() && has_automatic_size() && same("size") && same("scale")) {
        own.step.settings.set("size", {});
    }
    if (entry.step.definition->space_axes == 1 && !same("J")) {
        state.automatic_octaves = false;
    }
    if (previous.enabled != entry.enabled) {
        steps.last_entry.reset();
    }
    // Every transform starts from the image, so ticking one unticks the others.
    bool others_changed = is_global(previous) != is_global(entry);
    for (Entry& other : steps.entries) {
        if (is_transform(entry) && !previous.enabled && is_transform(other) && &other != &own) {
            other.enabled = false;
            others_changed = true;
        }
    }
    edit(std::move(state), !others_changed);
}

void Document::switch_on(std::string_view name) {
    State state = state_;
    for (Chain* const steps : {&state.for_images, &state.for_signals}) {
        const auto found = std::ranges::find(steps->entries, name,
                                             [](const Entry& entry) { return entry.step.definition->name; });
        if (found == steps->entries.end() || found->enabled) {
            continue;
        }
        for (Entry& other : steps->entries) {
            other.enabled =
                other.enabled && (!is_transform(other) || found->step.role() != StepRole::Transform);
        }
        found->enabled = true;
        steps->last_entry.reset();
    }
    edit(std::move(state), false);
}

void Document::set_transform_key(const std::string& key, Value value, bool amends) {
    State state = state_;
    if (const auto entry = std::ranges::find_if(state.for_images.entries, is_transform);
        entry != state.for_images.entries.end() && entry->step.traits().scatters_images()) {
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
    chain_in(state).last_entry = position;
    edit(std::move(state));
}

void Document::set_steps(const std::vector<Step>& steps, bool automatic_octaves) {
    State state = state_;
    const Index axes = space_axes_of(steps);
    if (axes == 1 || (axes == 0 && is_for_signals())) {
        state.for_signals = chain_of(steps, true);
        state.automatic_octaves = automatic_octaves;
    } else {
        state.for_images = chain_of(steps, false);
    }
    edit(std::move(state), false);
}

void Document::use_full_resolution() {
    State state = state_;
    state.for_images.entries.front().enabled = false;
    state.for_images.last_entry.reset();
    for (Entry& entry : state.for_images.entries) {
        if (const StepTraits traits = entry.step.traits(); traits.scatters_images() && !traits.tiled) {
            entry.step.settings.set("tile", "auto");
        }
    }
    edit(std::move(state), false);
}

void Document::restore(State state) {
    state.for_images = completed(std::move(state.for_images), false);
    state.for_signals = completed(std::move(state.for_signals), true);
    edit(std::move(state), false);
}

void Document::edit(State state, bool from_control, bool amends) {
    if (state != state_) {
        history.push(new Edit(*this, std::move(state), from_control, amends));
    }
}

}  // namespace scatterscope::ui
