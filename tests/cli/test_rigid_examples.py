"""The example scenes of rigid bodies, against what mechanics says of them."""

import json
import math
from pathlib import Path

import pytest

SCENES = Path(__file__).resolve().parents[2] / "examples/scenes"
G = 9.81


def simulate(carom, name, duration):
    run = carom.json("simulate", SCENES / f"{name}.json", "--duration", duration)
    return {body["name"]: body for body in run["bodies"]}, run["impacts"]


def scene_of(name):
    return json.loads((SCENES / f"{name}.json").read_text())


def test_the_ball_bowls_pins_over_from_the_pocket(carom):
    bodies, impacts = simulate(carom, "bowling", 0.6)
    struck = [impact["a"] for impact in impacts if impact["b"] == "ball" and "pin " in impact["a"]]
    assert list(dict.fromkeys(struck))[:3] == ["pin 1", "pin 3", "pin 5"]
    for start in scene_of("bowling")["bodies"]:
        if start["name"] in struck:
            assert math.dist(start["position"], bodies[start["name"]]["position"]) > 0.1


def test_the_rack_stands_until_the_ball_comes(carom):
    bodies, _ = simulate(carom, "bowling", 0.18)
    for start in scene_of("bowling")["bodies"]:
        if start["shape"] == "pin":
            assert bodies[start["name"]]["position"] == pytest.approx(start["position"], abs=5e-4)


def test_a_break_loses_energy_and_keeps_the_balls_on_the_table(carom):
    bodies, _ = simulate(carom, "billiards", 1)
    balls = [body for name, body in bodies.items() if "ball" in name]
    radius = scene_of("billiards")["shapes"]["ball"]["radius"]
    twice_energy = sum(
        math.hypot(*b["velocity"]) ** 2 + 0.4 * (radius * math.hypot(*b["angular_velocity"])) ** 2
        for b in balls
    )
    assert 0.1 * 7**2 < twice_energy < 0.6 * 7**2
    for x, y, z in (ball["position"] for ball in balls):
        assert max(abs(x) / 1.27, abs(y) / 0.635) < 1
        assert z == pytest.approx(radius, abs=2e-3)


def test_the_cradle_passes_its_swing_to_the_last_ball(carom):
    length, angle = 0.4, math.radians(30)
    gyration = length**2 + 0.001
    quarter = math.pi / 2 * math.sqrt(gyration / (G * length)) * (1 + angle**2 / 16)
    speed = length * math.sqrt(2 * G * length * (1 - math.cos(angle)) / gyration)
    bodies, impacts = simulate(carom, "cradle", quarter + 0.01)
    first = next(i for i in impacts if (i["a"], i["b"]) == ("ball 1", "ball 2"))
    assert first["time"] == pytest.approx(quarter, abs=2e-3)
    speeds = [bodies[f"ball {i}"]["velocity"][0] for i in range(1, 6)]
    assert speeds == pytest.approx([0, 0, 0, 0, speed], abs=0.04)


def test_the_tower_stands_until_it_is_struck(carom):
    before, _ = simulate(carom, "tower", 0.7)
    assert before["block 36"]["position"] == pytest.approx([0.102, 0, 0.69], abs=2e-3)
    after, _ = simulate(carom, "tower", 1.1)
    assert math.hypot(*after["block 5"]["position"][:2]) > 0.1


def test_concave_parts_come_to_lie_in_the_tray_without_overlap(carom):
    scene = scene_of("parts")
    scene["bodies"] = scene["bodies"][:10]
    run = carom.json("simulate", carom.write("start.json", scene), "--duration", 1)
    for body, end in zip(scene["bodies"][2:], run["bodies"][2:], strict=True):
        assert max(map(abs, end["position"])) < 0.22
        body.update(position=end["position"], rotation=end["rotation"])
    scene["ignore"] = [["floor", "tray"]]
    assert carom.json("distance", carom.write("end.json", scene))["distance"] > -5e-4
