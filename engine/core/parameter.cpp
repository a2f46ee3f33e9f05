#include "engine/core/parameter.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "engine/core/errors.h"
#include "engine/core/text.h"

namespace scatterscope {
namespace {

using Kind = Parameter::Kind;

template <class Number>
std::optional<Number> parse_in_range(const Parameter& parameter, std::string_view text) {
    const auto number = parse_number<Number>(text);
    const bool allowed = number && static_cast<double>(*number) >= parameter.minimum &&
                         static_cast<double>(*number) <= parameter.maximum;
    return allowed ? number : std::nullopt;
}

template <class Number>
Value parse_per_axis(const Parameter& parameter, std::string_view text) {
    std::vector<Number> numbers;
    for (const std::string_view piece : split(text, 'x')) {
        const auto number = parse_in_range<Number>(parameter, piece);
        if (!number) {
            return {};
        }
        numbers.push_back(*number);
    }
    return numbers;
}

Value parse_or_unset(const Parameter& parameter, std::string_view text) {
    switch (parameter.kind) {
        case Kind::Switch:
            return text == "true" || text == "false" ? Value(text == "true") : Value();
        case Kind::Integer:
        case Kind::Choice:
        case Kind::ChoiceOrInteger: {
            if (std::ranges::count(parameter.choices, text) > 0) {
                return std::string(text);
            }
            const auto number = parse_in_range<Index>(parameter, text);
            return number && parameter.kind != Kind::Choice ? Value(*number) : Value();
        }
        case Kind::Real: {
            const auto number = parse_in_range<double>(parameter, text);
            return number ? Value(*number) : Value();
        }
        case Kind::AxisSizes:
            return parse_per_axis<Index>(parameter, text);
        case Kind::AxisFactors:
        case Kind::Numbers:
            return parse_per_axis<double>(parameter, text);
        case Kind::Text:
            return std::string(text);
    }
    return {};
}

}  // namespace

Value parse_value(const Parameter& parameter, std::string_view text) {
    Value value = parse_or_unset(parameter, text);
    if (std::holds_alternative<std::monostate>(value)) {
        throw Refusal(fmt::format("{} must be {}, not '{}'", parameter.key, describe_range(parameter), text),
                      parameter.key);
    }
    return value;
}

std::string format_value(const Value& value) {
    return std::visit(
        []<class T>(const T& held) -> std::string {
            if constexpr (std::is_same_v<T, std::monostate>) {
                return {};
            } else if constexpr (std::is_same_v<T, Sizes> || std::is_same_v<T, Factors>) {
                return fmt::to_string(fmt::join(held, "x"));
            } else {
                return fmt::format("{}", held);
            }
        },
        value);
}

std::string describe_range(const Parameter& parameter) {
    const std::string bounds = fmt::format("from {} to {}", parameter.minimum, parameter.maximum);
    switch (parameter.kind) {
        case Kind::Switch:
            return "true or false";
        case Kind::Integer:
            return "a whole number " + bounds;
        case Kind::Real:
            return "a number " + bounds;
        case Kind::Choice:
            return list_alternatives(parameter.choices);
        case Kind::ChoiceOrInteger:
            return fmt::format("{}, or a whole number {}", fmt::join(parameter.choices, ", "), bounds);
        case Kind::AxisSizes:
            return "a whole number " + bounds + ", or one for each axis joined by x";
        case Kind::AxisFactors:
            return "a number " + bounds + ", or one for each axis joined by x";
        case Kind::Numbers:
            return "numbers " + bounds + ", joined by x";
        case Kind::Text:
            return "any text";
    }
    return {};
}

bool is_default(const Parameter& parameter, const Value& value) {
    const auto* const sizes = std::get_if<Sizes>(&value);
    if (sizes != nullptr && std::holds_alternative<Sizes>(parameter.default_value)) {
        return std::ranges::all_of(*sizes,
                                   [&](Index size) { return Value(Sizes{size}) == parameter.default_value; });
    }
    return value == parameter.default_value;
}

}  // namespace scatterscope
