"""A scan of 200,000 points, beside Coal's octree.

The octree stands for the cubes that hold a point, and the cloud for balls as wide as those cubes.
So the two may disagree on a probe that is within a cube's diagonal of touching.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

import coal  # type: ignore[import-untyped]
import numpy as np
from row import Row

import carom

POINTS, PROBES, CELL = 200_000, 2000, 0.01


def coal_verdicts(octree: Any, shape: Any, placements: list[Any]) -> list[bool]:
    test = coal.ComputeCollision(octree, shape)
    origin, request, result = coal.Transform3s(), coal.CollisionRequest(), coal.CollisionResult()
    verdicts = []
    for placement in placements:
        result.clear()
        verdicts.append(test(origin, placement, request, result) > 0)
    return verdicts


def judge(clear_cut: Any, ours: Any, theirs: Any) -> tuple[bool, str]:
    return bool((ours == np.array(theirs))[clear_cut].all()), f"{ours.mean():.0%} collide"


def cloud_rows() -> Iterator[Row]:
    random = np.random.default_rng(0)
    x, y = random.uniform(-1, 1, (2, POINTS))
    points = np.column_stack([x, y, 0.2 * np.sin(3 * x) * np.cos(2 * y)])
    ours, theirs = (
        partial(carom.PointCloud, points, CELL / 2),
        partial(coal.makeOctree, points, CELL),
    )
    yield Row("cloud/build", 1, ours, theirs, "1x", lambda *_: (True, ""))

    cloud, octree = ours(), theirs()
    places = random.uniform([-1, -1, -0.4], [1, 1, 0.4], (PROBES, 3))
    turns = random.normal(size=(PROBES, 4))
    turns /= np.linalg.norm(turns, axis=1, keepdims=True)
    poses = carom.pose(places, wxyz=turns)
    placements = [
        coal.Transform3s(coal.Quaternion(*turn), place)
        for turn, place in zip(turns, places, strict=True)
    ]
    for name, shape, peer in (
        ("sphere", carom.Sphere(0.06), coal.Sphere(0.06)),
        ("box", carom.Box([0.3, 0.1, 0.1]), coal.Box(0.3, 0.1, 0.1)),
    ):
        collide = partial(carom.collide, cloud, None, shape, poses)
        clear_cut = collide() == collide(margin=2 * CELL)
        clear_cut &= ~collide() | (carom.distance(cloud, None, shape, poses).distance < -CELL / 2)
        verdicts = partial(coal_verdicts, octree, peer, placements)
        yield Row(f"cloud/{name}", PROBES, collide, verdicts, "10x", partial(judge, clear_cut))
