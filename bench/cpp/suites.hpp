// To add a suite, write a function that prints Tables, and list it in main.cpp.
#pragma once

#include "harness.hpp"

namespace bench {

void run_unit_suite(const Settings& settings);
void run_zero_one_suite(const Settings& settings);
/// Measures generated maps of three sizes, including the worst cases of the tile engine.
void run_generated_suite(const Settings& settings);

void run_problems_suite(const Settings& settings);
void run_routes_suite(const Settings& settings);
void run_tables_suite(const Settings& settings);
void run_live_suite(const Settings& settings);
void run_graphs_suite(const Settings& settings);
void run_options_suite(const Settings& settings);
void run_regions_suite(const Settings& settings);
void run_states_suite(const Settings& settings);

}  // namespace bench
