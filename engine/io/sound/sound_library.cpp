#include <soxr.h>

#include <functional>
#include <sstream>

#include "engine/io/sound.h"
#include "engine/io/sound/sound_file.h"

namespace scatterscope {
namespace {

constexpr Index piece_frames = 4096;

/// Interleaved frames from a source, at another rate if one is asked for. libsoxr takes zeros to lie beyond
/// the ends, which would make a step of any baseline. So it is given each frame less the first, and then the
/// last for ever.
class Resampler {
public:
    using Source = std::function<Index(std::span<double>)>;

    Resampler(Source source, Index channels, double from, double to)
        : source_(std::move(source)), channels_(channels), input_(piece_frames * channels) {
        constexpr double farthest = 1e4;
        if (to <= 0 || same_rate(from, to)) {
            return;
        }
        if (std::max(from / to, to / from) > farthest) {
            throw Refusal(
                fmt::format("its sample rate, {:g} Hz, is over {} times from {:g} Hz", from, farthest, to));
        }
        const soxr_io_spec_t types = soxr_io_spec(SOXR_FLOAT64_I, SOXR_FLOAT64_I);
        const soxr_quality_spec_t quality = soxr_quality_spec(SOXR_VHQ, 0);
        soxr_error_t error = nullptr;
        soxr_.reset(soxr_create(from, to, channels, &error, &types, &quality, nullptr));
        if (error != nullptr) {
            throw Refusal(fmt::format("it cannot be resampled: {}", error));
        }
        ratio_ = to / from;
        soxr_set_input_fn(soxr_.get(), supply, this, piece_frames);
    }

    [[nodiscard]] Index length_for(Index frames) const {
        return std::max<Index>(std::llround(static_cast<double>(frames) * ratio_), 1);
    }

    /// Fills some samples of each channel of one item.
    void fill(Tensor& signals, Index item, Interval samples) {
        std::vector<double> piece(input_.size());
        for (Index first = samples.first; first < samples.end(); first += piece_frames) {
            const Index count = std::min(piece_frames, samples.end() - first);
            next(std::span(piece).first(count * channels_));
            with_type(signals.dtype(), [&]<class T>(T) {
                for (Index channel = 0; channel < channels_; ++channel) {
                    T* const line =
                        &signals.values<T>()[(item * channels_ + channel) * signals.columns() + first];
                    for (Index at = 0; at < count; ++at) {
                        line[at] = static_cast<T>(piece[at * channels_ + channel]);
                    }
                }
            });
        }
    }

    void skip(Index frames) {
        std::vector<double> piece(input_.size());
        for (; frames > 0; frames -= piece_frames) {
            next(std::span(piece).first(std::min(piece_frames, frames) * channels_));
        }
    }

private:
    void next(std::span<double> frames) {
        const Index count =
            soxr_ ? static_cast<Index>(soxr_output(soxr_.get(), frames.data(), frames.size() / channels_))
                  : source_(frames);
        if (failure_) {
            std::rethrow_exception(failure_);
        }
        std::ranges::fill(frames.subspan(count * channels_), 0);
        for (std::size_t at = 0; soxr_ && at < frames.size(); ++at) {
            frames[at] += first_[at % first_.size()];
        }
    }

    void fill_input(std::span<double> frames) {
        const Index given = source_(frames) * channels_;
        if (first_.empty()) {
            first_.assign(frames.begin(), frames.begin() + channels_);
            last_ = first_;
        }
        for (Index at = 0; at < std::ssize(frames); ++at) {
            double& last = last_[at % channels_];
            last = at < given ? frames[at] : last;
            frames[at] = last - first_[at % channels_];
        }
    }

    static std::size_t supply(void* self, soxr_in_t* data, std::size_t frames) {
        auto& own = *static_cast<Resampler*>(self);
        *data = own.input_.data();
        try {
            own.fill_input(std::span(own.input_).first(frames * own.channels_));
            return frames;
        } catch (...) {
            own.failure_ = std::current_exception();  // It must not pass through C.
            return 0;
        }
    }

    Source source_;
    Index channels_;
    double ratio_ = 1;
    std::vector<double> input_;
    std::vector<double> first_;
    std::vector<double> last_;
    std::unique_ptr<soxr, decltype(&soxr_delete)> soxr_{nullptr, soxr_delete};
    std::exception_ptr failure_;
};

Tensor room_for(const Shape& shape, const InputOptions& options) {
    require_memory(static_cast<double>(element_count(shape) * dtype_bytes(options.dtype)),
                   options.memory_limit, fmt::format("at {} samples, it", shape.back()), too_large_to_read);
    return Tensor(shape, options.dtype);
}

class FileReader final : public SoundReader {
public:
    FileReader(const std::filesystem::path& path, InputOptions options)
        : file_(path), options_(std::move(options)), frames_(start()) {}

    Image read(const std::optional<Interval>& samples) override {
        const Shape whole{1, file_.channels(), frames_->length_for(file_.frames())};
        const Interval wanted = samples.value_or(Interval{0, whole.back()});
        if (wanted.first < held_.first) {
            file_.rewind();
            frames_ = start();
            held_ = {};
        }
        Tensor values = room_for({1, whole[1], wanted.count}, options_);
        const Index known = std::clamp<Index>(held_.end() - wanted.first, 0, wanted.count);
        const Index size = dtype_bytes(options_.dtype);
        for (Index channel = 0; known > 0 && channel < whole[1]; ++channel) {
            std::copy_n(&last_.bytes()[(channel * held_.count + wanted.first - held_.first) * size],
                        known * size, &values.bytes()[channel * wanted.count * size]);
        }
        frames_->skip(wanted.first - held_.end());
        frames_->fill(values, 0, {known, wanted.count - known});
        if (samples && wanted.end() > held_.end()) {
            last_ = copy_of(values);
            held_ = wanted;
        }
        return {.values = std::move(values),
                .encoding = file_.encoding(),
                .whole = whole,
                .storage = file_.storage(),
                .sample_rate = options_.sample_rate > 0 ? options_.sample_rate : file_.sample_rate()};
    }

private:
    std::unique_ptr<Resampler> start() {
        return std::make_unique<Resampler>([this](std::span<double> frames) { return file_.read(frames); },
                                           file_.channels(), file_.sample_rate(), options_.sample_rate);
    }

    SoundFile file_;
    InputOptions options_;
    std::unique_ptr<Resampler> frames_;
    Interval held_;  ///< The samples of `last_`, which end where the decoder is.
    Tensor last_;
};

/// Hands over one item's frames, a piece at a time.
Resampler::Source frames_of(const Tensor& signals, Index item) {
    return [&signals, item, first = Index{0}](std::span<double> frames) mutable {
        const Index channels = signals.rows();
        const Index count = std::min(std::ssize(frames) / channels, signals.columns() - first);
        with_type(signals.dtype(), [&]<class T>(T) {
            const std::span<const T> values = signals.plane<T>(item);
            for (Index at = 0; at < count * channels; ++at) {
                frames[at] = values[at % channels * signals.columns() + first + at / channels];
            }
        });
        first += count;
        return count;
    };
}

class Library final : public SoundLibrary {
public:
    [[nodiscard]] std::unique_ptr<SoundReader> open(const std::filesystem::path& path,
                                                    const InputOptions& options) const override {
        return std::make_unique<FileReader>(path, options);
    }

    [[nodiscard]] Tensor resampled(const Tensor& samples, double rate,
                                   const InputOptions& options) const override {
        Tensor result;
        for (Index item = 0; item < samples.shape()[0]; ++item) {
            Resampler frames(frames_of(samples, item), samples.rows(), rate, options.sample_rate);
            if (item == 0) {
                result = room_for({samples.shape()[0], samples.rows(), frames.length_for(samples.columns())},
                                  options);
            }
            frames.fill(result, item, {0, result.columns()});
        }
        return result;
    }

    [[nodiscard]] std::string wav(const Tensor& samples, double rate) const override {
        std::stringstream bytes;
        static constexpr auto of = [](void* self) { return static_cast<std::stringstream*>(self); };
        SF_VIRTUAL_IO memory{
            .get_filelen = [](void* self) -> sf_count_t { return std::ssize(of(self)->view()); },
            .seek = [](sf_count_t offset, int whence, void* self) -> sf_count_t {
                return of(self)->rdbuf()->pubseekoff(
                    offset, std::array{std::ios::beg, std::ios::cur, std::ios::end}.at(whence),
                    std::ios::out);
            },
            .write = [](const void* source, sf_count_t count, void* self) -> sf_count_t {
                return of(self)->rdbuf()->sputn(static_cast<const char*>(source), count);
            },
            .tell = [](void* self) -> sf_count_t { return of(self)->tellp(); }};
        SF_INFO info{.samplerate = static_cast<int>(std::lround(std::min(rate, 2e9))),
                     .channels = static_cast<int>(samples.rows()),
                     .format = SF_FORMAT_WAV | SF_FORMAT_FLOAT};
        std::unique_ptr<SNDFILE, decltype(&sf_close)> file(sf_open_virtual(&memory, SFM_WRITE, &info, &bytes),
                                                           sf_close);
        if (!file) {
            throw Refusal(
                fmt::format("WAV cannot hold {} channels at {:g} Hz; save it as .npy", info.channels, rate));
        }
        // That chunk has the time of writing, so the same sound would not give the same file.
        sf_command(file.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
        std::vector<double> piece(piece_frames * samples.rows());
        const Resampler::Source source = frames_of(samples, 0);
        for (Index count = source(piece); count > 0; count = source(piece)) {
            sf_writef_double(file.get(), piece.data(), count);
        }
        file.reset();
        return std::move(bytes).str();
    }
};

}  // namespace
}  // namespace scatterscope

const scatterscope::SoundLibrary* scatterscope_sound_library() {
    static const scatterscope::Library library;
    return &library;
}
