"""3D collision detection with certified distances, for any shape against any shape.

>>> import carom
>>> carom.distance(carom.Box([2, 2, 2]), None, carom.Sphere(1), [0, 0, 1.75]).distance
-0.25

A pose is None, three numbers, seven (x y z qw qx qy qz), a 4x4 matrix, or an object of SciPy or
Pinocchio. An array of them is a batch, which runs on threads and gives arrays.
"""

from carom import _core, _public
from carom import trimesh as trimesh
from carom._bodies import Body
from carom._bounds import AABB, OBB, Ball, overlapping_boxes
from carom._collision_step import CollisionReport, collision_step
from carom._core import ConflictError
from carom._events import ContactEvent
from carom._features import (
    edge_edge_impact,
    feature_impact,
    vertex_edge_impact,
    vertex_face_impact,
    vertex_vertex_impact,
)
from carom._files import MeshFile, read_mesh
from carom._impact_results import BodyImpact, Crossings, FeaturePair, Impact, PairKind
from carom._level_set import LevelSet
from carom._motions import Motion, MotionLike, time_of_impact
from carom._pairs import Cache, collide, contacts, crossings, distance, moore_wilhelms, near
from carom._point_shapes import Compound, Convex, Mesh
from carom._poses import PoseLike, pose, pose_matrix
from carom._primitives import Box, Capsule, Cone, Cylinder, Ellipsoid, HalfSpace, Sphere
from carom._probes import closest_point, raycast, signed_distance
from carom._records import Many, One
from carom._replay import Replay
from carom._response import Impulse, StruckBody, collision_velocities, contact_impulse
from carom._results import (
    BodySeparation,
    ClosestPoint,
    Contacts,
    Estimate,
    Nearest,
    NearPairs,
    RayHit,
    Separation,
)
from carom._robot import Robot, RobotGap
from carom._scene import Scene
from carom._scene_files import (
    Finding,
    Findings,
    ResolvedFinding,
    SelfFinding,
    check,
    load_scene,
    load_simulation,
)
from carom._sensed import HeightField, PointCloud, Voxels
from carom._shape import Mass, Shape
from carom._simulation import Simulation, SimulationOptions
from carom._simulation_results import (
    BodyContact,
    BodyKind,
    BodyState,
    Deformable,
    Energy,
    Event,
    EventKind,
    SimulationWarning,
    Timings,
)
from carom._sphere_tree import SphereTree, estimate_gap, inscribed_spheres
from carom._surface import Surface
from carom._swept import Revolved, Swept
from carom._work import instruction_set, progress, set_threads, threads

__version__: str = _core.VERSION

__all__ = [
    "AABB",
    "OBB",
    "Ball",
    "Body",
    "BodyContact",
    "BodyImpact",
    "BodyKind",
    "BodySeparation",
    "BodyState",
    "Box",
    "Cache",
    "Capsule",
    "ClosestPoint",
    "CollisionReport",
    "Compound",
    "Cone",
    "ConflictError",
    "ContactEvent",
    "Contacts",
    "Convex",
    "Crossings",
    "Cylinder",
    "Deformable",
    "Ellipsoid",
    "Energy",
    "Estimate",
    "Event",
    "EventKind",
    "FeaturePair",
    "Finding",
    "Findings",
    "HalfSpace",
    "HeightField",
    "Impact",
    "Impulse",
    "LevelSet",
    "Many",
    "Mass",
    "Mesh",
    "MeshFile",
    "Motion",
    "MotionLike",
    "NearPairs",
    "Nearest",
    "One",
    "PairKind",
    "PointCloud",
    "PoseLike",
    "RayHit",
    "Replay",
    "ResolvedFinding",
    "Revolved",
    "Robot",
    "RobotGap",
    "Scene",
    "SelfFinding",
    "Separation",
    "Shape",
    "Simulation",
    "SimulationOptions",
    "SimulationWarning",
    "Sphere",
    "SphereTree",
    "StruckBody",
    "Surface",
    "Swept",
    "Timings",
    "Voxels",
    "check",
    "closest_point",
    "collide",
    "collision_step",
    "collision_velocities",
    "contact_impulse",
    "contacts",
    "crossings",
    "distance",
    "edge_edge_impact",
    "estimate_gap",
    "feature_impact",
    "inscribed_spheres",
    "instruction_set",
    "load_scene",
    "load_simulation",
    "moore_wilhelms",
    "near",
    "overlapping_boxes",
    "pose",
    "pose_matrix",
    "progress",
    "raycast",
    "read_mesh",
    "set_threads",
    "signed_distance",
    "threads",
    "time_of_impact",
    "vertex_edge_impact",
    "vertex_face_impact",
    "vertex_vertex_impact",
]

_public.publish(__name__)
