"""Cubes, in each of the forms that the tests need."""

import itertools
import math

QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
TRIANGLES = [triangle for a, b, c, d in QUADS for triangle in [(a, b, c), (a, c, d)]]


def corners(at=(0, 0, 0), size=1):
    """`at` is the lowest corner."""
    return list(itertools.product(*[(low, low + size) for low in at]))


def mesh(at=(0, 0, 0), size=1, **keys):
    return {"type": "mesh", "vertices": corners(at, size), "triangles": TRIANGLES, **keys}


def compound(*shapes, step=0):
    """Each part is `step` farther along x than the one before."""
    parts = [{"shape": shape, "position": [i * step, 0, 0]} for i, shape in enumerate(shapes)]
    return {"type": "compound", "parts": parts}


def body(name, x=0, **keys):
    return {"name": name, "shape": mesh(), "position": [x, 0, 0], **keys}


def obj(at=(0, 0, 0), size=1, name=None):
    """Its indices are relative, so several may be joined into one file."""
    lines = [f"o {name}"] if name else []
    lines += [f"v {x!r} {y!r} {z!r}" for x, y, z in corners(at, size)]
    lines += [f"f {a - 8} {b - 8} {c - 8}" for a, b, c in TRIANGLES]
    return "\n".join(lines) + "\n"


def open_obj():
    """A unit cube with one side missing, which is too much to cap unasked."""
    return "".join(obj().splitlines(keepends=True)[:-2])


def signed_distance(point):
    """From the unit cube."""
    beyond = [abs(coordinate - 0.5) - 0.5 for coordinate in point]
    return math.hypot(*(max(each, 0) for each in beyond)) + min(max(beyond), 0)
