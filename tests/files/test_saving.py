"""Files as editors and exporters save them, and as a failed copy leaves them."""

import json
import math
import os
import struct
from pathlib import Path

import numpy as np
import pytest
from geometry import CORNERS, CUBE, FACES, QUADS
from writers import INSTANCE, Gltf, archive, collada, mesh_object, model, words

NAME = "pièce"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_as_editors_save_it(front, encoding, line_end):
    def saved(text):
        return f"\n{text}\n\n".replace("\n", line_end).encode(encoding)

    text = json.dumps(Gltf([{"name": NAME, "mesh": 0}]), indent="\t", ensure_ascii=False)
    front.expect("a.gltf", saved(text), CUBE, [NAME])
    text = collada(f'<node name="{NAME}">{INSTANCE}</node>').replace("0 ", "0\n\t")
    front.expect("a.dae", saved(text), CUBE, [NAME])
    text = model(mesh_object(attributes=f'name="{NAME}"'))
    front.expect("a.3mf", archive(saved(text)), CUBE, [NAME])


@pytest.mark.parametrize(
    ("encoding", "name"), [("ISO-8859-1", NAME), ("windows-1252", "5 €"), ("Shift_JIS", "部品")]
)
def test_xml_in_the_encoding_that_it_declares(front, encoding, name):
    if os.environ.get("CAROM_EMULATOR"):
        pytest.skip("the emulated C library has no converters")
    text = collada(f'<node name="{name}">{INSTANCE}</node>')
    text = text.replace("?>", f" encoding='{encoding}'?>")
    front.expect("a.dae", text.encode(encoding), CUBE, [name])


def test_xml_with_entities_comments_and_cdata(front):
    text = collada().replace("?>", '?><!DOCTYPE COLLADA [<!ENTITY one "1.0">]>')
    text = text.replace(" 1.0 ", " &one; ").replace(" 0.0 ", " <![CDATA[0.]]><!-- 7 -->0 ")
    front.expect("a.dae", text, CUBE)


def binary_off(keyword="OFF", extras=0, colours=0):
    rows = np.c_[CORNERS, np.full((8, extras), math.nan)].astype(">f4").tobytes()
    tint = struct.pack(f">i{colours}f", colours, *[math.nan] * colours)
    faces = b"".join(struct.pack(">5i", 4, *quad) + tint for quad in QUADS)
    return f"{keyword} BINARY\n".encode() + struct.pack(">3i", 8, 6, 12) + rows + faces


@pytest.mark.parametrize("form", [("OFF", 0, 0), ("COFF", 4, 3), ("STCNOFF", 9, 1)])
def test_binary_off(front, form):
    front.expect("a.off", binary_off(*form), CUBE)


@pytest.mark.parametrize("colour", ["nan", "-nan", "NaN", "inf", "-1.#IND00", "-nan(ind)"])
def test_colours_that_are_no_numbers(front, colour):
    rows = [f"{words(corner)} {colour} {colour} {colour}\n" for corner in CORNERS]
    faces = "".join(f"3 {words(face)}\n" for face in FACES)
    obj = "".join(["v " + row for row in rows] + [f"f {words(face + 1)}\n" for face in FACES])
    properties = "".join(f"property float {p}\n" for p in ["x", "y", "z", "red", "green", "blue"])
    header = f"ply\nformat ascii 1.0\nelement vertex 8\n{properties}element face 12\n"
    header += "property list uchar int vertex_indices\nend_header\n"
    front.expect("a.obj", obj, CUBE)
    front.expect("a.off", "COFF\n8 12 0\n" + "".join(rows) + faces, CUBE)
    front.expect("a.ply", header + "".join(rows) + faces, CUBE)


WHOLE = {
    "a.gltf": json.dumps(Gltf()).encode(),
    "a.glb": Gltf().glb(),
    "a.dae": collada().encode(),
    "wide.dae": collada().encode("utf-16-be"),
    "a.3mf": archive(),
    "a.off": binary_off(),
}


@pytest.mark.parametrize("name", WHOLE)
def test_a_file_that_is_cut_short_is_refused(front, name):
    size = len(WHOLE[name])
    for length in [*range(24), *range(24, size, 13), *range(size - 24, size)]:
        front.refuse(name, WHOLE[name][:length])


def test_a_part_that_is_cut_short_is_refused(front):
    for length in range(1, len(model()), 29):
        front.refuse("a.3mf", archive(model()[:length]), "3dmodel.model")


def real_files():
    if not os.environ.get("CAROM_TEST_DATA"):
        return []
    folder = Path(os.environ["CAROM_TEST_DATA"]).resolve() / "formats"
    return [
        pytest.param(folder / name, facts, id=name)
        for name, facts in json.loads((folder / "expected.json").read_text())["files"].items()
        if name.startswith(("gltf/", "collada/"))
    ]


@pytest.mark.parametrize(("path", "facts"), real_files())
def test_files_from_real_exporters(front, path, facts):
    found = front.read(path)
    assert found["triangles"] == facts["triangles"]
    assert found["area"] == pytest.approx(facts["area"], rel=1e-5)
    slack = 1e-5 * np.abs(facts["bounds"]).max()
    np.testing.assert_allclose(found["bounds"], facts["bounds"], rtol=0, atol=slack)
