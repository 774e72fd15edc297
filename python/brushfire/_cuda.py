"""Grids and fields whose arrays stay on a CUDA device."""

from collections.abc import Callable
from typing import Any

from . import _core
from ._core import SearchOptions
from ._device_arrays import (
    Framework,
    copy_to_host,
    is_device_array,
    list_nonzero,
    load_packaged_nvrtc,
)
from ._errors import make_error
from ._field import Field
from ._grid import Grid, make_grid_options
from ._values import Array, Cell, check_keywords


class CudaGrid(Grid):
    """The `Grid` of device arrays. Everything but `search` uses a host copy, made on first use."""

    __slots__ = ("_device_grid", "_framework")

    def __init__(
        self, passable: Any = None, cost: Any = None, *, regions: Any = None, **options: Any
    ) -> None:
        check_keywords("Grid", options, Grid)
        load_packaged_nvrtc()
        arrays = {"passable": passable, "cost": cost, "regions": regions}
        given = {name: array for name, array in arrays.items() if array is not None}
        first_name = next(name for name, array in given.items() if is_device_array(array))
        self._framework = framework = Framework(first_name, given[first_name])
        for name, array in given.items():
            if (
                not is_device_array(array)
                or Framework(name, array).device_index != framework.device_index
            ):
                message = f"{name} must be on the same device as {first_name}"
                raise make_error(ValueError, "incompatible_arguments", name, message)
        stream = framework.get_stream()
        capsules = {
            name: Framework(name, array).export_array(name, array, stream)
            for name, array in given.items()
        }
        passable, cost, regions = map(capsules.get, arrays)
        self._device_grid = _core.CudaGrid(
            make_grid_options(**options), passable, cost, regions, framework.device_index, stream
        )
        self._input_paths = ()
        self._marks = self._coordinate_info = None
        self.shape = self._device_grid.shape

    @property
    def _core(self) -> _core.Grid:  # type: ignore[override]
        return self._device_grid.copy_to_host()

    def _align_array(self, name: str, value: Any) -> Any:
        return copy_to_host(name, value)

    def _to_core_locations(self, name: str, locations: Any) -> Cell | Array | None:
        if self._is_device_image(locations) and "bool" in str(locations.dtype):
            locations = list_nonzero(name, locations)[0]
        return super()._to_core_locations(name, copy_to_host(name, locations))

    def _is_device_image(self, value: Any) -> bool:
        return is_device_array(value) and tuple(value.shape) == self.shape

    def _list_labeled_cells(self, sources: Any, labels: Any) -> tuple[Any, Any]:
        """Replaces a label image by its non-zero cells and their labels, to download only those."""
        if sources is None and self._is_device_image(labels):
            return list_nonzero("labels", labels)
        return sources, labels

    def _search(self, sources: Cell | Array | None, options: SearchOptions) -> Field:
        stream = self._framework.get_stream()
        return CudaField(self, self._device_grid.search(sources, options, stream))

    def __repr__(self) -> str:
        shape = " x ".join(map(str, self.shape))
        return f"<brushfire.Grid {shape}, on CUDA device {self._framework.device_index}>"


class CudaField(Field):
    """The `Field` of a `CudaGrid`. `distance`, `nearest` and `reached` are device arrays.

    Each is a copy that the caller may modify. Everything else uses a host copy, made on first use.
    """

    __slots__ = ("_device_arrays", "_device_field", "_framework")

    def __init__(self, grid: CudaGrid, device_field: _core.CudaField) -> None:
        self._space = grid
        self._is_snapshot = False
        self._framework = grid._framework
        self._device_field = device_field
        self._device_arrays: dict[str, Any] = {}

    @property
    def _field(self) -> _core.Field:  # type: ignore[override]
        return self._device_field.copy_to_host()

    @property
    def _values(self) -> Array:  # type: ignore[override]
        return self._field.get_distance()

    def _get_device_array(self, name: str, copy_array: Callable[[int], object]) -> Any:
        if name not in self._device_arrays:
            array = copy_array(self._framework.get_stream())
            self._device_arrays[name] = self._framework.import_array(array)
        return self._device_arrays[name]

    @property
    def distance(self) -> Any:
        return self._get_device_array("distance", self._device_field.copy_distance)

    @property
    def nearest(self) -> Any:
        return self._get_device_array("nearest", self._device_field.copy_nearest)

    @property
    def reached(self) -> Any:
        return self._get_device_array("reached", self._device_field.copy_reached)

    def _get_run_source(self) -> _core.CudaField:
        return self._device_field

    def __repr__(self) -> str:
        shape = " x ".join(map(str, self._space.shape))
        index = self._framework.device_index
        return f"<brushfire.Field {shape}, on CUDA device {index}, by {self.method}>"
