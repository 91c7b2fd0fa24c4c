"""Whether a shared strategy can be sure to win, decided on the graph of the plays in which all pick alike.

Whatever the strategy, players with the same history may all make the same pick, and then they still have
the same history. So it is sure to win only if picking alike is, and picking alike is itself a strategy.
"""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import partial

from ruleslawyer.analysis.no_roles.moves import HOLE, START, WIN, Graph, Moment
from ruleslawyer.analysis.no_roles.stepping import Branch, Choices, branches
from ruleslawyer.errors import EngineFault
from ruleslawyer.ir.program import Picks, Position, Program, Route
from ruleslawyer.results import Verdict

_MOST_POSITIONS = 50_000
_MOST_PATHS_FOR_A_REASON = 1000


class Guarantee:
    def __init__(self, program: Program, alike: Graph) -> None:
        self._program, self._graph = program, alike
        self._moments: dict[int, list[Moment]] = {}
        while (node := START + len(self._moments)) < min(len(alike), _MOST_POSITIONS):
            self._moments[node] = alike.moments(node)
        self.is_whole = node == len(alike)
        self._cases = {
            node: [[{later for later, _ in case} for case in moment.cases()] for moment in moments]
            for node, moments in self._moments.items()
        }
        self._earlier = defaultdict[int, set[int]](set)
        for earlier, moments in self._moments.items():
            for moment in moments:
                for later in moment.leads_to.tolist():
                    self._earlier[later].add(earlier)
        self.ever_wins = WIN in self._earlier
        self._hopeful = self._sure_of({WIN, HOLE, *range(node, len(alike))})
        self.verdict: Verdict = "refuted"
        if START in self._hopeful:
            self.verdict = "proved" if START in self._sure_of({WIN}) else "unknown"
        self.may_stop = HOLE in self._earlier or not self.is_whole

    def _sure_of(self, goal: set[int]) -> set[int]:
        """The least fixed point, so that play which goes on for ever does not count."""
        sure, pending = set(goal), list(goal)
        while pending:
            for node in self._earlier.get(pending.pop(), set()) - sure:
                if all(any(case <= sure for case in cases) for cases in self._cases[node]):
                    sure.add(node)
                    pending.append(node)
        return sure

    def _node(self, position: Position) -> int:
        return self._graph.node_of(position, (self._program.players,) * self._program.players)

    def _options(self, node: int, moment: int) -> tuple[int, ...]:
        return [one.options[0] for one in self._moments[node] if one.options[0] != (-1,)][moment]

    def _alike(self, picks: Picks) -> Choices:
        return [((pick,) * self._program.players, Fraction(1)) for pick in picks]

    def losing_play(self, liked: Callable[[Position, int], int | None]) -> tuple[Route, int | None]:
        """A play in which all pick alike, if possible as `liked`, and the step from which it repeats."""
        position, route, seen = self._program.start(), list[Picks](), dict[int, int]()

        def choices(moment: int) -> Choices:
            pick = liked(position, moment)
            return self._alike((self._options(node, moment)[-1] if pick is None else pick,))

        while (node := self._node(position)) not in seen:
            seen[node] = len(route)
            ways = [(self._leads_to(one), one) for one in branches(self._program, position, choices)]
            if not (bad := [way for way in ways if way[0] not in self._hopeful]):
                raise EngineFault("the interpreter finds no way to lose where the explorer does")
            _, branch = min(bad, key=lambda way: (way[0] >= START, way[0] in seen))
            route.append(branch.picks)
            if branch.ending is not None:
                return tuple(route), None
            position = branch.position
        return tuple(route), seen[node]

    def _leads_to(self, branch: Branch) -> int:
        return self._node(branch.position) if branch.ending is None else branch.ending

    def only_situation(self) -> str:
        """The words that head every turn in which all have picked alike, if these never change."""

        def choices(node: int, moment: int) -> Choices:
            return self._alike(self._options(node, moment))

        positions, situations, paths = [self._program.start()], set[str](), 0
        for position in positions if self.is_whole else ():
            for branch in branches(self._program, position, partial(choices, self._node(position))):
                situations |= {branch.situation} if position.step else set()
                if len(situations) > 1 or (paths := paths + 1) > _MOST_PATHS_FOR_A_REASON:
                    return ""
                if branch.ending is None and branch.position not in positions:
                    positions.append(branch.position)
        return "".join(situations)
