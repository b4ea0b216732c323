"""Bodies in time."""

from __future__ import annotations

import math
import os
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from carom import _core
from carom._arrays import Vector, amount_or_default, positive_count, real, vector
from carom._records import Many
from carom._replay import Replay
from carom._response import RESPONSES, Response, response_code
from carom._scene import Scene
from carom._shape import Path
from carom._simulated_bodies import SimulatedBodies
from carom._simulation_results import (
    BodyContact,
    Energy,
    Event,
    EventKind,
    SimulationWarning,
    Timings,
)
from carom._work import own_progress

# Times are one if they differ by this part of a step, or by their rounding. Both exceed the
# library's, so that every step of a run moves time on.
_INSTANT, _ROUNDING = 1e-8, 2.0**-46
_MOST_STEPS = 2**40  # As for advance().
_OWN_ATTRIBUTES = ("_simulation", "_handles", "_ids", "_events", "_replay")

_TROUBLES = {
    EventKind.STARTED_OVERLAPPING: "overlap where they were placed, and are being eased apart",
    EventKind.CRUSHED: "are forced deep into each other",
    EventKind.TOO_MANY_IMPACTS: "had too many impacts in a step to take them one by one",
    EventKind.CROSSED: "have crossed, which the penalty response cannot prevent",
    EventKind.PASSED_THROUGH: "are driven into each other, and neither has a mass to give way with",
}


@dataclass(frozen=True)
class SimulationOptions:
    """The arguments that a Simulation was made with."""

    response: Response
    step: float
    gravity: Vector
    iterations: int | None
    sleep: bool
    proximity: float | None
    stiffness: float | None
    substeps: int | None


class Simulation(SimulatedBodies):
    """Rigid bodies, cloth, rods and particles that move and collide.

    A body has an id, which counts from 0 and is never reused, and it may have a name. Methods take
    either, and results give ids. One thread at a time may use a simulation. A copy, a pickle and a
    saved file all go on with the same bits.

    Args:
        response: "impulse" solves all contacts of a step together, "penalty" repels at close range,
            and "event" takes one impact at a time, strictly in order.
        iterations: The most sweeps over the contacts in a step.
        sleep: Whether bodies at rest are left out until they are disturbed.
        proximity, stiffness, substeps: For "penalty": the gap at which the repulsion begins, its
            force for each unit by which that has closed, and the parts of a step. The defaults are
            stable.
    """

    _replay: Replay | None

    def __init__(
        self,
        response: Response = "impulse",
        *,
        step: float = 0.004,
        gravity: ArrayLike = (0.0, 0.0, -9.81),
        iterations: int | None = None,
        sleep: bool = True,
        proximity: float | None = None,
        stiffness: float | None = None,
        substeps: int | None = None,
    ) -> None:
        made = _core.simulation_create(
            response_code(response),
            real(step, "step"),
            vector(gravity, "gravity"),
            0 if iterations is None else positive_count(iterations, "iterations"),
            not sleep,
            amount_or_default(proximity, "proximity"),
            amount_or_default(stiffness, "stiffness"),
            0 if substeps is None else positive_count(substeps, "substeps"),
        )
        self._adopt(made)

    @property
    def options(self) -> SimulationOptions:
        """`Simulation(**vars(options))` makes an empty one like this."""
        found = _core.simulation_options(self._simulation)
        response, step, gravity, iterations, keep_awake, proximity, stiffness, substeps = found
        penalty = proximity or None, stiffness or None, substeps or None
        return SimulationOptions(
            RESPONSES[response], step, gravity, iterations or None, not keep_awake, *penalty
        )

    @property
    def events(self) -> Event[Many]:
        """What happened in the latest `step`, `advance` or `run`, even if it was cut short."""
        return Event._of_list(bytearray(self._events))

    @property
    def replay(self) -> Replay | None:
        """That of the latest `run`, even if it was cut short."""
        return self._replay

    def step(self) -> Event[Many]:
        """Moves time on by one step, and returns what happened."""
        return self._through(self._span(None))

    def advance(self, duration: float) -> Event[Many]:
        """Moves time on, and returns what happened. Ctrl-C stops it between two steps.

        Raises:
            ValueError: A deformable body starts with a crossing, which the message names.
            ConflictError: Scripted bodies pinch a deformable one. The last good state is kept.
        """
        return self._through(real(duration, "duration"))

    def run(
        self,
        duration: float,
        *,
        every: int = 1,
        control: Callable[[Self], object] | None = None,
        replay: Replay | None = None,
    ) -> Replay:
        """Like `advance`, but returns a record of the bodies, with its start and its end.

        After Ctrl-C or an error, `replay` and `events` hold what was computed.

        Args:
            every: Records one step in this many.
            control: Is given the simulation before each step, to steer, hold or push its bodies.
            replay: One to add to.
        """
        start, step, every = self.time, self._span(None), positive_count(every, "every")
        duration, most = real(duration, "duration"), _MOST_STEPS * step
        if not 0 <= duration <= most:
            raise ValueError(f"the duration is {duration}, but must be from 0 to {most:g}")
        if replay is not None and not isinstance(replay, Replay):
            raise TypeError(f"replay must be a carom.Replay, but it is {type(replay).__name__}")
        self._replay = record = Replay() if replay is None else replay
        self._events = bytearray()
        end, steps = start + duration, 0
        instant = _INSTANT * step + _ROUNDING * end
        self._record(record)
        try:
            with own_progress() as report:
                while end - self.time > instant:
                    if control is not None:
                        control(self)
                    # To the library's own next stop, so that the course is that of advance().
                    stop = step * (math.floor((self.time + instant) / step) + 1)
                    self._advance((stop if stop < end - instant else end) - self.time)
                    if (steps := steps + 1) % every == 0:
                        self._record(record)
                    report((self.time - start) / duration)
        finally:
            self._record(record)
            self._warn(stacklevel=3)
        return record

    def scene(self) -> Scene:
        """The rigid bodies as they now stand, for rays, casts and overlaps.

        They keep their ids, names, groups, masks and paddings. Later steps do not change it.
        """
        scene = Scene()
        for body, pose in zip(self, self.states().pose, strict=True):
            if (shape := self.shape_of(body)) is None:
                continue
            groups, mask, padding = _core.simulation_filter(*self._at(body))
            scene._next_id = body
            scene.add(
                shape, pose, name=self.name_of(body), groups=groups, mask=mask, padding=padding
            )
        return scene

    def contacts(self) -> BodyContact[Many]:
        """The points at which bodies pressed on each other in the latest step, with the forces."""
        return BodyContact._of_list(_core.simulation_contacts(self._simulation))

    def energy(self) -> Energy:
        """The energies and momenta of the bodies that forces move."""
        return Energy(_core.simulation_energy(self._simulation))

    def timings(self) -> Timings:
        """Where the time of the deformable bodies has gone."""
        return Timings(*_core.simulation_timings(self._simulation))

    def to_bytes(self) -> bytes:
        """What `save` writes."""
        return _core.simulation_encode(self._simulation)

    @classmethod
    def from_bytes(cls, data: bytes | bytearray | memoryview) -> Self:
        """Like `load`, from memory."""
        made = cls.__new__(cls)
        made._adopt(_core.simulation_decode(bytes(memoryview(data))))
        return made

    def save(self, path: Path) -> None:
        """Writes all of the simulation, its shapes included. A failure keeps any old file."""
        _core.simulation_save(self._simulation, os.fsencode(path))

    @classmethod
    def load(cls, path: Path) -> Self:
        """Reads a saved simulation, with the same ids and names.

        Raises:
            OSError: The file cannot be read.
            ValueError: It is damaged, or from a newer release.
        """
        made = cls.__new__(cls)
        made._adopt(_core.simulation_load(os.fsencode(path)))
        return made

    def __getstate__(self) -> tuple[bytes, dict[str, Any]]:
        return self.to_bytes(), {k: v for k, v in vars(self).items() if k not in _OWN_ATTRIBUTES}

    def __setstate__(self, state: tuple[bytes, dict[str, Any]]) -> None:
        self._adopt(_core.simulation_decode(state[0]))
        vars(self).update(state[1])

    def __repr__(self) -> str:
        bodies = f"{len(self)} {'body' if len(self) == 1 else 'bodies'}"
        return f"<{type(self).__name__}: {bodies} at time {self.time:g}>"

    def _adopt(self, simulation: object) -> None:
        SimulatedBodies.__init__(self, simulation)
        self._events = bytearray()
        self._replay = None

    def _through(self, duration: float) -> Event[Many]:
        self._events = bytearray()
        try:
            self._advance(duration)
        finally:
            self._warn(stacklevel=4)
        return self.events

    def _advance(self, duration: float) -> None:
        start = self.time
        try:
            _core.simulation_advance(self._simulation, duration)
        finally:
            # A call that is refused leaves the library with the events of the one before.
            if self.time > start:
                self._events += _core.simulation_events(self._simulation)

    def _record(self, replay: Replay) -> None:
        if not replay._times or replay._times[-1] != self.time:
            replay.capture(self)

    def _warn(self, stacklevel: int) -> None:
        """Gives one warning for each kind of trouble, about its first pair."""
        if not self._events:
            return
        events = self.events
        for kind, trouble in _TROUBLES.items():
            if not len(rows := np.flatnonzero(events.kind == kind)):
                continue
            first = events[rows[0]]
            more = f" ({len(rows) - 1} more are among the events)" if len(rows) > 1 else ""
            pair = f"{self._label(first.a)} and {self._label(first.b)}"
            message = f"{pair} {trouble}, at time {first.time:g}{more}"
            warnings.warn(message, SimulationWarning, stacklevel)

    def _label(self, body: int) -> str:
        name = self.name_of(body) if body in self else None
        return f"body {body}" if name is None else repr(name)
