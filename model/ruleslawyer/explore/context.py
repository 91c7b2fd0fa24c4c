"""The words that a compiled step shares with whoever calls it."""

WANTED = 0  # which steps to take: FREE, TURNS or both
LIMIT = 1  # the address at which there is no more room for records
ENDS = 2  # paths from this state that ended or stopped
DROPS = 3  # paths that were probes, or repeats
BLAME = 4  # the blame of the lines from the first decision so far, or below 0 once one escapes
PATHS = 5  # counted by the kernels
MARKED = 6  # set by a weighing step that raises any flag
# For a step in lanes: how many states it is given, where they are, and the address of its own memory
WIDTH, FIRST_STATE, BATCH = 7, 8, 9
LAST_JOIN, JOIN_WORDS = 10, 22  # what the last path brought to the step's main join
SLOTS = 32  # from here on: for each flag the last state that raised it, or the sum of each measure

FREE, TURNS = 1, 2
