"""Turns STEP or IFC into binary glTF, in metres. It is a program of its own:

    _cad.py SOURCE RESULT REMARK

REMARK gets the cause of a failure or, after a success, any warning.
"""

from __future__ import annotations

import ctypes
import json
import os
import re
import struct
import sys
from pathlib import Path
from typing import Any

_DOUBLE, _UNSIGNED_INT = 5130, 5125

# What kernels and exporters call things that their authors did not name.
_MADE_UP = re.compile(
    r"|\d+|NAUO\d*|=>.*|SOLID|SHELL|FACE|COMPOUND|Next assembly relationship", re.I
)
_STRING_OR_COMMENT = re.compile(rb"'[^']*'|/\*.*?\*/", re.S)
_ENTITY = re.compile(rb"#(\d+)\s*=\s*\(?\s*(\w+)([^;]*)")
_FACE = re.compile(rb"=\s*(?:ADVANCED_FACE|FACE_SURFACE)\s*\(")
_NOT_GEOMETRY = re.compile(
    rb"STYL|COLOUR|PRESENTATION_|DRAUGHTING|ANNOTATION|PERSON|ORGANI[SZ]ATION|APPROVAL|DATE|SECURITY"
    rb"|CATEGORY|PROPERTY|TOLERANCE|DATUM|DIMENSION|DOCUMENT|INVISIBILITY|CAMERA|TEXT"
)


def _pack(document: dict[str, Any], data: bytes) -> bytes:
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN")
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(data)) + chunks + data


def _unpack(glb: bytes) -> tuple[dict[str, Any], bytes]:
    end = 20 + struct.unpack_from("<I", glb, 12)[0]
    return json.loads(glb[20:end]), glb[end + 8 :]


def _exchange_file(path: Path) -> bytes:
    """Both formats are ISO 10303-21, which has no byte-order mark."""
    data = path.read_bytes()
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = data.decode("utf-16").encode()
    data = data.removeprefix(b"\xef\xbb\xbf").strip(b" \t\r\n\0\x1a") + b"\n"
    if b"ISO-10303-21" not in data[:4096].upper():
        raise ValueError("it does not start with ISO-10303-21, as a STEP or IFC file does")
    if b"END-ISO-10303-21" not in data:
        raise ValueError("the file is cut short: it has no END-ISO-10303-21")
    return data


def _refuse_loose_ends(code: bytes) -> None:
    entities = _ENTITY.findall(code)
    known = {number for number, _, _ in entities}
    for number, kind, arguments in entities:
        lost = set(re.findall(rb"#(\d+)", arguments)) - known
        if lost and not _NOT_GEOMETRY.search(kind.upper().replace(b"REPRESENTATION", b"")):
            name = f"{kind.decode()} #{int(number)}"
            raise ValueError(f"{name} refers to #{int(min(lost))}, which is not in the file")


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


def convert_step(source: Path) -> tuple[bytes, str]:
    import cascadio

    data, log = _exchange_file(source), source.with_name("log")
    with log.open("wb") as stream:
        os.dup2(stream.fileno(), sys.stdout.fileno())
    glb = cascadio.load(data, merge_primitives=False)
    ctypes.CDLL(None).fflush(None)
    complaint = re.search(r"ERR \w+ : (.*?) *\*\*\*", log.read_text(errors="replace"))
    code = _STRING_OR_COMMENT.sub(b"", data)
    if not glb:
        raise ValueError(complaint[1] if complaint else "it holds no shape that could be read")
    if complaint:
        _refuse_loose_ends(code)
    document, binary = _unpack(glb)
    _name_parts(document)
    # The kernel gives a primitive for each face, and drops those that it cannot mesh. Without a
    # complaint, the missing ones may also be faces that have no area or that no part uses.
    meshed = sum(len(mesh["primitives"]) for mesh in document.get("meshes", []))
    faces = len(_FACE.findall(code))
    loss = f"{faces - meshed} of its {faces} faces gave no triangles" if meshed < faces else ""
    if loss and complaint:
        raise ValueError(f"{loss}: {complaint[1]}")
    return _pack(document, binary), loss and f"in a STEP file, {loss}"


class _Builder:
    def __init__(self) -> None:
        self.data = bytearray()
        self.views: list[dict[str, Any]] = []
        self.accessors: list[dict[str, Any]] = []
        self.meshes: list[dict[str, Any]] = []

    def accessor(self, data: bytes, component: int, kind: str, row_bytes: int) -> int:
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)})
        self.data += data
        layout = {"componentType": component, "type": kind, "count": len(data) // row_bytes}
        self.accessors.append({"bufferView": len(self.views) - 1, **layout})
        return len(self.accessors) - 1

    def mesh(self, vertices: bytes, triangles: bytes) -> int:
        positions = self.accessor(vertices, _DOUBLE, "VEC3", 24)
        indices = self.accessor(triangles, _UNSIGNED_INT, "SCALAR", 4)
        self.meshes.append(
            {"primitives": [{"attributes": {"POSITION": positions}, "indices": indices}]}
        )
        return len(self.meshes) - 1

    def glb(self, nodes: list[dict[str, Any]]) -> bytes:
        arrays = {
            "buffers": [{"byteLength": len(self.data)}],
            "bufferViews": self.views,
            "accessors": self.accessors,
        }
        return _pack(
            {"asset": {"version": "2.0"}, "meshes": self.meshes, "nodes": nodes, **arrays},
            bytes(self.data),
        )


def _has_body(product: Any) -> bool:
    """Openings, spaces and zones are not drawn, and nothing collides with them."""
    void = (
        "IfcFeatureElementSubtraction",
        "IfcSpace",
        "IfcSpatialZone",
        "IfcExternalSpatialElement",
        "IfcVirtualElement",
    )
    return product.Representation is not None and not any(product.is_a(kind) for kind in void)


def _must_show(product: Any) -> bool:
    return any(
        shown.RepresentationIdentifier in ("Body", "Facetation") and shown.Items
        for shown in product.Representation.Representations
    )


def convert_ifc(source: Path) -> tuple[bytes, str]:
    import ifcopenshell.geom

    data = _exchange_file(source)
    source.write_bytes(data)
    model = ifcopenshell.open(source)
    if "not found" in ifcopenshell.get_log():
        _refuse_loose_ends(_STRING_OR_COMMENT.sub(b"", data))
    products = [product for product in model.by_type("IfcProduct") if _has_body(product)]
    if not products:
        raise ValueError("the file has no triangles")
    settings = ifcopenshell.geom.settings()
    settings.set("no-normals", True)
    built, nodes = _Builder(), {}
    meshes: dict[tuple[bytes, bytes], int] = {}
    shapes = ifcopenshell.geom.iterator(settings, model, os.cpu_count() or 1, include=products)
    for shape in shapes:
        arrays = shape.geometry.verts_buffer, shape.geometry.faces_buffer
        if not arrays[1]:
            continue
        if arrays not in meshes:
            meshes[arrays] = built.mesh(*arrays)
        name = shape.name or f"{shape.type} {shape.guid}"
        nodes[shape.id] = {
            "name": name,
            "mesh": meshes[arrays],
            "matrix": shape.transformation.matrix,
        }
    for product in products:
        if product.id() not in nodes and _must_show(product):
            name = f'{product.is_a()} #{product.id()}, "{product.Name or product.GlobalId}"'
            raise ValueError(f"the body of {name}, could not be read")
    # Threads finish in any order, and bodies go in that of the file.
    return built.glb([nodes[number] for number in sorted(nodes)]), ""


def main(source: Path, result: Path, remark: Path) -> int:
    try:
        glb, warning = (convert_step if source.suffix == ".step" else convert_ifc)(source)
    except ValueError as error:
        remark.write_text(str(error), encoding="utf-8")
        return 1
    result.write_bytes(glb)
    remark.write_text(warning, encoding="utf-8")
    return 0


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
