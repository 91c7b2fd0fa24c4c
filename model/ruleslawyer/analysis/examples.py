"""Checks that each printed example can come about, at its own player count, and turns out as printed."""

from collections.abc import Iterator

from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.survey import Survey
from ruleslawyer.ir.program import Flag
from ruleslawyer.lowering.context import Purpose
from ruleslawyer.lowering.spec import Example
from ruleslawyer.results import Finding

_BEAM = 4000  # a thin search finds most examples at once, however large the game


def check_examples(job: Job) -> Iterator[Finding | str]:
    """The findings, and a sentence for each example that stays undecided."""
    for players in sorted({example.players or job.spec.players for example in job.spec.examples}):
        own = job if players == job.spec.players else job.varied(players=players)
        examples = [one for one in own.spec.examples if (one.players or job.spec.players) == players]
        yield from _check(own, Purpose(examples=tuple(examples)))


def _is_about_examples(flag: Flag) -> bool:
    return flag.kind in ("met", "broken", "unjudged", "stopped")


def _check(job: Job, purpose: Purpose) -> Iterator[Finding | str]:
    missing = list(purpose.examples)
    for beam in (_BEAM, None):
        with Survey(job, purpose, _is_about_examples, engine="explore", beam=beam) as survey:

            def all_met(survey: Survey = survey) -> bool:
                missing[:] = [one for one in missing if Flag("met", (one.name,)) not in survey.reached]
                return not missing

            survey.run(all_met)
            if not missing or survey.complete or not beam:
                yield from (_outcome(survey, example) for example in missing)
                return


def _outcome(survey: Survey, example: Example) -> Finding | str:
    players, name = survey.job.spec.players, (example.name,)
    if not survey.complete:
        return f"The example {example.name} was not seen before {survey.limit}."
    if Flag("broken", name) in survey.reached:
        title = f"A printed example is wrong: with {players} players, the rules give another answer."
        return Finding(
            f"example:{example.name}",
            "example",
            title,
            (example.cite(),),
            survey.story(Flag("broken", name)).play,
        )
    if Flag("stopped") in survey.reached or Flag("unjudged", name) in survey.reached:
        return f"The example {example.name} was not seen, but it may lie behind a hole."
    title = f"A printed example cannot arise: no play with {players} players comes to it."
    return Finding(f"example:{example.name}", "example", title, (example.cite(),))
