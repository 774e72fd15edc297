"""Point-to-point routes and distance tables."""

from numpy.typing import DTypeLike

from . import _core
from ._field import Path, as_path
from ._search import OnWall
from ._space import Space, check_space
from ._values import Array, Locations, Progress, as_dtype, as_progress, as_string, as_threads


def route(
    space: Space, sources: Locations, goals: Locations, *, on_wall: OnWall = "error"
) -> Path | None:
    """Returns a shortest path from any source to any goal, or None. Builds no field."""
    result = check_space(space)._call_core(
        _core.route,
        space._to_core_locations("sources", sources),
        space._to_core_locations("goals", goals),
        as_string("on_wall", on_wall),
    )
    return as_path(space, result)


def tables(
    space: Space,
    sources: Locations,
    *,
    targets: Locations | None = None,
    reverse: bool = False,
    dtype: DTypeLike | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Array:
    """Returns each source's distances, shaped `(sources, *shape)`, or `(sources, targets)`.

    The arguments are those of `search`. Unreached is `inf`, or the integer type's maximum.
    """
    return check_space(space)._call_core(
        _core.tables,
        space._to_core_locations("sources", sources),
        space._to_core_locations("targets", targets),
        bool(reverse),
        as_dtype(dtype),
        as_threads(threads),
        as_progress(progress),
    )
