"""The distance of two bowling pins without carom: by SciPy's SLSQP, and by brute force.

The first pin stands at the origin, and a 4x4 matrix places the second. Lengths are in metres.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from pins import PROFILE, Floats, radius_at
from scipy.ndimage import minimum_filter
from scipy.optimize import minimize

BEZIER_TO_POWERS = np.array([[1, 0, 0, 0], [-3, 3, 0, 0], [3, -6, 3, 0], [-1, 3, -3, 1]])


class SweptPin:
    """Spheres along the z axis. The parameter is about their height, a scale that suits SLSQP."""

    def __init__(self, control_points: Floats) -> None:
        pieces = np.lib.stride_tricks.sliding_window_view(control_points[:, 2:], 4, axis=0)[::3]
        self.low, self.high = control_points[[0, -1], 2].tolist()
        self.step = (self.high - self.low) / len(pieces)
        self.powers = pieces @ BEZIER_TO_POWERS.T
        self.power_lists: list[list[list[float]]] = self.powers.tolist()

    def spheres(self, places: Floats) -> list[Any]:
        """Their heights, and their radii."""
        u = (places - self.low) / self.step
        piece = np.minimum(u.astype(int), len(self.powers) - 1)
        return [sum(self.powers[piece, i, k] * (u - piece) ** k for k in range(4)) for i in (0, 1)]

    def sphere_with_slopes(self, place: float) -> list[tuple[float, float]]:
        """In plain floats, which are several times faster than NumPy on one number."""
        u = (place - self.low) / self.step
        piece = min(int(u), len(self.power_lists) - 1)
        t = u - piece
        return [
            (a + t * (b + t * (c + t * d)), (b + t * (2 * c + 3 * t * d)) / self.step)
            for a, b, c, d in self.power_lists[piece]
        ]

    def closest_on_axes(self, pose: Floats) -> Floats:
        """The heights at which the two centre lines come closest."""
        cosine, ours, theirs = pose[2, 2], pose[2, 3], pose[:3, 3] @ pose[:3, 2]
        u = np.clip((ours - cosine * theirs) / (1 - cosine**2), self.low, self.high)
        v = np.clip(cosine * u - theirs, self.low, self.high)
        return np.array([np.clip(ours + cosine * v, self.low, self.high), v])

    def slsqp(self, pose: Floats, start: Floats) -> float:
        """A local minimum of |C1(u) - C2(v)| - r1(u) - r2(v)."""
        (ax, ay, az), (px, py, pz) = pose[:3, 2:].T.tolist()

        def gap_and_gradient(places: Floats) -> tuple[float, tuple[float, float]]:
            first, second = map(self.sphere_with_slopes, places.tolist())
            (z1, dz1), (r1, dr1), (z2, dz2), (r2, dr2) = *first, *second
            x, y, z = px + z2 * ax, py + z2 * ay, pz + z2 * az - z1
            length = math.hypot(x, y, z)
            along = (x * ax + y * ay + z * az) / length
            return length - r1 - r2, (-z / length * dz1 - dr1, along * dz2 - dr2)

        bounds, options = [(self.low, self.high)] * 2, {"ftol": 1e-9}
        found = minimize(
            gap_and_gradient, start, jac=True, method="SLSQP", bounds=bounds, options=options
        )
        return float(found.fun)

    def brute_force(self, pose: Floats) -> float:
        def gap(u: Floats, v: Floats) -> Any:
            (z1, r1), (z2, r2) = self.spheres(u), self.spheres(v)
            x, y, z = (pose[k, 3] + z2 * pose[k, 2] for k in range(3))
            return np.sqrt(x**2 + y**2 + (z - z1) ** 2) - r1 - r2

        return search(gap, [np.linspace(self.low, self.high, 400)] * 2)


def outline(s: Floats) -> tuple[Floats, Floats]:
    """The radius and height of the revolved pin: on its base where s < 0, and then up its side."""
    return radius_at(np.maximum(s, 0)) + np.minimum(s, 0), np.maximum(s, 0)


def revolved_brute_force(pose: Floats) -> float:
    """Each point of the second pin is nearest to the first in the plane through it and the axis."""

    def gap(s: Floats, t: Floats, angle: Floats) -> Any:
        (r1, z1), (r2, z2) = outline(s), outline(t)
        point = r2 * np.cos(angle), r2 * np.sin(angle), z2
        x, y, z = (sum(pose[k, i] * point[i] for i in range(3)) + pose[k, 3] for k in range(3))
        return np.sqrt((np.hypot(x, y) - r1) ** 2 + (z - z1) ** 2)

    along = np.linspace(-PROFILE[0, 1], PROFILE[-1, 0], 150)
    # The angles overlap, so that no minimum is cut off by their ends.
    return search(gap, [along, along, np.linspace(-3.5, 3.5, 50)])


def search(gap: Callable[..., Floats], axes: list[Floats]) -> float:
    """Tries a whole grid, and then ever finer ones around the lowest of its local minima."""
    table = gap(*np.ix_(*axes))
    minima = np.argwhere(table == minimum_filter(table, 3))
    lowest = minima[np.argsort(table[tuple(minima.T)], kind="stable")[:6]]
    return min(zoom(gap, axes, index) for index in lowest)


def zoom(gap: Callable[..., Floats], axes: list[Floats], index: Any) -> float:
    grids = axes
    for level in range(30):
        steps = np.linspace(-4, 4, 13) * 0.6**level
        grids = [
            np.clip(grid[i] + (axis[1] - axis[0]) * steps, axis[0], axis[-1])
            for axis, grid, i in zip(axes, grids, index, strict=True)
        ]
        table = gap(*np.ix_(*grids))
        index = np.unravel_index(table.argmin(), table.shape)
    return float(table.min())
