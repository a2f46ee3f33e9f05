#pragma once

// All that the engine asks of CUDA. The module behind it holds the calls and the kernels, and no decisions.

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "engine/backends/backend.h"
#include "engine/backends/cuda/kernel_calls.h"

namespace scatterscope::cuda {

class OutOfDeviceMemory : public Refusal {
public:
    using Refusal::Refusal;
};

/// cuFFT gives one code for a lack of memory and for its own faults.
class PerhapsOutOfMemory : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A `cudaStream_t`, ours or a caller's.
using Stream = void*;

/// `count` transforms of packed arrays.
struct Fft {
    enum class Kind : std::uint8_t { RealForward, Forward, Inverse };

    Kind kind;
    Index rows;
    Index columns;
    Index count;
    Index depth = 1;

    /// cuFFT says what it needs only once it has planned. This is the bound that NVIDIA documents.
    static constexpr Index most_work_bytes(Index points) { return 8 * points * Index{sizeof(Complex)}; }

    bool operator==(const Fft&) const = default;
};

/// What a device's work must be fitted to.
struct DeviceLimits {
    Index memory_bytes;
    Index shared_bytes;  ///< The most that a block may ask for.
    Index cache_bytes;   ///< Of the second level.
    Index multiprocessors;
};

/// Where an address lies, as seen from one device. Both host and device can use managed memory.
enum class Place : std::uint8_t { Pageable, Pinned, Managed, Device, OtherDevice };

// Handles that a session gives out.
enum class Event : std::size_t {};
enum class Graph : std::size_t {};

/// Things made on one device, which are all freed with the session, whichever device is current then. A call
/// that fails throws. Any number of threads may activate it, launch kernels and use its FFTs at once; the
/// rest serves one thread at a time.
class Session : public Interface {
public:
    /// Makes the device current on this thread.
    virtual void activate() = 0;

    /// The same, and waits for all that was queued on the session's own streams.
    virtual void settle() = 0;

    [[nodiscard]] virtual DeviceLimits limits() = 0;
    [[nodiscard]] virtual Index free_bytes() = 0;
    [[nodiscard]] virtual Index allocated_bytes() const = 0;
    [[nodiscard]] virtual void* allocate(Index bytes) = 0;
    [[nodiscard]] virtual void* allocate_pinned(Index bytes) = 0;

    /// It has one from the start.
    [[nodiscard]] virtual Stream first_stream() = 0;
    [[nodiscard]] virtual Stream make_stream() = 0;

    // These are done when they return, and need no pinned memory.
    virtual void store_table(void* target, const void* source, Index bytes) = 0;
    virtual void fetch_table(void* target, const void* source, Index bytes) = 0;

    virtual void clear(void* target, Index bytes, Stream stream) = 0;

    // From or to pinned memory.
    virtual void upload(void* target, const void* source, Index bytes, Stream stream) = 0;
    virtual void download(void* target, const void* source, Index bytes, Stream stream) = 0;

    [[nodiscard]] virtual Event make_event() = 0;
    virtual void record(Event event, Stream stream) = 0;
    virtual void hold_until(Event event, Stream stream) = 0;
    virtual void wait_for(Event event) = 0;
    [[nodiscard]] virtual double elapsed_ms(Event from, Event to) = 0;

    /// The first use of a transform plans it, which may allocate and wait, so it must not be in a capture.
    [[nodiscard]] virtual Index fft_work_bytes(const Fft& fft) = 0;
    virtual void run_fft(const Fft& fft, void* source, Complex* target, void* work, Stream stream) = 0;

    virtual void launch(const KernelCall& call, Stream stream) = 0;

    /// Records, without running it, what `enqueue` puts on the stream.
    [[nodiscard]] virtual Graph capture(Stream stream, const std::function<void()>& enqueue) = 0;
    virtual void replay(Graph graph, Stream stream) = 0;
    virtual void free_graphs() = 0;

    template <class T>
    [[nodiscard]] T* allocate_array(Index count) {
        return static_cast<T*>(allocate(count * Index{sizeof(T)}));
    }

    template <class Table, class T = Table::value_type>
    [[nodiscard]] const T* store(const Table& table) {
        T* const stored = allocate_array<T>(std::ssize(table));
        if (!table.empty()) {
            store_table(stored, table.data(), std::ssize(table) * Index{sizeof(T)});
        }
        return stored;
    }
};

class Driver : public Interface {
public:
    /// Refuses, with the reason, if there are none.
    [[nodiscard]] virtual std::vector<Device> devices() const = 0;
    [[nodiscard]] virtual std::unique_ptr<Session> open(int device) const = 0;
    [[nodiscard]] virtual Place place_of(const void* address, int device) const = 0;

    // Of this thread. A device that has no context is not restored, since that would start one there.
    [[nodiscard]] virtual int current_device() const = 0;
    virtual void restore_device(int device) const noexcept = 0;
};

}  // namespace scatterscope::cuda

/// The module's one entry point. It returns null unless `version` is the module's own.
extern "C" const scatterscope::cuda::Driver* scatterscope_cuda_driver(const char* version);
