#include "routing/nearest_goal.hpp"

#include "base/array_reader.hpp"
#include "field/field_data.hpp"

namespace brushfire::detail {

std::optional<Path<Number>> find_path_to_nearest_goal(const AnyField& field,
                                                      std::span<const VertexIndex> goals,
                                                      const AnyField* deadline_field) {
  const DistanceArray& distances = FieldAccess::get_result(field).distances;
  return dispatch_distance_type(
      distances.dtype, [&]<class Dist>(Dist) -> std::optional<Path<Number>> {
        Dist min_distance = kUnreached<Dist>;
        VertexIndex nearest_goal = 0;
        for (const VertexIndex goal : goals) {
          const Dist distance = distances.as<Dist>()[goal];
          if (distance >= min_distance ||
              (deadline_field != nullptr &&
               distance >= FieldAccess::get_result(*deadline_field).distances.as<Dist>()[goal]))
            continue;
          min_distance = distance;
          nearest_goal = goal;
        }
        return min_distance == kUnreached<Dist>
                   ? std::nullopt
                   : field.path(unravel_index(field.shape(), nearest_goal));
      });
}

}  // namespace brushfire::detail
