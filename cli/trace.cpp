// The subcommands solve and trace.
#include <brushfire/problems.hpp>
#include <brushfire/trace.hpp>
#include <filesystem>
#include <string>

#include "arguments.hpp"
#include "inputs.hpp"
#include "outputs.hpp"
#include "signals.hpp"
#include "streams.hpp"

namespace cli {

void run_solve(const Arguments& arguments) {
  write_stdout(bf::problems::solve(*arguments.problem, arguments.map.path));
}

void run_trace(const Arguments& arguments) {
  const OptionalText output_file = validate_output_option(arguments, {".html", ".txt"});

  std::string answer;
  const auto searches = bf::trace(
      [&] {
        if (arguments.problem) {
          answer = bf::problems::solve(*arguments.problem, arguments.map.path);
        } else {
          const InputSpace input(arguments);
          LocationSet sources("--from", arguments.from, input);
          search_map(arguments, input, sources, {});
        }
      },
      arguments.compare.has_value());

  const std::string input_name =
      arguments.map.path == "-" ? "standard input"
                                : std::filesystem::path(arguments.map.path).filename().string();
  const std::string title = arguments.problem ? *arguments.problem + ": " + input_name : input_name;
  const std::string text =
      output_file && bf::get_extension(*output_file) == ".html"
          ? bf::to_html(searches, title)
          : bf::to_text(searches) + (arguments.problem ? "\nanswer: " + answer : "");
  if (!output_file) return write_stdout(text);
  const SignalCancellationScope signal_scope;
  bf::save_text(text, *output_file);
}

}  // namespace cli
