// Reads GraphML with pugixml, which resolves no external entities or schemas.
#include <pugixml.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/progress.hpp"
#include "io/graphs/edges.hpp"
#include "io/text/lines.hpp"

namespace brushfire::detail {
namespace {

std::size_t get_line_number(const InputFile& file, std::ptrdiff_t offset) {
  return std::ranges::count(file.bytes.substr(0, offset), '\n') + 1;
}

std::string_view get_attribute(pugi::xml_node element, const char* name) {
  return element.attribute(name).value();
}

class GraphmlReader {
 public:
  GraphmlReader(const InputFile& file, pugi::xml_node root) : file_(file), root_(root) {}

  Edges read_edges(std::string_view weight_attribute) {
    const pugi::xml_node graph = root_.child("graph");
    if (const pugi::xml_node second = graph.next_sibling("graph"); !second.empty())
      file_.throw_line_error(get_line(second), "the GraphML file has more than one graph");
    // A node may contain a nested graph.
    for (graphs_ = {graph}; !graphs_.empty();) {
      const pugi::xml_node parent = graphs_.back();
      graphs_.pop_back();
      for (const pugi::xml_node element : parent.children()) add_element(element);
    }
    if (nodes_.get_names().empty()) file_.throw_format_error("the GraphML file has no nodes");
    read_weights(weight_attribute);
    edges_.set_undirected(undirected_edges_);
    assign_ids(edges_, {nodes_.get_names().begin(), nodes_.get_names().end()});
    return std::move(edges_);
  }

 private:
  /// Takes time linear in the file size, so it is called only for errors.
  std::size_t get_line(pugi::xml_node element) const {
    return get_line_number(file_, element.offset_debug());
  }

  std::int64_t insert_node(pugi::xml_node element, const char* attribute) {
    const std::string_view id = get_attribute(element, attribute);
    if (id.empty())
      file_.throw_line_error(get_line(element), "the {} has no attribute '{}'", element.name(),
                             attribute);
    return nodes_.insert_name(id);
  }

  void add_element(pugi::xml_node element) {
    progress_.poll(1);
    const std::string_view tag = element.name();
    if (tag == "hyperedge")
      file_.throw_line_error(get_line(element), "GraphML hyperedges are not supported");
    if (tag == "node") {
      insert_node(element, "id");
      for (const pugi::xml_node graph : element.children("graph")) graphs_.push_back(graph);
    } else if (tag == "edge") {
      if (!element.attribute("directed")
               .as_bool(get_attribute(element.parent(), "edgedefault") != "undirected"))
        undirected_edges_.push_back(edge_elements_.size());
      edge_elements_.push_back(element);
      edges_.tails.push_back(insert_node(element, "source"));
      edges_.heads.push_back(insert_node(element, "target"));
    }
  }

  void read_weights(std::string_view weight_attribute) {
    // NetworkX declares one key for each type that the values of an attribute have.
    NameTable names;
    std::unordered_map<std::string_view, std::size_t> attribute_by_key;
    std::vector<EdgeAttribute> attributes;
    std::vector<pugi::xml_node> defaults;
    for (const pugi::xml_node key : root_.children("key")) {
      const std::string_view domain = key.attribute("for").as_string("all");
      if (domain != "edge" && domain != "all") continue;
      const std::string_view name =
          key.attribute("attr.name").as_string(key.attribute("id").value());
      const std::size_t index = attribute_by_key[get_attribute(key, "id")] =
          names.insert_name(name);
      if (index == attributes.size()) {
        attributes.push_back({name});
        defaults.emplace_back();
      }
      if (!key.child("default").empty()) defaults[index] = key.child("default");
    }
    const auto for_each_value = [&](pugi::xml_node edge, auto visit) {
      progress_.poll(1);
      for (const pugi::xml_node data : edge.children("data")) {
        const auto found = attribute_by_key.find(get_attribute(data, "key"));
        if (found != attribute_by_key.end()) visit(found->second, data);
      }
    };
    // OSMnx declares every attribute as a string, so the values determine which are numeric.
    for (const pugi::xml_node edge : edge_elements_) {
      for_each_value(edge, [&](std::size_t index, pugi::xml_node data) {
        attributes[index].is_numeric =
            attributes[index].is_numeric || parse_number(trim(data.child_value()));
      });
    }

    const auto selected = select_weight(file_, 0, attributes, weight_attribute);
    if (!selected) return;
    const std::string_view name = attributes[*selected].name;
    for (const pugi::xml_node edge : edge_elements_) {
      pugi::xml_node value = defaults[*selected];
      for_each_value(edge, [&](std::size_t index, pugi::xml_node data) {
        if (index == *selected) value = data;
      });
      const std::optional<Number> weight =
          value.empty() ? get_default_weight(name) : parse_number(trim(value.child_value()));
      if (!weight)
        file_.throw_line_error(get_line(edge), "expected a number as the edge's {}, not {}",
                               quote(name),
                               value.empty() ? "a missing value" : quote(value.child_value()));
      edges_.weights.push_back(*weight);
    }
  }

  const InputFile& file_;
  pugi::xml_node root_;
  std::vector<pugi::xml_node> graphs_;  ///< The graph elements that remain to be read.
  std::vector<pugi::xml_node> edge_elements_;
  std::vector<std::size_t> undirected_edges_;
  NameTable nodes_;
  Edges edges_;
  ProgressReporter progress_;
};

}  // namespace

Edges read_graphml(const InputFile& file, std::string_view weight_attribute) {
  constexpr double kDocumentBytesPerFileByte = 6;
  require_memory(kDocumentBytesPerFileByte * static_cast<double>(file.bytes.size()), file.name);
  pugi::xml_document document;
  const pugi::xml_parse_result result = document.load_buffer(file.bytes.data(), file.bytes.size());
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (result.status != pugi::status_ok)
    file.throw_line_error(get_line_number(file, result.offset), "the GraphML file is malformed: {}",
                          result.description());
  return GraphmlReader(file, document.child("graphml")).read_edges(weight_attribute);
}

}  // namespace brushfire::detail
