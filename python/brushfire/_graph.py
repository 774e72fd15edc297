"""Graphs, and the ids of their nodes."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._core import Graph as CoreGraph
from ._errors import make_error
from ._space import Result, Space
from ._values import (
    Array,
    Cell,
    Node,
    as_array,
    as_filled,
    as_number,
    as_unmasked,
    check_unmasked,
    get_mask,
)


class Graph(Space):
    """A weighted graph. It copies its inputs, and threads may search it concurrently.

    Args:
        tails, heads: Edge `i` runs from `tails[i]` to `heads[i]`. Self-loops and parallel edges
            are allowed.
        weights: By default 1. May be zero or negative. NaN, infinite or masked removes the edge.
        nodes: The node count. By default, the maximum node index plus 1.
    """

    __slots__ = ("_ids",)

    _core: _core.Graph

    def __init__(
        self,
        tails: ArrayLike,
        heads: ArrayLike,
        weights: ArrayLike | None = None,
        *,
        nodes: int | None = None,
        directed: bool = True,
    ) -> None:
        ends = [as_unmasked("tails", tails), as_unmasked("heads", heads)]
        values = None if weights is None else as_array("weights", weights)
        absent = get_mask(weights)
        if values is not None and absent is not None and all(e.shape == absent.shape for e in ends):
            if nodes is None and absent.size:
                nodes = int(max(end.max() for end in ends)) + 1
            ends, values = [end[~absent] for end in ends], values[~absent]
        if nodes is not None and not isinstance(as_number("nodes", nodes), int):
            raise make_error(
                TypeError, "wrong_type", "nodes", f"nodes must be an integer, not {nodes!r}"
            )
        self._init_from_core(_core.Graph(ends[0], None, ends[1], values, nodes, bool(directed)))

    @classmethod
    def from_scipy(cls, matrix: Any, *, directed: bool = True) -> "Graph":
        """Converts a square sparse matrix. A stored zero is an edge; duplicates are summed."""
        if not hasattr(matrix, "tocsr"):
            raise make_error(
                TypeError,
                "wrong_type",
                "matrix",
                f"matrix must be a SciPy sparse matrix, not {type(matrix).__name__}",
            )
        if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
            raise make_error(
                ValueError,
                "wrong_shape",
                "matrix",
                f"matrix must be square, not of the shape {matrix.shape}",
            )
        rows = matrix.tocsr()
        if not rows.has_canonical_format:
            rows = rows.copy()
            rows.sum_duplicates()
        heads, weights = rows.indices[: rows.nnz], as_array("matrix", rows.data[: rows.nnz])
        graph = cls.__new__(cls)
        graph._init_from_core(_core.Graph(None, rows.indptr, heads, weights, None, bool(directed)))
        return graph

    def _init_from_core(self, graph: CoreGraph) -> None:
        self._core = graph
        self._input_paths = ()
        self._ids: Array | None = None
        self.shape = graph.shape

    @property
    def nodes(self) -> int:
        return self.shape[0]

    @property
    def edges(self) -> int:
        return self._core.edges

    @property
    def directed(self) -> bool:
        return self._core.directed

    @property
    def ids(self) -> Array:
        """The node id at each index of a field's arrays: the numbers or names in the file."""
        if self._ids is None:
            ids = self._core.copy_ids()
            self._ids = np.array(ids, object) if isinstance(ids, list) else ids
            self._ids.flags.writeable = False
        return self._ids

    def index(self, node: Node) -> int:
        """Returns the index of `node` in a field's arrays."""
        return self._find_indices("node", [node])[0]

    def _find_indices(self, name: str, nodes: list[Any]) -> list[int]:
        try:
            ids = [node if isinstance(node, str) else operator.index(node) for node in nodes]
        except TypeError as error:
            raise make_error(
                TypeError,
                "wrong_type",
                name,
                f"{name} must be nodes, as integers or names: {error}",
            ) from None
        result = self._core.find(ids)
        if None in result:
            raise make_error(
                ValueError,
                "out_of_bounds",
                name,
                f"{name}: the graph has no node {ids[result.index(None)]!r}",
            )
        return result  # type: ignore[return-value]

    def _call_core(self, call: Callable[..., Result], *arguments: Any) -> Result:
        try:
            return call(self._core, *arguments)
        except _core.NegativeCycleError as error:
            error.cycle = self.ids[error.cycle].tolist()
            raise

    def _to_core_cell(self, location: Any) -> Cell:
        return tuple(self._find_indices("place", [location]))

    def _to_core_locations(self, name: str, locations: Any) -> Cell | Array | None:
        if locations is None:
            return None
        if isinstance(locations, str) or not np.iterable(locations):
            return tuple(self._find_indices(name, [locations]))
        nodes = locations if hasattr(locations, "__array__") else list(locations)
        array = np.asarray(nodes)
        if array.dtype == bool:
            return as_filled(name, nodes)
        check_unmasked(name, nodes)
        if array.ndim != 1:
            raise make_error(
                ValueError,
                "wrong_shape",
                name,
                f"{name} must be a list of nodes or a bool mask, not of the shape {array.shape}",
            )
        if array.dtype.kind in "iu" and not self._core.has_own_ids:
            return as_array(name, array)
        return np.array(self._find_indices(name, list(nodes)), np.int64)

    def _to_core_cells(self, user_cells: Array) -> Array:
        return np.array(self._find_indices("cells", user_cells.tolist()), np.int64)[:, np.newaxis]

    def _to_user_location(self, cell: Cell) -> Node:
        node: Node = self.ids.item(cell[0]) if self._core.has_own_ids else cell[0]
        return node

    def _to_user_locations(self, cells: Array) -> Array:
        return self.ids[cells[:, 0]] if self._core.has_own_ids else cells[:, 0]

    def __reduce__(self) -> tuple[Any, ...]:
        from ._pickle import reduce_graph  # That module imports this one.

        return reduce_graph(self)

    def __repr__(self) -> str:
        kind = "directed" if self.directed else "undirected"
        return f"<brushfire.Graph {self.nodes} nodes, {self.edges} {kind} edges>"
