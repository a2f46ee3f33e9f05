#include "engine/profile/profile_file.h"

#include <regex>

#include "engine/io/csv.h"
#include "engine/io/json.h"
#include "tests/support/arrays.h"
#include "tests/support/files.h"
#include "tests/support/profiles.h"

namespace scatterscope::test {
namespace {

using testing::HasSubstr;

class ProfileFile : public testing::Test {
protected:
    std::string saved(const Profile& profile) {
        StagedFiles files;
        stage_profile(files, folder / "p.json", profile);
        files.commit();
        return read_file(folder / "p.json");
    }

    ScratchFolder folder;
};

TEST_F(ProfileFile, ReopensUnchangedEvenAfterAnEditorHasSavedIt) {
    const Benchmark benchmark{.base_cases = {{{1, 1, 8, 8}, parse_steps({"scatter:L=2"})}},
                              .sweeps = {Sweep::parse("scatter.J=1,7")}};
    Profile profile = profile_of(measure_all(benchmark, {.rounds = 3}), this_machine());
    profile.add(made_up_run("cuda", 1, {0.1})).machine.peak_gflops = 1.0 / 3;
    profile.runs.back().name = "=on the server";
    profile.runs.back().hidden = true;
    profile.baseline_id = profile.runs.back().id = 7;
    profile.budget_ms = 10;
    profile.runs.back().upload_samples_ms = profile.runs.back().download_samples_ms = {0.01};
    profile.runs.back().method = "scatter on the fused kernels";
    profile.runs.back().gpu_roof = {50'000, 4000};
    profile.runs.back().stages.push_back({{"conv"}, 1, {1, 1, 2}, {1, 2, 3, 4}, {}, 5});
    const std::string text = saved(profile);
    EXPECT_EQ(read_profile(folder / "p.json"), profile);
    EXPECT_EQ(
        read_profile(folder.write("windows.json", std::string(byte_order_mark) +
                                                      std::regex_replace(text, std::regex("\n"), "\r\n"))),
        profile);
}

TEST_F(ProfileFile, RefusesOneThatIsDamagedOrNewer) {
    Profile profile = profile_of({made_up_run("cpu", 1, {1, 2})});
    profile.runs[0].timeline = {1, {{"FFT"}}, {{"thread 1", {{0, 0, 1}}}}};
    const std::string text = saved(profile);
    const auto with = [&](const char* pointer, const Json& value) {
        Json json = Json::parse(text);
        json[Json::json_pointer(pointer)] = value;
        return json.dump();
    };
    const std::vector<std::pair<std::string, std::string>> cases{
        {text.substr(0, 200), "damaged or not JSON"},
        {"", "damaged or not JSON"},
        {"[1]", "not a scatterscope-profile"},
        {std::string(500, '['), "nested too deeply"},
        {with("/version", 3), "version 3, from a newer"},
        {with("/version", "1"), "'version' has the wrong type"},
        {with("/runs", 3), "'runs'"},
        {with("/runs/0", 3), "missing"},
        {with("/runs/0/samples_ms", Json::array()), "neither 'samples_ms'"},
        {with("/runs/0/samples_ms/0", -1), "impossible"},
        {with("/runs/0/samples_ms/0", nullptr), "'samples_ms' has the wrong type"},
        {with("/runs/0/shape", {1}), "'shape'"},
        {with("/runs/0/threads", 1e30), "'threads'"},
        {with("/runs/0/parts", "FFT"), "'parts' is not a list"},
        {with("/runs/0/parts/0/samples_ms", {1}), "not as many"},
        {with("/runs/0/parts/0/ffts", {1}), "'ffts'"},
        {with("/runs/0/timeline/tracks/0/spans", {0, 0}), "in threes"},
        {with("/runs/0/timeline/ms", 5e-324), "impossible"},
        {with("/runs/0/timeline/tracks/0/spans/0", 1), "'spans'"}};
    for (const auto& [content, message] : cases) {
        const auto path = folder.write("bad.json", content);
        EXPECT_THAT(refusal_of([&] { read_profile(path); }),
                    testing::AllOf(HasSubstr("bad.json"), HasSubstr(message)));
    }
}

}  // namespace
}  // namespace scatterscope::test
