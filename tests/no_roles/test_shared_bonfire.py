import re
from fractions import Fraction

import pytest

from plain_no_roles import Bonfire, best_for_two, best_with_a_die
from ruleslawyer import api, cli
from ruleslawyer.analysis import catalogue
from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.no_roles import rung, solving

SMALL = {"red": 3, "blue": 3, "most": 2, "flames": 3}
BUILD = {"half": "build"}


def shared(players=2, settings=None, **options):
    return api.odds("bonfire", policy="no-roles", players=players, settings=settings or {}, **options)


@pytest.mark.parametrize(
    ("settings", "both", "build", "extinguish"),
    [
        ({}, "15/16", "15/16", "13/14"),
        (SMALL, "20/21", "20/21", "15/16"),
        ({"totals": "on_the_base"}, "0", "11/12", "0"),
    ],
)
def test_two_players_get_the_known_fractions(settings, both, build, extinguish):
    report = shared(2, settings)
    values = [report.measures["win"], *(part["win"] for part in report.parts.values())]
    assert [value.exact for value in values] == list(map(Fraction, (both, build, extinguish)))
    assert all(value.low <= value.exact <= value.high for value in values)
    assert report.exit_code == 0


@pytest.mark.parametrize(
    "settings",
    [
        {"red": 4, "blue": 2, "most": 2, "flames": 3, "half": "extinguish"},
        {"red": 3, "blue": 3, "most": 3, "flames": 3, "half": "build", "colours": "one_colour"},
        {"red": 3, "blue": 2, "most": 2, "flames": 3, "half": "build", "totals": "on_the_base"},
        {"red": 3, "blue": 1, "most": 2, "flames": 2, "half": "both"},
    ],
)
def test_two_players_agree_with_brute_force(settings):
    truth = best_for_two(Bonfire(2, **settings))
    assert 0 < truth < 1
    assert shared(2, settings).measures["win"].exact == truth


@pytest.mark.parametrize("players", [3, 4])
def test_the_strategy_beats_a_small_die(players):
    settings = {"red": 2, "blue": 1, "most": 1, "flames": 2, "half": "build"}
    win = shared(players, settings).measures["win"]
    with_a_die = best_with_a_die(Bonfire(players, **settings), players, 4)
    assert 0 < with_a_die <= win.high < 1
    assert with_a_die - 1e-6 <= win.low <= with_a_die + 0.1


def test_three_players_nearly_always_build_the_fire():
    report = shared(3, BUILD)
    win = report.measures["win"]
    assert 0.9999295 <= win.low < win.high < 0.99995
    assert win.exact is None
    assert report.exit_code == 0


@pytest.mark.parametrize("players", [2, 3, 4])
def test_it_is_never_guaranteed(players):
    answer = rung(Job.of(catalogue.find("bonfire"), {"players": players, "settings": BUILD}), 1_000_000)
    assert answer.answer.startswith("Never guaranteed: players who cannot be told apart")
    assert "the team cannot win" in answer.answer
    assert (answer.win is None) == ("verify odds --policy no-roles" in answer.answer) == (players == 4)


def test_a_game_whose_seats_differ_has_no_rung():
    assert rung(Job.of(catalogue.find("go-ash-go"), {}), 1_000_000) is None


def test_in_the_losing_play_everyone_chooses_alike():
    (check,) = shared(2, BUILD).checks
    assert check.verdict == "refuted"
    assert 'never gets past "building, target 1"' in check.detail
    assert all(len(set(move.picks)) == 1 for move in check.play.moves)
    assert "nobody wins" in check.play.moves[-1].lines[-1]


def test_the_printed_strategy_wins_fifteen_games_in_sixteen():
    """Reads the lines as a player would, and plays them in the plain model."""
    game, lines = Bonfire(2, 5, 5, 3, 5, "build"), shared(2, BUILD).strategy.lines

    def call(words):
        return tuple(
            int(found[1]) if (found := re.search(rf"(\d) {one}", words)) else 0 for one in ("red", "blue")
        )

    def wins(state):
        if state in (0, 1):
            return state
        hands, target, _ = state
        a, b = (f"red {red}, blue {blue}" for red, blue in hands)
        for line in (line for line in lines if f"target {target};" in line):
            if f"have {a}." in line and a == b:
                found = re.findall(r"(?:plays|or) ([^(]+) \((\d+) in (\d+)\)", line)
                mix = {call(words): Fraction(int(some), int(faces)) for words, some, faces in found}
                assert sum(mix.values()) == 1
                return sum(mix[x] * mix[y] * wins(game.after(state, (x, y))[0][1]) for x in mix for y in mix)
            if f"A has {a}; B has {b}." in line or f"A has {b}; B has {a}." in line:
                plans = [list(map(call, own.split(";"))) for own in re.findall(r"plays ([^.]+)", line)]
                for calls in zip(*(plans if f"A has {a}" in line else plans[::-1]), strict=True):
                    assert all(one in game.options(state, seat) for seat, one in enumerate(calls))
                    state = game.after(state, calls)[0][1]
                return state
        return 0

    assert wins(game.start) == Fraction(15, 16)


def test_open_holes_give_bounds_around_the_ruling():
    report = shared(2, BUILD, as_printed=True)
    win = report.measures["win"]
    assert win.low < 15 / 16 <= win.high
    assert any("open hole" in note for note in report.notes)
    assert report.checks[0].verdict == "refuted"  # picking alike never meets the hole
    assert report.exit_code == 0


@pytest.mark.parametrize("limit", [{"turns": 6}, {"time_limit": 1e-9}, {}])
def test_a_limit_gives_bounds(limit, monkeypatch):
    if not limit:
        monkeypatch.setattr(solving, "_MOST_EFFORT", 1000)
    report = shared(2, BUILD, **limit)
    assert report.measures["win"].low < 15 / 16 < report.measures["win"].high
    assert report.exit_code == 3


def test_seats_that_take_turns_are_refused(capsys):
    assert cli.run(["odds", "go-ash-go", "--policy", "no-roles"]) == 2
    assert "seats differ" in capsys.readouterr().err
