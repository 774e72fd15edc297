"""Graph files as other programs write them."""

import gzip
from pathlib import Path

import brushfire as bf
import numpy as np
import pytest
from conftest import raises_error
from scipy import io, sparse
from scipy.sparse import csgraph

pytestmark = pytest.mark.usefixtures("working_directory")


def read_text(text, name="network", **options):
    Path(name).write_bytes(text.encode())
    return bf.read(name, **options)


def compute_distances(graph, first, second):
    """Returns the distances from `first` to `second`, and back."""
    return bf.search(graph, first).distance_at(second), bf.search(graph, second).distance_at(first)


def make_graphml(body, keys='<key id="d0" for="edge" attr.name="weight"/>', direction="directed"):
    return (
        '<?xml version="1.0"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
        f'{keys}\n<graph edgedefault="{direction}">\n{body}\n</graph></graphml>\n'
    )


def make_edge(source, target, attributes="", **values):
    data = "".join(f'<data key="{key}">{value}</data>' for key, value in values.items())
    return f'<edge source="{source}" target="{target}" {attributes}>{data}</edge>'


OSMNX = (
    "u,v,key,osmid,name,oneway,lanes,length,geometry\n"
    '1,2,0,77,"Elm; north",False,2,5.0,"LINESTRING (0 0, 1 1)"\n2,3,0,"[78, 79]",,True,,1.0,\n'
)
TNTP = (
    "<NUMBER OF ZONES> 1\n<FIRST THRU NODE> 1\n<NUMBER OF LINKS> 2\n<END OF METADATA>\n\n"
    "~ \tInit node \tTerm node \tCapacity \tLength \tFree Flow Time \t;\n"
    "\t1\t2\t900\t5\t2\t0.15\t4\t0\t0\t1\t;\n\t2\t3\t900\t1\t2\t0.15\t4\t0\t0\t1\t;\n"
)
ONE_WAY, TWO_WAY = (6, None), (6, 6)
EDGES = {"format": "edges"}


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("% sym unweighted\n% 2 3 3\n1 2\n2 3\n", {}, (2, 2)),
        ("% sym unweighted\n1 2\n2 3\n", {"directed": True}, (2, 2)),
        ("% asym positive\n1\t2 9 1100000000 \n2 3 4 1100000001\n", {}, (2, None)),
        ("% asym posweighted\n1 2 5 1100000000\n2 3 1 1100000001\n", {}, ONE_WAY),
        ("1 2 {}\n2 3 {}\n", {}, (2, None)),
        ("1 2 {'name': \"a, {b's}\", 'weight': np.float64(5.0)}\n2 3 {}\n", {}, ONE_WAY),
        ("1,2,{'length': 5, 'osmid': [7, 8]}\n2,3,{'osmid': 9, 'length': 1}\n", {}, ONE_WAY),
        ("1 2 {'weight': 9, 't': 5}\n2 3 {'t': 1}\n", {"weight": "t", "directed": False}, TWO_WAY),
        (OSMNX, {}, ONE_WAY),
        (OSMNX, {"weight": "none"}, (2, None)),
        (TNTP, {"weight": "length"}, ONE_WAY),
        (TNTP, {"weight": "free_flow_time"}, (4, None)),
        (TNTP.replace("NODE> 1", "NODE> 2"), {"weight": "length", **EDGES}, ONE_WAY),
        ("LINK,A,B,cost\n3,1,2,5\n1,2,3,1\n", EDGES, ONE_WAY),
        ("link_id,init_node,term_node,cost\n3,1,2,5\n1,2,3,1\n", {}, ONE_WAY),
        ("a,b,start,end,from_node,to_node,cost\n7,8,9,9,1,2,5\n7,8,9,9,2,3,1\n", {}, ONE_WAY),
        ("id,here,there,cost\n3,1,2,5\n1,2,3,1\n", EDGES, ONE_WAY),
        ("here,there,span,note\n1,2,5,\n2,3,1,\n", {"weight": "span", **EDGES}, ONE_WAY),
        ("from_node_id,to_node_id,directed,length,lanes\n1,2,0,5,2\n2,3,false,1,2\n", {}, TWO_WAY),
        ("from,to,oneway,km\n1,2,no,5\n2,3,yes,1\n", {}, ONE_WAY),
        ("id,source,target,cost,reverse_cost\n1,1,2,5,-1\n2,3,2,7,1\n", {}, ONE_WAY),
        ("# weight,source,target\n5,1,2\n1,2,3\n", {}, ONE_WAY),
        ("source\ttarget\tlanes\tcost\n1\t2\t\t5\n2\t3\t2\t1\n", {}, ONE_WAY),
        ("source,target,cost,tags\n1,2,5,{}\n2,3,1,{}\n", {}, ONE_WAY),
        ("%MatrixMarket matrix coordinate pattern symmetric \n3 3 2\n2 1\n3 2\n", {}, (2, 2)),
        (make_graphml(make_edge(1, 2, d0=5) + make_edge(2, 3)), {}, ONE_WAY),
        (make_graphml(make_edge(2, 1, 'directed="false"', d0=5) + make_edge(2, 3)), {}, ONE_WAY),
        (
            make_graphml(make_edge(1, 2, d0=5) + make_edge(3, 2), direction="undirected"),
            {},
            TWO_WAY,
        ),
        (
            make_graphml(
                make_edge(1, 2, a=2, b=77) + make_edge(2, 3, b=78),
                '<key id="a" for="edge" attr.name="length" attr.type="string">'
                '<default>4</default></key><key id="b" for="edge" attr.name="osmid"/>',
            ),
            {},
            ONE_WAY,
        ),
    ],
)
def test_graph_dialects(text, options, expected):
    assert compute_distances(read_text(text, **options), 1, 3) == expected
    Path("network.gz").write_bytes(gzip.compress(text.encode()))
    assert compute_distances(bf.read("network.gz", **options), 1, 3) == expected


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("% asym dynamic\n1 2 +1 7\n1 2 -1 8\n", {}, "dynamic KONECT network"),
        ("1 2 {'length': 5}\n2 3 {}\n", {}, "network:2: the edge has no attribute 'length'"),
        ("1 2 {'year': 1999}\n", {}, "whether 'year' holds the weights"),
        ("u,v,length,travel_time\n1,2,5,6\n", {}, "'length' or 'travel_time'"),
        (TNTP, {}, "'length' or 'free_flow_time'"),
        (TNTP.replace("NODE> 1", "NODE> 2"), {}, "network:2: the network forbids paths"),
        ("LINK,A,B,cost\n3,1,2,5\n1,2,3,1\n", {}, "format='edges'"),
        ("road,here,there,cost\n3,1,2,5\n1,2,3,1\n", EDGES, "name them source and target"),
        ("source,target\n1,2\n#REF!,3\n", {}, "network:3: expected a node"),
        ("from;to;cost\n1;2;1,5\n2;3;1.200\n", {}, "network:3: '1.200' is ambiguous"),
        ("ant bee\n#cat bee\n", EDGES, "network:2: '#cat' may be a node or a comment"),
        (make_graphml("<node id='1'>"), {}, "network:6: the GraphML file is malformed"),
        (make_graphml(make_edge(1, 2, d0="x")), {}, "network:5: expected a number"),
        (make_graphml("<hyperedge/>"), {}, "hyperedges are not supported"),
        ("%%MatrixMarket matrix array real general\n2 2\n0\n1\n", EDGES, "fewer entries"),
    ],
)
def test_ambiguous_and_malformed_graphs_are_rejected(text, options, message):
    with raises_error(ValueError, message):
        read_text(text, **options)


@pytest.mark.parametrize(
    ("text", "ids", "edge_count"),
    [
        ("#made by hand\nant #tag\n#tag bee\n# a comment\n", ["ant", "#tag", "bee"], 2),
        ("ant bee\n#bee ant\n", ["ant", "bee"], 1),
        ("node1 node2\nnode2 node3\n", ["node1", "node2", "node3"], 2),
        ("from,to\nant,to\n", ["ant", "to"], 1),
        ("u,v\n1,2\nu,v\n2,3\n", [1, 2, 3], 2),
        ("99999 1e+05\n", [99999, 100000], 1),
        ("a b\nc d\n", ["a", "b", "c", "d"], 2),
        ("(0, 0) (0, 1) {}\n", ["(0, 0)", "(0, 1)"], 1),
        ("% bip unweighted\n1 1\n3 1\n", ["L1", "L3", "R1"], 2),
        (make_graphml('<node id="9"/>' + make_edge(7, 2)), [2, 7, 9], 1),
        (make_graphml('<node id="a&amp;b"><graph><node id="c"/></graph></node>'), ["a&b", "c"], 0),
    ],
)
def test_node_ids(text, ids, edge_count):
    graph = read_text(text, "network.edges")
    assert (list(graph.ids), graph.edges) == (ids, edge_count)


@pytest.mark.parametrize("layout", [sparse.coo_array, np.asarray])
@pytest.mark.parametrize(
    "matrix",
    [
        np.array([[0, 2, 9], [2, 0, 3], [9, 3, 0.0]]),
        np.array([[0, 2, 0], [1, 0, 3], [7, 0, 0]], np.uint32),
        np.array([[0, 2, 0], [-2, 0, 3], [0, -3, 0]]),
    ],
    ids=["symmetric", "unsigned", "skew-symmetric"],
)
def test_matrix_market_equals_scipy(matrix, layout):
    io.mmwrite("graph.mtx", layout(matrix))
    graph = bf.read("graph.mtx", directed=True, format="edges")
    expected = csgraph.bellman_ford(sparse.csr_array(matrix))
    assert [bf.search(graph, node).distance.tolist() for node in (1, 2, 3)] == expected.tolist()


@pytest.mark.parametrize(
    "table", ["value,node\n5,1\n9,2\n", "id,node,note,value\n2,1,a; b,5\n1,2,,9\n", "1 5\n2 9\n"]
)
def test_node_values_are_found_by_column_name(table, cli):
    Path("graph.el").write_text("1 2\n")
    Path("start.csv").write_text(table)
    assert cli("distance", "graph.el", "--from", 1, "--start", "start.csv") == "1 5\n2 6\n"
