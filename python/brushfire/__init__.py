"""Multi-source shortest paths on grids and graphs: distances, nearest sources and paths.

>>> import brushfire as bf
>>> field = bf.search(bf.Grid([[1, 1, 1], [1, 0, 1]]), (1, 0))
>>> field.farthest()
((1, 2), 4)
"""

import importlib
from typing import Any

from ._core import Cancelled, NegativeCycleError, __version__, vector_target, vector_targets
from ._escape import escape, last_departure
from ._field import Departure, Field, Path
from ._files import read
from ._graph import Graph
from ._grid import Grid, Marks, Sites, box, cross
from ._live import LiveField
from ._routes import route, tables
from ._search import search
from ._statistics import EngineRun, SearchStatistics

__all__ = [
    "Cancelled",
    "Departure",
    "EngineRun",
    "Field",
    "Graph",
    "Grid",
    "LiveField",
    "Marks",
    "NegativeCycleError",
    "Path",
    "SearchStatistics",
    "Sites",
    "__version__",
    "box",
    "cross",
    "escape",
    "last_departure",
    "read",
    "route",
    "search",
    "tables",
    "vector_target",
    "vector_targets",
]


def __getattr__(name: str) -> Any:
    """Imports `bf.dask` on first use, because Dask is optional and slow to import."""
    if name != "dask":
        raise AttributeError(f"module 'brushfire' has no attribute {name!r}")
    return importlib.import_module(".dask", __name__)
