#pragma once

// What the installed classes share: the checks of their arguments, and the form of their errors.

#include <fmt/format.h>
#include <scatterscope/scatterscope.h>

#include <algorithm>
#include <functional>
#include <system_error>

#include "engine/pipeline/outline.h"

namespace scatterscope {

/// Only the standard library's exceptions are part of the interface.
template <class Action>
auto with_standard_errors(Action action) {
    try {
        return action();
    } catch (const Refusal& refusal) {
        throw std::invalid_argument(refusal.what());
    } catch (const Cancelled&) {
        throw std::system_error(std::make_error_code(std::errc::operation_canceled));
    }
}

inline Request request_for(const std::vector<std::string>& steps, const Options& options) {
    if (options.threads < 0 || options.threads > most_threads) {
        throw Refusal(fmt::format("threads must be from 0 to {}, not {}", most_threads, options.threads));
    }
    if (options.device < 0 || options.memory_limit < 0) {
        throw Refusal(fmt::format("{} must not be negative", options.device < 0 ? "device" : "memory_limit"));
    }
    Request request{.steps = parse_steps(steps), .backend = options.backend, .device = options.device};
    if (options.threads > 0) {
        request.threads = options.threads;
    }
    if (options.memory_limit > 0) {
        request.memory_limit = static_cast<double>(options.memory_limit);
    }
    return request;
}

/// Refuses with `rule` unless the shape has `axes` axes, or one fewer or more, none of them empty.
inline void require_shape(const Shape& shape, std::size_t axes, std::string_view rule) {
    if (shape.size() + 1 < axes || shape.size() > axes + 1 || std::ranges::min(shape) < 1) {
        throw Refusal(fmt::format("{}, each at least 1, not [{}]", rule, format_shape(shape, ",")));
    }
    element_count(shape);  // It refuses a shape that would overflow.
}

inline bool overlap(std::span<const std::byte> a, std::span<const std::byte> b) {
    return !a.empty() && !b.empty() && std::less()(a.data(), b.data() + b.size()) &&
           std::less()(b.data(), a.data() + a.size());
}

inline std::vector<std::string> path_names(const Outline& outline) {
    std::vector<std::string> names;
    std::ranges::transform(outline.signatures.back().paths, std::back_inserter(names), &Path::name);
    return names;
}

}  // namespace scatterscope
