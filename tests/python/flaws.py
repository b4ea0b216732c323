"""Ways to damage a clean mesh, and to cut a solid into parts. A mesh is its (n, 3, 3) corners."""

import numpy as np
import trimesh
from scipy.spatial import ConvexHull, HalfspaceIntersection
from scipy.spatial.transform import Rotation

import carom


def mesh_of(corners, **options):
    indices = np.arange(3 * len(corners)).reshape(-1, 3)
    return carom.Mesh(corners.reshape(-1, 3), indices, **options)


def cuboid(low, high):
    return trimesh.creation.box(bounds=np.array([low, high], float)).triangles


def turned(corners, random):
    return corners @ Rotation.random(random_state=random).as_matrix().T


def clean_meshes():
    """Each is about 2 across, and has more than a hundred triangles."""
    ball = trimesh.creation.icosphere(2).triangles
    cup = [[0, -0.6], [1, -0.6], [1, 0.6], [0.7, 0.6], [0.7, -0.2], [0, -0.2]]
    return {
        "ball": ball,
        "block": trimesh.creation.box([2, 1.5, 1]).subdivide().subdivide().triangles,
        "cup": trimesh.creation.revolve(cup, sections=14).triangles,
        "hollow": np.vstack([ball, 0.5 * ball[:, ::-1]]),
        "ring": trimesh.creation.torus(0.7, 0.3, 14, 8).triangles,
    }


def some_of(corners, random, count):
    return random.choice(len(corners), count, replace=False)


def with_holes(corners, random):
    """No two touch, so each cap is the triangle that is missing."""
    gone = []
    for index in some_of(corners, random, 4):
        gaps = np.linalg.norm(corners[gone].reshape(-1, 1, 3) - corners[index], axis=-1)
        if gaps.min(initial=1) > 0:
            gone.append(index)
    return np.delete(corners, gone, axis=0)


def with_junctions(corners, random):
    chosen = some_of(corners, random, 8)
    a, b, c = np.moveaxis(corners[chosen], 1, 0)
    cut = a + random.uniform(0.2, 0.8, (8, 1)) * (b - a)
    halves = np.stack([a, cut, c], 1), np.stack([cut, b, c], 1)
    return np.vstack([np.delete(corners, chosen, axis=0), *halves])


def with_flips(corners, random):
    flipped = random.random(len(corners)) < 0.15
    return np.where(flipped[:, None, None], corners[:, ::-1], corners)


def with_copies(corners, random):
    count = random.choice([3, len(corners) // 3, len(corners)])
    copies = corners[some_of(corners, random, count)]
    return np.vstack([corners, copies if random.random() < 0.5 else copies[:, ::-1]])


def with_needles(corners, random):
    a, b, _ = np.moveaxis(corners[some_of(corners, random, 4)], 1, 0)
    return np.vstack([corners, np.stack([a, b, b], 1), np.stack([a, (a + b) / 2, b], 1)])


def with_cracks(corners, random):
    return corners + random.uniform(-1, 1, corners.shape) * 10 ** random.uniform(-9, -4.6)


def in_floats(corners, random):
    return corners.astype(np.float32).astype(float)


# In the order in which they are applied.
FLAWS = with_holes, with_junctions, with_flips, with_copies, with_needles, with_cracks, in_floats


def with_strays(corners, clean, random):
    """Adds a sheet and a solid that are buried in the clean shape, and so change nothing."""
    points = random.uniform(-1, 1, (400, 3))
    depths = -clean.signed_distance(points).distance
    centre, room = points[depths.argmax()], 0.5 * depths.max()
    sheet = centre + room * random.uniform(-1, 1, (1, 3, 3))
    return np.vstack([corners, sheet, centre + turned(cuboid([-room] * 3, [room] * 3), random)])


def random_polytope(random):
    return random.normal(size=(30, 3)) * random.uniform(0.3, 0.5, 3)


def cut_up(points, random, cuts, overlap):
    """The corners of convex parts that make up a hull, each reaching `overlap` past every cut."""
    parts = [points]
    for _ in range(cuts):
        widest = np.argmax([ConvexHull(part).volume for part in parts])
        hull = ConvexHull(parts.pop(widest))
        corners = hull.points[hull.vertices]
        normal = np.eye(3)[random.integers(3)] if random.random() < 0.5 else random.normal(size=3)
        normal = normal / np.linalg.norm(normal)
        middle = corners.mean(0)
        for side in normal, -normal:
            plane = np.r_[side, -side @ middle - overlap]
            inside = middle + 0.3 * (corners[(corners @ side).argmin()] - middle)
            cell = HalfspaceIntersection(np.vstack([hull.equations, plane]), inside)
            parts.append(cell.intersections)
    return parts


def faces_of(points):
    hull = ConvexHull(points)
    corners = hull.points[hull.simplices]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    outward = (normals * hull.equations[:, :3]).sum(1) > 0
    return np.where(outward[:, None, None], corners, corners[:, ::-1])
