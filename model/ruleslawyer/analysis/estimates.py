"""The measures from simulated games, each with a confidence interval of at least 95%."""

from math import inf, sqrt

from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.odds import Odds, cut_after, unseen
from ruleslawyer.ir.program import Measure, Program
from ruleslawyer.results import Stats, Value, counted

_ALLOWED = "The intervals allow for that."
_Z = 1.959964


def simulated(job: Job, program: Program, samples: int, seed: int) -> Odds:
    """A game that does not come to an end counts with what it gave so far, and widens the intervals."""
    from ruleslawyer.explore.sampling import sample
    from ruleslawyer.explore.sampling_code import MOST_STEPS

    turns = job.options.get("turns")
    found = sample(cut_after(program, turns), samples, seed, job.budget)
    games, unfinished = found.games, found.stopped + found.cut_off
    values = {
        measure.name: _estimate(job, measure, total, squares, games, unfinished)
        for measure, total, squares in zip(program.measures, found.sums, found.squares, strict=True)
    }
    said, doubts, among = list[str](), list[str](), f"Of {counted(games, 'simulated game')}"
    if found.limit:
        doubts.append(f"The simulation stopped at {found.limit}, after {counted(games, 'game')}.")
    if found.stopped and turns is not None:
        limit = f"the limit of {turns} on {job.spec.turn_word}s"
        doubts.append(f"{among}, {found.stopped:,} met {limit} or an open hole. {_ALLOWED}")
    elif found.stopped:
        said.append(f"{among}, {found.stopped:,} ran into an open hole. {_ALLOWED}")
    if found.cut_off:
        doubts.append(f"{among}, {found.cut_off:,} had not ended after {MOST_STEPS:,} steps. {_ALLOWED}")
    stats = Stats(transitions=found.steps, samples=games, seed=seed)
    return Odds(values, stats, unfinished / games if games else 1.0, notes=tuple(said), doubts=tuple(doubts))


def chance_of(text: str, hits: float, games: int, unfinished: int = 0) -> Value:
    """Wilson's interval with the correction for continuity. It holds for shares of a hit too."""
    if not games:
        return Value(text, 0.0, 1.0, is_chance=True)

    def lower_end(count: float) -> float:
        least = count - 0.5
        if least <= 0:
            return 0.0
        return (least + _Z**2 / 2 - _Z * sqrt(least * (1 - least / games) + _Z**2 / 4)) / (games + _Z**2)

    high = 1 - lower_end(games - hits - unfinished)
    return Value(text, lower_end(hits), high, is_chance=True, estimate=hits / games)


def _estimate(job: Job, measure: Measure, total: int, squares: int, games: int, unfinished: int) -> Value:
    if measure.is_chance:
        return chance_of(measure.text, total / measure.scale, games, unfinished)
    if not games:
        return Value(measure.text, *unseen(job, measure, 1.0))
    mean = total / games
    variance = (squares * games - total**2) / (games * max(1, games - 1))
    # As in Wilson's interval, there is room for a few games more with a large result that was never seen.
    rare = _Z**2 * max(measure.high - measure.low, sqrt(squares / games)) / (2 * games)
    reach = rare + sqrt(_Z**2 * variance / games + rare**2)
    least, most = (measure.low, measure.high) if measure.once else (-inf if measure.low < 0 else 0, inf)
    less, more = unseen(job, measure, unfinished / games)
    low, high = max(mean - reach, min(least, mean)) + less, min(mean + reach, max(most, mean)) + more
    return Value(measure.text, low / measure.scale, high / measure.scale, estimate=mean / measure.scale)
