"""Gmsh's files: each form gives the same solid, and a damaged one a refusal."""

import itertools
import struct

import numpy as np
import pytest

NODES = np.array([[0, 0, 0], [2, 0, 0], [0, 3, 0], [0, 0, 1], [0, 0, -0.5], [9, 9, 9]], float)
CELLS = [[0, 1, 2, 3], [0, 1, 2, 4]]  # One of each handedness. The last node is in neither.
SKIN = NODES[[[0, 1, 3], [1, 2, 3], [2, 0, 3], [1, 0, 4], [2, 1, 4], [0, 2, 4]]]
OTHERS = [(15, [5]), (1, [0, 1]), (2, [0, 1, 2]), (3, [0, 1, 2, 3])]
ELEMENTS = OTHERS + [(4, cell) for cell in CELLS]
FORMS = [
    *itertools.product(["2.2", "4.1"], ["", "<", ">"], [8]),
    ("4.1", "<", 4),
]
each_form = pytest.mark.parametrize("form", FORMS, ids=str)


def msh(form=FORMS[0], nodes=NODES, elements=ELEMENTS, parametric=False):
    """`form` is the version, the byte order if it is binary, and the data size."""
    version, order, size = form
    # In binary, the first tag starts with a line feed.
    tags = [10, *range(7000, 0, -7)][: len(nodes)]

    def row(codes, *values):
        if order:
            return struct.pack(order + codes.replace("N", "Q" if size == 8 else "I"), *values)
        return f"{' '.join(map(str, values))}\n".encode()

    def section(name, *rows):
        return b"".join(
            [f"${name}\n".encode(), *rows, b"\n" * bool(order), f"$End{name}\n".encode()]
        )

    points, extra = nodes.tolist(), [0.25, 0.5] * parametric
    if version == "2.2":
        codes, extra = "iddd" + "iidd" * parametric, [2, 1] * parametric + extra
        listed = [row(codes, tag, *point, *extra) for tag, point in zip(tags, points, strict=True)]
        listed.insert(0, b"%d\n" % len(nodes))
        cells = [b"%d\n" % len(elements)]
        for number, (kind, own) in enumerate(elements, 1):
            head = [kind, 1, 3, number] if order else [number, kind, 3]
            values = [*head, 1, 1, -2, *(tags[i] for i in own)]
            cells.append(row("i" * len(values), *values))
    else:
        listed = [row("NNNN", 3, len(nodes), min(tags), max(tags))]
        for block in (slice(2), slice(0), slice(2, None)):
            listed.append(row("iiiN", 2, 1, int(parametric), len(tags[block])))
            listed += [row("N", tag) for tag in tags[block]]
            listed += [row("d" * (3 + len(extra)), *point, *extra) for point in points[block]]
        cells = [row("NNNN", len(elements), len(elements), 1, len(elements))]
        for number, (kind, own) in enumerate(elements, 1):
            cells.append(row("iiiN", 3, 1, kind, 1))
            cells.append(row("N" * (1 + len(own)), number, *(tags[i] for i in own)))
    heading = f"{version} {int(bool(order))} {size}\n".encode() + row("i", 1) * bool(order)
    return (
        section("MeshFormat", heading)
        + section("Comments", b"$Nodes cost $5 # $EndCommentsLater\n")
        + section("ParametricNodes" if parametric and version == "2.2" else "Nodes", *listed)
        + section("Elements", *cells)
        + section("NodeData", row("dd", 1, 2))
    )


@each_form
@pytest.mark.parametrize("parametric", [False, True])
def test_each_form_is_the_mesh_of_its_skin(front, form, parametric):
    front.expect("a.MSH", msh(form, parametric=parametric), SKIN)


@each_form
def test_nodes_keep_their_order_and_repeated_tetrahedra_count_once(form):
    carom = pytest.importorskip("carom")
    read = carom.read_mesh("a.msh", data=msh(form, elements=[*ELEMENTS, (4, [3, 2, 0, 1])] * 2))
    np.testing.assert_array_equal(read.vertices, NODES)
    assert read.tetrahedra.tolist() == [[0, 1, 2, 3], [1, 0, 2, 4]]


@pytest.mark.parametrize("ending", ["\r\n", "\r", " \n\n"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_text_as_editors_save_it(front, ending, encoding):
    front.expect("a.msh", msh().decode().replace("\n", ending).rstrip().encode(encoding), SKIN)


def test_the_second_order_is_split_into_eight_equal_parts(random):
    carom = pytest.importorskip("carom")
    for corners in random.normal(size=(20, 4, 3)):
        middles = corners[[[0, 1], [1, 2], [2, 0], [3, 0], [3, 2], [3, 1]]].mean(axis=1)
        data = msh(nodes=np.vstack([corners, middles]), elements=[(11, range(10))])
        read = carom.read_mesh("a.msh", data=data)
        parts = read.vertices[read.tetrahedra]
        whole = abs(np.linalg.det(corners[1:] - corners[0]))
        assert np.linalg.det(parts[:, 1:] - parts[:, :1]) == pytest.approx([whole / 8] * 8)
        assert len(read.triangles) == 16


@pytest.mark.parametrize("form", [FORMS[0], FORMS[4]], ids=str)
@pytest.mark.parametrize(
    ("kind", "cause"),
    [(5, "hexahedra"), (6, "prisms"), (7, "pyramids"), (29, "second order"), (999, "type 999")],
)
def test_other_volumes_are_refused_by_name(front, form, kind, cause):
    front.refuse("a.msh", msh(form, elements=[*ELEMENTS, (kind, [0] * 8)]), cause)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (msh(elements=OTHERS), "no tetrahedron"),
        (msh(elements=[(4, [0, 1, 2, 2])]), "flat"),
        (msh().replace(b"2.2 0", b"4 0"), "version 2.2 or 4.1"),
        (msh().replace(b"\n10 0.0", b"\n11 0.0"), "the node 10"),
        (msh().replace(b"\n10 0.0", b"\n7000 0.0"), "two nodes have the tag 7000"),
        (msh().replace(b"9.0 9.0 9.0", b"9 nan 9"), "finite"),
        (msh().replace(b"$Elements\n6", b"$Elements\n5"), "$End"),
        (msh().replace(b"$Nodes\n6", b"$Nodes\n400000000"), "cannot fit"),
        (msh(FORMS[3]).replace(b"$Nodes\n3 6", b"$Nodes\n3 7"), "7 nodes are declared"),
        (msh(FORMS[3]).replace(b"2 1 0 2\n", b"2 1 0 400000000\n"), "cannot fit"),
        (msh() * 2, "joined"),
        (b'(0 "A mesh for Fluent")\n', "$MeshFormat"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_is_refused_by_its_cause(front, content, cause):
    front.refuse("a.msh", content, cause)


@each_form
def test_a_file_that_is_cut_short_is_refused(form):
    carom = pytest.importorskip("carom")
    whole = msh(form)
    for length in range(whole.index(b"$EndElements") + len("$EndElements")):
        with pytest.raises(ValueError, match=r"a\.msh"):
            carom.read_mesh("a.msh", data=whole[:length])
