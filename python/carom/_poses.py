"""Poses, in all the forms that users have them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from carom import _core
from carom._arrays import Floats, Numbers, adjacent, common_batch, numbers, vectors


class _SciPyMotion(Protocol):
    def as_matrix(self) -> Any: ...


class _PinocchioPlacement(Protocol):
    @property
    def homogeneous(self) -> Any: ...


class _PinocchioQuaternion(Protocol):
    def coeffs(self) -> Any: ...


OnePose: TypeAlias = Sequence[float] | _PinocchioPlacement | _PinocchioQuaternion | None
PoseLike: TypeAlias = OnePose | ArrayLike | _SciPyMotion | Sequence["PoseLike"]
PoseNumbers: TypeAlias = tuple[float, ...]

_UNMOVED = (0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0)
_XYZW_TO_WXYZ = [3, 0, 1, 2]
_MOST_NESTING = 32
_FORMS = "a pose is 3 numbers, 7 or a 4x4 matrix, and a batch is (n, 7) or (n, 4, 4)"


def pose(
    position: ArrayLike | None = None,
    rotation: object = None,
    *,
    wxyz: ArrayLike | None = None,
    xyzw: ArrayLike | None = None,
    matrix: ArrayLike | _SciPyMotion | _PinocchioPlacement | None = None,
) -> Floats:
    """Makes a pose, x y z qw qx qy qz, or a batch of them.

    Args:
        position: Of the shape (3,) or (n, 3). It broadcasts against the rotation.
        rotation: A Rotation of SciPy, or a Quaternion of Pinocchio.
        wxyz: Quaternions with the scalar first, as in MuJoCo and trimesh.
        xyzw: Quaternions with the scalar last, as in SciPy, Pinocchio and ROS.
        matrix: 3x3 rotations or, without `position`, 4x4 transforms.
    """
    if sum(given is not None for given in (rotation, wxyz, xyzw, matrix)) > 1:
        raise TypeError("give only one of rotation, wxyz, xyzw and matrix")
    if _is_rotation(matrix):
        rotation, matrix = matrix, None
    if matrix is not None:
        array = numbers(_numbers_of(matrix) if _is_object(matrix) else matrix, "matrix")
        if array.shape[-2:] == (4, 4) and position is None:
            return _from_matrices(array, "matrix")
        if array.shape[-2:] != (3, 3):
            raise ValueError(
                f"matrix must be 3x3, or 4x4 with no position, but has the shape {array.shape}"
            )
        whole = np.zeros((*array.shape[:-2], 4, 4))
        whole[..., :3, :3], whole[..., 3, 3] = array, 1
        quaternions: Numbers = _from_matrices(whole, "matrix")[..., 3:]
    elif rotation is not None:
        if not _is_rotation(rotation):
            raise TypeError(
                "rotation must be an object of SciPy or Pinocchio; "
                "name plain numbers by their order, as wxyz=, xyzw= or matrix="
            )
        quaternions = poses(rotation, "rotation")[..., 3:]
    elif xyzw is not None:
        quaternions = vectors(xyzw, "xyzw", 4)[..., _XYZW_TO_WXYZ]
    else:
        quaternions = vectors(_UNMOVED[3:] if wxyz is None else wxyz, "wxyz", 4)

    positions = vectors(_UNMOVED[:3] if position is None else position, "position")
    batch = common_batch(position=positions.shape[:-1], rotation=quaternions.shape[:-1])
    made = np.empty((*batch, 7))
    made[..., :3], made[..., 3:] = positions, quaternions
    if not np.isfinite(made).all() or not made[..., 3:].any(axis=-1).all():
        pose_matrix(made)  # Raises, and names the row and the cause.
    return made


def pose_matrix(pose: PoseLike) -> Floats:
    """The 4x4 matrix of a pose, or of each in a batch."""
    return _convert(_core.matrices_from_poses, poses(pose, "pose"), (4, 4), "pose")


def poses(value: object, name: str, forms: str = _FORMS) -> Numbers:
    """An array of (..., 7). `forms` tells one who gave another shape what is expected."""
    array = _array_of(value, name, 0)
    if array.shape[-1:] == (7,):
        return array
    if array.shape[-2:] == (4, 4):
        return _from_matrices(array, name)
    if array.shape == (3,):
        return np.concatenate([array, _UNMOVED[3:]])
    if array.shape == (0,):
        return array.reshape(0, 7)
    raise ValueError(
        f"{name} has the shape {array.shape}, but {forms}; "
        "carom.pose() makes those of positions and rotations"
    )


def one_pose(value: object, name: str) -> PoseNumbers:
    plain = _core.plain_pose(value, name)
    if plain is not None:
        return plain
    array = poses(value, name)
    if array.ndim != 1:
        raise ValueError(f"{name} must be one pose, but is a batch of {array.shape[:-1]}")
    return tuple(array.astype(np.float64).tolist())


def _is_object(value: object) -> bool:
    return any(hasattr(value, name) for name in ("homogeneous", "as_matrix", "coeffs"))


def _is_rotation(value: object) -> bool:
    return hasattr(value, "as_quat") or hasattr(value, "coeffs")


def _numbers_of(value: Any) -> object:
    """Known by their methods, so that neither SciPy nor Pinocchio need be installed."""
    if hasattr(value, "homogeneous"):
        return value.homogeneous
    if hasattr(value, "as_quat"):
        return pose(xyzw=value.as_quat())
    return pose(xyzw=value.coeffs()) if hasattr(value, "coeffs") else value.as_matrix()


def _array_of(value: Any, name: str, depth: int) -> Numbers:
    if value is None:
        return np.array(_UNMOVED)
    if isinstance(value, np.ndarray) and value.dtype != object:
        return numbers(value, name)
    if _is_object(value):
        return numbers(_numbers_of(value), name)
    if depth < _MOST_NESTING and _holds_poses(value):
        each = [_array_of(item, name, depth + 1) for item in value]
        if len({array.shape for array in each}) > 1:
            if any(array.shape[-1:] == (3,) for array in each) and any(map(_is_rotation, value)):
                raise TypeError(
                    f"{name} has a position beside a rotation, which would be two poses; "
                    "carom.pose(position, rotation) joins them into one"
                )
            each = [poses(array, name) for array in each]
        return numbers(each, name)
    return numbers(value, name)


def _holds_poses(value: Any) -> bool:
    """Whether it is a sequence with objects or None in it, which NumPy cannot read as a whole."""
    if isinstance(value, (str, bytes, memoryview, dict)) or not hasattr(value, "__getitem__"):
        return False
    if hasattr(value, "__array__") and getattr(value, "dtype", None) != np.dtype(object):
        return False
    if not hasattr(value, "__len__") or getattr(value, "ndim", 1) == 0:
        return False
    kinds = {type(item): item for item in value}.values()
    if any(isinstance(item, (int, float, np.number)) for item in kinds):
        return False
    return any(item is None or _is_object(item) or _holds_objects(item) for item in kinds)


def _holds_objects(value: Any) -> bool:
    if isinstance(value, (str, np.ndarray)) or not hasattr(value, "__len__"):
        return False
    return any(item is None or _is_object(item) for item in value)


def _from_matrices(array: Numbers, name: str) -> Floats:
    flat = array.reshape(*array.shape[:-2], 16)
    return _convert(_core.poses_from_matrices, flat, (7,), name)


def _convert(
    conversion: Callable[[Numbers], bytearray | tuple[int, str]],
    array: Numbers,
    item_shape: tuple[int, ...],
    name: str,
) -> Floats:
    batch = array.shape[:-1]
    result = conversion(adjacent(array.reshape(-1, array.shape[-1]).astype(np.float64, copy=False)))
    if isinstance(result, tuple):
        index = [int(i) for i in np.unravel_index(result[0], batch)] if batch else ""
        raise ValueError(f"{name}{index}: {result[1].removeprefix('the pose: ')}")
    return np.frombuffer(result, np.float64).reshape(*batch, *item_shape)
