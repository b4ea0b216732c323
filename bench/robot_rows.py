"""A robot, beside MuJoCo and beside Pinocchio with Coal in each way that its users might set it up.

carom runs on the links' meshes. The peers take their hulls, on which they are many times faster.
"""

from __future__ import annotations

import itertools
import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import coal  # type: ignore[import-untyped]
import mujoco
import numpy as np
import pinocchio as pin
from numpy.typing import NDArray
from row import Row

import carom

BROAD_PHASES = ["Naive", "SSaP", "SaP", "IntervalTree", "DynamicAABBTree", "DynamicAABBTreeArray"]

Floats = NDArray[np.float64]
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


def load_all(folder: Path, case: Any) -> tuple[carom.Robot, Any, Any]:
    urdf, srdf = str(folder / case["urdf"]), str(folder / case["srdf"])
    model, packages = pin.buildModelFromUrdf(urdf), [str(folder), str(Path(urdf).parent)]
    geometry = pin.buildGeomFromUrdf(model, urdf, pin.COLLISION, package_dirs=packages)
    geometry.addAllCollisionPairs()
    pin.removeCollisionPairs(model, geometry, srdf)
    robot = carom.Robot.load(urdf, srdf=srdf)
    robot.prepare()
    return robot, model, with_hulls(geometry)


def robot_rows(path: Path) -> Iterator[Row]:
    """Against itself. These links are convex, so the hulls give the same answers."""
    case, name = json.loads(path.read_text(encoding="utf-8")), path.stem.removeprefix("expected-")
    robot, model, geometry = load_all(path.parent, case)
    states = np.array([each["q"] for each in case["configurations"]])
    own = states[:, : len(robot.joint_names)]

    def clearances() -> Floats:
        free, found = ~robot.collides(own), np.zeros(len(own))
        found[free] = robot.distance(own[free]).distance
        return found

    # A round takes a few milliseconds, so it needs many to find a quiet one.
    for query, ours, theirs, target in (
        ("verdict", partial(robot.collides, own), verdict_settings, "5x"),
        ("distance", clearances, clearance_settings, "10x"),
    ):
        peer = theirs(model, geometry, states)
        yield Row(f"{name}/{query}", len(states), ours, peer, target, rounds=25)


def mujoco_model(urdf: Path, srdf: Path, obstacles: list[Any]) -> Any:
    text = re.sub(r"<visual>.*?</visual>", "", urdf.read_text(encoding="utf-8"), flags=re.DOTALL)
    spec = mujoco.MjSpec.from_string(text.replace("package://", f"{urdf.parent}/"))
    spec.compiler.fusestatic, spec.compiler.balanceinertia, spec.strippath = False, True, False
    for pair in ElementTree.parse(srdf).findall("disable_collisions"):
        spec.add_exclude(bodyname1=pair.get("link1"), bodyname2=pair.get("link2"))
    for item in obstacles:
        is_box = item["type"] == "box"
        spec.worldbody.add_geom(
            type=mujoco.mjtGeom.mjGEOM_BOX if is_box else mujoco.mjtGeom.mjGEOM_CYLINDER,
            size=np.divide(item["size"], 2) if is_box else [item["radius"], item["length"] / 2, 0],
            pos=item["position"],
            quat=np.roll(item["quaternion_xyzw"], 1),
        )
    spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_MULTICCD
    return spec.compile()


def mujoco_verdicts(model: Any, data: Any, states: Floats) -> list[bool]:
    verdicts, position = [], data.qpos
    for q in states:
        position[:] = q
        mujoco.mj_kinematics(model, data)
        mujoco.mj_collision(model, data)
        verdicts.append(data.ncon > 0)
    return verdicts


def worlds_of(robot_geometry: Any, obstacles: list[Any]) -> tuple[carom.Scene, Any]:
    world, geometry = carom.Scene(), robot_geometry.clone()
    moving = [i for i, own in enumerate(geometry.geometryObjects) if own.parentJoint > 0]
    for item in obstacles:
        size = item["size"] if item["type"] == "box" else (item["radius"], item["length"])
        pose = carom.pose(item["position"], xyzw=item["quaternion_xyzw"])
        world.add(carom.Box(size) if len(size) == 3 else carom.Cylinder(*size), pose)
        shape = (coal.Box if len(size) == 3 else coal.Cylinder)(*size)
        shape.computeLocalAABB()
        placed = pin.GeometryObject(item["name"], 0, 0, pin.SE3(carom.pose_matrix(pose)), shape)
        added = geometry.addGeometryObject(placed)
        for link in moving:
            geometry.addCollisionPair(pin.CollisionPair(link, added))
    return world, geometry


def judge_hulls(ours: Any, theirs: Any) -> tuple[bool, str]:
    """Some of these links are concave, so their hulls collide a little more often."""
    ours, theirs = np.ravel(ours), np.ravel(theirs).astype(bool)
    missed, extra = (ours & ~theirs).mean(), (theirs & ~ours).mean()
    return missed < 0.002 and extra < 0.03, f"{ours.mean():.0%} collide; the peer, {extra:.1%} more"


def scene_rows(path: Path) -> Iterator[Row]:
    """Random configurations in each of the planning scenes."""
    case, folder = json.loads(path.read_text(encoding="utf-8")), path.parent
    robot, model, hulls = load_all(folder, case)
    lower, upper = robot.limits.T
    states = np.random.default_rng(0).uniform(lower, upper, (256, len(lower)))
    worlds, pinocchio, engines = [], [], []
    for scene in case["scenes"]:
        world, geometry = worlds_of(hulls, scene["obstacles"])
        engine = mujoco_model(folder / case["urdf"], folder / case["srdf"], scene["obstacles"])
        worlds.append(world)
        pinocchio.append((geometry, verdict_settings(model, geometry, states)))
        engines.append((engine, mujoco.MjData(engine)))

    def batched() -> list[Any]:
        return [robot.collides(states, world) for world in worlds]

    def singly() -> list[Any]:
        return [[robot.collides(q, world) for q in states] for world in worlds]

    def in_mujoco() -> list[Any]:
        return [mujoco_verdicts(*engine, states) for engine in engines]

    def in_pinocchio(setting: str) -> list[Any]:
        return [settings[setting]() for _, settings in pinocchio]

    count, names = len(states) * len(worlds), pinocchio[0][1]
    settings = {name: partial(in_pinocchio, name) for name in names}
    yield Row("scenes/batch/mujoco", count, batched, in_mujoco, "15x", judge_hulls)
    yield Row("scenes/batch/pinocchio", count, batched, settings, "80x", judge_hulls, rounds=2)
    plain = settings["every pair"]
    yield Row("scenes/batch/pinocchio-plain", count, batched, plain, "80x", judge_hulls)
    yield Row("scenes/single/mujoco", count, singly, in_mujoco, "1x", judge_hulls)
