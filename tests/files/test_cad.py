"""STEP and IFC, through the package's extras. Each file is written here, entity by entity."""

import itertools
import json
import math
import os
import re
import subprocess
import sys

import numpy as np
import pytest

import carom

# A block's corners are numbered by their bits: 1 for x, 2 for y and 4 for z.
SIDES = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]
METRES_PER = {"millimetre": 1e-3, "metre": 1.0, "inch": 0.0254}


def reals(values):
    return "(" + ",".join(f"{value:.15E}" for value in values) + ")"


def listed(items):
    return "(" + ",".join(items) + ")"


class Exchange:
    """An ISO 10303-21 file. Its methods take lengths in metres, and give references."""

    def __init__(self, unit):
        self.lines, self.scale = [], 1 / METRES_PER[unit]

    def add(self, entity):
        self.lines.append(f"#{len(self.lines) + 1}={entity};\n")
        return f"#{len(self.lines)}"

    def length(self, metres):
        return f"{metres * self.scale:.15E}"

    def lengths(self, metres):
        return reals(np.multiply(metres, self.scale))

    def text(self):
        return (
            "ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION((''),'2;1');\n"
            "FILE_NAME('','2000-01-01T00:00:00',(''),(''),'','','');\n"
            f"FILE_SCHEMA(('{self.schema}'));\nENDSEC;\nDATA;\n"
            f"{''.join(self.lines)}ENDSEC;\nEND-ISO-10303-21;\n"
        )


class Step(Exchange):
    schema = "AUTOMOTIVE_DESIGN"

    def __init__(self, unit="millimetre"):
        super().__init__(unit)
        prefix = "$" if unit == "metre" else ".MILLI."
        length = self.add(f"(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT({prefix},.METRE.))")
        if unit == "inch":
            inch = self.add(f"LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(25.4),{length})")
            powers = self.add("DIMENSIONAL_EXPONENTS(1.,0.,0.,0.,0.,0.,0.)")
            length = self.add(
                f"(CONVERSION_BASED_UNIT('INCH',{inch})LENGTH_UNIT()NAMED_UNIT({powers}))"
            )
        angle = self.add("(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))")
        self.context = self.add(
            "(GEOMETRIC_REPRESENTATION_CONTEXT(3)"
            f"GLOBAL_UNIT_ASSIGNED_CONTEXT(({length},{angle}))REPRESENTATION_CONTEXT('',''))"
        )
        self.application = self.add("APPLICATION_CONTEXT('')")
        self.origin = self.frame((0, 0, 0))

    def point(self, at):
        return self.add(f"CARTESIAN_POINT('',{self.lengths(at)})")

    def direction(self, along):
        return self.add(f"DIRECTION('',{reals(along / np.linalg.norm(along))})")

    def frame(self, at, z=(0, 0, 1), x=(1, 0, 0)):
        axes = f"{self.direction(z)},{self.direction(x)}"
        return self.add(f"AXIS2_PLACEMENT_3D('',{self.point(at)},{axes})")

    def solid(self, faces):
        shell = self.add(f"CLOSED_SHELL('',{listed(faces)})")
        return self.add(f"MANIFOLD_SOLID_BREP('',{shell})")

    def face(self, loop, surface):
        bound = self.add(f"FACE_BOUND('',{loop},.T.)")
        return self.add(f"ADVANCED_FACE('',({bound}),{surface},.T.)")

    def block(self, size):
        at = [np.multiply(size, bits[::-1]) for bits in itertools.product((0, 1), repeat=3)]
        vertices = [self.add(f"VERTEX_POINT('',{self.point(corner)})") for corner in at]
        edges, faces = {}, []
        for a, b in itertools.combinations(range(8), 2):
            if (a ^ b).bit_count() == 1:
                along = self.add(f"VECTOR('',{self.direction(at[b] - at[a])},1.)")
                line = self.add(f"LINE('',{self.point(at[a])},{along})")
                edges[a, b] = self.add(f"EDGE_CURVE('',{vertices[a]},{vertices[b]},{line},.T.)")
        for side in SIDES:
            uses = [
                self.add(f"ORIENTED_EDGE('',*,*,{edges[min(a, b), max(a, b)]},.{'FT'[a < b]}.)")
                for a, b in zip(side, side[1:] + side[:1], strict=True)
            ]
            p, q, r, _ = (at[corner] for corner in side)
            plane = self.add(f"PLANE('',{self.frame(p, np.cross(q - p, r - q), q - p)})")
            faces.append(self.face(self.add(f"EDGE_LOOP('',{listed(uses)})"), plane))
        return self.solid(faces)

    def ball(self, radius):
        pole = self.add(f"VERTEX_POINT('',{self.point((0, 0, -radius))})")
        surface = self.add(f"SPHERICAL_SURFACE('',{self.origin},{self.length(radius)})")
        return self.solid([self.face(self.add(f"VERTEX_LOOP('',{pole})"), surface)])

    def product(self, name, *items):
        """Gives its definition and its shape."""
        field = self.add(f"PRODUCT_CONTEXT('',{self.application},'')")
        product = self.add(f"PRODUCT('{name}','{name}','',({field}))")
        version = self.add(f"PRODUCT_DEFINITION_FORMATION('','',{product})")
        stage = self.add(f"PRODUCT_DEFINITION_CONTEXT('part definition',{self.application},'')")
        definition = self.add(f"PRODUCT_DEFINITION('','',{version},{stage})")
        shape = self.add(f"SHAPE_REPRESENTATION('',{listed([self.origin, *items])},{self.context})")
        form = self.add(f"PRODUCT_DEFINITION_SHAPE('','',{definition})")
        self.add(f"SHAPE_DEFINITION_REPRESENTATION({form},{shape})")
        return definition, shape

    def assembly(self, name, *instances):
        """An instance is a name, a product and a position."""
        frames = [self.frame(at) for _, _, at in instances]
        whole = self.product(name, *frames)
        for (own, part, _), frame in zip(instances, frames, strict=True):
            use = self.add(f"NEXT_ASSEMBLY_USAGE_OCCURRENCE('','{own}','',{whole[0]},{part[0]},$)")
            form = self.add(f"PRODUCT_DEFINITION_SHAPE('','',{use})")
            move = self.add(f"ITEM_DEFINED_TRANSFORMATION('','',{self.origin},{frame})")
            link = self.add(
                f"(REPRESENTATION_RELATIONSHIP('','',{part[1]},{whole[1]})"
                f"REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION({move})"
                "SHAPE_REPRESENTATION_RELATIONSHIP())"
            )
            self.add(f"CONTEXT_DEPENDENT_SHAPE_REPRESENTATION({link},{form})")
        return whole


class Ifc(Exchange):
    schema = "IFC4"

    def __init__(self, unit="millimetre"):
        super().__init__(unit)
        prefix = ".MILLI." if unit == "millimetre" else "$"
        length = self.add(f"IFCSIUNIT(*,.LENGTHUNIT.,{prefix},.METRE.)")
        if unit == "inch":
            inch = self.add(f"IFCMEASUREWITHUNIT(IFCLENGTHMEASURE(0.0254),{length})")
            powers = self.add("IFCDIMENSIONALEXPONENTS(1,0,0,0,0,0,0)")
            length = self.add(f"IFCCONVERSIONBASEDUNIT({powers},.LENGTHUNIT.,'INCH',{inch})")
        self.origin = self.frame((0, 0, 0))
        self.context = self.add(f"IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,$,{self.origin},$)")
        units = self.add(f"IFCUNITASSIGNMENT(({length}))")
        self.add(f"IFCPROJECT({self.guid()},$,'project',$,$,$,$,({self.context}),{units})")

    def guid(self):
        return f"'{len(self.lines):022}'"

    def point(self, at):
        return self.add(f"IFCCARTESIANPOINT({self.lengths(at)})")

    def frame(self, at, x=(1, 0, 0)):
        z, x = (self.add(f"IFCDIRECTION({reals(axis)})") for axis in ((0, 0, 1), x))
        return self.add(f"IFCAXIS2PLACEMENT3D({self.point(at)},{z},{x})")

    def place(self, at, within="$", x=(1, 0, 0)):
        return self.add(f"IFCLOCALPLACEMENT({within},{self.frame(at, x)})")

    def extrusion(self, profile, height, at=(0, 0, 0)):
        up = self.add("IFCDIRECTION((0.,0.,1.))")
        return self.add(
            f"IFCEXTRUDEDAREASOLID({profile},{self.frame(at)},{up},{self.length(height)})"
        )

    def block(self, size, at=(0, 0, 0)):
        middle = self.add(f"IFCAXIS2PLACEMENT2D({self.point(np.divide(size[:2], 2))},$)")
        sides = ",".join(map(self.length, size[:2]))
        profile = self.add(f"IFCRECTANGLEPROFILEDEF(.AREA.,$,{middle},{sides})")
        return self.extrusion(profile, size[2], at)

    def shape(self, *items, role="Body", kind="SweptSolid", context=None):
        within = context or self.context
        return self.add(f"IFCSHAPEREPRESENTATION({within},'{role}','{kind}',{listed(items)})")

    def instance(self, source):
        move = self.add(f"IFCCARTESIANTRANSFORMATIONOPERATOR3D($,$,{self.point((0, 0, 0))},$,$)")
        return self.shape(self.add(f"IFCMAPPEDITEM({source},{move})"), kind="MappedRepresentation")

    def product(self, name, *shapes, place=None, kind="IFCWALL", rest="$,$"):
        form = self.add(f"IFCPRODUCTDEFINITIONSHAPE($,$,{listed(shapes)})")
        place = place or self.place((0, 0, 0))
        return self.add(f"{kind}({self.guid()},$,'{name}',$,$,{place},{form},{rest})")

    def opening(self, wall, item):
        hole = self.product("hole", self.shape(item), kind="IFCOPENINGELEMENT")
        self.add(f"IFCRELVOIDSELEMENT({self.guid()},$,$,$,{wall},{hole})")


# Both hold a plate and two pegs, of which the second is sunk 0.05 into the plate.
PEGS = {"peg": (0.5, 0.5, 0.3), "D\\X2\\00FC\\X0\\bel ''2''": (1.5, 0.5, 0.15)}
BOUNDS = {
    "plate": [(0, 0, 0), (2, 1, 0.2)],
    "peg": [(0.5, 0.5, 0.3), (0.6, 0.7, 0.7)],
    "Dübel '2'": [(1.5, 0.5, 0.15), (1.6, 0.7, 0.55)],
}


def step_sample(unit="millimetre"):
    file = Step(unit)
    plate = file.product("plate", file.block((2, 1, 0.2)))
    peg = file.product("any peg", file.block((0.1, 0.2, 0.4)))
    lowered = [(name, peg, np.subtract(at, (0, 0, 1))) for name, at in PEGS.items()]
    pegs = file.assembly("pegs", *lowered)
    file.assembly("top", ("", plate, (0, 0, 0)), ("", pegs, (0, 0, 1)))
    return file


def ifc_sample(unit="millimetre"):
    file = Ifc(unit)
    file.product("plate", file.shape(file.block((2, 1, 0.2))))
    peg = file.add(f"IFCREPRESENTATIONMAP({file.origin},{file.shape(file.block((0.1, 0.2, 0.4)))})")
    storey = file.place((0, 0, 1))
    for name, at in PEGS.items():
        file.product(name, file.instance(peg), place=file.place(np.subtract(at, (0, 0, 1)), storey))
    return file


SAMPLES = {"step": step_sample, "ifc": ifc_sample}
either_format = pytest.mark.parametrize("kind", SAMPLES)


def read(kind, text, encoding="utf-8"):
    return carom.read_mesh(f"model.{kind}", data=text.encode(encoding))


def assert_parts(mesh, expected, tolerance=1e-6):
    """STEP's vertices are floats, and no coordinate here is over 2."""
    assert mesh.part_names == list(expected)
    for index, bounds in enumerate(expected.values()):
        corners = mesh.vertices[mesh.triangles[mesh.triangle_parts == index]].reshape(-1, 3)
        found = corners.min(axis=0), corners.max(axis=0)
        np.testing.assert_allclose(found, bounds, rtol=0, atol=tolerance)


def volume(mesh):
    return np.linalg.det(mesh.vertices[mesh.triangles]).sum() / 6


def run(*words, **options):
    return subprocess.run(words, capture_output=True, text=True, check=False, **options)


def without(text, entity, which=-1):
    line = re.findall(rf"^#\d+={entity}\(.*\n", text, re.MULTILINE)[which]
    return text.replace(line, "")


@either_format
@pytest.mark.parametrize("unit", METRES_PER)
def test_parts_have_their_names_and_places_in_metres(kind, unit):
    mesh = read(kind, SAMPLES[kind](unit).text())
    assert_parts(mesh, BOUNDS)
    assert volume(mesh) == pytest.approx(0.416)


@either_format
def test_instances_share_a_shape(kind, tmp_path):
    path = tmp_path / f"model.{kind.upper()}"
    path.write_text(SAMPLES[kind]().text())
    scene = carom.load_scene(path, parts=True)
    plate, first, second = (scene[body].shape for body in scene)
    assert first is second is not plate


@either_format
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_and_windows_lines_change_nothing(kind, encoding):
    text = SAMPLES[kind]().text().replace("\\X2\\00FC\\X0\\", "ü").replace("\n", "\r\n")
    assert_parts(read(kind, "\ufeff" + text, encoding), BOUNDS)


@either_format
def test_a_name_in_latin_1_is_read(kind):
    text = SAMPLES[kind]().text().replace("\\X2\\00FC\\X0\\", "ü")
    assert_parts(read(kind, text, "latin-1"), BOUNDS)


@either_format
def test_comments_and_strings_are_not_taken_for_entities(kind):
    text = SAMPLES[kind]().text().replace("DATA;", "DATA;/* it's #9=ADVANCED_FACE(#9999); */")
    text = text.replace("'plate'", "'#9999;/*'")
    assert read(kind, text).part_names[0] == "#9999;/*"


@either_format
@pytest.mark.parametrize(
    ("keep", "cause"),
    [(slice(0), "empty"), (slice(900), "cut short"), (slice(900, None), "does not start")],
)
def test_part_of_a_file_is_refused(kind, keep, cause):
    with pytest.raises(ValueError, match=f"model.{kind}: .*{cause}"):
        read(kind, SAMPLES[kind]().text()[keep])


@pytest.mark.parametrize(("kind", "other"), [("step", "ifc"), ("ifc", "step")])
def test_the_other_format_is_refused(kind, other):
    with pytest.raises(ValueError, match=f"model.{kind}: "):
        read(kind, SAMPLES[other]().text())


@pytest.mark.parametrize(
    ("kind", "entity"),
    [
        ("step", "ADVANCED_FACE"),
        ("step", "CARTESIAN_POINT"),
        ("step", "MANIFOLD_SOLID_BREP"),
        ("step", "NEXT_ASSEMBLY_USAGE_OCCURRENCE"),
        ("ifc", "IFCCARTESIANPOINT"),
        ("ifc", "IFCLOCALPLACEMENT"),
        ("ifc", "IFCPRODUCTDEFINITIONSHAPE"),
        ("ifc", "IFCSIUNIT"),
    ],
)
def test_lost_geometry_is_named(kind, entity):
    with pytest.raises(ValueError, match=rf"model.{kind}: \w+ #\d+ refers to #\d+, which is not"):
        read(kind, without(SAMPLES[kind]().text(), entity))


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("step", "=PLANE(", "=PLAIN("),
        ("step", "=MANIFOLD_SOLID_BREP(", "=MANIFOLD_SOLID("),
        ("step", "=CLOSED_SHELL('',", "=CLOSED_SHELL("),
        ("step", "(0.000000000000000E+00,0.000000000000000E+00,1.0", "(0.0,@@@,1.0"),
        ("ifc", "=IFCWALL(", "=IFCWAIL("),
        ("ifc", "=IFCEXTRUDEDAREASOLID(", "=IFCEXTRUDEDAREA("),
        ("ifc", "=IFCRECTANGLEPROFILEDEF(.AREA.,$,", "=IFCRECTANGLEPROFILEDEF("),
        ("ifc", "(1.500000000000000E+03,", "(1.5@@@E+03,"),
    ],
)
def test_garbled_geometry_is_refused(kind, old, new):
    before, found, after = SAMPLES[kind]().text().rpartition(old)
    assert found
    with pytest.raises(ValueError, match=f"model.{kind}: "):
        read(kind, before + new + after)


@pytest.mark.filterwarnings("error")
def test_what_is_not_geometry_cannot_fail_a_step_file():
    file = step_sample()
    file.add("STYLED_ITEM('',(#9999),#9998)")
    file.add("COLOUR_RGB('',1.,'red')")
    file.add("PRODUCT_RELATED_PRODUCT_CATEGORY('',$,(#9997))")
    file.add("APPLICATION_PROTOCOL_DEFINITION('','',2000,#9996)")
    file.add("A_VENDORS_NOTE('',#9995)")
    file.add("PERSON('',@@@")
    assert_parts(read("step", file.text()), BOUNDS)


@pytest.mark.filterwarnings("error")
def test_what_is_not_geometry_cannot_fail_an_ifc_file():
    file = ifc_sample()
    solid = re.search(r"(#\d+)=IFCEXTRUDEDAREASOLID", file.text())[1]
    file.add(f"IFCSTYLEDITEM({solid},(#9999),$)")
    file.add("IFCCOLOURRGB($,1.,'red')")
    file.add(f"IFCRELASSOCIATESMATERIAL({file.guid()},$,$,$,(#{len(file.lines) - 2}),#9998)")
    file.add(f"IFCRELDEFINESBYTYPE({file.guid()},$,$,$,(#9997),#9996)")
    file.add("IFCAVENDORSNOTE('',#9995)")
    file.add("IFCPERSON('',1.5@@@")
    text = file.text().replace(",$,'plate'", ",#9994,'plate'")  # Its owner's history.
    assert_parts(read("ifc", text), BOUNDS)


@pytest.mark.parametrize("radius", [1e-3, 0.1, 10])
def test_a_curved_step_face_is_as_fine_at_any_size(radius):
    file = Step()
    file.product("ball", file.ball(radius))
    mesh = read("step", file.text())
    assert len(mesh.triangles) < 50_000
    assert 0.99 < volume(mesh) / (4 / 3 * math.pi * radius**3) <= 1


def test_a_rare_face_that_gives_no_triangles_is_a_warning():
    file = Step()
    file.product("blocks", *(file.block((1, 1, 1)) for _ in range(10)))
    with pytest.warns(UserWarning, match="1 of its 60 faces gave no triangles"):
        read("step", file.text().replace("=PLANE(", "=PLAIN(", 1))


def test_a_step_file_with_no_surface_is_refused():
    file = Step()
    file.product("nothing")
    with pytest.raises(ValueError, match=r"model.step: .* no (shape|triangles)"):
        read("step", file.text())


def test_a_georeferenced_building_keeps_its_millimetres():
    file, far = Ifc(), np.array([512_345.678, 5_412_345.678, 300])
    site = file.place(far, x=(0, 1, 0))
    file.product("placed", file.shape(file.block((2, 1, 0.003))), place=file.place((1, 0, 0), site))
    file.product("drawn", file.shape(file.block((2, 1, 0.003), far)))
    system = file.add("IFCPROJECTEDCRS('EPSG:25832',$,$,$,$,$,$)")
    file.add(f"IFCMAPCONVERSION({file.context},{system},1000.,2000.,0.,$,$,$)")
    expected = {
        "placed": np.add(far, [(-1, 1, 0), (0, 3, 0.003)]),
        "drawn": np.add(far, [(0, 0, 0), (2, 1, 0.003)]),
    }
    assert_parts(read("ifc", file.text()), expected, tolerance=1e-8)


def test_openings_are_cut_and_neither_they_nor_spaces_are_parts():
    file = Ifc()
    wall = file.product("wall", file.shape(file.block((4, 0.2, 3))))
    file.opening(wall, file.block((1, 1, 2), (1, -0.4, 0.5)))
    file.product("room", file.shape(file.block((4, 4, 3))), kind="IFCSPACE", rest="$,$,$,$")
    mesh = read("ifc", file.text())
    assert mesh.part_names == ["wall"]
    assert volume(mesh) == pytest.approx(0.2 * (12 - 2))


@pytest.mark.filterwarnings("error")
def test_a_body_with_no_surface_is_not_a_loss():
    file = ifc_sample()
    line = file.add(f"IFCPOLYLINE(({file.point((0, 0, 0))},{file.point((1, 1, 1))}))")
    file.product("wire", file.shape(line, kind="Curve3D"))
    assert_parts(read("ifc", file.text()), BOUNDS)


@pytest.mark.parametrize("role", ["Clearance", "Box", "Axis"])
def test_only_the_body_of_a_product_counts(role):
    file = Ifc()
    for name, order in (("first", 1), ("last", -1)):
        shapes = file.shape(file.block((1, 1, 1))), file.shape(file.block((2, 2, 2)), role=role)
        file.product(name, *shapes[::order])
    unit = [(0, 0, 0), (1, 1, 1)]
    assert_parts(read("ifc", file.text()), {"first": unit, "last": unit})


def test_every_body_counts_whatever_its_context():
    file = Ifc()
    body, other = (
        file.add(f"IFCGEOMETRICREPRESENTATIONSUBCONTEXT({words},*,*,*,*,{file.context},$,{view},$)")
        for words, view in (("'Body','Model'", ".MODEL_VIEW."), ("$,'Design'", ".NOTDEFINED."))
    )
    low, high = file.block((1, 1, 1)), file.block((1, 1, 1), (0, 0, 2))
    file.product("two", file.shape(low, context=body), file.shape(high, context=body))
    file.product("plain", file.shape(low))
    file.product("other", file.shape(high, context=other))
    expected = {"two": (0, 3), "plain": (0, 1), "other": (2, 3)}
    bounds = {name: [(0, 0, bottom), (1, 1, top)] for name, (bottom, top) in expected.items()}
    assert_parts(read("ifc", file.text()), bounds)


def test_a_product_with_no_name_goes_by_its_class_and_id():
    text = ifc_sample().text().replace("'plate'", "$")
    assert re.fullmatch(r"IfcWall \d{22}", read("ifc", text).part_names[0])


@pytest.mark.parametrize("flaw", ["alone", "beside a sound item", "in an opening"])
def test_an_ifc_item_that_cannot_be_built_is_named(flaw):
    file = ifc_sample()
    sound, broken = file.block((1, 1, 1)), file.extrusion(file.point((0, 0)), 1)
    items = {"alone": [broken], "beside a sound item": [sound, broken]}.get(flaw, [sound])
    wall = file.product("odd", file.shape(*items))
    if flaw == "in an opening":
        file.opening(wall, broken)
    with pytest.raises(ValueError, match=r'model.ifc: .*IfcWall #\d+, "odd"'):
        read("ifc", file.text())


@either_format
def test_the_program_prints_only_its_own_answer(kind, tmp_path):
    file, path = SAMPLES[kind](), tmp_path / f"model.{kind}"
    file.add("A_VENDORS_NOTE('',#9999)")  # The kernels remark on this.
    path.write_text(file.text())
    done = run(sys.executable, "-m", "carom", "check", path, "--parts", "--json")
    assert (done.returncode, done.stderr) == (1, "")
    (pair,) = json.loads(done.stdout)["pairs"]
    assert pair["distance"] == pytest.approx(-0.05, abs=1e-6)

    path.write_text(without(file.text(), r"\w*CARTESIAN_?POINT"))
    done = run(sys.executable, "-m", "carom", "check", path, "--parts")
    assert (done.returncode, done.stdout) == (2, "")
    assert re.fullmatch(rf"carom: .*model.{kind}: .*\n", done.stderr)


@either_format
def test_without_the_extra_the_error_says_what_to_install(kind, tmp_path, monkeypatch):
    path, advice = tmp_path / f"model.{kind}", f"pip install 'carom[{kind}]'"
    path.write_text(SAMPLES[kind]().text())
    for kernel in ("cascadio", "ifcopenshell"):
        monkeypatch.setitem(sys.modules, kernel, None)
    with pytest.raises(ValueError, match=f"model.{kind}: .*{re.escape(advice)}"):
        carom.read_mesh(path)
    done = run(os.environ["CAROM_PROGRAM"], "info", path)
    assert done.returncode == 2
    assert advice in done.stderr
