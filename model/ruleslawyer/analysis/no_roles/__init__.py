"""The best that a team can do when everyone follows the same strategy. docs/no-roles.md has the method."""

from ruleslawyer.analysis.no_roles.answer import rung, with_no_roles

__all__ = ["rung", "with_no_roles"]
