#include "tests/app/cli_fixture.h"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "engine/system/libraries.h"

namespace scatterscope::test {
namespace {

std::string quoted(const std::filesystem::path& path) {
    std::string text = "'";
    for (const char character : path.string()) {
        text += character == '\'' ? std::string("'\\''") : std::string(1, character);
    }
    return text + "'";
}

}  // namespace

int Cli::run(const std::string& arguments, const std::string& prefix) {
    const char* const chosen = std::getenv("SCATTERSCOPE_CLI");
    const auto program = chosen != nullptr ? chosen : os::program_file().replace_filename("scatterscope-cli");
    std::string command =
        fmt::format("cd {} && export CUDA_VISIBLE_DEVICES=-1 && {} {} {} >{} 2>{}", quoted(folder / ""),
                    prefix, quoted(program), arguments, quoted(streams_ / "out"), quoted(streams_ / "err"));
    std::string shell = "/bin/sh";
    std::string option = "-c";
    const std::array<char*, 4> words{shell.data(), option.data(), command.data()};
    // The child inherits this process's peak, which an earlier test may have raised.
    os::release_freed_memory();
    os::reset_peak();
    pid_t child = 0;
    int status = 0;
    rusage usage{};
    if (posix_spawn(&child, words[0], nullptr, nullptr, words.data(), environ) != 0 ||
        wait4(child, &status, 0, &usage) != child) {
        return -1;
    }
    peak_bytes = 1024 * static_cast<double>(usage.ru_maxrss);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

}  // namespace scatterscope::test
