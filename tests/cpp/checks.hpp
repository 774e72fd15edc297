// Assertions and loops that the tests share.
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <set>
#include <string_view>

#include "cases.hpp"

/// Calls `check` once per SIMD target.
void for_each_simd_target(const std::function<void()>& check);

/// Asserts that the result of Method::automatic equals the reference, and that every other method
/// that supports `test_case`, and every SIMD target, gives an identical field with an engine of
/// that method. Adds the names of the engines that ran to `engine_names`, unless it is null.
template <class Case>
void expect_matches_reference(const Case& test_case, const SearchCase& search, Random& random,
                              std::set<std::string_view>* engine_names = nullptr);

/// Asserts that the distance, nearest and parent arrays of `field` and `expected` are bitwise
/// equal.
void expect_same_field(const bf::AnyField& field, const bf::AnyField& expected);

/// Calls `check` for `count * BRUSHFIRE_TEST_SCALE` seeds, and stops at the first failure.
void for_each_seed(int count, const std::function<void(Random&)>& check);

// Matchers of a bf::Error, for use with testing::Throws.
MATCHER_P(has_error_code, code, "") { return arg.get_info().code == code; }
MATCHER_P(has_error_argument, argument, "") { return arg.get_info().get_argument() == argument; }
MATCHER_P(has_error_cell, cell, "") { return arg.get_info().get_cell() == cell; }
