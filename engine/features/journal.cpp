#include "engine/features/journal.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include "engine/io/part_file.h"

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

bool read_all(int file, std::span<std::byte> bytes, Index offset) {
    for (ssize_t count = 0; !bytes.empty(); bytes = bytes.subspan(count), offset += count) {
        count = pread(file, bytes.data(), bytes.size(), offset);
        if (count <= 0) {
            return false;
        }
    }
    return true;
}

std::filesystem::path journal_path(const std::filesystem::path& table) {
    return std::filesystem::path(table).replace_filename(
        fmt::format(".{}.progress", table.filename().string()));
}

}  // namespace

Journal::Journal(const std::filesystem::path& table)
    : path_(journal_path(table)),
      file_(open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0666)) {
    if (file_ < 0) {
        fail();
    }
    // Some network file systems have no locks, and there the run goes on without one.
    if (flock(file_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(file_);
        throw Refusal(fmt::format("another run is writing '{}'; give each its own table", table.string()));
    }
}

Journal::~Journal() {
    if (lseek(file_, 0, SEEK_END) == 0) {
        unlink(path_.c_str());
    }
    close(file_);
}

std::optional<Journal::Record> Journal::next() {
    Header header{};
    const Index start = position_ + Index{sizeof(header)};
    if (!read_all(file_, std::as_writable_bytes(std::span(&header, 1)), position_) ||
        header.content_bytes < 0 || header.content_bytes > lseek(file_, 0, SEEK_END) - start) {
        return std::nullopt;
    }
    Record record{header.identity, header.shape, header.rows, std::string(header.content_bytes, '\0')};
    if (!read_all(file_, std::as_writable_bytes(std::span(record.content)), start) ||
        checksum_of(header, record.content) != header.checksum) {
        return std::nullopt;
    }
    position_ = start + header.content_bytes;
    return record;
}

void Journal::cut_at(Index position) {
    position_ = position;
    if (ftruncate(file_, position) != 0) {
        fail();
    }
}

Index Journal::append(const Record& record) {
    const Index position = lseek(file_, 0, SEEK_END);
    Header header{0, record.identity, record.shape, record.rows, std::ssize(record.content)};
    header.checksum = checksum_of(header, record.content);
    if (!write_all(file_, std::as_bytes(std::span(&header, 1))) ||
        !write_all(file_, bytes_of(record.content))) {
        fail();
    }
    return position;
}

void Journal::fail() const {
    throw std::system_error(errno, std::generic_category(), fmt::format("cannot write '{}'", path_.string()));
}

}  // namespace scatterscope
