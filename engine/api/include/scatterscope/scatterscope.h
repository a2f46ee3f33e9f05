#pragma once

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
    /// Each step is written as on the command line: "scatter:J=3,L=8". The shape is [B,C,H,W] or [B,C,D,H,W].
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

}  // namespace scatterscope
