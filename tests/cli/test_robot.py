import math
from xml.etree import ElementTree

import pytest
import yaml
from scipy.spatial.transform import Rotation

TABLE = """<robot name="x &amp; y">
<link name="rail"/><link name="bridge"/>
<link name="head"><collision><geometry><box size="0.2 0.2 0.2"/></geometry></collision></link>
<joint name="x" type="prismatic"><parent link="rail"/><child link="bridge"/></joint>
<joint name="y" type="prismatic"><parent link="bridge"/><child link="head"/><axis xyz="0 2 0"/>
<limit lower="0" upper="2"/></joint></robot>"""


def follow(carom, text):
    """A wall begins at x = 1.1, which the head reaches at 1."""
    wall = {"name": "wall", "shape": {"type": "box", "size": [1, 9, 9]}, "position": [1.6, 0, 0]}
    robot, path = carom.write("table.urdf", TABLE), carom.write("path.csv", text)
    return "robot", robot, "--world", carom.scene(wall), "--path", path


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n0,0\n0.5,1\n2.5,1\n",
        "\ufeffY;X\r\n0;0\r\n;\r\n1;0,5\r\n1;2,5\r\n\r\n",
        "sep=;\nx;y;\n0;0;\n0.5;1;\n2.5;1;",
        '"x","y",note\r0,0,"a,\n""b"""\r"0,5",1\r"2,5",1,\r',
        ",time,x,y\n0,0,0,0\n1,1,0.5,1\n2,2,2.5,1\n",
        "# x y time\n0 0 0\n# then\n5e-1  1 1\n2.5 1 2\n",
        "A path; the first, of two\n\n x , y \n0, 0\n0.5, 1\n2.5, 1\n",
        "x\ty\n0\t0\n0,5\t1\n2,5\t1\n".encode("utf-16"),
        "x;y;Größe\n0;0\n0,500;1\n2,500;1\n".encode("cp1252"),
    ],
)
def test_a_path_reads_the_same_however_it_was_saved(carom, text):
    found = carom.json(*follow(carom, text), status=1)
    first = found["first"]
    assert (found["clear"], found["configurations"]) == (False, 3)
    assert (first["segment"], first["a"], first["b"]) == (1, "head", "wall")
    assert 0.25 - 1e-4 < first["fraction"] <= 0.25


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,z\n0,0\n", 'does not name the joint "y"'),
        ("x,y,x\n0,0,0\n", "twice"),
        ("x,y\n", "no rows"),
        ("x,y\n0,0\n\n0\n", 'line 4: "y" needs a finite number'),
        ("x,y\n0,5,1,5\n", "4 cells"),
        ('x,y\n"2,500",0\n', "thousands"),
        ("x;y\n0,5;1.5\n", "ambiguous"),
        ('x,y\n0,"1\n', "never closed"),
    ],
)
def test_a_doubtful_path_is_refused(carom, text, cause):
    assert cause in carom.error(*follow(carom, text))


def test_a_clear_path_passes_until_it_needs_more_room(carom):
    words = follow(carom, "x,y\n0,0\n0.9,3\n")
    assert '"y" goes to 3, beyond its limits' in carom.run(*words, "-o", "path.html").stderr
    assert "proved clear" in (carom.folder / "path.html").read_text(encoding="utf-8")
    first = carom.json(*words, "--clearance", 0.55, status=1)["first"]
    assert first["fraction"] == pytest.approx(0.5, abs=1e-3)
    assert carom.json(*follow(carom, "x,y\n1.5,0\n"), status=1)["first"]["fraction"] == 0


def test_an_srdf_gives_each_reason(carom):
    ball = (
        '<collision><origin xyz="{} 0 0"/><geometry><sphere radius="0.1"/></geometry></collision>'
    )
    places = {"base": 0, "hub": 0, "cap": 0, "near": 1, "other": 1}
    parents = {"hub": "base", "cap": "hub", "near": "cap", "other": "base"}
    text = "".join(f'<link name="{n}">{ball.format(x)}</link>' for n, x in places.items())
    for child, parent in parents.items():
        ends = f'<parent link="{parent}"/><child link="{child}"/><axis xyz="0 0 1"/>'
        text += f'<joint name="{child}" type="continuous">{ends}</joint>'
    carom.run("robot", carom.write("a.urdf", f"<robot>{text}</robot>"), "-o", "a.srdf")
    written = ElementTree.parse(carom.folder / "a.srdf").getroot()
    reasons = {(own.get("link1"), own.get("link2")): own.get("reason") for own in written}
    assert reasons["base", "hub"] == "Adjacent"
    assert reasons["base", "cap"] == "Always"
    assert reasons["base", "near"] == "Never"
    assert carom.json("robot", "a.urdf", "--srdf", "a.srdf")["pairs"] == 10 - len(reasons) == 1
    assert "a.srdf" in carom.error("robot", "a.urdf", "--srdf", "a.srdf", "-o", "a.srdf")


@pytest.mark.parametrize("pitch", [0.3, math.pi / 2, -math.pi / 2])
def test_spheres_keep_the_joints(carom, pitch):
    turned = TABLE.replace("<axis", f'<origin xyz="1 2 3" rpy="0.4 {pitch} -2"/><axis')
    carom.run("spheres", carom.write("table.urdf", turned), "--count", 1, "-o", "balls.urdf")
    before, after = (carom.json("robot", name) for name in ("table.urdf", "balls.urdf"))
    assert [after[key] for key in ("name", "links", "joints")] == [
        before[key] for key in ("name", "links", "joints")
    ]
    written = ElementTree.parse(carom.folder / "balls.urdf")
    angles = [*map(float, written.find("joint[@name='y']/origin").get("rpy").split())]
    given, found = Rotation.from_euler("xyz", [[0.4, pitch, -2], angles])
    assert (given * found.inv()).magnitude() < 1e-12
    assert 0.03**0.5 <= float(written.find(".//sphere").get("radius")) < 0.18


def test_spheres_for_curobo_have_each_link_with_a_shape(carom):
    carom.run("spheres", carom.write("table.urdf", TABLE), "--count", 1, "-o", "balls.yml")
    written = yaml.safe_load((carom.folder / "balls.yml").read_text(encoding="utf-8"))
    assert [*written["collision_spheres"]] == ["head"]
