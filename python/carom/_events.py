"""Contact as an event of an ODE solver."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from carom._arrays import real
from carom._pairs import distance
from carom._poses import PoseLike, one_pose
from carom._records import One
from carom._results import Separation
from carom._shape import Shape
from carom._sides import expect_shape

Placement: TypeAlias = PoseLike | slice | Callable[..., PoseLike]


class ContactEvent:
    """The signed distance of two bodies, as an event function for `scipy.integrate.solve_ivp`.

    A solver looks for a change of sign between its steps, so limit `max_step` to the time in which
    one body could pass through the other.

    Args:
        pose_a, pose_b: Where each body is. A slice of the state vector that holds its 3 or 7
            numbers, or a function of `(t, y, *args)` that gives its pose, or a fixed pose.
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

    def __repr__(self) -> str:
        return f"ContactEvent({self.a!r}, {self.pose_a!r}, {self.b!r}, {self.pose_b!r})"


def _placement(given: Any, name: str) -> Placement:
    return given if isinstance(given, slice) or callable(given) else one_pose(given, name)


def _pose_in(
    placement: Placement, name: str, t: float, y: ArrayLike, args: tuple[Any, ...]
) -> tuple[float, ...]:
    if isinstance(placement, slice):
        return one_pose(np.asarray(y)[placement], name)
    return one_pose(placement(t, y, *args) if callable(placement) else placement, name)
