"""Holds the package to compatibility/python.txt, which it may add to but never depart from.

Run as a program, this prints the record of the package as it is now.
"""

import ast
import dataclasses
import enum
import inspect

import pytest
from samples import ROOT

import carom
from carom._records import Result

RECORD = ROOT / "tests/compatibility/python.txt"
PROTOCOLS = {"__bool__", "__call__", "__contains__", "__getitem__", "__iter__", "__len__"}
PUBLIC = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in (carom, carom.trimesh)
    for name in module.__all__
}
# Their constructors are no part of the interface.
MADE_BY_THE_PACKAGE = (
    *(enum.Enum, Result, carom.LevelSet),
    *(carom.Deformable, carom.Mass, carom.MeshFile, carom.SimulationOptions, carom.Timings),
    *(carom.trimesh.CollisionObject, carom.trimesh.ContactData, carom.trimesh.DistanceData),
)


def signature(function):
    """Without annotations, which no running program depends on."""
    given = inspect.signature(function).parameters.values()
    kept = [each.replace(annotation=each.empty) for each in given if each.name != "self"]
    return str(inspect.Signature(kept))


def members(kind):
    """Those that the package defines, each with its signature or what else it is."""
    ours = [base for base in kind.__mro__ if base.__module__.startswith("carom")]
    for name in sorted({name for base in ours for name in vars(base)}):
        if name.startswith("_") and name not in PROTOCOLS:
            continue
        member = getattr(kind, name)
        if isinstance(member, enum.Enum):
            yield name, f"= {member.value}"
        elif inspect.isfunction(member) or inspect.ismethod(member):
            yield name, signature(member)
        else:
            yield name, "attribute"
    if dataclasses.is_dataclass(kind):
        yield from ((field.name, "attribute") for field in dataclasses.fields(kind))
    if issubclass(kind, tuple):
        yield "__iter__", f"gives {', '.join(kind._fields)}"


def is_made_by_users(kind):
    in_python = inspect.isfunction(kind.__init__) or issubclass(kind, tuple)
    return in_python and not issubclass(kind, MADE_BY_THE_PACKAGE)


def interface(inherited):
    """Each public name with its description. A member of a public base may be left to that."""
    for name, item in PUBLIC.items():
        if inspect.isfunction(item):
            yield name, signature(item)
        elif not inspect.isclass(item):
            yield name, "type"
        else:
            yield name, signature(item) if is_made_by_users(item) else "type"
            bases = [base for base in item.__mro__[1:] if base in PUBLIC.values()]
            errors = [base for base in item.__mro__[1:2] if issubclass(base, Exception)]
            yield from ((f"{name}:{base.__name__}", "base") for base in bases + errors)
            left = set() if inherited else {each for base in bases for each in members(base)}
            own = dict(members(item)).items()
            yield from ((f"{name}.{key}", what) for key, what in own if (key, what) not in left)


def parameters(text):
    """Those that may go by place, and all by name with their defaults."""
    given = ast.parse(f"lambda {text[1:-1]}: 0", mode="eval").body.args
    placed = [each.arg for each in given.args]
    names = placed + [each.arg for each in given.kwonlyargs]
    defaults = [None] * (len(placed) - len(given.defaults)) + given.defaults + given.kw_defaults
    named = {
        name: value and ast.unparse(value) for name, value in zip(names, defaults, strict=True)
    }
    return placed, named | ({"**": "any"} if given.kwarg else {})


def keeps(old, new):
    """Whether all that the old description allowed means the same under the new."""
    if not (old.startswith("(") and new.startswith("(")):
        return old == new or (old == "type" and new.startswith("("))
    (old_placed, old_named), (new_placed, new_named) = parameters(old), parameters(new)
    return (
        new_placed[: len(old_placed)] == old_placed
        and old_named.items() <= new_named.items()
        and all(default for name, default in new_named.items() if name not in old_named)
    )


def test_the_package_keeps_its_recorded_interface():
    recorded = [line.split(" ", 1) for line in RECORD.read_text(encoding="utf-8").splitlines()]
    now = dict(interface(inherited=True))
    assert recorded
    assert [
        f"{name} was {old}, and is {now.get(name, 'gone')}"
        for name, old in recorded
        if not keeps(old, now.get(name, "gone"))
    ] == []


@pytest.mark.parametrize(
    ("new", "kept"),
    [
        ("(a, b=(0, 1), *, c=None)", True),
        ("(a, b=(0, 1), d=2, *, e=3, c=None)", True),
        ("(a, b=(0, 1), c=None)", True),
        ("(a, b=(0, 2), *, c=None)", False),
        ("(a, b=(0, 1), *, c=None, d)", False),
        ("(a, d=2, b=(0, 1), *, c=None)", False),
        ("(a, *, b=(0, 1), c=None)", False),
        ("(x, b=(0, 1), *, c=None)", False),
        ("(a, b=(0, 1))", False),
        ("attribute", False),
        ("gone", False),
    ],
)
def test_a_signature_may_only_gain_optional_parameters(new, kept):
    assert keeps("(a, b=(0, 1), *, c=None)", new) == kept


if __name__ == "__main__":
    for entry in interface(inherited=False):
        print(*entry)
