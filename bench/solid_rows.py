"""A soft cube that lands on a sphere, beside MuJoCo's flex with the same mesh and material.

Run this file itself to search MuJoCo's settings again.
"""

from __future__ import annotations

import itertools
import time
from collections.abc import Iterator
from functools import cache, partial
from typing import Any, NamedTuple

import mujoco
import numpy as np
from row import Row

import carom

SIDE, CELLS, RADIUS, DROP, GAP = 0.3, 15, 0.5, 0.05, 0.003
MODULUS, RATIO, DENSITY, DAMPING, FRICTION = 1e5, 0.3, 1000, 0.01, 0.5
DURATION, STEPS = 0.3, (0.005, 0.02)

# The two have different laws for large strains and for damping, and MuJoCo's contacts give. So its
# sag may be this many times carom's, or as many times less.
LATITUDE = 2

TOLERANCES = (1e-8, 1e-3, 0.1, 1, 10, 100)


class Setting(NamedTuple):
    integrator: str
    substeps: int
    damping: float
    tolerance: float

    def __str__(self) -> str:
        return "{}/{}, damping {:g}, tolerance {:g};".format(*self)


# The first two rows have the fastest that search() finds, however loosely those solve a step. The
# last has carom's damping, and the loosest tolerance that leaves MuJoCo's sag as it is by default.
FASTEST = [Setting("discrete", 1, 0, tolerance) for tolerance in (0.1, 1, 10)]
ROWS = {
    "5ms": (STEPS[0], FASTEST),
    "20ms": (STEPS[1], FASTEST),
    "5ms-alike": (STEPS[0], [Setting("discrete", 1, DAMPING, 1e-3)]),
}


@cache
def cube() -> tuple[Any, Any]:
    """Each cell is six right-handed tetrahedra around its diagonal."""
    grid = (CELLS + 1,) * 3
    vertices = (np.array(list(np.ndindex(grid))) / CELLS - [0.5, 0.5, 0]) * SIDE
    orders = itertools.permutations(np.eye(3, dtype=int))
    paths = np.array([np.cumsum([[0, 0, 0], *order], axis=0) for order in orders])
    corners = np.array(list(np.ndindex(CELLS, CELLS, CELLS)))[:, None, None] + paths
    cells = np.ravel_multi_index(tuple(corners.reshape(-1, 3).T), grid).reshape(-1, 4)
    left = np.linalg.det(vertices[cells[:, 1:]] - vertices[cells[:, :1]]) < 0
    return vertices + [0, 0, RADIUS + DROP], np.where(left[:, None], cells[:, [1, 0, 2, 3]], cells)


def sag_of(frames: list[Any]) -> float:
    """How far the mean vertex goes on after it lands. It is NaN if the cube ends up folded."""
    rest, cells = cube()
    sound = (np.linalg.det(frames[-1][cells[:, 1:]] - frames[-1][cells[:, :1]]) > 0).all()
    lowest = min(frame[:, 2].mean() for frame in frames)
    return float(rest[:, 2].mean() - lowest - (DROP - GAP)) if sound else np.nan


def ours(step: float) -> float:
    sim = carom.Simulation(step=step)
    sim.add(carom.Sphere(RADIUS), friction=FRICTION)
    body = sim.add_solid(
        *cube(),
        young_modulus=MODULUS,
        poisson_ratio=RATIO,
        density=DENSITY,
        damping=DAMPING,
        thickness=GAP,
        friction=FRICTION,
    )
    frames = []
    for _ in range(round(DURATION / step)):
        sim.step()
        frames.append(sim.vertices(body))
    return sag_of(frames)


@cache
def flex_model(damping: float) -> Any:
    mujoco.set_mju_user_warning(lambda _: None)  # They are counted, and need no log file.
    points, cells = (" ".join(map(str, array.ravel().tolist())) for array in cube())
    return mujoco.MjModel.from_xml_string(f"""
        <mujoco><size memory="500M"/><worldbody>
          <geom type="sphere" size="{RADIUS}" friction="{FRICTION}"/>
          <flexcomp name="cube" type="direct" dim="3" point="{points}" element="{cells}"
                    radius="{GAP}" mass="{DENSITY * SIDE**3}">
            <elasticity young="{MODULUS}" poisson="{RATIO}" damping="{damping}"/>
            <contact selfcollide="none" friction="{FRICTION}"/>
          </flexcomp>
        </worldbody></mujoco>""")


def theirs(step: float, setting: Setting) -> float:
    model = flex_model(setting.damping)
    model.opt.timestep, model.opt.tolerance = step / setting.substeps, setting.tolerance
    model.opt.integrator = getattr(mujoco.mjtIntegrator, f"mjINT_{setting.integrator.upper()}")
    model.opt.solver = mujoco.mjtSolver.mjSOL_CG  # Newton's is many times slower here.
    data, frames = mujoco.MjData(model), []
    for _ in range(round(DURATION / step)):
        mujoco.mj_step(model, data, setting.substeps)
        if data.warning.number.any():
            return np.nan
        frames.append(data.flexvert_xpos.copy())
    return sag_of(frames)


def judge(found: float, peer: float) -> tuple[bool, str]:
    remark = f"sag {1e3 * found:.1f} mm; MuJoCo {1e3 * peer:.1f} mm"
    return found / LATITUDE <= peer <= found * LATITUDE, remark


def solid_rows() -> Iterator[Row]:
    for name, (step, tried) in ROWS.items():
        settings = {str(setting): partial(theirs, step, setting) for setting in tried}
        count = round(DURATION / step)
        yield Row(f"solid/landing/{name}", count, partial(ours, step), settings, "1x", judge, 3)


def search(step: float) -> None:
    """Shortens MuJoCo's step under each other choice until it is stable, and prints its time."""
    found = ours(step)
    # Euler's damping is explicit, and so only shortens the step that is stable.
    methods = [("discrete", 0), ("discrete", DAMPING), ("Euler", 0)]
    for (integrator, damping), tolerance in itertools.product(methods, TOLERANCES):
        flex_model(damping)
        for substeps in (1, 2, 3, 4, 5, 6, 8, 12, 16, 20, 24, 32):
            setting = Setting(integrator, substeps, damping, tolerance)
            start = time.process_time()
            stable, remark = judge(found, theirs(step, setting))
            if stable:
                spent = 1e3 * (time.process_time() - start) * step / DURATION
                print(f"{spent:7.1f} ms for {1e3 * step:g} ms: {setting} {remark}", flush=True)
                break


if __name__ == "__main__":
    for each in STEPS:
        search(each)
