"""What simulate reads, refuses and reports."""

import math
import re

import numpy as np
import pytest
from scenes import FLOOR, WEIGHTLESS, ball, box, cloth, grid

ROD = {"type": "rod", "vertices": [[0, 0, 0], [0.1, 0, 0], [0.2, 0, 0]]}
MOVE = [{"time": 1, "position": [1, 0, 0]}]

REFUSALS = [
    (ball(mass=-1), {}, "bodies[0].mass: expected more than 0"),
    (ball(restitution=1.5), {}, "bodies[0].restitution: expected at most 1"),
    (ball(restitution=-0.5), {}, "bodies[0].restitution"),
    (FLOOR | {"mass": 1}, {}, '"floor": a half-space'),
    (ball(), {"step": 0}, "step: expected more than 0"),
    (ball(), {"step": 1e-20}, "steps of 1e-20"),
    (ball(), {"response": "impluse"}, 'did you mean "impulse"'),
    (ball(), {"penalty": {"stifness": 1}}, 'did you mean "stiffness"'),
    (ball(), {"pairs": [{"a": "ball", "b": "bal"}]}, '"bal"'),
    (ball(color="red"), {}, "bodies[0].color"),
    (ball(inertia=[[1, 0, 0], [0, -1, 0], [0, 0, 1]]), {}, "inertia"),
    (ball(keyframes=MOVE), {}, 'takes no "keyframes"'),
    (box("b", [0, 0, 0], keyframes=MOVE, velocity=[1, 0, 0]), {}, "not by both"),
    (ball(deformable={}), {}, "must be a mesh, a rod or particles"),
    (ball(shape=ROD), {}, 'must be "deformable"'),
    (cloth(deformable={"pinned": [16]}), {}, "deformable.pinned[0]"),
    (cloth(deformable={"frames": ["a.obj"]}), {}, '"frame_time"'),
    (cloth(deformable={"frames": ["a.obj"], "frame_time": 1}), {}, "a.obj"),
    (cloth(deformable={"scripted": [{"velocity": [1, 0, 0]}]}), {}, "scripted[0].vertices"),
]


@pytest.mark.parametrize(("body", "keys", "cause"), REFUSALS, ids=[row[2] for row in REFUSALS])
def test_bad_scene_is_refused_by_name(carom, body, keys, cause):
    assert cause in carom.error("simulate", carom.scene(body, **keys), "-o", "a.csv")
    assert not (carom.folder / "a.csv").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--step", 0], "--step"),
        (["--every", 0], "--every"),
        (["--response", "magic"], "impulse, penalty or event"),
        (["-o", "a.mp4"], ".html, .glb or .csv"),
        (["-o", "a.obj"], "one place for a number"),
        (["-o", "%s%d.obj"], "one place for a number"),
        (["-o", "%d.obj"], "no mesh or deformable body"),
        (["-o", "absent/a.csv"], "cannot write absent/a.csv"),
        (["a.html"], "with -o"),
    ],
)
def test_bad_option_is_refused(carom, words, cause):
    assert cause in carom.error("simulate", carom.scene(ball()), *words)


@pytest.mark.parametrize("response", ["impulse", "penalty", "event"])
def test_impact_is_reported_with_its_impulse(carom, response):
    scene = carom.scene(FLOOR, ball(velocity=[0, 0, -3], mass=2, restitution=1), gravity=WEIGHTLESS)
    report = carom.json("simulate", scene, "--response", response, "--duration", 0.501)
    (impact,) = report["impacts"]
    assert (report["time"], report["completed"]) == (pytest.approx(0.501), True)
    assert (impact["a"], impact["b"], impact["normal"]) == ("floor", "ball", [0, 0, 1])
    assert impact["time"] == pytest.approx(0.3, abs=0.005)
    assert impact["impulse"] == pytest.approx(12, rel=0.03)
    assert report["energy"]["kinetic"] == pytest.approx(9, rel=0.05)


def test_pairs_and_ignore_override_the_bodies(carom):
    names = ["plain", "lively", "ghost"]
    balls = [ball(name, (i, 0, 0.2), velocity=[0, 0, -2]) for i, name in enumerate(names)]
    rules = {"pairs": [{"a": "floor", "b": "lively", "restitution": 0.5}]}
    rules["ignore"] = [["ghost", "floor"]]
    scene = carom.scene(FLOOR, *balls, gravity=WEIGHTLESS, duration=0.2, **rules)
    speeds = [body["velocity"][2] for body in carom.json("simulate", scene)["bodies"][1:]]
    assert speeds == pytest.approx([0, 1, -2], abs=0.01)


def test_table_says_what_fell(carom):
    posts = [
        box(name, [0, y, 0.5], [0.1, 0.1, 1], mass=1) for y, name in enumerate(["hit", "safe"])
    ]
    hammer = box("hammer", [-0.2, 0, 0.9], [0.1, 0.1, 0.1], velocity=[1, 0, 0])
    printed = carom.run("simulate", carom.scene(FLOOR, *posts, hammer)).stdout
    assert "\nFell: hit\n" in printed
    assert re.search(r"safe +\(0, 1, 0.5\) +at rest +0°", printed)


def test_overlap_at_the_start_is_eased_with_a_warning(carom):
    scene = carom.scene(ball("a"), ball("b", (0.1, 0, 1)), gravity=WEIGHTLESS)
    assert "a and b start overlapping" in carom.run("simulate", scene).stderr
    report = carom.json("simulate", scene)
    a, b = report["bodies"]
    assert [each["kind"] for each in report["warnings"]] == ["started_overlapping"]
    assert b["position"][0] - a["position"][0] == pytest.approx(0.2, abs=0.01)


def test_crushed_body_is_reported(carom):
    press = box("press", [0, 0, 0.71], velocity=[0, 0, -0.2])
    report = carom.json("simulate", carom.scene(FLOOR, ball(at=(0, 0, 0.1)), press, duration=0.6))
    assert "crushed" in [each["kind"] for each in report["warnings"]]
    assert np.isfinite(report["bodies"][1]["position"]).all()


def test_what_crosses_a_sensor_is_listed(carom):
    bullet = ball(at=(-1, 0, 0), velocity=[100, 0, 0])
    scene = carom.scene(box("gate", [0, 0, 0], sensor=True), bullet, gravity=WEIGHTLESS)
    sensed = carom.json("simulate", scene)["sensed"]
    assert [(row["sensor"], row["body"], row["kind"]) for row in sensed] == [
        ("gate", "ball", "begins"),
        ("gate", "ball", "ends"),
    ]
    assert [row["time"] for row in sensed] == pytest.approx([0.004, 0.016], abs=1e-6)


def test_scripted_body_in_a_fixed_one_is_reported(carom):
    ram = box("ram", [0, 0, 0.6], velocity=[0, 0, -1])
    report = carom.json("simulate", carom.scene(FLOOR, ram, duration=0.3))
    assert [each["kind"] for each in report["warnings"]] == ["passed_through"]


def test_keyframes_are_followed_and_keep_what_they_omit(carom):
    keyframes = [{"time": 0.2, "position": [1, 0, 0]}, {"time": 0.6, "rotation": [1, 0, 0, 1]}]
    scene = carom.scene(box("b", [0, 0, 4], keyframes=keyframes))
    early, late = (carom.json("simulate", scene, "--duration", t)["bodies"][0] for t in (0.1, 0.4))
    assert early["position"] + late["position"] == pytest.approx([0.5, 0, 2, 1, 0, 0])
    assert late["rotation"] == pytest.approx([math.cos(math.pi / 8), 0, 0, math.sin(math.pi / 8)])


def test_vertices_are_pinned_and_scripted(carom):
    lifted = {"vertices": [12, 15], "velocity": [-0.1, 0, 0.2], "until": 0.1}
    turned = {"vertices": [1, 2], "angular_velocity": [1, 0, 0]}
    body = cloth(deformable={"pinned": [0], "scripted": [lifted, turned]})
    end = carom.json("simulate", carom.scene(body, duration=0.2))["bodies"][0]["vertices"]
    moved = np.array(end) - [0, 0, 1] - grid()["vertices"]
    assert moved[0] == pytest.approx([0, 0, 0])
    assert moved[15] == pytest.approx([-0.01, 0, 0.02])
    assert moved[2] == pytest.approx([0, 0.05 * (math.cos(0.2) - 1), 0.05 * math.sin(0.2)])


def test_mesh_from_frames_lifts_particles(carom):
    frames = [
        carom.write(f"lift/{z}.obj", f"v -1 -1 {z}\nv 2 -1 {z}\nv -1 2 {z}\nf 1 2 3\n")
        for z in (0, 0.1)
    ]
    lift = {"shape": frames[0], "deformable": {"frames": frames, "frame_time": 0.4, "thickness": 0}}
    beads = {"type": "particles", "vertices": [[0, 0, 0.02], [0.1, 0, 0.02]]}
    scene = carom.scene(lift, {"shape": beads, "mass": 1, "deformable": {"thickness": 0.01}})
    surface, load = carom.json("simulate", scene, "--duration", 0.3)["bodies"]
    assert [row[2] for row in surface["vertices"]] == pytest.approx([0.075] * 3)
    assert [row[2] for row in load["vertices"]] == pytest.approx([0.085] * 2, abs=0.003)


def test_crossing_start_is_refused_with_its_triangles(carom):
    # The blade passes through the middle cell, on the side of its diagonal that is triangle 8.
    corners = [[0.02, -0.02, -0.1], [0.02, -0.03, 0.1], [0.03, -0.02, 0.1]]
    blade = cloth("blade", shape={"type": "mesh", "vertices": corners, "triangles": [[0, 1, 2]]})
    message = carom.error("simulate", carom.scene(cloth(), blade))
    assert 'triangle 8 of "cloth"' in message
    assert 'triangle 0 of "blade"' in message


def test_pinched_cloth_stops_at_the_last_good_state(carom):
    press = box("press", [0, 0, 0.55], velocity=[0, 0, -0.5])
    scene = carom.scene(FLOOR, cloth(at=(0, 0, 0.01)), press, duration=0.3)
    message = carom.run("simulate", scene, "-o", "a.csv", status=2).stderr
    assert re.search(r"at time 0\.(09|1)", message)
    assert re.search(r'of "cloth" is pinched .* near \(', message)
    report = carom.json("simulate", scene, status=2)
    _, sheet, lid = report["bodies"]
    assert not report["completed"]
    assert all(0 < row[2] < lid["position"][2] - 0.5 for row in sheet["vertices"])
    last = (carom.folder / "a.csv").read_text().splitlines()[-1]
    assert float(last.split(",")[0]) == report["time"]
