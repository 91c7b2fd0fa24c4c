"""Hypothesis draws a recipe, which is written out as a spec with claims."""

from dataclasses import dataclass
from random import Random
from textwrap import indent

from hypothesis import strategies as st

from random_games import Writer, function

CARDS = """
class Card(Kind):
    level: int
    copies: int

LOW, TOP = Card("Low", 0, {copies}), Card("Top", 2, 1)

class Player(Seat):"""

# For each feature: the fields of a seat, the fields of the table, numbers, tests and actions.
# {p} and {q} are players, {n} is a number, and {c} is a card.
FEATURES = {
    "piles": (
        "",
        "deck: Pile[Card] = pile(full=True)\nspent: Pile[Card] = pile(face_up=True)",
        ["len(board.deck)", "board.spent.count({c})"],
        ["{c} in board.deck", "not board.spent"],
        [
            "board.spent.add(board.deck.draw())",
            "if board.deck:\n    board.spent.add(board.deck.draw())",
            "if board.deck:\n    up = board.deck.draw()\n    board.spent.add(up)\n    board.pot = up.level",
            "if board.spent:\n    board.deck.add(board.spent.draw())",
            "if TOP in board.deck:\n    board.deck.remove(TOP)\n    board.deck.put(TOP, place={n} % 2)",
        ],
    ),
    "placing": (
        "",
        "heap: Pile[Card] = pile(full=True)",
        ["len(board.heap)"],
        ["TOP in board.heap"],
        [
            "if TOP in board.heap:\n    board.heap.remove(TOP)\n    board.heap.put_anywhere(TOP, by={p})",
            "if board.heap:\n    board.heap.put_anywhere(board.heap.draw(), by={p})",
            "if board.heap and board.heap.draw() is TOP:\n    {p}.coins = 0",
        ],
    ),
    "hands": (
        "held: Hand[Card] = hand()",
        "",
        ["len({p}.held)"],
        ["{c} in {p}.held", "({p}.held.card.level > 0 if {p}.held or {n} > 2 else False)"],
        [
            "{p}.held.put(roll((LOW, TOP)))",
            "if not any(TOP in one.held for one in Player.all()) and not {p}.held:\n    {p}.held.put(TOP)",
            "if {p}.held:\n    board.pot = {p}.held.take().level",
            "swap({p}.held, {q}.held)",
            "shuffle([one.held for one in Player.all()])",
        ],
    ),
    "statuses": (
        "safe: bool = status(until={until})",
        "",
        [],
        ["{p}.safe"],
        ["{p}.safe = True", "if not {p}.safe:\n    {p}.safe = True", "{p}.safe = False", "lose_turn({p})"],
    ),
    "arrays": (
        "",
        "row: list[int] = [count(least=-1, upto=1, start=0)] * 2",
        ["board.row[{n} % 2]", "sum(board.row)", "board.row[{n} - 1]"],
        ["board.row[0] < board.row[1]", "1 in board.row"],
        [
            "board.row[{n} % 2] = 1",
            "board.row[{n} // 2] -= 1",
            "board.row[0] += {n} % 2",
            "board.row = sorted(board.row)",
        ],
    ),
    "stacks": (
        "",
        "tray: list[int] = stack(upto=2, of=count(upto=1))",
        ["len(board.tray)", "sum(board.tray)"],
        ["1 in board.tray"],
        [
            "board.tray.append({n} % 2)",
            "if board.tray:\n    board.pot = board.tray.pop()",
            "board.tray.clear()",
        ],
    ),
    "arithmetic": (
        "",
        "",
        [
            "(3 // {n})",
            "(({n} - 2) // 2)",
            "(-5 % ({n} - 4))",
            "((board.pot - 2) // ({n} - 1))",
            "({n} * 2**57 // (2**56 + board.pot) % 3)",
            "((board.pot - 1 ^ {n}) & 3)",
            "(5 >> {n} % 3)",
        ],
        [],
        [],
    ),
    "chains": ("", "", [], [], ["announce(Echo({p}))"]),
    **dict.fromkeys(("shields", "errata", "payoffs", "memories"), ("", "", [], [], [])),
}


@dataclass(frozen=True)
class Recipe:
    features: tuple[str, ...]
    steps: int
    as_printed: bool
    seed: int

    def written(self):
        """The spec and its claims."""
        writer = _WholeWriter(self)
        return writer.spec(), writer.claims()


recipes = st.builds(
    Recipe,
    features=st.sets(st.sampled_from(list(FEATURES)), max_size=4).map(sorted).map(tuple),
    steps=st.sampled_from((1, 1, 1, 1, 1, 2, 2, 3)),
    as_printed=st.booleans(),
    seed=st.integers(0, 2**32),
)


class _WholeWriter(Writer):
    def __init__(self, recipe):
        super().__init__(Random(repr(recipe)))
        self.features, self.steps = recipe.features, recipe.steps
        self.takes_turns |= "statuses" in self.features
        self.is_plain = False  # a reaction may not choose, and a seat's loop stays symmetric without chance

    def _featured(self, part, seats, numbers, odds):
        usable = [
            one
            for name in self.features
            for one in FEATURES[name][part]
            if (seats or "{p}" not in one) and not (self.is_plain and "announce" in one)
        ]
        if not usable or not self.chance(odds):
            return None
        p, q = (self.seat(seats) if seats else "" for _ in "pq")
        return self.pick(usable).format(
            p=p, q=q, n=super().number(seats, numbers), c=self.pick(("LOW", "TOP"))
        )

    def number(self, seats, numbers):
        return self._featured(2, seats, numbers, 0.25) or super().number(seats, numbers)

    def test(self, seats, numbers=()):
        return self._featured(3, seats, numbers, 0.25) or super().test(seats, numbers)

    def block(self, seats, numbers, depth):
        featured = self._featured(4, seats, numbers, 0.7)
        return super().block(seats, numbers, depth) + (f"\n{featured}" if featured else "")

    def joint_move(self):
        lines = super().joint_move()
        if own := self._featured(4, ["bid.player"], ["bid.amount"], 0.4):
            lines.append(f"for bid in bids:\n    if bid.amount == 1:\n{indent(own, 8 * ' ')}")
        return lines

    def own_move(self):
        lines = super().own_move()
        lines[2:2] = ["announce(Rang(mover().next))"] * ("shields" in self.features)
        return lines

    def rules(self):
        for rule in super().rules():
            pays = "ending(payoff=lambda one: one.coins - 1, winners="
            yield rule.replace("ending(winners=", pays) if "payoffs" in self.features else rule
        self.is_plain = True
        for name in self.features:
            for decorator, signature, body in getattr(self, f"_{name}", tuple)():
                yield function(decorator, signature, body)

    def _chains(self):
        goes_on = self.pick(("echo.player.coins > 0", self.test(["echo.player"]), "roll((0, 1)) == 1"))
        change = self.action(["echo.player"], (), may_ring=False)
        body = f"{change}\nif {goes_on}:\n    announce(Echo(echo.player.next))"
        yield 'rule("Book")', "echoing(echo: Echo) -> None", body

    def _shields(self):
        yield 'rule("Book")', "toll(rang: Rang) -> None", "rang.player.coins = max(0, rang.player.coins - 1)"
        decorator = self.pick(('rule("Book")', 'rule("Book", overrides=toll)'))
        yield decorator, "cover(_: Rang, player: Player) -> bool", f"return {self.test(['player'])}"
        if self.chance(0.5):
            body = f"if {self.test(['rang.player'])}:\n    pass"
            yield 'erratum("Ours", overrides=cover)', "through(rang: Rang) -> None", body

    def _errata(self):
        ours, way_out = 'erratum("Ours")', self.pick(("no_effect()", "skip_the_rest()"))
        yield ours, "stuck(_: NoChoice) -> None", way_out
        yield ours, "twice(_: AlreadyHas) -> None", "pass"
        yield ours, "empty(_: EmptyPile) -> None", way_out
        yield ours, "unanswered(asked: Counts) -> bool | None", "return False if asked.total == 1 else None"
        ends = f"return ending() if {self.test([])} and board.pot == 2 else None"
        yield 'erratum("Ours", overrides=early)', "sudden() -> Ending | None", ends

    def spec(self):
        text, until = super().spec(), self.pick(("TurnComes", "TurnComes", "Rang"))
        own, shared = ("\n".join(FEATURES[name][part] for name in self.features) for part in (0, 1))
        head = CARDS.format(copies=self.pick((1, 2, 3))) + "\n" + indent(own.format(until=until), "    ")
        text = text.replace("\nclass Player(Seat):", head)
        text = text.replace("class Board(Table):", f"class Board(Table):\n{indent(shared, '    ')}")
        text = text.replace(
            "class Rang(Event):", "class Echo(Event):\n    player: Player\n\nclass Rang(Event):"
        )
        if "payoffs" in self.features:
            text += function("measure", "paid(player: Player) -> int", "return payoff(player)")
        if "arithmetic" in self.features:
            text += function("measure", "figure() -> float", f"return {self.number([], ())} / 3")
        return text

    def claims(self):
        text = super().claims().replace("import Player, board", "import LOW, TOP, Player, board")
        condition, outcome = self.test(["p"]), self.test(["p"])
        if "memories" in self.features:
            text += function("remember", "was(p: Player) -> bool", f"return {condition}")
            condition = "was(p)"
        body = f"return all({outcome} for p in Player.all() if {condition})"
        return text + function("always", "whenever() -> bool", body)
