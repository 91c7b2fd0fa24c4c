"""The odds of Go, Ash, Go!, against reference figures and, under every reading, against a plain model."""

import pytest

from edited_games import go_ash_go
from games.plain_go_ash_go import GoAshGo
from ruleslawyer import api

ENDINGS = ["end[last_standing]", "end[ash_discarded]", "end[pile_empty]"]
# players, policy, settings, then each seat's win, turns, the endings and tie
REFERENCE = [
    (
        2,
        "random",
        {},
        [0.4824005474926, 0.5175994525074, 5.5963540894547, 0.9609889339239, 0.0, 0.0390110660761, 0.0],
    ),
    (
        2,
        "keep-ash",
        {},
        [0.4984775422258, 0.5015224577742, 7.8851747908689, 0.7619230089892, 0.0, 0.2380769910108, 0.0],
    ),
    (
        3,
        "random",
        {},
        [
            0.324694744197,
            0.3331895041596,
            0.3421157516434,
            7.0778686231516,
            0.3546528584443,
            0.5087100837551,
            0.1366370578006,
            0.0619874276249,
        ],
    ),
    (
        2,
        "random",
        {"deck": "sixteen"},
        [0.4806548879224, 0.5193451120776, 4.7177556463537, 0.9892908979949, 0.0, 0.0107091020051, 0.0],
    ),
    (
        2,
        "random",
        {"fiery_pulls": "himself_too"},
        [0.4824418214789, 0.5175581785211, 5.6354482607802, 0.9632672944967, 0.0, 0.0367327055032, 0.0],
    ),
]
# Each reading, with a deck in which it makes a difference.
READINGS = [
    ({"deck": "nineteen"}, "MEATY SPIKE ASH"),
    ({"meaty_names": "costumes_too"}, "MEATY PIRATE VAMPIRE FAN ASH"),
    ({"spike_guess": "either"}, "MEATY SPIKE LUAU FAN ASH"),
    ({"pass_direction": "against_play"}, "PIRATE FIERY GLOW ASH"),
    ({"protected_targets": "wasted"}, "MEATY VAMPIRE SPIKE LUAU FAN ASH"),
    ({"fiery_effect": "when_forced"}, "MEATY LUAU FAN FIERY ASH"),
    ({"lost_turn": "ends_effects"}, "MEATY VAMPIRE ASTRONAUT SPIKE FIREQUACKER FAN"),
    ({"fiery_pulls": "himself_too"}, "MEATY LUAU FAN FIERY ASH"),
    ({"luau_on_ash": "player_out"}, "MEATY LUAU GLOW FIERY ASH"),
    ({"fiery_refills": "on"}, "MEATY LUAU FAN FIERY ASH"),
    ({"guess_by_pointing": "off"}, "MEATY VAMPIRE ASTRONAUT SPIKE FIREQUACKER ASH"),
    ({"protection_wins": "off"}, "PIRATE THRUSTY FAN FIERY ASH"),
]


def odds_of(game, **options):
    return {name: measure.value for name, measure in api.odds(game, **options).measures.items()}


@pytest.mark.parametrize(("players", "policy", "settings", "figures"), REFERENCE)
def test_the_odds_match_the_reference(players, policy, settings, figures):
    names = [*(f"win[{seat}]" for seat in range(players)), "turns", *ENDINGS, "tie"]
    found = odds_of("go-ash-go", players=players, policy=policy, settings=settings)
    assert found == pytest.approx(dict(zip(names, figures, strict=True)), abs=1e-9)


@pytest.mark.parametrize(("reading", "deck"), READINGS, ids=[next(iter(reading)) for reading, _ in READINGS])
def test_a_reading_means_what_the_plain_model_does(reading, deck):
    expected = GoAshGo(3, deck, **reading).odds()
    assert odds_of(go_ash_go(keep=deck), players=3, settings=reading) == pytest.approx(expected, abs=1e-9)
    if "deck" not in reading:
        assert GoAshGo(3, deck).odds() != pytest.approx(expected, abs=1e-6)


def test_four_players_who_keep_ash():
    deck = "PIRATE VAMPIRE SPIKE LUAU FIERY ASH"
    expected = GoAshGo(4, deck, "keep-ash").odds()
    assert odds_of(go_ash_go(keep=deck), players=4, policy="keep-ash") == pytest.approx(expected, abs=1e-9)
