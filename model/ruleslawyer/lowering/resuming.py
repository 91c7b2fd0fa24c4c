"""A step has no loops, so where it works off the queue of events it pauses, and another step carries on.

That step deals with one event, and then pauses again or runs the rest of the first step.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import fields, is_dataclass

from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr, Var
from ruleslawyer.ir.program import (
    Block,
    Choose,
    Each,
    Finish,
    If,
    Label,
    Menu,
    Outcome,
    Program,
    Set,
    Step,
    Stmt,
    children,
    operands,
    rewritten,
    walk,
)
from ruleslawyer.lowering.context import Context, Pause
from ruleslawyer.lowering.fields import new_field
from ruleslawyer.lowering.values import INT

CONTINUED = ", continued"  # ends the name of a step that carries another on


def with_pauses(ctx: Context, step: Step, first_new: int) -> list[Step]:
    """The step, and then those that carry it on. These will be numbered from `first_new`."""
    rests = {pause: rest for pause in ctx.step.pauses if (rest := _from(step.body, pause))}
    kept = {pause: _kept(ctx, step.body, pause, rest) for pause, rest in rests.items()}
    pausing: dict[Label | None, Stmt] = {}
    for index, pause in enumerate(rests, start=first_new):
        saves: list[Stmt] = [Set(place, ex.ZERO, ex.load(temp)) for temp, place in kept[pause]]
        pausing[pause.label] = If(pause.test, [*saves, Finish(Outcome.NEXT, index, pause.blame)])

    def change(stmt: Stmt) -> list[Stmt]:
        if isinstance(stmt, Each) and any(inner in pausing.values() for inner in walk([stmt])):
            return [inner for body in stmt.bodies for inner in body]
        return [pausing.get(stmt.label, stmt) if isinstance(stmt, Block) else stmt]

    steps = [Step(step.name, rewritten(step.body, change), step.is_turn) if rests else step]
    for pause, rest in rests.items():
        restores: list[Stmt] = [Set(temp, ex.ZERO, ex.load(place)) for temp, place in kept[pause]]
        restores += (Set(place, ex.ZERO, ex.const(place.low)) for _, place in kept[pause])
        steps.append(Step(step.name + CONTINUED, restores + rewritten(rest, change), is_turn=False))
    return steps


def may_hide_a_trap(program: Program) -> bool:
    """Whether a player can go out after a pause, which is further than the search for traps looks."""
    later = (stmt for step in program.steps if step.name.endswith(CONTINUED) for stmt in walk(step.body))
    return any(isinstance(stmt, Set) and stmt.var.name == "out" for stmt in later)


def _from(body: list[Stmt], pause: Pause) -> list[Stmt]:
    """One round of the pause, and all that follows it. Empty if the code has no such pause."""
    for at, stmt in enumerate(body):
        if isinstance(stmt, Block) and stmt.label is pause.label:
            return [*pause.body, *body[at:]]
        for place, child in enumerate(children(stmt)):
            if inner := _from(child, pause):
                if isinstance(stmt, Each):
                    inner += (later for part in stmt.bodies[place + 1 :] for later in part)
                return [Block(inner, stmt.label if isinstance(stmt, Block) else None), *body[at + 1 :]]
    return []


def _kept(ctx: Context, body: list[Stmt], pause: Pause, rest: list[Stmt]) -> list[tuple[Var, Var]]:
    """The temporaries that outlast the pause, each with the field that holds it meanwhile."""
    earlier = dict.fromkeys(filter(None, [ctx.step.has_decided]))
    for stmt in walk(body):
        if isinstance(stmt, Block) and stmt.label is pause.label:
            break
        if isinstance(stmt, Set | Choose):
            earlier[stmt.var if isinstance(stmt, Set) else stmt.pick] = None
    needed = {var for stmt in walk(rest) for expr in _expressions(stmt) for var, _ in ex.loads(expr)}
    return [(temp, _place_for(ctx, temp)) for temp in earlier if temp in needed and not temp.stored]


def _place_for(ctx: Context, temp: Var) -> Var:
    if (None, name := f"waiting.{temp.name}") not in ctx.fields:
        made = ctx.fields[None, name] = new_field(ctx, name, INT, temp.low, temp.high, per_seat=False)
        made.role, made.is_scratch = "internal", True
    return ctx.fields[None, name].var


def _expressions(part: object) -> Iterator[Expr]:
    """All that one statement reads, also for its words and menus."""
    if isinstance(part, Expr):
        yield part
    elif isinstance(part, tuple):
        for inner in part:
            yield from _expressions(inner)
    elif is_dataclass(part) and isinstance(part, Stmt | Menu):
        for member in fields(part):
            yield from _expressions(getattr(part, member.name))


def keep_secrets(ctx: Context, steps: list[Step], continued: list[Step]) -> None:
    """What a pause keeps is unseen if it may come from a secret, and hidden if a choice may become one."""
    by_var = {made.var: made for made in ctx.fields.values()}
    secrets = {var for var, made in by_var.items() if made.hidden}
    if not secrets or not continued:
        return
    secrets |= {var for var, made in by_var.items() if made.role == "internal" and made.name == "order"}
    scratch = {var for var, made in by_var.items() if made.is_scratch}
    statements = {stmt for step in steps for stmt in walk(step.body)}
    # Which of several values a temporary got may tell which way a secret test went.
    given = Counter(stmt.var for stmt in statements if isinstance(stmt, Set) and not _is_restoring(stmt))
    steered = {var for var, count in given.items() if count > 1 and not var.stored}
    flows, later_flows = _Flows(steps, scratch), _Flows(continued, scratch)
    private = flows.from_(secrets | steered)
    chosen = flows.from_({stmt.pick for stmt in statements if isinstance(stmt, Choose)})
    for var in scratch:
        stowed = (by_var[one].role for one in later_flows.from_({var}) & secrets)
        # Everyone sees whose cards move.
        by_var[var].hidden = var in chosen and any(role == "plain" or not var.holds_seat for role in stowed)
        by_var[var].unseen = var in private


class _Flows:
    """Which variables are worked out from which, by way of temporaries and scratch."""

    def __init__(self, steps: list[Step], scratch: set[Var]) -> None:
        self._scratch = scratch
        self._feeds: defaultdict[Var, set[Var]] = defaultdict(set)
        for stmt in (stmt for step in steps for stmt in walk(step.body) if isinstance(stmt, Set | Choose)):
            for var, _ in (load for expr in operands(stmt) for load in ex.loads(expr)):
                self._feeds[var].add(stmt.var if isinstance(stmt, Set) else stmt.pick)

    def from_(self, sources: set[Var]) -> set[Var]:
        found, pending = set(sources), list(sources)
        while pending:
            new = self._feeds[pending.pop()] - found
            found |= new
            pending += (var for var in new if not var.stored or var in self._scratch)
        return found


def _is_restoring(stmt: Set) -> bool:
    return bool(stmt.value.var and stmt.value.var.name == f"waiting.{stmt.var.name}")
