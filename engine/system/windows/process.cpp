#include "engine/system/process.h"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>

/// Windows's shells leave a pattern such as *.png to the program, and this has the C runtime expand it.
int _dowildcard = -1;

namespace scatterscope::os {
namespace {

std::string registry_text(const char* key, const char* name) {
    std::array<char, 256> text{};
    DWORD bytes = text.size();
    RegGetValueA(HKEY_LOCAL_MACHINE, key, name, RRF_RT_REG_SZ, nullptr, text.data(), &bytes);
    return text.data();
}

/// Also switches on its escape sequences, with which a line of progress is erased.
bool is_console(DWORD stream) {
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(stream), &mode) != 0 &&
           SetConsoleMode(GetStdHandle(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

}  // namespace

void prepare_process() {
    static const UINT earlier = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    std::atexit([] { SetConsoleOutputCP(earlier); });
    for (std::FILE* const stream : {stdout, stderr}) {
        _setmode(_fileno(stream), _O_BINARY);  // Scripts get the same bytes as elsewhere.
    }
}

const std::atomic<bool>& catch_interrupts() {
    static std::atomic<bool> interrupted = false;
    for (const int signal : {SIGINT, SIGBREAK}) {
        std::signal(signal, [](int) { interrupted = true; });
    }
    return interrupted;
}

bool errors_go_to_a_terminal() {
    return is_console(STD_ERROR_HANDLE);
}

void show_error(const std::string& message) {
    if (GetFileType(GetStdHandle(STD_ERROR_HANDLE)) == FILE_TYPE_UNKNOWN) {
        MessageBoxA(nullptr, message.c_str(), "Scatterscope", MB_ICONERROR);
    } else {
        std::fprintf(stderr, "%s\n", message.c_str());
    }
}

bool has_display() {
    return true;
}

void set_default_variable(const char* name, const char* value) {
    if (std::getenv(name) == nullptr) {
        _putenv_s(name, value);
    }
}

// Here std::clock is the time on the wall.
double process_time_ms() {
    FILETIME ignored{};
    FILETIME kernel{};
    FILETIME user{};
    GetProcessTimes(GetCurrentProcess(), &ignored, &ignored, &kernel, &user);
    const auto ms = [](const FILETIME& time) {
        return (0x1p32 * time.dwHighDateTime + time.dwLowDateTime) / 1e4;
    };
    return ms(kernel) + ms(user);
}

std::int64_t process_number() {
    return GetCurrentProcessId();
}

bool has_ended(std::int64_t process) {
    const HANDLE handle = OpenProcess(SYNCHRONIZE, FALSE, static_cast<DWORD>(process));
    if (handle == nullptr) {
        return GetLastError() == ERROR_INVALID_PARAMETER;
    }
    const bool ended = WaitForSingleObject(handle, 0) == WAIT_OBJECT_0;
    CloseHandle(handle);
    return ended;
}

std::string process_numbering() {
    return registry_text(R"(SYSTEM\CurrentControlSet\Control\ComputerName\ComputerName)", "ComputerName");
}

std::string system_name() {
    const bool is_wine = GetProcAddress(GetModuleHandleW(L"ntdll"), "wine_get_version") != nullptr;
    return "Windows " +
           registry_text(R"(SOFTWARE\Microsoft\Windows NT\CurrentVersion)", "CurrentBuildNumber") +
           (is_wine ? " under Wine" : "");
}

std::string processor_name() {
    return registry_text(R"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)", "ProcessorNameString");
}

}  // namespace scatterscope::os
