"""The cache may cost or save time, and nothing else."""

from pathlib import Path


def test_a_damaged_cache_is_mended(verify, nim, monkeypatch):
    expected = verify("explore", nim, "--as-printed")
    assert expected.status == 1
    monkeypatch.setenv("RULESLAWYER_CACHE", "cache")
    assert verify("explore", nim, "--as-printed")[:2] == expected[:2]

    # The smallest files hold the rules, which are quick to compile again.
    first, second, *_ = sorted(Path("cache").iterdir(), key=lambda path: path.stat().st_size)
    sound = first.read_bytes()
    for damaged in (b"", sound[: len(sound) // 2], sound[:-64] + b"\xff" * 64, second.read_bytes()):
        first.write_bytes(damaged)
        assert verify("explore", nim, "--as-printed")[:2] == expected[:2]
        assert first.read_bytes() != damaged


def test_a_cache_that_cannot_be_written(verify, nim, monkeypatch):
    expected = verify("explore", nim)
    # Permissions do not stop root, but nobody can make a folder inside a file.
    monkeypatch.setenv("RULESLAWYER_CACHE", str(nim / "cache"))
    assert verify("explore", nim)[:2] == (0, expected.out)


def test_an_edited_spec_is_not_answered_from_the_cache(verify, nim):
    def chance():
        return verify("odds", nim, "--format", "json").json["measures"]["win[0]"]["exact"]

    assert chance() == "1/4"
    nim.write_text(nim.read_text(encoding="utf-8").replace("(1, 2)", "(1, 3)"), encoding="utf-8")
    assert chance() == "1/1"
