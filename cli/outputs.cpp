#include "outputs.hpp"

#include <algorithm>
#include <brushfire/picture.hpp>
#include <filesystem>
#include <format>

#include "signals.hpp"
#include "streams.hpp"
#include "terminal.hpp"

namespace cli {
namespace {

std::vector<OptionalText> list_input_files(const Arguments& arguments) {
  return {arguments.map.path,   arguments.map.passable, arguments.map.cost,  arguments.map.regions,
          arguments.map.links,  arguments.map.reclass,  arguments.from.file, arguments.to.file,
          arguments.exits.file, arguments.hazards.file, arguments.labels,    arguments.start,
          arguments.before};
}

void validate_output_path(const std::string& path, const std::vector<OptionalText>& used_paths,
                          const bf::Extensions& extensions) {
  validate_option([&] { bf::check_output(path, extensions); });
  const auto resolve_path = [](const std::filesystem::path& name) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(name));
  };
  if (std::ranges::any_of(used_paths, [&](const OptionalText& used_path) {
        return used_path && resolve_path(*used_path) == resolve_path(path);
      }))
    throw UsageError(std::format(
        "{} is given twice; an output may not replace an input or another output", path));
}

bf::Extensions list_path_extensions() {
  bf::Extensions extensions = bf::kPathExtensions;
  extensions.emplace_back(".png");
  return extensions;
}

void print_summary(const bf::AnyField& field) {
  std::string shape;
  for (const std::int64_t extent : field.shape())
    shape += std::format("{}{}", shape.empty() ? "" : " x ", extent);
  const auto [min_value, max_value] = bf::value_range(field);
  print_output("{} {}, {} reached by {}, from {} to {}\n", shape,
               field.get_space().is_graph() ? "nodes" : "cells",
               std::ranges::count(field.reached(), true), name(field.method()),
               format_real(min_value), format_real(max_value));
  write_stdout("Save the values with -o FILE, or print them with -o -\n");
}

}  // namespace

OptionalText validate_output_option(const Arguments& arguments, const bf::Extensions& extensions) {
  if (!arguments.output || arguments.output == "-") return std::nullopt;
  validate_output_path(*arguments.output, list_input_files(arguments), extensions);
  return arguments.output;
}

FieldWriter::FieldWriter(const Arguments& arguments) : path_endpoint_(arguments.path) {
  std::vector<OptionalText> used_paths = list_input_files(arguments);
  const auto add_output = [&](const OptionalText& path, bf::Layer layer) {
    if (!path) return;
    if (*path == "-") return printed_layers_.push_back(layer);
    validate_output_path(*path, used_paths, bf::kFieldExtensions);
    used_paths.push_back(path);
    output_files_.push_back({*path, layer});
  };
  add_output(arguments.output, bf::Layer::distance);
  add_output(arguments.nearest, bf::Layer::nearest);
  add_output(arguments.direction, bf::Layer::direction);
}

void FieldWriter::write_field(const bf::AnyField& field, const InputSpace& input,
                              std::span<const std::string> names) const {
  const auto path =
      path_endpoint_ ? field.path(input.parse_location("--path", *path_endpoint_)) : std::nullopt;
  const auto path_cells = path ? std::span(path->cells) : std::span<const bf::Cell>();
  // Computes the lazy layers before a temporary file exists, while a signal terminates at once.
  for (const bf::Output& output : output_files_) bf::layer_view(field, output.layer);
  {
    const SignalCancellationScope signal_scope;
    bf::save(field, output_files_, {path_cells, names});
  }
  if (std::ranges::contains(output_files_, bf::Layer::nearest, &bf::Output::layer) ||
      std::ranges::contains(printed_layers_, bf::Layer::nearest)) {
    for (std::size_t label = 1; label <= names.size(); ++label)
      print_output("{} is {}\n", label, format_name(names[label - 1]));
  }
  const bool fits_as_text = fits_terminal(field.shape());
  for (const bf::Layer layer : printed_layers_) {
    if (layer != printed_layers_.front()) write_stdout("\n");
    const bool is_image =
        is_color_enabled() && !input.is_graph() && !fits_as_text && layer == bf::Layer::nearest;
    (is_image ? print_image : print_cells)(field, {.layer = layer, .path = path_cells});
  }
  if (output_files_.empty() && printed_layers_.empty()) {
    (fits_as_text ? print_cells : print_image)(field, {.path = path_cells});
    if (!fits_as_text) print_summary(field);
  }
  if (path_endpoint_) path ? print_path(*path, input) : write_stdout("no way\n");
}

PathWriter::PathWriter(const Arguments& arguments)
    : output_file_(validate_output_option(arguments, list_path_extensions())),
      threads_(arguments.map.threads) {}

void PathWriter::write_path(const std::optional<bf::Path<bf::Number>>& path,
                            const InputSpace& input, const LocationSet& background_sources,
                            std::string_view no_path_message) const {
  const bf::Space& space = input.get_space();
  const auto compute_background = [&] {
    return bf::search(space, background_sources.get_sources(),
                      {.on_wall = bf::OnWall::skip, .threads = threads_});
  };
  if (output_file_ && bf::get_extension(*output_file_) == ".png") {
    const bf::AnyField background = compute_background();
    const SignalCancellationScope signal_scope;
    bf::save(background, {{*output_file_}}, {path ? path->cells : std::span<const bf::Cell>()});
  } else if (output_file_) {
    const SignalCancellationScope signal_scope;
    bf::save(path, space, *output_file_);
  }
  if (!path) return print_output("{}\n", no_path_message);
  // The background requires a full search, which on a large grid costs much more than the route.
  constexpr std::size_t kMaxBackgroundCellCount = 1 << 22;
  if (!output_file_ && is_color_enabled() && !input.is_graph() &&
      get_element_count(space.shape()) <= kMaxBackgroundCellCount) {
    (fits_terminal(space.shape()) ? print_cells : print_image)(compute_background(),
                                                               {.path = path->cells});
  }
  print_path(*path, input);
}

}  // namespace cli
