"""A limit gives unknown, with what was covered, and never a verdict about every play."""

import pytest

JSON = ("--format", "json")
ENGINES = ["auto", "explore", "z3", "interpreter"]
# The time and the memory are used up before the search starts, on any machine.
LIMITS = [
    ("--turns", "1", "limit of 1 on turns"),
    ("--time-limit", "1e-9", "time limit"),
    ("--memory-limit", "1M", "memory limit of 1 MB"),
]


@pytest.fixture
def long_nim(nim):
    """Its claim is true, but not by induction: only the whole search can prove it."""
    nim.with_name("little_nim_claims.py").write_text(
        "from ruleslawyer.language import ends_within\n"
        "@ends_within\n"
        "def it_ends():\n"
        '    """Every game ends."""\n',
        encoding="utf-8",
    )
    return nim, "--set", "start_stones=50"


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(("option", "value", "named"), LIMITS)
def test_a_limit_leaves_claims_unknown(verify, long_nim, engine, option, value, named):
    outcome = verify(*long_nim, "--engine", engine, option, value, *JSON)
    report = outcome.json
    assert (outcome.status, report["stats"]["complete"], report["findings"]) == (3, False, [])
    assert [check["verdict"] for check in report["checks"]] == ["unknown"]
    assert named in report["unknowns"][0]


@pytest.mark.parametrize(("option", "value", "named"), LIMITS)
def test_a_limit_leaves_bounds_on_the_odds(verify, nim, option, value, named):
    outcome = verify("odds", nim, option, value, *JSON)
    win = outcome.json["measures"]["win[0]"]
    assert (outcome.status, win["value"], win["exact"]) == (3, None, None)
    assert win["low"] <= 1 / 4 <= win["high"]
    assert named in outcome.json["unknowns"][0]


def test_the_report_says_what_was_covered(verify, long_nim):
    text = verify(*long_nim, "--turns", 4).out
    assert "As printed: no holes so far." in text
    assert "Covered every play of up to 4 turns" in text


@pytest.mark.parametrize("engine", ENGINES)
def test_a_finding_within_the_limit_fails_the_run(verify, nim, engine):
    as_printed = ("explore", nim, "--as-printed", "--engine", engine, "--set", "start_stones=5")
    assert verify(*as_printed, "--turns", 2).status == 3
    assert verify(*as_printed, "--turns", 3).status == 1


@pytest.mark.parametrize("limit", [("--turns", 3), ("--turns", 10**20), ("--time-limit", "inf")])
@pytest.mark.parametrize("command", [[], ["odds"]])
def test_a_limit_that_is_not_reached_changes_nothing(verify, nim, command, limit):
    outcome = verify(*command, nim, *limit, *JSON)
    assert (outcome.status, outcome.json["measures"]["win[0]"]["exact"]) == (0, "1/4")
