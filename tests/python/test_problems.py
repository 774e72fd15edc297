"""`brushfire solve`, and the Python solutions of docs/problems.md, against brute force."""

import itertools
import json
import re

import numpy as np
import pytest
from conftest import ROOT

DOCUMENTATION = (ROOT / "docs/problems.md").read_text()
OFFSET_BY_MOVE = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
PROBLEM_BY_JUDGE_ID = {
    "atcoder_abc176_d": "wizard-in-maze",
    "atcoder_agc043_a": "range-flip",
    "leetcode_2290": "obstacle-removal",
    "leetcode_1368": "valid-path",
    "leetcode_994": "rotting-oranges",
    "leetcode_542": "zero-one-matrix",
    "leetcode_1162": "far-from-land",
}


@pytest.fixture(scope="module")
def documented_solutions():
    namespace = {}
    exec("\n".join(re.findall(r"^```py\n(.*?)^```", DOCUMENTATION, re.M | re.S)), namespace)
    return namespace


def format_contest_input(board, *cells):
    cell_lines = "".join(f"{row + 1} {column + 1}\n" for row, column in cells)
    return "{} {}\n".format(*board.shape) + cell_lines + "\n".join(map("".join, board)) + "\n"


def generate_boards(symbols, max_side=6, count=60):
    rng = np.random.default_rng(len(symbols))
    for _ in range(count):
        probabilities = rng.dirichlet([2] * len(symbols))
        yield rng.choice(symbols, rng.integers(1, max_side + 1, 2), p=probabilities), rng


def get_neighbors(cell, board, offsets=None):
    cells = (
        (cell[0] + row, cell[1] + column) for row, column in offsets or OFFSET_BY_MOVE.values()
    )
    return [(r, c) for r, c in cells if 0 <= r < board.shape[0] and 0 <= c < board.shape[1]]


def dilate_cells(cells, board, allowed, offsets=None):
    return cells | {n for cell in cells for n in get_neighbors(cell, board, offsets) if allowed[n]}


def compute_closure(cells, board, allowed, offsets=None):
    while (dilated := dilate_cells(cells, board, allowed, offsets)) != cells:
        cells = dilated
    return cells


def get_nonzero_cells(mask):
    return set(map(tuple, np.argwhere(mask).tolist()))


def get_last_cell(board):
    return board.shape[0] - 1, board.shape[1] - 1


def count_min_warps(maze, start, goal):
    cells, warp_offsets = {start}, list(itertools.product(range(-2, 3), repeat=2))
    for warps in range(maze.size):
        cells = compute_closure(cells, maze, maze == ".")
        if goal in cells:
            return warps
        cells = dilate_cells(cells, maze, maze == ".", warp_offsets)
    return -1


def count_min_flips(squares):
    """Breadth-first search over board states, with one edge per rectangle flip."""
    spans = [itertools.combinations(range(n + 1), 2) for n in squares.shape]
    rectangles = [
        frozenset(itertools.product(range(*a), range(*b))) for a, b in itertools.product(*spans)
    ]
    white_cell_sets = {frozenset(get_nonzero_cells(squares == "."))}
    for flips in itertools.count():
        for white in white_cell_sets:
            allowed = {cell: cell in white for cell in np.ndindex(squares.shape)}
            if get_last_cell(squares) in compute_closure(
                {(0, 0)} & white, squares, allowed, [(0, 1), (1, 0)]
            ):
                return flips
        white_cell_sets = {
            white ^ rectangle for white in white_cell_sets for rectangle in rectangles
        }


def count_min_removals(obstacles):
    cells, all_cells = {(0, 0)}, np.ones_like(obstacles)
    for removed in itertools.count():
        cells = compute_closure(cells, obstacles, obstacles == 0)
        if get_last_cell(obstacles) in cells:
            return removed
        cells = dilate_cells(cells, obstacles, all_cells)


def count_min_changes(signs):
    cells, all_cells = {(0, 0)}, np.ones_like(signs)
    for changed in itertools.count():
        visited = set()
        while new := cells - visited:
            visited |= new
            cells |= {
                n for c in new for n in get_neighbors(c, signs, [OFFSET_BY_MOVE[" RLDU"[signs[c]]]])
            }
        if get_last_cell(signs) in cells:
            return changed
        cells = dilate_cells(cells, signs, all_cells)


def count_rotting_minutes(oranges):
    rotten = get_nonzero_cells(oranges == 2)
    for minutes in range(oranges.size + 1):
        if rotten == get_nonzero_cells(oranges > 0):
            return minutes
        rotten = dilate_cells(rotten, oranges, oranges > 0)
    return -1


def compute_manhattan_distances(mask):
    cells = np.indices(mask.shape).transpose(1, 2, 0)[:, :, None]
    return np.abs(cells - np.argwhere(mask)).sum(axis=-1).min(axis=-1)


def compute_max_water_distance(land):
    return compute_manhattan_distances(land == 1).max() if 0 < land.sum() < land.size else -1


@pytest.mark.parametrize(
    ("problem", "symbols", "brute_force"),
    [
        ("obstacle-removal", [0, 1], count_min_removals),
        ("valid-path", [1, 2, 3, 4], count_min_changes),
        ("rotting-oranges", [0, 1, 2], count_rotting_minutes),
        (
            "zero-one-matrix",
            [0, 1],
            lambda matrix: compute_manhattan_distances(matrix == 0).tolist(),
        ),
        ("far-from-land", [0, 1], compute_max_water_distance),
    ],
)
def test_json_problems(cli, documented_solutions, problem, symbols, brute_force):
    for board, _ in [*generate_boards(symbols), *generate_boards(symbols, 36, 5)]:
        if problem == "zero-one-matrix":
            board[-1, 0] = 0
        expected = brute_force(board)
        assert json.loads(cli("solve", problem, stdin=str(board.tolist()))) == expected
        assert np.array_equal(documented_solutions[problem.replace("-", "_")](board), expected)


def test_wizard_in_maze(cli, documented_solutions):
    for maze, rng in [*generate_boards([".", "#"], 9), *generate_boards([".", "#"], 24, 10)]:
        start, goal = (tuple(rng.integers(maze.shape).tolist()) for _ in range(2))
        maze[start] = maze[goal] = "."
        expected = count_min_warps(maze, start, goal)
        assert (
            int(cli("solve", "wizard-in-maze", stdin=format_contest_input(maze, start, goal)))
            == expected
        )
        assert documented_solutions["wizard_in_maze"](maze, start, goal) == expected


def test_range_flip(cli, documented_solutions):
    for squares, _ in generate_boards([".", "#"], 3):
        expected = count_min_flips(squares)
        assert int(cli("solve", "range-flip", stdin=format_contest_input(squares))) == expected
        assert documented_solutions["range_flip"](squares) == expected


def test_monsters(cli, documented_solutions):
    for maze, rng in [
        *generate_boards([".", ".", "#"], 9, 120),
        *generate_boards([".", ".", "#"], 30, 20),
    ]:
        maze[tuple(rng.integers(maze.shape, size=(rng.integers(4), 2)).T)] = "M"
        start = tuple(n // 2 for n in maze.shape)
        maze[start] = "A"
        is_exit = lambda cell, maze=maze: len(get_neighbors(cell, maze)) < 4  # noqa: E731
        player, monster_cells = {start}, [get_nonzero_cells(maze == "M")]
        while player and not any(map(is_exit, player)) and len(monster_cells) <= maze.size:
            monster_cells.append(dilate_cells(monster_cells[-1], maze, maze != "#"))
            player = dilate_cells(player, maze, maze != "#") - monster_cells[-1]

        verdict, *path_lines = cli(
            "solve", "monsters", stdin=format_contest_input(maze)
        ).splitlines()
        assert (verdict == "YES") == any(map(is_exit, player))
        assert documented_solutions["monsters"](maze) == (path_lines[1] if path_lines else None)
        if path_lines:
            assert int(path_lines[0]) == len(path_lines[1]) == len(monster_cells) - 1
            cell = start
            for letter, occupied in zip(path_lines[1], monster_cells[1:], strict=True):
                (cell,) = get_neighbors(cell, maze, [OFFSET_BY_MOVE[letter]])
                assert maze[cell] != "#" and cell not in occupied
            assert is_exit(cell)


def test_the_judges_samples(cli, data):
    samples = sorted(data.glob("judges/*/*.in"))
    assert {sample.parent.name for sample in samples} == set(PROBLEM_BY_JUDGE_ID)
    for sample in samples:
        output = cli("solve", PROBLEM_BY_JUDGE_ID[sample.parent.name], sample)
        assert output.strip() == sample.with_suffix(".out").read_text().strip()


@pytest.mark.parametrize(
    ("problem", "judge_input", "output"),
    [
        ("wizard-in-maze", "5 5\n1 1\n5 5\n..#..\n.###.\n.#.#.\n.#...\n...#.\n", "0"),
        ("wizard-in-maze", "Sample\r\n1 3\r\n1 1 1 3\r\n\r\n. # . \r\n", "1"),
        ("monsters", "5 5\n#.M.#\n.....\n..A..\n.....\n#...#\n", "YES\n2\nLL"),
        ("monsters", "2 2\na.\n.m", "YES\n0\n"),
        ("monsters", "3 3\n#.M\n#A#\n###", "NO"),
        ("monsters", "3 4\n#.#M\n#A#.\n####", "YES\n1\nU"),
        ("rotting-oranges", "[[2,1,1],[1,1,0],[0,1,1]]", "4"),
        ("rotting-oranges", "\ufeffgrid = [\r\n  [0, 2],\r\n]\r\n", "0"),
        ("rotting-oranges", "[[0]]", "0"),
        ("rotting-oranges", "[[1]]", "-1"),
        ("far-from-land", "[[1,1]]", "-1"),
        ("far-from-land", "[[0,0]]", "-1"),
    ],
)
def test_worked_examples_and_edge_cases(cli, problem, judge_input, output):
    assert cli("solve", problem, stdin=judge_input) == output + "\n"


@pytest.mark.parametrize("shape", [(1, 1), (4, 5), (100, 100), (1, 70)])
@pytest.mark.parametrize("first", [0, 1])
def test_range_flip_on_a_checkerboard(cli, shape, first):
    squares = np.array([".", "#"])[(np.indices(shape).sum(axis=0) + first) % 2]
    assert (
        int(cli("solve", "range-flip", stdin=format_contest_input(squares)))
        == (sum(shape) - 1 + first) // 2
    )


@pytest.mark.parametrize(
    ("problem", "judge_input", "message"),
    [
        ("monsters", "2 2\nA.\n.\n", ":3: the row has 1 cells, but the header says the width is 2"),
        ("monsters", "2 2\nA.\n.x\n", ":3: unknown character 'x' in column 2"),
        ("monsters", "2 2\n..\n.M\n", ":3: the map ends without a player, A"),
        ("monsters", "2 2\nA.\n.A\n", ":3: a second A"),
        ("monsters", "9999999999 2\nA.\n..\n", ":3: there are 2 rows"),
        ("range-flip", "..\n..\n", ":1: expected the height and width"),
        ("range-flip", "", "the input ends before"),
        ("wizard-in-maze", "1 2\n1 1\n1 2\n.#\n", ":3: the goal 1 2 is on a wall"),
        ("wizard-in-maze", "1 2\n2 1\n1 2\n..\n", ":2: the start 2 1 is outside"),
        ("valid-path", "[[1,2],\n[5,1]]", ":2: expected a number from 1 to 4, not '5'"),
        ("valid-path", "[[1,2],\n[1]]", ":2: row 2 has 1 cells, but the first has 2"),
        ("valid-path", "[[1,2]", ":1: expected a comma or ], not the end"),
        ("valid-path", "[[1]] 2", "nothing after the rows"),
        ("far-from-land", "[[10]]", "expected a comma or ], not '0'"),
        ("far-from-land", "[]", "no cells"),
        ("zero-one-matrix", "[[1]]", "has no 0"),
    ],
)
def test_invalid_input(cli, problem, judge_input, message):
    assert message in cli("solve", problem, stdin=judge_input, code=1)


def test_the_documented_cpp_matches_the_source():
    quoted_functions = re.findall(r"^```c\+\+\n(.*?)^```", DOCUMENTATION, re.M | re.S)
    source = (ROOT / "src/problems/solutions.cpp").read_text()
    assert len(quoted_functions) == 8 and all(function in source for function in quoted_functions)
