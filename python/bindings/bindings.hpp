// Declarations shared by the files of the extension module. The Python package converts arguments
// to aligned arrays in native byte order, and to int or float, before it calls the module.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <array>
#include <brushfire/brushfire.hpp>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "gil.hpp"

namespace bindings {

namespace nb = nanobind;
namespace bf = brushfire;

using InputArray = nb::ndarray<nb::ro, nb::device::cpu>;
using OptionalArray = std::optional<InputArray>;

bf::View to_view(const InputArray& array);
inline bf::View to_view(const OptionalArray& array) { return array ? to_view(*array) : bf::View{}; }

/// Returns a read-only array that keeps `owner` alive.
nb::object to_numpy(const bf::View& array, nb::handle owner);
/// Returns a writable array that shares ownership of the memory.
nb::object to_numpy(bf::Array array);
/// Returns a DLPack producer that shares ownership of the CUDA memory.
nb::object to_device_array(bf::Array array, int device_index);
/// Returns an array with one cell per row.
nb::object to_numpy(const std::vector<bf::Cell>& cells, std::size_t ndim);

/// Decodes UTF-8 with the surrogateescape error handler, as Python does for file names.
nb::str decode_text(std::string_view bytes);
nb::list decode_lines(const std::vector<std::string>& lines);

bf::Number to_number(nb::handle number);
nb::object to_python(bf::Number number);

bf::Cell to_cell(nb::handle integers);
/// Converts a 2D int64 array with one cell per row.
std::vector<bf::Cell> to_cells(const InputArray& array);
template <class Role>
nb::tuple to_python(const bf::PerAxis<Role>& values) {
  nb::list list;
  for (const std::int64_t value : values) list.append(value);
  return nb::tuple(list);
}

/// Returns a list of (offset, weight).
nb::list to_python(const std::vector<bf::Move>& moves);

/// Returns the tuple (cells, cost), or None.
nb::object to_python(const std::optional<bf::Path<bf::Number>>& path);

/// Returns the tuple (runs, nearest_runs).
nb::tuple to_python(const bf::SearchStatistics& statistics);

/// Sets the Python exception that corresponds to `info`, and throws nb::python_error.
[[noreturn]] void raise_error(const bf::ErrorInfo& info);

/// Converts None, a cell tuple, a bool mask, or an array of cells.
class SourceArgument {
 public:
  explicit SourceArgument(nb::handle input);
  const bf::Sources& get_sources() const { return sources_; }

 private:
  InputArray array_;
  bf::Sources sources_;
};

/// Converts a scalar or an array.
struct ValuesArgument {
  explicit ValuesArgument(nb::handle input);

  InputArray array;
  std::variant<bf::Number, bf::View> values;
};

using OptionalString = std::optional<std::string_view>;

/// `arrays` and `owners` own the memory that `options` views.
struct GridOptions {
  std::array<OptionalArray, 4> arrays;
  bf::GridOptions options;
  std::vector<std::shared_ptr<const void>> owners{};
};

struct SearchOptions {
  std::array<OptionalArray, 3> arrays;
  bf::SearchOptions options;
};

void bind_errors(nb::module_& module);
void bind_grid(nb::module_& module);
void bind_geography(nb::module_& module);
void bind_graph(nb::module_& module);
void bind_files(nb::module_& module);
void bind_search(nb::module_& module);
void bind_cuda(nb::module_& module);
void bind_routes(nb::module_& module);
void bind_live(nb::module_& module);
void bind_state(nb::module_& module);
void bind_chunk_solver(nb::module_& module);
void bind_escape(nb::module_& module);

}  // namespace bindings
