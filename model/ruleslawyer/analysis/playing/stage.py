"""A game made ready to be played."""

from collections.abc import Iterable
from typing import TypeVar

from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.playing.influence import affected, is_whispered, joins, receivers
from ruleslawyer.errors import BadInput, suggestion
from ruleslawyer.ir.expr import Var
from ruleslawyer.lowering.context import Purpose
from ruleslawyer.lowering.fields import Field
from ruleslawyer.lowering.spec import plain_name
from ruleslawyer.results import Citation, seat_name

T = TypeVar("T")


class Stage:
    def __init__(self, job: Job, policy: str | None = None) -> None:
        self.job, self.spec = job, job.spec
        policies = [(name, name) for name in self.spec.policy_names]
        usual = self.spec.typical if self.spec.typical in self.spec.policy_names else "random"
        self.policy = named(policy or usual, policies, "policy")
        self.lowered = job.lowered(Purpose(strict=True, playing=self.policy))
        self.program = self.lowered.program
        self.fields = {made.var: made for made in self.lowered.fields}
        self.joins = [joins(step.body) for step in self.program.steps]
        self._stowed: dict[Var, bool] = {}

    def seat(self, typed: str) -> int:
        seats = [(name, at) for at in range(self.program.players) for name in (seat_name(at), str(at))]
        return named(typed, seats, "seat")

    def cite(self, name: str, answer: str = "") -> Citation | None:
        spec = self.spec
        everything = (*spec.rules.values(), *spec.phases, *spec.policies, spec.setup)
        return next((one.cite(answer) for one in everything if one and one.name == name), None)

    def is_stowed(self, step: int, choice: Var) -> bool:
        """Whether the step can turn a choice or a roll into something hidden, or show it to only some."""
        if choice not in self._stowed:
            body = self.program.steps[step].body
            hidden = [made for made in self.fields.values() if made.hidden]
            plain = {made.var for made in hidden if made.role not in ("hand", "pile")}
            holders = {made.var for made in hidden} - plain
            piles = {made.var for made in hidden if made.role == "pile"}
            # Everyone sees whose cards move, so only the card itself is a secret there.
            self._stowed[choice] = bool(
                (plain and plain & affected(body, choice))
                or (not choice.holds_seat and holders & receivers(body, choice, piles))
                or (not choice.holds_seat and is_whispered(body, choice))
            )
        return self._stowed[choice]


def is_order(made: Field) -> bool:
    return made.role == "internal" and made.name == "order"


def is_bookkeeping(made: Field) -> bool:
    """Whether the field is no part of the position as a player would describe it."""
    return is_order(made) or made.is_scratch


def can_see(viewer: int | None, made: Field, owner: int) -> bool:
    """A viewer of None sees everything."""
    if viewer is None:
        return True
    is_unseen = is_order(made) or made.unseen
    return not is_unseen and (not made.hidden or (made.var.per_seat and owner == viewer))


def named(typed: str, known: Iterable[tuple[str, T]], noun: str) -> T:
    """What a name stands for, however it is capitalised or spaced."""
    names = dict(known)
    for matches in (lambda name: name == typed, lambda name: plain_name(name) == plain_name(typed)):
        for name in filter(matches, names):
            return names[name]
    hint = suggestion(typed, names) or f"There is: {', '.join(names) or 'none'}."
    raise BadInput(f"there is no {noun} '{typed}'. {hint}")
