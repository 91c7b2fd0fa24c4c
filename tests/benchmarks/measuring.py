"""Runs whole processes, and takes their time and peak memory."""

import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from threading import Timer


class Failed(Exception):
    pass


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str  # of the last command


def measured(commands, folder, timeout, environment=None):
    """The commands run one after another. Their times add up, and the largest peak counts."""
    seconds = megabytes = 0.0
    for command in commands:
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            start = time.perf_counter()
            child = subprocess.Popen(
                command,
                cwd=folder,
                env=os.environ | (environment or {}),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
            )
            timer = Timer(timeout, child.kill)
            timer.start()
            try:
                _, status, usage = os.wait4(child.pid, 0)
                child.returncode = os.waitstatus_to_exitcode(status)
            finally:
                timer.cancel()
                child.kill()
            seconds += time.perf_counter() - start
            megabytes = max(megabytes, usage.ru_maxrss / (2**20 if os.uname().sysname == "Darwin" else 2**10))
            output.seek(0)
            errors.seek(0)
            printed = output.read()
            if seconds >= timeout:
                raise Failed(f"not done in {timeout:g} s")
            if child.returncode:
                raise Failed(f"exit status {child.returncode}: {(printed + errors.read()).strip()[-300:]}")
    return Run(seconds, megabytes, printed)


def median(run_once, runs, patience):
    """The middle one of several runs, or of fewer once `patience` seconds have gone on them."""
    done = [run_once()]
    while len(done) < runs and sum(run.seconds for run in done) < patience:
        done.append(run_once())
    return sorted(done, key=lambda run: run.seconds)[(len(done) - 1) // 2]
