"""Mistakes in the toy game, each with what its author is told. The body of the step starts at line 26."""

from typing import NamedTuple


class Mistake(NamedTuple):
    code: str
    line_and_column: tuple[int, int]
    message: str
    hint: str = ""
    step: str = "pass"
    rest: str = ""
    claims: str = ""


A_THEN_B = "@rule('p')\ndef a(e: Ping):\n    'R.'\n@rule('p', after=a)\ndef b(e: Ping):\n    'R.'\n"

MISTAKES = [
    Mistake("E102", (26, 15), "this is not valid Python: invalid syntax", step="table.n = = 1"),
    Mistake(
        "E103",
        (26, 5),
        "'while' is not part of the spec language",
        hint="Steps repeat by themselves. Inside one, use 'for' over a range.",
        step="while True:\n    pass",
    ),
    Mistake(
        "E103",
        (26, 15),
        "a constant that is not a whole number or text is not part of the spec language",
        step="table.n = 1.5",
    ),
    Mistake(
        "E103",
        (26, 5),
        "Python's 'open' is not part of the spec language",
        hint="A spec is read and never run.",
        step="open('x')",
    ),
    Mistake(
        "E103",
        (26, 15),
        "this operator is not part of the spec language",
        step="table.n = 1 @ table.m",
    ),
    Mistake(
        "E103",
        (26, 9),
        "a generator must go straight into a function of the language, such as sum() or any()",
        hint="Make it a list, with square brackets.",
        step="g = (k for k in table.cells)",
    ),
    Mistake(
        "E103",
        (26, 14),
        "a generator must go straight into a function of the language, such as sum() or any()",
        hint="Make it a list, with square brackets.",
        step="for k in (j for j in table.cells):\n    pass",
    ),
    Mistake(
        "E103",
        (26, 5),
        "keeping zip() for later without list() around it is not part of the spec language",
        step="z = zip(table.cells, table.cells)",
    ),
    Mistake(
        "E103",
        (26, 5),
        "naming an argument twice is not part of the spec language",
        step="max(1, default=1, default=2)",
    ),
    Mistake(
        "E104",
        (27, 1),
        "a spec cannot import 'os'",
        hint="It is read and never run. Its words come by 'from ruleslawyer.language import ...'.",
        rest="import os",
    ),
    Mistake("E105", (26, 5), "'break' belongs in a loop", step="break"),
    Mistake(
        "E105",
        (27, 34),
        "'always' belongs in the claims file, NAME_claims.py",
        rest="from ruleslawyer.language import always",
    ),
    Mistake(
        "E106",
        (26, 5),
        "this line has no effect",
        hint="Is 'return' missing, or is '==' meant to be '='?",
        step="table.n == 1",
    ),
    Mistake(
        "E106", (26, 5), "this line has no effect", hint="Did you mean announce(Ping(...))?", step="Ping()"
    ),
    Mistake(
        "E106",
        (25, 1),
        "'turn' returns an ending, which nothing would use",
        hint="A step or a reaction changes the position. A rule with no argument ends the game.",
        step="return ending()",
    ),
    Mistake(
        "E106",
        (28, 1),
        "'r' returns True or False, which nothing would use",
        hint="A step or a reaction changes the position. A rule with no argument ends the game.",
        step="announce(Ping())",
        rest="@rule('p')\ndef r(e: Ping):\n    'R.'\n    return False",
    ),
    Mistake("E201", (26, 5), "nothing is called 'tabel'", hint="Did you mean 'table'?", step="tabel.n = 1"),
    Mistake(
        "E201",
        (27, 34),
        "ruleslawyer.language has no 'rul'",
        hint="Did you mean 'rule'?",
        rest="from ruleslawyer.language import rul",
    ),
    Mistake(
        "E201",
        (28, 5),
        "nothing is called 'wrd'",
        hint="Did you mean 'word'?",
        step="announce(Said(1))",
        rest="class Said(Event):\n    '{wrd}'\n    word: int",
    ),
    Mistake(
        "E202",
        (28, 15),
        "'x' cannot be used here: it is not given a value on every path to here",
        step="if table.n:\n    x = 1\ntable.n = x",
    ),
    Mistake("E202", (26, 5), "'PLAYERS' is used before it has a value", step="PLAYERS += 1"),
    Mistake(
        "E202",
        (28, 15),
        "this list was taken from 'cells', which has been replaced since",
        hint="Copy it with list(...), or read the field again.",
        step="row = table.cells\ntable.cells = [0, 0, 0]\ntable.n = row[0]",
    ),
    Mistake(
        "E202",
        (26, 19),
        "'k' cannot be used here: the comprehension that set it has moved on",
        step="fs = [lambda: k for k in range(2)]\ntable.n = fs[0]()",
    ),
    Mistake(
        "E202",
        (31, 20),
        "'x' cannot be used here: the function that set it has returned",
        step="table.n = make()()",
        rest="def make():\n    x = 1\n    if table.m:\n        x = 2\n    return lambda: x",
    ),
    Mistake(
        "E202",
        (28, 5),
        "'p' cannot be used here: it was set in a loop over the players. Give it a value before the loop",
        step="for p in Player.all():\n    pass\np.coins = 0",
    ),
    Mistake(
        "E202",
        (26, 15),
        "'n' has not been chosen yet",
        hint="Pass the decision to decide() first.",
        step="table.n = Pick(mover()).n",
    ),
    Mistake(
        "E203",
        (26, 15),
        "way is never 'upp'",
        hint="Did you mean 'up'?",
        step="table.m = WAY == 'upp'",
        rest="WAY = reading('?', up='U.', down='D.')",
    ),
    Mistake(
        "E204", (26, 5), "Player has no field 'cions'", hint="Did you mean 'coins'?", step="mover().cions = 1"
    ),
    Mistake("E205", (26, 5), "this needs a number, not a Card", step="table.n = A"),
    Mistake("E205", (26, 15), "a Card is never the same as a number", step="table.m = A == 1"),
    Mistake(
        "E205",
        (26, 15),
        "'is' cannot compare lists, or a number with True or False",
        hint="Use '=='.",
        step="table.m = table.n is True",
    ),
    Mistake(
        "E205",
        (26, 15),
        "'is' cannot compare lists, or a number with True or False",
        hint="Use '=='.",
        step="table.m = table.cells is [1]",
    ),
    Mistake("E205", (26, 5), "the cards of a pile have no numbered places", step="table.deck[0].level += 1"),
    Mistake(
        "E205",
        (26, 5),
        "next() needs a generator",
        hint="Such as next(p for p in players if p.is_in).",
        step="next(table.cells)",
    ),
    Mistake(
        "E205",
        (6, 17),
        "before() cannot give a pile",
        hint="Put the whole reading inside, as in before(card in player.hand) or before(len(pile)).",
        claims="@always\ndef c():\n    'C.'\n    return A in before(table.deck)",
    ),
    Mistake(
        "E206",
        (26, 5),
        "the length of this list must be the same in every position",
        step="table.cells = list(range(table.m))",
    ),
    Mistake(
        "E207",
        (30, 5),
        "a rule that answers a question may only look, and so cannot change 'n'",
        hint="Only steps and rules on events change the position.",
        step="ask(Size())",
        rest="@rule('p')\ndef r(e: Size):\n    'R.'\n    table.n = 1",
    ),
    Mistake("E207", (27, 5), "'n' has no meaning outside a step, a rule or a claim", rest="X = table.n"),
    Mistake(
        "E207",
        (26, 5),
        "no_effect() belongs in a rule on a built-in hole, such as NoChoice or EmptyPile",
        step="no_effect()",
    ),
    Mistake(
        "E207",
        (26, 5),
        "any() over the players may only look",
        hint="Use a 'for' loop, or square brackets to go through them all.",
        step="any(roll([0, 1]) for p in Player.all())",
    ),
    Mistake(
        "E207",
        (7, 12),
        "this before() reads nothing from the position",
        hint="A name keeps the value that it was given. Put the field itself inside before(...).",
        claims="@always\ndef c():\n    'C.'\n    x = table.n\n    return before(x) == x",
    ),
    Mistake(
        "E207",
        (6, 19),
        "before() looks back only one step",
        hint="Keep more with @remember.",
        claims="@always\ndef c():\n    'C.'\n    return before(before(table.n)) == 0",
    ),
    Mistake(
        "E202",
        (5, 12),
        "'b' is not brought up to date until after 'a'",
        hint="Put it first in the file.",
        claims="@remember\ndef a():\n    return b()\n@remember\ndef b():\n    return True\n"
        "@possible\ndef c():\n    'C.'\n    return a()",
    ),
    Mistake("E208", (26, 5), "'level' of a Card cannot be changed", step="A.level = 2"),
    Mistake(
        "E208",
        (28, 5),
        "this list cannot be changed in place, since another name may share it",
        hint="Write 'items = items + [...]', or copy it first with list(...).",
        step="xs = [1]\nys = xs\nxs += [2]",
    ),
    Mistake(
        "E208",
        (26, 5),
        "one list cannot be in two places of the position",
        hint="Copy it with list(...), and a grid row by row.",
        step="table.cells = table.cells",
    ),
    Mistake("E209", (27, 5), "A rule divides by zero.", rest="X = 1 // 0"),
    Mistake("E210", (26, 5), "roll(): missing a required argument: 'faces'", step="roll()"),
    Mistake(
        "E210",
        (26, 5),
        "Pick has no argument 'playr'",
        hint="Did you mean 'player'?",
        step="Pick(playr=mover())",
    ),
    Mistake(
        "E302",
        (27, 1),
        "a class derives from exactly one of Seat, Table, Kind, Decision, Question, Event, and has "
        "no decorator",
        rest="class X(int): ...",
    ),
    Mistake(
        "E303", (27, 9), "there is one Board, made at the top level by 'Board()'", rest="other = Board()"
    ),
    Mistake(
        "E303", (26, 5), "every Card must be made at the top level, before Card.all()", step="Card('D', 4)"
    ),
    Mistake("E304", (27, 1), "'turn' is defined twice", rest="def turn(): ..."),
    Mistake("E304", (26, 15), "this dict can have the same key twice", step="table.n = {1: 2, 1: 3}[1]"),
    Mistake(
        "E304",
        (30, 1),
        "'N' is in use, and cannot be given another value",
        rest="N = 1\nclass More(Table):\n    x: int = count(upto=N)\nN = 2",
    ),
    Mistake(
        "E305",
        (28, 5),
        "a number in the position needs a bound",
        hint="Write count(upto=..., start=...).",
        rest="class More(Table):\n    x: int = 0",
    ),
    Mistake(
        "E307",
        (27, 1),
        "parameter() needs a name",
        hint="Write 'NAME = parameter(...)'.",
        rest="parameter('P.', 1)",
    ),
    Mistake(
        "E308",
        (27, 5),
        'reading() needs two or more values, each as value="what it means"',
        rest="X = reading('?', only='O.')",
    ),
    Mistake(
        "E309",
        (28, 1),
        "'r' needs a docstring",
        hint="Say in one sentence what it means; findings quote it.",
        rest="@rule('p')\ndef r(e: Ping):\n    pass",
    ),
    Mistake(
        "E309",
        (28, 7),
        "'r' takes a Decision, a Question, an Event or nothing",
        hint="The type of the argument says what it is about, as in 'call: Call'.",
        rest="@rule('p')\ndef r(x: int):\n    'R.'\n    pass",
    ),
    Mistake(
        "E309",
        (26, 5),
        "a decorator cannot be called with a function",
        hint="Put it above a function, with '@' before it. Its options go by name.",
        step="step(lambda: 0)",
    ),
    Mistake(
        "E309",
        (34, 1),
        "an erratum with order= does nothing itself",
        hint="Give it only a docstring, or also 'if CONDITION: pass'.",
        step="announce(Ping())",
        rest=A_THEN_B + "@erratum('p', order=(a, b))\ndef fix(e: Ping):\n    'R.'\n    table.n = 1",
    ),
    Mistake(
        "E310",
        (29, 12),
        "this policy reads 'deck', which its player may not be able to see",
        step="decide(Pick(mover()))",
        rest="@policy\ndef p(pick: Pick):\n    return A in table.deck",
    ),
    Mistake(
        "E306",
        (31, 1),
        "a measure must divide by the same numbers wherever it is taken",
        step="announce(Part(2))\nannounce(Part(3))",
        rest="class Part(Event):\n    of: int\n@measure\ndef size(e: Part):\n    return 1 / e.of",
    ),
    Mistake(
        "E311",
        (34, 1),
        "'c' and 'a' are not about the same decision, question or event",
        rest=A_THEN_B + "@rule('p', overrides=a)\ndef c(e: Size):\n    'R.'",
    ),
    Mistake(
        "E312",
        (28, 1),
        "precedence goes in a circle: a gives way to b gives way to a",
        rest="@rule('p', after='b')\n"
        "def a(e: Ping):\n"
        "    'R.'\n"
        "@rule('p', after=a)\n"
        "def b(e: Ping):\n"
        "    'R.'",
    ),
    Mistake(
        "E312",
        (34, 1),
        "'fix' puts 'b' first, but that comes after 'a'",
        rest=A_THEN_B + "@erratum('p', order=(b, a))\ndef fix(e: Ping):\n    'R.'",
    ),
    Mistake(
        "E308",
        (33, 2),
        "order= takes two or more different rules",
        rest=A_THEN_B + "@erratum('p', order=a)\ndef fix(e: Ping):\n    'R.'",
    ),
]

TOO_MUCH = [
    Mistake(
        "E402",
        (28, 5),
        "calls are nested more than 100 deep",
        hint="A function may call itself only a number of times that is the same in every position.",
        step="f()",
        rest="def f():\n    f()",
    ),
    Mistake(
        "E403", (26, 15), "this can be a number that does not fit in 64 bits", step="table.n = table.n ** 20"
    ),
    Mistake("E404", (26, 9), "this has more than 4,096 elements", step="x = range(4097)"),
    Mistake(
        "E405",
        (26, 5),
        "the rules take too long to unfold",
        hint="Loops and helpers are written out in full. Split the work over several steps.",
        step="for _ in range(4000):\n    x = range(4000)",
    ),
    Mistake(
        "E406",
        (28, 5),
        "a position takes 1,054 bits, and the limit is 1,024",
        rest="class More(Table):\n    x: list[bool] = [False] * 1024",
    ),
    Mistake(
        "E407",
        (30, 5),
        "events are nested more than 16 deep: ... r -> r -> r -> r",
        step="table.spare.draw()",
        rest="@rule('p')\ndef r(e: EmptyPile):\n    'R.'\n    table.spare.draw()",
    ),
    Mistake(
        "E407",
        (32, 5),
        "this event can set itself off, so it may have to wait, but Many.xs cannot be kept",
        hint="Its fields may be numbers, True or False, players, things of a Kind, and decisions.",
        step="announce(Many([1]))",
        rest="class Many(Event):\n    xs: list[int]\n@rule('p')\ndef r(e: Many):\n    'R.'\n    announce(e)",
    ),
    Mistake(
        "E408",
        (26, 5),
        "more than 5 rules react to this event and affect each other: a, b, c, d, e, f",
        hint="Say which goes first with after=, or give them conditions.",
        step="announce(Ping())",
        rest="".join(f"@rule('p')\ndef {name}(_: Ping):\n    'R.'\n    table.n *= 2\n" for name in "abcdef"),
    ),
]

WHOLE_FILES = {
    "E101": (b"x = '\xe4'", "the file is not UTF-8 text"),
    "E301": (b"x = 1", "the spec has no game(...)"),
    "E401": (b"#" * (128 * 1024 + 1), "the file is larger than 128 KB"),
}
