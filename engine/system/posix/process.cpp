#include "engine/system/process.h"

#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>

namespace scatterscope::os {

void prepare_process() {
    std::signal(SIGXFSZ, SIG_IGN);
    if (rlimit open_files{}; getrlimit(RLIMIT_NOFILE, &open_files) == 0) {
        open_files.rlim_cur = std::clamp<rlim_t>(65536, open_files.rlim_cur, open_files.rlim_max);
        setrlimit(RLIMIT_NOFILE, &open_files);
    }
}

const std::atomic<bool>& catch_interrupts() {
    static std::atomic<bool> interrupted = false;
    struct sigaction action{};
    action.sa_handler = [](int) { interrupted = true; };
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    // Under nohup it stays ignored. A closing terminal may send two, so the second must not end the program.
    if (std::signal(SIGHUP, action.sa_handler) == SIG_IGN) {
        std::signal(SIGHUP, SIG_IGN);
    }
    return interrupted;
}

bool errors_go_to_a_terminal() {
    return isatty(STDERR_FILENO) != 0;
}

void show_error(const std::string& message) {
    std::fprintf(stderr, "%s\n", message.c_str());
}

void set_default_variable(const char* name, const char* value) {
    setenv(name, value, 0);
}

double process_time_ms() {
    return 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

std::int64_t process_number() {
    return getpid();
}

bool has_ended(std::int64_t process) {
    return kill(static_cast<pid_t>(process), 0) != 0 && errno == ESRCH;
}

std::string system_name() {
    utsname system{};
    uname(&system);
    return std::string(system.sysname) + " " + system.release + " " + system.machine;
}

}  // namespace scatterscope::os
