#include "errors.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <string_view>
#include <utility>

namespace cli {
namespace {

// The library's parameters whose option has a different name.
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> kOptionByParameter = {{
    {"sources", "--from"},
    {"origin", "--from"},
    {"goals", "--to"},
    {"targets", "--to"},
    {"exits", "--exit"},
    {"hazards", "--hazard"},
    {"crs", "--points-crs"},
    {"map_crs", "--crs"},
    {"directed", "--undirected"},
}};

// The options whose value comes from MAP if they are not specified.
constexpr std::array<std::string_view, 6> kOptionsWithMapDefault = {
    "--cost", "--passable", "--from", "--to", "--exit", "--hazard"};

std::string get_option_name(std::string_view parameter) {
  for (const auto& [library_name, option_name] : kOptionByParameter) {
    if (library_name == parameter) return std::string(option_name);
  }
  std::string name = std::format("--{}", parameter);
  std::ranges::replace(name, '_', '-');
  return name;
}

class CommandLineFormatter : public bf::MessageFormatter {
 public:
  explicit CommandLineFormatter(const OptionUsage& options) : options_(options) {}

  std::string format_argument(const bf::Argument& argument) const override {
    const std::string name = get_option_name(argument.name);
    for (const std::string& variant : {name, name + "-xy", name + "-file"}) {
      if (options_.contains(variant) && options_.at(variant)) return variant;
    }
    const bool is_from_map = std::ranges::contains(kOptionsWithMapDefault, name);
    return options_.contains(name) && !is_from_map ? name : argument.name;
  }

  std::string format_option(const bf::Option& option) const override {
    const std::string name = get_option_name(option.name);
    return option.value.empty() ? name : std::format("{} {}", name, option.value);
  }

 private:
  const OptionUsage& options_;
};

std::string_view get_advice(bf::ErrorCode code) {
  switch (code) {
    case bf::ErrorCode::negative_cost:
      return "; if negative values are walls, write them as nan, or give --passable FILE";
    case bf::ErrorCode::grid_too_large:
      return "; the Python package searches larger grids in chunks with Dask (docs/dask.md)";
    default: return "";
  }
}

}  // namespace

std::string format_error(const bf::ErrorInfo& info, const OptionUsage& options) {
  return CommandLineFormatter(options).format_message(info).append(get_advice(info.code));
}

}  // namespace cli
