// brushfire_bench [SUITE [FILTER [SECONDS [SEED]]]]
// brushfire_bench textbook PROBLEM FILE (the baseline process of the problems suite)
#include <malloc.h>

#include <brushfire/brushfire.hpp>
#include <cstdio>
#include <exception>
#include <print>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "suites.hpp"
#include "textbook_problems.hpp"

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() == 3 && arguments[0] == "textbook") {
    bench::run_textbook_program(arguments[1], arguments[2]);
    return 0;
  }

  // Keep freed memory mapped, so that the baselines reuse pages as brushfire's buffer cache does.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);

  const std::string selected_suite = !arguments.empty() ? arguments[0] : "all";
  bench::Settings settings = {.filter = arguments.size() > 1 ? arguments[1] : "",
                              .seed = std::random_device{}()};
  if (arguments.size() > 2) settings.seconds = std::stod(arguments[2]);
  if (arguments.size() > 3) settings.seed = std::stoul(arguments[3]);
  std::println("SIMD target {}, seed {}. Each ratio is a time divided by the time of brushfire.",
               brushfire::vector_target(), settings.seed);

  const std::vector<std::pair<std::string, void (*)(const bench::Settings&)>> suites = {
      {"unit", bench::run_unit_suite},         {"zero-one", bench::run_zero_one_suite},
      {"problems", bench::run_problems_suite}, {"routes", bench::run_routes_suite},
      {"tables", bench::run_tables_suite},     {"live", bench::run_live_suite},
      {"graphs", bench::run_graphs_suite},     {"generated", bench::run_generated_suite},
      {"options", bench::run_options_suite},   {"states", bench::run_states_suite},
      {"regions", bench::run_regions_suite}};
  for (const auto& [name, run_suite] : suites) {
    if (selected_suite == "all" || selected_suite == name) run_suite(settings);
  }
  return 0;
} catch (const std::exception& error) {
  std::println(stderr, "{}", error.what());
  return 1;
}
