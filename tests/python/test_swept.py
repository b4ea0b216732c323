import numpy as np
import pytest
import trimesh
from samples import BALL, CUBE, RING, one_of_each, random_poses
from scipy.interpolate import PchipInterpolator
from scipy.ndimage import minimum_filter
from scipy.optimize import minimize
from tubes import (
    PIN,
    least_over,
    outline_of,
    placed,
    random_revolved,
    random_swept,
    spheres_of,
)

import carom

FLOOR = carom.HalfSpace()


def straight(start, end):
    return carom.Swept(np.linspace(start, end, 4))


def test_two_swept_shapes_have_the_global_minimum(random):
    for pose in random_poses(random, 25):
        a, b = random_swept(random), random_swept(random, 3)
        of_a, of_b = spheres_of(a.control_points), spheres_of(b.control_points)

        def gap(u, v, of_a=of_a, of_b=of_b, pose=pose):
            p, q = of_a(u), of_b(v)
            apart = np.linalg.norm(p[..., :3] - placed(q[..., :3], pose), axis=-1)
            return apart - p[..., 3] - q[..., 3]

        least, found = least_over(gap, (2, 3)), carom.distance(a, None, b, pose)
        assert least - 1e-3 <= gap(found.u, found.v) <= least + 2e-6
        assert found.lower <= least
        assert found.upper <= least + 2e-6
        assert least < 0 or found.distance == pytest.approx(gap(found.u, found.v), abs=1e-12)


@pytest.mark.parametrize("other", [*one_of_each()[:9], carom.Revolved(4 * PIN)], ids=repr)
def test_a_swept_shape_is_as_near_as_its_nearest_sphere(random, other):
    for pose in random_poses(random, 10):
        swept = random_swept(random)
        spheres = spheres_of(swept.control_points)

        def gap(u, spheres=spheres, pose=pose):
            return (
                other.signed_distance(spheres(u)[..., :3], pose=pose).distance - spheres(u)[..., 3]
            )

        least, found = least_over(gap, (2,), 4000), carom.distance(swept, None, other, pose)
        assert found.lower <= least + 1e-12
        if least > 0:
            assert (found.distance, gap(found.u)) == pytest.approx((least, least), abs=3e-6)
        else:
            assert found.upper <= 0.9 * least + 3e-6


def test_points_against_a_profile_follow_scipys_curve(random):
    for _ in range(20):
        revolved, points = random_revolved(random), random.uniform(-1.2, 1.2, (50, 3))
        outline, (z, radii) = outline_of(revolved, 3000), revolved.profile.T
        flat = np.column_stack([np.hypot(*points[:, :2].T), points[:, 2]])
        offsets, spans = flat[:, None] - outline[:-1], np.diff(outline, axis=0)
        shares = ((offsets * spans).sum(2) / ((spans**2).sum(1) + 1e-300)).clip(0, 1)
        lengths = np.linalg.norm(offsets - shares[..., None] * spans, axis=2).min(1)
        inside = flat[:, 0] < PchipInterpolator(z, radii, extrapolate=False)(flat[:, 1])
        found = revolved.signed_distance(points)
        np.testing.assert_allclose(found.distance, np.where(inside, -lengths, lengths), atol=2e-7)
        back = found.closest + found.distance[:, None] * found.gradient
        np.testing.assert_allclose(back, points, atol=1e-9)


def test_a_revolved_shape_is_as_near_as_its_nearest_point(random):
    others = [CUBE, BALL, RING, carom.Cylinder(0.2, 1), carom.Revolved(4 * PIN)]
    for index, pose in enumerate(random_poses(random, 40, 1.2)):
        revolved, other = random_revolved(random), others[index % len(others)]
        outline = outline_of(revolved, 5000)

        def gap(place, turn, outline=outline, other=other, pose=pose):
            corners = [0, 1, len(outline) - 2, len(outline) - 1]
            row = np.interp(place, [0, 1, 4, 5], corners)
            radius, z = (np.interp(row, range(len(outline)), column) for column in outline.T)
            rim = np.broadcast_arrays(radius * np.cos(turn), radius * np.sin(turn), z)
            return other.signed_distance(np.stack(rim, axis=-1), pose=pose).distance

        least, found = least_over(gap, (5, 8), 80), carom.distance(revolved, None, other, pose)
        assert found.lower <= max(least, 0) + 1e-7
        if found.lower > 0:
            assert found.upper - found.lower <= 1e-6 * 2.6
            assert abs(revolved.signed_distance(found.point_a).distance) < 3e-6
            assert abs(other.signed_distance(found.point_b, pose=pose).distance) < 3e-6
        else:
            assert found.upper <= 0.9 * min(least, 0) + 3e-6


def test_the_translation_of_an_overlap_leaves_the_shapes_touching(random):
    overlaps = 0
    for other in [*one_of_each(), random_swept(random), random_revolved(random)]:
        for make in (random_swept, random_revolved) * 3:
            tube, pose = make(random), random_poses(random, 1, 0.6)[0]
            found = carom.distance(tube, None, other, pose)
            assert found.lower <= found.distance <= found.upper
            assert len(carom.contacts(tube, None, other, pose)) > 0 or not found.collides
            pose[:3] -= found.distance * found.normal
            assert abs(carom.distance(tube, None, other, pose).distance) < 1e-5
            overlaps += found.collides
    assert overlaps > 30


TWINS = [
    (straight([0, 0, -0.5, 0.25], [0, 0, 0.5, 0.25]), carom.Capsule(0.25, 1)),
    (straight([0, 0, 0, 0.5], [0, 0, 0, 0.5]), BALL),
    (straight([0, 0, 0.1, 0.2], [0, 0, 0, 0.5]), BALL),
    (carom.Revolved([[-0.5, 0.3], [0, 0.3], [0.5, 0.3]]), carom.Cylinder(0.3, 1)),
    (carom.Revolved([[-0.5, 0.4], [0.5, 0]]), carom.Cone(0.4, 1)),
]


@pytest.mark.parametrize(("tube", "twin"), TWINS, ids=repr)
def test_a_tube_that_is_a_primitive_answers_as_that_does(random, tube, twin):
    poses, points = random_poses(random, 100), random.uniform(-0.7, 0.7, (300, 3))
    found, expected = (carom.distance(own, None, CUBE, poses).distance for own in (tube, twin))
    np.testing.assert_allclose(found, expected, rtol=0.011, atol=2e-6)
    np.testing.assert_allclose(found[expected > 0], expected[expected > 0], atol=2e-6)
    found, expected = (own.signed_distance(points).distance for own in (tube, twin))
    np.testing.assert_allclose(found, expected, atol=1e-9)
    ways = np.vstack([random.normal(size=(240, 3)), np.tile(np.eye(3), (20, 1))])
    found, expected = (own.raycast(points, ways) for own in (tube, twin))
    np.testing.assert_allclose(found.distance, expected.distance, atol=1e-8)
    np.testing.assert_allclose(found.normal, expected.normal, atol=1e-6)
    for field, found in vars(tube.mass_properties()).items():
        np.testing.assert_allclose(found, getattr(twin.mass_properties(), field), atol=1e-12)
    assert carom.Ball.around(tube).radius == pytest.approx(carom.Ball.around(twin).radius)


@pytest.mark.parametrize("make", [random_swept, random_revolved])
def test_a_ray_stops_at_the_first_change_of_side(random, make):
    for _ in range(10):
        tube, origins = make(random), random.uniform(-1, 1, (60, 3))
        ways = random.uniform(-0.5, 0.5, (60, 3)) - origins
        ways /= np.linalg.norm(ways, axis=1, keepdims=True)
        hits = tube.raycast(origins, ways)
        assert abs(tube.signed_distance(hits.point[hits.hit]).distance).max(initial=0) < 1e-8
        lengths = np.linspace(0, 0.9999, 200)[:, None] * np.minimum(hits.distance, 4)
        sides = tube.signed_distance(origins + lengths[..., None] * ways).distance > 0
        assert (sides == sides[0]).all()


def wave(crests, height=0.2):
    x = np.arange(2 * crests + 1)
    return carom.Swept.through(np.column_stack([x, 0 * x, height * (x % 2), 0 * x + 0.1]))


@pytest.mark.parametrize("gap", [0.01, -0.01])
@pytest.mark.parametrize(
    "rail", [straight([-1, 0, 0, 0.1], [9, 0, 0, 0.1]), carom.Box([20, 1, 0.2])]
)
def test_each_local_minimum_is_a_contact(rail, gap):
    found = carom.contacts(rail, None, wave(4), [0, 0, 0.2 + gap], margin=0.5)
    assert sorted(found.point[:, 0]) == pytest.approx([0, 2, 4, 6, 8], abs=1e-3)
    assert found.distance == pytest.approx([gap] * 5, abs=1e-5)
    assert len(set(found.id)) == 5


@pytest.mark.parametrize(
    "floor", [FLOOR, carom.Mesh(trimesh.creation.box(bounds=[[-2, -2, -1], [2, 2, 0]]).subdivide())]
)
@pytest.mark.parametrize("gap", [1e-5, 0, -1e-4])
def test_tubes_rest_on_their_corners(floor, gap):
    standing = carom.contacts(floor, None, carom.Revolved(PIN), [0.01, 0.01, gap], 1e-4)
    assert np.hypot(*(standing.point[:, :2] - 0.01).T) == pytest.approx([PIN[0, 1]] * 4, rel=0.02)
    rod = straight([-0.5, 0.1, 0.1, 0.1], [0.5, 0.2, 0.1, 0.1])
    lying = carom.contacts(floor, None, rod, [0, 0, gap], 1e-4)
    assert sorted(lying.point[:, 0]) == pytest.approx([-0.5, 0.5], abs=1e-3)
    turns = np.linspace(0, 2 * np.pi, 9)
    ring = carom.Swept.through(
        np.column_stack([np.cos(turns), np.sin(turns), 0 * turns, 0 * turns + 0.1])
    )
    flat = carom.contacts(floor, None, ring, [0, 0, 0.1 + gap], 1e-4)
    assert np.ptp(flat.point[:, :2], axis=0).min() > 1
    for found in (standing, lying, flat):
        np.testing.assert_allclose(found.distance, gap, atol=2e-6)
        np.testing.assert_allclose(found.normal[:, 2], 1, atol=1e-5)


def test_steps_and_corners_of_a_profile_are_kept():
    shaft = carom.Revolved([[0, 2], [1, 2], [1, 1], [3, 1], [3, 1], [4, 0]])
    assert shaft.volume == pytest.approx(np.pi * (4 + 2 + 1 / 3))
    assert shaft.signed_distance([[1.5, 0, 1.25], [0, 0, 1]]).distance == pytest.approx([0.25, -1])
    assert shaft.raycast([1.5, 0, 9], [0, 0, -1]).distance == pytest.approx(8)
    on_shoulder = carom.contacts(shaft, None, carom.Sphere(0.2), [1.5, 0, 1.19])
    assert (on_shoulder.distance, on_shoulder.normal[0, 2]) == (
        pytest.approx([-0.01], abs=1e-5),
        pytest.approx(1),
    )


def test_a_curve_through_spheres_keeps_to_their_radii(random):
    spheres = random.uniform(0, 1, (12, 4))
    spheres[3], spheres[7, 3] = spheres[2], 0
    swept = carom.Swept.through(spheres)
    np.testing.assert_allclose(swept.sphere_at(range(12)), spheres, atol=1e-14)
    radii = swept.sphere_at(np.arange(11)[:, None] + np.linspace(0, 1, 50))[..., 3]
    np.testing.assert_allclose(np.ptp(radii, axis=1), abs(np.diff(spheres[:, 3])), atol=1e-14)


@pytest.mark.parametrize(("scale", "shift"), [(1e-30, 0), (1e30, 0), (1, 2.0**30)])
def test_no_unit_or_place_needs_tuning(random, scale, shift):
    control = random.integers(1, 64, (7, 4)) / [32, 32, 32, 256]
    poses, offset = random_poses(random, 30, 3), np.array([0, 0, shift, 0])
    poses[:, :3] = (64 * poses[:, :3]).round() / 64
    moved = poses * [*[scale] * 3, 1, 1, 1, 1] + [0, 0, shift, 0, 0, 0, 0]
    for make, rows, there in (
        (carom.Swept, control, offset),
        (carom.Revolved, np.sort(control[:, 2:], axis=0), offset[2:]),
    ):
        expected = carom.distance(make(rows), None, carom.Revolved(4 * PIN), poses).distance
        found = carom.distance(
            make(rows * scale + there), None, carom.Revolved(4 * PIN * scale), moved
        )
        apart = expected > 0
        np.testing.assert_allclose(found.distance[apart] / scale, expected[apart], atol=4e-6)
        np.testing.assert_array_equal(found.collides, ~apart)


@pytest.mark.parametrize(
    ("make", "rows", "words"),
    [
        (carom.Swept, np.ones((5, 4)), r"3k \+ 1"),
        (
            carom.Swept,
            [[0, 0, 0, 1]] * 3 + [[0, 0, 0, -1]],
            "control point 3 has a negative radius",
        ),
        (carom.Swept.through, [[0, 0, 0, 1], [np.nan, 0, 0, 1]], "sphere 1 is not finite"),
        (carom.Revolved, [[0, 1]], "2 to"),
        (carom.Revolved, [[0, 1], [2, 1], [1, 2]], "row 2 .* undercut"),
        (carom.Revolved, [[0, 1], [1, -1]], "negative radius"),
    ],
)
def test_bad_rows_are_explained(make, rows, words):
    with pytest.raises(ValueError, match=words):
        make(rows)


def test_what_lies_in_the_hull_of_a_neck_is_clear_of_it():
    waist = carom.Revolved([[0, 0.5], [0.5, 0], [1, 0.2]])
    pose = [0.6149, 0.1897, 0.622, 0.8595, -0.3077, -0.3902, 0.1195]
    disc, turns = carom.Cylinder(0.2, 0), np.linspace(0, 2 * np.pi, 5000)
    rim = np.column_stack([0.2 * np.cos(turns), 0.2 * np.sin(turns), 1 + 0 * turns])
    least = waist.signed_distance(rim, pose=pose).distance.min()
    assert carom.distance(disc, [0, 0, 1], waist, pose).distance == pytest.approx(least, abs=1e-5)


def test_pins_that_all_but_touch_never_collide(random):
    pin, poses = carom.Revolved(PIN), random_poses(random, 20000, 0.3)
    poses = poses[~carom.collide(pin, None, pin, poses)]
    gaps = carom.distance(pin, None, pin, poses)
    poses[:, :3] -= 0.99 * gaps.distance[:, None] * gaps.normal
    assert not carom.collide(pin, None, pin, poses)[gaps.distance > 1e-4].any()


QUAD = carom.Mesh([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], [[0, 1, 2], [0, 2, 3]])


@pytest.mark.parametrize("sheet", [QUAD, carom.Convex(QUAD), carom.Revolved([[0, 1], [0, 1]])])
def test_a_sheet_across_a_revolved_shape_has_depth_at_every_height(sheet):
    vase = carom.Revolved([[0, 0.2], [0.5, 0.1], [1, 0.2]])
    heights = np.array([0.003, 0.125, 0.25, 0.45, 0.5, 0.75, 0.99])
    poses = carom.pose(heights[:, None] * [0, 0, 1])
    depths = -vase.signed_distance(poses[:, :3]).distance
    for found in (
        carom.distance(vase, None, sheet, poses),
        carom.distance(sheet, poses, vase, None),
    ):
        np.testing.assert_allclose(-found.distance, np.minimum(heights, 1 - heights), rtol=0.02)
        assert (found.upper <= -0.9 * depths).all()
    assert carom.distance(vase, None, carom.Sphere(0), [0, 0, 0.5]).distance == pytest.approx(
        -0.1, rel=0.02
    )


def test_a_minimum_counts_even_where_its_own_shape_buries_it():
    x, y = [0, 0.3, 0.7, 1, 1.3, 1.3, 1, 0.7, 0.3, 0], [0] * 5 + [0.19] * 5
    hairpin = carom.Swept(np.column_stack([x, y, [0] * 10, [0.1] * 10]))
    found = carom.contacts(
        hairpin, None, straight([0.5, 0.095, -1, 0.06], [0.5, 0.095, 1, 0.06]), None
    )
    assert found.distance == pytest.approx([-0.065] * 2)


def test_contacts_of_tangled_curves_are_their_local_minima(random):
    grid, total = np.linspace(0, 2, 500), 0
    for _ in range(15):
        a, b = random_swept(random), random_swept(random)
        of_a, of_b = spheres_of(a.control_points), spheres_of(b.control_points)

        def gap(u, v, of_a=of_a, of_b=of_b):
            p, q = of_a(u), of_b(v)
            return np.linalg.norm(p[..., :3] - q[..., :3], axis=-1) - p[..., 3] - q[..., 3]

        gaps = gap(grid[:, None], grid)
        found = carom.contacts(a, None, b, None, margin=0.31).distance
        for start in np.argwhere((gaps == minimum_filter(gaps, 3)) & (gaps < 0.3)):
            least = minimize(
                lambda x: gap(*x),
                grid[start],
                method="Powell",
                bounds=[(max(t - 0.01, 0), min(t + 0.01, 2)) for t in grid[start]],
                options={"xtol": 1e-9, "ftol": 1e-13},
            )
            if abs(least.x - grid[start]).max() < 0.008:
                assert abs(found - least.fun).min() < 2e-5
                total += 1
    assert total > 30


@pytest.mark.parametrize(
    "rail", [straight([-1, 0, 0, 0.1], [9, 0, 0, 0.1]), carom.Box([20, 1, 0.2])]
)
@pytest.mark.parametrize("exchanged", [False, True])
def test_the_shallowest_ripples_each_give_a_contact(rail, exchanged):
    sides = [(rail, None), (wave(4, 1e-3), [0, 0, 0.21])][:: -1 if exchanged else 1]
    found = carom.contacts(*sides[0], *sides[1], margin=0.5)
    assert sorted(found.point[:, 0]) == pytest.approx([0, 2, 4, 6, 8], abs=0.05)
    assert found.normal[:, 2] == pytest.approx([-1 if exchanged else 1] * 5)


def test_two_minima_within_one_half_of_a_piece():
    # The height is a cubic in u with a minimum at the start, a ridge at 0.1 and a dip at 0.4.
    heights = 0.2 + 0.05 * np.array([0, 0.04, 0.08 - 0.25, 1 - 0.75 + 0.12])
    hose = carom.Swept(np.column_stack([[0, 1, 2, 3], [0] * 4, heights, [0.1] * 4]))
    found = carom.contacts(FLOOR, None, hose, None, margin=0.5)
    assert sorted(found.point[:, 0]) == pytest.approx([0, 1.2], abs=0.02)


@pytest.mark.parametrize("rise", [0.11, 0.02])
def test_a_bow_rests_on_both_ends(rise):
    bow = carom.Swept(
        [[0, 0, 0.091, 0.1], [1, 0, 0.09 + rise, 0.1], [2, 0, 0.09 + rise, 0.1], [3, 0, 0.09, 0.1]]
    )
    assert carom.contacts(FLOOR, None, bow, None).distance == pytest.approx([-0.01, -0.009])


@pytest.mark.parametrize("height", [0.2005, 0.19])
def test_a_ring_rests_on_a_ring(height):
    turns = np.linspace(0, 2 * np.pi, 33)
    ring = carom.Swept.through(
        np.column_stack([np.cos(turns), np.sin(turns), 0 * turns, 0 * turns + 0.1])
    )
    found = carom.contacts(ring, None, ring, [0, 0, height], margin=1e-3)
    assert np.ptp(found.point[:, :2], axis=0).min() > 1


def test_the_inner_edges_of_a_floor_give_a_tube_no_normals(random):
    floor = carom.Mesh(
        trimesh.creation.box(bounds=[[-1, -1, -1], [1, 1, 0]]).subdivide().subdivide()
    )
    pin, poses = carom.Revolved(PIN), random_poses(random, 150, 0.3)
    poses[:, 2] -= carom.distance(FLOOR, None, pin, poses).distance + 1e-3
    found = carom.contacts(floor, None, pin, poses, margin=1e-3)
    assert found.normal[:, 2].min() > 0.999
