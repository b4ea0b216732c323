"""The formulas of response, and the collision step."""

import math

import numpy as np
import pytest
from samples import BALL, sheet

import carom

FLOOR = carom.HalfSpace()


@pytest.mark.parametrize("e", [0, 0.4, 1])
def test_two_bodies_on_a_line_keep_their_momentum_and_part_by_the_restitution(e):
    a, b = carom.collision_velocities([2, 5], np.array([3, -1]), restitution=e)
    assert (2 * a + 5 * b, b - a) == pytest.approx((1, 4 * e))
    assert carom.collision_velocities((1, math.inf), (2, 0), restitution=e) == pytest.approx(
        (-2 * e, 0)
    )


def test_a_rough_floor_leaves_a_ball_rolling_at_five_sevenths():
    ball = carom.StruckBody(2, inertia=[0.2] * 3, center_of_mass=[0, 0, 0.5], velocity=[7, 0, -4])
    found = carom.contact_impulse(
        carom.StruckBody(), ball, [0, 0, 0], [0, 0, 3], restitution=0.5, friction=2
    )
    np.testing.assert_allclose(found.b.velocity, [5, 0, 2], atol=1e-9)
    np.testing.assert_allclose(found.b.angular_velocity, [0, 10, 0], atol=1e-9)
    np.testing.assert_allclose(found.impulse, [-4, 0, 12], atol=1e-9)
    assert not np.any(found.a.velocity)


def test_an_impulse_off_centre_follows_the_textbook(random):
    root, arm, normal = random.normal(size=(3, 3)), random.normal(size=3), np.array([0.6, 0, 0.8])
    inertia, lever = root @ root.T + np.eye(3), np.cross(arm, normal)
    body = carom.StruckBody(3, inertia=inertia, velocity=2 * normal)
    size = 1.7 * 2 / (1 / 3 + lever @ np.linalg.solve(inertia, lever))
    impulse, after, _ = carom.contact_impulse(
        body, carom.StruckBody(), arm, normal, restitution=0.7
    )
    np.testing.assert_allclose(impulse, size * normal, atol=1e-12)
    np.testing.assert_allclose(inertia @ after.angular_velocity, -size * lever, atol=1e-12)


def test_the_formulas_name_what_is_wrong():
    def strike(*body, normal=(0, 0, 1), **fields):
        struck = carom.StruckBody(*body, **fields)
        carom.contact_impulse(carom.StruckBody(), struck, [0, 0, 0], normal)

    for cause, call in [
        ("mass", lambda: carom.collision_velocities([1, -1], [0, 0])),
        ("restitution", lambda: carom.collision_velocities([1, 1], [0, 0], restitution=2)),
        ("two numbers", lambda: carom.collision_velocities([1, 1, 1], [0, 0])),
        ("b.mass", lambda: strike(0)),
        ("b.inertia", lambda: strike(1, inertia=[1, 1, -1])),
        ("normal", lambda: strike(1, normal=[0, 0, 0])),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()


def two_sheets():
    """A small tilted sheet above a large one."""
    (low, triangles), (high, _) = sheet(4), sheet(4, 0.5)
    high = high + np.outer(high[:, 0], [0, 0.3, 0.1]) + [0.03, 0.02, 0.2]
    return carom.Surface(np.vstack([triangles, triangles + 16])), np.vstack([low, high])


def test_a_clear_step_is_left_alone():
    surface, start = two_sheets()
    corrected, report = carom.collision_step(surface, start, start + 0.25, thickness=0.01)
    np.testing.assert_array_equal(corrected, start + 0.25)
    assert (report.contacts, report.impacts, report.zones) == (0, 0, 0)


@pytest.mark.parametrize("response", ["impulse", "event"])
def test_sheets_that_would_cross_do_not_and_keep_their_momentum(random, response):
    surface, start = two_sheets()
    end, masses = start.copy(), random.uniform(1, 3, 32)
    end[16:] += [0.05, 0, -0.5]
    assert surface.first_impact(start, end) < 1
    corrected, report = carom.collision_step(
        surface, start, end, masses, thickness=0.01, friction=0.3, response=response
    )
    assert surface.first_impact(start, corrected) == math.inf
    np.testing.assert_allclose(masses @ corrected, masses @ end, atol=1e-9)
    assert report.contacts + report.impacts > 0


def test_friction_takes_its_share_of_a_slide():
    point, start = carom.Surface(particles=[0]), [[0, 0, 0.01]]
    options = {"thickness": 0.01, "friction": 0.5, "obstacles": [FLOOR]}
    corrected, _ = carom.collision_step(point, start, [[0.1, 0, -0.01]], **options)
    np.testing.assert_allclose(corrected, [[0.1 - 0.5 * 0.02, 0, 0.01]], atol=1e-3)


def test_a_moving_obstacle_pushes_all_but_an_infinite_mass():
    point, start = carom.Surface(particles=[0]), np.float32([[0, 0, 0.75]])
    options = {"thickness": 0.01, "obstacles": [(BALL, (None, [0, 0, 0.5]))]}
    corrected, _ = carom.collision_step(point, start, start, **options)
    assert 1 < corrected[0, 2] < 1.02
    with pytest.raises(carom.ConflictError, match="pinch") as raised:
        carom.collision_step(point, start, start, math.inf, **options)
    assert raised.value.pair.time == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("scripted", [[0, 1, 2], slice(3), [True, True, True, False]], ids=str)
def test_a_scripted_surface_rises_through_an_obstacle_and_lifts_a_particle(scripted):
    surface = carom.Surface([[0, 1, 2]], particles=[3])
    before = np.array([[-1, -1, -0.1], [2, -1, -0.1], [-1, 2, -0.1], [0, 0, 0.1]])
    after = before + [[0, 0, 0.3]] * np.array([[1], [1], [1], [0]])
    options = {"thickness": 0.01, "obstacles": [FLOOR], "scripted": scripted}
    corrected, _ = carom.collision_step(surface, before, after, **options)
    np.testing.assert_array_equal(corrected[:3], after[:3])
    assert 0.2 < corrected[3, 2] < 0.22


def test_the_shape_at_rest_allows_a_thickness_beyond_the_edges():
    vertices, triangles = sheet(5)
    step = carom.Surface(triangles), vertices, vertices
    assert carom.collision_step(*step, thickness=0.3)[1].contacts > 0
    np.testing.assert_array_equal(
        carom.collision_step(*step, thickness=0.3, rest=vertices)[0], vertices
    )


def test_the_collision_step_names_what_is_wrong():
    surface, start = two_sheets()
    crossed = np.vstack([start[:16], start[16:] - [0, 0, 0.2]])
    for cause, arguments, options in [
        (r"crossings: .*triangle \d+", (crossed, crossed), {}),
        ("after has 1", (start, start[:1]), {}),
        ("rest has 3", (start, start), {"rest": start[:3]}),
        ("masses", (start, start, [1, 2]), {}),
        ("mass 0", (start, start, 0), {}),
        ("not finite", (start, start * np.nan), {}),
        ("thickness", (start, start), {"thickness": -1}),
        ("impulse, penalty, event", (start, start), {"response": "soft"}),
    ]:
        with pytest.raises(ValueError, match=cause):
            carom.collision_step(surface, *arguments, **options)
    with pytest.raises(TypeError, match="obstacles must be a list"):
        carom.collision_step(surface, start, start, obstacles=(FLOOR, [0, 0, -1]))
