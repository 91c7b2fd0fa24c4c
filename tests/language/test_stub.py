"""The stub is what editors see, so it must offer just what the lowering does."""

import ast
import inspect
from pathlib import Path

import pytest

from helpers import WORDS
from ruleslawyer import language
from ruleslawyer.lowering.classes import RecordClass
from ruleslawyer.lowering.library import Builtin
from ruleslawyer.lowering.turn_order import SEAT_WORDS
from ruleslawyer.lowering.vocabulary import IMPORTABLE

STUB = ast.parse(Path(language.__file__).with_suffix(".pyi").read_text(encoding="utf-8"))


def declared(name):
    return [
        node for node in STUB.body if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == name
    ]


def test_the_stub_names_what_can_be_imported():
    assert sorted(IMPORTABLE) == WORDS


@pytest.mark.parametrize("name", [name for name, word in IMPORTABLE.items() if isinstance(word, Builtin)])
def test_a_function_has_the_same_named_arguments(name):
    in_stub = {arg.arg for node in declared(name) for arg in node.args.args + node.args.kwonlyargs}
    _, *parameters = inspect.signature(IMPORTABLE[name].function).parameters.values()
    by_name = {one.name for one in parameters if one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY)}
    assert in_stub == by_name


@pytest.mark.parametrize("name", [name for name, word in IMPORTABLE.items() if isinstance(word, RecordClass)])
def test_a_built_in_event_or_question_has_the_same_fields(name):
    (node,) = declared(name)
    assert tuple(member.target.id for member in node.body) == IMPORTABLE[name].fields


def test_a_seat_has_the_same_words():
    (node,) = declared("Seat")
    assert {member.name for member in node.body} == {"all", "at", *SEAT_WORDS}
