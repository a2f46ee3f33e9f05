#include "engine/system/libraries.h"

#include <windows.h>

#include "engine/system/files.h"

namespace scatterscope::os {
namespace {

std::filesystem::path file_of_module(HMODULE module) {
    std::wstring name(UNICODE_STRING_MAX_CHARS, L'\0');
    name.resize(GetModuleFileNameW(module, name.data(), static_cast<DWORD>(name.size())));
    return name;
}

}  // namespace

// What it needs is sought beside the program and in the system's folder, and never in the current one.
void* load_library(const std::filesystem::path& file) {
    return LoadLibraryExW(file.lexically_normal().c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

void* find_symbol(void* library, const char* name) {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

std::string library_error() {
    return last_error().message();
}

std::filesystem::path file_of_code(const void* function) {
    HMODULE module = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       static_cast<LPCWSTR>(function), &module);
    return file_of_module(module);
}

std::filesystem::path program_file() {
    return file_of_module(nullptr);
}

}  // namespace scatterscope::os
