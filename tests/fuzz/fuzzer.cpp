// usage: TARGET=NAME fuzzer CORPUS [libFuzzer's options]

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "tests/support/fuzz_targets.h"

namespace {

const scatterscope::test::FuzzTarget* target = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): these are libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
    const auto& targets = scatterscope::test::fuzz_targets();
    const char* const name = std::getenv("TARGET");
    const auto found =
        std::ranges::find(targets, name != nullptr ? name : "", &scatterscope::test::FuzzTarget::name);
    if (found == targets.end() || *argc < 2) {
        std::cerr << "Name a folder for the corpus, and set TARGET to one of these:\n";
        for (const auto& each : targets) {
            std::cerr << "  " << each.name << '\n';
        }
        std::exit(2);
    }
    target = &*found;
    const std::filesystem::path corpus = (*argv)[1];
    if (!std::filesystem::exists(corpus)) {
        std::filesystem::create_directories(corpus);
        for (std::size_t seed = 0; seed < target->seeds.size(); ++seed) {
            std::ofstream(corpus / std::to_string(seed), std::ios::binary) << target->seeds[seed];
        }
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    std::ignore = target->accepts({data, size});
    return 0;
}
// NOLINTEND(readability-identifier-naming)
