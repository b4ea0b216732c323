"""Which pairs a check tests, which of its findings fail a build, and its reports of them."""

import csv
import json
import xml.etree.ElementTree as ET

import pytest
from solids import ball, box


def nailed(carom, **depths):
    """A board that is 1 thick, and a nail that is driven into it by each depth."""
    nails = [
        {"name": name, "shape": box(0.1, 0.1, 3), "position": [i, 0, 1.5 - depth]}
        for i, (name, depth) in enumerate(depths.items())
    ]
    return carom.scene({"name": "board", "shape": box(40, 9, 1), "position": [0, 0, -0.5]}, *nails)


def accept(carom, scene, *options):
    carom.run("check", scene, *options, "-o", "known.json", status=1)
    return (carom.folder / "known.json").read_text(encoding="utf-8")


def compare(carom, scene, *options, status=0):
    report = carom.json("check", scene, "--baseline", "known.json", *options, status=status)
    assert report["clear"] == (status == 0)
    return {pair["b"]: pair["status"] for pair in report["pairs"]}, report["resolved"]


def test_a_finding_is_worse_if_it_is_a_tenth_deeper_or_of_a_graver_kind(carom):
    accept(carom, nailed(carom, same=0.5, near=0.5, deeper=0.5, out=0.99, eased=1.2, gone=0.5))
    mild = {"same": 0.5, "near": 0.549, "eased": 0.9}
    statuses, resolved = compare(carom, nailed(carom, **mild, deeper=0.551, out=1.01), status=1)
    assert statuses == dict.fromkeys(mild, "known") | {"deeper": "worse", "out": "worse"}
    assert resolved == [{"a": "board", "b": "gone"}]
    assert compare(carom, nailed(carom, **mild))[0] == dict.fromkeys(mild, "known")
    assert compare(carom, nailed(carom, other=0.5), status=1)[0] == {"other": "new"}


def test_a_near_miss_that_comes_to_overlap_is_worse(carom):
    options = ("--clearance", 0.1)
    accept(carom, nailed(carom, stays=-0.05, lands=-0.05), *options)
    statuses, _ = compare(carom, nailed(carom, stays=-0.06, lands=0.01), *options, status=1)
    assert statuses == {"stays": "known", "lands": "worse"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_baseline_may_have_been_saved_on_windows(carom, encoding):
    scene = nailed(carom, Nägel=0.5)
    carom.write("known.json", accept(carom, scene).replace("\n", "\r\n").encode(encoding))
    assert compare(carom, scene) == ({"Nägel": "known"}, [])


def test_a_report_of_the_first_release_is_a_baseline(carom):
    """It has neither kinds nor depths."""
    old = {"a": "board", "collides": True, "touches": False, "distance": -1.5, "upper": -1.5}
    pairs = [old | {"b": "same"}, old | {"b": "deeper"}]
    carom.write("known.json", {"clear": False, "bodies": 3, "clearance": 0, "pairs": pairs})
    statuses, _ = compare(carom, nailed(carom, same=1.5, deeper=1.8), status=1)
    assert statuses == {"same": "known", "deeper": "worse"}


def test_a_run_that_ends_in_an_error_leaves_the_earlier_report(carom):
    text = accept(carom, nailed(carom, nail=0.5))
    carom.error("check", "scene.json", "--ignore", "x", "y", "-o", "known.json")
    assert (carom.folder / "known.json").read_text(encoding="utf-8") == text


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"a": "x", "depth": 1, "kind": "inside"}, "pairs[0]"),
        ({"a": "x", "b": "y", "depth": "1", "kind": "inside"}, "pairs[0].depth"),
        ({"a": "x", "b": "y", "depth": 1, "kind": "thru"}, '"thru"'),
    ],
)
def test_a_damaged_baseline_is_refused_with_the_place(carom, row, cause):
    carom.write("known.json", {"clear": False, "pairs": [row]})
    message = carom.error("check", nailed(carom, nail=0.5), "--baseline", "known.json")
    assert "known.json" in message
    assert cause in message


def heap(*names):
    return [
        {"name": name, "shape": ball(1), "position": [i / 9, 0, 0]} for i, name in enumerate(names)
    ]


def test_against_and_ignore_combine_and_a_question_mark_is_one_character(carom):
    carom.write("frame.json", {"bodies": heap("Träger", "Tr--ger", "slab")})
    words = carom.scene(*heap("duct 1", "duct 2")), "--against", "frame.json"
    ignores = "--ignore", "Tr?ger", "duct*", "--ignore", "*2", "s*b"
    left = [("duct 1", "Tr--ger"), ("duct 1", "slab"), ("duct 2", "Tr--ger")]
    assert carom.pairs(*words, *ignores) == left


def test_a_pattern_that_matches_no_body_is_refused(carom):
    bodies = heap("bolt", "plate")
    assert '"nut*" matches no body' in carom.error(
        "check", carom.scene(*bodies), "--ignore", "nut*", "plate"
    )
    assert '"nut*" matches no body' in carom.error(
        "check", carom.scene(*bodies, ignore=[["nut*", "plate"]])
    )


def test_every_report_tells_known_from_new(carom):
    accept(carom, nailed(carom, old=0.5, gone=0.5))
    name = '=1+1,"<&>'
    outputs = [word for ending in ("json", "csv", "xml") for word in ("-o", f"r.{ending}")]
    scene = nailed(carom, old=0.5, **{name: 1.25})
    report = carom.json("check", scene, "--baseline", "known.json", *outputs, status=1)
    assert json.loads((carom.folder / "r.json").read_bytes()) == report
    assert not report["clear"]

    with (carom.folder / "r.csv").open(newline="", encoding="utf-8-sig") as file:
        new, old = csv.DictReader(file)
    assert (new["b"], new["kind"], new["status"]) == (f"'{name}", "through", "new")
    assert (old["b"], old["kind"], old["status"]) == ("old", "overlaps", "known")
    assert [float(new["depth"]), float(old["distance"])] == pytest.approx([1.25, -0.5])

    (suite,) = ET.parse(carom.folder / "r.xml").getroot()
    assert [suite.get(key) for key in ("tests", "failures", "skipped")] == ["4", "1", "1"]
    assert {case.get("name"): [child.tag for child in case] for case in suite} == {
        f"board against {name}": ["failure"],
        "board against old": ["skipped"],
        "board against gone": [],
        "all other pairs": [],
    }
