"""Times whole commands with warm caches, and beside them the same jobs in other model checkers.

    python tests/benchmarks/run.py [--large] [--peers 'COMMAND']

COMMAND is run as `COMMAND TOOL JOB --players N [--threads T]`, and must print one line of JSON with
build_seconds, run_seconds, peak_mb, and value for the odds.
"""

import argparse
import json
import math
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

VERIFY = str(Path(sys.executable).with_name("verify"))
BUILDING = "--set half=build"
# Our command; then the peers' jobs that it stands for, each with its players and the measure to compare.
JOBS = [
    ("--help", []),
    ("bonfire --players 3", [("bonfire", 3, None), ("bonfire-odds", 3, None)]),
    ("bonfire --players 4", []),
    (f"explore bonfire --players 4 {BUILDING}", [("bonfire", 4, None)]),
    (f"odds bonfire --players 4 {BUILDING}", [("bonfire-odds", 4, "win")]),
    ("go-ash-go --players 2", []),
    ("explore go-ash-go --players 3", [("ash", 3, None)]),
    ("odds go-ash-go --players 2", [("ash-odds", 2, "win[0]")]),
    ("conflicts go-ash-go --players 2", []),
]
LARGE_JOBS = [
    ("explore go-ash-go --players 4", []),
    ("go-ash-go --players 4", []),
    ("odds go-ash-go --players 4", []),
]


def run_ours(command):
    """Seconds, peak megabytes and the output of one whole process."""
    arguments = [VERIFY, *command.split(), *([] if command == "--help" else ["--format", "json"])]
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        child = subprocess.Popen(arguments, stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            sys.exit(f"verify {command} ended with status {child.returncode}")
        output.seek(0)
        return seconds, usage.ru_maxrss / 1024, output.read()


def fastest_peer(runner, job, players):
    threads = ["--threads", str(os.cpu_count())]
    ways = [["storm", *(threads if job == "ash-odds" else [])]]
    if not job.endswith("odds"):
        ways = [["spin"], ["rumur", *threads]]
    results = []
    for tool, *options in ways:
        arguments = [*shlex.split(runner), tool, job, "--players", str(players), *options]
        result = json.loads(subprocess.run(arguments, capture_output=True, check=True).stdout)
        if result["complete"]:
            results.append(result | {"seconds": result["build_seconds"] + result["run_seconds"]})
    return min(results, key=lambda result: result["seconds"])


def beside_peers(runner, peer_jobs, seconds, output):
    peers = [fastest_peer(runner, job, players) for job, players, _ in peer_jobs]
    for peer, (_, _, measure) in zip(peers, peer_jobs, strict=True):
        if measure and not math.isclose(json.loads(output)["measures"][measure]["value"], peer["value"]):
            sys.exit(f"{peer['tool']} gives another value for {measure}: {peer['value']}")
    total = sum(peer["seconds"] for peer in peers)
    names = " + ".join(peer["tool"] for peer in peers)
    return f"{names}: {total:.2f} s, {max(peer['peak_mb'] for peer in peers):,} MB; {total / seconds:.1f}x"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--large", action="store_true", help="only four-player Go, Ash, Go!, each job once")
    parser.add_argument("--peers", metavar="COMMAND")
    options = parser.parse_args()
    for command, peer_jobs in LARGE_JOBS if options.large else JOBS:
        # The first run fills the cache. A large job runs once, and its few seconds of compiling are counted.
        runs = [run_ours(command)] if options.large else [run_ours(command) for _ in range(4)][1:]
        seconds = statistics.median(run[0] for run in runs)
        line = f"verify {command:<48} {seconds:7.2f} s {max(run[1] for run in runs):8,.0f} MB"
        if options.peers and peer_jobs:
            line += "   " + beside_peers(options.peers, peer_jobs, seconds, runs[0][2])
        print(line, flush=True)


if __name__ == "__main__":
    main()
