import pytest


def frame(height, last="f 4 5 6"):
    """A small triangle that points down at a large one."""
    corners = [
        (0, 0, 0),
        (4, 0, 0),
        (0, 4, 0),
        (1, 1, height),
        (2, 1, height + 9),
        (1, 2, height + 9),
    ]
    return "".join(f"v {x} {y} {z}\n" for x, y, z in corners) + f"f 1 2 3\n{last}\n"


@pytest.fixture
def frames(carom):
    return carom.write("a.obj", frame(1)), carom.write("b.obj", frame(-3))


def test_the_first_impact_is_named(carom, frames):
    report = carom.json("ccd", *frames, "--all", status=1)
    assert 0.25 - 1e-12 < report["time"] <= 0.25
    assert (report["vertex_face"], report["edge_edge"]) == ([[3, 0, 1, 2]], [])
    assert report["vertex_face_times"] == [report["time"]]
    assert report["first"]["weights"] == pytest.approx([-1, 0.5, 0.25, 0.25])
    assert report["first"]["normal"] == pytest.approx([0, 0, -1])
    assert "vertex 3 and triangle 0" in carom.run("ccd", *frames, "--all", status=1).stdout
    assert carom.json("ccd", *frames, "--thickness", 0.5, status=1)["time"] == pytest.approx(0.125)
    assert carom.json("ccd", frames[0], frames[0]) == {"time": None, "first": None}


def test_a_start_in_contact_is_said_or_skipped(carom, frames):
    parting = "ccd", frames[0], carom.write("c.obj", frame(2)), "--thickness", 1
    assert "starts in contact" in carom.run(*parting, status=1).stdout
    assert carom.json(*parting, status=1)["time"] == 0
    assert "Clear" in carom.run(*parting, "--skip-resting").stdout


def test_frames_that_differ_are_refused(carom, frames):
    for text, words in [
        (frame(0, "f 4 6 5"), "triangle 1 has the vertices 3 4 5 in a.obj, but 3 5 4 in c.obj"),
        (frame(0, ""), "a.obj has 2 triangles, but c.obj has 1"),
        (frame(0) + "v 0 0 0\n", "a.obj has 6 vertices, but c.obj has 7"),
        (frame(float("nan")), "c.obj"),
    ]:
        assert words in carom.error("ccd", frames[0], carom.write("c.obj", text))
    assert "two frames" in carom.error("ccd", frames[0])
    assert "at least 0" in carom.error("ccd", *frames, "--thickness", -1)
