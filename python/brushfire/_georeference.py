"""Converts the arguments that place a grid on the ground."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._errors import make_error
from ._grid_options import Georeference
from ._values import as_optional_string, as_unmasked


class MapPosition(NamedTuple):
    """What the coordinates of a DataArray determine of `_core.GeoOptions`."""

    transform: Sequence[float] | None = None
    crs: str = ""
    unit: str = ""  # Of the coordinates.
    # The semi-major axis and the flattening, if the attributes declare `crs` to be in degrees.
    ellipsoid: tuple[float, float] | None = None

    def resolve_georeference(self) -> Georeference | None:
        return _core.resolve_georeference(make_geo_options(position=self))


def as_crs(crs: Any) -> str:
    """Accepts text, an EPSG code, or an object of pyproj or rasterio. Returns "" for None."""
    return "" if crs is None else str(crs.to_wkt() if hasattr(crs, "to_wkt") else crs)


def as_transform(transform: Any) -> list[float]:
    values = as_unmasked("transform", getattr(transform, "to_gdal", lambda: transform)())
    if values.shape != (6,):
        message = f"transform must be 6 numbers in GDAL's order, or an Affine, not {transform!r}"
        raise make_error(ValueError, "wrong_shape", "transform", message)
    return list(np.asarray(values, float).tolist())


def make_geo_options(
    crs: Any = None,
    transform: Any = None,
    speed: str | None = None,
    time_unit: str | None = None,
    wrap: object = None,
    position: MapPosition | None = None,
) -> _core.GeoOptions:
    """`position`, if given, already reflects `crs` and `transform`."""
    if position is None:
        position = MapPosition(None if transform is None else as_transform(transform), as_crs(crs))
    return _core.GeoOptions(
        position.crs,
        position.transform,
        as_optional_string("speed", speed),
        as_optional_string("time_unit", time_unit),
        wrap is None,
        position.unit,
        position.ellipsoid,
    )
