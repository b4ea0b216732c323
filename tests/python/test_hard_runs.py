"""Runs that are too tight, too fast or too crowded: each stays right, or stops and says why."""

import contextlib
import itertools

import numpy as np
import pytest
import trimesh
from samples import sheet

import carom

RADIUS, END, STEP = 0.05, 2, 0.004
SWEPT_RESPONSES = ("impulse", "event")
SLIDERS = {
    "ball": carom.Sphere(RADIUS),
    "block": carom.Box([2 * RADIUS] * 3),
    "mesh": carom.Mesh(trimesh.creation.box([2 * RADIUS] * 3)),
    "disc": carom.Cylinder(RADIUS, 2 * RADIUS),
    "swept": carom.Swept([[x * RADIUS, 0, 0, RADIUS] for x in (-0.9, -0.6, -0.3, 0)]),
    "revolved": carom.Revolved([[-RADIUS, 0.7 * RADIUS], [0, RADIUS], [RADIUS, 0.7 * RADIUS]]),
}


def channel(kind, gap):
    """A duct along x about the axis, which is `gap` wider than a slider on each side."""
    inner, outer = RADIUS + gap, RADIUS + gap + 0.02
    walls = np.array(
        [
            [[-0.2, -outer, -outer], [END, outer, -inner]],
            [[-0.2, -outer, inner], [END, outer, outer]],
            [[-0.2, inner, -inner], [END, outer, inner]],
            [[-0.2, -outer, -inner], [END, -inner, inner]],
            [[END, -outer, -outer], [END + 0.002, outer, outer]],
        ]
    )
    if kind == "mesh":
        return carom.Mesh(trimesh.util.concatenate([trimesh.creation.box(bounds=w) for w in walls]))
    return carom.Compound([(carom.Box(high - low), (high + low) / 2) for low, high in walls])


@pytest.mark.filterwarnings("ignore::carom.SimulationWarning")
@pytest.mark.parametrize("response", SWEPT_RESPONSES)
@pytest.mark.parametrize("kind", ["compound", "mesh"])
@pytest.mark.parametrize("slider", SLIDERS)
def test_a_fast_body_stays_in_a_snug_channel(random, slider, kind, response):
    for gap in -1e-6, 0, 1e-5, 1e-3, 0.02:
        turn = random.normal(size=4)
        axis = trimesh.transformations.quaternion_matrix(turn)[:3, 0]
        simulation = carom.Simulation(response)
        simulation.add(channel(kind, gap), carom.pose([0, 0, 0], wxyz=turn))
        start = carom.pose(random.uniform(0, 1) * axis, wxyz=turn)
        velocity = random.uniform(150, 600) * axis
        body = simulation.add(SLIDERS[slider], start, mass=1, velocity=velocity, friction=0)
        reached = []
        for _ in range(5):
            simulation.step()
            reached.append(simulation.state(body).position @ axis)
        # A wedged pair is swept for an overlap of a quarter of its thickness. The time is then put
        # back to where the faces met, which a revolved shape's thin slices tell only roughly.
        assert max(reached) < END - RADIUS + (0.025 if slider == "revolved" else 0.005), gap
        if slider == "ball":
            assert reached[-1] == pytest.approx(END - RADIUS, abs=0.005), gap


@pytest.mark.parametrize("response", SWEPT_RESPONSES)
def test_a_scripted_channel_takes_its_ball_along(response):
    simulation = carom.Simulation(response, gravity=(0, 0, 0))
    duct = simulation.add(channel("compound", 0), velocity=[-20000, 0, 0])
    ball = simulation.add(SLIDERS["ball"], mass=1, friction=0)
    simulation.step()
    offset = simulation.state(ball).position - simulation.state(duct).position
    assert offset == pytest.approx([END - RADIUS, 0, 0], abs=0.005)


@pytest.mark.filterwarnings("ignore::carom.SimulationWarning")
@pytest.mark.parametrize("radius", [1e-4, 1e-8])
def test_a_speck_inside_a_fast_body_does_not_hold_it_back(radius):
    simulation = carom.Simulation(gravity=(0, 0, 0))
    simulation.add(carom.Sphere(radius), [0, 0, 0.09])
    plank = simulation.add(carom.Box([20, 1, 0.2]), mass=1, velocity=[30, 0, 0], friction=0)
    simulation.advance(0.02)
    assert simulation.state(plank).position[0] == pytest.approx(0.6, rel=1e-3)


@pytest.mark.parametrize("response", SWEPT_RESPONSES)
def test_a_ball_that_bounces_thousands_of_times_in_a_step_stays_between_its_walls(response):
    simulation = carom.Simulation(response, gravity=(0, 0, 0))
    for x in -0.02, 0.02:
        simulation.add(carom.Box([0.002, 1, 1]), [x, 0, 0])
    ball = simulation.add(carom.Sphere(0.01), mass=1, velocity=[3e4, 0, 0], restitution=1)
    for _ in range(3):
        with pytest.warns(carom.SimulationWarning, match="too many impacts"):
            simulation.step()
        state = simulation.state(ball)
        assert abs(state.position[0]) < 0.01
        assert abs(state.velocity[0]) == pytest.approx(3e4)


def test_thousands_of_shots_in_one_step_all_stop_at_a_thin_wall(random):
    simulation, shot = carom.Simulation(gravity=(0, 0, 0)), carom.Sphere(1e-4)
    simulation.add(carom.Box([0.002, 9, 9]))
    for y, z in itertools.product(np.arange(40) / 10, repeat=2):
        simulation.add(shot, [random.uniform(-3.9, -0.1), y, z], mass=1, velocity=[1000, 0, 0])
    with pytest.warns(carom.SimulationWarning, match="too many impacts"):
        simulation.advance(2 * STEP)
    assert simulation.states().position[1:, 0] == pytest.approx(-0.0011, abs=1e-4)


@pytest.mark.filterwarnings("ignore::carom.SimulationWarning")
def test_a_script_that_strikes_too_often_for_a_step_stops_the_run(random):
    simulation, shot = carom.Simulation(gravity=(0, 0, 0)), carom.Sphere(1e-4)
    plate = simulation.add(carom.Box([0.002, 12, 12]), velocity=[1000, 0, 0])
    for y, z in itertools.product(np.arange(50) / 10, repeat=2):
        simulation.add(shot, [random.uniform(0.1, 3.9), y, z], mass=1, restitution=0.5)
    with pytest.raises(carom.ConflictError, match="shorter steps"):
        simulation.step()
    assert simulation.states().position[1:, 0].min() > simulation.state(plate).position[0]


@pytest.mark.filterwarnings("ignore::carom.SimulationWarning")
@pytest.mark.parametrize("response", [*SWEPT_RESPONSES, "penalty"])
@pytest.mark.parametrize(
    "arm", [carom.Sphere(0.15), carom.Capsule(0.05, 0.2), carom.Box([0.1] * 3)], ids=repr
)
def test_a_script_that_runs_into_held_vertices_leaves_the_cloth_whole(random, arm, response):
    flat, triangles = sheet(8)
    vertices, speed = flat[:, [0, 2, 1]], 4
    for height in 0.5, 0.47, 0:
        simulation, held = carom.Simulation(response), vertices[:, 2] == 0.5
        cloth = simulation.add_cloth(vertices, triangles, mass=0.2, thickness=0.004, pinned=held)
        simulation.add(arm, [random.uniform(-0.3, 0.3), -0.17, height], velocity=[0, speed, 0])
        pinched = height > 0 and response != "penalty"  # Under penalty it passes through.
        stop = pytest.raises(carom.ConflictError, match="pinched")
        with stop if pinched else contextlib.nullcontext():
            simulation.advance(0.3 / speed)
        assert np.abs(simulation.vertices(cloth)).max() < 1.6  # It is 1 long, and held at 0.5.
        assert simulation.energy().kinetic < 0.2 * (5 * speed) ** 2 / 2
