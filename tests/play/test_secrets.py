"""A seat sees nothing that it may not see."""

import re
from pathlib import Path
from random import Random

import pytest

from helpers import write_game
from ruleslawyer.analysis import catalogue
from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.playing.passages import making, run_step
from ruleslawyer.analysis.playing.session import Session
from ruleslawyer.analysis.playing.stage import Stage
from ruleslawyer.analysis.playing.views import facts
from ruleslawyer.analysis.playing.written import Written, position_of
from ruleslawyer.interpreter.machine import paths

TOY = '''
game("Toy", players=2)

class Card(Kind):
    rank: int
    copies: int = 2

ACE, KING, QUEEN = Card("Ace", 1), Card("King", 2), Card("Queen", 3)

class Player(Seat):
    secret: int = hidden(count(upto=9))
    score: int = count(upto=9)
    held: Hand[Card] = hand()
    cards: Pile[Card] = pile()

class Middle(Table):
    deck: Pile[Card] = pile(full=True)
    trick: Pile[Card] = pile(face_up=True)
    done: bool = False

table = Middle()

class Pick(Decision):
    """{player} picks {n}."""
    player: Player
    n: int = among((7, 8))

class Give(Decision):
    """{player} gives {card}."""
    player: Player
    card: Card = among(player.cards)

class Bet(Decision):
    """{player} bets on {card} and {n}."""
    player: Player
    card: Card
    n: int
    bold: bool = among((True,))

class Note(Event):
    """Note {n}."""
    n: int

class Drew(Event):
    """Drew {card}."""
    card: Card

class Holds(Event):
    """Holds {player.cards}, and {player.held}."""
    player: Player

def grade(n: int) -> int:
    if n > 0:
        table.done = True
        return 5
    return 6

@setup
def deal() -> None:
    """Deal."""
    Player.at(1).secret = roll((3, 4))
    Player.at(1).cards.add(table.deck.draw())
    Player.at(1).cards.add(table.deck.draw())

@step
def turn() -> None:
    """Turn."""
    ann, bob = Player.at(0), Player.at(1)
    BODY
    table.done = True

@rule("End")
def over() -> Ending | None:
    """One turn."""
    return ending() if table.done else None
'''


def stage_of(game, **options):
    return Stage(Job.of(catalogue.find(game), options))


@pytest.mark.parametrize(
    ("body", "ann_sees", "bob_sees"),
    [
        ("bob.score = decide(Pick(bob)).n", "Bob picks [78].", "Bob picks 7."),
        ("decide(Pick(bob))", "Bob picks [78].", "Bob picks 7."),
        ("bob.secret = decide(Pick(bob)).n", "Bob picks <hidden>.", "Bob picks 7."),
        ("if decide(Pick(bob)).n == 7: bob.secret = 0", "Bob picks <hidden>.", "Bob picks 7."),
        ("bob.secret = bob.score = decide(Pick(bob)).n", "Bob picks [78].", "Bob picks 7."),
        ("bob.secret = roll((1, 2))", "The roll is <hidden>.", "The roll is [12]."),
        ("bob.score = roll((1, 2))", "The roll is [12].", "The roll is [12]."),
        ("announce(Note(bob.secret + 1))", "Note <hidden>.", "Note [45]."),
        ("announce(Note(1 if bob.secret > 3 else 2))", "Note <hidden>.", "Note [12]."),
        ("announce(Note(grade(bob.secret)))", "Note <hidden>.", "Note 5."),
        ("announce(Note(sum(one.secret for one in Player.all())))", "Note <hidden>.", "Note <hidden>."),
        ("announce(Note(len(table.deck)))", "Note 4.", "Note 4."),
        ("announce(Note(bob.cards.count(ACE)))", "Note <hidden>.", "Note [012]."),
        ("announce(Holds(bob))", "Holds some cards, and nothing.", "Holds CARD, CARD, and nothing."),
        ("show(f'It is {bob.secret}.')", "It is [34].", "It is [34]."),
        ("show(f'It is {bob.secret}.', to=bob)", "", "It is [34]. <Seen only by Bob.>"),
        ("c = table.deck.draw(); announce(Drew(c)); bob.held.put(c)", "Drew a card.", "Drew CARD."),
        ("c = table.deck.draw(); announce(Drew(c)); table.trick.add(c)", "Drew CARD.", "Drew CARD."),
        (
            "decide(Bet(bob, table.deck.draw(), ann.secret))",
            "Bob bets on a card and 0.",
            "Bob bets on CARD and <hidden>.",
        ),
        ("decide(Give(bob))", "Bob gives a card.", "Bob gives CARD."),
        ("show(decide(Give(bob)).card)", "Bob gives a card. CARD", "Bob gives CARD. CARD"),
        ("show(roll((1, 2)), to=bob)", "The roll is <hidden>.", "The roll is .*[12] <Seen only by Bob.>"),
        ("show(decide(Pick(bob)).n, to=bob)", "Bob picks <hidden>.", "Bob picks 7. 7 <Seen only by Bob.>"),
        ("c = table.deck.draw(); announce(Drew(c))", "Drew a card.", "Drew a card."),
        (
            "c = decide(Give(bob)).card; bob.cards.remove(c); table.deck.add(c)",
            "Bob gives a card.",
            "Bob gives CARD.",
        ),
        (
            "c = decide(Give(bob)).card; bob.cards.remove(c); table.trick.add(c)",
            "Bob gives CARD.",
            "Bob gives CARD.",
        ),
        (
            "c = decide(Give(bob)).card; bob.cards.remove(c); ann.cards.add(c)",
            "Bob gives CARD.",
            "Bob gives CARD.",
        ),
        (
            "table.deck.put_anywhere(table.deck.draw(), by=bob)",
            "Bob puts a card into the deck, under <hidden> of its cards.",
            "Bob puts .* into the deck, under 0 of its cards.",
        ),
    ],
)
def test_each_seat_is_told_only_its_part(body, ann_sees, bob_sees):
    stage = stage_of(write_game(TOY.replace("BODY", body)))
    for seat, expected in enumerate((ann_sees, bob_sees)):
        pattern = expected.replace("<", r"\(").replace(">", r"\)").replace("CARD", "(Ace|King|Queen)")
        for seed in range(4):
            session = Session(stage, seat, seed)
            while session.offers():
                session.choose(session.offers()[0])
            assert re.fullmatch(pattern, " ".join(session.latest.move.lines[:-1]))


def test_the_table_shows_only_the_backs_of_hidden_things():
    session = Session(stage_of(write_game(TOY.replace("BODY", "bob.held.put(table.deck.draw())"))), 0, 1)
    assert session.table()["Bob"] == {
        "secret": "(hidden)",
        "score": "0",
        "held": "a card",
        "cards": "2 cards",
    }
    assert session.table()["Table"]["deck"] == "3 cards"
    assert [move.changes for move in session.opening] == [(), ("Table: done yes",)]


def test_a_menu_does_not_show_another_seats_card(verify):
    body = "bob.held.put(table.deck.draw()); decide(Bet(ann, bob.held.card, bob.secret))"
    _, out = verify("play", write_game(TOY.replace("BODY", body)), typed=["why", "look", 1])
    assert "1) Ann bets on a card and (hidden)." in out
    assert not re.search("Ace|King|Queen", out)


def test_a_hole_does_not_give_a_secret_away(verify):
    status, out = verify("play", write_game(TOY.replace("BODY", "bob.secret += 8")))
    assert status == 1
    assert "Bob's secret would be (hidden), but can only be from 0 to 9." in out


def test_a_joint_move_is_told_only_once_everyone_has_chosen():
    session = Session(stage_of("bonfire", players=3), 2, 0)
    assert [move.lines for move in session.opening] == [(), ()]
    told = session.choose(session.offers()[0])[0]
    assert [line.split()[0] for line in told.lines[:3]] == ["Ann", "Bob", "Cy"]


def test_turns_that_look_alike_from_a_seat_are_told_alike():
    """Whatever Bob holds and draws, Ann's story depends only on what is open and on her own card."""
    stage, stories = stage_of("go-ash-go", players=3), {}
    for card in ("Glow", "Spike", "Fiery"):
        Path("p.toml").write_text(
            f'version = 1\nturn = "Bob"\nAnn.hand = "Small Child Fan"\nBob.hand = "{card}"\n'
            'Cy.hand = "Firequacker"\ntable.discards = ["Glow"]\n'
        )
        start = position_of(stage, Written.read(Path("p.toml")))
        for path in paths(stage.program, start):
            passage = run_step(stage, start, 0, making(path.picks), viewer=0)
            chosen = [
                prompt.offer(pick).values
                for prompt, pick in passage.made
                if prompt.stmt.menu and prompt.stmt.menu.kind == "decision"
            ]
            own = [line for line in passage.move.lines if "Seen only by" in line]
            assert all("Ann" in line.partition("Seen only by")[2] for line in own)
            looks = str((chosen, facts(stage, passage.end, 0), passage.ending, own))
            stories.setdefault(looks, []).append((passage.move.lines, passage.move.changes))
    assert max(map(len, stories.values())) > 10
    assert all(len(set(told)) == 1 for told in stories.values())


def test_whole_games_show_the_cards_played_and_never_those_drawn():
    stage, seen = stage_of("go-ash-go", players=3), []
    for seed in range(12):
        session, luck = Session(stage, 0, seed), Random(seed)
        while offers := session.offers():
            assert not any("hidden" in offer.words or "a card" in offer.words for offer in offers)
            session.choose(luck.choice(offers))
        assert session.latest.ending
        seen += [line for passage in session.passages for line in passage.move.lines]
    draws = [line for line in seen if re.match("(Bob|Cy) draws", line)]
    assert len(draws) > 25
    assert all(re.fullmatch(r"\w+ draws a card, and plays [A-Z][\w ]+\.", line) for line in draws)
    assert not [line for line in seen if "someone" in line]
