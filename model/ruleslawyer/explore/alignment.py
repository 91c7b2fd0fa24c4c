"""Prepares two versions of a game so that their steps can be compared word for word."""

from collections.abc import Collection
from dataclasses import replace
from itertools import count, takewhile

from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr, Var
from ruleslawyer.ir.program import (
    Choose,
    Each,
    Finish,
    Flag,
    If,
    Mark,
    Outcome,
    Picker,
    Program,
    Say,
    Set,
    Step,
    Stmt,
    rewritten,
    walk,
)

_TRAIL_WORDS = 3
TOO_MANY_CHOICES = Flag("surprise", ("too many choices",))


class Unlike(Exception):
    """The two versions do not have the same pieces or steps, so their positions cannot be compared."""


def on_common_ground(*programs: Program) -> list[Program]:
    """The programs with one layout and one symmetry, and with how play ends kept as a last position."""
    if len({tuple(step.is_turn for step in program.steps) for program in programs}) > 1:
        raise Unlike
    common: dict[str, Var] = {}
    for var in (var for program in programs for var in program.fields):
        known = common.setdefault(var.name, replace(var))
        if (known.low, known.size, known.per_seat, known.holds_seat) != (
            var.low,
            var.size,
            var.per_seat,
            var.holds_seat,
        ):
            raise Unlike
        known.highs = tuple(max(known.high_at(at), var.high_at(at)) for at in range(var.size))
        known.high = max(known.highs)
    results = [
        stmt.result
        for p in programs
        for step in p.steps
        for stmt in walk(step.body)
        if isinstance(stmt, Finish) and stmt.result
    ]
    payoffs = [ex.ZERO, *(amount for result in results for amount in result.payoffs)]
    players = programs[0].players
    endings = (
        Var("won", 0, 1, players, stored=True, per_seat=True),
        Var(
            "paid",
            min(p.low for p in payoffs),
            max(p.high for p in payoffs),
            players,
            stored=True,
            per_seat=True,
        ),
        Var("how", -1, max([-1, *(result.how.high for result in results)]), stored=True),
    )
    symmetry = min(program.symmetry for program in programs)
    return [
        replace(_ending_in_a_step(_with_fields(program, common), *endings), symmetry=symmetry)
        for program in programs
    ]


def _with_fields(program: Program, common: dict[str, Var]) -> Program:
    own = {var.name: var for var in program.fields}
    for name, var in own.items():
        var.high, var.highs = common[name].high, common[name].highs
    return replace(program, fields=tuple(own.get(name, var) for name, var in common.items()))


def _ending_in_a_step(program: Program, won: Var, paid: Var, how: Var) -> Program:
    # Once the game is over, only its result counts.
    cleared = [Set(var, ex.const(at), ex.const(var.low)) for var in program.fields for at in range(var.size)]

    def change(stmt: Stmt) -> list[Stmt]:
        if not isinstance(stmt, Finish) or not stmt.result:
            return [stmt]
        rows = ((won, stmt.result.wins), (paid, stmt.result.payoffs), (how, (stmt.result.how,)))
        noted = [Set(var, ex.const(at), value) for var, values in rows for at, value in enumerate(values)]
        return [*noted, *cleared, Finish(Outcome.NEXT, len(program.steps))]

    steps = [replace(step, body=rewritten(step.body, change)) for step in program.steps]
    steps.append(Step("over", [Finish(Outcome.END)], is_turn=False))
    return replace(program, fields=(*program.fields, won, paid, how), steps=tuple(steps), blamed=())


def with_trails(programs: list[Program], *, picks: bool, ordered: Collection[str] = ()) -> list[Program]:
    """Adds a last field that spells out a path: who chose, and who was shown something.

    With `picks` it also says what was picked and shown, and which cards came to and left the `ordered`
    piles, since a folded pile has forgotten its order.
    """
    statements = [stmt for program in programs for step in program.steps for stmt in walk(step.body)]
    sizes = [len(stmt.weights) for stmt in statements if isinstance(stmt, Choose)]
    sizes += (var.size for program in programs for var in program.fields if var.name in ordered)
    players, values = programs[0].players, max([16, *sizes]) * picks
    by_chance, at_once, shown, piled = (ex.const(players + at) for at in (1, 2, 3, 4))
    base = players + 5 + values
    trail = Var("trail", 0, 2**62 - 1, _TRAIL_WORDS if picks else 1, stored=True)
    cells = [ex.load(trail, ex.const(at)) for at in range(trail.size)]

    def noted(digit: Expr) -> Stmt:
        longer = Set(trail, ex.ZERO, ex.add(ex.mul(cells[0], ex.const(base)), digit))
        moved: list[Stmt] = [Set(trail, ex.const(at), cells[at - 1]) for at in reversed(range(1, trail.size))]
        next_word = [If(ex.nonzero(cells[-1]), [Mark(TOO_MANY_CHOICES)]), *moved, Set(trail, ex.ZERO, digit)]
        return If(ex.lt(cells[0], ex.const(trail.high // base)), [longer], next_word)

    def spelt(number: Expr) -> list[Stmt]:
        """The digits of a number, after a sign if it is below zero."""
        size = ex.greatest(number, ex.sub(ex.ZERO, number))
        places = takewhile(lambda place: place == 1 or place <= size.high, (values**at for at in count()))
        digits: list[Stmt] = [If(ex.lt(number, ex.ZERO), [noted(shown)])]
        for place in places:
            digit = ex.add(ex.mod(ex.div(size, ex.const(place)), ex.const(values)), ex.const(players + 5))
            digits.append(noted(digit) if place == 1 else If(ex.le(ex.const(place), size), [noted(digit)]))
        return digits

    def change(stmt: Stmt) -> list[Stmt]:
        match stmt:
            case Choose() if picks:
                kind = [noted(by_chance)] if stmt.picker is Picker.CHANCE else []
                return [stmt, *kind, *spelt(ex.load(stmt.pick))]
            # A fixed count is only ever written to fill the pile at set-up, before it has an order.
            case Set() if picks and stmt.var.name in ordered and not stmt.value.is_const:
                which = ex.const(sorted(ordered).index(stmt.var.name))
                return [noted(piled), *(spelt(which) if len(ordered) > 1 else ()), *spelt(stmt.index), stmt]
            case Say(role="choice", seat=Expr() as seat):
                return [noted(ex.add(seat, ex.ONE))]
            case Say(seen_by=tuple(audience)):
                seats = (If(sees, [noted(ex.const(seat + 1))]) for seat, sees in enumerate(audience))
                told = (
                    If(piece.when, [noted(shown), *spelt(piece.content)])
                    for piece in stmt.words
                    if picks and isinstance(piece.content, Expr)
                )
                return [noted(shown), *seats, *told]
            case Each(joint=True):
                return [noted(at_once), stmt]
        return [stmt]

    return [
        replace(
            program,
            fields=(*program.fields, trail),
            steps=tuple(replace(step, body=rewritten(step.body, change)) for step in program.steps),
        )
        for program in programs
    ]


def forgetting_trails(program: Program) -> Program:
    cleared = [Set(program.fields[-1], ex.const(at), ex.ZERO) for at in range(program.fields[-1].size)]

    def change(stmt: Stmt) -> list[Stmt]:
        return [*cleared, stmt] if isinstance(stmt, Finish) else [stmt]

    return replace(
        program, steps=tuple(replace(step, body=rewritten(step.body, change)) for step in program.steps)
    )
