// Many-to-many distance tables.
#pragma once

#include "brushfire/search.hpp"

namespace brushfire {

/// The options of tables.
struct TableOptions {
  /// The cells or nodes whose distances are returned. The default is all.
  Sources targets{};
  /// Computes the distances to each source instead of from it.
  bool reverse = false;
  /// The element type of the table, with kUnreached for unreached targets. `tables` throws if a
  /// distance is not representable.
  std::optional<DType> dtype{};
  int threads = 0;  ///< The maximum thread count; 0 is automatic.
  Progress progress{};
};

/// Returns the distances from each source, with the shape (sources, *shape), or (sources, targets)
/// if `targets` is given. Runs one search per source, and throws the errors of `search`.
Array tables(const Space& space, const Sources& sources, const TableOptions& options = {});

}  // namespace brushfire
