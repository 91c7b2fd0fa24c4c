"""What the search finds in Go, Ash, Go!, with its errata and without."""

import pytest

from agreement import searched
from edited_games import go_ash_go
from games.plain_go_ash_go import GoAshGo
from ruleslawyer import api

TRAPS = {"trap:ash+spike", "trap:ash+luau_spike"}
# For each erratum: the players, and a deck with which its hole arises.
NEEDED_WITH = {
    "no_target": (2, "MEATY SPIKE FAN ASH"),
    "protection_wins": (2, "PIRATE THRUSTY FAN ASH"),
    "luau_empty_pile": (2, "LUAU FIERY FAN ASH"),
    "luau_draws_last": (2, "LUAU FIERY GLOW"),
    "fiery_empty_discard": (2, "FIERY GLOW"),
    "knocked_out_discards": (2, "MEATY GLOW"),
    "no_stacking": (4, "VAMPIRE FIERY GLOW FAN"),
    "shared_win": (3, "GLOW FAN"),
    "quack_ends_with_owner": (2, "FIREQUACKER MEATY GLOW"),
}


def first_needs(findings):
    first = {}
    for finding in sorted(findings, key=lambda finding: -(finding.turns or 0)):
        first |= {erratum.name: finding.turns for erratum in finding.settled_by}
    return first


def holes(report):
    return [finding for finding in report.findings if finding.kind in ("gap", "conflict")]


def test_with_its_errata_the_two_player_game_passes():
    report = searched("go-ash-go")
    assert (report.exit_code, report.stats.complete, report.stats.longest) == (0, True, 14)
    assert {finding.id for finding in report.findings if finding.accepted} == TRAPS
    assert len(report.checks) == 7
    assert {check.verdict for check in report.checks} == {"proved"}
    assert "z3" in next(check.engines for check in report.checks if check.id == "cards_conserved")


def test_as_printed_for_two_players():
    report = api.explore("go-ash-go", as_printed=True)
    assert (report.exit_code, report.stats.complete) == (1, True)
    # The pile has 13 cards. Luau Spike takes an extra one, and can be played again only if Fiery adds one.
    late = {"luau_draws_last": 12, "luau_empty_pile": 13}
    assert first_needs(report.findings) == GoAshGo(2).first_needs(turns=2) | late
    assert {"conflict:pirate_meaty+protection", "conflict:protection+uncle_thrusty"} < {
        finding.id for finding in report.findings
    }
    assert all(finding.settled_by for finding in holes(report))


def test_as_printed_for_three_players_a_showdown_can_tie_at_once():
    assert (
        first_needs(api.explore("go-ash-go", players=3, as_printed=True, turns=1).findings)["shared_win"] == 1
    )


@pytest.mark.parametrize("erratum", NEEDED_WITH)
def test_without_an_erratum_its_hole_is_found_in_the_fewest_turns(erratum):
    players, deck = NEEDED_WITH[erratum]
    # Few cards are quicker to interpret than to compile. The two-player holes are found natively above.
    engine = "explore" if erratum in ("no_stacking", "shared_win") else "interpreter"
    report = api.explore(go_ash_go(keep=deck), players=players, without=[erratum], engine=engine)
    fewest = GoAshGo(players, deck).first_needs()
    assert first_needs(holes(report)) == {erratum: fewest.pop(erratum)}
    assert all(finding.settled_by for finding in holes(report))
    assert first_needs(report.settled) == fewest


def test_two_players_never_tie_nor_owe_two_turns():
    report = api.explore("go-ash-go", without=["shared_win", "no_stacking"])
    assert (report.exit_code, report.stats.complete) == (0, True)


@pytest.mark.parametrize(("deck", "cards"), [("sixteen", 16), ("eighteen", 18), ("nineteen", 19)])
def test_the_other_decks_do_not_fit_the_box(deck, cards):
    report = api.explore("go-ash-go", settings={"deck": deck}, turns=0, engine="interpreter")
    assert [finding.id for finding in report.findings] == ["components:playing_cards"]
    assert f"takes {cards}" in report.findings[0].title
    assert report.exit_code == 1


def test_fiery_pulling_himself_can_go_on_for_ever():
    report = api.explore("go-ash-go", settings={"fiery_pulls": "himself_too"})
    (endless,) = (finding for finding in report.findings if not finding.accepted)
    assert endless.kind == "endless"
    assert "fiery" in [rule.name for rule in endless.rules]
    assert "still ends with probability 1" in endless.note
    loop = endless.play.moves[endless.play.repeats_from :]
    assert loop
    assert all("plays Fiery" in " ".join(move.lines) for move in loop)
