"""Compiles a program into one native function that writes out every successor of a state.

A choice is a loop that calls the rest of the step as a function. The position and the live values
go as arguments, so coming back for the next pick restores nothing.

    ptr step(ptr state, i64 payload, ptr out, ptr context)

writes records from `out` on and returns where they end, or null if there are too many paths.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import ClassVar

from ruleslawyer.explore import context
from ruleslawyer.explore.frames import Frame
from ruleslawyer.explore.layout import Layout
from ruleslawyer.explore.llvm import Function, Module, literal
from ruleslawyer.explore.symmetry import Reduction, canonical
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Var
from ruleslawyer.ir.program import (
    MOST_SUCCESSORS,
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
    Reward,
    Set,
    Stmt,
    children,
)
from ruleslawyer.ir.slicing import Slice

_PICKS_A_MASK = 63


@dataclass
class Rest:
    """The remainder of a step, as a function of its own. It is compiled when first called."""

    live: list[Var]
    lower: Callable[[Frame], None]
    name: str = ""
    is_rare: bool = False


Exits = dict[Label, Rest | str]  # a label in the same function, or the function to call


class Compiler:
    """The control flow. A subclass says what a record holds, and what marks and rewards do."""

    carried: ClassVar[tuple[str, ...]] = ("payload",)

    def __init__(self, cut: Slice, reduction: Reduction) -> None:
        self.cut, self.program, self.reduction = cut, cut.program, reduction
        self.layout = Layout(self.program, [reduction.anchor] if reduction.anchor else [])
        self.flags: dict[Flag, int] = {flag: at for at, flag in enumerate(self.program.flags())}
        self.module = Module()
        self.registers = {name: Var(name, 0, 0) for name in self.carried}
        self._chooses: dict[Stmt, bool] = {}
        self._pending: list[Rest] = []
        self._functions = 0

    @property
    def record_words(self) -> int:
        return self.layout.words + 1

    @property
    def slots(self) -> int:
        """How many words of the context are the subclass's own."""
        return 0

    def on_mark(self, frame: Frame, flag: Flag) -> None: ...
    def on_reward(self, frame: Frame, reward: Reward) -> None: ...
    def on_pick(self, frame: Frame, choose: Choose, pick: str, weight: str, total: str) -> None: ...
    def before_choice(self, frame: Frame, choose: Choose) -> None: ...
    def after_choice(self, frame: Frame, choose: Choose) -> None: ...
    def on_entry(self, frame: Frame) -> None: ...
    def on_join(self, frame: Frame, after: Stmt, live: list[Var]) -> None: ...

    def on_finish(self, frame: Frame, finish: Finish) -> list[str] | None:
        """The words of the path's record, if it has one."""
        if finish.outcome is not Outcome.NEXT:
            return None
        return [*self.reduced(frame, finish.step), frame.get(self.registers["payload"])]

    def reduced(self, frame: Frame, step: int) -> list[str]:
        code, live = frame.code, self.cut.live_at_step[step]
        masks = self.layout.masks(live)
        words = [code.op("and", word, literal(mask)) for word, mask in zip(frame.words(), masks, strict=True)]
        words[0] = code.op("or", words[0], step + 1)
        anchor = frame.get(self.reduction.anchor) if self.reduction.anchor else "0"
        return canonical(code, self.program, self.layout, self.reduction, step, live, words, anchor)

    def assembly(self) -> str:
        self._entry()
        self._reducer()
        while self._pending:
            rest = self._pending.pop()
            given = [*self.registers.values(), *rest.live]
            words = [f"%word{at}" for at in range(self.layout.words)]
            names = [f"%given{at}" for at in range(len(given))]
            arguments = "".join(f", i64 {name}" for name in words + names)
            code = Function(
                self.module,
                f"define internal fastcc ptr {rest.name}(ptr %out, ptr noalias %context{arguments})"
                + " noinline" * rest.is_rare,
            )
            rest.lower(Frame(code, self.layout, words, dict(zip(given, names, strict=True))))
            code.finish()
        return self.module.text()

    def _entry(self) -> None:
        code = Function(
            self.module, "define ptr @step(ptr %state, i64 %payload, ptr %out, ptr noalias %context)"
        )
        frame, index = self._opening(code, "%state", {self.registers["payload"]: "%payload"})
        self.on_entry(frame)
        wanted = code.load(code.at("%context", context.WANTED))
        for at, step in enumerate(self.program.steps):
            is_wanted = code.op(
                "icmp ne", code.op("and", wanted, context.TURNS if step.is_turn else context.FREE), 0
            )
            _, other = code.fork(code.op("and", code.op("icmp eq", index, at + 1), is_wanted, "i1"))
            self._body(frame, step.body, None, {})
            code.label(other)
        code.line("ret ptr %out")
        code.finish()

    def _opening(self, code: Function, state: str, given: dict[Var, str]) -> tuple[Frame, str]:
        words = [code.load(code.at(state, at)) for at in range(self.layout.words)]
        return Frame(code, self.layout, words, given), code.extract(words, self.layout.step)

    def _reducer(self) -> None:
        """void reduce(ptr state, i64 anchor) does to a state what the step does to each successor."""
        code = Function(self.module, "define void @reduce(ptr %state, i64 %anchor)")
        anchor = self.reduction.anchor
        frame, index = self._opening(code, "%state", {anchor: "%anchor"} if anchor else {})
        for at, step in enumerate(self.program.steps):
            if at and not step.seats_done:
                _, other = code.fork(code.op("icmp eq", index, at + 1))
                for word, value in enumerate(self.reduced(frame, at)):
                    code.store(code.at("%state", word), value)
                code.line("ret void")
                code.label(other)
        code.line("ret void")
        code.finish()

    def _has_choice(self, stmt: Stmt) -> bool:
        if stmt not in self._chooses:
            inner = (self._has_choice(one) for body in children(stmt) for one in body)
            self._chooses[stmt] = isinstance(stmt, Choose) or any(inner)
        return self._chooses[stmt]

    def _rest(self, after: Stmt, body: list[Stmt], then: Rest | None, exits: Exits) -> Rest:
        """What follows a statement: it runs `body`, and goes on to `then`."""
        if then and not body:
            return then
        live = self.cut.live_after[after]
        loose = sorted((var for var in live if var not in self.layout.spots), key=lambda var: var.name)

        def lower(frame: Frame) -> None:
            self.on_join(frame, after, loose)
            self._body(frame, body, then, exits)

        return Rest(loose, lower)

    def _call(self, frame: Frame, rest: Rest, out: str) -> str:
        if not rest.name:
            self._functions += 1
            rest.name = f"@rest{self._functions}"
            self._pending.append(rest)
        values = [*frame.words(), *map(frame.get, [*self.registers.values(), *rest.live])]
        arguments = "".join(f", i64 {value}" for value in values)
        return frame.code.value(f"call fastcc ptr {rest.name}(ptr {out}, ptr %context{arguments})")

    def _go(self, frame: Frame, target: Rest | str | None) -> None:
        if isinstance(target, Rest):
            frame.code.line(f"ret ptr {self._call(frame, target, '%out')}")
        else:
            frame.code.line(f"br label %{target}" if target else "unreachable")

    def _body(self, frame: Frame, body: list[Stmt], then: Rest | str | None, exits: Exits) -> None:
        """Emits the statements and goes on to `then`. Every path ends its basic block."""
        code = frame.code
        for at, stmt in enumerate(body):
            match stmt:
                case Set() if not self._has_choice(stmt):
                    frame.assign(stmt.var, stmt.index, frame.number(stmt.value))
                case Mark():
                    self.on_mark(frame, stmt.flag)
                case Reward():
                    self.on_reward(frame, stmt)
                case Leave():
                    return self._go(frame, exits[stmt.label])
                case Finish():
                    return self._finish(frame, stmt)
                case _ if self._has_choice(stmt):
                    assert not isinstance(then, str)
                    rest = self._rest(stmt, body[at + 1 :], then, exits)
                    return (
                        self._choice(frame, stmt, rest)
                        if isinstance(stmt, Choose)
                        else self._nested(frame, stmt, rest, exits)
                    )
                case _:
                    after = code.fresh()
                    self._nested(frame, stmt, after, exits)
                    code.label(after)
        return self._go(frame, then)

    def _nested(self, frame: Frame, stmt: Stmt, then: Rest | str, exits: Exits) -> None:
        match stmt:
            case If():
                _, otherwise = frame.code.fork(frame.test(stmt.test))
                self._body(frame, stmt.then, then, exits)
                frame.code.label(otherwise)
                self._body(frame, stmt.otherwise, then, exits)
            case Block():
                self._body(frame, stmt.body, then, exits | {stmt.label: then} if stmt.label else exits)
            case Each():
                self._body(frame, [one for body in stmt.bodies for one in body], then, exits)

    def _finish(self, frame: Frame, finish: Finish) -> None:
        code = frame.code
        if finish.outcome is not Outcome.NEXT:
            self.count_path(code, context.DROPS if finish.outcome is Outcome.DROP else context.ENDS)
        record = self.on_finish(frame, finish) or []
        if record:
            self._give_up_if(
                code, code.op("icmp uge", "%out", code.load(code.at("%context", context.LIMIT), "ptr"), "ptr")
            )
        for at, word in enumerate(record):
            code.store(code.at("%out", at), word)
        code.line(f"ret ptr {code.at('%out', len(record))}")

    def count_path(self, code: Function, slot: int, paths: str = "1") -> None:
        counter = code.at("%context", slot)
        code.store(counter, count := code.op("add", code.load(counter), paths))
        self._give_up_if(code, code.op("icmp sgt", count, MOST_SUCCESSORS))

    def _give_up_if(self, code: Function, test: str) -> None:
        _, otherwise = code.fork(test)
        code.line("ret ptr null")
        code.label(otherwise)

    def _choice(self, frame: Frame, choose: Choose, rest: Rest) -> None:
        code, total = frame.code, "0"
        plain = all(weight.high <= 1 for weight in choose.weights)
        weights = code.slot(f"[{len(choose.weights)} x i64]")
        # With the open picks as bits, there is one branch to mispredict and not one for each.
        masks = ["0"] * (1 + (len(choose.weights) - 1) // _PICKS_A_MASK)
        for at, weight in enumerate(choose.weights):
            value, (group, bit) = frame.number(weight), divmod(at, _PICKS_A_MASK)
            code.store(code.at(weights, at), value)
            masks[group] = code.op("or", masks[group], code.select(code.op("icmp ne", value, 0), 1 << bit, 0))
            total = code.op("add", total, value)
        self.before_choice(frame, choose)
        words = frame.words()
        registers = {var: frame.get(var) for var in self.registers.values()}
        with self.calling(frame) as out:
            for group, mask in enumerate(masks):
                with code.each_bit(mask) as lowest:
                    pick = code.op("add", lowest, group * _PICKS_A_MASK)
                    frame.set_words(words)
                    for var, value in (*registers.items(), (choose.pick, pick)):
                        frame.assign(var, ex.ZERO, value)
                    own = "1" if plain else code.load(code.at(weights, pick))
                    self.on_pick(frame, choose, pick, own, total)
                    self.call_into(frame, rest, out)
            self.after_choice(frame, choose)

    @contextmanager
    def calling(self, frame: Frame) -> Iterator[str]:
        """For calling the rest of the step several times. Gives the slot that says where the records end."""
        frame.code.store(out := frame.code.slot("ptr"), "%out", "ptr")
        yield out
        frame.code.line(f"ret ptr {frame.code.load(out, 'ptr')}")

    def call_into(self, frame: Frame, rest: Rest, out: str) -> None:
        end = self._call(frame, rest, frame.code.load(out, "ptr"))
        self._give_up_if(frame.code, frame.code.op("icmp eq", end, "null", "ptr"))
        frame.code.store(out, end, "ptr")
