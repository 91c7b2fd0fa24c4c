"""The search by Z3 alone: unroll one more step at a time, until no play is still running."""

from collections.abc import Callable, Iterator
from itertools import count
from math import inf

import z3

from ruleslawyer.budget import Budget, LimitReached
from ruleslawyer.ir.program import Flag, Outcome, Program, Route
from ruleslawyer.ir.search import Longest, Loop, Search
from ruleslawyer.smt.translate import Term
from ruleslawyer.smt.unrolling import MUCH_EFFORT, Chain, Formulas

_MOST_STEPS = 100
_EFFORT = MUCH_EFFORT // 8


class BoundedSearch(Search):
    engine = "z3"

    def __init__(
        self, program: Program, wanted: Callable[[Flag], bool], budget: Budget, allowance: float = inf
    ) -> None:
        super().__init__()
        self._formulas = Formulas(program, wanted)
        self._chain = Chain(self._formulas, budget, "Searching with Z3")
        self._chain.allowance = allowance
        self._routes: dict[Flag, Route] = {}
        self._turns: list[Term] = []  # after each step
        self._all_turns = all(step.is_turn for step in program.steps[1:])

    def run(self, turns: int | None = None) -> Iterator[None]:
        chain, formulas = self._chain, self._formulas
        so_far, cut = z3.BitVecVal(0, 16, formulas.z3), False
        for steps in count():
            if steps > _MOST_STEPS:
                raise LimitReached(f"Z3's limit of {_MOST_STEPS} steps")
            is_turn = formulas.any_of(
                [chain.state.step == at for at, s in enumerate(formulas.program.steps) if s.is_turn]
            )
            so_far = z3.If(z3.And(chain.running, is_turn), so_far + 1, so_far)
            within = formulas.true if turns is None else so_far <= min(turns, _MOST_STEPS)
            cut = cut or (turns is not None and chain.can(chain.running, z3.Not(within), effort=_EFFORT))
            if not chain.can(chain.running, within, effort=_EFFORT):
                break
            self._turns.append(so_far)
            self._find_flags(chain.extend().flags, so_far, within)
            if self._all_turns:
                self.turns_covered = steps
                yield
        self.complete = not cut
        self.turns_covered = turns if cut and turns is not None else self.turns_covered
        yield

    def _find_flags(self, flags: dict[Flag, Term], so_far: Term, within: Term) -> None:
        chain = self._chain
        while True:
            news = {
                flag: z3.And(raised, so_far < self.reached[flag]) if flag in self.reached else raised
                for flag, raised in flags.items()
                if flag not in self.reached or not self._all_turns
            }
            if not chain.can(within, self._formulas.any_of(list(news.values())), effort=_EFFORT):
                return
            for flag in [flag for flag, raised in news.items() if chain.value(raised)]:
                self.reached[flag], self._routes[flag] = chain.value(so_far), chain.route()

    def route(self, flag: Flag) -> Route:
        return self._routes[flag]

    def is_shortest(self, flag: Flag) -> bool:
        return self._all_turns or self.complete

    def shape(self) -> Longest | Loop:
        chain, most = self._chain, -1
        finished = [link.live != link.goes_on for link in chain.links]
        real = z3.Not(self._formulas.any_of([link.outcomes[Outcome.DROP] for link in chain.links]))
        while chain.can(real, self._formulas.any_of(finished), self._turns[-1] > most, effort=_EFFORT):
            most, route = chain.value(self._turns[-1]), chain.route()
        return Longest(most, lambda: route)

    def close(self) -> None:
        self._chain.links.clear()


def find_play(program: Program, flag: Flag, steps: int, budget: Budget, effort: int) -> Route | None:
    """A play of at most so many steps that raises the flag. Raises OutOfEffort if Z3 cannot tell."""
    formulas = Formulas(program, flag.__eq__)
    chain = Chain(formulas, budget, f"Asking Z3 about {flag.names[0]}")
    raised = [chain.extend().flags.get(flag, formulas.false) for _ in range(steps)]
    if not chain.can(formulas.any_of(raised), effort=effort):
        return None
    return chain.route(1 + next(at for at, term in enumerate(raised) if chain.value(term)))
