"""Any log, saved play or position gives a result or exit 2. The fixture fails on exit 4."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

WORDS = st.sampled_from(
    ["Take", "Ann", "?", "table", "stones", "number", "winners", "turn", "\0", "\ud800", ""]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=5,
)
LINES = [
    {"version": 1, "players": 2, "settings": {}, "omits": [], "without": [], "game": "toy"},
    {"decision": "Take", "player": "Ann", "number": 1},
    {"position": {}},
    {"result": {}},
    {"draw": "x", "from": "y"},
    {"roll": 1},
]
READERS = [("conform", "toy.py", "input"), ("replay", "input"), ("play", "toy.py", "--from", "input")]
DAMAGE = [b"[" * 60_000, b"9" * 5000, b"\xff\xfe", b"\0", b"x" * 10**6, b"0x" + b"f" * 5000, b"1e999"]


@pytest.fixture(autouse=True)
def _toy(verify):
    verify("new", "toy.py")


def spoilt(data, value):
    if not value or not isinstance(value, dict | list) or not data.draw(st.integers(0, 5)):
        return data.draw(VALUES)
    value = value.copy()
    key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    value[key] = spoilt(data, value[key])
    return value


@settings(max_examples=100)
@given(st.data())
def test_spoilt_logs(verify, data):
    lines = [LINES[0], *data.draw(st.lists(st.sampled_from(LINES), max_size=3))]
    at = data.draw(st.integers(0, len(lines) - 1))
    lines[at] = spoilt(data, lines[at])
    Path("input").write_text("\n".join(map(json.dumps, lines)))
    assert verify(*READERS[0])[0] in (0, 1, 2)


@settings(max_examples=40)
@given(st.data())
def test_spoilt_plays(verify, data):
    if not Path("saved").exists():
        verify("play", "toy.py", "--seed", 1, "--save", "saved", typed=[1, 1])
    Path("input").write_text(json.dumps(spoilt(data, json.loads(Path("saved").read_text()))))
    assert verify(*READERS[1])[0] in (0, 1, 2)


@settings(max_examples=40)
@given(st.sampled_from(["players", "turn", "step", "given", "Ann.stones", "table"]), VALUES)
def test_spoilt_positions(verify, key, value):
    Path("input").write_text(f"version = 1\n{key} = {json.dumps(value, separators=(',', '='))}")
    assert verify(*READERS[2])[0] in (0, 1, 2)


@pytest.mark.parametrize("damage", DAMAGE, ids=lambda damage: repr(damage[:4]))
def test_damaged_files_are_refused(verify, damage):
    forms = [
        b'{"version": 1, "players": %s}',
        b'{"format": "ruleslawyer play", "version": %s}',
        b"version = 1\nplayers = %s",
    ]
    for reader, form in zip(READERS, forms, strict=True):
        Path("input").write_bytes(form % damage)
        assert verify(*reader)[0] == 2
