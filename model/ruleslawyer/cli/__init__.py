"""The command line. Until a command runs, it imports next to nothing, so that --help is instant."""

from ruleslawyer.cli.commands import main, run

__all__ = ["main", "run"]
