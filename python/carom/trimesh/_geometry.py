"""Meshes of trimesh as shapes, and their contacts face by face, as its users expect them."""

from __future__ import annotations

import math
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from carom._arrays import Floats, Indices
from carom._pairs import crossings, distance, near
from carom._point_shapes import Convex, Mesh
from carom._poses import PoseNumbers, pose_matrix
from carom._records import One
from carom._results import Separation
from carom._shape import Shape


class Geometry:
    """A copy of a mesh. As in trimesh, a convex one is its hull, and always a solid."""

    def __init__(self, mesh: Any, solid: bool) -> None:
        if not hasattr(mesh, "faces") or not hasattr(mesh, "is_convex"):
            raise TypeError(f"mesh must be a trimesh.Trimesh, but it is {type(mesh).__name__}")
        self.vertices, self.faces = np.array(mesh.vertices), np.array(mesh.faces)
        self.convex = len(self.faces) > 0 and bool(mesh.is_convex)
        self.shape: Shape = (
            Convex(self.vertices[np.unique(self.faces)])
            if self.convex
            else Mesh(self.vertices, self.faces, solid=None if solid else False)
        )

    def matches(self, mesh: Any) -> bool:
        same_vertices = np.array_equal(self.vertices, getattr(mesh, "vertices", ()))
        return same_vertices and np.array_equal(self.faces, getattr(mesh, "faces", ()))

    @cached_property
    def surface(self) -> Mesh:
        return self.shape if isinstance(self.shape, Mesh) else Mesh(self.vertices, self.faces)

    @cached_property
    def _sorted_corners(self) -> tuple[int, Indices, Floats]:
        """The longest axis, and the faces and their first corners, (3, n), in order along it."""
        corners = self.vertices[self.faces[:, 0]]
        axis = int(np.ptp(corners, axis=0).argmax())
        order = corners[:, axis].argsort()
        return axis, order, np.ascontiguousarray(corners[order].T)

    def faces_starting_in(self, lower: Floats, upper: Floats) -> tuple[Indices, Floats]:
        """The faces whose first corner is in a box, and those corners."""
        axis, order, corners = self._sorted_corners
        slab = slice(*corners[axis].searchsorted([lower[axis], upper[axis]]))
        near = corners[:, slab]
        inside = ((near >= lower[:, np.newaxis]) & (near <= upper[:, np.newaxis])).all(axis=0)
        return order[slab][inside], near[:, inside].T


class Posed(NamedTuple):
    geometry: Geometry
    pose: PoseNumbers

    def corners(self, faces: Indices) -> Floats:
        """(n, 3, 3), in the world frame."""
        matrix, own = pose_matrix(self.pose), self.geometry.vertices[self.geometry.faces[faces]]
        placed: Floats = own @ matrix[:3, :3].T + matrix[:3, 3]
        return placed


class Touch(NamedTuple):
    faces: tuple[int, int]
    point: Floats
    normal: Floats
    depth: float


def separation(a: Posed, b: Posed) -> Separation[One]:
    return distance(a.geometry.shape, a.pose, b.geometry.shape, b.pose)


def touches(a: Posed, b: Posed) -> list[Touch]:
    """For two meshes that collide: one for each face, or pair of faces, of those not convex.

    If only one is convex, it must be `b`.
    """
    found = []
    if not a.geometry.convex:
        found = _with_faces(a, b) if b.geometry.convex else _between_faces(a, b)
    return found or [_whole(a, b)]


def any_crossing(a: Posed, b: Posed) -> tuple[tuple[int, int], Floats]:
    """Two faces and a point at which two concave meshes that collide meet."""
    crossed = crossings(a.geometry.surface, a.pose, b.geometry.surface, b.pose)
    if not len(crossed):
        return _whole(a, b)[:2]
    face_a, face_b = crossed[0].tolist()
    pairs = near(_one_face(a, face_a), a.pose, _one_face(b, face_b), b.pose, math.inf)
    return (face_a, face_b), np.array(pairs.point_a[0])


def _one_face(mesh: Posed, face: int) -> Mesh:
    return Mesh(mesh.geometry.vertices[mesh.geometry.faces[face]], [[0, 1, 2]])


def _whole(a: Posed, b: Posed) -> Touch:
    """For meshes that are both convex, or of which one is buried."""
    gap = separation(a, b)
    return Touch((-1, -1), gap.deepest, gap.normal, max(-gap.distance, 0.0))


def _held_faces(mesh: Posed, convex: Posed) -> Indices:
    """Every face inside a convex mesh, and some that cross its surface."""
    own, other = pose_matrix(mesh.pose), pose_matrix(convex.pose)
    hull = (convex.geometry.vertices @ other[:3, :3].T + (other[:3, 3] - own[:3, 3])) @ own[:3, :3]
    faces, corners = mesh.geometry.faces_starting_in(hull.min(axis=0), hull.max(axis=0))
    placed = corners @ own[:3, :3].T + own[:3, 3]
    nearest = convex.geometry.shape.signed_distance(placed, pose=convex.pose)
    held: Indices = faces[nearest.distance <= 0]
    return held


def _with_faces(mesh: Posed, convex: Posed) -> list[Touch]:
    crossed = crossings(mesh.geometry.surface, mesh.pose, convex.geometry.surface, convex.pose)
    faces = np.union1d(crossed[:, 0], _held_faces(mesh, convex))
    triangles = [Convex(face) for face in mesh.corners(faces)]
    gaps = distance(triangles, None, convex.geometry.shape, convex.pose)
    depths = np.maximum(-gaps.distance, 0).tolist()
    return [
        Touch((face, -1), point, normal, depth)
        for face, point, normal, depth in zip(
            faces.tolist(), gaps.deepest, gaps.normal, depths, strict=True
        )
    ]


def _between_faces(a: Posed, b: Posed) -> list[Touch]:
    """Each pair parts along the normal of whichever face the other has sunk less far behind."""
    pairs = near(a.geometry.surface, a.pose, b.geometry.surface, b.pose, 0)
    corners_a, corners_b = a.corners(pairs.triangle_a), b.corners(pairs.triangle_b)
    normal_a, depth_a = _sinking(corners_a, corners_b)
    normal_b, depth_b = _sinking(corners_b, corners_a)
    normals = np.where((depth_a <= depth_b)[:, np.newaxis], normal_a, -normal_b)
    depths = np.minimum(depth_a, depth_b)
    normals[np.isinf(depths)], depths[np.isinf(depths)] = (0, 0, 1), 0
    faces = zip(pairs.triangle_a.tolist(), pairs.triangle_b.tolist(), strict=True)
    return list(map(Touch, faces, np.array(pairs.point_a), normals, depths.tolist()))


def _sinking(faces: Floats, others: Floats) -> tuple[Floats, Floats]:
    """Each face's normal, and how far the other lies behind it: infinitely, if it has no area."""
    normals = np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])
    lengths = np.linalg.norm(normals, axis=1)
    normals = normals / np.where(lengths > 0, lengths, 1)[:, np.newaxis]
    behind = np.einsum("nck,nk->nc", faces[:, :1] - others, normals).max(axis=1, initial=0)
    return normals, np.where(lengths > 0, behind, np.inf)
