import json
import pickle

import numpy as np
import pytest
import trimesh
from samples import ROOT

import carom

ARM = ROOT / "examples/robots/arm.urdf"
BALL = '<collision><geometry><sphere radius="0.1"/></geometry></collision>'


def joint(name, kind, parent, child, more=""):
    ends = f'<parent link="{parent}"/><child link="{child}"/>'
    return f'<joint name="{name}" type="{kind}">{ends}{more}</joint>'


def write(path, *elements):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"<robot name='made'>{''.join(elements)}</robot>", encoding="utf-8")
    return path


def cart(path, collision=BALL, more="", others=""):
    """A link that slides along x."""
    links = f'<link name="rail"/><link name="cart">{collision}</link>'
    return write(path, links, joint("x", "prismatic", "rail", "cart", more), others)


def mesh(name, scale="1 1 1"):
    return f'<collision><geometry><mesh filename="{name}" scale="{scale}"/></geometry></collision>'


def world_of(shape, pose=None, name=None):
    world = carom.Scene()
    world.add(shape, pose, name=name)
    return world


@pytest.mark.parametrize("name", ["panda", "panda-near", "ur5"])
@pytest.mark.parametrize("prepared", [False, True])
def test_real_arms_give_the_expected_answers(data, name, prepared):
    folder = data / "robots"
    case = json.loads((folder / f"expected-{name}.json").read_text(encoding="utf-8"))
    robot = carom.Robot.load(folder / case["urdf"], srdf=folder / case["srdf"])
    if prepared:
        robot.prepare()
    states, verdicts, distances = (
        np.array([each[key] for each in case["configurations"]])
        for key in ("q", "collision", "min_distance")
    )
    states = states[:, : len(robot.joint_names)]
    # The reference takes meshes as surfaces, and lists the parts that are buried in them.
    verdicts |= ["nested_without_surface_contact" in each for each in case["configurations"]]
    np.testing.assert_array_equal(robot.collides(states), verdicts)
    found = robot.distance(states[~verdicts]).distance
    np.testing.assert_allclose(found, distances[~verdicts].astype(float), rtol=0, atol=1e-6)


@pytest.mark.parametrize("limits", ["", '<limit lower="-1000" upper="1000"/>'])
@pytest.mark.parametrize("others", [0, 70])
def test_a_slide_stops_at_a_film_and_passes_just_over_a_floor(tmp_path, limits, others):
    robot = carom.Robot.load(cart(tmp_path / "cart.urdf", more=limits))
    world = world_of(carom.Box([50, 1, 1]), [0, 0, -0.601])
    for i in range(others):
        world.add(carom.Sphere(0.01), [0.1 * i, 0.115, 0])
    assert robot.motion_free([-5], [5], world)
    world.add(carom.Box([2e-9, 1, 1]), [3, 0, 0])
    assert not robot.motion_free([-5], [5], world)
    assert 0 <= 0.79 - 1e-10 - robot.first_contact([-5], [5], world) + 1e-12 <= 1e-6


def test_gradients_match_differences(random):
    robot = carom.Robot.load(ARM).attach("hand", carom.Sphere(0.03), [0, 0, 0.1], name="ball")
    world, q = world_of(carom.Sphere(0.1), [0.5, 0, 0.5]), random.uniform(-2, 2, (200, 5))
    found = robot.distance(q, world)
    up, down = (
        (robot.distance(q[:, None] + step * np.eye(5), world).distance - found.distance[:, None])
        / step
        for step in (1e-5, -1e-5)
    )
    smooth = (abs(up - down).max(1) < 1e-4) & (found.distance > 0)
    assert smooth.sum() > 50
    np.testing.assert_allclose(found.gradient[smooth], (up + down)[smooth] / 2, atol=1e-3)


def test_results_name_links_held_shapes_and_bodies(tmp_path):
    robot = carom.Robot.load(cart(tmp_path / "cart.urdf"))
    holding = robot.attach("cart", carom.Sphere(0.1), [1, 0, 0], name="load")
    world = world_of(carom.Sphere(1), [5, 0, 0], "post")
    world.add(carom.Sphere(1), [-5, 0, 0])
    found = pickle.loads(pickle.dumps(holding)).distance([[1], [-2], [-0.5]], world, cutoff=2)
    assert (found.a.tolist(), found.b.tolist()) == (["load", "cart", None], ["post", 1, None])
    assert found.distance == pytest.approx([1.9, 1.9, np.inf])
    assert found.gradient.ravel() == pytest.approx([-1, 1, 0])
    with pytest.raises(ValueError, match="is it 'cart'"):
        robot.attach("carts", carom.Sphere(1))


def test_a_link_with_an_open_side_is_a_solid_even_when_mirrored(tmp_path):
    box = trimesh.creation.box()
    trimesh.Trimesh(box.vertices, box.faces[box.face_normals[:, 2] < 0.5]).export(
        tmp_path / "a.stl"
    )
    robot = carom.Robot.load(cart(tmp_path / "cart.urdf", mesh("a.stl", "2 -1 1")))
    assert robot.collides([[0.9], [1.1]], world_of(carom.Sphere(0.01))).tolist() == [True, False]


def test_a_robot_may_have_no_joint_and_no_shape(tmp_path):
    robot = carom.Robot.load(write(tmp_path / "post.urdf", '<link name="post"/>'))
    assert robot.link_poses([]).tolist() == [[0, 0, 0, 1, 0, 0, 0]]
    assert robot.first_contact([], []) == robot.distance([]).distance == np.inf
    assert robot.attach("post", carom.Sphere(1)).collides([], world_of(carom.Sphere(1)))


@pytest.mark.parametrize(
    "place", ["given", "ros/repository/kit", "ament/share/kit", "own/kit", "own"]
)
def test_a_package_is_found(tmp_path, monkeypatch, place):
    path = cart(tmp_path / "own/urdf/cart.urdf", mesh("package://kit/a%20b.stl"))
    monkeypatch.setenv("ROS_PACKAGE_PATH", f":{tmp_path}/ros")
    monkeypatch.setenv("AMENT_PREFIX_PATH", f"{tmp_path}/ament")
    packages = {"kit": tmp_path / "given"}
    with pytest.raises(ValueError, match=r"a%20b\.stl.*given.*ros/kit.*ament/share/kit.*own/kit"):
        carom.Robot.load(path, packages=packages)
    (tmp_path / place).mkdir(parents=True, exist_ok=True)
    trimesh.creation.box().export(tmp_path / place / "a b.stl")
    assert carom.Robot.load(path, packages=packages).reach == pytest.approx(3**0.5 / 2)


def test_another_packages_mesh_is_not_taken(tmp_path):
    trimesh.creation.box().export(tmp_path / "base.stl")
    (tmp_path / "package.xml").write_text("<package><name>arm</name></package>")
    with pytest.raises(ValueError, match="cannot find"):
        carom.Robot.load(cart(tmp_path / "cart.urdf", mesh("package://gripper/base.stl")))


def test_an_srdf_decides_the_pairs(tmp_path):
    links = [f'<link name="{name}">{BALL}</link>' for name in "ab"]
    path = write(tmp_path / "two.urdf", *links, joint("j", "continuous", "a", "b"))
    default, pair = '<disable_default_collisions link="b"/>', 'collisions link1="b" link2="a"/>'
    stranger = '<disable_collisions link1="a" link2="z"/>'
    for rules, collides in (
        ("", True),
        (default, False),
        (f"{default}<enable_{pair}", True),
        (f"{stranger}<disable_{pair}", False),
    ):
        robot = carom.Robot.load(path, srdf=write(tmp_path / "two.srdf", rules))
        assert robot.collides([0]) == collides
    assert not carom.Robot.load(path).collides([0])
    with pytest.raises(ValueError, match="another robot"):
        carom.Robot.load(path, srdf=write(tmp_path / "two.srdf", stranger))


TOOL = '<link name="tool"/>'


@pytest.mark.parametrize(
    ("others", "cause"),
    [
        (TOOL, "no joints connect"),
        ('<link name="cart"/>', "two links"),
        (joint("k", "fixed", "cart", "rail"), "loop"),
        (joint("k", "fixed", "cart", "tool"), 'no link "tool"'),
        (TOOL + joint("k", "floating", "cart", "tool"), "several values"),
        (TOOL + joint("k", "revolute", "cart", "tool", '<axis xyz="0 0 0"/>'), "axis"),
        (TOOL + joint("k", "revolute", "cart", "tool", '<mimic joint="k"/>'), "mimics itself"),
        (TOOL + joint("k", "fixed", "cart", "tool", '<origin xyz="0 ${y} 0"/>'), "xacro"),
        ('<link name="tool"><collision/></link>', "<geometry>"),
        ("<gazebo><xacro:camera/></gazebo>", "xacro"),
    ],
)
def test_a_faulty_description_is_refused(tmp_path, others, cause):
    with pytest.raises(ValueError, match=f"cart.urdf: .*{cause}"):
        carom.Robot.load(cart(tmp_path / "cart.urdf", others=others))


@pytest.mark.parametrize(("q", "cause"), [([0, 0], "5 values"), ([0, np.nan, 0, 0, 0], "shoulder")])
def test_a_faulty_configuration_is_refused(q, cause):
    robot = carom.Robot.load(ARM)
    for call in (robot.link_poses, robot.collides, lambda end: robot.motion_free([0] * 5, end)):
        with pytest.raises(ValueError, match=cause):
            call(np.array(q, float))


def test_a_robot_stops_at_a_point_of_a_cloud(tmp_path, random):
    robot = carom.Robot.load(cart(tmp_path / "cart.urdf"))
    points = random.uniform([1, -1, -1], [3, 1, 1], (5000, 3))
    inside = 0.11**2 - (points[:, 1:] ** 2).sum(1)
    first = (points[inside > 0, 0] - np.sqrt(inside[inside > 0])).min()
    time = robot.first_contact([0], [4], world_of(carom.PointCloud(points, 0.01)))
    assert -1e-12 <= first - 4 * time < 1e-3
