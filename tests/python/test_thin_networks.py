"""With `corners` omitted, thin networks raise an error, and other grids do not."""

import pickle

import brushfire as bf
import numpy as np
import pytest
from conftest import raises_error
from PIL import Image


def expect_error():
    return raises_error(
        ValueError, "corners='cut'", "corners='sealed'", code="invalid_value", argument="corners"
    )


def draw_line(mask, start, end):
    point_count = np.abs(np.subtract(end, start)).max() + 1
    mask[tuple(np.rint(np.linspace(start, end, point_count)).astype(int).T)] = True


def generate_tree(shape, branch_count, seed):
    """Returns a connected network of straight lines that are one cell wide."""
    random = np.random.default_rng(seed)
    mask = np.zeros(shape, bool)
    nodes = random.integers(0, shape, (branch_count + 1, len(shape)))
    for index in range(1, len(nodes)):
        parent = np.linalg.norm(nodes[:index] - nodes[index], axis=1).argmin()
        draw_line(mask, nodes[parent], nodes[index])
    return mask


def generate_maze(side, pitch, seed):
    """Returns a binary-tree maze with corridors of width 1 and walls of width `pitch - 1`."""
    random = np.random.default_rng(seed)
    mask = np.zeros((side, side), bool)
    for row, column in np.ndindex(side // pitch, side // pitch):
        start = np.array([row, column]) * pitch
        axis = 1 if row == 0 else 0 if column == 0 else random.integers(2)
        draw_line(mask, start, np.maximum(start - pitch * np.eye(2, dtype=int)[axis], 0))
    return mask


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("shape", "branch_count"),
    [
        ((16, 16), 5),
        ((64, 200), 30),
        ((128, 128), 1000),
        ((1500, 1500), 3),
        ((1500, 1500), 2000),
        ((8, 8, 8), 4),
        ((1, 60, 60), 20),
        ((90, 100, 110), 100),
    ],
)
def test_a_thin_network_requires_corners(shape, branch_count, seed):
    network = generate_tree(shape, branch_count, seed)
    with expect_error():
        bf.Grid(network, spacing=1)
    grid = bf.Grid(network, spacing=1, corners="cut")
    assert np.array_equal(bf.search(grid, np.argwhere(network)[:1]).reached, network)


@pytest.mark.parametrize(
    "arrays",
    [
        {"passable": np.eye(8)},
        {"passable": np.eye(20)[::-1], "cost": np.ones((20, 20))},
        {"cost": np.where(np.eye(20), 0.5, np.nan)},
        {"cost": np.where(np.eye(20), 0.5, np.inf).astype(np.float32)},
        {"cost": np.ma.masked_equal(np.eye(20, dtype=int) * 1000, 0)},
        {"regions": np.diag(np.arange(20) // 5 + 1)},
    ],
)
@pytest.mark.parametrize("moves", [8, 16])
def test_every_kind_of_wall_counts(arrays, moves):
    with expect_error():
        bf.Grid(**arrays, moves=moves)


def test_one_diagonal_contact_between_two_roads_is_enough():
    roads = np.zeros((50, 1000), bool)
    roads[20, :500] = roads[21, 500:] = True
    with expect_error():
        bf.Grid(roads, moves=8)
    # These connect the roads without the diagonal move.
    bf.Grid(roads, moves=8, links=[((20, 0), (21, 999), 1)])
    roads[20:22, 0] = True
    bf.Grid(roads, moves=8, wrap=True)


def test_a_street_grid_with_wide_roads_and_a_diagonal_road():
    roads = np.zeros((200, 200), bool)
    roads[::10] = roads[:, ::10] = roads[100:104] = roads[:, 50:54] = True
    bf.Grid(roads, moves=8)
    draw_line(roads, (0, 3), (120, 190))
    with expect_error():
        bf.Grid(roads, moves=8)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"moves": "hex"},
        {"moves": bf.box(1, 1)},
        *({"moves": 8, "corners": corners} for corners in ("sealed", "clear", "cut")),
    ],
)
def test_only_default_sealed_diagonals_raise(options):
    grid = bf.Grid(np.eye(20), **options)
    assert pickle.loads(pickle.dumps(grid)).moves == grid.moves


def test_contacts_that_no_move_uses_are_ignored():
    space_diagonal = np.eye(10)[:, :, np.newaxis] * np.eye(10)
    bf.Grid(space_diagonal, moves=18)
    with expect_error():
        bf.Grid(space_diagonal, moves=26)
    bf.Grid(regions=np.diag(np.arange(20) + 1), moves=8)


@pytest.mark.parametrize("obstacle_fraction", [0.1, 0.3, 0.45, 0.5])
def test_random_obstacles_do_not_raise(obstacle_fraction):
    random = np.random.default_rng(0)
    shapes = [(side, side) for side in range(1, 20)] + [(2, 40), (3, 300), (4, 4, 4), (2, 9, 9)]
    for shape in shapes * 100 + [(64, 64), (65, 65), (500, 500), (40, 40, 40)] * 5:
        bf.Grid(random.random(shape) >= obstacle_fraction, spacing=1)


@pytest.mark.parametrize("seed", range(5))
def test_terrain_and_mazes_do_not_raise(seed):
    random = np.random.default_rng(seed)
    terrain = ~generate_tree((150, 150), 60, seed)
    for passable in [
        terrain,
        random.random((150, 150)) >= 0.5,
        *(generate_maze(120, pitch, seed) for pitch in (2, 3, 6)),
    ]:
        bf.Grid(passable, moves=8)
        # An island in a raster that is mostly nodata.
        bf.Grid(np.pad(passable, 200), moves=8)
    bf.Grid(np.zeros((100, 100)), moves=8)


def test_game_maps_do_not_raise(data):
    for path in (data / "movingai").glob("*.map"):
        bf.Grid(bf.read(path).passable, moves=8)


def test_a_live_field_may_become_a_thin_network():
    field = bf.LiveField(bf.Grid(np.ones((20, 20)), moves=8), (0, 0))
    field.set_passable(~np.eye(20, dtype=bool), False)
    for copy in (field, field.snapshot()):
        assert pickle.loads(pickle.dumps(copy)).reached.sum() == 1


def test_radius_may_leave_a_thin_network(working_directory):
    rows, columns = np.indices((40, 40))
    np.save("corridor.npy", abs(rows - columns) <= 1)
    grid = bf.read("corridor.npy", moves=8, radius=1)
    assert np.array_equal(grid.passable, rows == columns)


def test_files_and_the_command_line(cli):
    network = generate_tree((40, 40), 8, 0)
    np.save("network.npy", network)
    Image.fromarray(network).save("network.png")
    source = ",".join(map(str, np.argwhere(network)[0]))
    for name in ("network.npy", "network.png"):
        with expect_error():
            bf.read(name, moves=8)
        assert np.array_equal(bf.read(name, moves=8, corners="cut").passable, network)
        message = cli("distance", name, "--from", source, "--moves", 8, code=1)
        assert "--corners cut" in message
        assert "--corners sealed" in message
        cli("distance", name, "--from", source, "--moves", 8, "--corners", "cut")
