#include <sndfile.h>

#include <numbers>

#include "engine/io/region_reader.h"
#include "tests/support/arrays.h"
#include "tests/support/files.h"

namespace scatterscope::test {
namespace {

using testing::HasSubstr;

class Sound : public testing::Test {
protected:
    static constexpr Index frames = 20'000;
    static constexpr int rate = 16'000;

    /// 440 Hz on the left, and a fainter 1 kHz on the right.
    static double sample(Index channel, double seconds) {
        return std::sin(2 * std::numbers::pi * (channel == 0 ? 440 : 1000) * seconds) /
               (channel == 0 ? 2 : 4);
    }

    std::filesystem::path write(const std::string& name, int format) {
        SF_INFO info{.samplerate = rate, .channels = 2, .format = format};
        SNDFILE* const file = sf_open((folder / name).string().c_str(), SFM_WRITE, &info);
        EXPECT_NE(file, nullptr) << sf_strerror(nullptr);
        std::vector<double> values(2 * frames);
        for (Index at = 0; at < 2 * frames; ++at) {
            const Index frame = at / 2;
            values[at] = sample(at % 2, fraction_done(frame, rate));
        }
        sf_writef_double(file, values.data(), frames);
        sf_close(file);
        return folder / name;
    }

    /// Away from the ends, where a lossy code or resampling has to fade.
    static double largest_error(const Image& read) {
        const Index length = read.values.columns();
        double largest = 0;
        for (Index channel = 0; channel < 2; ++channel) {
            for (Index at = length / 5; at < 4 * length / 5; ++at) {
                const double wanted = sample(channel, static_cast<double>(at) / read.sample_rate);
                largest =
                    std::max(largest, std::abs(read.values.values<float>()[channel * length + at] - wanted));
            }
        }
        return largest;
    }

    struct Form {
        std::string name;
        int format;
        double tolerance;
    };

    const std::vector<Form> forms{{"a.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16, 1e-4},
                                  {"float.wav", SF_FORMAT_WAVEX | SF_FORMAT_FLOAT, 1e-7},
                                  {"long.wav", SF_FORMAT_RF64 | SF_FORMAT_PCM_24, 1e-6},
                                  {"big.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16 | SF_ENDIAN_BIG, 1e-4},
                                  {"law.wav", SF_FORMAT_WAV | SF_FORMAT_ULAW, 0.02},
                                  {"a.aiff", SF_FORMAT_AIFF | SF_FORMAT_PCM_16, 1e-4},
                                  {"a.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_24, 1e-6},
                                  {"a.ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS, 0.05},
                                  {"a.opus", SF_FORMAT_OGG | SF_FORMAT_OPUS, 0.1},
                                  {"a.mp3", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, 0.05}};
    ScratchFolder folder;
};

TEST_F(Sound, EachFormatGivesItsSamplesAndItsRateWhateverItsName) {
    for (const auto& [name, format, tolerance] : forms) {
        const Image read = read_image(folder.write("nameless", read_file(write(name, format))), {});
        EXPECT_EQ(read.values.shape(), (Shape{1, 2, frames})) << name;
        EXPECT_EQ(read.signature().sample_rate(), rate);
        EXPECT_LT(largest_error(read), tolerance) << name;
    }
}

TEST_F(Sound, AFileThatIsCutAnywhereIsRefused) {
    for (const auto& [name, format, tolerance] : forms) {
        const std::string whole = read_file(write(name, format));
        for (const std::size_t kept :
             {std::size_t{20}, whole.size() / 3, whole.size() * 9 / 10, whole.size() - 30}) {
            EXPECT_THAT(refusal_of([&] { read_image(folder.write("cut", whole.substr(0, kept)), {}); }),
                        HasSubstr("cut short"))
                << name << " at " << kept;
        }
    }
}

TEST_F(Sound, JoinedFilesAreRefusedAndNotReadInPart) {
    const std::string ogg = read_file(write("a.ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS));
    EXPECT_THAT(refusal_of([&] { read_image(folder.write("two.ogg", ogg + ogg), {}); }),
                HasSubstr("several Ogg streams"));
    const std::string mp3 = read_file(write("a.mp3", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III));
    EXPECT_THAT(refusal_of([&] { read_image(folder.write("three.mp3", mp3 + mp3 + mp3), {}); }),
                HasSubstr("more sound than its header"));
    std::string wav = read_file(write("a.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16));
    EXPECT_EQ(read_input(folder.write("tagged.wav",
                                      wav + "id3 " + std::string("\0\x10\0\0", 4) + std::string(4096, 'x')),
                         {})
                  .columns(),
              frames);
    wav.replace(wav.find("data") + 4, 4, std::string("\0\x10\0\0", 4));
    EXPECT_THAT(refusal_of([&] { read_image(folder.write("stale.wav", wav), {}); }),
                HasSubstr("more sound than its header"));
}

TEST_F(Sound, FilesThatStateNoLengthAreReadWhole) {
    std::string wav = read_file(write("a.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16));
    wav.replace(wav.find("data") + 4, 4, "\xFF\xFF\xFF\xFF");  // As it comes from a pipe.
    EXPECT_EQ(read_input(folder.write("piped.wav", wav), {}).columns(), frames);
    std::string mp3 = read_file(write("a.mp3", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III));
    mp3.replace(mp3.find("Xing"), 4, 4, '\0');
    const Index length =
        read_input(folder.write("bare.mp3", mp3 + "TAG" + std::string(125, ' ')), {}).columns();
    EXPECT_TRUE(length >= frames && length < frames + 2500) << length;  // With the encoder's delay.
}

TEST_F(Sound, ResamplingKeepsWhatFitsAndRemovesWhatWouldAlias) {
    const std::filesystem::path file = write("a.wav", SF_FORMAT_WAV | SF_FORMAT_FLOAT);
    for (const double wanted : {11'025.0, 44'100.0}) {
        const Image read = read_image(file, {.sample_rate = wanted});
        EXPECT_EQ(read.values.columns(), std::llround(frames * wanted / rate));
        EXPECT_LT(largest_error(read), 1e-5);
    }
    const Tensor low = read_input(file, {.sample_rate = 1500});
    EXPECT_THAT(low.values<float>().subspan(low.columns() + 500, 500),
                testing::Each(testing::FloatNear(0, 1e-5)));
}

TEST_F(Sound, ResamplingMakesNoStepOfABaselineAndSpreadsNoGap) {
    std::vector<double> values(3000, 1024);
    const auto resampled = [&](NonFinite policy) {
        return values_of(
            read_input(folder.write("a.wav", sound_library().wav(tensor_of({1, 1, 3000}, values), 360)),
                       {.non_finite = policy, .sample_rate = 250}));
    };
    EXPECT_THAT(resampled(NonFinite::Refuse), testing::Each(1024));
    values[1500] = NAN;
    EXPECT_THAT(resampled(NonFinite::Mean), testing::Each(1024));
    EXPECT_EQ(std::ranges::count(resampled(NonFinite::Zero), 0), 0);
}

TEST_F(Sound, RegionsInAnyOrderAreThoseOfTheWhole) {
    for (const InputOptions& options :
         {InputOptions{}, InputOptions{.colour = Colour::Grey, .sample_rate = 12'000}}) {
        const std::filesystem::path file = write("a.ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS);
        const Tensor whole = read_input(file, options);
        RegionReader reader(file, options);
        ASSERT_EQ(reader.shape(), whole.shape());
        for (const Interval samples :
             {Interval{0, 5000}, {4000, 5000}, {4500, 10}, {12'000, 3000}, {77, 9}}) {
            const Region region{{0, 1}, {}, samples};
            EXPECT_TRUE(values_match(reader.read(region), copy_of_region(whole, region), 1e-7))
                << samples.first;
        }
    }
}

TEST_F(Sound, GreyIsTheMeanOfTheChannelsAndAMaskIsRefused) {
    const std::filesystem::path file = write("a.wav", SF_FORMAT_WAV | SF_FORMAT_FLOAT);
    const Tensor mono = read_input(file, {.colour = Colour::Grey});
    EXPECT_EQ(mono.shape(), (Shape{1, 1, frames}));
    EXPECT_NEAR(mono.values<float>()[3], (sample(0, 3.0 / rate) + sample(1, 3.0 / rate)) / 2, 1e-7);
    EXPECT_THAT(refusal_of([&] { read_image(file, {.mask = photograph}); }),
                HasSubstr("a mask is for images"));
    EXPECT_THAT(refusal_of([&] { read_image(file, {.memory_limit = 1e5}); }), HasSubstr("at 20000 samples"));
}

TEST_F(Sound, WhatIsWrittenReadsBackUnclipped) {
    const Tensor loud = tensor_of({1, 2, 3}, {0.25, -7, 3, 1e-9, 0, 1});
    const Image read = read_image(folder.write("a.wav", sound_library().wav(loud, 22'050)), {});
    EXPECT_TRUE(same_bits(read.values, loud));
    EXPECT_EQ(read.sample_rate, 22'050);
}

TEST_F(Sound, ArraysAreSignalsByTheirAxesAndTakeTheRateThatIsGiven) {
    const Image plain = read_image(folder.write("a.npy", tensor_of({3}, {1, 2, 3})), {});
    EXPECT_EQ(plain.values.shape(), (Shape{1, 1, 3}));
    EXPECT_EQ(plain.signature().axes.back().unit, "sample");
    const Image turned = read_image(folder.write("b.npy", tensor_of({3, 2}, {1, 4, 2, 5, 3, 6})),
                                    {.axes = "tc", .sample_rate = 250});
    EXPECT_TRUE(same_bits(turned.values, tensor_of({1, 2, 3}, {1, 2, 3, 4, 5, 6})));
    EXPECT_EQ(turned.sample_rate, 250);
    EXPECT_THAT(refusal_of([&] { read_image(folder / "b.npy", {.axes = "ht"}); }), HasSubstr("does not fit"));
}

}  // namespace
}  // namespace scatterscope::test
