"""Z3's floor for Bonfire is what counting gives: a call costs a match for each player, and its target."""

import pytest

from agreement import job_for
from ruleslawyer.analysis.fewest.costs import Cost


@pytest.mark.parametrize("players", [2, 4])
def test_what_is_left_to_pay_at_each_flame(players):
    cost = Cost(job_for("bonfire", players=players, settings={"half": "build"}), "matches", None)
    left = [sum(max(players, target) for target in range(flames + 1, 6)) for flames in range(5)]
    assert cost.floors == {(0,): left[0], **{(1, 1, flames): left[flames] for flames in range(5)}}


def test_a_target_that_no_call_can_reach():
    cost = Cost(job_for("bonfire", settings={"half": "build", "most": 2}), "calls", None)
    assert set(cost.floors.values()) == {None}
