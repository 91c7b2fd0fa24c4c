"""Best play in the game's words: a plan, a table, or where that is too long, how to open."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from functools import cache
from math import inf

from ruleslawyer.analysis.best.cases import Cases, guarantee
from ruleslawyer.analysis.best.graphs import unfolded, way_out
from ruleslawyer.analysis.best.plans import best_play, purposeful
from ruleslawyer.analysis.best.rows import Row, fewest_rows, looked_up
from ruleslawyer.analysis.best.situations import Turn, View
from ruleslawyer.analysis.best.walking import Chosen, Walker, good_edges
from ruleslawyer.analysis.exact import TooCostly
from ruleslawyer.analysis.narration import changes, sentence
from ruleslawyer.explore import nodes
from ruleslawyer.explore.solver import Node, State
from ruleslawyer.ir.expr import Var
from ruleslawyer.ir.program import Choose, Outcome
from ruleslawyer.results import Strategy, counted, seat_name

_FEW_ROWS, _MOST_ROWS = 8, 40
_MOST_EDGES = 8_000
_MOST_STATEMENTS = 600_000
_MOST_STEPS_TO_OPEN = 20
_BRIEFLY = 8  # times less effort


def strategy(
    walker: Walker, left: int, worth: float, turn_word: str, *, briefly: bool = False
) -> Strategy | None:
    """`worth` is what the solver has shown that the side can force. `briefly` soon gives up on a table."""
    contest = walker.contest
    if worth <= contest.bottom:
        return None
    if contest.has_few_results:
        walker.solver.aim_for(int(worth))
        walker.solver.value(walker.state(walker.start(left)))
    if contest.is_team and worth and not (contest.has_chance or left or contest.slip_chance):
        return _plan(walker, int(worth), turn_word)
    found = table(walker, left, worth, shown_only=False, haste=_BRIEFLY if briefly else 1)
    more = " 'verify odds --policy best' looks further." * briefly
    return found or _opening(walker, left, f"No table that is short enough to print was found.{more}")


def _title(walker: Walker, what: str, *, shown_only: bool = False) -> str:
    is_team = len(walker.side) == walker.contest.program.players > 1
    who = "the team" if is_team else " and ".join(map(seat_name, sorted(walker.side)))
    return f"{what} for {who}{', with open hands' * (walker.goal.hides_something and not shown_only)}"


def _plan(walker: Walker, worth: int, turn_word: str) -> Strategy:
    play = best_play(walker, worth)
    rows = [
        (str(move.turn), move.situation, " ".join(words for _, words in move.choices))
        for move in play.moves
        if move.choices
    ]
    return Strategy(
        _title(walker, "A shortest plan" if play.shortest else "A plan", shown_only=True),
        () if rows else ("There is nothing to choose.",),
        ((turn_word, "", "play"), *rows) if rows else (),
        "The interpreter replayed it to the end.",
    )


def table(walker: Walker, left: int, worth: float, *, shown_only: bool, haste: int = 1) -> Strategy | None:
    """Nothing unless a short table is found, and the interpreter bears out that it forces `worth`."""
    walker.work, walker.most_work = 0, _MOST_STATEMENTS // haste
    cases, tables = Cases(walker, left), list[list[Row]]()
    try:
        known = _best_moves(walker, cases, _distances(walker, left, _MOST_EDGES // haste))
        for view in _fair_views(known) if shown_only else [Turn.by_choice, Turn.by_result]:
            with suppress(TooCostly):
                if not tables or len(tables[0]) > _FEW_ROWS:
                    tables += _checked(cases, known, view, worth, skips_illegal=not shown_only)
    except TooCostly:
        return None
    finally:
        walker.most_work = inf
    if not tables:
        return None
    rows = min(tables, key=lambda rows: sum(3 + len(row.tests) for row in rows))
    has_tests = any(row.tests for row in rows)
    needs = ["that fits"] * has_tests + ["that the rules allow"] * (not shown_only)
    how = f"Follow the first row {' and '.join(needs)}." if needs else "Always play the same."
    listed = [("when", "play"), *((row.condition() or "any position", " ".join(row.choice)) for row in rows)]
    return Strategy(
        _title(walker, "A strategy", shown_only=shown_only),
        (how if rows else "There is nothing to choose.",),
        tuple(row[not has_tests :] for row in listed) if rows else (),
        f"The interpreter replayed it against every case: {counted(len(known), 'situation')} in all.",
    )


def _fair_views(known: dict[Turn, Chosen]) -> list[View]:
    """A sentence such as "Ann opens the full box" is no choice that she can make without looking."""
    meanings = {pair for turn in known for pair in turn.meanings()}
    return [Turn.as_shown, Turn.by_values] if len(dict(meanings)) == len(meanings) else [Turn.by_values]


def _best_moves(walker: Walker, cases: Cases, distance: Callable[[Node], float]) -> dict[Turn, Chosen]:
    """Where it makes no difference, leads back to positions and choices that the table has anyway."""
    known, used, reached = dict[Turn, Chosen](), Counter[tuple[Var, int]](), set[State]()
    root = cache(walker.solver.choices)

    def preference(site: Var, pick: int, to: Node) -> tuple[float, ...]:
        is_new = to.kind != nodes.POSITION or to.state() not in reached
        return distance(to), to.kind != nodes.ENDING, is_new, -used[site, pick]

    def best(turn: Turn) -> Chosen | None:
        node = walker.follow(root(walker.state(turn.standing)), turn.chosen)
        if node.low <= walker.contest.bottom:
            return None
        known[turn] = planned = walker.plan(node, turn.ours, preference)
        used.update(planned.items())
        if (after := walker.follow(node, planned)).kind == nodes.POSITION:
            reached.add(after.state())
        return planned

    cases.graph(best)
    return known


def _checked(
    cases: Cases, known: dict[Turn, Chosen], view: View, worth: float, *, skips_illegal: bool
) -> Iterator[list[Row]]:
    """The rows, if following them and nothing else forces `worth`."""
    situations = {turn: view(turn) for turn in known}
    choices = {situations[turn]: turn.choice(situations[turn], planned) for turn, planned in known.items()}
    rows = fewest_rows(choices, _MOST_ROWS, skips_illegal=skips_illegal) if known else []

    def by_the_table(turn: Turn) -> Chosen | None:
        situation = situations.get(turn)
        choice = looked_up(rows, situation, skips_illegal=skips_illegal) if situation else None
        if not (situation and choice and situation.allows(choice)):
            return None
        offers = zip(turn.ours, situation.offered, choice, strict=True)
        return {part.pick: own[words] for part, own, words in offers}

    if guarantee(cases.graph(by_the_table)) >= worth - 1e-9 * abs(worth):
        yield rows


def _distances(walker: Walker, left: int, most_edges: int) -> Callable[[Node], float]:
    """How far a node is from the end. Among equally good choices, some may go round for ever."""
    solver = walker.solver

    def follow(node: Node) -> list[tuple[int, int, Node]]:
        if node.low <= walker.contest.bottom or (solver.met_loops and node.low <= 0):
            return []
        if node.kind != nodes.MOST:
            return list(node.edges())
        return good_edges(node)[: None if solver.met_loops else 1]

    # This also refuses a large strategy long before the interpreter would.
    graph, numbers = unfolded(solver, walker.state(walker.start(left)), follow, most_edges)
    if not solver.met_loops:
        return lambda _: 0
    order: dict[Hashable, int] = {at: place for place, at in enumerate(way_out(graph, nodes.MOST))}

    @cache
    def distance(node: Node) -> float:
        if node.kind == nodes.POSITION:
            return order.get(numbers.get(node.state()), inf)
        pick = min if node.kind in (nodes.MOST, nodes.CHANCE) else max
        return pick((distance(child) for _, _, child in follow(node)), default=-1)

    return distance


def _opening(walker: Walker, left: int, why: str) -> Strategy | None:
    """The side's first real choice, in one way that the game can begin."""
    standing, story = walker.start(left), list[str]()
    for _ in range(_MOST_STEPS_TO_OPEN):
        root, chosen = walker.solver.choices(walker.state(standing)), Chosen()
        while isinstance((halt := walker.run(standing, chosen)).at, Choose):
            move, node = walker.contest.moves.get(halt.at.pick), walker.follow(root, chosen)
            if move and move not in chosen:
                parts = walker.parts(standing, chosen, halt)
                ours = [part for part in parts if part.seat in walker.side]
                planned = purposeful(walker, walker.state(standing), node, ours, node.low)
                if node.low > walker.contest.bottom and any(len(part.options) > 1 for part in ours):
                    words = (walker.words(standing, chosen, parts, part, planned[part.pick]) for part in ours)
                    before = " ".join([*story, *map(sentence, halt.told)])
                    lines = [why]
                    lines += [f"If the game begins: {before}", "Then: "] if before else ["Open with: "]
                    return Strategy(_title(walker, "The opening"), (*lines[:-1], lines[-1] + " ".join(words)))
                chosen |= planned | {move: 0}
            else:
                # The last face of a die is more often worth a choice than the first.
                chosen[halt.at.pick] = max(halt.weights())
        if halt.at.outcome is not Outcome.NEXT:
            break
        story += map(sentence, halt.told)
        earlier, standing = standing.position, walker.after(standing, chosen, halt)
        if walker.contest.has_chance:
            story += (f"({change}.)" for change in changes(walker.goal.lowered, earlier, standing.position))
    return None
