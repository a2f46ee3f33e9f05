#include "engine/io/sound/sound_file.h"

#include <ogg/ogg.h>

#include <boost/endian/conversion.hpp>
#include <mutex>

namespace scatterscope {
namespace {

[[noreturn]] void refuse_cut(double declared_seconds, double held_seconds) {
    throw Refusal(fmt::format("it is cut short or damaged: it declares {:.6g} s of sound, and holds {:.6g} s",
                              declared_seconds, held_seconds));
}

[[noreturn]] void refuse_more_sound() {
    throw Refusal(
        "it holds more sound than its header declares, as when files were joined or a recorder was switched "
        "off; repair it with a sound editor");
}

/// Every page must be whole, and the last must end the stream. libsndfile reads only a file's first stream.
void require_whole_ogg(const std::filesystem::path& path) {
    constexpr long piece = 65536;
    ogg_sync_state state;
    ogg_sync_init(&state);
    const std::unique_ptr<ogg_sync_state, decltype(&ogg_sync_clear)> guard(&state, ogg_sync_clear);
    std::ifstream file(path, std::ios::binary);
    long next_page = 0;
    bool ended = false;
    while (file.read(ogg_sync_buffer(&state, piece), piece).gcount() > 0) {
        ogg_sync_wrote(&state, file.gcount());
        ogg_page page;
        for (int found = 0; (found = ogg_sync_pageout(&state, &page)) != 0;) {
            if (found < 0) {
                continue;  // Bytes that are no page. If they were one, the next page's number shows it.
            }
            if (next_page > 0 && ogg_page_bos(&page) != 0) {
                throw Refusal("it holds several Ogg streams; save the one that you want by itself");
            }
            if (const long number = ogg_page_pageno(&page); std::exchange(next_page, number + 1) != number) {
                refuse_damaged("sound", fmt::format("a page is missing before page {}", number));
            }
            ended = ogg_page_eos(&page) != 0;
        }
    }
    if (!ended) {
        throw Refusal("it is cut short: its last Ogg page does not end the stream");
    }
}

/// The samples of WAV and AIFF are one chunk, after others.
void require_whole_chunk(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    std::array<char, 24> start{};
    file.read(start.data(), 12);
    const std::string_view name(start.data(), 4);
    const auto* const bytes = reinterpret_cast<const unsigned char*>(start.data());
    const bool big_endian = name == "RIFX" || name == "FORM";
    std::uint64_t long_size = 0;
    for (std::uint64_t next = 12;
         file.seekg(static_cast<std::streamoff>(next)).read(start.data(), start.size());) {
        const std::uint64_t size =
            big_endian ? boost::endian::load_big_u32(bytes + 4) : boost::endian::load_little_u32(bytes + 4);
        long_size = name == "ds64" ? boost::endian::load_little_u64(bytes + 16) : long_size;
        if (name == "data" || name == "SSND") {
            // A program that writes to a pipe cannot know the length, and declares about the most that fits.
            const bool unknown = size > 0x7EFF0000 && (size < 0x80001000 || size > 0xFFFF0000);
            const std::uint64_t declared = unknown ? long_size : size;
            const std::uint64_t held = file_size(path) - next - 8;
            if (held < declared) {
                throw Refusal(fmt::format("it is cut short: it declares {} bytes of sound, and holds {}",
                                          declared, held));
            }
            // A recorder that is switched off may leave an old length. More chunks would have printable
            // names.
            file.seekg(static_cast<std::streamoff>(next + 8 + declared + declared % 2)).read(start.data(), 3);
            if (declared > 0 && held > declared + 1024 && !std::all_of(bytes, bytes + 3, [](int byte) {
                    return std::isalnum(byte) != 0 || byte == '_';
                })) {
                refuse_more_sound();
            }
            return;
        }
        next += 8 + size + size % 2;
    }
}

/// It hides where the file ends. libmpg123 would otherwise estimate the length of an MP3 file that states
/// none, and libsndfile would stop reading there.
SF_VIRTUAL_IO reading_from_stream() {
    static constexpr auto of = [](void* stream) { return static_cast<std::filebuf*>(stream); };
    return {.get_filelen = [](void* stream) -> sf_count_t {
                const std::streampos here = of(stream)->pubseekoff(0, std::ios::cur);
                const std::streampos end = of(stream)->pubseekoff(0, std::ios::end);
                of(stream)->pubseekpos(here);
                return end;
            },
            .seek = [](sf_count_t offset, int whence, void* stream) -> sf_count_t {
                // Later releases count the frames themselves, which they cannot do if a seek has failed.
                const bool counts_frames = std::string_view(sf_version_string()) >= "libsndfile-1.2.1";
                return whence == SEEK_END ? std::streampos(counts_frames ? 0 : -1)
                                          : of(stream)->pubseekoff(
                                                offset, whence == SEEK_SET ? std::ios::beg : std::ios::cur);
            },
            .read = [](void* target, sf_count_t count, void* stream) -> sf_count_t {
                std::istream reader(of(stream));  // It turns a failure into a short count.
                return reader.read(static_cast<char*>(target), count).gcount();
            },
            .tell = [](void* stream) -> sf_count_t { return of(stream)->pubseekoff(0, std::ios::cur); }};
}

std::string format_name(int format) {
    SF_FORMAT_INFO known{.format = format};
    return sf_command(nullptr, SFC_GET_FORMAT_INFO, &known, sizeof known) == 0 ? known.name : "unknown";
}

}  // namespace

SoundFile::SoundFile(const std::filesystem::path& path) : path_(path) {
    std::string signature(4, '\0');
    std::ifstream(path, std::ios::binary).read(signature.data(), std::ssize(signature));
    if (signature == "OggS") {
        require_whole_ogg(path);  // First, since libsndfile leaks memory on a header that is cut.
    }
    open();
    if (container() != SF_FORMAT_OGG && container() != SF_FORMAT_MPEG && container() != SF_FORMAT_FLAC) {
        require_whole_chunk(path);
    }
    if (info_.frames == SF_COUNT_MAX) {
        count_frames();
    }
    if (info_.frames < 1) {
        throw Refusal("it holds no samples");
    }
}

void SoundFile::open() {
    static std::mutex opening;  // libsndfile keeps the reason for a failure in a global.
    const std::scoped_lock lock(opening);
    file_.reset();
    stream_.close();
    if (stream_.open(path_, std::ios::in | std::ios::binary) == nullptr) {
        throw Refusal(std::generic_category().message(errno));
    }
    SF_VIRTUAL_IO callbacks = reading_from_stream();
    info_ = {};
    position_ = 0;
    file_.reset(sf_open_virtual(&callbacks, SFM_READ, &info_, &stream_));
    if (!file_) {
        refuse_damaged("sound", sf_strerror(nullptr));
    }
}

void SoundFile::rewind() {
    const Index known = frames();
    open();  // Seeking in a lossy file does not give the same samples.
    info_.frames = known;
}

void SoundFile::require_decoded() const {
    if (sf_error(file_.get()) != 0) {
        refuse_damaged(
            "sound", container() == SF_FORMAT_MPEG ? "an MP3 frame is not whole" : sf_strerror(file_.get()));
    }
}

void SoundFile::count_frames() {
    constexpr Index piece_frames = 4096;
    std::vector<float> piece(piece_frames * channels());
    info_.frames = 0;
    for (Index got = 1; got > 0; info_.frames += got) {
        got = sf_readf_float(file_.get(), piece.data(), piece_frames);
        require_decoded();
    }
    rewind();
}

void SoundFile::require_no_more_sound() {
    std::string rest(4096, '\0');
    if (stream_.sgetn(rest.data(), std::ssize(rest)) == std::ssize(rest) &&
        rest.find("APETAGEX") == std::string::npos && rest.find('\xFF') != std::string::npos) {
        refuse_more_sound();
    }
}

std::string SoundFile::encoding() const {
    const std::string name = format_name(container());
    return fmt::format("{}, {}", name.substr(0, name.find(" (")),
                       format_name(info_.format & SF_FORMAT_SUBMASK));
}

std::string SoundFile::storage() const {
    switch (info_.format & SF_FORMAT_SUBMASK) {
        case SF_FORMAT_PCM_S8:
        case SF_FORMAT_PCM_U8:
            return "pcm8";
        case SF_FORMAT_PCM_16:
            return "pcm16";
        case SF_FORMAT_PCM_24:
            return "pcm24";
        case SF_FORMAT_PCM_32:
            return "pcm32";
        case SF_FORMAT_FLOAT:
        case SF_FORMAT_DOUBLE:
            return float_storage;
        default:
            return "lossy pcm";
    }
}

Index SoundFile::read(std::span<double> interleaved) {
    const Index wanted = std::min(std::ssize(interleaved) / channels(), frames() - position_);
    const Index got = sf_readf_double(file_.get(), interleaved.data(), wanted);
    position_ += got;
    if (got < wanted) {
        refuse_cut(static_cast<double>(frames()) / sample_rate(),
                   static_cast<double>(position_) / sample_rate());
    }
    require_decoded();
    if (got > 0 && position_ == frames() && container() == SF_FORMAT_MPEG) {
        require_no_more_sound();
    }
    return got;
}

}  // namespace scatterscope
