#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/core/parameter.h"

namespace scatterscope {

/// A value for each parameter of a list, which must outlive it.
class Settings {
public:
    /// Starts with every default.
    explicit Settings(const std::vector<Parameter>& parameters);

    /// Reads "key=value,...". Refuses a key that is unknown, repeated, or set where it does not apply.
    static Settings parse(const std::vector<Parameter>& parameters, std::string_view text);

    /// Every key that applies and has a value, in a form that `parse` reads back.
    [[nodiscard]] std::string text() const;

    void set(std::string_view key, Value value);
    /// Refuses a key that is unknown, or a value that it does not take.
    void set_text(std::string_view key, std::string_view text) {
        set(key, parse_value((*parameters_)[position(key)], text));
    }

    /// The value as it was set, whether or not it applies.
    [[nodiscard]] const Value& stored(std::string_view key) const;
    [[nodiscard]] bool is_set(std::string_view key) const;
    [[nodiscard]] bool applies(std::string_view key) const;

    /// The value in force: a parameter that does not apply has its default.
    [[nodiscard]] const Value& value(std::string_view key) const;

    template <class T>
    [[nodiscard]] const T& get(std::string_view key) const {
        return std::get<T>(value(key));
    }

    /// `Sizes` or `Factors` with exactly one number for each of `axes`.
    template <class List>
    [[nodiscard]] List per_axis(std::string_view key, Index axes) const {
        const auto& given = get<List>(key);
        if (given.size() == 1) {
            return List(axes, given.front());
        }
        require_count(key, std::ssize(given), axes);
        return given;
    }

    bool operator==(const Settings&) const = default;

private:
    [[nodiscard]] std::size_t position(std::string_view key) const;
    static void require_count(std::string_view key, Index count, Index axes);

    const std::vector<Parameter>* parameters_;
    std::vector<Value> values_;
};

}  // namespace scatterscope
