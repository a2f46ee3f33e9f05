#pragma once

#include <sndfile.h>

#include <fstream>

#include "engine/io/decoders/raster.h"

namespace scatterscope {

/// A sound file, decoded from its start to its end. libsndfile reads what there is of a file that was cut,
/// and says nothing, so this checks each container's own account of its length.
class SoundFile {
public:
    explicit SoundFile(const std::filesystem::path& path);

    [[nodiscard]] Index channels() const { return info_.channels; }
    [[nodiscard]] Index frames() const { return info_.frames; }
    [[nodiscard]] double sample_rate() const { return info_.samplerate; }

    /// As in "WAV, Signed 16 bit PCM".
    [[nodiscard]] std::string encoding() const;
    /// As an `Image` has it.
    [[nodiscard]] std::string storage() const;

    /// Fills `interleaved` with the next frames, or as much of it as there is left, and returns their number.
    Index read(std::span<double> interleaved);

    void rewind();

private:
    struct Close {
        void operator()(SNDFILE* file) const { sf_close(file); }
    };

    [[nodiscard]] int container() const { return info_.format & SF_FORMAT_TYPEMASK; }
    void open();
    void require_decoded() const;
    void require_no_more_sound();
    void count_frames();

    std::filesystem::path path_;
    std::filebuf stream_;
    SF_INFO info_{};
    std::unique_ptr<SNDFILE, Close> file_;
    Index position_ = 0;
};

}  // namespace scatterscope
