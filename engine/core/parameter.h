#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

#include "engine/core/shape.h"

namespace scatterscope {

class Settings;

/// One number for each axis, rows before columns, or a single number for all of them.
using Sizes = std::vector<Index>;
using Factors = std::vector<double>;

/// `std::monostate` is a parameter that was left unset.
using Value = std::variant<std::monostate, bool, Index, double, std::string, Sizes, Factors>;

/// The one declaration of a setting. The parser, the help text, JSON and the window's controls follow it.
struct Parameter {
    enum class Kind : std::uint8_t {
        Switch,
        Integer,
        Real,
        Choice,
        ChoiceOrInteger,
        AxisSizes,
        AxisFactors,
        Numbers,
        Text
    };

    struct Condition {
        std::string wording;  ///< Completes "applies only ...".
        std::function<bool(const Settings&)> holds;
    };

    std::string key;
    std::string label;
    std::string help;
    Kind kind = Kind::Switch;
    Value default_value;
    std::string default_from;  ///< The key whose value stands in while this one is unset.
    double minimum = 0;
    double maximum = 0;
    std::vector<std::string> choices;  ///< For a text, they are only suggestions.
    Condition applies;                 ///< Always, when empty.
    bool advanced = false;             ///< The window keeps it folded away at first.
};

/// `rest`, with the words that every parameter has.
inline Parameter declare(const char* key, const char* label, const char* help, Parameter rest) {
    std::tie(rest.key, rest.label, rest.help) = std::tie(key, label, help);
    return rest;
}

/// Refuses, naming the key and its range, unless `text` is an allowed value.
Value parse_value(const Parameter& parameter, std::string_view text);
std::string format_value(const Value& value);

/// As in "a whole number from 1 to 16".
std::string describe_range(const Parameter& parameter);

/// Whether `value` means the same as the default; "1x1" does when the default is "1".
bool is_default(const Parameter& parameter, const Value& value);

}  // namespace scatterscope
