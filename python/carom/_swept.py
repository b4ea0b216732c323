"""Smooth shapes along a curve. They keep their coordinates."""

from __future__ import annotations

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from carom import _core
from carom._arrays import Floats, float_rows, numbers, table
from carom._shape import Shape


class Swept(Shape, of_type="swept"):
    """The union of the spheres with centre C(u) and radius r(u), for u from 0 to k.

    Args:
        control_points: 3k + 1 rows of x y z radius, which form k cubic Bézier pieces.
    """

    def __init__(self, control_points: ArrayLike) -> None:
        super().__init__(_core.make_swept(table(control_points, "control_points", 4)))

    @classmethod
    def through(cls, spheres: ArrayLike) -> Self:
        """A smooth one that has row `i` of x y z radius as its sphere at u = i."""
        return cls._of(_core.make_swept_through(table(spheres, "spheres", 4)))

    @property
    def control_points(self) -> Floats:
        """A copy of the rows of x y z radius."""
        return float_rows(_core.control_points(self), 4)

    def sphere_at(self, u: ArrayLike) -> Floats:
        """x y z radius at each parameter, such as the `u` or `v` of a Separation."""
        places = numbers(u, "u").astype(np.float64)
        return float_rows(_core.spheres_at(self, places.tobytes()), 4).reshape(*places.shape, 4)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self.control_points)} control points>"


class Revolved(Shape, of_type="revolved"):
    """A solid of revolution about the z axis, with flat ends.

    Args:
        profile: Rows of z and radius, from the bottom up. The radius passes smoothly through all of
            them, as SciPy's PchipInterpolator does. Two rows with one z make a flat step, and a
            repeated row makes a sharp corner.
    """

    def __init__(self, profile: ArrayLike) -> None:
        super().__init__(_core.make_revolved(table(profile, "profile", 2)))

    @property
    def profile(self) -> Floats:
        """A copy of the rows of z and radius."""
        return float_rows(_core.profile(self), 2)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self.profile)} rows>"
