// Measures the eight problems on 1000x1000 inputs: first the solvers, then entire processes.
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <brushfire/brushfire.hpp>
#include <filesystem>
#include <format>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "maps.hpp"
#include "suites.hpp"
#include "textbook_problems.hpp"

namespace bench {
namespace {

namespace problems = brushfire::problems;

constexpr int kSide = 1000;

bool has_text_input(const std::string& problem) {
  return problem == "wizard-in-maze" || problem == "range-flip" || problem == "monsters";
}

// Converts the walls of `map` to the obstacles of `problem`, and adds sources on passable cells.
problems::Board make_problem_input(const std::string& problem, const Map2D& map,
                                   std::mt19937& random) {
  problems::Board input_grid = {{kSide, kSide}, map.cells};
  const auto assign_symbols = [&](int wall, int passable) {
    input_grid = input_grid.map([=](int cell) { return cell != 0 ? passable : wall; });
  };
  const auto scatter_symbol = [&](int count, int value) {
    while (count > 0) {
      const std::size_t cell = random() % map.cells.size();
      if (map.cells[cell] == 0) continue;
      input_grid.cells[cell] = value;
      --count;
    }
  };
  if (has_text_input(problem)) assign_symbols('#', '.');
  if (problem == "wizard-in-maze")
    input_grid.cells[kSide + 1] = input_grid.cells.end()[-kSide - 2] = '.';
  if (problem == "obstacle-removal" || problem == "far-from-land") assign_symbols(1, 0);
  if (problem == "far-from-land") scatter_symbol(8, 1);
  if (problem == "zero-one-matrix") scatter_symbol(8, 0);
  if (problem == "rotting-oranges") scatter_symbol(8, 2);
  if (problem == "monsters") {
    scatter_symbol(4, 'M');
    scatter_symbol(1, 'A');
  }
  if (problem == "valid-path") {
    // A passable cell points right if that neighbor is passable, and otherwise down. A wall points
    // in a random direction.
    for (std::size_t cell = 0; cell + 1 < map.cells.size(); ++cell)
      input_grid.cells[cell] = map.cells[cell] == 0       ? 1 + random() % 4
                               : map.cells[cell + 1] != 0 ? 1
                                                          : 3;
    input_grid.cells.back() = 1;
  }
  return input_grid;
}

int solve_with_brushfire(const std::string& problem, const problems::Board& input_grid) {
  if (problem == "wizard-in-maze")
    return wizard_in_maze(input_grid, {1, 1}, {kSide - 2, kSide - 2});
  if (problem == "range-flip") return range_flip(input_grid);
  if (problem == "obstacle-removal") return obstacle_removal(input_grid);
  if (problem == "valid-path") return valid_path(input_grid);
  if (problem == "rotting-oranges") return rotting_oranges(input_grid);
  if (problem == "far-from-land") return far_from_land(input_grid);
  const auto moves = monsters(input_grid);
  return moves ? static_cast<int>(moves->size()) : -1;
}

std::vector<double> measure_solvers(const std::string& problem, const problems::Board& input_grid) {
  std::vector<int> expected;
  const double textbook_seconds =
      measure_seconds([&] { expected = solve_with_textbook(problem, input_grid); });
  brushfire::Field<int> field;
  int answer = 0;
  const bool is_field = problem == "zero-one-matrix";
  const double brushfire_seconds = measure_seconds([&] {
    is_field ? void(field = zero_one_matrix(input_grid))
             : void(answer = solve_with_brushfire(problem, input_grid));
  });
  if (is_field ? !std::ranges::equal(field.distance(), expected) : answer != expected[0])
    throw std::logic_error(std::format("{}: the answers differ", problem));
  return {brushfire_seconds, textbook_seconds};
}

std::string format_judge_input(const std::string& problem, const problems::Board& input_grid) {
  const bool is_json = !has_text_input(problem);
  std::string text = is_json                       ? "[["
                     : problem == "wizard-in-maze" ? "1000 1000\n2 2\n999 999\n"
                                                   : "1000 1000\n";
  for (std::size_t cell = 0; cell < input_grid.cells.size(); ++cell) {
    text += static_cast<char>(input_grid.cells[cell] + (is_json ? '0' : 0));
    const bool ends_row = (cell + 1) % kSide == 0;
    text += !is_json                             ? (ends_row ? "\n" : "")
            : !ends_row                          ? ","
            : cell + 1 < input_grid.cells.size() ? "],["
                                                 : "]]\n";
  }
  return text;
}

double measure_process(std::string program, std::string command, std::string problem,
                       std::string path) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  const std::array<char*, 5> arguments = {program.data(), command.data(), problem.data(),
                                          path.data(), nullptr};
  int status = 1;
  const double seconds = measure_seconds([&] {
    pid_t child = 0;
    if (posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ) == 0)
      waitpid(child, &status, 0);
  });
  posix_spawn_file_actions_destroy(&actions);
  if (status != 0)
    throw std::runtime_error(
        std::format("{} failed on {} with wait status {}", program, problem, status));
  return seconds;
}

}  // namespace

void run_problems_suite(const Settings& settings) {
  std::mt19937 random(settings.seed);
  const std::vector<Map2D> maps = {generate_random_map(kSide, 100, random),
                                   generate_random_map(kSide, 70, random),
                                   generate_maze_map(kSide, 1, random)};
  const std::filesystem::path executable = std::filesystem::read_symlink("/proc/self/exe");
  const std::filesystem::path input_path = executable.parent_path() / "bench-input.txt";
  for (const bool measures_process : {false, true}) {
    Table table(measures_process ? "Problems, whole process" : "Problems",
                {{"textbook", measures_process ? 0.0 : 5.0, measures_process ? 1.0 : 3.0}},
                settings);
    for (const std::string& problem : problems::names()) {
      for (const Map2D& map : maps) {
        const std::string name = std::format("{} {}", problem, map.name);
        if (!table.matches_filter(name)) continue;
        table.measure_case(name, [&]() -> std::vector<double> {
          const problems::Board input_grid = make_problem_input(problem, map, random);
          if (!measures_process) return measure_solvers(problem, input_grid);
          brushfire::save_text(format_judge_input(problem, input_grid), input_path);
          return {
              measure_process(executable.parent_path() / "brushfire", "solve", problem, input_path),
              measure_process(executable, "textbook", problem, input_path)};
        });
      }
    }
    table.print_summary();
  }
}

}  // namespace bench
