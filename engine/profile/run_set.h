#pragma once

#include <string>
#include <vector>

#include "engine/profile/profile.h"

namespace scatterscope {

struct NamedProfile {
    std::string name;
    Profile profile;
};

/// The runs of some profiles, side by side, each named by what tells it from the rest. The profiles must
/// outlive it.
class RunSet {
public:
    /// One way in which runs can differ, such as "backend", "batch" or "scatter.J".
    struct Facet {
        std::string key;
        std::string value;
    };

    struct Entry {
        const Run* run;
        const Machine* machine;
        std::vector<Facet> facets;
        std::string label;

        /// Its time for an image over the least among runs of its workload, or among all if each stands
        /// alone.
        double ratio = 0;

        /// Of its GPU, or of all the cores of its machine. An external call's device has none.
        [[nodiscard]] Roof roof() const {
            return run->on_processor() ? Roof{machine->peak_gflops, machine->bandwidth_gbps} : run->gpu_roof;
        }

        /// Empty if it has no such facet.
        [[nodiscard]] std::string facet(const std::string& key) const;
    };

    explicit RunSet(const std::vector<NamedProfile>& profiles);

    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
    [[nodiscard]] std::vector<const Entry*> timed() const;

    /// The facets in which runs differ, apart from their profile, back end and pipeline.
    [[nodiscard]] std::vector<std::string> swept_keys() const;

    /// A label that is the same for all the runs along a sweep of `key`.
    [[nodiscard]] std::string label_without(const Entry& entry, const std::string& key) const;

private:
    /// Whether runs that agree in `cause` always agree in `effect`.
    [[nodiscard]] bool decides(const std::string& cause, const std::string& effect) const;
    void find_varying_keys();
    void find_ratios();

    std::vector<Entry> entries_;
    std::vector<std::string> varying_;
};

}  // namespace scatterscope
