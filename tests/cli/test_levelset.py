"""carom levelset, against the distance of a cube."""

import os
import subprocess

import cubes
import pytest
from conftest import COMMAND
from cubes import body


@pytest.fixture
def cube(carom):
    return carom.write("cube.obj", cubes.obj())


def test_defaults_and_report(carom, cube):
    report = carom.json("levelset", cube, "--band", 3)
    assert (report["resolution"], report["cell"], report["error"]) == (128, 1 / 128, 1 / 128)
    assert report["volume"] == pytest.approx(1, rel=0.01)
    assert [path.name for path in carom.folder.iterdir()] == [cube]


@pytest.mark.parametrize("name", ["cube.carom", "cube.sdf"])
def test_saved_field_holds_the_distance(carom, cube, name):
    report = carom.json("levelset", cube, "--resolution", 20, "-o", name)
    memory = pytest.approx(report["memory"], rel=0.1)
    assert carom.json("info", name) == report | {"file": name, "memory": memory}
    for point in [(1.3, 0.5, 0.5), (1.1, 1.2, -0.3), (0.5, 0.5, 0.8), (9, 9, 9)]:
        probe = body("probe", shape={"type": "sphere", "radius": 0.01}, position=point)
        pair = carom.json("distance", name, carom.scene(probe))
        exact = cubes.signed_distance(point) - 0.01
        assert pair["lower"] <= exact <= pair["upper"]
        assert pair["distance"] == pytest.approx(exact, abs=report["error"])


def test_open_surface_needs_a_flag(carom):
    words = ["levelset", carom.write("open.obj", cubes.open_obj()), "--resolution", 32]
    message = carom.error(*words)
    assert all(part in message for part in ["open.obj", "open surface", "--solid", "--thickness"])
    assert carom.json(*words, "--solid")["volume"] == pytest.approx(1, rel=0.02)
    assert carom.json(*words, "--thickness", 0.1)["volume"] == pytest.approx(0.55, rel=0.1)


def test_part_thinner_than_a_cell_is_mentioned(carom):
    words = ["levelset", carom.write("a.obj", cubes.obj() + cubes.obj((2, 0.3, 0.3), 0.01))]
    assert carom.json(*words, "--resolution", 8)["fine_points"] > 0
    assert "thinner than a cell" in carom.run(*words, "--resolution", 8).stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--resolution 0", "whole number from 1 to 4096"),
        ("--resolution 1.5", "whole number from 1 to 4096"),
        ("--resolution 4294967312", "whole number from 1 to 4096"),
        ("--band=", "whole number from 0"),
        ("--thickness -1", "at least 0"),
        ("-o cube.STL", "that ending is for a mesh"),
        ("-o cube.json", "that ending is for a scene"),
        ("cube.carom", "name the file to write with -o"),
    ],
)
def test_mistake_is_found_before_the_mesh_is_read(carom, words, message):
    assert message in carom.error("levelset", "absent.obj", *words.split())


def test_progress_shows_only_on_a_terminal(carom, cube):
    words = ["levelset", cube, "--resolution", "16", "--json"]
    quiet = carom.run(*words)
    assert quiet.stderr == ""
    screen, terminal = os.openpty()
    output = subprocess.check_output(
        [*COMMAND, *words], cwd=carom.folder, stderr=terminal, text=True
    )
    os.close(terminal)
    shown = b""
    while not shown.endswith(b" \r"):
        shown += os.read(screen, 4096)
    os.close(screen)
    assert b"\rcarom: sampling the distance:   0%" in shown
    assert output == quiet.stdout
