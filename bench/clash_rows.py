"""Checks of assemblies, and the same search in IfcOpenShell."""

from __future__ import annotations

import json
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import ifcopenshell.geom
import ifcopenshell.guid
import trimesh
from building import Element, building, prism
from row import Row

import carom

TOLERANCE = 0.002


def inline(mesh: Any) -> dict[str, Any]:
    return {"type": "mesh", "vertices": mesh.vertices.tolist(), "triangles": mesh.faces.tolist()}


def write_scene(path: Path, elements: list[Element]) -> Path:
    names = {profile: str(i) for i, profile in enumerate({own.profile: 0 for own in elements})}
    bodies = []
    for own in elements:
        rotation = trimesh.transformations.quaternion_from_matrix(own.matrix)
        place = {"position": own.matrix[:3, 3].tolist(), "rotation": rotation.tolist()}
        bodies.append({"name": own.name, "shape": names[own.profile], **place})
    shapes = {name: inline(prism(*profile)) for profile, name in names.items()}
    path.write_text(json.dumps({"shapes": shapes, "bodies": bodies}))
    return path


def as_ifc(elements: list[Element]) -> Any:
    """The same triangles, and each repeated mesh once."""
    model = ifcopenshell.file(schema="IFC4")
    make = model.create_entity

    def axes(matrix: Any) -> Any:
        x, _, z, origin = matrix[:3].T.tolist()
        directions = make("IfcDirection", z), make("IfcDirection", x)
        return make("IfcAxis2Placement3D", make("IfcCartesianPoint", origin), *directions)

    world = axes(carom.pose_matrix(None))
    context = make("IfcGeometricRepresentationContext", None, "Model", 3, 1e-5, world)
    units = make("IfcUnitAssignment", [make("IfcSIUnit", None, "LENGTHUNIT", None, "METRE")])
    make(
        "IfcProject",
        ifcopenshell.guid.new(),
        RepresentationContexts=[context],
        UnitsInContext=units,
    )

    @cache
    def shape(profile: tuple[Any, ...]) -> Any:
        mesh = prism(*profile)
        points = make("IfcCartesianPointList3D", mesh.vertices.tolist())
        faces = make("IfcTriangulatedFaceSet", points, None, True, (mesh.faces + 1).tolist())
        body = make("IfcShapeRepresentation", context, "Body", "Tessellation", [faces])
        return make("IfcProductDefinitionShape", None, None, [body])

    for own in elements:
        make(
            "IfcBuildingElementProxy",
            ifcopenshell.guid.new(),
            Name=own.name,
            ObjectPlacement=make("IfcLocalPlacement", None, axes(own.matrix)),
            Representation=shape(own.profile),
        )
    return model


def tally(pairs: set[frozenset[str]]) -> Counter[str]:
    return Counter("-".join(sorted(name.split()[0] for name in pair)) for pair in pairs)


def compare(found: set[frozenset[str]], peer: set[frozenset[str]]) -> tuple[bool, str]:
    """The peer misses pipes that are placed twice. It reports some doors, which are flush in their
    openings, and with its quicker setting the clamps, which are 0.5 mm too tight.
    """
    ours, theirs = tally(found - peer), tally(peer - found)
    explained = ours.keys() <= {"pipe-pipe"} and theirs.keys() <= {"door-wall", "clamp-pipe"}
    return explained, f"{len(found)} found; only by carom {dict(ours)}, by the peer {dict(theirs)}"


def building_row(folder: Path, count: int) -> Row:
    """carom also reads its file and builds its meshes. The peer is given its triangles."""

    @cache
    def prepared() -> tuple[Path, Any, list[Any]]:
        elements = building(count)
        model, settings = as_ifc(elements), ifcopenshell.geom.settings()
        shapes = list(ifcopenshell.geom.iterate(settings, model))
        return write_scene(folder / "building.json", elements), model, shapes

    def ours() -> set[frozenset[str]]:
        found = carom.check(prepared()[0], tolerance=TOLERANCE)
        return {frozenset((pair.a, pair.b)) for pair in found.pairs}

    def theirs(check_all: bool) -> set[frozenset[str]]:
        _, model, shapes = prepared()
        tree, products = (
            ifcopenshell.geom.tree(backend="opencascade.trianglebvh"),
            model.by_type("IfcElement"),
        )
        for shape in shapes:
            tree.add_element(shape)
        found = tree.clash_intersection_many(products, products, TOLERANCE, check_all)
        return {frozenset((clash.a.get_argument(2), clash.b.get_argument(2))) for clash in found}

    settings = {"deepest": partial(theirs, check_all=True), "any": partial(theirs, check_all=False)}
    return Row(f"clashes/building/{count}", 1, ours, settings, "5x", compare, rounds=3)


def fit_row(folder: Path, count: int) -> Row:
    """Faceted bolts in faceted holes, each pair turned its own way."""
    plate = trimesh.creation.annulus(4, 12, 4, sections=29)
    bolt = trimesh.creation.cylinder(4, 16, sections=24)
    bodies = [
        {"shape": shape, "position": [40 * (i % 50), 40 * (i // 50), 0], "rotation": [1, i, 2, 3]}
        for i in range(count)
        for shape in ("plate", "bolt")
    ]
    path = folder / f"fits{count}.json"
    shapes = {"plate": inline(plate), "bolt": inline(bolt)}
    path.write_text(json.dumps({"shapes": shapes, "bodies": bodies}))
    run = partial(carom.check, path, tolerance=0.03)
    target = "100x one" if count > 1 else ""
    return Row(f"clashes/fits/{count}", 1, run, None, target, lambda found: (found.clear, ""))


def clash_rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        yield fit_row(Path(folder), 1)
        yield fit_row(Path(folder), 2500)
        yield building_row(Path(folder), 10_000)
