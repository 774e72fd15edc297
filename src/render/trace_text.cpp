// Formats a trace as text. The contents of the queue are reconstructed by replaying the events.
#include <algorithm>
#include <cmath>
#include <deque>
#include <format>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "brushfire/trace.hpp"

namespace brushfire {
namespace {

double get_distance(const TraceEvent& event) { return event.distance.as<double>(); }

bool is_pop(const TraceEvent& event) {
  return event.kind == TraceEvent::pop || event.kind == TraceEvent::stale;
}

class RunWriter {
 public:
  RunWriter(const TracedSearch& search, const TraceRun& run, std::string& text)
      : search_(search),
        events_(run.events),
        is_heap_(run.method == Method::dijkstra),
        text_(text),
        settled_distances_(search.costs.size()) {}

  void write_run() {
    for (std::size_t i = 0; i < events_.size(); ++i) {
      is_pop(events_[i]) ? replay_pop(events_[i]) : replay_push(events_[i]);
      if (i + 1 == events_.size() || is_pop(events_[i + 1])) write_queue();
    }
    write_wavefront();
  }

 private:
  std::string format_entry(const TraceEvent& entry) const {
    const Cell cell = unravel_index(search_.shape, entry.vertex);
    return std::format("({},{})={}", cell[0], cell[1], entry.distance);
  }

  void replay_pop(const TraceEvent& event) {
    queue_.erase(std::ranges::find_if(queue_, [&](const TraceEvent& entry) {
      return entry.vertex == event.vertex && get_distance(entry) == get_distance(event);
    }));
    if (event.kind == TraceEvent::stale) {
      text_ += std::format("pop {}: stale, skipped\n", format_entry(event));
      return;
    }
    if (level_ && level_->as<double>() != get_distance(event)) write_wavefront();
    level_ = settled_distances_[event.vertex] = event.distance;
    text_ += std::format("pop {}\n", format_entry(event));
  }

  void replay_push(const TraceEvent& event) {
    const bool is_front = event.kind == TraceEvent::push_front;
    queue_.insert(is_heap_ ? std::ranges::upper_bound(queue_, get_distance(event), {}, get_distance)
                  : is_front ? queue_.begin()
                             : queue_.end(),
                  event);
    const char* operation = event.kind == TraceEvent::source ? "source"
                            : is_heap_                       ? "  push"
                            : is_front                       ? "  push front"
                                                             : "  push back";
    text_ += std::format("{} {}\n", operation, format_entry(event));
  }

  // Elides the middle of a long queue. In a deque, `|` separates entries of different distances.
  void write_queue() {
    constexpr std::size_t kEntriesPerEnd = 5;
    text_ += is_heap_ ? "  heap, in order:" : "  deque:";
    for (std::size_t i = 0; i < queue_.size(); ++i) {
      if (i == kEntriesPerEnd && queue_.size() > 2 * kEntriesPerEnd + 1) {
        text_ += std::format(" ... {} more ...", queue_.size() - 2 * kEntriesPerEnd);
        i = queue_.size() - kEntriesPerEnd;
      } else if (i > 0 && !is_heap_ && get_distance(queue_[i]) != get_distance(queue_[i - 1])) {
        text_ += " |";
      }
      text_ += std::format(" {}", format_entry(queue_[i]));
    }
    text_ += queue_.empty() ? " empty\n" : "\n";
  }

  void write_wavefront() {
    if (!level_) return;
    const auto is_on_wavefront = [&](const std::optional<Number>& distance) {
      return distance && distance->as<double>() == level_->as<double>();
    };
    const auto count = std::ranges::count_if(settled_distances_, is_on_wavefront);
    text_ += std::format("\nlevel {}: {} {}\n", *level_, count, count == 1 ? "cell" : "cells");
    // One map per level takes O(cells * levels) characters.
    constexpr std::size_t kMaxDrawnCellCount = 1024;
    const std::size_t cell_count = settled_distances_.size();
    for (std::size_t index = 0; index < cell_count && cell_count <= kMaxDrawnCellCount; ++index) {
      text_ += std::isinf(search_.costs[index])             ? '#'
               : is_on_wavefront(settled_distances_[index]) ? '@'
               : settled_distances_[index]                  ? 'o'
                                                            : '.';
      text_ += (index + 1) % search_.shape[1] == 0 ? '\n' : ' ';
    }
    text_ += '\n';
  }

  const TracedSearch& search_;
  const std::vector<TraceEvent>& events_;
  bool is_heap_;
  std::string& text_;
  std::deque<TraceEvent> queue_;
  std::vector<std::optional<Number>> settled_distances_;
  std::optional<Number> level_;  ///< The distance of the last settled cell.
};

void write_totals(const TracedSearch& search, std::string& text) {
  const auto write_row = [&](std::string_view label, auto&& get_value) {
    text += std::format("{:14}", label);
    for (const TraceRun& run : search.runs) text += std::format("{:>10}", get_value(run));
    text += '\n';
  };
  write_row("", [](const TraceRun& run) { return name(run.method); });
  write_row("pushes", [](const TraceRun& run) { return run.events.size() / 2; });
  write_row("  free", [](const TraceRun& run) { return run.count(TraceEvent::push_front); });
  write_row("pops", [](const TraceRun& run) { return std::ranges::count_if(run.events, is_pop); });
  write_row("  stale", [](const TraceRun& run) { return run.count(TraceEvent::stale); });
  write_row("comparisons", [](const TraceRun& run) { return run.comparisons; });
}

}  // namespace

std::string to_text(const std::vector<TracedSearch>& searches) {
  std::string text = searches.empty() ? "There is no source, so nothing is searched.\n" : "";
  for (std::size_t i = 0; i < searches.size(); ++i) {
    for (const TraceRun& run : searches[i].runs) {
      text += std::format("{}== search {} of {}: {} ==\n", text.empty() ? "" : "\n", i + 1,
                          searches.size(), name(run.method));
      RunWriter(searches[i], run, text).write_run();
    }
    write_totals(searches[i], text);
  }
  return text;
}

}  // namespace brushfire
