from pathlib import Path

import pytest

from helpers import with_imports
from ruleslawyer import api
from ruleslawyer.errors import EngineFault

HOLE = "gap:no_choice+Take"


def write_claims(text):
    Path("little_nim_claims.py").write_text(with_imports(text), encoding="utf-8")


@pytest.mark.parametrize("engine", ["auto", "explore", "z3", "interpreter"])
def test_a_hole_fails_unless_an_erratum_settles_it(verify, nim, engine):
    assert verify(nim, "--engine", engine).status == 0
    assert verify(nim, "--engine", engine, "--as-printed").status == 1
    assert verify("explore", nim, "--engine", engine, "--without", "one_is_a_heap").status == 1


def test_an_accepted_finding_is_shown_and_passes(verify, nim):
    write_claims(f'accepted("{HOLE}", "Players sort it out.")')
    outcome = verify(nim, "--as-printed")
    assert outcome.status == 0
    assert "Accepted: Players sort it out." in outcome.out
    assert verify("explore", nim, "--as-printed").status == 0


@pytest.mark.parametrize(
    ("turns", "expect", "status"), [(3, "proved", 0), (2, "proved", 1), (2, "refuted", 0), (3, "refuted", 1)]
)
def test_a_claim_passes_with_the_verdict_that_it_expects(verify, nim, turns, expect, status):
    write_claims(f'''
        @ends_within(expect="{expect}")
        def short():
            """The game is short."""
            return {turns}
    ''')
    assert verify(nim).status == status
    assert verify("explore", nim).status == 0


def test_a_claim_behind_an_accepted_hole_is_unknown(verify, nim):
    with Path("little_nim_claims.py").open("a", encoding="utf-8") as claims:
        claims.write(with_imports(f'accepted("{HOLE}", "Players sort it out.")'))
    outcome = verify(nim, "--as-printed", "--format", "json")
    assert (outcome.status, outcome.json["checks"][0]["verdict"]) == (3, "unknown")


def test_odds_pass_whatever_the_findings(verify, nim):
    assert verify("odds", nim, "--as-printed").status == 0


@pytest.mark.parametrize("fault", [EngineFault("the engines disagree"), KeyError("the engines disagree")])
def test_our_own_fault_gives_no_verdict(verify, nim, monkeypatch, fault):
    def broken(*_, **__):
        raise fault

    monkeypatch.setattr(api, "verify", broken)
    monkeypatch.delenv("RULESLAWYER_DEBUG", raising=False)
    outcome = verify(nim)
    assert (outcome.status, outcome.out) == (4, "")
    assert "fault of ruleslawyer" in outcome.err
    assert "the engines disagree" in outcome.err
    monkeypatch.setenv("RULESLAWYER_DEBUG", "1")
    with pytest.raises(type(fault)):
        verify(nim)
