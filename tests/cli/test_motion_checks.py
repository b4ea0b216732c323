"""Checks that follow keyframes and scripted velocities, against closed forms."""

import cubes
import numpy as np
import pytest
from solids import GROUND, Frame, about, ball, block, box, rod, sagitta, shells, square, torus, tube

FRAME = Frame(7)
body, key = FRAME.body, FRAME.key
DURATION = 2


def follow(carom, *bodies, options=(), status=0, **keys):
    scene = carom.scene(*bodies, **{"duration": DURATION} | keys)
    return carom.json("check", scene, "--motion", *options, status=status)


def failure(carom, *bodies, **keys):
    (pair,) = follow(carom, *bodies, status=1, **keys)["pairs"]
    return pair


def assert_fails_between(pair, earliest, latest=None):
    """A time is never late, and early by at most 1e-4 of the duration."""
    assert earliest - 1e-4 * DURATION <= pair["time"] <= (latest or earliest) + 1e-9


@pytest.mark.parametrize(
    ("options", "first", "last"),
    [
        ((), 0, 0),
        (("--clearance", 0.3), 0.3, 0.3),
        (("--clearance", -0.1), -0.1, -0.1),
        (("--tolerance", 0), 0, -1e-7),
        (("--tolerance", 0.1), -0.09, -0.1),
    ],
)
@pytest.mark.parametrize("floor", [GROUND, block(9, 9, 2, at=(0, 0, -1))], ids=["ground", "mesh"])
def test_a_falling_block_fails_at_the_gap_that_the_options_set(carom, floor, options, first, last):
    falling = body("b", block(1, 1, 1), (0, 0, 2.5), velocity=[0.5, 0, -2])
    pair = failure(carom, body("a", floor), falling, options=options)
    assert_fails_between(pair, 1 - first / 2, 1 - last / 2)


def test_both_bodies_move_and_padding_counts(carom):
    a = body("a", ball(1), (-5, 0, 0), velocity=[3, 0, 0], padding=0.5)
    b = body("b", ball(1), (5, 1.5, 0), keyframes=[key(4, (-3, 1.5, 0))])
    assert_fails_between(failure(carom, a, b), (10 - 2) / 5)


@pytest.mark.parametrize(("first", "time"), [(-1, 0.6), (0, 0.8)])
def test_keyframes_up_to_time_zero_set_the_start(carom, first, time):
    moving = body("b", ball(1), keyframes=[key(first, (-10, 0, 0)), key(1)])
    assert_fails_between(failure(carom, body("a", ball(1)), moving), time)


@pytest.mark.parametrize("wall", [box(9, 9, 1e-3), block(9, 9, 1e-3), square(9)])
def test_a_bullet_does_not_slip_through_a_wall_that_is_thinner_than_the_tolerance(carom, wall):
    bullet = body("b", ball(1e-3), (0, 0, 300), velocity=[0, 0, -1000])
    pair = failure(carom, body("a", wall), bullet, options=("--tolerance", 0.1))
    assert pair["kind"] == "through"
    assert_fails_between(pair, 0.3)


@pytest.mark.parametrize("sunk", [0, 5e-4])
def test_a_slider_passes_a_long_rail_and_fails_at_a_fin(carom, sunk):
    """The way is 400,000 times the tolerance, so it cannot be gone in steps."""
    slider = body("slider", box(2, 2, 1), (0, 0, 1 - sunk), velocity=[200, 0, 0])
    options = ("--tolerance", 1e-3)
    assert follow(carom, body("rail", box(900, 9, 1)), slider, options=options)["clear"]
    finned = shells(block(900, 9, 1), block(0.1, 1, 2, at=(301.05, 0, 0.6)))
    pair = failure(carom, body("rail", finned), slider, options=options)
    assert_fails_between(pair, 1.5, 1.5 + 1e-3 / 200)


def test_a_sunk_slider_fails_once_its_slope_has_taken_it_too_deep(carom):
    slider = body("slider", block(2, 2, 1), (0, 0, 1 - 2e-4), velocity=[20, 0, -1e-3])
    pair = failure(carom, body("rail", block(90, 9, 1)), slider, options=("--tolerance", 1e-3))
    assert_fails_between(pair, 0.7, 0.8)


FLUSH = {
    "turntable": body("b", rod(2, 1), (0, 0, 1), angular_velocity=[0, 0, 9]),
    "rolling": body("b", ball(1), (0, 0, 1.5), velocity=[2, 0, 0], angular_velocity=[0, 2, 0]),
    "arriving": body("b", block(2, 2, 1), (-10, 0, 1), velocity=[10, 0, 0]),
    "landing": body("b", box(1, 1, 1), (0, 0, 3), keyframes=[key(1, (0, 0, 1)), key(2, (2, 0, 1))]),
    "hinged": body(
        "b",
        block(2, 2, 1, at=(1, 0, -0.5)),
        (4.5, 0, 0.5),
        keyframes=[key(2, (4.5, 0, 0.5), about("y", -2))],
    ),
}


@pytest.mark.parametrize("name", FLUSH)
def test_flush_motions_pass_a_tolerance_of_zero(carom, name):
    bodies = body("a", block(9, 9, 1)), FLUSH[name]
    assert follow(carom, *bodies, options=("--tolerance", 0))["clear"]
    assert not follow(carom, *bodies, options=("--clearance", 1e-6), status=1)["clear"]


def test_a_faceted_shaft_fails_when_its_corners_have_turned_too_far_into_the_facets(carom):
    """Corners that start in those of the hole are deepest after a twelfth of a turn."""
    hole = body("hole", tube(4, 12, 4, 6))
    shaft = body("shaft", tube(0, 4, 9, 6), angular_velocity=[0, 0, 0.5])
    assert follow(carom, hole, shaft, options=("--tolerance", 1.5 * sagitta(4, 6)))["clear"]

    def time_at(depth):
        return (np.pi / 6 - np.arccos(np.cos(np.pi / 6) + depth / 4)) / 0.5

    pair = failure(carom, hole, shaft, options=("--tolerance", 0.3))
    assert_fails_between(pair, time_at(0.27), time_at(0.3))


def test_the_least_clearance_is_the_lowest_of_several_dips(carom):
    heights = [2, 1.3, 2, 1.1, 2, 1.2, 2]
    keys = [key(0.25 * (i + 1), (0, 0, z)) for i, z in enumerate(heights)]
    ring = body("ring", torus(1, 0.5), (0, 0, 3), keyframes=keys)
    closest = follow(carom, body("table", box(9, 9, 1)), ring)["closest"]
    assert closest["distance"] == pytest.approx(0.1, rel=0.005)
    assert closest["time"] == pytest.approx(1, abs=0.005 * 0.1 / 3.6)


def test_the_least_clearance_of_a_turning_bar_is_at_its_corner(carom):
    bar = body("bar", box(4, 1, 1), turn=about("z", 1), angular_velocity=[0, 0, 1])
    closest = follow(carom, body("post", rod(0.5, 3), (-3, 0, 0)), bar)["closest"]
    assert closest["distance"] == pytest.approx(2.5 - np.hypot(2, 0.5), rel=0.005)


def test_parts_swing_about_the_origin_of_their_body_and_stay_together(carom):
    parts = cubes.obj((3, 0, 0), name="hand") + cubes.obj((2.001, 0, 0), name="wrist")
    arm = body("arm", carom.write("arm.obj", parts), keyframes=[key(2, turn=about("z", 2))])
    wall = body("wall", box(20, 1, 9), (0, 4.5, 0))
    options = ("--parts", "--tolerance")
    pair = failure(carom, arm, wall, options=(*options, 0.002))
    assert (pair["a"], pair["b"]) == ("arm/hand", "wall")
    earliest, latest = np.arcsin(np.array([4, 4.002]) / np.hypot(4, 1)) - np.arctan2(1, 4)
    assert_fails_between(pair, earliest, latest)
    inner = follow(carom, arm, options=(*options, 5e-4), status=1)["pairs"]
    assert [(pair["kind"], pair["time"]) for pair in inner] == [("overlaps", 0)]


def test_bodies_that_turn_alike_about_their_own_centres_do_not_move_as_one(carom):
    bars = [body(f"{y}", box(4, 1, 1), (0, y, 0), angular_velocity=[0, 0, 1]) for y in (0, 2)]
    assert_fails_between(failure(carom, *bars), np.arccos(1 / 2))


def test_the_duration_is_the_options_or_the_scenes_or_reaches_the_last_keyframe(carom):
    bodies = body("a", ball(1)), body("b", ball(1), (9, 0, 0), keyframes=[key(7, (2.5, 0, 0))])
    assert carom.json("check", carom.scene(*bodies), "--motion")["duration"] == 7
    assert follow(carom, *bodies)["duration"] == DURATION
    report = follow(carom, *bodies, options=("--duration", 3.5))
    assert report["closest"]["distance"] == pytest.approx(3.75, rel=0.005)


def test_a_scene_in_which_nothing_is_scripted_is_refused(carom):
    scene = carom.scene(body("a", ball(1)), body("b", ball(1), (3, 0, 0)))
    assert "no motion to follow" in carom.error("check", scene, "--motion")


@pytest.mark.parametrize("thickness", [0.01, 0])
def test_plates_that_pass_through_each_other_face_to_face_fail(carom, thickness):
    plate = block(9, 9, thickness) if thickness else square(9)
    falling = body("b", plate, (1, 1, 0.5), velocity=[0, 0, -0.5])
    pair = failure(carom, body("a", plate), falling, options=("--tolerance", 0.1))
    assert pair["kind"] == "through"
    assert_fails_between(pair, 1 - 2 * thickness, 1)
