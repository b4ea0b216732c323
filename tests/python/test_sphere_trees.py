import numpy as np
import pytest
import trimesh
from samples import BALL, CUBE, RING, TORUS, random_poses
from tubes import PIN

import carom

SHEET = carom.Mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0.3]], [[0, 1, 2], [1, 3, 2]])
NEEDLE = carom.Mesh([[0, 0, 0], [1, 0, 0]], [[0, 1, 1]])
FAR_RING = carom.Mesh(TORUS.vertices + 4.5e6, TORUS.faces)
DUMBBELL = carom.Compound([(BALL, [0, 0, -1]), (BALL, [0, 0, 1]), carom.Cylinder(0.05, 2)])
SOURCES = [RING, CUBE, SHEET, NEEDLE, FAR_RING, DUMBBELL, carom.Revolved(PIN), BALL]


def points_of(random, shape):
    """On its surface and within it."""
    lower, upper = shape.bounds
    points = random.uniform(lower - (upper - lower) / 4, upper + (upper - lower) / 4, (20000, 3))
    found = shape.signed_distance(points)
    return np.vstack([found.closest, points[found.distance < 0]])


def gaps_to(spheres, points):
    return (np.linalg.norm(points[:, None] - spheres[:, :3], axis=2) - spheres[:, 3]).min(axis=1)


@pytest.mark.parametrize("count", [1, 3, 40])
@pytest.mark.parametrize("source", SOURCES, ids=repr)
def test_every_level_covers_and_the_overshoot_is_true(random, source, count):
    tree = carom.SphereTree.from_mesh(source, count)
    assert len(tree.levels[0]) == 1
    assert len(tree.spheres) <= count
    points, size = points_of(random, source), np.ptp(source.bounds, axis=0).max()
    for level in tree.levels:
        assert gaps_to(level, points).max() <= 1e-15 * abs(points).max()
    ways = random.normal(size=(60000 // len(tree.spheres), 1, 3))
    ways *= np.minimum(random.uniform(0, 2, (len(ways), 1, 1)), 1) / np.linalg.norm(
        ways, axis=2, keepdims=True
    )
    farthest = source.signed_distance(
        tree.spheres[:, :3] + tree.spheres[:, 3:] * ways
    ).distance.max()
    assert farthest - 1e-15 <= tree.overshoot <= 1.1 * farthest + 1e-3 * size


def test_the_interior_is_covered_where_the_surface_alone_would_not_ask_for_it(random):
    rough = trimesh.creation.icosphere(3)
    rough.vertices *= random.uniform(0.7, 1, (len(rough.vertices), 1))
    tree = carom.SphereTree.from_mesh(rough, 150)
    assert gaps_to(tree.spheres, random.uniform(-0.39, 0.39, (20000, 3))).max() <= 0


def test_known_best_fits_are_found():
    assert carom.SphereTree.from_mesh(CUBE, 1).overshoot == pytest.approx(0.75**0.5 - 0.5, rel=0.01)
    bar = carom.SphereTree.from_mesh(carom.Box([1, 1, 4]), 4)
    assert bar.overshoot <= 1.04 * (0.75**0.5 - 0.5)
    assert carom.SphereTree.from_mesh(RING, 1).spheres[0] == pytest.approx([0, 0, 0, 1.3], abs=0.05)


def test_a_fit_by_overshoot_uses_about_the_fewest():
    tree = carom.SphereTree.from_mesh(RING, overshoot=0.1)
    assert tree.overshoot <= 0.1 < carom.SphereTree.from_mesh(RING, len(tree.spheres) - 2).overshoot
    with pytest.raises(ValueError, match="more than 5 spheres"):
        carom.SphereTree.from_mesh(RING, 5, overshoot=0.1)
    with pytest.raises(ValueError, match="more than 4096 spheres"):
        carom.SphereTree.from_mesh(CUBE, overshoot=1e-9)


def test_volume_is_that_of_the_union(random):
    lens = carom.SphereTree([[0, 0, 0, 1], [1, 0, 0, 1], [0.5, 0, 0, 0.2]])
    assert lens.volume == pytest.approx(np.pi * (8 / 3 - 5 / 12), rel=3e-3)
    tree = carom.SphereTree.from_mesh(RING, 12)
    share = (gaps_to(tree.spheres, random.uniform(*tree.bounds, (200000, 3))) < 0).mean()
    volume = share * np.ptp(tree.bounds, axis=0).prod()
    assert tree.volume_ratio == pytest.approx(volume / TORUS.volume, rel=0.015)


def test_queries_see_the_leaves(random):
    tree, poses = carom.SphereTree.from_mesh(RING, 30), random_poses(random, 100, 3)
    found = carom.distance(tree, None, BALL, poses)
    gaps = (
        np.linalg.norm(poses[:, None, :3] - tree.spheres[:, :3], axis=2) - tree.spheres[:, 3] - 0.5
    )
    apart = ~found.collides
    np.testing.assert_allclose(found.distance[apart], gaps.min(axis=1)[apart], atol=1e-12)
    np.testing.assert_array_equal(found.part_a[apart], gaps.argmin(axis=1)[apart])


@pytest.mark.parametrize("other", [None, CUBE, carom.HalfSpace()], ids=repr)
def test_a_budget_is_kept_and_a_larger_one_only_sharpens(random, other):
    tree, poses = carom.SphereTree.from_mesh(RING, 64), random_poses(random, 200, 2.5)
    truth = np.maximum(carom.distance(RING, None, other or RING, poses).distance, 0)
    for key, budgets in (("tests", [1, 4, 10, 50, 300, None]), ("levels", [1, 2, 3, 4])):
        found = [
            carom.estimate_gap(tree, None, other or tree, poses, np.inf, **{key: n})
            for n in budgets
        ]
        bounds = np.array([each.lower for each in found])
        assert (np.diff(bounds, axis=0) >= 0).all()
        assert (bounds[-1] <= truth).all()
        assert (bounds[-1] >= truth - 2 * tree.overshoot).all()
        assert bounds[0].mean() < bounds[1].mean() + 1e-12 < bounds[-1].mean()
        assert found[-1].complete.all()
    verdicts = carom.estimate_gap(tree, None, other or tree, poses, tests=20)
    assert verdicts.tests.max() <= 20
    assert verdicts.collides[truth == 0].all()
    assert carom.estimate_gap(tree, None, BALL, [9, 0, 0]).tests == 1


@pytest.mark.parametrize(
    ("source", "largest"),
    [(CUBE, 0.5), (DUMBBELL, 0.5), (carom.Box([3, 3, 0.002]), 0.001)],
    ids=repr,
)
def test_inscribed_spheres_never_overshoot(source, largest):
    spheres = carom.inscribed_spheres(source, 20)
    assert spheres[0, 3] == pytest.approx(largest, rel=1e-3)
    assert (np.diff(spheres[:, 3]) <= 0).all()
    assert (source.signed_distance(spheres[:, :3]).distance <= -spheres[:, 3]).all()
    assert len(np.unique(spheres, axis=0)) == len(spheres) > 2


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: carom.SphereTree.from_mesh(RING, 0), "count is 0"),
        (lambda: carom.SphereTree.from_mesh(RING, overshoot=-1), "overshoot"),
        (lambda: carom.SphereTree([[0, 0, 0, -1]]), "negative radius"),
        (lambda: carom.SphereTree([]), "needs 1 to"),
        (lambda: carom.inscribed_spheres(SHEET), "no inside"),
        (lambda: carom.estimate_gap(CUBE, None, CUBE, None), "expected a sphere tree"),
    ],
)
def test_bad_input_is_explained(make, words):
    with pytest.raises(ValueError, match=words):
        make()
