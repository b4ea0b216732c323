"""Contact as an event of an ODE solver."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from carom._arrays import Numbers, real
from carom._pairs import distance
from carom._poses import PoseLike, one_pose
from carom._primitives import Sphere
from carom._records import One
from carom._results import Separation
from carom._shape import Shape
from carom._sides import expect_shape

Placement: TypeAlias = PoseLike | slice | Callable[..., PoseLike]


class ContactEvent:
    """The signed distance of two bodies, as an event function for `scipy.integrate.solve_ivp`.

    A solver looks for a change of sign between its steps, so give it the limit that `max_step`
    finds, or it may step over a thin obstacle.

    Args:
        pose_a, pose_b: Where each body is. A slice of the state vector that holds its 3 or 7
            numbers, or a function of `(t, y, *args)` that gives its pose, or a fixed pose. Lists
            of indices are not taken, so a fixed pose that could be one, as [0, 1, 2], needs floats.
        margin: The gap that counts as contact.
        terminal: Whether the solver stops at a contact, or after how many.
        direction: -1 reports only bodies that close, 1 only those that part, and 0 both.
    """

    def __init__(
        self,
        a: Shape,
        pose_a: Placement,
        b: Shape,
        pose_b: Placement,
        *,
        margin: float = 0.0,
        terminal: bool | int = True,
        direction: float = -1,
    ) -> None:
        expect_shape(a, "a")
        expect_shape(b, "b")
        self.a, self.pose_a = a, _placement(pose_a, "pose_a")
        self.b, self.pose_b = b, _placement(pose_b, "pose_b")
        self.margin = real(margin, "margin")
        if not math.isfinite(self.margin):
            raise ValueError(f"the margin is {self.margin}, but must be finite")
        self.terminal, self.direction = terminal, direction

    def __call__(self, t: float, y: ArrayLike, *args: Any) -> float:
        """The signed distance less the margin."""
        return self.separation(t, y, *args).distance - self.margin

    def separation(self, t: float, y: ArrayLike, *args: Any) -> Separation[One]:
        """How the bodies stand in a state, with the normal and points that a response needs."""
        at_a = _pose_in(self.pose_a, "pose_a", t, y, args)
        return distance(self.a, at_a, self.b, _pose_in(self.pose_b, "pose_b", t, y, args))

    def max_step(
        self,
        speed: float,
        *,
        angular_speed_a: float = 0.0,
        angular_speed_b: float = 0.0,
        depth: float | None = None,
        gap: float = 0.0,
    ) -> float:
        """The longest step with which a solver cannot miss a contact that would get `depth` deep.

        Args:
            speed: The most that the bodies' origins move relative to each other in a unit of time.
            angular_speed_a, angular_speed_b: The same for each body's turning, in radians.
            depth: Beyond the margin. By default half the depth of the smaller body's centre of
                mass, so that it cannot pass through anything, and at least 1% of its size.
            gap: For one step from a state where this event's value is known, that value. Bodies
                that are far apart can then take long steps.
        """
        rate = _at_least_zero(speed, "speed")
        turning = (
            (self.a, angular_speed_a, "angular_speed_a"),
            (self.b, angular_speed_b, "angular_speed_b"),
        )
        for shape, angular_speed, name in turning:
            if _at_least_zero(angular_speed, name) > 0:
                rate += angular_speed * _swing_radius(shape)
        if depth is None:
            depth = _usual_depth(min(self.a, self.b, key=_size)) + max(self.margin, 0) / 2
        # A contact that gets that deep lasts for at least twice the time that it takes to.
        reach = max(real(gap, "gap"), 0) + 2 * _at_least_zero(depth, "depth")
        if rate > 0 and not 0 < reach / rate < math.inf:
            raise ValueError(
                "no step is safe for a point or a turning half-space; give a depth, and "
                "count a half-space's turning in the speed"
            )
        return reach / rate if rate > 0 else math.inf

    def __repr__(self) -> str:
        return f"ContactEvent({self.a!r}, {self.pose_a!r}, {self.b!r}, {self.pose_b!r})"


def _at_least_zero(value: float, name: str) -> float:
    if not 0 <= (number := real(value, name)) < math.inf:
        raise ValueError(f"{name} is {number}, but must be finite and at least 0")
    return number


def _size(shape: Shape) -> float:
    return float(np.max(shape.bounds.upper - shape.bounds.lower))


def _swing_radius(shape: Shape) -> float:
    """How far a radian about the origin can move the surface."""
    if isinstance(shape, Sphere):
        return 0.0
    return float(np.linalg.norm(np.maximum(-shape.bounds.lower, shape.bounds.upper)))


def _usual_depth(shape: Shape) -> float:
    if math.isinf(size := _size(shape)):
        return 0.0
    inside = -float(shape.signed_distance(shape.mass_properties().center_of_mass).distance)
    return max(inside / 2, size / 100)


def _placement(given: Any, name: str) -> Placement:
    if isinstance(given, slice) or callable(given):
        moving: Placement = given
        return moving
    fixed = one_pose(given, name)
    if isinstance(given, (Sequence, np.ndarray)) and _could_be_indices(np.asarray(given)):
        raise TypeError(
            f"{name} could be indices or a fixed pose; give a slice or a function for a body that "
            "moves, and floats for one that does not"
        )
    return fixed


def _could_be_indices(array: Numbers) -> bool:
    return array.dtype.kind in "iu" and array.ndim == 1 and len(set(array.tolist())) == len(array)


def _cut(state: Numbers, place: slice, name: str) -> Numbers:
    """NumPy would shorten a slice that overruns, and seven numbers could become a position."""
    size, part = len(state), state[place]
    ends = place.start or 0, place.stop or 0
    if max(map(abs, ends)) > size or part.shape not in ((3,), (7,)):
        raise ValueError(
            f"{name} is {place}, but must pick 3 or 7 numbers within a state of {state.shape}"
        )
    return part


def _pose_in(
    placement: Placement, name: str, t: float, y: ArrayLike, args: tuple[Any, ...]
) -> tuple[float, ...]:
    if isinstance(placement, slice):
        return one_pose(_cut(np.atleast_1d(y), placement, name), name)
    return one_pose(placement(t, y, *args) if callable(placement) else placement, name)
