#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <span>
#include <system_error>
#include <type_traits>
#include <utility>

namespace scatterscope::os {

/// Elsewhere a file's name is always Unicode.
constexpr bool names_are_bytes = std::is_same_v<std::filesystem::path::value_type, char>;

/// Why the last call of a `File` failed on this thread.
std::error_code last_error();

/// Some network file systems have no locks.
enum class Lock : std::uint8_t { Taken, HeldByAnother, Unsupported };

/// An open file, without a buffer. Child processes do not inherit it. A call that fails returns false.
class File {
public:
    File() = default;
    File(File&& other) noexcept { *this = std::move(other); }
    File& operator=(File&& other) noexcept {
        std::swap(handle_, other.handle_);
        std::swap(lock_number_, other.lock_number_);
        return *this;
    }
    ~File() { close(); }

    /// It must not exist yet.
    static File create(const std::filesystem::path& path);

    /// It vanishes with the process, until it is given a name. Few systems can do this.
    static File create_unnamed(const std::filesystem::path& folder);

    /// For reading and writing. It is made if need be, and must not be a link.
    static File open_or_create(const std::filesystem::path& path);

    /// Only for its lock, which stands for the folder.
    static File of_folder(const std::filesystem::path& folder);

    explicit operator bool() const { return handle_ != closed; }

    [[nodiscard]] std::int64_t size() const;
    [[nodiscard]] bool read_at(std::int64_t offset, std::span<std::byte> bytes) const;
    [[nodiscard]] bool write_at(std::int64_t offset, std::span<const std::byte> bytes) const;
    [[nodiscard]] bool resize(std::int64_t bytes) const;
    [[nodiscard]] bool flush_to_disk() const;
    [[nodiscard]] bool give_name(const std::filesystem::path& path) const;
    bool close();

    /// Does nothing if there is no such file, or its file system has no permissions.
    void take_permissions_of(const std::filesystem::path& other) const;

    /// Whether the process is running out of open files.
    [[nodiscard]] bool is_one_of_many() const;

    /// Whatever comes of it, a shared lock is given up.
    [[nodiscard]] Lock try_lock() const;
    void lock_shared() const;
    void unlock() const;

private:
    static constexpr std::intptr_t closed = -1;

    explicit File(std::intptr_t handle, std::uint64_t lock_number = 0)
        : handle_(handle), lock_number_(lock_number) {}

    std::intptr_t handle_ = closed;
    std::uint64_t lock_number_ = 0;  ///< Where one file holds the locks of many folders.
};

enum class Access : std::uint8_t { Read, Write, AddFiles };

/// Why the user has no such access, if they have none.
std::error_code check_access(const std::filesystem::path& path, Access access);

/// For C libraries. It is null, with `errno` set, if it cannot be opened.
std::FILE* open_stream(const std::filesystem::path& path);

}  // namespace scatterscope::os
