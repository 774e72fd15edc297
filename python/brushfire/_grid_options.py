"""Converts the options of a grid to those of the extension module."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._device_arrays import copy_to_host, load_packaged_nvrtc
from ._errors import make_error
from ._values import (
    Array,
    Cell,
    Number,
    as_array,
    as_cell,
    as_filled,
    as_number,
    as_string,
    as_threads,
    as_unmasked,
    compute_lazy_array,
    get_mask,
)

# A GDAL geotransform and a coordinate reference system.
Georeference: TypeAlias = tuple[Sequence[float], str]
Move: TypeAlias = tuple[Cell, Number]
Links: TypeAlias = Iterable[tuple[Sequence[int], Sequence[int], Number]]
Moves: TypeAlias = int | str | Iterable[tuple[Sequence[int], Number]]
Step: TypeAlias = Literal["enter", "mean", "move"]
Corners: TypeAlias = Literal["sealed", "clear", "cut"]
Device: TypeAlias = Literal["cpu", "cuda"]
TimeUnit: TypeAlias = Literal["s", "min", "h", "d"]
Spacing: TypeAlias = ArrayLike | tuple[float, ArrayLike]


def make_grid_options(
    passable: ArrayLike | None = None,
    cost: ArrayLike | None = None,
    *,
    moves: Moves | None = None,
    step: Step | None = None,
    spacing: Spacing | None = None,
    corners: Corners | None = None,
    wrap: bool | Sequence[bool] | None = None,
    links: Links | None = None,
    regions: ArrayLike | None = None,
    georeference: Georeference | None = None,
    device: Device | None = None,
    threads: int | None = None,
    **geo_options: Any,
) -> _core.GridOptions:
    """`geo_options` are those of `make_geo_options`. Only `CudaGrid` passes them here."""
    for name, value in geo_options.items():
        if value is not None:
            message = f"{name} is not supported with device arrays; pass spacing=, or host arrays"
            raise make_error(ValueError, "incompatible_arguments", name, message)
    if device is not None:
        passable = copy_to_host("passable", passable)
        cost = copy_to_host("cost", cost)
        regions = copy_to_host("regions", regions)
        if as_string("device", device) == "cuda":
            load_packaged_nvrtc()
    cost = compute_lazy_array(cost)
    return _core.GridOptions(
        None if passable is None else _as_passable(passable),
        None if cost is None else as_array("cost", cost),
        get_mask(cost),
        None if moves is None else _as_moves(moves),
        None if step is None else as_string("step", step),
        *as_spacing(spacing),
        None if corners is None else as_string("corners", corners),
        _as_wrap(wrap),
        [] if links is None else as_links(links),
        georeference,
        None if regions is None else as_filled("regions", regions),
        device,
        as_threads(threads),
    )


def _as_passable(passable: ArrayLike) -> Array:
    """Replaces masked elements and NaN with 0."""
    array = as_filled("passable", passable)
    has_nan = array.dtype.kind == "f" and array.size > 0 and np.isnan(array.min())
    return np.where(np.isnan(array), 0, array) if has_nan else array


def _as_moves(moves: Any) -> str | list[Move]:
    """Returns the name of a built-in move set, or a validated list of moves."""
    if isinstance(moves, str | int | np.integer):
        return str(moves)
    try:
        pairs = [(offset, weight) for offset, weight in moves]
    except (TypeError, ValueError):
        raise make_error(
            TypeError,
            "wrong_type",
            "moves",
            f"moves must be a number or (offset, weight) pairs, not {moves!r}",
        ) from None
    return [
        (
            as_cell("moves", offset, "moves: an offset"),
            as_number("moves", weight, "moves: a weight"),
        )
        for offset, weight in pairs
    ]


def _as_wrap(wrap: Any) -> str:
    if wrap is None or wrap is False:
        return ""
    flags = list(wrap) if np.iterable(wrap) else [wrap]
    if not all(isinstance(flag, bool | np.bool_) for flag in flags):
        raise make_error(
            TypeError, "wrong_type", "wrap", f"wrap must be a bool, or one per axis, not {wrap!r}"
        )
    return ",".join("1" if flag else "0" for flag in flags)


def as_links(links: Any) -> list[tuple[Cell, Cell, Number]]:
    try:
        triples = [(tail, head, edge_cost) for tail, head, edge_cost in links]
    except (TypeError, ValueError):
        raise make_error(
            TypeError,
            "wrong_type",
            "links",
            f"links must be (tail, head, edge_cost) triples, not {links!r}",
        ) from None
    return [
        (
            as_cell("links", u),
            as_cell("links", v),
            as_number("links", edge_cost, "links: an edge cost"),
        )
        for u, v, edge_cost in triples
    ]


def as_spacing(spacing: Any) -> tuple[list[float], list[float], list[float]]:
    """Returns the cell size per axis, the cell width per row, and the cell height per row."""
    if spacing is None:
        return [], [], []
    sizes = list(spacing) if np.iterable(spacing) else [spacing]

    def pop_row_sizes() -> list[float]:
        has_rows = sizes and np.ndim(sizes[-1]) == 1
        return as_unmasked("spacing", sizes.pop()).astype(float).tolist() if has_rows else []

    widths, heights = pop_row_sizes(), pop_row_sizes()
    if not sizes and not heights:
        raise make_error(
            ValueError,
            "wrong_shape",
            "spacing",
            f"spacing must be a scalar, one size per axis, or (height, widths), not {spacing!r}",
        )
    return [float(as_number("spacing", size)) for size in sizes], widths, heights
