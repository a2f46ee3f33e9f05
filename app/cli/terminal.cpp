#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "app/cli/commands.h"
#include "engine/core/text.h"
#include "engine/core/timing.h"
#include "engine/io/file_names.h"
#include "engine/system/process.h"

namespace scatterscope::cli {
namespace {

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
    const std::atomic<bool>& interrupted = os::catch_interrupts();
    if (!os::errors_go_to_a_terminal()) {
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
