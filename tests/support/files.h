#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/io/input.h"
#include "tests/support/scratch_folder.h"

namespace scatterscope::test {

constexpr auto photograph = SCATTERSCOPE_SOURCE "/resources/samples/chelsea.png";

/// As the first release wrote them. They are never edited or made again.
constexpr auto version_1_files = SCATTERSCOPE_SOURCE "/tests/fixtures/version-1";

/// PyTorch's answer for one row, from `make_pytorch_fixtures.py`.
struct RowCase {
    std::string settings;
    std::vector<double> input;
    std::vector<double> expected;
};

std::vector<RowCase> pytorch_cases(const std::string& step);

std::string read_file(const std::filesystem::path& path);

/// Three images of 32 by 32: the primary one, SCI, and DQ, which marks a bad row with 1.
std::string fits_with_bad_row();

/// Reads some regions of a file, and holds each to that part of the whole.
void expect_regions_of_the_whole(const std::filesystem::path& path, const InputOptions& options);

}  // namespace scatterscope::test
