#include <fstream>
#include <numbers>

#include "engine/core/text.h"
#include "engine/io/npy.h"
#include "engine/io/sound.h"
#include "tests/app/cli_fixture.h"

namespace scatterscope::test {
namespace {

using testing::HasSubstr;

class Signals : public Cli {
protected:
    /// A noisy tone of 1 kHz, whose loudness wavers at `tremolo` hertz.
    void write_tone(const std::string& name, double seconds, double tremolo, double rate = 8000,
                    double noise = 0.05) {
        Tensor sound = random_tensor({1, 1, std::lround(seconds * rate)}, DType::Float32, ++seed_);
        for (double turn = 0; float& value : sound.values<float>()) {
            turn += 2 * std::numbers::pi / rate;
            value = static_cast<float>((value - 0.5) * noise +
                                       std::sin(1000 * turn) * (2 + std::sin(tremolo * turn + seed_)) / 5);
        }
        create_directories((folder / name).parent_path());
        folder.write(name, sound_library().wav(sound, rate));
    }

    /// Each has a length of its own.
    void write_tones(int each = 6) {
        for (int number = 0; number < each; ++number) {
            write_tone(fmt::format("tones/slow/{}.wav", number), 0.3 + 0.031 * number, 12);
            write_tone(fmt::format("tones/fast/{}.wav", number), 0.31 + 0.031 * number, 40);
        }
    }

    [[nodiscard]] Tensor array(const std::string& name) const {
        return read_npy(folder / name, DType::Float32);
    }

private:
    std::uint32_t seed_ = 0;
};

TEST_F(Signals, ARecordingOverTheMemoryLimitIsStreamedUnasked) {
    constexpr Index samples = 12'000'000;
    {  // This process must stay small until it has started the command, whose peak would include it.
        std::ofstream file(folder / "in.npy", std::ios::binary);
        file << npy_header_for({samples}, DType::Float32);
        for (int piece = 0; piece < 100; ++piece) {
            const Tensor values = random_tensor({samples / 100}, DType::Float32, piece);
            file.write(static_cast<const char*>(values.data()), std::ssize(values.bytes()));
        }
    }
    const std::string step = "scatter1d:J=4,Q=1,T=512";
    ASSERT_EQ(run("run in.npy -s " + step + " --threads 2 --memory-limit 30MB -o out.npy"), 0) << errors();
    EXPECT_LT(peak_bytes, 40e6);  // The input alone is 48 MB.
    ASSERT_EQ(run("features in.npy -s " + step + " --threads 2 --memory-limit 30MB -o table.npy"), 0)
        << errors();
    EXPECT_LT(peak_bytes, 40e6);
    const Tensor whole = run_steps(read_input(folder / "in.npy", {}), {step});
    EXPECT_TRUE(maps_match(array("out.npy"), whole));
    EXPECT_TRUE(values_match(array("table.npy"),
                             run_steps(whole.converted(DType::Float64), {"pool:mode=avg,size=1,dims=1"})
                                 .reshaped({1, whole.rows()}),
                             1e-6));
}

TEST_F(Signals, StreamingGivesTheWholeSignalsValuesWhateverFollows) {
    const Tensor sound = random_tensor({1, 2, 1'100'003}, DType::Float32, 1);
    folder.write("in.wav", sound_library().wav(sound, 44'100));
    for (const std::vector<std::string>& steps :
         std::vector<std::vector<std::string>>{{"scatter1d:J=3,Q=1,T=100,border=zero,gain=kymatio", "log"},
                                               {"scatter1d:J=4,Q=1,average=global"},
                                               {"scatter1d:J=3,Q=1,T=256", "pool:mode=avg,size=7,dims=1"}}) {
        ASSERT_EQ(
            run(fmt::format("run in.wav -s {} --memory-limit 20MB -o out.npy", fmt::join(steps, " -s "))), 0)
            << errors();
        EXPECT_TRUE(values_match(array("out.npy"), run_steps(sound, steps), 1e-5)) << steps.front();
    }
}

TEST_F(Signals, TheDescriptionHasSecondsAndHertz) {
    write_tone("a.wav", 1, 10);
    ASSERT_EQ(run("run a.wav -s scatter1d:J=8,Q=12 -o out.npy"), 0) << errors();
    const nlohmann::json described = json("out.json");
    EXPECT_EQ(described["dimensions"][3]["unit"], "s");
    EXPECT_DOUBLE_EQ(described["dimensions"][3]["spacing"], 256.0 / 8000);
    const Tensor output = array("out.npy");
    const std::span values = output.values<float>();
    const nlohmann::json loudest =
        described["paths"][(std::ranges::max_element(values) - values.begin()) / output.columns()];
    EXPECT_EQ(loudest["order"], 1);
    EXPECT_NEAR(loudest["hertz"][0], 1000, 30);
}

TEST_F(Signals, RecordingsOfManyLengthsAreScoredLearntAndLabelledAtAnyRate) {
    write_tones();
    ASSERT_EQ(
        run("features tones -s scatter1d:J=9,Q=4 -s pool:mode=avg,size=2,dims=1 --reduce none -o table.csv"),
        0)
        << errors();
    EXPECT_THAT(read_file(folder / "table.csv"), HasSubstr("c0_S0_t0,c0_S0_t1,c0_S1_n0_t0"));
    EXPECT_EQ(json("table.json")["settings"]["sample_rate"], 8000);
    EXPECT_EQ(run("features tones -s scatter1d:J=6,Q=4 --reduce none -o ragged.csv"), 2);
    EXPECT_THAT(errors(), HasSubstr("pool:mode=avg,size=4,dims=1"));
    ASSERT_EQ(run("train tones -s scatter1d:J=9,Q=1 --reduce log -o model.json"), 0) << errors();
    EXPECT_THAT(output(), testing::AllOf(HasSubstr("accuracy 100.0%"), HasSubstr("12 recordings"),
                                         HasSubstr("at 8000 Hz")));
    write_tone("new/a.wav", 2, 40, 22'050);
    write_tone("new/b.wav", 0.2, 12, 16'000);
    ASSERT_EQ(run("predict model.json new -o labels.csv"), 0) << errors();
    EXPECT_THAT(read_file(folder / "labels.csv"),
                testing::AllOf(HasSubstr("a.wav,fast"), HasSubstr("b.wav,slow")));
    EXPECT_EQ(run("predict model.json new --sample-rate 16000 -o labels.csv"), 2);
    EXPECT_EQ(run("predict model.json new/a.wav --map -o map.npy"), 2);
    EXPECT_THAT(errors(), HasSubstr("whole recordings"));
}

TEST_F(Signals, RatesAreNeverMixedInSilence) {
    write_tones();
    write_tone("tones/fast/odd.wav", 0.4, 40, 16'000);
    for (const std::string command : {"features tones -o table.csv", "score tones"}) {
        EXPECT_EQ(run(command + " -s scatter1d"), 1);
        EXPECT_THAT(errors(), testing::AllOf(HasSubstr("odd.wav"), HasSubstr("16000 Hz"),
                                             HasSubstr("--sample-rate 8000")));
        EXPECT_EQ(run(command + " -s scatter1d --sample-rate 8000"), 0) << errors();
    }
    const std::string both = " tones/fast/0.wav tones/fast/odd.wav -s scatter1d:average=global";
    for (const std::string& command :
         {"features" + both, "run" + both, "run" + both + " -s pool:kernel=1,dims=1", "synthesize" + both}) {
        EXPECT_EQ(run(command + " -o out.npy"), 2) << command;
        EXPECT_THAT(errors(), HasSubstr("--sample-rate 8000"));
    }
}

TEST_F(Signals, AModelWithNoRateRefusesAMixtureToo) {
    for (std::uint32_t number = 0; number < 12; ++number) {
        create_directories(folder / fmt::format("arrays/{}", number % 2));
        folder.write(fmt::format("arrays/{}/{}.npy", number % 2, number),
                     random_tensor({500}, DType::Float32, number));
    }
    ASSERT_EQ(run("train arrays -s scatter1d:J=4,Q=1 -o model.json"), 0) << errors();
    EXPECT_EQ(run("predict model.json arrays -o labels.csv"), 0) << errors();
    write_tone("new/a.wav", 0.1, 12);
    write_tone("new/b.wav", 0.1, 12, 16'000);
    EXPECT_EQ(run("predict model.json new -o labels.csv"), 2);
    EXPECT_THAT(errors(), HasSubstr("--sample-rate 8000"));
    EXPECT_EQ(run("predict model.json new --sample-rate 8000 -o labels.csv"), 0) << errors();
}

TEST_F(Signals, TablesInAFolderAreSignalsOnlyIfNothingElseIs) {
    create_directories(folder / "data/a");
    const std::string table =
        fmt::format("v\n{}\n", fmt::join(values_of(random_tensor({100}, DType::Float32, 1)), "\n"));
    folder.write("data/a/1.csv", table);
    folder.write("data/a/2.csv", table + "0.5\n");
    for (int round = 0; round < 2; ++round) {  // The table that it writes there is no signal.
        ASSERT_EQ(run("features data -s scatter1d -o data/table.csv"), 0) << errors();
        EXPECT_EQ(json("data/table.json")["files"], nlohmann::json({"a/1.csv", "a/2.csv"}));
    }
    write_tone("data/a/3.wav", 0.1, 10);
    ASSERT_EQ(run("features data -s scatter1d -o table.npy"), 0) << errors();
    EXPECT_EQ(json("table.json")["files"], nlohmann::json({"a/3.wav"}));
}

TEST_F(Signals, NoiseInClassesOfOtherLengthsScoresNearChance) {
    for (std::uint32_t number = 0; number < 80; ++number) {
        create_directories(folder / fmt::format("noise/{}", number % 2));
        folder.write(fmt::format("noise/{}/{}.npy", number % 2, number),
                     random_tensor({number % 2 == 0 ? 2000 : 2600}, DType::Float32, number));
    }
    ASSERT_EQ(run("score noise -s scatter1d:J=5,Q=2 --reduce log -o scores.json"), 0) << errors();
    EXPECT_LT(json("scores.json")["runs"][0]["accuracy"], 0.68);
}

TEST_F(Signals, AnAnomalyModelRanksTheOddRecordingFirst) {
    for (int number = 0; number < 30; ++number) {
        write_tone(fmt::format("good/{}.wav", number), 0.3 + 0.01 * number, 12);
    }
    write_tone("new/usual.wav", 0.45, 12);
    write_tone("new/rattle.wav", 0.45, 70);
    ASSERT_EQ(run("train good --anomaly -s scatter1d:J=8,Q=2 -o model.json"), 0) << errors();
    ASSERT_EQ(run("predict model.json new -o ranked.csv"), 0) << errors();
    const std::string text = read_file(folder / "ranked.csv");
    const std::vector<std::string_view> rows = split(text, '\n');
    EXPECT_EQ(split(rows[1], ',')[0], "rattle.wav");
    EXPECT_GT(parse_number<double>(split(rows[1], ',')[1]), 1);
    EXPECT_LT(parse_number<double>(split(rows[2], ',')[1]), 1);
}

TEST_F(Signals, ASynthesisIsSavedAsSoundWithTheOriginalsStatistics) {
    write_tone("a.wav", 0.5, 20, 8000, 1);
    const std::string step = "scatter1d:J=7,Q=4,average=global";
    ASSERT_EQ(run("synthesize a.wav -s " + step + " --size 6000 --iterations 60 -o new.wav"), 0) << errors();
    const Image made = read_image(folder / "new.wav", {});
    EXPECT_EQ(made.values.shape(), (Shape{1, 1, 6000}));
    EXPECT_EQ(made.sample_rate, 8000);
    const std::vector<double> wanted = values_of(run_steps(read_input(folder / "a.wav", {}), {step}));
    const std::vector<double> got = values_of(run_steps(made.values, {step}));
    for (std::size_t path = 1; path < wanted.size(); ++path) {
        EXPECT_NEAR(got[path] / wanted[path], 1, 0.15) << path;
    }
    EXPECT_EQ(run("synthesize a.wav -s " + step + " -o new.png"), 2);
    folder.write("b.npy", made.values);
    EXPECT_EQ(run("synthesize b.npy --axes bct -s " + step + " -o other.wav"), 2);
    EXPECT_THAT(errors(), HasSubstr("--sample-rate"));
}

TEST_F(Signals, TheProfilerTimesTheirStagesAndSweepsTheirLength) {
    ASSERT_EQ(run("bench --shape 2x1x2000 -s scatter1d:J=5,Q=2 --backend cpu,reference --sweep "
                  "size=1000,3000 --rounds 3 -o profile.json"),
              0)
        << errors();
    const nlohmann::json runs = json("profile.json")["runs"];
    ASSERT_EQ(runs.size(), 4);
    EXPECT_EQ(runs[3]["shape"], nlohmann::json({2, 1, 3000}));
    for (const nlohmann::json& each : runs) {
        EXPECT_TRUE(std::ranges::any_of(each["parts"], [](const nlohmann::json& part) {
            return part.value("order", 0) == 2 && part.value("flops", 0.0) > 0 && part["ffts"].size() == 2;
        })) << each["backend"];
    }
}

}  // namespace
}  // namespace scatterscope::test
