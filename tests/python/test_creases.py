"""Contacts in the concave creases of a mesh, where a body touches two faces at once."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import carom


def floor_and_slope(degrees, crack=0.0):
    """A floor up to x = 0, and a slope that rises from there. One far corner may be loose."""
    run, rise = 2 * np.cos(np.radians(degrees)), 2 * np.sin(np.radians(degrees))
    points = np.array([[x, y, z] for x, z in [(-2, 0), (0, 0), (run, rise)] for y in (-2, 2)])
    corners = points[[[0, 2, 3], [0, 3, 1], [2, 4, 5], [2, 5, 3]]]
    corners[1, 0, 1] += crack
    return carom.Mesh(corners.reshape(-1, 3), np.arange(12).reshape(-1, 3))


# Each has a radius of 0.05 at its foot, and comes with the height of its origin.
FEET = {
    "coin": (carom.Cylinder(0.05, 0.002), 0.001),
    "cone": (carom.Cone(0.05, 0.05), 0.025),
    "tile": (carom.Box([0.1, 0.1, 0.01]), 0.005),
    "revolved": (carom.Revolved([[0, 0.05], [0.05, 0]]), 0),
}


@pytest.mark.parametrize("response", ["impulse", "penalty", "event"])
@pytest.mark.parametrize("crack", [0, 1e-5])
@pytest.mark.parametrize("name", FEET)
def test_a_wall_stops_what_touches_only_its_foot(name, crack, response):
    shape, height = FEET[name]
    simulation = carom.Simulation(response, gravity=[2, 0, -9.81])
    simulation.add(floor_and_slope(90, crack))
    body = simulation.add(shape, [-0.07, 0.01, height], density=2000, friction=0.01)
    simulation.advance(1)
    margin = 1e-3 if response == "penalty" else 1e-4  # Springs hold a body a little apart.
    assert simulation.state(body).position == pytest.approx([-0.05, 0.01, height], abs=margin)


@pytest.mark.parametrize("speed", [2, 5, 15])
def test_a_sliding_ball_does_not_sink_into_a_ramp(speed):
    ramp, ball = floor_and_slope(20), carom.Sphere(0.02)
    for start in np.linspace(0.1, 0.1 + 0.004 * speed, 7):
        simulation = carom.Simulation()
        simulation.add(ramp, friction=0)
        body = simulation.add(ball, [-start, 0.3, 0.02], mass=1, friction=0, velocity=[speed, 0, 0])
        for _ in range(25):
            simulation.step()
            assert carom.distance(ramp, None, ball, simulation.state(body).pose).distance > -2e-4


def test_contacts_show_the_depth_of_a_capsule_that_leans_in_a_groove(random):
    groove, capsule = floor_and_slope(110), carom.Capsule(0.02, 0.15)
    normals = np.array([[0, 0, 1], [-np.sin(np.radians(110)), 0, np.cos(np.radians(110))]])
    for _ in range(100):
        turn = Rotation.random(random_state=random)
        depths = random.uniform(2e-4, 2e-3, 2)
        heights = 0.02 + abs(normals @ turn.apply([0, 0, 0.075])) - depths
        x, z = np.linalg.solve(normals[:, ::2], heights)
        found = carom.contacts(groove, None, capsule, carom.pose([x, 0.3, z], xyzw=turn.as_quat()))
        for normal, depth in zip(normals, depths, strict=True):
            along = found.normal @ normal > 0.999
            assert found.distance[along].min() == pytest.approx(-depth, abs=1e-6)
