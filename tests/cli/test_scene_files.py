"""The scene format: what it means, and what it refuses."""

import codecs
import json
import struct
import zlib

import cubes
import pytest
from cubes import body, compound, mesh


def gap(carom, shape, **keys):
    """The distance of a body from a unit cube that starts at x = 10."""
    carom.scene(body("a", shape=shape, **keys), body("b", 10))
    return carom.json("distance", "scene.json")["distance"]


def test_pose_scale_and_padding(carom):
    assert gap(carom, mesh(), position=[2, 0, 0]) == pytest.approx(7)
    assert gap(carom, mesh(), rotation=[0, 0, 0, 5]) == pytest.approx(10)
    assert gap(carom, mesh(scale=3)) == pytest.approx(7)
    assert gap(carom, mesh(scale=[-2, 1, 1])) == pytest.approx(10)
    assert gap(carom, mesh(), padding=0.5) == pytest.approx(8.5)


QUARTER_TURN = [1, 0, 1, 0]  # Takes z to x.
REACHES = [
    ({"type": "sphere", "radius": 2}, 2),
    ({"type": "box", "size": [1, 2, 3]}, 1.5),
    ({"type": "capsule", "radius": 1, "length": 3}, 2.5),
    ({"type": "cylinder", "radius": 1, "length": 3}, 1.5),
    ({"type": "cone", "radius": 1, "length": 5}, 2.5),
    ({"type": "ellipsoid", "radii": [1, 2, 3]}, 3),
    ({"type": "halfspace"}, 0),
    ({"type": "convex", "vertices": [[0, 0, 2], [1, 0, 0]], "scale": 2}, 4),
    (compound(mesh(), {"type": "sphere", "radius": 3}), 3),
]


@pytest.mark.parametrize(("shape", "reach"), REACHES, ids=[shape["type"] for shape, _ in REACHES])
def test_shape_reaches_as_far_as_it_should_along_z(carom, shape, reach):
    found = gap(carom, shape, rotation=QUARTER_TURN, position=[0, 0.5, 0.5])
    assert found == pytest.approx(10 - reach, abs=1e-5)


def test_hull_of_a_file_spans_its_used_vertices(carom):
    carom.write("ends.obj", "v 99 0 0\n" + cubes.obj((2, 0, 0)) + cubes.obj((8, 0, 0)))
    assert gap(carom, {"type": "convex", "file": "ends.obj"}) == pytest.approx(1)
    spanning = {"type": "convex", "file": "ends.obj", "scale": [2, 1, 1]}
    assert gap(carom, spanning) == pytest.approx(-1)


def test_nested_compound_composes_poses_and_names_its_outer_part(carom):
    turned = {"shape": "row", "position": [9, 1, 0], "rotation": [0, 0, 0, 1]}
    shapes = {
        "all": {"type": "compound", "parts": [{"shape": "cube"}, turned]},
        "row": compound("cube", "cube", step=-5),
        "cube": mesh(),
    }
    carom.scene(body("a", shape="all"), body("b", 20), shapes=shapes)
    pair = carom.json("distance", "scene.json")
    assert (pair["distance"], pair["part_a"], pair["part_b"]) == (pytest.approx(6), 1, None)
    assert "on part 1, triangle" in carom.run("distance", "scene.json").stdout


def test_compound_stays_whole_where_meshes_are_split(carom):
    carom.write("two.obj", cubes.obj(name="near") + cubes.obj((3, 0, 0), name="far"))
    bodies = body("split", 3, shape="two"), body("whole", shape=compound("two"))
    carom.scene(*bodies, shapes={"two": "two.obj"})
    assert carom.pairs("scene.json", "--parts") == [("split/near", "whole")]


def test_saved_shape_is_used_as_it_is(carom):
    ball = b"\x89CAROM\r\n" + struct.pack("<IIQIQd", 1, 1, 48, 1, 8, 2.5)
    carom.write("ball.carom", ball + struct.pack("<I", zlib.crc32(ball)))
    assert gap(carom, "ball.carom") == pytest.approx(7.5)
    carom.scene(body("a", shape={"type": "mesh", "file": "ball.carom", "scale": 2}), body("b"))
    assert "used as it is" in carom.error("check", "scene.json")
    assert "ball.carom: it is cut short" in carom.error("check", carom.write("ball.carom", ball))


def test_huge_integer_is_a_number(carom):
    assert gap(carom, mesh(), position=[10**30, 0, 0]) == pytest.approx(1e30)


def test_solid_can_be_overridden(carom):
    assert gap(carom, mesh((5, -5, -5), 20)) == pytest.approx(-6)
    assert gap(carom, mesh((5, -5, -5), 20, solid=False)) == pytest.approx(5)


def test_paths_are_relative_to_the_scene(carom):
    carom.write("cell/parts/Cube.OBJ", cubes.obj())
    shapes = {"alias": "big", "big": {"type": "mesh", "file": "parts/Cube.OBJ", "scale": 2}}
    bodies = [{"shape": "alias"}, {"shape": "parts\\Cube.OBJ", "position": [-4, 0, 0]}]
    pair = carom.json("distance", carom.write("cell/A.JSON", {"shapes": shapes, "bodies": bodies}))
    assert (pair["a"], pair["b"], pair["distance"]) == ("bodies[0]", "bodies[1]", pytest.approx(3))


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
    ],
)
def test_text_as_windows_saves_it(carom, mark, encoding):
    text = json.dumps({"bodies": [body("é€"), body("🔩")]}, indent=1, ensure_ascii=False)
    carom.write("scene.json", mark + text.replace("\n", "\r\n").encode(encoding))
    assert carom.pairs("scene.json") == [("é€", "🔩")]


@pytest.mark.parametrize("flaw", [b"\x00\xd8 \x00", b" "], ids=["lone surrogate", "odd byte"])
def test_damaged_utf16_is_refused(carom, flaw):
    carom.write("scene.json", json.dumps({"bodies": [body("a")]}).encode("utf-16-le") + flaw)
    assert "scene.json: line 1: its UTF-16 text is damaged" in carom.error("check", "scene.json")


def test_keys_for_motion_are_accepted(carom):
    cloth = {"thickness": 0.1, "pinned": [0, 7]}
    moving = body("a", mass=2, inertia=[1, 2, 2], velocity=[1, 0, 0], deformable=cloth)
    scripted = body("b", friction=0.3, keyframes=[{"time": 0}, {"time": 1, "position": [1, 0, 0]}])
    pairs = [{"a": "a", "b": "b", "restitution": 1}]
    carom.scene(moving, scripted, gravity=[0, 0, -9.81], step=0.01, response="event", pairs=pairs)
    assert carom.pairs("scene.json") == [("a", "b")]


def test_unused_shapes_leave_their_files_unopened(carom):
    shapes = {"spare": "gone.stl", "hull": {"type": "convex", "file": "gone.obj"}}
    assert carom.json("check", carom.scene(body("a"), body("b", 2), shapes=shapes))["clear"]


def test_ignored_pair_is_neither_reported_nor_closest(carom):
    carom.scene(body("a"), body("b", 0.5), body("c", 9), ignore=[["b", "a"]])
    assert carom.json("check", "scene.json")["closest"]["b"] == "c"


def test_groups_and_masks(carom):
    links = [body(name, groups=["arm"], mask=["default"]) for name in ["upper", "lower"]]
    carom.scene(*links, body("wall"), body("ghost", mask=[]))
    assert carom.pairs("scene.json") == [("upper", "wall"), ("lower", "wall")]


def test_mask_of_a_group_with_no_body_gets_a_warning(carom):
    carom.scene(body("a", mask=["wals"]), body("b", groups=["walls"]))
    assert '"wals", but no body is in it' in carom.run("check", "scene.json").stderr


@pytest.mark.parametrize(
    ("ignore", "pairs"),
    [
        ([], [("box/base", "box/lid"), ("box/base", "probe"), ("box/lid", "probe")]),
        ([["box", "probe"]], [("box/base", "box/lid")]),
        ([["box", "box"], ["box/lid", "probe"]], [("box/base", "probe")]),
    ],
)
def test_parts_of_a_body_share_its_pose_and_its_ignores(carom, ignore, pairs):
    carom.write("box.obj", cubes.obj(name="base") + cubes.obj((0.5, 0, 0), name="lid"))
    carom.scene(body("box", 20, shape="box.obj"), body("probe", 20.25), ignore=ignore)
    assert carom.pairs("scene.json", "--parts") == pairs


def one(**keys):
    return {"bodies": [body("a", **keys)]}


def shape(kind, **keys):
    return one(shape={"type": kind, **keys})


def unused(**shapes):
    return one() | {"shapes": shapes}


DOUBLING = {"s0": mesh()} | {f"s{i + 1}": compound(f"s{i}", f"s{i}") for i in range(30)}
CHAIN = {f"s{i}": f"s{i + 1}" for i in range(1000)}
BAD_SCENES = [
    (b"", "the file is empty"),
    (b'{"bodies": [\n{"shape": }', "line 2, column"),
    (b"[" * 100000, "nested more than 512 deep"),
    (b'{"bodies": [], "bodies": []}', "duplicate object key"),
    (b'{"bodies": [{"name": "\xe9"}]}', "not valid UTF-8"),
    (b'{"bodies": [{"position": [NaN, 0, 0]}]}', "line 1"),
    (b'{"bodies": [{"position": [1e999, 0, 0]}]}', "overflow"),
    (b"[]", "expected an object, but found a list"),
    ({}, "bodies: is missing"),
    ({"bodies": []}, "no bodies"),
    ({"version": 2, "novelty": 0}, "version: 2 is newer"),
    ({"version": 0.5}, "version: 0.5 is not a version"),
    ({"bodys": []}, 'unknown key "bodys"; did you mean "bodies"?'),
    ({"bodies": [7]}, "bodies[0]: expected an object, but found a number"),
    ({"bodies": [{}]}, "bodies[0].shape: is missing"),
    ({"bodies": [body("a"), body("a")]}, 'bodies[1]: the name "a" is already that of bodies[0]'),
    ({"bodies": [body(7)]}, "bodies[0].name: expected a string"),
    (one(postion=[]), 'bodies[0]: unknown key "postion"; did you mean "position"?'),
    (one(texture=0), 'unknown key "texture"; the nearest is'),
    (one(position=[0, 0]), "bodies[0].position: expected 3 numbers, but found 2"),
    (one(position=[0, "1", 0]), "position[1]: expected a number, but found a string"),
    (one(position=[1e200, 0, 0]), "bodies[0]: "),
    (one(rotation=[0, 0, 90]), "a rotation is a quaternion"),
    (one(rotation=[0, 0, 0, 0]), "rotation: a quaternion cannot be zero"),
    (one(padding=-1), "padding: expected at least 0"),
    (one(groups="arm"), "groups: expected a list"),
    (one(groups=[str(i) for i in range(63)]), 'groups[62]: "62" is past the limit of 62'),
    (one(shape="gone.stl"), "bodies[0].shape: gone.stl: No such file"),
    (one(shape="bal") | {"shapes": {"ball": mesh()}}, 'shape "bal"; did you mean "ball"?'),
    (one(shape="x") | {"shapes": {"x": "y", "y": "x"}}, 'shapes.y: the shape "x" is defined in'),
    (one(shape="s0") | {"shapes": CHAIN}, "nested more than 64 deep"),
    (shape("sphere"), "bodies[0].shape.radius: is missing"),
    (shape("sphere", radius=-1), "shape.radius: expected at least 0, but found -1"),
    (shape("sphere", radius=1e60), "bodies[0].shape: the sphere's radius"),
    (shape("sphere", radii=1), 'unknown key "radii"; did you mean "radius"?'),
    (shape("box", size=1), "shape.size: expected a list"),
    (shape("box", size=[1, -2, 1]), "shape.size[1]: expected at least 0"),
    (shape("cone", radius=1), "shape.length: is missing"),
    (shape("halfspace", normal=[1, 0, 0]), 'unknown key "normal"'),
    (shape("halfspace", position=[0, 0, 1]), '"position" belongs to the body or part'),
    (shape("convex"), 'needs either "file" or "vertices"'),
    (shape("convex", vertices=[]), "vertices: expected at least one vertex"),
    (shape("convex", vertices=[[0, 0, 0], [1e60, 0, 0]]), "bodies[0].shape: point 1"),
    (shape("convex", file="gone.obj"), "shape.file: gone.obj: No such file"),
    (shape("compound", parts=[]), "parts: a compound needs at least one part"),
    (shape("compound", parts=[{}]), "parts[0].shape: is missing"),
    (shape("compound", parts=[{"radius": 1}]), 'parts[0]: the key "radius" belongs inside'),
    (one(shape=compound(mesh(), {"type": "halfspace"})), "parts[1].shape: a compound cannot hold"),
    (one(shape="s30") | {"shapes": DOUBLING}, "repeat more than 2000000 parts"),
    (unused(x={"type": "mseh"}), 'shapes.x.type: unknown type of shape "mseh"'),
    (unused(x={"type": "mesh", "fiel": "a.obj"}), 'shapes.x: unknown key "fiel"'),
    (unused(x=mesh(triangles=[[0, 1, 9]])), "shapes.x.triangles[0][2]: 9 is out of the range"),
    (unused(y="y"), 'shapes.y: the shape "y" is defined in terms of itself'),
    (unused(y=compound("y")), 'shapes.y.parts[0].shape: the shape "y" is defined in'),
    (one(scale=2), 'bodies[0]: the key "scale" belongs inside the shape'),
    (one(groups=[]), "groups: a body needs a group"),
    (one() | {"gravity": "up"}, "gravity: expected a list"),
    (one() | {"step": 0}, "step: expected more than 0"),
    (one() | {"response": "impluse"}, 'did you mean "impulse"?'),
    (one() | {"pairs": [["a", "a"]]}, "pairs[0]: expected an object"),
    (one() | {"pairs": [{"a": "a", "b": "nope"}]}, 'pairs[0].b: unknown body "nope"'),
    (one(mass=-1), "mass: expected more than 0"),
    (one(inertia=[[1, 0, 0], [0, 1, 0], 1]), "inertia[2]: expected a list"),
    (one(restitution=2), "restitution: expected at most 1"),
    (one(deformable={"thicknes": 1}), 'did you mean "thickness"?'),
    (one(deformable={"pinned": [0.5]}), "pinned[0]: expected a whole number"),
    (one(keyframes=[{"tmie": 0}]), 'keyframes[0]: unknown key "tmie"'),
    (one(keyframes=[{"time": 1}, {"time": 1}]), "keyframes[1].time: expected a time after 1"),
    (one(shape={"type": "mehs"}), 'did you mean "mesh"?'),
    (one(shape={"type": "mesh"}), 'needs either "file"'),
    (one(shape=mesh(file="a.obj")), 'needs either "file"'),
    (one(shape=mesh(scael=2)), 'bodies[0].shape: unknown key "scael"; did you mean "scale"?'),
    (one(shape=mesh(scale=0)), "scale cannot be zero"),
    (one(shape=mesh(solid=1)), "solid: expected true or false"),
    (one(shape=mesh(triangles=[])), "at least one triangle"),
    (one(shape=mesh(triangles=[[0, 1, 2, 3]])), "triangles[0]: expected 3 indices"),
    (one(shape=mesh(triangles=[[0, 1, 8]])), "triangles[0][2]: 8 is out of the range 0 to 7"),
    (one(shape=mesh(triangles=[[0, 1, -1]])), "-1 is out of the range"),
    (one(shape=mesh(triangles=[[0, 1, 1.5]])), "expected a whole number"),
    (one() | {"ignore": ["a", "b"]}, "ignore[0]: expected a list of two names"),
    (one() | {"ignore": [["a", "A"]]}, 'ignore[0][1]: unknown body "A"; did you mean "a"?'),
    (one() | {"ignore": [["a", "a/bolt"]]}, "needs --parts"),
]


@pytest.mark.parametrize(("content", "cause"), BAD_SCENES, ids=[cause for _, cause in BAD_SCENES])
def test_bad_scene_gets_its_file_place_and_cause(carom, content, cause):
    message = carom.error("check", carom.write("bad.json", content))
    assert message.startswith("carom: bad.json: ")
    assert cause in message
