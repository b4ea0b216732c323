"""glTF: sound files give the right triangles, and damaged ones a refusal."""

import json
import math

import numpy as np
import pytest
from geometry import CORNERS, CUBE, FACES, matrix, moved, placed
from writers import Gltf, compressed

TURN = [0.1, 0.7, -0.5, 0.5]
FAR = 4500000.237


def test_each_container(front):
    front.write("sub/my cube.bin", CORNERS.astype("<f4").tobytes() + b"more")
    for uri in ["my%20cube.bin", "my cube.bin", "..\\sub\\my cube.bin"]:
        front.expect("sub/a.gltf", Gltf().changed("buffers", 0, "uri", to=uri), CUBE)
    front.expect("b.GLB", Gltf().glb(), CUBE)
    front.expect("unaligned.glb", Gltf().glb(excess=1), CUBE)
    front.expect("binary.gltf", Gltf().glb(), CUBE)


@pytest.mark.parametrize(
    ("node", "by"),
    [
        ({"translation": [FAR, 0, 0]}, matrix([FAR, 0, 0])),
        ({"rotation": [0, 0, 0.707, 0.707]}, matrix(turn=[0, 0, 1, 1])),
        ({"rotation": TURN, "scale": [0.1, 2, -3]}, matrix(turn=TURN, scale=[0.1, 2, -3])),
        ({"matrix": matrix([1, 2, 3], TURN).T.ravel().tolist()}, matrix([1, 2, 3], TURN)),
    ],
)
def test_transforms_are_composed_in_doubles(front, node, by):
    nodes = [{"translation": [0.25, 0, 0], "scale": [1, 2, 1], "children": [1]}, {"mesh": 0} | node]
    whole = matrix([0.25, 0, 0], scale=[1, 2, 1]) @ by
    front.expect("a.gltf", Gltf(nodes), placed(CUBE, whole), tolerance=1e-15)


def test_each_node_is_one_part(front):
    file = Gltf([{"name": "twice", "mesh": 1}, {"mesh": 0, "translation": [3, 0, 0]}], [0, 1])
    file.add("meshes", {"primitives": [file.primitive] * 2})
    front.expect("a.gltf", file, [*CUBE, *CUBE, *CUBE + [3, 0, 0]], ["twice", "nodes[1]"])


def test_only_what_is_shown_is_read(front):
    hidden = {"KHR_node_visibility": {"visible": False}}
    nodes = [{"mesh": 9}, {"mesh": 0}, {"mesh": 0, "children": [3], "extensions": hidden}]
    scenes = [{"nodes": [0]}, {"nodes": [1, 2]}]
    front.expect("a.gltf", Gltf([*nodes, {"mesh": 0}], scenes=scenes, scene=1), CUBE)


def test_a_library_has_no_scene(front):
    front.expect("nodes.gltf", Gltf([{"mesh": 0, "scale": [2] * 3}], scenes=[]), 2 * CUBE)
    front.expect("meshes.gltf", Gltf(scenes=[]).changed("nodes", to=None), CUBE)


@pytest.mark.parametrize("indexed", [False, True])
@pytest.mark.parametrize(
    ("mode", "faces"),
    [
        (4, [(0, 1, 2), (3, 4, 5)]),
        (5, [(0, 1, 2), (1, 3, 2), (2, 3, 4), (3, 5, 4)]),
        (6, [(0, 1, 2), (0, 2, 3), (0, 3, 4), (0, 4, 5)]),
    ],
)
def test_strips_and_fans(front, random, indexed, mode, faces):
    points = random.random((6, 3)).astype("f4")
    order = random.permutation(6) if indexed else np.arange(6)
    file = Gltf(vertices=points, faces=order)
    file.primitive["mode"] = mode
    if not indexed:
        del file.primitive["indices"]
    file["meshes"][0]["primitives"] += [file.primitive | {"mode": lines} for lines in range(4)]
    front.expect("a.gltf", file, points[order[faces]])


def test_degenerate_triangles_are_kept(front):
    faces = [(0, 0, 1), *FACES[1:]]
    front.expect("a.gltf", Gltf(faces=faces), CORNERS[faces])


@pytest.mark.parametrize("kind", ["i1", "u1", "i2", "u2"])
@pytest.mark.parametrize("normalized", [False, True])
def test_quantised_positions(front, kind, normalized):
    limits = np.iinfo(kind)
    steps = np.where(CORNERS > 0, limits.max, limits.min)
    file = Gltf(extensionsRequired=["KHR_mesh_quantization"])
    rows = np.c_[steps, [77] * 8]
    file.primitive["attributes"]["POSITION"] = file.accessor(
        rows, kind, type="VEC3", normalized=normalized
    )
    file["bufferViews"][-1]["byteStride"] = limits.bits // 2
    points = np.maximum(steps / limits.max, -1) if normalized else steps
    front.expect("a.gltf", file, points[FACES])


@pytest.mark.parametrize("backed", [False, True])
def test_sparse_positions_over_interleaved_data(front, backed):
    file = Gltf()
    view = file.view(np.c_[CORNERS + 9, CORNERS].astype("<f4").tobytes(), byteStride=24)
    points = CORNERS * backed
    points[[1, 6, 7]] = values = [[0, 0, 2], [3, 1, 0], [1, 4, 1]]
    file["accessors"][0] |= {"bufferView": view, "byteOffset": 12}
    file["accessors"][0]["sparse"] = file.sparse([1, 6, 7], values)
    if not backed:
        del file["accessors"][0]["bufferView"]
    front.expect("a.gltf", file, points[FACES])


def test_sparse_indices(front):
    file = Gltf()
    file["accessors"][1]["sparse"] = file.sparse([2], [7], "u2")
    front.expect("a.gltf", file, CORNERS[[(0, 1, 7), *FACES[1:]]])


def test_small_meshes_share_a_large_accessor(front, random):
    points = random.random((200, 3)).astype("f4")
    faces = random.permutation(200)[:60].reshape(-1, 2, 3)
    file = Gltf([{"mesh": i} for i in range(10)], range(10), points)
    file["meshes"] = [
        {"primitives": [file.primitive | {"indices": file.accessor(own.ravel(), "u1")}]}
        for own in faces
    ]
    rows = sorted(faces[:, 0, 0].tolist())
    points[rows] += 2
    file["accessors"][0]["sparse"] = file.sparse(rows, points[rows])
    front.expect("a.gltf", file, points[faces.reshape(-1, 3)])


def morphed():
    """The first target doubles the cube, and the second lifts one corner."""
    file = Gltf([{"mesh": 0, "weights": []}, {"mesh": 0}, {"mesh": 0, "weights": [2, 0]}], range(3))
    lift = file.accessor(CORNERS, sparse=file.sparse([7], [0, 0, 4]))
    del file["accessors"][lift]["bufferView"]
    file.primitive["targets"] = [{"POSITION": 0}, {"POSITION": lift, "NORMAL": 99}]
    return file.changed("meshes", 0, "weights", to=[0.5, 0.25])


def test_morph_weights_of_the_mesh_and_of_the_node(front):
    points = 1.5 * CORNERS
    points[7, 2] += 1
    front.expect("a.gltf", morphed(), [*CUBE, *points[FACES], *3 * CUBE])


def skinned(shares, scale=1):
    """Two joints, in two sets. Also gives the corners as they are shown."""
    nodes = [
        {"mesh": 0, "skin": 0, "translation": [50, 0, 0]},
        {"translation": [1, 2, 3], "scale": [scale, 1, 1], "children": [2]},
        {"rotation": TURN},
    ]
    file = Gltf(nodes, [0, 1])
    binds = [matrix([0, -1, 0]), matrix([0.5, 0, 0], scale=2)]
    file["skins"] = [{"joints": [2, 1], "inverseBindMatrices": file.accessor([b.T for b in binds])}]
    for i in range(2):
        file.primitive["attributes"] |= {
            f"JOINTS_{i}": file.accessor([[99, i, 0, 0]] * 8, "u1"),
            f"WEIGHTS_{i}": file.accessor(np.outer(shares[i], [0, 1, 0, 0]), "u1", normalized=True),
        }
    hip = matrix([1, 2, 3], scale=[scale, 1, 1])
    joints = [hip @ matrix(turn=TURN) @ binds[0], hip @ binds[1]]
    weights = np.divide(shares, np.sum(shares, axis=0))
    return file, sum(weights[i, :, None] * moved(CORNERS, joints[i]) for i in range(2))


@pytest.mark.parametrize("scale", [2, -2])
def test_a_skin_follows_its_joints_and_not_its_node(front, random, scale):
    file, points = skinned(random.integers(1, 255, (2, 8)), scale)
    front.expect("a.gltf", file, points[FACES[:, :: np.sign(scale)]])


def test_morphs_come_before_the_skin(front):
    file = Gltf([{"mesh": 0, "skin": 0, "weights": [1]}, {"translation": [5, 0, 0]}])
    file["skins"] = [{"joints": [1]}]
    file.primitive["targets"] = [{"POSITION": 0}]
    file.primitive["attributes"] |= {
        "JOINTS_0": file.accessor(np.zeros((8, 4)), "u2"),
        "WEIGHTS_0": file.accessor(np.full((8, 4), 0.25)),
    }
    front.expect("a.gltf", file, 2 * CUBE + [5, 0, 0])


def instanced():
    file = Gltf([{"mesh": 0, "scale": [1, 2, 3], "children": [1]}, {"mesh": 0}])
    attributes = {
        "TRANSLATION": file.accessor([[4, 0, 0], [0, 8, 0]]),
        "ROTATION": file.accessor([[0, 0, 0, 32767], [0, 23170, 0, 23170]], "i2", normalized=True),
        "SCALE": file.accessor([[-1, 1, 1], [1, 2, 1]]),
    }
    file["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    return file


def test_gpu_instances_lie_within_their_node_and_leave_its_children(front):
    rows = [matrix([4, 0, 0], scale=[-1, 1, 1]), matrix([0, 8, 0], [0, 1, 0, 1], [1, 2, 1])]
    triangles = placed(CUBE, *(matrix(scale=[1, 2, 3]) @ row for row in [*rows, matrix()]))
    front.expect("a.gltf", instanced(), triangles)


def with_meshopt(corners="corners", faces="triangles", name="EXT_meshopt_compression", **keys):
    file = Gltf()
    rows = {"mode": "ATTRIBUTES", "count": 8, "byteStride": 12} | keys
    file.with_meshopt(0, compressed(f"{corners}.meshopt"), name, **rows)
    rows = {"mode": faces.upper(), "count": 36, "byteStride": 2}
    return file.with_meshopt(1, compressed(f"{faces}.meshopt"), name, **rows)


def test_meshopt(front):
    front.expect("a.gltf", with_meshopt(), CUBE)
    front.expect("a.gltf", with_meshopt(name="KHR_meshopt_compression"), CUBE)
    front.expect("a.gltf", with_meshopt("exponential", "indices", filter="EXPONENTIAL"), CUBE)


def test_draco(front):
    front.expect("a.gltf", Gltf().with_draco(compressed("cube.drc")), CUBE, tolerance=1e-6)


def test_draco_with_more_vertices_than_16_bits_can_count(front):
    file = Gltf().with_draco(compressed("grid.drc"), 257**2, 6 * 256**2)
    square = np.array([[[0, 0, 0], [1, 0, 0], [1, 1, 0]], [[0, 0, 0], [1, 1, 0], [0, 1, 0]]])
    shifts = np.indices((256, 256, 1)).reshape(3, -1).T
    front.expect("a.gltf", file, (shifts[:, None, None] + square).reshape(-1, 3, 3))


@pytest.mark.parametrize(
    "extra",
    [
        '"extras": [18446744073709551615, 1e999, NaN, -Infinity, "\\u0000\\ud800"]',
        '"extras": {"a": 1, "a": 2, "\\u0000": 3}',
        '"images": [{"uri": "lost.png"}], "materials": 7, "animations": [{"samplers": null}]',
        '"extensionsRequired": ["KHR_materials_unlit", "EXT_texture_webp", "KHR_technique_webgl"]',
        '"extensionsUsed": ["ACME_unknown"], "copyright": "\xa9 in Latin-1"',
    ],
)
def test_what_is_not_geometry_does_no_harm(front, extra):
    rig = [{"rotation": [0, 0, 0, 0], "children": [2]}, {"camera": 5, "matrix": []}]
    file = Gltf([{"mesh": 0, "name": 5}, *rig], [0, 1]).changed("accessors", 0, "count", to=8.0)
    file.primitive["attributes"] |= {"NORMAL": 99, "COLOR_0": file.accessor(CORNERS * math.nan)}
    file.add("buffers", {"byteLength": 9, "uri": "lost.bin"})
    front.expect("a.gltf", f"{json.dumps(file)[:-1]}, {extra}}}".encode("latin-1"), CUBE)


def with_sparse(rows):
    file = Gltf()
    return file.changed("accessors", 0, "sparse", to=file.sparse(rows, [[0, 0, 0]] * len(rows)))


DRACO = ("meshes", 0, "primitives", 0, "extensions", "KHR_draco_mesh_compression")
BAD_FILES = {
    "empty.glb": (b"", "empty"),
    "old.glb": (b"glTF\1\0\0\0" + b"\xff" * 20, "version 1"),
    "old.gltf": (Gltf(asset={"version": "1.0"}), "glTF 2"),
    "other.gltf": ({"bodies": []}, "not a glTF"),
    "word.gltf": ('{"asset": {}, "extras": nan}', "line 1"),
    "page.gltf": ("<!DOCTYPE html>", "web page"),
    "bare.gltf": (Gltf([{}]), "no triangles"),
    "cycle.gltf": (Gltf([{"mesh": 0, "children": [1]}, {"children": [0]}]), "contains itself"),
    "doubling.gltf": (Gltf([{"children": [1, 1]}, {"mesh": 0}]), "already a child"),
    "root.gltf": (Gltf([{"children": [1]}, {"mesh": 0}], [0, 1]), "not a root"),
    "mesh.gltf": (Gltf([{"mesh": 0}, {"mesh": -1}], [0, 1]), "nodes[1].mesh"),
    "place.gltf": (Gltf([{"mesh": 0, "translation": [1, 2]}]), "nodes[0].translation"),
    "nowhere.gltf": (Gltf([{"mesh": 0, "translation": [1, 2, math.nan]}]), "translation[2]"),
    "turn.gltf": (Gltf([{"mesh": 0, "rotation": [0, 0, 1, 1]}]), "unit length"),
    "huge.gltf": (Gltf([{"mesh": 0, "scale": [1e300, 1, 1]}]), "too large"),
    "index.gltf": (Gltf(faces=[(0, 1, 99)]), "out of range"),
    "ragged.gltf": (Gltf(faces=range(7)), "whole triangles"),
    "nan.gltf": (Gltf(vertices=[(math.nan, 0, 0), *CORNERS[1:]]), "NaN"),
    "boast.gltf": (Gltf().changed("accessors", 0, "count", to=2 * 10**9), "do not fit"),
    "view.gltf": (Gltf().changed("bufferViews", 0, "byteOffset", to=4), "do not fit"),
    "stride.gltf": (Gltf().changed("bufferViews", 0, "byteStride", to=8), "8 apart"),
    "buffer.gltf": (Gltf().changed("buffers", 0, "byteLength", to=99), "cut short"),
    "lost.gltf": (Gltf().changed("buffers", 0, "uri", to="lost.bin"), "lost.bin: No such"),
    "base64.gltf": (Gltf().changed("buffers", 0, "uri", to="data:;base64,A*"), "base64"),
    "needs.gltf": (Gltf(extensionsRequired=["ACME_shapes"]), "extensionsRequired[0]: ACME_shapes"),
    "sparse.gltf": (with_sparse([8]), "index 8 is out of range"),
    "joint.gltf": (skinned(np.ones((2, 8)))[0].changed("skins", 0, "joints", to=[1]), "joint 1"),
    "target.gltf": (morphed().changed("accessors", 2, "count", to=7), "out of range"),
    "rows.gltf": (instanced().changed("accessors", 4, "count", to=1), "1 rows for 2 instances"),
    "meshopt.gltf": (with_meshopt("indices"), "damaged"),
    "filter.gltf": (with_meshopt(filter="QUATERNION"), "cannot be decoded"),
    "draco.gltf": (Gltf().with_draco(compressed("cube.drc")[:50]), "damaged"),
    "unplaced.gltf": (
        Gltf().with_draco(compressed("cube.drc")).changed(*DRACO, "attributes", to={}),
        "no POSITION",
    ),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_damaged_file_is_refused_by_name(front, name):
    front.refuse(name, *BAD_FILES[name])
