#include "harness.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <print>
#include <utility>

namespace bench {

Table::Table(const std::string& title, std::vector<Column> columns, Settings settings)
    : columns_(std::move(columns)), settings_(std::move(settings)), ratios_(columns_.size()) {
  std::print("\n{:36} {:>12}", title, "brushfire ms");
  for (const Column& column : columns_) std::print(" {:>11}", column.name);
  std::println("");
}

void Table::measure_case(const std::string& name, const Round& run_round, const std::string& note) {
  constexpr std::size_t kMinRoundCount = 3;
  std::vector<std::vector<double>> rounds;
  for (double elapsed = 0; rounds.size() < kMinRoundCount || elapsed < settings_.seconds;) {
    elapsed += measure_seconds([&] { rounds.push_back(run_round()); });
  }
  const auto compute_median = [&](auto&& projection) {
    std::ranges::sort(rounds, {}, projection);
    return projection(rounds[rounds.size() / 2]);
  };
  std::print("{:36} {:12.4f}", name,
             1e3 * compute_median([](const auto& times) { return times[0]; }));
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    ratios_[column].push_back(
        compute_median([&](const auto& times) { return times[column + 1] / times[0]; }));
    std::print(" {:10.2f}x", ratios_[column].back());
  }
  std::println("  {}", note);
  std::fflush(stdout);
}

void Table::print_summary() const {
  for (std::size_t index = 0; index < columns_.size() && !ratios_[0].empty(); ++index) {
    const Column& column = columns_[index];
    double log_sum = 0;
    for (const double ratio : ratios_[index]) log_sum += std::log(ratio);
    const double mean = std::exp(log_sum / static_cast<double>(ratios_[index].size()));
    const auto [min_ratio, max_ratio] = std::ranges::minmax(ratios_[index]);
    const auto print_statistic = [](const char* label, double value, double target, bool is_met) {
      std::print("  {} {:.2f}x", label, value);
      if (target > 0) std::print(" (target {:g}: {})", target, is_met ? "met" : "MISSED");
    };
    std::print("  {:12}", column.name);
    print_statistic("geometric mean", mean, column.mean_target, mean >= column.mean_target);
    print_statistic("minimum", min_ratio, column.min_target, min_ratio >= column.min_target);
    print_statistic("maximum", max_ratio, column.max_target, max_ratio <= column.max_target);
    std::println("");
  }
}

}  // namespace bench
