"""Whole steps beside the IPC Toolkit, and the slowest degenerate queries."""

from __future__ import annotations

import gzip
import time
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import ipctk
import numpy as np
from row import Row

import carom

SCENES = ("cloth-funnel", "armadillo-rollers", "rod-twist", "cloth-ball")
REPEATS = 8


def step_rows(folder: Path, scene: str) -> Iterator[Row]:
    """Both build their trees within the timing, and carom also lists its edges there."""
    start, end = (carom.read_mesh(folder / f"{scene}.t{i}.ply") for i in (0, 1))
    before, after, triangles = start.vertices, end.vertices, start.triangles

    @cache
    def mesh() -> Any:
        return ipctk.CollisionMesh(before, ipctk.edges(triangles), triangles)

    def ours() -> float:
        return carom.Surface(triangles).first_impact(before, after)

    def theirs(**method: Any) -> float:
        return float(ipctk.compute_collision_free_stepsize(mesh(), before, after, **method))

    def judge(found: float, step: float) -> tuple[bool, str]:
        return 0.2 * found <= step <= found + 1e-12, f"time {found:.6g}; the peer's step {step:.6g}"

    additive = partial(theirs, narrow_phase_ccd=ipctk.AdditiveCCD())
    yield Row(f"step/{scene}/default", 1, ours, theirs, "10x", judge, rounds=2)
    yield Row(f"step/{scene}/additive", 1, ours, additive, "1x", judge, rounds=2)


def published_queries(folder: Path, ending: str) -> Any:
    paths = sorted(folder.glob(f"*.{ending}.txt.gz"))
    lines = (line for path in paths for line in gzip.decompress(path.read_bytes()).splitlines())
    numbers = [[float.fromhex(word.decode()) for word in line.split()[:24]] for line in lines]
    return np.reshape(numbers, (-1, 8, 3))


def turned_queries(count: int) -> Any:
    """Coplanar motion on a small lattice, lifted by the thickness of 1 or not, and then turned."""
    random = np.random.default_rng(1)
    points = random.integers(-2, 3, (count, 8, 3)) * np.array([1.0, 1, 0])
    points[::2, [0, 4], 2] = points[::4, [1, 5], 2] = 1 + 10 ** random.uniform(-16, -6)
    turns = carom.pose_matrix(carom.pose(wxyz=random.normal(size=(count, 4))))[:, :3, :3]
    return points @ turns


@cache
def slowest_query(folder: Path) -> Any:
    def seconds(call: Any) -> float:
        start = time.perf_counter()
        call()
        return time.perf_counter() - start

    calls = [
        partial(find, np.repeat(query[np.newaxis], REPEATS, axis=0), thickness)
        for find, ending in ((carom.vertex_face_impact, "vf"), (carom.edge_edge_impact, "ee"))
        for query in (*published_queries(folder, ending), *turned_queries(20_000))
        for thickness in (0, 1)
    ]
    suspects = sorted(calls, key=seconds)[-300:]
    return max(suspects, key=lambda call: min(seconds(call) for _ in range(5)))


def run_slowest(folder: Path) -> Any:
    return slowest_query(folder)()


def impact_rows(folder: Path) -> Iterator[Row]:
    ipctk.set_num_threads(1)
    for scene in SCENES:
        yield from step_rows(folder / "frames", scene)
    yield Row("slowest-query", REPEATS, partial(run_slowest, folder / "queries"), target="100 us")
