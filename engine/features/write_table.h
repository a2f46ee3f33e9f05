#pragma once

#include "engine/features/feature_table.h"
#include "engine/features/journal.h"

namespace scatterscope {

/// Writes the rows of a finished journal as `wanted.table`, with its description; or neither.
void write_table(const FeatureRequest& wanted, const TableDescription& description, Journal& journal,
                 const Job& job);

}  // namespace scatterscope
