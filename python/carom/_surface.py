"""Deforming surfaces of triangles, segments and particles."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from carom import _core
from carom._arrays import Numbers, numbers, real, table, whole
from carom._impact_results import Crossings, FeaturePair
from carom._motions import MotionLike, one_motion
from carom._poses import PoseLike as PoseLike  # MotionLike refers to it by name.
from carom._records import Many, One
from carom._shape import Shape

Obstacle: TypeAlias = (
    "Shape | tuple[Shape, MotionLike] | tuple[Surface, ArrayLike]"
    " | tuple[Surface, ArrayLike, ArrayLike] | None"
)
Elements: TypeAlias = tuple[Numbers, Numbers, Numbers]

_Answer = TypeVar("_Answer")


def elements(triangles: object, segments: object, particles: object) -> Elements:
    """Copies of the three lists of indices, as the library reads them."""

    def rows(value: object, name: str, width: int) -> Numbers:
        array = numbers(() if value is None else value, name)
        if width == 1 and array.ndim == 1:
            array = array.reshape(-1, 1)
        return np.array(whole(table(array, name, width), name), order="C")

    return (
        rows(triangles, "triangles", 3),
        rows(segments, "segments", 2),
        rows(particles, "particles", 1),
    )


def _filters(groups: ArrayLike | None, masks: ArrayLike | None) -> bytes:
    given = {"groups": groups, "masks": masks}
    arrays = {
        name: whole(numbers(value, name), name).astype(np.uint64)
        for name, value in given.items()
        if value is not None
    }
    shapes = {array.shape for array in arrays.values()}
    if not shapes:
        return b""
    if len(shapes) > 1 or len(shape := shapes.pop()) != 1:
        raise ValueError("groups and masks must each have one number for every vertex")
    every = np.full(shape, 2**64 - 1, np.uint64)
    return (
        arrays.get("groups", np.ones_like(every)).tobytes() + arrays.get("masks", every).tobytes()
    )


class Surface:
    """Elements whose vertices move on straight lines through a step, from time 0 to time 1.

    Features that share a vertex are never paired, and no pair is reported twice. The surface keeps
    its trees from call to call, so use one for a whole run. Any threads may use it at once.

    A query tests the surface against itself, unless it is given something to test `against`:
    `(shape, motion)` for a rigid shape, `(surface, before, after)` for one that deforms, or
    `(surface, vertices)` for one that stays.

    Args:
        triangles, segments, particles: Rows of 3, 2 and 1 vertex indices.
        groups, masks: Up to 64 bits for each vertex. A feature has those of all its vertices, and
            two are paired only if each has a group in the other's mask.
    """

    def __init__(
        self,
        triangles: ArrayLike | None = None,
        *,
        segments: ArrayLike | None = None,
        particles: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        masks: ArrayLike | None = None,
    ) -> None:
        self._elements = elements(triangles, segments, particles)
        self._filters = _filters(groups, masks)
        self._idle = [_core.surface_create(self._elements, self._filters)]

    def first_impact(
        self,
        before: ArrayLike,
        after: ArrayLike,
        thickness: float = 0.0,
        *,
        against: Obstacle = None,
        skip_resting: bool = False,
    ) -> float:
        """The first time at which two features come within `thickness`; infinite if none do.

        Args:
            skip_resting: Passes over a contact that the step begins with while it does not close,
                and over whatever its vertices meet by sliding on, no nearer than they started.
        """
        return self.first_pair(
            before, after, thickness, against=against, skip_resting=skip_resting
        ).time

    def first_pair(
        self,
        before: ArrayLike,
        after: ArrayLike,
        thickness: float = 0.0,
        *,
        against: Obstacle = None,
        skip_resting: bool = False,
    ) -> FeaturePair[One]:
        """The first impact in full: its features, weights and normal."""
        question = against, real(thickness, "thickness"), skip_resting
        return FeaturePair(self._ask(_core.surface_first_impact, before, after, *question))

    def impacts(
        self,
        before: ArrayLike,
        after: ArrayLike,
        thickness: float = 0.0,
        *,
        against: Obstacle = None,
        skip_resting: bool = False,
    ) -> FeaturePair[Many]:
        """The first impact of every pair that has one, sorted by their vertices."""
        question = against, real(thickness, "thickness"), skip_resting
        return FeaturePair._of_list(self._ask(_core.surface_impacts, before, after, *question))

    def safe_step(
        self,
        before: ArrayLike,
        after: ArrayLike,
        thickness: float = 0.0,
        *,
        against: Obstacle = None,
        skip_resting: bool = False,
    ) -> float:
        """A fraction of the step that keeps every gap above `thickness`: 1, or 0.9 of the first
        impact's time. It is 0 only for a start in contact."""
        question = against, real(thickness, "thickness"), skip_resting
        return self._ask(_core.surface_safe_step, before, after, *question)

    def near(
        self, vertices: ArrayLike, thickness: float, *, against: Obstacle = None
    ) -> FeaturePair[Many]:
        """All pairs within `thickness`, each cut down to the features of its nearest points."""
        question = against, real(thickness, "thickness"), False
        return FeaturePair._of_list(self._ask(_core.surface_near, vertices, None, *question))

    def crossings(self, vertices: ArrayLike, *, against: Obstacle = None) -> Crossings:
        """Where elements touch or pass through each other, exactly. It is true if there are any."""
        found = self._ask(_core.surface_crossings, vertices, None, against, 0.0, False)
        return Crossings._of_list(found)

    def __repr__(self) -> str:
        names = "triangles", "segments", "particles"
        counts = (
            f"{len(rows)} {name}"
            for rows, name in zip(self._elements, names, strict=True)
            if len(rows)
        )
        return f"<Surface: {', '.join(counts) or 'empty'}>"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_idle": []}

    @contextmanager
    def _borrowed(self) -> Iterator[object]:
        """Each call at a time has trees of its own, so none waits for another."""
        try:
            own = self._idle.pop()
        except IndexError:
            own = _core.surface_create(self._elements, self._filters)
        try:
            yield own
        finally:
            self._idle.append(own)

    @contextmanager
    def _moved(self, before: ArrayLike, after: ArrayLike | None) -> Iterator[object]:
        start = table(before, "vertices" if after is None else "before")
        end = start if after is None else table(after, "after")
        with self._borrowed() as own:
            _core.surface_move(own, start, end)
            yield own

    def _ask(
        self,
        query: Callable[[object, object, float, bool], _Answer],
        before: ArrayLike,
        after: ArrayLike | None,
        against: Any,
        thickness: float,
        skip_resting: bool,
    ) -> _Answer:
        with ExitStack() as stack:
            own = stack.enter_context(self._moved(before, after))
            other: object = None
            match against:
                case None:
                    pass
                case Shape():
                    other = against, one_motion(None, "motion")
                case (Shape() as shape, motion):
                    other = shape, one_motion(motion, "the shape's motion")
                case (Surface() as surface, start, *end) if len(end) < 2:
                    other = stack.enter_context(surface._moved(start, end[0] if end else None))
                case _:
                    raise TypeError(
                        "against must be a shape, (shape, motion), (surface, vertices) or "
                        "(surface, before, after)"
                    )
            return query(own, other, thickness, skip_resting)
