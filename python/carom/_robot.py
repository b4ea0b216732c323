"""Robots from URDF: their configurations and their motions."""

from __future__ import annotations

import difflib
import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from carom import _core
from carom._arrays import Dimensions, Floats, Numbers, adjacent, common_batch, numbers, real, text
from carom._poses import PoseLike, one_pose
from carom._records import LAYOUTS
from carom._results import body_id
from carom._scene import Scene
from carom._shape import Path, Shape
from carom._sides import expect_shape

_STATE_VERSION = 1
_LIMITS = slice(7, 9)  # Within a joint's description.


@dataclass(frozen=True, eq=False)
class RobotGap:
    """The closest pair of a configuration. For a batch, each field is an array.

    `a` names a link or an attached shape. `b` names another, or a body of the world, which goes by
    its id if it has no name. If no pair is within the cutoff, both are None, the distance is
    infinite and the gradient is zero. `gradient` is how the distance changes with each joint. The
    other fields are those of a Separation.
    """

    a: Any
    b: Any
    distance: Any
    lower: Any
    upper: Any
    normal: Floats
    point_a: Floats
    point_b: Floats
    gradient: Floats


class Robot:
    """Links on joints, with exact answers and proved motions. Make one with `Robot.load`.

    A configuration `q` has an angle or a length for each of `joint_names`, and leading axes make a
    batch. The root link is at the origin. A robot never changes, and any threads may share it.
    """

    def __init__(self) -> None:
        raise TypeError("make a Robot with Robot.load")

    @classmethod
    def load(
        cls, path: Path, *, srdf: Path | None = None, packages: Mapping[str, Path] | None = None
    ) -> Self:
        """Reads a URDF file. Its links have their <collision> geometry.

        Args:
            srdf: Lists the pairs of links that are not tested. Without one, those are the
                neighbours across each moving joint.
            packages: The folder for each `package://name`. Any other is sought in
                ROS_PACKAGE_PATH, in AMENT_PREFIX_PATH and around the URDF.

        Raises:
            OSError: The URDF or the SRDF cannot be read.
            ValueError: One of them is damaged, or a mesh is damaged or missing.
        """
        folders = tuple(
            (text(name, "a package's name"), os.fsencode(folder))
            for name, folder in (packages or {}).items()
        )
        rules = () if srdf is None else (os.fsencode(srdf),)
        return cls.__new__(cls)._adopt(_core.load_robot(os.fsencode(path), folders, *rules))

    def _adopt(self, robot: object) -> Self:
        (name, links, joints, _, attached, _), moving, reach = _core.robot_describe(robot)
        self._robot, self._name, self._reach = robot, name, reach
        self._joints = tuple(joints[i][0] for i in moving)
        self._links = tuple(link[0] for link in links)
        self._attached = tuple(own[0] for own in attached)
        self._limits = np.array([joints[i][_LIMITS] for i in moving]).reshape(-1, 2)
        self._single = (len(moving),)
        return self

    @property
    def name(self) -> str:
        """As the file gives it."""
        return self._name

    @property
    def joint_names(self) -> tuple[str, ...]:
        """Those that take a value, in the file's order. Fixed and mimic joints take none."""
        return self._joints

    @property
    def link_names(self) -> tuple[str, ...]:
        """In the file's order."""
        return self._links

    @property
    def limits(self) -> Floats:
        """A lower and an upper limit for each joint. No query enforces them."""
        return self._limits.copy()

    @property
    def reach(self) -> float:
        """The longest sum, from the root, of joint offsets, travel and the extent of a shape."""
        return self._reach

    def link_poses(self, q: ArrayLike) -> Floats:
        """An array of (..., links, 7), with x y z qw qx qy qz for each link."""
        batch, given = self._batch(q=q)
        found = _core.robot_link_poses(self._robot, None, 0.0, *given)
        return np.frombuffer(found, np.float64).reshape(*batch, len(self._links), 7)

    def collides(self, q: ArrayLike, world: Scene | None = None, margin: float = 0.0) -> Any:
        """Whether the robot comes within `margin` of itself, or of the world."""
        batch, given = self._batch(q=q)
        found = _core.robot_collides(self._robot, _scene(world), real(margin, "margin"), *given)
        return _verdicts(found, batch)

    def distance(
        self, q: ArrayLike, world: Scene | None = None, cutoff: float = math.inf
    ) -> RobotGap:
        """The pair with the least signed distance, if any is within `cutoff`."""
        batch, given = self._batch(q=q)
        found, rates = _core.robot_distance(
            self._robot, _scene(world), real(cutoff, "cutoff"), *given
        )
        gaps: Numbers = np.frombuffer(found, LAYOUTS["robot_gap"]).reshape(batch)
        own = np.array([*self._links, *self._attached, None], object)
        a, b = (own[np.minimum(gaps[side].ravel(), len(own) - 1)] for side in "ab")
        users = gaps["user"].ravel()
        for user in np.unique(users[users > 0]).tolist():
            b[users == user] = _name_in(world, body_id(user))
        fields = ("distance", "lower", "upper", "normal", "point_a", "point_b")
        return RobotGap(
            a.reshape(batch)[()],
            b.reshape(batch)[()],
            gradient=np.frombuffer(rates, np.float64).reshape(batch + self._single),
            **{name: _plain(gaps[name]) for name in fields},
        )

    def first_contact(
        self, q0: ArrayLike, q1: ArrayLike, world: Scene | None = None, margin: float = 0.0
    ) -> Any:
        """How far along the straight line from `q0` to `q1` the robot first comes within `margin`.

        The answer is from 0 to 1 and never late, or infinite if the motion is proved free. The gap
        there is within 1e-4 of `reach` from the margin.
        """
        batch, given = self._batch(q0=q0, q1=q1)
        gap = real(margin, "margin")
        found = _core.robot_first_contact(self._robot, _scene(world), gap, *given)
        contacts: Numbers = np.frombuffer(found, LAYOUTS["robot_contact"]).reshape(batch)
        return _plain(contacts["time"])

    def motion_free(
        self, q0: ArrayLike, q1: ArrayLike, world: Scene | None = None, margin: float = 0.0
    ) -> Any:
        """Whether `first_contact` is infinite. This is faster."""
        batch, given = self._batch(q0=q0, q1=q1)
        found = _core.robot_motion_free(self._robot, _scene(world), real(margin, "margin"), *given)
        return _verdicts(found, batch)

    def attach(
        self,
        link: str,
        shape: Shape,
        pose: PoseLike = None,
        *,
        touching: Iterable[str] = (),
        name: str = "attached",
    ) -> Self:
        """A new robot in which a link holds a shape, at a pose in that link's frame.

        The shape is tested against the world and every link but its own, those fixed to that, and
        those in `touching`. Results call it by `name`.
        """
        expect_shape(shape, "shape")
        allowed = tuple(map(self._index, [touching] if isinstance(touching, str) else touching))
        held = text(name, "name"), (shape, one_pose(pose, "pose")), allowed, self._index(link)
        return type(self).__new__(type(self))._adopt(_core.robot_attach(self._robot, held))

    def prepare(self) -> None:
        """Fits the spheres that prove most answers early, which takes about 0.2 s for each mesh.

        A robot does this by itself once it has been asked about 20,000 configurations.
        """
        _core.robot_prepare(self._robot)

    def _index(self, link: str) -> int:
        if text(link, "a link's name") in self._links:
            return self._links.index(link)
        guess = "".join(f"; is it {n!r}?" for n in difflib.get_close_matches(link, self._links, 1))
        raise ValueError(f"the robot has no link {link!r}{guess}")

    def _batch(self, **given: ArrayLike) -> tuple[Dimensions, list[Numbers]]:
        """The batch that some configurations broadcast to, and the rows of each."""
        rows = []
        for value in given.values():  # A planner's single configurations take the shortest way.
            if type(value) is not np.ndarray or value.shape != self._single or value.dtype != float:
                break
            rows.append(adjacent(value[None]))
        else:
            return (), rows
        arrays = {name: numbers(value, name) for name, value in given.items()}
        for name, array in arrays.items():
            if array.shape[-1:] != self._single:
                raise ValueError(
                    f"{name} has the shape {array.shape}, but a configuration has "
                    f"{len(self._joints)} values, for {', '.join(self._joints) or 'no joint'}"
                )
        batch = common_batch(**{name: array.shape[:-1] for name, array in arrays.items()})
        full, flat = batch + self._single, (math.prod(batch), *self._single)
        return batch, [adjacent(np.broadcast_to(q, full).reshape(flat)) for q in arrays.values()]

    def __getstate__(self) -> tuple[Any, ...]:
        (name, links, joints, disabled, attached, rule), _, _ = _core.robot_describe(self._robot)
        links = tuple((own, tuple(map(_classed, parts))) for own, parts in links)
        attached = tuple((own, _classed(part), *rest) for own, part, *rest in attached)
        return _STATE_VERSION, name, links, joints, disabled, attached, rule

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        if state[0] != _STATE_VERSION:
            raise ValueError("this robot was pickled by a newer release of carom")
        self._adopt(_core.robot_create(*state[1:]))

    def __repr__(self) -> str:
        return f"<Robot {self._name!r}: {len(self._joints)} joints, {len(self._links)} links>"


def _scene(world: Scene | None) -> _core.Scene | None:
    if world is None:
        return None
    if not isinstance(world, Scene):
        raise TypeError(f"world must be a Scene or None, but it is {type(world).__name__}")
    return world._scene


def _name_in(world: Scene | None, body: int) -> str | int:
    """Another thread may have removed the body by now."""
    entry = None if world is None else world._entries.get(body)
    return body if entry is None or entry.name is None else entry.name


def _verdicts(found: bytearray, batch: Dimensions) -> Any:
    return np.frombuffer(found, np.bool_).reshape(batch) if batch else found[0] != 0


def _plain(column: Numbers) -> Any:
    return column.copy() if column.ndim else column.item()


def _classed(part: tuple[_core.Shape, Any]) -> tuple[Shape, Any]:
    return Shape._of(part[0]), part[1]
