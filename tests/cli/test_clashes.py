"""The kinds of clash, and what a tolerance passes."""

import itertools

import numpy as np
import pytest
from solids import (
    GROUND,
    Frame,
    about,
    ball,
    block,
    box,
    inside_out,
    lathe,
    mesh,
    rod,
    sagitta,
    shells,
    square,
    torus,
    tube,
)

UPRIGHT = about("x", np.pi / 2)
PLATE = tube(4, 12, 4, 24)
NOISE = sagitta(4, 24)
VOID = inside_out(block(0.2, 0.2, 0.2))


def kinds(carom, *words):
    return [pair["kind"] for pair in carom.json("check", *words, status=1)["pairs"]]


def cracked(shape):
    """Its triangles share no corner."""
    corners = np.array(shape["vertices"])[shape["triangles"]].reshape(-1, 3)
    corners += np.random.default_rng(0).uniform(-1e-7, 1e-7, corners.shape)
    return mesh(corners, np.arange(len(corners)).reshape(-1, 3))


# Each reaches from z = -1 to 1, and at most 0.6 from its axis.
PEGS = {
    "box": box(0.5, 0.6, 2),
    "capsule": rod(0.4, 1.2, "capsule"),
    "cylinder": rod(0.4, 2),
    "cone": rod(0.5, 2, "cone"),
    "ellipsoid": {"type": "ellipsoid", "radii": [0.3, 0.5, 1]},
    "hull": {
        "type": "convex",
        "vertices": [[0.5, 0, -1], [-0.5, 0, -1], [0, 0.5, 1], [0, -0.5, 1]],
    },
    "compound": {
        "type": "compound",
        "parts": [{"shape": box(0.5, 0.5, 1), "position": [0, 0, z]} for z in (-0.5, 0.5)],
    },
    "spheres": {"type": "spheretree", "spheres": [[0, 0, z, 0.4] for z in (-0.6, 0, 0.6)]},
    "cloud": {"type": "pointcloud", "points": [[0, 0, z] for z in (-0.6, 0, 0.6)], "radius": 0.4},
    "voxels": {"type": "voxels", "cells": [[0, 0, k] for k in range(-2, 2)], "cell": 0.5},
    "terrain": {"type": "heightfield", "heights": [[1, 0.9], [0.8, 1]], "cell": 0.5, "bottom": -1},
    "swept": {"type": "swept", "through": [[0, 0, -0.7, 0.3], [0.1, 0, 0, 0.3], [0, 0, 0.7, 0.3]]},
    "revolved": {"type": "revolved", "profile": [[-1, 0.2], [0.5, 0.2], [0.5, 0.5], [1, 0.5]]},
    "pipe": tube(0.49, 0.5, 2, 12),
    "cracked": cracked(tube(0.3, 0.5, 2, 8)),
    "shells": shells(block(0.5, 0.5, 1.2, at=(0, 0, -0.4)), block(0.3, 0.7, 1.2, at=(0, 0, 0.4))),
}


@pytest.mark.parametrize("name", PEGS)
def test_every_type_of_shape_is_of_every_grave_kind(carom, name):
    peg, frame = PEGS[name], Frame(len(name))
    others = [
        (peg, 0),
        (box(3, 3, 3), 0),
        (shells(block(4, 4, 4), inside_out(block(0.5, 0.5, 0.5, at=(1.5, 0, 0)))), 0),
        (box(3, 3, 0.002), 0.1),
        (square(3), 0.1),
        (block(3, 3, 1), -1.3),
    ]
    bodies = []
    for i, (other, z) in enumerate(others):
        pair = [frame.body(f"a{i}", peg, (9 * i, 0, 0)), frame.body(f"b{i}", other, (9 * i, 0, z))]
        bodies += pair[:: 1 if i % 2 else -1]
    grave = ["duplicate", "inside", "inside", "through", "through"]
    assert kinds(carom, carom.scene(*bodies)) == [*grave, "overlaps"]
    assert kinds(carom, "scene.json", "--tolerance", 100) == grave


GRAVE = {
    "a box and its mesh": ("duplicate", box(1, 2, 3), block(1, 2, 3), {}),
    "a rod and itself turned": ("duplicate", rod(1, 4), rod(1, 4), {"turn": about("z", 0.1)}),
    "two floors": ("duplicate", GROUND, GROUND, {"at": (1, 2, 0)}),
    "a floor under another": ("inside", GROUND, GROUND, {"at": (0, 0, -1)}),
    "a copy with a small void": ("inside", block(9, 9, 2), shells(block(9, 9, 2), VOID), {}),
    "a copy with a small hole": ("inside", tube(0, 9, 2, 8), tube(0.1, 9, 2, 8), {}),
    "a ball that fills a box": ("inside", box(2, 2, 2), ball(1), {}),
    "a point": ("inside", box(1, 1, 1), ball(0), {}),
    "a wire": ("through", box(9, 9, 1), rod(0, 4, "capsule"), {}),
    "a ball too large for a slab": ("through", box(4, 4, 2), ball(1.01), {}),
    "walls of one height": ("through", box(4, 0.2, 3), block(0.2, 4, 3), {}),
    "a staple": ("through", box(9, 9, 4), torus(2, 0.2), {"at": (0, 0, 3), "turn": UPRIGHT}),
    "a sunken void": ("through", GROUND, shells(block(2, 2, 4), VOID), {"at": (0, 0, -1.5)}),
    "a bush in the wall of its hole": ("through", PLATE, tube(4.05, 4.1, 8, 48), {}),
    "surfaces": ("through", square(4), square(2), {"at": (0, 0, 0.3), "turn": UPRIGHT}),
}


@pytest.mark.parametrize("name", GRAVE)
def test_no_tolerance_passes_a_grave_kind(carom, name):
    kind, a, b, pose = GRAVE[name]
    frame = Frame(len(name))
    bodies = [frame.body("a", a), frame.body("b", b, **pose)]
    for order in (1, -1):
        assert kinds(carom, carom.scene(*bodies[::order]), "--tolerance", 100) == [kind]


def headed(sides):
    """A bolt for PLATE, whose head is flush with the top of that."""
    return lathe([(0, -8), (4, -8), (4, 2), (7, 2), (7, 6), (0, 6)], sides, np.pi / 24)


# With the depth of the deepest point of either in the other.
SHALLOW = {
    "a bolt with a head": (NOISE, PLATE, headed(18), {}),
    "as many facets as the hole": (NOISE, PLATE, headed(24), {}),
    "a round bolt": (NOISE, PLATE, rod(4, 16), {}),
    "a pin as long as its hole": (NOISE, PLATE, tube(0, 4, 4, 18, np.pi / 24), {}),
    "nested tubes": (NOISE, PLATE, tube(3, 4, 9, 20, np.pi / 24), {}),
    "pipes end to end": (0.01, tube(0.9, 1, 4, 12), tube(0.9, 1, 4, 12), {"at": (0, 0, 3.99)}),
    "a corner of walls": (0.1, box(4, 0.2, 3), block(0.2, 4, 3), {"at": (1.9, 1.9, 0)}),
    "a T of walls": (0.05, box(4, 0.2, 3), box(0.2, 4, 3), {"at": (0, 2.05, 0)}),
    "a ring on the floor": (0.01, GROUND, torus(2, 0.2), {"at": (0, 0, 0.19)}),
    "padding": (0.01, box(1, 1, 1), block(1, 1, 1), {"at": (1.09, 0.3, 0), "padding": 0.1}),
}


@pytest.mark.parametrize("name", SHALLOW)
def test_a_tolerance_passes_from_a_ninth_over_the_deepest_point(carom, name):
    depth, a, b, keys = SHALLOW[name]
    frame = Frame(len(name))
    scene = carom.scene(frame.body("a", a), frame.body("b", b, **keys))
    assert carom.json("check", scene, "--tolerance", depth / 0.895)["clear"]
    assert kinds(carom, scene, "--tolerance", 0.995 * depth) == ["overlaps"]


def test_a_winding_hose_that_grazes_the_floor_passes(carom):
    """Its curve dips lowest in its middle, to 3/4 of the height of its inner control points."""
    for radius in (0.1, 0.2, 0.3):
        points = [[-1, 0, 0], [-0.3, 0.4, -1], [0.3, -0.4, -1], [1, 0, 0]]
        hose = {"type": "swept", "control_points": [[*point, radius] for point in points]}
        scene = carom.scene({"shape": GROUND}, {"shape": hose, "position": [0, 0, 0.74 + radius]})
        assert carom.json("check", scene, "--tolerance", 0.01 / 0.895)["clear"]
        assert kinds(carom, scene, "--tolerance", 0.00995) == ["overlaps"]


def test_edges_that_cross_are_judged_by_their_points_and_not_by_the_move_that_frees_them(carom):
    frame, move = Frame(0), 0.01
    scene = carom.scene(
        frame.body("post", box(1, 1, 9), turn=about("z", np.pi / 4)),
        frame.body("rail", box(1, 9, 1), (2**0.5 - move, 0, 0), about("y", np.pi / 4)),
    )
    deepest = move / 2**0.5
    assert carom.json("check", scene, "--tolerance", deepest / 0.895)["clear"]
    assert kinds(carom, scene, "--tolerance", 0.995 * deepest) == ["overlaps"]


@pytest.mark.parametrize(("hole", "bolt"), [(24, 18), (64, 48), (100, 37)])
def test_single_precision_does_not_turn_a_flush_head_into_a_passage(carom, hole, bolt):
    plate = tube(4, 12, 4, hole)
    bolts = [
        lathe([(0, -8), (4, -8), (4, 2), (7, 2), (7, 6), (0, 6)], bolt, 0.013),
        lathe([(0, -6), (7, -6), (7, -2), (4, -2), (4, 2), (7, 2), (7, 6), (0, 6)], bolt),
    ]
    for seed, shape in itertools.product(range(4), bolts):
        frame = Frame(seed)
        files = carom.write("a.stl", frame.stl(plate)), carom.write("b.stl", frame.stl(shape))
        assert kinds(carom, *files) == ["overlaps"]


def test_walls_that_cross_are_through_in_single_precision_too(carom):
    for frame in map(Frame, range(4)):
        carom.write("a.stl", frame.stl(block(4, 0.2, 3)))
        carom.write("b.stl", frame.stl(block(0.2, 4, 3)))
        assert kinds(carom, "a.stl", "b.stl") == ["through"]


def test_flush_parts_pass_a_tolerance_of_zero(carom):
    frame = Frame(1)
    scene = carom.scene(
        frame.body("plate", PLATE),
        frame.body("peg", tube(0, 4, 9, 24)),
        frame.body("pad", box(2, 2, 2), (8, 0, 3)),
        frame.body("label", square(2), (-8, 0, 2)),
    )
    assert len(kinds(carom, scene, "--clearance", 1e-6)) == 3
    assert carom.json("check", scene, "--tolerance", 0)["clear"]


@pytest.mark.parametrize("scale", [1e-3, 1e3])
def test_like_pairs_are_each_reported_in_their_own_place(carom, scale):
    shapes = {"slab": block(4, 4, 0.1) | {"scale": scale}, "pin": rod(0.1 * scale, 2 * scale)}
    frames = [Frame(seed, 1e4 * scale) for seed in range(20)]
    bodies = []
    for i, frame in enumerate(frames):
        # Every fifth pin ends within its slab.
        at = np.array([1, 0, 0 if i % 5 else 1]) * scale
        bodies += [frame.body(f"slab{i}", "slab"), frame.body(f"pin{i}", "pin", at)]
    pairs = carom.json("check", carom.scene(*bodies, shapes=shapes), status=1)["pairs"]
    for i, (frame, pair) in enumerate(zip(frames, pairs, strict=True)):
        assert (pair["b"], pair["kind"]) == (f"pin{i}", "through" if i % 5 else "overlaps")
        x, y, z = frame.turned(np.eye(3)) @ (pair["place"] - frame.origin) / scale
        assert np.hypot(x - 1, y) <= 0.1 + 1e-6
        assert abs(z) <= 0.05 + 1e-6


def test_a_negative_tolerance_is_refused(carom, example):
    assert "tolerance" in carom.error("check", example, "--tolerance", -1)


@pytest.mark.parametrize(("sunk", "status"), [(0.009, 0), (0.011, 1)])
def test_a_large_ball_that_just_breaks_through_a_sheet_fails(carom, sunk, status):
    frame = Frame(3)
    sheet = frame.body("sheet", block(9, 9, 0.01, at=(0, 0, -0.005)))
    round_ = frame.body("ball", ball(10), (0, 0, 10 - sunk)) | {"rotation": [1, 0.3, 0.2, 0.1]}
    report = carom.json("check", carom.scene(sheet, round_), "--tolerance", 0.1, status=status)
    assert [pair["kind"] for pair in report["pairs"]] == ["through"] * status


def test_a_box_is_inside_a_swept_shape(carom):
    hose = {"type": "swept", "through": [[x, 0, 0, 0.5] for x in (-1, 0, 1)]}
    scene = carom.scene({"shape": hose}, {"shape": box(0.1, 0.1, 0.1), "position": [0, 0, -0.2]})
    (pair,) = carom.json("check", scene, status=1)["pairs"]
    assert pair["kind"] == "inside"
    assert np.abs(np.subtract(pair["place"], [0, 0, -0.2])).max() <= 0.05 + 1e-5
