import numpy as np
import pytest
import trimesh
from samples import BALL, CUBE, RING, one_of_each, random_poses
from tubes import random_swept

import carom

BLOCK = carom.Box([1, 1, 1])
FIN = carom.Compound([BLOCK, (carom.Box([1, 0.002, 0.5]), [1, 0.013, 0])])
HALVES = carom.Compound([(carom.Box([1, 1, 0.499]), [0, 0, z]) for z in (-0.237, 0.263)])
SOURCES = [
    RING,
    BALL,
    FIN,
    HALVES,
    carom.Cone(0.2, 2),
    carom.Mesh(trimesh.creation.box([1, 1, 0.001])),
]


@pytest.mark.parametrize("band", [None, 3])
@pytest.mark.parametrize("source", SOURCES, ids=repr)
def test_the_error_holds_everywhere(random, source, band):
    field = carom.LevelSet.from_mesh(source, 24, band=band)
    points = random.uniform(-1, 1, (4000, 3)) * np.repeat([0.7, 1.6, 5, 1e3], 1000)[:, None]
    found, truth = field.signed_distance(points), source.signed_distance(points).distance
    assert abs(found.distance - truth).max() <= field.error == field.cell
    np.testing.assert_allclose(np.linalg.norm(found.gradient, axis=1), 1)
    assert abs(source.signed_distance(found.closest).distance).max() < 2.5 * field.cell
    assert field.within(points, 0.1)[truth <= 0.1].all()

    for other in (carom.Sphere(0.01), carom.Capsule(0.001, 0.3), CUBE, carom.HalfSpace()):
        poses = random_poses(random, 100, 1.3)
        ours, true = (carom.distance(own, None, other, poses) for own in (field, source))
        assert (ours.lower <= np.maximum(true.distance, 0)).all()
        assert (true.lower <= ours.upper).all()
        assert (ours.upper - ours.lower)[true.lower > field.error].max() < 2.001 * field.error
        np.testing.assert_array_equal(carom.collide(field, None, other, poses), ours.collides)
        touched = np.unique(carom.contacts(field, None, other, poses).row)
        np.testing.assert_array_equal(touched, np.flatnonzero(ours.collides))


def test_nodes_hold_the_exact_distance(data):
    for name in ("spot.obj", "featuretype.STL", "fandisk.off"):
        mesh = carom.Mesh.load(data / "meshes" / name)
        field = carom.LevelSet.from_mesh(mesh, 40)
        nodes = field.origin + field.cell * np.moveaxis(np.indices(field.values.shape), 0, -1)
        truth = mesh.signed_distance(nodes).distance
        np.testing.assert_allclose(field.values, truth, rtol=0, atol=1e-3 * field.cell)
        assert field.surface().closed
        assert field.volume == pytest.approx(mesh.volume, rel=0.03)


def test_a_void_and_a_crack_keep_their_meaning(random):
    shell = trimesh.creation.icosphere(2)
    void = trimesh.Trimesh(0.5 * shell.vertices, shell.faces[:, ::-1])
    soup = trimesh.util.concatenate(shell, void).triangles.reshape(-1, 3)
    cracked = carom.Mesh(
        soup + random.uniform(-1e-8, 1e-8, soup.shape), np.arange(len(soup)).reshape(-1, 3)
    )
    for band in (None, 3):
        field = carom.LevelSet.from_mesh(cracked, 64, band=band)
        assert field.contains([[0, 0, 0], [0.75, 0, 0], [1.1, 0, 0]]).tolist() == [
            False,
            True,
            False,
        ]
        assert not carom.collide(field, None, carom.Box([0.2] * 3), None)


def test_the_gradient_leads_to_the_surface_where_many_sides_are_as_near(random):
    three = carom.Compound([(carom.Sphere(0.2), place) for place in np.eye(3)])
    for source in (BLOCK, three):
        field = carom.LevelSet.from_mesh(source, 64)
        closest = field.signed_distance(random.uniform(*source.bounds, (100000, 3))).closest
        assert abs(source.signed_distance(closest).distance).max() < 2 * field.cell


def test_a_bands_memory_follows_the_surface():
    small, large = (carom.LevelSet.from_mesh(RING, cells, band=3).memory for cells in (64, 256))
    assert large < 18 * small


def test_an_open_surface_needs_a_thickness():
    sheet = carom.Mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]])
    with pytest.raises(ValueError, match=r"open surface.*thickness"):
        carom.LevelSet.from_mesh(sheet)
    field = carom.LevelSet.from_mesh(sheet, 64, thickness=0.2)
    found = field.signed_distance([[0.3, 0.3, 0.05], [0.3, 0.3, -0.15]]).distance
    assert found == pytest.approx([-0.05, 0.05], abs=1e-4)
    grown = carom.LevelSet.from_mesh(RING, 64, thickness=0.2, band=3)
    assert grown.bounds.upper == pytest.approx(RING.bounds.upper + 0.1, abs=0.01)


BOUNDS = [[-1.5] * 3, [1.5] * 3]
NODES = np.moveaxis(np.mgrid[-1.5:1.5:49j, -1.5:1.5:49j, -1.5:1.5:49j], 0, -1)


def squares(points):
    return (points**2).sum(-1) - 1


@pytest.mark.parametrize(
    "make",
    [
        lambda: carom.LevelSet.from_function(squares, BOUNDS, 48),
        lambda: carom.LevelSet.from_function(
            lambda p: 1.1 * ((squares(p) + 1) ** 0.5 - 1), BOUNDS, 24
        ),
        lambda: carom.LevelSet.from_function(lambda p: 1e-20 * squares(p) ** 5, BOUNDS, 48, band=4),
        lambda: carom.LevelSet.from_grid(squares(NODES), 1 / 16, BOUNDS[0]),
        lambda: carom.LevelSet.from_grid(
            np.asfortranarray(1e3 * squares(NODES), "f4"), 1 / 16, BOUNDS[0]
        ),
    ],
)
def test_true_distances_are_restored(random, make):
    field, points = make(), random.uniform(-2, 2, (3000, 3))
    found = field.signed_distance(points)
    errors = abs(found.distance - (np.linalg.norm(points, axis=1) - 1)) / field.cell
    assert errors.max() < 0.3
    assert errors.mean() < 0.05
    centre = field.signed_distance([0, 0, 0])
    assert np.linalg.norm(centre.closest) == pytest.approx(1, abs=0.01)


def test_a_grid_of_distances_is_kept_and_one_that_is_cut_off_is_closed():
    values = BLOCK.signed_distance(NODES + 0.01).distance
    field = carom.LevelSet.from_grid(values, 1 / 16, BOUNDS[0])
    inner = (slice(2, -2),) * 3
    np.testing.assert_allclose(
        field.signed_distance(NODES[inner]).distance, values[inner], atol=1e-6
    )
    ground = carom.LevelSet.from_grid(NODES[..., 2], 1 / 16, BOUNDS[0])
    assert ground.volume == pytest.approx(13.5, rel=1e-3)


def test_a_box_of_cells_rests_on_four_corners():
    field = carom.LevelSet.from_mesh(carom.Box([1, 0.73, 0.41]), 32)
    found = carom.contacts(carom.HalfSpace(), None, field, [0, 0, 0.204])
    level = found[found.patch == 0]
    assert level.distance == pytest.approx([-0.001] * 4, abs=1e-4)
    assert (np.ptp(level.point[:, :2], axis=0) > [0.9, 0.63]).all()
    assert len(found) == 4
    assert field.raycast([0.1, 0.1, 1], [0, 0, -1]).distance == pytest.approx(0.795, abs=1e-4)


def test_it_meets_every_shape_and_what_it_buries(random):
    field = carom.LevelSet.from_mesh(RING, 48)
    for other in [*one_of_each(), field, random_swept(random)]:
        poses = random_poses(random, 6, 2)
        ours, true = (carom.distance(other, poses, own, None) for own in (field, RING))
        assert (ours.collides >= true.collides).all()
        assert (abs(ours.distance - true.distance)[~ours.collides] <= field.error).all()
        assert (ours.triangle_b == -1).all()
    assert carom.collide(field, None, carom.Box([0.01] * 3), [1, 0, 0])


def fail(_points):
    raise ZeroDivisionError


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: carom.LevelSet.from_mesh(RING, 0), ValueError, "resolution is 0"),
        (lambda: carom.LevelSet.from_mesh(RING, 10**12), ValueError, "memory"),
        (lambda: carom.LevelSet.from_mesh(RING, 2.5), TypeError, "whole number"),
        (lambda: carom.LevelSet.from_mesh(RING, thickness=-1), ValueError, "thickness"),
        (lambda: carom.LevelSet.from_mesh(carom.HalfSpace()), ValueError, "half-space"),
        (lambda: carom.LevelSet.from_grid(np.ones((3, 3, 3)), 1), ValueError, "no solid"),
        (lambda: carom.LevelSet.from_grid(np.full((3, 3, 3), np.nan), 1), ValueError, "NaN"),
        (lambda: carom.LevelSet.from_grid(-np.ones((3, 3, 3)), 0), ValueError, "cell"),
        (lambda: carom.LevelSet.from_function(lambda p: p, BOUNDS), ValueError, "one number"),
        (lambda: carom.LevelSet.from_function(fail, BOUNDS), ZeroDivisionError, "^$"),
        (lambda: carom.LevelSet.from_function(squares, BOUNDS[::-1]), ValueError, "bounds"),
    ],
)
def test_bad_input_is_explained(make, error, words):
    with pytest.raises(error, match=words):
        make()


@pytest.mark.parametrize("band", [None, 3, 6])
@pytest.mark.parametrize("cells", [-8, -1, 0, 1, 3.5, 30])
def test_within_holds_inside_and_beyond_a_band(random, band, cells):
    field = carom.LevelSet.from_mesh(carom.Sphere(1), resolution=48, band=band)
    points = random.normal(size=(20000, 3))
    true, limit = np.linalg.norm(points, axis=1) - 1, cells * field.cell
    within = field.within(points, limit)
    assert within[true <= limit].all()
    assert not within[true > limit + 2 * field.error].any()
    clear = abs(true) > field.error
    assert (field.contains(points) == (true < 0))[clear].all()
