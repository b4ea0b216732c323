"""Soft solids, as Python and scene files add them and as replays show them."""

import csv
import io
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
import trimesh

import carom

FINGER = Path(__file__).parents[2] / "examples/scenes/meshes/finger.msh"
BOX = trimesh.creation.box([0.2, 0.1, 0.05])
MATERIAL = {"young_modulus": 1e5, "density": 1000}
CORNERS, ONE = np.eye(4, 3), [[0, 1, 2, 3]]


@pytest.mark.parametrize(
    "given",
    [
        (BOX,),
        (BOX.scene(),),
        (carom.Mesh(BOX),),
        (carom.Convex(BOX),),
        (BOX.vertices.astype(np.float32), BOX.faces.astype(float)),
    ],
    ids=["trimesh", "scene", "mesh", "convex", "arrays"],
)
def test_any_form_of_a_mesh_is_filled(given):
    sim = carom.Simulation()
    body = sim.add_solid(*given, **MATERIAL)
    assert sim.state(body).mass == pytest.approx(1)
    assert sim.vertices(body) == pytest.approx(
        np.asarray(getattr(given[0], "vertices", BOX.vertices))
    )
    assert sim.deformable(body).thickness == pytest.approx(0.002)


def test_a_node_that_no_tetrahedron_has_keeps_its_number():
    sim = carom.Simulation()
    sim.add(carom.HalfSpace())
    body = sim.add_solid(np.vstack([[9, 9, 9], CORNERS + [0, 0, 0.05]]), [[1, 2, 3, 4]], **MATERIAL)
    sim.advance(0.5)
    assert sim.state(body).mass == pytest.approx(1000 / 6)
    assert 0 < sim.vertices(body)[1:, 2].min() < 0.05


@pytest.mark.parametrize("form", ["path", "file", "listed", "filled"])
def test_a_scene_file_and_python_make_the_same_solid(tmp_path, form):
    read = carom.read_mesh(FINGER)
    vertices, cells = read.vertices, read.tetrahedra
    if form == "path":
        shape, given = str(FINGER), [read]
    elif form == "file":
        shape = {"type": "tetrahedra", "file": str(FINGER), "scale": [-2, 2, 2]}
        given = [vertices * [-2, 2, 2], cells]
    elif form == "listed":
        shape = {"type": "tetrahedra", "vertices": vertices.tolist(), "tetrahedra": cells.tolist()}
        given = [vertices, cells]
    else:
        shape = {"type": "mesh", "vertices": BOX.vertices.tolist(), "triangles": BOX.faces.tolist()}
        given = [BOX]
    settings = {"young_modulus": 1e5, "pinned": [0, 1, 2]}
    scene = {"step": 0.004, "bodies": [{"shape": shape, "density": 1000, "deformable": settings}]}
    (tmp_path / "scene.json").write_text(json.dumps(scene))
    loaded, made = carom.load_simulation(tmp_path / "scene.json"), carom.Simulation(step=0.004)
    made.add_solid(*given, density=1000, **settings)
    for sim in (loaded, made):
        sim.advance(0.04)
    assert made.deformable(0).thickness == pytest.approx(loaded.deformable(0).thickness)
    assert made.vertices(0) == pytest.approx(loaded.vertices(0), abs=1e-9)


@pytest.mark.parametrize("mesh", [BOX, carom.read_mesh(FINGER)], ids=["filled", "tetrahedra"])
def test_held_vertices_carry_a_solid_through_a_pickle_and_into_each_replay(mesh):
    sim, rest = carom.Simulation(), np.array(mesh.vertices)
    top = rest[:, 2] == rest[:, 2].max()
    body = sim.add_solid(mesh, name="jelly", pinned=top, **MATERIAL)
    sim.hold(body, top, rest[top] + [0, 0, 0.1], duration=0.2)
    sim.advance(0.1)
    twin = pickle.loads(pickle.dumps(sim))
    replay = sim.run(0.4, every=10)
    twin.run(0.4, every=10)
    end = sim.vertices(body)
    np.testing.assert_array_equal(twin.vertices("jelly"), end)
    assert end[top] == pytest.approx(rest[top] + [0, 0, 0.1])
    assert end == pytest.approx(rest + [0, 0, 0.1], abs=0.005)

    *_, last = csv.DictReader(io.StringIO(replay.to_bytes("csv").decode()))
    assert [float(last[axis]) for axis in "xyz"] == pytest.approx(sim.state(body).center_of_mass)
    shown = trimesh.load(io.BytesIO(replay.to_bytes("glb")), "glb").to_mesh()
    assert shown.volume == pytest.approx(carom.Mesh(mesh).volume, rel=0.05)
    assert b"jelly" in replay.to_bytes("html")

    sim.let_go(body)
    sim.advance(0.1)
    assert sim.state(body).velocity[2] == pytest.approx(-0.981, abs=0.05)


@pytest.mark.parametrize(
    ("given", "options", "error", "cause"),
    [
        ((CORNERS, [[0, 1, 2, 4]]), {}, ValueError, "index 4"),
        ((CORNERS, [[0, 1, 2, 2]]), {}, ValueError, "flat"),
        ((CORNERS, [[0, 1]]), {}, ValueError, r"\(n, 4\)"),
        ((CORNERS, []), {}, ValueError, "needs a tetrahedron"),
        ((CORNERS, [[0, 1, 2]]), {}, ValueError, "surface|closed"),
        ((CORNERS, ONE), {"poisson_ratio": 0.5}, ValueError, "poisson_ratio"),
        ((BOX,), {"young_modulus": 0}, ValueError, "young_modulus"),
        ((BOX,), {"density": None}, ValueError, "mass or a density"),
        ((CORNERS,), {}, TypeError, "tetrahedra or triangles"),
        ((FINGER,), {}, TypeError, "read_mesh"),
    ],
)
def test_bad_input_is_refused_by_its_cause(given, options, error, cause):
    sim = carom.Simulation()
    with pytest.raises(error, match=cause):
        sim.add_solid(*given, **MATERIAL | options)
    assert len(sim) == 0
