"""With skip_resting, a body slides along what it merely touches, and stops where it would enter."""

import itertools

import numpy as np
import pytest
import trimesh
from flaws import cuboid, mesh_of
from samples import sheet
from scipy.spatial.transform import Rotation
from trimesh.creation import annulus, cylinder

import carom

CUBE = trimesh.creation.box([0.5] * 3)
WEDGE = np.array(
    [[x, y, z] for x, z in [(-0.25, -0.25), (0.25, -0.25), (-0.25, -0.1)] for y in (-0.2, 0.2)]
)
# Each reaches 0.25 down, and 0.25 ahead.
SLIDERS = {
    "box": carom.Box([0.5] * 3),
    "disc": carom.Cylinder(0.25, 0.5),
    "mesh": carom.Mesh(CUBE.subdivide()),
    "wedge": carom.Mesh(carom.Convex(WEDGE)),
    "compound": carom.Compound([(carom.Box([0.5, 0.5, 0.25]), [0, 0, z]) for z in (-0.125, 0.125)]),
}


def boxes_as(kind, boxes):
    if kind == "mesh":
        return [mesh_of(np.vstack([cuboid(*box) for box in boxes]))]
    if kind == "meshes":
        return [mesh_of(cuboid(*box)) for box in boxes]
    parts = [(carom.Box(high - low), (high + low) / 2) for low, high in np.array(boxes, float)]
    return [carom.Compound(parts)] if kind == "compound" else [carom.Compound([p]) for p in parts]


class Turned:
    """A scene in a frame that is turned at random, so that flush faces are so only to rounding."""

    def __init__(self, shapes, random):
        self.turn, self.scene = Rotation.random(random_state=random), carom.Scene()
        for shape in shapes:
            self.scene.add(shape, self.pose([0, 0, 0]))

    def pose(self, position):
        return carom.pose(self.turn.apply(position), xyzw=self.turn.as_quat())

    def cast(self, shape, start, velocity, spin=(0, 0, 0), **options):
        velocity, spin = self.turn.apply([velocity, spin])
        motion = carom.Motion(self.pose(start), velocity=velocity, angular_velocity=spin)
        return self.scene.cast(shape, motion, skip_resting=True, **options)


@pytest.mark.parametrize("kind", ["boxes", "meshes", "compound", "mesh"])
@pytest.mark.parametrize("slider", SLIDERS)
def test_a_body_slides_over_flush_tiles_and_stops_at_a_ledge(random, slider, kind):
    tiles = [[[x, y, -1], [x + 1, y + 1, 0]] for x in range(4) for y in (-1, 0)]
    world = Turned(boxes_as(kind, [*tiles, [[4, -1, -1], [5, 1, 0.003]]]), random)
    shape = SLIDERS[slider]
    for x in random.uniform(0.3, 0.7), -1:
        start = [x, random.uniform(-0.2, 0.2), 0.25]
        assert not world.cast(shape, start, [3.5 - x, 0.3, 0], [0, 0, 0.2]).hit
        hit = world.cast(shape, start, [6, 0, 0])
        assert -1e-5 < hit.time - (3.75 - x) / 6 <= 0
        assert world.turn.inv().apply(hit.normal)[0] < -0.2
    assert world.cast(shape, [0.5, 0, 0.25], [2, 0, -0.01]).time < 2e-3
    assert not world.cast(shape, [0.5, 0, 0.35], [3, 0, 0], clearance=0.1).hit


def test_no_body_enters_another_along_their_edges(random):
    """Their faces line up, so no two of their triangles ever do more than touch."""
    halves = [[[-0.25, -0.25, low], [0.25, 0.25, low + 0.25]] for low in (-0.25, 0)]
    blocks = [carom.Mesh(CUBE), SLIDERS["mesh"], *boxes_as("mesh", halves), SLIDERS["compound"]]
    thin = [carom.Mesh(*sheet(3, 0.5)), carom.Box([0.5, 0.5, 0]), carom.Box([0.5, 0, 0])]
    for block, other in itertools.product(blocks, blocks + thin):
        for a, b in (block, other), (other, block):
            for x in -2, -0.5:
                motion = carom.Motion([x, 0, 0], velocity=[4, 0, 0])
                hit = carom.time_of_impact(a, None, b, motion, skip_resting=True)
                assert hit.time == pytest.approx((-0.5 - x) / 4, abs=1e-5), (a, b, x)


def test_an_ordinary_impact_is_the_same_with_skip_resting(random):
    ring = carom.Mesh(trimesh.creation.torus(1, 0.3, 16, 8))
    for shape in SLIDERS.values():
        starts = carom.pose(
            random.normal(size=(20, 3)) + [0, 0, 5], wxyz=random.normal(size=(20, 4))
        )
        motions = carom.Motion(
            starts, velocity=[0, 0, -10], angular_velocity=random.normal(size=(20, 3))
        )
        plain = carom.time_of_impact(ring, None, shape, motions)
        skipping = carom.time_of_impact(ring, None, shape, motions, skip_resting=True)
        assert plain.hit.any()
        assert skipping.time == pytest.approx(plain.time, abs=1e-5)


@pytest.mark.parametrize("sides", [12, 1500])
def test_a_flush_pin_slides_down_its_bore_to_the_bottom(random, sides):
    hole = np.vstack([annulus(1, 2, 4, sections=sides).triangles, cuboid([-2, -2, -3], [2, 2, -2])])
    world, pin = Turned([mesh_of(hole)], random), carom.Mesh(cylinder(1, 2, sections=sides))
    assert not world.cast(pin, [0, 0, 0], [0, 0, 6]).hit
    for z in 0.5, 4:
        hit = world.cast(pin, [0, 0, z], [0, 0, -8])
        assert -1e-5 < hit.time - (z + 1) / 8 <= 0
        assert world.turn.inv().apply(hit.normal) == pytest.approx([0, 0, 1], abs=1e-6)
    assert world.cast(pin, [0, 0, 0], [0.1, 0, 0]).time < 1e-3


def test_the_first_impact_is_of_a_body_that_moves():
    scene, cube = carom.Scene(), carom.Box([1, 1, 1])
    still = [scene.add(cube, [x, 0, 0]) for x in (0, 0.5)]
    mover = scene.add(cube, [5, 0, 0])
    motions = {mover: carom.Motion([5, 0, 0], velocity=[-7, 0, 0]), still[0]: carom.Motion()}
    hit = scene.first_impact(motions)
    assert (hit.a, hit.b, hit.time) == (still[1], mover, pytest.approx(0.5))
    assert scene.first_impact({mover: carom.Motion([1, 0, 0])}).time == 0
