#include "problems/judge_input.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <format>

#include "base/error.hpp"

namespace brushfire::detail {

ContestInput::ContestInput(const InputFile& file, std::size_t header_cell_count,
                           std::string_view symbols)
    : file_(file), lines_(split_lines(file.bytes)), rows_(lines_) {
  const std::size_t number_count = 2 + 2 * header_cell_count;
  const char* expected = header_cell_count == 0 ? "the height and width"
                                                : "the height and width, the start and the goal";
  // Skips title lines before the header.
  while (rows_.size() > 1 && std::isdigit(static_cast<unsigned char>(rows_[0].text[0])) == 0 &&
         rows_[0].text.find_first_not_of(std::format("{} \t", symbols)) != std::string_view::npos)
    rows_ = rows_.subspan(1);
  for (; numbers_.size() < number_count; rows_ = rows_.subspan(1)) {
    if (rows_.empty()) file.throw_format_error("the input ends before {}", expected);
    for (std::string_view remaining = rows_[0].text; !remaining.empty();) {
      const std::string_view token = remaining.substr(0, remaining.find_first_of(" \t,"));
      const auto number = parse<std::int64_t>(token);
      if (!number || *number < 1 || numbers_.size() == number_count)
        file.throw_line_error(rows_[0].number, "expected {} as positive integers, not {}", expected,
                              quote(rows_[0].text));
      numbers_.emplace_back(*number, rows_[0].number);
      remaining.remove_prefix(
          std::min(remaining.size(), remaining.find_first_not_of(" \t,", token.size())));
    }
  }
  board_.shape = {numbers_[0].first, numbers_[1].first};
  read_rows(symbols);
}

void ContestInput::read_rows(std::string_view symbols) {
  constexpr std::uint8_t kUnknown = 0;
  constexpr std::uint8_t kSeparator = 1;
  std::array<std::uint8_t, 256> symbol_by_character{};
  for (const unsigned char symbol : symbols)
    symbol_by_character[symbol] = symbol_by_character[std::tolower(symbol)] = symbol;
  for (const unsigned char separator : std::string_view(" \t,;"))
    symbol_by_character[separator] = kSeparator;

  std::vector<std::uint8_t>& cells = board_.cells;
  cells.resize(file_.bytes.size());
  std::uint8_t* end = cells.data();
  for (const Line& row : rows_) {
    std::uint8_t* first = end;
    end = std::ranges::transform(row.text, first, [&](unsigned char symbol) {
            return symbol_by_character[symbol];
          }).out;
    const std::string_view decoded(reinterpret_cast<const char*>(first), row.text.size());
    if (const std::size_t offset = decoded.find(kUnknown); offset != std::string_view::npos) {
      file_.throw_line_error(row.number, "unknown character {} in column {}; expected one of {}",
                             quote(row.text.substr(offset, 1)), offset + 1, symbols);
    }
    if (decoded.find(kSeparator) != std::string_view::npos)
      end = std::remove(first, end, kSeparator);
    if (end - first != board_.shape[1])
      file_.throw_line_error(row.number,
                             "the row has {} cells, but the header says the width is {}",
                             end - first, board_.shape[1]);
  }
  if (std::ssize(rows_) != board_.shape[0]) {
    file_.throw_line_error(lines_.back().number,
                           "there are {} rows, but the header says the height is {}", rows_.size(),
                           board_.shape[0]);
  }
  cells.resize(end - cells.data());
}

Cell ContestInput::get_passable_cell(std::size_t cell_index, std::string_view description) const {
  const auto [row, line] = numbers_[2 + 2 * cell_index];
  const std::int64_t column = numbers_[3 + 2 * cell_index].first;
  const Cell cell = {row - 1, column - 1};
  const bool is_inside = contains(board_.shape, cell);
  if (is_inside && board_.cells[ravel_index(board_.shape, cell)] != '#') return cell;
  file_.throw_line_error(line, "the {} {} {}{}", description, row, column,
                         is_inside ? " is on a wall" : " is outside the maze");
}

void ContestInput::require_unique_symbol(char symbol, std::string_view description) const {
  const std::string_view cells(reinterpret_cast<const char*>(board_.cells.data()),
                               board_.cells.size());
  const std::size_t first = cells.find(symbol);
  if (first == std::string_view::npos)
    file_.throw_line_error(rows_.back().number, "the map ends without {}, {}", description, symbol);
  if (const std::size_t second = cells.find(symbol, first + 1); second != std::string_view::npos)
    file_.throw_line_error(rows_[second / board_.shape[1]].number,
                           "a second {}; expected exactly one", symbol);
}

problems::Board read_json_rows(const InputFile& file, int min_value, int max_value) {
  const std::string_view text = file.bytes;
  std::size_t offset = std::min(text.find('['), text.size());
  const auto get_line_number = [&] {
    return 1 + std::count(text.begin(),
                          text.begin() + std::min(offset, text.find_last_not_of(" \t\r\n") + 1),
                          '\n');
  };
  const auto peek_character = [&] {
    while (offset < text.size() && static_cast<unsigned char>(text[offset]) <= ' ') ++offset;
    return offset < text.size() ? text[offset] : '\0';
  };
  const auto expect_character = [&](bool is_present, std::string_view description) {
    if (!is_present)
      file.throw_line_error(get_line_number(), "expected {}, not {}", description,
                            offset < text.size() ? quote(text.substr(offset, 1)) : "the end");
    ++offset;
  };
  const std::string expected_bracket =
      std::format("[ to open JSON rows such as [[{},{}]]", min_value, max_value);
  const std::string expected_number = std::format("a number from {} to {}", min_value, max_value);
  // Parses `[item, item]`, with an optional trailing comma.
  const auto parse_list = [&](auto&& parse_item) {
    expect_character(peek_character() == '[', expected_bracket);
    while (peek_character() != ']') {
      parse_item();
      if (peek_character() != ']') expect_character(peek_character() == ',', "a comma or ]");
    }
    ++offset;
  };

  problems::Board board = {{0, 0}, std::vector<std::uint8_t>(text.size() / 2 + 1)};
  std::uint8_t* end = board.cells.data();
  parse_list([&] {
    const std::uint8_t* first = end;
    parse_list([&] {
      const int value = peek_character() - '0';
      expect_character(value >= min_value && value <= max_value, expected_number);
      *end++ = static_cast<std::uint8_t>(value);
    });
    if (board.shape[0]++ == 0) board.shape[1] = end - first;
    if (end - first != board.shape[1])
      file.throw_line_error(get_line_number(), "row {} has {} cells, but the first has {}",
                            board.shape[0], end - first, board.shape[1]);
  });
  if (peek_character() != '\0' || offset < text.size())
    expect_character(false, "nothing after the rows");
  board.cells.resize(end - board.cells.data());
  if (board.cells.empty()) file.throw_line_error(get_line_number(), "the grid has no cells");
  return board;
}

}  // namespace brushfire::detail
