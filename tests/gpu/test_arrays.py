"""Arrays of PyTorch and CuPy go in, and come out, on the GPU."""

import ctypes
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import carom

BALL, CUBE = carom.Sphere(0.5), carom.Box([1, 1, 1])
CORNERS = [[x, y, z] for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]
FACES = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
MESH = carom.Mesh(CORNERS, [t for a, b, c, d in FACES for t in ([a, b, c], [a, c, d])])
HULL = carom.Convex(CORNERS)
ROUNDING = 1e-12


def cube_distance(points):
    excess = np.abs(points) - 0.5
    return np.linalg.norm(np.maximum(excess, 0), axis=-1) + np.minimum(excess.max(axis=-1), 0)


def random_poses(random, *batch):
    return carom.pose(random.uniform(-1.5, 1.5, (*batch, 3)), wxyz=random.normal(size=(*batch, 4)))


@pytest.mark.parametrize("dtype", ["float64", "float32", "float16", "int32", "int8"])
def test_points_of_any_type_give_the_closed_form(send, fetch, random, dtype):
    points = random.uniform(-2, 2, (50, 100, 3)).astype(dtype)
    exact = cube_distance(points.astype(float))
    for shape in MESH, CUBE, HULL, carom.Compound([(CUBE, None)]):
        found = carom.signed_distance(shape, None, send(points))
        assert_allclose(fetch(found.distance), exact, atol=ROUNDING)
        closest = fetch(found.closest) + fetch(found.gradient) * exact[..., None]
        assert_allclose(closest, points, atol=ROUNDING)
    assert_allclose(
        fetch(carom.closest_point(MESH, None, send(points)).distance), abs(exact), atol=ROUNDING
    )


def test_strides_are_followed(send, fetch, random):
    wide = random.uniform(-2, 2, (40, 8))
    for index in np.s_[::3, 2:5], np.s_[:, ::3], np.s_[7], np.s_[:0]:
        points = send(wide)[index][..., :3]
        found = fetch(carom.signed_distance(MESH, None, points).distance)
        assert_allclose(found, cube_distance(wide[index][..., :3]), atol=ROUNDING)
        assert found.shape == wide[index].shape[:-1]
    found = carom.signed_distance(MESH, None, send(wide[:3]).T)
    assert_allclose(fetch(found.distance), cube_distance(wide[:3].T), atol=ROUNDING)


def test_shapes_and_poses_broadcast_as_on_the_cpu(send, fetch, random):
    links, poses, other = (
        [BALL, CUBE, HULL, MESH, CUBE],
        random_poses(random, 37, 5),
        random_poses(random, 37, 1),
    )
    expected = carom.distance(links, poses, HULL, other)
    for given in (
        (send(poses), send(other)),
        (poses, send(other)),
        (send(carom.pose_matrix(poses)), other),
    ):
        found = carom.distance(links, given[0], HULL, given[1])
        assert (fetch(found.lower) <= expected.upper).all()
        assert (fetch(found.upper) >= expected.lower).all()
        assert_array_equal(fetch(found.collides), expected.collides)
        assert_array_equal(fetch(carom.collide(links, given[0], HULL, given[1])), expected.collides)
    assert_array_equal(
        fetch(carom.collide(links, send(poses[0]), HULL, other[0])), expected.collides[0]
    )


def test_a_result_can_be_indexed_shown_pickled_and_differentiated(send, fetch, random):
    poses = random_poses(random, 6)
    found, expected = (
        carom.distance(BALL, None, CUBE, send(poses), 0.5),
        carom.distance(BALL, None, CUBE, poses, 0.5),
    )
    assert len(found) == 6
    assert repr(found).startswith("<Separation of 6: distance=[")
    assert_allclose(fetch(found[2:].point_b), expected[2:].point_b, atol=ROUNDING)
    assert_array_equal(fetch(found.beyond_cutoff), expected.beyond_cutoff)
    assert_array_equal(fetch(found.triangle_a), -1)
    assert_array_equal(fetch(pickle.loads(pickle.dumps(found)).distance), fetch(found.distance))
    for own, other in zip(
        found.gradients(None, send(poses)), expected.gradients(None, poses), strict=True
    ):
        assert_allclose(fetch(own), other, atol=ROUNDING)
    assert fetch(carom.distance(BALL, None, CUBE, send([0.0, 0, 3])).distance) == pytest.approx(2)


def test_level_sets(send, fetch, random):
    carom.set_device("cuda")
    assert carom.device() == "cuda"
    field = carom.LevelSet.from_mesh(MESH, 20, band=3)
    points = random.uniform(-1, 1, (2000, 3))
    exact = cube_distance(points)
    assert_allclose(
        fetch(carom.signed_distance(field, None, send(points)).distance), exact, atol=field.error
    )
    clear = abs(exact) > field.error
    assert_array_equal(fetch(field.contains(send(points)))[clear], exact[clear] < 0)
    assert fetch(field.within(send(points), 0.2))[exact <= 0.2].all()
    assert_array_equal(field.within(points, 0.2), fetch(field.within(send(points), 0.2)))


@pytest.mark.parametrize("count", [0, 1, 500])
def test_overlapping_boxes(send, fetch, random, count):
    lower = random.uniform(0, 8, (count, 3))
    upper = lower + random.uniform(0, 1.5, (count, 3))
    meet = (lower[:, None] <= upper).all(axis=-1)
    expected = np.argwhere(np.triu(meet & meet.T, 1)).tolist()
    assert sorted(fetch(carom.overlapping_boxes(send(lower), send(upper))).tolist()) == expected
    assert sorted(fetch(carom.overlapping_boxes(lower, send(upper))).tolist()) == expected
    carom.set_device("cuda:0")
    assert sorted(carom.overlapping_boxes(lower, upper).tolist()) == expected


def test_a_surface(send, fetch, random):
    triangles = np.arange(90).reshape(30, 3)
    before, after = random.uniform(-1, 1, (2, 90, 3))
    surface, other = carom.Surface(triangles), carom.Surface(particles=[0, 1, 2])
    for against in None, (other, after, before), CUBE:
        expected = surface.impacts(before, after, 0.01, against=against)
        found = surface.impacts(send(before), send(after), 0.01, against=against)
        for name in "time", "normal", "weights", "vertices", "kind", "converged":
            assert_array_equal(fetch(getattr(found, name)), getattr(expected, name))
        assert (
            surface.first_impact(send(before), send(after), 0.01, against=against)
            == expected.time.min()
        )
    assert_array_equal(
        fetch(surface.near(send(before), 0.1).vertices), surface.near(before, 0.1).vertices
    )
    assert_array_equal(fetch(surface.crossings(send(before)).edge), surface.crossings(before).edge)
    assert fetch(other.impacts(send(before), send(before)).vertices).shape == (0, 4)


def test_rows_of_features(send, fetch, random):
    points = random.uniform(-1, 1, (10, 30, 8, 3))
    assert_array_equal(fetch(carom.edge_edge_impact(send(points))), carom.edge_edge_impact(points))
    kind = carom.PairKind.VERTEX_FACE
    assert_array_equal(
        fetch(carom.feature_impact(kind, send(points), 0.1).weights),
        carom.feature_impact(kind, points, 0.1).weights,
    )


def test_bad_input_is_refused_as_on_the_cpu(send):
    matrices = np.tile(np.eye(4), (2, 3, 1, 1))
    matrices[1, 2, 0, 0] = 2
    with pytest.raises(ValueError, match=r"pose_b\[1, 2\]: the matrix is not rigid"):
        carom.collide(BALL, None, CUBE, send(matrices))
    with pytest.raises(ValueError, match="row 1: the point is not finite"):
        carom.signed_distance(MESH, None, send([[0, 0, 0], [0, np.nan, 0]]))
    with pytest.raises(ValueError, match=r"points must have the shape .* but has \(2, 2\)"):
        carom.signed_distance(MESH, None, send(np.zeros((2, 2))))
    with pytest.raises(TypeError, match="points must hold real numbers"):
        carom.signed_distance(MESH, None, send(np.zeros((2, 3), complex)))
    with pytest.raises(
        ValueError, match="points is on the GPU, but this query runs only on the CPU"
    ):
        carom.Scene().signed_distance(send(np.zeros((2, 3))))
    with pytest.raises(RuntimeError, match="there is no GPU cuda:4000"):
        carom.set_device("cuda:4000")
    assert carom.device() == "cpu"


def test_work_joins_the_callers_stream(xp, send, fetch):
    points = send(np.zeros((100_000, 3)))
    carom.signed_distance(MESH, None, points)
    if xp.__name__ == "emulated_cupy":
        xp.emulator.emulator_last_stream.restype = ctypes.c_void_p
        moved = xp.emulator.emulator_bytes_moved()
        with xp.cuda.Stream(1234):
            carom.signed_distance(MESH, None, points)
        assert xp.emulator.emulator_last_stream() == 1234
        assert xp.emulator.emulator_bytes_moved() - moved < 200
        return
    # Neither stream waits for the default one, and the points change only after a long delay.
    delay = send(np.ones((6000, 6000)))
    is_torch = xp.__name__ == "torch"
    with xp.cuda.stream(xp.cuda.Stream()) if is_torch else xp.cuda.Stream(non_blocking=True):
        for _ in range(20):
            delay = delay @ delay / 6000
        points[:, 0] += 3 * delay[0, 0]
        found = fetch(carom.signed_distance(MESH, None, points).distance)
    assert_allclose(found, 2.5)
