"""Compares graph searches with SciPy, igraph, NetworKit and rustworkx."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import brushfire as bf
import numpy as np
from harness import Array, Implementations, Settings, Table, are_distances_equal, find_data_files
from scipy import sparse
from scipy.sparse import csgraph


def generate_roads(edge_count: int, random: np.random.Generator) -> Array:
    side = int((edge_count / 2.8) ** 0.5)
    nodes = np.arange(side * side).reshape(side, side)
    endpoints = np.hstack(
        [[nodes[:, :-1].ravel(), nodes[:, 1:].ravel()], [nodes[:-1].ravel(), nodes[1:].ravel()]]
    )
    endpoints = endpoints[:, random.random(endpoints.shape[1]) < 0.7]
    return np.hstack([endpoints, endpoints[::-1]])


def generate_uniform(edge_count: int, random: np.random.Generator) -> Array:
    return random.integers(0, edge_count // 8, (2, edge_count))


def generate_power_law(edge_count: int, random: np.random.Generator) -> Array:
    node_count = edge_count // 12
    endpoints = random.permutation(node_count)[
        (random.random((2, edge_count // 2)) ** 3 * node_count).astype(int)
    ]
    return np.hstack([endpoints, endpoints[::-1]])


def generate_patterns(settings: Settings) -> Iterator[tuple[str, sparse.csr_array]]:
    generators: dict[str, Callable[[], Array]] = {
        f"{generate.__name__.removeprefix('generate_')} 1e{power}": partial(
            generate, 10**power, settings.random
        )
        for generate in (generate_roads, generate_uniform, generate_power_law)
        for power in range(4, 8)
    }
    for path in find_data_files("graphs/*.*"):
        lines = [line.removeprefix("a ").split() for line in path.read_text().splitlines()]
        pairs = np.array([fields[:2] for fields in lines if fields and fields[0].isdigit()], int)
        generators[path.name] = partial(np.transpose, np.unique(pairs, return_inverse=True)[1])
    for name, generate in generators.items():
        if settings.filter in name:
            endpoints = generate().astype(np.int32)
            node_count = endpoints.max() + 1
            yield (
                name,
                sparse.csr_array(
                    (np.ones(endpoints.shape[1]), tuple(endpoints)), (node_count, node_count)
                ),
            )


def assign_weights(
    kind: str, pattern: sparse.csr_array, random: np.random.Generator
) -> sparse.csr_array:
    count = pattern.nnz
    low, high = {"0-1": (0, 1), "unit": (1, 1)}.get(kind, (1, 100))
    weights = (
        random.random(count) if kind == "real" else random.integers(low, high + 1, count) * 1.0
    )
    if kind == "negative":
        potentials = random.integers(0, 64, pattern.shape[0])
        weights += potentials[pattern.indices] - np.repeat(potentials, np.diff(pattern.indptr))
    return sparse.csr_array((weights, pattern.indices, pattern.indptr), pattern.shape)


def make_peer_searches(kind: str, matrix: sparse.csr_array) -> dict[str, Callable[[int], Any]]:
    """Returns one function per peer, which takes a source and returns the peer's result type."""
    import igraph
    import networkit
    import rustworkx

    if kind == "negative":
        return {"SciPy": lambda source: csgraph.bellman_ford(matrix, indices=source)}
    peers: dict[str, Callable[[int], Any]] = {
        "SciPy": lambda source: csgraph.dijkstra(matrix, indices=source, min_only=True)
    }
    if kind == "0-1":
        return peers
    edges, node_count, is_weighted = matrix.tocoo(), matrix.shape[0], kind != "unit"
    tails, heads = edges.row.astype(np.uint64), edges.col.astype(np.uint64)

    igraph_graph = igraph.Graph(node_count, np.transpose([edges.row, edges.col]), directed=True)
    weights = edges.data.tolist() if is_weighted else None
    peers["igraph"] = lambda source: igraph_graph.distances(source, weights=weights, mode="out")[0]

    networkit.setNumberOfThreads(1)
    networkit_graph = networkit.Graph(node_count, weighted=is_weighted, directed=True)
    networkit_graph.addEdges((edges.data, (tails, heads)))
    method = networkit.distance.Dijkstra if is_weighted else networkit.distance.BFS
    peers["NetworKit"] = lambda source: method(networkit_graph, source, storePaths=False).run()

    rustworkx_graph = rustworkx.PyDiGraph()
    rustworkx_graph.add_nodes_from(range(node_count))
    rustworkx_graph.add_edges_from(
        list(zip(tails.tolist(), heads.tolist(), edges.data.tolist(), strict=True))
    )
    peers["rustworkx"] = lambda source: (
        rustworkx.dijkstra_shortest_path_lengths(rustworkx_graph, source, float)
        if is_weighted
        else rustworkx.bfs_layers(rustworkx_graph, [source])
    )
    return peers


def results_agree(peer: str, actual: Array, peer_result: Any) -> bool:
    if peer == "rustworkx":
        peer_distances = (
            [(node, level) for level, nodes in enumerate(peer_result) for node in nodes]
            if isinstance(peer_result, list)
            else list(peer_result.items())
        )
        return np.isfinite(actual).sum() - len(peer_distances) in (0, 1) and all(
            actual[node] == value for node, value in peer_distances[::97]
        )
    return are_distances_equal(
        actual, np.array(peer_result.getDistances() if peer == "NetworKit" else peer_result)
    )


def bind_random_source(
    matrix: sparse.csr_array, calls: dict[str, Callable[[int], Any]], random: np.random.Generator
) -> Implementations:
    source = int(random.choice(matrix.indices))
    return {name: partial(call, source) for name, call in calls.items()}


def compute_distances(graph: bf.Graph, source: int) -> Array:
    return bf.search(graph, source, threads=1).distance


def run_graphs_suite(settings: Settings) -> None:
    for kind, target in [("0-1", 5), ("unit", 2), ("1 to 100", 2), ("real", 2), ("negative", 2)]:
        table = Table(f"{kind} weights", settings, target)
        for name, pattern in generate_patterns(settings):
            # SciPy's Bellman-Ford always takes O(V E) time, which is hours on the larger graphs.
            if kind != "negative" or pattern.nnz < 110_000:
                matrix = assign_weights(kind, pattern, settings.random)
                calls = {
                    "brushfire": partial(compute_distances, bf.Graph.from_scipy(matrix))
                } | make_peer_searches(kind, matrix)
                table.measure_case(
                    name, partial(bind_random_source, matrix, calls, settings.random), results_agree
                )
        table.print_summary()


def run_from_scipy_suite(settings: Settings) -> None:
    table = Table("conversion included", settings, min_target=1)
    for name, pattern in generate_patterns(settings):
        for kind in ("unit", "0-1", "real"):
            matrix = assign_weights(kind, pattern, settings.random)
            calls = {
                "brushfire": lambda source, m=matrix: compute_distances(
                    bf.Graph.from_scipy(m), source
                )
            } | make_peer_searches("0-1", matrix)
            table.measure_case(
                f"{name}, {kind}", partial(bind_random_source, matrix, calls, settings.random)
            )
    table.print_summary()
