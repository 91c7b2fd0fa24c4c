"""Refuses a game for which "the same strategy for everyone" has no clear meaning."""

from dataclasses import dataclass

from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.narration import spoken
from ruleslawyer.analysis.teams import results_of
from ruleslawyer.errors import BadInput
from ruleslawyer.interpreter.machine import paths
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import (
    Choose,
    Each,
    Outcome,
    Picker,
    Program,
    Result,
    Say,
    Step,
    Stmt,
    Symmetry,
    walk,
)
from ruleslawyer.lowering.context import Purpose
from ruleslawyer.lowering.steps import Lowered
from ruleslawyer.results import seat_name

_ALIKE, _OPEN = "a game whose seats are alike", "a game in which everyone sees everything"
_TEAM, _PLAIN = "a cooperative game", "choices that mean the same to everyone"


class Unfit(BadInput):
    def __init__(self, needs: str, reason: str) -> None:
        super().__init__(f"no-roles needs {needs}, and {reason}.")


@dataclass(frozen=True)
class _Sharing(Purpose):
    """It has no policy, which keeps the words and leaves out the measures: they may go by seat number."""

    @property
    def is_strategic(self) -> bool:
        return True


def fit_game(job: Job) -> Lowered:
    lowered = job.lowered(_Sharing(strict=True, playing="random"))
    program, title = lowered.program, job.spec.title
    # A step that no play reaches may be all holes, and then it has no symmetry.
    if any(path.outcome is Outcome.NEXT for path in paths(program, program.start())):
        _check_symmetry(program, title)
    for made in lowered.fields:
        if made.hidden or made.unseen:
            raise Unfit(_OPEN, f"in {title} '{made.name}' is hidden")
    for step in program.steps:
        for stmt in walk(step.body):
            _check(program, step, stmt)
    _check_setup(job, lowered)
    results = results_of(program)
    if not any(win.high for one in results for win in one.wins) and any(
        payoff != ex.ZERO for one in results for payoff in one.payoffs
    ):
        raise Unfit("a game that the team can win", f"the endings of {title} give only payoffs")
    return lowered


def _check_symmetry(program: Program, title: str) -> None:
    if program.symmetry is Symmetry.ROTATION or any(var.holds_seat for var in program.fields):
        how = "by turn order, by neighbours, or by a field that holds a player"
        raise Unfit(_ALIKE, f"in {title} the seats differ {how}")
    if program.symmetry is Symmetry.NONE:
        how = "a rule goes by seat number, or takes the players in an order that may matter"
        raise Unfit(_ALIKE, f"in {title} the seats differ: {how}")


def _choices(body: list[Stmt]) -> list[Choose]:
    return [stmt for stmt in walk(body) if isinstance(stmt, Choose)]


def _check(program: Program, step: Step, stmt: Stmt) -> None:
    where = f"in '{step.name}'"
    match stmt:
        case Say(seen_by=tuple(seen_by)) if set(seen_by) != {ex.TRUE}:
            raise Unfit(_OPEN, f"{where} something is shown to only some players")
        case Each():
            for seat, choices in enumerate(map(_choices, stmt.bodies)):
                if any(choice.picker is Picker.CHANCE for choice in choices):
                    raise Unfit(_ALIKE, f"{where} chance treats each seat on its own")
                is_own = stmt.by_seat and [choice.seat for choice in choices] == [ex.const(seat)]
                if stmt.joint and choices and not is_own:
                    raise Unfit("one choice from each player at a time", f"{where} together() has others")
        case Choose():
            _check_options(program, where, stmt)
            if stmt.picker is Picker.PLAYER and step is program.steps[0]:
                raise Unfit("a set-up without decisions", "this one has some. Move them into a step")


def _check_options(program: Program, where: str, choose: Choose) -> None:
    options = [option for option in choose.menu.options if option.pick is not None] if choose.menu else []
    names = {seat: seat_name(seat) for seat in range(program.players)}
    for piece in (piece for option in options for _, words in option.values for piece in words):
        if piece.labels == names:
            who = "chance" if choose.picker is Picker.CHANCE else "a player"
            raise Unfit(_ALIKE, f"{where} {who} picks among the seats")
    if choose.picker is Picker.PLAYER:
        # Two options that are the same play must not tell their players apart.
        if not options or any(option.shown for option in options):
            advice = "Give among() a fixed list, and bar options by a rule"
            raise Unfit(_PLAIN, f"{where} the options are worked out from the position. {advice}")
        if len({tuple(spoken(words, {}) for _, words in one.values) for one in options}) < len(options):
            raise Unfit(_PLAIN, f"{where} two options of a decision read the same")


def _check_setup(job: Job, lowered: Lowered) -> None:
    program = lowered.program
    for path in paths(program, program.start()):
        job.budget.tick(lambda: "Checking the set-up")
        for made, cells in zip(lowered.fields, path.position.cells, strict=False):
            is_equal = not made.var.per_seat or cells == cells[: made.width] * program.players
            if path.outcome is Outcome.NEXT and not is_equal:
                raise Unfit(_ALIKE, f"the seats differ in '{made.name}' after set-up")


def divides(result: Result) -> Expr:
    """Whether the ending treats two players differently."""
    return ex.any_of(ex.ne(own[0], other) for own in (result.wins, result.payoffs) for other in own[1:])


def singled_out() -> Unfit:
    return Unfit(_ALIKE, "chance tells apart players who have played alike")


def not_cooperative(job: Job) -> Unfit:
    return Unfit(_TEAM, f"{job.spec.title} can end better for one player than for another")
