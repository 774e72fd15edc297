#include "base/error.hpp"

#include <array>
#include <tuple>
#include <utility>

namespace brushfire {
namespace {

template <class Part>
const Part* find_part(const std::vector<MessagePart>& parts) {
  const auto found = std::ranges::find_if(
      parts, [](const MessagePart& part) { return std::holds_alternative<Part>(part); });
  return found != parts.end() ? &std::get<Part>(*found) : nullptr;
}

}  // namespace

std::string_view name(ErrorCode code) {
  constexpr std::array<std::string_view, 15> kNames = {
      "invalid_value", "wrong_shape",    "out_of_bounds",
      "on_wall",       "negative_cost",  "incompatible_arguments",
      "wrong_type",    "malformed_file", "overflow",
      "too_large",     "grid_too_large", "negative_cycle",
      "cancelled",     "invalid_state",  "unavailable"};
  return kNames.at(std::to_underlying(code));
}

std::string_view ErrorInfo::get_argument() const {
  if (const auto* argument = find_part<Argument>(parts)) return argument->name;
  const auto* option = find_part<Option>(parts);
  return option != nullptr ? option->name : std::string_view();
}

std::optional<Cell> ErrorInfo::get_cell() const {
  const auto* cell = find_part<Cell>(parts);
  return cell != nullptr ? std::optional(*cell) : std::nullopt;
}

std::string MessageFormatter::format_message(const ErrorInfo& info) const {
  std::array<std::string, detail::kMaxMessageParts> texts;
  for (std::size_t i = 0; i < info.parts.size(); ++i) {
    const MessagePart& part = info.parts[i];
    if (const auto* argument = std::get_if<Argument>(&part)) {
      texts.at(i) = format_argument(*argument);
    } else if (const auto* option = std::get_if<Option>(&part)) {
      texts.at(i) = format_option(*option);
    } else if (const auto* cell = std::get_if<Cell>(&part)) {
      texts.at(i) = format_cell(*cell);
    } else {
      texts.at(i) = std::get<std::string>(part);
    }
  }
  std::string message = std::apply(
      [&](auto&... text) {
        return std::vformat(info.message_format, std::make_format_args(text...));
      },
      texts);
  if (info.file.empty()) return message;
  return info.line > 0 ? std::format("{}:{}: {}", info.file, info.line, message)
                       : std::format("{}: {}", info.file, message);
}

std::string MessageFormatter::format_argument(const Argument& argument) const {
  return argument.name;
}

std::string MessageFormatter::format_option(const Option& option) const {
  const bool is_quoted = !option.value.empty() && !parse_number(option.value);
  return is_quoted ? std::format("{}='{}'", option.name, option.value)
                   : std::format("{}={}", option.name, option.value);
}

std::string MessageFormatter::format_cell(const Cell& cell) const { return to_string(cell); }

namespace detail {

void throw_error(ErrorInfo info) {
  switch (info.code) {
    case ErrorCode::wrong_type: throw TypeError(std::move(info));
    case ErrorCode::malformed_file: throw FormatError(std::move(info));
    case ErrorCode::overflow: throw OverflowError(std::move(info));
    case ErrorCode::too_large:
    case ErrorCode::grid_too_large: throw TooLarge(std::move(info));
    case ErrorCode::invalid_state: throw StateError(std::move(info));
    case ErrorCode::unavailable: throw UnavailableError(std::move(info));
    default: throw ValueError(std::move(info));
  }
}

std::size_t find_name(std::string_view argument, std::string_view text,
                      std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, text);
  if (found != names.end()) return found - names.begin();
  std::string choices;
  for (const auto choice : names)
    choices += std::format("{}'{}'", choices.empty() ? "" : ", ", choice);
  throw_error(ErrorCode::invalid_value, "{} must be one of {}, not '{}'", Argument(argument),
              choices, text);
}

}  // namespace detail
}  // namespace brushfire
