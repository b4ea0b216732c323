"""Bodies that are only watched: sensors, and scripted bodies that meet fixed ones."""

import numpy as np
import pytest
import trimesh

import carom

G = 9.81
BEGINS, ENDS = carom.EventKind.CONTACT_BEGINS, carom.EventKind.CONTACT_ENDS
every_response = pytest.mark.parametrize("response", ["impulse", "penalty", "event"])
CUBES = [carom.Box([1, 1, 1]), carom.Mesh(trimesh.creation.box([1, 1, 1]))]


@every_response
@pytest.mark.parametrize("zone", CUBES)
@pytest.mark.parametrize("speed", [1, 5000])
@pytest.mark.parametrize("mover", ["dynamic", "scripted", "sensor"])
def test_a_sensor_tells_when_a_body_enters_and_leaves(response, zone, speed, mover):
    simulation = carom.Simulation(response, gravity=(0, 0, 0))
    velocities = ([-speed, 0, 0], [0, 0, 0]) if mover == "sensor" else ([0, 0, 0], [speed, 0, 0])
    simulation.add(zone, sensor=True, velocity=velocities[0])
    mass = 1 if mover == "dynamic" else None
    ball = simulation.add(carom.Sphere(0.1), [-1, 0.2, 0], mass=mass, velocity=velocities[1])
    events = simulation.advance(3 / speed)
    assert events.kind.tolist() == [BEGINS, ENDS]
    assert events.time * speed == pytest.approx([0.4, 1.6], abs=1e-4)
    assert simulation.state(ball).velocity.tolist() == velocities[1]


@every_response
def test_a_bullet_is_seen_in_each_part_of_a_sensor_that_it_crosses_in_one_step(response):
    simulation = carom.Simulation(response, gravity=(0, 0, 0), step=0.004)
    gate = carom.Box([0.02, 1, 1])
    simulation.add(carom.Compound([(gate, [x, 0, 0]) for x in (-0.1, 0.1)]), sensor=True)
    simulation.add(carom.Sphere(0.01), [-0.2, 0, 0], mass=1, velocity=[1000, 0, 0])
    events = simulation.step()
    assert events.kind.tolist() == [BEGINS, ENDS] * 2
    assert events.time * 1000 == pytest.approx([0.08, 0.12, 0.28, 0.32], abs=1e-3)


def test_a_body_may_sleep_in_a_sensor_which_holds_nothing_up():
    simulation = carom.Simulation()
    simulation.add(carom.HalfSpace())
    zone = simulation.add(CUBES[0], sensor=True)
    crate = simulation.add(carom.Box([0.2] * 3), [0, 0, 0.3], mass=1)
    falling = simulation.add(CUBES[0], [5, 0, 1], mass=1, sensor=True)
    cloth = simulation.add_rod([[-0.3, 0.3, 0.6], [0.3, 0.3, 0.6]], mass=1, thickness=0.01)
    events = simulation.advance(2)
    assert events[events.a == zone].kind.tolist() == [BEGINS]
    assert simulation.state(crate).asleep
    assert simulation.state(falling).position[2] == pytest.approx(1 - 2 * G)
    assert simulation.state(cloth).position[2] < 0.02
    later = carom.Simulation.from_bytes(simulation.to_bytes())
    later.set_state(crate, pose=[3, 0, 0.1])
    events = later.step()
    assert events[events.a == zone].kind.tolist() == [ENDS]


@pytest.mark.parametrize(
    "wall", [carom.Box([0.002, 2, 2]), carom.Mesh(trimesh.creation.box([0.002, 2, 2]))]
)
@pytest.mark.parametrize("speed", [0.01, 1, 1000])
def test_a_scripted_body_that_is_driven_into_a_fixed_one_is_warned_of_once(wall, speed):
    simulation = carom.Simulation()
    simulation.add(wall, [0.101, 0, 0])
    ram = simulation.add(carom.Box([0.1] * 3))
    simulation.step()
    simulation.steer(ram, [0.3, 0, 0], duration=0.3 / speed)
    with pytest.warns(carom.SimulationWarning, match="driven into each other"):
        events = simulation.advance(0.3 / speed)
    assert events.kind.tolist() == [carom.EventKind.PASSED_THROUGH]
    assert events.time[0] == pytest.approx(0.004 + 0.05 / speed, abs=0.004 + 1e-4 / speed)


@pytest.mark.parametrize("shape", CUBES)
@pytest.mark.parametrize("height", [0.5, 0.2], ids=["touching", "placed in overlap"])
@pytest.mark.parametrize("speed", [1, 300])
def test_a_scripted_body_that_slides_along_a_fixed_one_is_not(shape, height, speed):
    simulation = carom.Simulation()
    simulation.add(carom.Box([20, 20, 1]), [0, 0, -0.5])
    simulation.add(shape, [0, 0, height], velocity=[speed, 0, 0], angular_velocity=[0, 0, 3])
    assert len(simulation.advance(2 / speed)) == 0


@every_response
@pytest.mark.parametrize("shape", [carom.Sphere(0.1), carom.Cylinder(0.1, 0.3)])
def test_rolling_friction_stops_what_rolls_in_the_way_that_it_should(response, shape):
    simulation = carom.Simulation(response)
    simulation.add(carom.HalfSpace(), rolling_friction=0.01)
    pose = carom.pose([0, 0, 0.1], wxyz=[1, 1, 0, 0])
    body = simulation.add(
        shape, pose, mass=3, velocity=[1, 0, 0], angular_velocity=[0, 10, 0], rolling_friction=0.002
    )
    energy = simulation.energy().kinetic
    simulation.advance(3)
    assert simulation.state(body).position[0] == pytest.approx(
        energy / (3 * G * 0.01 / 0.1), rel=0.01
    )


@every_response
def test_spinning_friction_slows_a_spin_evenly(response):
    simulation = carom.Simulation(response)
    simulation.add(carom.HalfSpace())
    ball = simulation.add(
        carom.Sphere(0.1), [0, 0, 0.1], mass=3, angular_velocity=[0, 0, 20], spinning_friction=0.004
    )
    for time in 1, 3:
        simulation.advance(time - simulation.time)
        expected = max(20 - time * 0.004 * G / (0.4 * 0.1**2), 0)
        assert simulation.state(ball).angular_velocity == pytest.approx(
            np.r_[0, 0, expected], abs=0.05
        )
