"""Runs a command again whenever the spec or its claims are saved."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from ruleslawyer.analysis import catalogue
from ruleslawyer.errors import BadInput

_SECONDS_BETWEEN_LOOKS = 0.1


class _Saved(BaseException):
    """Drops a run that is out of date."""


def watch(
    game: str, run: Callable[[Callable[[], None]], object], complain: Callable[[BadInput], object]
) -> NoReturn:
    """`run` is given a function to call often. Only Ctrl-C ends this."""
    spec = catalogue.locate(game)
    if not spec.is_file():
        catalogue.find(game)  # it says what is wrong with the path
    while True:
        seen = _settled(spec)

        def give_way(seen: list[bytes | None] = seen) -> None:
            if _contents(spec) != seen:
                raise _Saved

        with suppress(_Saved):
            try:
                run(give_way)
            except BadInput as error:
                complain(error)
            print("\nWaiting for the next save. Ctrl-C stops.", file=sys.stderr, flush=True)
            while True:
                time.sleep(_SECONDS_BETWEEN_LOOKS)
                give_way()
        print(f"\n---- Saved at {time.strftime('%H:%M:%S')} ----\n", file=sys.stderr, flush=True)


def _settled(spec: Path) -> list[bytes | None]:
    """An editor may empty a file, or move it away, before it writes."""
    seen, now = None, _contents(spec)
    while now != seen:
        time.sleep(_SECONDS_BETWEEN_LOOKS / 2)
        seen, now = now, _contents(spec)
    return now


def _contents(spec: Path) -> list[bytes | None]:
    def read(path: Path | None) -> bytes | None:
        with suppress(OSError), (path or spec).open("rb") as file:
            return file.read(1 << 20)  # a longer one is refused anyway
        return None

    return [read(spec), read(catalogue.companion(spec, "claims", ".py"))]
