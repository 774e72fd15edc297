#include "io/graphs/edges.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/array_reader.hpp"
#include "base/progress.hpp"
#include "io/text/lines.hpp"

namespace brushfire::detail {

void Edges::add_reverse_edge(std::size_t edge) {
  if (tails[edge] == heads[edge]) return;
  tails.push_back(heads[edge]);
  heads.push_back(tails[edge]);
  if (const View values = weights.get_view()) weights.push_back(read_number(values, edge));
}

void Edges::set_undirected(std::span<const std::size_t> undirected_edges) {
  if (undirected_edges.size() == tails.size()) is_directed = false;
  if (!is_directed) return;
  ProgressReporter progress;
  for (const std::size_t edge : undirected_edges) {
    progress.poll(1);
    add_reverse_edge(edge);
  }
}

void compact_ids(Edges& edges, std::vector<std::int64_t> declared_ids) {
  const auto for_each_endpoint = [&](auto&& visit) {
    for (std::vector<std::int64_t>* endpoints : {&edges.tails, &edges.heads, &declared_ids}) {
      for_each_block(0, endpoints->size(), [&](std::size_t first, std::size_t count) {
        std::ranges::for_each(std::span(*endpoints).subspan(first, count), visit);
      });
    }
  };
  std::int64_t min_id = INT64_MAX;
  std::int64_t max_id = INT64_MIN;
  for_each_endpoint([&](std::int64_t id) {
    std::tie(min_id, max_id) = std::pair(std::min(min_id, id), std::max(max_id, id));
  });
  const std::uint64_t span =
      static_cast<std::uint64_t>(max_id) - static_cast<std::uint64_t>(min_id);
  std::vector<std::int64_t> ids;
  ProgressReporter progress;
  if (span < 8 * edges.tails.size()) {
    std::vector<std::uint32_t> indices(span + 1);
    for_each_endpoint([&](std::int64_t id) { indices[id - min_id] = 1; });
    for (std::size_t index = 0; index <= span; ++index) {
      progress.poll(1);
      if (std::exchange(indices[index], ids.size()) != 0)
        ids.push_back(min_id + static_cast<std::int64_t>(index));
    }
    for_each_endpoint([&](std::int64_t& id) { id = indices[id - min_id]; });
  } else {
    std::unordered_map<std::int64_t, std::int64_t> indices;
    for_each_endpoint([&](std::int64_t id) {
      if (indices.try_emplace(id).second) ids.push_back(id);
    });
    std::ranges::sort(ids, [&](std::int64_t a, std::int64_t b) {
      progress.poll(1);
      return a < b;
    });
    for (std::int64_t index = 0; const std::int64_t id : ids) {
      progress.poll(1);
      indices[id] = index++;
    }
    for_each_endpoint([&](std::int64_t& id) { id = indices[id]; });
  }
  edges.nodes = std::ssize(ids);
  edges.ids = ids.size() == span + 1 ? NodeIds(min_id) : NodeIds(std::move(ids));
}

void assign_ids(Edges& edges, std::vector<std::string> names) {
  std::vector<std::int64_t> ids;
  for (const std::string& name : names) {
    const auto id = parse_integer_id(name);
    if (!id) {
      edges.nodes = std::ssize(names);
      edges.ids = NodeIds(std::move(names));
      return;
    }
    ids.push_back(*id);
  }
  for (std::int64_t& tail : edges.tails) tail = ids[tail];
  for (std::int64_t& head : edges.heads) head = ids[head];
  compact_ids(edges, std::move(ids));
}

Number parse_weight(const InputFile& file, std::size_t line, std::string_view field,
                    const Row& row) {
  const auto weight = row.parse_number(field);
  if (!weight || weight->as<double>() == -kUnreached<double>)
    file.throw_line_error(line, "expected a weight, not {}{}", quote(field),
                          field.find(',') != std::string_view::npos
                              ? "; write a decimal point and no thousands separator"
                              : "");
  if (!weight->is_integer() && field.find_first_not_of("+-0123456789") == std::string_view::npos)
    file.throw_line_error(line, "the weight {} does not fit a 64-bit signed integer", quote(field));
  return *weight;
}

}  // namespace brushfire::detail
