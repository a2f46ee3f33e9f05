// usage: dump_weights net:model=NAME OUT.npy
// Writes each layer's weights and then its biases in one vector, in the order of PyTorch's parameters.

#include <algorithm>
#include <cstdio>

#include "engine/io/npy.h"
#include "engine/pipeline/catalogue.h"

int main(int argc, char** argv) try {
    using namespace scatterscope;
    if (argc != 3) {
        return 2;
    }
    const Network network = network_of(parse_step(argv[1]).settings, {1, 3, 224, 224});
    Tensor all({network.parameter_count()});
    auto next = all.values<float>().begin();
    for (const NetLayer& layer : network.layers) {
        if (layer.has_weights()) {
            next = std::ranges::copy(network.weights(layer), next).out;
            next = std::ranges::copy(network.biases(layer), next).out;
        }
    }
    StagedFiles files;
    stage_npy(files, argv[2], all);
    files.commit();
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
