"""What a simulation tells of itself. All is in the world frame."""

from __future__ import annotations

import enum
from dataclasses import dataclass

from carom import _core
from carom._arrays import Floats, Indices
from carom._records import Count, Many, One, Result
from carom._results import Flag, Index, Point, Real


class BodyKind(enum.IntEnum):
    """What moves a body. A scripted rigid body is FIXED."""

    FIXED = _core.BODY_FIXED
    DYNAMIC = _core.BODY_DYNAMIC
    DEFORMABLE = _core.BODY_DEFORMABLE


class BodyState(Result[Count], layout="body_state", shown="id position velocity"):
    """How a body stands. A deformable one has the position and velocity of its centre of mass."""

    __slots__ = ()

    id = Index("The body's id.", "order")
    kind = Index("A BodyKind.")
    pose = Point("Of the shape's origin: x y z qw qx qy qz.")
    position = Point("Of the shape's origin.", "pose", derive=lambda pose: pose[..., :3])
    rotation = Point("A quaternion, w x y z.", "pose", derive=lambda pose: pose[..., 3:])
    velocity = Point("Of the centre of mass.")
    angular_velocity = Point("The axis, times the radians in a unit of time.")
    center_of_mass = Point("Where it is now.")
    mass = Real("0 unless forces move the body.")
    asleep = Flag("It rests until it is disturbed.", "asleep", derive=lambda asleep: asleep != 0)
    sensor = Flag("It only reports what enters it.", "sensor", derive=lambda sensor: sensor != 0)
    vertex_count = Index("Of a deformable body.")


@dataclass(frozen=True, eq=False)
class Deformable:
    """A copy of a deformable body as it is now."""

    vertices: Floats
    velocities: Floats
    masses: Floats
    triangles: Indices
    segments: Indices
    particles: Indices
    thickness: float


class EventKind(enum.IntEnum):
    """What an Event tells of. Those from STARTED_OVERLAPPING on also give a SimulationWarning."""

    IMPACT = _core.EVENT_IMPACT
    CONTACT_BEGINS = _core.EVENT_CONTACT_BEGINS
    CONTACT_ENDS = _core.EVENT_CONTACT_ENDS
    STARTED_OVERLAPPING = _core.EVENT_STARTED_OVERLAPPING
    CRUSHED = _core.EVENT_CRUSHED
    TOO_MANY_IMPACTS = _core.EVENT_TOO_MANY_IMPACTS
    CROSSED = _core.EVENT_CROSSED
    PASSED_THROUGH = _core.EVENT_PASSED_THROUGH


class SimulationWarning(RuntimeWarning):
    """Bodies overlap, are crushed, or pass through each other, and the run goes on."""


class _OfPair(Result[Count]):
    __slots__ = ()

    a = Index("The id of the earlier body.", "user_a")
    b = Index("The id of the later body.", "user_b")
    point = Point("Where they meet.")
    normal = Point("A unit vector from a towards b.")
    distance = Real("The gap, which is negative in overlap.")


class Event(_OfPair[Count], layout="event", shown="time kind a b impulse"):
    """What happened to a pair of bodies. A batch of events is in order of time."""

    __slots__ = ()

    time = Real("Since the simulation began.")
    kind = Index("An EventKind.")
    impulse = Real("Of an impact, along the normal.")

    @property
    def impacts(self: Event[Many]) -> Event[Many]:
        """Those of a batch that are impacts."""
        found: Event[Many] = self[self.kind == EventKind.IMPACT]
        return found


class BodyContact(_OfPair[Count], layout="body_contact", shown="a b point force"):
    """A point at which two bodies pressed on each other in the latest step."""

    __slots__ = ()

    force = Point("On b, with the friction.")


class Energy(Result[One], layout="energy", shown="kinetic potential elastic"):
    """Sums over the bodies that forces move."""

    __slots__ = ()

    kinetic = Real("Of their translation and rotation.")
    potential = Real("In the gravity, and zero at the origin.")
    elastic = Real("In deformable bodies.")
    total = Real(
        "The sum of the three.", "kinetic", "potential", "elastic", derive=lambda *each: sum(each)
    )
    momentum = Point("Their whole momentum.")
    angular_momentum = Point("About the origin.")


@dataclass(frozen=True)
class Timings:
    """Seconds that deformable bodies have taken, since one was last added or removed."""

    total: float
    """With the stretching and the bending."""
    detection: float
    response: float
    passes: int
    """Of the detection over all the elements. A step has at least one."""
