"""Turns LLVM assembly into callable machine code, and keeps that code on disk. Results are never kept."""

import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm
import platformdirs

_OWN_SOURCE = sha256(Path(__file__).read_bytes()).hexdigest()


@cache
def _host() -> tuple[str, str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def _machine(effort: int) -> Any:
    triple, cpu, features = _host()
    return llvm.Target.from_triple(triple).create_target_machine(cpu, features, opt=effort, jit=True)


def _entry(identity: str) -> tuple[Path, bytes]:
    folder = Path(os.environ.get("RULESLAWYER_CACHE") or platformdirs.user_cache_dir("ruleslawyer"))
    key = sha256(repr((_host(), llvmlite.__version__, _OWN_SOURCE)).encode() + identity.encode())
    return folder / key.hexdigest(), key.digest()


def stored(identity: str) -> bytes | None:
    path, key = _entry(identity)
    with suppress(OSError):
        whole = path.read_bytes()
        if whole[:32] == sha256(key + whole[32:]).digest():
            return whole[32:]
    return None


def cached(identity: str, make: Callable[[], bytes]) -> bytes:
    """`identity` must hold everything that `make` depends on, other than the machine and LLVM."""
    if found := stored(identity):
        return found
    made, (path, key) = make(), _entry(identity)
    # A cache that cannot be written only costs time.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            whole = Path(scratch) / "code"
            whole.write_bytes(sha256(key + made).digest() + made)
            whole.replace(path)
    return made


def optimise(module: Any, effort: int) -> None:
    """An effort of 1 leaves the work to the code generator: a fifth of the time, for most of the gain."""
    machine = _machine(effort)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=effort if effort > 1 else 0)
    tuning.loop_vectorization = tuning.slp_vectorization = False
    tuning.loop_unrolling = effort == 3  # for the kernels' loops over words; a step's loops are too large
    builder = llvm.create_pass_builder(machine, tuning)
    passes = builder.getModulePassManager()
    if effort <= 1:
        # With every local in memory, the code would be slower to make as well as to run.
        passes.add_sroa_pass()
    passes.run(module, builder)


def object_code(module: Any, effort: int) -> bytes:
    optimise(module, effort)
    return bytes(_machine(effort).emit_object(module))


def parse(assembly: str, beside: Any = None) -> Any:
    """Only modules that were parsed beside each other can be linked."""
    return llvm.parse_assembly(assembly, beside._context if beside is not None else llvm.create_context())


class Library:
    """Loaded machine code. Its addresses are good for as long as this object lives."""

    def __init__(self, code: bytes) -> None:
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine(0))
        self._code = code  # LLVM reads the buffer in place
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()

    def address(self, name: str) -> int:
        return int(self._engine.get_function_address(name))
