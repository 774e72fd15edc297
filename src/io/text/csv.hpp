// Dialect detection and tokenization of delimited text. Quoting follows RFC 4180.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace brushfire::detail {

/// Returns '\n', which includes "\r\n", or '\r'.
char detect_line_ending(std::string_view text);

/// Returns the first of ';', '\t', ',' and ' ' that occurs outside quotes in `record`, or else 0.
char detect_delimiter(std::string_view record);

/// Returns the offset of the first `line_ending` outside a quoted field, or npos.
std::size_t find_record_end(std::string_view text, char line_ending);

/// Replaces `fields` with the trimmed and unquoted fields of `record`, except trailing empty ones.
/// The delimiter ' ' matches any run of spaces and tabs, and 0 matches nothing. Returns the number
/// of fields, including trailing empty ones.
std::size_t split_fields(std::string_view record, char delimiter,
                         std::vector<std::string_view>& fields);

/// Returns `field` with each doubled quote replaced by one quote.
std::string unescape_field(std::string_view field);

}  // namespace brushfire::detail
