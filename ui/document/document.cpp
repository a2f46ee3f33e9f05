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

Step starting_step(const StepDefinition& definition, InputKind kind) {
    Step step{&definition, Settings::parse(definition.parameters, definition.starting_settings)};
    if (kind != InputKind::Image && has_dims(step)) {
        step.settings.set("dims", space_axes_of(kind));
    }
    return kind != InputKind::Image && definition.resizes ? step.with("scale", Factors{0.5}) : step;
}

/// The steps that take this kind, in their usual order.
std::vector<const StepDefinition*> definitions_for(InputKind kind) {
    std::vector<const StepDefinition*> suited;
    for (const StepDefinition* const each : step_definitions()) {
        // The scattering of a volume leaves nothing to pool.
        const bool comes_early = kind == InputKind::Volume && each->role == StepRole::Geometry;
        if (each->role != StepRole::Rival &&
            (each->space_axes == 0 || each->space_axes == space_axes_of(kind))) {
            suited.insert(comes_early ? std::ranges::find(suited, StepRole::Transform, &StepDefinition::role)
                                      : suited.end(),
                          each);
        }
    }
    return suited;
}

/// Adds each missing kind of step in its usual place, switched off unless there were none at all.
Document::Chain completed(Document::Chain chain, InputKind kind) {
    std::vector<Document::Entry>& entries = chain.entries;
    const std::vector<const StepDefinition*> suited = definitions_for(kind);
    const auto is_unsuited = [&](const Document::Entry& entry) {
        return std::ranges::count(suited, entry.step.definition) == 0;
    };
    if (std::erase_if(entries, is_unsuited) > 0) {
        chain.last_entry.reset();
    }
    const bool fresh = entries.empty();
    auto next = entries.begin();
    for (const StepDefinition* definition : suited) {
        auto found = std::ranges::find(entries, definition, definition_of);
        // A resize that comes later acts on maps, so it cannot stand for the input's.
        if (found == entries.end() || (definition->resizes && found != entries.begin())) {
            if (chain.last_entry && *chain.last_entry >= next - entries.begin()) {
                ++*chain.last_entry;
            }
            const Step step = starting_step(*definition, kind);
            const bool usual = definition->resizes ? kind == InputKind::Image : step.traits().scatters();
            found = entries.insert(next, {step, fresh && usual});
        }
        next = found + 1;
    }
    for (auto& [step, enabled] : entries) {
        if (kind == InputKind::Signal && has_dims(step)) {
            step.settings.set("dims", Index{1});
        }
    }
    return chain;
}

Document::Chain chain_of(const std::vector<Step>& steps, InputKind kind, bool automatic_scales) {
    Document::Chain chain{.automatic_scales =
                              automatic_scales || std::ranges::none_of(steps, Document::can_fit_scales)};
    for (const Step& step : steps) {
        chain.entries.push_back({step, true});
    }
    return completed(std::move(chain), kind);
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
    return image.size() == 4 && std::max(image.end()[-2], image.back()) > Document::largest_starting_side;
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

/// What the ticked ones make of a volume's sides. One that is refused is passed over, and reported elsewhere.
Shape sides_after(std::span<const Document::Entry> entries, Signature volume) {
    for (const auto& [step, enabled] : entries) {
        try {
            volume = enabled ? trace({checked(step)}, volume).back() : volume;
        } catch (const Refusal&) {
            continue;
        }
    }
    return volume.lengths(Axis::Role::Space);
}

}  // namespace

class Document::Edit final : public QUndoCommand {
public:
    Edit(Document& document, State state, bool from_control, bool amends)
        : document_(document), other_(std::move(state)), from_control_(from_control), amends_(amends) {}

    void redo() override {
        std::swap(document_.state_, other_);
        document_.declined_resizing_ |= other_.chains.image.entries.front().enabled &&
                                        !document_.state_.chains.image.entries.front().enabled;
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

Document::Document(const std::vector<Step>& steps) {
    for (const InputKind kind : input_kinds) {
        state_.chains[kind] =
            chain_of(kind_taken_by(steps).value_or(kind) == kind ? steps : std::vector<Step>(), kind, false);
    }
}

bool Document::has_automatic_size() const {
    const Settings& settings = state_.chains.image.entries.front().step.settings;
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

Index Document::fitted_scales(const Shape& sides) {
    const auto most =
        static_cast<Index>(std::bit_width(static_cast<std::uint64_t>(std::ranges::min(sides)))) - 1;
    return std::clamp<Index>(most - 3, std::min<Index>(most, 1), 4);  // Order 2 needs two scales.
}

bool Document::can_fit_scales(const Step& step) {
    const Index axes = step.definition->space_axes;
    return axes == space_axes_of(InputKind::Signal) || axes == space_axes_of(InputKind::Volume);
}

std::vector<Document::Entry> Document::fitted(const Chain& steps, const Signature& sample,
                                              const Shape& image) const {
    std::vector<Entry> entries = steps.entries;
    if (has_automatic_size() && image.size() == 4) {
        entries.front().step.settings.set("size", starting_size(image.end()[-2], image.back()));
    }
    for (auto entry = entries.begin(); steps.automatic_scales && entry != entries.end(); ++entry) {
        if (can_fit_scales(entry->step) && sample.is_signal()) {
            // Without frames, slow swells show only through longer wavelets.
            entry->step.settings.set(
                "J", std::min<Index>(fitted_octaves(sample) + (is_global(*entry) ? 2 : 0), 20));
        } else if (can_fit_scales(entry->step) && sample.is_volume()) {
            entry->step.settings.set("J", fitted_scales(sides_after({entries.begin(), entry}, sample)));
        }
    }
    return entries;
}

Document::Entry Document::shown_entry(Index position) const {
    return fitted(chain(), fitted_to_[kind()], input_.shape())[position];
}

QString Document::size_note() const {
    return has_automatic_size() && entries().front().enabled && is_large(input_.shape())
               ? QString("Opened smaller than its %1 × %2, for speed.")
                     .arg(input_.rows().length)
                     .arg(input_.columns().length)
               : QString();
}

Request Document::request(const Signature& input, bool masked) const {
    return request_of(kind_of(input), fitted_to_[kind_of(input)], input, masked);
}

Request Document::request_for_folder() const {
    return request_of(kind(), fitted_to_[kind()]);
}

Request Document::request_for_folder(const Signature& sample) const {
    return request_of(kind_of(sample), sample);
}

Request Document::request_of(InputKind kind, const Signature& sample, const Signature& input,
                             bool masked) const {
    Request request{
        .backend = state_.backend, .threads = state_.threads, .device = state_.device, .masked = masked};
    const Chain& steps = state_.chains[kind];
    const std::vector<Entry> entries = fitted(steps, sample, input.shape());
    const bool lacks_size = input.axes.empty() && kind == InputKind::Image && has_automatic_size();
    for (Index position = 0;
         position < std::ssize(entries) && position <= steps.last_entry.value_or(position); ++position) {
        const auto& [step, enabled] = entries[position];
        if (!enabled || (position == 0 && lacks_size)) {
            continue;
        }
        try {
            if (step.role() == StepRole::Geometry && transform_of(request.steps).scatters_volumes) {
                throw Refusal("scattering leaves one number of each path, so this step must come before it");
            }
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
    if (kind_of(std::exchange(input_, input)) != kind_of(input)) {
        emit replaced();
        emit kind_changed();
    }
    emit image_changed();
    State state = state_;
    if (Entry& resize = state.chains.image.entries.front();
        newly_opened && !declined_resizing_ && is_large(input.shape()) && !resize.enabled) {
        resize = {resize.step.with("size", {}).with("scale", {}).with("dims", Index{2}), true};
        edit(std::move(state), false);
    }
}

bool Document::fit_to(const Signature& sample) {
    const Chain& steps = state_.chains[kind_of(sample)];
    if (fitted(steps, std::exchange(fitted_to_[kind_of(sample)], sample)) == fitted(steps, sample)) {
        return false;
    }
    emit image_changed();
    return true;
}

void Document::set_automatic_size(bool automatic) {
    State state = state_;
    Step& resize = state.chains.image.entries.front().step;
    resize =
        automatic ? resize.with("size", {}).with("scale", {}).with("dims", Index{2}) : shown_entry(0).step;
    edit(std::move(state), false);
}

void Document::set_automatic_scales(bool automatic) {
    State state = state_;
    state.chains[kind()] = {fitted(chain(), fitted_to_[kind()]), chain().last_entry, automatic};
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
    for (auto& [step, enabled] : state.chains[kind()].entries) {
        if (const std::string prefix = step.definition->name + "."; enabled && key.starts_with(prefix)) {
            step.settings.set_text(key.substr(prefix.size()), value);
        }
    }
    edit(std::move(state), false);
}

void Document::set_entry(Index position, const Entry& entry) {
    State state = state_;
    Chain& steps = state.chains[kind()];
    Entry& own = steps.entries[position] = entry;
    const Entry previous = shown_entry(position);
    const auto same = [&](const char* key) {
        return previous.step.settings.stored(key) == entry.step.settings.stored(key);
    };
    if (position == 0 && kind() == InputKind::Image && has_automatic_size() && same("size") &&
        same("scale")) {
        own.step.settings.set("size", {});
    }
    if (can_fit_scales(entry.step) && !same("J")) {
        steps.automatic_scales = false;
    }
    if (previous.enabled != entry.enabled) {
        steps.last_entry.reset();
    }
    // An automatic J may follow this edit.
    const auto scales_in = [this](const Chain& each) {
        const std::vector<Entry> all = fitted(each, fitted_to_[kind()]);
        const auto found = std::ranges::find_if(all, can_fit_scales, &Entry::step);
        return found != all.end() ? found->step.settings.stored("J") : Value();
    };
    bool others_changed = steps.automatic_scales && scales_in(steps) != scales_in(chain());
    // Every transform starts from the image, so ticking one unticks the others.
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
    for (const InputKind each : input_kinds) {
        Chain* const steps = &state.chains[each];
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
    if (const auto entry = std::ranges::find_if(state.chains.image.entries, is_transform);
        entry != state.chains.image.entries.end() && entry->step.traits().scatters_images()) {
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
    state.chains[kind()].last_entry = position;
    edit(std::move(state));
}

void Document::set_steps(const std::vector<Step>& steps, bool automatic_scales) {
    State state = state_;
    const InputKind taken = kind_taken_by(steps).value_or(kind());
    state.chains[taken] = chain_of(steps, taken, automatic_scales);
    edit(std::move(state), false);
}

void Document::use_full_resolution() {
    State state = state_;
    state.chains.image.entries.front().enabled = false;
    state.chains.image.last_entry.reset();
    for (Entry& entry : state.chains.image.entries) {
        if (const StepTraits traits = entry.step.traits(); traits.scatters_images() && !traits.tiled) {
            entry.step.settings.set("tile", "auto");
        }
    }
    edit(std::move(state), false);
}

void Document::restore(State state) {
    for (const InputKind each : input_kinds) {
        state.chains[each] = completed(std::move(state.chains[each]), each);
    }
    edit(std::move(state), false);
}

void Document::edit(State state, bool from_control, bool amends) {
    if (state != state_) {
        history.push(new Edit(*this, std::move(state), from_control, amends));
    }
}

}  // namespace scatterscope::ui
