#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

namespace scatterscope::os {

/// The cores that this thread's helpers may use, within any quota.
int allowed_cores();

/// A new thread inherits its parent's cores, and OpenMP may have bound that to one.
void allow_every_core(std::thread::native_handle_type helper);

/// The time for which this thread has had a core. Nothing if the system does not count it finely enough.
std::optional<double> time_on_core_ms();

/// How often this thread has gone to sleep, and how often its core was taken from it. Zero if not known.
std::array<std::int64_t, 2> thread_switches();

/// Holds this thread's helpers. They end with it, or on Windows pass to a later thread. A forked child has
/// none of them, so there it starts empty.
std::shared_ptr<void>& helpers_of_this_thread();

/// A mutex that a forked child never finds locked.
std::mutex& fork_safe_mutex();

}  // namespace scatterscope::os
