import collections
import itertools
import pickle
import tracemalloc

import numpy as np
import pytest
from samples import BALL, CUBE, RING, assert_same_bits, one_of_each, random_poses

import carom


def test_spheres_follow_the_closed_form(random):
    poses = random_poses(random, 1000)
    lengths = np.linalg.norm(poses[:, :3], axis=1)
    found = carom.distance(BALL, None, BALL, poses)
    np.testing.assert_allclose(found.distance, lengths - 1, atol=1e-14)
    np.testing.assert_allclose(found.point_a, poses[:, :3] / lengths[:, None] / 2, atol=1e-14)
    np.testing.assert_array_equal(carom.collide(BALL, None, BALL, poses, 0.25), lengths <= 1.25)
    near = carom.distance(BALL, None, BALL, poses, cutoff=0.5)
    assert not near.beyond_cutoff[lengths <= 1.5].any()
    np.testing.assert_array_equal(np.isinf(near.distance), near.beyond_cutoff)


def test_a_batch_agrees_with_single_calls_for_every_two_types(random):
    a, b = zip(*itertools.product(one_of_each(), repeat=2), strict=True)
    at_a, at_b = random_poses(random, len(a)), random_poses(random, len(a))
    found, verdicts = carom.distance(a, at_a, b, at_b), carom.collide(a, at_a, b, at_b)
    touching = carom.contacts(a, at_a, b, at_b)
    for row, pair in enumerate(zip(a, at_a, b, at_b, strict=True)):
        single = carom.distance(*pair)
        assert found[row].distance == pytest.approx(single.distance, abs=1e-5)
        assert verdicts[row] == carom.collide(*pair) == single.collides
        np.testing.assert_array_equal(touching[touching.row == row].id, carom.contacts(*pair).id)


def unaligned(array):
    held = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    held[...] = array
    return held


LAYOUTS = {
    "list": np.ndarray.tolist,
    "fortran": np.asfortranarray,
    "backwards": lambda array: array[::-1].copy()[::-1],
    "every other row": lambda array: np.repeat(array, 2, axis=0)[::2],
    "every other column": lambda array: np.repeat(array, 2, axis=1)[:, ::2],
    "unaligned": unaligned,
    "read-only": lambda array: np.frombuffer(array.tobytes()).reshape(array.shape),
    "memoryview": memoryview,
} | {
    code: lambda array, code=code: array.astype(code)
    for code in ("f4", "f2", "g", ">f8", ">i8", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "O")
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_any_layout_and_type_gives_the_same_bits(random, layout):
    poses = random.integers(1, 4, (50, 7)).astype(float)
    points = poses[:, :3].copy()
    expected = carom.distance(CUBE, None, RING, poses)
    assert_same_bits(carom.distance(CUBE, None, RING, layout(poses)), expected)
    assert_same_bits(
        RING.signed_distance(layout(points)), RING.signed_distance(points), ["closest"]
    )
    triangles = random.integers(0, 50, (20, 3)).astype(float)
    mesh = carom.Mesh(layout(points), layout(triangles))
    np.testing.assert_array_equal(mesh.vertices[mesh.triangles], points[triangles.astype(int)])


@pytest.mark.parametrize("dtype", ["f8", "f4", "i4"])
def test_rows_are_read_where_they_lie(dtype):
    poses = np.ones((400_000, 9), dtype)[::-2, 1:8]
    tracemalloc.start()
    carom.collide(BALL, None, BALL, poses)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(poses) <= peak < 2 * len(poses)


def test_batches_broadcast(random):
    rows, columns = random_poses(random, (3, 1)), random_poses(random, 4)
    grid = carom.distance(CUBE, rows, [BALL, CUBE, BALL, RING], columns)
    assert grid.normal.shape == (3, 4, 3)
    alone = carom.distance(CUBE, rows[2, 0], RING, columns[3])
    assert grid[2, 3].distance == grid[..., 3][2].distance == pytest.approx(alone.distance)
    assert carom.distance(CUBE, None, CUBE, np.empty((0, 7))).point_a.shape == (0, 3)
    with pytest.raises(ValueError, match=r"a has \(2,\), b has \(4,\)"):
        carom.collide(CUBE, columns[:2], CUBE, columns)


def test_results_are_plain_values_that_show_and_pickle(random):
    single = carom.distance(CUBE, None, BALL, [0, 0, 2])
    assert (type(single.distance), type(single.collides), single.part_a) == (float, bool, -1)
    assert repr(single).startswith("<Separation: distance=1., normal=[0., 0., 1.]")
    batch = carom.distance(CUBE, None, BALL, random_poses(random, 500))
    assert repr(batch).startswith("<Separation of 500: ")
    assert len(repr(batch)) < 2000
    assert [row.lower for row in batch] == batch.lower.tolist()
    for result in (single, batch):
        assert_same_bits(pickle.loads(pickle.dumps(result)), result)
    with pytest.raises(AttributeError):
        single.distance = 0


def test_a_box_rests_on_its_corners():
    found = carom.contacts(carom.HalfSpace(), None, CUBE, [0, 0, 0.4])
    assert sorted(found.point.round(12).tolist()) == [
        [x, y, -0.05] for x in (-0.5, 0.5) for y in (-0.5, 0.5)
    ]
    assert not carom.contacts(CUBE, None, CUBE, [0, 0, 2])


def test_triangles_that_cross_or_come_near():
    flat = carom.Mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]])
    spikes = [[0.2, 0.2, z] for z in (-1, 1, 0.25, 2)] + [[0.3, 0.2, 2]]
    upright = carom.Mesh(spikes, [[2, 3, 4], [0, 1, 4]])
    assert carom.crossings(flat, None, upright, None).tolist() == [[0, 1]]
    near = carom.near(flat, None, upright, None, 0.3)
    assert dict(zip(near.triangle_b, near.distance, strict=True)) == pytest.approx({0: 0.25, 1: 0})
    assert carom.moore_wilhelms(CUBE, None, CUBE, [0.9, 0.1, 0.2])


def test_points_and_rays(random):
    points = random.normal(size=(200, 3))
    lengths = np.linalg.norm(points, axis=1)
    np.testing.assert_allclose(BALL.signed_distance(points).distance, lengths - 0.5, atol=1e-14)
    np.testing.assert_allclose(BALL.closest_point(points).distance, abs(lengths - 0.5), atol=1e-14)
    hits = BALL.raycast(points, -points, max_length=1)
    expected = np.select([lengths < 0.5, lengths <= 1.5], [lengths + 0.5, lengths - 0.5], np.inf)
    np.testing.assert_allclose(hits.distance, expected, atol=1e-14)
    assert CUBE.raycast([0, 0, 5], [0, 0, -2], pose=[0, 0, 1]).distance == pytest.approx(3.5)
    both = carom.signed_distance([BALL, CUBE], None, [1, 1, 0]).distance
    np.testing.assert_allclose(both, [2**0.5 - 0.5, 0.5**0.5])


def test_overlapping_boxes_match_brute_force(random):
    lower = random.integers(0, 20, (300, 3))
    upper = lower + random.integers(0, 4, (300, 3))
    meet = ((lower[:, None] <= upper) & (lower <= upper[:, None])).all(axis=2)
    found = carom.overlapping_boxes(lower, upper)
    assert sorted(found.tolist()) == np.argwhere(np.triu(meet, 1)).tolist()


def test_bounding_volumes():
    corners = np.indices((2, 2, 2)).reshape(3, -1).T * [1, 2, 2]
    assert carom.Ball.around(corners).radius == pytest.approx(1.5)
    assert sorted(carom.OBB.around(corners).size) == pytest.approx([1, 2, 2])
    assert carom.AABB.around(BALL, [1, 2, 3]).upper == pytest.approx([1.5, 2.5, 3.5])
    for kind in (carom.Ball, carom.AABB, carom.OBB):
        assert kind.around(corners).overlaps(kind.around(CUBE))
        assert not kind.around(corners + 5).overlaps(kind.around(CUBE))


def test_plain_arguments_give_what_converted_ones_do():
    scene, at = carom.Scene(), [0.1, 0.2, 0.3]
    scene.add(RING, at)
    plain = [1, 0, 4], np.array([0, 0, -2], np.float32)
    converted = [np.array(each, np.float16) for each in plain]
    for ask in (
        lambda point, _: CUBE.signed_distance(point, pose=at),
        lambda point, _: RING.closest_point(point),
        lambda point, _: scene.signed_distance(point),
        lambda point, way: RING.raycast(point, way, 9, pose=at),
        scene.raycast,
        lambda point, _: carom.contacts(CUBE, None, RING, point, margin=4),
    ):
        assert np.isfinite(ask(*plain).distance).all()
        assert repr(ask(*plain)) == repr(ask(*converted))


def test_a_result_is_true_only_where_that_has_one_meaning():
    assert BALL.raycast([2, 0, 0], [-1, 0, 0])
    assert not BALL.raycast([2, 0, 0], [1, 0, 0])
    assert not BALL.raycast([[2, 0, 0]], [1, 0, 0])[0]
    assert carom.contacts(BALL, None, BALL, None)
    assert not carom.contacts(BALL, None, BALL, [9, 0, 0])
    for single in (carom.distance(BALL, None, BALL, None), BALL.signed_distance([0, 0, 0])):
        with pytest.raises(TypeError, match="neither true nor false"):
            bool(single)


def test_any_sequence_of_shapes_is_a_batch():
    for kind in (collections.deque, collections.UserList):
        assert carom.collide(kind([BALL, RING]), None, BALL, [0, 0, 1]).tolist() == [True, False]


def test_the_shallowest_of_many_nearly_equal_ways_out_is_found():
    """In the middle of a round ellipsoid, a cylinder leaves along its axis."""
    ellipsoid, cylinder = (
        carom.Ellipsoid([219183.34667966657, 219183.34667966657, 219183.34667966657]),
        carom.Cylinder(21.918334667966658, 42.949930431530944),
    )
    at_a = [
        237409065141.09174,
        -385018426885.92316,
        -108293048849.12016,
        0.98995164559361992,
        0.56512327979737376,
        0.40032774163024354,
        -0.8165800861275232,
    ]
    at_b = [
        237409065141.09174,
        -385018426885.92316,
        -108293048849.12016,
        0.99009521041908188,
        0.56473691623649946,
        0.40033387613040783,
        -0.81667042019047231,
    ]
    found = carom.distance(ellipsoid, at_a, cylinder, at_b)
    assert found.distance == pytest.approx(-ellipsoid.radii[0] - cylinder.length / 2, rel=1e-6)
