"""The words that the solver's kernels share with Python and with a contest's step.

The choices within a step form a graph of nodes, whose leaves are endings and the next positions. Nodes lie
in one array and are named by their place in it. An edge is two words: the child, and a label.
"""

KIND, COUNT, MARK, LOW, HIGH, SPARE, SITE, EDGES = range(8)
STATE = EDGES + 2  # in a leaf: the reduced state, then the state as the step left it
NEW, DONE = 0, -1  # any other mark is the order in which an unfinished node was entered
PICK_BITS = 22  # a label is a pick, with a weight above it
MOST_WEIGHT = 2**38

# Every kind but MOST and CHANCE is worth the least of its children.
MOST, LEAST, CHANCE, CELL, PLAN_MOST, PLAN_LEAST, POSITION, ENDING, HOLE = range(9)

# A step describes its choices in tokens, each of which has one of these in its lowest two bits.
OPEN, PICK, LEAF, CLOSE = range(4)
KIND_BITS = 4

(
    STEP, CONTEXT, TOKENS, STACK, MOST_LEAVES, GROWTH,
    NODES, NODE_ROOM, NODE_TOP, TABLE, BITS, STATES, PATHS,
    FRAMES, WAITING, DEPTH_ROOM, DEPTH, WAITING_TOP, ENTERED,
    BOTTOM, TOP, TOO_LITTLE, ENOUGH, IS_SURE, SLIP_PART, SLIP_WHOLE,
    LOOPS, SETTLING, SWEEPS, NEXT_TRAP, WORK, JOB_WORDS,
) = range(32)  # fmt: skip
F_NODE, F_EDGE, F_ENTERED, F_LINK, F_WAITING, F_TOP, FRAME_WORDS = range(7)

SOLVED, PAUSED, NEEDS_NODES, NEEDS_LEAVES, NEEDS_DEPTH, NEEDS_TABLE = range(0, -6, -1)
UNFINISHED = -1  # in a table, in place of the low bound. As a float it is not a number.
