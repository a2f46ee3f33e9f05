#include "engine/features/journal.h"

#include <fmt/format.h>

#include "engine/io/fingerprint.h"

namespace scatterscope {
namespace {

struct Header {
    std::uint64_t checksum;
    std::uint64_t identity;
    RowShape shape;
    Index rows;
    Index content_bytes;
};

std::uint64_t checksum_of(Header header, std::string_view content) {
    header.checksum = 0;
    return digest(content, digest({reinterpret_cast<const char*>(&header), sizeof(header)}));
}

std::filesystem::path journal_path(const std::filesystem::path& table) {
    return std::filesystem::path(table).replace_filename(
        fmt::format(".{}.progress", table.filename().string()));
}

}  // namespace

Journal::Journal(const std::filesystem::path& table)
    : path_(journal_path(table)), file_(os::File::open_or_create(path_)) {
    if (!file_) {
        fail();
    }
    if (file_.try_lock() == os::Lock::HeldByAnother) {
        throw Refusal(fmt::format("another run is writing '{}'; give each its own table", table.string()));
    }
}

Journal::~Journal() {
    if (std::error_code ignored; file_.size() == 0) {
        std::filesystem::remove(path_, ignored);
    }
}

std::optional<Journal::Record> Journal::next() {
    Header header{};
    const Index start = position_ + Index{sizeof(header)};
    if (!file_.read_at(position_, std::as_writable_bytes(std::span(&header, 1))) ||
        header.content_bytes < 0 || header.content_bytes > file_.size() - start) {
        return std::nullopt;
    }
    Record record{header.identity, header.shape, header.rows, std::string(header.content_bytes, '\0')};
    if (!file_.read_at(start, std::as_writable_bytes(std::span(record.content))) ||
        checksum_of(header, record.content) != header.checksum) {
        return std::nullopt;
    }
    position_ = start + header.content_bytes;
    return record;
}

void Journal::cut_at(Index position) {
    position_ = position;
    if (!file_.resize(position)) {
        fail();
    }
}

Index Journal::append(const Record& record) {
    const Index position = file_.size();
    Header header{0, record.identity, record.shape, record.rows, std::ssize(record.content)};
    header.checksum = checksum_of(header, record.content);
    if (!file_.write_at(position, std::as_bytes(std::span(&header, 1))) ||
        !file_.write_at(position + Index{sizeof(header)}, bytes_of(record.content))) {
        fail();
    }
    return position;
}

void Journal::fail() const {
    throw std::system_error(os::last_error(), fmt::format("cannot write '{}'", path_.string()));
}

}  // namespace scatterscope
