"""Records of what bodies did, and pictures of what was found."""

from __future__ import annotations

import html
import operator
import os
import re
from typing import Any, Literal, TypeAlias

from numpy.typing import ArrayLike

from carom import _core
from carom._arrays import ZERO, choice, numbers, real, table, text, vector
from carom._poses import PoseLike, one_pose
from carom._shape import Path, Shape
from carom._sides import expect_shape
from carom._simulated_bodies import SimulatedBodies
from carom._surface import elements

Look: TypeAlias = Literal["colored", "background", "ghost", "alert"]

# In the order of carom_look and carom_replay_format.
_LOOKS = "colored", "background", "ghost", "alert"
_FORMATS = "html", "glb", "csv"

_NOTEBOOK_HEIGHT = 560


def _actor(actor: int) -> int:
    if not 0 <= (index := operator.index(actor)) < 2**32:
        raise ValueError(f"the replay has no actor {index}")
    return index


class Replay:
    """Frames to watch as a page, or to write as a glTF file or a table. A notebook shows it inline.

    `Simulation.run` makes one, and `capture` adds a frame to one. A picture is built by hand from
    *actors*, each of which is drawn in the frames in which it is placed. Its length is the number
    of its frames. One thread at a time may use it.
    """

    def __init__(self, title: str = "carom") -> None:
        self._replay = _core.replay_create(text(title, "title"))
        self._title = title
        self._times: list[float] = []

    @property
    def times(self) -> tuple[float, ...]:
        """Of the frames."""
        return tuple(self._times)

    def capture(self, simulation: SimulatedBodies) -> None:
        """Adds a frame with a simulation's bodies, contacts and energy. Its time must be later."""
        if not isinstance(simulation, SimulatedBodies):
            raise TypeError(f"expected a carom.Simulation, but got {type(simulation).__name__}")
        _core.replay_capture(self._replay, simulation._simulation)
        self._times.append(simulation.time)

    def color(self, name: str, color: int | str) -> None:
        """Gives whatever has a name a colour: 0xRRGGBB or "#RRGGBB"."""
        if isinstance(color, str) and re.fullmatch("#[0-9a-fA-F]{6}", color):
            color = int(color[1:], 16)
        if isinstance(color, str) or not 0 <= operator.index(color) <= 0xFFFFFF:
            raise ValueError(f'the color is {color!r}, but must be 0xRRGGBB or "#RRGGBB"')
        _core.replay_color(self._replay, text(name, "name"), color)

    def note(self, label: str, value: object) -> None:
        """Adds a line to the page's table of facts."""
        _core.replay_note(self._replay, text(label, "label"), str(value))

    def add_shape(
        self, shape: Shape, pose: PoseLike = None, *, name: str = "", look: Look = "colored"
    ) -> int:
        """Adds an actor, places it in the latest frame, and returns its number.

        Args:
            look: "colored"; "background", which is grey and left out when the view is framed;
                "ghost", which is seen through; or "alert", which is red.
        """
        expect_shape(shape, "shape")
        at = one_pose(pose, "pose")
        style = text(name, "name"), choice(look, _LOOKS, "look")
        actor = _core.replay_add_shape(self._replay, *style, shape)
        self.place(actor, at)
        return actor

    def add_surface(
        self,
        vertices: ArrayLike,
        triangles: ArrayLike | None = None,
        *,
        segments: ArrayLike | None = None,
        particles: ArrayLike | None = None,
        thickness: float = 0.0,
        values: ArrayLike | None = None,
        name: str = "",
        look: Look = "colored",
    ) -> int:
        """Adds an actor that deforms, places it in the latest frame, and returns its number.

        Args:
            thickness: The diameter of its segments and particles.
            values: A signed distance for each vertex, which is drawn as contours.
        """
        points = table(vertices, "vertices")
        actor = _core.replay_add_surface(
            self._replay,
            text(name, "name"),
            choice(look, _LOOKS, "look"),
            elements(triangles, segments, particles),
            len(points),
            real(thickness, "thickness"),
            None if values is None else numbers(values, "values").reshape(-1, 1),
        )
        self.deform(actor, points)
        return actor

    def begin_frame(self, time: float) -> None:
        """Begins an empty frame, later than the last. Without this, the first is at time 0."""
        _core.replay_begin_frame(self._replay, time := real(time, "time"))
        self._times.append(time)

    def place(self, actor: int, pose: PoseLike) -> None:
        """Draws a shape in the latest frame."""
        _core.replay_place(self._with_a_frame(), _actor(actor), one_pose(pose, "pose"))

    def deform(self, actor: int, vertices: ArrayLike) -> None:
        """Draws a surface in the latest frame."""
        _core.replay_deform(self._with_a_frame(), _actor(actor), table(vertices, "vertices"))

    def mark(
        self, point: ArrayLike, direction: ArrayLike = ZERO, *, label: str | None = None
    ) -> None:
        """Draws a dot with a direction in the latest frame, as for a contact.

        With a label, it is listed beside the picture, and the direction keeps its length.
        """
        name = None if label is None else text(label, "label")
        place = vector(point, "point"), vector(direction, "direction")
        _core.replay_mark(self._with_a_frame(), name, *place)

    def save(self, path: Path) -> None:
        """Writes a file that ends in .html, .glb or .csv. A failure keeps any old one."""
        _core.replay_save(self._replay, os.fsencode(path))

    def to_bytes(self, format: Literal["html", "glb", "csv"] = "html") -> bytes:
        """What `save` writes."""
        return _core.replay_encode(self._replay, choice(format, _FORMATS, "format"))

    def _repr_html_(self) -> str | None:
        """The sandbox lets the page run, but keeps it from the notebook around it."""
        if not self._times:
            return None
        return (
            f'<iframe sandbox="allow-scripts" title="{html.escape(self._title)}" allowfullscreen '
            f'style="width: 100%; height: {_NOTEBOOK_HEIGHT}px; border: 0" '
            f'srcdoc="{html.escape(self.to_bytes().decode())}"></iframe>'
        )

    def __len__(self) -> int:
        return len(self._times)

    def __repr__(self) -> str:
        return f"<Replay {self._title!r}: {len(self)} {'frame' if len(self) == 1 else 'frames'}>"

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a Replay cannot be pickled or copied; to_bytes() gives its files")

    def _with_a_frame(self) -> object:
        if not self._times:
            self.begin_frame(0)
        return self._replay
