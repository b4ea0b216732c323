"""The package beside Pinocchio with Coal, trimesh with python-fcl, SciPy, ipctk and MuJoCo.

Each row is one thread's CPU time, at the best of several rounds in which the contenders take turns.
"""

from __future__ import annotations

import itertools
import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pins
import trimesh
from clash_rows import clash_rows
from cloud_rows import cloud_rows
from file_rows import file_rows
from impact_rows import impact_rows
from pin_distance import SweptPin, revolved_brute_force
from robot_rows import robot_rows, scene_rows
from row import Row
from solid_rows import solid_rows

import carom

PANDA_LINKS = "robots/example-robot-data/robots/panda_description/meshes/collision"

# A link, a count of spheres, and the overshoot in metres of spheretree's, once grown to cover it.
SPHERE_FITS = [
    ("link1", 4, 0.0233),
    ("link1", 20, 0.0140),
    ("link3", 4, 0.0253),
    ("link5", 12, 0.0181),
    ("hand", 18, 0.0110),
]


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


def pin_rows() -> Iterator[Row]:
    """SLSQP has the swept pin in both rows, since its formula cannot describe a flat base."""
    swept, count = pins.swept(), 200
    peer = SweptPin(swept.control_points)
    random = np.random.default_rng(2)
    first, second = map(carom.pose_matrix, pins.poses_apart(random, 2 * count, 1e-3))
    poses = np.linalg.solve(first, second)
    poses = poses[~carom.collide(swept, None, swept, poses)][:count]
    starts = [peer.closest_on_axes(pose) for pose in poses]

    def ours(shape: carom.Shape) -> list[float]:
        return [carom.distance(shape, None, shape, pose).distance for pose in poses]

    def theirs() -> list[float]:
        return list(map(peer.slsqp, poses, starts))

    @cache
    def truth(brute_force: Callable[[Any], float]) -> Any:
        return np.array([brute_force(pose) for pose in poses])

    def wrong(brute_force: Callable[[Any], float], answers: list[float], tolerance: float) -> int:
        return count - int(np.sum(abs(truth(brute_force) - answers) <= tolerance))

    def judge(brute_force: Callable[[Any], float], found: Any, local: Any) -> tuple[bool, str]:
        # SLSQP is allowed more, so that stopping a little early does not count against it.
        errors = wrong(brute_force, found, 1e-6), wrong(peer.brute_force, local, 1e-5)
        return errors[0] == 0, f"wrong of {count}: carom {errors[0]}, SLSQP {errors[1]}"

    for name, shape, brute_force in (
        ("swept", swept, peer.brute_force),
        ("revolved", pins.PIN, revolved_brute_force),
    ):
        run = partial(ours, shape)
        yield Row(f"pins/{name}", count, run, theirs, "30x", partial(judge, brute_force))


def sphere_fit_rows(folder: Path) -> Iterator[Row]:
    def judge(peer: float, tree: carom.SphereTree) -> tuple[bool, str]:
        return True, f"overshoot {tree.overshoot * 1e3:.1f} mm; spheretree {peer * 1e3:.1f} mm"

    for link, count, peer in SPHERE_FITS:
        fit = partial(carom.SphereTree.from_mesh, carom.Mesh.load(folder / f"{link}.stl"), count)
        yield Row(f"spheres/{link}/{count}", 1, fit, target="0.5 s", judge=partial(judge, peer))


def is_wanted(name: str) -> bool:
    return any(word in name for word in sys.argv[1:] or [""])


def rows() -> Iterator[Row]:
    yield from single_calls()
    yield from manager_rows()
    yield from internal_rows()
    yield from pin_rows()
    yield from clash_rows()
    yield from solid_rows()
    yield from cloud_rows()
    yield from file_rows(is_wanted)
    if "CAROM_TEST_DATA" not in os.environ:
        print("CAROM_TEST_DATA is not set, so the robots and the steps are skipped")
        return
    data = Path(os.environ["CAROM_TEST_DATA"])
    for path in sorted(data.glob("robots/expected-panda*.json")):
        yield from robot_rows(path)
    for path in data.glob("robots/scenes-panda.json"):
        yield from scene_rows(path)
    if (data / PANDA_LINKS).is_dir():
        yield from sphere_fit_rows(data / PANDA_LINKS)
    if (data / "ccd").is_dir():
        yield from impact_rows(data / "ccd")


def race(row: Row) -> bool:
    """Prints a row, and tells whether the answers agree."""
    settings = {"": row.theirs} if callable(row.theirs) else row.theirs or {}
    contenders = [row.ours, *settings.values()]
    best, answers = [np.inf] * len(contenders), []
    for _ in range(row.rounds):
        for index, contender in enumerate(contenders):
            start = time.process_time()
            answers.append(contender())
            best[index] = min(best[index], (time.process_time() - start) / row.queries * 1e6)
    if settings:
        judged = {i: row.judge(answers[0], answers[i]) for i in range(1, len(contenders))}
        winner = min(judged, key=lambda i: (not judged[i][0], best[i]))
        agree, remark = judged[winner]
        remark = f"{list(settings)[winner - 1]} {remark}".strip()
        peer = f"{best[winner]:10.2f} us {best[winner] / best[0]:8.2f}x"
    else:
        (agree, remark), peer = row.judge(answers[0]), ""
    remark = remark if agree else f"DISAGREE {remark}"
    print(f"{row.name:34} {best[0]:10.2f} us {peer:23} {row.target:>7} {remark}".rstrip())
    return agree


def main() -> int:
    carom.set_threads(1)
    print(f"{'row':34} {'carom':>13} {'peer':>13} {'ratio':>9} {'target':>7}")
    agreed = [race(row) for row in rows() if is_wanted(row.name)]
    return 0 if agreed and all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
