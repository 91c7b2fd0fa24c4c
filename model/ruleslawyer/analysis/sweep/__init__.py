"""The odds at every combination of some values."""

from ruleslawyer.analysis.sweep.points import Playing, Point
from ruleslawyer.analysis.sweep.running import Sweep, sweep

__all__ = ["Playing", "Point", "Sweep", "sweep"]
