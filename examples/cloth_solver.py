"""A cloth solver of thirty lines, which leaves all its collisions to `carom.collision_step`.

It drops a sheet over a ball on a floor. Give it a name such as drape.html to save the replay.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

import carom

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

STEP, GRAVITY, THICKNESS = 0.005, np.array([0, 0, -9.81]), 0.005
OBSTACLES = [(carom.HalfSpace(), (0, 0, 0)), (carom.Sphere(0.2), (0, 0, 0.2))]


def sheet(count: int) -> tuple[Floats, Indices]:
    line, index = np.linspace(-0.5, 0.5, count), np.arange(count**2).reshape(count, count)
    vertices = np.stack(np.meshgrid(line, line, [0.45], indexing="ij"), -1).reshape(-1, 3)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    return vertices, np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)


def solve(rest: Floats, triangles: Indices, steps: int) -> Iterator[Floats]:
    """Position-based dynamics: fall, pull the edges back to their lengths, and collide."""
    edges = np.unique(np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0)
    (i, j), shares = edges.T, 1.5 / np.bincount(edges.ravel())[:, None]
    lengths = np.linalg.norm(rest[j] - rest[i], axis=1, keepdims=True)
    surface, x, velocity = carom.Surface(triangles), rest, np.zeros_like(rest)
    for _ in range(steps):
        proposed = x + STEP * (0.99 * velocity + STEP * GRAVITY)
        for _ in range(20):
            along = proposed[j] - proposed[i]
            excess = along * (1 - lengths / np.linalg.norm(along, axis=1, keepdims=True)) / 2
            pull = np.zeros_like(x)
            np.add.at(pull, i, excess)
            np.add.at(pull, j, -excess)
            proposed += shares * pull
        corrected, _report = carom.collision_step(
            surface, x, proposed, thickness=THICKNESS, friction=0.4, obstacles=OBSTACLES
        )
        x, velocity = corrected, (corrected - x) / STEP
        yield x


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", nargs="?", help="a .html or .glb file")
    parser.add_argument("--count", type=int, default=24, help="vertices along a side")
    parser.add_argument("--steps", type=int, default=250)
    given = parser.parse_args()

    vertices, triangles = sheet(given.count)
    replay, surface, crossings = carom.Replay("A NumPy cloth solver"), carom.Surface(triangles), 0
    solids = [replay.add_shape(shape, pose, look="background") for shape, pose in OBSTACLES]
    cloth = replay.add_surface(vertices, triangles, name="cloth")
    for step, x in enumerate(solve(vertices, triangles, given.steps), 1):
        crossings += len(surface.crossings(x))
        replay.begin_frame(step * STEP)
        replay.deform(cloth, x)
        for actor, (_, pose) in zip(solids, OBSTACLES, strict=True):
            replay.place(actor, pose)
    print(f"{given.steps} steps, {crossings} crossings")
    if given.output:
        replay.save(given.output)


if __name__ == "__main__":
    main()
