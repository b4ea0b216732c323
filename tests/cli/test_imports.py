"""glTF and COLLADA: sound files give the right mesh, and damaged ones a refusal."""

import base64
import json
import math
import os
import struct
from pathlib import Path

import cubes
import pytest

PRIMITIVE = {"attributes": {"POSITION": 0}, "indices": 1}
POSITIONS = {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 8}
INDICES = {"bufferView": 1, "componentType": 5123, "type": "SCALAR", "count": 36}
CORNERS = cubes.corners()


@pytest.fixture
def importer(carom, has_assimp):
    if not has_assimp:
        pytest.skip("built without Assimp")
    return carom


def cube_bytes(corners=CORNERS, triangles=cubes.TRIANGLES):
    rows = [struct.pack("<3f", *corner) for corner in corners]
    return b"".join(rows + [struct.pack("<3H", *triangle) for triangle in triangles])


def gltf(nodes=({"mesh": 0},), roots=(0,), data=None, **keys):
    uri = "data:application/octet-stream;base64," + base64.b64encode(data or cube_bytes()).decode()
    return {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": roots}],
        "nodes": nodes,
        "meshes": [{"primitives": [PRIMITIVE]}],
        "accessors": [POSITIONS, INDICES],
        "bufferViews": [
            {"buffer": 0, "byteLength": 96},
            {"buffer": 0, "byteOffset": 96, "byteLength": 72},
        ],
        "buffers": [{"byteLength": 168, "uri": uri}],
        **keys,
    }


def glb(excess=0):
    text = json.dumps(gltf(buffers=[{"byteLength": 168}])).encode()
    text += b" " * (-len(text) % 4 + excess)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", 168, b"BIN") + cube_bytes()
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


L_SHAPE = "2 1 0  1 1 0  1 2 0  0 2 0  0 0 0  2 0 0"
INSTANCE = '<instance_geometry url="#g"/>'


def collada(nodes=f"<node>{INSTANCE}</node>", library="", unit=1):
    """One concave face of area 3, which a fan from its first corner would get wrong."""
    return f"""<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="{unit}"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
<source id="s"><float_array id="a" count="18">{L_SHAPE}</float_array>
<technique_common><accessor source="#a" count="6" stride="3">
<param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
</accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
<polylist count="1"><input semantic="VERTEX" source="#v" offset="0"/>
<vcount>6</vcount><p>0 1 2 3 4 5</p></polylist>
</mesh></geometry></library_geometries>
<library_nodes>{library}</library_nodes>
<library_visual_scenes><visual_scene id="main">{nodes}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#main"/></scene>
</COLLADA>"""


def doubling(levels):
    """Each library node holds the next one twice."""
    links = [f'<instance_node url="#n{i + 1}"/>' * 2 for i in range(levels)] + [INSTANCE]
    library = "".join(f'<node id="n{i}">{link}</node>' for i, link in enumerate(links))
    return collada('<node><instance_node url="#n0"/></node>', library)


def test_without_assimp_the_message_says_so(carom, has_assimp):
    if has_assimp:
        pytest.skip("built with Assimp")
    assert "built without Assimp" in carom.error("info", carom.write("cube.glb", glb()))


def test_each_container_of_gltf(importer):
    importer.write("sub/my cube.bin", cube_bytes())
    importer.write("sub/a.gltf", gltf(buffers=[{"byteLength": 168, "uri": "my%20cube.bin"}]))
    importer.write("b.GLB", glb())
    importer.write("unaligned.glb", glb(excess=1))
    importer.write("wide.gltf", json.dumps(gltf()).encode("utf-16"))
    for name in ["sub/a.gltf", "b.GLB", "unaligned.glb", "wide.gltf"]:
        assert importer.json("info", name)["volume"] == pytest.approx(1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_break", ["\r\n", "\r"])
def test_text_as_editors_save_it(importer, encoding, line_break):
    node = {"name": "pièce", "mesh": 0}
    moved = f'<node name="pièce"><translate>\n\t1 2\n\t3\n</translate>{INSTANCE}</node>'
    for name, text, bounds in [
        ("a.gltf", json.dumps(gltf([node]), indent="\t", ensure_ascii=False), [[0] * 3, [1] * 3]),
        ("a.dae", collada(moved).replace("0  ", "0\n\t"), [[1, 2, 3], [3, 4, 3]]),
    ]:
        importer.write(name, text.replace("\n", line_break).encode(encoding))
        info = importer.json("info", name)
        assert (info["bounds"], info["parts"][0]["name"]) == (bounds, "pièce")


def test_nested_transforms_are_composed_in_doubles(importer):
    nodes = [
        {"translation": [2**24, 0, 0], "children": [1]},
        {"translation": [0.25, 0, 0], "mesh": 0},
    ]
    info = importer.json("info", importer.write("far.gltf", gltf(nodes)))
    assert info["bounds"] == [[2**24 + 0.25, 0, 0], [2**24 + 1.25, 1, 1]]


FAR = 4500000.237
TURN = math.sqrt(0.5)


@pytest.mark.parametrize(
    ("node", "bounds"),
    [
        ({"translation": [FAR, 0, 0]}, [[FAR, 0, 0], [FAR + 1, 1, 1]]),
        (
            {"matrix": [0, 1, 0, 0, -0.1, 0, 0, 0, 0, 0, 1, 0, FAR, 0, 0, 1]},
            [[FAR - 0.1, 0, 0], [FAR, 1, 1]],
        ),
        (
            {"translation": [0, FAR, 0], "rotation": [0, 0, 0.707, 0.707], "scale": [0.1, 2, 3]},
            [[-2, FAR, 0], [0, FAR + 0.1, 3]],
        ),
    ],
)
def test_gltf_transforms_keep_their_doubles(importer, node, bounds):
    importer.write("far.gltf", gltf([{"mesh": 0, **node}]))
    assert importer.json("info", "far.gltf")["bounds"] == bounds


def test_a_required_extension_for_looks_does_no_harm(importer):
    names = ["KHR_materials_unlit"]
    importer.write("unlit.gltf", gltf(extensionsUsed=names, extensionsRequired=names))
    assert importer.json("info", "unlit.gltf")["triangles"] == 12


def placed(transforms):
    return collada(f"<node>{transforms}{INSTANCE}</node>")


@pytest.mark.parametrize(
    ("transforms", "bounds"),
    [
        ("<rotate>0 0 2 90</rotate>", [[-2, 0, 0], [0, 2, 0]]),
        ("<rotate>1 1 0 90</rotate>", [[0, 0, -2 * TURN], [1.5, 1.5, 2 * TURN]]),
        ("<rotate>0 0 0 0</rotate><translate>1,5 0 0</translate>", [[1.5, 0, 0], [3.5, 2, 0]]),
        (
            f"<translate>{FAR} 0 0</translate><rotate>1 0 0 -270</rotate><scale>1 0.1 1</scale>",
            [[FAR, 0, 0], [FAR + 2, 0, 0.2]],
        ),
        (f"<matrix>0 -1 0 {FAR} 1 0 0 0 0 0 1 0 0 0 0 1</matrix>", [[FAR - 2, 0, 0], [FAR, 2, 0]]),
        ("<lookat>5 0 0  0 0 0  1 0 3</lookat>", [[5, 0, 0], [5, 2, 2]]),
        ("<extra><scale>9</scale></extra>", [[0, 0, 0], [2, 2, 0]]),
    ],
)
def test_collada_transforms(importer, transforms, bounds):
    info = importer.json("info", importer.write("t.dae", placed(transforms)))
    assert info["bounds"] == [pytest.approx(row, rel=1e-15, abs=1e-15) for row in bounds]


def test_collada_vertices_and_units_keep_their_doubles(importer):
    importer.write("far.dae", collada(unit=0.001).replace(">2 1 0", f">{FAR} 1 0"))
    assert importer.json("info", "far.dae")["bounds"][1] == [FAR * 0.001, 0.002, 0]


def test_collada_scene_node_may_share_the_id_of_what_it_places(importer):
    scene = '<node id="n"><translate>1 0 0</translate><instance_node url="#n"/></node>'
    library = f'<node id="n">{INSTANCE}<scale>2 2 2</scale></node>'
    importer.write("same.dae", collada(scene, library))
    assert importer.json("info", "same.dae")["bounds"] == [[1, 0, 0], [5, 4, 0]]


def test_each_node_is_one_part(importer):
    nodes = [{"name": "twice", "mesh": 1}, {"name": "once", "mesh": 0, "translation": [0.5, 0, 0]}]
    meshes = [{"primitives": [PRIMITIVE]}, {"primitives": [PRIMITIVE, PRIMITIVE]}]
    importer.write("two.gltf", gltf(nodes, [0, 1], meshes=meshes))
    parts = importer.json("info", "two.gltf")["parts"]
    assert parts == [{"name": "twice", "triangles": 24}, {"name": "once", "triangles": 12}]
    assert importer.pairs("two.gltf", "--parts") == [("twice", "once")]


def test_mirrored_node_is_not_a_void(importer):
    nodes = [
        {"mesh": 0, "scale": [4, 4, 4]},
        {"mesh": 0, "scale": [-1, 1, 1], "translation": [2, 1, 1]},
    ]
    assert importer.json("info", importer.write("m.gltf", gltf(nodes, [0, 1])))["volume"] > 63.5


def test_degenerate_triangles_are_kept(importer):
    importer.write("d.gltf", gltf(data=cube_bytes(triangles=[(0, 0, 1), *cubes.TRIANGLES[1:]])))
    assert importer.json("info", "d.gltf")["triangles"] == 12


def test_collada_keeps_concave_faces_units_and_axes(importer):
    info = importer.json("info", importer.write("l.dae", collada(unit=0.5)))
    assert (info["triangles"], info["area"]) == (4, pytest.approx(0.75))
    assert info["bounds"] == [[0, 0, 0], [1, 1, 0]]


def test_collada_instances_and_names(importer):
    assert importer.json("info", importer.write("many.dae", doubling(5)))["triangles"] == 4 * 32
    nodes = "".join(f'<node id="id{i}" name="Plate {i}">{INSTANCE}</node>' for i in range(2))
    importer.write("two.dae", collada(nodes))
    assert importer.pairs("two.dae", "--parts") == [("Plate 0", "Plate 1")]


DEEP = [{"children": [i + 1]} for i in range(5000)] + [{"mesh": 0}]
UNBACKED = {key: value for key, value in POSITIONS.items() if key != "bufferView"}
LOOP = f'<node id="n"><instance_node url="#n"/>{INSTANCE}</node>'
BAD_FILES = {
    "empty.glb": (b"", "does not start"),
    "cut.glb": (glb()[:-20], "cut short"),
    "cut.gltf": (json.dumps(gltf())[:200], "line 1"),
    "old.gltf": (gltf(asset={"version": "1.0"}), "glTF 2"),
    "bare.gltf": (gltf([{}]), "no triangles"),
    "cycle.gltf": (gltf([{"mesh": 0, "children": [1]}, {"children": [0]}]), "contains itself"),
    "doubling.gltf": (gltf([{"children": [1, 1]}, {"mesh": 0}]), "already a child"),
    "deep.gltf": (gltf(DEEP), "nested more than 256"),
    "mesh.gltf": (gltf([{"mesh": 0}, {"mesh": -1}], [0, 1]), "nodes[1].mesh"),
    "place.gltf": (gltf([{"mesh": 0, "translation": [1, 2]}]), "nodes[0].translation"),
    "huge.gltf": (gltf([{"mesh": 0, "scale": [1e300, 1, 1]}]), "too large"),
    "index.gltf": (gltf(data=cube_bytes(triangles=[(0, 1, 99), *cubes.TRIANGLES[1:]])), "range"),
    "ragged.gltf": (gltf(accessors=[POSITIONS, INDICES | {"count": 35}]), "would be lost"),
    "nan.gltf": (gltf(data=cube_bytes([(math.nan, 0, 0), *CORNERS[1:]])), "NaN"),
    "boast.gltf": (gltf(accessors=[POSITIONS | {"count": 2 * 10**9}, INDICES]), "do not fit"),
    "unbacked.gltf": (gltf(accessors=[UNBACKED | {"count": 2 * 10**9}, INDICES]), ""),
    "shorts.gltf": (gltf(accessors=[POSITIONS | {"componentType": 5122}, INDICES]), "floats"),
    "lost.gltf": (gltf(buffers=[{"byteLength": 168, "uri": "lost.bin"}]), "lost.bin: No such"),
    "gpu.gltf": (gltf(extensionsUsed=["EXT_mesh_gpu_instancing"]), "not supported"),
    "needs.gltf": (gltf(extensionsRequired=["ACME_shapes"]), "extensionsRequired[0]: ACME_shapes"),
    "real.gltf": (gltf([{"mesh": 0, "children": [1.0]}, {"mesh": 0}]), "children[0]"),
    "root.gltf": (gltf([{"children": [1]}, {"mesh": 0}], [0, 1]), "not a root"),
    "turn.gltf": (gltf([{"mesh": 0, "rotation": [0, 0, 1, 1]}]), "unit length"),
    "empty.dae": ("", "not a COLLADA"),
    "cut.dae": (collada()[:700], "cut short"),
    "bare.dae": (collada("<node/>"), "no triangles"),
    "cycle.dae": (
        collada('<node><instance_node url="#n"/></node>', LOOP),
        'line 13: node "n" contains',
    ),
    "short.dae": (placed("<translate>5 0</translate>"), "line 14: a <translate> needs 3 numbers"),
    "word.dae": (placed("<scale>1 x 1</scale>"), "line 14: number 2 of a <scale>"),
    "axis.dae": (placed("<rotate>0 0 0 90</rotate>"), "line 14: the axis"),
    "columns.dae": (placed("<matrix>1 0 0 0 0 1 0 0 0 0 1 0 5 0 0 1</matrix>"), "last row"),
    "inches.dae": (placed('<asset><unit meter="0.0254"/></asset>'), "line 14: a unit other"),
    "few.dae": (collada().replace("4 5</p>", "4</p>"), "line 11: the faces (count 1) need 6"),
    "many.dae": (
        collada().replace("polylist", "triangles").replace("<vcount>6</vcount>", ""),
        "line 11: the faces (count 1) need 3 indices, but there are 6",
    ),
    "doubling.dae": (doubling(60), "multiply"),
    "deep.dae": (collada("<node>" * 5000 + INSTANCE + "</node>" * 5000), "nested more than 256"),
    "index.dae": (collada().replace("4 5</p>", "4 99</p>"), "index"),
    "negative.dae": (collada().replace("4 5</p>", "4 -5</p>"), "line 11: expected an index"),
    "nan.dae": (collada().replace(">2 1 0", ">nan 1 0"), "NaN"),
    "boast.dae": (collada().replace('count="18"', 'count="2000000000"'), "line 5: a float_array"),
    "overrun.dae": (collada().replace('count="6"', 'count="600"'), "line 6: an accessor"),
    "faces.dae": (collada().replace('count="1"', 'count="2000000000"'), "line 11: a list claims"),
    "none.dae": (collada().replace('count="1"', 'count="0"'), "a count of no faces"),
    "wrap.dae": (collada().replace("4 5</p>", f"4 {2**32 + 5}</p>"), "expected an index"),
    "stride.dae": (collada().replace('stride="3"', 'stride="1"'), "more params"),
    "unit.dae": (collada(unit=0), "unit"),
    "other.dae": (collada(f'<node>{INSTANCE}<instance_node url="b.dae#n"/></node>'), "other files"),
    "fan.dae": (collada().replace("polylist", "trifans"), "not supported"),
    "geometry.dae": (collada(f'<node>{INSTANCE}<instance_geometry url="#x"/></node>'), "lost"),
    "node.dae": (collada(f'<node>{INSTANCE}<instance_node url="#x"/></node>'), "lost"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_damaged_file_is_refused_by_name(importer, name):
    content, cause = BAD_FILES[name]
    message = importer.error("info", importer.write(name, content))
    assert message.startswith(f"carom: {name}: ")
    assert cause in message


def real_files():
    if not os.environ.get("CAROM_TEST_DATA"):
        return []
    folder = Path(os.environ["CAROM_TEST_DATA"]).resolve() / "formats"
    return [
        pytest.param(folder / name, facts, id=name)
        for name, facts in json.loads((folder / "expected.json").read_text())["files"].items()
        if name.startswith(("gltf/", "collada/"))
    ]


@pytest.mark.parametrize(("path", "facts"), real_files())
def test_files_from_real_exporters(importer, path, facts):
    info = importer.json("info", path)
    reach = max(abs(coordinate) for corner in facts["bounds"] for coordinate in corner)
    assert info["triangles"] == facts["triangles"]
    assert info["area"] == pytest.approx(facts["area"], rel=1e-5)
    assert info["bounds"] == [pytest.approx(row, abs=1e-5 * reach) for row in facts["bounds"]]
