#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "app/cli/commands.h"
#include "engine/core/text.h"
#include "engine/core/timing.h"
#include "engine/io/file_names.h"
#include "engine/io/staged_files.h"

namespace scatterscope::cli {
namespace {

std::atomic<bool> interrupted = false;
bool progress_shown = false;

// It does not use fmt::print, which throws once the terminal has gone.
void print_line(std::FILE* stream, std::string line) {
    if (std::exchange(progress_shown, false)) {
        std::fputs("\r\x1b[K", stderr);
    }
    std::ranges::replace_if(line, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, '?');
    std::fputs((as_text(line) + "\n").c_str(), stream);
    std::fflush(stream);
}

}  // namespace

Job terminal_job() {
    struct sigaction action{};
    action.sa_handler = [](int) { interrupted = true; };
    action.sa_flags = static_cast<int>(SA_RESETHAND);  // A second Ctrl-C ends the program at once.
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    // Under nohup it stays ignored. A closing terminal may send two, so the second must not end the program.
    if (std::signal(SIGHUP, action.sa_handler) == SIG_IGN) {
        std::signal(SIGHUP, SIG_IGN);
    }
    prepare_process_for_writing();
    if (isatty(STDERR_FILENO) == 0) {
        return {&interrupted, {}};
    }
    return {&interrupted, [clock = Stopwatch(), due_ms = 500.0](double fraction) mutable {
                if (clock.elapsed_ms() >= due_ms) {
                    due_ms = clock.elapsed_ms() + 100;
                    const std::string left = format_time_left(clock.elapsed_ms(), fraction);
                    std::fputs(fmt::format("\r{:3.0f}%  {}\x1b[K", 100 * fraction, left).c_str(), stderr);
                    progress_shown = true;
                }
            }};
}

void say(std::string_view line) {
    print_line(stdout, std::string(line));
}

void say_error(std::string_view message) {
    print_line(stderr, fmt::format("scatterscope-cli: {}", message));
}

}  // namespace scatterscope::cli
