"""The one form of a game that every engine reads: loop-free steps over bounded integers."""
