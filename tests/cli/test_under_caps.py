"""Each limit is refused within caps on memory and time, and a vast game stays within its own."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import write_game

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space")

GAME = """
game("Toy", players={players})

class Player(Seat): ...

class Board(Table):
    n: int = count(upto=3)
    {field}

board = Board()

class Ping(Event): ...

@step
def turn():
    {body}

{rest}
"""
REACTION = "@rule('p')\ndef r{0}(_: Ping):\n    'R.'\n    board.n = (2 * board.n + {0}) % 4\n"
NESTED = "class E{0}(Event): ...\n"
RAISING = "@rule('p')\ndef r{0}(_: E{0}):\n    'R.'\n    announce(E{1}())\n"
TOO_MUCH = {
    "source": ("E401", {"rest": "#" * 128 * 1024}),
    "nesting": ("E402", {"body": "board.n = " + "-" * 101 + "1"}),
    "constants": ("E403", {"body": "board.n = 9 ** 9 ** 9"}),
    "elements": ("E404", {"body": "show([0] * 10 ** 15)"}),
    "operations": ("E405", {"body": "for _ in range(4000):\n        show([roll(range(99))])"}),
    "loops": ("E405", {"body": "for a in range(4000):\n        for b in range(4000):\n            pass"}),
    "bits": ("E406", {"field": "x: list[bool] = [False] * 1024"}),
    "events": (
        "E407",
        {
            "body": "announce(E0())",
            "rest": "".join([*map(NESTED.format, range(17)), *map(RAISING.format, range(16), range(1, 17))]),
        },
    ),
    "reactions": ("E408", {"body": "announce(Ping())", "rest": "".join(map(REACTION.format, range(6)))}),
    "successors": ("1,000,000 ways", {"body": "board.n = sum(roll(range(99)) for _ in range(9)) % 4"}),
    "players": ("16", {"players": 17}),
}


def toy(**parts):
    return write_game(GAME.format(**{"players": 2, "field": "", "body": "pass", "rest": ""} | parts))


# A child's own account of its peak, since the system's includes what its parent held before it began.
MEASURED = """
import os, pathlib, sys
from ruleslawyer import cli
status = cli.run(sys.argv[1:])
pathlib.Path("peak").write_text(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
sys.stdout.flush()
os._exit(status)
"""


def capped(*args, memory=2**30, program=("-m", "ruleslawyer")):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CPU, (120, 120))

    command = [sys.executable, *program, *map(str, args)]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap)
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize("limit", TOO_MUCH)
def test_a_spec_past_a_limit(limit):
    named, parts = TOO_MUCH[limit]
    status, _, err = capped(toy(**parts))
    assert (status, named in err) == (2, True), err


def test_too_many_points_in_a_sweep():
    status, _, err = capped("sweep", "bonfire", "--vary", "red=1..17", "--vary", "blue=1..16")
    assert (status, "256" in err) == (2, True), err


VAST = (
    "explore",
    "connect-four",
    "--set",
    "width=7",
    "--set",
    "height=6",
    "--threads",
    "2",
    "--format",
    "json",
)


def test_a_vast_game_stays_within_the_memory_limit():
    status, out, _ = capped(*VAST, "--memory-limit", "400M", memory=2**35, program=("-c", MEASURED))
    report = json.loads(out)
    assert (status, report["stats"]["complete"]) == (3, False)
    assert "memory limit of 400 MB" in report["unknowns"][0]
    assert int(Path("peak").read_text()) < 400 * 1024


def test_a_vast_game_keeps_what_it_found_when_the_address_space_is_capped():
    status, out, _ = capped(*VAST, memory=700 * 2**20)
    stats = json.loads(out)["stats"]
    assert (status, stats["complete"]) == (3, False)
    assert stats["states"] > 1000
