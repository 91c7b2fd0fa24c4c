"""Tries many random specs: `PYTHONPATH=tests python -m trust.long_run LOG [--batches 0 200] [--specs 10000]`.

Each batch is a seed for Hypothesis. Each spec is a line of LOG, and is not tried twice, so
a run can be stopped and taken up. `--summary` only adds the log up. `--again` retries those that failed.
"""

import argparse
import gc
import json
import time
import traceback
from collections import Counter
from contextlib import chdir
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import HealthCheck, Phase, given, seed, settings

from ruleslawyer.errors import SpecError
from trust.trials import try_recipe
from trust.whole_specs import Recipe, recipes


def batch(number):
    drawn = []

    @seed(number)
    @settings(
        max_examples=100, database=None, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )
    @given(recipes)
    def draw(recipe):
        drawn.append(recipe)

    draw()
    return drawn


def tried(recipe):
    started = time.process_time()
    try:
        result = {"outcome": "agreed", "used": sorted(try_recipe(recipe))}
    except SpecError as error:
        result = {"outcome": "refused", "why": str(error)}
    except Exception:
        result = {"outcome": "failed", "why": traceback.format_exc()}
    return {"recipe": asdict(recipe), "seconds": round(time.process_time() - started, 2), **result}


def read(log):
    lines = map(json.loads, log.read_text().splitlines() if log.exists() else [])
    return {
        Recipe(**line["recipe"] | {"features": tuple(line["recipe"]["features"])}): line for line in lines
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path)
    parser.add_argument("--batches", type=int, nargs=2, default=(0, 200), metavar=("FIRST", "END"))
    parser.add_argument("--specs", type=int, default=10_000, help="stop once this many have agreed")
    parser.add_argument("--summary", action="store_true")
    parser.add_argument("--again", action="store_true")
    asked = parser.parse_args()
    done = read(asked.log)
    gc.set_threshold(100_000)
    if asked.again:
        waiting = [recipe for recipe, line in done.items() if line["outcome"] != "agreed"]
    else:
        waiting = (one for number in range(*asked.batches) for one in batch(number) if one not in done)
    with asked.log.open("a") as log, TemporaryDirectory() as folder, chdir(folder):
        for recipe in () if asked.summary else waiting:
            if not asked.again and sum(line["outcome"] == "agreed" for line in done.values()) >= asked.specs:
                break
            done[recipe] = tried(recipe)
            print(json.dumps(done[recipe]), file=log, flush=True)
    counts = Counter(word for line in done.values() for word in (line["outcome"], *line.get("used", ())))
    counts.update(f"with {name}" for one in done for name in one.features if done[one]["outcome"] == "agreed")
    for word, count in sorted(counts.items()):
        print(f"{count:>7,}  {word}")
    print(f"{sum(line['seconds'] for line in done.values()):>7,.0f}  seconds of CPU")
    return int(counts["failed"] > 0)


if __name__ == "__main__":
    raise SystemExit(main())
