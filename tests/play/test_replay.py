"""verify replay."""

import json
from pathlib import Path

import pytest

from helpers import ROOT

ASH = (ROOT / "spec" / "go_ash_go.py").read_text(encoding="utf-8")
BONFIRE = (ROOT / "spec" / "bonfire.py").read_text(encoding="utf-8")
SHORT = ("--set", "flames=2", "--set", "half=build")


def edited(text, *edits):
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    Path("edited.py").write_text(text, encoding="utf-8")
    return "edited.py"


@pytest.fixture
def bonfire(verify):
    """Bob plays 1 blue, which clears the first target, and then 3 red."""
    verify("play", "bonfire", "--seat", "bob", "--seed", 1, "--save", "play.json", typed=[1, 9])

    def replay(*edits, options=()):
        return verify("replay", "play.json", "--game", edited(BONFIRE, *edits), *options)

    return replay


def test_a_play_survives_reordering_and_rewording(verify):
    glow = 'GLOW = Card("Glow", 2, copies=3)\n'
    spec = edited(
        ASH,
        (glow, ""),
        ('ASH = Card("Ash", 8)\n', f'ASH = Card("Ash", 8)\n{glow}'),
        ("among((held, drawn))", "among((drawn, held))"),
        ("draws {drawn}, and plays", "takes {drawn}, and lays"),
    )
    for seed in range(3):
        verify("play", "go-ash-go", "--players", 3, "--seed", seed, "--save", "play.json", typed=[1] * 30)
        status, out = verify("replay", "play.json", "--game", spec)
        assert status == 0
        assert all(words in out for words in ("and lays", "The game is over", "The whole play fits"))


def test_a_play_survives_the_renaming_of_a_chosen_field(bonfire):
    edits = (
        ("{player} plays {red}", "{player} plays {reds}"),
        ("red: int = among", "reds: int = among"),
        ("call.red", "call.reds"),
    )
    assert bonfire(*edits)[0] == 0


def test_a_choice_that_is_now_barred_names_the_rule(bonfire):
    status, out = bonfire(("call.blue <= MOST", "call.blue <= 2"))
    assert status == 1
    assert "stops fitting in call 2.\n  Saved: Bob plays 3 red.\n  The rules now bar that." in out
    assert "one_to_three  edited.py:" in out


def test_a_choice_that_is_gone(bonfire):
    status, out = bonfire(options=("--set", "most=2"))
    assert status == 1
    assert "That is no longer an option." in out


def test_a_position_that_differs(bonfire):
    status, out = bonfire(("base.flames += 1", "base.flames += 2"))
    assert status == 1
    assert "stops fitting in call 1.\n  Table, flames: 1 in the saved play, and 2 now." in out
    assert "a_flame_is_placed" in out


def test_a_game_that_now_ends_early(bonfire):
    status, out = bonfire(options=("--set", "flames=1", "--set", "half=build"))
    assert status == 1
    assert "Saved: Play goes on.\n  Now: The game is over: everyone wins." in out


def test_a_choice_that_the_saved_play_lacks(bonfire):
    status, out = bonfire(options=("--players", 3))
    assert status == 1
    assert "The rules now call for Cy's choice of Call" in out


def test_a_finding_can_be_saved_and_followed_without_its_erratum(verify):
    hole, options = "conflict:a_hit_clears+a_miss_fails", (*SHORT, "--turns", 1)
    status, out = verify("replay", "bonfire", hole, *options, "--save", "play.json")
    assert status == 0
    assert "Call 1, building, target 1" in out
    assert "Settled by the erratum one_colour_is_enough." in out
    assert verify("replay", "play.json")[0] == 0
    status, out = verify("replay", "play.json", "--as-printed")
    assert status == 1
    assert f"Now: Play stops at the hole {hole}." in out


def test_an_unknown_id_gets_a_suggestion(verify):
    status, out = verify("replay", "bonfire", "conflict:a_hit_clears", *SHORT, "--turns", 1)
    assert status == 2
    assert "Did you mean 'conflict:a_hit_clears+a_miss_fails'?" in out


def test_the_play_of_a_claim(verify):
    Path("edited_claims.py").write_text(
        "from ruleslawyer.language import possible, winners\n\n"
        "@possible(at_end=True)\ndef a_win() -> bool:\n"
        '    """The team can win."""\n    return bool(winners())\n'
    )
    status, out = verify("replay", edited(BONFIRE), "a-win", *SHORT, "--save", "play.json")
    assert status == 0
    assert "proved  a_win" in out
    assert "everyone wins" in verify("replay", "play.json")[1]


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda play: play.update(version=2), "has version 2"),
        (lambda play: play.update(format="other"), "is not a saved play"),
        (lambda play: play.pop("players"), "play.json: players must be a whole number"),
        (lambda play: play["steps"][1]["choices"][0].update(values=[]), "steps[1].choices[0].values must be"),
        (lambda play: play.update(game="gone.py"), "gone.py"),
    ],
)
@pytest.mark.usefixtures("bonfire")
def test_a_damaged_file_is_refused(verify, change, complaint):
    play = json.loads(Path("play.json").read_text())
    change(play)
    Path("play.json").write_text(json.dumps(play))
    status, out = verify("replay", "play.json")
    assert status == 2
    assert complaint in out


@pytest.mark.parametrize(
    ("name", "complaint"),
    [("none.json", "cannot read none.json"), (".", "cannot read"), ("bonfire", "name a finding or a claim")],
)
def test_what_is_not_a_play_is_refused(verify, name, complaint):
    status, out = verify("replay", name)
    assert status == 2
    assert complaint in out
