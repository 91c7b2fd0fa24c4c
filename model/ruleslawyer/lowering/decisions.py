"""Choices made by players, alone or together, and by dice."""

from dataclasses import replace

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import MOST_BLAMED, Choose, Finish, If, Outcome, Picker, Say, Set, Stmt
from ruleslawyer.lowering import holes, menus
from ruleslawyer.lowering.ballots import Ballot, options_of
from ruleslawyer.lowering.classes import Record, as_record, built_in
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.events import run_into
from ruleslawyer.lowering.holes import as_seat, gap, require
from ruleslawyer.lowering.library import builtin
from ruleslawyer.lowering.list_functions import listed
from ruleslawyer.lowering.loops import mapped
from ruleslawyer.lowering.merging import pick_from
from ruleslawyer.lowering.onlookers import watch
from ruleslawyer.lowering.policies import weigh
from ruleslawyer.lowering.values import (
    Item,
    Scalar,
    Seq,
    Value,
)
from ruleslawyer.lowering.wording import record_words

NO_CHOICE = built_in("NoChoice", "Event", "player", "decision")


@builtin()
def among(ctx: Context, options: Value, /) -> Value:
    raise SpecError(
        "E207", "among() belongs in a field of a Decision", "Such as 'red: int = among(range(4))'."
    )


@builtin()
def decide(ctx: Context, decision: Value, /) -> Value:
    ctx.must_be_able_to("make a player decide")
    made = _decide(ctx, as_record(ctx, decision, "Decision"), alone=True)
    watch(ctx, made)
    return made


@builtin()
def together(ctx: Context, decisions: Value, /) -> Value:
    ctx.must_be_able_to("make players decide")

    def part(decision: Value) -> Value:
        return _decide(ctx, as_record(ctx, decision, "Decision"), alone=False)

    def watched(decision: Value) -> Value:
        watch(ctx, as_record(ctx, decision, "Decision"))
        return decision

    made = mapped(ctx, listed(ctx, decisions), part, joint=True)
    ctx.step.after_joint = True
    menus.all_have_chosen(ctx)
    mapped(ctx, made, watched)
    return made


@builtin()
def roll(ctx: Context, faces: Value, /) -> Value:
    ctx.must_be_able_to("roll")
    items = listed(ctx, faces)
    require(ctx, items.truth(ctx), "empty_list", "A rule picks at random among nothing.")
    entries = [entry for entry in items.entries if entry.there != ex.FALSE]
    pick = ctx.out.choose([there for there, _ in entries], Picker.CHANCE, menu=menus.of_roll(ctx, entries))
    result = ctx.read("a roll", lambda: pick_from(pick, [value for _, value in entries]))
    if isinstance(result, Scalar):
        ctx.out.emit(Say("event", holes.sentence(ctx, "The roll is ", result, ".")))
    return result


def before_deciding(ctx: Context) -> None:
    if ctx.mode.opening_only:
        ctx.out.finish(Finish(Outcome.DROP))


def _decide(ctx: Context, decision: Record, *, alone: bool) -> Record:
    player = decision.attribute(ctx, "player")
    seat = as_seat(ctx, player)
    with ctx.using(read_only="a rule on a decision"):
        options = options_of(ctx, decision)
        ballot = Ballot(ctx, decision, options)
        legal = ballot.legal([rule for rule in ballot.rules if rule.in_force])
    narrowing = tuple(rule.name for rule in ballot.rules if not rule.is_erratum)
    words = (player, f" has no legal choice of {decision.cls.name}. What happens?")
    hole = gap(ctx, ("no_choice", decision.cls.name), *words, also=narrowing)
    with ctx.using(read_only="a rule on a decision"):
        legal = ballot.widened(hole, legal)

    def stuck() -> None:
        run_into(ctx, hole, Record(NO_CHOICE, {"player": player, "decision": decision.cls}))
        holes.fail(ctx, hole)

    ctx.out.when(ex.negate(ex.any_of(legal)), stuck)
    before_deciding(ctx)
    possible = Seq(
        [Item(there, entry.value) for there, entry in zip(legal, options.entries, strict=True) if there.high]
    )
    with ctx.using(read_only="a policy"):
        weights = weigh(ctx, decision, Seq(possible.entries, options.order), seat)
    if menu := menus.of_decision(ctx, decision, options, ballot, legal, weights, alone=alone):
        weights = [there for there, _ in possible.entries]
    choice = ctx.out.choice(weights, Picker.PLAYER, menu)
    choice.seat = seat if ctx.purpose.is_strategic else None
    ctx.out.code += _watching_for_a_trap(ctx, choice, seat if alone else None)
    ctx.out.after_decision = ctx.out.surely_decided = True
    pick = ex.load(choice.pick)
    made = ctx.read("a decision", lambda: pick_from(pick, [value for _, value in possible.entries]))
    assert isinstance(made, Record)
    made = menus.set_apart(ctx, menu, made)
    ctx.out.emit(Say("choice", record_words(ctx, made), seat))
    return made


def _watching_for_a_trap(ctx: Context, choice: Choose, seat: Expr | None) -> list[Stmt]:
    """A trap is judged from the first decision on a path through the step, unless that is a joint one."""
    step, out = ctx.step, ctx.out
    if out.surely_decided or step.is_setup or ctx.mode.probe or "knock_out" not in ctx.spec.words_used:
        return [choice]
    step.has_decided = step.has_decided or out.variable(0, 1)
    decided = Set(step.has_decided, ex.ZERO, ex.ONE)
    if seat is None:
        return [decided, choice]
    step.blame = step.blame or out.variable(0, 1 << (MOST_BLAMED - 1))
    step.decider = step.decider or out.variable(0, ctx.players - 1)
    blaming: list[Stmt] = [
        Set(step.blame, ex.ZERO, ex.ZERO),
        Set(step.decider, ex.ZERO, seat),
        replace(choice, blame=step.blame),
    ]
    return [If(ex.load(step.has_decided), [choice], [decided, *blaming])]
