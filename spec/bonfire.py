"""A team lights five flames and puts them out again, by playing matches at once without naming numbers."""

from ruleslawyer.language import (
    Decision, Ending, Event, Question, Seat, Table, among, announce, ask, assumption, components, count,
    ending, erratum, example, game, measure, parameter, parts, reading, rule, situation, step, together,
    winners,
)  # fmt: skip

PLAYERS = game("Bonfire Party", players=range(2, 5), turn="call")

RED = parameter("Red matches in each hand.", 5)
BLUE = parameter("Blue matches in each hand.", 5)
MOST = parameter("The most matches that one player puts down in a call.", 3, least=1)
FLAMES = parameter("The largest flame.", 5, least=1)
HALF = parts(
    "Which halves are played?",
    both="Build the fire, and if that succeeds, put it out.",
    build="Only build the fire.",
    extinguish="Only put it out.",
)
TOTALS = reading(
    "Which matches count towards the totals?",
    this_call="Only the matches of this call count.",
    on_the_base="Every match played in this half counts.",
)
COLOURS = reading(
    "May one player put down both colours at once?",
    any_mix="One player may mix colours in a call.",
    one_colour="One player's matches are all of one colour.",
)
assumption("Two to four people play, as far as the box allows.")
assumption("Everyone remembers who played what, so every hand can be worked out.")
assumption("Talk during play says nothing definite about numbers or colours; a plan made before is allowed.")
assumption("Extinguishing scores the flames removed.")

RED_MATCHES = components("Components", box=20, needed=PLAYERS * RED)
BLUE_MATCHES = components("Components", box=20, needed=PLAYERS * BLUE)
FLAME_PIECES = components("Components", box=5, needed=FLAMES)


class Player(Seat):
    red: int = count(upto=RED, start=RED)
    blue: int = count(upto=BLUE, start=BLUE)


class Base(Table):
    building: bool = HALF != "extinguish"
    flames: int = count(upto=FLAMES, start=FLAMES if HALF == "extinguish" else 0)
    red: int = count(upto=PLAYERS * RED)
    blue: int = count(upto=PLAYERS * BLUE)


base = Base()


def target() -> int:
    return base.flames + 1 if base.building else base.flames


def a_hand_is_empty() -> bool:
    return any(player.red + player.blue == 0 for player in Player.all())


class Call(Decision):
    """{player} plays {red} red and {blue} blue."""

    player: Player
    red: int = among(range(MOST + 1))
    blue: int = among(range(MOST + 1))


class Ignites(Question[bool]):
    """Do totals of {red} red and {blue} blue clear target {target()}?"""

    red: int
    blue: int


class Played(Event):
    call: Call


class Called(Event): ...


class Cleared(Event):
    """Target {target()} is cleared."""


@situation
def where() -> str:
    return f"{'building' if base.building else 'extinguishing'}, target {target()}"


@step
def calling() -> None:
    """Everyone plays at once, unseen. After a miss they try the same target again."""
    calls = together(Call(player) for player in Player.all())
    for call in calls:
        announce(Played(call))
    red = sum(call.red for call in calls) if TOTALS == "this_call" else base.red
    blue = sum(call.blue for call in calls) if TOTALS == "this_call" else base.blue
    if ask(Ignites(red, blue)):
        announce(Cleared())
    announce(Called())


@rule("Order of Play, step 2")
def one_to_three(call: Call) -> bool:
    """A player puts down at least one match and at most three."""
    return 1 <= call.red + call.blue <= MOST


@rule("Order of Play, step 2")
def from_the_hand(call: Call) -> bool:
    """A player picks the colours freely, from the matches that they hold."""
    mixed = call.red > 0 and call.blue > 0
    return (
        call.red <= call.player.red and call.blue <= call.player.blue and (COLOURS == "any_mix" or not mixed)
    )


@rule("Order of Play, step 3")
def a_hit_clears(total: Ignites) -> bool | None:
    """A colour that adds up to the target clears it."""
    return True if total.red == target() or total.blue == target() else None


@rule("Order of Play, step 3")
def a_flame_is_placed(_: Cleared) -> None:
    """A cleared flame goes on the base, and the next larger one is the target."""
    if base.building:
        base.flames += 1


@example("Order of Play, first example", players=4)
def one_colour_hits(total: Ignites) -> bool | None:
    """At target 1, totals of 3 red and 1 blue succeed."""
    return True if (target(), total.red, total.blue) == (1, 3, 1) else None


@example("Order of Play, second example", players=4)
def both_colours_hit(total: Ignites) -> bool | None:
    """At target 3, totals of 3 red and 3 blue succeed."""
    return True if (target(), total.red, total.blue) == (3, 3, 3) else None


@rule("Order of Play, step 4")
def a_miss_fails(total: Ignites) -> bool | None:
    """A colour that misses the target fails the call."""
    return False if total.red != target() or total.blue != target() else None


@rule("Order of Play, step 5")
def matches_are_spent(played: Played) -> None:
    """Hit or miss, what was played leaves the hand and lies on the base."""
    played.call.player.red -= played.call.red
    played.call.player.blue -= played.call.blue
    base.red += played.call.red
    base.blue += played.call.blue


@rule("Scoring", when=HALF != "extinguish")
def an_empty_hand_ends_building() -> Ending | None:
    """When another call is due and someone has no matches left, the game is over."""
    return ending() if base.building and base.flames < FLAMES and a_hand_is_empty() else None


@rule("End of the Game", when=HALF == "build")
def the_fire_is_built() -> Ending | None:
    """Clearing the largest flame completes the bonfire."""
    return ending(winners=Player.all()) if base.flames == FLAMES else None


@rule("Fire Extinguishing, Preparation", when=HALF == "both")
def hands_are_refilled(_: Called) -> None:
    """With the fire built, everyone gets a full hand again, and the team starts to put it out."""
    if base.building and base.flames == FLAMES:
        for player in Player.all():
            player.red, player.blue = RED, BLUE
        base.red, base.blue, base.building = 0, 0, False


@rule("Fire Extinguishing, How to Play", when=HALF != "build")
def a_flame_is_removed(_: Cleared) -> None:
    """Each success takes the largest flame off the base, and the one below is the target."""
    if not base.building:
        base.flames -= 1


@rule("Fire Extinguishing, End of the Game", when=HALF != "build")
def an_empty_hand_ends_extinguishing() -> Ending | None:
    """As soon as someone runs out of matches, the game is over."""
    return ending() if not base.building and a_hand_is_empty() else None


@rule("Fire Extinguishing, End of the Game", when=HALF != "build")
def the_fire_is_out() -> Ending | None:
    """Clearing the smallest flame puts the fire out."""
    return ending(winners=Player.all()) if not base.building and base.flames == 0 else None


@erratum("The first printed example", overrides=a_miss_fails)
def one_colour_is_enough(total: Ignites) -> bool | None:
    """When one colour hits the target, it does not matter that the other misses."""
    return True if (total.red == target()) != (total.blue == target()) else None


@erratum("Our ruling, to match building", overrides=an_empty_hand_ends_extinguishing, when=HALF != "build")
def last_flame_counts() -> Ending | None:
    """Clearing the last target wins, even if that call empties a hand."""
    return ending(winners=Player.all()) if not base.building and base.flames == 0 else None


@measure
def win() -> bool:
    """Every half in play is won."""
    return bool(winners())


@measure
def score(_: Cleared) -> int:
    """Targets cleared."""
    return 1


@measure
def calls(_: Called) -> int:
    """Calls made."""
    return 1


@measure
def matches(played: Played) -> int:
    """Matches played."""
    return played.call.red + played.call.blue
