"""Where results and progress go. Colour and a spinner are for a terminal only."""

import sys
import time
from typing import TYPE_CHECKING

from ruleslawyer.reports.layout import inert

if TYPE_CHECKING:
    from rich.status import Status

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_LOG_LINES = 5.0
_STYLES = {
    r"(?m)^proved\b": "bold green",
    r"(?m)^(refuted|unknown)\b": "bold yellow",
    r"(?m)^(gap|conflict|components|example|endless|dead|trap)(?=  )": "bold red",
    r"(?m)^As printed: .*": "bold",
    r"(?m)^ +(-> |id: ).*": "dim",
}


class Terminal:
    def __init__(self) -> None:
        self._next_progress = time.monotonic() + _QUIET_SECONDS
        self._spinner: Status | None = None

    def progress(self, doing: str, *, at_once: bool = False) -> None:
        if time.monotonic() < self._next_progress and not at_once:
            return
        if not sys.stderr.isatty():
            self._next_progress = time.monotonic() + _SECONDS_BETWEEN_LOG_LINES
            print(inert(doing), file=sys.stderr, flush=True)
            return
        from rich.console import Console
        from rich.text import Text

        if not self._spinner:
            self._spinner = Console(stderr=True).status("")
            self._spinner.start()
        self._spinner.update(Text(inert(doing)))

    def clear(self) -> None:
        if self._spinner:
            self._spinner.stop()
            self._spinner = None

    def show(self, words: str) -> None:
        self.clear()
        if not sys.stdout.isatty():
            print(words, flush=True)
            return
        from rich.console import Console
        from rich.text import Text

        styled = Text(words)
        for pattern, style in _STYLES.items():
            styled.highlight_regex(pattern, style)
        Console(soft_wrap=True).print(styled)
