"""Machine parts and their places, for the tests of checks. Quaternions are [w, x, y, z]."""

import cubes
import numpy as np

UNTURNED = np.array([1.0, 0, 0, 0])
GROUND = {"type": "halfspace"}


def box(*size):
    return {"type": "box", "size": size}


def ball(radius):
    return {"type": "sphere", "radius": radius}


def rod(radius, length, kind="cylinder"):
    return {"type": kind, "radius": radius, "length": length}


def mesh(vertices, triangles):
    rows = {"vertices": vertices, "triangles": triangles}
    return {"type": "mesh"} | {key: np.asarray(value).tolist() for key, value in rows.items()}


def block(*size, at=(0, 0, 0)):
    """A box as a mesh."""
    return mesh(np.array(cubes.corners([-0.5] * 3)) * size + at, cubes.TRIANGLES)


def square(side):
    """An open surface in the plane z = 0."""
    corners = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]
    return mesh(np.array(corners) * side / 2, [[0, 1, 2], [0, 2, 3]]) | {"solid": False}


def lathe(outline, sides, phase=0.0):
    """Turns a closed, anticlockwise outline of (radius, z) about z, with a corner at `phase`."""
    angles = phase + np.arange(sides) * 2 * np.pi / sides
    vertices = [[r * np.cos(a), r * np.sin(a), z] for r, z in outline for a in angles]
    triangles = []
    for low in range(len(outline)):
        high = (low + 1) % len(outline)
        for i in range(sides):
            a, b, c, d = (
                row * sides + (i + step) % sides
                for row, step in [(low, 0), (low, 1), (high, 1), (high, 0)]
            )
            halves = [(low, [a, b, c]), (high, [a, c, d])]
            triangles += [half for row, half in halves if outline[row][0] > 0]
    return mesh(vertices, triangles)


def tube(inner, outer, length, sides, phase=0.0):
    z = length / 2
    return lathe([(inner, -z), (outer, -z), (outer, z), (inner, z)], sides, phase)


def torus(major, minor):
    angles = np.arange(8) * np.pi / 4
    return lathe([(major + minor * np.cos(a), minor * np.sin(a)) for a in angles], 16)


def sagitta(radius, sides):
    """How far the middle of a facet lies within its circle."""
    return radius * (1 - np.cos(np.pi / sides))


def shells(*meshes):
    """One mesh of them all."""
    vertices, triangles = [], []
    for each in meshes:
        triangles += (np.array(each["triangles"]) + len(vertices)).tolist()
        vertices += each["vertices"]
    return mesh(vertices, triangles)


def inside_out(shape):
    return mesh(shape["vertices"], np.array(shape["triangles"])[:, ::-1])


def about(axis, angle):
    return np.r_[np.cos(angle / 2), np.sin(angle / 2) * np.eye(3)["xyz".index(axis)]]


class Frame:
    """A random place and attitude, in which a test sets its bodies up."""

    def __init__(self, seed, far=30):
        random = np.random.default_rng(seed)
        self.origin, turn = far * random.normal(size=3), random.normal(size=4)
        self.w, self.axis = turn[0] / np.linalg.norm(turn), turn[1:] / np.linalg.norm(turn)

    def turned(self, vectors):
        twice = 2 * np.cross(self.axis, vectors)
        return vectors + self.w * twice + np.cross(self.axis, twice)

    def pose(self, at=(0, 0, 0), turn=UNTURNED):
        w = self.w * turn[0] - self.axis @ turn[1:]
        axis = self.w * turn[1:] + turn[0] * self.axis + np.cross(self.axis, turn[1:])
        return {"position": (self.origin + self.turned(at)).tolist(), "rotation": [w, *axis]}

    def body(self, name, shape, at=(0, 0, 0), turn=UNTURNED, **keys):
        for key in keys.keys() & {"velocity", "angular_velocity"}:
            keys[key] = self.turned(keys[key]).tolist()
        return {"name": name, "shape": shape, **self.pose(at, turn), **keys}

    def key(self, time, at=(0, 0, 0), turn=UNTURNED):
        return {"time": time, **self.pose(at, turn)}

    def stl(self, shape):
        """The mesh in its place, and rounded to single precision there."""
        rows = np.zeros(len(shape["triangles"]), "3<f4, (3,3)<f4, <u2")
        rows["f1"] = (self.origin + self.turned(shape["vertices"]))[shape["triangles"]]
        return bytes(80) + len(rows).to_bytes(4, "little") + rows.tobytes()
