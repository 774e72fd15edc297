// Fills a field. If one of these functions throws, the field is left empty.
#pragma once

#include <memory>
#include <optional>

#include "field/field_data.hpp"

namespace brushfire::detail {

void check_search_options(const SpaceData& space, const SearchOptions& options,
                          std::optional<DType> output_dtype);
/// Rejects the options that the GPU engine does not support.
void check_cuda_options(const SearchOptions& options);

/// Validates the arguments and searches. `output_dtype` replaces `options.dtype`.
void compute_field(std::shared_ptr<const SpaceData> space, const Sources& sources,
                   const SearchOptions& options, std::optional<DType> output_dtype,
                   FieldData& field, SearchScratch& scratch);

/// Searches from `field.source_set` in `dtype`. It reads `limit`, `reverse`, `method`, `threads`
/// and `progress` from `options`.
void solve_field(std::shared_ptr<const SpaceData> space, const SearchOptions& options, DType dtype,
                 const VertexBounds& bounds, FieldData& field, SearchScratch& scratch);

}  // namespace brushfire::detail
