"""Sets the approximations for a bowling pin side by side, on two pins at random poses near contact.

python examples/pins.py --count 10000    # prints a Markdown table
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import PchipInterpolator

import carom

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Result = TypeVar("Result")

INCH = 0.0254
HEIGHTS = [0, 0.75, 2.25, 3.375, 4.5, 5.875, 7.25, 8.625, 9.375, 10, 10.875, 11.75, 12.625, 13.5]
WIDTHS = [2.031, 2.828, 3.906, 4.51, 4.766, 4.563, 3.703, 2.472, 1.965, 1.797, 1.87, 2.094, 2.406]
PROFILE = INCH * np.column_stack(
    [[*HEIGHTS, 14.4, 14.8, 15], np.array([*WIDTHS, 2.547, 2.16, 1.37, 0]) / 2]
)
PIN = carom.Revolved(PROFILE)
WIDEST_GAP, DEEPEST_OVERLAP = 0.05, 0.01

radius_at = PchipInterpolator(*PROFILE.T)  # The same curve as PIN's.


def one_sphere() -> carom.Compound:
    ball = carom.Ball.around(PIN)
    return carom.Compound([(carom.Sphere(ball.radius), ball.center)])


def oriented_box() -> carom.Compound:
    box = carom.OBB.around(PIN)
    return carom.Compound([(carom.Box(box.size), box.pose)])


def mesh(rings: int = 64, sides: int = 32) -> carom.Mesh:
    """Its vertices are on the pin, so most of its faces are inside."""
    # The rings crowd towards the top, where the profile turns fastest.
    z = PROFILE[-1, 0] * np.sin(np.linspace(0, np.pi / 2, rings))
    z, radius = np.append(0, z), np.concatenate([[0], radius_at(z[:-1]), [0]])
    ring, side = np.indices((rings + 1, sides))
    angle = 2 * np.pi * side / sides
    points = np.stack([radius[ring] * np.cos(angle), radius[ring] * np.sin(angle), z[ring]], -1)
    a, b, c, d = (
        (ring[:-1] + i) * sides + (side[:-1] + j) % sides
        for i, j in ((0, 0), (0, 1), (1, 1), (1, 0))
    )
    # The first ring and the last are points, where one triangle of each pair has no area.
    triangles = np.concatenate([np.stack([a, b, c], -1)[1:], np.stack([a, c, d], -1)[:-1]])
    return carom.Mesh(points.reshape(-1, 3), triangles.reshape(-1, 3))


def swept(pieces: int = 32) -> carom.Swept:
    """Spheres on the axis that touch the side. The lowest hangs below the base."""
    centres = np.linspace(0.6, 13.7, pieces + 1) * INCH
    z = np.linspace(0, PROFILE[-1, 0], 2000)
    radii = np.hypot(centres[:, None] - z, radius_at(z)).min(axis=1)
    return carom.Swept.through(np.column_stack([np.zeros((pieces + 1, 2)), centres, radii]))


def collide(shape: carom.Shape, poses_a: Floats, poses_b: Floats) -> Bools:
    verdicts: Bools = carom.collide(shape, poses_a, shape, poses_b)
    return verdicts


def bounds_overlap(shape: carom.Shape, poses_a: Floats, poses_b: Floats) -> Bools:
    """An axis-aligned box cannot turn with its shape, so it is found again at every pose."""
    around = partial(carom.AABB.around, shape)
    return np.array([around(a).overlaps(around(b)) for a, b in zip(poses_a, poses_b, strict=True)])


class StandIn(NamedTuple):
    name: str
    covers: bool
    """Whether it is proved to hold the whole pin, so that it never misses."""
    build: Callable[[], carom.Shape]
    ask: Callable[[carom.Shape, Floats, Floats], Bools] = collide


STAND_INS = [
    StandIn("One sphere", True, one_sphere),
    StandIn("Axis-aligned box", True, partial(carom.Revolved, PROFILE), bounds_overlap),
    StandIn("Oriented box", True, oriented_box),
    StandIn("Up to 8 boxes, around the mesh", False, lambda: mesh().fit_boxes(8)),
    StandIn("Sphere tree, up to 64 leaves", True, partial(carom.SphereTree.from_mesh, PIN, 64)),
    StandIn("Level set, resolution 128", True, partial(carom.LevelSet.from_mesh, PIN, 128)),
    StandIn("Mesh, 4,032 triangles", False, mesh),
    StandIn("Swept, 32 pieces", False, swept),
    StandIn("Revolved: the pin itself", True, partial(carom.Revolved, PROFILE)),
]


def poses_apart(random: np.random.Generator, count: int, gap: float) -> tuple[Floats, Floats]:
    """Random poses of two pins that are within reach of each other, but more than `gap` apart."""
    found = np.empty((2, 0, 7))
    while found.shape[1] < count:
        places, turns = (
            random.uniform(-0.15, 0.15, (2, count, 3)),
            random.normal(size=(2, count, 4)),
        )
        poses = carom.pose(places, wxyz=turns)
        apart = ~carom.collide(PIN, poses[0], PIN, poses[1], gap)
        found = np.concatenate([found, poses[:, apart]], axis=1)
    return found[0, :count], found[1, :count]


def poses_near_contact(random: np.random.Generator, count: int) -> tuple[Floats, Floats, Bools]:
    """Slides two pins together along their shortest line, and says whether they then meet."""
    poses_a, poses_b = poses_apart(random, count, WIDEST_GAP)
    found = carom.distance(PIN, poses_a, PIN, poses_b)
    # None is so narrow that the library's accuracy leaves the answer in doubt.
    gaps = random.uniform(1e-3, 1, count) * random.choice([-DEEPEST_OVERLAP, WIDEST_GAP], count)
    poses_b[:, :3] += (found.point_a - found.point_b) * (1 - gaps / found.distance)[:, None]
    return poses_a, poses_b, gaps < 0


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    """The result, and the CPU time of the best of three runs, or of one long run."""
    best = np.inf
    for _ in range(3):
        start = time.process_time()
        result = work()
        best = min(best, time.process_time() - start)
        if best > 0.5:
            break
    return result, best


def memory(shape: carom.Shape) -> int:
    parts = shape.parts if isinstance(shape, carom.Compound) else []
    return shape.memory + sum(part.memory for part, _ in parts)


def figure(value: float, unit: str) -> str:
    return f"{float(f'{value:.2g}'):,g} {unit}"


def table_row(stand_in: StandIn, poses_a: Floats, poses_b: Floats, meet: Bools) -> list[str]:
    shape, build_time = timed(stand_in.build)
    verdicts, query_time = timed(partial(stand_in.ask, shape, poses_a, poses_b))
    return [
        stand_in.name,
        "yes" if stand_in.covers else "no",
        figure(build_time * 1e3, "ms"),
        figure(memory(shape) / 1e3, "kB"),
        figure(query_time / len(meet) * 1e6, "µs"),
        f"{np.sum(verdicts & ~meet):,}",
        f"{np.sum(meet & ~verdicts):,}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description="Compares approximations for a bowling pin.")
    parser.add_argument("--count", type=int, default=10_000, help="how many poses to try")
    if (count := parser.parse_args().count) < 1:
        parser.error("--count must be at least 1")
    carom.set_threads(1)
    poses_a, poses_b, meet = poses_near_contact(np.random.default_rng(1), count)
    errors = f"False alarms, of {np.sum(~meet):,} | Misses, of {np.sum(meet):,}"
    print(f"| Shape | Covers the pin | Build | Memory | A query | {errors} |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for stand_in in STAND_INS:
        print("|", " | ".join(table_row(stand_in, poses_a, poses_b, meet)), "|", flush=True)


if __name__ == "__main__":
    main()
