// The errors of the program, and the formatting of the library's errors in command-line syntax.
#pragma once

#include <brushfire/errors.hpp>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>

namespace cli {

namespace bf = brushfire;

/// An invalid command line; the exit status is 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// An option value that the library rejected; the exit status is 2.
struct OptionValueError : bf::ValueError {
  using bf::ValueError::ValueError;
};

/// Returns validate(), and rethrows its ValueError as an OptionValueError.
template <class Validate>
auto validate_option(Validate&& validate) {
  try {
    return validate();
  } catch (const bf::ValueError& error) {
    throw OptionValueError(error.get_info());
  }
}

/// Maps each long option of the subcommand, such as "--from", to whether it was specified.
using OptionUsage = std::map<std::string, bool, std::less<>>;

/// Formats `info` with the option names of the subcommand, and appends advice for its code.
std::string format_error(const bf::ErrorInfo& info, const OptionUsage& options);

}  // namespace cli
