from pathlib import Path

import pytest

from ruleslawyer import cli


@pytest.fixture
def export(capsys):
    """Writes the file, and gives its path."""

    def run(game, out, *options):
        assert cli.run(["export", str(game), "--out", out, *map(str, options)]) == 0, capsys.readouterr().err
        capsys.readouterr()
        return Path(out)

    return run
