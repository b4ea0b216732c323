"""Small files of each format, written from its specification."""

import base64
import io
import json
import struct
import zipfile
from pathlib import Path

import numpy as np
from geometry import CORNERS, FACES

COMPONENT_TYPES = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
ROW_TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def compressed(name):
    """What Draco's and meshoptimizer's encoders made of `geometry`'s cube, or of a grid."""
    return (Path(__file__).parent / "compressed" / name).read_bytes()


class Gltf(dict):
    """Starts as one node with one mesh. Each view has a buffer of its own."""

    def __init__(self, nodes=None, roots=(0,), vertices=CORNERS, faces=FACES, **keys):
        super().__init__(asset={"version": "2.0"}, accessors=[], bufferViews=[], buffers=[])
        self.primitive = {
            "attributes": {"POSITION": self.accessor(vertices)},
            "indices": self.accessor(np.ravel(faces), "u2"),
        }
        self.update(meshes=[{"primitives": [self.primitive]}], nodes=nodes or [{"mesh": 0}])
        self.update({"scenes": [{"nodes": list(roots)}]} | keys)

    def add(self, key, item):
        self[key].append(item)
        return len(self[key]) - 1

    def buffer(self, data):
        uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
        return self.add("buffers", {"byteLength": len(data), "uri": uri})

    def view(self, data, **keys):
        return self.add(
            "bufferViews", {"buffer": self.buffer(data), "byteLength": len(data)} | keys
        )

    def accessor(self, rows, kind="f4", **keys):
        rows = np.asarray(rows, "<" + kind).reshape(len(rows), -1)
        own = {"bufferView": self.view(rows.tobytes()), "componentType": COMPONENT_TYPES[kind]}
        own |= {"count": len(rows), "type": ROW_TYPES[rows.shape[1]]}
        return self.add("accessors", own | keys)

    def sparse(self, rows, values, kind="f4"):
        indices = {"bufferView": self.view(bytes(rows)), "componentType": 5121}
        view = self.view(np.asarray(values, "<" + kind).tobytes())
        return {"count": len(rows), "indices": indices, "values": {"bufferView": view}}

    def changed(self, *path, to):
        """None removes the key."""
        holder = self
        for key in path[:-1]:
            holder = holder[key]
        holder[path[-1]] = to
        if to is None:
            del holder[path[-1]]
        return self

    def with_draco(self, data, vertices=8, corners=36):
        name = "KHR_draco_mesh_compression"
        self["accessors"][:2] = [
            {"componentType": 5126, "type": "VEC3", "count": vertices},
            {"componentType": 5125, "type": "SCALAR", "count": corners},
        ]
        settings = {"bufferView": self.view(data), "attributes": {"POSITION": 0}}
        self.primitive["extensions"] = {name: settings}
        return self.changed("extensionsRequired", to=[name])

    def with_meshopt(self, view, data, name="EXT_meshopt_compression", **settings):
        own = self["bufferViews"][view]
        fallback = {"byteLength": own["byteLength"], "extensions": {name: {"fallback": True}}}
        self["buffers"][own["buffer"]] = fallback
        settings |= {"buffer": self.buffer(data), "byteLength": len(data)}
        own["extensions"] = {name: settings}
        return self.changed("extensionsRequired", to=[name])

    def glb(self, excess=0):
        """The first buffer becomes the binary chunk."""
        first, *rest = self["buffers"]
        data = base64.b64decode(first["uri"].partition(",")[2])
        text = json.dumps(self | {"buffers": [{"byteLength": len(data)}, *rest]}).encode()
        text += b" " * (-len(text) % 4 + excess)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(data), b"BIN") + data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def words(numbers):
    return " ".join(map(str, np.ravel(numbers).tolist()))


def source(name, rows, params="XYZ", kind="float"):
    rows = np.asarray(rows)
    named = "".join(f'<param name="{param}" type="{kind}"/>' for param in params)
    return (
        f'<source id="{name}"><float_array id="{name}-a" count="{rows.size}">{words(rows)}'
        f'</float_array>\n<technique_common><accessor source="#{name}-a" count="{len(rows)}" '
        f'stride="{rows.size // len(rows)}">{named}</accessor></technique_common></source>\n'
    )


def names(name, items, kind="Name"):
    return f'<source id="{name}"><{kind}_array>{" ".join(items)}</{kind}_array></source>'


def inputs(**sources):
    return "".join(
        f'<input semantic="{semantic}" source="#{name}" offset="{i}"/>'
        for i, (semantic, name) in enumerate(sources.items())
    )


def faces_of(kind, count, content, name="g"):
    return f'<{kind} count="{count}">{inputs(VERTEX=name + "-v")}{content}</{kind}>'


def geometry(name="g", vertices=CORNERS, faces=None, kind="mesh"):
    if faces is None:
        faces = faces_of("triangles", len(FACES), f"<p>{words(FACES)}</p>", name)
    return (
        f'<geometry id="{name}"><{kind}>{source(name + "-s", vertices)}'
        f'<vertices id="{name}-v">{inputs(POSITION=name + "-s")}</vertices>\n'
        f"{faces}</{kind}></geometry>"
    )


INSTANCE = '<instance_geometry url="#g"/>'


def collada(nodes=f"<node>{INSTANCE}</node>", geometries=None, library="", more="", unit=1):
    return f"""<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="{unit}"/><up_axis>Z_UP</up_axis></asset>
<library_geometries>{geometries or geometry()}</library_geometries>
<library_nodes>{library}</library_nodes>{more}
<library_visual_scenes><visual_scene id="main">{nodes}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#main"/></scene>
</COLLADA>"""


def mesh_object(number=1, vertices=CORNERS, faces=FACES, attributes="", more=""):
    points = "\n".join(f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in vertices)
    triangles = "\n".join(f'<triangle v1="{a}" v2="{b}" v3="{c}"/>' for a, b, c in faces)
    return (
        f'<object id="{number}" {attributes}><mesh><vertices>{points}</vertices>'
        f"<triangles>{triangles}</triangles>{more}</mesh></object>"
    )


def use(number=1, by=None, path=None, tag="item"):
    rows = "" if by is None else f' transform="{words(by[:3].T)}"'
    return f'<{tag} objectid="{number}"{rows}' + (f' p:path="{path}"/>' if path else "/>")


def group(number, *components, attributes=""):
    inner = "".join(components).replace("<item", "<component")
    return f'<object id="{number}" {attributes}><components>{inner}</components></object>'


SCHEMAS = "http://schemas.microsoft.com/3dmanufacturing"


def model(objects=None, items=None, attributes='unit="meter"'):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<model xmlns="{SCHEMAS}/core/2015/02" xmlns:p="{SCHEMAS}/production/2015/06"
 xmlns:b="{SCHEMAS}/beamlattice/2017/02" xmlns:x="urn:example" {attributes}>
<resources>{mesh_object() if objects is None else objects}</resources>
<build>{use() if items is None else items}</build>
</model>"""


def archive(root=None, parts=None, target="/3D/3dmodel.model", method=zipfile.ZIP_DEFLATED):
    """A part that is None is left out."""
    relationships = (
        '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
        '<Relationship Id="t" Target="/lost.png" Type="urn:metadata/thumbnail"/>'
        f'<Relationship Id="m" Target="{target}" Type="{SCHEMAS}/2013/01/3dmodel"/>'
        "</Relationships>"
    )
    entries = {"_rels/.rels": relationships, "3D/3dmodel.model": root or model()} | (parts or {})
    with io.BytesIO() as made:
        with zipfile.ZipFile(made, "w") as packed:
            for name, content in entries.items():
                if content is not None:
                    packed.writestr(zipfile.ZipInfo(name), content, method)
        return made.getvalue()
