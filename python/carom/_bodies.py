"""The bodies of a scene: their ids and names, and changes to them."""

from __future__ import annotations

import operator
import os
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np

from carom import _core
from carom._arrays import Floats, Numbers, adjacent, expect_order, real
from carom._poses import PoseLike, one_pose, poses
from carom._shape import Shape
from carom._sides import expect_shape

ALL_GROUPS = 2**64 - 1

BodyKey: TypeAlias = int | np.integer[Any] | str

_STATE_VERSION = 1
_OWN_ATTRIBUTES = ("_scene", "_entries", "_names", "_next_id")

# Keeps the records here in step with the library's. No query takes it, and no fork catches it held.
_changing = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_changing.acquire,
        after_in_parent=_changing.release,
        after_in_child=_changing.release,
    )


@dataclass(frozen=True, eq=False, init=False)
class Body:
    """A posed shape with its filters: a record of one in a scene, or an outsider to test.

    Whatever form it was given in, `pose` holds x y z qw qx qy qz.
    """

    shape: Shape
    pose: Floats
    name: str | None
    groups: int
    mask: int
    padding: float

    def __init__(
        self,
        shape: Shape,
        pose: PoseLike = None,
        *,
        name: str | None = None,
        groups: int = 1,
        mask: int = ALL_GROUPS,
        padding: float = 0.0,
    ) -> None:
        expect_shape(shape, "shape")
        at = np.array(one_pose(pose, "pose"))
        vars(self).update(
            shape=shape, pose=at, name=name, groups=groups, mask=mask, padding=padding
        )


class _Entry(NamedTuple):
    id: int
    handle: int
    shape: Shape
    name: str | None
    ignored: set[int]


def bits(value: int, name: str) -> int:
    given = operator.index(value)
    if not -ALL_GROUPS <= given <= ALL_GROUPS or not given:
        raise ValueError(f"{name} is {given}, but must set at least one of 64 bits")
    return given & ALL_GROUPS  # So that ~2 means all but the second group.


def body_options(groups: int, mask: int, padding: float, body: int) -> tuple[int, int, float, int]:
    return bits(groups, "groups"), bits(mask, "mask"), real(padding, "padding"), body + 1


class Bodies:
    """The part of Scene that keeps its bodies."""

    def __init__(self) -> None:
        self._scene = _core.Scene()
        self._entries: dict[int, _Entry] = {}
        self._names: dict[str, int] = {}
        self._next_id = 0

    def add(
        self,
        shape: Shape,
        pose: PoseLike = None,
        *,
        name: str | None = None,
        groups: int = 1,
        mask: int = ALL_GROUPS,
        padding: float = 0.0,
    ) -> int:
        """Adds a body, and returns its id.

        Args:
            name: Unique in the scene.
            groups: A bit for each of 64 groups that the body is in.
            mask: A bit for each group that it may meet. Two bodies are tested only if each has a
                group in the other's mask.
            padding: Grows the body by this length in all directions.
        """
        expect_shape(shape, "shape")
        if name is not None and not isinstance(name, str):
            raise TypeError(f"name must be a string, but it is {type(name).__name__}")
        at = one_pose(pose, "pose")
        with _changing:
            if name in self._names:
                raise ValueError(f"the scene already has a body called {name!r}")
            body = self._next_id
            options = body_options(groups, mask, padding, body)
            handle = _core.scene_add(self._scene, shape, at, options)
            self._next_id += 1
            self._entries[body] = _Entry(body, handle, shape, name, set())
            if name is not None:
                self._names[name] = body
        return body

    def remove(self, body: BodyKey) -> None:
        """Removes a body, and forgets the pairs that were ignored with it."""
        with _changing:
            entry = self._entry(body)
            _core.scene_remove(self._scene, entry.handle)
            del self._entries[entry.id]
            if entry.name is not None:
                del self._names[entry.name]
            for other in entry.ignored:
                self._entries[other].ignored.discard(entry.id)

    def move(self, body: BodyKey | Iterable[BodyKey], pose: PoseLike) -> None:
        """Moves a body, or several bodies to a batch of poses. After an error, none has moved."""
        if isinstance(body, str) or not isinstance(body, Iterable):
            _core.scene_move(self._scene, self._entry(body).handle, one_pose(pose, "pose"))
            return
        handles, array = self._handles(body), poses(pose, "pose")
        if array.shape[:-1] not in ((), handles.shape):
            raise ValueError(f"there are {len(handles)} bodies, but {array.shape[:-1]} poses")
        _core.scene_move_batch(self._scene, handles.tobytes(), adjacent(array.reshape(-1, 7)))

    def configure(
        self,
        body: BodyKey,
        *,
        groups: int | None = None,
        mask: int | None = None,
        padding: float | None = None,
    ) -> None:
        """Changes those of a body's groups, mask and padding that are given."""
        with _changing:
            entry = self._entry(body)
            _, old_groups, old_mask, old_padding = _core.scene_get(self._scene, entry.handle)
            options = body_options(
                old_groups if groups is None else groups,
                old_mask if mask is None else mask,
                old_padding if padding is None else padding,
                entry.id,
            )
            _core.scene_configure(self._scene, entry.handle, options)

    def ignore(self, a: BodyKey, b: BodyKey, *, ignored: bool = True) -> None:
        """Stops testing two bodies against each other, or with `ignored=False` resumes it."""
        with _changing:
            first, second = self._entry(a), self._entry(b)
            _core.scene_ignore(self._scene, first.handle, second.handle, ignored)
            change = set.add if ignored else set.discard
            change(first.ignored, second.id)
            change(second.ignored, first.id)

    def id_of(self, body: BodyKey) -> int:
        """The id of the body with a name."""
        return self._entry(body).id

    def name_of(self, body: BodyKey) -> str | None:
        """The name of the body with an id, if it has one."""
        return self._entry(body).name

    def __len__(self) -> int:
        return len(self._entries)

    def __iter__(self) -> Iterator[int]:
        return iter(list(self._entries))

    def __contains__(self, body: object) -> bool:
        return body in self._names or body in self._entries

    def __getitem__(self, body: BodyKey) -> Body:
        with _changing:
            if body not in self:
                raise KeyError(f"the scene has no body {body!r}")
            entry = self._entry(body)
            pose, groups, mask, padding = _core.scene_get(self._scene, entry.handle)
        filters: dict[str, Any] = {"groups": groups, "mask": mask, "padding": padding}
        return Body(entry.shape, pose, name=entry.name, **filters)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self)} {'body' if len(self) == 1 else 'bodies'}>"

    def __copy__(self) -> Self:
        made = type(self).__new__(type(self))
        with _changing:
            vars(made).update(vars(self))
            made._scene, made._names = _core.scene_copy(self._scene), dict(self._names)
            made._entries = {
                body: entry._replace(ignored=set(entry.ignored))
                for body, entry in self._entries.items()
            }
        return made

    def __getstate__(self) -> dict[str, Any]:
        with _changing:
            entries = list(self._entries.values())
            return {
                "version": _STATE_VERSION,
                "bodies": [
                    (entry.id, entry.shape, entry.name, *_core.scene_get(self._scene, entry.handle))
                    for entry in entries
                ],
                "ignored": [(a.id, b) for a in entries for b in sorted(a.ignored) if a.id < b],
                "next_id": self._next_id,
                "attributes": {k: v for k, v in vars(self).items() if k not in _OWN_ATTRIBUTES},
            }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] > _STATE_VERSION:
            raise ValueError(f"the scene is newer than carom {_core.VERSION}; upgrade to read it")
        Bodies.__init__(self)
        for body, shape, name, pose, groups, mask, padding in state["bodies"]:
            self._next_id = body
            Bodies.add(self, shape, pose, name=name, groups=groups, mask=mask, padding=padding)
        for a, b in state["ignored"]:
            Bodies.ignore(self, a, b)
        self._next_id = state["next_id"]
        vars(self).update(state["attributes"])

    def _entry(self, body: BodyKey) -> _Entry:
        if isinstance(body, str):
            entry = self._entries.get(self._names.get(body, -1))
        elif isinstance(body, (int, np.integer)) and not isinstance(body, bool):
            entry = self._entries.get(body := int(body))
        else:
            raise TypeError(f"a body is given by its id or name, but this is {type(body).__name__}")
        if entry is None:
            raise ValueError(f"the scene has no body {body!r}")
        return entry

    def _handles(self, bodies: Iterable[BodyKey] | None) -> Numbers:
        if isinstance(bodies, (str, int, np.integer)):
            raise TypeError(f"bodies must be a sequence, as in [{bodies!r}]")
        expect_order(bodies, "bodies")
        entries = list(self._entries.values()) if bodies is None else map(self._entry, bodies)
        return np.array([entry.handle for entry in entries], np.uint64)
