"""Threads, forks, interrupts and progress. No test here depends on how fast the work goes."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from samples import BALL, CUBE, RING, assert_same_bits, random_poses, run_python

import carom

# Hours of work, in a few bytes.
ENDLESS = np.broadcast_to([0.3, 0.2, 0.1, 1, 0.3, 0.2, 0.1], (10**7, 7))


class EnoughError(Exception):
    pass


def work_endlessly():
    carom.collide(RING, None, RING, ENDLESS, margin=-0.3)


def test_the_number_of_threads_changes_nothing(random):
    poses = random_poses(random, 3000, 3)
    carom.set_threads(1)
    expected = carom.distance(RING, None, BALL, poses)
    carom.set_threads(5)
    assert carom.threads() == 5
    assert_same_bits(carom.distance(RING, None, BALL, poses), expected)
    with pytest.raises(ValueError, match="threads is 0"):
        carom.set_threads(0)


def test_other_threads_run_during_a_batch_and_ctrl_c_ends_it():
    began = threading.Event()

    def interrupt():
        began.wait()
        os.kill(os.getpid(), signal.SIGINT)

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt), carom.progress(lambda _: began.set()):
        work_endlessly()
    signal.signal(signal.SIGINT, usual)
    assert carom.collide(BALL, None, BALL, ENDLESS[:1000]).all()


def test_a_listener_hears_progress_and_may_ask_or_stop():
    heard = []

    def listen(fraction):
        heard.append(fraction)
        assert carom.collide(BALL, None, BALL, ENDLESS[:1000]).all()
        if len(heard) == 3:
            raise EnoughError

    with pytest.raises(EnoughError), carom.progress(listen):
        work_endlessly()
    assert 0 <= heard[0] <= heard[1] <= heard[2] < 1


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    "ask",
    [
        lambda scene, _: scene.closest(),
        lambda scene, _: scene.collide(margin=-5),
        lambda scene, poses: scene.closest_batch(poses),
        lambda scene, poses: scene.collide_batch(poses, margin=-5),
        lambda scene, _: scene.measure(np.transpose(np.triu_indices(len(scene), 1))),
    ],
)
def test_one_arrangement_of_many_slow_pairs_can_be_stopped(random, ask, threads):
    scene, poses = carom.Scene(), random_poses(random, (3, 400), 0.3)
    for pose in poses[0]:
        scene.add(RING, pose)

    def listen(fraction):
        assert fraction < 1
        raise EnoughError

    carom.set_threads(threads)
    with pytest.raises(EnoughError), carom.progress(listen):
        ask(scene, poses)


def test_the_bar_is_drawn_on_standard_error(monkeypatch):
    drawn = []

    class Terminal:
        write = drawn.append

        def flush(self):
            raise EnoughError

    monkeypatch.setattr("sys.stderr", Terminal())
    with pytest.raises(EnoughError), carom.progress("rings"):
        work_endlessly()
    assert "".join(drawn).startswith("\rrings [")
    assert "".join(drawn).endswith("%\n")


def test_a_query_sees_a_changing_scene_as_it_was_at_one_moment():
    scene, stop = carom.Scene(), threading.Event()
    bodies = [scene.add(CUBE, [2 * i, 0, 0]) for i in range(50)]

    def change():
        for step in range(1000):
            scene.move(bodies, carom.pose([[2 * i, step, 0] for i in bodies]))
            scene.remove(scene.add(BALL, [0, 0, 100]))
            carom.set_threads(1 + step % 3)
        stop.set()

    def ask():
        seen = set()
        while not seen or not stop.is_set():
            seen.add(len(scene.collisions(margin=1.001)))
        return seen

    with ThreadPoolExecutor(4) as pool:
        askers = [pool.submit(ask) for _ in range(3)]
        pool.submit(change).result()
    assert [asker.result() for asker in askers] == [{49}] * 3


def clearances(scene, poses):
    return scene.closest_batch(poses, [0]).distance


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_child_process_has_working_threads(random, method):
    scene, poses = carom.Scene(), random_poses(random, (2000, 1), 3)
    scene.add(BALL)
    scene.add(RING)
    carom.set_threads(3)
    expected = clearances(scene, poses)
    with multiprocessing.get_context(method).Pool(2) as pool:
        for found in pool.starmap_async(clearances, [(scene, poses)] * 2).get(timeout=300):
            np.testing.assert_array_equal(found, expected)


def test_python_exits_while_a_daemon_thread_is_at_work():
    program = """
import threading, carom, numpy as np
began, shape = threading.Event(), carom.Ellipsoid([1, 2, 3])
def work():
    with carom.progress(lambda _: began.set()):
        carom.collide(shape, None, shape, np.broadcast_to([0, 0, 1, 1, 1, 0, 0], (10**7, 7)), -1)
threading.Thread(target=work, daemon=True).start()
print(began.wait())
"""
    assert run_python("-c", program, timeout=300) == "True\n"
