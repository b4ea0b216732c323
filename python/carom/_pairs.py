"""Questions about two posed shapes."""

from __future__ import annotations

import math
from typing import Any, overload

import numpy as np

from carom import _core
from carom._arrays import Bools, Dimensions, Indices, common_batch, index_rows, real
from carom._point_shapes import Convex, Mesh
from carom._poses import OnePose, PoseLike, one_pose
from carom._primitives import Box
from carom._records import One
from carom._results import Contacts, NearPairs, Separation
from carom._shape import Shape
from carom._sides import Shapes, Side, answered


class Cache:
    """Speeds up queries about two shapes whose poses change slowly. Give each pair its own.

    It is only a hint: whatever it holds, the guarantees are the same.
    """

    __slots__ = ("_hint",)

    def __init__(self) -> None:
        self._hint = bytearray(_core.CACHE_BYTES)

    def __reduce__(self) -> tuple[Any, ...]:
        return Cache, ()

    def __repr__(self) -> str:
        return "Cache()"


def _hint_of(cache: Cache) -> bytearray:
    if not isinstance(cache, Cache):
        raise TypeError(f"cache must be a carom.Cache, but it is {type(cache).__name__}")
    return cache._hint


class _Pairs:
    """Arguments that the library could not take as they came."""

    def __init__(self, a: Shapes, pose_a: PoseLike, b: Shapes, pose_b: PoseLike) -> None:
        self.a, self.b = Side(a, "a", pose_a, "pose_a"), Side(b, "b", pose_b, "pose_b")
        self.batch: Dimensions = common_batch(a=self.a.batch, b=self.b.batch)

    def single(self) -> tuple[Any, list[float], Any, list[float]]:
        return *self.a.single(), *self.b.single()

    def rows(self, cache: Cache | None = None) -> tuple[Any, Any, int]:
        if cache is not None:
            raise ValueError("a cache serves one pair, and not a batch")
        return self.a.spread(self.batch), self.b.spread(self.batch), math.prod(self.batch)


@overload
def collide(
    a: Shape,
    pose_a: OnePose,
    b: Shape,
    pose_b: OnePose,
    margin: float = 0.0,
    *,
    cache: Cache | None = None,
) -> bool: ...
@overload
def collide(
    a: Shapes,
    pose_a: PoseLike,
    b: Shapes,
    pose_b: PoseLike,
    margin: float = 0.0,
    *,
    cache: Cache | None = None,
) -> Any: ...
def collide(
    a: Shapes,
    pose_a: PoseLike,
    b: Shapes,
    pose_b: PoseLike,
    margin: float = 0.0,
    *,
    cache: Cache | None = None,
) -> bool | Bools:
    """Whether two shapes come within `margin`. Touching counts, and so does being inside a solid.

    Poses, and sequences of shapes, broadcast to a batch, which gives an array. A negative margin
    lets the shapes overlap, as far as that is proved shallower.
    """
    hint = None if cache is None else _hint_of(cache)
    if type(margin) is not float:
        margin = real(margin, "margin")
    verdict = _core.collide(a, pose_a, b, pose_b, margin, hint)
    if verdict is not None:
        return verdict
    pairs = _Pairs(a, pose_a, b, pose_b)
    if not pairs.batch:
        return answered(_core.collide(*pairs.single(), margin, hint))
    verdicts = _core.collide_batch(*pairs.rows(cache), margin)
    return np.frombuffer(verdicts, np.bool_).reshape(pairs.batch)


@overload
def distance(
    a: Shape,
    pose_a: OnePose,
    b: Shape,
    pose_b: OnePose,
    cutoff: float = math.inf,
    *,
    cache: Cache | None = None,
) -> Separation[One]: ...
@overload
def distance(
    a: Shapes,
    pose_a: PoseLike,
    b: Shapes,
    pose_b: PoseLike,
    cutoff: float = math.inf,
    *,
    cache: Cache | None = None,
) -> Separation[Any]: ...
def distance(
    a: Shapes,
    pose_a: PoseLike,
    b: Shapes,
    pose_b: PoseLike,
    cutoff: float = math.inf,
    *,
    cache: Cache | None = None,
) -> Separation[Any]:
    """The signed distance of two shapes, with its bounds, its direction and a point on each.

    Poses, and sequences of shapes, broadcast to a batch, whose fields are arrays. Where the shapes
    are proved farther apart than `cutoff`, the search stops and the distance is infinite.
    """
    hint = None if cache is None else _hint_of(cache)
    if type(cutoff) is not float:
        cutoff = real(cutoff, "cutoff")
    found = _core.distance(a, pose_a, b, pose_b, cutoff, hint, Separation)
    if found is not None:
        return found
    pairs = _Pairs(a, pose_a, b, pose_b)
    if not pairs.batch:
        return answered(_core.distance(*pairs.single(), cutoff, hint, Separation))
    columns = _core.distance_batch(*pairs.rows(cache), cutoff, Separation._columns)
    return Separation._of_columns(columns, pairs.batch)


def contacts(
    a: Shapes,
    pose_a: PoseLike,
    b: Shapes,
    pose_b: PoseLike,
    margin: float = 0.0,
    *,
    cache: Cache | None = None,
) -> Contacts:
    """The corners of the patches in which two shapes come within `margin`, which is at least 0.

    There is one at least exactly if they collide. In a batch, `row` tells each one's pair. A cache
    speeds up two convex shapes.
    """
    hint = None if cache is None else _hint_of(cache)
    margin = real(margin, "margin")
    found = _core.contacts(a, pose_a, b, pose_b, margin, hint)
    if found is not None:
        return Contacts._of_list(found)
    pairs = _Pairs(a, pose_a, b, pose_b)
    if not pairs.batch:
        return Contacts._of_list(answered(_core.contacts(*pairs.single(), margin, hint)))
    return Contacts._of_list(_core.contacts_batch(*pairs.rows(cache), margin))


def crossings(a: Mesh, pose_a: PoseLike, b: Mesh, pose_b: PoseLike) -> Indices:
    """A row for each triangle of `a` and triangle of `b` that cross or touch, in no set order.

    This looks at surfaces alone: a mesh that is buried in a solid has none.
    """
    found = _core.mesh_crossings(a, one_pose(pose_a, "pose_a"), b, one_pose(pose_b, "pose_b"))
    return index_rows(found, 2)


def near(a: Mesh, pose_a: PoseLike, b: Mesh, pose_b: PoseLike, margin: float) -> NearPairs:
    """Like `crossings`, but finds the triangles within `margin`, and their closest points."""
    at_a, at_b = one_pose(pose_a, "pose_a"), one_pose(pose_b, "pose_b")
    return NearPairs._of_list(_core.mesh_near(a, at_a, b, at_b, real(margin, "margin")))


def moore_wilhelms(a: Box | Convex, pose_a: PoseLike, b: Box | Convex, pose_b: PoseLike) -> bool:
    """Whether two polyhedra collide, by the slow and plain method of Moore and Wilhelms (1988)."""
    return _core.moore_wilhelms(a, one_pose(pose_a, "pose_a"), b, one_pose(pose_b, "pose_b"))
