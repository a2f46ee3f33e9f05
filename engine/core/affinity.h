#pragma once

#include <sched.h>

#include <optional>

namespace scatterscope {

/// The cores that this thread's helpers may use, or nothing on a machine with too many to list. Under
/// OMP_PROC_BIND, OpenMP binds the thread that loads it to one core, so all of OpenMP's places count too.
std::optional<cpu_set_t> allowed_cores();

}  // namespace scatterscope
