"""When vertices, edges and triangles on straight paths first meet."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from carom import _core
from carom._arrays import Dimensions, Floats, adjacent, numbers, real
from carom._impact_results import FeaturePair, PairKind


def _find(kind: int, points: ArrayLike, thickness: float, full: bool) -> tuple[Any, Dimensions]:
    array, count = numbers(points, "points"), 2 * min(kind + 1, 4)
    if array.shape[-2:] != (count, 3):
        raise ValueError(
            f"points must have the shape (n, {count}, 3), with the vertices at time 0 and then at "
            f"time 1, but has {array.shape}"
        )
    flat = adjacent(array.reshape(-1, 3 * count))
    return _core.feature_impacts(kind, flat, real(thickness, "thickness"), full), array.shape[:-2]


def _times(kind: int, points: ArrayLike, thickness: float) -> Floats:
    found, batch = _find(kind, points, thickness, False)
    return np.frombuffer(found).reshape(batch)[()]


def vertex_face_impact(points: ArrayLike, thickness: float = 0.0) -> Floats:
    """When a vertex first comes within `thickness` of a triangle; infinite if it never does.

    `points` is (n, 8, 3): the vertex and the three corners at time 0, then the same at time 1. No
    contact is missed, and no time is late.
    """
    return _times(_core.VERTEX_FACE, points, thickness)


def edge_edge_impact(points: ArrayLike, thickness: float = 0.0) -> Floats:
    """The same for two edges. `points` is (n, 8, 3): a0 a1 b0 b1 at time 0, then at time 1."""
    return _times(_core.EDGE_EDGE, points, thickness)


def vertex_edge_impact(points: ArrayLike, thickness: float = 0.0) -> Floats:
    """The same for a vertex and an edge. `points` is (n, 6, 3)."""
    return _times(_core.VERTEX_EDGE, points, thickness)


def vertex_vertex_impact(points: ArrayLike, thickness: float = 0.0) -> Floats:
    """The same for two vertices. `points` is (n, 4, 3)."""
    return _times(_core.VERTEX_VERTEX, points, thickness)


def feature_impact(kind: PairKind, points: ArrayLike, thickness: float = 0.0) -> FeaturePair[Any]:
    """Like the function for that kind, with the weights, the normal and the flags too."""
    return FeaturePair._of_records(*_find(PairKind(kind), points, thickness, True))
