"""How games, claims files and names as people type them are found."""

from pathlib import Path

import pytest

from helpers import with_imports

JSON = ("--format", "json")
OWN_CLAIM = '''
    @ends_within
    def my_own():
        """Every game ends."""
        return None
'''


def move(path, to):
    Path(to).parent.mkdir(parents=True, exist_ok=True)
    return Path(path).rename(to)


def claims_checked(outcome):
    return [check["id"] for check in outcome.json["checks"]]


@pytest.mark.parametrize(
    "spelt",
    [str, str.upper, lambda name: name.replace("_", "-"), lambda name: name.replace("_", " ").title()],
)
def test_names_ignore_case_and_separators(verify, nim, spelt):
    game, setting = spelt("little_nim"), spelt("last_stone") + " = " + spelt("it_loses")
    report = verify(game, "--set", setting, "--only", spelt("one_winner"), *JSON).json
    assert (report["settings"]["last_stone"], report["checks"][0]["id"]) == ("it_loses", "one_winner")
    assert verify("explore", game, "--without", spelt("one_is_a_heap")).status == 1
    odds = verify(spelt("odds"), game, "--policy", spelt("take_two"), *JSON).json
    assert (odds["policy"], odds["measures"]["win[1]"]["value"]) == ("take-two", 1)


@pytest.mark.parametrize("name", ["go-ash-go", "Go Ash Go", "GO_ASH_GO", "Go, Ash, Go!"])
def test_a_bundled_game_by_its_name(verify, name):
    outcome = verify("explore", name, "--turns", 0, "--engine", "interpreter", *JSON)
    assert outcome.status == 3, outcome.err
    assert outcome.json["game"] == "go-ash-go"


def test_the_same_value_twice_is_no_clash(verify, nim):
    outcome = verify(nim, "--set", "start_stones=4", "--set", "Start-Stones=4", *JSON)
    assert outcome.json["settings"]["start_stones"] == 4


@pytest.mark.parametrize("size", ["8G", "8g", "8 GB", "8GiB", "7.5G", "8000M"])
def test_sizes(verify, nim, size):
    assert verify("explore", nim, "--memory-limit", size).status == 0


def test_a_local_spec_wins_over_the_bundled_one(verify, nim):
    move(nim, "spec/bonfire.py")
    outcome = verify("bonfire", *JSON)
    assert "start_stones" in outcome.json["settings"]
    assert claims_checked(outcome) == []
    assert "bonfire  Little Nim" in verify("list").out


def test_local_claims_win_over_the_bundled_ones(verify):
    Path("proofs").mkdir()
    Path("proofs/bonfire_claims.py").write_text(with_imports(OWN_CLAIM), encoding="utf-8")
    assert claims_checked(verify("bonfire", "--set", "half=build", "--only", "my_own", *JSON)) == ["my_own"]


def test_a_stray_file_does_not_hide_a_bundled_game(verify, nim):
    move(nim, "bonfire.py")
    assert "flames" in verify("odds", "bonfire", "--turns", 1, *JSON).json["settings"]
    assert "start_stones" in verify("odds", "bonfire.py", *JSON).json["settings"]


@pytest.mark.parametrize(
    ("spec", "claims"),
    [
        ("my games/little_nim.py", "my games/little_nim_claims.py"),
        ("Little Nim.py", "little_nim_claims.py"),
        ("games/little_nim.py", "games/proofs/little_nim_claims.py"),
        ("spec/little_nim.py", "proofs/little_nim_claims.py"),
        ("far/spec/old/little_nim.py", "far/proofs/old/little_nim_claims.py"),
        ("far/spec/old/little_nim.py", "far/proofs/little_nim_claims.py"),
    ],
)
def test_claims_are_found_from_the_spec(verify, nim, spec, claims):
    move("little_nim_claims.py", claims)
    assert claims_checked(verify(move(nim, spec).absolute(), *JSON)) == ["one_winner"]


def test_a_missing_claims_file_is_mentioned(verify, nim):
    Path("little_nim_claims.py").unlink()
    assert "No claims were checked" in verify(nim).out


def test_a_spec_saved_on_windows(verify, nim):
    expected = verify(nim, "--as-printed").out
    nim.write_text(nim.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert verify(nim, "--as-printed").out == expected
