#include "engine/io/staged_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <system_error>
#include <thread>

#include "engine/core/timing.h"
#include "engine/io/file_names.h"

namespace scatterscope {
namespace {

namespace fs = std::filesystem;

/// The wait is bounded, since a script may hold the same lock around the whole command.
os::File locked_folder(const fs::path& folder) {
    constexpr double most_wait_ms = 5000;
    os::File lock = os::File::of_folder(folder);
    for (const Stopwatch waited;
         lock.try_lock() == os::Lock::HeldByAnother && waited.elapsed_ms() < most_wait_ms;) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return lock;
}

}  // namespace

void refuse_target(const fs::path& target, std::string_view reason) {
    throw Refusal(fmt::format("cannot write '{}': {}", target.string(), reason));
}

void require_writable(const fs::path& target, const std::vector<fs::path>& inputs) {
    std::error_code ignored;
    const fs::path place = fs::is_symlink(target, ignored) ? destination_of(target) : target;
    const fs::path folder = place.has_parent_path() ? place.parent_path() : ".";
    if (!fs::is_directory(folder, ignored)) {
        refuse_target(target, fmt::format("there is no folder '{}'", folder.string()));
    }
    const bool exists = fs::exists(target, ignored);
    if (!place.has_filename() || (exists && !fs::is_regular_file(target, ignored))) {
        refuse_target(target, "it is a folder or a device; name a file");
    }
    std::error_code denied = os::check_access(folder, os::Access::AddFiles);
    denied = !denied && exists ? os::check_access(target, os::Access::Write) : denied;
    if (denied) {
        refuse_target(target, denied.message());
    }
    for (const fs::path& input : inputs) {
        if (fs::equivalent(file_of(input), target, ignored)) {
            refuse_target(target, "it is also an input; choose another name");
        }
    }
}

bool has_content(const fs::path& file) {
    std::error_code error;
    return fs::file_size(file, error) > 0 && !error;
}

fs::path destination_of(const fs::path& path) {
    constexpr int most_links = 40;
    std::error_code error;
    fs::path place = fs::absolute(path);
    // The library follows only the links that lead to something.
    for (int links = 0; links < most_links && fs::is_symlink(place, error); ++links) {
        place = place.parent_path() / fs::read_symlink(place);
    }
    place = fs::weakly_canonical(place, error);
    if (error) {
        refuse_target(path, error.message());
    }
    return place;
}

StagedFiles::~StagedFiles() {
    files_.clear();
    std::error_code ignored;
    for (const fs::path& folder : std::views::reverse(new_folders_)) {
        fs::remove(folder, ignored);
    }
}

void StagedFiles::add_folder(const fs::path& folder) {
    std::error_code error;
    if (folder.empty() || fs::is_directory(folder, error)) {
        return;
    }
    if (folder.has_relative_path()) {
        add_folder(folder.parent_path());
    }
    const fs::path place = fs::is_symlink(folder, error) ? destination_of(folder) : folder;
    if (fs::create_directory(place, error)) {
        new_folders_.push_back(place);
    } else if (error) {
        refuse_target(folder, error == std::errc::file_exists ? "a file is in the way; name a folder"
                                                              : error.message());
    }
}

Fingerprint StagedFiles::add(const fs::path& target, std::initializer_list<Bytes> parts) {
    return add_streamed(target, [parts](const Write& write) { std::ranges::for_each(parts, write); });
}

PartFile& StagedFiles::start(const fs::path& target) {
    require_writable(target);
    // Renaming over a link would replace the link, not the file that it points to.
    const fs::path destination = destination_of(target);
    if (cleaned_folders_.insert(destination.parent_path()).second) {
        PartFile::remove_abandoned(destination.parent_path());
    }
    return files_.emplace_back(destination, target.string());
}

Fingerprint StagedFiles::add_in_pieces(const fs::path& target, std::uint64_t bytes,
                                       const std::function<void(const WriteAt&)>& produce) {
    PartFile& file = start(target);
    Fingerprint fingerprint{.bytes = bytes};
    produce([&](std::uint64_t offset, Bytes piece) {
        job_.check();
        file.seek(offset);
        file.write(piece);
        fingerprint.insert(offset, piece);
    });
    file.finish_writing();
    return fingerprint;
}

Fingerprint StagedFiles::add_streamed(const fs::path& target,
                                      const std::function<void(const Write&)>& produce) {
    constexpr std::size_t bytes_between_checks = std::size_t{4} << 20U;
    PartFile& file = start(target);
    Fingerprint fingerprint;
    produce([&](Bytes bytes) {
        for (Bytes piece; !bytes.empty(); bytes = bytes.subspan(piece.size())) {
            job_.check();
            piece = bytes.first(std::min(bytes.size(), bytes_between_checks));
            file.write(piece);
            fingerprint.add(piece);
        }
    });
    file.finish_writing();
    return fingerprint;
}

void StagedFiles::commit(const std::function<void()>& make_way) {
    const os::File turn =
        files_.size() > 1 ? locked_folder(files_.back().target().parent_path()) : os::File();
    job_.check();
    std::ranges::for_each(files_, &PartFile::take_name);
    make_way();
    std::ranges::for_each(files_, &PartFile::replace_target);
    files_.clear();
    new_folders_.clear();
}

}  // namespace scatterscope
