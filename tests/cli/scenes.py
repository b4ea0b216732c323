"""Bodies for the tests of simulate."""

FLOOR = {"name": "floor", "shape": {"type": "halfspace"}}
WEIGHTLESS = [0, 0, 0]


def ball(name="ball", at=(0, 0, 1), radius=0.1, **keys):
    shape = {"type": "sphere", "radius": radius}
    return {"name": name, "shape": shape, "position": at, "mass": 1, **keys}


def box(name, at, size=(1, 1, 1), **keys):
    return {"name": name, "shape": {"type": "box", "size": size}, "position": at, **keys}


def grid(side=4):
    """A level square of 0.3, about the origin. Its first `side` vertices have the least x."""
    steps = [0.3 * i / (side - 1) - 0.15 for i in range(side)]
    cells = [i * side + j for i in range(side - 1) for j in range(side - 1)]
    return {
        "type": "mesh",
        "vertices": [[x, y, 0] for x in steps for y in steps],
        "triangles": [
            row for a in cells for row in ([a, a + side, a + side + 1], [a, a + side + 1, a + 1])
        ],
    }


def cloth(name="cloth", at=(0, 0, 1), deformable=(), **keys):
    settings = {"thickness": 0.002, **dict(deformable)}
    body = {"name": name, "shape": grid(), "position": at, "mass": 0.1, "deformable": settings}
    return body | keys
