"""Prints the LLVM assembly of a module of kernels. It runs as a process, so that no other imports Numba."""

import inspect
import re
import sys
from importlib import import_module

import llvmlite.binding
import numba

from ruleslawyer.explore import jit


def assembly(name: str) -> bytes:
    """The entry points of a module of kernels are its own plain functions with a public name."""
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


if __name__ == "__main__":
    sys.stdout.buffer.write(assembly(sys.argv[1]))
