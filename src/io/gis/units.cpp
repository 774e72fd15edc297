#include "io/gis/units.hpp"

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "brushfire/geography.hpp"
#include "io/text/lines.hpp"

namespace brushfire {
namespace detail {

SpeedUnit parse_speed_unit(std::string_view name) {
  constexpr std::array<SpeedUnit, 8> kUnits = {{{1000, "h"},
                                                {1000, "h"},
                                                {1000, "h"},
                                                {1609.344, "h"},
                                                {1852, "h"},
                                                {1, "s"},
                                                {1, "min"},
                                                {0.3048, "s"}}};
  return kUnits[parse_name<std::size_t, 8>(
      "speed", to_lowercase(name), {"km/h", "kmh", "kph", "mph", "knots", "m/s", "m/min", "ft/s"})];
}

double parse_seconds_per_unit(std::string_view time_unit) {
  return std::array{
      1.0, 60.0, 3600.0,
      86400.0}[parse_name<std::size_t, 4>("time_unit", time_unit, {"s", "min", "h", "d"})];
}

}  // namespace detail

std::optional<double> find_metres_per_unit(std::string_view unit) {
  static const std::map<std::string_view, double> lengths = {
      {"nm", 1e-9},         {"um", 1e-6},      {"µm", 1e-6},     {"μm", 1e-6},
      {"\\u00b5m", 1e-6},   {"\xB5m", 1e-6},   {"micron", 1e-6}, {"micrometer", 1e-6},
      {"micrometre", 1e-6}, {"mm", 1e-3},      {"cm", 1e-2},     {"m", 1},
      {"meter", 1},         {"metre", 1},      {"km", 1e3},      {"kilometer", 1e3},
      {"kilometre", 1e3},   {"ft", 0.3048},    {"foot", 0.3048}, {"feet", 0.3048},
      {"mi", 1609.344},     {"mile", 1609.344}};
  std::string name = detail::to_lowercase(unit);
  if (name.size() > 3 && name.ends_with('s')) name.pop_back();
  const auto found = lengths.find(name);
  return found != lengths.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace brushfire
