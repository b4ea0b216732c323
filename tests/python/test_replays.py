"""Replays, read back by other programs."""

import csv
import io
from html.parser import HTMLParser

import numpy as np
import pytest
import trimesh
from samples import BALL, CUBE, sheet

import carom

NAME = '<b a="1">&amp; é</script>, "x"'


def fall():
    simulation = carom.Simulation()
    simulation.add(BALL, [0, 0, 5], mass=1, name=NAME)
    return simulation.run(0.4, every=25, replay=carom.Replay(NAME))


def test_a_table_follows_the_parabola(tmp_path):
    fall().save(tmp_path / "fall.csv")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "fall.csv").read_text(encoding="utf-8"))))
    time, z = (np.array([float(row[key]) for row in rows]) for key in ("time", "z"))
    assert time == pytest.approx([0, 0.1, 0.2, 0.3, 0.4])
    assert z == pytest.approx(5 - 9.81 * time**2 / 2)
    assert NAME in rows[0].values()


def test_the_ending_chooses_the_format(tmp_path):
    replay = fall()
    for ending in ("html", "glb", "csv"):
        replay.save(tmp_path / f"fall.{ending}")
        assert (tmp_path / f"fall.{ending}").read_bytes() == replay.to_bytes(ending)
    with pytest.raises(ValueError, match=r"\.html"):
        replay.save(tmp_path / "fall.txt")
    with pytest.raises(FileNotFoundError):
        replay.save(tmp_path / "missing" / "fall.html")


def test_a_notebook_gets_the_whole_page_in_one_sandbox():
    replay, tags = fall(), []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(replay._repr_html_())
    [(tag, attributes)] = tags
    assert (tag, attributes["sandbox"], attributes["title"]) == ("iframe", "allow-scripts", NAME)
    assert attributes["srcdoc"] == replay.to_bytes().decode()
    assert NAME not in attributes["srcdoc"]
    assert carom.Replay()._repr_html_() is None


def test_a_picture_made_by_hand_holds_what_was_put_in():
    picture, (vertices, triangles) = carom.Replay(), sheet(3)
    picture.add_shape(CUBE, [5, 0, 0], name="cube")
    picture.add_surface(vertices, triangles, values=vertices[:, 0], name="sheet")
    picture.mark([0, 0, 0], [0, 0, 1], label="a finding")
    picture.note("a fact", 12345)
    plain = picture.to_bytes()
    assert all(words in plain for words in (b"a finding", b"a fact", b"12345"))
    picture.color("cube", "#123456")
    assert picture.to_bytes() != plain
    scene = trimesh.load(io.BytesIO(picture.to_bytes("glb")), "glb")
    assert scene.area == pytest.approx(7)
    assert scene.extents[0] == pytest.approx(6)


def test_the_picture_of_a_scene_lists_the_pairs_within_the_margin():
    scene = carom.Scene()
    scene.add(carom.HalfSpace(), name="floor")
    scene.add(BALL, [0, 0, 0.25], name="sunk")
    scene.add(CUBE, [3, 0, 1])
    close, wide = (scene.picture(margin=margin).to_bytes() for margin in (0, 0.75))
    assert b"floor and sunk: -0.25" in close
    assert [b"floor and body 2: 0.5" in page for page in (close, wide)] == [False, True]


def test_a_replay_names_what_is_wrong():
    replay, (vertices, triangles) = carom.Replay(), sheet(3)
    cube, cloth = replay.add_shape(CUBE), replay.add_surface(vertices, triangles)
    for cause, call in [
        ("9 vertices, and not 4", lambda: replay.deform(cloth, vertices[:4])),
        ("no surface", lambda: replay.deform(cube, vertices)),
        ("actor", lambda: replay.place(2**32, None)),
        ("time", lambda: replay.begin_frame(0)),
        ("look", lambda: replay.add_shape(CUBE, look="shiny")),
        ("color", lambda: replay.color("cube", "red")),
        ("frame", lambda: carom.Replay().to_bytes()),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
    assert len(replay) == 1
