"""verify export"""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ruleslawyer.cli.options import HELP, common_options

if TYPE_CHECKING:
    from ruleslawyer.analysis.job import Job
    from ruleslawyer.reports.export.document import Document

_FORMATS = {
    "smtlib": "smtlib", "smt-lib": "smtlib", "smtlib2": "smtlib", "smt2": "smtlib", "smt": "smtlib",
    "z3": "smtlib", "dot": "dot", "gv": "dot", "graphviz": "dot",
    "storm": "storm", "drn": "drn", "prism": "prism", "pm": "prism", "nm": "prism",
}  # fmt: skip
_COMMON = [one for one in click.command()(common_options(lambda: None)).params if one.name != "form"]


@click.command("export", context_settings=HELP, params=_COMMON)
@click.option("--to", metavar="FORMAT", help="smtlib, dot, storm or prism. Default: by the ending of --out.")
@click.option("--format", "form", metavar="FORMAT", help="The same as --to; or json, to print one object.")
@click.option(
    "--out", "-o", type=click.Path(path_type=Path), metavar="FILE", help="Default: standard output."
)
@click.option("--only", metavar="CLAIM", help="smtlib: ask about this claim, and not about holes.")
@click.option(
    "--policy", metavar="NAME", help="storm: random (the default), the spec's own, or best for a team."
)
@click.option("--seat", "seats", multiple=True, metavar="NAME", help="storm: this seat chooses freely.")
def command(
    game: str,
    to: str | None,
    form: str | None,
    out: Path | None,
    only: str | None,
    policy: str | None,
    seats: tuple[str, ...],
    **typed: Any,
) -> int:
    """Writes GAME for another tool.

    \b
      smtlib   for Z3 or cvc5: can play reach a hole within --turns (default 5)?
      dot      for Graphviz: the graph of positions, up to 10,000 of them
      storm    for Storm: a Markov model in its DRN format, with the measures as rewards
      prism    the same model in the PRISM language
    """
    import json

    from ruleslawyer.analysis import catalogue
    from ruleslawyer.analysis.job import Job, Options
    from ruleslawyer.budget import LimitReached
    from ruleslawyer.cli.terminal import Terminal
    from ruleslawyer.files import write_text
    from ruleslawyer.reports.layout import joined

    printing = (form or "").strip().lower()
    kind = _format([to, None if printing in ("text", "json") else form], out)
    if only is not None and kind != "smtlib":
        raise click.UsageError("--only goes with --to smtlib")
    if (policy is not None or seats) and kind not in ("drn", "prism"):
        raise click.UsageError("--policy and --seat go with --to storm")
    if typed["engine"] == "z3" and kind != "smtlib":
        raise click.UsageError("Z3 does not list positions. Use the engine auto, explore or interpreter")
    files, terminal = catalogue.find(game), Terminal()
    out = None if out == Path("-") else out
    if out:
        _check_target(out, files.paths)
    job = Job.of(files, Options(on_progress=terminal.progress, **typed))  # type: ignore[typeddict-item]
    try:
        document = _document(job, kind, only, policy, seats)
        job.budget.reserve(2 * sum(map(len, document.lines)))
    except LimitReached as limit:
        print(f"unknown: the export stopped at {limit}, and nothing was written.", file=sys.stderr)
        return 3
    finally:
        terminal.clear()
    if out:
        write_text(out, document.text)
    if printing == "json":
        head = {"schema": 1, "game": files.name, "players": job.spec.players, "to": kind}
        body = {"out": str(out)} if out else {"text": document.text}
        print(json.dumps(head | {"summary": document.summary} | body, indent=2), flush=True)
    elif out:
        print(joined([f"Wrote {out}.", *document.summary]), flush=True)
    else:
        # The tools read UTF-8, whatever the terminal does.
        sys.stdout.buffer.write(document.text.encode())
    return 0


def _format(typed: list[str | None], out: Path | None) -> str:
    from ruleslawyer.errors import suggestion

    ending = _FORMATS.get(out.suffix[1:].lower()) if out else None
    kinds = set()
    for name in (one for one in typed if one is not None):
        if not (kind := _FORMATS.get(name.strip().lower())):
            hint = suggestion(name, _FORMATS) or "There is: smtlib, dot, storm, prism."
            raise click.UsageError(f"there is no format '{name}'. {hint}")
        kinds.add("prism" if kind == "storm" and ending == "prism" else kind.replace("storm", "drn"))
    if len(kinds) > 1:
        raise click.UsageError("--to and --format name different formats")
    if not (kind := kinds.pop() if kinds else ending):
        raise click.UsageError("say what to write: --to smtlib, dot, storm or prism")
    return kind.replace("storm", "drn")


def _check_target(out: Path, sources: tuple[Path, Path | None]) -> None:
    from os.path import exists, isfile, samefile

    from ruleslawyer.errors import BadInput

    if exists(out) and not isfile(out):
        raise BadInput(f"cannot write {out}: it is not a file")
    if exists(out) and any(source and samefile(out, source) for source in sources):
        raise BadInput(f"{out} is part of the game itself. Choose another --out.")


def _document(job: Job, kind: str, only: str | None, policy: str | None, seats: tuple[str, ...]) -> Document:
    from ruleslawyer.reports.export import document

    if kind == "smtlib":
        return document.as_smtlib(job, only)
    if kind == "dot":
        return document.as_dot(job)
    return document.as_storm(job, policy, seats, is_prism=kind == "prism")
