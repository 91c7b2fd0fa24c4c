"""Assembles a whole program: set-up and each step, each followed by the endings and the onlookers."""

from dataclasses import dataclass, replace
from functools import partial

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Finish, Outcome, Picker, Piece, Program, Say, Set, Step, Stmt
from ruleslawyer.lowering.activities import perform
from ruleslawyer.lowering.blueprints import check_state_size, lay_out
from ruleslawyer.lowering.chains import Chains, Loops
from ruleslawyer.lowering.context import Context, NeedsOrder, Purpose, StepState
from ruleslawyer.lowering.endings import as_ending, result_of
from ruleslawyer.lowering.events import work_off_the_queue
from ruleslawyer.lowering.fields import Field
from ruleslawyer.lowering.holes import sentence
from ruleslawyer.lowering.influence import sways_blame
from ruleslawyer.lowering.library import builtin
from ruleslawyer.lowering.onlookers import after_step, judge
from ruleslawyer.lowering.questions import Hearing
from ruleslawyer.lowering.resuming import keep_secrets, with_pauses
from ruleslawyer.lowering.spec import Claim, Declared, Phase, Rule, Spec
from ruleslawyer.lowering.statements import must_give_nothing
from ruleslawyer.lowering.turn_order import blame_so_far
from ruleslawyer.lowering.values import NONE, Text, Value, mismatch, split
from ruleslawyer.lowering.wording import describing


@dataclass(frozen=True)
class Lowered:
    program: Program
    fields: tuple[Field, ...]
    switched_off: frozenset[str]  # the rules that these settings give nothing to do


def lower(spec: Spec, purpose: Purpose) -> Lowered:
    """Which events wait is judged once for the game, so that no setting or command changes their order."""
    lowered = _by_trying(spec, purpose, chains := Chains())
    if not chains.nested:
        return lowered
    usual = _at_the_defaults(spec)
    if usual is spec and not purpose.strict:  # which lowers every rule that any other purpose does
        spec.looping = frozenset(chains.looping)
    elif spec.looping is None:
        _by_trying(usual, Purpose(), reference := Chains())
        spec.looping = frozenset(reference.looping)
    if deeper := (chains.looping & chains.nested) - spec.looping:
        name = min(deeper)
        node = next(one for one in spec.source.tree.body if getattr(one, "name", "") == name)
        message = f"these settings can nest {name} too deep to deal with it at once, as the default ones do"
        hint = f"To have it wait under all settings, write 'class {name}(Event, waits=True)'."
        raise SpecError("E407", message, hint, spec.source.place(node))
    if (spec.looping & chains.nested) <= chains.looping:
        return lowered
    return _by_trying(spec, purpose, Chains(looping=chains.looping | spec.looping))


def _at_the_defaults(spec: Spec) -> Spec:
    """With the fewest players and the default parameters. Readings and errata are rules, and stay."""
    from ruleslawyer.lowering.loader import load

    changed = {name for name, one in spec.settings.items() if one.value != one.default}
    if spec.players == min(spec.player_counts) and not spec.symbols and changed.isdisjoint(spec.ranges):
        return spec
    readings = {name: spec.settings[name].value for name in changed.difference(spec.ranges)}
    return load(spec.source, None, replace(spec.choices, players=None, settings=readings, symbolic={}))


def _by_trying(spec: Spec, purpose: Purpose, chains: Chains) -> Lowered:
    ordered_piles: frozenset[str] = frozenset()
    while True:
        ctx = Context(spec, purpose, ordered_piles, chains)
        try:
            lowered = _lower(ctx)
            if not chains.learn(ctx.chains_seen):
                return lowered
        except Loops as classes:
            chains.looping |= classes.args[0]
        except NeedsOrder as pile:
            ordered_piles |= {pile.args[0]}
        except RecursionError:
            raise SpecError("E402", "calls and events are nested too deep here", place=ctx.place) from None
        except SpecError as error:
            error.place = error.place or ctx.place
            raise


def _lower(ctx: Context) -> Lowered:
    spec = ctx.spec
    ctx.symmetry = spec.symmetry
    steps, continued = list[Step](), list[Step]()
    for phase in (None, *spec.phases):
        whole = Step(phase.name if phase else "setup", _step_body(ctx, phase), bool(phase and phase.is_turn))
        first, *others = with_pauses(ctx, whole, 1 + len(spec.phases) + len(continued))
        steps.append(first)
        continued += others
    steps += continued
    keep_secrets(ctx, steps, continued)
    if continued and ctx.folded_piles:
        # Plays are told without folding, where a pause keeps other things, so the two could not be matched.
        raise NeedsOrder(min(ctx.folded_piles))
    for pile in sorted(ctx.folded_piles & ctx.late_draws.keys()):
        # A trap is about every line, and a shuffle has lines that a card in a known place rules out.
        if any(sways_blame(step.body, ctx.late_draws[pile]) for step in steps):
            raise NeedsOrder(pile)
    claims = (claim for claim in ctx.purpose.claims if claim.kind == "always")
    # A claim is not judged in the middle of a chain of events, so it cannot be assumed of every position.
    invariants = {claim.name: [] if continued else _invariant(ctx, claim) for claim in claims}
    check_state_size(ctx)
    for status, said in ctx.status_holes:
        said.voices = (*((giver, ()) for giver in ctx.givers.get(status, ())), *said.voices)
    fields = tuple(ctx.fields.values())
    program = Program(
        players=spec.players,
        fields=(*(made.var for made in fields), *spec.symbols),
        steps=tuple(steps),
        symmetry=ctx.symmetry,
        measures=tuple(ctx.measures.values()),
        symbols=tuple(spec.symbols),
        facts=tuple(fact for made in fields for fact in _facts(made)),
        invariants=invariants,
        blamed=tuple(ctx.blamed),
    )
    switched_off = {rule for rule in spec.rules.values() if not rule.applies} | (
        ctx.switched_off - ctx.can_fire
    )
    return Lowered(program, fields, frozenset(rule.name for rule in switched_off))


@builtin()
def go_to(ctx: Context, step: Value, /) -> None:
    ctx.must_be_able_to("choose the next step")
    if not isinstance(step, Phase):
        raise mismatch("a step", step)
    assert ctx.step.next_step
    index = ctx.spec.phases.index(step) + 1
    ctx.step.successors.add(index)
    ctx.journal.append((ctx.step.next_step, ex.ZERO))
    ctx.out.emit(Set(ctx.step.next_step, ex.ZERO, ex.const(index)))


def _step_body(ctx: Context, phase: Phase | None) -> list[Stmt]:
    phases = ctx.spec.phases
    following = (phases.index(phase) + 1) % len(phases) + 1 if phase else 1
    next_step = ctx.out.variable(1, len(phases))
    ctx.out.after_decision = ctx.out.surely_decided = False
    state = ctx.step = StepState(is_setup=not phase, next_step=next_step, successors={following})

    def body() -> None:
        ctx.out.emit(Set(next_step, ex.ZERO, ex.const(following)))
        if not phase:
            lay_out(ctx)
        elif situation := ctx.spec.situation:
            ctx.out.emit(Say("situation", describing(ctx, partial(situation.function.call, ctx, [], {}))))
        if declared := phase or ctx.spec.setup:
            _play(ctx, declared)
        if state.queued:  # by a rule on a built-in hole
            with ctx.using(within=(declared,)):
                work_off_the_queue(ctx)
        _conclude(ctx, phase or ctx.spec.setup)

    # Set-up may treat the seats unequally: symmetry is about what happens from any one position on.
    with ctx.using(any_order=not phase):
        statements = ctx.out.arm(body).body
    snapshot: list[Stmt] = [
        Set(temp, ex.ZERO, ex.load(var, ex.const(at)))
        for var, temps in state.snapshot.items()
        for at, temp in enumerate(temps)
    ]
    return snapshot + statements


def _play(ctx: Context, step: Declared) -> None:
    with ctx.using(within=(step,)):
        perform(ctx, lambda: must_give_nothing(step, step.function.call(ctx, [], {})))


def _conclude(ctx: Context, step: Declared | None) -> None:
    hearing = Hearing(ctx, ctx.spec.rules_on(None), [], as_ending, (Piece("how does the game end?"),), None)
    with ctx.using(within=(step,) if step else ()):
        ending = ctx.read("a rule that ends the game", hearing.ruling)
    if not ctx.purpose.strict:
        _look_ahead(ctx, hearing)
    over, result = split(ending)
    with ctx.using(ending=ending):
        after_step(ctx)
    state, blame = ctx.step, blame_so_far(ctx)

    def end() -> None:
        ctx.out.emit(
            Say("ending", describing(ctx, lambda: Text(sentence(ctx, "The game is over: ", result, "."))))
        )
        ctx.out.finish(Finish(Outcome.END, blame=blame, result=result_of(ctx, result)))

    ctx.out.when(over, end)
    *others, last = sorted(state.successors)
    for index in others:
        ctx.out.when(_goes_to(ctx, index), partial(ctx.out.finish, Finish(Outcome.NEXT, index, blame)))
    ctx.out.finish(Finish(Outcome.NEXT, last, blame))


def _goes_to(ctx: Context, index: int) -> Expr:
    assert ctx.step.next_step
    return ex.eq(ex.load(ctx.step.next_step), ex.const(index))


def _look_ahead(ctx: Context, hearing: Hearing) -> None:
    """Where only an erratum ends the game, looks for the hole that the next step would open with."""
    printed = [rule for rule in hearing.rules if not rule.is_erratum]
    goes_on = ex.negate(ex.any_of(hearing.spoke[rule] for rule in printed))

    def open_next_step(rule: Rule) -> None:
        for index in sorted(ctx.step.successors):
            with ctx.using(probe=rule, opening_only=True):
                ctx.out.when(_goes_to(ctx, index), partial(opening, ctx.spec.phases[index - 1]))
        ctx.out.finish(Finish(Outcome.DROP))

    def opening(phase: Phase) -> None:
        _play(ctx, phase)
        ctx.out.finish(Finish(Outcome.DROP))

    def probe(rule: Rule) -> None:
        if rule.in_force:
            speaks = hearing.spoke[rule]
        else:
            in_force = ex.any_of(hearing.spoke[other] for other in hearing.rules if other.in_force)
            speaks = ex.both(ex.negate(in_force), hearing.would_speak(rule).truth(ctx))
        ctx.out.when(
            speaks,
            lambda: ctx.out.when(
                ctx.out.choose([ex.TRUE, ex.TRUE], Picker.PROBE), partial(open_next_step, rule)
            ),
        )

    for rule in hearing.rules:
        # One that overrides a printed ending is there for that conflict, which is found where it arises.
        if rule.is_erratum and not any(rule in other.overridden_by for other in printed):
            ctx.out.when(goes_on, partial(probe, rule))


def _invariant(ctx: Context, claim: Claim) -> list[Stmt]:
    """The claim on one position in which play goes on. Empty if the claim is about a step."""
    ctx.step = StepState(is_setup=True)
    reads = ctx.earlier_reads
    with ctx.using(ending=NONE, any_order=True):
        body = ctx.out.arm(partial(judge, ctx, claim)).body
    return body if ctx.earlier_reads == reads else []


def _facts(made: Field) -> list[Expr]:
    facts = []
    for at in range(made.var.size if made.limits and not made.optional else 0):
        low, high = made.limits[at % made.width]
        value = ex.load(made.var, ex.const(at))
        facts.append(ex.both(ex.le(low, value), ex.le(value, high)))
    return [fact for fact in facts if fact != ex.TRUE]
