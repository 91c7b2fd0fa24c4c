"""Slips planted in copies of Go, Ash, Go! are each reported at the lines of the rules at fault."""

import re
from typing import NamedTuple

import pytest

from edited_games import go_ash_go
from ruleslawyer import api


class Slip(NamedTuple):
    deck: str
    kind: str
    at_fault: str  # the functions, or the constant, that the finding must cite
    edits: tuple = ()
    added: str = ""


def dropped(rule):
    return rf"^@\w+\(.*\)\ndef {rule}\(.*\n(    .*\n)+", ""


def new_card(name):
    return r"^ASH = Card\(.*", rf'\g<0>\n{name.upper()} = Card("{name}", 4)'


def rule(signature, *body):
    return "\n    ".join((f'\n\n@rule("Expansion")\ndef {signature}:', '"""A new rule."""', *body)) + "\n"


SLIPS = {
    "the last draw is dropped": Slip("GLOW FAN", "dead", "pile_empty", [dropped("the_last_draw")]),
    "the last player standing does not win": Slip(
        "SPIKE GLOW FIREQUACKER",
        "dead",
        "last_standing",
        [(r"len\(still_in\(\)\) == 1", "len(still_in()) < 1")],
    ),
    "two endings lose their order": Slip(
        "ASH GLOW", "conflict", "ash_discarded last_standing", [(r", after=last_standing", "")]
    ),
    "Glow ignores protection": Slip(
        "GLOW FAN", "conflict", "glow protection", [dropped("protected_cannot_be_picked")]
    ),
    "Fiery bars both cards": Slip(
        "FIERY FAN GLOW",
        "gap",
        "fiery_must_be_played",
        [(r"not \(play\.card is FAN and FIERY in", "not (FAN in (play.held, play.drawn) and FIERY in")],
    ),
    "the ruling on ties is dropped": Slip("GLOW FAN", "gap", "pile_empty", [dropped("shared_win")]),
    "a new card robs the protected": Slip(
        "FAN GLOW",
        "conflict",
        "thief protection",
        [new_card("Thief")],
        rule(
            "thief(play: Played) -> None",
            "if play.card is THIEF:",
            "    swap(play.player.hand, play.player.next.hand)",
        ),
    ),
    "a new rule clashes with Small Child Fan": Slip(
        "FAN GLOW",
        "conflict",
        "rain small_child_fan",
        added=rule(
            "rain(play: Played) -> None", "if play.card.level >= 5:", "    play.player.protected = False"
        ),
    ),
    "a new card draws from an empty pile": Slip(
        "GLOW FIREQUACKER",
        "gap",
        "mole",
        [new_card("Mole")],
        rule(
            "mole(play: Played) -> None", "if play.card is MOLE:", "    table.discards.add(draw(play.player))"
        ),
    ),
    "a new card is as deadly as Ash": Slip(
        "ASH GLOW",
        "trap",
        "ash bomb",
        [new_card("Bomb")],
        rule("bomb(play: Played) -> None", "if play.card is BOMB:", "    knock_out(play.player)"),
    ),
    "a rule names a level that no card has": Slip(
        "GLOW FAN",
        "dead",
        "giants",
        added=rule("giants(play: Played) -> None", "if play.card.level > 8:", "    lose_turn(play.player)"),
    ),
    "Glow is miscounted": Slip(
        "GLOW FAN", "components", "PLAYING_CARDS", [(r'(?<="Glow", 2, copies=)3', "14")]
    ),
}


def lines_of(name, text):
    """A function may be cited at its decorator or at its def."""
    found = re.search(rf"^(@.*\n)?(def {name}\(|{name} = )", text, re.MULTILINE)
    return {text.count("\n", 0, at) + 1 for at in found.span()}


def citing(report, slip, text):
    places = [lines_of(name, text) for name in slip.at_fault.split()]
    return [
        finding
        for finding in report.findings
        if finding.kind == slip.kind
        and all(
            any(rule.file == "ash.py" and rule.line in lines for rule in finding.rules) for lines in places
        )
    ]


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_is_reported_where_it_is(name):
    slip = SLIPS[name]
    # These decks are so small that interpreting them is quicker than compiling.
    sound = api.explore(go_ash_go(keep=slip.deck), engine="interpreter")
    game = go_ash_go(keep=slip.deck, edits=slip.edits, added=slip.added)
    reported = citing(api.explore(game, engine="interpreter"), slip, game.read_text(encoding="utf-8"))
    assert {finding.id for finding in reported} - {finding.id for finding in sound.findings}
