"""IFC, through ifcopenshell. This runs only in the process of _cad.py."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Any

from carom import _glb
from carom._exchange import ExchangeFile

# Only a product has a placement and a representation as its sixth and seventh attributes.
_PRODUCT = re.compile(rb"\w*\('',[^,]*(?:,(?:''|\$)){3},(#\d+|\$),(#\d+|\$)[,)]")
_OWNER = re.compile(rb"^\w+\('',#\d+")
_ROOTS = (
    b"IFCPROJECT(",
    b"IFCRELAGGREGATES(",
    b"IFCRELCONTAINEDINSPATIALSTRUCTURE(",
    b"IFCRELVOIDSELEMENT(",
)
_VOIDS = (
    "IfcFeatureElementSubtraction",
    "IfcSpace",
    "IfcSpatialZone",
    "IfcExternalSpatialElement",
    "IfcVirtualElement",
    "IfcAnnotation",
    "IfcGrid",
    "IfcStructuralItem",
)
_SURFACES = ("IfcSolidModel", "IfcCsgPrimitive3D", "IfcFace", "IfcTessellatedFaceSet")
_DRAWN_FIRST = ("body", "facetation", "body-fallback")
_NEVER_DRAWN = ("annotation", "axis", "box", "clearance", "cog", "footprint", "lighting", "profile")


def _links(code: bytes) -> bytes:
    if not code.startswith(_ROOTS) and (product := _PRODUCT.match(code)):
        return product[1] + product[2]
    return b"" if code.startswith(b"IFCSTYLEDITEM(") else _OWNER.sub(b"", code)


def _open(source: Path) -> Any:
    import ifcopenshell

    def is_root(code: bytes) -> bool:
        product = _PRODUCT.match(code)
        return code.startswith(_ROOTS) or (product is not None and product[2] != b"$")

    file = ExchangeFile(source.read_bytes())
    geometry = file.check_geometry(
        [n for n, code in file.entities.items() if is_root(code)], _links
    )
    source.write_bytes(file.sound_text())
    try:
        model = ifcopenshell.open(source)
    except (ifcopenshell.Error, OSError) as error:
        cause = ifcopenshell.get_log().strip().rpartition("] ")[2]
        raise ValueError(cause or str(error)) from None
    # Reading the log also empties it.
    unknown = set(re.findall(r"'(\w+)' not found in schema", ifcopenshell.get_log()))
    kinds = tuple(f"{kind.upper()}(".encode() for kind in unknown)
    if lost := [number for number in geometry if file.entities[number].startswith(kinds)]:
        raise ValueError(
            f"{file.name_of(min(lost))} is of a kind that {model.schema} does not have"
        )
    return model


def _is_any(entity: Any, kinds: tuple[str, ...]) -> bool:
    return any(map(entity.is_a, kinds))


def _rank(shape: Any) -> int:
    """Of a product's representations, those of the lowest rank are its body. -1 is never one."""
    role, context = (shape.RepresentationIdentifier or "").lower(), shape.ContextOfItems
    if role in _NEVER_DRAWN or not shape.Items or (context.ContextType or "").lower() == "plan":
        return -1
    return (*_DRAWN_FIRST, role).index(role)


def _keep_body(model: Any, product: Any) -> bool:
    """Leaves a product one representation, since the kernel would mesh them all, or none."""
    shapes = [shape for shape in product.Representation.Representations if _rank(shape) >= 0]
    if not shapes or _is_any(product, _VOIDS):
        return False
    best = min(map(_rank, shapes))
    body, *others = (shape for shape in shapes if _rank(shape) == best)
    if others:
        items = dict.fromkeys(item for shape in (body, *others) for item in shape.Items)
        body = model.createIfcShapeRepresentation(body.ContextOfItems, "Body", None, list(items))
    product.Representation.Representations = [body]
    return True


def _is_whole(model: Any, product: Any, has_triangles: bool, failed: set[int]) -> bool:
    """The kernel goes on without an item or an opening that it cannot build."""
    if has_triangles and not failed:
        return True
    openings = [link.RelatedOpeningElement for link in getattr(product, "HasOpenings", ())]
    forms = [owner.Representation for owner in (product, *openings) if owner.Representation]
    shapes = [e for form in forms for e in model.traverse(form) if e.is_a("IfcShapeRepresentation")]
    if any(item.id() in failed for shape in shapes for item in (shape, *shape.Items)):
        return False
    # A body may be only curves.
    body = () if has_triangles else model.traverse(product.Representation)
    return not any(_is_any(entity, _SURFACES) for entity in body)


def convert(source: Path) -> tuple[bytes, str]:
    """Gives binary glTF, and any warning."""
    import ifcopenshell.geom

    model = _open(source)
    products = [p for p in model.by_type("IfcProduct") if p.Representation and _keep_body(model, p)]
    if not products:
        raise ValueError("the file has no triangles")
    contexts = {p.Representation.Representations[0].ContextOfItems.id() for p in products}
    settings = ifcopenshell.geom.settings()
    settings.set("no-normals", True)
    settings.set("context-ids", sorted(contexts))

    built, nodes = _glb.Builder(), {}
    meshes: dict[tuple[bytes, bytes], int] = {}
    for shape in ifcopenshell.geom.iterator(settings, model, os.cpu_count() or 1, include=products):
        arrays = shape.geometry.verts_buffer, shape.geometry.faces_buffer
        if not arrays[1]:
            continue
        if arrays not in meshes:
            meshes[arrays] = built.mesh(*arrays)
        name, matrix = shape.name or f"{shape.type} {shape.guid}", shape.transformation.matrix
        nodes[shape.id] = {"name": name, "mesh": meshes[arrays], "matrix": matrix}

    errors = re.findall(r"^\[error\].*(?:\n[^[].*)*", ifcopenshell.get_log(), re.M | re.I)
    failed = {int(n) for error in errors for n in re.findall(r"^#(\d+)=", error, re.M)}
    for product in products:
        if not _is_whole(model, product, product.id() in nodes, failed):
            name = f'{product.is_a()} #{product.id()}, "{product.Name or product.GlobalId}"'
            raise ValueError(f"the body of {name}, could not be read")
    warning = f"in an IFC file, #{min(failed)} could not be built in full" if failed else ""
    # Threads finish in any order, and bodies go in that of the file.
    return built.glb([nodes[number] for number in sorted(nodes)]), warning
