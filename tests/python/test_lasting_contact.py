"""Contact that lasts, or that comes at several points at once, against statics and conservation."""

import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

import carom

G = 9.81
RESPONSES = ["impulse", "penalty", "event"]
every_response = pytest.mark.parametrize("response", RESPONSES)


def posed(position, axes="z", *angles):
    turn = Rotation.from_euler(axes, np.squeeze(angles or 0.0))
    return carom.pose(position, xyzw=turn.as_quat())


def with_floor(response="impulse", friction=0.5, **options):
    simulation = carom.Simulation(response, **options)
    simulation.add(carom.HalfSpace(), friction=friction)
    return simulation


def advance_in_frames(simulation, duration, rate):
    for _ in range(round(duration * rate)):
        simulation.advance(1 / rate)


def heights_of(simulation, body, steps):
    heights = []
    for _ in range(steps):
        simulation.step()
        heights.append(simulation.state(body).position[2])
    return heights


SLIDERS = {
    "box": carom.Box([0.3] * 3),
    "ball": carom.Sphere(0.15),
    "can": carom.Cylinder(0.1, 0.3),
    "mesh": carom.Mesh(trimesh.creation.box([0.3] * 3)),
}


@every_response
@pytest.mark.parametrize("slider", SLIDERS)
@pytest.mark.parametrize("speed", [0.05, 3, 60])
def test_a_body_slides_over_tiles_that_are_bodies_of_their_own(random, response, slider, speed):
    simulation = carom.Simulation(response)
    tile = carom.Box([0.5, 0.5, 0.2])
    for x, y in np.ndindex(10, 2):
        simulation.add(tile, [0.5 * x, 0.5 * y - 0.25, -0.1], friction=0)
    start = posed([0.02, random.uniform(-0.1, 0.1), 0.15], "z", random.choice([0, 0.4]))
    body = simulation.add(SLIDERS[slider], start, mass=1, friction=0)
    simulation.advance(0.1)
    simulation.set_state(body, velocity=[speed, 0, 0])
    simulation.advance(min(4 / speed, 6))
    state = simulation.state(body)
    assert state.velocity == pytest.approx([speed, 0, 0], abs=0.002 * speed + 0.002)
    assert state.position[2] == pytest.approx(0.15, abs=0.002)


@pytest.mark.parametrize("rise", [0.002, 0.05])
def test_a_tile_that_stands_proud_still_stops_a_box(rise):
    simulation = carom.Simulation()
    for x, top in (0, 0), (2, rise):
        simulation.add(carom.Box([2, 2, 0.2]), [x, 0, top - 0.1], friction=0)
    body = simulation.add(SLIDERS["box"], [0, 0, 0.15], mass=1, friction=0, velocity=[0.5, 0, 0])
    simulation.advance(3)
    assert simulation.state(body).position[0] < 0.86


def test_a_ramp_that_starts_level_with_the_floor_is_climbed():
    simulation = with_floor(friction=0)
    wedge = [[x, y, z] for x, z in [(1, 0), (6, 0), (6, 0.5)] for y in (-1, 1)]
    simulation.add(carom.Convex(wedge), friction=0)
    body = simulation.add(SLIDERS["box"], [0, 0, 0.15], mass=1, friction=0, velocity=[2, 0, 0])
    heights = heights_of(simulation, body, 750)
    assert max(heights) - 0.15 == pytest.approx(2**2 / (2 * G), rel=0.05)


@every_response
@pytest.mark.parametrize("shape", [carom.Box([0.1] * 3), carom.Cylinder(0.015, 0.0025)])
def test_a_tall_stack_stands_even_while_it_is_kept_awake(response, shape):
    simulation, height = with_floor(response, sleep=False), 2 * shape.bounds.upper[2]
    for level in range(30):
        simulation.add(shape, [0, 0, height * (level + 0.5)], mass=1)
    for _ in range(20):
        simulation.advance(0.1)
        assert np.abs(simulation.states().position[:, :2]).max() < 0.01 * shape.bounds.upper[0]
    assert simulation.state(30).position[2] > 0.99 * 29.5 * height


def test_a_pyramid_stands():
    simulation, rows = with_floor(), 25
    for row in range(rows):
        for place in range(rows - row):
            simulation.add(carom.Box([1] * 3), [1.02 * (place + row / 2), 0, row + 0.5], mass=1)
    start = simulation.states().position
    simulation.advance(2)
    assert simulation.states().position == pytest.approx(start, abs=0.002)
    assert simulation.states().asleep[1:].all()


@every_response
@pytest.mark.parametrize("load", [1e3, 1e4, 1e6])
def test_a_light_block_bears_any_load(response, load):
    simulation = with_floor(response, sleep=False)
    block = carom.Box([0.5] * 3)
    simulation.add(block, [0, 0, 0.25], mass=1)
    simulation.add(block, [0.02, 0, 0.8], mass=load)
    simulation.advance(1)
    expected = np.array([[0, 0, 0.25], [0.02, 0, 0.75]])
    assert simulation.states().position[1:] == pytest.approx(expected, abs=0.005)
    contacts = simulation.contacts()
    assert contacts.force[contacts.a == 0, 2].sum() == pytest.approx(G * (load + 1), rel=0.01)


@pytest.mark.parametrize("friction", [0, 0.5])
def test_a_chain_holds_a_heavy_load(friction):
    simulation, pitch = carom.Simulation(), 2 * (0.05 - 0.01)
    ring = carom.Mesh(trimesh.creation.torus(0.05, 0.01, 12, 6))
    for link, mass in enumerate([None, *[1] * 6, 1000]):
        pose = posed([0, 0, -0.98 * pitch * link], "xz", np.pi / 2, np.pi / 2 * link)
        simulation.add(ring, pose, mass=mass, friction=friction)
    simulation.advance(1)
    assert -np.diff(simulation.states().position[:, 2]) == pytest.approx([pitch] * 7, rel=0.01)


@every_response
@pytest.mark.parametrize("squeeze", [5e-5, 2e-3])
@pytest.mark.parametrize("part", [carom.Box([0.04] * 3), carom.Sphere(0.02)])
def test_fingers_carry_what_they_squeeze_and_let_it_go(random, response, squeeze, part):
    simulation = with_floor(response)
    held = simulation.add(part, [0, 0, 0.02], mass=2, friction=0.3)
    finger = carom.Box([0.01, 0.02, 0.03])
    fingers = {side: simulation.add(finger, [side * 0.04, 0, 0.02]) for side in (-1, 1)}
    for half, height in (0.025 - squeeze, 0.02), (0.025 - squeeze, 0.22), (0.04, 0.22):
        for side, body in fingers.items():
            simulation.steer(body, [side * half, 0, height], duration=0.3)
        simulation.advance(random.uniform(0.6, 1))
        expected = height if half < 0.03 else 0.02
        assert simulation.state(held).position[2] == pytest.approx(expected, abs=0.002)


@every_response
@pytest.mark.parametrize("rate", [1, 60, 1000])
def test_a_parcel_keeps_its_place_on_a_turntable(response, rate):
    simulation = carom.Simulation(response)
    simulation.add(carom.Cylinder(1, 0.1), [0, 0, -0.05], angular_velocity=[0, 0, 3], friction=1)
    motion = {"velocity": [0, 1.5, 0], "angular_velocity": [0, 0, 3]}
    parcel = simulation.add(
        carom.Box([0.1, 0.1, 0.05]), [0.5, 0, 0.025], mass=1, friction=1, **motion
    )
    advance_in_frames(simulation, 5, rate)
    assert np.hypot(*simulation.state(parcel).position[:2]) == pytest.approx(0.5, abs=0.001)


@every_response
@pytest.mark.parametrize("rate", [1, 60, 1000])
def test_a_rocking_egg_keeps_its_energy(response, rate):
    radii, tilt = (0.03, 0.02, 0.02), 0.4
    height = np.hypot(radii[0] * np.sin(tilt), radii[2] * np.cos(tilt))
    simulation = with_floor(response, friction=2)
    rest = 0.005 * 0.03 * (response == "penalty")
    egg = simulation.add(
        carom.Ellipsoid(radii), posed([0, 0, height + rest], "y", tilt), mass=1, friction=2
    )
    advance_in_frames(simulation, 4, rate)
    tops = heights_of(simulation, egg, 150)
    assert (max(tops) - min(tops)) / (height - radii[2]) == pytest.approx(1, abs=0.02)


@every_response
@pytest.mark.parametrize("rate", [1, 60])
def test_a_plate_that_rolls_round_on_its_rim_keeps_its_energy(response, rate):
    radius, tilt = 0.14, 0.6
    turn = Rotation.from_euler("x", tilt)
    spin = turn.apply([0, np.sqrt(4 * G * np.sin(tilt) / radius), 0])
    arm = turn.apply([0, radius, 0.001])
    simulation = with_floor(response, friction=1)
    motion = {"velocity": np.cross(spin, arm), "angular_velocity": spin}
    plate = carom.Cylinder(radius, 0.002)
    simulation.add(plate, posed([0, 0, arm[2]], "x", tilt), mass=1, friction=1, **motion)
    before = simulation.energy().total
    advance_in_frames(simulation, 3, rate)
    assert simulation.energy().total == pytest.approx(before, rel=0.02)


@pytest.mark.parametrize("response", ["impulse", "event"])
@pytest.mark.parametrize("play", [3e-6, 1e-5])
def test_a_pin_drops_through_a_bush_with_a_sliding_fit(response, play):
    bush = trimesh.creation.annulus((0.01 + play) / np.cos(np.pi / 48), 0.03, 0.03, sections=48)
    simulation = with_floor(response)
    simulation.add(carom.Mesh(bush), [0, 0, 0.015])
    pin = simulation.add(carom.Cylinder(0.01, 0.05), [0, 0, 0.06], mass=0.1)
    simulation.advance(0.2)
    assert simulation.state(pin).position[2] == pytest.approx(0.025, abs=1e-4)


@pytest.mark.parametrize("response", ["impulse", "event"])
@pytest.mark.parametrize("radius", [0.0005, 0.002])
def test_a_thin_rod_lies_on_a_sheet_at_its_radius(response, radius):
    simulation = carom.Simulation(response)
    simulation.add(
        carom.Mesh([[-2, -2, 0], [2, -2, 0], [2, 2, 0], [-2, 2, 0]], [[0, 1, 2], [0, 2, 3]])
    )
    rod = simulation.add(carom.Capsule(radius, 1), posed([0, 0, 0.01], "y", np.pi / 2), mass=0.1)
    simulation.advance(0.5)
    assert simulation.state(rod).position[2] == pytest.approx(radius, rel=0.03)


@every_response
@pytest.mark.parametrize("count", [2, 3, 5])
def test_a_ball_strikes_a_ring_of_others_alike(random, response, count):
    cone = np.radians(70 if count == 5 else 40)
    around = 2 * np.pi * np.arange(count) / count
    ways = np.c_[
        np.sin(cone) * np.cos(around), np.sin(cone) * np.sin(around), [np.cos(cone)] * count
    ]
    frame = Rotation.random(random_state=random)
    ways, cue = frame.apply(ways), frame.apply([0, 0, 1])
    simulation, ball = carom.Simulation(response, gravity=(0, 0, 0)), carom.Sphere(0.1)
    for position, velocity in [(-0.3 * cue, 2 * cue), *((0.2 * way, 0 * cue) for way in ways)]:
        simulation.add(ball, position, mass=1, velocity=velocity, restitution=1, friction=0)
    simulation.advance(0.3)
    struck = 4 * np.cos(cone) / (1 + count * np.cos(cone) ** 2) * ways
    error = 0.1 if response == "penalty" else 1e-6  # Its springs let the balls move as they meet.
    assert simulation.states().velocity[1:] == pytest.approx(struck, abs=error)


@pytest.mark.parametrize("shape", [carom.Ellipsoid([0.1, 0.1, 0.03]), carom.Cylinder(0.1, 0.05)])
@pytest.mark.parametrize("calls", [1, 317])
def test_a_spinning_bounce_under_penalty_keeps_its_energy(random, shape, calls):
    for _ in range(30):
        simulation = with_floor("penalty", friction=0, gravity=(0, 0, 0))
        pose = carom.pose([0, 0, 0.15], wxyz=random.normal(size=4))
        motion = {"velocity": [0, 0, -5], "angular_velocity": 20 * random.normal(size=3)}
        simulation.add(shape, pose, mass=1, restitution=1, **motion)
        before = simulation.energy().total
        for _ in range(calls):
            simulation.advance(0.1 / calls)
        assert 0.97 < simulation.energy().total / before < 1.002


@pytest.mark.parametrize("speed", [5, 50, 500, 5000])
@pytest.mark.parametrize("restitution", [0, 0.5, 1])
def test_nothing_tunnels_under_penalty(random, speed, restitution):
    simulation = carom.Simulation("penalty", gravity=(0, 0, 0))
    simulation.add(carom.Box([0.001, 5, 5]))
    start = [-random.uniform(0.1, 0.2), 0, 0]
    ball = simulation.add(
        carom.Sphere(0.005), start, mass=0.01, velocity=[speed, 0, 0], restitution=restitution
    )
    simulation.advance(0.06)
    assert simulation.state(ball).position[0] < 0
    assert simulation.state(ball).velocity[0] / speed == pytest.approx(-restitution, abs=0.03)


@every_response
@pytest.mark.parametrize("squeeze", [5e-5, 1e-3])
@pytest.mark.parametrize(
    ("finger", "part"),
    [
        (carom.Capsule(0.005, 0.02), carom.Cylinder(0.02, 0.04)),
        (carom.Sphere(0.005), carom.Sphere(0.02)),
    ],
)
def test_round_fingers_carry_a_round_part(response, squeeze, finger, part):
    simulation = with_floor(response)
    held = simulation.add(part, [0, 0, 0.02], mass=0.5)
    fingers = {side: simulation.add(finger, [side * 0.04, 0, 0.02]) for side in (-1, 1)}
    for height in 0.02, 0.22:
        for side, body in fingers.items():
            simulation.steer(body, [side * (0.025 - squeeze), 0, height], duration=1)
        simulation.advance(1.5)
    assert simulation.state(held).position == pytest.approx([0, 0, 0.22], abs=0.002)


@every_response
@pytest.mark.parametrize("offset", [0.005, 0.02])
def test_a_loaded_ball_rocks_on_at_the_step_of_a_game(response, offset):
    simulation = with_floor(response, 2, step=1 / 60, sleep=False)
    simulation.add(
        carom.Sphere(0.05), [0, 0, 0.05], mass=1, friction=2, center_of_mass=[offset, 0, 0]
    )
    before = simulation.energy().total
    simulation.advance(4)
    assert simulation.energy().total == pytest.approx(before, abs=0.1 * G * offset)


@pytest.mark.parametrize("shape", [carom.Box([0.2] * 3), carom.Sphere(0.1)])
@pytest.mark.parametrize("drop", [0.02, 0.15])
def test_bouncing_for_long_under_penalty_gains_nothing(shape, drop):
    simulation = with_floor("penalty", 0)
    body = simulation.add(shape, [0, 0, 0.1 + drop], mass=1, restitution=1, friction=0)
    simulation.advance(20)
    assert max(heights_of(simulation, body, 300)) < 0.1 + 1.02 * drop


def test_a_loaded_chain_that_swings_stays_linked():
    simulation, links = carom.Simulation(), 5
    ring = carom.Mesh(trimesh.creation.torus(0.05, 0.01, 12, 6))
    for link, mass in enumerate([None, *[1] * (links - 1), 100]):
        pose = posed([0, 0, -0.078 * link], "xz", np.pi / 2, np.pi / 2 * link)
        simulation.add(ring, pose, mass=mass, friction=0.3)
    simulation.advance(0.2)
    simulation.set_state(links, velocity=[2, 0, 0])
    for _ in range(100):
        simulation.step()
        assert simulation.contacts().distance.min(initial=0) > -0.002  # A tenth of the wire.


@every_response
@pytest.mark.parametrize("far", ["crate", "steered"])
def test_a_far_body_changes_no_bit_of_a_tumbling_can(response, far):
    alone, beside = with_floor(response), with_floor(response)
    for simulation in alone, beside:
        pose = posed([0, 0, 0.15], "xy", 0.4, 0.3)
        simulation.add(carom.Cylinder(0.04, 0.1), pose, mass=1, restitution=0.3)
    if far == "crate":
        beside.add(carom.Box([0.1] * 3), [8, 0, 0.05], mass=1)
    else:
        beside.steer(beside.add(carom.Box([0.1] * 3), [80, 0, 5]), [81, 0, 5], duration=0.2013)
    for simulation in alone, beside:
        simulation.advance(1)
    assert beside.state(1).position.tolist() == alone.state(1).position.tolist()
