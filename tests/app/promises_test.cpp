#include <fmt/format.h>

#include <fmt/ranges.h>
#include <fstream>
#include <regex>
#include <set>

#include "app/cli/program.h"
#include "engine/core/text.h"
#include "engine/io/npy.h"
#include "engine/profile/profile_file.h"
#include "tests/app/cli_fixture.h"

namespace scatterscope::test {
namespace {

using testing::ElementsAre;

using Lines = std::set<std::string>;

std::string describe(const CLI::Option& option) {
    const std::vector<std::string> names = cli::names_of(option);
    const std::vector<std::string> choices = cli::choices_of(option);
    std::string line = names.empty() ? option.get_name() : fmt::to_string(fmt::join(names, " "));
    if (option.get_items_expected_max() > 0) {
        line += " " + (choices.empty() ? "VALUE" : fmt::to_string(fmt::join(choices, "|")));
        line += option.get_delimiter() == ',' ? ",..." : "";
    }
    line += option.get_default_str().empty() ? "" : " default " + option.get_default_str();
    return line + (option.get_required() ? " required" : "");
}

std::string describe(const Parameter& parameter) {
    std::string line = parameter.key;
    if (!parameter.choices.empty()) {
        line += fmt::format(" {}", fmt::join(parameter.choices, "|"));
    } else if (parameter.kind != Parameter::Kind::Switch) {
        line += fmt::format(" {}..{}", parameter.minimum, parameter.maximum);
    }
    const std::string usual = format_value(parameter.default_value) + parameter.default_from;
    return usual.empty() ? line : line + " default " + usual;
}

Lines declared_interface() {
    CLI::App program;
    cli::Arguments arguments;
    cli::declare_program(program, arguments);
    Lines lines;
    for (const CLI::Option* const option : program.get_options()) {
        lines.insert("program " + describe(*option));
    }
    for (const CLI::App* const command : cli::commands_of(program)) {
        for (const CLI::Option* const option : command->get_options()) {
            lines.insert(fmt::format("command {} {}", command->get_name(), describe(*option)));
        }
    }
    for (const StepDefinition* const step : step_definitions()) {
        lines.insert("step " + step->name);
        for (const Parameter& parameter : step->parameters) {
            lines.insert(fmt::format("step {} {}", step->name, describe(parameter)));
        }
    }
    return lines;
}

/// A list of choices may grow at its end, so each line also stands for those with fewer.
Lines with_earlier_choices(const Lines& lines) {
    Lines all = lines;
    for (std::string line : lines) {
        for (std::size_t bar = line.rfind('|'); bar != std::string::npos; bar = line.rfind('|')) {
            all.insert(line.erase(bar, line.find(' ', bar) - bar));
        }
    }
    return all;
}

std::string only_in(const Lines& lines, const Lines& others) {
    std::vector<std::string> rest;
    std::ranges::set_difference(lines, others, std::back_inserter(rest));
    return fmt::to_string(fmt::join(rest, "\n"));
}

TEST(Promises, TheCommandsOptionsAndStepKeysAreThePinnedOnes) {
    const std::string text = read_file(SCATTERSCOPE_SOURCE "/tests/fixtures/interface.txt");
    Lines pinned;
    for (const std::string_view line : split(text, '\n')) {
        if (!line.empty() && !line.starts_with('#')) {
            pinned.emplace(line);
        }
    }
    const Lines declared = declared_interface();
    const Lines kept = with_earlier_choices(declared);
    EXPECT_TRUE(std::ranges::includes(kept, pinned)) << "These were released, and must keep working:\n"
                                                     << only_in(pinned, kept);
    EXPECT_TRUE(std::ranges::includes(pinned, declared)) << "Add these to tests/fixtures/interface.txt:\n"
                                                         << only_in(declared, pinned);
}

class VersionOneFiles : public Cli {
protected:
    VersionOneFiles() {
        std::filesystem::copy(version_1_files, folder / "", std::filesystem::copy_options::recursive);
    }
};

/// Later releases may add keys, to the file or to a step, and raise the version.
void expect_same_content(nlohmann::json old, const nlohmann::json& current) {
    old.erase("version");
    old.erase("program");
    for (const auto& change : nlohmann::json::diff(old, current)) {
        const nlohmann::json::json_pointer place(change["path"]);
        if (change["op"] == "replace" && place.parent_pointer().to_string().ends_with("/steps")) {
            EXPECT_EQ(change["value"], parse_step(old[place].get<std::string>()).text());
        } else {
            EXPECT_EQ(change["op"], "add") << change;
        }
    }
}

TEST_F(VersionOneFiles, AProfileOpensWhole) {
    EXPECT_THAT(read_profile(folder / "profile.json").runs.at(0).samples_ms,
                ElementsAre(0.026994, 0.013593, 0.013726, 0.013998, 0.027211));
    for (const char* const name : {"profile.json", "gpu-profile.json", "network-profile.json"}) {
        StagedFiles files;
        stage_profile(files, folder / "again.json", read_profile(folder / name));
        files.commit();
        // What version 1 called scheduling is the rest of a scattering's time.
        expect_same_content(
            nlohmann::json::parse(std::regex_replace(json(name).dump(), std::regex("scheduling"), "other")),
            json("again.json"));
    }
}

TEST_F(VersionOneFiles, AProfilesRunsPairWithTodays) {
    ASSERT_EQ(run("bench --shape 2x1x16x16 -s scatter:J=2,L=2 --threads 1 --rounds 3 -o new.json"), 0);
    ASSERT_EQ(run("compare profile.json new.json"), 0) << errors();
    EXPECT_THAT(output(), testing::ContainsRegex("same|faster|slower|ambiguous"));
}

TEST_F(VersionOneFiles, AnArraysDescriptionMakesTheSameArray) {
    const nlohmann::json old = json("array.json");
    ASSERT_EQ(
        run(fmt::format("run {} -s {} --colour {} --non-finite {} --backend {} --dtype {} -o again.npy",
                        old["inputs"][0].dump(),
                        fmt::join(old["steps"].get<std::vector<std::string>>(), " -s "), old["colour"].dump(),
                        old["non_finite"].dump(), old["backend"].dump(), old["dtype"].dump())),
        0)
        << errors();
    expect_same_content(old, json("again.json"));
    EXPECT_TRUE(maps_match(read_npy(folder / "again.npy", DType::Float32),
                           read_npy(folder / "array.npy", DType::Float32)));
}

TEST_F(VersionOneFiles, ACovarianceStaysPeriodic) {
    const std::string periodic = "covariance:J=1,L=2,isotropic=false,border=periodic,cross=auto";
    nlohmann::json profile = json("profile.json");
    profile["runs"][0]["steps"] = json("covariance.json")["settings"]["steps"];
    std::ofstream(folder / "old.json") << profile;
    EXPECT_THAT(read_profile(folder / "old.json").runs.at(0).workload.steps, ElementsAre(periodic));
    ASSERT_EQ(run("features stripes -s " + periodic + " --shard 2/2 -o periodic.csv"), 0) << errors();
    ASSERT_EQ(run("merge covariance.csv periodic.csv -o merged.csv"), 0) << errors();
    EXPECT_EQ(json("merged.json")["settings"]["steps"][0], periodic);
    ASSERT_EQ(run("features stripes -s covariance:J=1,L=2 --shard 2/2 -o smooth.csv"), 0) << errors();
    EXPECT_NE(run("merge covariance.csv smooth.csv -o mixed.csv"), 0);
    EXPECT_THAT(errors(), testing::HasSubstr("other settings"));
}

TEST_F(VersionOneFiles, ShardsOfFeaturesMerge) {
    ASSERT_EQ(run("merge part1.csv part2.csv -o merged.csv"), 0) << errors();
    EXPECT_EQ(read_file(folder / "merged.csv"), read_file(folder / "features.csv"));
}

}  // namespace
}  // namespace scatterscope::test
