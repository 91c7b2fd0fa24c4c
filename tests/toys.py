"""Small specs, each of which leans on a corner of the IR that the bundled games leave alone."""

NEGATIVE_NUMBERS = '''
game("Ledger", players=2)

class Player(Seat):
    debt: int = count(least=-9, upto=9, start=-2)

class Book(Table):
    rate: int = count(least=-4, upto=4, start=-3)
    rest: int = count(least=-40, upto=40, start=0)

book = Book()

class Borrow(Decision):
    """{player} borrows {amount}."""
    player: Player
    amount: int = among((-7, -2, 3))

@step
def borrowing() -> None:
    """Zero is a rate too, and nothing can be divided by it."""
    player = mover()
    amount = decide(Borrow(player)).amount
    book.rest = (player.debt * amount) % book.rate + player.debt // book.rate - abs(book.rest) // -3
    player.debt = max(-9, min(player.debt + amount // 2, 10))
    book.rate = (book.rate + amount) % -5 + roll((0, 4))
    pass_turn()

@rule("Book")
def ruin() -> Ending | None:
    """The deepest debt ends the game."""
    return ending(winners=mover()) if any(player.debt == -9 for player in Player.all()) else None
'''

WIDE_STATE = '''
game("Vaults", players=3)

class Player(Seat):
    gold: int = count(upto=2**40, start=2**40 - 5)
    silver: int = count(least=-(2**35), upto=2**35, start=-(2**35) + 1)

class Bank(Table):
    days: int = count(upto=3)

bank = Bank()

class Rob(Decision):
    """{player} robs {victim}."""
    player: Player
    victim: Player = among(player.opponents())

@step
def robbing() -> None:
    """Gold turns into silver."""
    victim = decide(Rob(mover())).victim
    mover().silver += victim.gold // 1000
    victim.gold = victim.gold // 3 + victim.silver % 7
    bank.days += 1
    pass_turn()

@rule("Book")
def richest() -> Ending | None:
    """The most silver wins."""
    return ending(winners=highest(Player.all(), key=lambda player: player.silver)) if bank.days == 3 else None

@measure
def win(player: Player) -> float:
    """This seat's share."""
    return share(player)
'''

GRID = '''
game("Corners", players=2)

class Player(Seat): ...

class Board(Table):
    squares: list[list[Player | None]] = [[None] * 3 for _ in range(2)]

board = Board()

class Place(Decision):
    """{player} takes {row}, {column}."""
    player: Player
    row: int = among(range(2))
    column: int = among(range(3))

@step
def placing() -> None:
    """Take a square."""
    place = decide(Place(mover()))
    board.squares[place.row][place.column] = place.player
    pass_turn()

@rule("Book")
def only_free_squares(place: Place) -> bool:
    """A square is taken only once."""
    return board.squares[place.row][place.column] is None

@rule("Book")
def a_full_row_wins() -> Ending | None:
    """Three in a row win."""
    lined = [p for p in Player.all() if any(all(one is p for one in row) for row in board.squares)]
    return ending(winners=lined) if lined else None

@measure
def win(player: Player) -> float:
    """This seat's share."""
    return share(player)
'''

DICE_AND_STEPS = '''
game("Push", players=2)

class Player(Seat):
    score: int = count(upto=4)

class Cup(Table):
    risked: int = count(upto=4)

cup = Cup()

class Again(Decision):
    """{player} goes on: {again}."""
    player: Player
    again: bool = among((False, True))

class Rolled(Event): ...

@step
def rolling() -> None:
    """A blank loses what is at risk."""
    face = roll((0, 0, 1, 2))
    announce(Rolled())
    cup.risked = min(4, cup.risked + face) if face else 0
    if face and decide(Again(mover())).again:
        go_to(rolling)

@step(turn=False)
def banking() -> None:
    """What is at risk is kept."""
    mover().score = min(4, mover().score + cup.risked)
    cup.risked = 0
    pass_turn()

@rule("Book")
def four_wins() -> Ending | None:
    """Four points win."""
    done = [player for player in Player.all() if player.score == 4]
    return ending(winners=done) if done else None

@measure
def win(player: Player) -> float:
    """This seat's share."""
    return share(player)

@measure
def rolls(_: Rolled) -> int:
    """Rolls."""
    return 1
'''

TOYS = {"negative": NEGATIVE_NUMBERS, "wide": WIDE_STATE, "grid": GRID, "dice": DICE_AND_STEPS}
