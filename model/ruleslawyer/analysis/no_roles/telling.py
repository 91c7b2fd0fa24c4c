"""A shared strategy in the game's words: when to roll for what, and the plans that need no dice."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby
from math import lcm
from string import ascii_uppercase

from ruleslawyer.analysis.narration import table_rows
from ruleslawyer.analysis.no_roles.moves import START
from ruleslawyer.analysis.no_roles.replaying import Replay, Visit
from ruleslawyer.analysis.no_roles.solving import Solver
from ruleslawyer.lowering.steps import Lowered
from ruleslawyer.results import Strategy, counted, seat_name

_MOST_LINES, _A_SAMPLE = 24, 6  # of each kind. With more than the most, only a sample is told.
_LARGEST_DIE = 100


def told(lowered: Lowered, solver: Solver, replay: Replay, turn: str, *, repeats: bool) -> Strategy:
    rolling = {node: visit for node, visit in replay.visits.items() if not solver.is_sure(node)}
    # A plan is told where it starts, and runs to the end of the game.
    met = {later.node for visit in rolling.values() for _, later in visit.ways if later}
    sure = [node for node in replay.visits if node in met and solver.is_sure(node)]
    deciding = [visit for visit in rolling.values() if visit.plan]
    most = _MOST_LINES if max(len(sure), len(deciding)) <= _MOST_LINES else _A_SAMPLE
    teller = _Teller(lowered, solver, replay, "step" if repeats else turn)
    rolls = [line for visit in deciding[:most] for line in teller.rolls(visit)]
    plans = [line for node in sure[:most] if (line := teller.plan(node))]
    lines = []
    if rolls:
        lines += [f"Before each {turn}, find the position. Where there are chances, each rolls in secret."]
        lines += rolls[:_MOST_LINES]
    if plans:
        lines += [f"From these positions no dice are needed. Follow the plan, {turn} by {turn}.", *plans]
    if most == _A_SAMPLE or len(rolls) > _MOST_LINES or not replay.is_whole:
        lines.append("These are the likeliest positions, and the strategy has more.")
    elif solver.loss(START):
        lines.append("Anywhere else the strategy counts on no win, so play as you like.")
    what = "the whole strategy" if replay.is_whole else "these lines, and more,"
    checked = (
        f"The interpreter replayed {what} against every fall of the dice: {counted(replay.paths, 'case')}."
    )
    return Strategy("The strategy that everyone follows", tuple(lines), checked=checked)


class _Teller:
    def __init__(self, lowered: Lowered, solver: Solver, replay: Replay, counted: str) -> None:
        self._counted = counted
        self._lowered, self._solver, self._replay = lowered, solver, replay
        # The table's fields are worth telling only if they tell positions apart.
        visits = replay.visits.values()
        brief, full = ({self._position(one, table=table) for one in visits} for table in (False, True))
        self._tells_table = len(brief) < len(full)

    def rolls(self, visit: Visit) -> Iterator[str]:
        lines = []
        for moment, mixes in enumerate(visit.plan):
            ways = [branch for branch, _ in visit.ways if branch.moment == moment]
            parts = []
            for at, mix in enumerate(mixes):
                seat = sum(visit.groups[:at])
                words = {one.by_seat[seat]: _deed(one.said[seat], seat) for one in ways if seat in one.said}
                if words:
                    parts.append(f"{_name(visit.groups, at)} {_mixed(mix, words)}")
            lines.append(" ".join(filter(None, [self._where(visit), ways[0].before, _sentences(parts)])))
        return iter(dict.fromkeys(lines))

    def plan(self, node: int) -> str:
        first = visit = self._replay.visits[node]
        heads = [sum(first.groups[:at]) for at in range(len(first.groups))]
        deeds: list[list[str]] = [[] for _ in heads]
        while True:
            ((branch, later),) = visit.ways
            for own, seat in zip(deeds, heads, strict=True) if branch.said else ():
                own.append(_deed(branch.said[seat], seat) if seat in branch.said else "waits")
            if not later:
                break
            heads, visit = [later.seats.index(seat) for seat in heads], self._replay.visit(later)
        parts = [f"{_name(first.groups, at)} {_listed(own, '; ')}" for at, own in enumerate(deeds) if own]
        return f"{self._where(first)} {_sentences(parts)}" if parts else ""

    def _where(self, visit: Visit) -> str:
        return self._position(visit, table=self._tells_table)

    def _position(self, visit: Visit, *, table: bool) -> str:
        """As far as it still matters."""
        lowered, step = self._lowered, visit.position.step
        live = self._solver.graph.live(step)
        kept = [
            pair for pair in zip(lowered.fields, visit.position.cells, strict=False) if pair[0].var in live
        ]
        matters = Lowered(lowered.program, tuple(made for made, _ in kept), lowered.switched_off)
        rows = table_rows(matters, visit.position._replace(cells=tuple(cells for _, cells in kept)))
        has = {
            owner: ", ".join(f"{name} {value}" for _, name, value in own)
            for owner, own in groupby(rows, lambda row: row[0])
        }
        parts = [visit.ways[0][0].situation]
        # Where play is followed only so far, the strategy may depend on how far it has got.
        if counts := visit.position.cells[len(lowered.program.fields) :]:
            parts.append(f"{self._counted} {counts[-1][0] + 1}")
        if len(lowered.program.steps) > 2:
            parts.append(lowered.program.steps[step].name.replace("_", " "))
        if table and "Table" in has:
            parts.append(f"the table has {has['Table']}")
        for at, size in enumerate(visit.groups):
            who, own = _name(visit.groups, at), has.get(seat_name(sum(visit.groups[:at])))
            if len(visit.groups) == 1:
                parts.append("all have played alike" + (f" and have {own}" if own else ""))
            elif own or size > 1:
                parts.append(
                    f"{who} has {own}" if own else f"the {size} {ascii_uppercase[at]}s have played alike"
                )
        firsts = [sum(visit.groups[:at]) for at in range(len(visit.groups))]
        looks = {(size, has.get(seat_name(seat))) for size, seat in zip(visit.groups, firsts, strict=True)}
        if len(looks) < len(firsts):
            parts.append(
                "between equals, the earlier letter is whoever took the earlier option when they parted"
            )
        return f"- {_sentences(['; '.join(filter(None, parts))])}"


def _name(groups: list[int], at: int) -> str:
    if len(groups) == 1:
        return "each"
    return ascii_uppercase[at] if groups[at] == 1 else f"each of the {groups[at]} {ascii_uppercase[at]}s"


def _sentences(parts: list[str]) -> str:
    return " ".join(f"{part[:1].upper()}{part[1:]}." for part in parts)


def _deed(said: str, seat: int) -> str:
    return said.removeprefix(f"{seat_name(seat)} ").removesuffix(".").replace(seat_name(seat), "the player")


def _listed(deeds: list[str], between: str) -> str:
    """Says the verb once, if they all start with it."""
    verb = deeds[0].partition(" ")[0] + " "
    shared = verb if all(deed.startswith(verb) for deed in deeds) else ""
    return shared + between.join(deed.removeprefix(shared) for deed in deeds)


def _mixed(mix: dict[int, Fraction], words: dict[int, str]) -> str:
    if len(mix) == 1:
        return words[min(mix)]
    faces = lcm(*(chance.denominator for chance in mix.values()))

    def odds(chance: Fraction) -> str:
        if faces <= _LARGEST_DIE:
            return f"{chance * faces} in {faces}"
        return f"{'about ' * bool(10_000 % chance.denominator)}{float(100 * chance):.4g}%"

    return _listed(
        [f"{words[pick]} ({odds(mix[pick])})" for pick in sorted(mix, key=mix.__getitem__, reverse=True)],
        ", or ",
    )
