"""Shields: a reaction that changes a shielded player is in conflict with the shield's rule."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Flag
from ruleslawyer.lowering import holes
from ruleslawyer.lowering.activities import abandon
from ruleslawyer.lowering.candidates import Candidate
from ruleslawyer.lowering.chains import Watch
from ruleslawyer.lowering.classes import Record
from ruleslawyer.lowering.context import Context, Tripwire
from ruleslawyer.lowering.holes import Hole, sentence
from ruleslawyer.lowering.spec import Rule
from ruleslawyer.lowering.values import Item, Scalar, Seq, split


@dataclass
class Shield:
    rule: Rule
    covers: list[Expr]  # for each seat, as the event was raised
    # The errata that override it, each with the seats for which it does.
    lifts: list[tuple[Rule, list[Expr]]] = field(default_factory=list)


def shields_for(ctx: Context, event: Record, candidates: list[Candidate]) -> list[Shield]:
    """A shield that already watches an outer rule is not judged again."""
    watching = {wire.watch.shield for wire in ctx.mode.tripwires if not wire.has_waited}
    rules = [rule for rule in ctx.spec.rules_on(event.cls) if rule.is_shield and rule not in watching]
    verdicts = {rule: _verdicts(ctx, rule, event) for rule in rules}
    shields = []
    for rule in (rule for rule in rules if rule.in_force):
        shield = Shield(rule, [covers for _, covers in verdicts[rule]])
        for other in (other for other in rules if other in rule.overridden_by):
            lifted = [ex.both(speaks, ex.negate(covers)) for speaks, covers in verdicts[other]]
            ctx.note_yielding(rule, other, ex.any_of(map(ex.both, shield.covers, lifted)))
            if other.is_erratum:
                shield.lifts.append((other, lifted))
            else:
                shield.covers = _except(shield.covers, lifted)
        for one in candidates:
            if one.rule.is_erratum and one.rule in rule.overridden_by:
                ctx.note_yielding(rule, one.rule, ex.both(one.holds, ex.any_of(shield.covers)))
                shield.lifts.append((one.rule, [one.holds] * ctx.players))
        shields.append(shield)
    return shields


def _verdicts(ctx: Context, rule: Rule, event: Record) -> list[tuple[Expr, Expr]]:
    """For each seat, whether the rule speaks, and whether it shields."""
    compared, found = ctx.words_compared, []
    with ctx.using(within=(*ctx.mode.within, rule)):
        for _, player in ctx.seats.everyone().entries:
            value = ctx.read("a shield", partial(rule.function.call, ctx, [event, player], {}))
            found.append((split(value)[0], ctx.out.pin(value.truth(ctx))))
    # A rule that overrides others has its effect by speaking.
    acts = (speaks if rule.overrides_names else covers for speaks, covers in found)
    if rule.in_force:
        ctx.note_firing(rule, ex.any_of(acts), compared)
    return found


def _except(seats: list[Expr], others: list[Expr]) -> list[Expr]:
    return [ex.both(seat, ex.negate(other)) for seat, other in zip(seats, others, strict=True)]


def guarded(ctx: Context, rule: Rule, shields: list[Shield], body: Callable[[], None]) -> None:
    """Lowers a reaction, and then judges whether it touched anyone shielded."""
    wires: list[Tripwire] = []
    for shield in shields if not rule.is_erratum else ():
        if rule in shield.rule.overridden_by:
            ctx.note_yielding(shield.rule, rule, ex.any_of(shield.covers))
            continue
        covers, probe = shield.covers, ctx.mode.probe
        for erratum, lifted in sorted(shield.lifts, key=lambda lift: not lift[0].in_force):
            # One that replaces the rule as well has its say that way.
            if erratum not in rule.overridden_by and (
                not probe or (erratum.in_force and erratum is not probe)
            ):
                wires.append(
                    tripwire(ctx, Watch(rule, shield.rule, erratum), list(map(ex.both, covers, lifted)))
                )
                covers = _except(covers, lifted)
        wires.append(tripwire(ctx, Watch(rule, shield.rule, None), covers))
    watched(ctx, wires, body)


def watched(ctx: Context, wires: list[Tripwire], body: Callable[[], None]) -> None:
    with ctx.using(tripwires=(*ctx.mode.tripwires, *wires)):
        body()
    for wire in wires:
        ctx.out.when(ex.load(wire.tripped), partial(_tripped, ctx, wire))


def tripwire(ctx: Context, watch: Watch, armed: list[Expr], *, has_waited: bool = False) -> Tripwire:
    return Tripwire(watch, armed, ctx.out.variable(0, 1, ex.ZERO), has_waited)


def _tripped(ctx: Context, wire: Tripwire) -> None:
    rule, shield, lifted_by = wire.watch
    players = Seq([Item(there, Scalar(ex.const(at), ctx.seats)) for at, there in enumerate(wire.armed)])
    words = sentence(ctx, "Two rules disagree: does this touch a player who is shielded (", players, ")?")
    voices = ((rule.name, sentence(ctx, "yes")), (shield.name, sentence(ctx, "no")))
    hole = Hole(Flag("conflict", tuple(sorted((rule.name, shield.name)))), words, voices)
    undo = partial(abandon, ctx, ctx.mode.activities[-1], undo=True)
    if lifted_by and lifted_by.in_force:
        holes.settled(ctx, hole, lifted_by)
    elif lifted_by:
        holes.report(ctx, hole)
        holes.assume(ctx, hole, lifted_by)
    elif shield in rule.overridden_by:
        ctx.note_yielding(rule, shield, ex.TRUE)
        undo()
    else:
        holes.report(ctx, hole)
        holes.seek_rescue(ctx, hole)
        ctx.out.when(holes.each_way(ctx, [ex.TRUE, ex.TRUE]), undo)
