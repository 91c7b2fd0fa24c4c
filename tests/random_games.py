"""Whole small games made from a seed, each with claims. They are nonsense, and full of holes and loops."""

from random import Random
from textwrap import indent

from helpers import write_game

_HEAD = '''
PLAYERS = game("Toy", players={players})

class Player(Seat):
    coins: int = count(upto=2, start={coins})
    marked: bool = False

class Board(Table):
    pot: int = count(upto=3, start={pot})
    rounds: int = count(upto=3)
    leader: Player | None = None

board = Board()

class Bid(Decision):
    """{{player}} bids {{amount}}."""
    player: Player
    amount: int = among(range({bids}))

class Pick(Decision):
    """{{player}} picks {{target}}."""
    player: Player
    target: Player = among(Player.all())

class Rang(Event):
    player: Player

class Counts(Question[bool]):
    """Does {{total}} count?"""
    total: int

@measure
def winning() -> int:
    """Winners."""
    return len(winners())

@measure
def full() -> bool:
    """The pot is at least half full."""
    return board.pot >= 2

@measure
def rings(_: Rang) -> int:
    """Rings of the bell."""
    return 1
'''


def random_game(seed):
    writer = Writer(Random(seed))
    return write_game(writer.spec(), writer.claims())


def function(decorator, signature, body):
    return f'\n@{decorator}\ndef {signature}:\n    """Words."""\n{indent(body, "    ")}\n'


class Writer:
    """`seats` and `numbers` are the names in scope. Each game uses only some features, since any one
    of them can switch a reduction off.
    """

    def __init__(self, random):
        self.pick, self.chance = random.choice, lambda odds: random.random() < odds
        (
            self.takes_turns,
            self.has_leader,
            self.knocks_out,
            self.overflows,
            self.is_bounded,
            self.by_number,
        ) = map(self.chance, (0.5, 0.35, 0.35, 0.3, 0.55, 0.1))
        self.steps = self.pick((1, 1, 2, 3))
        self.names = 0

    def name(self):
        self.names += 1
        return f"v{self.names}"

    def seat(self, seats):
        return self.pick(seats) + (
            self.pick((".next", ".previous")) if self.takes_turns and self.chance(0.2) else ""
        )

    def number(self, seats, numbers):
        one = self.name()
        options = ["board.pot", "1", "2", *numbers, *numbers]
        options.append(f"{self.pick(('sum', 'max', 'min'))}({one}.coins for {one} in Player.all())")
        if seats:
            options += [f"{self.seat(seats)}.coins"] * 3 + [f"{self.seat(seats)}.number"] * self.by_number
        return self.pick(options)

    def test(self, seats, numbers=()):
        one = self.name()
        left = self.pick(numbers) if numbers and self.chance(0.5) else self.number(seats, numbers)
        options = [f"{left} {self.pick(('==', '!=', '<', '>=', '>'))} {self.number(seats, ())}"] * 4
        options.append(f"{self.pick(('any', 'all'))}({one}.marked for {one} in Player.all())")
        if seats:
            options += [f"{self.seat(seats)}.marked", f"{self.seat(seats)} is not {self.seat(seats)}"]
            options += [f"board.leader is {self.seat(seats)}"] * 2 * self.has_leader
        return self.pick(options)

    def change(self, place, size, amount):
        if self.overflows and self.chance(0.4):
            return f"{place} {self.pick('+-')}= {amount}"
        return self.pick(
            (
                f"{place} = ({place} + {amount}) % {size}",
                f"{place} = min({size - 1}, {place} + {amount})",
                f"{place} = max(0, {place} - {amount})",
            )
        )

    def action(self, seats, numbers, *, may_ring=True):
        amount = self.number(seats, numbers)
        options = [self.change("board.pot", 4, amount)]
        if seats:
            seat = self.seat(seats)
            options += [self.change(f"{seat}.coins", 3, amount)] * 2
            options += [
                f"{seat}.marked = {self.test(seats, numbers)}",
                *[f"announce(Rang({seat}))"] * may_ring,
            ]
            options += [f"board.leader = {seat}"] * 2 * self.has_leader
            options += [f"knock_out({seat})"] * 2 * self.knocks_out
        return self.pick(options)

    def block(self, seats, numbers, depth):
        return "\n".join(self.statement(seats, numbers, depth) for _ in range(self.pick((1, 1, 2))))

    def statement(self, seats, numbers, depth):
        kind = self.pick(("action", "action", "if", "if", "ask", "loop", "roll", "leader")) if depth else ""
        one = self.name()

        def inner(seats=seats, numbers=numbers):
            return indent(self.block(seats, numbers, depth - 1), "    ")

        if kind == "if":
            return f"if {self.test(seats, numbers)}:\n{inner()}" + f"\nelse:\n{inner()}" * self.chance(0.3)
        if kind == "ask":
            return f"if ask(Counts({self.number(seats, numbers)})):\n{inner()}"
        if kind == "loop":
            return f"for {one} in Player.all():\n{indent(self.action([one], numbers), '    ')}"
        if kind == "roll":
            return f"{one} = roll((0, 1, 1))\n{self.action(seats, [one])}"
        if kind == "leader" and self.has_leader:
            return f"{one} = board.leader\nif {one} is not None:\n{inner([*seats, one])}"
        return self.action(seats, numbers)

    def joint_move(self):
        lines = ["bids = together(Bid(p) for p in Player.all())"]
        own = "bid.player.coins = (bid.player.coins + bid.amount) % 3"
        lines.append(f"for bid in bids:\n    {self.pick((own, own, 'bid.player.marked = bid.amount > 0'))}")
        lines += [f"    {self.action(['bid.player'], ['bid.amount'])}"] * self.chance(0.4)
        term = self.pick(("bid.amount", "bid.amount", "bid.amount * bid.player.coins", "bid.amount - 1"))
        lines.append(f"total = {self.pick(('sum', 'sum', 'sum', 'max', 'min'))}({term} for bid in bids)")
        seats = ["mover()"] * self.takes_turns
        lines += [self.action(seats, ())] * self.chance(0.3)
        compared = f"total {self.pick(('==', '<', '>', '!='))} {self.number(seats, ())}"
        lines.append(f"if {self.pick((compared, compared, 'ask(Counts(total))'))}:")
        lines.append(indent(self.block(seats, ["abs(total)"] * self.chance(0.2), 1), "    "))
        return lines

    def own_move(self):
        if self.chance(0.5):
            lines = ["amount = decide(Bid(mover())).amount", "mover().coins = (mover().coins + amount) % 3"]
            lines.append(self.block(["mover()"], ["amount"], 2))
        else:
            lines = ["target = decide(Pick(mover())).target", "target.marked = not target.marked"]
            lines.append(self.block(["mover()", "target"], (), 2))
        return lines + ["pass_turn()"] * self.chance(0.85)

    def step(self, index):
        is_turn = not index or self.chance(0.5)
        if not is_turn and self.chance(0.5):
            lines = [self.block(["mover()"] * self.takes_turns, (), 2)]
        else:
            lines = self.own_move() if self.takes_turns and self.chance(0.75) else self.joint_move()
        lines += ["board.rounds = min(3, board.rounds + 1)"] * (self.is_bounded and not index)
        if self.steps > 1 and self.chance(0.4):
            lines.append(f"if {self.test([])}:\n    go_to(step{self.pick(range(self.steps))})")
        return function("step" if is_turn else "step(turn=False)", f"step{index}() -> None", "\n".join(lines))

    def rules(self):
        def rule(signature, body, decorator='rule("Book")'):
            return function(decorator, signature, body)

        def ends(test):
            winners = self.pick(("Player.all()", f"[p for p in Player.all() if {self.test(['p'])}]"))
            return f"return ending(winners={winners}) if {test} else None"

        yield rule("high(asked: Counts) -> bool | None", "return True if asked.total >= 2 else None")
        low = f"return False if asked.total < {self.pick((1, 2, 2, 3))} else None"
        yield rule("low(asked: Counts) -> bool | None", low)
        if self.chance(0.4):
            ruling = "return True if asked.total in (1, 2) else None"
            yield rule("middle(asked: Counts) -> bool | None", ruling, 'erratum("Ours", overrides=low)')
        if self.chance(0.5):
            limit = self.pick(("bid.amount <= bid.player.coins + 1", "bid.amount < 2 * bid.player.coins"))
            yield rule("afford(bid: Bid) -> bool", f"return {limit}")
        if self.chance(0.25):
            yield rule("others(pick: Pick) -> bool", f"return {self.test(['pick.player', 'pick.target'])}")
        for index in range(self.pick((0, 1, 2))):
            reaction = self.action(["rang.player"], (), may_ring=False)
            yield rule(
                f"bell{index}(rang: Rang) -> None", f"if {self.test(['rang.player'])}:\n    {reaction}"
            )
        early = (
            self.pick(("board.pot == 3 and", "board.pot > 0 and", ""))
            + " all(p.coins == 0 for p in Player.all())"
        )
        yield rule("early() -> Ending | None", ends(early))
        if self.is_bounded:
            order = 'rule("Book", after=early)' if self.chance(0.7) else 'rule("Book")'
            yield rule("late() -> Ending | None", ends("board.rounds == 3"), order)
        if self.knocks_out:
            left = "return ending() if sum(p.is_in for p in Player.all()) <= 1 else None"
            yield rule("nobody_left() -> Ending | None", left, 'rule("Book", after=early)')

    def spec(self):
        numbers = {"coins": self.pick((1, 2)), "pot": self.pick((0, 1)), "bids": self.pick((2, 2, 3))}
        parts = [_HEAD.format(players=self.pick((2, 3, 3)), **numbers)]
        if self.chance(0.3):
            uneven = self.action([f"Player.at({self.pick((0, 1))})"], (), may_ring=False)
            parts.append(function("setup", "deal() -> None", uneven))
        return "".join([*parts, *map(self.step, range(self.steps)), *self.rules()])

    def claims(self):
        def claim(decorator, name):
            test = f"{self.pick(('any', 'all'))}({self.test(['p'])} for p in Player.all())"
            return function(decorator, f"{name}() -> bool", f"return {test}")

        rises = "return all(p.coins >= before(p.coins) for p in Player.all())"
        return "".join(
            (
                "from toy import Player, board\n",
                claim("always", "throughout"),
                claim("always(at_end=True)", "in_the_end"),
                claim("possible", "at_times"),
                function("always", "never_poorer() -> bool", rises),
                function("ends_within", "soon_over() -> int", "return 3"),
            )
        )
