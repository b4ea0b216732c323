"""The manager beside trimesh's own, which runs on python-fcl."""

import inspect
import pickle

import fcl
import numpy as np
import pytest
import trimesh
from samples import TORUS, random_poses

import carom
from carom.trimesh import CollisionManager, scene_to_collision

BOX, BALL = trimesh.creation.box([0.6, 0.9, 1.2]), trimesh.creation.icosphere(1, 0.5)
PIPE = trimesh.creation.annulus(0.3, 0.5, 1, sections=10)
MESHES = [TORUS, PIPE, BOX, BALL]


def random_objects(random, count, reach, meshes=MESHES):
    transforms = carom.pose_matrix(random_poses(random, count, reach))
    return [(meshes[random.integers(len(meshes))], transform) for transform in transforms]


def both_managers(objects, prefix="part"):
    managers = CollisionManager(solid=False), trimesh.collision.CollisionManager()
    for manager in managers:
        for index, (mesh, transform) in enumerate(objects):
            manager.add_object(f"{prefix} {index}", mesh, transform)
    return managers


def test_the_methods_have_the_same_arguments():
    for name, theirs in inspect.getmembers(trimesh.collision.CollisionManager, inspect.isfunction):
        if not name.startswith("_"):
            arguments = [
                [(each.name, each.default) for each in inspect.signature(f).parameters.values()]
                for f in (getattr(CollisionManager, name), theirs)
            ]
            assert arguments[0] == arguments[1]


def test_verdicts_and_names_agree(random):
    verdicts = set()
    for _ in range(40):
        managers = both_managers(random_objects(random, 6, 3))
        others = both_managers(random_objects(random, 3, 3), "other")
        (mesh, transform), (_, moved) = random_objects(random, 2, 3)
        answers = []
        for manager, other in zip(managers, others, strict=True):
            manager.set_transform("part 1", moved)
            manager.remove_object("part 3")
            answers.append(
                [
                    manager.in_collision_internal(),
                    manager.in_collision_internal(return_names=True),
                    manager.in_collision_single(mesh, transform, return_names=True),
                    manager.in_collision_other(other, return_names=True),
                ]
            )
        assert answers[0] == answers[1]
        verdicts.add(answers[0][0])
    assert verdicts == {True, False}


def assert_same_gap(ours, theirs):
    if theirs[0] <= 0:
        assert ours[0] <= 0
        return 0
    assert ours[0] == pytest.approx(theirs[0], abs=1e-4)
    assert (ours[1], ours[2].names, ours[2].distance) == (theirs[1], theirs[2].names, ours[0])
    a, b = (ours[2].point(name) for name in ours[2].names)
    assert np.linalg.norm(a - b) == pytest.approx(ours[0])
    return 1


def test_distances_agree(random):
    apart = 0
    for _ in range(40):
        managers = both_managers(random_objects(random, 4, 5))
        others = both_managers(random_objects(random, 2, 5), "other")
        (outsider,) = random_objects(random, 1, 5)
        answers = [
            [
                manager.min_distance_internal(return_names=True, return_data=True),
                manager.min_distance_internal("part 2", return_names=True, return_data=True),
                manager.min_distance_single(*outsider, return_name=True, return_data=True),
                manager.min_distance_other(other, return_names=True, return_data=True),
            ]
            for manager, other in zip(managers, others, strict=True)
        ]
        apart += sum(map(assert_same_gap, *answers))
    assert apart > 80


def test_contacts_name_the_same_faces(random):
    compared = 0
    for _ in range(20):
        managers = both_managers(random_objects(random, 2, 0.7, [TORUS, PIPE]))
        ours, theirs = (
            {
                (contact.index("part 0"), contact.index("part 1"))
                for contact in manager.in_collision_internal(return_data=True)[1]
            }
            for manager in managers
        )
        assert ours == theirs
        compared += len(ours)
    assert compared > 100


def test_a_contact_of_convex_meshes_has_their_depth():
    transform = trimesh.transformations.translation_matrix([0.5, 0.1, 0.2])
    ours, theirs = (
        manager.in_collision_single(BOX, transform, return_data=True)[1][0]
        for manager in both_managers([(BOX, np.eye(4))])
    )
    assert (ours.names, ours.depth) == (theirs.names, pytest.approx(theirs.depth, abs=1e-5))
    np.testing.assert_allclose(ours.normal, theirs.normal, atol=1e-5)


def by_pair(contacts):
    """Each pair's names, in the order that its normals go with, and its contacts by their faces."""
    pairs = {}
    for contact in contacts:
        names = getattr(contact, "ordered_names", None) or tuple(contact._inds)
        pairs.setdefault(names, {})[tuple(map(contact.index, names))] = contact
    return pairs


def test_normals_point_the_same_way(random):
    cosines = []
    for _ in range(40):
        managers = both_managers(random_objects(random, 2, 0.8))
        others = both_managers(random_objects(random, 3, 1), "other")
        (outsider,) = random_objects(random, 1, 1)
        answers = [
            [
                by_pair(manager.in_collision_internal(return_data=True)[1]),
                by_pair(manager.in_collision_single(*outsider, return_data=True)[1]),
                by_pair(manager.in_collision_other(other, return_data=True)[1]),
            ]
            for manager, other in zip(managers, others, strict=True)
        ]
        for ours, theirs in zip(*answers, strict=True):
            assert ours.keys() == theirs.keys()
            for names, contacts in ours.items():
                shared = contacts.keys() & theirs[names].keys()
                each = [contacts[faces].normal @ theirs[names][faces].normal for faces in shared]
                cosines.append(np.mean(each))
    # FCL finds the direction for a convex mesh only roughly.
    assert len(cosines) > 100
    assert np.mean(np.array(cosines) > 0) > 0.97


def test_a_convex_mesh_meets_the_faces_that_it_holds(random):
    fine, compared = trimesh.creation.torus(1, 0.3, 40, 20), 0
    for _ in range(10):
        at, box_at = carom.pose_matrix(random_poses(random, 2, 0.7))
        manager = CollisionManager(solid=False)
        manager.add_object("ring", fine, at)
        contacts = manager.in_collision_single(BOX, box_at, return_data=True)[1]
        faces = [carom.Convex(face) for face in fine.triangles]
        expected = np.flatnonzero(carom.collide(faces, at, carom.Convex(BOX), box_at))
        assert [contact.index("ring") for contact in contacts] == expected.tolist()
        compared += len(expected)
    assert compared > 100


def test_concave_meshes_that_overlap_have_a_point_on_both():
    manager = both_managers([(TORUS, np.eye(4)), (TORUS, carom.pose_matrix([0.5, 0.1, 0.1]))])[0]
    length, data = manager.min_distance_internal(return_data=True)
    assert length == data.distance == manager.min_distance_internal() == 0
    for name, position in (("part 0", None), ("part 1", [0.5, 0.1, 0.1])):
        face = carom.Convex(TORUS.triangles[data.index(name)])
        assert face.closest_point(data.point(name), pose=position).distance < 1e-12


def test_objects_are_reached_and_moved_as_in_trimesh():
    moved = fcl.Transform(np.array([0.0, 1, 0, 0]), np.array([3.0, 0, 0]))
    for manager in both_managers([(BOX, np.eye(4)), (BOX, np.eye(4))]):
        first, second = (manager._objs[name]["obj"] for name in ("part 0", "part 1"))
        second.setTransform(moved)
        assert manager.min_distance_internal() == pytest.approx(2.4)
        first.setTransform(second.getTransform())
        np.testing.assert_allclose(first.getTransform().getRotation(), np.diag([1, -1, -1]))
        assert first.getTranslation().tolist() == [3, 0, 0]
        assert manager._objs["part 0"].keys() == {"obj", "geom"}


def test_the_documented_differences():
    manager = CollisionManager()
    manager.add_object("box", BOX)
    assert manager.in_collision_single(BOX, [0.6, 0, 0])
    gap = carom.distance(carom.Convex(BOX), None, carom.Mesh(TORUS), [1, 0, 0])
    assert manager.min_distance_single(TORUS, [1, 0, 0]) == gap.distance < 0
    with pytest.raises(ValueError, match="scales x"):
        manager.set_transform("box", np.diag([1.001, 1, 1, 1]))


def test_a_buried_part_collides_unless_meshes_are_hollow():
    grain = trimesh.creation.torus(0.1, 0.02).apply_translation([1, 0, 0])
    for solid in (True, False):
        manager = CollisionManager(solid=solid)
        manager.add_object("ring", TORUS)
        verdict, contacts = manager.in_collision_single(grain, return_data=True)
        assert verdict == bool(contacts) == solid == (manager.min_distance_single(grain) <= 0)


def test_a_mesh_that_changes_between_calls_is_seen_to():
    manager, mesh = CollisionManager(), BOX.copy()
    manager.add_object("box", mesh)
    assert manager.in_collision_single(mesh)
    mesh.apply_translation([5, 0, 0])
    assert manager.min_distance_single(mesh) == pytest.approx(4.4)


def test_a_scene_becomes_a_manager_that_pickles():
    scene = trimesh.Scene()
    scene.add_geometry(BOX, node_name="small")
    large = np.diag([2.0, 2, 2, 1])
    large[0, 3] = 1
    scene.add_geometry(BOX, node_name="large", transform=large)
    manager, objects = scene_to_collision(scene)
    assert pickle.loads(pickle.dumps(manager)).min_distance_internal() == pytest.approx(0.1)
    objects["large"].setTranslation([0.8, 0, 0])
    assert manager.in_collision_internal(return_names=True) == (True, {("large", "small")})
    with pytest.raises(ValueError, match="not in collision manager"):
        manager.remove_object("medium")
