"""Meshes of trimesh as shapes, and their contacts face by face, as its users expect them."""

from __future__ import annotations

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from carom._arrays import Floats, Indices
from carom._pairs import crossings, distance, proximity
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


class Posed(NamedTuple):
    geometry: Geometry
    pose: PoseNumbers

    def corners(self, faces: Indices | slice) -> Floats:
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
    """For two meshes that collide: one for each face, or pair of faces, of those not convex."""
    if a.geometry.convex == b.geometry.convex:
        found = [] if a.geometry.convex else _between_faces(a, b)
    elif a.geometry.convex:
        found = _with_faces(a, b)
    else:
        found = [
            Touch((t.faces[1], t.faces[0]), t.point, -t.normal, t.depth) for t in _with_faces(b, a)
        ]
    if found:
        return found
    gap = separation(a, b)  # Both are convex, or one is buried.
    return [Touch((-1, -1), gap.deepest, gap.normal, max(-gap.distance, 0.0))]


def _with_faces(convex: Posed, mesh: Posed) -> list[Touch]:
    hull = convex.geometry.shape
    crossed = crossings(convex.geometry.surface, convex.pose, mesh.geometry.surface, mesh.pose)
    held = hull.signed_distance(mesh.corners(slice(None))[:, 0], convex.pose).distance <= 0
    faces = np.union1d(crossed[:, 1], np.flatnonzero(held))
    gaps = distance(hull, convex.pose, [Convex(face) for face in mesh.corners(faces)], None)
    depths = np.maximum(-gaps.distance, 0).tolist()
    return [
        Touch((-1, face), point, normal, depth)
        for face, point, normal, depth in zip(
            faces.tolist(), gaps.deepest, gaps.normal, depths, strict=True
        )
    ]


def _between_faces(a: Posed, b: Posed) -> list[Touch]:
    """Each pair parts along the normal of whichever face the other has sunk less far behind."""
    near = proximity(a.geometry.surface, a.pose, b.geometry.surface, b.pose, 0)
    corners_a, corners_b = a.corners(near.triangle_a), b.corners(near.triangle_b)
    normal_a, depth_a = _sinking(corners_a, corners_b)
    normal_b, depth_b = _sinking(corners_b, corners_a)
    normals = np.where((depth_a <= depth_b)[:, np.newaxis], normal_a, -normal_b)
    depths = np.minimum(depth_a, depth_b)
    normals[np.isinf(depths)], depths[np.isinf(depths)] = (0, 0, 1), 0
    faces = zip(near.triangle_a.tolist(), near.triangle_b.tolist(), strict=True)
    return list(map(Touch, faces, np.array(near.point_a), normals, depths.tolist()))


def _sinking(faces: Floats, others: Floats) -> tuple[Floats, Floats]:
    """Each face's normal, and how far the other lies behind it: infinitely, if it has no area."""
    normals = np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])
    lengths = np.linalg.norm(normals, axis=1)
    normals = normals / np.where(lengths > 0, lengths, 1)[:, np.newaxis]
    behind = np.einsum("nck,nk->nc", faces[:, :1] - others, normals).max(axis=1, initial=0)
    return normals, np.where(lengths > 0, behind, np.inf)
