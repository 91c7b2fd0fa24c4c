"""What tests of every package need."""

import ast
import re
import textwrap
from pathlib import Path

from ruleslawyer import language

ROOT = Path(__file__).parent.parent
_STUB = ast.parse(Path(language.__file__).with_suffix(".pyi").read_text(encoding="utf-8"))
WORDS = sorted(
    {
        node.name
        for node in _STUB.body
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and not node.name.startswith("_")
    }
)


def with_imports(text):
    """Puts one line before the text, which imports the words of the language that it calls or names."""
    text = textwrap.dedent(text).lstrip("\n")
    used = [
        word
        for word in WORDS
        if re.search(
            rf"(?<![\w.]){word}\b" if word[0].isupper() else rf"(?<![\w.])(?<!def )(@{word}\b|{word}\()", text
        )
    ]
    return f"from ruleslawyer.language import {', '.join(used or ['game'])}\n{text}"


def write_game(spec, claims=None, name="toy"):
    """Writes NAME.py, and NAME_claims.py if there are claims, into the current folder."""
    Path(f"{name}.py").write_text(with_imports(spec), encoding="utf-8")
    if claims:
        Path(f"{name}_claims.py").write_text(with_imports(claims), encoding="utf-8")
    return Path(f"{name}.py")
