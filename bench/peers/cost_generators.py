"""Generators of float32 cost arrays of any shape."""

import numpy as np
import skimage.data
from harness import Array
from scipy import fft, ndimage

Random = np.random.Generator
Shape = tuple[int, ...]


def generate_smooth(shape: Shape, random: Random) -> Array:
    """Returns fractal noise with values from 1 to 100."""
    frequencies = [fft.fftfreq(n).astype(np.float32) for n in shape[:-1]]
    frequencies.append(fft.rfftfreq(shape[-1]).astype(np.float32))
    squared_frequency = sum(f**2 for f in np.meshgrid(*frequencies, indexing="ij", sparse=True))
    falloff = (squared_frequency + 1e-5) ** (-0.4 - len(shape) / 4)
    elevation = fft.irfftn(fft.rfftn(random.standard_normal(shape, np.float32)) * falloff, shape)
    return (1 + 99 * (elevation - elevation.min()) / np.ptp(elevation)).astype(np.float32)


def generate_terrain(shape: Shape, random: Random) -> Array:
    """Returns friction that increases linearly with the slope of fractal noise."""
    slope = np.hypot(*np.gradient(generate_smooth(shape, random)))
    return 1 + 4 * slope / slope.mean()


def generate_photograph(shape: Shape, random: Random) -> Array:
    """Returns a scikit-image sample image, padded to `shape` by reflection."""
    image = getattr(skimage.data, random.choice(["camera", "moon", "coins", "grass", "brick"]))()
    filled = np.pad(image, [(0, n) for n in shape], "symmetric")[: shape[0], : shape[1]]
    return (1 + filled.astype(np.float32)) / 256


def generate_noise(shape: Shape, random: Random) -> Array:
    return 1 + 99 * random.random(shape, np.float32)


def generate_log_normal(shape: Shape, random: Random) -> Array:
    return np.exp(2 * random.standard_normal(shape, np.float32))


def generate_tubes(shape: Shape, random: Random) -> Array:
    """Returns a mask of branching tubes of diameter 3 that fill about 3% of the volume."""
    points = np.array([shape]) / 2
    while len(points) < 0.004 * np.prod(shape):
        heading = ndimage.gaussian_filter1d(random.normal(size=(2 * shape[0], 3)), 12, axis=0)
        steps = 0.7 * heading / np.linalg.norm(heading, axis=1, keepdims=True)
        walk = points[random.integers(len(points))] + steps.cumsum(axis=0)
        inside = np.all((walk >= 0) & (walk < shape), axis=1)
        points = np.concatenate([points, walk[np.logical_and.accumulate(inside)]])
    centerlines = np.zeros(shape, bool)
    centerlines[tuple(points.astype(int).T)] = True
    return ndimage.binary_dilation(centerlines, ndimage.generate_binary_structure(3, 2))


def generate_bright_tubes(shape: Shape, random: Random) -> Array:
    """Returns low-cost tubes in a high-cost background, as in a microscopy volume."""
    return np.where(generate_tubes(shape, random), 1, 50).astype(np.float32) + random.random(
        shape, np.float32
    )


def generate_walled_tubes(shape: Shape, random: Random) -> Array:
    return np.where(
        generate_tubes(shape, random), 1 + random.random(shape, np.float32), np.float32(np.inf)
    )
