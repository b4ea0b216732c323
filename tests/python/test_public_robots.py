"""The robots of the example-robot-data package, against Pinocchio with Coal."""

import itertools
from importlib import metadata
from xml.etree import ElementTree

import coal
import numpy as np
import pinocchio as pin
import pytest

import carom

FILES = sorted(
    path.locate()
    for path in metadata.files("example-robot-data")
    if path.suffix == ".urdf" and b"<link" in path.read_binary()
)
PAIRS = 6


def peer_configuration(model, robot, path, q):
    values = dict(zip(robot.joint_names, q, strict=True))
    mimics = {
        own.get("name"): own.find("mimic") for own in ElementTree.parse(path).findall("joint")
    }

    def value_of(name):
        if name in values:
            return values[name]
        mimic = mimics[name].attrib
        scale, offset = float(mimic.get("multiplier", 1)), float(mimic.get("offset", 0))
        return scale * value_of(mimic["joint"]) + offset

    full = pin.neutral(model)
    for name, joint in list(zip(model.names, model.joints, strict=True))[1:]:
        if joint.nq == 1:
            full[joint.idx_q] = value_of(name)
        elif joint.nq == 2:
            full[joint.idx_q : joint.idx_q + 2] = np.cos(value_of(name)), np.sin(value_of(name))
    return full


def peer_distance(first, second):
    request = coal.DistanceRequest()
    request.gjk_tolerance = 1e-9
    return min(
        coal.distance(*a, *b, request, coal.DistanceResult())
        for a, b in itertools.product(first, second)
    )


def only_pair(robot, a, b):
    """The same robot, but with no shapes on any other link."""
    version, name, links, joints, *_ = robot.__getstate__()
    links = tuple((own, parts if own in (a, b) else ()) for own, parts in links)
    made = carom.Robot.__new__(carom.Robot)
    made.__setstate__((version, name, links, joints, (), (), True))
    return made


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_poses_and_distances_agree_with_pinocchio(path, random):
    robot, model = carom.Robot.load(path), pin.buildModelFromUrdf(str(path))
    share = next(folder for folder in path.parents if folder.name == "share")
    geometry = pin.buildGeomFromUrdf(model, str(path), pin.COLLISION, package_dirs=[str(share)])
    q = random.uniform(*np.sort(np.clip(robot.limits, -3, 3)).T)
    data, placed = model.createData(), geometry.createData()
    pin.updateGeometryPlacements(
        model, data, geometry, placed, peer_configuration(model, robot, path, q)
    )
    pin.updateFramePlacements(model, data)
    for name, pose in zip(robot.link_names, carom.pose_matrix(robot.link_poses(q)), strict=True):
        expected = data.oMf[model.getFrameId(name, pin.BODY)].homogeneous
        np.testing.assert_allclose(pose, expected, rtol=0, atol=1e-9, err_msg=name)

    parts, carriers = {}, {}
    for own, at in zip(geometry.geometryObjects, placed.oMg, strict=True):
        name = model.frames[own.parentFrame].name
        parts.setdefault(name, []).append(
            (own.geometry, coal.Transform3s(at.rotation, at.translation))
        )
        carriers[name] = own.parentJoint
    pairs = [(a, b) for a, b in itertools.combinations(parts, 2) if carriers[a] != carriers[b]]
    for a, b in random.permutation(pairs)[:PAIRS]:
        found, expected = only_pair(robot, a, b).distance(q), peer_distance(parts[a], parts[b])
        # Coal reads meshes in floats, and takes them as surfaces, with nothing inside.
        if found.distance > 0:
            assert found.distance == pytest.approx(expected, abs=2e-6), (a, b)
        else:
            assert expected < 0.05 * robot.reach, (a, b)
