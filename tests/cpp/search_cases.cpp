// The generators of SearchCase.
#include <algorithm>
#include <cmath>

#include "cases.hpp"

using bf::DType;

SearchCase generate_search(const bf::Shape& shape, Random& random) {
  SearchCase search = {.reverse = random.generate_bool(0.3)};
  const auto cell_count = static_cast<std::int64_t>(get_element_count(shape));
  const auto count =
      cell_count == 0 ? 0
                      : random.choose<std::int64_t>({0, 1, 1, 2, 3, 3, 9, 9, 70, cell_count / 4});
  for (std::int64_t source = 0; source < count; ++source)
    search.sources.push_back(unravel_index(shape, random.generate_integer(0, cell_count - 1)));
  if (random.generate_bool(0.3)) {
    search.labels = {{}, random.choose<DType>({DType::int32, DType::int64}), {count}};
    const auto max_offset = random.choose<std::int64_t>({2, 50, 1'000'000'000});
    for (std::int64_t source = 0; source < count; ++source)
      search.labels.values.push_back(random.generate_integer(-max_offset, max_offset));
  }
  if (random.generate_bool(0.4)) {
    search.starts = {{}, random.generate_bool(0.3) ? DType::float64 : DType::int64, {count}};
    const auto max_offset = random.choose<std::int64_t>({0, 3, 40, 100'000});
    const auto base =
        random.choose<std::int64_t>({0, 0, -20, 65'500, 2'147'483'000, std::int64_t{1} << 55});
    const double scale = search.starts.is_floating_point() && random.generate_bool(0.5) ? 0.1 : 1;
    for (std::int64_t source = 0; source < count; ++source) {
      const std::int64_t start = base + random.generate_integer(0, max_offset);
      search.starts.values.push_back(
          search.starts.is_floating_point()
              ? static_cast<long double>(static_cast<double>(start) * scale)
              : start);
    }
  }
  if (random.generate_bool(0.25)) {
    const std::int64_t limit =
        random.generate_integer(-1, random.choose<std::int64_t>({3, 60, 3000}));
    search.limit = random.generate_bool(0.5) ? bf::Number(limit) : static_cast<double>(limit) + 0.5;
  }
  if (!search.reverse && random.generate_bool(0.25))
    search.before = generate_deadlines(shape, random);
  return search;
}

SearchCase generate_extreme_search(const bf::Shape& shape, long double max_path_cost,
                                   Random& random) {
  SearchCase search = generate_search(shape, random);
  const DType dtype = random.generate_bool(0.3) ? DType::float64 : DType::int64;
  std::vector<long double> bases = {-1e9L, 0, 1.5e9L, INT32_MIN, INT32_MAX, INT32_MIN / 2};
  if (random.generate_bool(0.6))
    bases.insert(bases.end(), {0x1p32L, 0x1p52L, -0x1p53L, 0x1p53L, 0x1p61L, INT64_MIN, INT64_MAX});
  if (dtype == DType::float64) bases.insert(bases.end(), 3, 1e308L);
  if (dtype == DType::float64) bases.insert(bases.end(), 3, -1e308L);
  // The library chooses types by a base plus or minus its bound on the path cost.
  const long double margin = std::ceil(std::min(max_path_cost, 0x1p62L));
  for (long double& base : bases) base -= random.choose<int>({0, 0, 1, 1, -1}) * margin;
  bases = {random.choose(bases), random.choose(bases)};
  if (random.generate_bool(0.3)) bases.pop_back();

  const auto generate_value = [&](DType value_dtype, std::int64_t max_offset,
                                  long double max_integer) -> long double {
    const long double value = random.choose(bases) + random.generate_integer(-2, max_offset);
    return value_dtype == DType::float64 ? static_cast<double>(value)
                                         : std::clamp<long double>(value, INT64_MIN, max_integer);
  };
  search.starts = {{}, dtype, {search.sources.size()}};
  const auto max_offset = random.choose<std::int64_t>({-2, 2, 40});
  for (std::size_t source = 0; source < search.sources.size(); ++source)
    search.starts.values.push_back(generate_value(dtype, max_offset, INT64_MAX - 1 - margin));

  const auto bound_dtype = random.choose<DType>({DType::int64, DType::float64});
  if (search.limit) {
    const long double limit = generate_value(bound_dtype, 60, INT64_MAX);
    search.limit = bound_dtype == DType::int64 ? bf::Number(static_cast<std::int64_t>(limit))
                                               : static_cast<double>(limit);
  }
  search.before.dtype = bound_dtype;
  for (long double& deadline : search.before.values)
    deadline = generate_value(bound_dtype, 300, INT64_MAX);
  return search;
}

bf::SearchOptions SearchCase::make_options(std::vector<bf::Array>& arrays, Random& random) const {
  arrays = {make_random_layout(labels, random), make_random_layout(starts, random),
            make_random_layout(before, random)};
  bf::SearchOptions options = {.labels = arrays[0].view,
                               .limit = limit,
                               .before = arrays[2].view,
                               .reverse = reverse,
                               .on_wall = bf::OnWall::skip};
  if (starts) options.start = arrays[1].view;
  return options;
}
