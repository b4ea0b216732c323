"""Spreads a large batch over a Dask cluster: how often does a ring at a random pose meet another?

python examples/cluster.py                        # on a local cluster
python examples/cluster.py --scheduler ADDRESS    # on yours, whose workers have carom
"""

from __future__ import annotations

import argparse

import numpy as np
from dask.distributed import Client, LocalCluster
from numpy.typing import NDArray

import carom

CHUNK = 50_000


def ring(rows: int = 48, columns: int = 16) -> carom.Mesh:
    row, column = np.indices((rows, columns))
    around, across = 2 * np.pi * row / rows, 2 * np.pi * column / columns
    reach = 1 + 0.2 * np.cos(across)
    points = np.stack([reach * np.cos(around), reach * np.sin(around), 0.2 * np.sin(across)], -1)
    a, b, c, d = (
        (row + i) % rows * columns + (column + j) % columns
        for i, j in ((0, 0), (1, 0), (1, 1), (0, 1))
    )
    return carom.Mesh(points.reshape(-1, 3), np.stack([a, b, c, a, c, d], -1).reshape(-1, 3))


def verdicts(shape: carom.Shape, start: int, stop: int) -> NDArray[np.bool_]:
    """One task. It makes its own poses, so that only the verdicts cross the network."""
    random, count = np.random.default_rng(start), stop - start
    poses = carom.pose(random.uniform(-2, 2, (count, 3)), wxyz=random.normal(size=(count, 4)))
    found: NDArray[np.bool_] = carom.collide(shape, None, shape, poses)
    return found


def spread(client: Client, shape: carom.Shape, count: int) -> NDArray[np.bool_]:
    client.run(carom.set_threads, 1)  # Dask already keeps each processor busy.
    shared = client.scatter(shape, broadcast=True)  # Each worker builds its copy once.
    tasks = [
        client.submit(verdicts, shared, start, min(start + CHUNK, count))
        for start in range(0, count, CHUNK)
    ]
    return np.concatenate(client.gather(tasks))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scheduler", help="its address; by default a local cluster is started")
    parser.add_argument("--count", type=int, default=2_000_000, help="poses to test")
    given = parser.parse_args()
    if given.scheduler:
        with Client(given.scheduler) as client:
            found = spread(client, ring(), given.count)
    else:
        with LocalCluster(dashboard_address=None) as cluster, Client(cluster) as client:
            found = spread(client, ring(), given.count)
    print(f"{found.sum()} of {len(found)} poses collide")


if __name__ == "__main__":
    main()
