"""The example scenes of cloth, on coarse meshes, with each frame judged by the IPC Toolkit."""

import os
import runpy
from pathlib import Path

import numpy as np
import pytest

EXAMPLE = runpy.run_path(Path(__file__).parents[2] / "examples" / "cloth_scenes.py")
PROGRAM = os.environ["CAROM_PROGRAM"]


@pytest.mark.parametrize("name", EXAMPLE["SCENES"])
def test_no_frame_has_a_crossing(tmp_path, name):
    scene = EXAMPLE["write_scene"](tmp_path, name, 40 if name == "knot" else 12)
    crossed, total = EXAMPLE["count_crossed_frames"](PROGRAM, scene)
    assert (crossed, total > 400) == (0, True)


def test_the_rope_ends_with_a_tight_knot(tmp_path):
    scene = EXAMPLE["write_scene"](tmp_path, "knot", 40)
    *_, (rope, _, _) = EXAMPLE["frames"](PROGRAM, scene)
    backwards = rope[1:][np.diff(rope[:, 0]) < 0]
    assert len(backwards) > 1  # A rope that had slipped through itself would only go forwards.
    assert np.ptp(backwards, axis=0).max() < 0.06
