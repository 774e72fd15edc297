"""Shortest paths to exits that must stay ahead of spreading hazards."""

from numpy.typing import ArrayLike

from . import _core
from ._field import Departure, Field, Path, as_path, as_times
from ._space import Space, check_space
from ._values import Locations, as_threads


def escape(
    space: Space,
    origin: Locations,
    hazards: Locations | None = None,
    *,
    before: ArrayLike | Field | None = None,
    exits: Locations | None = None,
    threads: int | None = None,
) -> Path | None:
    """Returns a shortest path to an exit that reaches each cell before the hazards, or None.

    Args:
        hazards: Sources that spread from time 0 with the edge costs of `space`.
        before: A deadline per cell or node, as in `search`. With `hazards`, the minimum applies.
        exits: By default, the passable border cells of a grid.
    """
    result = check_space(space)._call_core(
        _core.escape,
        space._to_core_locations("origin", origin),
        space._to_core_locations("hazards", hazards),
        as_times(space, before),
        space._to_core_locations("exits", exits),
        as_threads(threads),
    )
    return as_path(space, result)


def last_departure(
    space: Space,
    exits: Locations | None = None,
    before: ArrayLike | Field | None = None,
    *,
    hazards: Locations | None = None,
    threads: int | None = None,
) -> Departure:
    """Computes the latest safe departure time, and a path to an exit, for every cell or node.

    The arguments are those of `escape`. At least one of `before` and `hazards` is required.
    """
    return Departure(
        space,
        check_space(space)._call_core(
            _core.last_departure,
            space._to_core_locations("exits", exits),
            as_times(space, before),
            space._to_core_locations("hazards", hazards),
            as_threads(threads),
        ),
    )
