#pragma once

#include <string>
#include <string_view>

namespace scatterscope {

/// Most of what the machine, the process's cgroup and its ulimit allow, in bytes.
double default_memory_limit();

/// As in "1.5 GB".
std::string format_bytes(double bytes);

/// What to say when an allocation fails all the same.
constexpr auto out_of_memory = "out of memory; lower the size or the batch";

/// Refuses `subject` if it needs more than `limit`. `remedy` says what to lower.
void require_memory(double bytes, double limit, std::string_view subject, std::string_view remedy);

}  // namespace scatterscope
