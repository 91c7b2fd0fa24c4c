"""Of the many ways to play that are equally good, finds one that wastes no time."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice
from math import inf

from ruleslawyer.analysis.best.walking import Chosen, Part, Standing, Walker
from ruleslawyer.analysis.narration import tell
from ruleslawyer.errors import EngineFault
from ruleslawyer.explore import nodes
from ruleslawyer.explore.explorer import Explorer
from ruleslawyer.explore.solver import Node, State
from ruleslawyer.interpreter.machine import replay
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.program import Choose, Flag, If, Mark, Outcome, Picks, Reward, Route, Stmt, rewritten
from ruleslawyer.results import Play

_MOST_MOVES_SEEN = 10_000
_MOST_MOVES_TRIED = 300
_MOST_MOVES_FOR_THE_SHORTEST = 1_000_000
_BEST = Flag("met", ("best",))


def purposeful(walker: Walker, state: State, node: Node, ours: list[Part], worth: float) -> Chosen:
    """A move that forces `worth`, and if possible ends the game or changes what few moves change.

    The solver stops at the first move that will do, and that often gets the game no further.
    """
    solver, known = walker.solver, walker.plan(node, ours, lambda *_: ())
    if node.low < worth or (not solver.is_sure and (walker.contest.has_chance or walker.contest.slip_chance)):
        return known
    seen: set[State] = set()

    def moves(node: Node, planned: Chosen) -> Iterator[tuple[Chosen, Node]]:
        if node.kind == nodes.POSITION and solver.is_part_made(node.state()):
            if node.state() not in seen:
                seen.add(node.state())
                yield from moves(solver.choices(node.state(reduced=False)), planned)
        elif node.high >= worth and (site := node.site) in known:
            for pick, _, child in node.edges():
                yield from moves(child, planned | {site: pick})
        elif node.high >= worth:
            yield planned, node

    def changes(node: Node) -> Sequence[Hashable]:
        while (node := node.unslipped).kind < nodes.POSITION:
            node = next(node.edges())[2]
        return (
            solver.changed_on_the_table(state, node.state(reduced=False))
            if node.kind == nodes.POSITION
            else [None]
        )

    def holds(node: Node) -> bool:
        if node.low >= worth or node.high < worth or node.kind == nodes.HOLE:
            return node.low >= worth
        if node.kind == nodes.POSITION:
            return solver.value(node.state())[0] >= worth
        return (any if node.kind == nodes.MOST else all)(holds(child) for _, _, child in node.edges())

    options = [
        (planned, after, changes(after)) for planned, after in islice(moves(node, known), _MOST_MOVES_SEEN)
    ]
    counts = Counter(cell for _, _, cells in options for cell in cells)
    options.sort(
        key=lambda option: (None not in option[2], min(map(counts.__getitem__, option[2]), default=inf))
    )
    return next((planned for planned, after, _ in options[:_MOST_MOVES_TRIED] if holds(after)), known)


def best_play(walker: Walker, worth: int) -> Play:
    """For a team with no chance against it. It is a shortest play unless that takes long to find."""
    shortest = _shortest(walker, worth, _MOST_MOVES_FOR_THE_SHORTEST)
    route = shortest or _followed(walker, worth) or _shortest(walker, worth, inf)
    if not route or replay(walker.contest.program, route)[-1][1].rewards != ((0, worth),):
        raise EngineFault(f"no play is worth the {worth} that best play should give")
    return tell(walker.goal.lowered, route, shortest=bool(shortest)).play


def _shortest(walker: Walker, worth: int, most_moves: float) -> Route:
    def change(stmt: Stmt) -> list[Stmt]:
        return (
            [If(ex.eq(stmt.amount, ex.const(worth)), [Mark(_BEST)])] if isinstance(stmt, Reward) else [stmt]
        )

    program = walker.contest.program
    steps = tuple(replace(step, body=rewritten(step.body, change)) for step in program.steps)
    marked = replace(program, steps=steps)
    with closing(Explorer(marked, lambda: marked, _BEST.__eq__, walker.solver.budget)) as search:
        earlier = 0
        for _ in search.run():
            if _BEST in search.reached:
                return search.route(_BEST)
            # A search cannot be stopped within a turn, so go by how fast it grows.
            if search.transitions * min(30, search.transitions / (earlier + 1)) > most_moves:
                break
            earlier = search.transitions
    return ()


def _followed(walker: Walker, worth: int) -> Route:
    """Nothing if the solver's choices go round in a loop."""
    standing, route = walker.start(0), dict[Standing, Picks]()
    while standing not in route:
        walker.solver.value(state := walker.state(standing))
        chosen = Chosen()
        while isinstance((halt := walker.run(standing, chosen)).at, Choose):
            node = walker.follow(walker.solver.choices(state), chosen)
            chosen |= purposeful(walker, state, node, walker.parts(standing, chosen, halt), worth)
        route[standing] = halt.picks
        if halt.at.outcome is not Outcome.NEXT:
            return tuple(route.values())
        standing = walker.after(standing, chosen, halt)
    return ()
