"""3MF: sound files give the right triangles, and damaged ones a refusal."""

import re
import zipfile

import pytest
from geometry import CORNERS, CUBE, matrix, placed
from writers import archive, group, mesh_object, model, use

TURNED = matrix([1, 2, 3], [0.1, 0.7, -0.5, 0.5], [1, 2, 3])
MIRROR = matrix([9, 0, 0], scale=[-1, 1, 1])
METRES = {"micron": 1e-6, "millimeter": 1e-3, "centimeter": 0.01, "inch": 0.0254, "foot": 0.3048}


@pytest.mark.parametrize("unit", [*METRES, None])
def test_units(front, unit):
    root = model(items=use(1, TURNED), attributes=f'unit="{unit}"' if unit else "")
    front.expect("a.3mf", archive(root), placed(CUBE, TURNED) * METRES.get(unit, 1e-3))


def test_components_mirrors_and_names(front):
    objects = mesh_object(attributes='name="bolt &amp; nut"') + mesh_object(2) + mesh_object(4)
    objects += group(3, use(1, MIRROR), use(2, TURNED), attributes='name="pair"')
    file = archive(model(objects, use(3, TURNED) + use(3, MIRROR)))
    by = [outer @ inner for outer in (TURNED, MIRROR) for inner in (MIRROR, TURNED)]
    front.expect("a.3mf", file, placed(CUBE, *by), ["bolt & nut", "pair"] * 2)


def production():
    """Both parts have an object 1. The other's own build does not count."""
    other = model(mesh_object(1, 2 * CORNERS) + group(2, use(1, MIRROR)), use(1) * 3)
    items = use(1) + use(2, TURNED) + use(1, path="/3d/objects/A%20b.model")
    objects = mesh_object() + group(2, use(2, path="/3D/Objects/a b.model"))
    root = model(objects, items, 'unit="meter" requiredextensions="p"')
    return archive(root, {"3D/Objects/a b.model": other})


def test_objects_in_other_parts(front):
    front.expect("a.3mf", production(), [*CUBE, *placed(2 * CUBE, TURNED @ MIRROR, matrix())])


def test_each_way_to_pack_and_to_spell_it(front):
    front.expect("a.3MF", archive(method=zipfile.ZIP_STORED), CUBE)
    front.expect("a.3mf", archive("<none/>", {"m\\x.xml": model()}, "m/x.xml"), CUBE)
    prefixed = re.sub(r"<(/?)(\w)", r"<\1c:\2", model()).replace("xmlns=", "xmlns:c=")
    front.expect("a.3mf", archive(prefixed), CUBE)
    front.expect("a.3mf", archive(model().replace('"1.0"/', '" +.1E1 "/')), CUBE)


def test_what_is_not_geometry_does_no_harm(front):
    objects = '<basematerials id="1"><base displaycolor="NaN"/></basematerials><x:object id="1"/>'
    objects += mesh_object(attributes='pid="9" thumbnail="/lost.png"', more="<x:sets/>")
    objects += mesh_object(2, more="<b:beamlattice/>")
    objects = objects.replace("<mesh>", "<metadatagroup/><x:note><mesh/></x:note><mesh>")
    parts = {"[Content_Types].xml": "<", "Metadata/a.config": b"\xff"}
    front.expect("a.3mf", archive(model(objects), parts), CUBE)


def edited(old, new):
    return archive(model().replace(old, new, 1))


BAD_FILES = {
    "empty": (b"", "empty"),
    "text": (model(), "not a ZIP"),
    "unrelated": (archive(parts={"_rels/.rels": None}), "_rels/.rels"),
    "rootless": (archive(target="/lost.model"), "lost.model"),
    "checksum": (archive(method=zipfile.ZIP_STORED).replace(b'x="1', b'x="2'), "CRC"),
    "bzip2": (archive(method=zipfile.ZIP_BZIP2), "another method than deflate"),
    "unbuilt": (archive(model(items="")), "no triangles"),
    "lost": (archive(model(items=use(1) + use(5))), "object 5 is used"),
    "part": (archive(model(items=use(1) + use(1, path="/lost.model"))), "lost.model"),
    "twice": (archive(model(mesh_object() * 2)), "two objects"),
    "cycle": (archive(model(mesh_object(2) + group(1, use(2), use(1)))), "contains itself"),
    "unit": (edited("meter", "cubit"), "cubit"),
    "index": (edited('v1="0"', 'v1="8"'), "index 8"),
    "negative": (edited('v1="0"', 'v1="-1"'), "3dmodel.model: line 11: expected a vertex index"),
    "nan": (edited('y="0.0"', 'y="NaN"'), "line 4: a vertex's y"),
    "flat": (edited('z="0.0"', ""), "a vertex's z"),
    "matrix": (edited("<item", '<item transform="1 0 0"'), "needs 12 numbers"),
    "required": (edited("unit=", 'requiredextensions="p x" unit='), "urn:example"),
    "beams": (edited("</mesh>", "<b:beamlattice/></mesh>"), "<b:beamlattice>"),
    "boolean": (archive(model('<object id="1"><x:booleanshape/></object>')), "booleanshape"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_damaged_file_is_refused_by_name(front, name):
    front.refuse("a.3mf", *BAD_FILES[name])
