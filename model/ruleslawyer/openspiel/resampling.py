"""Makes up a play that one seat cannot tell from the real one, for searches that must not peek."""

from collections.abc import Callable, Hashable, Iterator
from functools import lru_cache
from itertools import pairwise

from ruleslawyer.ir.expr import load
from ruleslawyer.ir.program import Choose
from ruleslawyer.openspiel.memory import recalled, sight
from ruleslawyer.openspiel.tree import CHANCE, Node


def resampled(real: Node, seat: int, uniform: Callable[[], float]) -> Node:
    """Plays at random from the start, and backs up wherever the seat would have seen something else."""
    wanted, evident, dead_ends = _clues(real, seat)

    def children(node: Node) -> Iterator[Node]:
        if not (choice := node.choice):
            return iter(())
        odds = dict(zip(choice.picks, choice.chances, strict=True))
        if (action := evident.get((node.steps, choice.stmt))) is not None and node.player in (CHANCE, seat):
            return map(node.child, {action} & odds.keys())
        # Efraimidis and Spirakis: a random order in which the likelier tend to come first.
        return map(node.child, sorted(odds, key=lambda action: -(uniform() ** (1 / odds[action]))))

    pending: list[tuple[Iterator[Node], int, Hashable]] = [(iter([real.tree.root]), 0, None)]
    while True:  # the real play is always there to be found
        others, matched, key = pending[-1]
        if not (node := next(others, None)):
            dead_ends.add(key)
            pending.pop()
            continue
        news = sight(node, seat).news
        if tuple(wanted[matched : matched + len(news)]) != news or node.steps > real.steps:
            continue
        matched += len(news)
        if matched == len(wanted) and node.player == real.player:
            return node
        if (key := (node.start, node.picks, node.steps, matched)) not in dead_ends:
            pending.append((children(node), matched, key))


@lru_cache(1)
def _clues(real: Node, seat: int) -> tuple[list[str], dict[tuple[int, Choose], int], set[Hashable]]:
    """A search asks many times from one node, and a dead end stays one."""
    return recalled(real, seat), _evident(real, seat), set()


def _evident(real: Node, seat: int) -> dict[tuple[int, Choose], int]:
    """The seat's own actions and the draws and rolls that it saw, by step. They need no guessing."""
    tree, line = real.tree, real.line()
    found = {
        (node.steps, node.choice.stmt): after.action
        for node, after in pairwise(line)
        if node.choice and node.player == seat
    }
    steps = [step for node in line for step in node.finished]
    for at, (start, picks) in enumerate([*steps, (real.start, real.picks)] if real.player == seat else steps):
        for prompt, pick in tree.passage(start, picks, seat).made:
            stmt, knowledge = prompt.stmt, prompt.knowledge
            assert knowledge
            is_seen = knowledge.knows(knowledge.clue(load(stmt.pick), prompt.cells))
            if is_seen and stmt.menu and prompt.seat is None:
                found[at, stmt] = pick
    return found
