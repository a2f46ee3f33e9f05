#include "engine/io/part_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <random>
#include <system_error>
#include <utility>

#include "engine/core/text.h"

namespace scatterscope {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view part_prefix = ".scatterscope-";

/// What a part's name starts with, before its process number. That number means something only in the same
/// boot and the same container.
std::string local_prefix() {
    std::error_code ignored;
    Fingerprint place = Fingerprint::of("/proc/sys/kernel/random/boot_id", {});
    place.add(bytes_of(fs::read_symlink("/proc/self/ns/pid", ignored).string()));
    return fmt::format("{}{:08x}-", part_prefix, place.crc32);
}

bool is_abandoned(const fs::directory_entry& part, const std::string& prefix) {
    const std::string name = part.path().filename().string();
    if (name.starts_with(prefix)) {
        const std::string_view number = split(std::string_view(name).substr(prefix.size()), '-')[0];
        const pid_t process = parse_number<pid_t>(number).value_or(0);
        return process > 0 && kill(process, 0) != 0 && errno == ESRCH;
    }
    std::error_code error;
    const fs::file_time_type written = part.last_write_time(error);
    return !error && fs::file_time_type::clock::now() - written > std::chrono::hours(24);
}

}  // namespace

bool write_all(int file, Bytes bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(file, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) {
            return false;
        }
        bytes = bytes.subspan(std::max<ssize_t>(written, 0));
    }
    return true;
}

PartFile::PartFile(fs::path target, std::string name) : target_(std::move(target)), name_(std::move(name)) {
    static const std::string prefix = local_prefix();
    std::random_device random;
    part_ =
        target_.parent_path() / fmt::format("{}{}-{:08x}{:08x}.part", prefix, getpid(), random(), random());
    if (access("/proc/self/fd", X_OK) == 0) {
        file_ = open(target_.parent_path().c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
    }
    if (file_ < 0) {
        file_ = open(part_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        require(file_ >= 0);
        named_ = true;
    }
}

PartFile::~PartFile() {
    if (file_ >= 0) {
        close(file_);
    }
    if (named_) {
        unlink(part_.c_str());
    }
}

void PartFile::remove_abandoned(const fs::path& folder) {
    // Reading all of a vast folder would slow every write to it.
    constexpr int most_other_files = 20'000;
    const std::string prefix = local_prefix();
    int other_files = 0;
    std::error_code error;
    for (fs::directory_iterator next(folder, error);
         !error && next != fs::directory_iterator() && other_files < most_other_files;
         next.increment(error)) {
        const fs::path& path = next->path();
        if (!path.filename().string().starts_with(part_prefix) || path.extension() != ".part") {
            ++other_files;
        } else if (is_abandoned(*next, prefix)) {
            unlink(path.c_str());
        }
    }
}

void PartFile::write(Bytes bytes) {
    require(write_all(file_, bytes));
}

void PartFile::seek(std::uint64_t offset) {
    require(lseek(file_, static_cast<off_t>(offset), SEEK_SET) >= 0);
}

void PartFile::finish_writing() {
    // Smaller files are not flushed one by one, because an export has thousands.
    constexpr off_t flush_threshold = 1 << 20;
    require(lseek(file_, 0, SEEK_END) < flush_threshold || fdatasync(file_) == 0);
    if (struct stat earlier{}; stat(target_.c_str(), &earlier) == 0) {
        fchmod(file_, earlier.st_mode & ALLPERMS);  // Some file systems have no permissions to keep.
    }
    // A file with no name must stay open, and a process may hold only so many.
    if (named_ || file_ > sysconf(_SC_OPEN_MAX) / 2) {
        take_name();
    }
}

void PartFile::take_name() {
    if (!named_) {
        require(linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", file_).c_str(), AT_FDCWD, part_.c_str(),
                       AT_SYMLINK_FOLLOW) == 0);
        named_ = true;
    }
    require(file_ < 0 || close(std::exchange(file_, -1)) == 0);
}

void PartFile::replace_target() {
    require(rename(part_.c_str(), target_.c_str()) == 0);
    named_ = false;
}

void PartFile::require(bool done) const {
    if (!done) {
        throw std::system_error(errno, std::generic_category(), fmt::format("cannot write '{}'", name_));
    }
}

}  // namespace scatterscope
