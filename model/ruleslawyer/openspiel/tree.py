"""A game as a tree in which each node waits for one choice, by one player or by chance."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from ruleslawyer.analysis.playing.passages import Passage, Prompt, making, run_step
from ruleslawyer.analysis.playing.stage import Stage
from ruleslawyer.interpreter.machine import trace, value_of
from ruleslawyer.ir.program import Choose, Finish, Outcome, Picker, Picks, Position, walk

CHANCE, OVER = -1, -4  # as OpenSpiel numbers them
_REMEMBERED = 20_000


@dataclass(frozen=True)
class Choice:
    stmt: Choose
    player: int
    picks: dict[int, int]  # for each legal action, in order
    chances: tuple[float, ...]  # of the same actions


class Exit(NamedTuple):
    outcome: Outcome
    position: Position
    wins: tuple[int, ...] = ()
    payoffs: tuple[int, ...] = ()


class Tree:
    def __init__(self, stage: Stage, most_actions: int) -> None:
        self.stage, self.most_actions = stage, most_actions
        self.most_turns = stage.job.options.get("turns")
        self.statements = [stmt for step in stage.program.steps for stmt in walk(step.body)]
        self.choices = [stmt for stmt in self.statements if isinstance(stmt, Choose)]
        self.menus = [stmt.menu for stmt in self.choices if stmt.menu and stmt.picker is Picker.PLAYER]
        # Each kind of decision has a run of action numbers to itself, one for each option.
        widths: dict[str, int] = {}
        for menu in self.menus:
            widths[menu.name] = max(widths.get(menu.name, 0), len(menu.options))
        self.first_action: dict[str, int] = {}
        self.actions = 0
        for name, width in widths.items():
            self.first_action[name], self.actions = self.actions, self.actions + width
        self.run = lru_cache(_REMEMBERED)(self._run)
        self.passage = lru_cache(_REMEMBERED // 10)(self._passage)
        # Solvers walk a small tree over and over, and a node keeps what each seat has seen there.
        self.node = lru_cache(_REMEMBERED)(partial(Node, self))
        self.root = Node(self, None, -1, stage.program.start(), ())

    def _run(self, start: Position, picks: Picks) -> Choice | Exit:
        """Tells nothing, and so is several times quicker than a passage."""
        program, rest = self.stage.program, iter(picks)
        for stmt, cells in trace(program, start):
            if isinstance(stmt, Choose):
                if (pick := next(rest, None)) is None:
                    return self._choice(Prompt(self.stage, stmt, cells, None))
                cells[stmt.pick] = (pick,)
        assert isinstance(stmt, Finish)
        end = Position(stmt.step, tuple(cells[var] for var in program.fields))
        result = (stmt.result.wins, stmt.result.payoffs) if stmt.result else ()
        return Exit(stmt.outcome, end, *(tuple(value_of(one, cells) for one in part) for part in result))

    def _choice(self, prompt: Prompt) -> Choice:
        stmt, seat = prompt.stmt, prompt.seat
        weights = [value_of(weight, prompt.cells) for weight in stmt.weights]
        picks = {pick: pick for pick, weight in enumerate(weights) if weight}
        if stmt.menu and seat is not None:
            options = enumerate(stmt.menu.options, self.first_action[stmt.menu.name])
            picks = {
                action: one.pick for action, one in options if one.pick is not None and one.pick in picks
            }
        total = sum(weights)
        chances = tuple(weights[pick] / total for pick in picks.values())
        return Choice(stmt, CHANCE if seat is None else seat, picks, chances)

    def _passage(self, start: Position, picks: Picks, viewer: int | None) -> Passage:
        return run_step(self.stage, start, 0, making(picks), viewer)


class Node:
    """Never changes, apart from what it caches."""

    def __init__(self, tree: Tree, parent: Node | None, action: int, start: Position, picks: Picks) -> None:
        self.tree, self.parent, self.action = tree, parent, action
        self.depth: int = parent.depth + 1 if parent else 0
        self.turns: int = parent.turns if parent else 0  # that have been begun
        self.steps: int = parent.steps if parent else 0  # that have been finished
        self.finished: list[tuple[Position, Picks]] = []  # the steps that came to an end since the parent
        self.choice: Choice | None = None
        self.exit: Exit | None = None  # without this or a choice, play was cut off
        idle: set[Position] = set()
        while isinstance(halt := tree.run(start, picks), Exit):
            self.finished.append((start, picks))
            self.steps += 1
            if halt.outcome is not Outcome.NEXT:
                self.exit = halt
                break
            start, picks = halt.position, ()
            self.turns += tree.stage.program.steps[start.step].is_turn
            if start in idle or (tree.most_turns is not None and self.turns > tree.most_turns):
                break
            idle.add(start)
        if isinstance(halt, Choice) and self.depth < tree.most_actions:
            self.choice = halt
        self.start, self.picks = start, picks
        self.player = self.choice.player if self.choice else OVER

    def child(self, action: int) -> Node:
        if not self.choice or action not in self.choice.picks:
            legal = list(self.choice.picks) if self.choice else "none, since the game is over"
            raise ValueError(f"action {action} is not legal here. The legal actions are {legal}.")
        return self.tree.node(self, action, self.start, (*self.picks, self.choice.picks[action]))

    def line(self) -> list[Node]:
        """From the root to here."""
        nodes = [self]
        while parent := nodes[-1].parent:
            nodes.append(parent)
        return nodes[::-1]

    def prompt(self, viewer: int | None) -> Prompt:
        prompt = self.tree.passage(self.start, self.picks, viewer).waiting
        assert prompt
        return prompt

    @cached_property
    def labels(self) -> dict[int, str]:
        """The legal actions as their chooser sees them. No two read the same."""
        if not self.choice:
            return {}
        prompt = self.prompt(None if self.player == CHANCE else self.player)
        offers = {offer.pick: offer for offer in prompt.offers()}
        labels = {action: offers[pick].words for action, pick in self.choice.picks.items()}
        if len(set(labels.values())) == len(labels):
            return labels
        for action, pick in self.choice.picks.items():
            values = (f"{name} {value}" for name, value in offers[pick].values.items() if value)
            labels[action] += f" ({', '.join([*values, f'action {action}'])})"
        return labels

    def __deepcopy__(self, _: object) -> Node:
        return self

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """OpenSpiel stores a state's history beside it, and from that the node is found again."""
        return type(None), ()
