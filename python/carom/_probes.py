"""Points and rays against shapes or a scene."""

from __future__ import annotations

import math
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from carom import _core
from carom._arrays import Dimensions, common_batch, numbers, rows, vectors
from carom._poses import PoseLike
from carom._results import ClosestPoint, Nearest, RayHit
from carom._sides import Shapes, Side, answered

_Found = TypeVar("_Found", Nearest[Any], ClosestPoint[Any])


class Target(Protocol):
    """What is probed: a Side, or a scene."""

    @property
    def batch(self) -> Dimensions: ...
    def single(self) -> tuple[Any, Any]: ...
    def spread(self, batch: Dimensions) -> tuple[Any, Any]: ...


def find_nearest(result: type[_Found], target: Target, points: ArrayLike) -> _Found:
    array = vectors(points, "points")
    batch = common_batch(shape=target.batch, points=array.shape[:-1])
    if not batch:
        return answered(_core.signed_distance_once(*target.single(), array.tolist(), result))
    columns = _core.signed_distance(
        target.spread(batch), rows(array, batch), math.prod(batch), result._columns
    )
    return result._of_columns(columns, batch)


def cast(
    target: Target, origins: ArrayLike, directions: ArrayLike, max_length: ArrayLike
) -> RayHit[Any]:
    starts, ways = vectors(origins, "origins"), vectors(directions, "directions")
    lengths = numbers(max_length, "max_length")
    batch = common_batch(
        shape=target.batch,
        origins=starts.shape[:-1],
        directions=ways.shape[:-1],
        max_length=lengths.shape,
    )
    if not batch:
        ray = starts.tolist(), ways.tolist(), float(lengths)
        return answered(_core.raycast_once(*target.single(), *ray, RayHit))
    rays = rows(starts, batch), rows(ways, batch), rows(lengths[..., np.newaxis], batch)
    columns = _core.raycast(target.spread(batch), *rays, math.prod(batch), RayHit._columns)
    return RayHit._of_columns(columns, batch)


def signed_distance(shape: Shapes, pose: PoseLike, points: ArrayLike) -> Nearest[Any]:
    """The signed distance from a posed shape to points. Shapes, poses and points all broadcast."""
    if (found := _core.signed_distance_once(shape, pose, points, Nearest)) is not None:
        return found
    return find_nearest(Nearest, Side(shape, "shape", pose, "pose"), points)


def closest_point(shape: Shapes, pose: PoseLike, points: ArrayLike) -> ClosestPoint[Any]:
    """Like `signed_distance`, but faster on a mesh, since it does not ask what is inside."""
    if (found := _core.signed_distance_once(shape, pose, points, ClosestPoint)) is not None:
        return found
    return find_nearest(ClosestPoint, Side(shape, "shape", pose, "pose"), points)


def raycast(
    shape: Shapes,
    pose: PoseLike,
    origins: ArrayLike,
    directions: ArrayLike,
    max_length: ArrayLike = math.inf,
) -> RayHit[Any]:
    """Casts rays at a posed shape. No ray slips between triangles. All arguments broadcast."""
    found = _core.raycast_once(shape, pose, origins, directions, max_length, RayHit)
    if found is not None:
        return found
    return cast(Side(shape, "shape", pose, "pose"), origins, directions, max_length)
