"""The shapes of the arrays that Python and the kernels share."""

SHARD_BITS = 4
SHARDS = 1 << SHARD_BITS  # fixed, like PARTS, so that results do not depend on the number of threads
PARTS = 16
RECENT_BITS = 15  # few enough entries for the second-level cache
LANES = 64
WIDTH_BITS = 6  # a batch is one word: its place in the order, its first state, and its width less one
PILED_UP, SIFTED = 8192, 2048  # successors are looked up together: at least these bytes, at most so many
LINE_WORDS = 8  # in a cache line

# A row for each shard of a table
BASE, BITS, COUNT, MARKS, SHARD_ROW = 0, 1, 2, 3, 8

# One round of expansion
(
    TICKET, STEP, STATES, PAYLOADS, FIRST, LAST, CONTEXTS, CONTEXT_WORDS,
    BUCKETS, BUCKET_WORDS, FILLS, TABLE, BATCHES, RECENT, TROUBLE, ROUND_ROW,
) = range(16)  # fmt: skip
BUCKET_FULL, TOO_MANY_PATHS = 1, 2

# Bringing together the states that agree outside the bulk
G_TICKET, G_STATES, G_PAYLOADS, G_SPARE, G_SPARE_PAYLOADS, G_PAYLOAD_BYTES, G_COUNT, G_CORE, G_PLACES = range(
    9
)
BIN_BITS, GROUP_BITS = 8, 14

# One depth-first walk
(
    W_STEP, W_CONTEXT, W_SCRATCH, W_TURN_STEPS, W_STEP_MASK, W_BACKWARDS, W_MAY_LOOP,
    W_EDGES, W_EDGE_ROOM, W_EDGE_TOP, W_FRAMES, W_OPEN, W_DEPTH_ROOM, W_DEPTH, W_OPEN_TOP, W_HEADS,
    W_VISITS, W_DOOMED, WALK_ROW,
) = range(19)  # fmt: skip
FRAME_WORDS, OPEN_WORDS, HEAD_BITS = 4, 2, 16
WALK_DONE, WALK_PAUSED, WALK_NEEDS_ROOM, WALK_MET_LOOP = range(4)

# What a walk leaves in each state's mark. Above these bits: the most turns that play can still take.
DONE, CAN_END, ENDLESS, ON_LOOP, LENGTH_SHIFT = 1, 2, 4, 8, 4

CERTAIN = 0x3FF0000000000000  # the chance 1.0, as a payload
