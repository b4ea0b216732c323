"""Stands in for `trimesh.collision`, so that changing one import is the whole migration.

>>> from carom.trimesh import CollisionManager

The one intended difference is that a closed mesh is a solid, so a part wholly inside another
collides with it. `CollisionManager(solid=False)` gives trimesh's meaning instead.
"""

from carom.trimesh._data import ContactData, DistanceData
from carom.trimesh._manager import CollisionManager, CollisionObject, scene_to_collision

__all__ = [
    "CollisionManager",
    "CollisionObject",
    "ContactData",
    "DistanceData",
    "scene_to_collision",
]

for _class in (CollisionManager, CollisionObject, ContactData, DistanceData):
    _class.__module__ = __name__
del _class
