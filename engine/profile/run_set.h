#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/profile/ratio.h"

namespace scatterscope {

/// The runs of a profile, side by side, each named by what tells it from the rest. The profile must outlive
/// it, unchanged.
class RunSet {
public:
    /// One way in which runs can differ, such as "backend", "batch" or "scatter.J".
    struct Facet {
        std::string key;
        std::string value;
    };

    struct Entry {
        const Run* run;
        std::vector<Facet> facets;
        Shape output;                ///< Empty if its steps are unknown here.
        std::string description;     ///< As in "scatter, J=3, 224×224, batch 8, cpu".
        std::string label;           ///< Its number, and its name or else its description.
        std::optional<Ratio> ratio;  ///< None for the baseline itself, and for a run that was skipped.

        [[nodiscard]] double output_bytes() const;

        /// Empty if it has no such facet.
        [[nodiscard]] std::string facet(const std::string& key) const;
    };

    /// Of the runs that `wanted` holds for, or of all.
    explicit RunSet(const Profile& profile, const std::function<bool(const Run&)>& wanted = {});

    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

    // Hidden runs are left out of these.
    [[nodiscard]] std::vector<const Entry*> shown() const;
    [[nodiscard]] std::vector<const Entry*> timed() const;

    // Null if there is none.
    [[nodiscard]] const Entry* find(Index id) const;
    [[nodiscard]] const Entry* baseline() const { return find(baseline_id_); }

    [[nodiscard]] Index baseline_id() const { return baseline_id_; }
    [[nodiscard]] double budget_ms() const { return budget_ms_; }

    /// Whether any run has several inputs.
    [[nodiscard]] bool has_batches() const { return has_batches_; }

    /// For the inputs of all its runs.
    [[nodiscard]] const char* noun() const { return noun_; }

    /// The facets in which runs differ, apart from their profile, back end, pipeline and channels.
    [[nodiscard]] std::vector<std::string> swept_keys() const;

    /// What tells a sweep of `key` from the others. It is the same for all the runs along it.
    [[nodiscard]] std::string label_without(const Entry& entry, const std::string& key) const;

private:
    [[nodiscard]] bool varies(const std::string& key) const;
    [[nodiscard]] bool only_follows(const std::string& key) const;
    void find_varying_keys();

    std::vector<Entry> entries_;
    std::vector<std::string> varying_;
    Index baseline_id_ = 0;
    double budget_ms_;
    bool has_batches_ = false;
    const char* noun_ = "input";
};

}  // namespace scatterscope
