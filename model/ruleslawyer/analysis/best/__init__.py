"""Best play: what a side can force, through how many slips, and by which strategy."""

from ruleslawyer.analysis.best.forcing import can_force
from ruleslawyer.analysis.best.values import most_slips, with_best_play

__all__ = ["can_force", "most_slips", "with_best_play"]
