import copy
import itertools
import pickle

import numpy as np
import pytest
from samples import BALL, CUBE, RING, assert_same_bits, random_poses
from scipy.spatial.transform import Rotation

import carom


def scene_of_balls(poses):
    scene = carom.Scene()
    for pose in poses:
        scene.add(BALL, pose)
    return scene


def gaps_between(a, b):
    return np.linalg.norm(a[..., :, None, :3] - b[..., None, :, :3], axis=-1) - 1


def test_pairs_follow_the_closed_form(random):
    poses, others = random_poses(random, 60, 4), random_poses(random, 20, 4)
    scene, gaps = scene_of_balls(poses), gaps_between(poses, poses)
    gaps[np.tril_indices(60)] = np.inf
    assert scene.collisions(margin=0.2).tolist() == np.argwhere(gaps <= 0.2).tolist()
    listed, closest = scene.distances(margin=0.5), scene.closest()
    np.testing.assert_allclose(listed.distance, gaps[gaps <= 0.5], atol=1e-14)
    assert gaps[closest.a, closest.b] == gaps.min()

    across = gaps_between(poses, others)
    assert scene.collisions(scene_of_balls(others)).tolist() == np.argwhere(across <= 0).tolist()
    assert scene.closest(BALL, others[0]).distance == pytest.approx(across[:, 0].min())
    padded = carom.Body(BALL, others[0], padding=2)
    assert scene.collisions(padded)[:, 0].tolist() == np.flatnonzero(across[:, 0] <= 2).tolist()
    assert scene.signed_distance(others[:, :3]).body.tolist() == across.argmin(axis=0).tolist()


def test_bodies_are_named_filtered_and_removed():
    scene = carom.Scene()
    floor = scene.add(carom.HalfSpace(), name="floor", groups=2)
    crate = scene.add(CUBE, [0, 0, 0.4], name="crate")
    assert scene.collisions().tolist() == [[floor, crate]]
    assert (scene.id_of("crate"), scene.name_of(floor)) == (crate, "floor")
    assert scene.raycast([0, 0, 5], [0, 0, -1]).body == crate
    assert scene.raycast([0, 0, 5], [0, 0, -1], mask=2).body == floor
    scene.ignore("floor", crate)
    assert not scene.collide()
    scene.ignore(crate, floor, ignored=False)
    scene.configure("crate", mask=~2)
    assert not scene.collide()
    scene.configure("crate", mask=3, padding=0.25)
    scene.move("crate", [0, 0, 1])
    assert scene.closest().distance == pytest.approx(0.25)
    with pytest.raises(ValueError, match="already has"):
        scene.add(BALL, name="crate")
    scene.remove("floor")
    assert (list(scene), scene[crate].shape, scene.add(BALL)) == ([crate], CUBE, 2)
    with pytest.raises(ValueError, match="no body 0"):
        scene.move(floor, None)


def test_arrangements_follow_the_closed_form(random):
    fixed, poses = random_poses(random, 5, 3), random_poses(random, (500, 4), 3)
    scene = scene_of_balls([*fixed[:2], *poses[0], *fixed[2:]])
    among = gaps_between(poses, poses) + np.diag([np.inf] * 4)
    least = np.minimum(among.min(axis=(1, 2)), gaps_between(poses, fixed).min(axis=(1, 2)))
    movers = [5, 2, 3, 4]
    for given in (poses, carom.pose_matrix(poses), np.asfortranarray(poses)):
        np.testing.assert_array_equal(scene.collide_batch(given, movers, margin=0.1), least <= 0.1)
        np.testing.assert_allclose(scene.closest_batch(given, movers).distance, least, atol=1e-14)
    cut = scene.closest_batch(poses, movers, cutoff=0.3)
    np.testing.assert_array_equal(cut.a < 0, least > 0.3)
    assert scene.collide_batch(poses[7], movers) == (least[7] <= 0)
    np.testing.assert_array_equal(scene[2].pose, poses[0, 0])
    with pytest.raises(ValueError, match=r"\(n, 9, 7\)"):
        scene.collide_batch(poses)


def nudged(poses, body, twist):
    moved = poses.copy()
    turned = Rotation.from_rotvec(twist[3:]) * Rotation.from_quat(
        poses[body, 3:], scalar_first=True
    )
    moved[body] = carom.pose(poses[body, :3] + twist[:3], turned)
    return moved


def test_the_documented_gradient_matches_finite_differences(random):
    scene, step = carom.Scene(), 1e-6
    for shape in (CUBE, carom.Capsule(0.2, 1), carom.Box([0.5, 1, 2])):
        scene.add(shape, padding=0.05)
    pairs = [(0, 1), (2, 0), (1, 2)]
    for poses in random_poses(random, (10, 3), 1):
        found = scene.measure(pairs, poses)
        for (k, pair), side in itertools.product(enumerate(pairs), (0, 1)):
            normal = found.normal[k] if side else -found.normal[k]
            lever = (found.point_a, found.point_b)[side][k] - poses[pair[side], :3]
            trials = [[nudged(poses, pair[side], s * d) for d in np.eye(6)] for s in (step, -step)]
            ahead, behind = scene.measure([pair], trials).distance[..., 0]
            slope = (ahead - behind) / (2 * step)
            np.testing.assert_allclose(slope, [*normal, *np.cross(lever, normal)], atol=1e-4)
            gradient = found[k].gradients(*poses[list(pair)])[side]
            np.testing.assert_allclose(slope, gradient, atol=1e-4)


def test_measured_pairs_keep_their_places():
    scene = scene_of_balls([[0, 0, 0], [2, 0, 0], [0, 9, 0]])
    scene.ignore(0, 1)
    found = scene.measure([(2, 0), (1, 0)], cutoff=3)
    assert found.distance.tolist() == [np.inf, 1]
    assert found.normal[1].tolist() == [-1, 0, 0]


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda scene: pickle.loads(pickle.dumps(scene))]
)
def test_a_duplicate_is_whole_and_independent(random, duplicate):
    scene = carom.Scene()
    for i, pose in enumerate(random_poses(random, 12, 3)):
        scene.add((RING, CUBE)[i % 2], pose, name=f"part {i}", groups=1 + i % 3, mask=1 + i % 2)
    scene.configure(4, padding=0.1)
    scene.ignore(0, 3)
    scene.remove(11)
    expected, twin = scene.distances(), duplicate(scene)
    assert_same_bits(twin.distances(), expected, ["a", "b", "distance"])
    assert twin["part 2"].shape is twin[0].shape
    assert twin.add(BALL) == 12
    twin.move(range(11), None)
    assert_same_bits(scene.distances(), expected, ["a", "b", "distance"])


def test_a_pair_beyond_the_cutoff_has_no_gradient(random):
    poses, pairs = random_poses(random, (20, 3), 2), np.array([(0, 1), (2, 1)])
    found = scene_of_balls(poses[0]).measure(pairs, poses, cutoff=1.5)
    of_a, of_b = found.gradients(poses[:, pairs[:, 0]], poses[:, pairs[:, 1]])
    assert 0 < found.beyond_cutoff.sum() < 40
    np.testing.assert_allclose(np.linalg.norm(of_b, axis=-1), ~found.beyond_cutoff)
    np.testing.assert_allclose(of_a, -of_b, atol=1e-14)
    with pytest.raises(ValueError, match="pose_a"):
        found[0].gradients(poses[:, :2], None)


def test_a_set_is_refused_where_order_matters(random):
    poses = random_poses(random, (4, 2))
    scene = scene_of_balls(poses[0])
    for ask in (
        lambda: scene.collide_batch(poses, {0, 1}),
        lambda: scene.move(frozenset([0, 1]), poses[0]),
        lambda: scene.measure({(0, 1)}),
        lambda: scene.measure([{0, 1}]),
        lambda: carom.Compound({BALL, CUBE}),
    ):
        with pytest.raises(TypeError, match="not a set"):
            ask()
    assert len(scene.collide_batch(poses, {1: "b", 0: "a"}.keys())) == 4


def test_positions_are_not_arrangements():
    with pytest.raises(ValueError, match=r"\(4, 2, 3\).*\(n, 2, 7\).*carom.pose"):
        scene_of_balls([None, None]).collide_batch(np.zeros((4, 2, 3)))
