"""Swept and revolved shapes at random, each with an independent description of it."""

import numpy as np
from scipy.interpolate import BPoly, PchipInterpolator
from scipy.optimize import minimize

import carom

INCH = 0.0254
PIN = INCH * np.column_stack(
    [
        [0, 0.75, 2.25, 3.375, 4.5, 5.875, 7.25, 8.625, 10, 11.75, 13.5, 14.4, 14.8, 15],
        [1.016, 1.414, 1.953, 2.255, 2.383, 2.282, 1.852, 1.236, 0.9, 1.047, 1.274, 1.08, 0.685, 0],
    ]
)


def spheres_of(control):
    """A function from u to x y z radius."""
    pieces = np.stack([control[i : len(control) - 3 + i : 3] for i in range(4)])
    return BPoly(pieces, np.arange(len(control) // 3 + 1))


def random_swept(random, pieces=2):
    control = random.uniform(-1, 1, (3 * pieces + 1, 4))
    control[:, 3] = random.uniform(0.02, 0.3, len(control))
    return carom.Swept(control)


def random_revolved(random):
    heights = np.sort(random.uniform(-1, 1, random.integers(2, 8)))
    radii = random.uniform(0.05, 0.8, len(heights)) * (random.random(len(heights)) > 0.1)
    return carom.Revolved(np.column_stack([heights, radii + 0.05 * (radii.max() == 0)]))


def outline_of(revolved, count):
    """Rows of radius and z along the boundary, from the middle of the bottom to that of the top."""
    z, radii = revolved.profile.T
    heights = np.interp(np.linspace(0, len(z) - 1, count * (len(z) - 1) + 1), range(len(z)), z)
    flank = np.column_stack([PchipInterpolator(z, radii)(heights), heights])
    return np.vstack([[0, z[0]], flank, [0, z[-1]]])


def least_over(function, ends, count=400):
    """The global minimum over parameters from 0 to `ends`: a dense grid, and then a descent."""
    axes = np.meshgrid(*(np.linspace(0, end, count) for end in ends), indexing="ij", sparse=True)
    table = function(*axes)
    start = np.unravel_index(table.argmin(), table.shape) * np.array(ends) / (count - 1)
    return minimize(
        lambda x: float(function(*x)),
        start,
        method="Nelder-Mead",
        bounds=[(0, end) for end in ends],
        options={"xatol": 1e-9, "fatol": 1e-13},
    ).fun


def placed(points, pose):
    matrix = carom.pose_matrix(pose)
    return points @ matrix[:3, :3].T + matrix[:3, 3]
