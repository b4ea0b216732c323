"""Spheres that cover a shape, or that lie within it."""

from __future__ import annotations

import math
from typing import Any, Self

from numpy.typing import ArrayLike

from carom import _core
from carom._arrays import Floats, common_batch, float_rows, positive_count, real, table
from carom._point_shapes import HasVertices, TrimeshScene, as_shape
from carom._poses import PoseLike
from carom._results import Estimate
from carom._shape import Shape
from carom._sides import Shapes, Side

_USUAL_COUNT = 64


class SphereTree(Shape, of_type="spheretree"):
    """Spheres in levels from one to many, each of which covers the same shape.

    In ordinary queries it is the union of its leaves, and a result's `part` names one.

    Args:
        spheres: Your own leaves, as rows of x y z radius. `from_mesh` fits them instead.
    """

    def __init__(self, spheres: ArrayLike) -> None:
        super().__init__(_core.make_sphere_tree(table(spheres, "spheres", 4)))

    @classmethod
    def from_mesh(
        cls,
        mesh: Shape | HasVertices | TrimeshScene,
        count: int | None = None,
        *,
        overshoot: float | None = None,
    ) -> Self:
        """Provably covers a mesh or any other finite shape, a solid's interior too.

        Args:
            count: The most leaves to use: 64, unless an overshoot is given.
            overshoot: Uses about the fewest leaves that reach no farther outside the shape.
        """
        allowed = 0.0 if overshoot is None else real(overshoot, "overshoot")
        if overshoot is not None and not allowed > 0:
            raise ValueError(f"the overshoot is {allowed}, but must be positive")
        usual = _USUAL_COUNT if overshoot is None else 0
        most = usual if count is None else positive_count(count, "count")
        return cls._of(_core.fit_spheres(as_shape(mesh), most, allowed))

    @property
    def spheres(self) -> Floats:
        """The leaves, as rows of x y z radius."""
        return float_rows(_core.tree_level(self, _core.tree_info(self)[2] - 1), 4)

    @property
    def levels(self) -> list[Floats]:
        """The spheres of each level, from the single one to the leaves."""
        return [float_rows(_core.tree_level(self, i), 4) for i in range(_core.tree_info(self)[2])]

    @property
    def overshoot(self) -> float:
        """No point of a leaf is farther outside the shape that was fitted."""
        return _core.tree_info(self)[0]

    @property
    def volume_ratio(self) -> float:
        """The volume of the leaves' union over that of the shape; infinite for a surface."""
        return _core.tree_info(self)[1]

    def __repr__(self) -> str:
        overshoot, _, levels, leaves = _core.tree_info(self)
        return f"<{type(self).__name__}: {leaves} leaves, {levels} levels, overshoot {overshoot:g}>"


def inscribed_spheres(mesh: Shape | HasVertices | TrimeshScene, count: int = 64) -> Floats:
    """Up to `count` rows of x y z radius that lie wholly inside a solid, the largest first."""
    return float_rows(_core.inscribed_spheres(as_shape(mesh), positive_count(count, "count")), 4)


def estimate_gap(
    tree: Shapes,
    tree_pose: PoseLike,
    other: Shapes,
    other_pose: PoseLike,
    margin: float = 0.0,
    *,
    levels: int | None = None,
    tests: int | None = None,
) -> Estimate[Any]:
    """Whether a SphereTree comes within `margin` of any shape, as far as a budget can tell.

    It stops early with a conservative answer, which sharpens as the budget grows. With an infinite
    margin, all the budget goes to raising `lower`. The arguments broadcast to a batch.

    Args:
        levels: How many levels of each tree to use, from the top.
        tests: How many times to test a sphere.
    """
    a, b = (
        Side(tree, "tree", tree_pose, "tree_pose"),
        Side(other, "other", other_pose, "other_pose"),
    )
    batch, margin = common_batch(tree=a.batch, other=b.batch), real(margin, "margin")
    budget = (
        0 if levels is None else positive_count(levels, "levels"),
        0 if tests is None else positive_count(tests, "tests"),
    )
    rows = a.spread(batch), b.spread(batch), math.prod(batch), margin
    return Estimate._of_records(_core.estimate_batch(rows, budget), batch)
