"""Every name that a spec can use. Each module registers its own words as it is imported."""

from ruleslawyer.lowering import claims, combining, declarations, decorators, settings, steps  # noqa: F401
from ruleslawyer.lowering.library import IMPORTABLE, ITERTOOLS, PYTHON

__all__ = ["IMPORTABLE", "ITERTOOLS", "PYTHON"]
