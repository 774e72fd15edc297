// The unconverted command-line arguments, and the entry point of each subcommand.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace cli {

using OptionalText = std::optional<std::string>;

struct MapArguments {
  std::string path = "-";
  OptionalText passable;
  OptionalText cost;
  OptionalText regions;
  OptionalText device;
  OptionalText moves;
  OptionalText step;
  OptionalText spacing;
  OptionalText corners;
  OptionalText wrap;
  OptionalText links;
  OptionalText format;
  OptionalText weight;
  bool undirected = false;
  int band = 0;
  OptionalText reclass;
  OptionalText crs;
  OptionalText transform;
  OptionalText speed;
  OptionalText time_unit;
  OptionalText unknown;
  OptionalText radius;
  int threads = 0;
};

/// The values of an option such as --from, and of its variants --from-xy and --from-file.
struct LocationArguments {
  std::vector<std::string> cells;
  std::vector<std::string> points;
  OptionalText file;
};

struct Arguments {
  MapArguments map;
  LocationArguments from;
  LocationArguments to;
  LocationArguments exits;
  LocationArguments hazards;
  OptionalText points_crs;
  OptionalText snap;
  OptionalText id;
  OptionalText layer;
  OptionalText columns;
  OptionalText before;
  OptionalText labels;
  OptionalText start;
  OptionalText limit;
  bool reverse = false;
  OptionalText on_wall;
  OptionalText dtype;
  OptionalText method;
  bool statistics = false;
  OptionalText output;
  OptionalText nearest;
  OptionalText direction;
  OptionalText path;
  OptionalText problem;
  OptionalText compare;
  OptionalText scenario;
  int every = 1;
};

void run_distance(const Arguments& arguments);
void run_route(const Arguments& arguments);
void run_tables(const Arguments& arguments);
void run_scenario(const Arguments& arguments);
void run_escape(const Arguments& arguments);
void run_departure(const Arguments& arguments);
void run_solve(const Arguments& arguments);
void run_trace(const Arguments& arguments);

}  // namespace cli
