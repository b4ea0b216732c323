"""The GPU against continuous collisions whose truth was computed symbolically."""

import gzip

import numpy as np
import pytest

import carom

FIRST_IMPACTS = {
    "cloth-ball": 7.492069186824336e-06,
    "cloth-funnel": 0.04523222037614761,
    "armadillo-rollers": 3.9858192989688544e-05,
    "rod-twist": 5.88845763174836e-05,
}


def rows_of(path):
    with gzip.open(path, "rt") as lines:
        return [line.split() for line in lines]


@pytest.mark.parametrize("kind", ["vf", "ee"])
def test_no_degenerate_query_is_missed(data, kind):
    rows = [
        row for path in (data / "ccd/queries").glob(f"*.{kind}.txt.gz") for row in rows_of(path)
    ]
    points = np.array([[float.fromhex(word) for word in row[:24]] for row in rows]).reshape(
        -1, 8, 3
    )
    truth = np.array([row[24] == "1" for row in rows])
    ask = carom.vertex_face_impact if kind == "vf" else carom.edge_edge_impact
    expected = ask(points)
    carom.set_device("cuda")
    times = ask(points)
    assert truth.any()
    assert (times[truth] <= 1).all()
    assert (times == expected).all()


def features(kind, vertices):
    split = 1 if kind == "vf" else 2
    return frozenset((frozenset(vertices[:split]), frozenset(vertices[split:])))


@pytest.mark.parametrize("scene", FIRST_IMPACTS)
def test_no_impact_of_a_step_is_missed(data, scene):
    frames = [carom.read_mesh(data / f"ccd/frames/{scene}.t{end}.ply") for end in (0, 1)]
    surface, step = carom.Surface(frames[0].triangles), [frame.vertices for frame in frames]
    expected = surface.impacts(*step)
    carom.set_device("cuda")
    impacts = surface.impacts(*step)
    found = {
        features("vf" if count == 1 else "ee", vertices)
        for count, vertices in zip(impacts.count_a.tolist(), impacts.vertices.tolist(), strict=True)
    }
    truth = {
        features(kind, [int(word) for word in row[:4]])
        for kind in ("vf", "ee")
        for row in rows_of(data / f"ccd/frames/{scene}.{kind}.pairs.gz")
        if row[4] == "1"
    }
    assert truth
    assert truth <= found
    assert np.array_equal(impacts.vertices, expected.vertices)
    assert np.array_equal(impacts.time, expected.time)
    assert FIRST_IMPACTS[scene] - 1e-9 < surface.first_impact(*step) <= FIRST_IMPACTS[scene]
