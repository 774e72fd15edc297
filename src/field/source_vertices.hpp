// Converts each form of Sources to flat vertex indices.
#pragma once

#include <vector>

#include "base/buffer.hpp"
#include "brushfire/search.hpp"
#include "space/space_data.hpp"

namespace brushfire::detail {

/// Replaces `vertices` by those of `sources` in input order, walls included. If `sources` is empty,
/// they are the non-zero elements of `labels`, which may also be empty.
void list_vertices(const SpaceData& space, const Sources& sources, const View& labels,
                   Buffer& staging, std::vector<VertexIndex>& vertices);

}  // namespace brushfire::detail
