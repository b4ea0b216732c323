"""The manager. Its methods take and give what trimesh's do."""

from __future__ import annotations

import copy
import sys
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from carom._arrays import Floats, vector
from carom._poses import PoseLike, one_pose, pose, pose_matrix
from carom._scene import Scene
from carom.trimesh._data import ContactData, DistanceData, Names
from carom.trimesh._geometry import Geometry, Posed, separation, touches

EXTERNAL = "__external"


class CollisionObject:
    """A mesh in a manager. It has the methods of python-fcl's object that read and set its pose."""

    def __init__(self, name: Hashable, posed: Posed, scene: Scene | None, body: int) -> None:
        self.name = name
        self._posed, self._scene, self._body = posed, scene, body

    def _move(self, transform: PoseLike) -> None:
        at = one_pose(transform, "transform")
        if self._scene is not None and self._body in self._scene:
            self._scene.move(self._body, at)
        self._posed = self._posed._replace(pose=at)

    def getTranslation(self) -> Floats:  # noqa: N802
        """The position."""
        return np.array(self._posed.pose[:3])

    def getQuatRotation(self) -> Floats:  # noqa: N802
        """The rotation, as w x y z."""
        return np.array(self._posed.pose[3:])

    def getRotation(self) -> Floats:  # noqa: N802
        """The rotation, as a 3x3 matrix."""
        return pose_matrix(self._posed.pose)[:3, :3]

    def setTranslation(self, position: ArrayLike) -> None:  # noqa: N802
        """Moves the mesh."""
        self._move(pose(vector(position, "position"), wxyz=self.getQuatRotation()))

    def setQuatRotation(self, wxyz: ArrayLike) -> None:  # noqa: N802
        """Turns the mesh."""
        self._move(pose(self.getTranslation(), wxyz=wxyz))

    def setRotation(self, matrix: ArrayLike) -> None:  # noqa: N802
        """Turns the mesh."""
        self._move(pose(self.getTranslation(), matrix=matrix))

    def __repr__(self) -> str:
        return f"<CollisionObject {self.name!r}: {self._posed.geometry.shape!r}>"


_Pair = tuple[CollisionObject, CollisionObject]


class _Question(NamedTuple):
    """A scene, what to test it against, and how to turn the ids of a pair into its objects."""

    scene: Scene
    against: tuple[Any, ...]
    pair_of: Callable[[int, int], _Pair]

    def colliding(self) -> list[_Pair]:
        return [self.pair_of(a, b) for a, b in self.scene.collisions(*self.against).tolist()]


class CollisionManager:
    """Named meshes, and whether and where they meet.

    Args:
        solid: Whether a closed mesh has an inside. With False, as in trimesh, only convex ones do.
    """

    def __init__(self, *, solid: bool = True) -> None:
        self._solid = solid
        self._scene = Scene()
        self._objs: dict[Hashable, CollisionObject] = {}  # Programs read trimesh's by this name.
        self._bodies: dict[int, CollisionObject] = {}
        self._last_geometry: Geometry | None = None

    def add_object(self, name: Hashable, mesh: Any, transform: PoseLike = None) -> CollisionObject:
        """Adds a copy of a mesh, in place of any with the same name."""
        replaces, posed = name in self._objs, self._posed(mesh, transform)
        body = self._scene.add(posed.geometry.shape, posed.pose)
        if replaces:
            self.remove_object(name)
        added = CollisionObject(name, posed, self._scene, body)
        self._objs[name] = self._bodies[body] = added
        return added

    def remove_object(self, name: Hashable) -> None:
        """Removes a mesh."""
        body = self._named(name)._body
        self._scene.remove(body)
        del self._objs[name], self._bodies[body]

    def set_transform(self, name: Hashable, transform: PoseLike) -> None:
        """Replaces the pose of a mesh."""
        self._named(name)._move(transform)

    def in_collision_single(
        self,
        mesh: Any,
        transform: PoseLike = None,
        return_names: bool = False,
        return_data: bool = False,
    ) -> Any:
        """Whether a mesh meets any here; then, if asked, a set of their names and ContactData."""
        return _collision(self._single(mesh, transform), _first, return_names, return_data)

    def in_collision_internal(self, return_names: bool = False, return_data: bool = False) -> Any:
        """Whether any two meet; then, if asked, a set of sorted pairs of names and ContactData."""
        return _collision(self._internal(), _sorted, return_names, return_data)

    def in_collision_other(
        self, other_manager: CollisionManager, return_names: bool = False, return_data: bool = False
    ) -> Any:
        """Whether any meets one of another manager; then, if asked, their names and ContactData."""
        return _collision(self._other(other_manager), tuple, return_names, return_data)

    def min_distance_single(
        self,
        mesh: Any,
        transform: PoseLike = None,
        return_name: bool = False,
        return_data: bool = False,
    ) -> Any:
        """A mesh's distance to the nearest here; then, if asked, its name and DistanceData."""
        return _distance(self._single(mesh, transform), _first, return_name, return_data)

    def min_distance_internal(
        self, name: Hashable = None, return_names: bool = False, return_data: bool = False
    ) -> Any:
        """The least distance between two meshes, or between the named one and another.

        Then, if asked, their sorted names and DistanceData.
        """
        question = self._internal() if name is None else self._around(self._named(name))
        return _distance(question, _sorted, return_names, return_data)

    def min_distance_other(
        self, other_manager: CollisionManager, return_names: bool = False, return_data: bool = False
    ) -> Any:
        """The least distance to another manager; then, if asked, the names and DistanceData."""
        return _distance(self._other(other_manager), tuple, return_names, return_data)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self._objs)} objects>"

    def _named(self, name: Hashable) -> CollisionObject:
        if name not in self._objs:
            raise ValueError(f"{name} not in collision manager!")
        return self._objs[name]

    def _posed(self, mesh: Any, transform: PoseLike) -> Posed:
        """One mesh is often given again and again, at one pose after another."""
        at, geometry = one_pose(transform, "transform"), self._last_geometry
        if geometry is None or not geometry.matches(mesh):
            geometry = self._last_geometry = Geometry(mesh, self._solid)
        return Posed(geometry, at)

    def _internal(self) -> _Question:
        return _Question(self._scene, (), lambda a, b: (self._bodies[a], self._bodies[b]))

    def _with(self, scene: Scene, outsider: CollisionObject) -> _Question:
        against = outsider._posed.geometry.shape, outsider._posed.pose
        return _Question(scene, against, lambda a, _: (self._bodies[a], outsider))

    def _single(self, mesh: Any, transform: PoseLike) -> _Question:
        outsider = CollisionObject(EXTERNAL, self._posed(mesh, transform), None, -1)
        return self._with(self._scene, outsider)

    def _around(self, chosen: CollisionObject) -> _Question:
        others = copy.copy(self._scene)
        others.remove(chosen._body)
        return self._with(others, chosen)

    def _other(self, other: CollisionManager) -> _Question:
        if not isinstance(other, CollisionManager):
            raise TypeError(f"other_manager must be carom's too, but it is {type(other)}")
        scene = copy.copy(other._scene) if other is self else other._scene
        return _Question(self._scene, (scene,), lambda a, b: (self._bodies[a], other._bodies[b]))


def _first(names: Names) -> Hashable:
    return names[0]


def _sorted(names: Any) -> Hashable:
    try:
        return tuple(sorted(names))
    except TypeError:  # Such names have no order.
        return tuple(names)


def _asked_for(always: object, *optional: tuple[bool, object]) -> Any:
    extras = [value for wanted, value in optional if wanted]
    return (always, *extras) if extras else always


def _collision(
    question: _Question, label: Callable[[Names], Hashable], with_names: bool, with_data: bool
) -> Any:
    if not with_names and not with_data:
        return question.scene.collide(*question.against)
    pairs = question.colliding()
    data = [
        ContactData((a.name, b.name), *touch)
        for a, b in (pairs if with_data else ())
        for touch in touches(a._posed, b._posed)
    ]
    names = {label((a.name, b.name)) for a, b in pairs} if with_names else None
    return _asked_for(bool(pairs), (with_names, names), (with_data, data))


def _distance(
    question: _Question, label: Callable[[Names], Hashable], with_names: bool, with_data: bool
) -> Any:
    if colliding := question.colliding():
        names, data = _deepest(colliding)
    elif (gap := question.scene.closest(*question.against)).a >= 0:
        a, b = question.pair_of(gap.a, gap.b)
        names, faces = (a.name, b.name), (gap.triangle_a, gap.triangle_b)
        data = DistanceData(names, faces, (gap.point_a, gap.point_b), gap.distance)
    else:
        names = None, None
        data = DistanceData(names, (-1, -1), (np.zeros(3), np.zeros(3)), sys.float_info.max)
    return _asked_for(data.distance, (with_names, label(names)), (with_data, data))


def _deepest(pairs: list[_Pair]) -> tuple[Names, DistanceData]:
    """As in trimesh, an overlap has a depth only if one of its meshes is convex."""
    measured = [
        ((a.name, b.name), separation(a._posed, b._posed))
        for a, b in pairs
        if a._posed.geometry.convex or b._posed.geometry.convex
    ]
    if measured:
        names, gap = min(measured, key=lambda item: item[1].distance)
        faces, points = (gap.triangle_a, gap.triangle_b), (gap.point_a, gap.point_b)
        return names, DistanceData(names, faces, points, min(gap.distance, 0.0))
    a, b = pairs[0]
    names = a.name, b.name
    touch = touches(a._posed, b._posed)[0]
    return names, DistanceData(names, touch.faces, (touch.point, touch.point), 0.0)


def scene_to_collision(
    scene: Any, *, solid: bool = True
) -> tuple[CollisionManager, dict[Hashable, CollisionObject]]:
    """A manager of the meshes in a scene of trimesh, and its objects by the names of their nodes.

    A node that scales, shears or mirrors its mesh has that applied to a copy.
    """
    manager = CollisionManager(solid=solid)
    for node in scene.graph.nodes_geometry:
        transform, geometry = scene.graph[node]
        mesh = scene.geometry[geometry]
        try:
            at = one_pose(transform, "transform")
        except ValueError:
            at, linear = one_pose(transform[:3, 3], "transform"), np.eye(4)
            linear[:3, :3] = transform[:3, :3]
            mesh = mesh.copy().apply_transform(linear)
        manager.add_object(node, mesh, at)
    return manager, dict(manager._objs)
