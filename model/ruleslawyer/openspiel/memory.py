"""What one seat has seen of a play so far, in words.

A seat looks at the table after each step and whenever a player decides. It does not look between the
picks of chance, where a shuffle may be half done.
"""

from itertools import takewhile
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ruleslawyer.analysis.playing.passages import Passage, Prompt
from ruleslawyer.analysis.playing.views import Facts, facts
from ruleslawyer.interpreter.machine import value_of
from ruleslawyer.ir.program import Position
from ruleslawyer.openspiel.tree import Node
from ruleslawyer.results import seat_name


class Sight(NamedTuple):
    """One seat at one node."""

    news: tuple[str, ...]  # since the parent
    position: Position  # at the last look
    table: Facts
    story: tuple[str, ...]  # of the unfinished step, as far as it has been told
    menu: tuple[str, ...] = ()  # if the seat is to choose


_SIGHTS: WeakKeyDictionary[Node, dict[int, Sight]] = WeakKeyDictionary()


def sight(node: Node, seat: int) -> Sight:
    unseen, at = list[Node](), node
    while seat not in _SIGHTS.setdefault(at, {}):
        unseen.append(at)
        if not at.parent:
            break
        at = at.parent
    for one in reversed(unseen):
        _SIGHTS[one][seat] = _next_sight(one, seat)
    return _SIGHTS[node][seat]


def recalled(node: Node, seat: int) -> list[str]:
    """Everything, in order. It only ever grows, which is perfect recall."""
    return [line for one in node.line() for line in sight(one, seat).news]


def observed(node: Node, seat: int) -> list[str]:
    """Only what is in view now."""
    now = sight(node, seat)
    return [_you(seat), *table_lines(now.table), *now.story, *now.menu]


def table_lines(table: Facts, before: Facts | None = None) -> list[str]:
    """With `before`, only what differs from it."""
    return [
        f"{owner}, {name}: {value}"
        for owner, fields in table.items()
        for name, value in fields.items()
        if not before or before[owner][name] != value
    ]


def _you(seat: int) -> str:
    return f"You are {seat_name(seat)}."


def _next_sight(node: Node, seat: int) -> Sight:
    tree, parent = node.tree, node.parent
    now = _SIGHTS[parent][seat] if parent else Sight((), tree.stage.program.start(), {}, ())
    news = (f"You take action {node.action}.",) if now.menu else () if parent else (_you(seat),)
    now = now._replace(news=news, menu=())
    for start, picks in node.finished:
        now = _look(node, seat, now, tree.passage(start, picks, seat))._replace(story=())
    if node.player >= 0:
        now = _look(node, seat, now, tree.passage(node.start, node.picks, seat))
    if node.player == seat:
        menu = (*_given(node.prompt(seat)), *(f"Action {at}: {words}" for at, words in node.labels.items()))
        now = now._replace(news=now.news + menu, menu=menu)
    return now


def _look(node: Node, seat: int, before: Sight, passage: Passage) -> Sight:
    move, table = passage.move, facts(node.tree.stage, passage.end, seat)
    story = (f"[{', '.join(filter(None, (move.step, move.situation)))}]", *move.lines)
    # A line is told again if more of it can be seen by now.
    told = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(before.story, story, strict=False))))
    return Sight((*before.news, *story[told:], *table_lines(table, before.table)), passage.end, table, story)


def known_givens(prompt: Prompt) -> list[int | None]:
    """What was passed to a decision, such as a drawn card. Its sentence need not mention that."""
    menu, knowledge = prompt.stmt.menu, prompt.knowledge
    assert menu and knowledge
    return [
        value_of(expr, prompt.cells) if knowledge.knows(knowledge.clue(expr, prompt.cells)) else None
        for expr in menu.given
    ]


def _given(prompt: Prompt) -> list[str]:
    values = ", ".join("?" if value is None else str(value) for value in known_givens(prompt))
    return [f"You decide on {prompt.name}({values})."]
