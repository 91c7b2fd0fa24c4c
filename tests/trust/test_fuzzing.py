"""Whatever a spec or a claims file holds, the answer is a result or exit status 2. FUZZ=5000 tries more."""

import os
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import ROOT, WORDS, with_imports
from ruleslawyer import cli
from trust.whole_specs import FEATURES, Recipe

CASES = int(os.environ.get("FUZZ", 150))
TOKEN = re.compile(r'""".*?"""|"[^"\n]*"|\w+|[=!<>+-]=|->|//|\*\*|\s+|.', re.DOTALL)
ODD_WORDS = [
    *WORDS,
    "None",
    "True",
    "()",
    "[]",
    "{}",
    '""',
    "...",
    "0",
    "-1",
    "4097",
    "2**62",
    "1.5",
    "lambda: 0",
]
ODD_WORDS += ["Player", "mover()", "Player.all()", "int", "list[int]", "range(0)", "玩家", "f'{1:{2}}'"]


def _bundled(name):
    files = (next(ROOT.glob(pattern)) for pattern in (f"spec/**/{name}.py", f"proofs/**/{name}_claims.py"))
    return [file.read_text(encoding="utf-8").replace(f"from {name} ", "from toy ") for file in files]


SOUND = [
    *map(
        _bundled, ("bonfire", "nim", "kuhn_poker", "tic_tac_toe", "mirror_duel", "short_whist", "tall_tales")
    ),
    *(list(map(with_imports, Recipe((name,), 1, False, 0).written())) for name in FEATURES),
]


def mutated(text, random):
    """Mostly a word for a word, since most other changes get no further than Python's parser."""
    if random.random() < 0.3:
        parts = text.splitlines(keepends=True)
        parts[random.randrange(len(parts))] = random.choice(["", "", *parts])
        parts.insert(random.randrange(len(parts)), random.choice([""] * 2 * len(parts) + parts))
        return "".join(parts)
    parts = TOKEN.findall(text)
    body = next(at for at, part in enumerate(parts) if part in ("game", "@"))
    words = [at for at in range(body, len(parts)) if re.match(r'\w|"(?!"")', parts[at])]
    parts[random.choice(words)] = random.choice([parts[random.choice(words)], random.choice(ODD_WORDS)])
    return "".join(parts)


def assert_answered(spec, claims, command=()):
    Path("toy.py").write_bytes(spec)
    Path("toy_claims.py").write_bytes(claims)
    limits = ["--engine", "interpreter", "--turns", "1", "--time-limit", "2"]
    assert cli.run([*command, "toy.py", *limits]) in (0, 1, 2, 3)


@pytest.fixture(autouse=True)
def _faults_are_raised(monkeypatch):
    monkeypatch.setenv("RULESLAWYER_DEBUG", "1")


@pytest.mark.filterwarnings("ignore:The recursion limit will not be reset")
@settings(max_examples=CASES)
@given(st.sampled_from(SOUND), st.randoms(use_true_random=True))
def test_a_mutated_game(files, random):
    files, which = list(files), random.random() < 0.25
    files[which] = mutated(files[which], random)
    assert_answered(*(text.encode() for text in files), random.choice([(), (), ("odds",)]))


@settings(max_examples=CASES)
@given(st.booleans(), st.integers(0, 2000), st.integers(0, 3000), st.binary() | st.text().map(str.encode))
def test_bytes_in_place_of_some_or_all_of_a_file(which, start, length, junk):
    files = [text.encode() for text in SOUND[1]]
    files[which] = files[which][:start] + junk + files[which][start + length :]
    assert_answered(*files)
