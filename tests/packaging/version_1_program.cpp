// A program written against the first release's header. It uses every name there, and is never edited.

#include <scatterscope/scatterscope.h>

#include <iostream>
#include <stdexcept>
#include <type_traits>

namespace {

using scatterscope::Options;
using scatterscope::Transform;
using Shape = std::vector<std::int64_t>;

static_assert(std::is_nothrow_move_constructible_v<Transform> &&
              std::is_nothrow_move_assignable_v<Transform>);

void require(bool holds, const char* what) {
    if (!holds) {
        throw std::runtime_error(what);
    }
}

void use_everything() {
    const std::string_view version = scatterscope::version();
    require(!version.empty(), "version");
    const Options usual;
    require(usual.backend == "cpu" && usual.device == 0 && usual.threads == 0 && usual.memory_limit == 0,
            "defaults");

    Transform pool({"pool:kernel=2"}, {1, 1, 2, 4},
                   {.backend = "reference", .device = 0, .threads = 1, .memory_limit = 1'000'000});
    const std::vector<float> input{1, 2, 3, 4, 8, 7, 6, 5};
    const std::span<const float> output = pool.run(input);
    require(output.size() == 2 && output[0] == 8 && output[1] == 6, "run");

    const Transform scatter({"scatter:J=1,L=2"}, Shape{1, 3, 8, 8});
    require(scatter.output_shape() == Shape{1, 3, 3, 4, 4}, "output_shape");
    require(scatter.paths() == std::vector<std::string>{"S0", "S1_j0_l0", "S1_j0_l1"}, "paths");

    try {
        Transform network({"net"}, {1, 3, 224, 224});
        const std::size_t scores = network.run(std::vector<float>(std::size_t{3} * 224 * 224)).size();
        std::cout << "net: " << scores << " scores\n";
    } catch (const std::invalid_argument& refusal) {
        std::cout << refusal.what() << '\n';  // Its module is optional.
    }
}

}  // namespace

int main() try { use_everything(); } catch (const std::exception& error) {
    std::cerr << "wrong: " << error.what() << '\n';
    return 1;
}
