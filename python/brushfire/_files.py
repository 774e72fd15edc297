"""Reads grids and graphs from files."""

import os
from collections.abc import Mapping
from typing import Any, Literal

from . import _core
from ._errors import make_error
from ._georeference import make_geo_options
from ._graph import Graph
from ._grid import Grid, Marks
from ._grid_options import make_grid_options
from ._values import (
    as_count,
    as_number,
    as_optional_string,
    as_string,
    check_keywords,
    emit_warnings,
)


def read(
    path: str | os.PathLike[str],
    *,
    format: Literal["auto", "grid", "edges", "mask", "cost"] = "auto",
    directed: bool | None = None,
    weight: str | None = None,
    band: int | None = None,
    reclass: Mapping[Any, float] | str | os.PathLike[str] | None = None,
    unknown: Literal["wall", "free"] = "wall",
    radius: float = 0,
    **options: Any,
) -> Grid | Graph:
    """Reads a map, an image, a raster, an array or a graph. `options` are those of `Grid`.

    Args:
        format: By default, a numeric table is a grid, an image is a mask, and a raster has costs.
        directed: By default, edges are directed unless the file specifies otherwise.
        weight: The name of the weight column of an edge list, or `"none"`.
        band: The 1-based band of a multi-band raster, or page of a TIFF that is not a volume.
        reclass: A table file, or a mapping from a class or a range `(low, high)` to a cost, or with
            `speed` to a speed. NaN is a wall.
        unknown: How to treat the unknown cells of a ROS map.
        radius: Makes a wall of every cell whose centre is within this length of a wall's centre.
    """
    check_keywords("read", options, Grid.__init__)
    classes = (
        os.fspath(reclass)
        if isinstance(reclass, str | os.PathLike)
        else [_as_class_range(key, value) for key, value in dict(reclass or {}).items()]
    )
    if reclass is not None and not classes:
        raise make_error(ValueError, "invalid_value", "reclass", "reclass must not be empty")
    names = ("crs", "transform", "speed", "time_unit")
    geo_options = make_geo_options(
        **{name: options.pop(name, None) for name in names}, wrap=options.get("wrap")
    )
    result = _core.read(
        os.fspath(path),
        make_grid_options(**options),
        geo_options,
        as_string("format", format),
        None if directed is None else bool(directed),
        as_optional_string("weight", weight),
        0 if band is None else as_count("band", band),
        classes,
        as_string("unknown", unknown),
        as_number("radius", radius),
    )
    if isinstance(result, _core.Graph):
        graph = Graph.__new__(Graph)
        graph._init_from_core(result)
        return graph
    grid = Grid.__new__(Grid)
    grid._init_from_core(result[0], Marks(*result[3:]), None, result[2])
    if isinstance(reclass, str | os.PathLike):
        grid._input_paths = (os.path.realpath(reclass),)
    emit_warnings(result[1])
    return grid


def _as_class_range(key: Any, value: float) -> tuple[float, float, float]:
    low, high = key if isinstance(key, tuple) else (key, key)
    return float(low), float(high), float(value)
