#include "engine/system/linux/control_groups.h"

#include <algorithm>
#include <fstream>
#include <sstream>
#include <vector>

namespace scatterscope::os {
namespace {

namespace fs = std::filesystem;

/// The kernel writes "max" or -1 for no limit.
double limit_in(const fs::path& file) {
    double limit = 0;
    return std::ifstream(file) >> limit && limit > 0 ? limit : unlimited;
}

double memory_of(const fs::path& group) {
    return std::min(limit_in(group / "memory.max"), limit_in(group / "memory.limit_in_bytes"));
}

double cores_of(const fs::path& group) {
    double quota = 0;
    double period = 0;
    const bool found = std::ifstream(group / "cpu.max") >> quota >> period ||
                       (std::ifstream(group / "cpu.cfs_quota_us") >> quota &&
                        std::ifstream(group / "cpu.cfs_period_us") >> period);
    return found && quota > 0 && period > 0 ? quota / period : unlimited;
}

/// The folders of a group and of its parents. A container mounts its own group as the top, so the first
/// names of the path may be missing.
std::vector<fs::path> folders_of(const fs::path& mount, std::string group) {
    for (std::error_code ignored; !group.empty() && !fs::is_directory(mount.string() + group, ignored);) {
        group.erase(0, group.find('/', 1));
    }
    std::vector folders{mount};
    for (const fs::path& name : fs::path(group).relative_path()) {
        folders.push_back(folders.back() / name);
    }
    return folders;
}

}  // namespace

GroupLimits GroupLimits::read(const fs::path& root) {
    const fs::path mounts = root / "sys/fs/cgroup";
    std::vector folders{mounts, mounts / "memory", mounts / "cpu"};
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string number, controllers, group; std::getline(groups, number, ':') &&
                                                 std::getline(groups, controllers, ':') &&
                                                 std::getline(groups, group);) {
        std::ranges::copy(folders_of(mounts / controllers, group), std::back_inserter(folders));
        // Controllers that share a hierarchy, as in "cpu,cpuacct", may be mounted under each one's name.
        std::istringstream names(controllers);
        for (std::string name; std::getline(names, name, ',') && name != controllers;) {
            std::ranges::copy(folders_of(mounts / name, group), std::back_inserter(folders));
        }
    }
    GroupLimits limits{unlimited, unlimited};
    for (const fs::path& folder : folders) {
        limits = {std::min(limits.memory_bytes, memory_of(folder)), std::min(limits.cores, cores_of(folder))};
    }
    return limits;
}

}  // namespace scatterscope::os
