// Formats the layers of a field as text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "brushfire/files.hpp"

namespace brushfire::detail {

/// Receives the text line by line, so that the text of a large field is never in memory.
using TextSink = std::function<void(std::string_view)>;

/// Maps the padded text of the cell `index` to its output, which includes the separator.
using CellDecorator = std::function<std::string(std::size_t index, std::string_view cell_text)>;

/// Writes columns of equal width, in which `#` is a wall and `-` is an unreached cell.
void write_aligned(const AnyField& field, Layer layer, const TextSink& sink,
                   const CellDecorator& decorate_cell = {});

/// Writes the exact values, with `inf` for an unreached distance and names[k - 1] for label k.
void write_csv(const AnyField& field, Layer layer, std::span<const std::string> names,
               const TextSink& sink);

/// `terminal` is `aligned` with the control characters of node names escaped.
enum class NodeTableFormat : std::uint8_t { aligned, terminal, csv };

/// Writes one line per node of a graph's field. Sources and parents are written as node ids.
void write_node_table(const AnyField& field, Layer layer, NodeTableFormat format,
                      const TextSink& sink);

/// Quotes `text` as a CSV field if necessary, so that a spreadsheet never evaluates it.
std::string csv_text(std::string_view text);

}  // namespace brushfire::detail
