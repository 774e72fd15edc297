// Times several implementations on the same inputs and prints a table of time ratios.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

namespace bench {

struct Settings {
  std::string filter;    ///< Selects the cases whose name contains this string.
  double seconds = 0.3;  ///< The minimum measurement time per case.
  unsigned seed = 0;
};

template <class Function>
double measure_seconds(Function&& function) {
  const auto start = std::chrono::steady_clock::now();
  function();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The first column is the time of brushfire. Each other column is the time of one implementation
/// divided by the time of brushfire. Every value is the median over the rounds.
class Table {
 public:
  /// A target of 0 is not checked.
  struct Column {
    std::string name;
    double mean_target = 0;  ///< The lower bound for the geometric mean of the ratios.
    double min_target = 0;   ///< The lower bound for every ratio.
    double max_target = 0;   ///< The upper bound for every ratio.
  };
  /// Runs each implementation on a new input, verifies the results, and returns the times in
  /// seconds, brushfire's first.
  using Round = std::function<std::vector<double>()>;

  Table(const std::string& title, std::vector<Column> columns, Settings settings);

  bool matches_filter(const std::string& name) const { return name.contains(settings_.filter); }
  /// Prints one row. `note` is read after the last round, so `run_round` may modify it.
  void measure_case(const std::string& name, const Round& run_round, const std::string& note = "");
  /// Prints the geometric mean, minimum and maximum of each column, with their targets.
  void print_summary() const;

 private:
  std::vector<Column> columns_;
  Settings settings_;
  std::vector<std::vector<double>> ratios_;
};

}  // namespace bench
