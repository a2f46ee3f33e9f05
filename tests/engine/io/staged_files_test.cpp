#include "engine/io/staged_files.h"

#include "tests/support/arrays.h"
#include "tests/support/files.h"

namespace scatterscope::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

TEST(StagedFiles, AStopEndsAWriteAndKeepsTheOldFile) {
    ScratchFolder folder;
    folder.write("a", "old");
    std::atomic<bool> stop = false;
    const auto write_and_stop = [&](const StagedFiles::Write& write) {
        write(bytes_of("new"));
        stop = true;
        write(bytes_of("er"));
    };
    EXPECT_THROW(StagedFiles({&stop, {}}).add_streamed(folder / "a", write_and_stop), Cancelled);
    EXPECT_EQ(read_file(folder / "a"), "old");
    EXPECT_THAT(folder.names(), ElementsAre("a"));
}

TEST(StagedFiles, RemoveOnlyThePartsThatWereAbandoned) {
    ScratchFolder folder;
    const auto from_elsewhere = folder.write(".scatterscope-0123456789abcdef.part", "half");
    fs::last_write_time(from_elsewhere, fs::last_write_time(from_elsewhere) - std::chrono::hours(25));
    folder.write(".scatterscope-fedcba9876543210.part", "still being written");
    PartFile living(folder / "b", "b");
    living.take_name();
    StagedFiles files;
    files.add(folder / "c", {});
    files.commit();
    living.replace_target();
    EXPECT_THAT(folder.names(), ElementsAre(".scatterscope-fedcba9876543210.part", "b", "c"));
}

TEST(StagedFiles, TakeNamesWithSpacesAndOtherScripts) {
    ScratchFolder folder;
    for (const char* const content : {"old", "new"}) {
        StagedFiles files;
        files.add_folder(folder / "données 数据/μ ρ/");
        files.add(folder / "données 数据/μ ρ/кот 🐈.txt", {bytes_of(content)});
        files.commit();
        EXPECT_THAT(folder.names("données 数据/μ ρ"), ElementsAre("кот 🐈.txt"));
        EXPECT_EQ(read_file(folder / "données 数据/μ ρ/кот 🐈.txt"), content);
    }
}

}  // namespace
}  // namespace scatterscope::test
