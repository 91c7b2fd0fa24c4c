"""Cuts a program down to what a question can see, and says what is live where."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ruleslawyer.ir.expr import Var, loads
from ruleslawyer.ir.program import (
    Block,
    Choose,
    Each,
    Finish,
    Flag,
    If,
    Label,
    Leave,
    Mark,
    Outcome,
    Program,
    Say,
    Set,
    Stmt,
    operands,
    walk,
)

Live = frozenset[Var]


@dataclass(frozen=True)
class Slice:
    program: Program
    live_at_step: tuple[Live, ...]  # the fields whose values matter as each step begins
    live_after: dict[Stmt, Live]


def sliced(program: Program, wanted: Callable[[Flag], bool], *, whole: bool = False) -> Slice:
    """Keeps what decides outcomes, rewards and wanted flags. `whole` also keeps every field and choice."""
    everything = frozenset(program.fields)
    live_at_step = [everything if whole else frozenset[Var]() for _ in program.steps]
    while True:
        slicer = _Slicer(wanted, live_at_step, everything if whole else None)
        results = [slicer.body(step.body, frozenset()) for step in program.steps]
        grown = [old | (live & everything) for old, (_, live) in zip(live_at_step, results, strict=True)]
        if grown == live_at_step:
            break
        live_at_step = grown
    steps = tuple(replace(step, body=body) for step, (body, _) in zip(program.steps, results, strict=True))
    fields = tuple(var for var in program.fields if var in slicer.used or whole)
    return Slice(replace(program, fields=fields, steps=steps), tuple(live_at_step), slicer.live_after)


def without_flags(cut: Slice) -> Slice:
    """The same positions and successors, without the work that only raises flags."""
    return resliced(cut, replace(cut.program, blamed=()), lambda _: False)


def resliced(cut: Slice, program: Program, wanted: Callable[[Flag], bool]) -> Slice:
    """Slices another form of the cut's program, and keeps its positions exactly as they are."""
    slicer = _Slicer(wanted, list(cut.live_at_step), None)
    steps = tuple(replace(step, body=slicer.body(step.body, frozenset())[0]) for step in program.steps)
    return Slice(replace(program, steps=steps), cut.live_at_step, slicer.live_after)


class _Slicer:
    def __init__(self, wanted: Callable[[Flag], bool], live_at_step: list[Live], whole: Live | None) -> None:
        self._wanted, self._live_at_step, self._whole = wanted, live_at_step, whole
        self._live_at_exit: dict[Label, Live] = {}
        self._left: set[Label] = set()
        self.live_after: dict[Stmt, Live] = {}
        self.used: set[Var] = set()

    def body(self, body: list[Stmt], live: Live) -> tuple[list[Stmt], Live]:
        kept: list[Stmt] = []
        for stmt in reversed(body):
            after = live
            statements, live = self._statement(stmt, after)
            for new in reversed(statements):
                self.live_after.setdefault(new, after)
                kept.append(new)
        return kept[::-1], live

    def _reading(self, stmt: Stmt, live: Live) -> tuple[list[Stmt], Live]:
        read = {var for expr in operands(stmt) for var, _ in loads(expr)}
        self.used |= read
        return [stmt], live if read <= live else live | read

    def _statement(self, stmt: Stmt, live: Live) -> tuple[list[Stmt], Live]:
        match stmt:
            case Say():
                return [], live
            case Mark() if not self._wanted(stmt.flag):
                return [], live
            case Set():
                if stmt.var not in live:
                    return [], live
                live = live - {stmt.var} if stmt.var.size == 1 else live
            case Choose():
                if stmt.pick not in live and self._whole is None and not stmt.blame:
                    return [], live
                live -= {stmt.pick}
            case Leave():
                self._left.add(stmt.label)
                live = self._live_at_exit[stmt.label]
            case Finish():
                following = self._live_at_step[stmt.step] if stmt.outcome is Outcome.NEXT else None
                live = self._whole or following or frozenset()
            case If():
                then, then_live = self.body(stmt.then, live)
                otherwise, otherwise_live = self.body(stmt.otherwise, live)
                if not then and not otherwise:
                    return [], live
                return self._reading(If(stmt.test, then, otherwise), then_live | otherwise_live)
            case Block():
                return self._block(stmt, live)
            case Each():
                bodies: list[list[Stmt]] = []
                for part in reversed(stmt.bodies):
                    kept, live = self.body(part, live)
                    bodies.insert(0, kept)
                return [replace(stmt, bodies=bodies)] if any(bodies) else [], live
        return self._reading(replace(stmt), live)

    def _block(self, block: Block, live: Live) -> tuple[list[Stmt], Live]:
        if block.label:
            self._live_at_exit[block.label] = live
            self._left.discard(block.label)
        body, before = self.body(block.body, live)
        if block.label and self._has_no_effect(body, block.label, live):
            return [], live
        if block.label in self._left or (block.tally and body):
            return [Block(body, block.label, block.tally)], before
        return body, before

    def _has_no_effect(self, body: list[Stmt], own: Label, live_after: Live) -> bool:
        """A test that only leaves the block keeps what it reads alive, though nothing comes of it."""
        labels = {own}
        for stmt in walk(body):
            match stmt:
                case Block(label=Label() as label):
                    labels.add(label)
                case Set() if stmt.var not in live_after:
                    pass
                case Leave() if stmt.label in labels:
                    pass
                case _ if not isinstance(stmt, If | Each | Block):
                    return False
        return True
