"""What the files hold, worked out without carom. Triangles are arrays of shape (n, 3, 3)."""

import itertools

import numpy as np
from scipy.spatial.transform import Rotation

CORNERS = np.array(list(itertools.product((0.0, 1.0), repeat=3)))
QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
FACES = np.array([face for a, b, c, d in QUADS for face in [(a, b, c), (a, c, d)]])
CUBE = CORNERS[FACES]


def matrix(shift=(0, 0, 0), turn=(0, 0, 0, 1), scale=1):
    made = np.eye(4)
    made[:3, :3] = Rotation.from_quat(turn).as_matrix() * scale
    made[:3, 3] = shift
    return made


def moved(points, by):
    return points @ by[:3, :3].T + by[:3, 3]


def placed(triangles, *matrices):
    """A copy for each matrix. A mirrored one still faces outwards."""
    return np.concatenate(
        [moved(triangles, by)[:, :: 1 if np.linalg.det(by) > 0 else -1] for by in matrices]
    )


def area_vectors(triangles):
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2


def canonical(triangles):
    """Orders triangles, and turns each to start at its least corner, but does not turn it over."""
    heights = (triangles - triangles.min(axis=(0, 1))) @ np.sqrt([2, 3, 5])
    starts = heights.argmin(axis=1)[:, None]
    turned = np.take_along_axis(triangles, ((starts + np.arange(3)) % 3)[..., None], axis=1)
    keys = (turned - triangles.min(axis=(0, 1))).reshape(-1, 9)
    return turned[np.argsort(keys @ np.sqrt([2, 3, 5, 7, 11, 13, 17, 19, 23]))]
