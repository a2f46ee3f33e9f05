#pragma once

#include <filesystem>
#include <string>

#include "engine/core/uncopyable.h"
#include "engine/io/fingerprint.h"
#include "engine/system/files.h"

namespace scatterscope {

/// A file on its way to `target`, which is no link. Where the file system allows, it has no name until it is
/// whole, so that a killed program leaves nothing. Elsewhere it is a hidden `.part` file beside the target.
/// Failures throw `std::system_error`.
class PartFile : Uncopyable {
public:
    /// Messages call it by `name`, as the user wrote it.
    PartFile(std::filesystem::path target, std::string name);
    ~PartFile();

    /// Removes the `.part` files of programs that have ended.
    static void remove_abandoned(const std::filesystem::path& folder);

    [[nodiscard]] const std::filesystem::path& target() const { return target_; }

    void write(Bytes bytes);
    void seek(std::uint64_t offset) { offset_ = static_cast<std::int64_t>(offset); }
    void finish_writing();

    /// The last step that a full disk can fail.
    void take_name();
    void replace_target();

private:
    void require(bool done) const;
    [[noreturn]] void fail(std::error_code error) const;

    std::filesystem::path target_;
    std::string name_;
    std::filesystem::path part_;
    os::File file_;
    std::int64_t offset_ = 0;
    bool named_ = false;
};

}  // namespace scatterscope
