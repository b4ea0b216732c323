"""STEP, through cascadio. This runs only in the process of _cad.py."""

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import Any

from carom import _glb
from carom._exchange import ExchangeFile

# How far a chord may stray, as a part of the size of its edge or face. The kernel's default is
# 0.01 mm, which gives a ball of 10 m a billion triangles.
_DEFLECTION = 1e-3

# The kernel also drops faces that have no area, and those are never more than this part of all.
_MOST_SLIVERS = 0.02

_ROOT = re.compile(
    rb"(SHAPE_DEFINITION|CONTEXT_DEPENDENT_SHAPE)_REPRESENTATION\(|NEXT_ASSEMBLY_USAGE_OCCURRENCE\("
    rb"|(SHAPE_|\()REPRESENTATION_RELATIONSHIP\("
)
_NOT_GEOMETRY = re.compile(
    rb"\(?\w*(STYLED|ANNOTATION|DRAUGHTING|CAMERA|DATUM|_CONTEXT\('',#|MECHANICAL_CONTEXT)"
)
_FACE = re.compile(rb"(ADVANCED_FACE|FACE_SURFACE)\(")

# What kernels and exporters call things that their authors did not name.
_MADE_UP = re.compile(
    r"|\d+|NAUO\d*|=>.*|SOLID|SHELL|FACE|COMPOUND|Next assembly relationship", re.I
)


def _geometry_of(file: ExchangeFile) -> set[int]:
    def links(code: bytes) -> bytes:
        # A product's other attributes are its papers.
        is_paper = code.startswith(
            (b"PRODUCT(", b"PRODUCT_DEFINITION_CONTEXT(", b"DESIGN_CONTEXT(")
        )
        return b"" if is_paper or _NOT_GEOMETRY.match(code) else code

    def is_root(code: bytes) -> bool:
        # The shape of a datum or a tolerance is defined in the same way as that of a product.
        if defined := re.match(rb"SHAPE_DEFINITION_REPRESENTATION\(#(\d+)", code):
            return not file.entities.get(int(defined[1]), b"").startswith(b"PROPERTY_DEFINITION(")
        return bool(_ROOT.match(code))

    return file.check_geometry([n for n, code in file.entities.items() if is_root(code)], links)


def _share_meshes(document: dict[str, Any]) -> int:
    """The kernel repeats a mesh for each instance's name. Gives how many faces have triangles."""
    first: dict[tuple[tuple[int, int], ...], int] = {}
    for node in document.get("nodes", []):
        if "mesh" in node:
            faces = document["meshes"][node["mesh"]]["primitives"]
            key = tuple((face["attributes"]["POSITION"], face.get("indices")) for face in faces)
            node["mesh"] = first.setdefault(key, node["mesh"])
    return len({face for key in first for face in key})


def _name_parts(document: dict[str, Any]) -> None:
    """A part goes by the name of its instance, of its product, or of the assembly around it."""
    nodes = document.get("nodes", [])
    waiting = [
        (root, "") for scene in document.get("scenes", []) for root in scene.get("nodes", [])
    ]
    while waiting:
        index, outer = waiting.pop()
        node = nodes[index]
        product = document["meshes"][node["mesh"]] if "mesh" in node else {}
        names = (node.get("name", ""), product.get("name", ""))
        given = (name for name in names if not _MADE_UP.fullmatch(name.strip()))
        # A part number is a name too, but only a product has one.
        node["name"] = next(given, names[1] if names[1].isdigit() else outer or names[1])
        waiting += [(child, node["name"]) for child in node.get("children", [])]


def convert(source: Path) -> tuple[bytes, str]:
    """Gives binary glTF, and any warning."""
    sys.modules["trimesh"] = None  # type: ignore[assignment]  # cascadio would load it, slowly.
    import cascadio

    file = ExchangeFile(source.read_bytes())
    faces = sum(bool(_FACE.match(file.entities[number])) for number in _geometry_of(file))
    glb = cascadio.load(
        file.sound_text(), tol_linear=_DEFLECTION, tol_relative=True, merge_primitives=False
    )
    if not glb:
        raise ValueError("it holds no shape that could be read")
    document, binary = _glb.unpack(glb)
    _name_parts(document)
    # The kernel gives a primitive for each face, and silently drops those that it cannot mesh.
    lost = faces - _share_meshes(document)
    loss = f"{lost} of its {faces} faces gave no triangles"
    hides = any(code.startswith(b"INVISIBILITY(") for code in file.entities.values())
    if lost > _MOST_SLIVERS * faces and not hides:
        raise ValueError(loss)
    return _glb.pack(document, binary), f"in a STEP file, {loss}" if lost > 0 else ""
