#pragma once

#include <cudnn.h>

#include <string>
#include <vector>

namespace scatterscope::cudnn {

/// `action` completes "while ...".
void check(cudnnStatus_t status, const char* action);

/// Loads sub-libraries for good, and refuses with the name of the first that will not load. cuDNN loads them
/// late, and ends the process if one is missing. Each comes after those that it links.
void require_sub_libraries(const std::vector<std::string>& names = {"graph", "ops", "cnn", "heuristic",
                                                                    "engines_precompiled",
                                                                    "engines_runtime_compiled"});

}  // namespace scatterscope::cudnn
