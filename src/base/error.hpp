// Constructs and throws structured errors, and parses numbers and enumerators.
#pragma once

#include <algorithm>
#include <charconv>
#include <format>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "brushfire/errors.hpp"

namespace brushfire::detail {

inline constexpr std::size_t kMaxMessageParts = 8;

template <class Value>
MessagePart to_message_part(const Value& value) {
  if constexpr (std::is_constructible_v<std::string, Value>) {
    return std::string(value);
  } else if constexpr (std::is_same_v<Value, char>) {
    return std::string(1, value);
  } else if constexpr (std::is_integral_v<Value>) {
    return std::to_string(value);
  } else if constexpr (std::is_enum_v<Value>) {
    return std::string(name(value));
  } else if constexpr (requires { brushfire::to_string(value); } &&
                       !std::is_base_of_v<Cell, Value>) {
    return brushfire::to_string(value);
  } else {
    return value;
  }
}

/// A format string with one `{}` per value, checked at compile time.
template <class... Values>
using MessageFormat = std::format_string<std::conditional_t<true, std::string, Values>...>;

/// Pass the name of the invalid argument as an Argument, a suggested option as an Option, and the
/// position of the invalid element as a Cell. Pass a Cell that is an offset as a string.
template <class... Values>
ErrorInfo make_error_info(ErrorCode code, MessageFormat<Values...> format,
                          const Values&... values) {
  static_assert(sizeof...(Values) <= kMaxMessageParts);
  return {code, format.get(), {to_message_part(values)...}};
}

/// Throws the exception type that belongs to `info.code`.
[[noreturn]] void throw_error(ErrorInfo info);

template <class... Values>
[[noreturn, gnu::cold, gnu::noinline]] void throw_error(ErrorCode code,
                                                        MessageFormat<Values...> format,
                                                        const Values&... values) {
  throw_error(make_error_info(code, format, values...));
}

/// Parses all of `text` as a T.
template <class T>
std::optional<T> parse(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(value)
                                                                  : std::nullopt;
}

/// Returns the index of `text` in `names`, or throws an error that lists `names`.
std::size_t find_name(std::string_view argument, std::string_view text,
                      std::span<const std::string_view> names);

/// `names` lists the enumerators in order.
template <class Enum, std::size_t N>
Enum parse_name(std::string_view argument, std::string_view text,
                const std::array<std::string_view, N>& names) {
  return static_cast<Enum>(find_name(argument, text, names));
}

}  // namespace brushfire::detail

template <class Role>
struct std::formatter<brushfire::PerAxis<Role>> : std::formatter<std::string> {
  auto format(const brushfire::PerAxis<Role>& values, auto& context) const {
    return std::formatter<std::string>::format(to_string(values), context);
  }
};

template <>
struct std::formatter<brushfire::Number> : std::formatter<std::string> {
  auto format(brushfire::Number number, auto& context) const {
    return std::formatter<std::string>::format(to_string(number), context);
  }
};
