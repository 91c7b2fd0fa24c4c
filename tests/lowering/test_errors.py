"""The code, place and wording of each error."""

import re
from pathlib import Path

import pytest

from lowering.mistakes import MISTAKES, TOO_MUCH, WHOLE_FILES
from lowering.sandbox import lowered, toy
from ruleslawyer import language, lowering
from ruleslawyer.errors import SpecError
from ruleslawyer.language.source import read_source
from ruleslawyer.lowering.loader import load
from ruleslawyer.lowering.spec import Choices


def refusal(mistake):
    with pytest.raises(SpecError) as raised:
        for policy in (None, "p"):
            lowered(toy(mistake.step, mistake.rest), mistake.claims, policy=policy)
    return raised.value


@pytest.mark.parametrize("mistake", MISTAKES + TOO_MUCH, ids=lambda one: f"{one.code} {one.message[:40]}")
def test_a_mistake_is_told_with_its_place(mistake):
    error = refusal(mistake)
    assert (error.code, (error.place.line, error.place.column), error.message, error.hint) == mistake[:4]
    assert error.place.file == ("toy_claims.py" if mistake.claims else "toy.py")


@pytest.mark.parametrize("code", WHOLE_FILES)
def test_a_file_that_is_wrong_as_a_whole(code):
    data, message = WHOLE_FILES[code]
    Path("toy.py").write_bytes(data)
    with pytest.raises(SpecError) as raised:
        load(read_source(Path("toy.py"), "toy.py"), None, Choices())
    assert str(raised.value).splitlines()[0] == f"toy.py:1:1: error {code}: {message}"


def test_an_error_shows_its_line_with_carets():
    (mistake,) = (one for one in MISTAKES if one.code == "E204")
    assert str(refusal(mistake)).splitlines() == [
        "toy.py:26:5: error E204: Player has no field 'cions'",
        "    mover().cions = 1",
        "    ^^^^^^^^^^^^^",
        "Did you mean 'coins'?",
    ]


def test_every_code_has_an_example():
    files = [path for package in (language, lowering) for path in Path(package.__file__).parent.glob("*.py")]
    codes = {code for path in files for code in re.findall(r'"(E\d{3})"', path.read_text(encoding="utf-8"))}
    assert codes == {*WHOLE_FILES, *(mistake.code for mistake in MISTAKES + TOO_MUCH)}
