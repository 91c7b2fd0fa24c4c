"""Compiles a program into one native function that plays whole games, along one random path each.

    void play(i64 seed, i64 first, i64 last, ptr totals)

plays the games numbered from `first` up to `last`, and adds to `totals`: see `Playout.counters`.
A game's random numbers depend only on the seed and its own number, and totals are exact whole numbers,
so it does not matter who plays which game.
"""

from dataclasses import replace

from ruleslawyer.explore.frames import Frame
from ruleslawyer.explore.layout import Layout
from ruleslawyer.explore.llvm import Function, Module, literal
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr, Var
from ruleslawyer.ir.program import (
    Block,
    Choose,
    Each,
    Finish,
    If,
    Label,
    Leave,
    Outcome,
    Program,
    Reward,
    Set,
    Stmt,
    walk,
)

MOST_STEPS = 100_000  # of one game
TOTAL_WORDS = 3  # a sum of squares of machine words fits
STOPPED, CUT_OFF, STEPS, MEASURES = range(4)  # from MEASURES on: each one's sum, and its sum of squares

_TOTAL = f"i{64 * TOTAL_WORDS}"
_GAMMA = literal(0x9E3779B97F4A7C15)
# SplitMix64 is a hash of a counter. `below` is Lemire's method: it rejects the few draws that would bias it.
_RANDOM = f"""
define internal i64 @mix(i64 %a) alwaysinline nounwind {{
  %a30 = lshr i64 %a, 30
  %b = xor i64 %a, %a30
  %c = mul i64 %b, {literal(0xBF58476D1CE4E5B9)}
  %c27 = lshr i64 %c, 27
  %d = xor i64 %c, %c27
  %e = mul i64 %d, {literal(0x94D049BB133111EB)}
  %e31 = lshr i64 %e, 31
  %f = xor i64 %e, %e31
  ret i64 %f
}}
define internal i64 @below(ptr noalias %counter, i64 %bound) alwaysinline nounwind {{
  br label %draw
draw:
  %old = load i64, ptr %counter
  %new = add i64 %old, {_GAMMA}
  store i64 %new, ptr %counter
  %bits = call i64 @mix(i64 %new)
  %x = zext i64 %bits to i128
  %y = zext i64 %bound to i128
  %product = mul i128 %x, %y
  %rest = trunc i128 %product to i64
  %in_doubt = icmp ult i64 %rest, %bound
  br i1 %in_doubt, label %look, label %done
look:
  %negated = sub i64 0, %bound
  %surplus = urem i64 %negated, %bound
  %is_biased = icmp ult i64 %rest, %surplus
  br i1 %is_biased, label %draw, label %done
done:
  %high = lshr i128 %product, 64
  %result = trunc i128 %high to i64
  ret i64 %result
}}"""


class _Unpacked(Frame):
    """Nothing is ever saved or compared, so each cell can have a word of its own."""

    def __init__(self, code: Function, program: Program) -> None:
        super().__init__(code, Layout(replace(program, fields=())), [], {})
        self._lists = {var: code.slot(f"[{var.size} x i64]") for var in program.fields if var.size > 1}

    def number(self, expr: Expr) -> str:
        if expr.var in self._lists:
            return self.code.load(self.code.at(self._lists[expr.var], self.number(expr.args[0])))
        return super().number(expr)

    def assign(self, var: Var, index: Expr, value: str) -> None:
        if var in self._lists:
            return self.code.store(self.code.at(self._lists[var], self.number(index)), value)
        return super().assign(var, index, value)


class Playout:
    """The program must have been sliced, and raise no flags."""

    def __init__(self, program: Program) -> None:
        self._program, self._module = program, Module()
        self._code = code = Function(
            self._module, "define void @play(i64 %seed, i64 %first, i64 %last, ptr noalias %totals)"
        )
        self._frame = _Unpacked(code, program)
        self._counter, self._steps = code.slot(), code.slot()
        self._so_far = {at: code.slot() for at, one in enumerate(program.measures) if not one.once}
        self.counters = MEASURES + 2 * len(program.measures)

    def assembly(self) -> str:
        code, game = self._code, self._code.slot(start="%first")
        key = code.value("call i64 @mix(i64 %seed)")
        code.jump("game")
        code.label("game")
        _, all_played = code.fork(code.op("icmp slt", number := code.load(game), "%last"))
        code.store(game, code.op("add", number, 1))
        own = code.op("add", key, code.op("mul", number, _GAMMA))
        code.store(self._counter, code.value(f"call i64 @mix(i64 {own})"))
        for slot in (self._steps, *self._so_far.values()):
            code.store(slot, 0)
        self._clear(list(self._program.fields))
        code.jump("step0")
        for at, step in enumerate(self._program.steps):
            self._step(at, step.body)
        for name, counter in (("stopped", STOPPED), ("cut_off", CUT_OFF)):
            code.label(name)
            self._add(counter, "1")
            code.jump("over")
        code.label("over")
        self._add(STEPS, code.load(self._steps))
        for measure, slot in self._so_far.items():
            self._record(measure, code.load(slot))
        code.jump("game")
        code.label(all_played)
        code.line("ret void")
        code.finish()
        return self._module.text() + _RANDOM

    def _clear(self, variables: list[Var]) -> None:
        for var in variables:
            for cell in range(var.size):
                self._frame.assign(var, ex.const(cell), str(var.low))

    def _step(self, index: int, body: list[Stmt]) -> None:
        code = self._code
        code.label(f"step{index}")
        code.store(self._steps, steps := code.op("add", code.load(self._steps), 1))
        code.line(f"br i1 {code.op('icmp sgt', steps, MOST_STEPS)}, label %cut_off, label %body{index}")
        code.label(f"body{index}")
        written = (stmt.var for stmt in walk(body) if isinstance(stmt, Set) and not stmt.var.stored)
        self._clear(list(dict.fromkeys(written)))
        self._body(body, "stopped", {})

    def _body(self, body: list[Stmt], then: str, exits: dict[Label, str]) -> None:
        """Emits the statements and goes on to the label `then`."""
        code, frame = self._code, self._frame
        for stmt in body:
            match stmt:
                case Set():
                    frame.assign(stmt.var, stmt.index, frame.number(stmt.value))
                case Choose():
                    frame.assign(stmt.pick, ex.ZERO, self._pick(stmt.weights))
                case Reward():
                    self._reward(stmt.measure, frame.number(stmt.amount))
                case Leave():
                    return code.jump(exits[stmt.label])
                case Finish():
                    ends = {Outcome.NEXT: f"step{stmt.step}", Outcome.END: "over"}
                    return code.jump(ends.get(stmt.outcome, "stopped"))
                case If():
                    after, (_, otherwise) = code.fresh(), code.fork(frame.test(stmt.test))
                    self._body(stmt.then, after, exits)
                    code.label(otherwise)
                    self._body(stmt.otherwise, after, exits)
                    code.label(after)
                case Block():
                    after = code.fresh()
                    self._body(stmt.body, after, exits | {stmt.label: after} if stmt.label else exits)
                    code.label(after)
                case Each():
                    self._body([one for part in stmt.bodies for one in part], after := code.fresh(), exits)
                    code.label(after)
        return code.jump(then)

    def _pick(self, weights: tuple[Expr, ...]) -> str:
        """Counts the running totals that a random number has passed, which takes no branch."""
        code, running = self._code, ["0"]
        for weight in weights:
            running.append(code.op("add", running[-1], self._frame.number(weight)))
        drawn = code.value(f"call i64 @below(ptr {self._counter}, i64 {running[-1]})")
        if all(weight == ex.ONE for weight in weights):
            return drawn
        pick = "0"
        for total in running[1:-1]:
            pick = code.op("add", pick, code.select(code.op("icmp ule", total, drawn), 1, 0))
        return pick

    def _reward(self, measure: int, amount: str) -> None:
        if slot := self._so_far.get(measure):
            self._code.store(slot, self._code.op("add", self._code.load(slot), amount))
        else:
            self._record(measure, amount)

    def _record(self, measure: int, amount: str) -> None:
        """Takes what one game comes to."""
        code = self._code
        wide = code.value(f"sext i64 {amount} to i128")
        self._add(MEASURES + 2 * measure, amount)
        self._add(MEASURES + 2 * measure + 1, code.op("mul", wide, wide, "i128"), "i128")

    def _add(self, counter: int, amount: str, kind: str = "i64") -> None:
        code = self._code
        place = code.at("%totals", counter * TOTAL_WORDS)
        old = code.value(f"load {_TOTAL}, ptr {place}, align 8")
        new = code.op("add", old, code.value(f"sext {kind} {amount} to {_TOTAL}"), _TOTAL)
        code.line(f"store {_TOTAL} {new}, ptr {place}, align 8")
