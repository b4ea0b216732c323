"""Checks a robot against itself in many configurations, with link poses from Pinocchio.

python examples/robot.py panda.urdf --srdf panda.srdf --packages path/to/packages
"""

from __future__ import annotations

import argparse
import itertools
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pinocchio as pin
from numpy.typing import NDArray

import carom

Floats = NDArray[np.float64]


def shape_of(element: Any) -> carom.Shape:
    """A <collision> element, as Pinocchio has read it."""
    geometry = element.geometry
    match type(geometry).__name__:
        case "Box":
            return carom.Box(2 * geometry.halfSide)
        case "Sphere":
            return carom.Sphere(geometry.radius)
        case "Cylinder":
            return carom.Cylinder(geometry.radius, 2 * geometry.halfLength)
        case "Capsule":
            return carom.Capsule(geometry.radius, 2 * geometry.halfLength)
    if Path(element.meshPath).suffix.lower() in (".obj", ".stl", ".ply", ".off"):
        return carom.Mesh.load(element.meshPath, scale=element.meshScale)
    faces = [geometry.tri_indices(i) for i in range(geometry.num_tris)]
    return carom.Mesh(geometry.vertices(), [(face[0], face[1], face[2]) for face in faces])


class Robot:
    """A scene with a body for each link that has collision geometry."""

    def __init__(self, urdf: str, srdf: str | None = None, packages: Sequence[str] = ()) -> None:
        self.model = pin.buildModelFromUrdf(urdf)
        folders = [*packages, str(Path(urdf).parent)]
        self.geometry = pin.buildGeomFromUrdf(self.model, urdf, pin.COLLISION, package_dirs=folders)
        self.geometry.addAllCollisionPairs()
        if srdf:
            pin.removeCollisionPairs(self.model, self.geometry, srdf)

        elements = list(self.geometry.geometryObjects)
        links = [self.model.frames[element.parentFrame].name for element in elements]
        parts, joint_of = defaultdict(list), {}
        for link, element in zip(links, elements, strict=True):
            parts[link].append((shape_of(element), element.placement))
            joint_of[link] = element.parentJoint
        self.joints = list(joint_of.values())

        self.scene = carom.Scene()
        for link, own in parts.items():
            self.scene.add(carom.Compound(own), name=link)
        tested = {
            frozenset((links[p.first], links[p.second])) for p in self.geometry.collisionPairs
        }
        for a, b in itertools.combinations(parts, 2):
            if frozenset((a, b)) not in tested:
                self.scene.ignore(a, b)

        # Reading placements one at a time would cost more than all the checks. The regressor of
        # the centre of mass holds them in one array: [position, rotation] over the total mass.
        self._weighted = self.model.copy()
        for joint in range(self.model.njoints):
            self._weighted.inertias[joint] = pin.Inertia.FromSphere(1.0, 1.0)
        self._data = self._weighted.createData()

    def plain_link_poses(self, configurations: Floats) -> Floats:
        """(n, links, 4, 4): the placement of the joint that carries each link."""
        data, placements = self.model.createData(), []
        for q in configurations:
            pin.forwardKinematics(self.model, data, q)
            placements.append([data.oMi[joint].homogeneous for joint in self.joints])
        return np.array(placements).reshape(-1, len(self.joints), 4, 4)

    def link_poses(self, configurations: Floats) -> Floats:
        """The same as `plain_link_poses`, several times as fast."""
        model, data, moving = self._weighted, self._data, self.model.njoints - 1
        blocks = np.array([pin.computeStaticRegressor(model, data, q) for q in configurations])
        blocks = moving * blocks.reshape(-1, 3, moving, 4).swapaxes(1, 2)
        placements = np.tile(np.eye(4), (len(configurations), 1 + moving, 1, 1))
        placements[:, 1:, :3, :3], placements[:, 1:, :3, 3] = blocks[..., 1:], blocks[..., 0]
        return placements[:, self.joints]

    def collides(self, configurations: Floats) -> NDArray[np.bool_]:
        return self.scene.collide_batch(self.link_poses(configurations))

    def clearances(self, configurations: Floats) -> Floats:
        """Zero for a collision. Its depth would take far longer to find than a gap."""
        poses = self.link_poses(configurations)
        free, clearances = ~self.scene.collide_batch(poses), np.zeros(len(poses))
        clearances[free] = self.scene.closest_batch(poses[free]).distance
        return clearances

    def random_configurations(self, count: int, seed: int = 0) -> Floats:
        """Within the limits of the joints, or within ±π for those that have none."""
        lower = np.where(
            self.model.lowerPositionLimit > -1e9, self.model.lowerPositionLimit, -np.pi
        )
        upper = np.where(self.model.upperPositionLimit < 1e9, self.model.upperPositionLimit, np.pi)
        draws = np.random.default_rng(seed).uniform(lower, upper, (count, self.model.nq))
        return np.array([pin.normalize(self.model, q) for q in draws])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("urdf")
    parser.add_argument("--srdf", help="names the pairs of links that are not to be tested")
    parser.add_argument("--packages", nargs="+", default=[], help="folders for package:// paths")
    parser.add_argument("--count", type=int, default=10_000, help="random configurations")
    given = parser.parse_args()
    try:
        robot = Robot(given.urdf, given.srdf, given.packages)
    except (OSError, ValueError) as error:
        parser.error(str(error))

    configurations = robot.random_configurations(given.count)
    start = time.perf_counter()
    colliding = robot.collides(configurations)
    seconds = time.perf_counter() - start
    print(f"{colliding.sum()} of {given.count} configurations collide ({seconds:.3f} s)")

    closest = robot.scene.closest_batch(robot.link_poses(configurations)[~colliding])
    if len(closest) and closest.distance.min() < np.inf:
        tightest = closest[closest.distance.argmin()]
        a, b = robot.scene[tightest.a].name, robot.scene[tightest.b].name
        print(f"the tightest of the others has {tightest.distance:.3g} between {a} and {b}")


if __name__ == "__main__":
    main()
