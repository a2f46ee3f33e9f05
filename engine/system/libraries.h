#pragma once

#include <filesystem>
#include <string>

namespace scatterscope::os {

/// For good. A bare name is sought in the system's folders. Null if it does not load.
void* load_library(const std::filesystem::path& file);

/// Null if it has none of that name.
void* find_symbol(void* library, const char* name);

/// Why the last of those two failed on this thread.
std::string library_error();

/// The program or the library that holds a function. It stays right if the current folder changes.
std::filesystem::path file_of_code(const void* function);

std::filesystem::path program_file();

}  // namespace scatterscope::os
