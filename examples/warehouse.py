"""Computes distance tables for the pick locations of a warehouse. Writes warehouse.png."""

import brushfire as bf
import numpy as np

rows, columns = np.indices((62, 170))
shelves = (rows % 4 >= 2) & (rows < 60) & (columns % 12 >= 2) & (columns > 12) & (columns < 156)
grid = bf.Grid(~shelves)
picks = np.argwhere(np.roll(shelves, -1, axis=0) & ~shelves & (columns % 2 == 0))
docks = [(row, 0) for row in range(5, 62, 13)]

# tables[pick] is every cell's distance to that pick: an exact heuristic for a planner.
tables = bf.tables(grid, picks, reverse=True, dtype=np.uint16)
print(f"{len(tables)} tables in {tables.nbytes / 1e6:.0f} MB")

trips = bf.tables(grid, docks, targets=picks)
dock, pick = np.unravel_index(trips.argmax(), trips.shape)
print(f"the longest trip takes {tables[pick][docks[dock]]} steps")
bf.search(grid, picks[pick]).save("warehouse.png", route=bf.route(grid, docks[dock], picks[pick]))
