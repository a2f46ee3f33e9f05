#include "engine/system/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace scatterscope::os {
namespace {

int descriptor(std::intptr_t handle) {
    return static_cast<int>(handle);
}

/// One call of `pread` or `pwrite` may move only a part.
template <class Byte, class Move>
bool move_all(Move move, int file, std::int64_t offset, std::span<Byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count =
            move(file, bytes.data(), std::min<std::size_t>(bytes.size(), 1U << 30U), offset);
        if (count > 0) {
            bytes = bytes.subspan(count);
            offset += count;
        } else if (count == 0 || errno != EINTR) {
            return false;
        }
    }
    return true;
}

}  // namespace

std::error_code last_error() {
    return {errno, std::generic_category()};
}

File File::create(const std::filesystem::path& path) {
    return File(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
}

File File::create_unnamed([[maybe_unused]] const std::filesystem::path& folder) {
#ifdef O_TMPFILE
    if (access("/proc/self/fd", X_OK) == 0) {
        return File(open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666));
    }
#endif
    return {};
}

File File::open_or_create(const std::filesystem::path& path) {
    return File(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666));
}

File File::of_folder(const std::filesystem::path& folder) {
    return File(open(folder.c_str(), O_RDONLY | O_CLOEXEC));
}

std::int64_t File::size() const {
    return lseek(descriptor(handle_), 0, SEEK_END);
}

bool File::read_at(std::int64_t offset, std::span<std::byte> bytes) const {
    return move_all(pread, descriptor(handle_), offset, bytes);
}

bool File::write_at(std::int64_t offset, std::span<const std::byte> bytes) const {
    return move_all(pwrite, descriptor(handle_), offset, bytes);
}

bool File::resize(std::int64_t bytes) const {
    return ftruncate(descriptor(handle_), bytes) == 0;
}

bool File::flush_to_disk() const {
    return fsync(descriptor(handle_)) == 0;
}

bool File::give_name(const std::filesystem::path& path) const {
    const std::string own = "/proc/self/fd/" + std::to_string(handle_);
    return linkat(AT_FDCWD, own.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

bool File::close() {
    return !*this || ::close(descriptor(std::exchange(handle_, closed))) == 0;
}

void File::take_permissions_of(const std::filesystem::path& other) const {
    if (struct stat status{}; stat(other.c_str(), &status) == 0) {
        fchmod(descriptor(handle_), status.st_mode & ALLPERMS);
    }
}

bool File::is_one_of_many() const {
    return handle_ > sysconf(_SC_OPEN_MAX) / 2;
}

Lock File::try_lock() const {
    if (flock(descriptor(handle_), LOCK_EX | LOCK_NB) == 0) {
        return Lock::Taken;
    }
    return errno == EWOULDBLOCK ? Lock::HeldByAnother : Lock::Unsupported;
}

void File::lock_shared() const {
    flock(descriptor(handle_), LOCK_SH);
}

void File::unlock() const {
    flock(descriptor(handle_), LOCK_UN);
}

std::error_code check_access(const std::filesystem::path& path, Access access) {
    constexpr std::array modes{R_OK, W_OK, W_OK | X_OK};
    return ::access(path.c_str(), modes.at(static_cast<int>(access))) == 0 ? std::error_code() : last_error();
}

std::FILE* open_stream(const std::filesystem::path& path) {
    return std::fopen(path.c_str(), "rbe");
}

}  // namespace scatterscope::os
