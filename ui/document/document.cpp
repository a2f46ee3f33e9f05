#include "ui/document/document.h"

#include <algorithm>

#include "engine/steps/covariance/covariance_step.h"
#include "engine/steps/resize/resize_step.h"
#include "engine/steps/scatter/scatter_step.h"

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
        if (is_baseline(*definition)) {
            continue;
        }
        auto found = std::ranges::find(entries, definition, definition_of);
        // A resize that comes later acts on maps, so it cannot stand for the input's.
        if (found == entries.end() || (definition == &resize_step() && found != entries.begin())) {
            if (state.last_entry && *state.last_entry >= next - entries.begin()) {
                ++*state.last_entry;
            }
            const bool enabled = fresh && (definition == &resize_step() || definition == &scatter_step());
            found = entries.insert(
                next, {{definition, Settings::parse(definition->parameters, definition->starting_settings)},
                       enabled});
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

Document::Document(const std::vector<Step>& steps)
    : state_{.entries = entries_for(steps), .size_chosen = starts_with_resize(steps)},
      keeps_next_size_(starts_with_resize(steps)) {}

Sizes Document::starting_size(Index rows, Index columns) {
    const Index longest = std::max({rows, columns, largest_starting_side});
    const auto reduced = [&](Index length) {
        return std::max<Index>((length * largest_starting_side + longest / 2) / longest, 1);
    };
    return {reduced(rows), reduced(columns)};
}

Request Document::request(const Shape& input, bool masked) const {
    return checked_request(masked, [&](const Request& so_far) {
        trace(so_far.steps, input);
        require_maskable(so_far);
    });
}

Request Document::checked_request(bool masked, const std::function<void(const Request&)>& check) const {
    Request request{
        .backend = state_.backend, .threads = state_.threads, .device = state_.device, .masked = masked};
    for (Index position = 0;
         position < std::ssize(entries()) && position <= state_.last_entry.value_or(position); ++position) {
        const auto& [step, enabled] = entries()[position];
        if (!enabled) {
            continue;
        }
        try {
            request.steps.push_back(checked(step));
            check(request);
        } catch (const StepRefusal& refusal) {
            // Its position does not count the entries that are switched off.
            throw StepRefusal(Refusal(refusal.reason(), refusal.key()), step, position);
        } catch (const Refusal& refusal) {
            throw StepRefusal(refusal, step, position);
        }
    }
    return request;
}

Request Document::request_for_folder() const {
    Request for_folder = checked_request(false, [](const Request& /*so_far*/) {});
    if (sizes_automatically()) {
        for_folder.steps.erase(for_folder.steps.begin());
    }
    return for_folder;
}

void Document::set_entry(Index position, const Entry& entry) {
    State state = state_;
    const Entry previous = std::exchange(state.entries[position], entry);
    const auto changed = [&](const char* key) {
        return previous.step.settings.stored(key) != entry.step.settings.stored(key);
    };
    if (position == 0 && (changed("size") || changed("scale"))) {
        state.size_chosen = true;
    }
    if (previous.enabled != entry.enabled) {
        state.last_entry.reset();
    }
    // Scattering and the covariance both start from the image, so ticking one unticks the other.
    const auto transforms = [](const Entry& each) {
        return each.enabled &&
               (each.step.definition == &scatter_step() || each.step.definition == &covariance_step());
    };
    bool others_changed = false;
    for (Entry& other : state.entries) {
        if (transforms(entry) && !previous.enabled && transforms(other) &&
            other.step.definition != entry.step.definition) {
            other.enabled = false;
            others_changed = true;
        }
    }
    edit(std::move(state), !others_changed);
}

void Document::set_key(const StepDefinition& kind, const std::string& key, Value value, bool amends) {
    State state = state_;
    const auto entry = std::ranges::find_if(
        state.entries, [&](const Entry& each) { return each.enabled && each.step.definition == &kind; });
    if (entry == state.entries.end() || entry->step.settings.stored(key) == value) {
        return;
    }
    entry->step.settings.set(key, std::move(value));
    const std::size_t kept = past_.size() + (amends && can_undo() ? 0 : 1);
    edit(std::move(state), false);
    past_.resize(kept);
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
    state.size_chosen = starts_with_resize(steps);
    edit(std::move(state), false);
}

void Document::use_full_resolution() {
    State state = state_;
    state.entries.front().enabled = false;
    state.last_entry.reset();
    for (Entry& entry : state.entries) {
        if (entry.step.definition == &scatter_step() && !asks_for_tiles(entry.step)) {
            entry.step.settings.set("tile", "auto");
        }
    }
    edit(std::move(state), false);
}

void Document::restore(State state) {
    keeps_next_size_ = true;
    edit(completed(std::move(state)), false);
}

void Document::edit(State state, bool from_control) {
    if (state == state_) {
        return;
    }
    past_.push_back(std::exchange(state_, std::move(state)));
    future_.clear();
    if (!from_control) {
        emit replaced();
    }
    emit edited();
}

void Document::travel(std::vector<State>& from, std::vector<State>& to) {
    if (from.empty()) {
        return;
    }
    to.push_back(std::exchange(state_, std::move(from.back())));
    from.pop_back();
    emit replaced();
    emit edited();
}

void Document::fit_size_to(Index rows, Index columns) {
    auto& [resize, enabled] = state_.entries.front();
    Settings& settings = resize.settings;
    const bool large = std::max(rows, columns) > largest_starting_side;
    const auto* const size = std::get_if<Sizes>(&settings.value("size"));
    if (!state_.size_chosen) {
        state_.size_chosen = size == nullptr || *size != starting_size(rows, columns);
    }
    const bool small_choice =
        *state_.size_chosen && enabled && size != nullptr && std::ranges::max(*size) <= largest_starting_side;
    const bool scaled_and_small = settings.is_set("scale") && !large;
    QString note;
    if (!std::exchange(keeps_next_size_, false) && !small_choice && !scaled_and_small) {
        state_.size_chosen = false;
        settings.set("size", starting_size(rows, columns));
        settings.set("scale", {});
        settings.set("dims", Index{2});
        if (large) {
            enabled = true;
            note = QString("Opened smaller than its %1 × %2, for speed.").arg(rows).arg(columns);
        }
    }
    emit size_fitted(note);
}

}  // namespace scatterscope::ui
