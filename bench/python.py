"""The Python package beside Pinocchio with Coal, and beside trimesh with python-fcl.

Each row is one thread's CPU time, at the best of several rounds in which the contenders take turns.
"""

from __future__ import annotations

import itertools
import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pinocchio as pin
import trimesh
from robot import Robot

import carom

ROUNDS = 5


class Row(NamedTuple):
    name: str
    queries: int
    ours: Callable[[], Any]
    theirs: Callable[[], Any] | None = None
    target: str = ""


def verdicts(count: int, a: carom.Shape, b: carom.Shape, pose: Any) -> None:
    for _ in range(count):
        carom.collide(a, None, b, pose)


def distances(count: int, a: carom.Shape, b: carom.Shape, pose: Any) -> None:
    for _ in range(count):
        _ = carom.distance(a, None, b, pose).distance


def repeat(count: int, call: Callable[..., Any], *arguments: Any) -> Any:
    for _ in range(count - 1):
        call(*arguments)
    return call(*arguments)


def single_calls() -> Iterator[Row]:
    ball, box, capsule = carom.Sphere(0.5), carom.Box([1, 2, 3]), carom.Capsule(0.2, 1)
    seven, count = carom.pose([2.2, 0.3, 0.1], wxyz=[0.9, 0.1, 0.3, 0.2]), 20_000
    forms = {"list": seven.tolist(), "array": seven, "matrix": carom.pose_matrix(seven)}
    forms |= {
        "float32": carom.pose_matrix(seven).astype(np.float32),
        "integers": np.array([2, 1, 0]),
    }
    pairs = {"spheres": (ball, ball), "capsules": (capsule, capsule), "boxes": (box, box)}
    loops: dict[str, Callable[..., None]] = {"collide": verdicts, "distance": distances}
    for query, loop in loops.items():
        for (pair, shapes), (form, pose) in itertools.product(pairs.items(), forms.items()):
            run = partial(loop, count, *shapes, pose)
            yield Row(f"single/{query}/{pair}/{form}", count, run, target="2 us")
    others: dict[str, Callable[[], Any]] = {
        "signed_distance": lambda: box.signed_distance([0, 0, 3.0]).distance,
        "raycast": lambda: box.raycast([0, 0, 3.0], [0, 0, -1.0]).distance,
        "contacts": lambda: carom.contacts(box, None, ball, [0, 0, 1.9]),
    }
    for query, call in others.items():
        yield Row(f"single/{query}", count, partial(repeat, count, call), target="2 us")


def robot_rows(path: Path) -> Iterator[Row]:
    case = json.loads(path.read_text(encoding="utf-8"))
    folder, name = path.parent, path.stem.removeprefix("expected-")
    robot = Robot(str(folder / case["urdf"]), str(folder / case["srdf"]), [str(folder)])
    states = np.array([each["q"] for each in case["configurations"]])
    peer = robot.model, robot.model.createData(), robot.geometry, robot.geometry.createData()

    def their_verdicts() -> list[bool]:
        return [pin.computeCollisions(*peer, q, True) for q in states]

    def their_clearances() -> list[float]:
        results = peer[3].distanceResults
        return [max(results[pin.computeDistances(*peer, q)].min_distance, 0) for q in states]

    count = len(states)
    yield Row(f"{name}/verdict", count, partial(robot.collides, states), their_verdicts, "5x")
    yield Row(f"{name}/distance", count, partial(robot.clearances, states), their_clearances, "10x")


def manager_rows() -> Iterator[Row]:
    random, mesh = np.random.default_rng(1), trimesh.creation.torus(1, 0.3, 64, 32)
    poses = carom.pose_matrix(
        carom.pose(random.uniform(-6, 6, (60, 3)), wxyz=random.normal(size=(60, 4)))
    )
    managers: list[Any] = [carom.trimesh.CollisionManager(), trimesh.collision.CollisionManager()]
    for manager in managers:
        for index, pose in enumerate(poses[:20]):
            manager.add_object(index, mesh, pose)

    def ask(manager: Any, method: str) -> list[Any]:
        return [getattr(manager, method)(mesh, pose) for pose in poses[20:]]

    for method in ("in_collision_single", "min_distance_single"):
        ours, theirs = (partial(ask, manager, method) for manager in managers)
        yield Row(f"manager/{method}", 40, ours, theirs)


def internal_row(
    name: str, objects: list[tuple[Any, Any]], count: int, ask: Callable[[Any], Any]
) -> Row:
    managers: list[Any] = [carom.trimesh.CollisionManager(), trimesh.collision.CollisionManager()]
    for manager, (index, (mesh, position)) in itertools.product(managers, enumerate(objects)):
        manager.add_object(index, mesh, carom.pose_matrix(position))
    ours, theirs = (partial(repeat, count, ask, manager) for manager in managers)
    return Row(f"manager/{name}", count, ours, theirs)


def internal_rows() -> Iterator[Row]:
    """Here trimesh builds nothing, and FCL has little to do."""
    torus, box = trimesh.creation.torus(1, 0.3, 128, 48), trimesh.creation.box([0.1] * 3)
    rings = [(torus, None), (torus, [0.01, 0.02, 0.03])]
    yield internal_row("overlap/distance", rings, 20, lambda m: m.min_distance_internal())
    yield internal_row(
        "overlap/distance-data", rings, 5, lambda m: m.min_distance_internal(return_data=True)[0]
    )
    yield internal_row(
        "small-box/contacts",
        [(torus, None), (box, [1.3, 0.01, 0.02])],
        20,
        lambda m: len(m.in_collision_internal(return_data=True)[1]),
    )
    grid = [(box, [i % 30, i // 30, 0]) for i in range(1000)]
    yield internal_row("one-of-1000/distance", grid, 100, lambda m: m.min_distance_internal(5))


def rows() -> Iterator[Row]:
    yield from single_calls()
    yield from manager_rows()
    yield from internal_rows()
    if "CAROM_TEST_DATA" not in os.environ:
        print("CAROM_TEST_DATA is not set, so the robots are skipped")
        return
    for path in sorted(Path(os.environ["CAROM_TEST_DATA"], "robots").glob("expected-panda*.json")):
        yield from robot_rows(path)


def race(row: Row) -> bool:
    """Prints a row, and tells whether the answers agree."""
    contenders = [row.ours] if row.theirs is None else [row.ours, row.theirs]
    best, answers = [np.inf] * len(contenders), []
    for _ in range(ROUNDS):
        for index, contender in enumerate(contenders):
            start = time.process_time()
            answers.append(contender())
            best[index] = min(best[index], (time.process_time() - start) / row.queries * 1e6)
    agree = row.theirs is None or np.allclose(answers[0], answers[1], rtol=0, atol=1e-5)
    peer = "" if row.theirs is None else f"{best[1]:10.2f} us {best[1] / best[0]:8.1f}x"
    print(
        f"{row.name:34} {best[0]:10.2f} us {peer:23} {row.target:>7}", "" if agree else "DISAGREE"
    )
    return agree


def main() -> int:
    carom.set_threads(1)
    print(f"{'row':34} {'carom':>13} {'peer':>13} {'ratio':>9} {'target':>7}")
    filters = sys.argv[1:] or [""]
    agreed = [race(row) for row in rows() if any(word in row.name for word in filters)]
    return 0 if agreed and all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
