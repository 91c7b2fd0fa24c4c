"""The JSON that scripts rely on."""

import pytest

JSON = ("--format", "json")


def picked(whole, **expected):
    return {key: whole[key] for key in expected} == expected


def test_a_pass(verify, nim):
    report = verify(nim, *JSON).json
    assert picked(report, schema=1, game="little-nim", players=2, findings=[])
    assert report["settings"] == {"start_stones": 3, "last_stone": "it_wins"}
    assert report["errata"] == {"one_is_a_heap": True}
    (check,) = report["checks"]
    assert picked(check, id="one_winner", verdict="proved", engines=["explore"], play=None)
    assert report["measures"]["win[0]"] == {"value": 0.25, "low": 0.25, "high": 0.25, "exact": "1/4"}
    assert [hole["settled_by"] for hole in report["settled"]] == [["one_is_a_heap"]]
    assert picked(report["stats"], complete=True, longest=3)
    assert report["stats"]["transitions"] >= report["stats"]["states"] >= 3


def test_a_finding_counts_the_faulty_turn(verify, nim):
    (finding,) = verify(nim, "--as-printed", *JSON).json["findings"]
    assert picked(finding, id="gap:no_choice+Take", kind="gap", turns=2)
    assert finding["accepted"] is False
    assert sorted(finding["rules"]) == ["only_what_is_there", "two_or_more"]
    assert [move["lines"] for move in finding["play"] if move["turn"] == 1] == [["Ann takes 2."]]
    lines = nim.read_text(encoding="utf-8").splitlines()
    for cited in finding["citations"]:
        assert lines[cited["line"] - 1].startswith(f"def {cited['name']}(")


def test_a_finding_without_a_play(verify):
    report = verify("explore", "bonfire", "--set", "flames=6", "--set", "half=build", *JSON).json
    (finding,) = (one for one in report["findings"] if one["kind"] == "components")
    assert picked(finding, id="components:flame_pieces", turns=None, play=None)


def test_a_hole_leaves_bounds_and_no_value(verify, nim):
    measures = verify("odds", nim, "--as-printed", *JSON).json["measures"]
    assert measures["win[1]"] == {"value": None, "low": 0.25, "high": 1.0, "exact": None}


def test_an_infinite_bound_is_null(verify):
    calls = verify("odds", "bonfire", "--turns", 1, *JSON).json["measures"]["calls"]
    assert picked(calls, value=None, low=pytest.approx(1), high=None, exact=None)


@pytest.mark.parametrize("command", ["explore", "odds"])
def test_every_command_has_the_same_keys(verify, nim, command):
    assert verify(command, nim, *JSON).json.keys() == verify(nim, *JSON).json.keys()


def test_the_list(verify):
    listed = verify("list", *JSON).json
    assert listed["schema"] == 1
    assert {game["name"]: game["players"] for game in listed["games"]}["bonfire"] == [2, 3, 4]
