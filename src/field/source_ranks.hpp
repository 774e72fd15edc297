// Assigns source ranks that are ordered as the labels are.
#pragma once

#include "field/sources.hpp"

namespace brushfire::detail {

/// Appends to `source_set.ranks` the rank of each source's element of `input`, and stores the
/// inverse mapping in `labels`.
void rank_labels(const SpaceData& space, const View& input, SourceSet& source_set, Labels& labels);

}  // namespace brushfire::detail
