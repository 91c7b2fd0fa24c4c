"""A compiled step that lists who picked what on each path, and the searches that run on one."""

from collections.abc import Callable

import numpy as np

from ruleslawyer.budget import Budget
from ruleslawyer.explore import context
from ruleslawyer.explore import reaching_words as at
from ruleslawyer.explore.codegen import Compiler
from ruleslawyer.explore.frames import Frame
from ruleslawyer.explore.kernel_library import Kernels
from ruleslawyer.explore.layout import Layout, Words, column
from ruleslawyer.explore.native import NativeStep, address, too_many_paths
from ruleslawyer.explore.symmetry import Reduction
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Var
from ruleslawyer.ir.program import MOST_SUCCESSORS, Choose, Finish, Outcome, Picker, Program, Reward
from ruleslawyer.ir.slicing import sliced

# A program tells the step about a path by rewards with these numbers. Seat k's pick has PICKED + k.
# KEPT tells nothing, and only saves what it reads from being sliced away.
WON, DECIDING, KEPT, PICKED = range(4)
# The columns of a record after the state. Paths that part only after the players decide share a MOMENT.
ENDING, MOMENT, MOMENTS, PART, WHOLE, PICKS = range(6)


class Listing(Compiler):
    """Every path has a record. Unless `in_full`, it stops after the ENDING."""

    def __init__(self, program: Program, *, in_full: bool) -> None:
        cut = sliced(program, lambda _: False)
        super().__init__(cut, Reduction.of(cut))
        self._in_full = in_full
        if in_full:
            starts = {"moment": 0, "moments": 0, "part": 1, "whole": 1}
            starts |= {f"pick{seat}": 0 for seat in range(program.players)}
            self.registers |= {name: Var(name, start, start) for name, start in starts.items()}

    @property
    def slots(self) -> int:
        return 1

    @property
    def record_words(self) -> int:
        return self.layout.words + len(self.registers)

    def _set(self, frame: Frame, name: str, value: str) -> None:
        frame.assign(self.registers[name], ex.ZERO, value)

    def on_reward(self, frame: Frame, reward: Reward) -> None:
        code = frame.code
        if reward.measure == WON:
            self._set(frame, "payload", frame.number(reward.amount))
        elif reward.measure == DECIDING:
            counter = code.at("%context", context.SLOTS)
            code.store(counter, moment := code.op("add", code.load(counter), 1))
            self._set(frame, "moment", moment)
            self._set(frame, "moments", code.op("add", frame.get(self.registers["moments"]), 1))
        elif reward.measure >= PICKED:
            self._set(frame, f"pick{reward.measure - PICKED}", frame.number(reward.amount))

    def on_pick(self, frame: Frame, choose: Choose, pick: str, weight: str, total: str) -> None:
        if self._in_full and choose.picker is Picker.CHANCE:
            code, whole = frame.code, frame.get(self.registers["whole"])
            self._set(frame, "part", code.op("mul", frame.get(self.registers["part"]), weight))
            # A denominator that no longer fits becomes 0, and stays so.
            fits = code.op("icmp ule", whole, code.op("udiv", 2**62, total))
            self._set(frame, "whole", code.select(fits, code.op("mul", whole, total), 0))

    def on_finish(self, frame: Frame, finish: Finish) -> list[str] | None:
        won, *others = map(frame.get, self.registers.values())
        if finish.outcome is Outcome.NEXT:
            return [*self.reduced(frame, finish.step), "0", *others]
        ending = str(at.HOLE)
        if finish.outcome is Outcome.END:
            ending = frame.code.select(frame.code.op("icmp ne", won, 0), at.WIN, at.LOSS)
        return [*["0"] * self.layout.words, ending, *others]


class Marks:
    """A table from states to words, which grows."""

    def __init__(self, words: int, budget: Budget) -> None:
        self._budget, self._job = budget, np.zeros(at.JOB_WORDS, np.int64)
        self._kernels = Kernels("reaching", words, budget)
        self._slots = np.zeros((0, words + 1), np.int64)
        self._make_room(1024)

    def __len__(self) -> int:
        return int(self._job[at.COUNT])

    def _make_room(self, more: int) -> None:
        old = self._slots
        if (needed := 2 * (len(self) + more)) > len(old):
            bits = needed.bit_length()
            self._budget.reserve(8 * old.shape[1] << bits)
            self._slots = np.zeros((1 << bits, old.shape[1]), np.int64)
            self._job[[at.BASE, at.BITS, at.COUNT]] = address(self._slots), bits, 0
            self._kernels.move_in(address(self._job), address(old), len(old))


class Numbering(Marks):
    def numbers(self, states: Words) -> Words:
        """From 1, in the order first seen."""
        states, out = np.ascontiguousarray(states), np.empty(len(states), np.int64)
        self._make_room(len(states))
        self._kernels.number(address(self._job), address(states), len(states), address(out))
        return out


class Reach(Marks):
    """Whether some play from a state wins, and failing that, whether some play meets a hole.

    Once it `loops`, only the answer for the first state asked about can be trusted.
    """

    def __init__(self, step: NativeStep[Listing], budget: Budget, on_work: Callable[[int], None]) -> None:
        super().__init__(step.layout.words, budget)
        self.step, self._on_work = step, on_work
        self._context, self._stack = step.new_context(), step.new_scratch(1 << 16)
        self._job[[at.CONTEXT, at.RECORD_WORDS]] = address(self._context), step.compiler.record_words

    @property
    def loops(self) -> bool:
        return bool(self._job[at.LOOPS])

    def marks(self, states: Words) -> Words:
        job, out = self._job, np.empty(len(states), np.int64)
        job[at.DONE] = 0
        while job[at.DONE] < len(states):
            before, bottom = int(job[at.PATHS]), address(self._stack)
            self.step.keep_up_with(before)
            job[at.STEP], job[at.STACK] = self.step.address, bottom
            job[at.STACK_END] = bottom + self._stack.nbytes
            why = self._kernels.reach(address(job), address(states), len(states), address(out))
            self._on_work(int(job[at.PATHS]) - before)
            if why == at.NEEDS_SLOTS:
                self._make_room(len(self) // 2)
            elif why == at.NEEDS_STACK:
                if self._context[0, context.ENDS] > MOST_SUCCESSORS:
                    raise too_many_paths()
                self._budget.reserve(4 * self._stack.nbytes)
                self._stack = self.step.new_scratch(4 * len(self._stack))
        return out


def carried_over(states: Words, source: Layout, target: NativeStep[Listing]) -> Words:
    """The same positions as another step keeps them. Its program has the same steps, and may have more."""
    result = np.zeros((len(states), target.layout.words), np.int64)
    result[:, 0] = column(states, source.step)
    for var, spots in target.layout.spots.items():
        for old, new in zip(source.spots.get(var, ()), spots, strict=False):
            result[:, new.word] |= column(states, old) << new.shift
    target.reduce(result, np.zeros(len(states), np.int64))
    return result
