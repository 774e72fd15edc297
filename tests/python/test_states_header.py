"""states.hpp compiles without warnings when it is pasted into a C++17 program."""

import subprocess

from conftest import ROOT

# Instantiates both tables and every kind of hash. The exit status counts the wrong costs.
PROGRAM = """
#include <array>
#include <string>
using namespace std;

struct Position {
  short row, column, floor;
  bool operator==(const Position& other) const { return row == other.row; }
};

template <class Cost, class Encode, class Decode, class Table = brushfire::Hashed>
int count_errors(Encode encode, Decode decode, Table table = {}) {
  using State = decltype(encode(0));
  const auto path = brushfire::search_states<Cost>(
      encode(1),
      [&](const State& state, auto step) {
        const int number = decode(state);
        step(encode(number * 2 % 101), 3), step(encode((number + 1) % 101), 1);
      },
      [&](const State& state) { return decode(state) == 48; }, table);
  return !path || path->cost != 14 || decode(path->states.back()) != 48;
}

int main() {
  const auto identity = [](int number) { return number; };
  const auto get_first = [](const auto& state) { return get<0>(state); };
  const auto make_position = [](int number) { return Position{short(number), 0, 0}; };
  const auto get_row = [](Position position) { return position.row; };
  return count_errors<int>(identity, identity) +
         count_errors<double>(identity, identity, brushfire::Indexed(101)) +
         count_errors<unsigned>(make_position, get_row) +
         count_errors<long long>(make_position, get_row, brushfire::Indexed(101, get_row)) +
         count_errors<int>([](int number) { return array{number, 7}; }, get_first) +
         count_errors<int>([](int number) { return tuple{number, vector{string("a")}}; }, get_first);
}
"""


def test_header_compiles_and_runs_as_cpp17(tmp_path):
    source = (ROOT / "include/brushfire/states.hpp").read_text() + PROGRAM
    executable = tmp_path / "submission"
    warnings = ["-pedantic", "-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Werror"]
    command = ["c++", "-std=c++17", *warnings, "-x", "c++", "-", "-o", executable]
    subprocess.run(command, input=source, text=True, check=True)
    subprocess.run([executable], check=True)
