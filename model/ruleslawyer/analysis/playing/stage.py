"""A game made ready to be played."""

from collections.abc import Iterable
from typing import TypeVar

from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.playing.influence import affected, is_whispered, joins, receivers
from ruleslawyer.errors import BadInput, suggestion
from ruleslawyer.ir.expr import Var
from ruleslawyer.ir.program import Choose, Position, Stmt, walk
from ruleslawyer.lowering.context import Purpose
from ruleslawyer.lowering.fields import Field
from ruleslawyer.lowering.resuming import CONTINUED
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
        orders = {
            made.var.name.removesuffix(".order"): made for made in self.lowered.fields if is_order(made)
        }
        # The face-up piles whose top card the rules may look at, each with the field for its order.
        self.tops = {
            made: orders[made.var.name]
            for made in self.lowered.fields
            if made.var.name in orders and not made.hidden and "top" in self.spec.methods_used
        }
        self.joins = [joins(step.body) for step in self.program.steps]
        self._stowed: dict[Var, bool] = {}
        self._scratch = {var for var, made in self.fields.items() if made.is_scratch}
        for step in range(len(self.program.steps)) if self._scratch else ():
            self._hide_what_is_kept(step)

    def seat(self, typed: str) -> int:
        seats = [(name, at) for at in range(self.program.players) for name in (seat_name(at), str(at))]
        return named(typed, seats, "seat")

    def is_mid_chain(self, next_step: int) -> bool:
        """Whether play has only paused within a step, to deal with an event that waits."""
        return next_step > len(self.spec.phases)

    def top(self, position: Position, pile: Field, owner: int) -> int:
        """The card on one of the `tops`, or -1 if none was put there."""
        order = self.tops[pile]
        return position.cells[self.lowered.fields.index(order)][owner * order.width * pile.var.per_seat]

    def cite(self, name: str, answer: str = "") -> Citation | None:
        spec = self.spec
        everything = (*spec.rules.values(), *spec.phases, *spec.policies, spec.setup)
        return next((one.cite(answer) for one in everything if one and one.name == name), None)

    def is_stowed(self, step: int, choice: Var) -> bool:
        """Whether the step can turn a choice or a roll into something hidden, or show it to only some."""
        if choice not in self._stowed:
            body = self.program.steps[step].body
            hidden = [made for made in self.fields.values() if made.hidden]
            holders = {made.var for made in hidden if made.role in ("hand", "pile")}
            piles = {made.var for made in hidden if made.role == "pile"}
            # Everyone sees whose cards move, so only the card itself is a secret there.
            self._stowed[choice] = self._is_private(step, choice) or bool(
                not choice.holds_seat and holders & receivers(body, choice, piles)
            )
        return self._stowed[choice]

    def _is_private(self, step: int, choice: Var) -> bool:
        body, again = self.program.steps[step].body, self._carrying_on(step)
        plain = {
            var for var, made in self.fields.items() if made.hidden and made.role not in ("hand", "pile")
        }
        return bool(plain and plain & affected(body, choice, again)) or (
            not choice.holds_seat and is_whispered(body, choice, again, self._scratch)
        )

    def _carrying_on(self, step: int) -> list[Stmt]:
        steps = self.program.steps
        name = f"{steps[step].name.removesuffix(CONTINUED)}{CONTINUED}"
        return [stmt for one in steps if one.name == name for stmt in one.body]

    def _hide_what_is_kept(self, step: int) -> None:
        """A private choice stays so while its step is paused."""
        body, again = self.program.steps[step].body, self._carrying_on(step)
        for stmt in walk(body) if again else ():
            if isinstance(stmt, Choose) and stmt.menu:
                for choice in stmt.menu.chosen if stmt.menu.seat else [stmt.pick]:
                    if self._is_private(step, choice):
                        for var in self._scratch & affected(body, choice, again):
                            self.fields[var].unseen = True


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


def place_of_key(made: Field, key: str) -> int:
    if not made.key_names:
        raise BadInput(f"'{made.name}' is not a dict, so it has no keys")
    return named(key, ((name, at) for at, name in enumerate(made.key_names)), f"key of {made.name} called")


def named(typed: str, known: Iterable[tuple[str, T]], noun: str) -> T:
    """What a name stands for, however it is capitalised or spaced."""
    names = dict(known)
    for matches in (lambda name: name == typed, lambda name: plain_name(name) == plain_name(typed)):
        for name in filter(matches, names):
            return names[name]
    hint = suggestion(typed, names) or f"There is: {', '.join(names) or 'none'}."
    raise BadInput(f"there is no {noun} '{typed}'. {hint}")
