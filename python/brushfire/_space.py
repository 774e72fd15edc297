"""The base class of grids and graphs."""

import os
from collections.abc import Callable
from typing import Any, TypeVar

from . import _core
from ._errors import make_error
from ._values import Array, Cell, Node, Number, as_cell, as_locations

Result = TypeVar("Result")


class Space:
    """A `Grid` or a `Graph`. Converts between the user's locations and the library's cells."""

    __slots__ = ("__weakref__", "_core", "_input_paths", "shape")

    _core: _core.Space
    _input_paths: tuple[str, ...]  # Auxiliary input files, which outputs must not replace.
    shape: tuple[int, ...]

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def _call_core(self, call: Callable[..., Result], *arguments: Any) -> Result:
        return call(self._core, *arguments)

    def _check_output_path(self, path: str | os.PathLike[str]) -> str:
        if os.path.realpath(path) in self._input_paths:
            raise make_error(
                ValueError,
                "invalid_value",
                "path",
                f"{os.fspath(path)}: an output may not replace an input",
                file=os.fspath(path),
            )
        return os.fspath(path)

    def _align_array(self, name: str, value: Any) -> Any:
        """Aligns a DataArray argument with the space's axes. Returns other values unchanged."""
        return value

    def _attach_coordinates(self, array: Array, name: str, nodata: Number | None) -> Any:
        return array

    def _to_core_cells(self, user_cells: Array) -> Array:
        return user_cells

    def _compute_xy(self, cells: Array) -> Array | None:
        return None

    def _to_core_cell(self, location: Any) -> Cell:
        return as_cell("place", location)

    def _to_core_locations(self, name: str, locations: Any) -> Cell | Array | None:
        return as_locations(name, locations, len(self.shape))

    def _to_user_location(self, cell: Cell) -> Cell | Node:
        return cell

    def _to_user_locations(self, cells: Array) -> Array:
        return cells


def check_space(space: object) -> Space:
    if not isinstance(space, Space):
        raise make_error(
            TypeError,
            "wrong_type",
            "space",
            f"space must be a Grid or a Graph, not {type(space).__name__}; wrap an array as "
            "bf.Grid(passable) or bf.Grid(cost=cost), and a matrix with bf.Graph.from_scipy",
        )
    return space
