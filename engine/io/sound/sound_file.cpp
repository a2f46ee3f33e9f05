#include "engine/io/sound/sound_file.h"

#include <ogg/ogg.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <mutex>

#include "engine/core/text.h"

namespace scatterscope {
namespace {

[[noreturn]] void refuse_cut(double declared_seconds, double held_seconds) {
    throw Refusal(fmt::format("it is cut short or damaged: it declares {:.6g} s of sound, and holds {:.6g} s",
                              declared_seconds, held_seconds));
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

std::string format_name(int format) {
    SF_FORMAT_INFO known{.format = format};
    return sf_command(nullptr, SFC_GET_FORMAT_INFO, &known, sizeof known) == 0 ? known.name : "unknown";
}

}  // namespace

SoundFile::SoundFile(const std::filesystem::path& path) : path_(path) {
    open();
    if (container() == SF_FORMAT_OGG) {
        require_whole_ogg(path);
    } else if (container() == SF_FORMAT_MPEG || info_.frames == SF_COUNT_MAX) {
        count_frames();
    } else {
        require_whole_chunk();
    }
    if (info_.frames < 1) {
        throw Refusal("it holds no samples");
    }
}

void SoundFile::open() {
    static std::mutex opening;  // libsndfile keeps the reason for a failure in a global.
    const std::scoped_lock lock(opening);
    file_.reset();
    stream_ = open_for_reading(path_);
    info_ = {};
    position_ = 0;
    file_.reset(sf_open_fd(fileno(stream_.get()), SFM_READ, &info_, SF_FALSE));
    if (!file_) {
        refuse_damaged("sound", sf_strerror(nullptr));
    }
}

void SoundFile::rewind() {
    const Index known = frames();
    open();  // Seeking in a lossy file does not give the same samples.
    info_.frames = known;
}

void SoundFile::require_whole_chunk() const {
    const auto chunk = [this](std::string_view name, std::span<std::uint64_t> start = {}) {
        SF_CHUNK_INFO found{.id_size = 4};
        std::ranges::copy(name, found.id);
        const SF_CHUNK_ITERATOR* const place = sf_get_chunk_iterator(file_.get(), &found);
        if (place != nullptr && sf_get_chunk_size(place, &found) == 0 && !start.empty()) {
            found.data = start.data();
            found.datalen = start.size_bytes();
            sf_get_chunk_data(place, &found);
        }
        return static_cast<double>(found.datalen);
    };
    double declared = container() == SF_FORMAT_AIFF ? chunk("SSND") - 8 : chunk("data");
    // A program that writes to a pipe cannot know the length, and declares about the most that fits.
    declared = declared > 0x7EFF0000 && (declared < 0x80001000 || declared > 0xFFFF0000) ? 0 : declared;
    if (std::array<std::uint64_t, 2> sizes{}; container() == SF_FORMAT_RF64 && chunk("ds64", sizes) > 0) {
        declared = static_cast<double>(sizes[1]);
    }
    const double bytes_a_second = sf_current_byterate(file_.get());
    const double held = static_cast<double>(frames()) / sample_rate();
    // The byte rate of a code in blocks is rounded.
    const double slack = 1.5 / sample_rate() + (storage().starts_with("lossy") ? held / 100 : 0);
    if (bytes_a_second > 0 && declared / bytes_a_second > held + slack) {
        refuse_cut(declared / bytes_a_second, held);
    }
}

/// The length of an MP3 file that does not state one is only estimated, and libsndfile stops there.
void SoundFile::count_frames() {
    constexpr Index two_mp3_frames = 2304;
    constexpr Index longest_tag = 16384;
    std::vector<float> piece(4096 * channels());
    Index count = 0;
    while (const Index got = sf_readf_float(file_.get(), piece.data(), 4096)) {
        count += got;
    }
    if (sf_error(file_.get()) != 0) {
        refuse_damaged("sound", sf_strerror(file_.get()));
    }
    if (frames() != SF_COUNT_MAX && count + two_mp3_frames < frames()) {
        refuse_cut(static_cast<double>(frames()) / sample_rate(), static_cast<double>(count) / sample_rate());
    }
    std::string rest(longest_tag, '\0');
    if (::read(fileno(stream_.get()), rest.data(), rest.size()) == longest_tag &&
        rest.find("APETAGEX") == std::string::npos) {
        throw Refusal(
            "it holds more sound than its header declares, as when files were joined; convert it to WAV");
    }
    info_.frames = count;
    rewind();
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
    if (sf_error(file_.get()) != 0) {
        refuse_damaged("sound", sf_strerror(file_.get()));
    }
    return got;
}

}  // namespace scatterscope
