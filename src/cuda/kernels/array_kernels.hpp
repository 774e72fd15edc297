// The per-element kernels that convert a caller's device arrays and a search's results.
#pragma once

#include "cuda/kernels/search_setup.hpp"

namespace brushfire::detail::cuda {

/// The element type of an omitted array.
struct Absent {};

template <class T>
inline constexpr bool kIsGiven = true;
template <>
inline constexpr bool kIsGiven<Absent> = false;

template <class T>
inline constexpr bool kIsFloat = T{1} / 2 != 0;

/// Returns the bits of a value as an unsigned integer, with -0.0 as 0.
template <class T>
unsigned long long to_bits(T value) {
  if constexpr (kIsFloat<T>) {
    return cast_bits<typename WordOfSize<sizeof(T)>::Type>(value + T{0});
  } else {
    return static_cast<unsigned long long>(value);
  }
}

/// Copies strided inputs into row-major costs and region ids, and collects their statistics. It
/// flags an invalid value, which the host then locates.
template <class Passable, class Input, class Region, class Cost>
struct LoadInputs {
  using Parameters = LoadParameters;

  static void run(const Parameters& parameters) {
    const Point& size = parameters.grid_size;
    InputStatistics local = {~0ULL, ~0ULL, 0, ~0ULL, 0, 0, 0, 0, 0};
    for_each_element(size.plane * size.row * size.column, [&](std::size_t vertex) {
      const Point point = to_grid_point(vertex, size);
      bool is_open = true;
      Cost cost = 1;
      if constexpr (kIsGiven<Passable>)
        is_open = check_passable(read_element<Passable>(parameters.passable, point), local);
      if constexpr (kIsGiven<Input>) {
        const Input input = read_element<Input>(parameters.cost, point);
        if constexpr (kIsFloat<Input>) is_open &= input - input == 0;
        local.is_invalid |=
            is_open && (kIsFloat<Input> ? input < Input{0} : static_cast<std::int64_t>(input) < 0);
        cost = static_cast<Cost>(input) + Cost{0};
      }
      static_cast<Cost*>(parameters.costs)[vertex] = is_open ? cost : kWall<Cost>;
      local.wall_count += is_open ? 0 : 1;
      if (is_open) {
        const unsigned long long bits = to_bits(cost);
        if (bits < local.min_cost) local.min_cost = bits;
        if (bits != 0 && bits < local.min_positive_cost) local.min_positive_cost = bits;
        if (bits > local.max_cost) local.max_cost = bits;
      }
      if constexpr (kIsGiven<Region>) {
        const Region label = read_element<Region>(parameters.regions, point);
        parameters.region_ids[vertex] = static_cast<std::uint32_t>(label);
        local.unlabeled_count += is_open && label == 0 ? 1 : 0;
        local.has_wide_region |=
            sizeof(Region) == 8 && static_cast<Region>(static_cast<std::int32_t>(label)) != label;
      }
    });
    InputStatistics& total = *parameters.statistics;
    atomic_store_min(&total.min_cost, local.min_cost);
    atomic_store_min(&total.min_positive_cost, local.min_positive_cost);
    atomic_store_max(&total.max_cost, local.max_cost);
    atomic_store_min(&total.min_passable, local.min_passable);
    atomic_store_max(&total.max_passable, local.max_passable);
    if (local.wall_count > 0) atomic_add(&total.wall_count, local.wall_count);
    if (local.unlabeled_count > 0) atomic_add(&total.unlabeled_count, local.unlabeled_count);
    atomic_store_max(&total.is_invalid, local.is_invalid);
    atomic_store_max(&total.has_wide_region, local.has_wide_region);
  }

 private:
  template <class T>
  static T read_element(const StridedArray& array, const Point& point) {
    const Point offsets = point * array.strides;
    return static_cast<const T*>(array.data)[offsets.plane + offsets.row + offsets.column];
  }

  template <class T>
  static bool check_passable(T value, InputStatistics& local) {
    if (value == 0) return false;
    const unsigned long long bits = to_bits(value);
    if (bits < local.min_passable) local.min_passable = bits;
    if (bits > local.max_passable) local.max_passable = bits;
    if constexpr (kIsFloat<T>) local.is_invalid |= !(value < 0 || value > 0);
    return true;
  }
};

/// Computes output[i] = Function::apply(input[i], parameters).
template <class Function>
struct MapElements {
  using Parameters = MapParameters;

  static void run(const Parameters& parameters) {
    for_each_element(parameters.count, [&](std::size_t i) {
      static_cast<Function::Output*>(parameters.output)[i] =
          Function::apply(static_cast<const Function::Input*>(parameters.input)[i], parameters);
    });
  }
};

template <class Dist>
struct FillUnreached {
  using Parameters = MapParameters;

  static void run(const Parameters& parameters) {
    for_each_element(parameters.count, [&](std::size_t i) {
      static_cast<Dist*>(parameters.output)[i] = kNoDistance<Dist>;
    });
  }
};

/// Flags a distance that `To` cannot hold. `constant` holds the bits of kUnreached<To>.
template <class From, class To>
struct ConvertDistance {
  using Input = From;
  using Output = To;

  static To apply(From distance, const MapParameters& parameters) {
    if constexpr (kIsFloat<To>) {
      if (distance == kNoDistance<From>) return kWall<To>;
      const auto converted = static_cast<To>(distance);
      if (converted - converted != 0) *parameters.has_failed = 1;
      return converted;
    } else {
      const auto unreached = static_cast<To>(parameters.constant);
      if (distance == kNoDistance<From>) return unreached;
      // Every distance on a device is below 2^61 in magnitude, unless the CPU computed it.
      const bool is_in_range = distance > -0x1p62 && distance < 0x1p62;
      const auto integer = is_in_range ? static_cast<std::int64_t>(distance) : 0;
      const auto converted = static_cast<To>(integer);
      if (static_cast<From>(integer) != distance ||
          static_cast<std::int64_t>(converted) != integer || (converted < To{1}) != (integer < 1) ||
          converted == unreached)
        *parameters.has_failed = 1;
      return converted;
    }
  }
};

template <class Dist>
struct IsReached {
  using Input = Dist;
  using Output = bool;

  static bool apply(Dist distance, const MapParameters& /*parameters*/) {
    return distance != kNoDistance<Dist>;
  }
};

/// Gives every reached cell the rank `constant`, and every other -1.
template <class Dist>
struct AssignSingleRank {
  using Input = Dist;
  using Output = std::int32_t;

  static std::int32_t apply(Dist distance, const MapParameters& parameters) {
    return distance != kNoDistance<Dist> ? static_cast<std::int32_t>(parameters.constant) : -1;
  }
};

/// Returns table[index], or 0 for the index -1.
template <class T>
struct Gather {
  using Input = std::uint32_t;
  using Output = T;

  static T apply(std::uint32_t index, const MapParameters& parameters) {
    return index != ~0U ? static_cast<const T*>(parameters.table)[index] : T{0};
  }
};

}  // namespace brushfire::detail::cuda
