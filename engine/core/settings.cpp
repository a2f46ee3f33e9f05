#include "engine/core/settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "engine/core/errors.h"
#include "engine/core/text.h"

namespace scatterscope {

Settings::Settings(const std::vector<Parameter>& parameters) : parameters_(&parameters) {
    for (const Parameter& parameter : parameters) {
        values_.push_back(parameter.default_value);
    }
}

Settings Settings::parse(const std::vector<Parameter>& parameters, std::string_view text) {
    Settings settings(parameters);
    std::set<std::string_view> seen;
    for (const std::string_view assignment : split(text, ',')) {
        if (assignment.empty()) {
            continue;
        }
        const std::size_t equals = assignment.find('=');
        const std::string_view key = trim(assignment.substr(0, equals));
        if (parse_number<double>(assignment)) {
            throw Refusal(fmt::format(
                "'{}' has no key; numbers for several axes are joined by x, as in 224x160", assignment));
        }
        const Parameter& parameter = parameters[settings.position(key)];
        if (equals == std::string_view::npos) {
            throw Refusal(
                fmt::format("{0} has no value; write {0}=VALUE, with {1}", key, describe_range(parameter)));
        }
        if (!seen.insert(key).second) {
            throw Refusal(fmt::format("{} is given twice; keep one", key));
        }
        settings.set_text(key, trim(assignment.substr(equals + 1)));
    }
    for (const Parameter& parameter : parameters) {
        if (!settings.applies(parameter.key) && !is_default(parameter, settings.stored(parameter.key))) {
            throw Refusal(fmt::format("{} applies only {}", parameter.key, parameter.applies.wording),
                          parameter.key);
        }
    }
    return settings;
}

std::string Settings::text() const {
    std::vector<std::string> assignments;
    for (const Parameter& parameter : *parameters_) {
        const std::string written = format_value(value(parameter.key));
        if (applies(parameter.key) && !written.empty()) {
            assignments.push_back(parameter.key + "=" + written);
        }
    }
    return fmt::to_string(fmt::join(assignments, ","));
}

void Settings::set(std::string_view key, Value value) {
    values_[position(key)] = std::move(value);
}

const Value& Settings::stored(std::string_view key) const {
    return values_[position(key)];
}

bool Settings::is_set(std::string_view key) const {
    return !std::holds_alternative<std::monostate>(stored(key));
}

bool Settings::applies(std::string_view key) const {
    const auto& holds = (*parameters_)[position(key)].applies.holds;
    return !holds || holds(*this);
}

const Value& Settings::value(std::string_view key) const {
    const Parameter& parameter = (*parameters_)[position(key)];
    if (!applies(key)) {
        return parameter.default_value;
    }
    return stored(is_set(key) || parameter.default_from.empty() ? key : parameter.default_from);
}

std::size_t Settings::position(std::string_view key) const {
    const auto found = std::ranges::find(*parameters_, key, &Parameter::key);
    if (found == parameters_->end()) {
        std::vector<std::string> keys;
        std::ranges::transform(*parameters_, std::back_inserter(keys), &Parameter::key);
        throw Refusal(fmt::format("there is no key '{}'; use {}", key,
                                  keys.empty() ? "none" : list_alternatives(keys)));
    }
    return found - parameters_->begin();
}

void Settings::require_count(std::string_view key, Index count, Index axes) {
    if (count != axes) {
        throw Refusal(fmt::format("{} has {} numbers, but dims is {}; give one number, or one for each axis",
                                  key, count, axes),
                      std::string(key));
    }
}

}  // namespace scatterscope
