"""`--watch` answers again after each save, whatever state the spec is in."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import write_game
from ruleslawyer import cli

COUNTING = """
    game("Counting", players=1)

    class Player(Seat):
        total: int = count(upto=10**15)

    @step
    def turn():
        mover().total += roll(MOVES)

    @rule("p1")
    def over() -> Ending | None:
        '''The game ends at the goal.'''
        return ending() if mover().total >= GOAL else None
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGINT to send")
def test_each_save_is_answered():
    spec = Path(write_game(COUNTING.replace("MOVES", "(1,)").replace("GOAL", "3")))
    first = spec.read_text("utf-8")
    vast = first.replace("(1,)", "(-1, 1, 1000, 1000000)").replace(">= 3", ">= 10**14")
    with subprocess.Popen(
        [sys.executable, "-m", "ruleslawyer", "explore", spec, "--watch", "--time-limit", "300"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:

        def until(words):
            lines = []
            while words not in "".join(lines[-1:]):
                lines.append(process.stdout.readline())
                assert lines[-1], lines
            return "".join(lines)

        try:
            assert "longest game has 3 turns" in until("Waiting")
            spec.write_text(first.replace(".total +=", ".totl +="), "utf-8")
            assert "Did you mean 'total'?" in until("Waiting")
            spec.write_text(vast, "utf-8")
            until("id: gap:out_of_bounds")
            spec.write_text(first.replace(">= 3", ">= 5"), "utf-8")
            assert "longest game has 5 turns" in until("Waiting")
            process.send_signal(signal.SIGINT)
            assert process.wait() == 130
        finally:
            process.kill()


@pytest.mark.parametrize("game", ["nothing", "nothing.py"])
def test_a_game_that_is_not_there_is_not_waited_for(game):
    assert cli.run([game, "--watch"]) == 2
