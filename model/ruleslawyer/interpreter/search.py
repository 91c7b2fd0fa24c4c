"""The search, written as plainly as it can be: every position whole, and no reductions."""

from collections import deque
from collections.abc import Iterator

from ruleslawyer.budget import Budget
from ruleslawyer.interpreter.machine import paths, traps
from ruleslawyer.ir.program import Flag, Outcome, Picks, Position, Program, Route
from ruleslawyer.ir.search import Longest, Loop, Search


class PlainSearch(Search):
    engine = "interpreter"

    def __init__(self, program: Program, budget: Budget) -> None:
        super().__init__()
        self._program, self._budget = program, budget
        self._parent: dict[Position, tuple[Position, Picks] | None] = {}
        self._successors: dict[Position, dict[Position, Picks]] = {}
        self._last_steps: dict[Position, Picks] = {}  # a way for play to end from here
        self._raised_at: dict[Flag, tuple[Position, Picks]] = {}

    def _is_turn(self, position: Position) -> bool:
        return self._program.steps[position.step].is_turn

    def run(self, turns: int | None = None) -> Iterator[None]:
        self._parent[self._program.start()] = None
        layer, depth = deque(self._parent), 0
        while layer:
            waiting = []
            while layer:
                position = layer.popleft()
                if self._is_turn(position):
                    waiting.append(position)
                else:
                    layer += self._expand(position, depth)
            self.turns_covered = depth
            yield
            if waiting and depth == turns:
                return
            depth += 1
            for position in waiting:
                layer += self._expand(position, depth)
        self.complete = True
        yield

    def _expand(self, position: Position, turns: int) -> list[Position]:
        found = []
        for path in paths(self._program, position):
            self._budget.tick(lambda: f"Interpreting turn {turns}: {self.states:,} positions")
            found.append(path)
        raised = [(flag, path.picks) for path in found for flag in sorted(path.flags)]
        for flag, picks in [*raised, *traps(self._program, found).items()]:
            if flag not in self.reached:
                self.reached[flag], self._raised_at[flag] = turns, (position, picks)
        following = self._successors[position] = {}
        for path in found:
            if path.outcome is Outcome.NEXT:
                following.setdefault(path.position, path.picks)
            elif path.outcome is not Outcome.DROP:
                self._last_steps.setdefault(position, path.picks)
        new = [other for other in following if other not in self._parent]
        self._parent |= {other: (position, following[other]) for other in new}
        self.states, self.transitions = len(self._parent), self.transitions + len(found)
        return new

    def _route_to(self, position: Position) -> Route:
        steps = []
        while link := self._parent[position]:
            position, picks = link
            steps.append(picks)
        return tuple(reversed(steps))

    def route(self, flag: Flag) -> Route:
        position, picks = self._raised_at[flag]
        return (*self._route_to(position), picks)

    def shape(self) -> Longest | Loop:
        import networkx

        graph: networkx.DiGraph[Position] = networkx.DiGraph()
        graph.add_nodes_from(self._successors)
        graph.add_edges_from((one, other) for one, others in self._successors.items() for other in others)
        if networkx.is_directed_acyclic_graph(graph):
            length: dict[Position, int] = {}
            for position in reversed(list(networkx.topological_sort(graph))):
                length[position] = self._is_turn(position) + max(
                    map(length.__getitem__, graph[position]), default=0
                )
            walk = [self._program.start()]
            while graph[walk[-1]]:
                walk.append(max(graph[walk[-1]], key=length.__getitem__))
            return Longest(length[walk[0]], lambda: (*self._along(walk), self._last_steps[walk[-1]]))
        on_loops = {
            position
            for part in networkx.strongly_connected_components(graph)
            for position in part
            if len(part) > 1 or graph.has_edge(position, position)
        }
        first = next(position for position in self._successors if position in on_loops)
        ways_back = networkx.single_target_shortest_path(graph, first)
        loop = min((ways_back[other] for other in graph[first] if other in ways_back), key=len)
        can_end = networkx.bfs_layers(graph.reverse(), list(self._last_steps))
        lead_in = self._route_to(first)
        return Loop(
            (*lead_in, *self._along([first, *loop])), len(lead_in), sum(map(len, can_end)) == len(graph)
        )

    def _along(self, walk: list[Position]) -> Route:
        return tuple(self._successors[walk[at]][walk[at + 1]] for at in range(len(walk) - 1))

    def close(self) -> None:
        self._parent, self._successors = {}, {}


def count_plainly(program: Program, steps: range, budget: Budget) -> int:
    """The positions at which one of `steps` begins, and those at which play has ended."""
    seen, pending, finished = {program.start()}, [program.start()], set()
    while pending:
        for path in paths(program, pending.pop()):
            budget.tick(lambda: f"Counting: {len(seen):,} positions")
            if path.outcome is Outcome.END:
                finished.add(path.position.cells)
            elif path.outcome is Outcome.NEXT and path.position not in seen:
                seen.add(path.position)
                pending.append(path.position)
    return len(finished) + sum(position.step in steps for position in seen)
