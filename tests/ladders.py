"""A game small enough to work out in one's head: two players take turns to move one marker up a ladder."""

from textwrap import dedent, indent

from helpers import write_game

_SPEC = '''
game("Ladder", players=2)
TOP = parameter("The top rung.", 4, least=1)

class Player(Seat): ...

class Ladder(Table):
    rung: int = count(upto=TOP + 2)
    bell: bool = False

ladder = Ladder()

class Climb(Decision):
    """{{player}} climbs {{rungs}}."""
    player: Player
    rungs: int = among((1, 2))

class Safe(Question[bool]):
    """Is rung {{rung}} safe?"""
    rung: int

class Moved(Event): ...

@step
def climbing() -> None:
    """One move."""
{move}
    announce(Moved())
    pass_turn()

@rule("Book")
def the_top_wins() -> Ending | None:
    """Whoever reaches the top wins."""
    return ending(winners=mover().previous) if ladder.rung >= TOP else None

@measure
def won() -> bool:
    """Someone wins."""
    return bool(winners())

@measure
def moves(_: Moved) -> int:
    """Moves made."""
    return 1
'''

CLIMB = "ladder.rung += decide(Climb(mover())).rungs"
ASK_THEN_CLIMB = f"if ask(Safe(ladder.rung)):\n    {CLIMB}\nelse:\n    ladder.rung = TOP + 2"


def function(decorator, signature, *body):
    return "\n    ".join((f"\n@{decorator}\ndef {signature}:", '"""Words."""', *body)) + "\n"


def safety(name, answer, where, decorator='rule("Book")'):
    return function(
        decorator, f"{name}(asked: Safe) -> bool | None", f"return {answer} if asked.rung {where} else None"
    )


def claim(decorator, test):
    return function(decorator, f"it() -> {'int' if decorator == 'ends_within' else 'bool'}", f"return {test}")


def ladder(move=CLIMB, rules="", claims=""):
    spec = _SPEC.format(move=indent(dedent(move).strip(), "    ")) + rules
    return write_game(spec, claims and f"from toy import TOP, Player, ladder\n{claims}")
