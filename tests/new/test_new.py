import shlex
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    "name", ["Café Olé!", "将棋", "class", "7 Wonders", "play", "Bonfire", "Land Claims"]
)
def test_the_command_that_it_suggests_passes(verify, name):
    Path("spec").mkdir()
    Path("spec/other.py").touch()
    status, printed = verify("new", name)
    assert status == 0
    game = shlex.split(printed.partition("Next:")[2])[1]
    status, printed = verify(game, "--engine", "interpreter")
    assert status == 0
    assert f"{name}, 2 players: no open findings, 3 of 3 claims" in printed


def test_ci_passes_at_once_in_a_folder_with_spaces(verify, monkeypatch):
    Path("my games").mkdir()
    monkeypatch.chdir("my games")
    assert verify("new", "Liar's Dice")[0] == 0
    assert verify("ci")[0] == 0
    assert verify("odds", "Liar's Dice")[0] == 0


@pytest.mark.parametrize("there", ["spec/My-Game.py", "proofs/my_game_claims.py", "my game.py"])
def test_nothing_is_replaced_or_hidden(verify, there):
    Path(there).parent.mkdir(exist_ok=True)
    Path(there).write_text("mine")
    assert verify("new", "my game")[0] == 2
    assert {path: path.read_text() for path in Path().rglob("*.*")} == {Path(there): "mine"}


@pytest.mark.parametrize("name", ["", "?!", "a\x1bb", "x" * 300])
def test_a_name_that_no_file_can_have_is_refused(verify, name):
    assert verify("new", name)[0] == 2
    assert not list(Path().iterdir())
