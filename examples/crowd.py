"""Moves 2,000 units with three live fields, in a dungeon whose doors open and close.

The units chase the player, flee from the player, or move to the nearest keep. Writes crowd.png.
"""

import time

import brushfire as bf
import numpy as np
from matplotlib import pyplot

ROOM_SIZE, ROOMS_PER_SIDE, FRAME_COUNT = 16, 12, 60
random = np.random.default_rng(7)

side = ROOM_SIZE * ROOMS_PER_SIDE + 1
rows, columns = np.indices((side, side)) % ROOM_SIZE
floor = (rows > 0) & (columns > 0)
is_door = ((rows == 0) & (columns == ROOM_SIZE // 2)) | ((columns == 0) & (rows == ROOM_SIZE // 2))
doors = np.argwhere(is_door[1:-1, 1:-1]) + 1
is_open = random.random(len(doors)) < 0.75
passable = floor.copy()
passable[tuple(doors.T)] = is_open
grid = bf.Grid(passable, moves=8, corners="clear")

player = (side // 2 + 4, side // 2 + 4)
keeps = random.permutation(np.argwhere(floor))[:9]
units = random.permutation(np.argwhere(floor))[:2000]
kinds = np.arange(len(units)) % 3


def find_flee_sources(chase: bf.Field) -> tuple[np.ndarray, np.ndarray]:
    """Returns the room centres, with start values that decrease with distance from the player.

    Descending this field leads away from the player, and not into the nearest dead end.
    """
    room_centers = (rows == ROOM_SIZE // 2) & (columns == ROOM_SIZE // 2) & chase.reached
    return room_centers, -1.2 * chase.distance[room_centers]


chase = bf.LiveField(grid, player, reverse=True)
flee = bf.LiveField(grid, reverse=True)
territory = bf.LiveField(grid, keeps, reverse=True)
fields = {"chase": chase, "flee": flee, "territory": territory}

start_time = time.perf_counter()
for frame in range(FRAME_COUNT):
    # Do not toggle a door that a unit occupies.
    toggled_doors = [
        door
        for door in random.choice(len(doors), 3, replace=False)
        if not (units == doors[door]).all(axis=1).any()
    ]
    is_open[toggled_doors] ^= True
    for field in fields.values():
        field.set_passable(doors[toggled_doors], is_open[toggled_doors])
    if frame % 10 == 0:
        player = (player[0], player[1] + 1)
        chase.set_sources(player)
        room_centers, start = find_flee_sources(chase)
        flee.set_sources(room_centers, start=start)
    for kind, field in enumerate(fields.values()):
        units[kinds == kind] += field.flow[tuple(units[kinds == kind].T)]
print(
    f"{len(units)} units, {1e3 * (time.perf_counter() - start_time) / FRAME_COUNT:.1f} ms per frame"
)

figure, panels = pyplot.subplots(1, 3, figsize=(14, 4), layout="constrained")
for kind, (panel, (name, field)) in enumerate(zip(panels, fields.items(), strict=True)):
    field.plot("nearest" if field is territory else "distance", ax=panel)
    panel.plot(*units[kinds == kind].T[::-1], ".", color="#ff3c46", markersize=3)
    panel.set_title(name)
figure.savefig("crowd.png", dpi=70)
