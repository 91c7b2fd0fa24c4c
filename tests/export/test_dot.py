"""The graph has the game's positions and words, and users' text stays text."""

import re
import shutil
import subprocess
from collections import Counter
from xml.etree import ElementTree

import pytest

from helpers import write_game
from toys import DICE_AND_STEPS

_TEXT = r'"((?:[^"\\\n]|\\["\\l])*)"'
NASTY = 'a "b" \\N &lt; <i>]; x -> y // \u202e é火'
NASTY_GAME = f'''
game({NASTY!r}, players=1)

class Mood(Kind): ...

CALM, ODD = Mood("calm"), Mood({NASTY + chr(92)!r})

class Player(Seat):
    mood: Mood = CALM
    n: int = count(upto=1)

@step
def turning() -> None:
    """The second turn runs into a gap."""
    mover().mood = ODD
    show(f"{{mover().mood}}")
    mover().n += 1
'''


def parsed(path):
    """Knows only the statements that we write, and fails on any other."""
    first, title, defaults, *statements, last = path.read_text(encoding="utf-8").splitlines()
    assert (first, defaults, last) == ("digraph positions {", "  node [shape=box];", "}")
    assert re.fullmatch(rf"  graph \[label={_TEXT}, labelloc=t\];", title)
    boxes, arrows = {}, []
    for line in statements:
        if box := re.fullmatch(rf"  (p\d+) \[label={_TEXT}, class=(\w+)(, \w+=\w+)*\];", line):
            boxes[box[1]] = box[3], box[2]
        else:
            arrows.append(re.fullmatch(rf"  (p\d+) -> (p\d+) \[label={_TEXT}\];", line).groups())
    assert {name for arrow in arrows for name in arrow[:2]} == set(boxes)
    return boxes, arrows


def kinds(boxes):
    return Counter(kind for kind, _ in boxes.values())


def test_tic_tac_toe_has_its_published_positions(export):
    boxes, arrows = parsed(export("tic-tac-toe", "game.dot"))
    assert kinds(boxes) == {"start": 1, "position": 5478 - 958, "end": 958}
    assert len(arrows) == 1 + 16167
    assert sum("Ann wins" in words for _, words in boxes.values()) == 626
    assert arrows[1][2] == r"Ann marks square 0.\l"


def test_a_limit_on_turns_leaves_positions_unexplored(export):
    boxes, _ = parsed(export("tic-tac-toe", "game.dot", "--turns=2"))
    assert kinds(boxes) == {"start": 1, "position": 1 + 9, "unexplored": 72}


@pytest.mark.parametrize("options", [[], ["--turns=2"]])
def test_the_interpreter_draws_the_same(export, options):
    game = write_game(DICE_AND_STEPS)
    native = export(game, "native.dot", *options).read_text(encoding="utf-8")
    assert native == export(game, "plain.dot", "--engine=interpreter", *options).read_text(encoding="utf-8")
    assert "(or 1 other way)" in native


def test_a_hole_is_a_box_with_its_id(export):
    boxes, _ = parsed(export(write_game(NASTY_GAME), "game.dot"))
    assert [words for kind, words in boxes.values() if kind == "hole"] == [r"gap:out_of_bounds+n+turning\l"]


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_shows_users_text_as_it_was_written(export):
    path = export(write_game(NASTY_GAME), "game.dot")
    drawn = subprocess.run(["dot", "-Tsvg", path], capture_output=True, check=True)
    picture = ElementTree.fromstring(drawn.stdout)
    assert NASTY.replace("\u202e", "\ufffd") + "\\" in [one.text for one in picture.findall(".//{*}text")]
    assert len([one for one in picture.findall(".//{*}g") if "node" in one.get("class")]) == 4
