// The types and functions that the graph readers share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "io/readers.hpp"
#include "io/text/row.hpp"

namespace brushfire::detail {

/// A column of numbers, stored as integers until the first float is appended.
class NumberColumn {
 public:
  void push_back(Number value) {
    if (value.is_integer() && floats_.empty()) return integers_.push_back(value.as<std::int64_t>());
    for (const std::int64_t integer : std::exchange(integers_, {}))
      floats_.push_back(static_cast<double>(integer));
    floats_.push_back(value.as<double>());
  }
  /// Returns an empty View if the column is empty.
  View get_view() const {
    return !floats_.empty()     ? brushfire::view(floats_)
           : !integers_.empty() ? brushfire::view(integers_)
                                : View{};
  }

 private:
  std::vector<std::int64_t> integers_;
  std::vector<double> floats_;
};

struct Edges {
  std::vector<std::int64_t> tails{};
  std::vector<std::int64_t> heads{};
  NumberColumn weights{};
  std::int64_t nodes = 0;
  bool is_directed = true;
  NodeIds ids{1};

  /// Appends the reverse of `edge`, with the same weight, unless it is a self-loop.
  void add_reverse_edge(std::size_t edge);
  /// Reverses the edges with the indices `undirected_edges`, or if that is all of them, clears
  /// `is_directed`.
  void set_undirected(std::span<const std::size_t> undirected_edges);
};

/// Replaces the integer ids in `edges` with their indices among the sorted distinct ids, which
/// include `declared_ids`.
void compact_ids(Edges& edges, std::vector<std::int64_t> declared_ids = {});

/// Numbers distinct strings in order of first appearance. The strings must outlive it.
class NameTable {
 public:
  /// Returns the index of `name`, which is added if it is new.
  std::int64_t insert_name(std::string_view name) {
    const auto [found, is_new] = indices_.try_emplace(name, std::ssize(names_));
    if (is_new) names_.push_back(name);
    return found->second;
  }
  bool has_name(std::string_view name) const { return indices_.contains(name); }
  const std::vector<std::string_view>& get_names() const { return names_; }

 private:
  std::unordered_map<std::string_view, std::int64_t> indices_;
  std::vector<std::string_view> names_;
};

/// Sets the ids of `edges`, whose endpoints are indices of `names`. They are integers if all names
/// are.
void assign_ids(Edges& edges, std::vector<std::string> names);

Number parse_weight(const InputFile& file, std::size_t line, std::string_view field,
                    const Row& row = {});

/// A column of an edge table other than the endpoints, or an attribute of the edges.
struct EdgeAttribute {
  std::string_view name;
  bool is_numeric = false;  ///< Whether some value is a number.
};

/// Returns the index of the attribute that `requested` names or, if it is empty, that unambiguously
/// holds the weights. Returns nothing for an unweighted graph. Errors refer to `line`.
std::optional<std::size_t> select_weight(const InputFile& file, std::size_t line,
                                         std::span<const EdgeAttribute> attributes,
                                         std::string_view requested);

/// Returns the weight of an edge that lacks `attribute`: 1 for "weight", as in NetworkX. Otherwise
/// returns nothing.
std::optional<Number> get_default_weight(std::string_view attribute);

Edges read_dimacs(const InputFile& file);
/// Unless `allows_dense`, throws for the array format, which may hold a grid.
Edges read_matrix_market(const InputFile& file, bool allows_dense);
bool is_matrix_market_banner(std::string_view line);
Edges read_graphml(const InputFile& file, std::string_view weight_attribute);

/// Returns whether each edge ends with a Python dict, as networkx.write_edgelist writes it.
bool is_networkx_edge_list(std::span<const Line> first_lines);
Edges read_networkx_edge_list(const InputFile& file, std::string_view weight_attribute);

Edges read_edge_list(const InputFile& file, const ReadOptions& read_options);

}  // namespace brushfire::detail
