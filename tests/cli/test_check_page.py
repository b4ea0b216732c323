"""The page that check and distance write, as a browser shows it."""

import math

import cubes
import numpy as np
import pytest
from browser import MARKUP, Browser
from scenes import FLOOR, box

WIDTH, HEIGHT = 800, 560
SHARED = (0xC8, 0x10, 0x4C)
LYING = [math.sqrt(0.5), 0, math.sqrt(0.5), 0]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with Browser(tmp_path_factory.mktemp("profile"), WIDTH, HEIGHT) as opened:
        yield opened


def show(carom, browser, *words, command="check", status=1, address=""):
    carom.run(command, *words, "-o", "a.html", status=status)
    time = browser.open(carom.folder / "a.html", address)
    assert len(browser.requests) == 1
    return time


def rows(browser):
    """The names in each row that is in the document."""
    script = "[...document.querySelectorAll('.row')].map(row => row.title.split('\\n').join(' '))"
    return browser.value(script)


def headline(browser):
    return browser.texts("#headline")[0]


def shared(colors):
    return np.abs(colors - SHARED).max(2) < 12


def blue(colors):
    return colors[..., 2] > colors[..., 0] + 40


def amber(colors):
    return (colors[..., 1] > colors[..., 2] + 40) & (colors[..., 0] > colors[..., 1])


def scene_pixels(browser):
    return browser.pixels("view", "drawing")


def spans(mask):
    """The height and the width of what a mask holds."""
    return np.ptp(np.argwhere(mask), axis=0) + 1


def cylinder(name, at, radius, length, **keys):
    shape = {"type": "cylinder", "radius": radius, "length": length}
    return {"name": name, "shape": shape, "position": at, **keys}


def mesh(name, shape, at=(0, 0, 0)):
    return {"name": name, "shape": shape, "position": at}


@pytest.fixture
def every_kind(carom):
    """Of its pairs, one is worse than in the baseline, one is known, and one is resolved."""
    kept = [
        box("wall", [0, 0, 0], [0.1, 2, 2]),
        cylinder("pipe", [0, 0, 0], 0.1, 2, rotation=LYING),
    ]
    kept += [box("beam", [4, 0, 0]), box("left", [8, 0, 0])]
    before = carom.scene(*kept, box("post", [4, 0, 0.9]), box("right", [8.5, 0, 0]))
    carom.run("check", before, "-o", "old.json", status=1)
    scene = carom.scene(
        *kept,
        box("post", [4, 0, 0.75]),
        box("right", [9.25, 0, 0]),
        box("pump", [12, 0, 0]),
        box("copy", [12, 0, 0]),
        box("footing", [16, 0, 0]),
        cylinder("anchor", [16, 0, 0], 0.1, 0.2),
        box("shelf", [20, 0, 0]),
        box("crate", [20, 0, 1]),
        box("duct", [24, 0, 0]),
        box("tray", [24, 0, 1.05]),
    )
    return [scene, "--clearance", 0.1, "--baseline", "old.json"]


def test_summary_search_filters_and_order(carom, browser, every_kind):
    show(carom, browser, *every_kind)
    assert browser.texts("#verdict") == ["✕ Failed: 4 new, 1 worse, 1 known, 1 resolved"]
    assert browser.texts("#terms") == ["14 bodies · clearance 0.1 · no tolerance"]
    assert rows(browser) == [
        *["pump copy", "footing anchor", "beam post", "shelf crate", "duct tray"],
        *["wall pipe", "left right", "left right"],
    ]
    kinds = ["duplicate", "inside", "overlaps", "touches", "too close", "through", "overlaps"]
    assert browser.texts(".kind") == [*kinds, "closest"]
    browser.enter("#search", "POST be")
    assert (rows(browser), browser.texts("#count")) == (["beam post"], ["1 of 8 rows"])
    browser.enter("#search", "")
    browser.click("#kinds [value=overlaps]")
    browser.click("#kinds [value=through]")
    assert rows(browser) == ["beam post", "wall pipe", "left right"]
    browser.enter("#sort", "name")
    assert rows(browser) == ["beam post", "left right", "wall pipe"]
    browser.enter("#sort", "depth")
    assert rows(browser) == ["wall pipe", "beam post", "left right"]
    browser.click("#statuses [value=resolved]")
    browser.click(".row")
    assert headline(browser) == "left and right no longer clash"
    colors = scene_pixels(browser)
    assert min(blue(colors).sum(), amber(colors).sum()) > 1000


def test_arrows_walk_the_list_and_only_shared_space_has_its_colour(carom, browser, every_kind):
    show(carom, browser, *every_kind)
    for words, overlaps in [
        ("pump and copy fill the same space", True),
        ("anchor lies inside footing", True),
        ("beam overlaps post by 0.25", True),
        ("shelf touches crate", False),
        ("duct is 0.05 from tray", False),
        ("wall and pipe cross: one passes through the other", True),
    ]:
        browser.press("ArrowDown")
        assert headline(browser) == words
        count = shared(scene_pixels(browser)).sum()
        assert count > 200 if overlaps else count == 0
    browser.press("ArrowUp")
    assert browser.value("location.hash") == "#a=duct&b=tray"
    assert browser.texts("[aria-selected=true] .name") == ["duct", "tray"]
    browser.press("Escape")
    assert (headline(browser), browser.value("location.hash")) == ("Overview", "")
    browser.open(carom.folder / "a.html", "a=post&b=beam")
    assert headline(browser) == "beam overlaps post by 0.25"


def test_a_dot_chooses_its_finding(carom, browser):
    show(
        carom, browser, carom.scene(box("a", [0, 0, 0]), box("b", [0.8, 0, 0]), box("c", [3, 0, 0]))
    )
    y, x = np.argwhere(shared(scene_pixels(browser))).mean(0)
    stage = browser.value("document.getElementById('stage').getBoundingClientRect().toJSON()")
    for kind in ("Pressed", "Released"):
        browser.mouse(kind, stage["x"] + x, stage["y"] + y, button="left", clickCount=1)
    assert headline(browser) == "a overlaps b by 0.2"


@pytest.mark.parametrize("far", [0, 1e6])
def test_a_tiny_overlap_on_a_long_beam_is_drawn_to_scale(carom, browser, far):
    turn = [math.cos(0.2), 0, 0, math.sin(0.2)]
    beam = box("beam", [far, far, 0], [10, 0.2, 0.4], rotation=turn)
    at = [far + 4.5 * math.cos(0.4), far + 4.5 * math.sin(0.4), 0.7 - 2e-5]
    show(carom, browser, carom.scene(beam, box("post", at, [0.1, 0.1, 1])))
    assert headline(browser) == "beam overlaps post by 0.00002"
    # Either close-up is ten depths high, and each edge of the band may lose a pixel.
    lens = browser.pixels("detail")
    browser.click("#close")
    for colors in (lens, scene_pixels(browser)):
        assert spans(shared(colors))[0] == pytest.approx(len(colors) / 10, abs=2)
        heights = [np.argwhere(mask(colors))[:, 0].mean() for mask in (amber, shared, blue)]
        assert heights == sorted(heights)


def test_the_section_turns_and_slides(carom, browser):
    ball = {"name": "ball", "shape": {"type": "sphere", "radius": 1}, "position": [0, 0, 0.98]}
    show(carom, browser, carom.scene(FLOOR, ball))
    assert shared(browser.pixels("detail")).any()
    browser.enter("#offset", 0.9)
    assert not shared(scene_pixels(browser)).any()
    # Halfway down the overlap, the ball's section is a disc. The close-up is 0.2 high.
    browser.enter("#axis", "z")
    browser.click("#close")
    for _ in range(3):
        browser.mouse("Wheel", 600, 300, deltaX=0, deltaY=100)
    browser.settle()
    colors = scene_pixels(browser)
    width = spans(shared(colors))[1] * 0.2 * math.exp(0.6) / len(colors)
    assert width == pytest.approx(2 * math.sqrt(1 - 0.99**2), rel=0.05)  # Facets lose 3%.
    browser.enter("#axis", "off")
    assert not shared(scene_pixels(browser)).any()


SCRAMBLED = [row[::-1] if i % 3 else row for i, row in enumerate(cubes.TRIANGLES)]
UNIT_BOX = {"type": "box", "size": [1, 1, 1]}


@pytest.mark.parametrize(
    "shape",
    [
        cubes.mesh((-0.5, -0.5, -0.5), triangles=SCRAMBLED),
        cubes.mesh((-0.5, -0.5, -0.5), triangles=cubes.TRIANGLES[:-1], solid=True),
        cubes.compound(UNIT_BOX, cubes.mesh((-0.5, -0.5, -0.5), triangles=SCRAMBLED), step=0.01),
        {"type": "revolved", "profile": [[-0.5, 0.5], [0.5, 0.5]]},
        {"type": "levelset", "of": UNIT_BOX, "resolution": 8},
        {"type": "halfspace"},
    ],
    ids=["scrambled", "capped", "compound", "revolved", "level set", "half-space"],
)
def test_a_section_fills_any_solid(carom, browser, shape):
    show(carom, browser, carom.scene(mesh("outer", shape), box("inner", [0, 0, -0.2], [0.1] * 3)))
    for axis in "xyz":
        browser.enter("#axis", axis)
        browser.click("#close")
        colors = browser.pixels("drawing")
        assert shared(colors).sum() > 200
        assert blue(colors).sum() > 200
        assert amber(colors).sum() < 0.2 * shared(colors).sum()  # Only its outline.


def test_a_section_fills_a_swept_shape_along_and_across(carom, browser):
    hose = {"type": "swept", "through": [[-1, 0, 0, 0.2], [0, 0, 0.1, 0.2], [1, 0, 0, 0.2]]}
    show(carom, browser, carom.scene(mesh("hose", hose), box("lid", [0, 0, 0.79])))
    for axis in "xy":
        browser.enter("#axis", axis)
        colors = browser.pixels("detail")
        assert spans(shared(colors))[0] == pytest.approx(len(colors) / 10, abs=2)
        assert blue(colors)[-5].mean() > 0.5


def test_a_sheet_is_a_line_and_a_void_stays_empty(carom, browser):
    corners = [[0, -1, -1], [0, 1, -1], [0, 1, 1], [0, -1, 1]]
    sheet = {"type": "mesh", "vertices": corners, "triangles": [[0, 1, 2], [0, 2, 3]]}
    pipe = cylinder("pipe", [0, 0, 0], 0.1, 2, rotation=LYING)
    show(carom, browser, carom.scene(mesh("sheet", sheet), pipe))
    assert "open surface" in browser.texts("#warnings li")[0]
    browser.click("#close")
    thin, long = sorted(spans(shared(scene_pixels(browser))))
    assert thin <= 4 < 20 < long
    vertices = cubes.corners((-1, -1, -1), 2) + cubes.corners((-0.9, -0.9, -0.9), 1.8)
    triangles = cubes.TRIANGLES + [[8 + i for i in row[::-1]] for row in cubes.TRIANGLES]
    tank = mesh("tank", {"type": "mesh", "vertices": vertices, "triangles": triangles})
    show(carom, browser, carom.scene(tank, box("float", [0, 0, 0], [1.7] * 3)), "--clearance", 0.1)
    assert not shared(scene_pixels(browser)).any()


def test_other_bodies_are_ghosts_or_hidden(carom, browser):
    scene = carom.scene(
        box("a", [0, 0, 0]), box("b", [0.8, 0, 0]), box("around", [0.4, 0, 0], [3] * 3)
    )
    show(carom, browser, scene, address="a=a&b=b")
    ghosted = scene_pixels(browser)
    browser.click("#others")
    alone = scene_pixels(browser)
    changed = np.abs(ghosted - alone).max(2) > 3
    assert changed.sum() > 1000
    assert np.ptp(ghosted[changed], axis=1).mean() < 20  # They are grey,
    assert (changed & blue(alone)).sum() < 0.02 * blue(alone).sum()  # and never cover the pair.


def test_a_motion_plays_to_its_finding(carom, browser):
    slider = box("slider", [-3, 0, 0], [1, 0.5, 0.5], velocity=[1, 0, 0])
    show(carom, browser, carom.scene(box("stop", [0, 0, 0]), slider, duration=4), "--motion")
    browser.value("document.querySelector('.row').click()")
    time = browser.settle()
    assert time < 1.9
    while browser.texts("#play") == ["Pause"]:
        browser.settle()
    assert browser.settle() == pytest.approx(2, abs=1e-3)
    areas = []
    for time in (1.9, 2.1, 2.2):
        assert browser.enter("#scrub", time / 4) == pytest.approx(time)
        areas.append(shared(scene_pixels(browser)).sum())
    assert areas[0] == 0
    assert areas[2] / areas[1] == pytest.approx(2, rel=0.1)
    assert browser.click("#play") >= 2.2
    assert browser.click("#moment") == pytest.approx(2, abs=1e-3)


def test_a_turning_body_is_where_the_check_found_it(carom, browser):
    """Its mesh is off its origin, and it turns in its second leg."""
    frames = [{"time": 1, "position": [0, 0, 1]}, {"time": 2, "rotation": [0.6, 0, 0, 0.8]}]
    arm = mesh("arm", cubes.mesh((2, 0, 0))) | {"keyframes": frames}
    scene = carom.scene(arm, box("post", [0, 2.5, 1.5], [0.3, 0.3, 3]), duration=2)
    time = show(carom, browser, scene, "--motion", "--tolerance", 0.001)
    assert 1 < time < 2
    colors = browser.pixels("detail")
    assert shared(colors).any()
    assert spans(shared(colors)).min() < 0.3 * len(colors)


def test_distance_and_self_intersections(carom, browser):
    files = [carom.write(f"{x}.obj", cubes.obj((x, 0, 0))) for x in (0, 3)]
    show(carom, browser, *files, command="distance", status=0)
    assert browser.texts("#title, #verdict")[1] == "The least signed distance is 2"
    assert headline(browser) == "0.obj is 2 from 3.obj"
    crossed = carom.write("x.obj", cubes.obj() + cubes.obj((0.5, 0.6, 0.7)))
    show(carom, browser, crossed, "--self")
    assert headline(browser).startswith("x.obj meets itself, in ")
    colors = scene_pixels(browser)
    assert (colors[..., 0] > colors[..., 1] + 80).sum() > 1000


def test_nothing_found_and_nothing_finite(carom, browser):
    show(carom, browser, carom.scene(box("a", [0, 0, 0])), "--self", "--tolerance", 0.5, status=0)
    assert browser.texts("#verdict") == ["✓ Passed: nothing clashes"]
    assert browser.texts("#terms") == ["1 body · clearance 0 · tolerance 0.5"]
    show(carom, browser, carom.scene(FLOOR, FLOOR | {"name": "wall", "rotation": LYING}))
    assert browser.texts(".measure") == ["endless"]
    assert shared(scene_pixels(browser)).sum() > 1000


def test_names_stay_text(carom, browser):
    name = f"</script>{MARKUP}#%&b=梁"
    scene = carom.write(f"{MARKUP}.json", {"bodies": [box(name, [0, 0, 0]), box("b", [0.5, 0, 0])]})
    show(carom, browser, scene, "-o", "old.json")
    browser.click(".row")
    assert browser.texts("#title")[0].endswith(scene)
    assert browser.texts(".name") == browser.texts("#headline strong") == [name, "b"]
    assert browser.value("new URLSearchParams(location.hash.slice(1)).get('a')") == name
    assert browser.value("[document.images.length, document.scripts.length]") == [0, 3]
    without = carom.scene(box("b", [0, 0, 0]), box("c", [2, 0, 0]))
    show(carom, browser, without, "--baseline", "old.json", status=0)
    browser.click(".row")
    assert headline(browser) == f"{name} and b no longer clash"
    assert browser.value("[document.images.length, document.scripts.length]") == [0, 3]


def test_ten_thousand_bodies_share_their_shapes_and_a_few_rows(carom, browser):
    bodies = [
        mesh(f"{name} {i}", name, [3 * (i % 100) + shift, 3 * (i // 100), 0])
        for i in range(5000)
        for name, shift in [("beam", 0), ("duct", 0.75)]
    ]
    show(carom, browser, carom.scene(*bodies, shapes={"beam": cubes.mesh(), "duct": cubes.mesh()}))
    assert browser.value("JSON.parse(byId('data').textContent).figures.length") == 1
    assert browser.texts("#verdict") == ["✕ Failed: 5,000 findings"]
    assert len(rows(browser)) < 20
    browser.enter("#sort", "name")
    browser.value("document.getElementById('list').focus()")
    browser.press("End")
    assert browser.texts("[aria-selected=true] .kind") == ["closest"]
    browser.press("ArrowUp")
    assert rows(browser)[-2] == "beam 4999 duct 4999"
    assert headline(browser) == "beam 4999 overlaps duct 4999 by 0.25"
    assert shared(scene_pixels(browser)).sum() > 1000


def test_a_narrow_window_without_webgl_has_the_list_and_sections(carom, tmp_path, every_kind):
    with Browser(tmp_path / "profile", 360, 740, ["--disable-3d-apis"]) as plain:
        show(carom, plain, *every_kind)
        assert not plain.value("document.getElementById('failure').hidden")
        plain.click(".row")
        assert headline(plain) == "pump and copy fill the same space"
        assert shared(plain.pixels("drawing")).sum() > 1000
        assert plain.value("document.documentElement.scrollWidth") <= 360
