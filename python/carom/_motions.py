"""Rigid shapes that move through a step, and when they first meet."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from carom import _core
from carom._arrays import ZERO, Floats, common_batch, numbers, real, vectors
from carom._impact_results import Impact
from carom._poses import PoseLike, poses
from carom._sides import Shapes, Side

_PARTS = ("pose", "velocity", "angular_velocity", "acceleration", "pivot")


class Motion:
    """The movement of a shape from time 0 to time 1, or a batch of such movements.

    Rates are per step, and in the world frame. At time t the pivot has moved by
    `velocity * t + acceleration * t**2 / 2`, and the shape has turned about it by
    `angular_velocity * t`. The pivot is given in the shape's own frame.
    """

    __slots__ = ("_numbers",)

    def __init__(
        self,
        pose: PoseLike = None,
        *,
        velocity: ArrayLike = ZERO,
        angular_velocity: ArrayLike = ZERO,
        acceleration: ArrayLike = ZERO,
        pivot: ArrayLike = ZERO,
    ) -> None:
        rates = velocity, angular_velocity, acceleration, pivot
        parts = [poses(pose, "pose"), *map(vectors, rates, _PARTS[1:])]
        self._numbers = _side_by_side(dict(zip(_PARTS, parts, strict=True)))

    @classmethod
    def between(cls, start: PoseLike, end: PoseLike) -> Self:
        """The origin moves on a straight line, and the shape turns evenly, the short way."""
        ends = _side_by_side({"start": poses(start, "start"), "end": poses(end, "end")})
        made = cls.__new__(cls)
        found = np.frombuffer(_core.motions_between(ends.tobytes()))
        made._numbers = found.reshape(*ends.shape[:-1], 19)
        return made

    @property
    def pose(self) -> Floats:
        """At time 0."""
        return self._numbers[..., :7]

    @property
    def velocity(self) -> Floats:
        """Of the pivot, at time 0."""
        return self._numbers[..., 7:10]

    @property
    def angular_velocity(self) -> Floats:
        """The axis, times the radians of the whole step."""
        return self._numbers[..., 10:13]

    @property
    def acceleration(self) -> Floats:
        """Of the pivot."""
        return self._numbers[..., 13:16]

    @property
    def pivot(self) -> Floats:
        """The point that the shape turns about, in its own frame."""
        return self._numbers[..., 16:]

    def at(self, time: ArrayLike) -> Floats:
        """The pose at a time from 0 to 1, or at each of an array of times."""
        times = numbers(time, "time")[..., np.newaxis]
        both = _side_by_side({"motion": self._numbers, "time": times})
        return np.frombuffer(_core.motion_poses(both.tobytes())).reshape(*both.shape[:-1], 7)

    def __repr__(self) -> str:
        if batch := self._numbers.shape[:-1]:
            return f"<Motion of {' x '.join(map(str, batch))}>"
        parts = {name: getattr(self, name) for name in _PARTS}
        shown = (f"{name}={part.tolist()}" for name, part in parts.items() if part.any())
        return f"Motion({', '.join(shown)})"


MotionLike: TypeAlias = Motion | tuple[PoseLike, PoseLike] | PoseLike


def _side_by_side(parts: dict[str, Any]) -> Floats:
    batch = common_batch(**{name: part.shape[:-1] for name, part in parts.items()})
    arrays = [
        part if part.shape[:-1] == batch else np.broadcast_to(part, (*batch, part.shape[-1]))
        for part in parts.values()
    ]
    return np.concatenate(arrays, axis=-1, dtype=np.float64)


def motions(value: Any, name: str) -> Floats:
    """An array of (..., 19), from a Motion, two poses, or one pose that stays."""
    if isinstance(value, Motion):
        return value._numbers
    listed = isinstance(value, Sequence) or np.ndim(value) > 0
    if listed and len(value) and all(isinstance(item, Motion) for item in value):
        return np.stack([item._numbers for item in value])
    try:
        if listed and len(value) == 2:
            return Motion.between(value[0], value[1])._numbers
        staying = Motion(value)._numbers
    except (TypeError, ValueError) as error:
        raise type(error)(f"{name}: {error}") from None
    if staying.ndim > 1:
        raise ValueError(
            f"{name} is a batch of poses, but must be a Motion or (start, end); "
            "carom.Motion(poses) makes a batch that stays"
        )
    return staying


def one_motion(value: MotionLike, name: str) -> bytes:
    array = motions(value, name)
    if array.ndim != 1:
        raise ValueError(f"{name} must be one motion, but is a batch of {array.shape[:-1]}")
    return array.tobytes()


def time_of_impact(
    a: Shapes,
    motion_a: MotionLike,
    b: Shapes,
    motion_b: MotionLike,
    clearance: float = 0.0,
    *,
    skip_resting: bool = False,
) -> Impact[Any]:
    """When two moving shapes first come within `clearance`. The time is never late.

    A motion is a Motion, `(start, end)` poses, or one pose that stays. Batches of them, and lists
    of shapes, broadcast.

    Args:
        skip_resting: Shapes that start in contact then meet only once they come nearer than they
            started, so that resting, sliding and parting do not stop a step.
    """
    first = Side(a, "a", motion_a, "motion_a", motions)
    second = Side(b, "b", motion_b, "motion_b", motions)
    options = real(clearance, "clearance"), skip_resting
    if not (batch := common_batch(a=first.batch, b=second.batch)):
        return Impact(
            _core.time_of_impact(
                first.shapes, first.poses.tobytes(), second.shapes, second.poses.tobytes(), options
            )
        )
    found = _core.time_of_impact_batch(
        first.spread(batch), second.spread(batch), math.prod(batch), options
    )
    return Impact._of_records(found, batch)
