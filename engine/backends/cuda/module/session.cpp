#include <algorithm>

#include "engine/backends/cuda/module/fft_plans.h"
#include "engine/backends/cuda/module/kernels/launch.h"
#include "engine/backends/cuda/module/module.h"

namespace scatterscope::cuda {
namespace {

/// A CUDA object with the call that frees it. There is nothing to be done if that call fails.
template <class Handle, auto Free>
struct Owned {
    struct Deleter {
        void operator()(Handle owned) const { Free(owned); }
    };

    template <class Create>
    Owned(const char* action, Create create) {
        Handle made = nullptr;
        check(create(&made), action);
        handle.reset(made);
    }

    std::unique_ptr<std::remove_pointer_t<Handle>, Deleter> handle;
};

/// Makes a device current again when it ends.
struct DeviceToRestore : Uncopyable {
    ~DeviceToRestore() {
        if (number >= 0) {
            give_back_device(number);
        }
    }

    int number = -1;
};

class CudaSession final : public Session {
public:
    explicit CudaSession(int device) : device_(device) {
        check(cudaSetDevice(device), "opening the device");
        make_stream();
    }

    ~CudaSession() override {
        cudaGetDevice(&callers_device_.number);
        cudaSetDevice(device_);
        for (const auto& each : streams_) {
            cudaStreamSynchronize(each.handle.get());
        }
    }

    void activate() override { check(cudaSetDevice(device_), "choosing the device"); }

    void settle() override {
        activate();
        for (const auto& each : streams_) {
            check(cudaStreamSynchronize(each.handle.get()), "waiting for the device");
        }
    }

    DeviceLimits limits() override {
        cudaDeviceProp properties{};
        check(cudaGetDeviceProperties(&properties, device_), "asking for the device's limits");
        return {static_cast<Index>(properties.totalGlobalMem),
                static_cast<Index>(properties.sharedMemPerBlockOptin), properties.l2CacheSize,
                properties.multiProcessorCount};
    }

    Index free_bytes() override {
        std::size_t free = 0;
        std::size_t total = 0;
        check(cudaMemGetInfo(&free, &total), "asking for the free memory");
        return static_cast<Index>(free);
    }

    [[nodiscard]] Index allocated_bytes() const override { return allocated_bytes_; }

    void* allocate(Index bytes) override {
        memory_.emplace_back("allocating buffers",
                             [&](void** made) { return cudaMalloc(made, std::max<Index>(bytes, 1)); });
        allocated_bytes_ += bytes;
        return memory_.back().handle.get();
    }

    void* allocate_pinned(Index bytes) override {
        return pinned_
            .emplace_back("pinning host memory", [&](void** made) { return cudaMallocHost(made, bytes); })
            .handle.get();
    }

    Stream first_stream() override { return streams_.front().handle.get(); }

    Stream make_stream() override {
        return streams_
            .emplace_back(
                "making a stream",
                [](cudaStream_t* made) { return cudaStreamCreateWithFlags(made, cudaStreamNonBlocking); })
            .handle.get();
    }

    void store_table(void* target, const void* source, Index bytes) override {
        // A plain cudaMemcpy from pageable memory may return early, and our streams would not wait for it.
        check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyHostToDevice, get(first_stream())),
              "uploading a table");
        check(cudaStreamSynchronize(get(first_stream())), "uploading a table");
    }

    void fetch_table(void* target, const void* source, Index bytes) override {
        check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDeviceToHost, get(first_stream())),
              "downloading a table");
        check(cudaStreamSynchronize(get(first_stream())), "downloading a table");
    }

    void clear(void* target, Index bytes, Stream stream) override {
        check(cudaMemsetAsync(target, 0, bytes, get(stream)), "clearing a buffer");
    }

    void upload(void* target, const void* source, Index bytes, Stream stream) override {
        check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyHostToDevice, get(stream)), "uploading");
    }

    void download(void* target, const void* source, Index bytes, Stream stream) override {
        check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDeviceToHost, get(stream)), "downloading");
    }

    Event make_event() override {
        events_.emplace_back("making an event", [](cudaEvent_t* made) { return cudaEventCreate(made); });
        return static_cast<Event>(events_.size() - 1);
    }

    void record(Event event, Stream stream) override {
        check(cudaEventRecord(get(event), get(stream)), "recording an event");
    }
    void hold_until(Event event, Stream stream) override {
        check(cudaStreamWaitEvent(get(stream), get(event), 0), "ordering streams");
    }
    void wait_for(Event event) override { check(cudaEventSynchronize(get(event)), "computing"); }

    double elapsed_ms(Event from, Event to) override {
        float milliseconds = 0;
        check(cudaEventElapsedTime(&milliseconds, get(from), get(to)), "reading a time");
        return milliseconds;
    }

    Index fft_work_bytes(const Fft& fft) override { return ffts_.work_bytes(fft); }

    void run_fft(const Fft& fft, void* source, Complex* target, void* work, Stream stream) override {
        ffts_.run(fft, source, target, work, get(stream));
    }

    void launch(const KernelCall& call, Stream stream) override {
        check(std::visit([&](const auto& each) { return cuda::launch(each, get(stream)); }, call),
              "launching a kernel");
    }

    Graph capture(Stream stream, const std::function<void()>& enqueue) override {
        constexpr auto action = "recording a graph";
        const auto end_capture = [stream](cudaGraph_t* made) {
            return cudaStreamEndCapture(get(stream), made);
        };
        check(cudaStreamBeginCapture(get(stream), cudaStreamCaptureModeRelaxed), action);
        try {
            enqueue();
        } catch (...) {
            // A stream that is left capturing cannot be waited for or freed.
            if (cudaGraph_t partial = nullptr; end_capture(&partial) == cudaSuccess) {
                cudaGraphDestroy(partial);
            }
            cudaGetLastError();
            throw;
        }
        const Owned<cudaGraph_t, cudaGraphDestroy> graph(action, end_capture);
        graphs_.emplace_back(action, [&](cudaGraphExec_t* made) {
            return cudaGraphInstantiateWithFlags(made, graph.handle.get(), 0);
        });
        return static_cast<Graph>(graphs_.size() - 1);
    }

    void replay(Graph graph, Stream stream) override {
        check(cudaGraphLaunch(graphs_[static_cast<std::size_t>(graph)].handle.get(), get(stream)),
              "replaying a graph");
    }

    void free_graphs() override { graphs_.clear(); }

private:
    static cudaStream_t get(Stream stream) { return static_cast<cudaStream_t>(stream); }
    [[nodiscard]] cudaEvent_t get(Event event) const {
        return events_[static_cast<std::size_t>(event)].handle.get();
    }

    int device_;
    Index allocated_bytes_ = 0;
    DeviceToRestore callers_device_;  ///< Once all below are freed.

    // Each is freed before those above it, which it may refer to.
    std::vector<Owned<cudaStream_t, cudaStreamDestroy>> streams_;
    std::vector<Owned<void*, cudaFree>> memory_;
    std::vector<Owned<void*, cudaFreeHost>> pinned_;
    std::vector<Owned<cudaEvent_t, cudaEventDestroy>> events_;
    FftPlans ffts_;
    std::vector<Owned<cudaGraphExec_t, cudaGraphExecDestroy>> graphs_;
};

}  // namespace

std::unique_ptr<Session> open_session(int device) {
    return std::make_unique<CudaSession>(device);
}

}  // namespace scatterscope::cuda
