// Selects the SIMD instruction set of the kernels. Results never depend on it.
#pragma once

#include <string_view>
#include <vector>

namespace brushfire {

/// Returns Highway's names of the targets that this build contains and this CPU supports, best
/// first.
std::vector<std::string_view> vector_targets();

/// Returns the target in use: the best one, unless the environment variable BRUSHFIRE_ISA or
/// cap_vector_target limits it. Throws ValueError if BRUSHFIRE_ISA is not the name of a target.
std::string_view vector_target();

/// Makes all threads use the best supported target that is no better than `target`, such as "AVX2".
/// The name is case-insensitive. Throws ValueError if it is unknown.
void cap_vector_target(std::string_view target);

}  // namespace brushfire
