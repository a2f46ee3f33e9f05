#include "engine/io/staged_files.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "tests/support/arrays.h"
#include "tests/support/files.h"

namespace scatterscope::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

TEST(StagedFiles, ReplaceTheFileBehindALinkAndKeepItsPermissions) {
    ScratchFolder folder;
    const auto private_file = fs::perms::owner_read | fs::perms::owner_write;
    fs::permissions(folder.write("real", "old"), private_file);
    fs::create_symlink("real", folder / "link");
    StagedFiles files;
    files.add(folder / "link", {bytes_of("new")});
    EXPECT_EQ(read_file(folder / "real"), "old");
    files.commit();
    EXPECT_EQ(read_file(folder / "real"), "new");
    EXPECT_TRUE(fs::is_symlink(folder / "link"));
    EXPECT_EQ(fs::status(folder / "real").permissions(), private_file);
}

TEST(StagedFiles, FollowLinksThatLeadToNothingYet) {
    ScratchFolder folder;
    fs::create_symlink("second", folder / "first");
    fs::create_symlink("real", folder / "second");
    fs::create_symlink("made", folder / "to-folder");
    EXPECT_TRUE(same_file(folder / "first", folder / "real"));
    StagedFiles files;
    files.add(folder / "first", {bytes_of("new")});
    files.add_folder(folder / "to-folder");
    files.commit();
    EXPECT_EQ(read_file(folder / "real"), "new");
    EXPECT_TRUE(fs::is_symlink(folder / "first") && fs::is_directory(folder / "made"));
    fs::create_symlink("loop", folder / "loop");
    fs::create_symlink("absent/file", folder / "astray");
    EXPECT_THAT(refusal_of([&] { require_writable(folder / "loop"); }), testing::HasSubstr("symbolic links"));
    EXPECT_THAT(refusal_of([&] { require_writable(folder / "astray"); }), testing::HasSubstr("no folder"));
}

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

TEST(StagedFiles, AKillLeavesNothingThatTheNextWriteDoesNotRemove) {
    ScratchFolder folder;
    const auto die_writing = [&](bool named) {
        PartFile file(folder / "a", "a");
        file.write(bytes_of("half"));
        if (named) {
            file.take_name();
        }
        std::raise(SIGKILL);
    };
    EXPECT_EXIT(die_writing(false), testing::KilledBySignal(SIGKILL), "");
    if (const int probe = open((folder / "").c_str(), O_WRONLY | O_TMPFILE, 0600); probe >= 0) {
        close(probe);
        EXPECT_THAT(folder.names(), ElementsAre());
    }
    EXPECT_EXIT(die_writing(true), testing::KilledBySignal(SIGKILL), "");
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

}  // namespace
}  // namespace scatterscope::test
