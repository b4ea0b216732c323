"""The collision handling of a cloth solver, on its own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from carom import _core
from carom._arrays import Floats, Numbers, chosen, float_rows, numbers, real, table
from carom._impact_results import FeaturePair
from carom._motions import MotionLike, one_motion
from carom._poses import PoseLike as PoseLike  # MotionLike refers to it by name.
from carom._records import LAYOUTS, One, Result
from carom._response import Response, response_code
from carom._results import Index
from carom._shape import Shape
from carom._surface import Surface


class CollisionReport(
    Result[One], layout="collision_report", shown="contacts impacts rounds zones crossings"
):
    """What a collision step did."""

    __slots__ = ()

    contacts = Index("Pairs that were pushed apart at close range.")
    impacts = Index("Pairs that would have met after that, and got an impulse.")
    rounds = Index("Searches for those, with the last, which found none.")
    zones = Index("Groups of vertices that had to be moved as rigid bodies.")
    zone_vertices = Index("The vertices in those groups.")
    crossings = Index("Those that the penalty response has left.")


def _obstacles(given: Any) -> tuple[tuple[Shape, ...], bytes]:
    forms = "obstacles must be a list, of shapes or of pairs (shape, motion)"
    if not isinstance(given, Sequence):
        raise TypeError(forms)
    shapes, motions = [], []
    for index, obstacle in enumerate(given):
        match (obstacle, None) if isinstance(obstacle, Shape) else obstacle:
            case (Shape() as shape, motion):
                shapes.append(shape)
                motions.append(one_motion(motion, f"the motion of obstacle {index}"))
            case _:
                raise TypeError(forms)
    return tuple(shapes), b"".join(motions)


def _like(before: Numbers, value: ArrayLike, name: str) -> Numbers:
    if len(array := table(value, name)) != len(before):
        raise ValueError(f"before has {len(before)} vertices, but {name} has {len(array)}")
    return array


def collision_step(
    surface: Surface,
    before: ArrayLike,
    after: ArrayLike,
    masses: ArrayLike = 1.0,
    *,
    thickness: float = 0.0,
    friction: float = 0.0,
    obstacles: Sequence[Shape | tuple[Shape, MotionLike]] = (),
    scripted: ArrayLike | slice = (),
    response: Response = "impulse",
    rest: ArrayLike | None = None,
    trust_start: bool = False,
) -> tuple[Floats, CollisionReport]:
    """Corrects the end of a step, so that straight lines reach it without any crossing.

    Returns the corrected positions and a report. Momentum is conserved, but for what obstacles and
    infinite masses take up, if the new velocities are `(corrected - before) / dt`.

    Args:
        surface: The elements. Use the same one for a whole run, since it keeps its trees.
        before, after: (n, 3): the start, which must have no crossing, and the end that is proposed.
        masses: One for each vertex, or one for all. An infinite mass keeps its path.
        thickness: The whole gap to keep.
        obstacles: Rigid shapes to stay out of, each alone or with a pose or a motion.
        scripted: The vertices of whole surfaces that keep their paths and push the rest, as
            indices, a slice or a mask. They pass through each other and through the obstacles.
        response: "impulse", "event", or "penalty", which may leave crossings.
        rest: The shape at rest. Features that are near each other there keep only half of that
            distance, so the thickness may exceed the mesh's edges.
        trust_start: Skips the search for crossings at the start, as is safe for a step's result.

    Raises:
        ValueError: The start has a crossing, which the message names.
        ConflictError: Things that cannot be moved pinch the surface.
    """
    if not isinstance(surface, Surface):
        raise TypeError(f"surface must be a carom.Surface, but it is {type(surface).__name__}")
    before, weights = table(before, "before"), numbers(masses, "masses")
    if weights.shape not in ((), (len(before),), (len(before), 1)):
        raise ValueError(f"there are {len(before)} vertices, but masses of {weights.shape}")
    arrays = before, _like(before, after, "after"), np.reshape(weights, (-1, 1))
    at_rest = None if rest is None else _like(before, rest, "rest")
    driven = chosen(scripted, len(before), "scripted")
    options = response_code(response), real(thickness, "thickness"), real(friction, "friction")
    pinch = bytearray(LAYOUTS["feature_pair"].itemsize)
    try:
        with surface._borrowed() as own:
            corrected, report = _core.collision_step(
                own,
                *arrays,
                at_rest,
                driven,
                (*options, trust_start),
                *_obstacles(obstacles),
                pinch,
            )
    except _core.ConflictError as error:
        error.pair = FeaturePair(bytes(pinch))
        raise
    return float_rows(corrected, 3), CollisionReport(report)
