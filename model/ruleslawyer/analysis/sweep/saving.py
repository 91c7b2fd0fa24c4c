"""Keeps the finished points of a sweep until the whole of it is finished."""

import os
import re
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

import platformdirs

import ruleslawyer
from ruleslawyer.analysis.sweep.points import FORMAT, Point, Task
from ruleslawyer.errors import BadInput
from ruleslawyer.files import write_text

_SECONDS_KEPT = 30 * 24 * 3600
_OURS = re.compile(r"sweep-[0-9]+-[0-9a-f]{32}")


def _digest(*parts: str) -> str:
    return sha256(ascii(parts).encode()).hexdigest()


@cache
def _own_source() -> str:
    files = sorted(Path(ruleslawyer.__file__).parent.rglob("*.py"))
    return _digest(*(sha256(file.read_bytes()).hexdigest() for file in files))


class Saved:
    """A task holds the spec and every option but the limits, and no point that met a limit is saved."""

    def __init__(self, tasks: Sequence[Task]) -> None:
        usual = platformdirs.user_state_path("ruleslawyer") / "sweeps"
        self._home = Path(os.environ.get("RULESLAWYER_SWEEPS") or usual)
        self._key = _digest(_own_source(), *(task.dumped() for task in tasks))
        self._folder = self._home / f"sweep-{FORMAT}-{self._key[:32]}"
        self.trouble = ""

    def point(self, number: int) -> Point | None:
        with suppress(OSError, ValueError):
            seal, _, text = (self._folder / f"{number}.point").read_text(encoding="utf-8").partition("\n")
            if seal == _digest(self._key, str(number), text):
                return Point.parsed(text)
        return None

    def keep(self, number: int, point: Point) -> None:
        text = point.dumped()
        try:
            write_text(self._folder / f"{number}.point", f"{_digest(self._key, str(number), text)}\n{text}")
        except BadInput as error:
            self.trouble = f"Finished points are not saved: {error}."

    def forget(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def forget_abandoned(self) -> None:
        with suppress(OSError):
            for folder in self._home.iterdir():
                if _OURS.fullmatch(folder.name) and time.time() - folder.stat().st_mtime > _SECONDS_KEPT:
                    shutil.rmtree(folder, ignore_errors=True)
