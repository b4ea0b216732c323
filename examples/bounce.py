"""A tumbling box bounces on a floor, with `solve_ivp` stopping at each contact."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy.integrate import solve_ivp

import carom

Floats = NDArray[np.float64]

GRAVITY = np.array([0, 0, -9.81])
BOX = carom.Box([0.4, 0.3, 0.2])
MATERIAL = BOX.mass_properties(density=500)
MASS, INERTIA = MATERIAL.mass, MATERIAL.inertia

# The state holds the pose, the velocity, and the angular momentum in the world frame.
POSE, VELOCITY, MOMENTUM = slice(0, 7), slice(7, 10), slice(10, 13)
START = np.array([0, 0, 1, 1, 0, 0, 0, 0.5, 0, 0, 0.1, 0.3, 0.05])

touch = carom.ContactEvent(carom.HalfSpace(), None, BOX, POSE)


def inverse_inertia(state: Floats) -> Floats:
    rotation = carom.pose_matrix(state[POSE])[:3, :3]
    inverse: Floats = rotation @ np.linalg.solve(INERTIA, rotation.T)
    return inverse


def flight(_time: float, state: Floats) -> Floats:
    spin, w, xyz = inverse_inertia(state) @ state[MOMENTUM], state[3], state[4:7]
    turning = np.array([-spin @ xyz, *(w * spin + np.cross(spin, xyz))]) / 2
    return np.concatenate([state[VELOCITY], turning, GRAVITY, np.zeros(3)])


def bounced(time: float, state: Floats) -> Floats:
    """The state after an elastic impact with no friction."""
    contact, inverse = touch.separation(time, state), inverse_inertia(state)
    lever = np.cross(contact.point_b - state[:3], contact.normal)
    closing = contact.normal @ state[VELOCITY] + lever @ inverse @ state[MOMENTUM]
    impulse = -2 * closing / (1 / MASS + lever @ inverse @ lever)
    after = state.copy()
    after[VELOCITY] += impulse * contact.normal / MASS
    after[MOMENTUM] += impulse * lever
    after[:3] += 1e-9 * contact.normal  # So that the next flight starts clear of the floor.
    return after


def energy(state: Floats) -> float:
    moving = MASS * state[VELOCITY] @ state[VELOCITY]
    turning = state[MOMENTUM] @ inverse_inertia(state) @ state[MOMENTUM]
    return float((moving + turning) / 2 - MASS * GRAVITY @ state[:3])


def main() -> None:
    time, state = 0.0, START
    print(f"start: energy {energy(state):.5f}")
    while True:
        run = solve_ivp(
            flight, (time, 2), state, events=touch, max_step=0.01, rtol=1e-9, atol=1e-12
        )
        if run.status != 1:
            break
        time, state = run.t[-1], bounced(run.t[-1], run.y[:, -1])
        print(f"bounce at {time:.6f} s: energy {energy(state):.5f}")


if __name__ == "__main__":
    main()
