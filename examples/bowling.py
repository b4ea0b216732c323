"""Bowls scenes/bowling.json at 23 offsets by 11 entry angles, and plots the strike rate.

python examples/bowling.py --program build/carom -o strikes.svg
"""

from __future__ import annotations

import argparse
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

SCENE = Path(__file__).parent / "scenes/bowling.json"
INCH = 0.0254
OFFSETS = [i / 4 for i in range(23)]
"""In inches, from the head pin's centre to the ball's when the two meet."""
ANGLES = list(range(11))
"""In degrees, turning in towards the head pin."""
RUN_UP = 0.1


class Shot(NamedTuple):
    offset: float
    angle: float
    standing: list[int]
    hit: list[int]
    """The pins that the ball itself struck before it passed the last row."""


def scene_for(offset: float, angle: float, friction: float | None) -> dict[str, Any]:
    """The ball rolls straight at the speed that it has in the scene."""
    scene: dict[str, Any] = json.loads(SCENE.read_text())
    ball = next(body for body in scene["bodies"] if body["name"] == "ball")
    radius, speed = ball["shape"]["radius"], math.hypot(*ball["velocity"])
    reach = radius + max(row[1] for row in scene["shapes"]["pin"]["profile"])
    x, y = offset * INCH, -math.sqrt(reach**2 - (offset * INCH) ** 2)
    across, ahead = -math.sin(math.radians(angle)), math.cos(math.radians(angle))
    ball["position"] = [x - RUN_UP * across, y - RUN_UP * ahead, radius]
    ball["velocity"] = [speed * across, speed * ahead, 0]
    ball["angular_velocity"] = [-speed * ahead / radius, speed * across / radius, 0]
    for body in scene["bodies"]:
        if friction is not None and "mass" in body:
            body["friction"] = friction
    return scene


def stands(pin: dict[str, Any]) -> bool:
    _, x, y, _ = pin["rotation"]
    return bool(1 - 2 * (x * x + y * y) > math.cos(math.radians(30)) and pin["position"][2] > -0.01)


def bowl(given: argparse.Namespace, offset: float, angle: float) -> Shot:
    scene = scene_for(offset, angle, given.friction)
    if given.step is not None:
        scene["step"] = given.step
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "shot.json")
        path.write_text(json.dumps(scene))
        command = [given.program, "simulate", str(path), "--json", "--threads", "1"]
        run = json.loads(subprocess.run(command, capture_output=True, text=True, check=True).stdout)
    pins = {b["name"]: b for b in run["bodies"] if b["name"].startswith("pin ")}
    deck_end = max(b["position"][1] for b in scene["bodies"] if b["name"] in pins)
    hit = {
        int(impact["a"][4:])
        for impact in run["impacts"]
        if impact["b"] == "ball" and impact["a"] in pins and impact["point"][1] < deck_end
    }
    return Shot(offset, angle, [int(n[4:]) for n, pin in pins.items() if stands(pin)], sorted(hit))


def rate(shots: list[Shot]) -> float:
    return 100 * sum(not shot.standing for shot in shots) / len(shots)


def label(x: float, y: float, text: object, anchor: str = "middle") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}">{text}</text>'


def block(x: float, y: float, width: float, height: float, color: str) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" fill="{color}"/>'


def plot(shots: list[Shot]) -> str:
    """A cell for each shot, with the strike rate of each column above and of each row beside."""
    cell, left, top, blue = 26, 64, 150, "#2456b3"
    right, bottom = left + cell * len(OFFSETS), top + cell * len(ANGLES)
    parts = [block(0, 0, right + 150, bottom + 50, "#fff")]
    title = f"{rate(shots):.1f}% strikes (blue). Other cells count the pins left standing."
    parts.append(label(left, 22, title, "start"))
    for shot in shots:
        x = left + cell * OFFSETS.index(shot.offset)
        y = bottom - cell * (shot.angle + 1)
        parts.append(block(x + 1, y + 1, cell - 2, cell - 2, "#eceef2" if shot.standing else blue))
        if shot.standing:
            parts.append(label(x + cell / 2, y + 17, len(shot.standing)))
    for column, offset in enumerate(OFFSETS):
        x, share = left + cell * column, rate([s for s in shots if s.offset == offset])
        parts.append(block(x + 4, top - 6 - 0.9 * share, cell - 8, 0.9 * share, "#8fa9dc"))
        parts.append(label(x + cell / 2, top - 10 - 0.9 * share, f"{share:.0f}"))
        if column % 2 == 0:
            parts.append(label(x + cell / 2, bottom + 16, f"{offset:g}"))
    for angle in ANGLES:
        y, share = bottom - cell * (angle + 1), rate([s for s in shots if s.angle == angle])
        parts.append(block(right + 6, y + 4, share, cell - 8, "#8fa9dc"))
        parts.append(label(right + 10 + share, y + 17, f"{share:.0f}%", "start"))
        parts.append(label(left - 6, y + 17, f"{angle}°", "end"))
    parts.append(label((left + right) / 2, bottom + 38, "Offset from the head pin, in inches"))
    parts.append(f'<g transform="rotate(-90)">{label(-(top + bottom) / 2, 22, "Entry angle")}</g>')
    size = f'width="{right + 150}" height="{bottom + 50}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    )
    return "\n".join([head, *parts, "</svg>\n"])


def commonest(groups: list[list[int]]) -> str:
    counts = Counter("-".join(map(str, group)) for group in groups if group)
    return ", ".join(f"{pins} ({count})" for pins, count in counts.most_common(4))


def report(shots: list[Shot]) -> None:
    print(f"Strikes: {rate(shots):.1f}% of {len(shots)}")
    by_angle = (f"{a}° {rate([s for s in shots if s.angle == a]):.0f}" for a in ANGLES)
    by_offset = (f"{o:g} {rate([s for s in shots if s.offset == o]):.0f}" for o in OFFSETS)
    print("% by angle:", ", ".join(by_angle))
    print("% by offset:", ", ".join(by_offset))
    flush = [s for s in shots if 2 <= s.offset <= 3 and 4 <= s.angle <= 6 and not s.standing]
    light = [s for s in shots if 3.25 <= s.offset <= 4.5]
    print(f"The ball's pins in {len(flush)} flush strikes:", commonest([s.hit for s in flush]))
    print(f"Left by {len(light)} light hits:", commonest([s.standing for s in light]))


def main() -> None:
    parser = argparse.ArgumentParser(description="Plots the strike rate of the bowling scene.")
    parser.add_argument("--program", default="carom", help="the path of the carom program")
    parser.add_argument("--step", type=float, help="in place of the scene's")
    parser.add_argument("--friction", type=float, help="of the ball and the pins")
    parser.add_argument("-o", "--output", type=Path, default="strikes.svg", help="the SVG to write")
    given = parser.parse_args()
    if not shutil.which(given.program):
        parser.error(f"there is no program {given.program}; give its path with --program")
    aims = [(offset, angle) for angle in ANGLES for offset in OFFSETS]
    try:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            shots = list(pool.map(lambda aim: bowl(given, *aim), aims))
        report(shots)
        given.output.write_text(plot(shots), encoding="utf-8")
    except subprocess.CalledProcessError as error:
        sys.exit(error.stderr.strip())
    except OSError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
