"""Ties a spec to its rulebook, sentence by sentence."""
