import io

import pytest

from ruleslawyer import cli


@pytest.fixture
def verify(capsys, monkeypatch):
    """Runs a command line with the lines typed, and gives its exit status and all that it printed."""

    def run(*args, typed=()):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        status = cli.run([str(arg) for arg in args])
        out, err = capsys.readouterr()
        assert status != 4, err
        return status, out + err

    return run
