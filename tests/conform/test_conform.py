import json
import runpy
from functools import cache
from pathlib import Path

import pytest

from ruleslawyer.analysis import catalogue
from ruleslawyer.analysis.conform.checking import conformance
from ruleslawyer.analysis.conform.writing import sample
from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.playing.stage import Stage

START = {"version": 1, "players": 2}


def check(game, log, **options):
    return conformance(catalogue.find(game), log, options)


@cache
def played(game):
    return list(sample(Stage(Job.of(catalogue.find(game), {}), "random"), 12, 1))


def call(player, red, blue):
    return {"decision": "Call", "player": player, "red": red, "blue": blue}


@pytest.mark.parametrize("game", ["bonfire", "go-ash-go", "kuhn-poker", "tic-tac-toe", "mirror-duel"])
def test_every_position_is_that_of_the_interpreter(game):
    assert check(game, played(game)).counts["conforms"] == 12


def test_draws_may_be_left_out_only_if_the_header_says_so():
    log = [line for line in played("go-ash-go") if "draw" not in line]
    assert check("go-ash-go", log).counts["illegal"] == 12
    log = [line | {"omits": ["draws"]} if "version" in line else line for line in log]
    assert check("go-ash-go", log).counts["conforms"] == 12


def test_no_deal_explains_a_card_played_twice():
    plays = [{"decision": "Play", "player": seat, "card": "Firequacker"} for seat in (0, 1)]
    (game,) = check("go-ash-go", [START | {"omits": ["draws"]}, *plays]).games
    assert (game.verdict, game.line) == ("illegal", 3)


def test_each_game_gets_its_own_verdict_line_and_rule():
    hit = [call("Bob", 0, 2), call("ann", 1, 0)]
    games = [
        [call(0, 1, 0), call(1, 2, 2)],
        [call(1, 2, 2), call(0, 3, 3)],
        [call(0, 1, 0), call(0, 1, 0)],
        [call(0, 9, 0)],
        [*hit, {"position": {"table": {"flames": 0}}}],
        [*hit, {"result": {"winners": []}}],
        hit,
    ]
    found = [check("bonfire", [START, *game]).games[0] for game in games]
    assert [one.verdict for one in found] == ["illegal"] * 6 + ["unfinished"]
    assert [one.line for one in found] == [3, 2, 3, 2, 4, 4, 3]
    assert [found[at].rules[0].name for at in (0, 1, 3)] == ["one_to_three", "one_to_three", "Call"]
    (game,) = check("bonfire", [START, *hit], as_printed=True).games
    assert (game.verdict, game.hole.id) == ("hole", "conflict:a_hit_clears+a_miss_fails")


def test_line_ends_marks_tabs_and_case_change_nothing(verify):
    lines = (json.dumps(line, separators=(",\t", ":\t")).lower() for line in played("kuhn-poker"))
    Path("my log.jsonl").write_bytes(("\ufeff" + "\r\n\r\n".join(lines)).encode())
    status, printed = verify("conform", "kuhn-poker", "my log.jsonl")
    assert (status, "12 whole and legal" in printed) == (0, True)


def test_a_saved_finding_fails_while_it_is_open(verify):
    hole = "conflict:a_hit_clears+a_miss_fails"
    assert verify("replay", "bonfire", hole, "--as-printed", "--turns", 1, "--save", "test_it.py")[0] == 0
    tests = [test for name, test in runpy.run_path("test_it.py").items() if name.startswith("test_")]
    assert len(tests) == 2
    for test in tests:
        with pytest.raises(AssertionError, match="a_hit_clears"):
            test()


def test_a_saved_failure_keeps_its_text_as_text(verify):
    log = [START | {"id": "'''\"\n\\"}, call(0, 3, 3)]
    Path("log").write_text("\n".join(map(json.dumps, log)))
    assert verify("conform", "bonfire", "log", "--save", "test_it.py")[0] == 1
    assert runpy.run_path("test_it.py")["LOG"] == log
    assert verify("conform", "bonfire", "log", "--save", "test_it.py")[0] == 2


def test_accents_and_other_scripts_match_however_they_are_composed(verify):
    verify("new", "toy.py")
    spec = Path("toy.py").read_text(encoding="utf-8").replace("Take(", "Épée(").replace(": Take", ": Épée")
    Path("toy.py").write_text(spec.replace("number", "数"), encoding="utf-8")
    turns = [{"decision": "E\u0301PE\u0301E", "player": seat, "数": 3} for seat in (0, 1, 0)]
    (game,) = check("toy.py", [START, *turns]).games
    assert (game.verdict, game.line, game.rules[0].name) == ("illegal", 4, "only_what_is_there")
