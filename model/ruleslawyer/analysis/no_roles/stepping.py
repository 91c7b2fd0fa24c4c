"""Takes one step of the real game in the interpreter, with the players' picks given and every roll tried."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from ruleslawyer.analysis.narration import sentence
from ruleslawyer.analysis.no_roles.moves import HOLE, LOSS, WIN
from ruleslawyer.analysis.no_roles.programs import all_win
from ruleslawyer.errors import EngineFault
from ruleslawyer.interpreter.machine import Told, trace, value_of
from ruleslawyer.ir.program import Choose, Finish, Outcome, Picker, Picks, Position, Program, Say

Choices = Iterable[tuple[Picks, Fraction]]  # a pick for each seat, and the chance of that


class Branch(NamedTuple):
    chance: Fraction
    moment: int | None  # which of the step's moments with a decision it passes
    by_seat: Picks
    picks: Picks  # in the order made, rolls too
    ending: int | None  # WIN, LOSS or HOLE
    position: Position
    situation: str
    before: str  # what happens before the players choose
    said: dict[int, str]  # each seat's choice


def branches(program: Program, position: Position, choices: Callable[[int], Choices]) -> Iterator[Branch]:
    pending: list[tuple[Picks, Picks, int | None, Fraction]] = [((), (), None, Fraction(1))]
    moments = 0
    while pending:
        rolls, by_seat, moment, chance = pending.pop()
        reached = _run(program, position, rolls, by_seat)
        if isinstance(reached, Branch):
            yield reached._replace(chance=chance, moment=moment)
        elif reached:
            faces = [(face, Fraction(weight, sum(reached))) for face, weight in enumerate(reached) if weight]
            pending += (((*rolls, face), by_seat, moment, chance * share) for face, share in faces[::-1])
        else:
            pending += ((rolls, picks, moments, chance * share) for picks, share in [*choices(moments)][::-1])
            moments += 1


def _run(program: Program, position: Position, rolls: Picks, by_seat: Picks) -> Branch | list[int] | None:
    """The whole path, or else the weights of the roll that is missing, or None if the picks are."""
    faces, picks, said, situation, before = iter(rolls), [], dict[int, str](), "", []
    for stmt, cells in trace(program, position):
        if isinstance(stmt, Choose):
            if stmt.picker is Picker.CHANCE:
                if (pick := next(faces, None)) is None:
                    return [value_of(weight, cells) for weight in stmt.weights]
            elif not by_seat or not stmt.seat:
                return None
            elif (pick := by_seat[value_of(stmt.seat, cells)]) < 0 or not value_of(stmt.weights[pick], cells):
                raise EngineFault("a shared strategy makes a choice that the interpreter does not allow")
            cells[stmt.pick] = (pick,)
            picks.append(pick)
        elif isinstance(stmt, Say):
            if stmt.role == "choice" and stmt.seat:
                said[value_of(stmt.seat, cells)] = sentence(Told(stmt, cells))
            elif stmt.role == "situation":
                situation = sentence(Told(stmt, cells))
            elif stmt.role == "event" and not said:
                before.append(sentence(Told(stmt, cells)))
        elif isinstance(stmt, Finish):
            ending = None if stmt.outcome is Outcome.NEXT else HOLE
            if stmt.result:
                ending = WIN if value_of(all_win(stmt.result), cells) else LOSS
            after = Position(stmt.step, tuple(cells[var] for var in program.fields))
            return Branch(
                Fraction(1), None, by_seat, tuple(picks), ending, after, situation, " ".join(before), said
            )
    raise EngineFault("a step ran past its end")
