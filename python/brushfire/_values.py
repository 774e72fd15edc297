"""Validates arguments, and converts them to the types that the extension module accepts."""

import inspect
import numbers
import operator
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import make_error

Array: TypeAlias = NDArray[Any]
Cell: TypeAlias = tuple[int, ...]
Number: TypeAlias = int | float
Node: TypeAlias = int | str
Location: TypeAlias = Sequence[int] | Array | Node
Locations: TypeAlias = ArrayLike | Iterable[Sequence[int]] | Iterable[Node]

Progress: TypeAlias = Callable[[float], object]

_MAX_AXIS_COUNT = 4
_INT64 = range(-(2**63), 2**63)


def as_array(name: str, value: object) -> Array:
    """Returns an aligned array in native byte order, copying only if necessary. Drops any mask."""
    try:
        array = np.asarray(value)
    except ValueError:
        raise make_error(
            ValueError, "wrong_shape", name, f"{name} is ragged: its rows differ in length"
        ) from None
    dtype = array.dtype
    if dtype.kind not in "biuf":
        if dtype.kind == "O" and array.size and all(isinstance(v, int) for v in array.flat):
            raise make_error(
                OverflowError,
                "overflow",
                name,
                f"{name} holds an integer that does not fit 64 bits",
            )
        actual_type = dtype if array.ndim else type(value).__name__
        raise make_error(
            TypeError,
            "wrong_type",
            name,
            f"{name} must be an array of bools, integers or floats, not {actual_type}",
        )
    if not 0 < array.ndim <= _MAX_AXIS_COUNT:
        raise make_error(
            ValueError,
            "wrong_shape",
            name,
            f"{name} must be an array with the space's axes, not of shape {array.shape}",
        )
    if dtype.kind == "f" and dtype.itemsize not in (4, 8):
        return array.astype(np.float32 if dtype.itemsize < 4 else np.float64)
    if not (dtype.isnative and array.flags.aligned):
        return array.astype(dtype.newbyteorder("="))
    return array


def compute_lazy_array(value: Any) -> Any:
    """Computes a Dask array, whose blocks may be masked. Returns other values unchanged."""
    return value.compute() if hasattr(value, "map_overlap") else value


def get_mask(value: object) -> Array | None:
    """Returns the mask of a masked array, or None. Duck typing avoids importing `numpy.ma`."""
    mask = getattr(compute_lazy_array(value), "mask", None)
    return mask if isinstance(mask, np.ndarray) and mask.dtype == bool else None


def as_filled(name: str, value: object, fill: Number = 0) -> Array:
    """Returns `as_array(name, value)` with the masked elements replaced by `fill`."""
    value = compute_lazy_array(value)
    array, mask = as_array(name, value), get_mask(value)
    return array if mask is None else np.where(mask, np.array(fill, array.dtype), array)


def check_unmasked(name: str, value: object) -> None:
    mask = get_mask(value)
    if mask is not None and mask.any():
        message = f"{name} has masked values; remove them, or fill them with {name}.filled(value)"
        raise make_error(ValueError, "invalid_value", name, message)


def as_unmasked(name: str, value: object) -> Array:
    """Returns `as_array(name, value)`, for an argument in which masked elements are invalid."""
    check_unmasked(name, value)
    return as_array(name, value)


def as_number(name: str, value: object, description: str = "") -> Number:
    """`description` replaces `name` in messages, for a number that is part of the argument."""
    if isinstance(value, np.ndarray | np.generic) and value.ndim == 0:
        check_unmasked(name, value)
        value = value.item()
    if isinstance(value, int):
        if value not in _INT64:
            raise make_error(
                OverflowError,
                "overflow",
                name,
                f"{description or name}={value} does not fit a 64-bit signed integer",
            )
        return value
    if isinstance(value, float | numbers.Real):
        return float(value)
    raise make_error(
        TypeError, "wrong_type", name, f"{description or name} must be a number, not {value!r}"
    )


def as_count(name: str, value: Any) -> int:
    """Returns a positive integer, clamped to the maximum of a C++ int."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise make_error(TypeError, "wrong_type", name, f"{name} must be an integer, not {value!r}")
    if value < 1:
        raise make_error(ValueError, "invalid_value", name, f"{name} must be positive, not {value}")
    return min(operator.index(value), 2**31 - 1)


def as_threads(threads: object) -> int:
    return 0 if threads is None else as_count("threads", threads)


def as_dtype(dtype: Any) -> str | None:
    return None if dtype is None else str(np.dtype(dtype).name)


def as_progress(progress: Any) -> Any:
    if progress is not None and not callable(progress):
        raise make_error(
            TypeError, "wrong_type", "progress", f"progress must be callable, not {progress!r}"
        )
    return progress


def emit_warnings(messages: list[str], stacklevel: int = 3) -> None:
    if messages:
        warnings.warn("\n".join(messages), stacklevel=stacklevel)


def as_string(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise make_error(TypeError, "wrong_type", name, f"{name} must be a string, not {value!r}")
    return value


def as_optional_string(name: str, value: object) -> str:
    """Returns "" for None, which the extension module interprets as the default."""
    if isinstance(value, str) and not value:
        raise make_error(ValueError, "invalid_value", name, f"{name} must not be empty")
    return "" if value is None else as_string(name, value)


def check_keywords(caller: str, options: dict[str, Any], target: Callable[..., Any]) -> None:
    """Rejects a key of `options` that is not a keyword parameter of `target`."""
    parameters = inspect.signature(target).parameters if options else {}
    for name in options:
        parameter = parameters.get(name)
        if parameter is None or parameter.default is parameter.empty:
            message = f"{caller}() got an unexpected keyword argument {name!r}"
            raise make_error(TypeError, "wrong_type", name, message)


def as_cell(name: str, value: Any, description: str = "") -> Cell:
    """`description` replaces `name` in messages, for a cell that is part of the argument."""
    subject = description or name
    try:
        cell = tuple(map(operator.index, value))
    except TypeError:
        raise make_error(
            TypeError, "wrong_type", name, f"{subject} must be a cell of integers, not {value!r}"
        ) from None
    if not 2 <= len(cell) <= 3:
        raise make_error(
            ValueError,
            "wrong_shape",
            name,
            f"{subject} must be (row, column) or (plane, row, column), not {value!r}",
        )
    if min(cell) < _INT64.start or max(cell) >= _INT64.stop:
        raise make_error(
            ValueError, "out_of_bounds", name, f"{name}: {cell} is outside the grid", cell=cell
        )
    return cell


def as_locations(name: str, value: Any, ndim: int) -> Cell | Array | None:
    """Returns one cell, an array with one cell per row, a bool mask, or None for None."""
    if value is None:
        return None
    if isinstance(value, tuple) and value:
        if type(value[0]) is int:
            return as_cell(name, value)
        if all(isinstance(part, np.ndarray) and part.ndim > 0 for part in value):
            raise make_error(
                ValueError,
                "invalid_value",
                name,
                f"{name} is a tuple of arrays, as np.nonzero returns, which is ambiguous; "
                f"pass the mask itself, np.transpose({name}), or a list of cells",
            )
    if isinstance(value, Iterable) and not isinstance(value, Sequence | np.ndarray):
        value = value if hasattr(value, "__array__") else list(value)
    array = as_array(name, value)
    if array.dtype == bool:
        return as_filled(name, value) if get_mask(value) is not None else array
    check_unmasked(name, value)
    if array.size == 0:
        return np.empty((0, ndim), np.int64)
    return array[np.newaxis] if array.ndim == 1 else array
