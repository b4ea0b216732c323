"""Point clouds, voxels and height fields, against brute force."""

import numpy as np
import pytest
import trimesh
from samples import random_poses

import carom

UP = np.array([0, 0, 1.0])
# The library promises 2^-44 of the lengths involved, and these are a few units.
ROUNDING = 1e-11


def block(*counts):
    return np.argwhere(np.ones(counts))


def to_boxes(points, middles, half):
    """From each point to the nearest of some equal boxes."""
    outside = np.maximum(np.abs(points[:, None] - middles) - half, 0)
    return np.linalg.norm(outside, axis=2).min(1)


@pytest.mark.parametrize("radius", [0, 0.02, 0.5])
@pytest.mark.parametrize("offset", [0, 1e6])
def test_a_point_finds_the_nearest_ball(random, radius, offset):
    points = offset + random.uniform(-1, 1, (2000, 3))
    probes = offset + random.uniform(-2, 2, (200, 3))
    apart = np.linalg.norm(probes[:, None] - points, axis=2)
    found = carom.PointCloud(points, radius).signed_distance(probes)
    assert np.abs(found.distance - (apart.min(1) - radius)).max() < ROUNDING
    assert (found.part == apart.argmin(1)).all()


@pytest.mark.parametrize(
    "shape",
    [
        carom.Sphere(0.1),
        carom.Box([0.8, 0.05, 0.1]),
        carom.Cylinder(0.05, 0.6),
        carom.HalfSpace(),
        carom.Mesh([[0, 0, 0], [0.5, 0, 0], [0, 0.3, 0]], [[0, 1, 2]]),
    ],
    ids=repr,
)
def test_a_shape_finds_the_nearest_ball(random, shape):
    points, poses = random.uniform(-1, 1, (500, 3)), random_poses(random, 60)
    cloud, ball = carom.PointCloud(points, 0.01), carom.Sphere(0.01)
    each = carom.distance(ball, carom.pose(points), shape, poses[:, None]).distance
    truth, apart = each.min(1), each.min(1) > 0
    for margin in (0, 0.1):
        assert (carom.collide(cloud, None, shape, poses, margin=margin) == (truth <= margin)).all()
        assert (carom.collide(shape, poses, cloud, None, margin=margin) == (truth <= margin)).all()
    # A cylinder is curved, and has only 1e-6 of its size.
    found = carom.distance(cloud, None, shape, poses[apart]).distance
    assert found == pytest.approx(truth[apart], abs=1e-6)


def test_rows_with_nan_are_skipped():
    cloud = carom.PointCloud([[np.nan, 0, 0], [1, 2, 3], [0, np.inf, np.nan], [4, 5, 6]], 0.5)
    assert cloud.points.tolist() == [[1, 2, 3], [4, 5, 6]]
    assert (cloud.radius, cloud.signed_distance([4, 5, 7]).part) == (0.5, 1)


def test_a_point_that_repeats_gives_one_contact(random):
    points = random.uniform(1, 2, (20_000, 3))
    points[7::2] = 0
    cloud = carom.PointCloud(points, 0.1)
    assert cloud.signed_distance([0, 0, -1]).part == 7
    assert len(carom.contacts(cloud, None, carom.Box([1, 1, 1]), [0, 0, -0.59]).point) == 1
    assert (cloud.signed_distance(points[:500]).distance == -0.1).all()


def test_the_volume_of_a_cloud_counts_overlaps_once(random):
    ball = 4 / 3 * np.pi
    line = np.linspace(0, 3, 5000)[:, None] * [0.6, 0, 0.8]
    for points, volume in [
        ([[0, 0, 0]], ball),
        ([[0, 0, 0], [1, 0, 0]], 2 * ball - 5 * np.pi / 12),
        (5 * block(9, 9, 9) + random.uniform(0, 1, (729, 3)), 729 * ball),
        (line, ball + 3 * np.pi),
    ]:
        assert carom.PointCloud(points, 1).volume == pytest.approx(volume, rel=0.01)
    assert carom.PointCloud(line, 0).volume == 0


def test_a_ray_leaves_a_cloud_where_its_last_ball_ends():
    cloud = carom.PointCloud(np.arange(10)[:, None] * UP, 0.7)
    assert cloud.raycast([[0, 0, -2], [0, 0, 2]], UP).distance == pytest.approx([1.3, 7.7])


@pytest.mark.parametrize("share", [0.2, 0.5, 0.9])
def test_voxels_are_the_union_of_their_cubes(random, share):
    """Random cells touch along edges and at corners, and close off cavities."""
    every = block(9, 9, 9) - 4
    filled = (np.abs(every).max(1) < 4) & (random.random(len(every)) < share)
    cells, points = every[filled], random.uniform(-4, 5, (600, 3))
    grid = carom.Voxels(np.vstack([random.permutation(cells), cells[:9]]), 0.3)
    truth = to_boxes(points, cells + 0.5, 0.5) - to_boxes(points, every[~filled] + 0.5, 0.5)
    assert np.abs(grid.signed_distance(0.3 * points).distance - 0.3 * truth).max() < ROUNDING
    met = carom.collide(grid, None, carom.Box([0.06] * 3), carom.pose(0.3 * points))
    assert (met == (to_boxes(points, cells + 0.5, 0.6) == 0)).all()
    assert grid.volume == pytest.approx(len(cells) * 0.3**3)
    assert (grid.cells == cells).all()


def test_a_cavity_that_touches_the_outside_along_an_edge_is_empty():
    cells = [cell for cell in block(3, 3, 3).tolist() if cell not in ([1, 1, 1], [0, 0, 1])]
    found = carom.Voxels(cells, 1).signed_distance([[1.5, 1.5, 1.5], [1.5, 0.5, 1.5]])
    assert found.distance == pytest.approx([0.5, -0.5])


def test_a_far_voxel_is_found_inside_a_mesh():
    room = carom.Mesh(trimesh.creation.box([5, 5, 5]))
    grid = carom.Voxels([[0, 0, 0], [1_000_000, 0, 0]], 1)
    assert carom.collide(grid, None, room, [1_000_000, 0, 0])


@pytest.mark.parametrize(
    "floor",
    [carom.Voxels(block(8, 8, 1) - [0, 0, 1], 0.1), carom.HeightField(np.zeros((9, 9)), 0.1)],
    ids=repr,
)
def test_a_floor_has_no_seams(floor):
    found = carom.contacts(floor, None, carom.Box([0.2, 0.2, 0.2]), [0.4001, 0.3002, 0.095])
    assert len(found.point) >= 4
    assert np.allclose(found.normal, UP)
    assert np.allclose(found.distance, -0.005)


@pytest.mark.parametrize("counts", [(2, 2), (2, 7), (6, 3)])
def test_a_height_field_is_the_solid_under_its_triangles(random, counts):
    heights = random.uniform(0, 1, counts)
    field = carom.HeightField(heights, 0.5, bottom=-1)
    places = random.uniform(0, np.subtract(counts, 1), (200, 2))
    (i, j), (u, v) = places.astype(int).T, (places % 1).T
    beside = np.where(u > v, heights[i + 1, j], heights[i, j + 1])
    top = heights[i, j] + np.maximum(u, v) * (beside - heights[i, j])
    top += np.minimum(u, v) * (heights[i + 1, j + 1] - beside)
    points = np.column_stack([places / 2, random.uniform(-1.5, 1.5, 200)])
    inside = (points[:, 2] > -1) & (points[:, 2] < top)
    assert ((field.signed_distance(points).distance < 0) == inside).all()
    assert np.abs(field.raycast(points + 9 * UP, -UP).point[:, 2] - top).max() < ROUNDING
    assert np.abs(field.raycast(points - 9 * UP, UP).point[:, 2] + 1).max() < ROUNDING
    corners = 2 * (heights[:-1, :-1] + heights[1:, 1:]) + heights[1:, :-1] + heights[:-1, 1:]
    assert field.volume == pytest.approx((corners / 6 + 1).sum() / 4)
    assert (field.heights == heights).all()


def test_the_default_bottom_is_a_side_below_the_lowest_height():
    assert carom.HeightField(np.arange(2, 12).reshape(5, 2).T, 0.25).bottom == 1


@pytest.mark.parametrize(
    ("kind", "arguments", "message"),
    [
        (carom.PointCloud, ([], 1), "empty"),
        (carom.PointCloud, ([[np.nan] * 3], 1), "has a NaN"),
        (carom.PointCloud, ([[0, 0, 0], [0, np.inf, 0]], 1), "point 1 is infinite"),
        (carom.PointCloud, (np.eye(3), -1), "radius"),
        (carom.PointCloud, (np.eye(3), np.nan), "radius"),
        (carom.Voxels, ([], 1), "there are 0"),
        (carom.Voxels, ([[0, 0.5, 0]], 1), "not a whole number"),
        (carom.Voxels, ([[0, 0, 2**40]], 1), "32 bits"),
        (carom.Voxels, ([[0, 0, 0], [0, 0, 10**7]], 1), "10000000 apart"),
        (carom.Voxels, ([[0, 0, 0]], -1), "the cell is -1"),
        (carom.Voxels, ([[0, 0, 9]], 1e50), "reaches beyond"),
        (carom.HeightField, ([[0, 1], [np.nan, 0]], 1), "row 1 and column 0"),
        (carom.HeightField, ([[0, 1]], 1), "at least 2 by 2"),
        (carom.HeightField, ([0, 1], 1), "rows, columns"),
        (carom.HeightField, (np.eye(2), 0), "the cell is 0"),
        (carom.HeightField, (np.eye(2), 1, 0), "below the lowest height"),
        (carom.HeightField, (np.eye(2), 1, np.nan), "the bottom"),
    ],
)
def test_bad_input_names_its_cause(kind, arguments, message):
    with pytest.raises(ValueError, match=message):
        kind(*arguments)
