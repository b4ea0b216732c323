"""Shapes and poses that several tests use."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import trimesh

import carom

ROOT = Path(__file__).resolve().parents[2]

BALL, CUBE = carom.Sphere(0.5), carom.Box([1, 1, 1])
TORUS = trimesh.creation.torus(1, 0.3, 16, 8)
RING = carom.Mesh(TORUS)

SEPARATION_FIELDS = ("distance", "lower", "upper", "normal", "point_a", "point_b")


def one_of_each():
    return [
        BALL,
        carom.Box([0.3, 0.6, 0.9]),
        carom.Capsule(0.2, 0.7),
        carom.Cylinder(0.4, 0.5),
        carom.Cone(0.4, 0.8),
        carom.Ellipsoid([0.2, 0.4, 0.6]),
        carom.HalfSpace(),
        carom.Convex(np.random.default_rng(0).uniform(-0.5, 0.5, (20, 3))),
        RING,
        carom.Compound([(RING, [0, 0, 0.5]), (BALL, None), (BALL, [1, 0, 0])]),
    ]


def sensed_worlds():
    random = np.random.default_rng(0)
    return [
        carom.PointCloud(random.uniform(-0.5, 0.5, (20, 3)), 0.15),
        carom.Voxels([[-1, -1, -1], [0, -1, -1], [0, 0, -1], [-1, 0, 0]], 0.4),
        carom.HeightField(random.uniform(0, 0.4, (3, 4)), 0.3, bottom=-0.3),
    ]


def every_type():
    """With the shapes that stand in for others."""
    return [
        *one_of_each(),
        carom.Swept([[0, 0, 0, 0.1], [1, 0, 0.3, 0.3], [1, 1, 0, 0.05], [0, 1, -0.3, 0.2]]),
        carom.Revolved([[0, 0.3], [0.3, 0.4], [0.7, 0.1], [1, 0.25]]),
        carom.LevelSet.from_mesh(RING, resolution=24),
        carom.SphereTree.from_mesh(RING, count=12),
        *sensed_worlds(),
        carom.Mesh(*sheet(4)),
    ]


def sheet(count, size=1.0):
    """A square of count x count vertices about the origin, in the plane z = 0."""
    line, index = np.linspace(-size / 2, size / 2, count), np.arange(count**2).reshape(count, -1)
    vertices = np.stack(np.meshgrid(line, line, [0.0], indexing="ij"), -1).reshape(-1, 3)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    return vertices, np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)


def random_poses(random, batch, reach=1.5):
    batch = np.atleast_1d(batch)
    return carom.pose(
        random.uniform(-reach, reach, (*batch, 3)), wxyz=random.normal(size=(*batch, 4))
    )


def assert_same_bits(found, expected, fields=SEPARATION_FIELDS):
    for field in fields:
        np.testing.assert_array_equal(getattr(found, field), getattr(expected, field), field)


def run_python(*words, **options):
    """Gives what a program prints. It must succeed."""
    command = [sys.executable, *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
