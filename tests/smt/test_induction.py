"""What induction proves from a search of one turn, the whole search bears out."""

import pytest

from agreement import searched
from random_games import random_game


def proved(report):
    return {check.id for check in report.checks if check.verdict == "proved"}


@pytest.mark.parametrize("seeds", [range(5), range(5, 10)])
def test_induction_proves_only_what_is_so(seeds):
    by_induction = 0
    for seed in seeds:
        early = searched(random_game(seed), turns=1)
        assert proved(early) <= proved(searched(random_game(seed), engine="interpreter")), seed
        by_induction += sum(check.engines == ("z3",) for check in early.checks)
    assert by_induction
