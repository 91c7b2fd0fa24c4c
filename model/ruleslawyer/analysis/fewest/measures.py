"""The least total of a measure, over the plays that win."""

from dataclasses import dataclass, field, replace
from fractions import Fraction

from ruleslawyer.analysis.fewest.answers import Minimum
from ruleslawyer.analysis.fewest.costs import Cost
from ruleslawyer.analysis.fewest.marking import OVERFLOW, blocked, won
from ruleslawyer.analysis.fewest.searching import HOLE, Found
from ruleslawyer.analysis.job import Job
from ruleslawyer.budget import LimitReached
from ruleslawyer.errors import EngineFault
from ruleslawyer.ir.program import Finish, Outcome, walk
from ruleslawyer.results import Play

_MOST_BANDS = 48
_TOO_FAR = "The total rises and falls too far to be followed."


def least_total(job: Job, name: str, seat: int | None) -> Minimum:
    return _Pincer(Cost(job, name, seat)).minimum()


def _edges(low: int, high: int) -> list[int]:
    return [*range(low, high + 1, -((low - high - 1) // _MOST_BANDS)), high + 1]


@dataclass
class _Pincer:
    """Closes in on the least total from both sides, first as if a play that meets a hole were lost."""

    cost: Cost
    low: int = 0
    high: int | None = None
    play: Play | None = None
    has_luck: bool = False
    engines: set[str] = field(default_factory=set)

    def minimum(self) -> Minimum:
        cost = self.cost
        doubt = self._close_in()
        low = None if doubt and not cost.grows else self.low
        if not doubt:
            self._check()
        if self.high is None and not doubt:
            low = None
        if cost.grows_past_holes and (self.high is not None or doubt):
            low, hole = self._first_hole()
        elif hole := self._any_hole():
            low = 0 if cost.grows_past_holes else None
        doubt = "" if low is not None and low == self.high else doubt or hole
        least, most = (None if end is None else Fraction(end, cost.measure.scale) for end in (low, self.high))
        engines = tuple(sorted(self.engines))
        return Minimum(
            "measure", (cost.name,), least, most, doubt, engines, self.play, has_luck=self.has_luck
        )

    def _close_in(self) -> str:
        """Says what kept the two sides apart, if anything did. With neither that nor `high`, nothing wins."""
        cost, slack = self.cost, 0
        if not cost.grows:
            self.low, slack = -cost.swing, 2 * cost.swing
        elif cost.floors is not None:
            self.engines.add("z3")
            if (from_setup := cost.floors[0,]) is None:
                return ""
            self.low = from_setup
        # Z3's bound is often the answer, and a search that cannot afford one false move is very small.
        doubt = self._search(self.low) if cost.floors else ""
        if self.high is None:
            found = self._noted(cost.ignored(won(0)).answer())
            if self.high is None:
                return found.doubt
        if doubt:
            return doubt
        if not cost.grows and abs(self.high) >= cost.swing:
            return _TOO_FAR
        while self.low < self.high:
            slack = 2 * slack + cost.most_in_a_step
            if doubt := self._search(min(self.high, self.low + slack)):
                return doubt
        if self.low > self.high:
            raise EngineFault(f"a play wins with less of {cost.name} than was proved possible")
        return ""

    def _search(self, top: int) -> str:
        edges = _edges(self.low, top)
        found = self._noted(self.cost.banded(edges, won, guided=True).answer())
        if OVERFLOW in found.reached:
            return _TOO_FAR
        if not found.limit:
            self.low = next((edge for at, edge in enumerate(edges) if won(at) in found.reached), top + 1)
            if found.story and self.cost.replayed(found.story)[0] >= edges[edges.index(self.low) + 1]:
                raise EngineFault(f"{found.engine} and the interpreter differ on {self.cost.name}")
        return found.doubt

    def _noted(self, found: Found) -> Found:
        self.engines.add(found.engine)
        if found.story:
            total, play = self.cost.replayed(found.story)
            if self.high is None or total < self.high:
                self.high, self.play, self.has_luck = total, play, found.has_luck
        return found

    def _check(self) -> None:
        if self.high is None:
            question = self.cost.ignored(won(0))
        elif self.high or not self.cost.grows:
            question = self.cost.banded([self.high - 1, self.high], won)
        else:
            return
        self.engines = set(question.confirmed(frozenset(), self.engines))

    def _first_hole(self) -> tuple[int, str]:
        """What comes after a hole is anyone's guess, so the cheapest hole bounds the total from below."""
        if not self.low:
            return 0, ""
        edges = _edges(0, self.low - 1)
        found = self.cost.banded(edges, blocked).answer(lambda: not self._any_hole())
        if found.limit:
            return 0, found.doubt
        band = next((at for at in range(len(edges)) if blocked(at) in found.reached), None)
        return (self.low, "") if band is None else (edges[band], HOLE)

    def _any_hole(self) -> str:
        statements = (stmt for step in self.cost.program.steps for stmt in walk(step.body))
        if not any(isinstance(stmt, Finish) and stmt.outcome is Outcome.STOP for stmt in statements):
            return ""
        found = self.cost.ignored(blocked(0)).answer(self._no_hole_by_induction)
        return HOLE if found.story else found.doubt

    def _no_hole_by_induction(self) -> bool:
        job = self.cost.job
        if job.engine not in ("auto", "z3"):
            return False
        from ruleslawyer.smt.induction import prove

        for claim in (claim for claim in job.spec.claims if claim.by_induction):
            program = job.lowered(replace(self.cost.purpose, claims=(claim,), fold=True)).program
            try:
                if prove(
                    self.cost.with_known_outlines(program), claim.name, job.budget, rule_out_holes=True
                ).no_holes:
                    return True
            except LimitReached:
                break
        return False
