#include "engine/io/part_file.h"

#include <fmt/format.h>

#include <random>
#include <system_error>
#include <utility>

#include "engine/core/text.h"
#include "engine/system/process.h"

namespace scatterscope {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view part_prefix = ".scatterscope-";

/// What a part's name starts with, before its process number. That number means something only in the same
/// boot and the same container.
std::string local_prefix() {
    Fingerprint place;
    place.add(bytes_of(os::process_numbering()));
    return fmt::format("{}{:08x}-", part_prefix, place.crc32);
}

bool is_abandoned(const fs::directory_entry& part, const std::string& prefix) {
    const std::string name = part.path().filename().string();
    if (name.starts_with(prefix)) {
        const std::string_view number = split(std::string_view(name).substr(prefix.size()), '-')[0];
        const int process = parse_number<int>(number).value_or(0);
        return process > 0 && os::has_ended(process);
    }
    std::error_code error;
    const fs::file_time_type written = part.last_write_time(error);
    return !error && fs::file_time_type::clock::now() - written > std::chrono::hours(24);
}

}  // namespace

PartFile::PartFile(fs::path target, std::string name) : target_(std::move(target)), name_(std::move(name)) {
    static const std::string prefix = local_prefix();
    std::random_device random;
    part_ = target_.parent_path() /
            fmt::format("{}{}-{:08x}{:08x}.part", prefix, os::process_number(), random(), random());
    file_ = os::File::create_unnamed(target_.parent_path());
    if (!file_) {
        file_ = os::File::create(part_);
        require(static_cast<bool>(file_));
        named_ = true;
    }
}

PartFile::~PartFile() {
    file_.close();
    if (std::error_code ignored; named_) {
        fs::remove(part_, ignored);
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
        } else if (std::error_code ignored; is_abandoned(*next, prefix)) {
            fs::remove(path, ignored);
        }
    }
}

void PartFile::write(Bytes bytes) {
    require(file_.write_at(offset_, bytes));
    offset_ += std::ssize(bytes);
}

void PartFile::finish_writing() {
    // Smaller files are not flushed one by one, because an export has thousands.
    constexpr std::int64_t flush_threshold = 1 << 20;
    require(file_.size() < flush_threshold || file_.flush_to_disk());
    file_.take_permissions_of(target_);
    // A file with no name must stay open, and a process may hold only so many.
    if (named_ || file_.is_one_of_many()) {
        take_name();
    }
}

void PartFile::take_name() {
    require(named_ || file_.give_name(part_));
    named_ = true;
    require(file_.close());
}

void PartFile::replace_target() {
    std::error_code error;
    fs::rename(part_, target_, error);
    if (error) {
        fail(error);
    }
    named_ = false;
}

void PartFile::require(bool done) const {
    if (!done) {
        fail(os::last_error());
    }
}

void PartFile::fail(std::error_code error) const {
    throw std::system_error(error, fmt::format("cannot write '{}'", name_));
}

}  // namespace scatterscope
