"""Copies of the bundled games with small changes, written into the current folder."""

import re
from pathlib import Path

from helpers import ROOT


def go_ash_go(*, keep=None, edits=(), added="", claims=False):
    """`keep` names the only cards that stay in the deck. Each edit is a pattern and its replacement."""
    text = (ROOT / "spec" / "go_ash_go.py").read_text(encoding="utf-8")
    if keep is not None:
        cards = re.findall(r"^(\w+) = Card\(", text, re.MULTILINE)
        assert set(keep.split()) <= set(cards)
        for card in set(cards) - set(keep.split()):
            text = _edited(text, rf'^({card} = Card\("[^"]+", (level=)?\d+).*', r"\1, copies=0)")
        text = _edited(text, "exact=True", "exact=False")
    for pattern, replacement in edits:
        text = _edited(text, pattern, replacement)
    Path("ash.py").write_text(text + added, encoding="utf-8")
    if claims:
        proofs = (ROOT / "proofs" / "go_ash_go_claims.py").read_text(encoding="utf-8")
        Path("ash_claims.py").write_text(_edited(proofs, "^from go_ash_go ", "from ash "), encoding="utf-8")
    return Path("ash.py")


def _edited(text, pattern, replacement):
    text, places = re.subn(pattern, replacement, text, flags=re.MULTILINE)
    assert places == 1, f"{pattern} is in the file {places} times"
    return text
