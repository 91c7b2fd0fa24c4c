"""The three kinds of compiled step: for searching, for weighing, and for tracing each path."""

from functools import cached_property

from ruleslawyer.explore import context
from ruleslawyer.explore.codegen import Compiler
from ruleslawyer.explore.frames import Frame
from ruleslawyer.explore.symmetry import Reduction
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Var
from ruleslawyer.ir.program import Choose, Finish, Flag, If, Outcome, Reward, Stmt, children, walk
from ruleslawyer.ir.slicing import Slice


class Searching(Compiler):
    """The payload is the state's number. Each flag keeps the last state that raised it."""

    @property
    def slots(self) -> int:
        return len(self.flags) + (1 << len(self.program.blamed))

    def flag_at(self, slot: int) -> Flag:
        return list(self.flags)[slot] if slot < len(self.flags) else self.program.trap(slot - len(self.flags))

    def source(self, frame: Frame) -> str:
        """The number of a state that takes this path."""
        return frame.get(self.registers["payload"])

    def on_mark(self, frame: Frame, flag: Flag) -> None:
        frame.code.store(frame.code.at("%context", context.SLOTS + self.flags[flag]), self.source(frame))

    @cached_property
    def _main_joins(self) -> list[Stmt]:
        """In each step, the statement with the most choices inside it."""
        sizes = (
            {stmt: sum(isinstance(one, Choose) for one in walk([stmt])) for stmt in step.body}
            for step in self.program.steps
        )
        return [max(size, key=size.__getitem__) for size in sizes if max(size.values()) > 1]

    def on_entry(self, frame: Frame) -> None:
        self._forget_join(frame)

    def _forget_join(self, frame: Frame) -> None:
        frame.code.store(frame.code.at("%context", context.LAST_JOIN), 0)

    def arriving(self, frame: Frame) -> list[str]:
        return frame.words()

    def on_join(self, frame: Frame, after: Stmt, live: list[Var]) -> None:
        """Picks often make no difference, as with one wrong guess after another. Then the rest is skipped."""
        if after not in self._main_joins or self.layout.words + len(live) >= context.JOIN_WORDS:
            return
        code, unlike = frame.code, "0"
        for at, value in enumerate([*self.arriving(frame), *map(frame.get, live)]):
            last = code.at("%context", context.LAST_JOIN + at)
            unlike = code.op("or", unlike, code.op("xor", code.load(last), value))
            code.store(last, value)
        _, is_new = code.fork(code.op("icmp eq", unlike, 0))
        self.count_path(code, context.DROPS)
        code.line("ret ptr %out")
        code.label(is_new)

    def before_choice(self, frame: Frame, choose: Choose) -> None:
        if choose.blame and self.program.blamed:
            self._forget_join(
                frame
            )  # a line that escaped an earlier decision must be seen again for this one
            self.start_blame(frame)

    def start_blame(self, frame: Frame) -> None:
        frame.code.store(frame.code.at("%context", context.BLAME), 0)

    def on_finish(self, frame: Frame, finish: Finish) -> list[str] | None:
        if self.program.blamed and finish.outcome is not Outcome.DROP:
            self.add_blame(frame, frame.number(finish.blame))
        return super().on_finish(frame, finish)

    def add_blame(self, frame: Frame, blame: str) -> None:
        code, shared = frame.code, frame.code.at("%context", context.BLAME)
        more = code.select(code.op("icmp eq", blame, 0), -1, blame)
        code.store(shared, code.op("or", code.load(shared), more))

    def after_choice(self, frame: Frame, choose: Choose) -> None:
        if choose.blame and self.program.blamed:
            blame = frame.code.load(frame.code.at("%context", context.BLAME))
            self.raise_trap(frame, blame, self.source(frame))

    def raise_trap(self, frame: Frame, blame: str, source: str) -> None:
        code = frame.code
        with code.when(code.op("icmp sgt", blame, 0)):
            code.store(code.at("%context", code.op("add", blame, context.SLOTS + len(self.flags))), source)


class Weighing(Compiler):
    """The payload is the chance of being here. Sums: each measure, then the chance that play stops."""

    @property
    def slots(self) -> int:
        return len(self.program.measures) + 1

    def chance(self, frame: Frame) -> str:
        return frame.code.value(f"bitcast i64 {frame.get(self.registers['payload'])} to double")

    def mass(self, frame: Frame) -> str:
        """The chance of this path, over all the states that take it."""
        return self.chance(frame)

    def _add(self, frame: Frame, slot: int, amount: str) -> None:
        code = frame.code
        with code.when(code.op("icmp ne", amount, 0)):
            gain = code.op("fmul", self.mass(frame), code.value(f"sitofp i64 {amount} to double"), "double")
            code.add_to(code.at("%context", context.SLOTS + slot), gain)

    def on_mark(self, frame: Frame, flag: Flag) -> None:
        frame.code.store(frame.code.at("%context", context.MARKED), 1)

    def on_reward(self, frame: Frame, reward: Reward) -> None:
        self._add(frame, reward.measure, frame.number(reward.amount))

    def on_pick(self, frame: Frame, choose: Choose, pick: str, weight: str, total: str) -> None:
        code = frame.code
        part, whole = (code.value(f"sitofp i64 {value} to double") for value in (weight, total))
        chance = code.op("fmul", code.op("fdiv", self.chance(frame), whole, "double"), part, "double")
        frame.assign(self.registers["payload"], ex.ZERO, code.value(f"bitcast double {chance} to i64"))

    def on_finish(self, frame: Frame, finish: Finish) -> list[str] | None:
        if finish.outcome is Outcome.STOP:
            self._add(frame, len(self.program.measures), "1")
        return super().on_finish(frame, finish)


class Tracing(Compiler):
    """Every path has a record: the state, the outcome and blame, each register, then the picks."""

    carried = ("payload", "picks", "first_decision", "part", "whole")

    def __init__(self, cut: Slice, reduction: Reduction) -> None:
        super().__init__(cut, reduction)
        self._slots = max(_most_picks(step.body) for step in self.program.steps)
        self.registers |= {name: Var(name, 1, 1) for name in ("part", "whole")}
        self.registers["first_decision"] = Var("first_decision", -1, -1)
        names = [f"flags{at}" for at in range(len(self.flags) // 63 + 1)]
        names += (f"reward{at}" for at in range(len(self.program.measures)))
        self.registers |= {name: Var(name, 0, 0) for name in names}
        listed = ["outcome", "blame", *self.registers, "first_pick"]
        self.columns = {name: self.layout.words + at for at, name in enumerate(listed)}

    @property
    def slots(self) -> int:
        return self._slots

    @property
    def record_words(self) -> int:
        return self.columns["first_pick"] + self.slots

    def _update(self, frame: Frame, name: str, operation: str, value: str | int) -> None:
        var = self.registers[name]
        frame.assign(var, ex.ZERO, frame.code.op(operation, frame.get(var), value))

    def on_mark(self, frame: Frame, flag: Flag) -> None:
        word, bit = divmod(self.flags[flag], 63)
        self._update(frame, f"flags{word}", "or", 1 << bit)

    def on_reward(self, frame: Frame, reward: Reward) -> None:
        self._update(frame, f"reward{reward.measure}", "add", frame.number(reward.amount))

    def on_pick(self, frame: Frame, choose: Choose, pick: str, weight: str, total: str) -> None:
        code, made = frame.code, frame.get(self.registers["picks"])
        code.store(code.at("%context", code.op("add", made, context.SLOTS)), pick)
        if choose.blame:
            frame.assign(self.registers["first_decision"], ex.ZERO, made)
        self._update(frame, "picks", "add", 1)
        self._update(frame, "part", "mul", weight)
        # A denominator that no longer fits becomes 0, and stays so.
        whole = frame.get(self.registers["whole"])
        fits = code.op("icmp ule", whole, code.op("udiv", 2**62, total))
        frame.assign(self.registers["whole"], ex.ZERO, code.select(fits, code.op("mul", whole, total), 0))

    def on_finish(self, frame: Frame, finish: Finish) -> list[str] | None:
        code = frame.code
        state = self.reduced(frame, finish.step)
        picks = (code.load(code.at("%context", context.SLOTS + at)) for at in range(self.slots))
        return [
            *state,
            str(int(finish.outcome)),
            frame.number(finish.blame),
            *map(frame.get, self.registers.values()),
            *picks,
        ]


def _most_picks(body: list[Stmt]) -> int:
    return sum(
        isinstance(stmt, Choose)
        + (max if isinstance(stmt, If) else sum)([0, *map(_most_picks, children(stmt))])
        for stmt in body
    )
