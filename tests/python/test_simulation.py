"""Simulations, against closed forms."""

import copy
import math
import pickle
import signal

import numpy as np
import pytest
from samples import BALL, CUBE, RING, assert_same_bits, sheet

import carom

G, NO_GRAVITY = 9.81, (0, 0, 0)
STATE = ("id", "pose", "velocity", "angular_velocity")

pytestmark = pytest.mark.filterwarnings("error::carom.SimulationWarning")


def on_a_floor(*arguments, **options):
    simulation = carom.Simulation(*arguments, **options)
    simulation.add(carom.HalfSpace(), name="floor")
    return simulation


@pytest.mark.parametrize(("response", "within"), [("impulse", 1e-3), ("event", 1e-5)])
def test_a_ball_bounces_when_and_as_it_should(response, within):
    simulation = on_a_floor(response)
    ball = simulation.add(BALL, [1, 2, 1.5], mass=2, restitution=0.5)
    impacts, fall = simulation.advance(1).impacts, math.sqrt(2 / G)
    assert impacts.time == pytest.approx([fall, 2 * fall], abs=within)
    assert impacts.impulse == pytest.approx([3 * G * fall, 1.5 * G * fall], rel=10 * within)
    first = impacts[0]
    assert (first.kind, first.a, first.b) == (carom.EventKind.IMPACT, 0, ball)
    np.testing.assert_allclose([first.point, first.normal], [[1, 2, 0], [0, 0, 1]], atol=within)
    assert simulation.time == pytest.approx(1)


@pytest.mark.parametrize("response", ["impulse", "penalty", "event"])
def test_a_floor_bears_the_weight_of_a_box(response):
    simulation = on_a_floor(response, sleep=False)
    simulation.add(CUBE, [0, 0, 0.505], density=3, name="box")
    assert carom.EventKind.CONTACT_BEGINS in simulation.advance(0.5).kind
    contacts = simulation.contacts()
    np.testing.assert_allclose(contacts.force.sum(axis=0), [0, 0, 3 * G], atol=0.05)
    assert set(zip(contacts.a, contacts.b, strict=True)) == {(0, 1)}
    assert simulation.state("box").position[2] == pytest.approx(0.5, abs=0.01)


def test_a_pair_has_its_own_friction_or_passes_through():
    simulation = on_a_floor()
    usual, own, ghost = (
        simulation.add(CUBE, [0, 3 * i, 0.5], mass=1, velocity=[2, 0, 0]) for i in range(3)
    )
    simulation.set_pair("floor", own, friction=0.25)
    simulation.ignore(ghost, "floor")
    masked = simulation.add(BALL, [0, 9, 0.5], mass=1, mask=2)
    simulation.advance(1)
    position = simulation.states().position
    assert position[[usual, own], 0] == pytest.approx([2 / (0.5 * G), 2 / (0.25 * G)], rel=0.02)
    assert position[[ghost, masked], 2] == pytest.approx(0.5 - G / 2)


def test_forces_and_blows_follow_newton():
    simulation = carom.Simulation(gravity=NO_GRAVITY)
    body = simulation.add(BALL, mass=2, inertia=[3, 3, 4], center_of_mass=[0, 0, 0.25])
    simulation.set_force(body, [4, 0, 0], torque=[0, 0, 2])
    simulation.advance(1)
    state = simulation.state(body)
    np.testing.assert_allclose(state.center_of_mass, [1, 0, 0.25], atol=1e-9)
    np.testing.assert_allclose(state.rotation, [math.cos(1 / 8), 0, 0, math.sin(1 / 8)], atol=1e-3)
    simulation.strike(body, [0, 2, 0], point=state.center_of_mass + np.array([1, 0, 0]))
    simulation.strike(body, [-4, 0, 0])
    state, energy = simulation.state(body), simulation.energy()
    np.testing.assert_allclose([state.velocity, state.angular_velocity], np.eye(3)[1:], atol=1e-9)
    np.testing.assert_allclose(energy.momentum, [0, 2, 0], atol=1e-9)
    np.testing.assert_allclose(energy.angular_momentum, [-0.5, 0, 6], atol=1e-9)
    assert (energy.kinetic, energy.total) == pytest.approx((3, 3))


def test_set_state_changes_only_what_is_given():
    simulation = carom.Simulation()
    body = simulation.add(BALL, [1, 2, 3], mass=2, velocity=[4, 5, 6])
    simulation.set_state(body, angular_velocity=[7, 8, 9])
    assert simulation.energy().potential == pytest.approx(6 * G)
    simulation.set_state(body, [0, 0, 1])
    state = simulation.state(body)
    assert [*state.position, *state.velocity, *state.angular_velocity] == [0, 0, 1, *range(4, 10)]


def test_a_steered_body_arrives_and_throws_a_ball():
    simulation = carom.Simulation(gravity=NO_GRAVITY)
    bat = simulation.add(CUBE)
    ball = simulation.add(BALL, [1.5, 0, 0], mass=1, restitution=1)
    simulation.steer(bat, [1, 0, 0], duration=0.5)
    simulation.advance(1)
    assert simulation.state(bat).position == pytest.approx([1, 0, 0])
    assert simulation.state(ball).velocity == pytest.approx([4, 0, 0], abs=1e-3)
    simulation.run(0.1, control=lambda own: own.steer(bat, [1, own.time + 0.004 - 1, 0]))
    assert simulation.state(bat).position == pytest.approx([1, 0.1, 0])


def test_ids_are_never_reused_and_survive_saving():
    simulation = on_a_floor()
    simulation.remove(simulation.add(BALL, name="ball"))
    simulation = carom.Simulation.from_bytes(simulation.to_bytes())
    assert simulation.add(BALL, [0, 0, 0.6], mass=1, name="ball") == 2
    assert (list(simulation), 1 in simulation, simulation.name_of(2)) == ([0, 2], False, "ball")
    assert simulation.states().kind.tolist() == [carom.BodyKind.FIXED, carom.BodyKind.DYNAMIC]
    assert simulation.advance(0.2).impacts.b.tolist() == [simulation.id_of("ball")]
    assert simulation.shape_of("ball").radius == 0.5
    with pytest.raises(ValueError, match="no body 1"):
        simulation.state(1)


def busy():
    simulation = on_a_floor(step=0.005, iterations=20)
    simulation.add(RING, [0, 0, 0.45, 1, 0.05, 0, 0], mass=1, name="ring")
    simulation.add(CUBE, [1, 0, 1.5], mass=1, angular_velocity=[1, 2, 3], restitution=0.5)
    vertices, triangles = sheet(4)
    simulation.add_cloth(vertices + np.array([4, 0, 0.1]), triangles, mass=0.1, pinned=[0])
    return simulation


def test_every_kind_of_copy_goes_on_with_the_same_bits(tmp_path):
    simulation = busy()
    simulation.label = "kept"
    simulation.advance(0.2)
    simulation.save(tmp_path / "state")
    twins = [copy.copy(simulation), pickle.loads(pickle.dumps(simulation))]
    assert twins[1].label == "kept"
    twins.append(carom.Simulation.load(tmp_path / "state"))
    simulation.advance(0.2)
    for twin in twins:
        twin.advance(0.2)
        assert_same_bits(twin.states(), simulation.states(), STATE)
        np.testing.assert_array_equal(twin.vertices(3), simulation.vertices(3))
        assert twin.options == simulation.options
    assert carom.Simulation(**vars(simulation.options)).options.iterations == 20


def test_a_bad_file_is_named_and_a_failed_write_leaves_nothing(tmp_path):
    (tmp_path / "cut").write_bytes(on_a_floor().to_bytes()[:-3])
    with pytest.raises(ValueError, match="cut: "):
        carom.Simulation.load(tmp_path / "cut")
    (tmp_path / "folder").mkdir()
    with pytest.raises(OSError, match="folder: it is a directory"):
        on_a_floor().save(tmp_path / "folder")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cut", "folder"]


def test_a_run_takes_the_course_of_one_advance():
    plain, recorded = busy(), busy()
    events = plain.advance(0.302)
    replay = recorded.run(0.302, every=25)
    assert replay.times == pytest.approx([0, 0.125, 0.25, 0.302])
    assert_same_bits(recorded.states(), plain.states(), STATE)
    assert_same_bits(recorded.events, events, ("time", "kind", "a", "b", "impulse"))
    assert len(events) > 0
    assert recorded.run(0.008, replay=replay).times[3:] == pytest.approx([0.302, 0.305, 0.31])


@pytest.mark.parametrize("way", ["advance", "run"])
def test_ctrl_c_keeps_what_was_computed(way):
    simulation = on_a_floor(sleep=False)
    simulation.add(BALL, [0, 0, 0.501], mass=1, velocity=[0, 0, -1])
    with pytest.raises(KeyboardInterrupt), carom.progress(interrupt):
        getattr(simulation, way)(1e8)
    assert 0 < simulation.time < 1e8
    assert simulation.events.impacts.time[0] == pytest.approx(0.001, abs=1e-4)
    if way == "run":
        assert simulation.replay.times[-1] == simulation.time
    assert len(simulation.step().impacts) == 0


def interrupt(_fraction):
    signal.raise_signal(signal.SIGINT)


def test_a_simulation_is_lent_to_one_call_at_a_time():
    simulation = on_a_floor()
    with (
        pytest.raises(RuntimeError, match="in use"),
        carom.progress(lambda _: simulation.remove(0)),
    ):
        simulation.advance(1e8)
    assert "floor" in simulation


def test_an_overlap_at_the_start_warns_once_at_the_callers_line():
    simulation = on_a_floor()
    simulation.add(BALL, [0, 0, 0.3], mass=1)
    with pytest.warns(carom.SimulationWarning, match="'floor' and body 1 overlap") as caught:
        simulation.step()
    assert [each.filename for each in caught] == [__file__]
    with pytest.raises(ValueError, match="duration"):
        simulation.advance(-1)
    assert not simulation.events


def test_bad_input_is_refused_by_name():
    simulation = on_a_floor()
    rod = simulation.add_rod([[0, 0, 1], [1, 0, 1]], mass=1)
    for cause, call in [
        ("step", lambda: carom.Simulation(step=0)),
        ("response", lambda: carom.Simulation("soft")),
        ("mass", lambda: simulation.add(BALL, mass=-1)),
        ("mass", lambda: simulation.add(BALL, mass=0)),
        ("restitution", lambda: simulation.add(BALL, mass=1, restitution=1.5)),
        ("half-space", lambda: simulation.add(carom.HalfSpace(), mass=1)),
        ("inertia", lambda: simulation.add(BALL, mass=1, inertia=[0, 0, 0])),
        ("already", lambda: simulation.add(BALL, name="floor")),
        ("friction", lambda: simulation.set_pair(0, rod, friction=-1)),
        ("no mass", lambda: simulation.strike("floor", [1, 0, 0])),
        ("rigid", lambda: simulation.vertices("floor")),
        ("deformable", lambda: simulation.steer(rod, None)),
        ("pinned", lambda: simulation.add_particles([[0, 0, 2]], mass=1, pinned=[1])),
        ("2 vertices, but 1 targets", lambda: simulation.hold(rod, None, [0, 0, 1])),
        ("duration", lambda: simulation.run(math.inf)),
        ("duration", lambda: simulation.run(-1)),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
    assert list(simulation) == [0, rod]


def test_cloth_and_particles_come_to_rest_at_their_thickness():
    simulation, (vertices, triangles) = on_a_floor(), sheet(5)
    lifted = vertices + np.array([0, 0, 0.05])
    cloth = simulation.add_cloth(lifted, triangles, density=0.2, thickness=0.01)
    dust = simulation.add_particles([[3, 0, 0.1], [4, 0, 0.2]], mass=1, thickness=0.02)
    simulation.advance(0.8)
    assert simulation.vertices(cloth)[:, 2] == pytest.approx(0.01, abs=2e-3)
    assert simulation.vertices(dust)[:, 2] == pytest.approx(0.02, abs=4e-3)
    now = simulation.deformable(cloth)
    np.testing.assert_array_equal(now.triangles, triangles)
    assert (now.masses.sum(), now.thickness) == pytest.approx((0.2, 0.01))
    assert np.abs(now.velocities).max() < 0.01
    assert simulation.deformable(dust).particles.tolist() == [0, 1]
    assert simulation.shape_of(cloth) is None
    spent = simulation.timings()
    assert spent.passes >= 200
    assert 0 < spent.detection + spent.response <= spent.total


def test_the_usual_thickness_follows_the_size():
    simulation, corners = carom.Simulation(), np.uint16([[0, 0, 0], [300, 0, 0], [0, 400, 0]])
    simulation.add_cloth(corners, [[0, 1, 2]])
    simulation.add_rod(corners[:2])
    simulation.add_particles(corners)
    assert [simulation.deformable(i).thickness for i in simulation] == pytest.approx([80, 60, 4])
    with pytest.raises(ValueError, match="triangle"):
        simulation.add_cloth(corners, [[0, 1, 3]])


def test_a_hanging_rod_stretches_by_half_its_weight_over_its_stiffness():
    simulation, line = carom.Simulation(), np.linspace([0, 0, 0], [0, 0, -1], 9)
    rod = simulation.add_rod(line, mass=1, stretch_stiffness=500, damping=0.05, pinned=[0])
    simulation.advance(1.5)
    assert -1 - simulation.vertices(rod)[-1, 2] == pytest.approx(G / 2 / 500, rel=0.02)
    assert simulation.energy().elastic == pytest.approx(G**2 / 6 / 500, rel=0.05)


def test_held_vertices_follow_and_released_ones_fall():
    simulation, points = carom.Simulation(), np.eye(3)
    body = simulation.add_particles(points, mass=1, pinned=[False, False, True])
    simulation.hold(body, -3, [2, 0, 0], duration=0.1)
    simulation.advance(0.2)
    np.testing.assert_allclose(simulation.vertices(body)[::2], [[2, 0, 0], [0, 0, 1]], atol=1e-12)
    simulation.let_go(body, slice(1))
    simulation.advance(0.1)
    falling = simulation.deformable(body).velocities[:, 2]
    assert falling == pytest.approx([-0.1 * G, -0.3 * G, 0])


def test_a_pinch_raises_and_keeps_the_last_good_state():
    simulation, (vertices, triangles) = on_a_floor(), sheet(3)
    cloth = simulation.add_cloth(
        vertices + np.array([0, 0, 0.01]), triangles, mass=1, thickness=0.01
    )
    simulation.add(carom.Box([2, 2, 1]), [0, 0, 0.6], velocity=[0, 0, -1])
    with pytest.raises(carom.ConflictError, match="pinch") as raised:
        simulation.run(0.2)
    assert raised.value.pair is None
    assert 0.07 < simulation.time <= 0.1
    assert simulation.vertices(cloth)[:, 2].min() > 0
    assert simulation.replay.times[-1] == simulation.time


def test_a_scene_has_the_rigid_bodies_as_they_stand_under_their_ids():
    simulation = carom.Simulation(gravity=(0, 0, 0))
    simulation.add(carom.Sphere(1), name="gone")
    simulation.add_rod([[9, 0, 1], [9, 1, 1]], mass=1, thickness=0.01)
    ball = simulation.add(
        carom.Sphere(1), [0, 5, 0], name="ball", mass=1, velocity=[2, 0, 0], groups=4, padding=0.5
    )
    simulation.remove("gone")
    simulation.advance(1)
    scene = carom.Simulation.from_bytes(simulation.to_bytes()).scene()
    hit = scene.raycast([2, 5, 9], [0, 0, -1])
    assert (list(scene), hit.body, scene["ball"].groups) == ([ball], ball, 4)
    assert (hit.distance, scene[ball].padding) == pytest.approx((8, 0.5))
