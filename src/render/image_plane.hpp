// The plane of a grid that an image shows.
#pragma once

#include <cstdint>

#include "base/extent.hpp"
#include "brushfire/picture.hpp"

namespace brushfire::detail {

/// Throws a TypeError if `field` belongs to a graph.
Extent get_grid_extent(const AnyField& field);

/// Returns `options.plane` after a range check, or else the plane of the first source.
std::int64_t select_plane(const AnyField& field, const PictureOptions& options);

}  // namespace brushfire::detail
