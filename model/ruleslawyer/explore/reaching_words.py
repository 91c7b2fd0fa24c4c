"""The words that the kernels in `reaching` share with their caller."""

# A job. A slot of the table is a state and its mark, and a mark of 0 says that nothing is known.
BASE, BITS, COUNT = 0, 1, 2
STEP, CONTEXT, RECORD_WORDS = 3, 4, 5
STACK, STACK_END = 6, 7
DONE = 8  # how many of the states asked about have their answer
PATHS = 9
LOOPS = 10  # set once a play comes back to a state
JOB_WORDS = 11

# Why a search returns.
FINISHED, PAUSED, NEEDS_SLOTS, NEEDS_STACK = range(4)

# The word after the state in a record says how the path ends, and a mark has the same bits.
WIN, HOLE, LOSS = 1, 2, 4
KNOWN, OPEN = 8, 16
A_STEP = 32  # the rest of a mark counts the steps of the win that was found
