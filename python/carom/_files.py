"""The contents of mesh files."""

from __future__ import annotations

import os
from dataclasses import dataclass, field

from carom import _core
from carom._arrays import Floats, Indices, float_rows, index_rows
from carom._shape import Path


@dataclass(frozen=True, eq=False)
class MeshFile:
    """A mesh file's contents, in its order and with no vertex merged."""

    vertices: Floats
    triangles: Indices
    part_names: list[str]
    """Of the file's objects or solids; "" for one that has none."""
    triangle_parts: Indices
    """For each triangle, an index into `part_names`."""
    rounding: float
    """How far a coordinate may be from what its author meant, given how the file stores it."""
    tetrahedra: Indices = field(default_factory=lambda: index_rows(bytearray(), 4))
    """(m, 4) and right-handed. Only a Gmsh file has any, and `triangles` is then their skin."""

    def __repr__(self) -> str:
        counts = f"{len(self.vertices)} vertices, {len(self.triangles)} triangles"
        return f"<MeshFile: {counts}, {len(self.part_names)} parts>"


def read_mesh(path: Path, *, data: bytes | bytearray | memoryview | None = None) -> MeshFile:
    """Reads a mesh file of any format, in doubles. With `data`, `path` gives the format.

    The formats are OBJ, STL, PLY, OFF, Gmsh's MSH, glTF, COLLADA and 3MF and, with their extras,
    STEP and IFC.
    """
    name = os.fsencode(path)
    vertices, triangles, names, parts, rounding, tetrahedra = (
        _core.read_mesh(name) if data is None else _core.read_mesh(name, bytes(memoryview(data)))
    )
    return MeshFile(
        float_rows(vertices, 3),
        index_rows(triangles, 3),
        names,
        index_rows(parts, 1)[:, 0],
        rounding,
        index_rows(tetrahedra, 4),
    )
