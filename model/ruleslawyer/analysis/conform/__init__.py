"""Checks the play logs of a digital implementation against the rules."""
