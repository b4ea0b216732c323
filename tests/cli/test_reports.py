"""What info, check and distance find, and how they show it."""

import cubes
import pytest
from cubes import body

CROSSED = "v 0 0 0\nv 2 0 0\nv 0 2 0\nv .5 .5 -1\nv .5 .5 1\nv 3 3 1\nf -6 -5 -4\nf -3 -2 -1\n"


def test_info_of_a_solid(carom):
    carom.write("cube.OBJ", cubes.obj((1, 2, 3), 2, "block"))
    assert carom.json("info", "cube.OBJ") == {
        "type": "mesh",
        "file": "cube.OBJ",
        "triangles": 12,
        "vertices": 8,
        "shells": 1,
        "closed": True,
        "solid": True,
        "holes": 0,
        "area": pytest.approx(24),
        "volume": pytest.approx(8),
        "bounds": [[1, 2, 3], [3, 4, 5]],
        "parts": [{"name": "block", "triangles": 12}],
    }
    assert "Bounds     (1, 2, 3) to (3, 4, 5)\n" in carom.run("info", "cube.OBJ").stdout


def test_surface_has_no_volume(carom):
    info = carom.json("info", carom.write("sheet.obj", CROSSED))
    assert (info["closed"], info["solid"], info["volume"]) == (False, False, None)


def test_numbers_keep_their_digits_far_from_the_origin(carom):
    corner = [4500000.237, 0.1 + 0.2, -1e-300]
    carom.write("far.obj", cubes.obj(corner))
    assert carom.json("info", "far.obj")["bounds"][0] == corner
    assert "(4500000.237, 0.3, 0)" in carom.run("info", "far.obj").stdout


def test_clear_scene_reports_its_closest_pair(carom):
    report = carom.json("check", carom.scene(body("a"), body("b", 4), body("c", 5.25)))
    assert (report["clear"], report["bodies"], report["pairs"]) == (True, 3, [])
    assert report["closest"] == carom.json("distance", "scene.json")
    assert (report["closest"]["a"], report["closest"]["b"]) == ("b", "c")


def test_pair_within_the_clearance_fails_without_colliding(carom):
    carom.scene(body("a"), body("b", 1.25), body("c", 3))
    report = carom.json("check", "scene.json", "--clearance", 0.5, status=1)
    (pair,) = report["pairs"]
    assert not pair["collides"]
    assert pair["lower"] <= pair["distance"] == pytest.approx(0.25)
    assert pair["upper"] >= 0.25
    assert pair["normal"] == pytest.approx([1, 0, 0])
    assert report["closest"]["distance"] == pytest.approx(0.75)


def test_table_puts_the_worst_first(carom):
    carom.scene(body("a"), body("b", 1.5), body("c", 2.75), body("d", 3.5), body("e", 4.5))
    lines = carom.run("check", "scene.json", "--clearance", 0.3, status=1).stdout.splitlines()
    assert [line.split("  (")[0] for line in lines[2:6]] == [
        "overlaps       c     d           -0.25",
        "touches        d     e               0",
        "too close      b     c            0.25",
        "closest clear  a     b             0.5",
    ]
    assert lines[-1] == (
        "Not clear: 5 bodies, 2 collisions (1 only touching), 1 more pair within 0.3."
    )


def test_distance_succeeds_even_in_a_collision(carom):
    assert carom.json("distance", carom.scene(body("a"), body("b", 0.5)))["collides"]
    assert "-0.5 (the bodies overlap)" in carom.run("distance", "scene.json").stdout
    assert "Distance   2\n" in carom.run("distance", carom.scene(body("a"), body("b", 3))).stdout


def test_distance_needs_a_pair(carom):
    assert "single body" in carom.error("distance", carom.scene(body("a")))
    carom.scene(body("a"), body("b"), ignore=[["a", "b"]])
    assert "nothing to measure" in carom.error("distance", "scene.json")


def test_lone_body_suggests_both_flags(carom):
    message = carom.error("check", carom.write("cube.obj", cubes.obj()))
    assert "--self" in message
    assert "--parts" in message
    assert carom.json("check", "cube.obj", "--self")["self"] == []


def test_self_intersections_name_the_triangles(carom):
    carom.write("x.obj", CROSSED)
    report = carom.json("check", "x.obj", "--self", status=1)
    assert report["self"] == [{"body": "x.obj", "triangle_pairs": [[0, 1]]}]
    assert "0 and 1" in carom.run("check", "x.obj", "--self", status=1).stdout


def test_self_check_says_which_meshes_it_leaves_out(carom):
    ball = {"type": "sphere", "radius": 1}
    carom.write("x.obj", CROSSED)
    carom.scene(body("ball", 9, shape=ball), body("kit", shape=cubes.compound("x.obj")))
    assert "kit: --self does not look at" in carom.run("check", "scene.json", "--self").stderr


def test_a_finding_that_rests_on_a_cap_says_so(carom):
    carom.write("cube.obj", cubes.obj())
    carom.write("crossing.obj", cubes.obj((-2.5, -2.5, -2.5)))
    carom.write("holed.obj", cubes.obj((-2, -2, -2), 5).rsplit("f", 1)[0])
    assert carom.json("info", "holed.obj")["holes"] == 1
    assert '"solid": false' in carom.run("check", "cube.obj", "holed.obj", status=1).stderr
    assert carom.run("check", "crossing.obj", "holed.obj", status=1).stderr == ""


def test_open_mesh_gets_a_note_that_names_the_way_out(carom):
    carom.write("cube.obj", cubes.obj())
    carom.write("holed.obj", cubes.obj((-2, -2, -2), 5).rsplit("f", 2)[0])
    note = carom.run("check", "cube.obj", "holed.obj").stderr
    assert "holed.obj: the mesh is an open surface" in note
    assert '"solid": true' in note
    for solid in [True, False]:
        holed = {"type": "mesh", "file": "holed.obj", "solid": solid}
        carom.scene(body("cube"), body("holed", shape=holed))
        assert carom.run("check", "scene.json", status=int(solid)).stderr == ""


def test_parts_are_objects_and_keep_the_files_numbering(carom):
    base, lid = cubes.obj(name="base"), cubes.obj((0, 0, 1.5), name="lid")
    pair = carom.json("distance", carom.write("box.obj", base + lid), "--parts")
    assert (pair["a"], pair["b"]) == ("base", "lid")
    assert pair["triangle_a"] < 12 <= pair["triangle_b"]
    carom.write("bent.obj", cubes.obj((9, 9, 9), name="far") + "o bent\n" + CROSSED)
    report = carom.json("check", "bent.obj", "--parts", "--self", status=1)
    assert report["self"] == [{"body": "bent", "triangle_pairs": [[12, 13]]}]


def test_parts_fall_back_on_shells(carom):
    carom.write("row.obj", "".join(cubes.obj((x, 0.1 * x, 0)) for x in [0, 5, 5.5]))
    assert carom.pairs("row.obj", "--parts") == [("shell 1", "shell 2")]


def test_parts_of_several_files_carry_the_files_name(carom):
    carom.write("box.obj", cubes.obj(name="base") + cubes.obj((3, 0, 0), name="lid"))
    carom.write("probe.obj", cubes.obj((3.5, 0, 0), name="tip"))
    assert carom.pairs("box.obj", "probe.obj", "--parts") == [("box.obj/lid", "probe.obj")]


def test_thousands_of_parts(carom):
    row = [cubes.obj((2 * i, 0, 0), name=f"p{i}") for i in range(2000)]
    carom.write("row.obj", "".join(row) + cubes.obj((2468.5, 0, 0), name="stray"))
    assert carom.pairs("row.obj", "--parts") == [("p1234", "stray")]


def test_bodies_always_have_distinct_names(carom):
    left, right = (carom.write(f"{side}/arm.obj", cubes.obj()) for side in ["left", "right"])
    assert carom.pairs(left, right) == [(left, right)]
    assert carom.pairs(left, left) == [(left, f"{left} #2")]
    carom.scene(body("arm.obj"), body("arm.obj #2", 5))
    assert carom.pairs("scene.json", left) == [("arm.obj", "arm.obj #3")]


def test_names_stay_text(carom):
    hostile = 'a\x1b[2J\n"\\\u202e\x9b'
    carom.scene(body(hostile), body("b"))
    assert carom.pairs("scene.json") == [(hostile, "b")]
    assert r'a\x1B[2J\x0A"\\u202E\u009B' in carom.run("check", "scene.json", status=1).stdout
    assert r'"\x1B[2J"' in carom.error("check", carom.scene(**{"\x1b[2J": 0}))


def test_name_that_is_not_utf8_is_spelled_out(carom):
    text = cubes.obj(name="café") + cubes.obj(name="thé")
    carom.write("latin.obj", text.encode("latin-1"))
    assert carom.pairs("latin.obj", "--parts") == [(r"caf\xE9", r"th\xE9")]
    assert r"caf\xE9" in carom.run("info", "latin.obj").stdout


def test_columns_align_by_characters(carom):
    carom.scene(body("größe"), body("x"), body("歯車", 9), body("y", 9))
    table = carom.run("check", "scene.json", status=1).stdout
    assert "  größe  x" in table
    assert "  歯車   y" in table


def test_example_has_one_collision_and_some_near_pairs(carom, example):
    report = carom.json("check", example, "--clearance", 0.05, "--self", status=1)
    assert sorted(pair["collides"] for pair in report["pairs"]) == [False, False, True]
    assert report["self"] == []
