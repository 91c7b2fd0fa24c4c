"""Storm reads our models, and its values for them are ours."""

import re
from fractions import Fraction
from functools import cache
from itertools import product

import pytest
import stormpy

from helpers import write_game
from ruleslawyer import api
from toys import DICE_AND_STEPS

SMALL_FIRE = {"red": 3, "blue": 2, "flames": 3, "half": "build"}
SMALL_FIRE_OPTIONS = [f"--set={name}={value}" for name, value in SMALL_FIRE.items()]

PENNIES = '''
game("Pennies", players=2)

class Player(Seat):
    call: int = count(upto=2)

class Mat(Table):
    die: int = count(upto=2)
    guessed: bool = False
    done: bool = False

mat = Mat()

class Show(Decision):
    """{player} shows {side}."""
    player: Player
    side: int = among(range(3))

class Guess(Decision):
    """{player} guesses {face}."""
    player: Player
    face: int = among(range(3))

@step
def playing() -> None:
    """Both show at once. Then Bob guesses a die that he has seen, and one that he has not."""
    for shown in together(Show(player) for player in Player.all()):
        shown.player.call = shown.side
    seen = roll((0, 1, 2))
    first = decide(Guess(Player.at(1))).face
    second = decide(Guess(Player.at(1))).face
    mat.die = roll((0, 0, 1, 2))
    mat.guessed = first == seen and second == mat.die
    mat.done = True

@rule("Book")
def matching() -> Ending | None:
    """Bob wins if the sides match."""
    return ending(winners=Player.at(1 if Player.at(0).call == Player.at(1).call else 0)) if mat.done else None

@policy
def high(shown: Show) -> int:
    """Never 0, and mostly 2."""
    return shown.side

@measure
def win(player: Player) -> float:
    """This seat's share."""
    return share(player)

@measure
def guessed() -> bool:
    """Both guesses are right."""
    return mat.guessed

@measure
def max_() -> int:
    """A name that Storm keeps for itself."""
    return mat.die

@measure
def nothing() -> int:
    """Always 0, though its bounds do not say so."""
    return mat.die - mat.die * mat.done

@measure
def выигрыш() -> int:
    """A name in another script."""
    return -mat.die
'''


def storm(path, exact=True):
    """Storm's answer to each property that the file's heading lists."""
    listed = re.findall(r"^//   (\S+ \[.*?\]) +(.*)$", path.read_text(encoding="utf-8"), re.MULTILINE)
    number = stormpy.Rational if exact else float
    if path.suffix == ".drn":
        model = stormpy.build_model_from_drn[number](path)
    else:
        model = stormpy.build_model[number](stormpy.parse_prism_program(path))
    answers = {}
    for formula, name in listed:
        result = stormpy.model_checking(model, stormpy.parse_property(formula))
        answers[name] = Fraction(str(result.get_value(model.initial_states[0])))
    return answers


def ours(game, **options):
    return {name: value.exact for name, value in api.odds(game, **options).measures.items()}


def measures(answers):
    return {name: value for name, value in answers.items() if " " not in name}


@pytest.mark.parametrize("out", ["model.drn", "model.pm"])
@pytest.mark.parametrize("game", ["kuhn-poker", DICE_AND_STEPS, PENNIES], ids=["kuhn", "dice", "pennies"])
def test_storm_finds_our_fractions(export, game, out):
    game = write_game(game) if "\n" in game else game
    answers = storm(export(game, out))
    assert measures(answers) == ours(game, engine="interpreter")
    assert answers["the game ends"] == 1


def test_a_draw_counts_as_half_a_win(export):
    answers = storm(export("tic-tac-toe", "model.drn"), exact=False)
    assert answers["win[0]"] == pytest.approx(737 / 1260 + 160 / 1260 / 2)


@pytest.mark.parametrize("options", [[], ["--no-symmetry"], ["--engine=interpreter"]])
def test_reductions_change_no_value(export, options):
    answers = storm(export("bonfire", "model.drn", *SMALL_FIRE_OPTIONS, *options))
    assert measures(answers) == ours("bonfire", settings=SMALL_FIRE, engine="interpreter")


def test_a_policy_and_a_limit_on_turns(export):
    answers = storm(export("go-ash-go", "model.drn", "--policy=keep-ash", "--turns=1"), exact=False)
    bounds = api.odds("go-ash-go", policy="keep-ash", turns=1).measures["win[0]"]
    assert 0 < answers["win[0]"] == pytest.approx(bounds.low)
    assert 1 - answers["the game ends"] == pytest.approx(bounds.high - bounds.low)


def test_an_open_hole_is_labelled(export):
    answers = storm(export("bonfire", "model.drn", *SMALL_FIRE_OPTIONS, "--as-printed"))
    bounds = api.odds("bonfire", settings=SMALL_FIRE, as_printed=True, engine="interpreter").measures["win"]
    stopped = answers["play meets an open hole, or the limit on turns"]
    assert 0 < stopped == pytest.approx(bounds.high - bounds.low)


@pytest.mark.parametrize("out", ["model.drn", "model.nm"])
@pytest.mark.parametrize("engine", ["explore", "interpreter"])
def test_a_seat_learns_what_is_rolled_before_it_but_not_what_is_chosen_beside_it(export, out, engine):
    game = write_game(PENNIES)
    answers = storm(export(game, out, "--seat=bob", "--policy=high", "--engine", engine))
    assert (answers["win[1]"], answers["guessed"]) == (Fraction(2, 3), Fraction(1, 2))
    assert answers["выигрыш"] == Fraction(-3, 4)
    assert answers["win[0]"] == 1  # Bob may show 0, though the policy never does


def test_best_play_with_open_hands_and_rewards_below_zero(export):
    # Against random play, betting wins 3/2 with the higher card, and loses 1/2 with the lower.
    assert storm(export("kuhn-poker", "model.drn", "--seat=Ann"))["chips[0]"] == Fraction(1, 2)


def test_a_team_chooses_together(export):
    assert storm(export(write_game(PENNIES), "model.drn", "--policy=best"))["win[1]"] == 1


@pytest.mark.parametrize(
    ("options", "free"), [(["--policy=best"], 2), (["--seat=0"], 1), (["--seat=Bob"], 1)]
)
def test_best_play_in_bonfire_is_that_of_brute_force(export, options, free):
    def calls(red, blue):
        return [(r, b) for r, b in product(range(red + 1), range(blue + 1)) if 1 <= r + b <= 3]

    @cache
    def score(target, mine, theirs):
        if target > SMALL_FIRE["flames"] or not sum(mine) or not sum(theirs):
            return Fraction(0)

        def after(one, other):
            hit = target in (one[0] + other[0], one[1] + other[1])
            left = ((hand[0] - call[0], hand[1] - call[1]) for hand, call in ((mine, one), (theirs, other)))
            return hit + score(target + hit, *left)

        rows = [[after(one, other) for other in calls(*theirs)] for one in calls(*mine)]
        return max(max(row) if free == 2 else sum(row) / len(row) for row in rows)

    hand = SMALL_FIRE["red"], SMALL_FIRE["blue"]
    assert storm(export("bonfire", "model.drn", *SMALL_FIRE_OPTIONS, *options))["score"] == score(
        1, hand, hand
    )


def test_chances_too_fine_for_a_word_stay_exact(export):
    game = write_game('''
        game("Fine", players=1)

        class Player(Seat):
            hits: int = count(upto=4)
            done: bool = False

        class Aim(Decision):
            """{player} aims at {n}."""
            player: Player
            n: int = among(range(2))

        @step
        def aiming() -> None:
            """Four shots."""
            for _ in range(4):
                mover().hits += decide(Aim(mover())).n
            mover().done = True

        @rule("Book")
        def four() -> Ending | None:
            """Four hits win."""
            return ending(winners=[p for p in Player.all() if p.hits == 4]) if mover().done else None

        @policy
        def shaky(aim: Aim) -> int:
            """Hardly ever hits."""
            return 1 if aim.n else 1000002
    ''')
    assert list(measures(storm(export(game, "model.drn", "--policy=shaky"))).values()) == [
        Fraction(1, 1000003**4)
    ]
