"""The best that the groups can do at one moment, given what each joint choice goes on to lose."""

from fractions import Fraction
from functools import reduce
from math import ceil, floor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ruleslawyer.analysis.no_roles.boxes import closer_bound
from ruleslawyer.analysis.no_roles.crowds import as_one, good_mixes, loss_bound
from ruleslawyer.analysis.no_roles.pairs import Least, least_of_form

_MOST_BITS = 400  # of a fraction; in a long game their length can double with every step
_EFFORT, _EFFORT_WHEN_ALL_ALIKE = (40, 30), (200, 100)  # starting mixes, and rounds
_MOST_BOX_ROUNDS, _EFFORT_A_BOX_ROUND = 20, 2000  # a round also costs the number of joint choices
_CLOSE_ENOUGH = 0.97

Mix = dict[int, Fraction]  # the chance of each option, by its place among those of the moment
Codes = NDArray[np.int64]


class Decided(NamedTuple):
    mixes: list[Mix]  # for each group
    loss: Fraction  # of those
    bound: Fraction  # no mixes lose less


class Losses:
    """Gives each chance of losing a code, so that arrays can hold exact fractions. 0 and 1 are their own."""

    def __init__(self) -> None:
        self.exact: list[Fraction] = []
        self.box_effort = 0  # for each bound on a single large group
        self._near = np.zeros(64)
        self._codes: dict[tuple[int, int], int] = {}
        self._forms: dict[bytes, Least] = {}
        self.code(Fraction(0))
        self.code(Fraction(1))

    def code(self, loss: Fraction) -> int:
        code = self._codes.setdefault(loss.as_integer_ratio(), len(self.exact))
        if code == len(self.exact):
            self.exact.append(loss)
            self._near = self._near if code < len(self._near) else np.resize(self._near, 2 * code)
            self._near[code] = loss
        return code

    def rounded(self, loss: Fraction, *, up: bool) -> int:
        if loss.denominator.bit_length() > _MOST_BITS:
            scale = 1 << (loss.denominator.bit_length() - loss.numerator.bit_length() + _MOST_BITS // 4)
            loss = Fraction((ceil if up else floor)(loss * scale), scale)
        return self.code(loss)

    def decided(self, codes: Codes, groups: list[int]) -> Decided:
        """`codes` has an axis for each seat."""
        if found := self._exactly(codes, groups):
            return found
        near = self._near[codes]
        faces = good_mixes(near, groups, *(_EFFORT if len(groups) > 1 else _EFFORT_WHEN_ALL_ALIKE))
        mixes = [
            {at: Fraction(many, int(own.sum())) for at, many in enumerate(own.tolist()) if many}
            for own in faces
        ]
        loss, plain = self._loss_of(codes, groups, faces), self._without_dice(codes, groups)
        if plain.loss <= loss:
            mixes, loss = plain.mixes, plain.loss
        return Decided(mixes, loss, self._loose_bound(codes, groups, loss))

    def bound(self, codes: Codes, groups: list[int], at_most: Fraction) -> Fraction:
        found = self._exactly(codes, groups)
        return found.bound if found else self._loose_bound(codes, groups, at_most)

    def _lowest(self, codes: Codes) -> int:
        near = self._near[codes]
        return int(min(set(codes[near == near.min()].tolist()), key=self.exact.__getitem__))

    def _loose_bound(self, codes: Codes, groups: list[int], at_most: Fraction) -> Fraction:
        near, enough = self._near[codes], _CLOSE_ENOUGH * float(at_most)
        bound = loss_bound(near, groups)
        rounds = min(_MOST_BOX_ROUNDS, self.box_effort // (_EFFORT_A_BOX_ROUND + codes.size))
        if len(groups) == 1 and rounds and bound < enough:
            bound = max(bound, closer_bound(near, rounds, enough))
        return max(Fraction(bound), self.exact[self._lowest(codes)])

    def _without_dice(self, codes: Codes, groups: list[int]) -> Decided:
        plain = as_one(codes, groups)
        code = self._lowest(plain)
        mixes = [{int(option): Fraction(1)} for option in np.argwhere(plain == code)[0]]
        return Decided(mixes, self.exact[code], self.exact[self._lowest(codes)])

    def _exactly(self, codes: Codes, groups: list[int]) -> Decided | None:
        if (plain := self._without_dice(codes, groups)).loss == plain.bound:
            return plain
        firsts = np.cumsum([0, *groups[:-1]]).tolist()
        rolling = [at for at, size in enumerate(groups) if size > 1 and codes.shape[firsts[at]] > 1]
        if len(rolling) > 1 or groups[rolling[0]] > 2:
            return None
        pair = firsts[rolling[0]]
        by_others = np.moveaxis(codes, (pair, pair + 1), (-2, -1))
        least, where = self._best_form(by_others.reshape(-1, *by_others.shape[-2:]))
        picks = np.unravel_index(where, by_others.shape[:-2]) if codes.ndim > 2 else ()
        mixes = [
            least.mix if first == pair else {int(picks[first - 2 * (first > pair)]): Fraction(1)}
            for first in firsts
        ]
        return Decided(mixes, least.loss, least.bound)

    def _best_form(self, forms: Codes) -> tuple[Least, int]:
        """One form for each choice of the other players. Floats only skip those that are clearly worse."""
        hopes = 1 / (1 / np.maximum(self._near[np.einsum("kaa->ka", forms)], 1e-300)).sum(axis=1)
        best, where, bound, to_beat = None, 0, Fraction(1), 2.0
        for at in np.argsort(hopes, kind="stable").tolist():
            if hopes[at] > to_beat:
                break
            if (key := forms[at].tobytes()) not in self._forms:
                self._forms[key] = least_of_form(
                    [[self.exact[one] for one in row] for row in forms[at].tolist()]
                )
            least = self._forms[key]
            bound = min(bound, least.bound)
            if not best or least.loss < best.loss:
                best, where, to_beat = least, at, float(least.loss) * (1 + 1e-9) + 1e-200
        assert best
        return best._replace(bound=bound), where

    def _loss_of(self, codes: Codes, groups: list[int], faces: list[NDArray[np.int64]]) -> Fraction:
        seats = [own for own, size in zip(faces, groups, strict=True) for _ in range(size)]
        throws = int(faces[0].sum()) ** len(seats)
        kind = np.int64 if throws < 2**63 else object
        ways = reduce(np.multiply.outer, (own[own > 0].astype(kind) for own in seats)).ravel()
        met, places = np.unique(codes[np.ix_(*(own > 0 for own in seats))].ravel(), return_inverse=True)
        totals = np.zeros(len(met), kind)
        np.add.at(totals, places, ways)
        terms = (self.exact[code] * total for code, total in zip(met.tolist(), totals.tolist(), strict=True))
        return sum(terms, Fraction(0)) / int(throws)
