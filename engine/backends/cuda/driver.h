#pragma once

// All that the engine asks of CUDA. The module behind it holds the calls and the kernels, and no decisions.

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "engine/backends/cuda/kernel_calls.h"
#include "engine/backends/device.h"
#include "engine/core/errors.h"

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

enum class Stream : std::uint8_t { Upload, Compute, Download };
enum class FftKind : std::uint8_t { RealForward, Forward, Inverse };

// Handles that a session gives out.
enum class Event : std::size_t {};
enum class Fft : std::size_t {};
enum class Graph : std::size_t {};

/// Three streams on one device, and everything made through them, which is all freed with the session. A call
/// that fails throws. Kernels and FFTs go on the compute stream.
class Session {
public:
    Session() = default;
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    virtual ~Session() = default;

    /// Makes the device current on this thread, and waits for all that was queued.
    virtual void settle() = 0;

    [[nodiscard]] virtual Index free_bytes() = 0;
    [[nodiscard]] virtual void* allocate(Index bytes) = 0;
    [[nodiscard]] virtual void* allocate_pinned(Index bytes) = 0;

    // These are done when they return, and need no pinned memory.
    virtual void store_table(void* target, const void* source, Index bytes) = 0;
    virtual void fetch_table(void* target, const void* source, Index bytes) = 0;

    /// Queued on the compute stream.
    virtual void clear(void* target, Index bytes) = 0;

    // Each on its own stream, from or to pinned memory.
    virtual void upload(void* target, const void* source, Index bytes) = 0;
    virtual void download(void* target, const void* source, Index bytes) = 0;

    [[nodiscard]] virtual Event make_event() = 0;
    virtual void record(Event event, Stream stream) = 0;
    virtual void hold_until(Event event, Stream stream) = 0;
    virtual void wait_for(Event event) = 0;
    [[nodiscard]] virtual double elapsed_ms(Event from, Event to) = 0;

    /// Equal requests share a plan.
    [[nodiscard]] virtual Fft plan_fft(FftKind kind, Index rows, Index columns, Index count) = 0;

    /// Gives every plan one work area. It comes after the last `plan_fft` and before the first `run_fft`.
    virtual void finish_planning() = 0;
    virtual void run_fft(Fft fft, void* source, Complex* target) = 0;

    virtual void launch(const KernelCall& call) = 0;

    /// A `cudaStream_t`, for other libraries to queue work on.
    [[nodiscard]] virtual void* compute_stream() = 0;

    /// Records, without running it, what `enqueue` puts on the compute stream.
    [[nodiscard]] virtual Graph capture(const std::function<void()>& enqueue) = 0;
    virtual void replay(Graph graph) = 0;
};

class Driver {
public:
    Driver() = default;
    Driver(const Driver&) = delete;
    Driver& operator=(const Driver&) = delete;
    virtual ~Driver() = default;

    /// Refuses, with the reason, if there are none.
    [[nodiscard]] virtual std::vector<Device> devices() const = 0;
    [[nodiscard]] virtual std::unique_ptr<Session> open(int device) const = 0;
};

}  // namespace scatterscope::cuda

/// The module's one entry point. It returns null unless `version` is the module's own.
extern "C" const scatterscope::cuda::Driver* scatterscope_cuda_driver(const char* version);
