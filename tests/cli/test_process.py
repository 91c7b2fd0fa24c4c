"""What only a process of its own can show."""

import os
import signal
import subprocess
import sys

import pytest

from helpers import write_game

VERIFY = [sys.executable, "-m", "ruleslawyer"]
PATIENCE = 300  # only so that a hang cannot stall the suite

# A hole on the first turn, and then more positions than any machine can visit.
VAST = """
    game("Vast", players=1)

    class Player(Seat):
        total: int = count(upto=10**15)

    @step
    def turn():
        mover().total += roll((-1, 1, 1000, 1000000))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGINT to send")
@pytest.mark.parametrize("engine", ["auto", "interpreter"])
def test_ctrl_c_stops_a_search_and_keeps_its_findings(engine):
    with subprocess.Popen(
        [*VERIFY, write_game(VAST), "--engine", engine, "--time-limit", str(PATIENCE)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A shell starts background jobs with SIGINT ignored, and children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            first_line = process.stdout.readline()
            process.send_signal(signal.SIGINT)
            _, err = process.communicate(timeout=PATIENCE)
        finally:
            process.kill()
    assert first_line.startswith("gap ")
    assert (process.returncode, err.splitlines()[-1]) == (130, "Stopped.")
    assert "Traceback" not in err


@pytest.mark.parametrize("args", [["--help"], ["odds", "--help"], ["--version"], ["list"]], ids=" ".join)
def test_small_jobs_import_no_engine(args):
    command = [sys.executable, "-X", "importtime", *VERIFY[1:], *args]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"numpy", "numba", "llvmlite", "z3", "networkx"}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows reports a closed pipe in another way")
def test_a_closed_pipe_gives_no_traceback(nim):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as closed:
        done = subprocess.run(
            [*VERIFY, nim, "--engine", "interpreter"], stdout=closed, stderr=subprocess.PIPE
        )
    assert done.returncode == 141
    assert b"Error" not in done.stderr


def test_a_terminal_that_lacks_a_character(nim):
    nim.write_text(nim.read_text(encoding="utf-8").replace("Little", "小"), encoding="utf-8")
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*VERIFY, nim, "--engine", "interpreter"], capture_output=True, env=environment)
    assert done.returncode == 0
    assert rb"\u5c0f Nim" in done.stdout
