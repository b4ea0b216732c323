"""Soft solids in the program."""

from pathlib import Path

import numpy as np
import pytest

SCENES = Path(__file__).resolve().parents[2] / "examples/scenes"
FINGER = {"type": "tetrahedra", "file": str(SCENES / "meshes/finger.msh")}
BLOCK = {"type": "mesh", "file": str(SCENES / "meshes/block.obj"), "scale": 0.1}


def test_soft_fingers_lift_the_roller(carom):
    run = carom.json("simulate", SCENES / "soft_fingers.json")
    bodies = {body["name"]: body for body in run["bodies"]}
    # It starts at 0.022, and the jaws rise by 0.05.
    assert bodies["roller"]["position"] == pytest.approx([0, 0, 0.072], abs=0.002)
    assert np.linalg.norm(bodies["roller"]["velocity"]) < 1e-3
    for name, side in (("left finger", -1), ("right finger", 1)):
        outwards = side * np.array(bodies[name]["vertices"])[:, 0]
        assert outwards[:12].min() == pytest.approx(0.004)
        assert outwards[-12:].min() > 0.02  # The roller has bent the tip back.


@pytest.mark.parametrize(("shape", "count"), [(FINGER, 132), (BLOCK, 8)], ids=["given", "filled"])
def test_numbered_meshes_hold_every_given_vertex(carom, shape, count):
    scene = carom.scene({"shape": shape, "mass": 1, "deformable": {"young_modulus": 1e5}})
    outputs = [word for name in ("%d.obj", "a.html", "a.glb", "a.csv") for word in ("-o", name)]
    (body,) = carom.json("simulate", scene, "--duration", 0.05, *outputs)["bodies"]
    last = max(carom.folder.glob("*.obj"), key=lambda path: int(path.stem))
    rows = [line.split()[1:] for line in last.read_text().splitlines() if line.startswith("v ")]
    assert len(rows) == count
    assert np.array(rows, float) == pytest.approx(np.array(body["vertices"]))


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        ({"type": "tetrahedra"}, 'either "file", or'),
        (FINGER | {"vertices": []}, 'either "file", or'),
        (BLOCK | {"type": "tetrahedra"}, "Gmsh"),
        (FINGER | {"file": "absent.msh"}, "absent.msh"),
        (FINGER, "young_modulus"),
    ],
)
def test_mistakes_are_named(carom, shape, cause):
    assert cause in carom.error(
        "simulate", carom.scene({"shape": shape, "mass": 1, "deformable": {}})
    )
