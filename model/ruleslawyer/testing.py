"""Assertions for the tests of a digital implementation, under pytest or any other runner."""

import os
from typing import Unpack

from ruleslawyer import api
from ruleslawyer.analysis import catalogue
from ruleslawyer.analysis.conform.checking import Conformance, conformance
from ruleslawyer.analysis.conform.log import Log
from ruleslawyer.analysis.job import Options
from ruleslawyer.reports.conform import conform_text
from ruleslawyer.reports.layout import joined
from ruleslawyer.reports.text import finding_text


def assert_conforms(
    game: str | os.PathLike[str], log: Log, *, finished: bool = False, **options: Unpack[Options]
) -> Conformance:
    """Fails unless every game of the log is known to follow the rules. `log` is a path, or its lines."""
    __tracebackhide__ = True
    checked = conformance(catalogue.find(game), log, options, finished=finished)
    if checked.exit_code:
        raise AssertionError(conform_text(checked))
    return checked


def assert_no_finding(game: str | os.PathLike[str], finding: str, **options: Unpack[Options]) -> None:
    """Fails if the search shows the finding with this id, accepted or not, or if a limit cuts it short."""
    __tracebackhide__ = True
    report = api.explore(game, **options)
    if found := next((one for one in report.findings if one.id == finding), None):
        raise AssertionError(finding_text(report.game, found))
    turns = options.get("turns")
    if not report.stats.complete and (turns is None or report.stats.turns_covered < turns):
        raise AssertionError(joined([f"It is unknown whether {finding} is gone.", *report.unknowns]))
