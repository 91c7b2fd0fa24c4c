"""A point at which a side must choose, and the ways in which a table can speak of it."""

from collections.abc import Callable, Iterator
from functools import partial

from ruleslawyer.analysis.best.rows import Choice, Situation
from ruleslawyer.analysis.best.walking import Chosen, Halt, Part, Standing, Walker
from ruleslawyer.analysis.exact import TooCostly
from ruleslawyer.analysis.narration import label, sentence, spoken, subscripts, table_rows
from ruleslawyer.analysis.playing.stage import is_order
from ruleslawyer.ir.program import Choose, Outcome, Position
from ruleslawyer.lowering.fields import Field
from ruleslawyer.results import seat_name


class Turn:
    def __init__(self, walker: Walker, standing: Standing, chosen: Chosen, halt: Halt) -> None:
        self._walker, self.standing, self.chosen, self._halt = walker, standing, chosen, halt
        self._stands_for: dict[int, int] = {}  # of several picks with one result, the first
        self.parts = walker.parts(standing, chosen, halt)
        self.ours = [part for part in self.parts if part.seat in walker.side]

    def by_choice(self) -> Situation:
        return Situation(self._facts(shown_only=False), self._sentences())

    def as_shown(self) -> Situation:
        """Has only what every player of the side can see."""
        return Situation(self._facts(shown_only=True), self._sentences())

    def by_values(self) -> Situation:
        """The same, for a decision whose sentence tells more than what was chosen."""
        return Situation(self._facts(shown_only=True), self._values())

    def meanings(self) -> Iterator[tuple[str, str]]:
        """Each option's sentence, and what is chosen by it."""
        for sentences, values in zip(self._sentences(), self._values(), strict=True):
            yield from zip(sentences, values, strict=True)

    def by_result(self) -> Situation:
        """Names each option by the position that it leaves, which many situations may have in common."""
        walker, results = self._walker, dict[str, Position | None]()
        offered: dict[str, int] = {}
        for pick in self.ours[0].options:
            halt = walker.run(self.standing, self.chosen | {self.ours[0].pick: pick})
            if isinstance(halt.at, Choose):
                raise TooCostly
            words, position = "Play into an open hole.", None
            if halt.at.outcome is Outcome.END:
                ending = "".join(sentence(told) for told in halt.told if told.say.role == "ending")
                words = f"End the game{ending.removeprefix('The game is over')}"
            elif halt.at.outcome is Outcome.NEXT:
                position = walker.after(self.standing, self.chosen, halt).position
                rows = table_rows(walker.goal.lowered, position)
                cells = (f"{owner}'s {name} {value}".removeprefix("Table's ") for owner, name, value in rows)
                words = f"Leave {'; '.join(cells)}."
            if results.setdefault(words, position) != position:
                raise TooCostly
            offered.setdefault(words, pick)
            self._stands_for[pick] = offered[words]
        return Situation(self._facts(shown_only=False), [offered])

    def choice(self, situation: Situation, planned: Chosen) -> Choice:
        names = [{pick: words for words, pick in own.items()} for own in situation.offered]
        picks = (planned[part.pick] for part in self.ours)
        return tuple(
            own[pick if pick in own else self._stands_for[pick]]
            for own, pick in zip(names, picks, strict=True)
        )

    def _sentences(self) -> list[dict[str, int]]:
        return self._named(partial(self._walker.words, self.standing, self.chosen, self.parts))

    def _values(self) -> list[dict[str, int]]:
        """Needs a program with menus."""

        def chosen(part: Part, pick: int) -> str:
            earlier = {one.pick: one.options[0] for one in self.parts[: self.parts.index(part)]}
            halt = self._walker.run(self.standing, self.chosen | earlier) if earlier else self._halt
            assert isinstance(halt.at, Choose) and halt.at.menu
            option = next(one for one in halt.at.menu.options if one.pick == pick)
            values = (f"{name} {spoken(words, halt.cells)}".strip() for name, words in option.values)
            return f"{seat_name(part.seat)} chooses {', '.join(values) or 'the only option'}."

        return self._named(chosen)

    def _named(self, name: Callable[[Part, int], str]) -> list[dict[str, int]]:
        offered: list[dict[str, int]] = []
        for part in self.ours:
            offered.append(own := dict[str, int]())
            for pick in part.options:
                words = name(part, pick)
                own[f"{words} (Option {len(own) + 1}.)" if words in own else words] = pick
        return offered

    def _facts(self, *, shown_only: bool) -> dict[str, int | str]:
        walker, standing, facts = self._walker, self.standing, dict[str, int | str]()
        for made in walker.goal.lowered.fields:
            for at, value in enumerate(self._halt.cells[made.var]):
                owner, cell = divmod(at, made.width)
                if not shown_only or self._is_shown(made, owner):
                    name = made.name.replace("_", " ").replace(".", " ")
                    name = f"{seat_name(owner)}'s {name}" if made.var.per_seat else name
                    if made.role == "pile":
                        facts[f"the number of {label(made, cell)} in {name}"] = value
                    elif is_order(made):
                        pile = name.removesuffix("order") + made.var.name.split(".")[-2].replace("_", " ")
                        facts[f"card {cell + 1} of {pile}"] = "unknown" if value < 0 else label(made, value)
                    else:
                        is_number = not made.sort.labels() and not (made.optional and value == made.var.low)
                        facts[name + subscripts(made, cell)] = value if is_number else label(made, value)
        facts["the chooser"] = " and ".join(seat_name(part.seat) for part in self.ours)
        facts["the step"] = walker.contest.program.steps[standing.position.step].name.replace("_", " ")
        facts["the number of slips to come"] = standing.left - walker.slips_in(self.chosen)
        facts["a slip now"] = "possible" if walker.may_slip(standing, self.chosen) else "impossible"
        if not shown_only:
            news = " ".join(map(sentence, self._halt.told))
            facts["the step so far"] = f'"{news}"' if news else "empty"
        return facts

    def _is_shown(self, made: Field, owner: int) -> bool:
        if made.role == "internal":
            return made.name in ("mover", "out")
        return not made.hidden or (made.var.per_seat and self._walker.side == {owner})


View = Callable[[Turn], Situation]
