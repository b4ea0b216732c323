"""Binary glTF, in which the CAD kernels' triangles reach the library."""

from __future__ import annotations

import json
import struct
from typing import Any

# glTF itself has no doubles, but the library reads them by this number of OpenGL's.
_DOUBLE, _UNSIGNED_INT = 5130, 5125


def pack(document: dict[str, Any], data: bytes) -> bytes:
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN")
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(data)) + chunks + data


def unpack(glb: bytes) -> tuple[dict[str, Any], bytes]:
    end = 20 + struct.unpack_from("<I", glb, 12)[0]
    return json.loads(glb[20:end]), glb[end + 8 :]


class Builder:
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
        return pack(
            {"asset": {"version": "2.0"}, "meshes": self.meshes, "nodes": nodes, **arrays},
            bytes(self.data),
        )
