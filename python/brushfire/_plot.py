"""Displays the library's rendering of a field with matplotlib."""

from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._values import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MAX_IMAGE_SIZE = 2048


def plot_field(
    field: _core.Field, layer: str, label: str, cells: Array | None, plane: int | None, ax: Any
) -> "Axes":
    try:
        from matplotlib import cm, colors, pyplot
    except ImportError as error:
        raise ImportError("plot() needs matplotlib: pip install 'brushfire[plot]'") from error

    pixels, extremes = field.draw(layer, _MAX_IMAGE_SIZE, plane)
    axes: Axes = pyplot.subplots()[1] if ax is None else ax
    height, width = field.get_distance().shape[-2:]
    axes.imshow(pixels, extent=(-0.5, width - 0.5, height - 0.5, -0.5))
    axes.set(xlabel="column", ylabel="row")
    if layer != "nearest":
        scale = colors.ListedColormap(np.array(_core.sample_color_scale(256)) / 255)
        pyplot.colorbar(cm.ScalarMappable(colors.Normalize(*extremes), scale), ax=axes, label=label)
    if cells is not None:
        axes.plot(cells[:, -1], cells[:, -2], color="#ff3c46", linewidth=2)
    return axes
