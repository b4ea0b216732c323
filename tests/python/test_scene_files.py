"""Scene files, checks and the program, from the package."""

import copy
import json
import pickle
import subprocess
import sys
from dataclasses import asdict

import numpy as np
import pytest
from samples import ROOT, sheet

import carom

WORKCELL = ROOT / "examples/scenes/workcell.json"
BALL = {"type": "sphere", "radius": 0.5}


def program(*words):
    command = [sys.executable, "-m", "carom", *map(str, words)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


@pytest.fixture
def write(tmp_path):
    def write(*bodies, **keys):
        path = tmp_path / "scene.json"
        path.write_text(json.dumps({"bodies": bodies, **keys}))
        return path

    return write


def test_a_loaded_scene_has_the_files_names_filters_and_shared_shapes(write):
    path = write(
        {"name": "a", "shape": "ball", "padding": 0.25},
        {"name": "b", "shape": "ball", "position": [2, 0, 0]},
        {"name": "ignored", "shape": "ball", "position": [0, 1.5, 0]},
        {"name": "masked", "shape": "ball", "mask": []},
        shapes={"ball": BALL},
        ignore=[["ignored", "a"]],
    )
    scene = pickle.loads(pickle.dumps(carom.load_scene(path)))
    assert scene["a"].shape is scene["b"].shape
    found = {(scene.name_of(r.a), scene.name_of(r.b)): r.distance for r in scene.distances()}
    assert found == pytest.approx({("a", "b"): 0.75, ("b", "ignored"): 1.5})


def test_check_has_every_field_that_the_program_prints(tmp_path):
    printed = program("check", WORKCELL, "--clearance", 0.05, "--self", "--json")
    report = carom.check(WORKCELL, clearance=0.05, self=True, threads=1, output=tmp_path / "r.json")
    assert printed.returncode == 1
    assert len(report.pairs) == 3
    given = {key: value for key, value in asdict(report).items() if value is not None}
    for row, printed_row in zip(given["pairs"], json.loads(printed.stdout)["pairs"], strict=True):
        assert row.items() >= printed_row.items()
    assert given.keys() == json.loads(printed.stdout).keys()
    assert (tmp_path / "r.json").read_text() == printed.stdout


def test_check_takes_every_option_of_an_assembly_as_the_program_does(write, tmp_path):
    frame, known = tmp_path / "frame.json", tmp_path / "known.json"
    places = {"grazed": [2, 0.995, 0], "struck": [4, 0, 0], "bolt": [4, 0, 0], "far": [7, 0, 0]}
    write(*({"name": name, "shape": BALL, "position": at} for name, at in places.items()))
    (tmp_path / "scene.json").rename(frame)
    tool = write({"name": "tool", "shape": BALL, "velocity": [1, 0, 0]})
    known.write_text(program("check", frame, "--json").stdout)
    options = {"against": frame, "baseline": known, "tolerance": 0.01, "duration": 5}
    report = carom.check(tool, motion=True, ignore=[("b?lt", "*")], **options)
    words = [word for key, value in options.items() for word in (f"--{key}", value)]
    printed = program("check", tool, "--motion", "--ignore", "b?lt", "*", *words, "--json")

    (pair,) = report.pairs
    assert (pair.b, pair.kind, pair.status) == ("struck", "overlaps", "new")
    assert 3.009 - 5e-4 <= pair.time <= 3.01
    assert report.closest.b == "grazed"
    assert [(gone.a, gone.b) for gone in report.resolved] == [("struck", "bolt")]
    expected = json.loads(printed.stdout) | {"self": None}
    expected["closest"]["status"] = None
    assert asdict(report) == expected


def test_wildcards_in_a_scene_hold_for_queries_and_simulations(write):
    def falling(name, x):
        return {"name": name, "shape": BALL, "position": [x, 0, 0.5], "mass": 1}

    path = write(
        {"name": "floor", "shape": {"type": "halfspace"}},
        falling("ghost 1", 0),
        falling("ghost 2", 3),
        falling("a ghost", 6),
        ignore=[["fl??r", "ghost*"]],
    )
    scene = carom.load_scene(path)
    assert [scene.name_of(row.b) for row in scene.distances() if row.distance < 1] == ["a ghost"]
    sim = carom.load_simulation(path)
    sim.advance(0.5)
    fallen = [sim.state(name).position[2] < 0 for name in ("ghost 1", "ghost 2", "a ghost")]
    assert fallen == [True, True, False]


def test_warnings_and_errors_are_pythons(write, tmp_path):
    vertices, triangles = (rows.tolist() for rows in sheet(3))
    cloth = {"type": "mesh", "vertices": vertices, "triangles": triangles}
    with pytest.warns(UserWarning, match="rug: the mesh is an open surface"):
        carom.check(write({"name": "rug", "shape": cloth}, {"shape": BALL}))
    with pytest.warns(UserWarning, match='the group "nobody"'):
        carom.load_scene(write({"shape": BALL, "mask": ["nobody"]}))
    with pytest.raises(ValueError, match="is a single body"):
        carom.check(write({"shape": BALL}))
    with pytest.raises(ValueError, match="it is an input"):
        carom.check(tmp_path / "scene.json", WORKCELL, output=tmp_path / "scene.json")
    with pytest.raises(FileNotFoundError, match=r"absent\.json"):
        carom.load_simulation(tmp_path / "absent.json")
    with pytest.raises(ValueError, match=r"scene\.json: bodies\[0\]\.shape: .*lost\.stl"):
        carom.load_scene(write({"shape": "lost.stl"}))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"bodies": [], "bodies": []}', 'duplicate object key "bodies"'),
        ('{"bodies": [{"shape": {"type": "sphere", "radius": NaN}}]}', "NaN"),
        ('{"bodies": [{"name": "a\\u0000b"}]}', "u0000"),
        ('{"bodies": [', "line 1, column 13"),
        ('{"bodies": ' + "[" * 100000, "nested more than 512"),
    ],
    ids=["repeated key", "NaN", "zero", "cut", "deep"],
)
def test_json_is_read_as_strictly_as_in_c(tmp_path, text, cause):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(ValueError, match=rf"bad\.json: .*{cause}"):
        carom.load_scene(tmp_path / "bad.json")


@pytest.fixture
def scripted(write):
    """A lift that rises by 1 each second, and a rod whose first vertex moves along y at 0.5."""
    rod = {"type": "rod", "vertices": [[5, 0, 0], [5, 0, -0.5], [5, 0, -1]]}
    pulled = {"scripted": [{"vertices": [0], "velocity": [0, 0.5, 0]}]}
    return carom.load_simulation(
        write(
            {"name": "lift", "shape": BALL, "keyframes": [{"time": 2, "position": [0, 0, 2]}]},
            {"name": "rod", "shape": rod, "mass": 0.1, "deformable": pulled},
        )
    )


def test_copies_of_a_loaded_simulation_follow_its_scripts(scripted):
    scripted.advance(0.2)
    twins = [copy.copy(scripted), carom.Simulation.from_bytes(scripted.to_bytes())]
    for sim in (scripted, *twins):
        sim.advance(0.4)
        assert sim.state("lift").position == pytest.approx([0, 0, 0.6])
        assert sim.vertices("rod")[0] == pytest.approx([5, 0.3, 0])
        assert np.array_equal(sim.vertices("rod"), scripted.vertices("rod"))


def test_steering_and_letting_go_take_over_from_a_script(scripted):
    scripted.advance(0.2)
    scripted.steer("lift", [1, 0, 0], duration=0.1)
    scripted.let_go("rod", 0)
    scripted.advance(0.4)
    assert scripted.state("lift").position == pytest.approx([1, 0, 0])
    assert scripted.vertices("rod")[0, 2] == pytest.approx(-9.81 * 0.4**2 / 2, rel=0.05)


def test_the_program_ends_with_its_own_statuses():
    assert program("--version").stdout.startswith(f"carom {carom.__version__}")
    assert program("distance", WORKCELL).returncode == 0
    failed = program("info", "absent.obj")
    assert (failed.returncode, failed.stdout) == (2, "")
    assert failed.stderr == "carom: absent.obj: No such file or directory\n"
