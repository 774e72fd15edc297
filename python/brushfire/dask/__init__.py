"""Exact searches of grids that are larger than memory, on Dask."""

try:
    import dask.array  # noqa: F401
except ImportError as error:
    raise ImportError("brushfire.dask needs Dask: pip install 'brushfire[dask]'") from error

from ._search import ChunkedField, search

__all__ = ["ChunkedField", "search"]
