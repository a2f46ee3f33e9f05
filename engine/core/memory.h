#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "engine/core/errors.h"
#include "engine/core/shape.h"
#include "engine/system/memory.h"

namespace scatterscope {

/// Most of what the machine has and the process is allowed, in bytes.
double default_memory_limit();

/// As in "1.5 GB".
std::string format_bytes(double bytes);

/// What to say when an allocation fails all the same.
constexpr auto out_of_memory = "out of memory; lower the size or the batch";

/// The key of a refusal by `require_memory`.
constexpr auto memory_limit_key = "memory-limit";

/// Refuses `subject` if it needs more than `limit`. `advice` says what to lower.
void require_memory(double bytes, double limit, std::string_view subject, std::string_view advice,
                    Remedy remedy = {});

/// A fixed, aligned array that starts uninitialised, so that pages are first touched by whoever fills them.
template <class T>
class Buffer {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    Buffer() = default;
    explicit Buffer(Index size)
        : values_(static_cast<T*>(os::allocate_aligned(size * sizeof(T)))), size_(size) {
        if (!values_) {
            throw std::bad_alloc();
        }
    }

    [[nodiscard]] T* data() { return values_.get(); }
    [[nodiscard]] const T* data() const { return values_.get(); }
    [[nodiscard]] Index size() const { return values_ ? size_ : 0; }
    [[nodiscard]] std::span<T> span() { return {data(), static_cast<std::size_t>(size())}; }
    T& operator[](Index index) { return data()[index]; }
    const T& operator[](Index index) const { return data()[index]; }

private:
    struct Free {
        void operator()(T* values) const { os::free_aligned(values); }
    };

    std::unique_ptr<T, Free> values_;
    Index size_ = 0;
};

/// Scratch memory that a caller lends, on the host or on a device, handed out piece by piece. A copy hands
/// out the same memory again, so pieces that are never live together can share it.
class Workspace {
public:
    /// Every piece is as aligned as the memory's start, up to this many bytes, which is what cuFFT asks for.
    static constexpr Index alignment = 256;

    /// With no memory it hands out null and only counts, so the code that lays out a workspace also sizes it.
    Workspace() = default;
    Workspace(void* start, Index bytes) : start_(static_cast<std::byte*>(start)), size_(bytes) {}

    /// The values are whatever the last user left.
    template <class T>
    [[nodiscard]] T* take(Index count) {
        const Index offset = std::exchange(used_, used_ + round_up(count * Index{sizeof(T)}, alignment));
        if (start_ != nullptr && used_ > size_) {
            throw std::logic_error("a plan took more workspace than it asked for");
        }
        return start_ != nullptr ? reinterpret_cast<T*>(start_ + offset) : nullptr;
    }

    /// Also counts as taken whatever a copy of this has handed out.
    void cover(const Workspace& copy) { used_ = std::max(used_, copy.used_); }

    [[nodiscard]] Index used() const { return used_; }

private:
    std::byte* start_ = nullptr;
    Index size_ = 0;
    Index used_ = 0;
};

/// What `make()` returns, once for each of `workers`. A gap lies between their stretches of `memory`, since
/// a core that reads ahead into another's would take its cache lines away.
template <class Make>
auto make_workers(Index workers, Workspace& memory, const Make& make) {
    constexpr Index gap_bytes = 4096;
    std::vector<decltype(make())> all;
    all.reserve(workers);
    while (std::ssize(all) < workers) {
        std::ignore = memory.take<std::byte>(all.empty() ? 0 : gap_bytes);
        all.push_back(make());
    }
    return all;
}

}  // namespace scatterscope
