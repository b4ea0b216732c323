import copy
import pickle
import struct
import zlib

import numpy as np
import pytest
import trimesh
from samples import (
    BALL,
    CUBE,
    RING,
    TORUS,
    assert_same_bits,
    one_of_each,
    random_poses,
    sensed_worlds,
)

import carom


class Labelled(carom.Sphere):
    pass


STAND_INS = [
    carom.Swept.through([[0, 0, 0, 0.1], [1, 0, 0, 0.3], [1, 1, 0, 0]]),
    carom.Revolved([[0, 0.5], [1, 0.2], [1, 0.4], [2, 0]]),
    carom.LevelSet.from_mesh(RING, 16),
    carom.LevelSet.from_mesh(carom.Cone(0.1, 1), 40, band=3),
    carom.SphereTree.from_mesh(RING, 9),
    *sensed_worlds(),
]


@pytest.mark.parametrize("shape", [*one_of_each(), *STAND_INS, carom.Compound(STAND_INS)], ids=repr)
def test_a_shape_is_the_same_after_a_pickle_or_a_file(shape, random, tmp_path):
    poses = random_poses(random, 20)
    expected = carom.distance(shape, None, CUBE, poses)
    shape.save(tmp_path / "part.carom")
    twins = [pickle.loads(pickle.dumps(shape, protocol)) for protocol in (0, 2, 5)]
    twins += [load(tmp_path / "part.carom") for load in (carom.Shape.load, type(shape).load)]
    for twin in (*twins, copy.deepcopy(shape)):
        assert (type(twin), repr(twin)) == (type(shape), repr(shape))
        assert_same_bits(carom.distance(twin, None, CUBE, poses), expected)


def test_a_subclass_pickles_with_its_attributes():
    shape = Labelled(2)
    shape.label = "wheel"
    twin = pickle.loads(pickle.dumps(shape))
    assert (type(twin), twin.label, twin.radius) == (Labelled, "wheel", 2)


def saved(*records, version=2):
    """Follows the manual, and shares nothing with the library's writer."""
    body = b"".join(struct.pack("<IQ", kind, len(data)) + data for kind, data in records)
    whole = b"\x89CAROM\r\n" + struct.pack("<IIQ", version, len(records), 28 + len(body)) + body
    return whole + struct.pack("<I", zlib.crc32(whole))


@pytest.mark.parametrize("flaw", ["none", "hole", "two sides and a hole", "stray triangle"])
def test_a_mesh_of_format_version_1_is_a_solid_only_if_all_of_it_is_closed(flaw):
    ball = trimesh.creation.icosphere(1).triangles
    corners = {
        "none": ball,
        "hole": ball[1:],
        "two sides and a hole": np.vstack([ball[1:], ball[1:, ::-1]]),
        "stray triangle": np.vstack([ball, ball[:1] + 5]),
    }[flaw].reshape(-1, 3)
    indices = np.arange(len(corners), dtype="<u4")
    record = struct.pack("<II", 0, len(corners)) + corners.astype("<f8").tobytes()
    record += struct.pack("<I", len(corners) // 3) + indices.tobytes()
    old = carom.Shape.from_bytes(saved((9, record), version=1))
    assert carom.Mesh(corners, indices.reshape(-1, 3)).solid
    for shape in old, carom.Shape.from_bytes(old.to_bytes()):
        assert (shape.signed_distance([0, 0, 0]).distance < 0) == (flaw == "none")


def test_the_format_is_the_documented_one():
    corners = [0, 0, 0, 1, 0, 0, 0, 1, 0]
    pose = [1, 2, 3, 1, 0, 0, 0]
    data = saved(
        (3, struct.pack("<2d", 0.25, 2)),
        (9, struct.pack("<IdI9dI3I", 0, 1e-4, 3, *corners, 1, 0, 1, 2)),
        (10, struct.pack("<II7dI7d", 2, 0, *pose, 1, *pose)),
    )
    shape = carom.Shape.from_bytes(data)
    (capsule, at), (mesh, _) = shape.parts
    assert (capsule.radius, capsule.length, at.tolist(), mesh.area) == (0.25, 2, pose, 0.5)
    assert shape.to_bytes() == data


def test_a_bad_saved_shape_is_explained(tmp_path):
    path, sphere = tmp_path / "part.carom", (1, struct.pack("<d", 1))
    with pytest.raises(FileNotFoundError, match=r"part\.carom"):
        carom.Shape.load(path)
    for data, words in [
        (saved(sphere, version=99), "newer"),
        (saved(sphere)[:-1], "cut short"),
        (saved(sphere).replace(b"\xf0", b"\xf1"), "checksum"),
        (saved((1, struct.pack("<d", -1))), "radius"),
        (b"solid cube", "not a shape that carom saved"),
        (saved(sphere), "a Sphere, and not a Box"),
    ]:
        path.write_bytes(data)
        with pytest.raises(ValueError, match=rf"part\.carom.*{words}"):
            carom.Box.load(path)
    with pytest.raises(ValueError, match=r"must end in \.carom"):
        BALL.save(tmp_path / "part.stl")


def test_a_mesh_comes_from_arrays_objects_and_files(tmp_path):
    meshes = [
        carom.Mesh(TORUS.vertices, TORUS.faces),
        carom.Mesh(trimesh.Scene(TORUS)),
        carom.Mesh(RING),
    ]
    for ending in ("obj", "stl", "ply", "off"):
        path = tmp_path / f"rïng.{ending}"
        TORUS.export(path)
        meshes += [
            carom.Mesh.load(path),
            carom.Mesh(carom.read_mesh(path.name, data=path.read_bytes())),
        ]
    for mesh in meshes:
        assert mesh.solid
        assert mesh.closed
        np.testing.assert_allclose(mesh.vertices[mesh.triangles], TORUS.triangles, atol=1e-6)
    assert carom.Mesh.load(path, scale=2).volume == pytest.approx(8 * TORUS.volume)
    assert carom.Convex.load(path).volume == pytest.approx(TORUS.convex_hull.volume)
    assert not carom.collide(carom.Mesh(TORUS, solid=False), None, carom.Sphere(0.1), [1, 0, 0])
    assert carom.collide(RING, None, carom.Sphere(0.1), [1, 0, 0])


def test_properties_agree_with_trimesh():
    mass = RING.mass_properties(density=3)
    assert (mass.mass, RING.area) == pytest.approx((3 * TORUS.volume, TORUS.area))
    np.testing.assert_allclose(mass.inertia, 3 * TORUS.moment_inertia, atol=1e-12)
    np.testing.assert_array_equal(RING.bounds, TORUS.bounds)
    assert len(RING.self_intersections()) == RING.shells.max() == 0
    boxes = RING.fit_boxes(4)
    assert len(boxes.parts) <= 4
    assert boxes.signed_distance(TORUS.vertices).distance.max() <= 1e-12

    hull = carom.Convex(trimesh.creation.box())
    for face, normal in zip(hull.faces, hull.normals, strict=True):
        assert (hull.vertices[face] @ normal).tolist() == [0.5] * 4


TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: carom.Sphere(-1), ValueError, "radius"),
        (lambda: carom.Sphere("1"), TypeError, "radius"),
        (lambda: carom.Sphere(10**400), ValueError, "too large"),
        (lambda: carom.Box([1, 2]), ValueError, "three numbers"),
        (lambda: carom.Capsule(1, np.nan), ValueError, "length"),
        (lambda: carom.Convex([]), ValueError, "point"),
        (lambda: carom.Mesh(TRIANGLE, [[0, 1, 3]]), ValueError, "vertex 3"),
        (lambda: carom.Mesh(TRIANGLE, [[0, 1, -1]]), ValueError, "vertex"),
        (lambda: carom.Mesh(TRIANGLE, [[0, 1, 2**32 + 2]]), ValueError, "vertex"),
        (lambda: carom.Mesh(TRIANGLE, [[0, 1, 1.5]]), ValueError, "whole"),
        (lambda: carom.Mesh(TRIANGLE, [[0, 1, 2, 0]]), ValueError, r"\(n, 3\)"),
        (lambda: carom.Mesh(np.full((3, 3), np.nan), [[0, 1, 2]]), ValueError, "finite"),
        (lambda: carom.Mesh("part.stl"), TypeError, r"Mesh\.load"),
        (lambda: carom.Compound([(TORUS, None)]), TypeError, r"carom\.Mesh\(\)"),
        (lambda: carom.collide(TORUS, None, BALL, None), TypeError, r"carom\.Mesh\(\)"),
    ],
)
def test_bad_input_is_explained(make, error, words):
    with pytest.raises(error, match=words):
        make()


def test_a_hull_becomes_a_mesh():
    hull = carom.Convex(TORUS)
    mesh = carom.Mesh(hull)
    assert (mesh.closed, mesh.volume) == (True, pytest.approx(hull.volume))
    square = carom.Mesh(carom.Convex([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]))
    assert (square.solid, square.area) == (False, 1)
    with pytest.raises(ValueError, match="no faces"):
        carom.Mesh(carom.Convex([[0, 0, 0], [1, 0, 0]]))


def test_a_mesh_of_a_mesh_keeps_its_filling():
    hollow = carom.Mesh(TORUS, solid=False)
    assert not carom.Mesh(hollow, scale=2).solid
    assert carom.Mesh(hollow, solid=True).solid
    assert carom.Mesh(carom.Mesh(TORUS.vertices, TORUS.faces[9:], solid=True)).solid


def test_a_mesh_saves_alike_once_its_unused_vertices_are_gone():
    corners = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [0.1, 0, 0]]
    saved = carom.Mesh(corners, [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]).to_bytes()
    assert carom.Mesh.from_bytes(saved).to_bytes() == saved
