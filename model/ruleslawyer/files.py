"""Writing files so that an interruption never leaves half of one."""

import os
from pathlib import Path
from secrets import token_hex

from ruleslawyer.errors import BadInput


def write_text(path: Path, text: str) -> None:
    """Replaces the file at once or not at all, and makes its folder if there is none."""
    draft = path.parent / f".{token_hex(8)}.draft"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("x", encoding="utf-8", newline="\n") as stream:
                stream.write(text)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from error
