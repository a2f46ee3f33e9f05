#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

#include "engine/features/reduction.h"
#include "engine/system/files.h"

namespace scatterscope {

/// FNV-1a, which unlike `std::hash` is the same everywhere. `earlier` is the digest of what came before.
inline std::uint64_t digest(std::string_view bytes, std::uint64_t earlier = 0xCBF29CE484222325) {
    for (const unsigned char byte : bytes) {
        earlier = (earlier ^ byte) * 0x100000001B3;
    }
    return earlier;
}

/// The finished files of a run, kept on disk beside its table, so that memory stays flat and a run that was
/// killed can go on. Each record has a checksum, and whatever follows the last sound one is dropped.
class Journal : Uncopyable {
public:
    struct Record {
        std::uint64_t identity = 0;  ///< Of the file as it was when it was read.
        RowShape shape{};
        Index rows = 0;
        std::string content;  ///< The values in the table's type or, with no rows, a message.
    };

    /// Opens or makes it. Refuses if another run has it.
    explicit Journal(const std::filesystem::path& table);

    /// It stays on disk only while it holds something to go on from.
    ~Journal();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    void seek(Index position) { position_ = position; }
    [[nodiscard]] Index position() const { return position_; }

    /// Nothing at the end, or at a record that is not sound.
    [[nodiscard]] std::optional<Record> next();

    /// Drops all from `position` on.
    void cut_at(Index position);

    /// Returns the record's position.
    Index append(const Record& record);

private:
    [[noreturn]] void fail() const;

    std::filesystem::path path_;
    os::File file_;
    Index position_ = 0;
};

}  // namespace scatterscope
