"""Compiled code as Python sees it: a game's step, and the threads that run it."""

import ctypes
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

import numpy as np

from ruleslawyer.budget import Budget
from ruleslawyer.errors import BadInput
from ruleslawyer.explore import context, jit
from ruleslawyer.explore.codegen import Compiler
from ruleslawyer.explore.layout import Words
from ruleslawyer.explore.variants import Tracing
from ruleslawyer.ir.program import MOST_SUCCESSORS

_SMALL_ASSEMBLY = 150_000
_PATHS_A_LETTER = 30
_FULL = 2
_WORD = ctypes.c_int64

C = TypeVar("C", bound=Compiler)
T = TypeVar("T")


def address(array: np.ndarray) -> int:
    return int(array.ctypes.data)


def aligned_zeros(rows: int, words: int) -> Words:
    """Starts on a cache line, and if it is large, on a huge page: a probe then misses only the cache."""
    unit = 1 << 18 if rows * words >= 1 << 18 else 8
    memory = np.zeros(rows * words + unit, np.int64)
    return memory[-address(memory) // 8 % unit :][: rows * words].reshape(rows, words)


class TooManyPaths(BadInput):
    """One step can go more ways than the limit."""


def too_many_paths() -> BadInput:
    return TooManyPaths(
        f"one step can go more than {MOST_SUCCESSORS:,} ways from one position. Split it into several."
    )


class NativeStep(Generic[C]):
    """Fully optimising a large step takes seconds, so that waits until the search has shown it to pay."""

    def __init__(self, compiler: C, budget: Budget) -> None:
        self.compiler: C = compiler
        self.layout, self.program = compiler.layout, compiler.program
        self._assembly, self._budget = compiler.assembly(), budget
        self._libraries: list[jit.Library] = []
        self._shared, self._out = self.new_context(), self.new_scratch(1024)
        self._shared_at = address(self._shared)
        if isinstance(compiler, Tracing):
            self._load(0)  # it mostly runs only a few times
        else:
            is_cheap = len(self._assembly) < _SMALL_ASSEMBLY or jit.stored(f"{_FULL} {self._assembly}")
            self._load(_FULL if is_cheap else 1)

    def _load(self, effort: int) -> None:
        def compile_it() -> bytes:
            return self._budget.wait_for(
                "Compiling the rules", lambda: jit.object_code(jit.parse(self._assembly), effort)
            )

        self._effort = effort
        self._libraries.append(library := jit.Library(jit.cached(f"{effort} {self._assembly}", compile_it)))
        self.address = library.address("step")
        self._step = ctypes.CFUNCTYPE(_WORD, _WORD, _WORD, _WORD, _WORD)(self.address)
        self._reduce = ctypes.CFUNCTYPE(None, _WORD, _WORD)(library.address("reduce"))

    def keep_up_with(self, paths: int) -> None:
        """May change `address`, but never what the step does."""
        if self._effort < _FULL and paths > _PATHS_A_LETTER * len(self._assembly):
            self._load(_FULL)

    def new_context(self, rows: int = 1) -> Words:
        # Rows are whole cache lines apart, since each thread writes to its own.
        shared = np.zeros((rows, (context.SLOTS + self.compiler.slots) // 8 * 8 + 24), np.int64)
        shared[:, context.WANTED] = context.FREE | context.TURNS
        shared[:, context.WIDTH] = 1
        return shared

    def new_scratch(self, records: int = MOST_SUCCESSORS) -> Words:
        """Room for the records from one state. Pages that are never touched cost nothing."""
        return np.empty((records, self.compiler.record_words), np.int64)

    def records(self, state: Words) -> Words:
        state, shared = np.ascontiguousarray(state), self._shared[0]
        while True:
            out = address(self._out)
            shared[context.LIMIT] = out + self._out.nbytes
            shared[context.ENDS] = shared[context.DROPS] = 0
            if end := self._step(address(state), 0, out, self._shared_at):
                return self._out[: (end - out) // self._out.strides[0]].copy()
            if len(self._out) == MOST_SUCCESSORS:
                raise too_many_paths()
            self._out = self.new_scratch(min(MOST_SUCCESSORS, 32 * len(self._out)))

    def all_records(self, states: Words) -> tuple[Words, Words]:
        """Those of many states, and for each, the index of the state that it is from."""
        states, out, shared = np.ascontiguousarray(states), self.new_scratch(), self._shared[0]
        start, size = address(states), 8 * self.layout.words
        ends = [address(out)]
        shared[context.LIMIT], counts = ends[0] + out.nbytes, memoryview(shared)
        for state in range(start, start + size * len(states), size):
            counts[context.ENDS] = counts[context.DROPS] = 0
            if not (end := self._step(state, 0, ends[-1], self._shared_at)):
                raise OverflowError
            ends.append(end)
        lengths = np.diff(ends) // out.strides[0]
        return out[: lengths.sum()], np.repeat(np.arange(len(states)), lengths)

    def reduce(self, states: Words, anchors: Words) -> None:
        start, stride = address(states), states.strides[0]
        for at, anchor in enumerate(anchors.tolist()):
            self._reduce(start + at * stride, anchor)


class Crew:
    """Threads that run the same native call at once. The calls release Python's lock."""

    def __init__(self, threads: int) -> None:
        self.size = threads
        self._pool = ThreadPoolExecutor(max(1, threads - 1))

    def run(self, work: Callable[[int], T], members: int | None = None) -> list[T]:
        others = [
            self._pool.submit(work, member) for member in range(1, min(self.size, members or self.size))
        ]
        try:
            first = work(0)
        finally:
            # Even on Ctrl-C, nobody may be left writing to memory that is about to be freed.
            results = [other.result() for other in others]
        return [first, *results]

    def close(self) -> None:
        self._pool.shutdown()
