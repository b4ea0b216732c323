"""A mesh that a file places many times is built once, and stands where its copies would."""

import numpy as np
import pytest
import trimesh
from geometry import matrix, placed
from writers import INSTANCE, Gltf, archive, collada, faces_of, geometry, mesh_object, model, words
from writers import use as item

INCH = 0.0254


def egg(subdivisions):
    """It has no plane of symmetry, so a wrong mirror shows."""
    ball = trimesh.creation.icosphere(subdivisions)
    x, y, z = ball.vertices.T
    points = ball.vertices * (1 + 0.2 * x * y + 0.1 * z + 0.1 * x)[:, None] + [0.3, 0.2, 0.1]
    return points.astype("f4").astype(float), ball.faces


def places(random, count):
    """Rounded to floats. Every third is mirrored."""
    cells = 4 * np.indices((11, 11, 11)).reshape(3, -1).T[:count]
    made = [
        matrix(cell, random.normal(size=4), [1, 1 if i % 3 else -1, 1])
        for i, cell in enumerate(cells)
    ]
    return np.array(made, "f4").astype(float)


def assembly(kind, vertices, faces, matrices):
    """In inches."""
    if kind == "gltf":
        nodes = [{"mesh": 0, "matrix": by.T.ravel().tolist()} for by in matrices]
        top = {"scale": [INCH] * 3, "children": list(range(len(nodes)))}
        return Gltf([*nodes, top], [len(nodes)], vertices, faces)
    if kind == "dae":
        nodes = "".join(f"<node><matrix>{words(by)}</matrix>{INSTANCE}</node>" for by in matrices)
        triangles = faces_of("triangles", len(faces), f"<p>{words(faces)}</p>")
        return collada(nodes, geometry("g", vertices, triangles), unit=INCH)
    items = "".join(item(1, by) for by in matrices)
    return archive(model(mesh_object(1, vertices, faces), items, 'unit="inch"'))


def obj(*parts):
    return "".join(
        f"o part{i}\n"
        + "".join(f"v {words(a)}\nv {words(b)}\nv {words(c)}\nf -3 -2 -1\n" for a, b, c in part)
        for i, part in enumerate(parts)
    )


# The last row of a float matrix is exact, and the rest is off by up to 6e-8 of the egg's size.
SLACK = 1e-6 * INCH


@pytest.mark.parametrize("kind", ["gltf", "dae", "3mf"])
def test_parts_are_as_far_apart_as_their_copies(front, random, kind):
    vertices, faces = egg(1)
    matrices = places(random, 8)
    shared = front.write(f"a.{kind}", assembly(kind, vertices, faces, matrices))
    flat = front.write("a.obj", obj(*(INCH * placed(vertices[faces], by) for by in matrices)))
    found, expected = (
        sorted(
            p["distance"] for p in front.json("check", path, "--parts", "--clearance", 9)["pairs"]
        )
        for path in (shared, flat)
    )
    assert len(found) == 28
    assert found == pytest.approx(expected, abs=SLACK)


@pytest.mark.parametrize("kind", ["gltf", "dae", "3mf"])
@pytest.mark.parametrize("flags", [[], ["--parts"]])
def test_copies_that_would_not_fit_are_shared(front, random, kind, flags):
    """The copies would have 24 million triangles, which is past both the limit and the cap."""
    vertices, faces = egg(5)
    matrices = places(random, 1200)
    shared = front.write(f"a.{kind}", assembly(kind, vertices, faces, matrices))
    for index in (0, 1):
        # A point just off a corner of one egg is nearer to that than any two eggs are.
        own = INCH * placed(vertices[faces], matrices[index])
        corners = own.reshape(-1, 3)
        point = corners[corners[:, 0].argmin()] - [0.01 * INCH, 0, 0]
        body = {"name": "probe", "shape": {"type": "sphere", "radius": 0.001 * INCH}}
        probe = front.write("probe.json", {"bodies": [body | {"position": point.tolist()}]})
        found = front.json("distance", shared, probe, *flags, capped=True)
        assert found["distance"] == pytest.approx(0.009 * INCH, abs=SLACK)
