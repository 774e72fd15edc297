#include "field/sources.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

#include "base/array_reader.hpp"
#include "base/error.hpp"
#include "brushfire/errors.hpp"
#include "field/for_each_index.hpp"
#include "field/source_ranks.hpp"
#include "field/source_values.hpp"
#include "field/source_vertices.hpp"

namespace brushfire::detail {
namespace {

// Rejects or removes the sources whose index satisfies `is_wall`, as `on_wall` specifies. The
// others keep their ranks.
template <class IsWall>
void filter_sources(const SpaceData& space, std::string_view argument, OnWall on_wall,
                    SourceSet& source_set, IsWall is_wall) {
  const auto indices = std::views::iota(0UZ, source_set.size());
  const auto first = std::ranges::find_if(indices, is_wall);
  if (first == indices.end()) return;
  if (on_wall == OnWall::error) {
    const MessagePart cell = space.describe_vertex(source_set.vertices[*first]);
    if (argument != "sources")
      throw_error(ErrorCode::on_wall, "{}: {} is on a wall", Argument(argument), cell);
    throw_error(ErrorCode::on_wall, "{}: {} is on a wall; {} skips such sources",
                Argument(argument), cell, Option{"on_wall", "skip"});
  }
  while (source_set.ranks.size() < source_set.size())
    source_set.ranks.push_back(static_cast<std::int32_t>(source_set.ranks.size()));
  const bool has_uniform_start = source_set.has_uniform_start();
  std::size_t kept_count = 0;
  for_each_index(source_set.size(), [&](std::size_t source_index) {
    if (is_wall(source_index)) return;
    source_set.vertices[kept_count] = source_set.vertices[source_index];
    source_set.ranks[kept_count] = source_set.ranks[source_index];
    if (!has_uniform_start) source_set.starts[kept_count] = source_set.starts[source_index];
    ++kept_count;
  });
  source_set.vertices.resize(kept_count);
  source_set.ranks.resize(kept_count);
  if (!has_uniform_start) source_set.starts.resize(kept_count);
}

void filter_wall_sources(const SpaceData& space, std::string_view argument, OnWall on_wall,
                         SourceSet& source_set, const WallFinder& find_walls = {}) {
  if (find_walls) {
    const std::vector<bool> is_wall = find_walls(source_set.vertices);
    filter_sources(space, argument, on_wall, source_set, [&](std::size_t i) { return is_wall[i]; });
  } else if (!space.is_graph()) {
    space.get_grid().cells.dispatch_storage([&]<class Cost>(const Cost* costs) {
      filter_sources(space, argument, on_wall, source_set,
                     [&](std::size_t i) { return costs[source_set.vertices[i]] == kWall<Cost>; });
    });
  }
}

// Validates the starts, converts them to Start, and stores their range. Equal starts are stored
// once.
template <class Start>
void normalize_starts(const SpaceData& space, SourceSet& source_set) {
  if (source_set.starts.empty()) source_set.starts.emplace_back(0);
  Start min_value = source_set.starts[0].as<Start>();
  Start max_value = min_value;
  for_each_index(source_set.starts.size(), [&](std::size_t source_index) {
    // Adding zero converts -0.0 to 0.0.
    const Start start = source_set.starts[source_index].as<Start>() + Start{0};
    if (!std::isfinite(start)) {
      if (source_index >= source_set.size())
        throw_error(ErrorCode::invalid_value, "{} must be finite, not {}", Argument("start"),
                    source_set.starts[source_index]);
      throw_error(ErrorCode::invalid_value, "{} must be finite, not {} at the source {}",
                  Argument("start"), source_set.starts[source_index],
                  space.describe_vertex(source_set.vertices[source_index]));
    }
    source_set.starts[source_index] = start;
    min_value = std::min(min_value, start);
    max_value = std::max(max_value, start);
  });
  source_set.min_start = min_value;
  source_set.max_start = max_value;
  if (min_value == max_value) source_set.starts.resize(1);
}

}  // namespace

std::vector<VertexIndex> collect_vertices(const SpaceData& space, const Sources& cells) {
  Buffer staging;
  std::vector<VertexIndex> vertices;
  list_vertices(space, cells, {}, staging, vertices);
  return vertices;
}

std::vector<VertexIndex> collect_open_vertices(const SpaceData& space, const Sources& cells,
                                               OnWall on_wall) {
  SourceSet source_set;
  source_set.starts.emplace_back();
  source_set.vertices = collect_vertices(space, cells);
  filter_wall_sources(space, cells.name(), on_wall, source_set);
  return std::move(source_set.vertices);
}

void start_at_lower_bounds(const double* lower_bounds, SourceSet& source_set) {
  source_set.starts.clear();
  for (const VertexIndex vertex : source_set.vertices)
    source_set.starts.emplace_back(lower_bounds[vertex]);
  source_set.min_start = source_set.max_start = -kUnreached<double>;
}

bool list_sources(const SpaceData& space, const Sources& sources, const SearchOptions& options,
                  Buffer& staging, SourceSet& source_set, Labels& labels) {
  if (options.labels && options.labels.dtype == DType::boolean)
    throw_error(ErrorCode::wrong_type, "{} must be integers, not bool; pass a mask as {}",
                Argument("labels"), Argument("sources"));
  if (options.labels && is_floating_point(options.labels.dtype))
    throw_error(ErrorCode::wrong_type, "{} must be integers, not {}", Argument("labels"),
                options.labels.dtype);
  const auto* uniform_start = std::get_if<Number>(&options.start);
  if (!sources && !options.labels && (uniform_start == nullptr || uniform_start->as<double>() != 0))
    throw_error(ErrorCode::incompatible_arguments,
                "{} has no effect without {}; to start wherever it is finite, pass that mask as "
                "the sources",
                Argument("start"), Argument("sources"));
  list_vertices(space, sources, options.labels, staging, source_set.vertices);

  source_set.ranks.clear();
  labels.sparse_keys.clear();
  labels.dtype = options.labels ? std::optional(options.labels.dtype) : std::nullopt;
  if (options.labels) rank_labels(space, options.labels, source_set, labels);

  source_set.starts.clear();
  const View* starts = std::get_if<View>(&options.start);
  if (starts != nullptr) {
    source_set.starts.reserve(source_set.size());
    for_each_source_value(space, "start", *starts, source_set.vertices, [&](auto start) {
      if (std::is_same_v<decltype(start), std::uint64_t> &&
          static_cast<std::uint64_t>(start) > INT64_MAX) {
        throw_error(ErrorCode::overflow, "{}: {} does not fit a 64-bit signed integer",
                    Argument("start"), static_cast<std::uint64_t>(start));
      }
      source_set.starts.emplace_back(start);
    });
  } else {
    source_set.starts.push_back(std::get<Number>(options.start));
  }
  return starts != nullptr ? !is_floating_point(starts->dtype) : source_set.starts[0].is_integer();
}

bool collect_sources(const SpaceData& space, const Sources& sources, const SearchOptions& options,
                     Buffer& staging, SourceSet& source_set, Labels& labels,
                     const WallFinder& find_walls) {
  const bool are_integers = list_sources(space, sources, options, staging, source_set, labels);
  filter_wall_sources(space, sources.name(), options.on_wall, source_set, find_walls);
  are_integers ? normalize_starts<std::int64_t>(space, source_set)
               : normalize_starts<double>(space, source_set);
  source_set.max_rank = source_set.ranks.empty() ? static_cast<std::int32_t>(source_set.size()) - 1
                                                 : std::ranges::max(source_set.ranks);
  return are_integers;
}

}  // namespace brushfire::detail
