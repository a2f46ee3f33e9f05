#pragma once

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <list>
#include <set>
#include <string_view>
#include <vector>

#include "engine/io/part_file.h"

namespace scatterscope {

[[noreturn]] void refuse_target(const std::filesystem::path& target, std::string_view reason);

/// Refuses a path where no file can be written, or that is one of `inputs`, before any work is spent on it.
void require_writable(const std::filesystem::path& target,
                      const std::vector<std::filesystem::path>& inputs = {});

/// Whether a file is there, and has anything in it to lose.
bool has_content(const std::filesystem::path& file);

/// The place that a path leads to, through any links, whether or not a file is there yet.
std::filesystem::path destination_of(const std::filesystem::path& path);

inline bool same_file(const std::filesystem::path& first, const std::filesystem::path& second) {
    return destination_of(first) == destination_of(second);
}

/// Files written beside their targets and renamed only when all are whole. Without `commit`, nothing is left.
class StagedFiles : Uncopyable {
public:
    /// Stopping the job stops a write in the middle.
    explicit StagedFiles(const Job& job = {}) : job_(job.quiet()) {}
    ~StagedFiles();

    /// Makes a folder and any missing parents.
    void add_folder(const std::filesystem::path& folder);
    Fingerprint add(const std::filesystem::path& target, std::initializer_list<Bytes> parts);

    /// For a file too large to hold: `produce` hands over its bytes piece by piece.
    using Write = std::function<void(Bytes)>;
    Fingerprint add_streamed(const std::filesystem::path& target,
                             const std::function<void(const Write&)>& produce);

    /// The same in any order. The pieces must cover its `bytes` exactly once.
    using WriteAt = std::function<void(std::uint64_t offset, Bytes)>;
    Fingerprint add_in_pieces(const std::filesystem::path& target, std::uint64_t bytes,
                              const std::function<void(const WriteAt&)>& produce);

    /// Runs that commit to one folder take turns, so that their files do not mix. `make_way` is called in
    /// this one's turn, just before the files are renamed.
    void commit(const std::function<void()>& make_way = [] {});

private:
    PartFile& start(const std::filesystem::path& target);

    Job job_;
    std::list<PartFile> files_;
    std::set<std::filesystem::path> cleaned_folders_;
    std::vector<std::filesystem::path> new_folders_;
};

}  // namespace scatterscope
