"""carom spheres: the fit against brute force, and each format against its own parser."""

import itertools
import json
import math
import os
import xml.etree.ElementTree as ET

import cubes
import pytest

LATTICE = list(itertools.product([i / 10 for i in range(11)], repeat=3))
DIRECTIONS = [d for d in itertools.product(range(-3, 4), repeat=3) if any(d)]


@pytest.fixture
def cube(carom):
    return carom.write("cube.obj", cubes.obj())


def farthest_outside(spheres):
    return max(
        cubes.signed_distance(
            [c + radius * d / math.hypot(*way) for c, d in zip(centre, way, strict=True)]
        )
        for *centre, radius in spheres
        for way in DIRECTIONS
    )


def read_urdf(path):
    return {
        link.get("name"): [
            [
                *map(float, each.find("origin").get("xyz").split()),
                float(each.find("geometry/sphere").get("radius")),
            ]
            for each in link.findall("collision")
        ]
        for link in ET.parse(path).getroot().findall("link")
    }


def read_yaml(path):
    links = pytest.importorskip("yaml").safe_load(path.read_bytes())["collision_spheres"]
    return {
        name: [[*each["center"], each["radius"]] for each in rows] for name, rows in links.items()
    }


def read_json(path):
    report = json.loads(path.read_bytes())
    rows = iter(report["spheres"])
    return {link["name"]: list(itertools.islice(rows, link["count"])) for link in report["links"]}


READERS = {"urdf": read_urdf, "yaml": read_yaml, "YML": read_yaml, "json": read_json}


@pytest.mark.parametrize("words", [["--count", 9], ["--overshoot", 0.2]])
def test_spheres_cover_and_overshoot_as_reported(carom, cube, words):
    report = carom.json("spheres", cube, *words)
    spheres = report["spheres"]
    assert len(spheres) <= 9 if words[0] == "--count" else report["overshoot"] <= 0.2
    assert all(any(math.dist(point, row[:3]) <= row[3] for row in spheres) for point in LATTICE)
    assert 0.9 * report["overshoot"] <= farthest_outside(spheres) <= report["overshoot"]
    assert report["covers"]
    assert report["levels"] > 1


def test_one_sphere_is_about_the_circumscribed_one(carom, cube):
    report = carom.json("spheres", cube, "--count", 1)
    assert report["spheres"] == [pytest.approx([0.5, 0.5, 0.5, math.sqrt(0.75)], abs=0.01)]
    assert report["volume_ratio"] == pytest.approx(math.pi * math.sqrt(3) / 2, rel=0.03)
    assert "Volume ratio  2.7" in carom.run("spheres", cube, "--count", 1).stdout


def test_inscribed_spheres_stay_inside_largest_first(carom, cube):
    report = carom.json("spheres", cube, "--inscribed", "--count", 9)
    radii = [row[3] for row in report["spheres"]]
    assert radii == sorted(radii, reverse=True)
    assert radii[0] == pytest.approx(0.5, abs=1e-3)
    assert all(cubes.signed_distance(row[:3]) <= -row[3] for row in report["spheres"])
    assert (report["covers"], report["overshoot"]) == (False, 0)
    assert math.pi / 6 < report["volume_ratio"] < 1


def test_open_surface_gets_a_warning(carom):
    words = ["spheres", carom.write("open.obj", cubes.open_obj()), "--count", 1]
    assert "--solid" in carom.run(*words).stderr
    assert carom.json(*words)["volume_ratio"] is None
    assert carom.json(*words, "--solid")["volume_ratio"] > 1
    assert "--solid" in carom.error(*words, "--inscribed")


@pytest.mark.parametrize("ending", READERS)
@pytest.mark.parametrize("size", [2e-5, 2, 2e20])
def test_numbers_read_back_exactly(carom, ending, size):
    carom.write("parts/fore.arm.obj", cubes.obj(size=size))
    words = ["spheres", "parts/fore.arm.obj", "--count", 1, "-o", f"out.{ending}"]
    report = carom.json(*words, LC_ALL="de_DE.UTF-8")
    assert READERS[ending](carom.folder / f"out.{ending}") == {"fore.arm": report["spheres"]}


def test_yaml_numbers_are_floats_even_when_they_are_round(carom):
    carom.write("dot.obj", "v 1e-05 2 1e+20\nf 1 1 1\n")
    carom.run("spheres", "dot.obj", "-o", "dot.yaml")
    (row,) = read_yaml(carom.folder / "dot.yaml")["dot"]
    assert row == [1e-5, 2, 1e20, 0]
    assert all(isinstance(number, float) for number in row)


AWKWARD = "a\"b'c<d>&amp;\\n: #{[]}]]> \t\r\n\x7f\x85\u2028\ufeff é腕😀 "


@pytest.mark.parametrize("ending", ["urdf", "yaml", "json"])
@pytest.mark.parametrize(
    ("name", "in_xml", "elsewhere"),
    [
        *[(name, name, name) for name in [AWKWARD, "no", "1e3", "<<", "\n" * 600]],
        ("\x01\uffff", "\\x01\\uFFFF", "\x01\uffff"),
        (os.fsdecode(b"caf\xe9"), "caf\\xE9", "caf\\xE9"),
    ],
    ids=["awkward", "boolean", "number", "merge", "long", "forbidden", "latin"],
)
def test_link_name_is_escaped(carom, cube, ending, name, in_xml, elsewhere):
    carom.run("spheres", cube, "--count", 1, "--link", name, "-o", f"out.{ending}")
    assert list(READERS[ending](carom.folder / f"out.{ending}")) == [
        in_xml if ending == "urdf" else elsewhere
    ]


@pytest.fixture
def fingers(carom):
    return carom.write("hand.obj", cubes.obj(name="a&b") + cubes.obj((3, 0, 0), name="c"))


@pytest.mark.parametrize("ending", ["urdf", "yaml", "json"])
def test_each_part_becomes_a_link(carom, fingers, ending):
    carom.run("spheres", fingers, "--parts", "--count", 1, "-o", f"out.{ending}")
    links = READERS[ending](carom.folder / f"out.{ending}")
    assert {name: round(rows[0][0], 1) for name, rows in links.items()} == {"a&b": 0.5, "c": 3.5}


def test_parts_are_saved_as_a_compound(carom, fingers):
    carom.run("spheres", fingers, "--parts", "--count", 1, "-o", "hand.carom")
    facts = carom.json("info", "hand.carom")
    assert (facts["type"], facts["part_count"]) == ("compound", 2)


@pytest.mark.parametrize("words", [["--link", "a <b>"], ["--parts"]])
def test_pinocchio_loads_the_robot(carom, fingers, words):
    pinocchio = pytest.importorskip("pinocchio")
    report = carom.json("spheres", fingers, "--count", 3, *words, "-o", "hand.urdf")
    path = str(carom.folder / "hand.urdf")
    geometry = pinocchio.buildGeomFromUrdf(
        pinocchio.buildModelFromUrdf(path), path, pinocchio.GeometryType.COLLISION
    )
    loaded = [
        [*each.placement.translation, each.geometry.radius] for each in geometry.geometryObjects
    ]
    assert sorted(loaded) == sorted(report["spheres"])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--count 0", "whole number from 1 to 4096"),
        ("--count 1e9", "whole number from 1 to 4096"),
        ("--overshoot 0", "more than 0"),
        ("--overshoot 1 --inscribed", "never overshoot"),
        ("--link a --parts", "does not go with --link"),
        ("--link=", "--link needs a name"),
        ("-o cube.glb", "that ending is for a mesh"),
    ],
)
def test_mistake_is_found_before_the_mesh_is_read(carom, words, message):
    assert message in carom.error("spheres", "absent.obj", *words.split())


def test_overshoot_that_the_count_cannot_meet_is_refused(carom, cube):
    assert "cube.obj: an overshoot of 0.01" in carom.error(
        "spheres", cube, "--count", 2, "--overshoot", 0.01
    )
