"""Any spec as an OpenSpiel game. Importing this registers the game "ruleslawyer". See docs/other-tools.md."""

from importlib.util import find_spec

if not find_spec("pyspiel"):
    raise ModuleNotFoundError(
        "ruleslawyer.openspiel needs OpenSpiel. Install it with: pip install 'ruleslawyer[openspiel]'",
        name="pyspiel",
    )

from ruleslawyer.openspiel.game import OpenHoleWarning, load_game

__all__ = ["OpenHoleWarning", "load_game"]
