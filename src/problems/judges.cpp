// Parses the input of each problem, calls its solution, and formats the output.
#include <algorithm>
#include <charconv>
#include <format>
#include <iterator>

#include "base/error.hpp"
#include "problems/judge_input.hpp"

namespace brushfire::problems {
namespace {

using detail::ContestInput;
using detail::InputFile;
using detail::read_json_rows;

std::string format_json_rows(const Field<int>& field) {
  const auto width = static_cast<std::size_t>(field.shape()[1]);
  std::string text = "[";
  std::string row(12 * width, '[');
  for (auto distances = field.distance(); !distances.empty();
       distances = distances.subspan(width)) {
    char* end = row.data() + 1;
    for (const int distance : distances.first(width)) {
      end = std::to_chars(end, end + 10, distance).ptr;
      *end++ = ',';
    }
    text.append(row.data(), end - 1).append("],");
  }
  text.back() = ']';
  return text;
}

struct Problem {
  std::string_view name;
  std::string (*compute_output)(const InputFile&);
};

constexpr Problem kProblems[] = {
    {"wizard-in-maze",
     [](const InputFile& file) {
       const ContestInput input(file, 2, ".#");
       const Cell start = input.get_passable_cell(0, "start");
       return std::format(
           "{}", wizard_in_maze(input.get_board(), start, input.get_passable_cell(1, "goal")));
     }},
    {"range-flip",
     [](const InputFile& file) {
       return std::format("{}", range_flip(ContestInput(file, 0, ".#").get_board()));
     }},
    {"obstacle-removal",
     [](const InputFile& file) {
       return std::format("{}", obstacle_removal(read_json_rows(file, 0, 1)));
     }},
    {"valid-path",
     [](const InputFile& file) {
       return std::format("{}", valid_path(read_json_rows(file, 1, 4)));
     }},
    {"monsters",
     [](const InputFile& file) {
       const ContestInput input(file, 0, ".#AM");
       input.require_unique_symbol('A', "a player");
       const auto moves = monsters(input.get_board());
       return moves ? std::format("YES\n{}\n{}", moves->size(), *moves) : "NO";
     }},
    {"rotting-oranges",
     [](const InputFile& file) {
       return std::format("{}", rotting_oranges(read_json_rows(file, 0, 2)));
     }},
    {"zero-one-matrix",
     [](const InputFile& file) {
       const Field<int> field = zero_one_matrix(read_json_rows(file, 0, 1));
       if (!field.reached({0, 0}))
         file.throw_format_error("the matrix has no 0, so no distance is defined");
       return format_json_rows(field);
     }},
    {"far-from-land",
     [](const InputFile& file) {
       return std::format("{}", far_from_land(read_json_rows(file, 0, 1)));
     }},
};

}  // namespace

std::vector<std::string> names() {
  std::vector<std::string> problem_names;
  for (const Problem& entry : kProblems) problem_names.emplace_back(entry.name);
  return problem_names;
}

std::string solve(std::string_view problem, const std::filesystem::path& path) {
  const Problem* entry = std::ranges::find(kProblems, problem, &Problem::name);
  if (entry == std::end(kProblems))
    detail::throw_error(ErrorCode::invalid_value, "{}: unknown name '{}'", Argument("problem"),
                        problem);
  return entry->compute_output(detail::read_file(path)) + '\n';
}

}  // namespace brushfire::problems
