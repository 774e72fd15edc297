"""Derives a georeference from the coordinates of an xarray DataArray, and attaches them."""

import contextlib
import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _core
from ._data_arrays import decode_values, is_data_array, is_spatial_dim, squeeze_band
from ._errors import make_error
from ._georeference import MapPosition, as_crs, as_transform, make_geo_options
from ._grid_options import Georeference, make_grid_options
from ._values import Array, Number

_ANGULAR_DIMS = ("lat", "latitude", "lon", "longitude", "long")
_X_DIMS = ("x", "lon", "longitude", "long", "rlon", "easting")
_WGS84 = "EPSG:4326"


def _make_option_error(option: str, reason: str) -> Exception:
    return make_error(ValueError, "invalid_value", option, f"{reason}, or pass {option}=")


class CoordinateInfo:
    """The dimensions and coordinates of a DataArray. `crs` and `transform` override them."""

    def __init__(self, array: Any, layered: bool, crs: Any = None, transform: Any = None) -> None:
        plane = squeeze_band(array[0] if layered and hasattr(array, "ndim") else array)
        self.dims = plane.dims
        self.coords = {
            name: values
            for name, values in array.coords.items()
            if set(values.dims) <= set(self.dims)
        }
        self._array_type = type(array)
        self._mapping = array.attrs.get("grid_mapping") or array.encoding.get("grid_mapping")
        if not self._mapping:
            names = [
                name
                for name, values in self.coords.items()
                if name == "spatial_ref" or {"crs_wkt", "grid_mapping_name"} & set(values.attrs)
            ]
            self._mapping = names[0] if names else None
        self._transform = None if transform is None else as_transform(transform)
        attributes = self._get_mapping_attributes()
        self._crs = self._array_crs = as_crs(
            attributes.get("crs_wkt") or attributes.get("spatial_ref") or array.attrs.get("crs")
        )
        if crs is not None:
            self._crs = _core.to_wkt(as_crs(crs))
            self._mapping = self._mapping or "spatial_ref"
            self.coords[self._mapping] = self._array_type(0, attrs={"crs_wkt": self._crs})

    def export_state(self) -> dict[str, Any]:
        return {
            "dims": self.dims,
            "coords": {
                name: (values.dims, values.values, values.attrs, values.encoding)
                for name, values in self.coords.items()
            },
            "grid_mapping": self._mapping,
            "crs": self._crs or None,
            "transform": self._transform,
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "CoordinateInfo":
        import xarray

        info = cls.__new__(cls)
        info.dims = state["dims"]
        info.coords = dict(xarray.Dataset(coords=state["coords"]).coords)
        info._array_type = xarray.DataArray
        info._mapping = state["grid_mapping"]
        info._crs = info._array_crs = state["crs"] or ""
        info._transform = state.get("transform")
        return info

    def resolve_position(self, spacing: Any) -> tuple[Any, MapPosition]:
        """Returns the spacing and the position. An explicit `spacing` has priority."""
        try:
            if len(self.dims) == 2 or self._transform:
                return spacing, self._compute_position(self.dims, *self._find_crs())
            return self._compute_voxel_size() if spacing is None else (spacing, MapPosition())
        except ValueError:
            if spacing is None:
                raise
            return spacing, MapPosition()

    def _get_mapping_attributes(self) -> dict[str, Any]:
        return dict(self.coords[self._mapping].attrs) if self._mapping in self.coords else {}

    def _get_unit(self, dim: Any) -> str:
        return str(self.coords[dim].attrs.get("units", "")) if dim in self.coords else ""

    def _is_angular(self, dim: Any) -> bool:
        has_angular_name = dim in self.coords and str(dim).lower() in _ANGULAR_DIMS
        return has_angular_name or self._get_unit(dim).lower().startswith("degree")

    def _find_crs(self) -> tuple[str, tuple[float, float] | None]:
        """Returns the CRS, and its ellipsoid if the CF attributes declare it to be in degrees."""
        attributes = self._get_mapping_attributes()
        kind = attributes.get("grid_mapping_name")
        ellipsoid = None
        is_in_degrees = kind == "latitude_longitude" and '"grad' not in self._crs.lower()
        if is_in_degrees and "semi_major_axis" in attributes:
            inverse = float(attributes.get("inverse_flattening", 0))
            ellipsoid = (float(attributes["semi_major_axis"]), 1 / inverse if inverse else 0.0)
        if self._crs or is_in_degrees:
            return self._crs or _WGS84, ellipsoid
        if kind:
            try:
                import pyproj

                return pyproj.CRS.from_cf(attributes).to_wkt(), None
            except (ImportError, KeyError, RuntimeError) as error:
                reason = f"pyproj is required to interpret the grid mapping {kind!r} ({error})"
                raise _make_option_error("crs", f"{reason}; add a crs_wkt attribute") from None
        is_rotated = any(str(dim).lower() in ("rlat", "rlon") for dim in self.dims)
        if sum(map(self._is_angular, self.dims)) == 2 and not is_rotated:
            return _WGS84, None
        if self._mapping in self.coords:
            reason = f"the coordinate {self._mapping!r} has lost its attributes, as in xr.where"
            raise _make_option_error("crs", f"{reason}; restore them with rio.write_crs")
        if self._mapping or is_rotated:
            reason = f"the coordinate system {self._mapping!r} is not among the array's coordinates"
            raise _make_option_error("crs", f"{reason}; open it with decode_coords='all'")
        if any(map(self._is_angular, self.dims)):
            reason = f"only one of the axes {self.dims} is in degrees; convert it to a length"
            raise _make_option_error("spacing", reason)
        return "", None

    def _compute_axis_steps(self, dims: tuple[Any, ...]) -> list[float] | None:
        """Returns the signed coordinate increment of each axis, or None without coordinates."""
        numeric_dims = [
            dim for dim in dims if dim in self.coords and self.coords[dim].dtype.kind in "iuf"
        ]
        planar_names = [str(name).lower() for name, v in self.coords.items() if v.ndim > 1]
        has_lengths = self._mapping or self._crs or any(map(self._get_unit, dims))
        if (planar_names and not numeric_dims) or (
            not has_lengths and any(name.endswith(_ANGULAR_DIMS) for name in planar_names)
        ):
            reason = "the array is rotated or curvilinear; use bf.read or transform="
            raise _make_option_error("spacing", reason)
        if not numeric_dims:
            return None
        if len(numeric_dims) < len(dims):
            reason = f"only {numeric_dims} of the axes {dims} have coordinates; assign the others"
            raise _make_option_error("spacing", reason)
        steps = [self._compute_axis_step(dim) for dim in dims]
        return [step or next((abs(other) for other in steps if other), 1.0) for step in steps]

    def _get_axis_values(self, dim: Any) -> Array:
        """Returns the coordinates of `dim`, in the unit of the last axis."""
        values = np.asarray(self.coords[dim], float)
        if self._is_angular(dim):
            # A selection across the antimeridian has a jump of 360 degrees.
            return np.unwrap(values, period=360) if len(values) > 2 else values
        if self._get_unit(dim).lower().startswith("rad"):
            reason = f"the coordinates of {dim!r} are in radians; convert them"
            raise _make_option_error("transform", reason)
        metres, last_metres = (
            _core.find_metres_per_unit(self._get_unit(axis)) for axis in (dim, self.dims[-1])
        )
        return values * (metres / last_metres) if metres and last_metres else values

    def _compute_axis_step(self, dim: Any) -> float:
        values = self._get_axis_values(dim)
        if len(values) < 2:
            return 0
        step = float(values[-1] - values[0]) / (len(values) - 1)
        deviation = np.abs(values - np.linspace(values[0], values[-1], len(values))).max()
        if not deviation < 0.02 * abs(step):
            reason = f"the coordinates of {dim!r} are not evenly spaced; resample"
            raise _make_option_error("spacing", reason)
        return step

    def _compute_position(
        self, dims: tuple[Any, ...], crs: str, ellipsoid: tuple[float, float] | None
    ) -> MapPosition:
        if self._transform:
            return MapPosition(self._transform, crs, "", ellipsoid)
        steps = self._compute_axis_steps(dims)
        if steps is None:
            # The extension module rejects a crs= argument without a transform.
            return MapPosition(crs="" if self._crs == self._array_crs else crs)
        top, left = (
            float(self._get_axis_values(dim)[0]) - step / 2
            for dim, step in zip(dims, steps, strict=True)
        )
        is_transposed = (
            str(dims[0]).lower() in _X_DIMS
            or self.coords[dims[0]].attrs.get("axis") == "X"
            or self._get_unit(dims[0]).endswith("east")
        )
        transform = (
            (top, 0, steps[0], left, steps[1], 0)
            if is_transposed
            else (left, steps[1], 0, top, 0, steps[0])
        )
        unit = self._get_unit(dims[1])
        return MapPosition(
            transform, crs, unit if _core.find_metres_per_unit(unit) else "", ellipsoid
        )

    def _compute_voxel_size(self) -> tuple[Any, MapPosition]:
        steps = self._compute_axis_steps(self.dims)
        if steps is None:
            return None, MapPosition()
        has_ground_lengths = not any(map(self._is_angular, self.dims))
        if has_ground_lengths and (self._crs or self._mapping):
            dims = tuple(dim for dim in self.dims if str(dim).lower() in ("x", "y"))
            dims = dims if len(dims) == 2 else self.dims[-2:]
            position = self._compute_position(dims, *self._find_crs())
            options = make_grid_options()
            shape = [self.coords[dim].size for dim in dims]
            conversion = _core.resolve_geometry(options, make_geo_options(position=position), shape)
            has_ground_lengths = conversion[1] is None and not _core.export_geometry(options)[1]
        if not has_ground_lengths:
            reason = "the coordinates of a volume must be ground lengths, not degrees or a "
            raise _make_option_error("spacing", f"{reason}distorted projection; reproject it")
        unit = self._get_unit(self.dims[-1])
        return np.abs(steps), MapPosition(unit=unit if _core.find_metres_per_unit(unit) else "")

    def find_georeference(self) -> Georeference | None:
        """Returns what is known of a 2D position, for comparison with another array."""
        crs: tuple[str, tuple[float, float] | None] = ("", None)
        with contextlib.suppress(ValueError):
            crs = self._find_crs()
        with contextlib.suppress(ValueError):
            if len(self.dims) == 2:
                return self._compute_position(self.dims, *crs).resolve_georeference()
        return None

    def align(self, name: str, value: Any, keep_chunked: bool = False) -> Any:
        """Returns the values of a DataArray in the grid's axis order, with nodata masked."""
        if not is_data_array(value):
            return value
        value = squeeze_band(value)
        if set(self.dims) <= set(value.dims):
            value = value.transpose(..., *self.dims)
        elif value.ndim == 3 and set(self.dims) & set(value.dims) and len(self.dims) == 3:
            # The axes that have other names keep their order.
            others = iter(dim for dim in value.dims if dim not in self.dims)
            value = value.transpose(
                *(dim if dim in value.dims else next(others) for dim in self.dims)
            )
        if value.ndim < len(self.dims):
            return decode_values(name, value, keep_chunked)
        pairs = list(zip(self.dims, value.dims[-len(self.dims) :], strict=True))
        has_same_axes = all(
            dim == other
            and (
                dim not in self.coords
                or other not in value.coords
                or _are_close(self.coords[dim].values, value.coords[other].values)
            )
            for dim, other in pairs
        )
        other_crs = CoordinateInfo(value, value.ndim > len(self.dims))._crs
        if has_same_axes and (not self._crs or other_crs in ("", self._crs, self._array_crs)):
            return decode_values(name, value, keep_chunked)
        if georeference := self.find_georeference():
            return align_array(name, value, lambda: georeference, keep_chunked)
        for dim, other in pairs:
            if dim in self.coords and other in value.coords:
                expected, actual = self.coords[dim].values, value.coords[other].values
                if not _are_close(expected, actual):
                    if not _are_close(expected, actual[::-1]):
                        raise _make_alignment_error(name)
                    value = value.isel({other: slice(None, None, -1)})
        return decode_values(name, value, keep_chunked)

    def attach_coordinates(self, array: Array, name: str, nodata: Number | None) -> Any:
        dims = (*self.dims, "axis")[: array.ndim]
        attributes = {} if nodata is None else {"_FillValue": array.dtype.type(nodata)}
        if self._crs and self._mapping not in self.coords:
            attributes["crs"] = self._crs
        data_array = self._array_type(array, self.coords, dims, name, attributes)
        if self._mapping in self.coords:
            data_array.encoding["grid_mapping"] = self._mapping
        return data_array


def find_coordinate_info(
    passable: Any, cost: Any, regions: Any, step: object, crs: Any, transform: Any
) -> CoordinateInfo | None:
    """Returns the coordinates of the most completely georeferenced DataArray, if there is one."""
    infos = []
    for name, array in [("cost", cost), ("passable", passable), ("regions", regions)]:
        if not is_data_array(array):
            continue
        info = CoordinateInfo(array, name == "cost" and step == "move", crs, transform)
        for dim in info.dims if len(info.dims) > 2 else ():
            if not is_spatial_dim(array, dim):
                message = (
                    f"the axis {dim!r} of {name} is not spatial; "
                    f"select one layer, as with {name}.isel({dim}=0)"
                )
                raise make_error(ValueError, "wrong_shape", name, message)
        infos.append(info)
    if not infos:
        return None
    # The first array determines the axis order, but may lack the coordinates or the CRS.
    first = infos[0]
    for other in infos[1:]:
        if not set(first.dims) & set(first.coords) and other.dims == first.dims:
            first = other
        elif other._crs and not first._crs and not any(map(first._is_angular, first.dims)):
            first._crs, first._mapping = other._crs, other._mapping
            if other._mapping in other.coords:
                first.coords[other._mapping] = other.coords[other._mapping]
    return first


def align_array(
    name: str,
    value: Any,
    get_georeference: Callable[[], Georeference | None],
    keep_chunked: bool = False,
) -> Any:
    """Returns the values of a DataArray, flipped and transposed to the cells of a map."""
    if not is_data_array(value):
        return value
    value = squeeze_band(value)
    expected = get_georeference() if value.ndim >= 2 else None
    if expected is None or not all(dim in value.coords for dim in value.dims[-2:]):
        return decode_values(name, value, keep_chunked)
    *layer_dims, rows, columns = value.dims
    for dims, row_step, column_step in itertools.product(
        [(rows, columns), (columns, rows)], (1, -1), (1, -1)
    ):
        slices = {rows: slice(None, None, row_step), columns: slice(None, None, column_step)}
        candidate = value.isel(slices).transpose(..., *dims)
        actual = CoordinateInfo(candidate, bool(layer_dims)).find_georeference()
        if actual and _core.are_aligned(expected, actual, candidate.shape[-2:]):
            return decode_values(name, candidate, keep_chunked)
    raise _make_alignment_error(name)


def _make_alignment_error(name: str) -> Exception:
    message = (
        f"the coordinates of {name} differ from those of the grid; "
        "warp it to the same coordinate system, extent and resolution"
    )
    return make_error(ValueError, "incompatible_arguments", name, message)


def _are_close(expected: Array, actual: Array) -> bool:
    if expected.shape != actual.shape or expected.dtype.kind != "f" or len(expected) < 2:
        return np.array_equal(expected, actual)
    return np.allclose(expected, actual, rtol=0, atol=0.02 * abs(expected[1] - expected[0]))
