"""verify play --from."""

import re
from pathlib import Path

import pytest

from helpers import ROOT

HANDS = 'version = 1\n[Ann]\nhand = "Glow"\n[Bob]\nhand = "Ash"\n'


def settle(verify, text, *options, game="go-ash-go"):
    Path("p.toml").write_text(text, encoding="utf-8")
    return verify("play", game, "--from", "p.toml", *options)


def giving(words, text=HANDS):
    return text.replace("\n", f"\ngiven = {words}\n", 1)


def test_the_full_pile_holds_every_card_that_is_nowhere_else(verify):
    status, out = settle(verify, HANDS + '[table]\ndiscards = ["glow", "GLOW", "small-child_fan"]\n')
    pile = " ".join(out.partition("draw pile: ")[2].partition(";")[0].split()).split(", ")
    assert status == 0
    assert len(pile) == 10
    assert not {"Glow", "Ash"} & set(pile)
    assert pile.count("Small Child Fan") == 1


def test_an_outcome_comes_with_the_rules_that_decide_it(verify):
    status, out = settle(verify, giving('["draws luau spike", "plays luau spike", "picks bob"]'))
    assert status == 0
    assert "The next step can go 1 way, in 1 group." in out
    assert "The game is over: Ann wins (last standing). By luau_spike, ash," in out
    assert "Whoever discards Ash is out." in out


def test_the_position_in_the_manual_gives_the_outcome_shown(verify):
    page = (ROOT / "docs" / "play.md").read_text(encoding="utf-8")
    position, shown = re.search(r"(?s)```toml\n(.*?)```.*?```text\n\.\.\.\n(.*?)\.\.\.\n```", page).groups()
    assert shown in settle(verify, position)[1]


def test_a_hole_comes_first_and_is_exit_1(verify):
    status, out = settle(verify, HANDS + "protected = true\n", "--without", "no_target")
    assert status == 1
    assert "\n1. The rules give out." in out
    assert "Ann has no legal choice of" in out


def test_a_settled_gap_is_explained(verify):
    _, out = settle(verify, giving('["draws spike", "plays glow"]') + 'protected = "yes"\n')
    assert "The erratum no_target says" in " ".join(out.split())


def test_asking_for_a_barred_choice_names_the_rule(verify):
    _, out = settle(verify, giving('"plays small child fan"', HANDS.replace("Glow", "Fiery")))
    assert "The rules do not allow that.\n  fiery_must_be_played" in out


def test_all_shows_the_outcomes_that_a_group_leaves_out(verify):
    _, brief = settle(verify, "version = 1", game="bonfire")
    _, whole = settle(verify, "version = 1", "--all", game="bonfire")
    assert "can go 81 ways" in brief
    assert "which --all shows" in brief
    assert whole.count("   - Ann plays") == 81


def test_a_player_who_is_out_needs_no_hand(verify):
    status, out = settle(verify, giving('"plays glow"\nplayers = 3\nturn = "ann"') + "[Cy]\nout = true\n")
    assert status == 0
    assert "picks Bob" in out
    assert "picks Cy" not in out


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "p.toml: this program reads positions that start with 'version = 1'"),
        ("version = 2", "p.toml:1: this program reads"),
        ("version = 1\n[Ann", "p.toml: Expected ']'"),
        ("version = 1\ntrun = 'Ann'", "p.toml:2: there is no key 'trun'. Did you mean 'turn'?"),
        ("version = 1\nplayers = 'two'", "p.toml:2: 'players' cannot be 'two'"),
        (giving('"x"\nturn = "Di"'), "p.toml:3: there is no seat 'Di'"),
        (giving('"x"\nstep = "lunch"'), "p.toml:3: there is no step 'lunch'"),
        (giving('"plays poker"'), "p.toml:2: no outcome's story has 'plays poker'"),
        (HANDS.replace("Ash", "Asch"), "p.toml:5: there is no card 'Asch'. Did you mean 'Ash'?"),
        (HANDS.replace("[Bob]", "[Rob]"), "p.toml:4: there is no player 'Rob'"),
        (HANDS + "protectd = true", "p.toml:6: there is no field 'protectd'"),
        (HANDS + "protected = 1.5", "p.toml:6: 'protected' cannot be 1.5"),
        (HANDS + "Hand = 'Ash'", "p.toml:6: 'Hand' is written twice"),
        (HANDS.replace('"Ash"', '["Ash", "Glow"]'), "p.toml:5: 'hand' cannot be a list"),
        (HANDS.replace("Glow", "Ash"), "the position has 2 of Ash, and the game has 1"),
        (HANDS + "[table]\ndraw_pile = ['Ash']", "the position has 2 of Ash"),
        (HANDS + "[table]\ndiscards = ['Spike', 'Spike']", "p.toml:7: that is 2 of Spike"),
        (HANDS.partition("[Bob]")[0], "[Bob] needs 'hand'"),
    ],
)
def test_a_mistake_is_named_with_its_place(verify, text, complaint):
    status, out = settle(verify, text)
    assert status == 2
    assert complaint in out


@pytest.mark.parametrize("value", ["6", "-1", "true", "'many'", "[1]"])
def test_a_count_must_fit(verify, value):
    status, out = settle(verify, f"version = 1\nAnn.red = {value}", game="bonfire")
    assert status == 2
    assert "p.toml:2: 'red' is a whole number from 0 to 5" in out
