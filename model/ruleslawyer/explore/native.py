"""Compiled code as Python sees it: the kernels for one size of state, and a game's step."""

import ctypes
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Generic, TypeVar

import llvmlite.binding
import numpy as np

from ruleslawyer.budget import Budget
from ruleslawyer.errors import BadInput, EngineFault
from ruleslawyer.explore import context, jit
from ruleslawyer.explore.codegen import Compiler
from ruleslawyer.explore.layout import Words
from ruleslawyer.explore.variants import Tracing
from ruleslawyer.ir.program import MOST_SUCCESSORS

_SMALL_ASSEMBLY = 150_000
_PATHS_A_LETTER = 3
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


def too_many_paths() -> BadInput:
    return BadInput(
        f"one step can go more than {MOST_SUCCESSORS:,} ways from one position. Split it into several."
    )


def _kernel_assembly(name: str) -> bytes:
    """The entry points of a module of kernels are its own plain functions with a public name."""
    import inspect

    import numba

    kernels = import_module(f"ruleslawyer.explore.{name}")
    # Numba insists on linking what it compiles, though we take only the assembly.
    llvmlite.binding.add_symbol("state_words", 1)
    module = jit.parse("")
    entries = {}
    for entry, function in inspect.getmembers(kernels, inspect.isfunction):
        if entry.startswith("_") or function.__module__ != kernels.__name__:
            continue
        signature = numba.int64(*[numba.int64] * function.__code__.co_argcount)
        compiled = numba.cfunc(signature, error_model="numpy")(function)
        entries[compiled.native_name] = entry
        module.link_in(jit.parse(compiled.inspect_llvm(), beside=module))
    for symbol in (*module.functions, *module.global_variables):
        if symbol.name in entries:
            symbol.name = entries[symbol.name]
        elif not symbol.is_declaration:
            symbol.linkage = "internal"
    # Numba has ruled out unrolling the loops over words, whose length it did not know.
    return re.sub(r", !llvm\.loop !\d+", "", str(module)).encode()


class Kernels:
    """The functions of one module of kernels, which take and give machine words.

    `modules` are that module, then any others of this package whose code or constants it uses.
    """

    def __init__(self, words: int, budget: Budget, modules: Sequence[str] = ("kernels", "sifting")) -> None:
        here = Path(__file__).parent
        source = "".join(
            (here / f"{name}.py").read_text("utf-8")
            for name in (*modules, "probing", "intrinsics", "shapes", "context", "native")
        )

        def for_this_size() -> bytes:
            module = jit.parse(jit.cached(source, partial(_kernel_assembly, modules[0])).decode())
            module.link_in(
                jit.parse(f"define i64 @state_words() alwaysinline {{ ret i64 {words} }}", beside=module)
            )
            code = jit.object_code(module, 3)
            outside = [
                one.name
                for one in module.functions
                if one.is_declaration and not one.name.startswith("llvm.")
            ]
            if outside:
                raise EngineFault(f"the kernels need Numba's runtime: {outside}")
            return code

        doing = "Compiling the search (only this once)"
        with budget.unlimited():
            self._library = jit.Library(
                jit.cached(f"{words} {source}", lambda: budget.wait_for(doing, for_this_size))
            )

    def __getattr__(self, name: str) -> Callable[..., int]:
        if not (entry := self._library.address(name)):
            raise AttributeError(name)

        def call(*words: int) -> int:
            return int(ctypes.CFUNCTYPE(_WORD, *[_WORD] * len(words))(entry)(*words))

        setattr(self, name, call)
        return call


class NativeStep(Generic[C]):
    """Optimising a large step takes seconds, so that waits until the search has shown it to be worth it."""

    def __init__(self, compiler: C, budget: Budget, *, is_worth_it: bool = False) -> None:
        self.compiler: C = compiler
        self.layout, self.program = compiler.layout, compiler.program
        self._assembly, self._budget = compiler.assembly(), budget
        self._libraries: list[jit.Library] = []
        self._shared, self._out = self.new_context(), self.new_scratch(1024)
        self.is_small = len(self._assembly) < _SMALL_ASSEMBLY
        is_cheap = self.is_small and not isinstance(compiler, Tracing)
        self._load(optimised=is_worth_it or is_cheap or jit.stored(f"True {self._assembly}") is not None)

    def _load(self, *, optimised: bool) -> None:
        def compile_it() -> bytes:
            effort = 2 if optimised else 0
            return self._budget.wait_for(
                "Compiling the rules", lambda: jit.object_code(jit.parse(self._assembly), effort)
            )

        self._is_optimised = optimised
        self._libraries.append(
            library := jit.Library(jit.cached(f"{optimised} {self._assembly}", compile_it))
        )
        self.address = library.address("step")
        self._step = ctypes.CFUNCTYPE(_WORD, _WORD, _WORD, _WORD, _WORD)(self.address)
        self._reduce = ctypes.CFUNCTYPE(None, _WORD, _WORD)(library.address("reduce"))

    def keep_up_with(self, paths: int) -> None:
        """May change `address`, but never what the step does."""
        if not self._is_optimised and paths > _PATHS_A_LETTER * len(self._assembly):
            self._load(optimised=True)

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
            shared[context.LIMIT] = address(self._out) + self._out.nbytes
            shared[context.ENDS] = shared[context.DROPS] = 0
            if end := self._step(address(state), 0, address(self._out), address(shared)):
                return self._out[: (end - address(self._out)) // self._out.strides[0]].copy()
            if len(self._out) == MOST_SUCCESSORS:
                raise too_many_paths()
            self._out = self.new_scratch(min(MOST_SUCCESSORS, 32 * len(self._out)))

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
