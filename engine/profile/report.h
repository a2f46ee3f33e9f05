#pragma once

// Runs as lines of plain text, for the command line and Python.

#include "engine/profile/run_set.h"

namespace scatterscope {

using Lines = std::vector<std::string>;

/// The list of runs, with a grid of their times if they differ in two keys or more.
Lines report_runs(const RunSet& run_set);

/// One run's findings and advice.
Lines report_findings(const RunSet& run_set, const RunSet::Entry& entry);

/// One run's call, divided by step, order, scale and stage.
Lines report_parts(const Run& run);

/// Two timed runs, stage by stage.
Lines report_stages_beside(const Run& run, const Run& baseline, const std::string& name,
                           const std::string& baseline_name);

}  // namespace scatterscope
