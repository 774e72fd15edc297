"""Creates Dask arrays without loading their data, with or without `array.query-planning`."""

import itertools
import uuid
from collections.abc import Callable, Iterable
from typing import Any

import dask
import dask.array as da
import numpy as np
from dask.array.core import normalize_chunks, slices_from_chunks
from dask.highlevelgraph import HighLevelGraph
from dask.task_spec import DataNode
from dask.utils import parse_bytes

from .._data_arrays import is_data_array
from .._values import Cell, as_array

# For an input without chunks. A search needs about 25 bytes per cell, whatever the input's type.
MAX_CHUNK_CELL_COUNT = 2048**2
# A more elongated chunk of a file, such as a TIFF strip, consists mostly of boundary cells.
MAX_CHUNK_ASPECT_RATIO = 16


def get_stored_chunks(value: Any) -> Any:
    """Returns the chunks of a Dask, Zarr or HDF5 array or of a DataArray's file, or else None."""
    chunks = getattr(value, "chunks", None)
    if chunks is None and is_data_array(value):
        sizes = value.encoding.get("preferred_chunks") or {}
        if all(isinstance(sizes.get(dim), int | np.integer) for dim in value.dims):
            return tuple(min(int(sizes[dim]), size) for dim, size in value.sizes.items())
    return chunks


def _choose_chunks(value: Any, stored_chunks: Cell | None = None) -> Any:
    """Returns chunks within `MAX_CHUNK_CELL_COUNT` and Dask's `array.chunk-size`."""
    max_bytes = min(
        parse_bytes(dask.config.get("array.chunk-size")),
        MAX_CHUNK_CELL_COUNT * value.dtype.itemsize,
    )
    return normalize_chunks("auto", value.shape, max_bytes, value.dtype, stored_chunks)


def _can_be_chunked(value: Any) -> bool:
    return value.dtype.kind in "biuf" and 0 not in value.shape


def chunk_data_array(value: Any) -> Any:
    """Backs a DataArray with Dask, because `data` would load a lazily indexed one entirely."""
    if value.chunks is not None or not _can_be_chunked(value):
        return value
    chunks = get_stored_chunks(value)
    sizes = [size for size, length in zip(chunks or (), value.shape, strict=False) if length > 1]
    if not sizes or max(sizes) > MAX_CHUNK_ASPECT_RATIO * min(sizes):
        chunks = _choose_chunks(value, chunks)
    # Unlike DataArray.chunk, this neither hashes the data nor chunks the coordinates.
    variable = value.variable.chunk(
        dict(zip(value.dims, chunks, strict=True)), from_array_kwargs={"name": False}
    )
    return value.copy(deep=False, data=variable.data)


def as_dask_array(name: str, value: Any) -> Any:
    """Returns `value` as a Dask array, with its stored chunks if it has any."""
    if hasattr(value, "rechunk"):
        return value
    if not hasattr(value, "shape") or not hasattr(value, "dtype"):
        value = as_array(name, value)
    if not _can_be_chunked(value):
        return da.from_array(value, chunks=-1, name=False)
    chunks = normalize_chunks(get_stored_chunks(value) or _choose_chunks(value), value.shape)
    if not isinstance(value, np.memmap):
        return da.from_array(value, chunks=chunks, name=False)
    # da.from_array would copy the file into memory.
    slices = slices_from_chunks(chunks)
    return make_dask_array(
        f"brushfire-{name}-{uuid.uuid4().hex}",
        chunks,
        value.dtype,
        lambda key, chunk_index: DataNode(key, np.asarray(value[slices[chunk_index]])),
    )


def make_dask_array(
    name: str,
    chunks: tuple[Cell, ...],
    dtype: Any,
    make_block_task: Callable[[tuple[Any, ...], int], Any],
    dependencies: Iterable[Any] = (),
) -> Any:
    """Returns an array whose blocks are computed by `make_block_task(key, chunk_index)`."""
    empty: Any = da.empty(tuple(map(sum, chunks)), chunks=chunks, dtype=dtype)
    # The template is never computed. With query planning, da.empty would ignore `name`.
    template = rechunk_array(empty.map_blocks(np.copy, name=name, dtype=dtype), chunks)
    positions = itertools.product(*map(range, template.numblocks))
    keys: list[Any] = [(template.name, *position) for position in positions]
    tasks = {key: make_block_task(key, chunk_index) for chunk_index, key in enumerate(keys)}
    graph = HighLevelGraph.from_collections(template.name, tasks, dependencies=list(dependencies))
    # The collection protocol is the only constructor that both of Dask's array classes share.
    rebuild, arguments = template.__dask_postpersist__()
    return rebuild(graph, *arguments)


def rechunk_array(array: Any, chunks: tuple[Any, ...]) -> Any:
    """Returns `array` with `chunks`, and with a `name` that is the prefix of its block keys."""
    array = array.rechunk(chunks)
    # With query planning, the keys are those of the optimized expression.
    return array.optimize() if hasattr(array, "optimize") else array
