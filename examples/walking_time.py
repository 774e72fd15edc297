"""Walking time over an elevation model, where uphill and downhill differ."""

import brushfire as bf
import numpy as np
from numpy.typing import NDArray

CELL_METRES = 30.0


def compute_minutes_per_metre(slope: NDArray[np.float64]) -> NDArray[np.float64]:
    """Tobler's hiking function: fastest, at 6 km/h, on a gentle descent."""
    return 0.01 * np.exp(3.5 * np.abs(slope + 0.05))


def make_walking_grid(elevation: NDArray[np.float64]) -> bf.Grid:
    moves = bf.Grid([[True]], spacing=CELL_METRES).moves
    height, width = elevation.shape
    padded = np.pad(elevation, 1, constant_values=np.nan)
    slopes = [
        (padded[1 + row :, 1 + column :][:height, :width] - elevation) / metres
        for (row, column), metres in moves
    ]
    return bf.Grid(
        cost=compute_minutes_per_metre(np.array(slopes)), step="move", spacing=CELL_METRES
    )


if __name__ == "__main__":
    rows, columns = np.indices((200, 200))
    hill = 600 * np.exp(-((rows - 60) ** 2 + (columns - 140) ** 2) / 50**2)
    grid, hut, summit = make_walking_grid(hill), (180, 20), (60, 140)
    up = bf.search(grid, hut).distance[summit]
    down = bf.search(grid, hut, reverse=True).distance[summit]
    print(f"{up:.0f} minutes to the summit, {down:.0f} minutes back")
