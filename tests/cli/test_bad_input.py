"""Bad input gives exit status 2 and one clear message."""

import shlex
from pathlib import Path

import pytest


def assert_refused(outcome, message):
    assert (outcome.status, outcome.out) == (2, ""), outcome.err
    assert message in outcome.err
    assert outcome.err.count("error") == 1
    assert len(outcome.err.splitlines()) <= 4


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bonfyre", "Did you mean 'bonfire'?"),
        ("'Go Ash Og'", "Did you mean 'go-ash-go'?"),
        ("''", "no game called ''"),
        ("missing.py", "cannot read missing.py"),
        ("no/such/folder", "cannot read no/such/folder"),
        ("odds", "GAME"),
        ("explor bonfire", "Did you mean 'explore'?"),
        ("bonfire go-ash-go", "go-ash-go"),
        ("list bonfire", "bonfire"),
        ("bonfire --player 3", "--players"),
        ("bonfire --players", "--players"),
        ("bonfire --players three", "three"),
        ("bonfire --players 2.5", "2.5"),
        ("bonfire --players 0", "players, not 0"),
        ("bonfire --players -3", "players, not -3"),
        ("bonfire --players 1", "2 to 4 players, not 1"),
        ("bonfire --players 5", "25 red matches of 20"),
        ("go-ash-go --players 100", "2 to 4 players, not 100"),
        ("bonfire --players 99999999999999999999", "players, not 99999999999999999999"),
        ("bonfire --set red", "NAME=VALUE"),
        ("bonfire --set red=", "NAME=VALUE"),
        ("bonfire --set =3", "NAME=VALUE"),
        ("bonfire --set rde=3", "Did you mean 'red'?"),
        ("bonfire --set players=3", "--players"),
        ("bonfire --set red=many", "whole number, not 'many'"),
        ("bonfire --set red=2.5", "whole number, not '2.5'"),
        ("bonfire --set red=nan", "whole number, not 'nan'"),
        ("bonfire --set red=-1", "at least 0, not -1"),
        ("bonfire --set flames=0", "at least 1, not 0"),
        ("bonfire --set red=99999999999999999999", "at most"),
        ("bonfire --set most=1000000", "4,096"),
        ("bonfire --set half=biuld", "Did you mean 'build'?"),
        ("bonfire --set half=1", "one of both, build, extinguish"),
        ("bonfire --set red=1 --set red=2", "twice"),
        ("bonfire --set red=1 --set RED=2", "twice"),
        ("little-nim --set start-stones=1 --set 'start stones=2'", "twice"),
        ("bonfire --without one_color_is_enough", "Did you mean 'one_colour_is_enough'?"),
        ("bonfire --without a_hit_clears", "no erratum 'a_hit_clears'"),
        ("bonfire --only team_can_wim", "Did you mean 'team_can_win'?"),
        ("odds go-ash-go --policy keep-hash", "Did you mean 'keep-ash'?"),
        ("odds bonfire --engine z3", "does not work out odds"),
        ("bonfire --engine fast", "'explore'"),
        ("bonfire --format xml", "'json'"),
        ("bonfire --threads 0", "threads must be"),
        ("bonfire --threads -2", "threads must be"),
        ("bonfire --turns -1", "turns must be"),
        ("bonfire --time-limit 0", "time limit must be"),
        ("bonfire --time-limit -5", "time limit must be"),
        ("bonfire --time-limit nan", "time limit must be"),
        ("bonfire --time-limit soon", "soon"),
        ("bonfire --memory-limit 500", "such as 500M"),
        ("bonfire --memory-limit lots", "such as 500M"),
        ("bonfire --memory-limit -1G", "such as 500M"),
        ("bonfire --memory-limit nanG", "such as 500M"),
        ("bonfire --memory-limit 1,5G", "such as 500M"),
        ("bonfire --memory-limit 0G", "memory limit must be"),
        ("bonfyre --format json", "Did you mean 'bonfire'?"),
    ],
)
def test_a_bad_command_line(verify, nim, line, message):
    assert_refused(verify(*shlex.split(line)), message)


@pytest.mark.parametrize("command", [[], ["explore"], ["odds"]], ids=["verify", "explore", "odds"])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "1:1: error E301: the file is empty"),
        (b"# to do\n\n", "E301"),
        (b'"""A game."""\n', "E301"),
        (b"x = 1\ndef broken(:\n", "bad.py:2:12: error E102"),
        (b"Each player takes five matches.\n", "E102"),
        (b"while True:\n    pass\n", "E103: 'while'"),
        (b"import os\n", "E104: a spec cannot import 'os'"),
        (b"from os import mkdir\nmkdir('ran')\n", "E104"),
        (b"open('ran', 'w')\n", "E103: Python's 'open'"),
        (b"__import__('os').mkdir('ran')\n", "E103"),
        (b"exec(\"open('ran', 'w')\")\n", "E103: Python's 'exec'"),
        (b"\x89PNG\r\n\x1a\n\x00\x00", "E101"),
        (b"\x00" * 64, "E102"),
        ("x = 1\n".encode("utf-16"), "UTF-8"),
        (b"#" * 200_000, "E401"),
        (b"x = " + b"-" * 5000 + b"1\n", "E402"),
    ],
    ids=lambda value: repr(value[:24]),
)
def test_a_bad_spec(verify, command, content, message):
    Path("bad.py").write_bytes(content)
    assert_refused(verify(*command, "bad.py"), message)
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"def broken(:\n", "E102"), (b"open('ran', 'w')\n", "E103"), (b"\xff\xfe\x00", "E101")],
)
def test_a_bad_claims_file(verify, nim, content, message):
    Path("little_nim_claims.py").write_bytes(content)
    outcome = verify(nim)
    assert_refused(outcome, message)
    assert outcome.err.startswith("little_nim_claims.py:1:")
    assert not Path("ran").exists()


@pytest.mark.parametrize("name", ["games", "games/", "./games", "games.py", "."])
def test_a_folder_as_the_game(verify, name):
    Path(name).mkdir(exist_ok=True)
    assert_refused(verify(name), name.strip("./") or ".")


def test_a_claims_file_as_the_game(verify, nim):
    assert_refused(verify("little_nim_claims.py"), "claims")


def test_a_name_too_long_for_a_file(verify):
    assert_refused(verify("x" * 300 + ".py"), "cannot read")


def test_no_arguments_give_the_help(verify):
    outcome = verify()
    assert outcome.status == 2
    assert "Usage: verify" in outcome.out + outcome.err
