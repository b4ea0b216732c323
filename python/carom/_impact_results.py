"""What the queries about moving things give. An index that does not apply is -1."""

from __future__ import annotations

import enum
import math

from carom import _core
from carom._arrays import Indices
from carom._records import Count, Field, Many, Result
from carom._results import Flag, Index, Point, Real, body_id, flag


class _Timed(Result[Count]):
    __slots__ = ()

    time = Real("From 0 to 1, and never late. Infinite if there is no impact.")
    hit = Flag("Whether there is one.", "time", derive=lambda time: time < math.inf)
    starts_in_contact = flag(_core.STARTS_IN_CONTACT, "The step begins in contact.")
    converged = Flag(
        "If not, all is clear before `time`, but the gap then may be wide.",
        "flags",
        derive=lambda flags: flags & _core.NOT_CONVERGED == 0,
    )
    normal = Point("A unit vector from a towards b.")
    distance = Real("The gap at that time.")

    def __bool__(self) -> bool:
        return super().__bool__() if self._batch() else bool(self._source("time") < math.inf)


class Impact(_Timed[Count], layout="impact", shown="time normal point"):
    """The first contact of two moving shapes. That of a single pair is true if they meet."""

    __slots__ = ()

    point = Point("Halfway between them.", "point_a", "point_b", derive=lambda a, b: (a + b) / 2)
    point_a = Point("On a, as it stands at that time.")
    point_b = Point("On b: `point_a + distance * normal`.")
    part_a = Index("The part of a compound that `point_a` is on.")
    part_b = Index("The part of a compound that `point_b` is on.")
    triangle_a = Index("The triangle of a mesh that `point_a` is on.")
    triangle_b = Index("The triangle of a mesh that `point_b` is on.")


class BodyImpact(Impact[Count], layout="body_impact", shown="a b time normal point"):
    """The first impact in a scene, with the bodies' padding counted as part of them."""

    __slots__ = ()

    a = Index("The earlier body; -1 if there is no impact.", "user_a", derive=body_id)
    b = Index("The later body; -1 for a shape that was cast.", "user_b", derive=body_id)


class PairKind(enum.IntEnum):
    """The features of a FeaturePair."""

    VERTEX_VERTEX = _core.VERTEX_VERTEX
    VERTEX_EDGE = _core.VERTEX_EDGE
    VERTEX_FACE = _core.VERTEX_FACE
    EDGE_EDGE = _core.EDGE_EDGE
    ELEMENT_SHAPE = _core.ELEMENT_SHAPE


class FeaturePair(_Timed[Count], layout="feature_pair", shown="time kind vertices distance"):
    """Two features of deforming surfaces that meet or are near, or an element and a rigid shape.

    Within one surface a lone vertex is a, and `weights @ positions[vertices]` is
    `distance * normal`.
    """

    __slots__ = ()

    kind = Index("A PairKind.")
    vertices = Field[Indices, Indices]("Those of a, then those of b. Spare places repeat the last.")
    count_a = Index("How many of the four vertices belong to a.")
    weights = Point("Those of a add up to -1, and those of b to 1. Spare places have 0.")
    point = Point("On a. The one on b is `distance * normal` further.")
    triangle_a = Index("A triangle that holds a.")
    triangle_b = Index("A triangle that holds b.")
    part_b = Index("The part of a rigid compound.")


class Crossings(Result[Many], layout="crossing", shown="edge element"):
    """Edges or particles, each with an element that it touches or passes through."""

    __slots__ = ()

    edge = Field[Indices, Indices]("Two vertices. A particle is given twice.")
    element = Field[Indices, Indices]("Three vertices. A segment or a particle repeats its last.")
    edge_triangle = Index("A triangle that holds the edge.")
    element_triangle = Index("The triangle that the element is.")
    edge_is_other = Flag(
        "The edge belongs to the second surface.", "edge_is_other", derive=lambda own: own != 0
    )
