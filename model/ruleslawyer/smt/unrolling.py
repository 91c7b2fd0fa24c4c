"""A chain of steps in one solver, from the set-up or from any position at all."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

import z3

from ruleslawyer.budget import Budget, LimitReached
from ruleslawyer.ir.program import Flag, Outcome, Picker, Picks, Program, Route, Stmt
from ruleslawyer.ir.slicing import sliced
from ruleslawyer.smt.translate import Cells, Flow, Run, Term, Translator

# Effort is counted in Z3's own units and not in seconds, so that verdicts do not depend on the machine.
SOME_EFFORT = 4_000_000
MUCH_EFFORT = 400_000_000


class OutOfEffort(LimitReached):
    def __init__(self) -> None:
        super().__init__("the effort allowed to Z3")


@dataclass
class State:
    step: Term
    cells: Cells


@dataclass
class Link:
    """One step of the chain. It is taken only where `live`."""

    live: Term
    goes_on: Term
    flags: dict[Flag, Term]
    picks: list[tuple[Term, Term, Picker]]
    outcomes: dict[Outcome, Term]
    after: State
    final: Cells  # the cells as the step leaves them, whatever its outcome


class Formulas(Translator):
    """A program translated once, to be copied for each step of a chain."""

    def __init__(self, program: Program, wanted: Callable[[Flag], bool], *, integers: bool = False) -> None:
        super().__init__(sliced(program, wanted, whole=True).program, integers=integers)
        self._before = self.any_state()
        self._templates: dict[bool, tuple[Run, Term]] = {}

    def any_state(self) -> State:
        return State(
            self.fresh("step"),
            {var: [self.fresh(var.name) for _ in range(var.size)] for var in self.program.fields},
        )

    def in_bounds(self, state: State) -> list[Term]:
        """What holds of every position after set-up, by construction."""
        ranges = [
            z3.And(self.constant(var.low) <= term, term <= self.constant(var.high_at(at)))
            for var, terms in state.cells.items()
            for at, term in enumerate(terms)
        ]
        steps = z3.And(state.step >= 1, state.step < len(self.program.steps))
        return [steps, *ranges, *(self.as_test(self.term(fact, state.cells)) for fact in self.program.facts)]

    def first_state(self) -> tuple[State, list[Term]]:
        cells = {var: [self.constant(var.low)] * var.size for var in self.program.fields}
        cells |= {var: [self.fresh(var.name)] for var in self.program.symbols}
        ranges = [z3.And(cells[var][0] >= var.low, cells[var][0] <= var.high) for var in self.program.symbols]
        return State(self.constant(0), cells), ranges

    def raised(self, body: list[Stmt], state: State) -> list[Term]:
        """Each way in which code without choices raises a flag."""
        run = Run()
        self.run(body, Flow(self.true, state.cells), run)
        return [way for ways in run.flags.values() for way in ways]

    def _template(self, is_setup: bool) -> tuple[Run, Term]:
        if is_setup not in self._templates:
            run = Run()
            for index, step in enumerate(self.program.steps):
                if (index == 0) == is_setup:
                    self.run(step.body, Flow(self._before.step == index, self._before.cells), run)
            flows = [
                Flow(flow.reached, {var: flow.cells[var] for var in self.program.fields})
                for _, flow in run.finishes
            ]
            # Where a step goes on, it is with those finishes' cells that the formulas are smallest.
            order = sorted(range(len(flows)), key=lambda at: -run.finishes[at][0].outcome)
            final = self.merged([flows[at] for at in order])
            going = (
                self.merged([flows[at] for at in order if run.finishes[at][0].outcome is Outcome.NEXT])
                or final
            )
            assert final and going
            following = self.constant(0)
            for finish, flow in run.finishes:
                following = (
                    z3.If(flow.reached, self.constant(finish.step), following) if finish.step else following
                )
            outputs = [
                self.all_of(run.valid),
                following,
                *(self.outcome(run, outcome) for outcome in Outcome),
                *(self.any_of(ways) for ways in run.flags.values()),
                *(made for made, _, _ in run.picks),
                *(
                    self.as_number(term)
                    for flow in (going, final)
                    for var in self.program.fields
                    for term in flow.cells[var]
                ),
            ]
            # One term that holds them all can be copied in one pass, with shared parts kept shared.
            bundle = z3.Function("step", *(term.sort() for term in outputs), z3.BoolSort(self.z3))(*outputs)
            self._templates[is_setup] = run, bundle
        return self._templates[is_setup]

    def link(self, before: State, live: Term, *, is_setup: bool) -> tuple[Link, Term]:
        """A step from this state, and the condition that its picks are legal."""
        run, bundle = self._template(is_setup)
        picks = [self.fresh("pick") for _ in run.picks]
        pairs = [
            (self._before.step, before.step),
            *((old, new) for (_, old, _), new in zip(run.picks, picks, strict=True)),
        ]
        for var in self.program.fields:
            pairs += zip(self._before.cells[var], before.cells[var], strict=True)
        outputs = iter(z3.substitute(bundle, *pairs).children())
        valid, following = next(outputs), next(outputs)
        outcomes = {outcome: z3.And(live, next(outputs)) for outcome in Outcome}
        flags = {flag: z3.And(live, next(outputs)) for flag in run.flags}
        made = [(next(outputs), pick, picker) for pick, (_, _, picker) in zip(picks, run.picks, strict=True)]
        going, final = (
            {var: [next(outputs) for _ in range(var.size)] for var in self.program.fields} for _ in range(2)
        )
        link = Link(live, outcomes[Outcome.NEXT], flags, made, outcomes, State(following, going), final)
        return link, z3.Implies(live, valid)


class Chain:
    def __init__(self, formulas: Formulas, budget: Budget, doing: str, *, from_setup: bool = True) -> None:
        self.formulas, self._budget, self._doing, self._from_setup = formulas, budget, doing, from_setup
        self.links: list[Link] = []
        if from_setup:
            self.start, self.given = formulas.first_state()
        else:
            self.start = formulas.any_state()
            self.given = formulas.in_bounds(self.start)
        self._model: Term = None
        self.allowance = inf  # the effort for all questions together
        self._spent = 0
        self._kept: z3.Solver | None = None

    @property
    def state(self) -> State:
        return self.links[-1].after if self.links else self.start

    @property
    def running(self) -> Term:
        return self.links[-1].goes_on if self.links else self.formulas.true

    def extend(self) -> Link:
        self._budget.tick(lambda: self._doing)
        link, valid = self.formulas.link(
            self.state, self.running, is_setup=self._from_setup and not self.links
        )
        self.given.append(valid)
        self.links.append(link)
        return link

    def keep_solver(self) -> None:
        """For many small questions. What is given must not change from here on."""
        self._kept = z3.SimpleSolver(ctx=self.formulas.z3)
        self._kept.add(*self.given)

    def can(self, *goals: Term, effort: int) -> bool:
        """Whether the goals can hold together. Raises OutOfEffort if Z3 cannot tell."""
        context, solver, assumed = self.formulas.z3, self._kept, []
        if solver is not None:
            assumed = [z3.FreshBool(ctx=context)]
            solver.add(z3.Implies(assumed[0], z3.And(goals)))
        else:
            solver = (
                z3.SimpleSolver(ctx=context) if self.formulas.integers else z3.SolverFor("QF_BV", ctx=context)
            )
            solver.add(*self.given, *goals)
        solver.set(rlimit=int(max(1, min(effort, self.allowance - self._spent))), ctrl_c=False)
        answer = self._budget.wait_for(self._doing, lambda: solver.check(*assumed), context.interrupt)
        if answer == z3.unknown:
            raise OutOfEffort
        # A question that is settled at sight has no count.
        self._spent = dict(iter(solver.statistics())).get("rlimit count", self._spent)
        self._model = solver.model() if answer == z3.sat else self._model
        return bool(answer == z3.sat)

    def value(self, term: Term) -> int:
        """In the last case that was found."""
        found = self._model.eval(term, model_completion=True)
        if isinstance(found, z3.BoolRef):
            return int(z3.is_true(found))
        return int(found.as_signed_long() if z3.is_bv(found) else found.as_long())

    def picks(self, link: Link) -> Picks:
        return tuple(self.value(pick) for made, pick, _ in link.picks if self.value(made))

    def route(self, steps: int | None = None) -> Route:
        return tuple(self.picks(link) for link in self.links[:steps] if self.value(link.live))
