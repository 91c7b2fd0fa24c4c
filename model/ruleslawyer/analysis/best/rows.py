"""Sums up many situations, each with its choice, in few rows. The first row that fits is followed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import log
from typing import NamedTuple

from ruleslawyer.analysis.exact import TooCostly

Choice = tuple[str, ...]  # a sentence for each player who chooses
_CHOICES_TRIED = 10


@dataclass(frozen=True, eq=False)
class Situation:
    facts: Mapping[str, int | str]
    offered: Sequence[Mapping[str, int]]  # for each player who chooses: the pick for each sentence

    def allows(self, choice: Choice) -> bool:
        return len(choice) == len(self.offered) and all(
            words in own for words, own in zip(choice, self.offered, strict=True)
        )


class Test(NamedTuple):
    fact: str
    relation: str
    value: int | str

    def holds(self, situation: Situation) -> bool:
        own = situation.facts.get(self.fact)
        if self.relation in ("is", "is not"):
            return (own == self.value) == (self.relation == "is")
        assert isinstance(own, int) and isinstance(self.value, int)
        return own >= self.value if self.relation == "is at least" else own <= self.value


class Row(NamedTuple):
    tests: tuple[Test, ...]
    choice: Choice

    def condition(self) -> str:
        return " and ".join(f"{fact} {relation} {value}" for fact, relation, value in self.tests)


def looked_up(rows: list[Row], situation: Situation, *, skips_illegal: bool) -> Choice | None:
    fitting = (row for row in rows if all(test.holds(situation) for test in row.tests))
    return next((row.choice for row in fitting if not skips_illegal or situation.allows(row.choice)), None)


def fewest_rows(cases: Mapping[Situation, Choice], most: int, *, skips_illegal: bool) -> list[Row]:
    """Greedy, so not always the very fewest. Sets of cases are the bits of a number."""

    def where(truths: Iterator[bool]) -> int:
        return sum(1 << at for at, truth in enumerate(truths) if truth)

    everywhere = left = (1 << len(cases)) - 1
    tests: dict[int, Test] = {}
    for test in _tests(list(cases)):
        tests.setdefault(where(map(test.holds, cases)), test)
    wanted = {one: where(own == one for own in cases.values()) for one in dict.fromkeys(cases.values())}
    legal = {
        one: where(case.allows(one) for case in cases) if skips_illegal else everywhere for one in wanted
    }
    rows: list[Row] = []
    while left:
        if len(rows) == most:
            raise TooCostly
        options = []
        for choice in sorted(wanted, key=lambda one: -(wanted[one] & left).bit_count())[:_CHOICES_TRIED]:
            if good := wanted[choice] & left:
                masks = _separating(list(tests), good, legal[choice] & left & ~good)
                options.append((_within(masks, good), masks, choice))
        covered, masks, choice = max(options, key=lambda one: one[0].bit_count() / (3 + len(one[1])))
        if not covered:
            raise TooCostly
        rows.append(Row(tuple(test for mask, test in tests.items() if mask in masks), choice))
        left &= ~covered
    return rows


def _tests(situations: list[Situation]) -> Iterator[Test]:
    """The plainest come first, and stand for any later one that holds in the same cases."""
    values = {
        fact: list(dict.fromkeys(one.facts[fact] for one in situations)) for fact in situations[0].facts
    }
    for relation in ("is", "is at least", "is at most", "is not"):
        for fact, own in values.items():
            if len(own) > 1 and ("at" not in relation or all(isinstance(value, int) for value in own)):
                yield from (Test(fact, relation, value) for value in own)


def _within(masks: list[int], cases: int) -> int:
    for mask in masks:
        cases &= mask
    return cases


def _separating(masks: list[int], good: int, bad: int) -> list[int]:
    """Tests that together pass many of the good cases and none of the bad."""
    kept: list[int] = []
    while others := _within(kept, bad):
        own = _within(kept, good)
        purity = log(own.bit_count() / (own | others).bit_count())
        gains = {
            mask: count * (log(count / (count + (others & mask).bit_count())) - purity)
            for mask in masks
            if others & ~mask and (count := (own & mask).bit_count())
        }
        if not gains:
            return [0]
        kept.append(max(gains, key=gains.__getitem__))
    for mask in list(kept):
        if not _within(fewer := [other for other in kept if other != mask], bad):
            kept = fewer
    return kept
