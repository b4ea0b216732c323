"""Draws examples/scenes/meshes/pump_stand.step, an assembly with one clash of each kind.

It needs CadQuery: `pip install cadquery`. Lengths are in millimetres.
"""

from __future__ import annotations

import sys
from typing import Any

import cadquery as cq

BOLT_PLACES = [(-50, -30), (50, -30), (50, 30), (-50, 30)]


def block(length: float, width: float, height: float) -> Any:
    return cq.Workplane().box(length, width, height, centered=(True, True, False))


def tube(outer: float, inner: float, length: float) -> Any:
    return cq.Workplane().circle(outer / 2).circle(inner / 2).extrude(length)


def pump_stand() -> Any:
    stand = cq.Assembly(name="stand")

    def add(name: str, part: Any, place: tuple[float, float, float], turn: float = 0) -> None:
        stand.add(part, name=name, loc=cq.Location(place, (0, 0, 1), turn))

    add(
        "base", block(120, 80, 8).faces(">Z").workplane().pushPoints(BOLT_PLACES).hole(8), (0, 0, 0)
    )
    add("pump", block(40, 40, 30).faces(">Z").workplane().hole(12, 10), (0, 0, 8))
    add("cover", block(70, 60, 1), (0, 0, 50))

    # These fit exactly, but the corners of their facets dig into those of the holes.
    bolt = cq.Workplane().circle(4).extrude(14).faces(">Z").workplane().rect(12, 12).extrude(5)
    for number, (x, y) in enumerate(BOLT_PLACES, 1):
        add(f"bolt {number}", bolt, (x, y, -6), turn=17 * number)

    add("outlet", tube(12.6, 9, 40), (0, 0, 28))  # Too wide for the pump; the cover has no hole.
    add("dowel", cq.Workplane().circle(1.5).extrude(5), (35, 0, 1))  # The base has no hole.
    add("sensor", block(8, 8, 8), (-24.5, 0, 20))  # Half a millimetre from the pump.
    label = block(20, 10, 1)
    add("label", label, (0, -32, 8))
    add("label copy", label, (0, -32, 8))
    return stand


if __name__ == "__main__":
    pump_stand().export(sys.argv[1] if len(sys.argv) > 1 else "pump_stand.step")
