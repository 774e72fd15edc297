// Translates the library's exceptions to Python exceptions.
#include <brushfire/errors.hpp>
#include <cerrno>
#include <exception>
#include <filesystem>

#include "bindings.hpp"

namespace bindings {
namespace {

nb::handle negative_cycle_type;
nb::handle cancelled_type;

nb::handle get_exception_type(bf::ErrorCode code) {
  switch (code) {
    case bf::ErrorCode::wrong_type: return PyExc_TypeError;
    case bf::ErrorCode::overflow: return PyExc_OverflowError;
    case bf::ErrorCode::too_large:
    case bf::ErrorCode::grid_too_large: return PyExc_MemoryError;
    case bf::ErrorCode::negative_cycle: return negative_cycle_type;
    case bf::ErrorCode::cancelled: return cancelled_type;
    case bf::ErrorCode::invalid_state:
    case bf::ErrorCode::unavailable: return PyExc_RuntimeError;
    default: return PyExc_ValueError;
  }
}

std::string_view get_advice(bf::ErrorCode code) {
  switch (code) {
    case bf::ErrorCode::negative_cost:
      return "; if negative values are walls, pass passable=cost >= 0";
    case bf::ErrorCode::grid_too_large:
      return "; for grids larger than memory, use bf.dask.search: see docs/dask.md";
    default: return "";
  }
}

nb::object decode_or_none(std::string_view text) {
  return text.empty() ? nb::none() : nb::object(decode_text(text));
}

nb::object make_exception(const bf::ErrorInfo& info) {
  const std::string message =
      bf::MessageFormatter().format_message(info).append(get_advice(info.code));
  const std::optional<bf::Cell> cell = info.get_cell();
  nb::object exception = get_exception_type(info.code)(decode_text(message));
  exception.attr("code") = name(info.code);
  exception.attr("argument") = decode_or_none(info.get_argument());
  exception.attr("cell") = cell ? nb::object(to_python(*cell)) : nb::none();
  exception.attr("file") = decode_or_none(info.file);
  exception.attr("line") = info.line > 0 ? nb::cast(info.line) : nb::none();
  return exception;
}

void set_exception(nb::handle exception) {
  PyErr_SetObject(exception.type().ptr(), exception.ptr());
}

void translate_exception(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const bf::NegativeCycle& error) {
    const nb::object exception = make_exception(error.get_info());
    exception.attr("cycle") = error.cycle;
    set_exception(exception);
  } catch (const bf::Error& error) {
    set_exception(make_exception(error.get_info()));
  } catch (const std::filesystem::filesystem_error& error) {
    errno = error.code().value();
    PyErr_SetFromErrnoWithFilename(PyExc_OSError, error.path1().c_str());
  }
}

// The returned reference is never released, because the translator outlives the module.
nb::handle add_exception_type(nb::module_& module, const std::string& type_name, PyObject* base) {
  const nb::handle type = PyErr_NewException(("brushfire." + type_name).c_str(), base, nullptr);
  if (!type.is_valid()) throw nb::python_error();
  module.attr(type_name.c_str()) = type;
  return type;
}

}  // namespace

void raise_error(const bf::ErrorInfo& info) {
  set_exception(make_exception(info));
  throw nb::python_error();
}

void bind_errors(nb::module_& module) {
  negative_cycle_type = add_exception_type(module, "NegativeCycleError", PyExc_ValueError);
  cancelled_type = add_exception_type(module, "Cancelled", PyExc_RuntimeError);
  nb::register_exception_translator(translate_exception);
}

}  // namespace bindings
