"""A damaged mesh answers as its clean twin does, and a solid in parts as the whole one."""

import numpy as np
import pytest
import trimesh
from flaws import (
    FLAWS,
    clean_meshes,
    cuboid,
    cut_up,
    faces_of,
    mesh_of,
    random_polytope,
    turned,
    with_strays,
)
from samples import random_poses
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation
from trimesh.creation import annulus, cylinder, icosphere

import carom

CLEAN = clean_meshes()
BALL, BLOCK = carom.Sphere(0.12), carom.Box([0.3, 0.2, 0.1])
GUESTS = BALL, BLOCK, mesh_of(cuboid([-0.15, -0.1, -0.05], [0.15, 0.1, 0.05]))


def units(random, count):
    ways = random.normal(size=(count, 3))
    return ways / np.linalg.norm(ways, axis=1, keepdims=True)


def assert_same_points_and_rays(shape, clean, random, error):
    points, ways = random.uniform(-1.1, 1.1, (400, 3)), units(random, 400)
    found, truth = shape.signed_distance(points), clean.signed_distance(points)
    assert found.distance == pytest.approx(truth.distance, abs=error)
    assert np.abs(clean.signed_distance(found.closest).distance).max() <= error

    # A ray that grazes, or starts at the surface, turns a small error into a large one.
    hits, true_hits = shape.raycast(points, ways), clean.raycast(points, ways)
    steep = true_hits.hit & (np.abs((true_hits.normal * ways).sum(1)) > 0.3)
    steep &= np.abs(truth.distance) > 10 * error
    same = np.abs(hits.distance[steep] - true_hits.distance[steep]) <= 10 * error
    assert hits.hit[steep].all()
    early = points[steep] + hits.distance[steep, None] * ways[steep]
    assert (same | (np.abs(clean.signed_distance(early).distance) <= 2 * error)).all()
    assert (hits.distance[steep] <= true_hits.distance[steep] + 10 * error).all()
    assert np.median((hits.normal * true_hits.normal)[steep].sum(1)) > 0.999


def assert_same_mass(shape, clean, error):
    found, truth = shape.mass_properties(), clean.mass_properties()
    assert [shape.volume, found.mass] == pytest.approx([truth.mass] * 2, rel=30 * error)
    assert found.center_of_mass == pytest.approx(truth.center_of_mass, abs=30 * error)
    assert found.inertia == pytest.approx(truth.inertia, abs=30 * error * truth.inertia.max())


def assert_same_pairs(shape, clean, random, error):
    poses = random_poses(random, 30, 1.1)
    for guest in GUESTS:
        found = carom.distance(shape, None, guest, poses)
        truth = carom.distance(clean, None, guest, poses)
        apart = truth.distance > 2 * error
        assert found.distance[apart] == pytest.approx(truth.distance[apart], abs=error)
        assert (found.lower <= truth.upper + error).all()
        assert (truth.lower <= found.upper + error).all()
        centres = clean.signed_distance(poses[:, :3]).distance
        assert (found.upper <= 0.9 * np.minimum(centres, 0) + error)[centres < 0].all()
        clear = (truth.lower > error) | (truth.upper < -error)
        assert (carom.collide(shape, None, guest, poses) == (truth.upper < 0))[clear].all()

        for start in poses[apart][:5]:
            motion = carom.Motion(start, velocity=-2 * start[:3])
            hit = carom.time_of_impact(shape, None, guest, motion)
            true_hit = carom.time_of_impact(clean, None, guest, motion)
            if true_hit.hit and true_hit.normal @ start[:3] > 0.2:
                assert hit.time == pytest.approx(true_hit.time, abs=10 * error + 1e-6)


def assert_contacts_have_true_normals(shape, clean, random, error):
    """Just off a true normal, the clean surface lies straight back. A ball is sunk a little."""
    on = clean.signed_distance(random.uniform(-1.1, 1.1, (15, 3)))
    for point, normal in zip(on.closest, on.gradient, strict=True):
        centre = point + 0.11 * normal
        depth = 0.12 - clean.signed_distance(centre).distance
        found = carom.contacts(shape, None, BALL, centre)
        assert -found.distance.min() == pytest.approx(depth, abs=error + 1e-6)
        above = clean.signed_distance(found.point_a + 0.01 * found.normal)
        assert above.distance == pytest.approx(0.01, abs=error + 1e-5)


def assert_same_shape(shape, clean, random, error):
    assert_same_points_and_rays(shape, clean, random, error)
    assert_same_mass(shape, clean, error)
    assert_same_pairs(shape, clean, random, error)


@pytest.mark.parametrize("name", CLEAN)
def test_a_damaged_mesh_answers_as_its_clean_twin(random, name):
    for flaws in [*np.eye(len(FLAWS) + 1), *(random.random((8, len(FLAWS) + 1)) < 0.5)]:
        corners = random.permutation(turned(CLEAN[name], random))
        clean = mesh_of(corners)
        if flaws[-1]:
            corners = with_strays(corners, clean, random)
        for flaw, chosen in zip(FLAWS, flaws[:-1], strict=True):
            corners = flaw(corners, random) if chosen else corners
        shape = mesh_of(corners)
        # A crack moves a corner by up to 5e-5.
        error = 1e-4 if flaws[-3] else 1e-6 if flaws[-2] else 1e-9
        assert_same_shape(shape, clean, random, error)
        if name in ("ball", "block"):
            assert_contacts_have_true_normals(shape, clean, random, error)


def assembled(parts, kind):
    if kind in ("mesh", "floats"):
        corners = np.vstack([faces_of(part) for part in parts])
        return mesh_of(corners.astype(np.float32) if kind == "floats" else corners)
    shapes = [
        mesh_of(faces_of(part)) if kind == "mixed" and i % 2 else carom.Convex(part)
        for i, part in enumerate(parts)
    ]
    return carom.Compound([(shape, None) for shape in shapes])


@pytest.mark.parametrize("overlap", [0, 0.05])
@pytest.mark.parametrize("kind", ["compound", "mesh", "floats", "mixed"])
def test_a_solid_in_parts_answers_as_the_whole(random, kind, overlap):
    for cuts in 1, 3, 7, 15:
        points = random_polytope(random)
        parts = cut_up(points, random, cuts, overlap)
        shape = assembled(parts, kind)
        # What is narrower than a flush gap, 1e-6 of the size, is not cut off.
        whole, error = carom.Convex(points), 5e-6
        assert_same_shape(shape, whole, random, error)
        assert_contacts_have_true_normals(shape, whole, random, error)


@pytest.mark.parametrize("walls", ["each cube's own", "once", "doubled", "none facing"])
def test_a_block_of_thousands_of_cubes_is_one_solid(random, walls):
    count = 12
    cube = trimesh.creation.box(bounds=[[0, 0, 0], [1, 1, 1]]).triangles
    cells = np.array(list(np.ndindex(count, count, count)))
    corners = (cube + cells[:, None, None]).reshape(-1, 3, 3)
    if walls in ("once", "none facing"):
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        corners = corners[(normals.sum(1) > 0) | (corners.max(1).min(1) == 0)]
    if walls == "doubled":
        corners = np.vstack([corners, corners])
    if walls == "none facing":
        corners = np.where(random.random((len(corners), 1, 1)) < 0.5, corners, corners[:, ::-1])
    shape, whole = mesh_of(corners / count * 2 - 1), carom.Box([2, 2, 2])
    assert_same_points_and_rays(shape, whole, random, 1e-9)
    assert_same_mass(shape, whole, 1e-9)


def test_curved_parts_that_make_a_capsule_answer_as_one(random):
    whole, ball = carom.Capsule(0.4, 1), carom.Sphere(0.4)
    halves = [(carom.Cylinder(0.4, 0.5), [0, 0, z]) for z in (-0.25, 0.25)]
    rod = carom.Swept([[0, 0, z, 0.4] for z in np.linspace(-0.5, 0.5, 4)])
    for parts in (
        [(ball, [0, 0, -0.5]), (ball, [0, 0, 0.5]), *halves],
        [(carom.Capsule(0.4, 0.6), [0, 0, z]) for z in (-0.2, 0.2)],
        [(rod, None), (carom.Box([0.3, 0.3, 1]), None), (ball, None)],
    ):
        shape, points = carom.Compound(parts), random.uniform(-0.9, 0.9, (2000, 3)) * [0.5, 0.5, 1]
        truth = whole.signed_distance(points).distance
        assert shape.signed_distance(points).distance == pytest.approx(truth, abs=1.8e-3)
        ways = units(random, len(points))
        true_hits = whole.raycast(points, ways).distance
        assert shape.raycast(points, ways).distance == pytest.approx(true_hits, abs=1e-5)
        assert_same_mass(shape, whole, 0.005 / 30)


def test_the_depth_among_balls_is_that_of_the_nearest_point_in_none(random):
    balls = np.c_[random.uniform(-0.6, 0.6, (25, 3)), random.uniform(0.2, 0.5, 25)]
    samples = (balls[:, None, :3] + balls[:, None, 3:] * units(random, 8000)).reshape(-1, 3)
    gaps = np.linalg.norm(samples[:, None] - balls[:, :3], axis=2) - balls[:, 3]
    surface, tree = samples[gaps.min(1) > -1e-9], carom.SphereTree(balls)
    found = tree.signed_distance(balls[:, :3] + random.uniform(-0.1, 0.1, (25, 3)))
    points = found.closest + found.distance[:, None] * found.gradient
    assert (found.distance < 0).all()
    # The closest point is on the surface, and no sample of that is nearer.
    on = np.linalg.norm(found.closest[:, None] - balls[:, :3], axis=2) - balls[:, 3]
    assert on.min(1) == pytest.approx(0, abs=1e-9)
    nearest = np.linalg.norm(points[:, None] - surface, axis=2).min(1)
    assert (-found.distance <= nearest + 1e-9).all()


def test_only_small_holes_in_a_shell_that_faces_outwards_are_capped():
    ball, tube = icosphere(2).triangles, cylinder(0.1, 3, sections=12).triangles
    tube = tube[np.ptp(tube[..., 2], axis=1) > 0]
    for corners, holes in (
        (ball[1:], 1),
        (ball[ball[..., 2].mean(1) < 0.85], 1),
        (ball[ball[..., 2].mean(1) < 0.6], 0),
        (ball[1:, ::-1], 0),
        (ball[np.abs(ball[..., 2].mean(1)) < 0.97, ::-1], 0),
        (tube, 2),
        (tube[:, ::-1], 2),
    ):
        for scale in 1, [-1, 1, 1]:
            shape = mesh_of(corners, scale=scale)
            assert (shape.holes, shape.solid, shape.volume > 0) == (holes, holes > 0, holes > 0)
            assert carom.collide(shape, None, carom.Sphere(0.01), None) == (holes > 0)
            assert carom.Shape.from_bytes(shape.to_bytes()).volume == pytest.approx(shape.volume)


def test_cracks_are_closed_as_far_as_the_rounding_of_the_file_explains_them(tmp_path):
    """One end is coarser than the rest, so it meets that in T-junctions."""
    block = trimesh.creation.box([0.3, 0.2, 0.1])
    coarse, fine = block.triangles, block.subdivide().subdivide().triangles
    corners = np.vstack(
        [coarse[coarse[..., 0].max(1) < -0.149], fine[fine[..., 0].max(1) > -0.149]]
    )
    points = corners.reshape(-1, 3) @ Rotation.from_rotvec([0.3, 0.5, 0.7]).as_matrix()
    lines = [f"v {x:.4f} {y:.4f} {z:.4f}" for x, y, z in points]
    lines += [f"f {i + 1} {i + 2} {i + 3}" for i in range(0, len(points), 3)]
    (tmp_path / "rounded.obj").write_text("\n".join(lines))
    shape = carom.Mesh.load(tmp_path / "rounded.obj")
    for each in shape, carom.Shape.from_bytes(shape.to_bytes()):
        assert each.holes == 0
        assert each.volume == pytest.approx(0.006, rel=0.005)


@pytest.mark.parametrize("dtype", [float, np.float32])
def test_the_faces_of_a_hull_do_not_depend_on_how_its_points_are_turned(random, dtype):
    lattice = np.array(list(np.ndindex(5, 5, 5))) / 4
    for points, faces in (lattice, 6), (lattice * [1, 1, 0], 2), (cylinder(1, 1, 30).vertices, 32):
        for _ in range(10):
            turn = Rotation.random(random_state=random)
            hull = carom.Convex((turn.apply(points) + random.uniform(-3, 3, 3)).astype(dtype))
            assert len(hull.faces) == faces
            back = carom.pose([0, 0, 0], xyzw=turn.inv().as_quat())
            back[2] = -turn.inv().apply(hull.vertices)[:, 2].min() - 0.001
            found = carom.contacts(carom.HalfSpace(), None, hull, back)
            assert ConvexHull(found.point[:, :2]).volume > 0.999


def test_a_level_set_keeps_a_fin_that_is_thinner_than_a_cell(random):
    source = mesh_of(np.vstack([cuboid([0, 0, 0], [1, 1, 1]), cuboid([1, 0, 0.53], [2, 1, 0.532])]))
    field = carom.LevelSet.from_mesh(source, 32)
    for wall in carom.Box([4, 4, 4]), mesh_of(cuboid([-2] * 3, [2] * 3)):
        for depth in random.uniform(0.15, 0.8, 4):
            found = carom.distance(field, None, wall, [4 - depth, 0.5, 0.5])
            assert found.lower <= -depth <= found.upper < -0.8 * depth + field.error
    targets, ways = (
        random.uniform([1.3, 0.1, 0.531], [1.9, 0.9, 0.531], (500, 3)),
        units(random, 500),
    )
    ways = ways[np.abs(ways[:, 2]) > 0.9]
    hits = field.raycast(targets[: len(ways)] - 0.4 * ways, ways)
    assert hits.distance == pytest.approx(0.4, abs=2 * field.error)
    assert ((hits.normal * ways).sum(1) < 0).all()


def test_a_fine_press_fit_is_pressed_from_all_around():
    bore, shaft = annulus(1, 2, 2, sections=3000), cylinder(1.005, 4, sections=3000)
    found = carom.contacts(carom.Mesh(bore), None, carom.Mesh(shaft), None)
    angles = np.sort(np.arctan2(found.normal[:, 1], found.normal[:, 0]))
    assert np.abs(found.normal[:, 2]).max() < 1e-6
    assert np.diff(np.r_[angles, angles[0] + 2 * np.pi]).max() < 0.2
    assert found.distance.min() == pytest.approx(-0.005, rel=0.1)


def test_a_crowd_of_balls_has_the_depth_and_the_volume_of_their_union(random):
    """Each meets hundreds of others, and most are buried. Together they are all but a capsule."""
    rows = np.zeros((1000, 4))
    rows[:, 2], rows[:, 3] = random.permutation(np.linspace(-1, 1, 1000)), 0.5
    inner = np.c_[random.uniform(-0.1, 0.1, (500, 3)), np.full(500, 0.3)]
    crowd, capsule = carom.SphereTree(np.vstack([inner, rows])), carom.Capsule(0.5, 2)
    points = random.uniform(-0.4, 0.4, (200, 3))
    expected = capsule.signed_distance(points).distance
    assert crowd.signed_distance(points).distance == pytest.approx(expected, abs=1e-4)
    assert crowd.volume == pytest.approx(capsule.volume, rel=0.005)


@pytest.mark.parametrize("ground_first", [False, True])
def test_a_solid_keeps_the_face_on_which_it_stands(ground_first):
    cells = [cuboid([x, y, -2], [x + 2, y + 2, -1]) for x in (-3, -1, 1) for y in (-3, -1, 1)]
    ground = np.vstack([cell[(cell[..., 2] == -1).all(1)] for cell in cells])
    shape = mesh_of(np.vstack([ground, cuboid([-1] * 3, [1] * 3)][:: 1 if ground_first else -1]))
    assert shape.volume == pytest.approx(8)
    assert shape.signed_distance([0, 0.1, -0.9]).distance == pytest.approx(-0.1)


def test_a_wide_sheet_closes_no_gap_between_small_solids():
    ground = 500 * np.array([[[-1, -1, -0.01], [1, -1, -0.01], [0, 1, -0.01]]])
    blocks = [cuboid([x, 0, 0], [x + 0.01, 0.01, 0.01]) for x in (0, 0.0105)]
    shape = mesh_of(np.vstack([ground, *blocks]))
    assert shape.signed_distance([0.01025, 0.005, 0.005]).distance == pytest.approx(0.00025)


def test_a_long_corridor_is_a_room():
    walls = cuboid([-1, -1, -20], [1, 1, 20])[:, ::-1]
    assert not mesh_of(walls[np.ptp(walls[..., 2], axis=1) > 0]).solid


@pytest.mark.parametrize("offset", [5, 50])
def test_flush_parts_of_many_triangles_stay_flush_in_floats(random, offset):
    part = trimesh.creation.box([1, 1, 1]).subdivide().subdivide().triangles
    corners = np.vstack([part + cell - 0.5 for cell in np.array(list(np.ndindex(2, 2, 2)))])
    for _ in range(10):
        turn, points = Rotation.random(random_state=random), random.uniform(-1, 1, (300, 3))
        shape = mesh_of((corners @ turn.as_matrix().T + offset).astype(np.float32))
        found = shape.signed_distance(turn.apply(points) + offset).distance
        assert found == pytest.approx(np.abs(points).max(1) - 1, abs=1e-4)


@pytest.mark.parametrize("decimals", [6, 8])
def test_a_hull_of_points_from_text_has_its_true_faces(random, decimals):
    lattice = np.array(list(np.ndindex(6, 6, 6))) / 5
    for turn in Rotation.random(10, random_state=random):
        assert len(carom.Convex(turn.apply(lattice).round(decimals)).faces) == 6
