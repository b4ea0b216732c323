"""Bounding volumes as tools of their own. Rounding only ever enlarges them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from carom import _core
from carom._arrays import Floats, Indices, Numbers, index_rows, real, table, vector
from carom._poses import PoseLike, one_pose


def _contents(given: _core.Shape | ArrayLike) -> _core.Shape | Numbers:
    return given if isinstance(given, _core.Shape) else table(given, "points")


def _expect(other: object, kind: type) -> None:
    if not isinstance(other, kind):
        raise TypeError(f"expected another {kind.__name__}, but got {type(other).__name__}")


class Ball(NamedTuple):
    """A bounding sphere."""

    center: Floats
    radius: float

    @staticmethod
    def around(contents: _core.Shape | ArrayLike) -> Ball:
        """The smallest around (n, 3) points, or around a shape in its own frame."""
        center, radius = _core.ball_of(_contents(contents))
        return Ball(np.array(center), radius)

    def overlaps(self, other: Ball) -> bool:
        """Touching counts, and so does a gap too small to prove."""
        _expect(other, Ball)
        a, b = ((vector(center, "center"), real(r, "radius")) for center, r in (self, other))
        return _core.ball_overlap(a, b)


class AABB(NamedTuple):
    """An axis-aligned box, its faces included."""

    lower: Floats
    upper: Floats

    @staticmethod
    def around(contents: _core.Shape | ArrayLike, pose: PoseLike = None) -> AABB:
        """The smallest around (n, 3) points, or around a posed shape."""
        if pose is not None and not isinstance(contents, _core.Shape):
            raise TypeError("only a shape takes a pose")
        return AABB(*np.array(_core.aabb_of(_contents(contents), one_pose(pose, "pose"))))

    def overlaps(self, other: AABB) -> bool:
        """The test is exact, and touching counts."""
        _expect(other, AABB)
        a, b = ((vector(low, "lower"), vector(high, "upper")) for low, high in (self, other))
        return _core.aabb_overlap(a, b)


class OBB(NamedTuple):
    """An oriented box: a Box of `size`, at `pose`."""

    pose: Floats
    size: Floats

    @staticmethod
    def around(contents: _core.Shape | ArrayLike) -> OBB:
        """A tight one around (n, 3) points, or around a shape in its own frame."""
        pose, size = _core.obb_of(_contents(contents))
        return OBB(np.array(pose), np.array(size))

    def overlaps(self, other: OBB) -> bool:
        """Touching counts, and so does a gap too small to prove."""
        return self.separating_axis(other) is None

    def separating_axis(self, other: OBB) -> Floats | None:
        """Of the 15 axes that can separate two boxes, that with the widest gap, or None."""
        _expect(other, OBB)
        a, b = ((one_pose(pose, "pose"), vector(size, "size")) for pose, size in (self, other))
        axis = _core.obb_axis(*a, *b)
        return None if axis is None else np.array(axis)


def overlapping_boxes(lower: ArrayLike, upper: ArrayLike) -> Indices:
    """A row (i, j), with i < j, for each two axis-aligned boxes that overlap or touch.

    `lower` and `upper` are (n, 3), and may be infinite. The test is exact.
    """
    low, high = (
        table(corners, name).astype(np.float64, copy=False).tobytes()
        for corners, name in ((lower, "lower"), (upper, "upper"))
    )
    return index_rows(_core.overlapping_boxes(low, high), 2)
