#include "bindings.hpp"

namespace bindings {
namespace {

nb::object copy_ids(const bf::Graph& graph) {
  const auto nodes = static_cast<std::size_t>(graph.nodes());
  if (graph.ids().are_names()) {
    nb::list names;
    for (std::size_t node = 0; node < nodes; ++node)
      names.append(decode_text(graph.ids().text(node)));
    return names;
  }
  const nb::bytearray bytes(nullptr, nodes * sizeof(std::int64_t));
  auto* numbers = static_cast<std::int64_t*>(const_cast<void*>(bytes.data()));
  for (std::size_t node = 0; node < nodes; ++node) numbers[node] = graph.ids().number(node);
  return to_numpy(bf::view(numbers, graph.shape()), bytes);
}

std::optional<std::int64_t> find_node(const bf::Graph& graph, nb::handle id) {
  if (std::int64_t number = 0; nb::try_cast(id, number)) return graph.find(number);
  const nb::bytes name(nb::str(id).attr("encode")("utf-8", "surrogateescape"));
  return graph.find(std::string_view(name.c_str(), name.size()));
}

}  // namespace

void bind_graph(nb::module_& module) {
  const auto nullable = nb::arg().none();
  nb::class_<bf::Graph, bf::Space>(module, "Graph")
      .def(
          "__init__",
          [](bf::Graph* graph, const OptionalArray& tails, const OptionalArray& offsets,
             const InputArray& heads, const OptionalArray& weights,
             std::optional<std::int64_t> nodes, bool directed) {
            call_without_gil([&] {
              new (graph) bf::Graph({to_view(tails), to_view(heads), to_view(weights), nodes,
                                     directed, to_view(offsets)});
            });
          },
          nullable, nullable, nullable, nullable, nullable, nullable)
      .def_prop_ro("edges", &bf::Graph::edges)
      .def_prop_ro("directed", &bf::Graph::directed)
      .def_prop_ro("has_own_ids", [](const bf::Graph& graph) { return !graph.ids().are_indices(); })
      .def("copy_ids", copy_ids)
      .def("find", [](const bf::Graph& graph, const nb::list& ids) {
        nb::list found;
        for (const nb::handle id : ids) found.append(find_node(graph, id));
        return found;
      });
}

}  // namespace bindings
