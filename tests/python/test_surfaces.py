"""Deforming surfaces, against all their pairs taken one by one."""

import itertools
import pickle

import numpy as np
import pytest
import trimesh
from samples import RING, every_type, sheet

import carom

Kind = carom.PairKind

# 45 ulps of 1: a few operations on coordinates of a few units.
ROUNDING = 1e-14
# What an impact of features promises, as a gap for each unit of the pair's extent.
FEATURE_ACCURACY = 1e-12
# What an impact with a shape promises: 1e-6 of the larger size, which here is about 3 at most.
SHAPE_ACCURACY = 3e-6


def assert_within(found, expected, bound):
    np.testing.assert_allclose(found, expected, rtol=0, atol=bound)


def tangle(random):
    """Two crumpled sheets, a rod and some particles."""
    flat, triangles = sheet(7)
    before = np.vstack([flat, flat + [0, 0, 0.3], random.uniform(-0.5, 0.5, (24, 3))])
    before += random.normal(0, 0.02, before.shape)
    lists = {
        "triangles": np.vstack([triangles, triangles[:3, ::-1], triangles + 49]),
        "segments": np.array([[98 + i, 99 + i] for i in range(11)] + [[0, 1]]),
        "particles": np.arange(109, 122),
    }
    return lists, before, before + random.normal(0, 0.15, before.shape) + [50, 0, 0]


def all_pairs(triangles, segments, particles):
    faces = {tuple(sorted(row)) for row in triangles.tolist()}
    sides = {side for face in faces for side in itertools.combinations(face, 2)}
    loose = {tuple(sorted(row)) for row in segments.tolist()} - sides
    used = {(v,) for edge in sides | loose for v in edge}
    alone = {(v,) for v in particles.tolist()} - used
    pairs = {
        Kind.VERTEX_FACE: itertools.product(used | alone, faces),
        Kind.EDGE_EDGE: itertools.combinations(sorted(sides | loose), 2),
        Kind.VERTEX_EDGE: itertools.product(alone, loose),
        Kind.VERTEX_VERTEX: itertools.combinations(sorted(alone), 2),
    }
    return {
        kind: np.array([a + b for a, b in both if not set(a) & set(b)])
        for kind, both in pairs.items()
    }


def keys(found):
    return [
        (kind, *row[: min(kind + 1, 4)])
        for kind, row in zip(found.kind.tolist(), found.vertices.tolist(), strict=True)
    ]


def brute_force(lists, before, after, thickness):
    times = {}
    for kind, rows in all_pairs(**lists).items():
        found = carom.feature_impact(kind, np.hstack([before[rows], after[rows]]), thickness)
        times |= {
            (kind, *row): time
            for row, time in zip(rows[found.hit].tolist(), found.time[found.hit], strict=True)
        }
    return times


@pytest.mark.parametrize("thickness", [0, 0.01, 0.2])
def test_impacts_are_those_of_all_pairs_as_the_tree_degrades(random, thickness):
    lists, before, after = tangle(random)
    surface = carom.Surface(**lists)
    for scale in (1, 1e-30, 1e30):
        start, end = before * scale, after * scale
        expected = brute_force(lists, start, end, thickness * scale)
        found = surface.impacts(start, end, thickness * scale)
        assert dict(zip(keys(found), found.time, strict=True)) == expected
        assert len(found) == len(expected) > 100
        assert surface.first_impact(start, end, thickness * scale) == min(expected.values())
        assert surface.safe_step(start, end, thickness * scale) == 0.9 * min(expected.values())
        now = start[found.vertices] + found.time[:, None, None] * (end - start)[found.vertices]
        gaps = np.einsum("nk,nkx->nx", found.weights, now)
        # The step is 50 long, and the positions round in proportion.
        assert_within(gaps, found.distance[:, None] * found.normal, 50 * ROUNDING * scale)
        order = random.permutation(len(before))
        before, after = before[order], after[order]


def test_two_surfaces_meet_as_two_groups_of_one_do(random):
    lists, before, after = tangle(random)
    start, end = before[::-1] * 3 + 0.01, after - [49.9, 0, 0]
    start, end, after = start + [1e3, 0, 0], end + [1e3, 0, 0], after + [950, 0, 0]
    before, count = before + [1e3, 0, 0], len(before)
    own = carom.Surface(**lists)
    joined = {name: np.concatenate([rows, rows + count]) for name, rows in lists.items()}
    both = carom.Surface(**joined, groups=np.repeat([1, 2], count), masks=np.repeat([2, 1], count))
    whole = np.vstack([before, start]), np.vstack([after, end])

    def vertex_sets(found, shift):
        shifted = found.vertices + shift * (np.arange(4) >= found.count_a[:, None])
        return sorted(sorted(set(row)) for row in shifted.tolist())

    apart = own.impacts(before, after, 0.01, against=(own, start, end))
    assert vertex_sets(apart, count) == vertex_sets(both.impacts(*whole, 0.01), 0)
    near = own.near(before, 0.1, against=(own, start))
    assert vertex_sets(near, count) == vertex_sets(both.near(whole[0], 0.1), 0)
    assert len(own.crossings(before, against=(own, start))) == len(both.crossings(whole[0])) > 0
    assert min(len(apart), len(near)) > 100


def test_near_pairs_are_the_nearest_features_of_all_pairs(random):
    lists, vertices, _ = tangle(random)
    expected = {}
    for kind, rows in all_pairs(**lists).items():
        each = carom.feature_impact(kind, np.hstack([vertices[rows]] * 2), 9.0)
        for row, pair in zip(rows[each.distance <= 0.2], each[each.distance <= 0.2], strict=True):
            # A weight that is only rounding names no vertex.
            sides = (tuple(row[pair.weights[: len(row)] * sign > ROUNDING]) for sign in (-1, 1))
            expected[frozenset(sides)] = pair.distance
    found = carom.Surface(**lists).near(vertices, 0.2)
    sides = [
        frozenset([key[1 : 1 + split], key[1 + split :]])
        for key, split in zip(keys(found), found.count_a, strict=True)
    ]
    assert len(found) == len(expected)
    assert dict(zip(sides, found.distance, strict=True)) == pytest.approx(expected, abs=ROUNDING)
    assert set(found.kind) == set(Kind) - {Kind.ELEMENT_SHAPE}
    gaps = np.einsum("nk,nkx->nx", found.weights, vertices[found.vertices])
    assert_within(gaps, found.distance[:, None] * found.normal, ROUNDING)


def test_crossings_agree_with_a_rigid_mesh(random):
    vertices, triangles = sheet(9)
    surface = carom.Surface(triangles)
    assert not surface.crossings(vertices)
    outcomes = set()
    for _ in range(40):
        crumpled = vertices + random.normal(0, random.uniform(0.02, 0.07), vertices.shape)
        pairs = {
            tuple(pair) for pair in carom.Mesh(crumpled, triangles).self_intersections().tolist()
        }
        found = surface.crossings(crumpled)
        named = np.sort([found.edge_triangle, found.element_triangle], axis=0).T
        assert bool(found) == bool(pairs)
        assert {tuple(pair) for pair in named.tolist()} <= pairs
        outcomes.add(bool(found))
    assert outcomes == {False, True}
    rods = carom.Surface(segments=[[0, 1], [2, 3]], particles=[4])
    points = np.array([[-1, 0, 0], [1, 0, 0], [0, -1, 0], [0, 1, 0], [0.5, 0, 0.0]])
    assert rods.crossings(points).edge.tolist() == [[0, 1], [4, 4]]
    points[2:, 2] = 5e-324
    assert not rods.crossings(points)


@pytest.mark.parametrize(("gap", "thickness"), [(0.01, 0.01), (0.007, 0.01), (0, 0)])
def test_resting_and_sliding_are_skipped_but_closing_is_not(gap, thickness):
    floor, floor_triangles = sheet(20, 4)
    box = trimesh.creation.box(bounds=[[0.013, 0.013, 0], [0.513, 0.513, 0.5]])
    wall = [[1.513, -9, 0.2], [1.513, 9, 0.2], [1.513, 0, 9]]
    start = np.vstack([floor, wall, box.vertices + [0, 0, gap]])
    surface = carom.Surface(np.vstack([floor_triangles, [400, 401, 402], box.faces + 403]))

    def impact(shift, skip=True):
        end = start + np.outer(np.arange(len(start)) >= 403, shift)
        return surface.first_pair(start, end, thickness, skip_resting=skip)

    stopped = impact([0.7, 0.3, 0], skip=False)
    assert (stopped.time, stopped.starts_in_contact) == (0, True)
    assert not impact([0, 0, 0])
    assert not impact([0.7, 0.3, 0])
    assert not impact([0.7, 0.3, 0.1])
    # A resting gap may narrow by 1e-5 of the extent: the box's 0.5, its slide of 0.7 and a cell.
    assert impact([0.7, 0.3, -0.001]).time * 0.001 < 1e-5 * 1.5
    # The wall gives its pairs an extent of under 10.
    assert_within(impact([2, 0.3, 0]).time * 2, 1 - thickness, 10 * FEATURE_ACCURACY)


@pytest.mark.parametrize("shape", every_type(), ids=lambda shape: type(shape).__name__)
def test_elements_are_clear_of_a_shape_until_their_impacts(random, shape):
    flat, triangles = sheet(4, 3)
    before = np.vstack([flat, random.uniform(-1, 1, (6, 3))]) + [0, 0, 3]
    after = before + random.normal([0, 0, -4], 0.3, before.shape)
    surface = carom.Surface(triangles, segments=[[16, 17], [17, 18]], particles=[19, 20, 21])
    elements = [
        *np.sort(triangles).tolist(),
        [16, 17, 17],
        [17, 18, 18],
        *([v] * 3 for v in (19, 20, 21)),
    ]
    motion = carom.Motion(
        velocity=[0.2, 0, 0.5], angular_velocity=random.normal(size=3) * [0.3, 0.3, 5]
    )
    found = surface.impacts(before, after, 0.02, against=(shape, motion))
    times = dict(zip(map(tuple, found.vertices[:, :3].tolist()), found.time, strict=True))
    assert found.converged.all()
    # The two searches take other steps, and may stop anywhere within the accuracy. The elements
    # fall by 4 in the step.
    first = surface.first_impact(before, after, 0.02, against=(shape, motion))
    assert_within(first * 4, found.time.min() * 4, SHAPE_ACCURACY)
    # A level set adds its error to the clearance.
    blur = shape.error if isinstance(shape, carom.LevelSet) else 0
    for element in elements:
        end = times.get(tuple(element), 1)
        samples = np.linspace(0, end, 30)
        pieces = [carom.Convex((before + t * (after - before))[element]) for t in samples]
        gaps = carom.distance(shape, motion.at(samples), pieces, None)
        assert gaps.upper.min() >= 0.02
        assert tuple(element) not in times or gaps.distance[-1] <= 0.02 + SHAPE_ACCURACY + blur
    now = before[found.vertices] + found.time[:, None, None] * (after - before)[found.vertices]
    assert_within(np.einsum("nk,nkx->nx", -found.weights, now), found.point, ROUNDING)


def test_what_is_near_or_inside_a_shape_is_measured():
    surface, points = (
        carom.Surface(particles=[0, 1, 2]),
        np.array([[1, 0, 0], [1, 0, 0.35], [0, 0, 0]]),
    )
    found = surface.near(points, 0.1, against=RING)
    assert found.vertices[:, 0].tolist() == [0, 1]
    assert_within(found.distance, RING.signed_distance(points[:2]).distance, ROUNDING)
    assert surface.first_pair(points, points, against=RING).starts_in_contact
    rest = np.array([[0, 0, 0.0]] * 3)
    for shift, time in (([1, 0, 0], np.inf), ([1, 0, -1], 0)):
        found = surface.first_impact(
            rest, rest + shift, against=carom.HalfSpace(), skip_resting=True
        )
        # Neither side has a size to sink by, which leaves the accuracy for flat shapes.
        assert_within(found, time, 1e-9)


def test_threads_and_copies_change_nothing(random):
    vertices, triangles = sheet(90)
    after = vertices + random.normal(0, 0.006, vertices.shape)
    before = vertices + random.normal(0, 0.001, vertices.shape)
    surface, answers = carom.Surface(triangles), []
    for threads in (1, 3):
        carom.set_threads(threads)
        answers.append(
            (
                surface.first_pair(before, after)._data,
                surface.impacts(before, after)._data.tobytes(),
            )
        )
        surface = pickle.loads(pickle.dumps(surface))
    assert answers[0] == answers[1]


def test_bad_input_is_named():
    vertices, triangles = sheet(3)
    surface, spoilt = carom.Surface(triangles), np.vstack([vertices[:8], [0, np.inf, 0]])
    for arguments, words in [
        ((vertices, spoilt), "vertex 8 is not finite after"),
        ((vertices, vertices[:5]), "9 vertices before the step, but 5 after"),
        ((vertices[:5], vertices[:5]), "use vertex 8"),
        ((vertices, vertices, -1), "thickness is negative"),
    ]:
        with pytest.raises(ValueError, match=words):
            surface.first_impact(*arguments)
    with pytest.raises(ValueError, match="row 1 of the segments has the vertex index -1"):
        carom.Surface(segments=[[0, 1], [2, -1]])
    with pytest.raises(TypeError, match="against must be"):
        surface.near(vertices, 1, against=vertices)
    assert (
        surface.first_impact(vertices, vertices) == carom.Surface().first_impact([], []) == np.inf
    )


def test_a_hook_that_has_just_met_a_bar_may_leave_but_not_pass(random):
    points = np.array([[-1, 0, 1], [-1, 0, -0.1], [1, 0, -0.1], [1, 0, 1], [0, -1, 0], [0, 1, 0]])
    surface = carom.Surface(segments=[[0, 1], [1, 2], [2, 3], [4, 5]])
    for _ in range(20):
        turn = carom.pose_matrix(carom.pose(wxyz=random.normal(size=4)))[:3, :3]
        start, pull = points @ turn, np.outer([1, 1, 1, 1, 0, 0], [0, 0, 0.3]) @ turn
        met = start + surface.first_impact(start, start + pull) * pull
        # What the first impact left of the gap, with an extent of 2, closes at 0.3.
        assert surface.first_impact(met, met + pull, skip_resting=True) * 0.3 < 2 * FEATURE_ACCURACY
        assert surface.first_impact(met, met - pull, skip_resting=True) == np.inf


@pytest.mark.parametrize("gap", [0, 0.005])
def test_things_that_rest_on_one_floor_still_meet_each_other(gap):
    floor, triangles = sheet(5, 4)
    start = np.vstack([floor, [[-1, 0.1, gap], [1, 0.1, gap]]])
    surface, end = carom.Surface(triangles, particles=[25, 26]), start[[*range(25), 26, 25]]
    found = surface.first_pair(start, end, 2 * gap, skip_resting=True)
    assert found.kind == Kind.VERTEX_VERTEX
    # They start 2 apart, and close at 4.
    assert_within(found.time * 4, 2 - 2 * gap, 2 * FEATURE_ACCURACY)


def test_sliding_survives_floats_and_a_floor_that_tilts():
    flat, triangles = sheet(12)
    surface = carom.Surface(np.vstack([triangles, triangles + len(flat)]))
    start, end = (
        np.vstack([3 * flat, flat + shift]) @ carom.pose_matrix(carom.pose(wxyz=turn))[:3, :3]
        for shift, turn in (([0, 0, 0.009], [9, 1, 2, 3]), ([0.4, 0.3, 0.009], [9, 1, 2, 3.0001]))
    )
    assert (
        surface.first_impact(start.astype("f4"), end.astype("f4"), 0.01, skip_resting=True)
        == np.inf
    )


def test_an_edge_that_collapses_as_the_step_ends_is_no_impact():
    start = [[-1, 0, 1], [1, -1, 1], [-3, 0, 1], [-1, 0, -3]]
    assert (
        carom.vertex_face_impact([*start, [-1, 2, 3], [3, 1, 1], [-2, 2, -1], [-2, 2, -1]])
        == np.inf
    )
