"""How deep an overlap is, whether it is only a touch, and what a negative clearance passes."""

import base64
import math
import re
import struct

import cubes
import pytest
from cubes import body, mesh

SIDES = 12
LOOSE = ("--clearance", -0.001)


def ring(radius, z):
    turns = [2 * math.pi * i / SIDES for i in range(SIDES)]
    return [(radius * math.cos(turn), radius * math.sin(turn), z) for turn in turns]


def tube(inner, outer, bottom, top):
    """The triangles of a closed solid, each as three points."""
    rings = [ring(outer, bottom), ring(outer, top), ring(inner, top), ring(inner, bottom)]
    for low, high in zip(rings, rings[1:] + rings[:1], strict=True):
        for i in range(SIDES):
            yield low[i - 1], low[i], high[i]
            yield low[i - 1], high[i], high[i - 1]


def askew(point):
    """Turns a point about two axes and moves it, so that floats round it."""
    x, y, z = point
    x, z = 0.6 * x - 0.8 * z, 0.8 * x + 0.6 * z
    y, z = 0.28 * y - 0.96 * z, 0.96 * y + 0.28 * z
    return x + 70, y - 30, z + 50


def floats(triangle):
    return struct.pack("<9f", *(number for point in triangle for number in askew(point)))


def stl(triangles):
    records = [bytes(12) + floats(triangle) + bytes(2) for triangle in triangles]
    return bytes(80) + struct.pack("<I", len(records)) + b"".join(records)


def gltf(triangles):
    data = b"".join(map(floats, triangles))
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    points = {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": len(data) // 12}
    return {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [points],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"uri": uri, "byteLength": len(data)}],
    }


def fit(carom, excess=0, form=stl):
    """The files of a plate, and of a peg whose faces reach `excess` past the walls of its hole."""
    radius = 5 + excess / math.cos(math.pi / SIDES)
    plate = carom.write(f"plate.{form.__name__}", form(tube(5, 20, 0, 8)))
    return plate, carom.write(f"peg.{form.__name__}", form(tube(1, radius, -3, 12)))


def rows(carom, *words, status=1):
    lines = carom.run("check", *words, status=status).stdout.splitlines()
    return [re.split(r"\s\s+", line) for line in lines[2:-2]]


def ball(name, x, radius=1):
    return body(name, x, shape={"type": "sphere", "radius": radius})


def test_overlap_has_a_depth_a_direction_and_a_place(carom):
    report = carom.json("check", carom.scene(ball("a", 0), ball("b", 1.5)), status=1)
    (pair,) = report["pairs"]
    assert (pair["collides"], pair["touches"], pair["wide_bounds"]) == (True, False, False)
    assert pair["lower"] <= -0.5 <= pair["upper"]
    assert [pair[key] for key in ["distance", "lower", "upper"]] == pytest.approx([-0.5] * 3)
    assert pair["normal"] == pytest.approx([1, 0, 0])
    assert pair["point_a"] + pair["point_b"] == pytest.approx([1, 0, 0, 0.5, 0, 0])
    assert 0.5 <= pair["deepest"][0] <= 1
    assert [pair[key] for key in ["part_a", "part_b", "triangle_a", "triangle_b"]] == [None] * 4
    assert (report["clear"], report["closest"]) == (False, None)


def test_half_spaces_that_nothing_frees(carom):
    floor, wall = (body(name, shape={"type": "halfspace"}) for name in ["floor", "wall"])
    carom.scene(floor, wall | {"rotation": [1, 0, 1, 0]})
    (pair,) = carom.json("check", "scene.json", *LOOSE, status=1)["pairs"]
    assert (pair["collides"], pair["touches"], pair["distance"]) == (True, False, None)
    assert rows(carom, "scene.json") == [["overlaps", "floor", "wall", "-inf", "no move frees it"]]
    assert "nan" not in carom.run("distance", "scene.json").stdout


def test_press_fit_shows_its_depth_and_the_move_that_frees_it(carom):
    files = fit(carom, 0.01)
    (pair,) = carom.json("check", *files, status=1)["pairs"]
    assert (pair["wide_bounds"], pair["depth_unknown"]) == (True, False)
    assert 0.0089 < -pair["upper"] < 0.0105
    assert -pair["distance"] > 10
    ((result, _, _, depth, where),) = rows(carom, *files)
    assert (result, depth) == ("overlaps", f"{pair['upper']:g}")
    assert f"at least {-pair['upper']:g} deep; a move of {-pair['distance']:g} frees it" in where


@pytest.mark.parametrize("form", [stl, gltf])
def test_exact_fit_only_touches_in_spite_of_floats(carom, form):
    files = fit(carom, form=form)
    (pair,) = carom.json("check", *files, status=1)["pairs"]
    assert pair["touches"]
    assert pair["upper"] < -1e-7, "the floats should overlap by more than the accuracy"
    assert rows(carom, *files)[0][:4] == ["touches", *files, "0"]
    assert rows(carom, *files, *LOOSE, status=0)[0][:4] == ["worst allowed", *files, "0"]


def test_touch_fails_a_clearance_that_is_finer_than_its_depth(carom):
    assert rows(carom, *fit(carom), "--clearance", -1e-7)[0][0] == "touches"


def test_rounding_is_scaled_with_the_mesh_and_kept_in_compounds(carom):
    for excess, status in [(0, 0), (1e-4, 1)]:
        plate, peg = ({"type": "mesh", "file": name, "scale": 100} for name in fit(carom, excess))
        carom.scene(body("plate", shape=plate), body("peg", shape=cubes.compound(peg)))
        carom.run("check", "scene.json", "--clearance", -0.1, status=status)


def test_negative_clearance_fails_a_slight_press_fit_and_a_duplicate(carom):
    plate, peg = fit(carom, 0.0002)
    assert carom.pairs(plate, peg, *LOOSE) == [(plate, peg)]
    assert carom.pairs(peg, peg, *LOOSE) == [(peg, f"{peg} #2")]


def test_negative_clearance_passes_shallow_overlap_and_names_the_worst(carom):
    carom.scene(ball("a", 0), ball("b", 1.9999), ball("c", 3.9994), ball("d", 5.9974))
    report = carom.json("check", "scene.json", *LOOSE, status=1)
    assert [(pair["a"], pair["b"]) for pair in report["pairs"]] == [("c", "d")]
    assert [row[:4] for row in rows(carom, "scene.json", *LOOSE)] == [
        ["overlaps", "c", "d", "-0.002"],
        ["worst allowed", "b", "c", "-0.0005"],
    ]
    summary = carom.run("check", "scene.json", "--clearance", -0.01).stdout.splitlines()[-1]
    assert summary == "Clear: 4 bodies, 0 collisions beyond the 0.01 allowed."


TILTED_SQUARE = [[x, y, x] for x in [-1, 1] for y in [-1, 1]]
SHEETS = {
    "mesh": mesh((-1, -1, -1), 2, solid=False),
    "disc": cubes.compound({"type": "cylinder", "radius": 1, "length": 0}),
    "flat hull": cubes.compound({"type": "convex", "vertices": TILTED_SQUARE}),
}


@pytest.mark.parametrize("name", SHEETS)
def test_surfaces_that_cross_never_merely_touch(carom, name):
    crossing = body("b", 0.2, shape=SHEETS[name], rotation=[3, 1, 0, 0])
    carom.scene(body("a", shape=SHEETS[name]), crossing)
    ((result, _, _, distance, _),) = rows(carom, "scene.json", *LOOSE)
    assert result == "through"
    assert float(distance) < -0.1
    convex = name in ("disc", "flat hull")
    assert carom.json("distance", "scene.json")["depth_unknown"] != convex


def two_sided(*corners):
    faces = [[0, 1, 2], [0, 2, 3], [2, 1, 0], [3, 2, 0]]
    return {"type": "mesh", "vertices": corners, "triangles": faces}


HALF = {"type": "box", "size": [500, 1000, 1000]}
SEAMED = [{"shape": HALF, "position": [x, 0, 0]} for x in (-250, 250)]


@pytest.mark.parametrize(
    "shapes",
    [
        (
            two_sided([-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]),
            two_sided([-1, 0, -0.7], [1, 0, -0.7], [1, 0, 1], [-1, 0, 1]),
        ),
        ({"type": "compound", "parts": SEAMED}, {"type": "cylinder", "radius": 5e-4, "length": 10}),
    ],
    ids=["two-sided sheets", "wire in a seam"],
)
def test_thin_bodies_that_cross_are_never_excused(carom, shapes):
    scene = carom.scene(*({"shape": shape} for shape in shapes))
    (pair,) = carom.json("check", scene, "--clearance", -0.01, status=1)["pairs"]
    assert not pair["touches"]
