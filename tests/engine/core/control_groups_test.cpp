#include "engine/core/control_groups.h"

#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/files.h"

namespace scatterscope::test {
namespace {

using Files = std::vector<std::pair<std::string, std::string>>;

GroupLimits limits_with(const std::string& groups, const Files& files) {
    ScratchFolder root;
    std::filesystem::create_directories(root / "proc/self");
    root.write("proc/self/cgroup", groups);
    for (const auto& [name, content] : files) {
        std::filesystem::create_directories((root / ("sys/fs/cgroup/" + name)).parent_path());
        root.write("sys/fs/cgroup/" + name, content);
    }
    return GroupLimits::read(root / "");
}

TEST(ControlGroups, TheTightestOfAGroupAndItsParentsHolds) {
    const GroupLimits limits = limits_with("0::/a/b\n", {{"a/cpu.max", "150000 100000\n"},
                                                         {"a/b/cpu.max", "max 100000\n"},
                                                         {"a/memory.max", "max\n"},
                                                         {"a/b/memory.max", "5000\n"},
                                                         {"other/memory.max", "10\n"}});
    EXPECT_EQ(limits.cores, 1.5);
    EXPECT_EQ(limits.memory_bytes, 5000);
}

TEST(ControlGroups, Version1AsSlurmNestsIt) {
    const GroupLimits limits =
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
    const GroupLimits limits = limits_with("5:memory:/docker/f00/job\n3:cpu,cpuacct:/docker/f00\n",
                                           {{"memory/job/memory.limit_in_bytes", "4000\n"},
                                            {"cpu/cpu.cfs_quota_us", "50000\n"},
                                            {"cpu/cpu.cfs_period_us", "100000\n"}});
    EXPECT_EQ(limits.cores, 0.5);
    EXPECT_EQ(limits.memory_bytes, 4000);
}

TEST(ControlGroups, WithoutLimitsAllIsInfinite) {
    const GroupLimits limits =
        limits_with("3:cpu:/\n", {{"cpu/cpu.cfs_quota_us", "-1\n"}, {"cpu/cpu.cfs_period_us", "100000\n"}});
    EXPECT_TRUE(std::isinf(limits.cores));
    EXPECT_TRUE(std::isinf(limits.memory_bytes));
}

}  // namespace
}  // namespace scatterscope::test
