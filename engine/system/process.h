#pragma once

#include <atomic>
#include <cstdint>
#include <string>

namespace scatterscope::os {

/// For the start of our own programs. A limit on file size becomes an error and not the program's end, an
/// export may keep thousands of files open, and the terminal takes UTF-8.
void prepare_process();

/// Ctrl-C, a request to end or a closing terminal sets the flag. A second Ctrl-C ends the program at once.
const std::atomic<bool>& catch_interrupts();

bool errors_go_to_a_terminal();

/// On standard error, or in a message box if the program has none, as the window's on Windows.
void show_error(const std::string& message);

/// False where a window would need a display server that the environment does not name.
bool has_display();

/// Unless it is set already.
void set_default_variable(const char* name, const char* value);

/// The time for which all the threads of this process have had cores.
double process_time_ms();

std::int64_t process_number();
bool has_ended(std::int64_t process);

/// Tells apart the machines, boots and containers that have process numbers of their own.
std::string process_numbering();

/// As in "Linux 6.1.0 x86_64".
std::string system_name();

/// Empty if it is not known.
std::string processor_name();

}  // namespace scatterscope::os
