"""Times ruleslawyer beside SPIN, Rumur and Storm, checks that the answers agree, and prints the ratios.

    python tests/benchmarks/run.py                   the table without its large rows, then our other commands
    python tests/benchmarks/run.py table large       the whole table; Rumur needs minutes and 5 GB for it
    python tests/benchmarks/run.py ash-3 odds-ash-2  only these rows; --list shows them all

Each time is of whole processes, and the median of --runs. Ours are with warm caches. A peer's includes its
compile step. The exit status is 1 if a run fails or two answers differ, and 0 even if a target is missed.
"""

import argparse
import json
import math
import os
import platform
import shlex
import sys
import tempfile
from dataclasses import dataclass
from importlib.metadata import version

import peers
import psutil
from measuring import Failed, measured, median

from ruleslawyer.budget import Budget

_PATIENCE = 60  # seconds, after which a job is not repeated
_SEARCHERS = ("rumur", "spin")
_BUILD = "--set half=build"


@dataclass(frozen=True)
class Row:
    group: str
    command: str
    job: tuple[str, int] | None = None  # the peers' name for it, and the players
    tools: tuple[str, ...] = ()
    asks: str = ""  # the measure that Storm works out, or the claim that the others assert
    target: float | None = None  # how many times faster than the fastest peer


def _bonfire(group, players, target=None):
    command = f"explore bonfire --players {players} {_BUILD}"
    return Row(group, command, ("bonfire", players), _SEARCHERS, target=target)


def _bonfire_odds(group, players, target=None):
    command = f"odds bonfire --players {players} {_BUILD}"
    return Row(group, command, ("bonfire-odds", players), ("storm",), "win", target)


def _ash(group, players, tools, target=None):
    # The peers assert that someone is still in, and only such a player can win.
    return Row(
        group, f"explore go-ash-go --players {players}", ("ash", players), tools, "someone_wins", target
    )


ROWS = {
    "ash-4": _ash("large", 4, ("rumur",), 10),
    "ash-3": _ash("table", 3, _SEARCHERS, 5),
    "bonfire-4": _bonfire("table", 4, 4),
    "odds-bonfire-4": _bonfire_odds("table", 4, 20),
    "odds-ash-2": Row("table", "odds go-ash-go --players 2", ("ash-odds", 2), ("storm",), "win[0]", 8),
    "odds-ash-4": Row("large", "odds go-ash-go --players 4"),
    "ash-4-one-thread": Row("large", "explore go-ash-go --players 4 --threads 1"),
    "bonfire-2": _bonfire("small", 2),
    "odds-bonfire-2": _bonfire_odds("small", 2),
    "ash-2": _ash("small", 2, _SEARCHERS),
    **{
        name: Row("own", command)
        for name, command in {
            "help": "--help",
            "list": "list",
            "tiny": "kuhn-poker",
            "verify-bonfire": "bonfire --players 3",
            "verify-ash": "go-ash-go --players 2",
            "connect-four": "explore connect-four --set width=5 --set height=4",
            "best-bonfire": "odds bonfire --players 3 --policy best",
            "best-pig": "odds pig --policy best",
            "conflicts": "conflicts go-ash-go --players 2",
            "rulings": "rulings bonfire --players 3",
            "best-connect-four": "odds connect-four --policy best --set width=5 --set height=5",
            "no-roles": "odds bonfire --players 3 --set half=build --policy no-roles",
            "large-deck": "odds go-ash-go --set deck=nineteen",
            "whist": "short-whist --players 3",
            "samples": "odds go-ash-go --players 4 --samples 10000000 --threads 1",
            "fewest": f"fewest bonfire matches --players 4 {_BUILD}",
            "sweep": "sweep bonfire --players 3 --vary red=3..7 --vary blue=3..7",
            "diff": "diff bonfire bonfire",
            "report": "report bonfire --out pages",
            "export-smtlib": "export go-ash-go --out game.smt2",
            "export-dot": "export tic-tac-toe --out game.dot",
            "export-storm": "export tic-tac-toe --out game.drn",
        }.items()
    },
}
# A row, the row that it is set against, and the target for the first's time over the second's.
_AGAINST_OURSELVES = [("odds-ash-4", "ash-4", "at most 2"), ("ash-4-one-thread", "ash-4", "at least 1.7")]


def _ours(command, timeout):
    with tempfile.TemporaryDirectory() as folder:
        return measured([[sys.executable, "-m", "ruleslawyer", *shlex.split(command)]], folder, timeout)


def _peer(tool, row, timeout):
    with tempfile.TemporaryDirectory() as folder:
        commands = peers.commands(tool, *row.job, Budget().threads)
        return measured(commands, folder, timeout, peers.ENVIRONMENT)


def _our_answer(row, report, timeout):
    """A count that goes negative would be a finding of ours. Any other assertion is one of our claims."""
    if report["measures"]:
        return report["measures"][row.asks]["value"]
    holds = report["stats"]["complete"] and all(finding["accepted"] for finding in report["findings"])
    if row.asks:
        claimed = _ours(f"{row.command.removeprefix('explore ')} --only {row.asks} --format json", timeout)
        return holds and json.loads(claimed.output)["checks"][0]["verdict"] == "proved"
    return holds


def _show(who, run, note=""):
    print(f"  {who:<12}{run.seconds:9.2f} s{run.megabytes:9,.0f} MB   {note}".rstrip(), flush=True)


def _time_ours(row, options):
    command = row.command if row.group == "own" else f"{row.command} --format json"
    _ours(command, options.timeout)  # fills the caches
    run = median(lambda: _ours(command, options.timeout), options.runs, _PATIENCE)
    _show(
        "ruleslawyer",
        run,
        "" if row.group == "own" else f"{json.loads(run.output)['stats']['states']:,} states",
    )
    return run


def _beside_peers(row, ours, options):
    """Says whether every peer that ran gave our answer."""
    tools = [tool for tool in row.tools if tool in options.peers]
    for tool in (tool for tool in tools if not peers.is_installed(tool)):
        print(f"  {tool:<12}is not installed")
    if not (tools := list(filter(peers.is_installed, tools))):
        return True
    expected, runs, agree = _our_answer(row, json.loads(ours.output), options.timeout), {}, True
    for tool in tools:
        runs[tool] = median(lambda tool=tool: _peer(tool, row, options.timeout), options.runs, _PATIENCE)
        states, found = peers.answer(tool, runs[tool].output)
        is_same = expected is not None and math.isclose(found, expected, rel_tol=1e-8)
        _show(
            tool,
            runs[tool],
            f"{states:,} states; " + ("agrees" if is_same else f"DIFFERS: {found}, not {expected}"),
        )
        agree &= is_same
    tool = min(runs, key=lambda tool: runs[tool].seconds)
    ratio, memory = runs[tool].seconds / ours.seconds, ours.megabytes / runs[tool].megabytes
    verdict = f" Target {row.target:g}: {'met' if ratio >= row.target else 'MISSED'}." if row.target else ""
    print(f"  {ratio:.2f} times as fast as {tool}, in {memory:.2f} times the memory.{verdict}", flush=True)
    return agree


def _options(args):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="*", default=["table", "own"], help="rows, or table, large, small, own")
    parser.add_argument("--list", action="store_true", help="show the rows, and run none")
    parser.add_argument("--runs", type=int, default=3, help=f"default: 3, and no more after {_PATIENCE} s")
    parser.add_argument("--timeout", type=float, default=3600, help="seconds for one run; default: 3600")
    tools = [*_SEARCHERS, "storm"]
    parser.add_argument("--peers", nargs="*", choices=tools, default=tools, help="only these; default: all")
    options = parser.parse_args(args)
    if unknown := set(options.rows) - {*ROWS, *(row.group for row in ROWS.values())}:
        parser.error(f"there is no row '{min(unknown)}'; see --list")
    return options


def main(args=None):
    options = _options(args)
    if options.list:
        print("\n".join(f"{name:<18}{row.group:<7}verify {row.command}" for name, row in ROWS.items()))
        return 0
    machine = f"{platform.machine()}, {os.cpu_count()} cores, {psutil.virtual_memory().total / 2**30:.0f} GB"
    print(f"ruleslawyer {version('ruleslawyer')}, Python {platform.python_version()}, {machine}")
    done, is_sound = {}, True
    for name, row in ROWS.items():
        if name in options.rows or row.group in options.rows:
            print(f"\n{name}: verify {row.command}", flush=True)
            try:
                done[name] = _time_ours(row, options)
                is_sound &= _beside_peers(row, done[name], options)
            except Failed as failure:
                print(f"  FAILED: {failure}", flush=True)
                is_sound = False
    for name, other, target in _AGAINST_OURSELVES:
        if name in done and other in done:
            ratio = done[name].seconds / done[other].seconds
            print(f"\n{name} takes {ratio:.2f} times as long as {other}. Target: {target}.")
            if "--threads" in ROWS[name].command and done[name].output != done[other].output:
                print("  DIFFERS: the output depends on the number of threads.")
                is_sound = False
    return 0 if is_sound else 1


if __name__ == "__main__":
    sys.exit(main())
