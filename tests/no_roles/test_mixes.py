import random
from fractions import Fraction
from functools import reduce
from itertools import permutations

import numpy as np
import pytest

from plain_no_roles import most_of_form
from ruleslawyer.analysis.no_roles import pairs
from ruleslawyer.analysis.no_roles.boxes import closer_bound
from ruleslawyer.analysis.no_roles.crowds import good_mixes, loss_bound


def random_form(seed):
    dice = random.Random(seed)
    size = dice.randint(1, 6)
    losses = [[Fraction(0)] * size for _ in range(size)]
    for a in range(size):
        for b in range(a + 1):
            losses[a][b] = losses[b][a] = Fraction(
                dice.choice([3, 5, 8, 8] if a == b else [0, 0, 1, 2, 4, 8]), 8
            )
    return losses


def truth_of(losses):
    return 1 - most_of_form(tuple(tuple(1 - loss for loss in row) for row in losses))


def test_the_least_of_a_form_agrees_with_brute_force():
    for losses in map(random_form, range(150)):
        mix, loss, bound = pairs.least_of_form(losses)
        assert loss == bound == truth_of(losses)
        assert sum(mix.values()) == 1
        assert min(mix.values()) > 0
        assert sum(mix[a] * mix[b] * losses[a][b] for a in mix for b in mix) == loss


def test_with_too_many_faces_the_least_is_enclosed(monkeypatch):
    monkeypatch.setattr(pairs, "_MOST_FACES", 2)
    found = [(pairs.least_of_form(losses), truth_of(losses)) for losses in map(random_form, range(40))]
    assert all(least.bound <= truth <= least.loss for least, truth in found)
    assert any(least.bound < truth < least.loss for least, truth in found)


@pytest.mark.parametrize("groups", [[3], [4], [1, 3], [2, 2], [3, 1]])
def test_no_mix_beats_the_bound(groups):
    dice, seats = np.random.default_rng(1), np.repeat(range(len(groups)), groups)
    alike = [order for order in permutations(range(len(seats))) if (seats[list(order)] == seats).all()]

    def loss_of(losses, mixes):
        return (losses * reduce(np.multiply.outer, (mixes[group] for group in seats))).sum()

    for _ in range(10):
        losses = dice.random((3,) * len(seats)) ** 12
        losses = sum(losses.transpose(order) for order in alike) / len(alike)
        found = loss_of(losses, [faces / faces.sum() for faces in good_mixes(losses, groups, 48, 100)])
        tried = min(loss_of(losses, dice.dirichlet([0.5] * 3, len(groups))) for _ in range(200))
        assert 0 < loss_bound(losses, groups) <= min(found, tried)
        assert found <= tried * 1.01
        if len(groups) == 1:
            assert 0.99 * found < closer_bound(losses, 30, 1) <= found
