// Units of speed and time.
#pragma once

#include <string_view>

namespace brushfire::detail {

struct SpeedUnit {
  double metres;
  std::string_view time_unit;

  friend bool operator==(const SpeedUnit&, const SpeedUnit&) = default;
};

/// These throw a ValueError that lists the valid names.
SpeedUnit parse_speed_unit(std::string_view name);
double parse_seconds_per_unit(std::string_view time_unit);

}  // namespace brushfire::detail
