"""What 'verify play' and 'verify replay' print."""

from collections.abc import Iterable, Sequence

from ruleslawyer.analysis.playing.following import Misfit
from ruleslawyer.analysis.playing.outcomes import MOST_PATHS, Group, Outcomes
from ruleslawyer.analysis.playing.passages import Offer
from ruleslawyer.analysis.playing.views import Facts
from ruleslawyer.lowering.resuming import CONTINUED
from ruleslawyer.reports.layout import wrapped
from ruleslawyer.reports.plays import move_lines
from ruleslawyer.reports.text import finding_text
from ruleslawyer.results import Citation, Finding, Game, Move, counted

_EXAMPLES = 3


def when(game: Game, move: Move) -> str:
    if move.step == "setup":
        return "set-up"
    return f"{game.turn} {move.turn}" if move.turn else move.step.replace("_", " ")


def step_lines(game: Game, move: Move, *, begun: bool = False) -> list[str]:
    """`begun` says that the heading has been printed before."""
    heading = f"{when(game, move).capitalize()}{f', {move.situation}' if move.situation else ''}"
    lines = [line for words in move.lines for line in wrapped(words, "  ", 4)]
    lines += wrapped("; ".join(move.changes), "  -> ") if move.changes else []
    lines += (f"  (This passes the open hole {hole}.)" for hole in move.passes)
    if move.step == "setup" and not lines:
        return []
    return lines if begun or move.step.endswith(CONTINUED) else ["", heading, *lines]


def table_lines(facts: Facts, you: str = "") -> list[str]:
    names = {owner: f"{owner} (you)" if owner == you else owner for owner in facts}
    width = max(map(len, names.values()), default=0)
    rows = ((names[owner], "; ".join(map(": ".join, values.items()))) for owner, values in facts.items())
    return [line for name, values in rows for line in wrapped(values, f"  | {name:<{width}}  ")]


def menu_lines(offers: Sequence[Offer], cards: dict[str, str]) -> list[str]:
    handed = "; ".join(f"{name.replace('_', ' ')}: {card}" for name, card in cards.items())
    lines = wrapped(handed, "  | To choose with: ") if cards else []
    for at, words in enumerate(_told_apart(offers), 1):
        lines += wrapped(words, f"{at:>4}) ")
    return lines


def _told_apart(offers: Sequence[Offer]) -> list[str]:
    sentences = [offer.words for offer in offers]
    if len(set(sentences)) == len(sentences):
        return sentences
    return [f"{offer.words} ({', '.join(map(' '.join, offer.values.items()))})" for offer in offers]


def why_lines(barred: Iterable[tuple[str, tuple[Citation, ...]]]) -> list[str]:
    by_rule: dict[Citation, list[str]] = {}
    for words, rules in barred:
        for rule in rules:
            by_rule.setdefault(rule, []).append(words)
    lines = []
    for rule, options in by_rule.items():
        lines += rule_lines([rule])
        lines += (line for words in options for line in wrapped(words, "    bars: "))
    return lines


def rule_lines(rules: Iterable[Citation]) -> list[str]:
    lines = []
    for rule in rules:
        lines.append(f"  {rule.name}  {rule.file}:{rule.line}{f'  ({rule.source})' if rule.source else ''}")
        lines += wrapped(rule.text, "    ") if rule.text else []
    return lines


def hole_lines(game: Game, hole: Finding) -> list[str]:
    return ["", "Play has run into a hole in the rules.", *finding_text(game, hole).split("\n")]


def misfit_lines(game: Game, move: Move, misfit: Misfit) -> list[str]:
    reasons = [line for reason in misfit.reasons for line in wrapped(reason, "  ", 4)]
    rules = ["", "The rules at work here:", *rule_lines(misfit.rules)] if misfit.rules else []
    return ["", f"The play stops fitting in {when(game, move)}.", *reasons, *rules]


def outcome_lines(game: Game, found: Outcomes, *, every: bool) -> list[str]:
    if found.barred:
        return ["", "The rules do not allow that.", *why_lines(found.barred)]
    ways = sum(len(group.moves) for group in found.groups)
    lines = ["", f"The next step can go {counted(ways, 'way')}, in {counted(len(found.groups), 'group')}."]
    if not found.is_complete:
        lines.append(f"There may be more: only the first {MOST_PATHS:,} lines of play were looked at.")
    for at, group in enumerate(found.groups, 1):
        lines += ["", *_group(game, at, group, None if every else _EXAMPLES)]
    if rules := dict.fromkeys(rule for group in found.groups for rule in group.rules):
        lines += ["", "The rules:", *rule_lines(rules)]
    return lines


def _group(game: Game, number: int, group: Group, most: int | None) -> list[str]:
    result = "The rules give out." if group.hole else group.ending or "Play goes on."
    deciding = f" By {', '.join(rule.name for rule in group.rules)}." if group.rules else ""
    lines = wrapped(result + deciding, f"{number}. ")
    shown = group.moves[:most]
    lines += (line for move in shown for line in move_lines(move, "   - "))
    if more := len(group.moves) - len(shown):
        lines.append(f"   and {more:,} more, which --all shows")
    if group.hole:
        lines += (f"   {line}" for line in finding_text(game, group.hole).split("\n") if line)
    return lines
