import json
from typing import NamedTuple

import pytest

from helpers import write_game
from ruleslawyer import cli

# Ann wins if one throw of a die with SIDES faces is at most HITS.
DIE = '''
    PLAYERS = game("Die", players=(1, 2))
    SIDES = parameter("Faces of the die.", 6, least=1, most=1000)
    HITS = parameter("Faces that win.", 1, most=PLAYERS * 3)
    ROUNDS = parameter("Throws in a game. Only the last counts.", 1, least=1)
    LOW = reading("Which end wins?", low="Low faces win.", High_End="High faces win.")
    SHARE = 12 // (SIDES - 5)

    class Player(Seat): ...

    class Felt(Table):
        face: int = count(upto=SIDES)
        throws: int = count(upto=ROUNDS)

    felt = Felt()

    class Good(Question[bool]):
        face: int

    @step
    def throw():
        face = roll(range(1, SIDES + 1))
        felt.face = face if ask(Good(face)) else 0
        felt.throws += 1

    @rule("Throwing")
    def hits(throw: Good):
        """The faces at one end are good."""
        place = throw.face if LOW == "low" else SIDES + 1 - throw.face
        return True if place <= HITS else None

    @erratum("Second printing")
    def others_miss(throw: Good):
        """The others are not."""
        place = throw.face if LOW == "low" else SIDES + 1 - throw.face
        return False if place > HITS else None

    @rule("Winning")
    def last_throw():
        """The last throw decides."""
        if felt.throws < ROUNDS:
            return None
        return ending(winners=Player.at(0)) if felt.face else ending()

    @measure
    def win():
        """Ann wins."""
        return bool(winners())
'''


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_constant=pytest.fail)


@pytest.fixture
def verify(capsys):
    def run(line, *more):
        return Outcome(cli.run([*line.split(), *more]), *capsys.readouterr())

    return run


@pytest.fixture(autouse=True)
def saved(tmp_path, monkeypatch):
    """Gives the files of the points that are saved."""
    monkeypatch.setenv("RULESLAWYER_SWEEPS", str(tmp_path / "saved"))
    return lambda: sorted((tmp_path / "saved").glob("*/*.point"))


@pytest.fixture
def die():
    """Its spec has a mistake where the die has five sides."""
    return write_game(DIE, name="die")
