// The conversion of input arrays, for every element type and layout, at sizes that exercise both
// the vector loops and their remainders.
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <vector>

#include "brushfire/errors.hpp"
#include "brushfire/grid.hpp"
#include "brushfire/search.hpp"

namespace {

namespace bf = brushfire;

template <class T>
class CostStorageTest : public testing::Test {};

using InputTypes =
    testing::Types<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                   std::uint32_t, std::int64_t, std::uint64_t, float, double>;
TYPED_TEST_SUITE(CostStorageTest, InputTypes);

TYPED_TEST(CostStorageTest, StoresAnExtremeCostInAVectorAndInTheRemainder) {
  using T = TypeParam;
  constexpr int kCellCount = 300;
  for (const double cost : {0.0, 0.5, 127.0, 254.0, 255.0, 65535.0, 4294967295.0, -1.0}) {
    if (cost > static_cast<double>(std::numeric_limits<T>::max()) ||
        (cost < 0 && std::is_unsigned_v<T>))
      continue;
    for (const int index : {37, kCellCount - 1}) {
      SCOPED_TRACE(testing::Message() << cost << " at " << index);
      std::vector<T> costs(kCellCount, 1);
      costs[index] = static_cast<T>(cost);
      const bf::View cost_view = bf::view(costs, {1, kCellCount});
      if (cost < 0) {
        EXPECT_THROW(bf::Grid({.cost = cost_view}), bf::ValueError);
      } else {
        const auto field = bf::search<double>(bf::Grid({.cost = cost_view}), {0, index - 1});
        EXPECT_EQ(field.distance({0, index}), static_cast<double>(costs[index]));
      }
      std::vector<T> mask(kCellCount, 0);
      mask[index] = 1;
      const bf::Grid masked({.cost = cost_view, .cost_mask = bf::view(mask, {1, kCellCount})});
      EXPECT_FALSE(masked.passable({0, index}));
      EXPECT_TRUE(masked.passable({0, index - 1}));
    }
  }
}

TYPED_TEST(CostStorageTest, ReadsStridedArrays) {
  constexpr int kRowCount = 37;
  constexpr int kColumnCount = 21;
  std::vector<TypeParam> values(kRowCount * kColumnCount);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = i * i % 11 < 4 ? 0 : 1;
  for (const bf::Strides& strides : {bf::Strides{1, kRowCount}, {1, 0}, {0, 1}, {2, 3}}) {
    const bf::Grid grid({.passable = bf::view(values.data(), {kRowCount, kColumnCount}, strides)});
    std::array<bool, kRowCount * kColumnCount> passable{};
    grid.copy_passable(passable);
    for (std::size_t i = 0; i < passable.size(); ++i) {
      const bf::Cell cell = bf::unravel_index(grid.shape(), i);
      ASSERT_EQ(passable[i], values[cell[0] * strides[0] + cell[1] * strides[1]] != 0)
          << to_string(cell) << " with strides " << to_string(strides);
    }
  }
}

}  // namespace
