"""Swept and revolved shapes, level sets and sphere trees in scenes, against closed forms."""

import math
import struct

import cubes
import pytest
from cubes import body, compound, mesh

ROD = [[x, 0, 0, 0.25] for x in (0, 1, 2, 3)]
SWEPT = {"type": "swept", "control_points": ROD}
REVOLVED = {"type": "revolved", "profile": [[-1, 0.5], [0, 1], [1, 0.5]]}
LEVEL_SET = {"type": "levelset", "of": mesh(), "resolution": 16}
SPHERE_TREE = {"type": "spheretree", "spheres": [[0, 0, 0, 1], [1, 0, 0, 0.5]]}
CLOUD = {"type": "pointcloud", "points": [[0, 0, 0], [1, 0, 0]], "radius": 0.75}
VOXELS = {"type": "voxels", "cells": [[-1, 0, 0], [0, 0, 0], [1, 1, 0]], "cell": 0.75}
TERRAIN = {"type": "heightfield", "heights": [[0, 1], [1, 0], [0, 0]], "cell": 0.75}
CELL = 1 / 16
# Each shape, how far it reaches along x, and its error.
REACHES = {
    "swept": (SWEPT, 3.25, 1e-5),
    "through": ({"type": "swept", "through": ROD[::3]}, 3.25, 1e-5),
    "revolved": (REVOLVED, 1, 1e-5),
    "levelset": (LEVEL_SET, 1, CELL),
    "band": (LEVEL_SET | {"band": 3}, 1, CELL),
    "thick": (LEVEL_SET | {"thickness": 1}, 1.5, 2 * CELL),
    "spheres": (SPHERE_TREE, 1.5, 1e-8),
    "cloud": (CLOUD, 1.75, 1e-8),
    "voxels": (VOXELS, 1.5, 1e-8),
    "terrain": (TERRAIN, 1.5, 1e-8),
}


def against_wall(carom, shape, *words, **keys):
    """The pair of a shape and a wall that starts at x = 10."""
    wall = body("wall", 11, shape={"type": "box", "size": [2, 20, 20]})
    return carom.json("distance", carom.scene(body("a", shape=shape), wall, **keys), *words)


@pytest.mark.parametrize("name", REACHES)
def test_reach_alone_and_in_a_compound(carom, name):
    shape, reach, error = REACHES[name]
    for whole, gap in [(shape, 10 - reach), (compound(mesh(), shape, step=2), 8 - reach)]:
        pair = against_wall(carom, whole, "--parts")
        assert pair["lower"] - 1e-12 <= gap <= pair["upper"] + 1e-12
        assert pair["upper"] - pair["lower"] <= 2.01 * error


@pytest.mark.parametrize("name", REACHES)
def test_duplicate_fails_a_negative_clearance(carom, name):
    shape = REACHES[name][0]
    scene = carom.scene(body("a", shape=shape), body("b", shape=shape))
    assert carom.pairs(scene, "--clearance", -0.2, "--self") == [("a", "b")]


def test_swept_pair_gives_its_parameters(carom):
    crossing = {"type": "swept", "control_points": [[0.75, y - 2, 1, 0.1] for y in range(4)]}
    scene = carom.scene(body("a", shape=SWEPT), body("b", shape=crossing))
    pair = carom.json("distance", scene)
    assert pair["distance"] == pytest.approx(0.65, abs=1e-5)
    assert (pair["u"], pair["v"]) == pytest.approx((1 / 4, 2 / 3), abs=1e-3)
    assert ", parameter 0.2" in carom.run("distance", scene).stdout
    assert "a and 1 more: --self does not look" in carom.run("check", scene, "--self").stderr
    assert against_wall(carom, SWEPT)["v"] is against_wall(carom, REVOLVED)["u"] is None


def test_revolved_shape_stands_on_its_flat_end(carom):
    floor = body("floor", shape={"type": "halfspace"}, position=[0, 0, -1])
    scene = carom.scene(floor, body("pin", shape=REVOLVED))
    assert carom.json("check", scene, status=1)["pairs"][0]["touches"]
    carom.run("check", scene, "--clearance", -0.001)


def test_source_may_be_a_name_or_a_path_and_stays_whole(carom):
    carom.write("two.obj", cubes.obj() + cubes.obj(at=(2, 0, 0)))
    for of in ["two.obj", "named"]:
        shape = {"type": "levelset", "of": of, "band": 3}
        pair = against_wall(carom, shape, "--parts", shapes={"named": "two.obj"})
        assert pair["a"] == "a"
        assert (pair["lower"], pair["upper"]) == pytest.approx((7 - 3 / 128, 7 + 3 / 128), abs=1e-3)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({}, ["--count", 64]),
        ({"count": 3}, ["--count", 3]),
        ({"overshoot": 0.3}, ["--overshoot", 0.3]),
    ],
)
def test_sphere_tree_is_the_one_that_the_command_fits(carom, keys, words):
    carom.write("cube.obj", cubes.obj())
    report = carom.json("spheres", "cube.obj", *words, "-o", "cube.tree")
    carom.write("cube.json", report)
    gap = 10 - max(x + radius for x, _, _, radius in report["spheres"])
    for source in [{"of": "cube.obj", **keys}, {"file": "cube.tree"}, {"file": "cube.json"}]:
        assert against_wall(carom, {"type": "spheretree", **source})["distance"] == pytest.approx(
            gap
        )


def test_file_must_hold_the_type(carom):
    carom.write("cube.obj", cubes.obj())
    carom.run("levelset", "cube.obj", "--resolution", 16, "-o", "field")
    carom.run("spheres", "cube.obj", "--count", 1, "-o", "tree.carom")
    assert against_wall(carom, {"type": "levelset", "file": "field"}) == against_wall(
        carom, LEVEL_SET
    )
    carom.write("flat.json", {"spheres": [[0, 0, 0]]})
    for kind, file, message in [
        ("spheretree", "field", "expected a saved sphere tree, but found a saved level set"),
        ("levelset", "tree.carom", "expected a saved level set, but found a saved sphere tree"),
        ("levelset", "cube.obj", "this is not a saved level set; to make one of a mesh, use"),
        ("spheretree", "cube.obj", "this is not a saved sphere tree"),
        ("spheretree", "flat.json", "spheres[0]: expected 4 numbers"),
        ("levelset", "absent", "No such file"),
    ]:
        scene = carom.scene(body("a", shape={"type": kind, "file": file}))
        assert f"bodies[0].shape.file: {file}: {message}" in carom.error("check", scene)


def test_gap_within_the_error_of_a_level_set_is_in_doubt(carom):
    scene = carom.scene(body("a", shape=LEVEL_SET), body("b", 1 + CELL / 2))
    (pair,) = carom.json("check", scene, status=1)["pairs"]
    assert pair["collides"]
    assert pair["distance"] > 0
    assert not pair["touches"]
    text = carom.run("check", scene, status=1).stdout
    assert all(words in text for words in ["may collide", "level set's error", "(1 in doubt)"])
    assert "(the bodies may collide)" in carom.run("distance", scene).stdout


@pytest.mark.parametrize("shape", [LEVEL_SET, compound(LEVEL_SET)], ids=["alone", "compound"])
def test_negative_clearance_must_cover_the_error(carom, shape):
    scene = carom.scene(body("a", shape=shape), body("b", 1))
    carom.run("check", scene, "--clearance", -CELL / 2, status=1)
    assert "worst allowed" in carom.run("check", scene, "--clearance", -2 * CELL).stdout
    scene = carom.scene(body("a", shape=shape), body("b", 0.7))
    assert "overlaps" in carom.run("check", scene, "--clearance", -2 * CELL, status=1).stdout


def tree(**keys):
    return {"type": "spheretree", "of": "cube.obj", **keys}


OPEN = mesh(triangles=cubes.TRIANGLES[2:])
MISTAKES = [
    (LEVEL_SET | {"resolution": 0}, ".resolution: expected a whole number from 1 to 4096"),
    (LEVEL_SET | {"resolution": 16.5}, ".resolution: expected a whole number"),
    (LEVEL_SET | {"resolution": 2**32 + 16}, ".resolution: expected a whole number"),
    (LEVEL_SET | {"band": -1}, ".band: expected a whole number"),
    (LEVEL_SET | {"thickness": -1}, ".thickness: expected at least 0"),
    (LEVEL_SET | {"file": "a.carom"}, ': a level set needs either "file" or "of"'),
    (LEVEL_SET | {"of": {"type": "halfspace"}}, ".of: a half-space is infinite"),
    (LEVEL_SET | {"of": "bad"}, '.of: the shape "bad" is defined in terms of itself'),
    ({"type": "levelset", "file": "a", "band": 3}, ': the key "band" applies only with "of"'),
    (tree(count=0), ".count: expected a whole number from 1 to 4096"),
    (tree(count=1e30), ".count: expected a whole number"),
    (tree(overshoot=0), ".overshoot: expected more than 0"),
    (tree(spheres=ROD), ": a sphere tree needs one of"),
    (SPHERE_TREE | {"spheres": []}, ".spheres: a sphere tree needs 1 to"),
    (SPHERE_TREE | {"spheres": [[0, 0, 0, -1]]}, ".spheres[0][3]: expected at least 0"),
    (SPHERE_TREE | {"spheres": [[0, 1e99, 0, 1]]}, ".spheres[0][1]: 1e+99 is beyond"),
    (SPHERE_TREE | {"count": 1}, ': the key "count" applies only'),
    ({"type": "swept"}, ": a swept shape needs either"),
    (SWEPT | {"control_points": ROD[:3]}, ".control_points: there are 3 control points"),
    ({"type": "swept", "through": [[0, 0, 0, 1e60]]}, ".through[0][3]: expected at most"),
    (REVOLVED | {"profile": [[0, 1], [1, -1]]}, ".profile[1][1]: expected at least 0"),
    (REVOLVED | {"profile": [[1, 1], [0, 1]]}, ".profile: row 1 of the profile is lower"),
    ({"type": "revolved"}, ".profile: is missing"),
    (CLOUD | {"file": "a.ply"}, ': a point cloud needs either "points" or "file"'),
    (CLOUD | {"radius": -1}, ".radius: expected at least 0"),
    (CLOUD | {"points": []}, ": the point cloud is empty"),
    (VOXELS | {"cells": [[0, 0.5, 0]]}, ": row 0 of the cells has the index 0.5"),
    (TERRAIN | {"heights": [[0, 1], [0]]}, ".heights[1]: expected 2 numbers, but found 1"),
    (TERRAIN | {"bottom": 5}, ": the bottom is 5"),
]


@pytest.mark.parametrize(("shape", "message"), MISTAKES)
def test_mistake_is_found_even_in_an_unused_shape(carom, shape, message):
    scene = carom.scene(body("a"), body("b"), shapes={"bad": shape})
    assert f"scene.json: shapes.bad{message}" in carom.error("check", scene)


PLY = "ply\nformat {} 1.0\nelement vertex 3\n{}end_header\n".format
XYZ = "".join(f"property float {axis}\n" for axis in "xyz")
SCANS = {
    "text.ply": (PLY("ascii", XYZ) + "0 0 0\nnan nan nan\n2 0 0\n").encode(),
    "binary.ply": PLY("binary_little_endian", XYZ).encode()
    + struct.pack("<9f", 0, 0, 0, 9, float("inf"), float("nan"), 2, 0, 0),
    "points.obj": b"v 0 0 0\nv 9 -nan 0\nv 2 0 0\n",
    "mesh.off": b"OFF\n3 1 0\n0 0 0\n0 1 0\n2 0 0\n3 0 1 2\n",
}


@pytest.mark.parametrize("name", SCANS)
def test_cloud_takes_the_points_of_a_file(carom, tmp_path, name):
    (tmp_path / name).write_bytes(SCANS[name])
    cloud = {"type": "pointcloud", "file": str(tmp_path / name), "radius": 0.5}
    assert against_wall(carom, cloud)["distance"] == pytest.approx(7.5)


def test_body_in_a_dense_scan_goes_through_it(carom):
    points = [[i / 20, j / 20, 0] for i in range(-20, 30) for j in range(-20, 30)]
    scan = body("scan", shape=CLOUD | {"points": points, "radius": 0.1})
    assert "through" in carom.run("check", carom.scene(scan, body("a")), status=1).stdout


def test_open_source_is_refused_or_warned_of(carom):
    scene = carom.scene(body("a", shape=LEVEL_SET | {"of": OPEN}))
    assert "bodies[0].shape.of: the mesh is an open surface" in carom.error("check", scene)
    scene = carom.scene(body("a", shape=tree(of=OPEN, count=1)), body("b", 3))
    assert "a: the mesh is an open surface" in carom.run("check", scene).stderr


def test_info_describes_a_saved_sphere_tree(carom):
    report = carom.json(
        "spheres", carom.write("cube.obj", cubes.obj()), "--count", 1, "-o", "t.bin"
    )
    facts = carom.json("info", "t.bin")
    assert (facts["type"], facts["count"]) == ("spheretree", 1)
    assert facts["overshoot"] == report["overshoot"]
    assert facts["volume"] == pytest.approx(math.pi * math.sqrt(3) / 2, rel=0.02)
    assert "sphere tree" in carom.run("info", "t.bin").stdout


def test_example_shows_a_pair_in_doubt(carom, example):
    assert carom.pairs(example.with_name("stand_ins.json")) == [("bottle", "left hand")]
