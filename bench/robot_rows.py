"""A robot against itself, beside Pinocchio with Coal in each way that its users might set it up.

carom runs as in examples/robot.py, on the links' meshes. Those are convex, so Coal is given their
hulls, on which it is many times faster. The comparison of the answers shows that nothing changed.
"""

from __future__ import annotations

import itertools
import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import coal  # type: ignore[import-untyped]
import numpy as np
import pinocchio as pin
from robot import Floats, Robot
from row import Row

BROAD_PHASES = ["Naive", "SSaP", "SaP", "IntervalTree", "DynamicAABBTree", "DynamicAABBTreeArray"]

Settings = dict[str, Callable[[], Any]]


def with_hulls(geometry: Any) -> Any:
    """A copy of a geometry model in which each mesh is replaced by its convex hull."""
    copy = geometry.clone()
    for element in copy.geometryObjects:
        if isinstance(element.geometry, coal.BVHModelBase):
            element.geometry.buildConvexHull(False, "Qt")
            element.geometry = element.geometry.convex
        element.geometry.computeLocalAABB()
    return copy


def verdict_settings(model: Any, geometry: Any, states: Floats) -> Settings:
    """Each stops at the first collision of a configuration."""
    data = model.createData()

    def one_by_one(*checker: Any) -> list[bool]:
        return [pin.computeCollisions(model, data, *checker, q, True) for q in states]

    def managed(manager: Any, _geometry_data: Any) -> list[bool]:
        """A manager only points to its geometry data, so the setting has to keep that alive."""
        return one_by_one(manager)

    def batch(pool: Any) -> Any:
        return pin.computeCollisionsInParallel(1, pool, states.T, True)

    settings: Settings = {
        "every pair": partial(one_by_one, geometry, geometry.createData()),
        "batch": partial(batch, pin.GeometryPool(model, geometry, 1)),
    }
    for grouping in ("", "Tree"):
        for method in BROAD_PHASES:
            kind = getattr(pin, f"{grouping}BroadPhaseManager_{method}CollisionManager")
            own = geometry.createData()
            manager = kind(model, geometry, own)
            settings[f"{grouping}BroadPhase {method}"] = partial(managed, manager, own)
        pool = getattr(pin, f"{grouping}BroadPhaseManagerPool_DynamicAABBTreeCollisionManager")
        settings[f"batch, {grouping}BroadPhase"] = partial(batch, pool(model, geometry, 1))
    return settings


def clearance_settings(model: Any, geometry: Any, states: Floats) -> Settings:
    """Like carom, Coal is not asked for the depth of a collision."""
    data = model.createData()

    def clearances(geometry_data: Any) -> list[float]:
        results, peer = geometry_data.distanceResults, (model, data, geometry, geometry_data)
        return [max(results[pin.computeDistances(*peer, q)].min_distance, 0) for q in states]

    settings: Settings = {}
    for variant, guess in itertools.product(
        ("DefaultGJK", "NesterovAcceleration", "PolyakAcceleration"),
        ("DefaultGuess", "CachedGuess", "BoundingVolumeGuess"),
    ):
        own = geometry.createData()
        for request in own.distanceRequests:
            request.enable_signed_distance = False
            request.gjk_variant = getattr(coal.GJKVariant, variant)
            request.gjk_initial_guess = getattr(coal.GJKInitialGuess, guess)
        settings[f"{variant}, {guess}"] = partial(clearances, own)
    return settings


def robot_rows(path: Path) -> Iterator[Row]:
    case = json.loads(path.read_text(encoding="utf-8"))
    folder, name = path.parent, path.stem.removeprefix("expected-")
    robot = Robot(str(folder / case["urdf"]), str(folder / case["srdf"]), [str(folder)])
    states = np.array([each["q"] for each in case["configurations"]])
    peer = robot.model, with_hulls(robot.geometry), states

    # A round takes a few milliseconds, so it needs many to find a quiet one.
    for query, ours, theirs, target in (
        ("verdict", robot.collides, verdict_settings(*peer), "5x"),
        ("distance", robot.clearances, clearance_settings(*peer), "10x"),
    ):
        yield Row(f"{name}/{query}", len(states), partial(ours, states), theirs, target, rounds=25)
