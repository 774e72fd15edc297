// Textbook solutions of the eight problems: flat arrays, std::queue or std::deque, no early
// termination, and one read call for the input.
#pragma once

#include <brushfire/problems.hpp>
#include <string>
#include <vector>

namespace bench {

/// Returns one integer, or one per cell for zero-one-matrix. For monsters it is the path length or
/// -1. In wizard-in-maze the start is (1, 1) and the goal is (height - 2, width - 2).
std::vector<int> solve_with_textbook(const std::string& problem,
                                     const brushfire::problems::Board& input_grid);

/// Reads the judge's input from `path` and prints the answer.
void run_textbook_program(const std::string& problem, const std::string& path);

}  // namespace bench
