// Serializes a trace as JSON into trace_page.html, which replays it.
#include <nlohmann/json.hpp>
#include <string>
#include <utility>

#include "brushfire/picture.hpp"
#include "brushfire/trace.hpp"

namespace brushfire {
namespace {

using Json = nlohmann::json;

constexpr std::string_view kPageTemplate =
#include "trace_page.inc"
    ;

Json serialize_run(const TraceRun& run) {
  Json events = Json::array();
  for (const auto& [kind, index, distance] : run.events) {
    events.push_back(
        {std::to_underlying(kind), index,
         distance.is_integer() ? Json(distance.as<std::int64_t>()) : Json(distance.as<double>())});
  }
  return {{"method", name(run.method)},
          {"comparisons", run.comparisons},
          {"events", std::move(events)}};
}

// The infinite cost of a wall is serialized as null.
Json serialize_search(const TracedSearch& search) {
  Json runs = Json::array();
  for (const TraceRun& run : search.runs) runs.push_back(serialize_run(run));
  return {{"height", search.shape[0]},
          {"width", search.shape[1]},
          {"costs", search.costs},
          {"runs", std::move(runs)}};
}

Json serialize_color_scale() {
  constexpr int kColorCount = 64;
  Json colors = Json::array();
  for (int i = 0; i < kColorCount; ++i) {
    const Colour color = scale_colour(i / (kColorCount - 1.0));
    colors.push_back({color.red, color.green, color.blue});
  }
  return colors;
}

}  // namespace

std::string to_html(const std::vector<TracedSearch>& searches, std::string_view title) {
  Json document = {
      {"title", title}, {"scale", serialize_color_scale()}, {"searches", Json::array()}};
  for (const TracedSearch& search : searches)
    document["searches"].push_back(serialize_search(search));

  // `title` may be a file name that is not UTF-8. Without `<`, it cannot end the script element.
  std::string json;
  for (const char character : document.dump(-1, ' ', false, Json::error_handler_t::replace))
    json += character == '<' ? "\\u003c" : std::string_view(&character, 1);

  constexpr std::string_view kPlaceholder = "@TRACE@";
  std::string page(kPageTemplate);
  return page.replace(page.find(kPlaceholder), kPlaceholder.size(), json);
}

}  // namespace brushfire
