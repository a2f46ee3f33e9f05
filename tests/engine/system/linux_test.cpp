// What only Linux has: control groups, links, and files without a name.

#include <fcntl.h>
#include <unistd.h>

#include <cmath>
#include <csignal>

#include "engine/io/staged_files.h"
#include "engine/system/linux/control_groups.h"
#include "tests/support/arrays.h"
#include "tests/support/files.h"

namespace scatterscope::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using Files = std::vector<std::pair<std::string, std::string>>;

os::GroupLimits limits_with(const std::string& groups, const Files& files) {
    ScratchFolder root;
    std::filesystem::create_directories(root / "proc/self");
    root.write("proc/self/cgroup", groups);
    for (const auto& [name, content] : files) {
        std::filesystem::create_directories((root / ("sys/fs/cgroup/" + name)).parent_path());
        root.write("sys/fs/cgroup/" + name, content);
    }
    return os::GroupLimits::read(root / "");
}

TEST(ControlGroups, TheTightestOfAGroupAndItsParentsHolds) {
    const os::GroupLimits limits = limits_with("0::/a/b\n", {{"a/cpu.max", "150000 100000\n"},
                                                             {"a/b/cpu.max", "max 100000\n"},
                                                             {"a/memory.max", "max\n"},
                                                             {"a/b/memory.max", "5000\n"},
                                                             {"other/memory.max", "10\n"}});
    EXPECT_EQ(limits.cores, 1.5);
    EXPECT_EQ(limits.memory_bytes, 5000);
}

TEST(ControlGroups, Version1AsSlurmNestsIt) {
    const os::GroupLimits limits =
        limits_with("5:memory:/slurm/job_7/step_0\n3:cpu,cpuacct:/slurm\n1:name=systemd:/x\n",
                    {{"memory/memory.limit_in_bytes", "9223372036854771712\n"},
                     {"memory/slurm/job_7/memory.limit_in_bytes", "4000\n"},
                     {"memory/slurm/job_7/step_0/memory.limit_in_bytes", "9000\n"},
                     {"cpu,cpuacct/slurm/cpu.cfs_quota_us", "200000\n"},
                     {"cpu,cpuacct/slurm/cpu.cfs_period_us", "100000\n"}});
    EXPECT_EQ(limits.cores, 2);
    EXPECT_EQ(limits.memory_bytes, 4000);
}

TEST(ControlGroups, AContainerSeesItsOwnGroupAtTheTop) {
    const os::GroupLimits limits = limits_with("5:memory:/docker/f00/job\n3:cpu,cpuacct:/docker/f00\n",
                                               {{"memory/job/memory.limit_in_bytes", "4000\n"},
                                                {"cpu/cpu.cfs_quota_us", "50000\n"},
                                                {"cpu/cpu.cfs_period_us", "100000\n"}});
    EXPECT_EQ(limits.cores, 0.5);
    EXPECT_EQ(limits.memory_bytes, 4000);
}

TEST(ControlGroups, WithoutLimitsAllIsInfinite) {
    const os::GroupLimits limits =
        limits_with("3:cpu:/\n", {{"cpu/cpu.cfs_quota_us", "-1\n"}, {"cpu/cpu.cfs_period_us", "100000\n"}});
    EXPECT_TRUE(std::isinf(limits.cores));
    EXPECT_TRUE(std::isinf(limits.memory_bytes));
}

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
    folder.write("b", Tensor({1}));
    EXPECT_THAT(folder.names(), ElementsAre("b"));
}

}  // namespace
}  // namespace scatterscope::test
