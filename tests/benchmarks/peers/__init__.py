"""How each peer is built and run, and how its answer is read."""

import json
import os
import re
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

HERE = Path(__file__).resolve().parent
ENVIRONMENT = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}  # huge pages for the tables

# A hash table has 2 to this power slots, by job and number of players.
_TABLE_BITS = {"bonfire": {2: 16, 3: 20, 4: 24}, "ash": {2: 23, 3: 26, 4: 28}}
_GCC = ["gcc", "-w", "-pipe", "-march=native", "-o", "verifier"]
# Rumur reads every variable through a chain of small functions, which must all be inlined.
_INLINE = [
    "-fwhole-program", "-finline-limit=100000", "--param=inline-unit-growth=10000",
    "--param=large-function-growth=10000", "--param=large-stack-frame-growth=100000",
]  # fmt: skip


def is_installed(tool):
    return bool(find_spec("stormpy") if tool == "storm" else shutil.which(tool) and shutil.which("gcc"))


def commands(tool, job, players, threads):
    """To be run in an empty folder: those that build the verifier, and then the verifier."""
    if tool == "storm":
        return [[sys.executable, "-B", str(HERE / "storm_job.py"), job, str(players), str(threads)]]
    bits = _TABLE_BITS[job][players]
    is_small = job == "bonfire" and players < 4  # compiling with care would take longer than it saves
    if tool == "spin":
        defines = ["-DSAFETY", "-DNOREDUCE", "-DNOBOUNDCHECK", "-DNOFAIR"]
        return [
            ["gcc", "-E", "-P", "-x", "c", f"-DN={players}", str(HERE / f"{job}.pml"), "-o", "model.pml"],
            ["spin", "-a", "model.pml"],
            [*_GCC, "-O0" if is_small else "-O2", *defines, "pan.c"],
            ["./verifier", f"-w{bits}", "-m1000", "-b", "-n"],
        ]
    options = [
        f"--threads={threads}", f"--set-capacity={64 << bits}", "--value-type=int32_t",
        "--deadlock-detection=off", "--counterexample-trace=off", "--symmetry-reduction=off",
        "--scalarset-schedules=off",
    ]  # fmt: skip
    linked = ["-lpthread", "-latomic", *(["-mcx16"] if os.uname().machine == "x86_64" else [])]
    return [
        ["gcc", "-E", "-P", "-x", "c", f"-DN={players}", str(HERE / f"{job}.m"), "-o", "model.m"],
        ["rumur", *options, "--output=model.c", "model.m"],
        [*_GCC, "-O2" if is_small else "-O3", "-std=c11", "-DNDEBUG", *_INLINE, "model.c", *linked],
        ["./verifier"],
    ]


def answer(tool, output):
    """The states, and Storm's value or whether the whole search found the assertion to hold."""
    if tool == "storm":
        found = json.loads(output.splitlines()[-1])
        return found["states"], found["value"]
    pattern = r"errors: 0\s+(\S+) states, stored" if tool == "spin" else r"No error found.*?(\d+) states"
    found = re.search(pattern, output, re.DOTALL)
    return int(float(found[1])) if found else 0, bool(found) and "Search not completed" not in output
