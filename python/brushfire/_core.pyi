from collections.abc import Sequence
from typing import Any, TypeAlias

from ._values import Array, Cell, Number, Progress

__version__: str

_Metadata: TypeAlias = tuple[list[str], str, str]
_Sources: TypeAlias = tuple[Array, Array, Array, bool]

class Cancelled(RuntimeError): ...

class NegativeCycleError(ValueError):
    cycle: list[int] | list[str]

class GridOptions:
    def __init__(
        self,
        passable: Array | None,
        cost: Array | None,
        cost_mask: Array | None,
        moves: str | list[tuple[Cell, Number]] | None,
        step: str | None,
        axes: list[float],
        column_widths: list[float],
        row_heights: list[float],
        corners: str | None,
        wrap: str,
        links: list[tuple[Cell, Cell, Number]],
        georeference: tuple[Sequence[float], str] | None,
        regions: Array | None,
        threads: int,
        /,
    ) -> None: ...

class Space:
    @property
    def shape(self) -> tuple[int, ...]: ...

class Graph(Space):
    def __init__(
        self,
        tails: Array | None,
        offsets: Array | None,
        heads: Array,
        weights: Array | None,
        nodes: int | None,
        directed: bool,
        /,
    ) -> None: ...
    @property
    def edges(self) -> int: ...
    @property
    def directed(self) -> bool: ...
    @property
    def has_own_ids(self) -> bool: ...
    def copy_ids(self) -> Array | list[str]: ...
    def find(self, ids: list[int | str], /) -> list[int | None]: ...

class Grid(Space):
    def __init__(self, options: GridOptions, /) -> None: ...
    @property
    def moves(self) -> list[tuple[Cell, Number]]: ...
    @property
    def georeference(self) -> tuple[list[float], str] | None: ...
    def compute_cell_centers(self, cells: Array, /) -> Array: ...
    def copy_passable(self) -> Array: ...

class SearchOptions: ...

class LiveField:
    def __init__(
        self, grid: Grid, sources: Cell | Array | None, options: SearchOptions, /
    ) -> None: ...
    def snapshot(self) -> Field: ...
    def set_cost(self, cells: Cell | Array, values: Number | Array, /) -> None: ...
    def set_passable(self, cells: Cell | Array, values: Number | Array, /) -> None: ...
    def add_sources(
        self, cells: Cell | Array | None, start: Number | Array, labels: Array | None, /
    ) -> int: ...
    def set_sources(
        self, cells: Cell | Array | None, start: Number | Array, labels: Array | None, /
    ) -> None: ...
    def remove_sources(self, cells: Cell | Array, /) -> None: ...
    def remove_sources_by_number(self, numbers: list[int], /) -> None: ...

class ChunkSolver:
    def __init__(
        self, grid: Grid, limit: Number | None, reverse: bool, origin: Cell, grid_shape: Cell, /
    ) -> None: ...
    def update_distances(self, indices: Array, starts: Array, /) -> Array: ...
    def propagate_ranks(
        self, roots: Array, root_ranks: Array, boundary_indices: Array, ranks: Array, /
    ) -> Array: ...
    @staticmethod
    def get_max_edge_cost(grid: Grid, /) -> Number: ...
    @staticmethod
    def choose_integer_type(cells: int, edge_cost: float, lowest: int, highest: int, /) -> str: ...

class Field:
    @property
    def method(self) -> str: ...
    def get_statistics(self) -> tuple[list[tuple[Any, ...]], list[tuple[Any, ...]]]: ...
    def get_distance(self) -> Array: ...
    def get_nearest(self) -> Array: ...
    def get_flow(self) -> Array: ...
    def get_reached(self) -> Array: ...
    def get_parent(self) -> Array: ...
    def find_next(self, cell: Cell, /) -> Cell | None: ...
    def distance_at(self, cell: Cell, /) -> Number | None: ...
    def find_path(self, cell: Cell, /) -> tuple[Array, Number] | None: ...
    def find_farthest(self) -> tuple[Cell, Number] | None: ...
    def draw(
        self, layer: str, longest_side: int, plane: int | None, /
    ) -> tuple[Array, tuple[float, float]]: ...
    def save(self, path: str, layer: str, path_cells: Array, names: list[str], /) -> None: ...
    def encode_png(self) -> bytes: ...
    def format_text(self, layer: str, /) -> str: ...

def make_window_grid(options: GridOptions, origin: Cell, grid_shape: Cell, /) -> Grid: ...
def read(
    path: str,
    options: GridOptions,
    format: str,
    directed: bool | None,
    weight: str,
    band: int,
    reclass: list[tuple[float, float]] | str,
    speed: str,
    time_unit: str,
    unknown: str,
    radius: float,
    /,
) -> Graph | tuple[Grid, list[str], Array, Array, Array]: ...
def find_sites(
    grid: Grid,
    points_or_path: Array | str,
    crs: str,
    snap: float | None,
    on_wall: str,
    id: str,
    layer: str,
    /,
) -> tuple[Array, Array | None, list[str], list[str]]: ...
def save_path(space: Space, cells: Array, cost: Number, path: str, /) -> None: ...
def compute_spacing(
    georeference: tuple[Sequence[float], str], rows: int, /
) -> tuple[list[float], list[float], list[float]]: ...
def cross(weight: Number, ndim: int, /) -> list[tuple[Cell, Number]]: ...
def box(radius: int, weight: Number, ndim: int, /) -> list[tuple[Cell, Number]]: ...
def make_search_options(
    labels: Array | None,
    start: Number | Array,
    limit: Number | None,
    before: Array | None,
    reverse: bool,
    on_wall: str,
    dtype: str | None,
    method: str,
    threads: int,
    progress: Progress | None,
    /,
) -> SearchOptions: ...
def search(space: Space, sources: Cell | Array | None, options: SearchOptions, /) -> Field: ...
def route(
    space: Space, sources: Cell | Array | None, goals: Cell | Array | None, on_wall: str, /
) -> tuple[Array, Number] | None: ...
def tables(
    space: Space,
    sources: Cell | Array | None,
    targets: Cell | Array | None,
    reverse: bool,
    dtype: str | None,
    threads: int,
    progress: Progress | None,
    /,
) -> Array: ...
def escape(
    space: Space,
    origin: Cell | Array | None,
    hazards: Cell | Array | None,
    before: Array | None,
    exits: Cell | Array | None,
    threads: int,
    /,
) -> tuple[Array, Number] | None: ...
def last_departure(
    space: Space,
    exits: Cell | Array | None,
    before: Array | None,
    hazards: Cell | Array | None,
    threads: int,
    /,
) -> Field: ...
def export_grid(grid: Grid, /) -> dict[str, Any]: ...
def export_graph(graph: Graph, /) -> dict[str, Any]: ...
def export_field(field: Field, /) -> dict[str, Any]: ...
def export_live_field(field: LiveField, /) -> dict[str, Any]: ...
def get_field_grid(field: Field, /) -> Grid: ...
def set_metadata(options: GridOptions, metadata: _Metadata, /) -> None: ...
def restore_graph(
    offsets: Array,
    heads: Array,
    weights: Array | None,
    directed: bool,
    ids: Array | list[bytes] | None,
    metadata: _Metadata,
    /,
) -> Graph: ...
def restore_field(
    space: Space,
    sources: _Sources,
    distances: Array,
    lower_bounds: Array | None,
    dtype: str,
    reverse: bool,
    method: str,
    /,
) -> Field: ...
def restore_live_field(
    grid: GridOptions,
    sources: _Sources,
    numbers: Array,
    next_number: int,
    options: SearchOptions,
    /,
) -> LiveField: ...
def sample_color_scale(count: int, /) -> list[tuple[int, int, int]]: ...
def vector_target() -> str: ...
def vector_targets() -> list[str]: ...
