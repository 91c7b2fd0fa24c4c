"""verify cover"""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from ruleslawyer.cli.options import HELP, format_option
from ruleslawyer.cli.play import read_line, show

if TYPE_CHECKING:
    from ruleslawyer.analysis.cover.coverage import Coverage, Covered, Desk

_PROMPT = "Numbers or names of rules, f for flavour, Enter to skip, q to stop: "


def _pairs(_: click.Context, option: click.Parameter, typed: tuple[str, ...]) -> list[tuple[str, str]]:
    pairs = [one.partition("=")[::2] for one in typed]
    for name, which in pairs:
        if not name.strip() or (option.name == "cite" and not which.strip()):
            raise click.BadParameter(f"'{name}' is not of the form RULE=SENTENCE")
    return pairs


@click.command("cover", context_settings=HELP)
@click.argument("game")
@click.argument("rulebook")
@click.option("--cite", multiple=True, metavar="RULE=SENTENCE", callback=_pairs, help="Record a citation.")
@click.option("--flavour", "--flavor", multiple=True, metavar="SENTENCE", help="Mark it as needing no rule.")
@click.option(
    "--uncite",
    multiple=True,
    metavar="RULE[=SENTENCE]",
    callback=_pairs,
    help="Take citations back. RULE may be 'flavour'.",
)
@click.option("--prune", is_flag=True, help="Forget the citations whose sentence or rule is gone.")
@click.option("--ask", is_flag=True, help="Go through the uncited sentences one by one.")
@click.option("--all", "every", is_flag=True, help="List every sentence, with what cites it.")
@format_option
def command(
    game: str, rulebook: str, cite: list[tuple[str, str]], flavour: tuple[str, ...],
    uncite: list[tuple[str, str]], prune: bool, ask: bool, every: bool, form: str,
) -> int:  # fmt: skip
    """Lists the sentences of RULEBOOK that no rule of GAME cites, and the rules whose sentence has changed.

    RULEBOOK is text or Markdown. SENTENCE is a number from the list, several such as 3,7-9, or some words
    that only one sentence has. Only fingerprints are stored, beside the game's claims.
    """
    from ruleslawyer.analysis import catalogue
    from ruleslawyer.analysis.cover.coverage import Desk
    from ruleslawyer.reports.cover import cover_json, cover_text, recorded_lines

    if ask and form == "json":
        raise click.UsageError("--ask talks in text, so it does not go with --format json")
    desk = Desk(catalogue.find(game), rulebook)
    made = desk.edit(cite, flavour, uncite, prune=prune)
    if made and form == "text":
        show([*recorded_lines(made), ""])
    if ask:
        found = desk.coverage()
        all(_asked(desk, found, one) for one in found.uncited)
        show([" "])
    found = desk.coverage()
    print(cover_json(found) if form == "json" else cover_text(found, every=every), flush=True)
    return found.exit_code


def _asked(desk: Desk, found: Coverage, one: Covered) -> bool:
    """Records the answer at once, and says whether to go on."""
    from ruleslawyer.errors import BadInput
    from ruleslawyer.reports.cover import recorded_lines, sentence_lines
    from ruleslawyer.reports.layout import wrapped

    guesses = {str(at): name for at, name in enumerate(one.perhaps, 1)}
    show(["", *sentence_lines(one.sentence)])
    for at, name in guesses.items():
        show(wrapped(f"{name}: {found.parts[name].text}", f"{at:>8}) "))
    which = one.sentence.fingerprint
    while (typed := read_line(_PROMPT, as_typed=True)) is not None and typed.lower() not in ("q", "quit"):
        names = [guesses.get(word, word) for word in typed.replace(",", " ").split()]
        try:
            is_flavour = typed.lower() in ("f", "flavour", "flavor")
            made = desk.edit(flavour=[which]) if is_flavour else desk.edit((name, which) for name in names)
        except BadInput as error:
            show([f"error: {error}"])
        else:
            show(recorded_lines(made))
            return True
    return False
