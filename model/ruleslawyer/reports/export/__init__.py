"""The files that `verify export` writes."""
