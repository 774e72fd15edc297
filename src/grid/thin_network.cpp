// A grid is a thin network if all three conditions hold. Each excludes other grids:
//
// 1. It is sparse. This excludes terrain, mazes and up to 50% of random obstacles.
// 2. At least 1/5 of its open cells are thin. This excludes islands and rooms in a large array.
//    Among 50% of random obstacles in 2D, the expected fraction is 37/256.
// 3. A diagonal contact of a thin cell joins two axis-connected components. This excludes corridors
//    that touch at a corner but are also connected otherwise.
#include "grid/thin_network.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "base/array_reader.hpp"
#include "base/error.hpp"
#include "grid/grid_data.hpp"

namespace brushfire::detail {
namespace {

constexpr double kMaxOpenFraction = 0.4;
constexpr double kMinThinFraction = 0.2;
constexpr int kMaxThinNeighborCount = 2;

// `open_count` must also be 6 standard deviations below its mean for 50% of random obstacles, so
// those pass with a probability of about 1e-9 or less, at any `cell_count`.
bool is_sparse(std::size_t cell_count, std::size_t open_count) {
  const auto size = static_cast<double>(cell_count);
  return static_cast<double>(open_count) <=
         std::min(kMaxOpenFraction * size, size / 2 - 3 * std::sqrt(size));
}

// A one-sided z-test: is `count` of `sample_count` over 5 standard deviations above `fraction`?
bool is_significantly_above(std::size_t count, std::size_t sample_count, double fraction) {
  const double mean = fraction * static_cast<double>(sample_count);
  const double excess = static_cast<double>(count) - mean;
  return excess * std::abs(excess) > 25 * mean * (1 - fraction);
}

bool has_default_sealed_diagonals(const GridOptions& options, const GridData& grid) {
  return !options.corners && grid.stencil.corners == Corners::sealed &&
         grid.stencil.has_corner_checks;
}

// Hashes `sample_index` to [0, cell_count). Consecutive results of get_sample_position can lie in
// one column, but a sequential test needs independent samples.
VertexIndex choose_sample(std::uint64_t sample_index, std::size_t cell_count) {
  std::uint64_t hash = (sample_index + 1) * 0x9E37'79B9'7F4A'7C15;
  hash = (hash ^ hash >> 30) * 0xBF58'476D'1CE4'E5B9;
  return static_cast<VertexIndex>((hash >> 32) * cell_count >> 32);
}

struct Box {
  Point origin;
  Extent extent;

  bool contains(const Point& point) const { return extent.contains(point - origin); }
};

template <class Cost>
class NetworkAnalyzer {
 public:
  NetworkAnalyzer(const GridData& grid, const Cost* costs)
      : grid_(grid),
        costs_(costs),
        regions_(grid.regions.get_view()),
        cell_count_(grid.extent.get_cell_count()) {}

  /// Returns false if a sample shows that the grid is not sparse.
  bool may_be_sparse() const {
    std::size_t open_count = 0;
    for (std::size_t sample = 0; sample < std::min<std::size_t>(cell_count_ / 64, 2048);) {
      for (const std::size_t end = sample + kBatchSize; sample < end; ++sample)
        open_count += is_open(choose_sample(sample, cell_count_)) ? 1 : 0;
      if (is_significantly_above(open_count, sample, kMaxOpenFraction)) return false;
      if (is_significantly_above(sample - open_count, sample, 1 - kMaxOpenFraction)) break;
    }
    return true;
  }

  /// Returns false if a sample shows that too few of the open cells are thin.
  bool may_be_thin() const {
    const std::size_t sample_count = std::clamp<std::size_t>(cell_count_ / 64, 1024, 1 << 16);
    std::size_t open_count = 0;
    std::size_t thick_count = 0;
    for (std::size_t sample = 0; sample < std::min(sample_count, cell_count_); ++sample) {
      const VertexIndex cell = choose_sample(sample, cell_count_);
      if (!is_open(cell)) continue;
      ++open_count;
      thick_count += is_thin(cell) ? 0 : 1;
      if (is_significantly_above(thick_count, open_count, 1 - kMinThinFraction)) return false;
    }
    return true;
  }

  std::size_t count_open(std::size_t begin, std::size_t end) const {
    std::uint32_t open_count = 0;
    if (regions_) {
      for (std::size_t cell = begin; cell < end; ++cell) open_count += is_open(cell) ? 1 : 0;
    } else {
      // A block's count fits one byte, which keeps the vector lanes narrow.
      for (std::size_t first = begin; first < end; first += kCountBlockSize) {
        std::uint8_t block_count = 0;
        for (std::size_t cell = first; cell < std::min(first + kCountBlockSize, end); ++cell)
          block_count += costs_[cell] != kWall<Cost> ? 1 : 0;
        open_count += block_count;
      }
    }
    return open_count;
  }

  /// Returns all counts except `contact_count`.
  NetworkCounts count_thin_cells(const Box& box) const {
    NetworkCounts counts = {.cell_count = box.extent.get_cell_count()};
    for_each_open_cell([&](VertexIndex cell) {
      if (!box.contains(grid_.extent.to_point(cell))) return;
      ++counts.open_count;
      counts.thin_count += is_thin(cell) ? 1 : 0;
    });
    return counts;
  }

  /// Finds the axis-connected components by breadth-first search.
  std::size_t count_contacts(const Box& box) const {
    std::vector<bool> is_visited(cell_count_);
    std::vector<bool> is_in_component(cell_count_);
    std::vector<VertexIndex> component;
    std::size_t contact_count = 0;
    const auto add_cell = [&](VertexIndex cell) {
      if (is_visited[cell]) return;
      is_visited[cell] = is_in_component[cell] = true;
      component.push_back(cell);
    };
    const auto complete_component = [&] {
      for (std::size_t i = 0; i < component.size(); ++i) {
        if ((i + 1) % (1 << 16) == 0) poll_cancellation();
        for_each_sealed_neighbor(component[i], add_cell);
      }
      contact_count += std::ranges::count_if(component, [&](VertexIndex cell) {
        bool has_contact = false;
        for_each_neighbor(cell, 3,
                          [&](VertexIndex other) { has_contact |= !is_in_component[other]; });
        return has_contact && is_thin(cell) && box.contains(grid_.extent.to_point(cell));
      });
      for (const VertexIndex cell : component) is_in_component[cell] = false;
      component.clear();
    };
    if (box.extent.get_cell_count() < cell_count_) {
      for_each_open_cell([&](VertexIndex cell) {
        if (!box.contains(grid_.extent.to_point(cell))) add_cell(cell);
      });
      complete_component();
    }
    for_each_open_cell([&](VertexIndex cell) {
      add_cell(cell);
      complete_component();
    });
    return contact_count;
  }

 private:
  static constexpr std::size_t kBatchSize = 32;
  static constexpr std::size_t kCountBlockSize = 128;

  bool is_open(std::size_t cell) const {
    return costs_[cell] != kWall<Cost> &&
           (!regions_ || regions_.get_id(static_cast<std::ptrdiff_t>(cell)) != 0);
  }

  bool can_connect(VertexIndex open_cell, VertexIndex other) const {
    return costs_[other] != kWall<Cost> && (!regions_ || regions_.are_connected(open_cell, other));
  }

  bool is_thin(VertexIndex cell) const {
    // Most open cells of other grids have three neighbors in their own row and the next.
    const Point point = grid_.extent.to_point(cell);
    if (point.column > 0 && grid_.extent.contains(point + Point{0, 1, 1}) &&
        can_connect(cell, cell - 1) && can_connect(cell, cell + 1) &&
        can_connect(cell, cell + static_cast<VertexIndex>(grid_.extent.get_column_count())))
      return false;
    int neighbor_count = 0;
    for_each_neighbor(cell, 3, [&](VertexIndex) { ++neighbor_count; });
    return neighbor_count <= kMaxThinNeighborCount;
  }

  template <class Visit>
  void for_each_open_cell(Visit visit) const {
    for_each_block(0, cell_count_, [&](std::size_t begin, std::size_t count) {
      for (std::size_t first = begin; first < begin + count; first += kCountBlockSize) {
        const std::size_t end = std::min(first + kCountBlockSize, begin + count);
        if (count_open(first, end) == 0) continue;
        for (std::size_t cell = first; cell < end; ++cell) {
          if (is_open(cell)) visit(static_cast<VertexIndex>(cell));
        }
      }
    });
  }

  /// Visits the open heads of the unit moves along at most `max_axis_count` axes.
  template <class Visit>
  void for_each_neighbor(VertexIndex cell, int max_axis_count, Visit visit) const {
    const Point point = grid_.extent.to_point(cell);
    for (const StencilMove& move : grid_.stencil.moves) {
      if (move.is_knight || count_nonzero_axes(move.offset) > max_axis_count) continue;
      const Point head = grid_.extra_edges.wrap_point(point + move.offset);
      if (!grid_.extent.contains(head)) continue;
      const auto neighbor = static_cast<VertexIndex>(grid_.extent.to_index(head));
      if (can_connect(cell, neighbor)) visit(neighbor);
    }
  }

  /// Under Corners::sealed, only axis-aligned moves and links determine the components.
  template <class Visit>
  void for_each_sealed_neighbor(VertexIndex cell, Visit visit) const {
    for_each_neighbor(cell, 1, visit);
    for (const bool is_inward : {false, true}) {
      for (const ExtraEdges::Link& link : grid_.extra_edges.get_links_at(cell, is_inward)) {
        if (can_connect(cell, link.neighbor)) visit(link.neighbor);
      }
    }
  }

  const GridData& grid_;
  const Cost* costs_;
  RegionView regions_;
  std::size_t cell_count_;
};

}  // namespace

bool may_be_thin_network(const NetworkCounts& counts) {
  return is_sparse(counts.cell_count, counts.open_count) && counts.open_count > 0 &&
         static_cast<double>(counts.thin_count) >=
             kMinThinFraction * static_cast<double>(counts.open_count);
}

bool may_be_thin_network(const GridOptions& options, const GridData& grid,
                         std::size_t open_cell_count) {
  // `open_cell_count` includes the cells with label 0 of `regions`.
  return has_default_sealed_diagonals(options, grid) &&
         (options.regions || is_sparse(grid.extent.get_cell_count(), open_cell_count));
}

NetworkCounts count_network_cells(const Grid& grid, const Cell& origin, const Cell& box_shape) {
  const GridData& data = SpaceAccess::get_data(grid).get_grid();
  Point box_size = to_point(box_shape);
  if (box_shape.ndim() == 2) box_size.plane = 1;
  const Box box = {to_point(origin), Extent(box_size)};
  return data.cells.dispatch_storage([&](const auto* costs) {
    const NetworkAnalyzer analyzer(data, costs);
    NetworkCounts counts = analyzer.count_thin_cells(box);
    if (counts.thin_count > 0) counts.contact_count = analyzer.count_contacts(box);
    return counts;
  });
}

void check_network_counts(const NetworkCounts& counts) {
  if (counts.contact_count == 0 || !may_be_thin_network(counts)) return;
  throw_error(ErrorCode::invalid_value,
              "{} is required for a thin network: only {} of {} cells are passable, and some are "
              "connected only diagonally; use {} to move between those, as in a skeleton or a "
              "rasterized road network, or {} to keep diagonal walls closed and leave such cells "
              "unreached",
              Argument("corners"), counts.open_count, counts.cell_count, Option{"corners", "cut"},
              Option{"corners", "sealed"});
}

void check_thin_network(const GridOptions& options, const GridData& grid) {
  if (!has_default_sealed_diagonals(options, grid)) return;
  grid.cells.dispatch_storage([&](const auto* costs) {
    const NetworkAnalyzer analyzer(grid, costs);
    const std::size_t cell_count = grid.extent.get_cell_count();
    // The tests are in order of cost. In a small grid, counting is cheaper than sampling neighbors.
    const bool is_small = cell_count <= std::size_t{1} << 16;
    if (!analyzer.may_be_sparse() || (!is_small && !analyzer.may_be_thin()) ||
        !is_sparse(cell_count, analyzer.count_open(0, cell_count)) ||
        (is_small && !analyzer.may_be_thin()))
      return;
    const Box box = {{}, grid.extent};
    NetworkCounts counts = analyzer.count_thin_cells(box);
    if (may_be_thin_network(counts)) counts.contact_count = analyzer.count_contacts(box);
    check_network_counts(counts);
  });
}

}  // namespace brushfire::detail
