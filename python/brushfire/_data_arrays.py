"""Decodes the values of an xarray DataArray."""

from functools import partial
from typing import Any

import numpy as np

from ._errors import make_error
from ._values import Array

_NON_SPATIAL_DIMS = {"band", "bands", "c", "channel", "channels", "rgb", "t", "time", "times"}
_NON_SPATIAL_DIMS |= {"date", "day", "month", "year", "frame", "step", "variable", "member"}
_NODATA_ATTRIBUTES = ("_FillValue", "missing_value", "nodata", "nodatavals")


def is_data_array(value: Any) -> bool:
    """Uses duck typing to avoid importing xarray."""
    return hasattr(value, "dims") and hasattr(value, "coords")


def is_spatial_dim(array: Any, dim: Any) -> bool:
    """Returns False for bands, channels and time."""
    if str(dim).lower() in _NON_SPATIAL_DIMS:
        return False
    if dim not in array.coords:
        return True
    coordinate = array.coords[dim]
    return not (
        coordinate.dtype.kind in "mMOSU"
        or coordinate.attrs.get("axis") == "T"
        or " since " in str(coordinate.attrs.get("units"))
    )


def squeeze_band(array: Any) -> Any:
    """Removes a band or time axis of length 1, such as rioxarray gives a single-band raster."""
    if hasattr(array, "data_vars"):
        message = f"pass one array of this Dataset, which has {list(array.data_vars)}"
        raise make_error(TypeError, "wrong_type", None, message)
    for dim, size in array.sizes.items():
        if size == 1 and array.ndim > 2 and not is_spatial_dim(array, dim):
            array = array.squeeze(dim, drop=True)
    return array


def decode_values(name: str, array: Any, keep_chunked: bool) -> Any:
    """Returns the values of the argument `name`, unpacked and with nodata masked."""
    values = array.data if keep_chunked else array.values
    if array.dtype.kind not in "iuf":
        return values
    nodata = [
        value
        for attribute in _NODATA_ATTRIBUTES
        for value in np.ravel(array.attrs.get(attribute, ()))
        if isinstance(value, np.number) and np.isfinite(value)
    ]
    # The unreached cells of a field are valid initial distances.
    if name == "start" and array.dtype.kind != "f":
        nodata = [value for value in nodata if value != np.iinfo(array.dtype).max]
    scale, offset = array.attrs.get("scale_factor", 1), array.attrs.get("add_offset", 0)
    if (scale, offset) != (1, 0) and array.dtype.kind == "f":
        message = (
            f"{name} has a scale_factor or add_offset that may or may not have been applied; "
            "open it with mask_and_scale=True, or drop those attributes"
        )
        raise make_error(ValueError, "invalid_value", name, message)
    has_float_ids = name in ("labels", "regions") and array.dtype.kind == "f"
    if not nodata and (scale, offset) == (1, 0) and not has_float_ids:
        return values
    decode = partial(_decode_block, name, nodata, scale, offset, has_float_ids)
    if not hasattr(values, "map_blocks"):
        return decode(values)
    meta = decode(np.empty((0,) * values.ndim, values.dtype))
    return values.map_blocks(decode, dtype=meta.dtype, meta=meta)


def _decode_block(
    name: str, nodata: list[Any], scale: float, offset: float, has_float_ids: bool, block: Array
) -> Any:
    mask, values = np.ma.getmaskarray(block), np.ma.getdata(block)
    for value in nodata:
        with np.errstate(over="ignore"):
            mask = mask | (
                values == (value.astype(values.dtype) if values.dtype.kind == "f" else value)
            )
    if (scale, offset) != (1, 0):
        values = values.astype(float) * scale + offset
    if has_float_ids:
        # xarray converts an integer raster to floats in order to mask it with NaN.
        values = np.where(mask | np.isnan(values), 0, values)
        if not ((values == np.floor(values)) & (np.abs(values) <= 2**53)).all():
            message = f"{name} must be integers, but the array has fractional or infinite values"
            raise make_error(TypeError, "wrong_type", name, message)
        return values.astype(np.int64)
    return np.ma.array(values, mask=mask) if nodata or mask.any() else values
