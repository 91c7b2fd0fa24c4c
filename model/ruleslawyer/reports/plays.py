"""A play, move by move, or as a plan to play from."""

from ruleslawyer.reports.layout import columns, wrapped
from ruleslawyer.results import Move, Play, counted


def play_lines(play: Play, turn_word: str, indent: int, lead: str = "") -> list[str]:
    lead = lead or ("Shortest play" if play.shortest else "A play")
    heading = f"{' ' * indent}{lead}, {counted(play.turns, turn_word)}"
    if len(play.moves) == 1 and play.repeats_from is None:
        (move,) = play.moves
        return [
            f"{heading}, {move.situation}" if move.situation else heading,
            *move_lines(move, " " * (indent + 2)),
        ]
    lines, earlier = [heading], 0
    for at, move in enumerate(play.moves):
        if at == play.repeats_from:
            lines.append(f"{' ' * (indent + 2)}From here it repeats:")
        label = f"{move.turn}." if move.turn > earlier else "-"
        earlier = move.turn
        lines += move_lines(move, f"{label:>{indent + 5}} ", move.situation)
    return lines


def move_lines(move: Move, first: str, situation: str = "") -> list[str]:
    opening = [f"{situation[:1].upper()}{situation[1:]}:"] if situation else []
    plain = "Set-up." if move.step == "setup" else f"{move.step.replace('_', ' ').capitalize()}."
    lines = wrapped(" ".join([*opening, *move.lines]) or plain, first)
    if move.changes:
        lines += wrapped("; ".join(move.changes), " " * len(first) + "-> ")
    for hole in move.passes:
        lines += wrapped(f"(This passes the open hole {hole}.)", " " * len(first))
    return lines


def plan_lines(play: Play, turn_word: str, indent: int) -> list[str]:
    """A row for each move, and a column for each player."""
    moves = [move for move in play.moves if move.choices]
    said = [
        (who, words.removeprefix(f"{who} ").removesuffix("."))
        for move in moves
        for who, words in move.choices
    ]
    if not said:
        return play_lines(play, turn_word, indent)
    players = list(dict.fromkeys(who for who, _ in said))
    # The verb that every cell starts with goes into the heading.
    verbs = {words.partition(" ")[:2] for _, words in said}
    prefix = "".join(verbs.pop()) if len(verbs) == 1 and all(" " in words for _, words in said) else ""
    rows = [[turn_word, "", *(f"{who} {prefix}".strip() for who in players)]]
    cells = iter(said)
    for move in moves:
        own = [next(cells) for _ in move.choices]
        parts = ("; ".join(words.removeprefix(prefix) for who, words in own if who == one) for one in players)
        rows.append([str(move.turn), move.situation, *parts])
    return columns(rows, indent)
