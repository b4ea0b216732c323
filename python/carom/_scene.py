"""Many posed shapes, and which of them meet."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from carom import _core, _probes
from carom._arrays import Bools, Dimensions, Indices, Numbers, adjacent, expect_order, real
from carom._bodies import ALL_GROUPS, Bodies, Body, BodyKey, bits, body_options
from carom._impact_results import BodyImpact
from carom._motions import MotionLike, one_motion
from carom._motions import motions as motion_array
from carom._poses import PoseLike, one_pose
from carom._poses import poses as pose_array
from carom._primitives import HalfSpace
from carom._records import LAYOUTS, Many, One
from carom._replay import Look, Replay
from carom._results import BodySeparation, Nearest, RayHit, Separation, body_id
from carom._shape import Shape
from carom._sides import expect_shape

Against: TypeAlias = "Scene | Body | Shape | None"


class _Masked(NamedTuple):
    """A scene, as a target of points and rays."""

    scene: _core.Scene
    mask: int
    batch: Dimensions = ()

    def single(self) -> tuple[Any, Any]:
        return self.scene, bits(self.mask, "mask")

    def spread(self, batch: Dimensions) -> tuple[Any, Any]:
        return self.single()


class Scene(Bodies):
    """Bodies that move, and the pairs of them that meet.

    A body has an id, which counts from 0 and is never reused, and it may have a name. Methods take
    either, and results give ids. Iterating gives the ids, and `scene[body]` gives a Body.

    Queries test the bodies against each other, unless they are given something to test `against`:
    a shape and its `pose`, a Body, or a second scene.

    Any threads may use a scene at once. A query sees it as it was when the query began.
    """

    def collide(
        self, against: Against = None, pose: PoseLike = None, *, margin: float = 0.0
    ) -> bool:
        """Whether any pair comes within `margin`. The search stops at the first."""
        return _core.scene_collide(self._scene, real(margin, "margin"), _outsider(against, pose))

    def collisions(
        self, against: Against = None, pose: PoseLike = None, *, margin: float = 0.0
    ) -> Indices:
        """A row of two ids for each pair within `margin`, in order. A lone shape's id is -1."""
        found = _core.scene_collisions(
            self._scene, real(margin, "margin"), _outsider(against, pose)
        )
        pairs: Numbers = np.frombuffer(found, LAYOUTS["body_pair"])
        ids: Indices = body_id(np.stack([pairs["user_a"], pairs["user_b"]], axis=1))
        return ids

    def distances(
        self, against: Against = None, pose: PoseLike = None, *, margin: float = math.inf
    ) -> BodySeparation[Many]:
        """Measures each pair within `margin`, in the order of `collisions`."""
        found = _core.scene_distances(self._scene, real(margin, "margin"), _outsider(against, pose))
        return BodySeparation._of_list(found)

    def closest(
        self, against: Against = None, pose: PoseLike = None, *, cutoff: float = math.inf
    ) -> BodySeparation[One]:
        """The pair with the least signed distance, which is infinite if none is within `cutoff`."""
        found = _core.scene_closest(self._scene, real(cutoff, "cutoff"), _outsider(against, pose))
        return BodySeparation(found)

    def picture(self, *, margin: float = 0.0) -> Replay:
        """Draws the bodies, and marks each pair within `margin`. A notebook shows it inline."""
        picture, gaps = Replay("Scene"), self.distances(margin=margin)
        picture.begin_frame(0)
        bodies, near = {key: self[key] for key in self}, {*gaps.a.tolist(), *gaps.b.tolist()}
        names = {key: body.name or f"body {key}" for key, body in bodies.items()}
        for key, body in bodies.items():
            look: Look = "ghost" if key in near else "colored"
            if isinstance(body.shape, HalfSpace):
                look = "background"
            picture.add_shape(body.shape, body.pose, name=names[key], look=look)
        for gap in gaps[np.isfinite(gaps.distance)]:
            label = f"{names[gap.a]} and {names[gap.b]}: {gap.distance:g}"
            picture.mark(gap.point_a, gap.point_b - gap.point_a, label=label)
        return picture

    def collide_batch(
        self, poses: PoseLike, bodies: Iterable[BodyKey] | None = None, *, margin: float = 0.0
    ) -> Bools:
        """An array with a verdict for each of many arrangements. The scene is not changed.

        Args:
            poses: (n, bodies, 7) or (n, bodies, 4, 4).
            bodies: Those that move; by default all, in order. The others stay where they are, and
                are tested only against those that move.
        """
        batch, handles, layers = self._arrangements(poses, bodies)
        verdicts = _core.scene_collide_batch(self._scene, handles, layers, real(margin, "margin"))
        return np.frombuffer(verdicts, np.bool_).reshape(batch)

    def closest_batch(
        self, poses: PoseLike, bodies: Iterable[BodyKey] | None = None, *, cutoff: float = math.inf
    ) -> BodySeparation[Many]:
        """The closest pair, and so the clearance, of each arrangement. See `collide_batch`."""
        batch, handles, layers = self._arrangements(poses, bodies)
        columns, closest = _core.scene_closest_batch(
            self._scene, handles, layers, real(cutoff, "cutoff"), Separation._columns
        )
        pairs: Numbers = np.frombuffer(closest, LAYOUTS["body_pair"])
        users = {"user_a": pairs["user_a"], "user_b": pairs["user_b"]}
        return BodySeparation._of_columns({**columns, **users}, batch)

    def measure(
        self,
        pairs: Iterable[Iterable[BodyKey]],
        poses: PoseLike = None,
        bodies: Iterable[BodyKey] | None = None,
        *,
        cutoff: float = math.inf,
    ) -> Separation[Many]:
        """Measures chosen pairs in a fixed order, as an optimiser needs. Filters do not apply.

        Each field has a row for each pair, or with arrangements, as for `collide_batch`, has the
        shape (n, pairs, ...). A pair beyond `cutoff` keeps its place, with an infinite distance;
        its normal and points mean nothing. The result's `gradients` gives zero for such a pair.
        """
        chosen = self._pairs(pairs)
        if poses is None and bodies is None:
            poses, bodies = np.empty((0, 7)), ()
        batch, handles, layers = self._arrangements(poses, bodies)
        limit, names = real(cutoff, "cutoff"), Separation._columns
        found = _core.scene_measure_batch(
            self._scene, handles, layers, limit, names, chosen.tobytes()
        )
        return Separation._of_columns(found, (*batch, len(chosen)))

    def first_impact(
        self,
        motions: Mapping[BodyKey, MotionLike] | MotionLike,
        bodies: Iterable[BodyKey] | None = None,
        *,
        clearance: float = 0.0,
        skip_resting: bool = False,
    ) -> BodyImpact[One]:
        """The first impact as bodies move through a step. The scene is not changed.

        Args:
            motions: A motion for each body that moves, in a dict; or a batch of motions, with one
                for each of `bodies`. A motion's pose stands in for the body's own.
            bodies: For a batch; by default all, in order.
            skip_resting: As for `carom.time_of_impact`.
        """
        if isinstance(motions, Mapping):
            if bodies is not None:
                raise TypeError("bodies goes with a batch of motions, and not with a dict")
            bodies = list(motions)
            given = b"".join(
                one_motion(own, f"the motion of {key!r}") for key, own in motions.items()
            )
        else:
            given = motion_array(motions, "motions").tobytes()
        handles, options = (
            self._handles(bodies).tobytes(),
            (real(clearance, "clearance"), skip_resting),
        )
        return BodyImpact(_core.scene_first_impact(self._scene, handles, given, options))

    def cast(
        self,
        shape: Shape | Body,
        motion: MotionLike,
        *,
        clearance: float = 0.0,
        skip_resting: bool = False,
    ) -> BodyImpact[One]:
        """The first body that an outside shape meets as it moves. A Body brings its filters."""
        if not isinstance(shape, Body):
            expect_shape(shape, "shape")
        outsider, _, filters = _outsider(shape, None)
        path, options = one_motion(motion, "motion"), (real(clearance, "clearance"), skip_resting)
        return BodyImpact(_core.scene_cast(self._scene, outsider, path, filters, options))

    def signed_distance(self, points: ArrayLike, *, mask: int = ALL_GROUPS) -> Nearest[Any]:
        """The least signed distance from a body with a group in `mask` to each point."""
        found = _core.signed_distance_once(self._scene, bits(mask, "mask"), points, Nearest)
        if found is not None:
            return found
        return _probes.find_nearest(Nearest, _Masked(self._scene, mask), points)

    def raycast(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        max_length: ArrayLike = math.inf,
        *,
        mask: int = ALL_GROUPS,
    ) -> RayHit[Any]:
        """Where rays first meet a body with a group in `mask`. They do not see its padding."""
        rays = origins, directions, max_length
        if (hit := _core.raycast_once(self._scene, bits(mask, "mask"), *rays, RayHit)) is not None:
            return hit
        return _probes.cast(_Masked(self._scene, mask), *rays)

    def _arrangements(
        self, poses: PoseLike, bodies: Iterable[BodyKey] | None
    ) -> tuple[Dimensions, bytes, Numbers]:
        handles = self._handles(bodies)
        forms = (
            f"arrangements are (n, {len(handles)}, 7) or (n, {len(handles)}, 4, 4), "
            "with a pose for each body that moves"
        )
        array = pose_array(poses, "poses", forms)
        if array.shape[-2:] != (len(handles), 7):
            raise ValueError(f"poses is a batch of {array.shape[:-1]}, but {forms}")
        batch = array.shape[:-2]
        return batch, handles.tobytes(), adjacent(array.reshape(math.prod(batch), len(handles), 7))

    def _pairs(self, pairs: Iterable[Iterable[BodyKey]]) -> Numbers:
        expect_order(pairs, "pairs")
        listed: Any = pairs.tolist() if isinstance(pairs, np.ndarray) else list(pairs)
        if any(isinstance(p, str) or not hasattr(p, "__len__") or len(p) != 2 for p in listed):
            raise ValueError("pairs must have two bodies in each row")
        for pair in listed:
            expect_order(pair, "the bodies in a pair")
        handles = self._handles([body for pair in listed for body in pair])
        chosen: Numbers = np.zeros(len(listed), LAYOUTS["body_pair"])
        chosen["a"], chosen["b"] = handles[::2], handles[1::2]
        return chosen


def _outsider(against: Against, pose: PoseLike) -> Any:
    if isinstance(against, Shape):
        return against, one_pose(pose, "pose"), (1, ALL_GROUPS, 0.0, 0)
    if against is not None and not isinstance(against, (Scene, Body)):
        expect_shape(against, "against, unless it is a Scene or a Body,")
    if pose is not None:
        raise TypeError("pose places a shape to test against, but none was given")
    if isinstance(against, Body):
        options = body_options(against.groups, against.mask, against.padding, -1)
        return against.shape, one_pose(against.pose, "pose"), options
    return None if against is None else against._scene
