"""verify ci."""

from pathlib import Path
from typing import Any

import click

from ruleslawyer.cli.options import HELP, limit_options, report_format_option

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("ci", context_settings=HELP)
@click.option("--accept", is_flag=True, help="Rewrite proofs/lock.json with the present results.")
@report_format_option
@click.option("--markdown-file", type=_FILE, help="Also write the outcome there, as Markdown.")
@click.option("--sarif-file", type=_FILE, help="Also write the outcome there, as SARIF.")
@limit_options
def command(
    accept: bool, form: str, markdown_file: Path | None, sarif_file: Path | None, **limits: Any
) -> int:
    """Makes the runs in proofs/runs.toml, and fails if their results differ from proofs/lock.json.

    Without runs.toml, each spec in ./spec is run at its smallest player count. Limits apply to each run.
    """
    from ruleslawyer import api
    from ruleslawyer.cli.terminal import Terminal
    from ruleslawyer.files import write_text
    from ruleslawyer.reports.ci import FORMATS

    terminal = Terminal()
    try:
        outcome = api.ci(accept=accept, on_progress=terminal.progress, **limits)
    finally:
        terminal.clear()
    terminal.show(FORMATS[form](outcome))
    for path, other_form in ((markdown_file, "markdown"), (sarif_file, "sarif")):
        if path:
            write_text(path, FORMATS[other_form](outcome) + "\n")
    return outcome.exit_code
