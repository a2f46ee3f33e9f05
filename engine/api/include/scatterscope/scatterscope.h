#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The engine's whole public interface. A program written against it builds with every later release.
namespace scatterscope {

/// As in "0.1.0".
std::string_view version();

/// The command line's options of the same names.
struct Options {
    std::string backend = "cpu";    ///< Or "reference" or "cuda".
    int device = 0;                 ///< Which GPU.
    int threads = 0;                ///< 0 is every core that the process may use.
    std::int64_t memory_limit = 0;  ///< In bytes. 0 is most of what the machine allows.
};

/// Steps made ready for inputs of one shape. Arrays are float32, dense and in C order.
///
/// What cannot be done as asked throws `std::invalid_argument`, whose message names the cause. One object
/// serves one thread at a time. One that was moved from can only be assigned to or destroyed.
class Transform {
public:
    /// Each step is written as on the command line: "scatter:J=3,L=8". The shape is [B,C,H,W], [B,C,D,H,W]
    /// or, for signals, [B,C,N].
    Transform(const std::vector<std::string>& steps, const std::vector<std::int64_t>& input_shape,
              const Options& options = {});
    Transform(Transform&& other) noexcept;
    Transform& operator=(Transform&& other) noexcept;
    ~Transform();

    [[nodiscard]] std::vector<std::int64_t> output_shape() const;

    /// After scattering, the name of each map along K in [B,C,K,h,w], such as "S1_j0_l3". Otherwise none.
    [[nodiscard]] std::vector<std::string> paths() const;

    /// The result belongs to this object, and lasts until its next run.
    [[nodiscard]] std::span<const float> run(std::span<const float> input) &;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// What the caller brings to one call of an `Operator`, besides its arrays. All of it is optional.
struct Call {
    /// Scratch memory, lying where the back end computes. For host arrays the operator can bring its own.
    std::span<std::byte> workspace{};  // NOLINT(readability-redundant-member-init): it may be left out.

    /// Whether the arrays lie on the operator's GPU. The call then only queues work on `stream`.
    bool on_device = false;
    void* stream = nullptr;  ///< A `cudaStream_t`.

    /// Once it is true, the call throws `std::system_error` with `std::errc::operation_canceled`.
    const std::atomic<bool>* stop = nullptr;
};

/// Steps made ready for images of one shape, in batches of any size, forward and backward. `T` is `float`, or
/// `double` on any back end but cuda.
///
/// The caller owns every array. Arrays are dense and in C order, and the input's size gives the batch. Any
/// number of threads may call one object at once, and its copies share its filters. Errors are as for
/// `Transform`.
template <class T>
class Operator {
public:
    /// The shape is that of one image, [C,H,W] or [C,D,H,W], or of one signal, [C,N]. `stop` cancels the
    /// set-up, as it does a call.
    Operator(const std::vector<std::string>& steps, const std::vector<std::int64_t>& image_shape,
             const Options& options = {}, const std::atomic<bool>* stop = nullptr);

    /// The same for images with holes, which it fills and keeps out of its means. NaN and infinity are
    /// missing, and so is any pixel that is 0 in a call's mask.
    [[nodiscard]] static Operator masked(const std::vector<std::string>& steps,
                                         const std::vector<std::int64_t>& image_shape,
                                         const Options& options = {},
                                         const std::atomic<bool>* stop = nullptr);

    // Of one image. Indices are shaped as the last max pool's output, and their shape is empty without one.
    [[nodiscard]] std::vector<std::int64_t> output_shape() const;
    [[nodiscard]] std::vector<std::int64_t> indices_shape() const;
    [[nodiscard]] std::vector<std::string> paths() const;

    [[nodiscard]] std::size_t forward_workspace_bytes(std::int64_t batch) const;
    [[nodiscard]] std::size_t backward_workspace_bytes(std::int64_t batch) const;

    void forward(std::span<const T> input, std::span<T> output, const Call& call = {}) const;

    /// Also says which input the last max pool chose for each of its outputs, as PyTorch does.
    void forward_with_indices(std::span<const T> input, std::span<T> output, std::span<std::int64_t> indices,
                              const Call& call = {}) const;

    /// The gradient at `input` of the sum of `output_gradient` times the output. It needs no forward pass
    /// first.
    void backward(std::span<const T> input, std::span<const T> output_gradient, std::span<T> input_gradient,
                  const Call& call = {}) const;

    // For a masked operator. The mask has a byte for each value of the input, and lies where that does.
    void forward(std::span<const T> input, std::span<const std::uint8_t> mask, std::span<T> output,
                 const Call& call = {}) const;
    void backward(std::span<const T> input, std::span<const std::uint8_t> mask,
                  std::span<const T> output_gradient, std::span<T> input_gradient,
                  const Call& call = {}) const;

private:
    class State;
    explicit Operator(std::shared_ptr<const State> state);

    std::shared_ptr<const State> state_;
};

extern template class Operator<float>;
extern template class Operator<double>;

}  // namespace scatterscope
