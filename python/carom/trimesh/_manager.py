"""The manager. Its methods take and give what trimesh's do."""

from __future__ import annotations

import copy
from collections.abc import Hashable
from typing import Any, Literal, TypeAlias, overload

import numpy as np

from carom._bodies import Body
from carom._poses import PoseLike, one_pose
from carom._scene import Scene
from carom.trimesh._answers import Question, collision, first_name, least_distance, sorted_names
from carom.trimesh._data import ContactData, DistanceData
from carom.trimesh._geometry import Geometry, Posed
from carom.trimesh._object import CollisionObject

EXTERNAL = "__external"

Yes: TypeAlias = Literal[True]
No: TypeAlias = Literal[False]
Two: TypeAlias = tuple[Any, Any]


def _groups_of(body: int) -> int:
    """The id beside its complement, so that `~groups` is a mask for every body but this one."""
    low = body % 2**32
    return low | (2**32 - 1 - low) << 32


class CollisionManager:
    """Named meshes, and whether and where they meet.

    Several threads may query a manager at once, but none may change it meanwhile.

    Args:
        solid: Whether a closed mesh has an inside. With False, as in trimesh, only convex ones do.
    """

    def __init__(self, *, solid: bool = True) -> None:
        self._solid = solid
        self._scene = Scene()
        # Programs reach into trimesh's, for "obj". Here "geom" is a shape of carom.
        self._objs: dict[Hashable, dict[str, Any]] = {}
        self._bodies: dict[int, CollisionObject] = {}
        self._last_geometry: Geometry | None = None

    def add_object(self, name: Hashable, mesh: Any, transform: PoseLike = None) -> CollisionObject:
        """Adds a copy of a mesh, in place of any with the same name."""
        replaces, posed = name in self._objs, self._posed(mesh, transform)
        body = self._scene.add(posed.geometry.shape, posed.pose)
        self._scene.configure(body, groups=_groups_of(body))
        if replaces:
            self.remove_object(name)
        added = CollisionObject(name, posed, self._scene, body)
        self._objs[name], self._bodies[body] = {"obj": added, "geom": posed.geometry.shape}, added
        return added

    def remove_object(self, name: Hashable) -> None:
        """Removes a mesh."""
        body = self._named(name)._body
        self._scene.remove(body)
        del self._objs[name], self._bodies[body]

    def set_transform(self, name: Hashable, transform: PoseLike) -> None:
        """Replaces the pose of a mesh."""
        self._named(name)._move(transform)

    @overload
    def in_collision_single(
        self,
        mesh: Any,
        transform: PoseLike = None,
        return_names: No = False,
        return_data: No = False,
    ) -> bool: ...
    @overload
    def in_collision_single(
        self, mesh: Any, transform: PoseLike = None, *, return_names: Yes, return_data: No = False
    ) -> tuple[bool, set[Any]]: ...
    @overload
    def in_collision_single(
        self, mesh: Any, transform: PoseLike = None, return_names: No = False, *, return_data: Yes
    ) -> tuple[bool, list[ContactData]]: ...
    @overload
    def in_collision_single(
        self, mesh: Any, transform: PoseLike = None, *, return_names: Yes, return_data: Yes
    ) -> tuple[bool, set[Any], list[ContactData]]: ...
    @overload
    def in_collision_single(
        self,
        mesh: Any,
        transform: PoseLike = None,
        return_names: bool = False,
        return_data: bool = False,
    ) -> Any: ...
    def in_collision_single(
        self,
        mesh: Any,
        transform: PoseLike = None,
        return_names: bool = False,
        return_data: bool = False,
    ) -> Any:
        """Whether a mesh meets any here; then, if asked, a set of their names and ContactData."""
        return collision(self._single(mesh, transform), first_name, return_names, return_data)

    @overload
    def in_collision_internal(self, return_names: No = False, return_data: No = False) -> bool: ...
    @overload
    def in_collision_internal(
        self, return_names: Yes, return_data: No = False
    ) -> tuple[bool, set[Two]]: ...
    @overload
    def in_collision_internal(
        self, return_names: No = False, *, return_data: Yes
    ) -> tuple[bool, list[ContactData]]: ...
    @overload
    def in_collision_internal(
        self, return_names: Yes, return_data: Yes
    ) -> tuple[bool, set[Two], list[ContactData]]: ...
    @overload
    def in_collision_internal(
        self, return_names: bool = False, return_data: bool = False
    ) -> Any: ...
    def in_collision_internal(self, return_names: bool = False, return_data: bool = False) -> Any:
        """Whether any two meet; then, if asked, a set of sorted pairs of names and ContactData."""
        return collision(self._internal(), sorted_names, return_names, return_data)

    @overload
    def in_collision_other(
        self, other_manager: CollisionManager, return_names: No = False, return_data: No = False
    ) -> bool: ...
    @overload
    def in_collision_other(
        self, other_manager: CollisionManager, return_names: Yes, return_data: No = False
    ) -> tuple[bool, set[Two]]: ...
    @overload
    def in_collision_other(
        self, other_manager: CollisionManager, return_names: No = False, *, return_data: Yes
    ) -> tuple[bool, list[ContactData]]: ...
    @overload
    def in_collision_other(
        self, other_manager: CollisionManager, return_names: Yes, return_data: Yes
    ) -> tuple[bool, set[Two], list[ContactData]]: ...
    @overload
    def in_collision_other(
        self, other_manager: CollisionManager, return_names: bool = False, return_data: bool = False
    ) -> Any: ...
    def in_collision_other(
        self, other_manager: CollisionManager, return_names: bool = False, return_data: bool = False
    ) -> Any:
        """Whether any meets one of another manager; then, if asked, their names and ContactData."""
        return collision(self._other(other_manager), tuple, return_names, return_data)

    @overload
    def min_distance_single(
        self,
        mesh: Any,
        transform: PoseLike = None,
        return_name: No = False,
        return_data: No = False,
    ) -> float: ...
    @overload
    def min_distance_single(
        self, mesh: Any, transform: PoseLike = None, *, return_name: Yes, return_data: No = False
    ) -> tuple[float, Any]: ...
    @overload
    def min_distance_single(
        self, mesh: Any, transform: PoseLike = None, return_name: No = False, *, return_data: Yes
    ) -> tuple[float, DistanceData]: ...
    @overload
    def min_distance_single(
        self, mesh: Any, transform: PoseLike = None, *, return_name: Yes, return_data: Yes
    ) -> tuple[float, Any, DistanceData]: ...
    @overload
    def min_distance_single(
        self,
        mesh: Any,
        transform: PoseLike = None,
        return_name: bool = False,
        return_data: bool = False,
    ) -> Any: ...
    def min_distance_single(
        self,
        mesh: Any,
        transform: PoseLike = None,
        return_name: bool = False,
        return_data: bool = False,
    ) -> Any:
        """A mesh's distance to the nearest here; then, if asked, its name and DistanceData."""
        return least_distance(self._single(mesh, transform), first_name, return_name, return_data)

    @overload
    def min_distance_internal(
        self, name: Hashable = None, return_names: No = False, return_data: No = False
    ) -> float: ...
    @overload
    def min_distance_internal(
        self, name: Hashable = None, *, return_names: Yes, return_data: No = False
    ) -> tuple[float, Two]: ...
    @overload
    def min_distance_internal(
        self, name: Hashable = None, return_names: No = False, *, return_data: Yes
    ) -> tuple[float, DistanceData]: ...
    @overload
    def min_distance_internal(
        self, name: Hashable = None, *, return_names: Yes, return_data: Yes
    ) -> tuple[float, Two, DistanceData]: ...
    @overload
    def min_distance_internal(
        self, name: Hashable = None, return_names: bool = False, return_data: bool = False
    ) -> Any: ...
    def min_distance_internal(
        self, name: Hashable = None, return_names: bool = False, return_data: bool = False
    ) -> Any:
        """The least distance between two meshes, or between the named one and another.

        Then, if asked, their sorted names and DistanceData.
        """
        question = self._internal() if name is None else self._around(self._named(name))
        return least_distance(question, sorted_names, return_names, return_data)

    @overload
    def min_distance_other(
        self, other_manager: CollisionManager, return_names: No = False, return_data: No = False
    ) -> float: ...
    @overload
    def min_distance_other(
        self, other_manager: CollisionManager, return_names: Yes, return_data: No = False
    ) -> tuple[float, Two]: ...
    @overload
    def min_distance_other(
        self, other_manager: CollisionManager, return_names: No = False, *, return_data: Yes
    ) -> tuple[float, DistanceData]: ...
    @overload
    def min_distance_other(
        self, other_manager: CollisionManager, return_names: Yes, return_data: Yes
    ) -> tuple[float, Two, DistanceData]: ...
    @overload
    def min_distance_other(
        self, other_manager: CollisionManager, return_names: bool = False, return_data: bool = False
    ) -> Any: ...
    def min_distance_other(
        self, other_manager: CollisionManager, return_names: bool = False, return_data: bool = False
    ) -> Any:
        """The least distance to another manager; then, if asked, the names and DistanceData."""
        return least_distance(self._other(other_manager), tuple, return_names, return_data)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self._objs)} objects>"

    def _named(self, name: Hashable) -> CollisionObject:
        if name not in self._objs:
            raise ValueError(f"{name} not in collision manager!")
        found: CollisionObject = self._objs[name]["obj"]
        return found

    def _posed(self, mesh: Any, transform: PoseLike) -> Posed:
        """One mesh is often given again and again, at one pose after another."""
        at, geometry = one_pose(transform, "transform"), self._last_geometry
        if geometry is None or not geometry.matches(mesh):
            geometry = self._last_geometry = Geometry(mesh, self._solid)
        return Posed(geometry, at)

    def _internal(self) -> Question:
        return Question(self._scene, (), lambda a, b: (self._bodies[a], self._bodies[b]))

    def _with(self, outsider: CollisionObject, *against: Any) -> Question:
        return Question(self._scene, against, lambda a, _: (self._bodies[a], outsider))

    def _single(self, mesh: Any, transform: PoseLike) -> Question:
        posed = self._posed(mesh, transform)
        return self._with(
            CollisionObject(EXTERNAL, posed, None, -1), posed.geometry.shape, posed.pose
        )

    def _around(self, chosen: CollisionObject) -> Question:
        others = ~_groups_of(chosen._body)
        return self._with(chosen, Body(chosen._geometry.shape, chosen._pose, mask=others))

    def _other(self, other: CollisionManager) -> Question:
        if not isinstance(other, CollisionManager):
            raise TypeError(f"other_manager must be carom's too, but it is {type(other)}")
        scene = copy.copy(other._scene) if other is self else other._scene
        return Question(self._scene, (scene,), lambda a, b: (self._bodies[a], other._bodies[b]))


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
    return manager, {each.name: each for each in manager._bodies.values()}
