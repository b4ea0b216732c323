"""Stand-ins for the objects of python-fcl that trimesh's manager hands out."""

# ruff: noqa: N802

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from carom._arrays import Floats, vector
from carom._poses import PoseLike, PoseNumbers, one_pose, pose, pose_matrix
from carom._scene import Scene
from carom.trimesh._geometry import Geometry, Posed


class _AnyTransform(Protocol):
    def getTranslation(self) -> Any: ...
    def getQuatRotation(self) -> Any: ...


class _Placed:
    _pose: PoseNumbers

    def _move(self, transform: PoseLike) -> None:
        self._pose = one_pose(transform, "transform")

    def getTranslation(self) -> Floats:
        """The position."""
        return np.array(self._pose[:3])

    def getQuatRotation(self) -> Floats:
        """The rotation, as w x y z."""
        return np.array(self._pose[3:])

    def getRotation(self) -> Floats:
        """The rotation, as a 3x3 matrix."""
        return pose_matrix(self._pose)[:3, :3]

    def setTranslation(self, position: ArrayLike) -> None:
        """Replaces the position."""
        self._move(pose(vector(position, "position"), wxyz=self.getQuatRotation()))

    def setQuatRotation(self, wxyz: ArrayLike) -> None:
        """Replaces the rotation."""
        self._move(pose(self.getTranslation(), wxyz=wxyz))

    def setRotation(self, matrix: ArrayLike) -> None:
        """Replaces the rotation."""
        self._move(pose(self.getTranslation(), matrix=matrix))


class Transform(_Placed):
    """A copy of a pose, with the methods of python-fcl's Transform."""

    def __init__(self, pose: PoseLike = None) -> None:
        self._move(pose)

    def __repr__(self) -> str:
        return f"Transform({self._pose})"


class CollisionObject(_Placed):
    """A mesh in a manager. It has the methods of python-fcl's object that read and set its pose."""

    def __init__(self, name: Hashable, posed: Posed, scene: Scene | None, body: int) -> None:
        self.name = name
        self._geometry: Geometry = posed.geometry
        self._pose, self._scene, self._body = posed.pose, scene, body

    @property
    def _posed(self) -> Posed:
        return Posed(self._geometry, self._pose)

    def _move(self, transform: PoseLike) -> None:
        at = one_pose(transform, "transform")
        if self._scene is not None and self._body in self._scene:
            self._scene.move(self._body, at)
        self._pose = at

    def getTransform(self) -> Transform:
        """A copy of the pose."""
        return Transform(self._pose)

    def setTransform(self, transform: _AnyTransform | PoseLike) -> None:
        """Moves the mesh to a Transform, of carom or of python-fcl, or to a pose."""
        given: Any = transform
        if hasattr(given, "getQuatRotation"):
            given = pose(given.getTranslation(), wxyz=given.getQuatRotation())
        self._move(given)

    def __repr__(self) -> str:
        return f"<CollisionObject {self.name!r}: {self._geometry.shape!r}>"
