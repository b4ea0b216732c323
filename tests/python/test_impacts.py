"""Rigid shapes in motion, against dense sampling of the distance and against closed forms."""

import itertools

import numpy as np
import pytest
import trimesh
from samples import BALL, CUBE, RING, every_type, random_poses, sheet
from scipy.spatial.transform import Rotation

import carom

SHAPES = every_type()


def poses_at(motion, times):
    times = np.asarray(times, float)[:, None]
    start = Rotation.from_quat(motion.pose[3:], scalar_first=True)
    turned = Rotation.from_rotvec(times * motion.angular_velocity) * start
    pivot = motion.pose[:3] + start.apply(np.array(motion.pivot))
    pivot = pivot + times * motion.velocity + times**2 / 2 * motion.acceleration
    return carom.pose(pivot - turned.apply(np.array(motion.pivot)), turned)


def motion_with(pose, *rates):
    names = "velocity", "angular_velocity", "acceleration", "pivot"
    return carom.Motion(pose, **dict(zip(names, rates, strict=False)))


def random_motion(random, towards, turns):
    start = random_poses(random, 1)[0]
    start[:3] *= 3 / np.linalg.norm(start[:3])
    velocity = random.uniform(0, 2) * (towards - start[:3]) + random.normal(size=3)
    rates = random.normal(size=(3, 3)) * np.array([turns, 3, 0.2])[:, None]
    return motion_with(start, velocity, *rates)


def size(shape):
    return np.nan_to_num(np.max(shape.bounds.upper - shape.bounds.lower), posinf=0)


@pytest.mark.parametrize("a", SHAPES, ids=lambda shape: type(shape).__name__)
def test_every_pair_is_clear_until_its_impact(random, a):
    hits = 0
    for b, turns in itertools.product(SHAPES, (0, 1, 8)):
        first, second = (random_motion(random, np.zeros(3), turns) for _ in range(2))
        clearance = random.choice([0, 0.05])
        found = carom.time_of_impact(a, first, b, second, clearance)
        times = np.linspace(0, min(found.time, 1), 200)
        at = poses_at(first, times), poses_at(second, times)
        np.testing.assert_allclose(
            carom.pose_matrix(first.at(times)), carom.pose_matrix(at[0]), atol=1e-12
        )
        if found.starts_in_contact:
            assert carom.collide(a, at[0][0], b, at[1][0], clearance + 1e-6)
            continue
        blurred = [shape.error for shape in (a, b) if isinstance(shape, carom.LevelSet)]
        accuracy = 1e-6 * max(size(a), size(b))
        early = sum(blurred) + (accuracy if blurred else 0)
        assert not carom.collide(a, at[0], b, at[1], clearance - early - accuracy).any()
        if not found:
            continue
        hits += 1
        gap = carom.distance(a, at[0][-1], b, at[1][-1])
        assert found.converged
        assert clearance <= gap.upper
        assert gap.lower <= clearance + accuracy + early
        if not blurred:
            assert found.distance == pytest.approx(gap.distance, abs=accuracy)
            assert abs(a.signed_distance(found.point_a, pose=at[0][-1]).distance) < accuracy
            assert abs(b.signed_distance(found.point_b, pose=at[1][-1]).distance) < accuracy
    assert hits > 5


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-20, 0), (1e20, 0), (1, 2.0**30)])
def test_a_fall_and_many_turns_have_closed_forms(scale, offset):
    ball, floor = carom.Sphere(scale / 2), carom.Motion([0, 0, offset])
    fall = carom.Motion(
        [0, 0, offset + 2.5 * scale], velocity=[scale, 0, 0], acceleration=[0, 0, -16 * scale]
    )
    assert 0.5 - 1e-8 < carom.time_of_impact(carom.HalfSpace(), floor, ball, fall).time <= 0.5

    # The ball rises into the rod's plane only after the rod has turned four times.
    rod = (
        carom.Capsule(scale / 2, 20 * scale),
        carom.Motion([offset, 0, 0], angular_velocity=[0, 60, 0]),
    )
    rise = carom.Motion([offset + 8 * scale, 5 * scale, 0], velocity=[0, -9 * scale, 0])
    times = np.linspace(0, 1, 2_000_001)
    gaps = np.hypot(8 * np.cos(60 * times), 5 - 9 * times) - 1
    exact = times[np.argmax(gaps <= 0)]
    assert exact - 1e-6 < carom.time_of_impact(*rod, ball, rise).time <= exact


def test_two_poses_turn_the_short_way():
    end = carom.pose([1, 2, 3], Rotation.from_rotvec([0, 0, 1.5 * np.pi]))
    motion = carom.Motion.between(None, [end, end * [1, 1, 1, -2, -2, -2, -2]])
    np.testing.assert_allclose(motion.angular_velocity, [[0, 0, -np.pi / 2]] * 2, atol=1e-15)
    np.testing.assert_allclose(
        carom.pose_matrix(motion.at(1)[0]), carom.pose_matrix(end), atol=1e-15
    )


@pytest.mark.parametrize("floor", [carom.HalfSpace(), carom.Mesh(*sheet(30, 20))])
@pytest.mark.parametrize("shape", [BALL, CUBE, carom.Cylinder(0.5, 1), RING])
@pytest.mark.parametrize("gap", [0.01, 0, -1e-4])
def test_resting_and_sliding_are_skipped_but_closing_is_not(floor, shape, gap):
    start, clearance = [0, 0, gap - shape.bounds.lower[2]], max(gap, 0)

    def impact(velocity, skip=True):
        motion = carom.Motion(start, velocity=velocity, angular_velocity=[0, 0, 2])
        return carom.time_of_impact(floor, None, shape, motion, clearance, skip_resting=skip)

    stopped = impact([3, 1, 0], skip=False)
    assert (stopped.time, stopped.starts_in_contact) == (0, True)
    assert not impact([3, 1, 0])
    assert not impact([3, 1, 1])
    closing = impact([3, 1, -0.1])
    assert closing.time < 1e-3
    np.testing.assert_allclose(closing.normal, [0, 0, 1], atol=1e-3)


def test_a_slide_within_a_channel_ends_at_its_far_wall():
    walls = [([9, 2, 1], [0, 0, -0.5]), ([1, 2, 3], [5, 0, 0]), ([1, 2, 3], [-5, 0, 0])]
    channel = carom.Compound([(carom.Box(sides), at) for sides, at in walls])
    for gap in (0, 1e-7):
        slide = [0, 0, 0.5 + gap], [8, 0, 0.5 + gap]
        found = carom.time_of_impact(channel, None, CUBE, slide, skip_resting=gap == 0)
        assert (found.time, found.part_a, found.converged) == (
            pytest.approx(0.5, abs=1e-8),
            1,
            True,
        )


def test_a_buried_shape_starts_in_contact():
    found = carom.time_of_impact(RING, None, carom.Sphere(0.01), ([1, 0, 0], [1, 0.01, 0]))
    assert found.starts_in_contact
    assert found.distance < -0.2


def test_half_spaces_meet_face_to_face():
    floor, down = carom.HalfSpace(), [0, 0, 4, 0, 1, 0, 0]
    assert carom.time_of_impact(
        floor, None, floor, carom.Motion(down, velocity=[1, 0, -8], angular_velocity=[0, 0, 3])
    ).time == pytest.approx(0.5)
    assert (
        carom.time_of_impact(
            floor, None, floor, carom.Motion(down, angular_velocity=[2 * np.pi, 0, 0])
        ).time
        == 0
    )


def test_a_batch_gives_what_single_queries_do(random):
    starts, ends = random_poses(random, 30, 3), random_poses(random, 30, 3)
    shapes = [SHAPES[i] for i in random.integers(len(SHAPES), size=30)]
    found = carom.time_of_impact(RING, None, shapes, (starts, ends), 0.1)
    singles = [
        carom.time_of_impact(RING, None, s, (p, q), 0.1)
        for s, p, q in zip(shapes, starts, ends, strict=True)
    ]
    assert found.time.tolist() == [single.time for single in singles]
    assert 0 < found.hit.sum() < 30


def test_a_scene_gives_the_first_of_its_pairs(random):
    scene, count = carom.Scene(), 40
    shapes = [SHAPES[i] for i in random.choice([0, 1, 3, 8, 9, 10], count)]
    starts = random_poses(random, count, 0.2) + [
        [i % 7 * 4, i // 7 * 4, 0, 0, 0, 0, 0] for i in range(count)
    ]
    for shape, start in zip(shapes, starts, strict=True):
        scene.add(shape, start, padding=0.05)
    moving = [motion_with(start, *random.normal(size=(3, 3)) * [3, 3, 0.5]) for start in starts]
    times = {
        (a, b): carom.time_of_impact(shapes[a], moving[a], shapes[b], moving[b], 0.2).time
        for a, b in itertools.combinations(range(count), 2)
    }
    for pair in sorted(times, key=times.get)[:3]:
        found = scene.first_impact(moving, clearance=0.1)
        assert (found.a, found.b, found.time) == (*pair, pytest.approx(times[pair], abs=1e-5))
        assert found.distance == pytest.approx(0.1, abs=1e-5)
        scene.ignore(*pair)
    assert not scene.first_impact({})

    for _ in range(30):
        cast = motion_with(
            [10, 10, 9], random.normal([0, 0, -9], 9), *random.normal(size=(2, 3)) * 9
        )
        each = carom.time_of_impact(shapes, carom.Motion(starts), RING, cast, 0.05).time
        found = scene.cast(RING, cast)
        assert found.time == pytest.approx(each.min(), abs=1e-5)
        assert found.a == (each.argmin() if found else -1)
    assert not scene.cast(carom.Body(RING, mask=2), ([0, 0, 5], [0, 0, -5]))


def test_bad_motions_are_named():
    for motion, words in [
        (carom.Motion(velocity=[np.nan, 0, 0]), "motion_b: the velocity is not finite"),
        (carom.Motion(angular_velocity=[2e6, 0, 0]), "radians in one step"),
        ((None, [0, 0, 0, 0, 0, 0, 0]), "motion_b: end: the rotation is a zero quaternion"),
        (np.ones((5, 7)), "batch of poses"),
    ]:
        with pytest.raises(ValueError, match=words):
            carom.time_of_impact(BALL, None, BALL, motion)
    with pytest.raises(ValueError, match="clearance is negative"):
        carom.time_of_impact(BALL, None, BALL, None, -1)


@pytest.mark.parametrize("overlap", [0, 0.01])
def test_shapes_that_turn_as_one_do_not_close(overlap):
    spin, height = [7, 1, 0], 1 - overlap
    upper = carom.Motion([0, 0, height], angular_velocity=spin, pivot=[0, 0, -height])
    for shape in (CUBE, BALL):
        lower = carom.Motion(angular_velocity=spin)
        assert not carom.time_of_impact(shape, lower, shape, upper, skip_resting=True)
    assert not carom.time_of_impact(BALL, None, BALL, upper, skip_resting=True)


def test_a_shaft_turns_twice_in_a_close_bore():
    shaft = carom.Mesh(trimesh.creation.cylinder(0.5, 1, 64))
    bore = carom.Mesh(trimesh.creation.annulus(0.502, 1, 0.5, 64))
    spin = carom.Motion(angular_velocity=[0, 0, 12])
    assert not carom.time_of_impact(bore, None, shaft, spin)
    assert not carom.time_of_impact(bore, spin, shaft, spin)
