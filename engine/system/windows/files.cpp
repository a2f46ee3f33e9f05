#include "engine/system/files.h"

#include <io.h>
#include <windows.h>

#include <algorithm>
#include <cerrno>
#include <vector>

namespace scatterscope::os {
namespace {

HANDLE native(std::intptr_t handle) {
    return reinterpret_cast<HANDLE>(handle);
}

/// Others may read, rename and delete it meanwhile, as on other systems.
std::intptr_t open_handle(const std::filesystem::path& path, DWORD access, DWORD disposition,
                          DWORD flags = FILE_ATTRIBUTE_NORMAL) {
    constexpr DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    return reinterpret_cast<std::intptr_t>(
        CreateFileW(path.c_str(), access, sharing, nullptr, disposition, flags, nullptr));
}

OVERLAPPED place_at(std::uint64_t offset) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32U);
    return place;
}

/// A lock keeps others from the bytes that it covers, so it lies far beyond any that are written.
OVERLAPPED place_of_lock(std::uint64_t number) {
    constexpr std::uint64_t far_away = std::uint64_t{1} << 61U;
    return place_at(far_away + number % far_away);
}

template <class Byte, class Move>
bool move_all(Move move, HANDLE file, std::int64_t offset, std::span<Byte> bytes) {
    for (DWORD count = 0; !bytes.empty(); bytes = bytes.subspan(count), offset += count) {
        OVERLAPPED place = place_at(offset);
        const auto wanted = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), 1U << 30U));
        if (move(file, bytes.data(), wanted, &count, &place) == 0 || count == 0) {
            return false;
        }
    }
    return true;
}

}  // namespace

std::error_code last_error() {
    return {static_cast<int>(GetLastError()), std::system_category()};
}

File File::create(const std::filesystem::path& path) {
    return File(open_handle(path, GENERIC_WRITE, CREATE_NEW));
}

File File::create_unnamed(const std::filesystem::path& /*folder*/) {
    return {};
}

File File::open_or_create(const std::filesystem::path& path) {
    return File(open_handle(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS, FILE_FLAG_OPEN_REPARSE_POINT));
}

// A folder cannot be locked here, so each has a byte of one empty file of the user's.
File File::of_folder(const std::filesystem::path& folder) {
    std::error_code ignored;
    std::wstring name = std::filesystem::weakly_canonical(folder, ignored).make_preferred();
    CharUpperW(name.data());
    const auto locks = std::filesystem::temp_directory_path(ignored) / "scatterscope.locks";
    return File(open_handle(locks, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS),
                std::hash<std::wstring>()(name));
}

std::int64_t File::size() const {
    LARGE_INTEGER bytes{};
    return GetFileSizeEx(native(handle_), &bytes) != 0 ? bytes.QuadPart : -1;
}

bool File::read_at(std::int64_t offset, std::span<std::byte> bytes) const {
    return move_all(ReadFile, native(handle_), offset, bytes);
}

bool File::write_at(std::int64_t offset, std::span<const std::byte> bytes) const {
    return move_all(WriteFile, native(handle_), offset, bytes);
}

bool File::resize(std::int64_t bytes) const {
    return SetFilePointerEx(native(handle_), {.QuadPart = bytes}, nullptr, FILE_BEGIN) != 0 &&
           SetEndOfFile(native(handle_)) != 0;
}

bool File::flush_to_disk() const {
    return FlushFileBuffers(native(handle_)) != 0;
}

bool File::give_name(const std::filesystem::path& /*path*/) const {
    return false;  // Each has one already.
}

bool File::close() {
    if (*this) {
        unlock();  // Windows would do so only in its own time.
    }
    return !*this || CloseHandle(native(std::exchange(handle_, closed))) != 0;
}

void File::take_permissions_of(const std::filesystem::path& other) const {
    DWORD bytes = 0;
    GetFileSecurityW(other.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &bytes);
    std::vector<std::byte> security(bytes);
    if (bytes > 0 &&
        GetFileSecurityW(other.c_str(), DACL_SECURITY_INFORMATION, security.data(), bytes, &bytes) != 0) {
        const File owned(reinterpret_cast<std::intptr_t>(ReOpenFile(
            native(handle_), WRITE_DAC, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, 0)));
        SetKernelObjectSecurity(native(owned.handle_), DACL_SECURITY_INFORMATION, security.data());
    }
}

bool File::is_one_of_many() const {
    return false;
}

Lock File::try_lock() const {
    unlock();
    OVERLAPPED place = place_of_lock(lock_number_);
    if (LockFileEx(native(handle_), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place) !=
        0) {
        return Lock::Taken;
    }
    return GetLastError() == ERROR_LOCK_VIOLATION ? Lock::HeldByAnother : Lock::Unsupported;
}

void File::lock_shared() const {
    OVERLAPPED place = place_of_lock(lock_number_);
    LockFileEx(native(handle_), 0, 0, 1, 0, &place);
}

void File::unlock() const {
    OVERLAPPED place = place_of_lock(lock_number_);
    UnlockFileEx(native(handle_), 0, 1, 0, &place);
}

// Only opening a file consults its permissions. That also finds one that a spreadsheet holds open.
std::error_code check_access(const std::filesystem::path& path, Access access) {
    constexpr std::array<DWORD, 3> rights{FILE_READ_DATA, FILE_WRITE_DATA, FILE_ADD_FILE};
    const HANDLE file = native(
        open_handle(path, rights.at(static_cast<int>(access)), OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS));
    if (file == INVALID_HANDLE_VALUE) {
        return last_error();
    }
    CloseHandle(file);
    return {};
}

std::FILE* open_stream(const std::filesystem::path& path) {
    return _wfopen(path.c_str(), L"rbN");
}

}  // namespace scatterscope::os
