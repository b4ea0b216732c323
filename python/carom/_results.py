"""What queries give. All is in the world frame, and an index that does not apply is -1."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np

from carom import _core
from carom._arrays import Bools, Floats, Indices, Numbers, common_batch
from carom._poses import PoseLike, poses
from carom._records import Count, Field, Many, Result

Real: TypeAlias = Field[float, Floats]
Point: TypeAlias = Field[Floats, Floats]
Index: TypeAlias = Field[int, Indices]
Flag: TypeAlias = Field[bool, Bools]


def flag(bit: int, doc: str) -> Flag:
    return Field(doc, "flags", derive=lambda flags: flags & bit != 0)


def body_id(user: Any) -> Any:
    """A body's user value is its id plus one, since the library gives 0 for no body."""
    return user - 1


class Separation(Result[Count], layout="separation", shown="distance normal point_a point_b"):
    """How two shapes stand. Moving b by `-distance * normal` leaves them touching."""

    __slots__ = ()

    distance = Real("The gap or, in overlap, minus the length of a translation that frees them.")
    lower = Real("Neither `distance` nor the true value is less.")
    upper = Real("Neither is more. In concave overlap, `-upper` is a proven least depth.")
    collides = Flag("Whether `lower <= 0`.", "lower", derive=lambda lower: lower <= 0)
    normal = Point("A unit vector from a towards b.")
    point_a = Point("On a.")
    point_b = Point("On b: `point_a + distance * normal`.")
    deepest = Point("Where the overlap is deepest, or else the middle of the gap.")
    part_a = Index("The part of a compound that `point_a` is on.")
    part_b = Index("The part of a compound that `point_b` is on.")
    triangle_a = Index("The triangle of a mesh that `point_a` is on.")
    triangle_b = Index("The triangle of a mesh that `point_b` is on.")
    u = Real("Of a Swept a: the parameter of its nearest sphere or, in overlap, deepest. Else -1.")
    v = Real("The same for b.")
    wide_bounds = flag(
        _core.WIDE_BOUNDS, "The bounds are wider than the accuracy, as in most concave overlap."
    )
    beyond_cutoff = flag(
        _core.BEYOND_CUTOFF,
        "`lower` passed the cutoff, so `distance` is infinite, and normal and points mean nothing.",
    )
    depth_unknown = flag(
        _core.DEPTH_UNKNOWN, "A concave overlap may be far deeper than `-upper` suggests."
    )

    def gradients(self, pose_a: PoseLike, pose_b: PoseLike) -> tuple[Floats, Floats]:
        """The gradients of `distance` with respect to the two poses at which it was measured.

        Each is (..., 6): three numbers for a move, then three for a small rotation vector about the
        shape's position, all in the world frame. Both are zero for a pair beyond the cutoff.
        """
        measured = np.isfinite(self._source("distance"))[..., np.newaxis]
        normal = np.where(measured, self._source("normal"), 0.0)

        def gradient(push: Floats, point: Floats, pose: PoseLike, name: str) -> Floats:
            position, batch = poses(pose, name)[..., :3], push.shape[:-1]
            if common_batch(result=batch, **{name: position.shape[:-1]}) != batch:
                raise ValueError(f"{name} has {position.shape[:-1]} poses, but the result {batch}")
            if not np.isfinite(position).all():
                raise ValueError(f"{name} has a position that is not finite")
            lever = np.where(measured, point - position, 0.0)
            return np.concatenate([push, np.cross(lever, push)], axis=-1)

        return (
            gradient(-normal, self._source("point_a"), pose_a, "pose_a"),
            gradient(normal, self._source("point_b"), pose_b, "pose_b"),
        )


class BodySeparation(Separation[Count], layout="body_separation", shown="a b distance normal"):
    """How two bodies of a scene stand, with their padding counted as part of them."""

    __slots__ = ()

    a = Index("The earlier body; -1 if no pair is within the cutoff.", "user_a", derive=body_id)
    b = Index(
        "The later body, or that of the other scene; -1 for a shape.", "user_b", derive=body_id
    )


class Estimate(Result[Count], layout="estimate", shown="collides lower complete tests"):
    """What a query with a budget could tell about the shapes that sphere trees cover."""

    __slots__ = ()

    collides = Flag("Whether they may be within the margin. False is a proof.")
    lower = Real("The gap is at least this. A larger budget never lowers it.")
    complete = Flag("Whether no budget would change `collides`.")
    tests = Index("How many were spent.")


class Contacts(Result[Many], layout="contact", shown="point normal distance"):
    """The corners of the patches in which shapes meet: up to four for each, the deepest first."""

    __slots__ = ()

    point = Point(
        "Halfway between the surfaces.", "point_a", "point_b", derive=lambda a, b: (a + b) / 2
    )
    point_a = Point("On a.")
    point_b = Point("On b: `point_a + distance * normal`.")
    normal = Point("A unit vector from a towards b, the same throughout a patch.")
    distance = Real("Negative in overlap.")
    id = Field[int, Numbers]("Stays the same while the same features meet; unique within a pair.")
    row = Index("The pair's place in a batch, counted as if that were flat.")
    patch = Index("Counts from 0 for each pair.")
    part_a = Index("The part of a compound that `point_a` is on.")
    part_b = Index("The part of a compound that `point_b` is on.")
    triangle_a = Index("The triangle of a mesh that `point_a` is on.")
    triangle_b = Index("The triangle of a mesh that `point_b` is on.")


class NearPairs(Result[Many], layout="near_pair", shown="triangle_a triangle_b distance"):
    """Pairs of triangles of two meshes, with their closest points."""

    __slots__ = ()

    triangle_a = Index("Of the first mesh.", "a")
    triangle_b = Index("Of the second mesh.", "b")
    distance = Real("Zero where they cross.")
    point_a = Point("On the first triangle.")
    point_b = Point("On the second triangle.")


class _OnSurface(Result[Count]):
    __slots__ = ()

    body = Index("The body of a scene that the point is on.", "user", derive=body_id)
    part = Index("The part of a compound that the point is on.")
    triangle = Index("The triangle of a mesh that the point is on.")


class Nearest(_OnSurface[Count], layout="nearest", shown="distance gradient closest"):
    """The signed distance of a point, which lies at `closest + distance * gradient`."""

    __slots__ = ()

    distance = Real("Negative inside a solid.")
    gradient = Point("A unit vector out of the shape; never zero, even on the surface.")
    closest = Point("The nearest point of the surface.")


class ClosestPoint(_OnSurface[Count], layout="nearest", shown="distance closest"):
    """The point of a surface that is nearest to a given one."""

    __slots__ = ()

    distance = Real("Never negative.", "unsigned_distance", derive=abs)
    closest = Point("The nearest point of the surface.")


class RayHit(_OnSurface[Count], layout="ray_hit", shown="distance point normal"):
    """The first point at which a ray meets a surface, from outside or from inside.

    That of a single ray is true if it hits.
    """

    __slots__ = ()

    distance = Real("A length, whatever that of the direction. Infinite if there is no hit.")
    hit = Flag("Whether there is one.", "distance", derive=lambda length: length < float("inf"))
    point = Point("Zero if there is no hit.")
    normal = Point("A unit vector out of a solid, or towards the origin's side of a surface.")

    def __bool__(self) -> bool:
        return super().__bool__() if self._batch() else bool(self._source("distance") < np.inf)
