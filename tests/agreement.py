"""Holds one way of searching a game to the answers of another."""

import pytest

from ruleslawyer import api

EVERY_REDUCTION = ({"threads": 1}, {"threads": 2}, {"symmetry": False})


def answers(report):
    """What may not depend on the engine. Which of several shortest plays is told may, and which loop."""
    return {
        "findings": {one.id: one.note if one.kind == "endless" else one.turns for one in report.findings},
        "settlers": {one.id: [rule.name for rule in one.settled_by] for one in report.findings},
        "settled": {one.id: one.note if one.kind == "endless" else one.turns for one in report.settled},
        "verdicts": {check.id: check.verdict for check in report.checks},
        "vacuous": [check.id for check in report.checks if check.is_vacuous],
        "shortest": {one.id: one.play.turns for one in report.checks if one.play and one.play.shortest},
        "longest": report.stats.longest,
        "complete": report.stats.complete,
    }


def searched(game, **options):
    """The findings and verdicts, without the odds."""
    claims = [claim.name for claim in job_for(game, **options).spec.claims]
    return api.verify(game, only=claims, **options) if claims else api.explore(game, **options)


def job_for(game, **options):
    return api.Job.of(api.catalogue.find(game), options)


def assert_same_answers(game, ways=EVERY_REDUCTION, **options):
    plain = searched(game, engine="interpreter", **options)
    for way in ways:
        assert answers(searched(game, **{"engine": "explore", **way}, **options)) == answers(plain), way
    return plain


def assert_same_odds(game, ways=EVERY_REDUCTION, **options):
    plain = api.odds(game, engine="interpreter", **options)
    assert plain.measures
    for way in ways:
        assert_same_measures(api.odds(game, **way, **options), plain)
    return plain


def assert_same_measures(report, plain):
    assert list(report.measures) == list(plain.measures)
    for name, value in report.measures.items():
        expected = plain.measures[name]
        bounds = pytest.approx((expected.low, expected.high), rel=1e-9, abs=1e-12)
        assert (value.low, value.high) == bounds, (name, value, expected)
        assert value.exact in (None, expected.exact), (name, value, expected)
