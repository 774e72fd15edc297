"""Graphs from arrays, matrices and files."""

from pathlib import Path

import brushfire as bf
import numpy as np
import pytest
from scipy import io, sparse
from scipy.sparse import csgraph

WEIGHTS = {
    "bfs": lambda random, n: np.full(n, 2.5),
    "zero-one": lambda random, n: random.integers(0, 2, n) * 3.0,
    "buckets": lambda random, n: random.random(n) * 1e-12,
}


def to_float_distances(field):
    return np.where(field.reached, field.distance, np.inf)


@pytest.mark.parametrize("method", WEIGHTS)
@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("layout", ["csr", "csc", "coo"])
def test_equals_scipy(method, directed, layout):
    random = np.random.default_rng(1)
    endpoints = np.divmod(random.choice(500 * 500, 1500, replace=False), 500)
    matrix = sparse.coo_array((WEIGHTS[method](random, 1500), endpoints), (500, 500)).asformat(
        layout
    )
    field = bf.search(bf.Graph.from_scipy(matrix, directed=directed), [7, 3, 90])
    expected = csgraph.dijkstra(matrix, directed, [7, 3, 90], min_only=True)
    assert field.method == method
    assert np.array_equal(field.distance, expected)


def test_duplicate_entries_are_summed_without_modifying_the_matrix():
    matrix = sparse.csr_array(([1, 2, 0], [1, 1, 2], [0, 2, 3, 3]), (3, 3))
    assert bf.search(bf.Graph.from_scipy(matrix), 0).distance.tolist() == [0, 3, 3]
    assert matrix.nnz == 3


def test_graph_field_accessors():
    weights = np.ma.array([4, 1, 1, 9, 1], mask=[0, 0, 0, 0, 1])
    graph = bf.Graph([0, 0, 2, 1, 0], [1, 2, 1, 3, 4], weights)
    field = bf.search(graph, 0)
    assert (graph.nodes, graph.edges, field.farthest()) == (5, 4, (3, 11))
    assert field.path(3).cells.tolist() == [0, 2, 1, 3]
    assert field.parent.tolist() == [-1, 2, 0, 1, -1]
    assert (field.next(1), field.path(4), field.distance_at(4)) == (2, None, None)
    assert bf.search(graph, (3, 2), reverse=True).nearest.tolist() == [1, 0, 1, 0, -1]
    assert bf.search(graph, labels=[0, 7, 0, 0, 8]).nearest.tolist() == [0, 7, 0, 7, 8]
    assert not bf.search(graph, []).reached.any()
    with pytest.raises(TypeError, match="needs a grid"):
        _ = field.flow


def test_a_negative_cycle_is_named_by_the_files_ids(working_directory):
    Path("rates.csv").write_text("from,to,cost\nusd,eur,1\neur,yen,-3\nyen,usd,1\ngold,tin,-1\n")
    graph = bf.read("rates.csv")
    assert bf.search(graph, "gold").distance_at("tin") == -1
    with pytest.raises(bf.NegativeCycleError, match="usd -> eur -> yen -> usd") as caught:
        bf.search(graph, "eur")
    assert caught.value.cycle == ["usd", "eur", "yen"]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: bf.Graph([0, -1], [1, 1]), ValueError, r"tails\[1\] is -1"),
        (lambda: bf.Graph([0], [5], nodes=3), ValueError, r"heads\[0\] is 5"),
        (lambda: bf.Graph([0.5], [1]), TypeError, "tails must be integers"),
        (lambda: bf.Graph([0], [1], [1, 2]), ValueError, "weights has 2"),
        (lambda: bf.Graph([0], [1], nodes=10**12), MemoryError, "limit"),
        (lambda: bf.Graph([0], [10**12]), (ValueError, MemoryError), "1000000000000"),
        (lambda: bf.Graph.from_scipy(np.eye(2)), TypeError, "sparse"),
        (lambda: bf.search(bf.Graph([0], [1]), 2), ValueError, "no node 2"),
        (lambda: bf.search(bf.Graph([0], [1]), [-1]), ValueError, "node -1"),
        (lambda: bf.search(bf.Graph([0], [1]), [0.5]), TypeError, "sources"),
        (lambda: bf.escape(bf.Graph([0], [1]), 0), ValueError, "exits"),
    ],
)
def test_errors(call, error, message):
    with pytest.raises(error, match=message):
        call()


EDGE_LIST_DIALECTS = {
    "plain.wel": "10 20 1.5\n20 40 2\n10 40 9\n",
    "snap.txt": "# Directed graph\n# FromNodeId\tToNodeId\n10\t20\t1.5\n20 40\t2\n\n10\t40\t9",
    "excel.csv": "\ufeffRoads;;\r\n;;\r\nTO;From;Weight\r\n20;10;1,5\r\n40;20;2\r\n40;10;9\r\n",
    "pandas.csv": ",source,target,length (km),name\n0,10.0,20.0,1.5,a\n1,20,40,2,\n2,10,40,9,c\n",
    "other.edges": "My roads\nu,v,w\n10,20,1.5\n20,40,2\n10,40,9\n",
}


@pytest.mark.parametrize("name", EDGE_LIST_DIALECTS)
def test_edge_list_dialects(name, cli):
    Path(name).write_bytes(EDGE_LIST_DIALECTS[name].encode())
    graph = bf.read(name)
    field = bf.search(graph, 10)
    assert (graph.ids.tolist(), field.distance.tolist()) == ([10, 20, 40], [0, 1.5, 3.5])
    assert (field.path(40).cells.tolist(), graph.index(40)) == ([10, 20, 40], 2)
    assert cli("distance", name, "--from", 10) == "10 0\n20 1.5\n40 3.5\n"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.gr", "p sp 1000000000000 1\na 1 2 3\n", "a.gr:1: the header declares"),
        ("a.gr", "p sp 2 2\na 1 2 3\n", "a.gr:1: the header declares 2"),
        ("a.gr", "p sp 2 1\nc fine\na 1 3 3\n", "a.gr:3: expected a node from 1 to 2"),
        ("a.mtx", "%%MatrixMarket matrix array real general\n1 1\n1\n", "coordinate"),
        ("a.mtx", "%%MatrixMarket matrix coordinate real general\n2 3 0\n", "square"),
        ("a.el", "1 2\n3\n4 5\n", "a.el:2: expected two nodes"),
        ("a.wel", "1 2 3\n2 3 x\n", "a.wel:2: expected a weight, not 'x'"),
        ("a.wel", "1 2 x\n2 3 4\n", "a.wel:1: expected a weight, not 'x'"),
        ("a.csv", "source,target,year\n1,2,1999\n", "whether 'year' holds the weights"),
        ("a.txt", "1 2 3\n", "--format edges"),
    ],
)
def test_malformed_files(name, text, message, cli):
    Path(name).write_text(text)
    assert message in cli("distance", name, "--from", 1, code=2 if "--" in message else 1)


def test_node_names_are_escaped_in_csv(cli):
    Path("in.csv").write_text('source,target\n"Smith, J",=1+1\n=1+1,007\n"a ""b""",007\n')
    Path("from.txt").write_text('node\n"Smith, J"\n')
    cli("distance", "in.csv", "--from-file", "from.txt", "-o", "d.csv", "--direction", "p.csv")
    assert Path("d.csv").read_text().splitlines() == [
        "node,distance",
        '"Smith, J",0',
        '"\'=1+1",1',
        "007,2",
        '"a ""b""",inf',
    ]
    assert Path("p.csv").read_text().splitlines()[3] == '007,"\'=1+1"'
    # A saved field serves as deadlines.
    assert "no way out" in cli(
        "escape", "in.csv", "--from", "=1+1", "--exit", "=1+1", "--hazard", "=1+1"
    )
    assert "007" in cli("escape", "in.csv", "--from", "=1+1", "--exit", "007", "--before", "d.csv")


def test_public_graphs(data):
    rome = data / "graphs/rome99.gr"
    arcs = np.array(
        [line.split()[1:] for line in rome.read_text().splitlines() if line[:1] == "a"], int
    )
    min_weights = {(u - 1, v - 1): w for u, v, w in arcs[np.argsort(-arcs[:, 2])]}
    matrix = sparse.coo_array((list(min_weights.values()), np.transpose(list(min_weights))))
    assert np.array_equal(
        to_float_distances(bf.search(bf.read(rome), 1)), csgraph.dijkstra(matrix, indices=0)
    )

    karate = data / "graphs/karate.mtx"
    assert np.array_equal(
        bf.search(bf.read(karate), 34).distance,
        csgraph.dijkstra(io.mmread(karate, spmatrix=False), indices=33),
    )
    internet = bf.read(data / "graphs/as20graph.txt")
    assert internet.nodes == 6474 and bf.search(internet, 701).reached.all()
    gap = [
        bf.search(bf.read(data / "graphs/gap" / name), first).distance
        for name, first in [("4.gr", 1), ("4.wel", 0)]
    ]
    assert np.array_equal(np.delete(gap[0], 5), gap[1])  # No edge names node 5.


@pytest.mark.parametrize(
    "text",
    [
        "1 2 5 # ferry, daily\n2 3 1\n1 3 100 # road\n",
        "from,to,cost\n#2 Dock,3,1\n1,#2 Dock,5\n1,3,100\n",
        "#2,3,1\n1,#2,5\n1,3,100\n",
        "#from\tto\tcost\n#2\t3\t1\n1\t#2\t5\n1\t3\t100\n",
        "1,2,5 # ferry\n#1,3,1\n#made by me, 2020\n2,3,1\n",
        '# separator is ","\n1,2,5\n"2",3,1\n',
        'from, to, cost, note\n1, 2, 5, "x"\n2, 3, 1, "y"\n',
        'from,to,cost,note\r1,2,5,"x\n1,3,0,""y"""\r2,3,1,\r',
        "Source,Target,Type,Weight\n2,1,Undirected,5\n3,2,Undirected,1\n",
        "Source,Target,Type,Weight\n3,1,Directed,1\n1,2,Directed,5\n3,2,Undirected,1\n",
    ],
)
def test_comments_and_quotes_preserve_every_edge(cli, text):
    endpoints = ("--from", 1, "--to", 3)
    assert cli("route", "-", "--format", "edges", *endpoints, stdin=text).startswith("cost 6,")
