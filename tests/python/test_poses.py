import numpy as np
import pinocchio as pin
import pytest
from samples import BALL, CUBE, random_poses
from scipy.spatial.transform import RigidTransform, Rotation

import carom
from carom import _core


def test_every_form_of_a_pose_means_the_same(random):
    position, rotation = random.normal(size=3), Rotation.random(rng=random)
    motion = RigidTransform.from_components(position, rotation)
    matrix, xyzw = motion.as_matrix(), rotation.as_quat()
    seven = [*position, xyzw[3], *xyzw[:3]]
    forms = [
        seven,
        tuple(seven),
        np.array(seven) * [1, 1, 1, -3, -3, -3, -3],
        matrix,
        matrix.tolist(),
        np.asfortranarray(matrix),
        motion,
        pin.SE3(matrix),
        carom.pose(position, rotation),
        carom.pose(position, pin.Quaternion(rotation.as_matrix())),
        carom.pose(position, xyzw=xyzw),
        carom.pose(position, wxyz=seven[3:]),
        carom.pose(position, matrix=rotation.as_matrix()),
        carom.pose(matrix=matrix),
        carom.pose(matrix=motion),
    ]
    lowest = motion.apply(np.indices((2, 2, 2)).reshape(3, -1).T - 0.5)[:, 2].min()
    for form in forms:
        np.testing.assert_allclose(carom.pose_matrix(form), matrix, atol=1e-14)
        assert carom.distance(carom.HalfSpace(), None, CUBE, form).distance == pytest.approx(lowest)


def test_objects_make_batches(random):
    rotations = Rotation.random(5, rng=random)
    motions = RigidTransform.from_components(random.normal(size=(5, 3)), rotations)
    matrices = motions.as_matrix()
    placements = pin.StdVec_SE3()
    placements.extend([pin.SE3(matrix) for matrix in matrices])
    for batch in (motions, list(motions), list(placements), placements, list(matrices)):
        np.testing.assert_allclose(carom.pose_matrix(batch), matrices, atol=1e-14)
    turned = carom.pose_matrix(rotations)
    np.testing.assert_allclose(turned[:, :3, :3], rotations.as_matrix(), atol=1e-14)
    assert carom.pose_matrix([list(placements)] * 2).shape == (2, 5, 4, 4)
    mixed = carom.pose_matrix([None, motions[0], [1, 2, 3]])
    np.testing.assert_allclose(mixed[:, :3, 3], [[0, 0, 0], matrices[0, :3, 3], [1, 2, 3]])


def test_half_turns_survive_a_matrix(random):
    axes = np.vstack([np.eye(3), random.normal(size=(50, 3))])
    turns = Rotation.from_rotvec(np.pi * axes / np.linalg.norm(axes, axis=1, keepdims=True))
    back = carom.pose_matrix(carom.pose(matrix=turns.as_matrix()))
    np.testing.assert_allclose(back[:, :3, :3], turns.as_matrix(), atol=1e-14)


def test_a_rounded_matrix_becomes_the_nearest_rigid_one(random):
    rounded = carom.pose_matrix(random_poses(random, 100)).round(6)
    u, _, v = np.linalg.svd(rounded[:, :3, :3])
    np.testing.assert_allclose(carom.pose_matrix(rounded)[:, :3, :3], u @ v, atol=1e-10)


def with_entry(row, column, value):
    matrix = np.eye(4)
    matrix[row, column] = value
    return matrix


@pytest.mark.parametrize(
    ("pose", "words"),
    [
        (with_entry(1, 1, 1.0001), "scales y"),
        (with_entry(0, 1, 0.001), "shears"),
        (with_entry(2, 2, -1), "mirrors"),
        (with_entry(3, 0, 2), "transposed"),
        (with_entry(0, 3, np.nan), "not finite"),
        (np.array([np.eye(4), with_entry(0, 0, 2)]), r"pose_b\[1\].*scales x"),
        ([0, 0, np.inf], "finite"),
        ([0, 0, 0, 0, 0, 0, 0], "zero"),
        ([[0, 0, 0, 1, 0, 0, 0], [0, 0, 0, np.nan, 0, 0, 0]], "1.*finite"),
        ([1, 0, 0, 0], r"shape \(4,\)"),
        (np.zeros((5, 3)), r"carom.pose\(\)"),
        ([[0, 0, 0, 1, 0, 0, 0], [1, 2]], "differ in length"),
    ],
)
def test_a_bad_pose_is_explained(pose, words):
    for query in (carom.collide, carom.distance, carom.contacts):
        with pytest.raises(ValueError, match=words):
            query(BALL, None, BALL, pose)


@pytest.mark.parametrize("pose", ["123", [1j, 0, 0], ["1", "2", "3"], {}, object(), b"abc"])
def test_a_pose_must_be_numbers(pose):
    with pytest.raises(TypeError, match="pose_a"):
        carom.collide(BALL, pose, BALL, None)


def test_the_order_of_a_quaternion_is_never_guessed():
    with pytest.raises(TypeError, match="wxyz=, xyzw="):
        carom.pose([0, 0, 0], [1, 0, 0, 0])
    with pytest.raises(TypeError, match="only one"):
        carom.pose(wxyz=[1, 0, 0, 0], xyzw=[0, 0, 0, 1])


@pytest.mark.parametrize("rotation", [Rotation.identity(), pin.Quaternion.Identity()])
def test_a_position_beside_a_rotation_is_not_two_poses(rotation):
    position = [5, 0, 0]
    forms = [(position, rotation), [rotation, np.array(position)], [(position, rotation)] * 2]
    for form in [*forms, (np.zeros((2, 3)), Rotation.identity(2))]:
        with pytest.raises(TypeError, match=r"carom.pose\(position, rotation\)"):
            carom.collide(BALL, None, BALL, form)
    assert carom.pose_matrix([rotation, None]).shape == (2, 4, 4)


def test_a_rotation_serves_as_its_matrix(random):
    turns = Rotation.random(3, rng=random)
    np.testing.assert_array_equal(carom.pose([1, 2, 3], matrix=turns), carom.pose([1, 2, 3], turns))


@pytest.mark.parametrize("dtype", ["f8", "f4", "u2", "u4", "i4", "u8", "i8"])
def test_one_pose_of_any_usual_type_is_read_without_conversion(dtype):
    matrix = np.array([[0, 0, 1, 4], [1, 0, 0, 5], [0, 1, 0, 6], [0, 0, 0, 1]], dtype)
    for pose in (matrix, np.asfortranarray(matrix), matrix[:3, 3], np.arange(7, dtype=dtype)[::-1]):
        assert _core.plain_pose(pose, "pose") == _core.plain_pose(pose.astype(float), "pose")
        assert _core.plain_pose(pose, "pose") is not None
    with pytest.raises(ValueError, match="masked"):
        carom.collide(BALL, None, BALL, np.ma.array([9, 0, 0], dtype, mask=[1, 0, 0]))
