"""The kernels as Python sees them: compiled once for every size of state, and then for the one at hand."""

import ctypes
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock, Thread

from ruleslawyer.budget import Budget
from ruleslawyer.errors import EngineFault
from ruleslawyer.explore import jit

_HERE = Path(__file__).parent
_SHARED = ("probing", "intrinsics", "shapes", "context", "kernel_builder")
# Each module of kernels, with the others whose code or constants it uses.
_USES = {
    "kernels": ("sifting",),
    "grouping_kernels": (),
    "reaching": ("reaching_words",),
    "solving": ("branching", "settling", "valuing", "nodes"),
}
_BUILDING = {name: Lock() for name in _USES}


@cache
def _source(name: str) -> str:
    return "".join((_HERE / f"{one}.py").read_text("utf-8") for one in (name, *_USES[name], *_SHARED))


def _built(name: str) -> bytes:
    import subprocess

    # Without -P, a spec in the current folder that is named like a library would be run.
    command = [sys.executable, "-P", "-m", "ruleslawyer.explore.kernel_builder", name]
    folders = filter(None, [str(_HERE.parent.parent), os.environ.get("PYTHONPATH")])
    # The code is optimised once the size of a state is known, so Numba need not.
    own = {"PYTHONPATH": os.pathsep.join(folders), "NUMBA_OPT": "0", "NUMBA_DISABLE_JIT": "0"}
    done = subprocess.run(command, env=os.environ | own, capture_output=True, stdin=subprocess.DEVNULL)
    if done.returncode:
        raise EngineFault(f"the kernels did not compile: {done.stderr.decode(errors='replace')[-500:]}")
    return done.stdout


@cache
def _assembly(name: str) -> bytes:
    with _BUILDING[name]:
        return jit.cached(_source(name), lambda: _built(name))


def compile_ahead(name: str) -> None:
    """On a first run, gets kernels that will be needed later compiled on another core."""

    def work() -> None:
        with suppress(EngineFault):  # whoever needs them will meet it again
            _assembly(name)

    Thread(target=work, daemon=True).start()


def _for_size(name: str, words: int) -> bytes:
    module = jit.parse(_assembly(name).decode())
    module.link_in(jit.parse(f"define i64 @state_words() alwaysinline {{ ret i64 {words} }}", beside=module))
    jit.optimise(module, 2)  # it takes a second round to see that nothing can raise an exception
    code = jit.object_code(module, 3)
    outside = [
        one.name for one in module.functions if one.is_declaration and not one.name.startswith("llvm.")
    ]
    if outside:
        raise EngineFault(f"the kernels need Numba's runtime: {outside}")
    return code


class Kernels:
    """The functions of one module of kernels, which take and give machine words."""

    def __init__(self, name: str, words: int, budget: Budget) -> None:
        def compile_them() -> bytes:
            return budget.wait_for("Compiling the search (only this once)", lambda: _for_size(name, words))

        with budget.unlimited():
            self._library = jit.Library(jit.cached(f"{words} {_source(name)}", compile_them))

    def __getattr__(self, name: str) -> Callable[..., int]:
        if not (entry := self._library.address(name)):
            raise AttributeError(name)

        def call(*words: int) -> int:
            return int(ctypes.CFUNCTYPE(*[ctypes.c_int64] * (1 + len(words)))(entry)(*words))

        setattr(self, name, call)
        return call
