"""Each of the three small games has a hole as printed, and with its erratum agrees with a plain model."""

import pytest

from games import plain_originals as plain
from ruleslawyer import api


@pytest.mark.parametrize(
    ("game", "hole", "turns"),
    [
        ("short-whist", "gap:no_choice+Play", 1),
        ("tall-tales", "gap:no_choice+Boast", 2),
        ("mirror-duel", "endless:play", 3),
    ],
)
def test_the_erratum_settles_the_hole(game, hole, turns):
    (finding,) = api.explore(game, as_printed=True).findings
    assert (finding.id, finding.play.turns) == (hole, turns)
    report = api.verify(game)
    assert (report.findings, report.exit_code) == ((), 0)
    assert {check.verdict for check in report.checks} == {"proved"}


@pytest.mark.parametrize(
    ("game", "players", "settings", "model"),
    [
        ("short-whist", 2, {}, lambda: plain.short_whist(2, 3)),
        ("short-whist", 3, {"tricks": 2}, lambda: plain.short_whist(3, 2)),
        ("tall-tales", 3, {}, lambda: plain.tall_tales(3, 4, 2)),
        ("tall-tales", 4, {"sides": 3}, lambda: plain.tall_tales(4, 3, 2)),
        ("mirror-duel", 2, {}, lambda: plain.mirror_duel(3, 4)),
        ("mirror-duel", 2, {"life": 5, "hand": 5}, lambda: plain.mirror_duel(5, 5)),
    ],
)
def test_the_odds_are_those_of_a_plain_model(game, players, settings, model):
    found = api.odds(game, players=players, settings=settings).measures["win[0]"]
    assert found.value == pytest.approx(model(), abs=1e-12)
