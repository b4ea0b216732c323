import re
import runpy

import numpy as np
import pytest
from samples import BALL, ROOT, run_python
from scipy.integrate import solve_ivp

import carom

EXAMPLES = ROOT / "examples"


def test_an_event_stops_a_fall_at_the_closed_form_time():
    for place in (slice(0, 3), lambda _t, y, _gravity: y[:3]):
        touch = carom.ContactEvent(carom.HalfSpace(), None, BALL, place, margin=0.5)
        start = [0, 0, 3, 1, 0, 0]
        run = solve_ivp(lambda _, y, g: [*y[3:], 0, 0, -g], (0, 9), start, events=touch, args=(4,))
        assert (run.status, run.t[-1]) == (1, pytest.approx(1))


def test_an_event_refuses_what_does_not_place_a_body():
    for place in (slice(0, 7), slice(3, 10), slice(-9, 3), slice(0, 4)):
        with pytest.raises(ValueError, match="3 or 7 numbers within"):
            carom.ContactEvent(BALL, None, BALL, place)(0, np.ones(6 if place.start else 3))
    for indices in ([0, 1, 2], range(7), np.array([5, 3, 1]), (-3, -2, -1)):
        with pytest.raises(TypeError, match="could be indices"):
            carom.ContactEvent(BALL, None, BALL, indices)
    for place in ([0, 0, 5], [0, 3, 4.0], slice(-3, None), slice(None, None, 2)):
        assert carom.ContactEvent(BALL, None, BALL, place)(0, [0, 0, 4, 4, 3, 0]) == 4


def test_the_bouncing_box_keeps_its_energy():
    energies = [float(x) for x in re.findall(r"energy (\S+)", run_python(EXAMPLES / "bounce.py"))]
    assert len(energies) > 2
    assert energies == pytest.approx([energies[0]] * len(energies), rel=1e-6)


def test_the_planned_path_goes_round_the_rod():
    path = np.loadtxt(run_python(EXAMPLES / "robot.py").splitlines()[1:], delimiter=",")
    robot = carom.Robot.load(EXAMPLES / "robots/arm.urdf")
    world = carom.load_scene(EXAMPLES / "robots/cell.json")
    assert path[[0, -1], 0].tolist() == [-1, 1]
    assert robot.collides(np.linspace(path[0], path[-1], 2000), world).any()
    assert not robot.collides(np.linspace(path[:-1], path[1:], 2000), world).any()


def test_a_cluster_gives_what_one_process_does():
    example = runpy.run_path(EXAMPLES / "cluster.py")
    ring, chunk = example["ring"](), example["CHUNK"]
    count = sum(
        example["verdicts"](ring, *ends).sum() for ends in ((0, chunk), (chunk, chunk + 99))
    )
    printed = run_python(EXAMPLES / "cluster.py", "--count", chunk + 99)
    assert printed == f"{count} of {chunk + 99} poses collide\n"


def test_only_stand_ins_that_do_not_cover_the_pin_miss():
    printed = run_python(EXAMPLES / "pins.py", "--count", 300, encoding="utf-8")
    rows = [line.strip("| ").split(" | ") for line in printed.splitlines()[2:]]
    alarms, misses = ({row[0].split(",")[0]: int(row[i]) for row in rows} for i in (-2, -1))
    assert [row[-1] for row in rows if row[1] == "yes"] == ["0"] * 6
    assert alarms["Revolved: the pin itself"] == 0
    assert alarms["One sphere"] > alarms["Sphere tree"] > alarms["Level set"] > alarms["Mesh"]
    assert min(alarms["Axis-aligned box"], alarms["Oriented box"]) > alarms["Up to 8 boxes"]
    assert alarms["Swept"] > 0  # It hangs below the base.
    assert 0 < misses["Mesh"] < 30  # Its faces are within a millimetre of the pin.


def test_a_solver_cannot_step_over_a_thin_wall():
    wall, bullet = carom.Box([1e-4, 9, 9]), carom.Sphere(0.01)
    touch = carom.ContactEvent(wall, None, bullet, slice(0, 3))

    def fly(**limit):
        return solve_ivp(lambda *_: [300, 0, 0], (0, 1), [-7, 1, 2], events=touch, **limit)

    assert fly().status == 0
    assert fly(max_step=touch.max_step(300)).t[-1] == pytest.approx((7 - 0.01005) / 300)
    assert touch.max_step(300, depth=0.5, gap=2) == pytest.approx(0.01)
    assert touch.max_step(0, angular_speed_a=2, angular_speed_b=100, depth=1) == pytest.approx(
        1 / np.hypot(4.5, 4.5)
    )
    with pytest.raises(ValueError, match="speed is -1"):
        touch.max_step(-1)


def test_the_numpy_solver_drapes_its_cloth_without_a_crossing(tmp_path):
    example = runpy.run_path(EXAMPLES / "cloth_solver.py")
    vertices, triangles = example["sheet"](10)
    frames, surface = (
        [vertices, *example["solve"](vertices, triangles, 100)],
        carom.Surface(triangles),
    )
    assert min(map(surface.first_impact, frames, frames[1:])) == np.inf
    assert np.min(frames, axis=(0, 1))[2] > 0
    assert np.linalg.norm(np.subtract(frames, [0, 0, 0.2]), axis=2).min() > 0.2
    assert frames[-1][:, 2].min() < 0.02 < 0.39 < frames[-1][:, 2].max()
    printed = run_python(EXAMPLES / "cloth_solver.py", tmp_path / "a.html", "--steps", 3)
    assert (printed, (tmp_path / "a.html").exists()) == ("3 steps, 0 crossings\n", True)
