"""Shapes that are made of points, or of other shapes. They keep their coordinates."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike

from carom import _core
from carom._arrays import (
    Floats,
    Indices,
    Numbers,
    Vector,
    expect_order,
    float_rows,
    index_rows,
    numbers,
    table,
    vector,
    whole,
)
from carom._files import read_mesh
from carom._poses import PoseLike, one_pose
from carom._records import LAYOUTS
from carom._shape import SAVED_ENDING, Path, Shape
from carom._sides import expect_shape


class HasVertices(Protocol):
    """A mesh of trimesh, of carom or from `read_mesh`."""

    @property
    def vertices(self) -> Any: ...


class TrimeshScene(Protocol):
    def to_mesh(self) -> Any: ...


def unwrapped(given: Any, hint: str) -> Any:
    if isinstance(given, (str, os.PathLike)):
        raise TypeError(f"expected vertices, but got a path; {hint} reads a file")
    return given.to_mesh() if hasattr(given, "graph") and hasattr(given, "to_mesh") else given


def _is_saved(path: Path) -> bool:
    return os.fsencode(path).lower().endswith(SAVED_ENDING)


def _scale_of(scale: ArrayLike) -> Vector:
    factors = numbers(scale, "scale")
    each = vector(np.broadcast_to(factors, 3) if factors.ndim == 0 else factors, "scale")
    if 0 in each:
        raise ValueError("the scale must be finite and nonzero along every axis")
    return each


def _fill_of(solid: bool | None) -> int:
    if solid is None:
        return _core.FILL_AUTO
    if not isinstance(solid, (bool, np.bool_)):
        raise TypeError(f"solid must be True, False or None, but it is {solid!r}")
    return _core.FILL_SOLID if solid else _core.FILL_SURFACE


class Convex(Shape, of_type="convex"):
    """The hull of (n, 3) points or of a mesh's vertices. They may repeat, and may be flat."""

    def __init__(self, vertices: ArrayLike | HasVertices | TrimeshScene) -> None:
        given = unwrapped(vertices, "Convex.load()")
        super().__init__(_core.make_convex(table(getattr(given, "vertices", given), "vertices")))

    @classmethod
    def load(cls, path: Path, *, scale: ArrayLike = 1.0) -> Self:
        """The hull of the triangles in a mesh file, or a saved hull."""
        factors = _scale_of(scale)
        if _is_saved(path):
            if factors != (1, 1, 1):
                raise ValueError("a saved shape is loaded as it is, and takes no scale")
            return super().load(path)
        file = read_mesh(path)
        return cls._of(_core.make_convex(file.vertices[np.unique(file.triangles)] * factors))

    @property
    def vertices(self) -> Floats:
        """A copy of the extreme points, as given and in the order given."""
        return float_rows(_core.convex_info(self)[0], 3)

    @property
    def faces(self) -> list[Indices]:
        """Each face's indices into `vertices`, anticlockwise as seen from outside."""
        _, faces, corners, _ = _core.convex_info(self)
        indices, ranges = index_rows(corners, 1)[:, 0], np.frombuffer(faces, LAYOUTS["convex_face"])
        return [indices[first : first + count] for first, count in ranges[["first", "count"]]]

    @property
    def normals(self) -> Floats:
        """Each face's outward unit normal."""
        faces: Numbers = np.frombuffer(_core.convex_info(self)[1], LAYOUTS["convex_face"])
        return np.array(faces["normal"])

    @property
    def dimension(self) -> int:
        """3 for a solid, 2 for a polygon, 1 for a segment and 0 for a point."""
        return _core.convex_info(self)[3]

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self.vertices)} vertices, {len(self.normals)} faces>"


def _triangles_of(hull: Convex) -> Indices:
    if hull.dimension < 2:
        raise ValueError("the hull is a point or a segment, so it has no faces to make a mesh of")
    faces = hull.faces if hull.dimension == 3 else hull.faces[:1]
    return np.array([face[[0, i, i + 1]] for face in faces for i in range(1, len(face) - 1)])


def vertices_and_triangles(given: Any, wanted: str) -> tuple[Any, Any]:
    """Of a whole mesh. `wanted` names what could have come with the vertices instead."""
    if isinstance(given, Convex):
        return given.vertices, _triangles_of(given)
    # In trimesh, `triangles` holds coordinates.
    triangles = given.faces if hasattr(given, "faces") else getattr(given, "triangles", None)
    if triangles is None or not hasattr(given, "vertices"):
        raise TypeError(f"give vertices and {wanted}, or one object that has both")
    return given.vertices, triangles


class Mesh(Shape, of_type="mesh"):
    """Triangles, which may be open, non-manifold or degenerate.

    Each connected shell is a solid if it is closed, or if it faces outwards and has only cracks
    and small holes. The solids are united, and any other shell is a two-sided surface.

    Args:
        vertices: (n, 3) points. Or a whole mesh: one of trimesh, a scene of it, a MeshFile, a
            Convex, or a Mesh, whose `solid` is then the default.
        triangles: (m, 3) indices into `vertices`. Results name triangles by their place here.
        solid: True fills a mesh however wide its holes, and False makes even a closed one hollow.
        scale: One factor or three. A negative one mirrors.
    """

    def __init__(
        self,
        vertices: ArrayLike | HasVertices | TrimeshScene,
        triangles: ArrayLike | None = None,
        *,
        solid: bool | None = None,
        scale: ArrayLike = 1.0,
    ) -> None:
        given = unwrapped(vertices, "Mesh.load()")
        inherits = solid is None and isinstance(given, Mesh)
        fill = _core.mesh_info(given)[7] if inherits else _fill_of(solid)
        if triangles is None:
            given, triangles = vertices_and_triangles(given, "triangles")
        indices = whole(table(triangles, "triangles"), "triangles")
        super().__init__(_core.make_mesh(table(given, "vertices"), indices, fill, _scale_of(scale)))

    @classmethod
    def load(cls, path: Path, *, solid: bool | None = None, scale: ArrayLike = 1.0) -> Self:
        """Reads a mesh file of any format, as `read_mesh` does, or a saved mesh.

        Raises:
            OSError: The file cannot be read.
            ValueError: It is damaged; the message gives the place and the cause.
        """
        options = _fill_of(solid), _scale_of(scale)
        if not _is_saved(path):
            return cls._of(_core.load_mesh(os.fsencode(path), *options))
        if options != (_core.FILL_AUTO, (1, 1, 1)):
            raise ValueError("a saved shape is loaded as it is, and takes neither solid nor scale")
        return super().load(path)

    @property
    def vertices(self) -> Floats:
        """A copy of the distinct points that the triangles use, scaled."""
        return float_rows(_core.mesh_arrays(self)[0], 3)

    @property
    def triangles(self) -> Indices:
        """A copy of the triangles, in the order given, as indices into `vertices`."""
        return index_rows(_core.mesh_arrays(self)[1], 3)

    @property
    def area(self) -> float:
        """Of all the triangles."""
        return _core.mesh_info(self)[0]

    @property
    def volume(self) -> float:
        """Of the union of its solid shells; zero for a surface."""
        return _core.mesh_info(self)[1]

    @property
    def closed(self) -> bool:
        """Whether each edge has two opposed triangles, once equal vertices are merged."""
        return _core.mesh_info(self)[5]

    @property
    def solid(self) -> bool:
        """Whether the mesh has an inside. If not, it is a two-sided surface."""
        return _core.mesh_info(self)[6]

    @property
    def holes(self) -> int:
        """How many holes were capped."""
        return _core.mesh_info(self)[8]

    @property
    def shells(self) -> Indices:
        """Each triangle's connected piece. A void belongs to the shell around it."""
        return index_rows(_core.mesh_shells(self), 1)[:, 0]

    def self_intersections(self) -> Indices:
        """The pairs of triangles that meet elsewhere than at equal corners and edges, exactly."""
        return index_rows(_core.self_intersections(self), 2)

    def fit_boxes(self, count: int) -> Compound:
        """At most `count` oriented boxes, of small total volume, that together hold the mesh."""
        return Compound._of(_core.fit_boxes(self, operator.index(count)))

    def __repr__(self) -> str:
        _, _, triangles, vertices, _, _, solid, *_ = _core.mesh_info(self)
        kind = "solid" if solid else "surface"
        return f"<{type(self).__name__}: {triangles} triangles, {vertices} vertices, {kind}>"


def as_shape(given: Shape | HasVertices | TrimeshScene) -> Shape:
    return given if isinstance(given, Shape) else Mesh(given)


class Compound(Shape, of_type="compound"):
    """The union of some (shape, pose) parts, which may overlap and may be compounds.

    Results name a part by its place in `parts`. None may be a half-space.
    """

    def __init__(self, parts: Iterable[tuple[Shape, PoseLike] | Shape]) -> None:
        expect_order(parts, "parts")
        shapes, poses = [], []
        for index, part in enumerate(parts):
            pair = (part, None) if isinstance(part, Shape) else part
            if not isinstance(pair, (tuple, list)) or len(pair) != 2:
                raise TypeError(f"part {index} must be a shape and its pose")
            expect_shape(pair[0], f"part {index}")
            shapes.append(pair[0])
            poses.append(one_pose(pair[1], f"the pose of part {index}"))
        super().__init__(_core.make_compound(tuple(shapes), np.array(poses).tobytes()))

    @property
    def parts(self) -> list[tuple[Shape, Floats]]:
        """Each part's shape and pose."""
        parts = _core.compound_parts(self)
        shapes = {address: Shape._of(made) for made, address, _ in parts}
        return [(shapes[address], np.array(pose)) for _, address, pose in parts]

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(_core.compound_parts(self))} parts>"
