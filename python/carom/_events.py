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

    def __repr__(self) -> str:
        return f"ContactEvent({self.a!r}, {self.pose_a!r}, {self.b!r}, {self.pose_b!r})"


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
