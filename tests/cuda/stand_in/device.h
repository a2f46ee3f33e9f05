#pragma once

// The stand-in's state. Queued work runs as late as the rules allow, when something waits for it, so that a
// missing wait gives a wrong result.

#include <deque>
#include <memory>

#include "tests/cuda/stand_in/controls.h"

namespace stand_in {

using Work = std::function<void()>;

struct Queue {
    std::deque<Work> waiting;
    std::int64_t queued = 0;
    std::int64_t done = 0;
    std::unique_ptr<std::vector<Work>> captured;

    void add(Work work);
    void run_until(std::int64_t count);
};

enum class Memory : std::uint8_t { Pageable, Pinned, Device };

/// New memory is full of NaN.
void* allocate(Memory kind, std::size_t bytes);
void release(Memory kind, void* memory);
std::size_t used_bytes();

/// Of a whole range, which must not run past its allocation.
Memory memory_at(const void* start, std::size_t bytes);

/// On which it was allocated.
int device_of(const void* memory);

/// A null stream is the default one.
Queue& queue_of(cudaStream_t stream);

/// Counts a call, and says whether it is the one to fail.
bool fails();
void note_created();
void require(bool condition, const char* rule);

/// Does `action` unless this is the call that is to fail.
template <class Action>
cudaError_t attempt(Action action) {
    if (fails()) {
        return controls().failure;
    }
    action();
    return cudaSuccess;
}

/// Runs a block's threads in shuffled order between barriers.
void run_block(unsigned threads, const Work& thread);

}  // namespace stand_in

struct CUstream_st {
    std::shared_ptr<stand_in::Queue> queue = std::make_shared<stand_in::Queue>();
};
