#pragma once

#include <nlohmann/json.hpp>

#include "tests/support/arrays.h"
#include "tests/support/files.h"

namespace scatterscope::test {

/// Runs the real command line in a scratch folder, with any GPU hidden. SCATTERSCOPE_CLI may name another
/// build of it.
class Cli : public testing::Test {
protected:
    /// Returns the exit status. `arguments` and `prefix` are shell text.
    int run(const std::string& arguments, const std::string& prefix = {});

    [[nodiscard]] std::string output() const { return read_file(streams_ / "out"); }
    [[nodiscard]] std::string errors() const { return read_file(streams_ / "err"); }
    [[nodiscard]] nlohmann::json json(const std::string& name) const {
        return nlohmann::json::parse(read_file(folder / name));
    }

    ScratchFolder folder;
    double peak_bytes = 0;  ///< The resident memory of the last run, at its highest.

private:
    ScratchFolder streams_;
};

}  // namespace scatterscope::test
