"""Writes random step bodies that are both valid Python and valid spec."""

from dataclasses import dataclass, replace
from random import Random


@dataclass(frozen=True)
class Writer:
    random: Random
    numbers: tuple[str, ...] = ("x", "y")
    seats: tuple[str, ...] = ()
    depth: int = 3
    in_loop: bool = False
    may_change: bool = True
    symmetric: bool = False  # prefer code that treats the seats alike

    def one_of(self, *options):
        option = self.random.choice(options)
        return option() if callable(option) else option

    @property
    def inner(self):
        return replace(self, depth=self.depth - 1)

    def seat(self):
        plain = ("t.lead", *self.seats * 3)
        if self.depth <= 0 or self.symmetric:
            return self.one_of(*plain, *plain, "(t.who or t.lead)", "t.lead.next")
        w = self.inner
        return self.one_of(
            *plain,
            "(t.who or t.lead)",
            lambda: f"{w.seat()}.next",
            lambda: f"Player.all()[{w.number()} % 3]",
            lambda: f"({w.seat()} if {w.test()} else {w.seat()})",
            lambda: f"next((p for p in Player.all() if {w.with_seat('p').test()}), t.lead)",
        )

    def with_seat(self, name):
        return replace(self, seats=(*self.seats, name))

    def with_number(self, name):
        return replace(self, numbers=(*self.numbers, name, name))

    def number(self):
        plain = ("t.a", "t.b", *self.numbers, lambda: str(self.random.randint(-3, 4)))
        if self.depth <= 0:
            return self.one_of(*plain, lambda: f"{self.seat()}.c")
        w = self.inner
        return self.one_of(
            *plain,
            lambda: f"{w.seat()}.c",
            lambda: f"({w.number()} {self.one_of('+', '-', '*', '//', '%', 'and', 'or')} {w.number()})",
            lambda: f"({w.number()} {self.one_of('+', '-')} {w.number()})",
            lambda: f"({w.number()} if {w.test()} else {w.number()})",
            lambda: f"{self.one_of('-', 'abs')}({w.number()})",
            lambda: f"{self.one_of('min', 'max')}({w.number()}, {w.number()})",
            lambda: f"{self.one_of('min', 'max')}({w.items()}, default={w.number()})",
            lambda: f"{self.one_of('sum', 'len', 'max')}({w.items()})",
            lambda: f"{w.items()}[{self.one_of('0', '-1', lambda: f'abs({w.number()})')}]",
            lambda: f"t.row[{w.number()} % 3]",
            lambda: f"int({w.test()})",
            lambda: f"(t.maybe or {w.number()})",
            lambda: f"(t.maybe if t.maybe is not None else {w.number()})",
            lambda: f"next({w.generator('number')})",
            lambda: f"next(({w.generator('number')}), 7)",
            lambda: f"{{0: {w.number()}, 1: 5, -1: t.a}}[{w.number()} % 3 - 1]",
            lambda: f"first_above({w.items()}, {w.number()})",
            lambda: f"bump({w.number()})" if self.may_change else "t.b",
        )

    def test(self):
        if self.depth <= 0:
            return self.one_of("t.flag", "(t.a < t.b)", "(t.who is None)", "(x > 0)")
        w = self.inner
        comparison = self.one_of("<", "<=", "==", "!=", ">", ">=")
        looker = replace(w.with_seat("q"), may_change=False)
        return self.one_of(
            lambda: f"({w.number()} {comparison} {w.number()})",
            lambda: f"({w.number()} {comparison} {w.number()})",
            lambda: f"({w.number()} {comparison} {w.number()} <= {w.number()})",
            lambda: f"({w.test()} {self.one_of('and', 'or')} {w.test()})",
            lambda: f"(not {self.one_of(w.test, w.number, w.items)})",
            lambda: f"({w.number()} {self.one_of('in', 'not in')} {w.items()})",
            lambda: f"({w.items()} == {w.items()})",
            lambda: f"({w.seat()} is {self.one_of('t.who', w.seat)})",
            lambda: f"(t.maybe == {w.number()})",
            lambda: f"{self.one_of('any', 'all')}({w.generator('test')})",
            lambda: f"{self.one_of('any', 'all')}([{looker.test()} for q in Player.all()])",
        )

    def generator(self, kind):
        name = f"i{self.depth}"
        w = self.with_number(name)
        return f"{getattr(w, kind)()} for {name} in {self.items()}" + self.one_of("", f" if {w.test()}")

    def items(self):
        if self.depth <= 0:
            return self.one_of("t.row", "[t.a, x]", "list(range(t.b % 3))", "[p.c for p in Player.all()]")
        w = self.inner
        by_seat = w.with_seat("p")
        return self.one_of(
            "t.row",
            lambda: f"[{w.number()}, {w.number()}]",
            lambda: f"[{w.generator('number')}]",
            lambda: f"[{by_seat.number()} for p in Player.all() if {by_seat.test()}]",
            lambda: f"list(range({w.number()} % 3, {w.number()} % 4 - 1, {self.one_of(1, -1, 2)}))",
            lambda: f"({w.items()} + {w.items()})",
            lambda: f"{w.items()}[{self.one_of('1:', ':2', '::2')}]",
            lambda: f"list(reversed({w.items()}))",
            lambda: (
                f"[u - v for u, v in {self.one_of(f'zip({w.items()}, t.row)', f'enumerate({w.items()})')}]"
            ),
            lambda: f"(list({w.items()}) if {w.test()} else [{w.number()}])",
        )

    def block(self, levels):
        return [line for _ in range(self.random.randint(1, 3)) for line in self.statement(levels)]

    def statement(self, levels):
        w = replace(self, depth=self.random.randint(1, 2))
        if levels and self.random.random() < 0.5:
            return self.compound(w, levels - 1)
        leave = ("break", "continue", "return") if self.in_loop else ("return",)
        simple = (
            lambda: f"t.{self.one_of('a', 'b')} = {w.number()} % 9 - 4",
            lambda: f"{w.seat()}.c = {w.number()} % 4",
            lambda: f"{w.seat()}.c {self.one_of('+=', '-=')} {w.number()} % 2",
            lambda: f"t.a += {w.number()} % 3 - 1",
            lambda: f"t.flag = {w.test()}",
            lambda: f"t.who = {w.seat()} if {w.test()} else None",
        )
        others = (
            lambda: f"{self.one_of('x', 'y')} {self.one_of('=', '+=', '-=')} {w.number()} % 7",
            lambda: f"x, y, t.b = y, t.b, {w.number()} % 5",
            lambda: f"t.row[{w.number()} % 3] = {w.number()} % 5",
            lambda: f"t.maybe = None if {w.test()} else {w.number()} % 3 - 1",
            lambda: f"t.lead = {w.seat()}",
            lambda: f"if {w.test()}: {self.one_of(*leave)}",
            lambda: f"if {w.test()}: {self.one_of(*leave)}",
        )
        return [self.one_of(*simple * (4 if self.symmetric else 1), *others)]

    def compound(self, w, levels):
        def under(head, writer):
            return [head, *(f"    {line}" for line in writer.block(levels))]

        looping, number, seat = replace(self, in_loop=True), f"k{levels}", f"s{levels}"
        counting = looping.with_number(number)
        return self.one_of(
            lambda: under(f"if {w.test()}:", self),
            lambda: under(f"if {w.test()}:", self) + under("else:", self),
            lambda: under(f"for {number} in {w.inner.items()}:", counting),
            lambda: under(f"for _, {number} in enumerate(reversed(t.row)):", counting),
            *[lambda: under(f"for {seat} in Player.all():", looping.with_seat(seat))]
            * (1 + 3 * self.symmetric),
        )
