"""Edits to copies of the bundled games."""

import re

from helpers import ROOT

BONFIRE, ASH = "spec/bonfire.py", "spec/go_ash_go.py"
CLASHING_CARD = '''
@rule("Expansion")
def mascot(play: Played) -> None:
    """The Mascot takes away the protection of every opponent."""
    if play.card is MASCOT:
        for player in play.player.opponents():
            player.protected = False
'''


def copy(repo, *names):
    for name in names:
        repo.write(name, repo.read(ROOT / name))


def test_bonfire(empty):
    copy(empty, BONFIRE, "proofs/bonfire_claims.py")
    empty.accept()
    empty.edit(BONFIRE, "at least one match and at most three", "one to three matches")
    assert empty.ci().status == 0

    empty.edit(BONFIRE, 'in a call.", 3,', 'in a call.", 2,')
    outcome = empty.ci()
    assert outcome.status == 1
    assert "most went from 3 to 2" in outcome.said
    assert 'team_can_win was proved, and is now refuted: "A team that agrees on a plan' in outcome.said
    assert re.search(r"win went from 1 in [\d,]+ to 0%", outcome.said)
    empty.accept()
    assert empty.ci().status == 0


def test_go_ash_go(empty):
    copy(empty, ASH)
    empty.list_runs('game = "go-ash-go"\nturns = 2')
    empty.accept()

    empty.edit(ASH, '@erratum("Our ruling")\ndef no_target', "def no_target")
    outcome = empty.ci()
    assert outcome.status == 1
    assert "the erratum no_target was removed" in outcome.said
    assert "It used to be settled by no_target." in outcome.said
    assert "Shortest play, 2 turns" in outcome.said

    copy(empty, ASH)
    empty.edit(ASH, 'Card("Glow", 2, copies=3)', 'Card("Glow", 2, copies=2)\nMASCOT = Card("Mascot", 2)')
    empty.append(ASH, CLASHING_CARD)
    outcome = empty.ci()
    assert outcome.status == 1
    assert "New finding: conflict:mascot+protection." in outcome.said
    assert "No card has any effect on a protected player." in outcome.said
    assert "plays Mascot" in outcome.said
