"""COLLADA: sound files give the right triangles, and damaged ones a refusal."""

import itertools
import math

import numpy as np
import pytest
from geometry import CORNERS, CUBE, FACES, QUADS, area_vectors, matrix, moved, placed
from scipy.spatial import ConvexHull
from writers import INSTANCE, collada, faces_of, geometry, inputs, names, source, words

FAR = 4500000.237
TURN = [0.1, 0.7, -0.5, 0.5]
SHEAR = np.array([[1, 0, 0, 0], [math.tan(math.pi / 6), 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])


def node(content, attributes=""):
    return f"<node {attributes}>{content}</node>"


def transformed(steps, **keys):
    return collada(node(steps + INSTANCE), **keys)


@pytest.mark.parametrize(
    ("steps", "by"),
    [
        ("<rotate>0 0 2 90</rotate>", matrix(turn=[0, 0, 1, 1])),
        ("<rotate>1 1 0 90</rotate>", matrix(turn=[1, 1, 0, math.sqrt(2)])),
        ("<rotate>0 0 0 0</rotate><translate>1,5 0 0</translate>", matrix([1.5, 0, 0])),
        (
            f"<translate>{FAR} 0 0</translate><rotate>1 0 0 -270</rotate><scale>1 -2 1</scale>",
            matrix([FAR, 0, 0], [1, 0, 0, 1], [1, -2, 1]),
        ),
        (f"<matrix>{words(matrix([FAR, 0, 1], TURN))}</matrix>", matrix([FAR, 0, 1], TURN)),
        ("<lookat>5 0 0  0 0 0  1 0 3</lookat>", matrix([5, 0, 0], [1, 1, 1, 1])),
        ("<skew>30  2 0 0  0 3 0</skew>", SHEAR),
        ("<extra><scale>9</scale></extra>", matrix()),
    ],
)
def test_transforms(front, steps, by):
    front.expect("a.dae", transformed(steps), placed(CUBE, by), tolerance=1e-15)


def test_units_apply_where_they_are_given(front):
    inch = '<asset><unit meter="0.0254"/></asset>'
    shift = "<translate>10 0 0</translate>"
    front.expect("a.dae", transformed(shift, unit=0.001), (CUBE + [10, 0, 0]) * 0.001)
    front.expect("a.dae", transformed(inch + shift, unit=0.01), CUBE * 0.01 + [0.254, 0, 0])
    own = geometry().replace("<mesh>", inch + "<mesh>")
    front.expect("a.dae", transformed(shift, geometries=own, unit=2), CUBE * 0.0254 + [20, 0, 0])


def test_instances_and_names(front):
    library = node(f"<scale>2 2 2</scale>{INSTANCE}", 'id="n"')
    scene = node('<translate>5 0 0</translate><instance_node url="#n"/>', 'id="n"')
    scene += node(INSTANCE, 'id="a" name="Plate"') + node(node(INSTANCE), 'id="b"')
    triangles = [*2 * CUBE + [5, 0, 0], *CUBE, *CUBE]
    front.expect("a.dae", collada(scene, library=library), triangles, ["n", "Plate", "b"])


def test_a_library_has_no_scene(front):
    front.expect("a.dae", collada().partition("<library_visual")[0] + "</COLLADA>", CUBE, ["g"])


def listed(rows):
    return "".join(f"<p>{words(row)}</p>" for row in rows)


FORMS = {
    "polylist": faces_of("polylist", "6.0", f"<vcount>4 4 4 4 4 4</vcount>{listed([QUADS])}"),
    "polygons": faces_of("polygons", 6, listed(QUADS)),
    "fans": faces_of("trifans", 6, listed(QUADS)),
    "strips": faces_of("tristrips", 6, listed((b, c, a, d) for a, b, c, d in QUADS)),
    "several": faces_of("lines", 1, "<p>0 9</p>")
    + faces_of("triangles", 0, "")
    + faces_of("triangles", 2, listed([FACES[:2]]))
    + faces_of("polygons", 5, listed(QUADS[1:])),
    "offsets": f'<triangles count="12">{inputs(NORMAL="lost", VERTEX="g-v", COLOR="lost")}'
    f"{listed([[(-7, index, 99) for index in FACES.ravel()]])}</triangles>",
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_of_faces(front, form):
    front.expect("a.dae", collada(geometries=geometry(faces=FORMS[form])), CUBE)


@pytest.mark.parametrize(
    "own",
    [
        source("g-s", CORNERS, "xyz"),
        source("g-s", CORNERS, ["P"], "float3"),
        source("g-s", np.c_[CORNERS[:, :1], [9] * 8, CORNERS[:, 1:]], ["A", "", "B", "C"]),
        source("g-s", np.c_[CORNERS, [math.nan] * 8]),
        source("g-s", [[7, 7, 7], *CORNERS]).replace('count="9"', 'count="8" offset="3"'),
        source("g-s", CORNERS.astype(int)).replace("float_array", "int_array"),
    ],
    ids=["lower case", "vector", "unnamed", "stride", "offset", "integers"],
)
def test_accessors_bind_by_order(front, own):
    front.expect("a.dae", collada().replace(source("g-s", CORNERS), own), CUBE)


def test_convex_meshes(front, random):
    front.expect("a.dae", collada(geometries=geometry(kind="convex_mesh")), CUBE)
    points = random.normal(size=(30, 3))
    hull = ConvexHull(points)
    triangles = points[hull.simplices]
    inward = np.sum(area_vectors(triangles) * hull.equations[:, :3], axis=1) < 0
    triangles[inward] = triangles[inward, ::-1]
    front.expect("a.dae", collada(geometries=geometry("g", points, "", "convex_mesh")), triangles)
    of = '<geometry id="g"><convex_mesh convex_hull_of="#h"/></geometry>'
    front.expect("a.dae", collada(geometries=of + geometry("h", points, "")), triangles)


def holed(rings, by):
    points = moved(np.pad(np.concatenate(rings), [(0, 0), (0, 1)]), by)
    outline, *holes = np.split(np.arange(len(points)), np.cumsum([len(r) for r in rings])[:-1])
    inner = "".join(f"<h>{words(hole)}</h>" for hole in holes)
    faces = faces_of("polygons", 1, f"<ph>{listed([outline])}{inner}</ph>")
    return collada(geometries=geometry("g", points, faces))


def ring_area(ring):
    x, y = np.transpose(ring)
    return abs(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


def expect_covered(front, rings, by):
    """Triangles with the right boundary cover a polygon once if their areas add up to its own."""
    found = front.read(front.write("a.dae", holed(rings, by)))
    area = ring_area(rings[0]) - sum(map(ring_area, rings[1:]))
    assert found["area"] == pytest.approx(area, rel=1e-9)
    if "corners" in found:
        assert area_vectors(found["corners"]).sum(axis=0) == pytest.approx(area * by[:3, 2], 1e-9)


def star(random, count, radius):
    angles = (np.arange(count) + random.uniform(0, 0.4, count)) * 2 * math.pi / count
    return np.c_[np.cos(angles), np.sin(angles)] * random.uniform(0.5, 1, (count, 1)) * radius


def shuffled(random, outline, holes):
    """Each ring starts anywhere, and holes come in any order and run either way."""
    rings = [outline] + [
        holes[i][:: random.choice([1, -1])] for i in random.permutation(len(holes))
    ]
    return [np.roll(ring, random.integers(len(ring)), axis=0) for ring in rings]


SIGNS = [turn for turn in itertools.product((-1, 0, 1), repeat=4) if np.count_nonzero(turn) % 3]
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def test_random_holes(front, random):
    for _ in range(30):
        cells = np.argwhere(random.random((6, 6)) < 0.6) - 2.5
        holes = [star(random, random.integers(3, 9), 0.49) + cell for cell in cells]
        rings = shuffled(random, star(random, 20, 10), holes)
        expect_covered(front, rings, matrix(random.normal(size=3), random.normal(size=4)))


@pytest.mark.parametrize("aligned", [True, False])
def test_holes_in_line_with_each_other_and_with_the_outline(front, random, aligned):
    shapes = [2 * SQUARE, SQUARE, [(1, 0), (2, 1), (1, 2), (0, 1)], [(0, 0), (2, 0), (0, 2)]]
    shapes += [[(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 1), (0, 2)]]
    side = [(13 + i % 2 * (i % 3), i) for i in range(14)]
    for _ in range(40):
        cells = 3 * np.argwhere(random.random((4, 4)) < 0.7) + 1
        holes = [shapes[random.integers(len(shapes))] + cell for cell in cells]
        turn = SIGNS[random.integers(len(SIGNS))] if aligned else random.normal(size=4)
        rings = shuffled(random, [(0, 0), *side, (0, 13)], holes)
        expect_covered(front, rings, matrix(turn=turn).round(15))


@pytest.mark.parametrize(
    "holes",
    [
        [SQUARE + 1, SQUARE + 2],
        [SQUARE + (1, 2), SQUARE + (2, 1)],
        [[(4, 2), (3, 3), (3, 1)]],
        [[(4, 4), (2, 3), (3, 2)]],
        [[(0, 0), (2, 1), (1, 2)]],
        [[(3, 2), (3, 1), (4, 1)], [(1, 3), (1, 2), (2, 3)]],
        [[(3, 4), (2, 3), (3, 3)], [(1, 1), (2, 1), (1, 2)]],
        [[(2, 2), (1, 1), (2, 1)], [(2, 2), (2, 3), (1, 3)]],
        [[(1, 1), (2, 1), (2, 1), (2, 2), (1, 1)]],
        [[(1, 1), (2, 2), (3, 3)]],
        [SQUARE + 1, [(3, 1), (3, 1), (3, 1)]],
    ],
)
def test_holes_that_touch_or_repeat_corners(front, random, holes):
    for turn in [(0, 0, 0, 1), (0, 0, 1, 1), (0, 0, 1, 0), (0, 0, -1, 1), (1, 0, 0, 0)]:
        outline = [(0, 0), (4, 0), (4, 2), (4, 4), (4, 4), (0, 4)]
        expect_covered(front, shuffled(random, outline, holes), matrix(turn=turn).round(15))


BINDS = [matrix([0, -1, 0]), matrix([0.5, 0, 0], scale=2)]


def skin(shares, shape, base="g", joints=("knee", "hip"), kind="Name"):
    """Each vertex has a share of each joint, and one of the bind shape."""
    pairs = [(joint, 3 * i + k) for i in range(8) for k, joint in enumerate([0, 1, -1])]
    return (
        f'<controller id="c"><skin source="#{base}">'
        f"<bind_shape_matrix>{words(shape)}</bind_shape_matrix>{names('j', joints, kind)}"
        f"{source('b', BINDS, ['TRANSFORM'], 'float4x4')}{source('w', np.ravel(shares), 'W')}"
        f"<joints>{inputs(JOINT='j', INV_BIND_MATRIX='b')}</joints>"
        f'<vertex_weights count="8">{inputs(JOINT="j", WEIGHT="w")}'
        f"<vcount>{'3 ' * 8}</vcount><v>{words(pairs)}</v></vertex_weights></skin></controller>"
    )


def morph(method, name="c"):
    return (
        f'<controller id="{name}"><morph source="#g" method="{method}">'
        f"{names('t', ['big', 'far'], 'IDREF')}{source('m', [0.5, 0.25], 'W')}"
        f"<targets>{inputs(MORPH_TARGET='t', MORPH_WEIGHT='m')}</targets></morph></controller>"
    )


def controlled(controllers, scale=1):
    """Another skeleton, with the same sids, comes first."""
    knee = node(f"<matrix>{words(matrix(turn=TURN))}</matrix>", 'id="K" sid="knee"')
    hip = f"<translate>1 2 3</translate><scale>{scale} 1 1</scale>{knee}"
    scene = node(node("", 'sid="knee"'), 'sid="hip"') + node(hip, 'id="H" sid="hip"')
    instance = '<instance_controller url="#c"><skeleton>#H</skeleton></instance_controller>'
    scene += node("<translate>50 0 0</translate>" + instance)
    shapes = geometry() + geometry("big", 3 * CORNERS) + geometry("far", CORNERS + 8)
    return collada(scene, shapes, more=f"<library_controllers>{controllers}</library_controllers>")


def posed(points, shares, shape, scale=1):
    hip = matrix([1, 2, 3], scale=[scale, 1, 1])
    joints = [hip @ matrix(turn=TURN) @ BINDS[0], hip @ BINDS[1], matrix()]
    weights = shares / shares.sum(axis=1, keepdims=True)
    return sum(weights[:, [k]] * moved(points, joints[k] @ shape) for k in range(3))


@pytest.mark.parametrize(("scale", "shape_scale"), [(2, 1), (-2, 1), (2, -1), (-2, -1)])
@pytest.mark.parametrize("joints", [{}, {"joints": "KH", "kind": "IDREF"}])
def test_a_skin_follows_its_joints_and_not_its_node(front, random, scale, shape_scale, joints):
    shares, shape = random.random((8, 3)), matrix([0, 0, 2], [1, 2, 3, 4], shape_scale)
    faces = FACES[:, :: np.sign(scale * shape_scale)]
    file = controlled(skin(shares, shape, **joints), scale)
    front.expect("a.dae", file, posed(CORNERS, shares, shape, scale)[faces])


def test_morphs(front, random):
    front.expect("a.dae", controlled(morph("NORMALIZED")), 2 * CUBE + 2 + [50, 0, 0])
    front.expect("a.dae", controlled(morph("RELATIVE")), 2.75 * CUBE + 2 + [50, 0, 0])
    shares = random.random((8, 3))
    file = controlled(morph("NORMALIZED", "inner") + skin(shares, matrix(), "inner"))
    front.expect("a.dae", file, posed(2 * CORNERS + 2, shares, matrix())[FACES])


def test_what_is_not_geometry_does_no_harm(front):
    more = '<library_images><image id="g"><init_from>lost.png</init_from></image></library_images>'
    camera = node('<matrix>nan</matrix><instance_camera url="#lost"/>')
    unused = '<geometry id="u"><brep/></geometry>'
    shapes = geometry().replace("<vertices", source("colours", CORNERS * math.nan) + "<vertices")
    file = collada(camera + node(INSTANCE), shapes + unused, more=more + "<x:y>\xa9</x:y>")
    front.expect("a.dae", file.encode("latin-1"), CUBE)


def edited(old, new, file=None):
    file = file or collada()
    assert old in file
    return file.replace(old, new, 1)


LOOP = node(f'<instance_node url="#n"/>{INSTANCE}', 'id="n"')
SKINNED = controlled(skin(np.ones((8, 3)), matrix()))
BAD_FILES = {
    "empty.dae": ("", "empty"),
    "blank.dae": ("\f".encode("utf-16"), "line 1"),
    "other.dae": ("<svg/>", "not a COLLADA"),
    "bare.dae": (collada("<node/>"), "no triangles"),
    "cycle.dae": (collada(node('<instance_node url="#n"/>'), library=LOOP), '"n" contains itself'),
    "short.dae": (transformed("<translate>5 0</translate>"), "line 9: a <translate> needs 3"),
    "word.dae": (transformed("<scale>1 x 1</scale>"), "line 9: number 2 of a <scale>"),
    "axis.dae": (transformed("<rotate>0 0 0 90</rotate>"), "line 9: the axis"),
    "skew.dae": (transformed("<skew>90 1 0 0 0 1 0</skew>"), "flatten"),
    "columns.dae": (transformed(f"<matrix>{words(matrix([5, 0, 0]).T)}</matrix>"), "last row"),
    "few.dae": (edited(" 3</p>", "</p>"), "line 7: the faces (count 12) need 36"),
    "none.dae": (edited('count="12"', 'count="0"'), "need 0 corners"),
    "faces.dae": (edited('count="12"', 'count="2000000000"'), "line 7: the faces"),
    "index.dae": (edited(" 3</p>", " 99</p>"), "index 99"),
    "negative.dae": (edited(" 3</p>", " -5</p>"), "line 7: expected an index"),
    "wrap.dae": (edited(" 3</p>", f" {2**32 + 3}</p>"), "expected an index"),
    "nan.dae": (edited(">0.0", ">nan"), "NaN"),
    "boast.dae": (edited('count="24"', 'count="2000000000"'), "line 4: a float_array"),
    "overrun.dae": (edited('count="8"', 'count="600"'), "line 5: an accessor"),
    "stride.dae": (edited('stride="3"', 'stride="1"'), "more params"),
    "unit.dae": (collada(unit=0), "unit"),
    "outside.dae": (transformed('<instance_node url="b.dae#n"/>'), "another file"),
    "geometry.dae": (transformed('<instance_geometry url="#x"/>'), "no such <geometry>"),
    "node.dae": (transformed('<instance_node url="#x"/>'), "no such <node>"),
    "brep.dae": (collada(geometries='<geometry id="g"><brep/></geometry>'), "<brep>"),
    "hole.dae": (holed([SQUARE, SQUARE + 5], matrix()), "outside its polygon"),
    "joint.dae": (edited("<v>0", "<v>2", SKINNED), "out of range"),
    "weights.dae": (edited("<vcount>3", "<vcount>4", SKINNED), "need 25 weights"),
    "order.dae": (
        edited("<joints>", names("j2", ["hip", "knee"]) + "<joints>", SKINNED).replace(
            inputs(JOINT="j", WEIGHT="w"), inputs(JOINT="j2", WEIGHT="w")
        ),
        "another order",
    ),
    "endless.dae": (
        controlled((morph("") + morph("", "d")).replace("#g", "#d", 1).replace("#g", "#c")),
        "nested more than 16",
    ),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_damaged_file_is_refused_by_name(front, name):
    front.refuse(name, *BAD_FILES[name])
