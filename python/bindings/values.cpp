// Converts arrays, numbers and cells between Python and C++.
#include <algorithm>
#include <memory>

#include "bindings.hpp"

namespace bindings {
namespace {

// In the order of bf::DType.
constexpr std::array kDTypes = {
    nb::dtype<bool>(),          nb::dtype<std::int8_t>(),   nb::dtype<std::uint8_t>(),
    nb::dtype<std::int16_t>(),  nb::dtype<std::uint16_t>(), nb::dtype<std::int32_t>(),
    nb::dtype<std::uint32_t>(), nb::dtype<std::int64_t>(),  nb::dtype<std::uint64_t>(),
    nb::dtype<float>(),         nb::dtype<double>()};

std::int64_t to_integer(nb::handle integer) {
  const std::int64_t value = PyLong_AsLongLong(integer.ptr());
  if (value == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
  return value;
}

template <class... Traits>
nb::object wrap_view(const bf::View& array, nb::handle owner,
                     int device_type = nb::device::cpu::value, int device_index = 0) {
  std::array<std::size_t, bf::Shape::kMaxAxes> shape{};
  std::ranges::copy(array.shape, shape.begin());
  return nb::ndarray<Traits...>(const_cast<void*>(array.data), array.shape.ndim(), shape.data(),
                                owner, array.strides.begin(),
                                kDTypes.at(static_cast<std::size_t>(array.dtype)), device_type,
                                device_index)
      .cast(nb::rv_policy::reference);
}

nb::capsule wrap_owner(std::shared_ptr<const void> owner) {
  using Owner = std::shared_ptr<const void>;
  return {new Owner(std::move(owner)),
          [](void* shared) noexcept { delete static_cast<Owner*>(shared); }};
}

nb::list export_runs(const std::vector<bf::EngineRun>& runs) {
  nb::list list;
  for (const bf::EngineRun& run : runs)
    list.append(nb::make_tuple(run.engine, name(run.status), run.vertex_count, run.tile_visit_count,
                               run.converted_to_heap));
  return list;
}

}  // namespace

bf::View to_view(const InputArray& array) {
  const auto* dtype = std::ranges::find(kDTypes, array.dtype());
  if (dtype == kDTypes.end()) throw nb::type_error("the array's dtype is not supported");
  bf::View view = {array.data(), static_cast<bf::DType>(dtype - kDTypes.begin())};
  for (std::size_t axis = 0; axis < array.ndim(); ++axis) {
    view.shape.push_back(static_cast<std::int64_t>(array.shape(axis)));
    view.strides.push_back(array.stride(axis));
  }
  return view;
}

nb::object to_numpy(const bf::View& array, nb::handle owner) {
  return wrap_view<nb::numpy, nb::ro>(array, owner);
}

nb::object to_numpy(bf::Array array) {
  return wrap_view<nb::numpy>(array.view, wrap_owner(std::move(array.owner)));
}

nb::object to_device_array(bf::Array array, int device_index) {
  return wrap_view<nb::array_api>(array.view, wrap_owner(std::move(array.owner)),
                                  nb::device::cuda::value, device_index);
}

nb::object to_numpy(const std::vector<bf::Cell>& cells, std::size_t ndim) {
  const auto values = std::make_shared<std::vector<std::int64_t>>();
  // The extra element makes the data pointer of an empty array non-null.
  values->reserve(cells.size() * ndim + 1);
  for (const bf::Cell& cell : cells) values->insert(values->end(), cell.begin(), cell.end());
  return to_numpy({values, bf::view(values->data(), bf::DType::int64, {cells.size(), ndim})});
}

nb::str decode_text(std::string_view bytes) {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(bytes.data(), static_cast<Py_ssize_t>(bytes.size()), "surrogateescape"));
}

nb::list decode_lines(const std::vector<std::string>& lines) {
  nb::list list;
  for (const std::string& line : lines) list.append(decode_text(line));
  return list;
}

bf::Number to_number(nb::handle number) {
  if (nb::isinstance<nb::float_>(number)) return nb::cast<double>(number);
  return to_integer(number);
}

nb::object to_python(bf::Number number) {
  return number.is_integer() ? nb::cast(number.as<std::int64_t>()) : nb::cast(number.as<double>());
}

nb::object to_python(const std::optional<bf::Path<bf::Number>>& path) {
  if (!path) return nb::none();
  return nb::make_tuple(to_numpy(path->cells, path->cells[0].ndim()), to_python(path->cost));
}

nb::list to_python(const std::vector<bf::Move>& moves) {
  nb::list list;
  for (const auto& [offset, weight] : moves)
    list.append(nb::make_tuple(to_python(offset), to_python(weight)));
  return list;
}

nb::tuple to_python(const bf::SearchStatistics& statistics) {
  return nb::make_tuple(export_runs(statistics.runs), export_runs(statistics.nearest_runs));
}

bf::Cell to_cell(nb::handle integers) {
  bf::Cell cell;
  for (const nb::handle value : nb::borrow<nb::tuple>(integers)) cell.push_back(to_integer(value));
  return cell;
}

std::vector<bf::Cell> to_cells(const InputArray& array) {
  const auto rows = array.view<const std::int64_t, nb::ndim<2>>();
  std::vector<bf::Cell> cells(rows.shape(0));
  for (std::size_t row = 0; row < cells.size(); ++row) {
    for (std::size_t axis = 0; axis < rows.shape(1); ++axis) cells[row].push_back(rows(row, axis));
  }
  return cells;
}

ValuesArgument::ValuesArgument(nb::handle input) {
  if (nb::isinstance<nb::float_>(input) || PyLong_Check(input.ptr()) != 0) {
    values = to_number(input);
  } else {
    array = nb::cast<InputArray>(input);
    values = to_view(array);
  }
}

SourceArgument::SourceArgument(nb::handle input) {
  if (nb::isinstance<nb::tuple>(input)) {
    sources_ = to_cell(input);
  } else if (!input.is_none()) {
    array_ = nb::cast<InputArray>(input);
    const bf::View view = to_view(array_);
    sources_ =
        view.dtype == bf::DType::boolean ? bf::Sources::mask(view) : bf::Sources::coordinates(view);
  }
}

}  // namespace bindings
