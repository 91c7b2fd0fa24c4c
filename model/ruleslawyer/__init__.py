"""Proves things about tabletop rulebooks. The Python API is `ruleslawyer.api`."""
