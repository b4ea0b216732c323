"""Stands in for `trimesh.collision`, so that changing one import is the whole migration.

>>> from carom.trimesh import CollisionManager

The main difference is that a closed mesh is a solid, so a part wholly inside another
collides with it. `CollisionManager(solid=False)` gives trimesh's meaning instead.
"""

from carom import _public
from carom.trimesh._data import ContactData, DistanceData
from carom.trimesh._manager import CollisionManager, scene_to_collision
from carom.trimesh._object import CollisionObject, Transform

__all__ = [
    "CollisionManager",
    "CollisionObject",
    "ContactData",
    "DistanceData",
    "Transform",
    "scene_to_collision",
]

_public.publish(__name__)
