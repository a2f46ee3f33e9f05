#include "app/cli/program.h"

#include "engine/core/text.h"
#include "tests/app/cli_fixture.h"

namespace scatterscope::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;

/// The cursor is at the end of `line`.
std::vector<std::string> offered(const std::string& line) {
    CLI::App program;
    cli::Arguments arguments;
    cli::declare_program(program, arguments);
    const std::vector<std::string_view> words = split(line, ' ');
    return cli::completions(program, {words.begin(), words.end()});
}

TEST(Completion, OffersCommandsAndTheirOwnOptions) {
    EXPECT_THAT(offered("scatterscope-cli "), Contains("selftest"));
    EXPECT_THAT(offered("/usr/bin/scatterscope-cli be"), ElementsAre("bench"));
    EXPECT_THAT(offered("scatterscope-cli --v"), ElementsAre("--version"));
    EXPECT_THAT(offered("scatterscope-cli features --re"), ElementsAre("--reduce", "--resume"));
    EXPECT_THAT(offered("scatterscope-cli run --re"), IsEmpty());
    EXPECT_THAT(offered("scatterscope-cli bench --backward --w"), ElementsAre("--warmup", "--with-indices"));
}

TEST(Completion, OffersAnOptionsValues) {
    EXPECT_THAT(offered("scatterscope-cli export --format p"), ElementsAre("png", "png16"));
    EXPECT_THAT(offered("scatterscope-cli run --color=g"), ElementsAre("--color=grey"));
    EXPECT_THAT(offered("scatterscope-cli bench --backend cpu,r"), ElementsAre("cpu,reference"));
    EXPECT_THAT(offered("scatterscope-cli bench --preset net"), ElementsAre("networks"));
}

TEST(Completion, OffersStepsThenTheirUnusedKeysThenValues) {
    EXPECT_THAT(offered("scatterscope-cli run -s sc"), ElementsAre("scatter:", "scatter1d:", "scatter3d:"));
    EXPECT_THAT(offered("scatterscope-cli run -s scatter:o"),
                ElementsAre("scatter:order=", "scatter:oversampling="));
    EXPECT_THAT(offered("scatterscope-cli run -s scatter:order=1,o"),
                ElementsAre("scatter:order=1,oversampling="));
    EXPECT_THAT(offered("scatterscope-cli run --step=resize:size=9,mode=c"),
                ElementsAre("--step=resize:size=9,mode=cubic"));
    EXPECT_THAT(offered("scatterscope-cli run -s pool:ceil_mode=t"), ElementsAre("pool:ceil_mode=true"));
    EXPECT_THAT(offered("scatterscope-cli run -s scatter:J="), IsEmpty());
}

TEST(Completion, LeavesFilesToTheShell) {
    for (const char* const line :
         {"scatterscope-cli run ", "scatterscope-cli run -o ", "scatterscope r", ""}) {
        EXPECT_THAT(offered(line), IsEmpty()) << line;
    }
}

TEST(Completion, OffersTheWindowOnlyTheStepsThatItShows) {
    EXPECT_THAT(offered("scatterscope -s "), testing::AllOf(Contains("pool:"), Not(Contains("net:"))));
}

TEST_F(Cli, CompletingACommandDoesNotRunIt) {
    ASSERT_EQ(run("__complete scatterscope-cli bench --shape 1x1x8x8 -o profile.json -s sc"), 0);
    EXPECT_EQ(output(), "scatter:\nscatter1d:\nscatter3d:\n");
    EXPECT_THAT(folder.names(), IsEmpty());
}

}  // namespace
}  // namespace scatterscope::test
