"""The replay pages that -o writes, as a browser shows them."""

import cubes
import numpy as np
import pytest
from browser import MARKUP, Browser
from scenes import FLOOR, WEIGHTLESS, ball, cloth

WIDTH, HEIGHT = 480, 320


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with Browser(tmp_path_factory.mktemp("profile"), WIDTH, HEIGHT) as opened:
        yield opened


def pixels(browser):
    """Rows of red, green and blue, from the bottom up."""
    return browser.pixels("view")[::-1]


def where(browser, channel):
    """The x and y of the pixels in which one of red, green and blue stands out."""
    colors = pixels(browser)
    return np.argwhere(colors[..., channel] > np.delete(colors, channel, 2).max(2) + 40)[:, ::-1]


def show(carom, browser, *words, status=0, address=""):
    carom.run(*words, "-o", "a.html", status=status)
    time = browser.open(carom.folder / "a.html", address)
    assert len(browser.requests) == 1
    return time


@pytest.fixture
def roll(carom):
    """Seen from the side, a green ball crosses from left to right."""
    rolling = ball(at=(0, 0, 0.1), velocity=[1, 0, 0], friction=0, color="#00ff00")
    return ["simulate", carom.scene(FLOOR, rolling, duration=1)]


def test_scrubbing_moves_the_bodies(carom, browser, roll):
    assert show(carom, browser, *roll, address="t=0.1&yaw=-1.5708&pitch=0.01") == 0.1
    start = where(browser, 1)
    time = browser.click("#scrub", 0.7)
    assert time == pytest.approx(0.7, abs=0.05)
    radius = np.sqrt(len(start) / np.pi)
    moved = where(browser, 1).mean(0) - start.mean(0)
    assert moved * 0.1 / radius == pytest.approx([time - 0.1, 0], abs=0.03)
    assert browser.texts("#legend span")[2:4] == ["Kinetic", "0.5"]


def test_play_pause_and_slow_motion(carom, browser, roll):
    show(carom, browser, *roll, address="t=0")
    browser.value("document.getElementById('speed').value = 0.02")
    browser.click("#play")
    browser.settle()
    paused = browser.click("#play")
    # However slow the machine, a picture is at most a quarter of a second after the last.
    assert 0 < paused < 0.5
    assert browser.settle() == paused
    browser.value("document.getElementById('speed').value = 1")
    time = browser.click("#play")
    while time < 1:
        time, last = browser.settle(), time
        assert time > last
    assert browser.value("document.getElementById('play').ariaLabel") == "Play"


def test_orbit_and_follow(carom, browser, roll):
    show(carom, browser, *roll, address="t=0&yaw=-1.5708")
    assert where(browser, 1)[:, 0].max() < WIDTH / 2
    browser.mouse("Pressed", 100, 150, button="left")
    browser.mouse("Moved", 350, 150, button="left", buttons=1)
    browser.mouse("Released", 350, 150, button="left")
    assert where(browser, 1)[:, 0].min() > WIDTH / 2
    browser.open(carom.folder / "a.html", "t=0&follow=ball")
    browser.click("#scrub", 0.9)
    assert where(browser, 1).mean(0) == pytest.approx([WIDTH / 2, HEIGHT / 2], abs=2)


def test_contacts_and_shadows(carom, browser, roll):
    show(carom, browser, *roll, address="t=0.5&follow=ball")
    colors = pixels(browser)
    shaded = (np.ptp(colors, axis=2) < 30) & (colors.max(2) < 200)
    assert shaded.sum() > 0.1 * len(where(browser, 1))
    assert len(where(browser, 0)) == 0
    browser.click("#contacts")
    x, y = where(browser, 0).mean(0)
    assert x == pytest.approx(WIDTH / 2, abs=6)
    assert y < HEIGHT / 2


def test_cloth_rods_and_particles_are_drawn(carom, browser):
    line = [[0, 0, 0], [0.1, 0, 0], [0.2, 0, 0]]
    strands = [
        cloth(kind, (0, 0, z), {"thickness": 0.03}, shape={"type": kind, "vertices": line}, color=c)
        for kind, z, c in [("rod", 1.2, "#00ff00"), ("particles", 1.4, "#0000ff")]
    ]
    scene = carom.scene(cloth(color="#ff0000"), *strands, duration=0.02)
    show(carom, browser, "simulate", scene, address="t=0.01")
    found = [where(browser, channel) for channel in range(3)]
    assert min(map(len, found)) > 50
    assert found[0][:, 1].mean() < found[1][:, 1].mean() < found[2][:, 1].mean()


def test_names_stay_text(carom, browser):
    name = f"</script>{MARKUP}"
    bodies = [ball(name), ball("other", (1, 0, 1))]
    scene = carom.write(f"{MARKUP}.json", {"bodies": bodies, "gravity": WEIGHTLESS})
    show(carom, browser, "simulate", scene, address="t=0")
    assert browser.texts("#title")[0].endswith(scene)
    assert browser.texts("#bodies button") == [name, "other"]
    assert browser.value("[document.images.length, document.scripts.length]") == [0, 3]


def test_ccd_opens_at_the_impact(carom, browser):
    frames = [carom.write(f"a{x}.obj", cubes.obj() + cubes.obj((x, 0.3, 0.2))) for x in (2, -2)]
    assert show(carom, browser, "ccd", *frames, status=1) == pytest.approx(0.25)
    assert browser.texts("#pins b") == ["1"]


def test_sphere_is_drawn_to_the_scale_of_the_mesh(carom, browser):
    cube = carom.write("cube.obj", cubes.obj((1, 2, 3)))
    show(carom, browser, "spheres", cube, "--count", 1, address="yaw=0&pitch=0&zoom=0.3")
    colors = pixels(browser)
    disc = np.abs(colors - colors[0, 0]).max(2) > 8
    browser.value("document.querySelectorAll('#bodies button')[1].click()")
    assert disc.sum() / len(where(browser, 2)) == pytest.approx(0.75 * np.pi, rel=0.15)


def test_slice_of_a_cube_is_blue_inside_a_square(carom, browser):
    cube = carom.write("cube.obj", cubes.obj())
    show(carom, browser, "levelset", cube, "--resolution", 16, address="yaw=0&pitch=0")
    browser.value("for (const i of [0, 2, 3]) bodies.querySelectorAll('button')[i].click()")
    colors = pixels(browser)
    inside, outside = (np.argwhere(k * (colors[..., 2] - colors[..., 0]) > 20) for k in (1, -1))
    assert np.ptp(inside, axis=0) / np.ptp(outside, axis=0) == pytest.approx(1 / 1.24, abs=0.03)
