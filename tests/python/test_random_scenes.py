"""What holds for any scene of rigid bodies."""

import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

import carom

G = 9.81
MIRROR = np.diag([1.0, -1, 1])

# Each is its own mirror image in y.
SHAPES = [
    carom.Sphere(0.1),
    carom.Box([0.25, 0.18, 0.12]),
    carom.Capsule(0.06, 0.15),
    carom.Cylinder(0.1, 0.12),
    carom.Ellipsoid([0.14, 0.1, 0.07]),
    carom.Mesh(trimesh.creation.box([0.2, 0.14, 0.1])),
    carom.Compound([(carom.Box([0.25, 0.08, 0.08]), None), (carom.Sphere(0.07), [0.06, 0, 0.04])]),
]

every_response = pytest.mark.parametrize("response", ["impulse", "penalty", "event"])


def random_bodies(random, count):
    """They start apart, in two layers, and are thrown together."""
    cells = random.permutation(list(np.ndindex(2, 2, 2)))[:count]
    return [
        {
            "shape": SHAPES[random.integers(len(SHAPES))],
            "position": 0.34 * (cell - [0.5, 0.5, -0.5]),
            "turn": Rotation.random(random_state=random).as_matrix(),
            "velocity": -2 * (cell - [0.5, 0.5, 0]) * random.uniform(0.5, 1, 3),
            "spin": 3 * random.normal(size=3),
            "mass": 10 ** random.uniform(-1, 1.5),
            "restitution": random.choice([0, 0, 0.4, 1]),
            "friction": random.choice([0, 0.3, 1]),
        }
        for cell in cells
    ]


def simulation_of(bodies, response, frame=None):
    """The whole scene goes through `frame`, which may mirror."""
    frame = np.eye(3) if frame is None else frame
    handedness = np.linalg.det(frame)

    def pose(position, turn):
        matrix = frame @ turn @ (MIRROR if handedness < 0 else np.eye(3))
        return carom.pose(frame @ position, xyzw=Rotation.from_matrix(matrix).as_quat())

    simulation = carom.Simulation(response, gravity=frame @ [0, 0, -G])
    simulation.add(carom.HalfSpace(), pose(np.zeros(3), np.eye(3)))
    for body in bodies:
        simulation.add(
            body["shape"],
            pose(body["position"], body["turn"]),
            velocity=frame @ body["velocity"],
            angular_velocity=handedness * frame @ body["spin"],
            **{key: body[key] for key in ("mass", "restitution", "friction")},
        )
    return simulation


@every_response
def test_energy_never_rises(random, response):
    for _ in range(12):
        simulation = simulation_of(random_bodies(random, 6), response)
        energies = [simulation.energy().total]
        for _ in range(250):
            simulation.step()
            energies.append(simulation.energy().total)
        # A body that leaves a contact may show half a step's work early, and a spring at rest is
        # not counted.
        assert (energies - np.minimum.accumulate(energies)).max() < 0.015 * energies[0]
        assert max(energies) < 1.0001 * energies[0]


@every_response
@pytest.mark.parametrize("mirrors", [False, True])
def test_a_scene_that_is_turned_or_mirrored_ends_so_too(random, response, mirrors):
    errors = []
    for _ in range(20):
        bodies = random_bodies(random, 4)
        frame = Rotation.random(random_state=random).as_matrix() @ (
            MIRROR if mirrors else np.eye(3)
        )
        plain, changed = (simulation_of(bodies, response, each) for each in (None, frame))
        assert (plain.advance(0.25).kind == carom.EventKind.IMPACT).any()
        changed.advance(0.25)
        expected = plain.states().center_of_mass @ frame.T
        errors.append(np.abs(changed.states().center_of_mass - expected).max())
    # Impacts amplify any difference, and the corners of a round patch are not mirrored.
    assert np.median(errors) < 1e-4
    assert np.percentile(errors, 80) < 2e-3


@every_response
def test_bodies_far_away_change_no_bit(random, response):
    for _ in range(4):
        bodies = random_bodies(random, 6)
        alone, watched = (simulation_of(bodies, response) for _ in range(2))
        for cell in np.ndindex(5, 5, 2):
            pose = carom.pose([30, 0, 0.2] + 0.35 * np.array(cell), wxyz=random.normal(size=4))
            shape = SHAPES[random.integers(2)]
            watched.add(shape, pose, mass=1, restitution=random.choice([0, 0.8]))
        watched.add(SHAPES[0], [-30, 0, 1], mass=1, restitution=1, velocity=[0, 0, -300])
        alone.advance(0.6)
        watched.advance(0.6)
        assert np.array_equal(watched.states().pose[: len(alone)], alone.states().pose)
