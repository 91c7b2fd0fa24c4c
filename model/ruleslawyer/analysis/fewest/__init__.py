"""The least of a measure, and the smallest parameters, with which some play wins."""

from collections.abc import Sequence

from ruleslawyer.analysis.fewest.answers import Fewest, Minimum
from ruleslawyer.analysis.fewest.costs import TURNS, measure_names
from ruleslawyer.analysis.fewest.measures import least_total
from ruleslawyer.analysis.fewest.parameters import smallest_values
from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.verdicts import blank_report
from ruleslawyer.errors import BadInput, suggestion
from ruleslawyer.lowering.spec import plain_name
from ruleslawyer.results import seat_name

__all__ = ["Fewest", "Minimum", "fewest"]


def fewest(job: Job, names: Sequence[str], seat: int | str | None, upto: int | None) -> Fewest:
    """Each measure is made least by itself, and the parameters together."""
    winner = None if seat is None else _seat(job, str(seat))
    measures, parameters = _sorted_out(job, names)
    if upto is not None and not parameters:
        raise BadInput("--upto is for parameters, and none is named")
    minima = smallest_values(job, parameters, winner, upto) if parameters else []
    minima += (least_total(job, name, winner) for name in measures)
    left_out = blank_report(job, "fewest").left_out
    return Fewest(job.game, job.spec.players, left_out, winner, tuple(minima))


def _seat(job: Job, typed: str) -> int:
    seats = range(job.spec.players)
    for seat in seats:
        if plain_name(typed) in (plain_name(seat_name(seat)), str(seat)) and "-" not in typed:
            return seat
    known = ", ".join(f"{seat} ({seat_name(seat)})" for seat in seats)
    raise BadInput(f"there is no seat '{typed}'. The seats are {known}.")


def _sorted_out(job: Job, names: Sequence[str]) -> tuple[list[str], list[str]]:
    if not names:
        raise BadInput("name a measure or some parameters")
    spec, typed = job.spec, list(dict.fromkeys(map(plain_name, names)))
    parameters = [name for name in typed if name in spec.ranges]
    if len(parameters) == len(typed):
        return [], parameters
    known = {TURNS: TURNS} | {plain_name(name): name for name in measure_names(job)}
    for name in typed:
        if name in known or name in parameters:
            continue
        if name in spec.settings or name == "players":
            raise BadInput(f"{name} is not a parameter with a number. 'verify sweep' compares its values.")
        if cases := [case for case in known.values() if plain_name(case).startswith(f"{name}[")]:
            raise BadInput(f"{name} is several figures. Name one of {', '.join(cases)}.")
        offered = [*known.values(), *spec.ranges]
        hint = suggestion(name, offered) or f"It has: {', '.join(offered)}."
        raise BadInput(f"{spec.title} has no measure or parameter '{name}'. {hint}")
    return [known[name] for name in typed if name not in parameters], parameters
