"""A cache may only save time: whatever it saw before, the answer is that of a fresh query."""

import itertools

import numpy as np
import pytest
from samples import CUBE, every_type

import carom

# Round sizes at round places make the ties and the lines through centres that random ones never do.
ROUND_SHAPES = [
    carom.Sphere(0.5),
    CUBE,
    carom.Capsule(0.25, 2),
    carom.Cylinder(0.5, 1),
    carom.Cone(0.5, 1),
    carom.Ellipsoid([0.25, 0.5, 1]),
    carom.Convex(np.vstack([np.eye(3), -np.eye(3)])),
]
PLACES = np.array([p for p in itertools.product(np.arange(-6, 7) / 4, repeat=3) if 0 in p])
TURNS = np.array([[1, 0, 0, 0], [1, 0, 0, 0], [1, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 0]])
MARGIN = 0.01


def walk(random, a, b, places, steps):
    """Jumps among some round poses, with one cache for distances and one for verdicts."""
    poses = carom.pose(random.choice(PLACES, places), wxyz=random.choice(TURNS, places))
    fresh, caches = carom.distance(a, None, b, poses), (carom.Cache(), carom.Cache())
    # The truth lies within both pairs of bounds, so they must meet.
    for i in random.integers(places, size=steps):
        lower, upper, where = fresh.lower[i], fresh.upper[i], (a, b, poses[i])
        found = carom.distance(a, None, b, poses[i], cache=caches[0])
        assert max(found.lower, lower) <= min(found.upper, upper), where
        if not fresh.wide_bounds[i]:
            assert found.distance == pytest.approx(fresh.distance[i], abs=1e-5), where
        verdict = carom.collide(a, None, b, poses[i], MARGIN, cache=caches[1])
        assert verdict or upper > MARGIN, where
        assert not verdict or lower <= MARGIN + 1e-5, where


@pytest.mark.parametrize("a", ROUND_SHAPES, ids=lambda shape: type(shape).__name__)
def test_walks_of_convex_shapes(random, a):
    for b in ROUND_SHAPES:
        walk(random, a, b, places=200, steps=1500)


@pytest.mark.parametrize("a", every_type(), ids=lambda shape: type(shape).__name__)
def test_walks_of_every_two_types(random, a):
    for b in every_type():
        walk(random, a, b, places=10, steps=20)


@pytest.mark.parametrize(
    ("a", "b", "before", "now", "truth"),
    [(1, 2, [0, -0.75, -1], [0, 1.5, 0], 0.75), (2, 3, [-1, 0, -1], [0, 0, -1.5], -0.25)],
)
def test_an_old_direction_that_points_backwards(a, b, before, now, truth):
    cache = carom.Cache()
    for pose in before, now:
        found = carom.distance(ROUND_SHAPES[a], None, ROUND_SHAPES[b], pose, cache=cache)
    assert found.distance == pytest.approx(truth, abs=1e-6)


@pytest.mark.parametrize("a", every_type(), ids=lambda shape: type(shape).__name__)
def test_contacts_along_a_slow_approach(a):
    hull, cache = ROUND_SHAPES[-1], carom.Cache()
    for x in np.linspace(2, 0.8, 25):
        pose = carom.pose([x, 0.1, 0.2], wxyz=[1, 0.3, 0.2, 0.1 * x])
        fresh = carom.contacts(a, None, hull, pose, MARGIN)
        found = carom.contacts(a, None, hull, pose, MARGIN, cache=cache)
        assert sorted(found.id) == sorted(fresh.id)
        assert np.sort(found.distance) == pytest.approx(np.sort(fresh.distance), abs=1e-5)


def test_contacts_fill_a_cache_and_refuse_one_for_a_batch():
    hull, cache = ROUND_SHAPES[-1], carom.Cache()
    assert len(carom.contacts(hull, None, hull, [1, 0.1, 0.2], cache=cache)) > 0
    assert any(cache._hint)
    with pytest.raises(ValueError, match="one pair"):
        carom.contacts(hull, None, hull, carom.pose(PLACES), cache=cache)
