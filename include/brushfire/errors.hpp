// Structured errors. Every exception of the library derives from a standard exception and from
// Error, except std::filesystem::filesystem_error and the checks that are inline in array.hpp.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "brushfire/array.hpp"

namespace brushfire {

/// The category of an error. Each comment names the exception type that carries the code.
enum class ErrorCode : std::uint8_t {
  invalid_value,           ///< ValueError
  wrong_shape,             ///< ValueError
  out_of_bounds,           ///< ValueError
  on_wall,                 ///< ValueError
  negative_cost,           ///< ValueError
  incompatible_arguments,  ///< ValueError
  wrong_type,              ///< TypeError
  malformed_file,          ///< FormatError
  overflow,                ///< OverflowError
  too_large,               ///< TooLarge
  grid_too_large,          ///< TooLarge; a chunked search may fit
  negative_cycle,          ///< NegativeCycle
  cancelled,               ///< Cancelled
  invalid_state,           ///< StateError
  unavailable,             ///< UnavailableError
};

/// Returns the identifier of the enumerator, such as "on_wall".
std::string_view name(ErrorCode code);

/// The name of the argument that caused an error.
struct Argument {
  explicit Argument(std::string_view argument_name) : name(argument_name) {}

  std::string name;
};

/// An option that a message mentions, such as `on_wall='skip'`. `value` may be empty.
struct Option {
  std::string name;
  std::string value{};
};

/// A value in a message. A string is literal text, such as a file name, and is never interpreted.
using MessagePart = std::variant<std::string, Argument, Option, Cell>;

/// The content of an error, independent of the interface that formats it.
struct ErrorInfo {
  ErrorCode code;
  /// A std::format string with static storage duration and one `{}` per element of `parts`.
  std::string_view message_format;
  std::vector<MessagePart> parts{};
  std::string file{};    ///< Empty unless the error is in a file.
  std::size_t line = 0;  ///< From 1; 0 if unknown.

  /// Returns the name of the first Argument in `parts`, or else of the first Option, or else "".
  std::string_view get_argument() const;
  /// Returns the first Cell in `parts`.
  std::optional<Cell> get_cell() const;
};

/// Formats the parts of a message for one interface. The base class uses keyword syntax.
class MessageFormatter {
 public:
  virtual ~MessageFormatter() = default;

  /// Returns "file:line: message".
  std::string format_message(const ErrorInfo& info) const;

  /// Returns the name of `argument`.
  virtual std::string format_argument(const Argument& argument) const;
  /// Returns `name='value'`, without the quotes if the value is a number or empty.
  virtual std::string format_option(const Option& option) const;
  /// Returns `cell` as a tuple, such as "(3, 4)".
  virtual std::string format_cell(const Cell& cell) const;
};

/// Catch this type to read the code, the argument and the cell or line of any error.
class Error {
 public:
  explicit Error(ErrorInfo info) : info_(std::move(info)) {}

  /// Returns the code and the message parts.
  const ErrorInfo& get_info() const { return info_; }

 private:
  ErrorInfo info_;
};

/// A standard exception whose what() is the message in MessageFormatter's default syntax.
template <class StandardException>
struct BasicError : StandardException, Error {
  explicit BasicError(ErrorInfo info)
      : StandardException(MessageFormatter().format_message(info)), Error(std::move(info)) {}
};

/// An argument has an invalid value or shape.
struct ValueError : BasicError<std::invalid_argument> {
  using BasicError::BasicError;
};

/// An array has the wrong element type.
struct TypeError : BasicError<std::invalid_argument> {
  using BasicError::BasicError;
};

/// A file is malformed. The message names the file and, for text, the line.
struct FormatError : BasicError<std::invalid_argument> {
  using BasicError::BasicError;
};

/// A value does not fit its type.
struct OverflowError : BasicError<std::overflow_error> {
  using BasicError::BasicError;
};

/// An input exceeds a limit or the available memory. Thrown before the allocation.
struct TooLarge : BasicError<std::length_error> {
  using BasicError::BasicError;
};

/// An object is empty, or is re-entered from a callback.
struct StateError : BasicError<std::logic_error> {
  using BasicError::BasicError;
};

/// A library that is loaded on demand, or a device, is missing or has failed.
struct UnavailableError : BasicError<std::runtime_error> {
  using BasicError::BasicError;
};

/// A cycle of negative weight is reachable from the sources.
struct NegativeCycle : BasicError<std::domain_error> {
  NegativeCycle(ErrorInfo info, std::vector<std::int64_t> nodes)
      : BasicError(std::move(info)), cycle(std::move(nodes)) {}

  /// Each node once, in the direction of the edges, starting from the lowest index.
  std::vector<std::int64_t> cycle;
};

/// A progress callback or a CancellationScope requested cancellation.
struct Cancelled : BasicError<std::runtime_error> {
  Cancelled() : BasicError({ErrorCode::cancelled, "the operation was cancelled"}) {}
};

}  // namespace brushfire
