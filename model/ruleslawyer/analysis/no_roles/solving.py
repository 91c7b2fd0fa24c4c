"""Works out a shared strategy, the chance that it loses, and a chance that no such strategy gets below."""

import heapq
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter

import numpy as np

from ruleslawyer.analysis.no_roles.crowds import as_one
from ruleslawyer.analysis.no_roles.deciding import Codes, Losses, Mix
from ruleslawyer.analysis.no_roles.moves import HOLE, LOSS, START, WIN, Graph, Moment, Work
from ruleslawyer.analysis.no_roles.programs import seat_by_seat
from ruleslawyer.errors import EngineFault
from ruleslawyer.explore import reaching_words as marked
from ruleslawyer.explore.layout import Words
from ruleslawyer.explore.listing import Listing, Reach, carried_over
from ruleslawyer.explore.native import NativeStep
from ruleslawyer.ir.expr import Var
from ruleslawyer.ir.program import Choose, Picker, Program, walk

# Opening a position costs its paths, and as much as this many more.
_MOST_EFFORT, _EFFORT_A_POSITION, _EFFORT_A_CHANCE = 20_000_000, 500, 20
_BOX_EFFORT = 2_500_000  # shared by the positions in which all have played alike
# What is known of a position: the codes of the two losses, the steps to a sure win, and whether to open it.
_LOSS, _BOUND, _STEPS, _IS_OPEN = range(4)

Plan = list[list[dict[int, Fraction]]]  # for each moment with a decision and each group, each pick's chance


class Repeats(Exception):
    """Play can come back to a position."""


class Solver:
    """An open hole or an unopened position counts as lost for the strategy, and as won for the bound."""

    def __init__(self, program: Program, sizes: Var, alike: Graph, work: Work) -> None:
        self._work, self._losses = work, Losses()
        self.graph = Graph(program, sizes, work, as_one=False)
        self._known = np.zeros((1024, 4), np.int64)
        self._known[[WIN, LOSS, HOLE, START]] = (0, 0, 0, 0), (1, 1, 0, 0), (1, 0, 0, 0), (1, 0, 0, 1)
        self._judged = START + 1
        self._plans: dict[int, Plan] = {}
        self.is_whole = True  # every position that matters was opened
        self.meets_holes = False
        choices = (stmt for step in program.steps[1:] for stmt in walk(step.body) if isinstance(stmt, Choose))
        self._searches = None
        if all(choice.picker is Picker.PLAYER for choice in choices):
            free = NativeStep(Listing(seat_by_seat(program), in_full=False), work.budget)
            self._searches = Reach(free, work.budget, work.add), Reach(alike.step, work.budget, work.add)

    def loss(self, node: int) -> Fraction:
        self._judge()
        return self._losses.exact[int(self._known[node, _LOSS])]

    def bound(self, node: int) -> Fraction:
        return self._losses.exact[int(self._known[node, _BOUND])]

    def _marks(self, search: Reach, states: Words) -> Words:
        marks = search.marks(carried_over(states, self.graph.layout, search.step))
        if search.loops:
            raise Repeats
        return marks

    def _judge(self) -> None:
        """Without chance, most positions are won by a plan that needs no dice, or cannot be won at all."""
        first, self._judged = self._judged, len(self.graph)
        if first == self._judged:
            return
        if self._judged > len(self._known):
            self._known = np.resize(self._known, (2 * self._judged, 4))
        known, states = self._known[first : self._judged], self.graph.states[first : self._judged]
        known[:] = 1, 0, 0, 1
        if not self._searches:
            return
        free = self._marks(self._searches[0], states)
        sure, hopeful = free.copy(), marked.WIN | marked.HOLE
        if (grouped := (free & hopeful > 0) & (self.graph.largest_groups(states) > 1)).any():
            sure[grouped] = self._marks(self._searches[1], states[grouped])
        known[:, _LOSS], known[:, _BOUND] = sure & marked.WIN == 0, free & hopeful == 0
        known[:, _STEPS] = sure // marked.A_STEP
        known[:, _IS_OPEN] = ((free ^ sure) & marked.WIN > 0) | ((free & hopeful > 0) & (sure & hopeful == 0))

    def solve(self, *, closely: bool) -> None:
        opened, waits_for = self._opened()
        all_alike = sum(len(own) for node, own in opened.items() if len(self.graph.groups(node)) == 1)
        self._losses.box_effort = closely * _BOX_EFFORT // all_alike
        try:
            order = list(TopologicalSorter(waits_for).static_order())
        except CycleError:
            raise Repeats from None
        for node in order:
            self._work.add(0)
            if node in opened:
                self._settle(node, opened.pop(node))

    def _opened(self) -> tuple[dict[int, list[Moment]], dict[int, list[int]]]:
        """Those in which all have played alike come first, then those that random play meets the most."""
        opened, waits_for, queued = dict[int, list[Moment]](), dict[int, list[int]](), {START}
        queue, effort = [(False, -1.0, START)], 0
        while queue and effort < _MOST_EFFORT:
            _, chance, node = heapq.heappop(queue)
            opened[node] = moments = self.graph.moments(node)
            self._judge()
            nodes = np.concatenate([moment.leads_to for moment in moments])
            effort += _EFFORT_A_POSITION * len(moments) + len(nodes)
            effort += _EFFORT_A_CHANCE * sum(len(moment.chances or ()) for moment in moments)
            closed = self._known[nodes[self._known[nodes, _IS_OPEN] == 0]]
            self.meets_holes |= bool((closed[:, _LOSS] != closed[:, _BOUND]).any())
            later, counts = np.unique(nodes[self._known[nodes, _IS_OPEN] > 0], return_counts=True)
            waits_for[node] = later.tolist()
            for one, count in zip(waits_for[node], counts.tolist(), strict=True):
                if one not in queued:
                    queued.add(one)
                    heapq.heappush(queue, (len(self.graph.groups(one)) > 1, chance * count / len(nodes), one))
        self.is_whole = not queue
        return opened, waits_for

    def _table(self, moment: Moment, which: int) -> Codes:
        codes: Codes = self._known[moment.leads_to, which]
        if moment.chances:
            exact, known = self._losses.exact, self._known[:, which]
            means = (
                sum((chance * exact[known[node]] for node, chance in case), Fraction(0))
                for case in moment.cases()
            )
            codes = np.array([self._losses.rounded(mean, up=which == _LOSS) for mean in means])
        return codes.reshape([len(own) for own in moment.options])

    def _settle(self, node: int, moments: list[Moment]) -> None:
        groups, loss, bound, plan = self.graph.groups(node), Fraction(0), Fraction(0), Plan()
        for moment in moments:
            losses, bounds = self._table(moment, _LOSS), self._table(moment, _BOUND)
            decided = self._losses.decided(losses, groups)
            least = decided.bound
            if (losses != bounds).any():
                least = self._losses.bound(bounds, groups, decided.loss)
            loss, bound = loss + moment.chance * decided.loss, bound + moment.chance * least
            plan += _as_picks(moment, groups, decided.mixes)
        if bound > loss:
            raise EngineFault("a shared strategy does better than the bound on all of them")
        if loss < 1:
            self._plans[node] = plan
        self._known[node, _LOSS] = self._losses.rounded(loss, up=True)
        self._known[node, _BOUND] = self._losses.rounded(bound, up=False)

    def is_sure(self, node: int) -> bool:
        """Whether a plan without dice was found to win from here, in a game without chance."""
        return bool(self._known[node, _STEPS])

    def plan(self, node: int) -> Plan:
        """For a position that the strategy may win."""
        if node not in self._plans:
            (moment,), groups = self.graph.moments(node), self.graph.groups(node)
            nodes = as_one(moment.leads_to.reshape([len(own) for own in moment.options]), groups)
            self._judge()
            steps = np.where(self._known[nodes, _LOSS] == 0, self._known[nodes, _STEPS], np.inf)
            if not steps.min() < self._known[node, _STEPS]:
                raise EngineFault("a sure win comes no nearer")
            options = np.unravel_index(steps.argmin(), steps.shape)
            self._plans[node] = _as_picks(moment, groups, [{int(one): Fraction(1)} for one in options])
        return self._plans[node]


def _as_picks(moment: Moment, groups: list[int], mixes: list[Mix]) -> Plan:
    if all(own == (-1,) for own in moment.options):
        return []
    options = (moment.options[sum(groups[:at])] for at in range(len(groups)))
    return [[{own[at]: mix[at] for at in sorted(mix)} for own, mix in zip(options, mixes, strict=True)]]
