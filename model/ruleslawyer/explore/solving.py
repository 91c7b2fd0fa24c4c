"""The kernels of best play: a depth-first walk that values each position once its successors are valued.

It finds the nodes among which play can go round as Tarjan does. A choice is left as soon as one of its
children has the best value that there is, so most games are solved without visiting every position.
"""

from ruleslawyer.explore import nodes as at
from ruleslawyer.explore.branching import branch_out
from ruleslawyer.explore.intrinsics import floats_at, state_words, words_at
from ruleslawyer.explore.probing import copy, inner
from ruleslawyer.explore.settling import settle
from ruleslawyer.explore.valuing import appraise, finish, is_decided, slot_of


def branch(job_at: int, state: int) -> int:
    return branch_out(job_at, state)


def rehash(job_at: int, old: int, slots: int) -> int:
    stride = 8 * (state_words() + 2)
    for slot in range(slots):
        entry = old + slot * stride
        if words_at(entry)[0] != 0:
            copy(entry, slot_of(job_at, entry), state_words() + 2)
    return 0


@inner
def _enter(job_at: int, node: int) -> int:
    """Starts on a new node, unless it is a position that has been solved since it was listed."""
    job = words_at(job_at)
    base, top = job[at.NODES] + 8 * node, job[at.NODE_TOP]
    own = words_at(base)
    if job[at.DEPTH] + job[at.WAITING_TOP] + 1 >= job[at.DEPTH_ROOM]:
        return at.NEEDS_DEPTH
    if own[at.KIND] == at.POSITION:
        if 4 * job[at.STATES] >= 3 << job[at.BITS]:
            return at.NEEDS_TABLE
        slot = slot_of(job_at, base + 8 * at.STATE)
        entry = words_at(slot + 8 * state_words())
        if words_at(slot)[0] == 0:
            root = branch_out(job_at, base + 8 * at.STATE)
            if root < 0:
                return root
            copy(base + 8 * at.STATE, slot, state_words())
            entry[0], entry[1], own[at.EDGES] = at.UNFINISHED, node, root
            job[at.STATES] += 1
        elif entry[0] == at.UNFINISHED:
            own[at.KIND], own[at.EDGES] = at.LEAST, entry[1]
        else:
            own[at.LOW], own[at.HIGH], own[at.MARK] = entry[0], entry[1], at.DONE
            return 0
        own[at.COUNT] = 1
    job[at.ENTERED] += 1
    frame = words_at(job[at.FRAMES] + 8 * at.FRAME_WORDS * job[at.DEPTH])
    own[at.MARK] = frame[at.F_ENTERED] = frame[at.F_LINK] = job[at.ENTERED]
    frame[at.F_NODE], frame[at.F_EDGE], frame[at.F_WAITING], frame[at.F_TOP] = (
        node,
        0,
        job[at.WAITING_TOP],
        top,
    )
    job[at.DEPTH] += 1
    return 0


@inner
def _shortcut(base: int, members: int, count: int) -> int:
    """Leads edges past the nodes that have one child, and moves those to the end. Gives how many are left."""
    words, listed, kept = words_at(base), words_at(members), 0
    for index in range(count):
        node = listed[index]
        for edge in range(node + at.EDGES, node + at.EDGES + 2 * words[node + at.COUNT], 2):
            for _ in range(2):
                if words[words[edge] + at.MARK] != at.DONE and words[words[edge] + at.COUNT] == 1:
                    words[edge] = words[words[edge] + at.EDGES]
        words[node + at.SPARE] = words[node + at.COUNT] > 1
    for index in range(count):
        node = listed[index]
        for edge in range(node + at.EDGES, node + at.EDGES + 2 * words[node + at.COUNT], 2):
            if words[words[edge] + at.MARK] != at.DONE:
                words[words[edge] + at.SPARE] = 1
    for index in range(count):
        node = listed[index]
        if words[node + at.SPARE]:
            listed[index], listed[kept] = listed[kept], node
            kept += 1
    return kept


@inner
def _leave(job_at: int, frame_at: int) -> bool:
    """The top frame's node has no child left to visit. False if there is work left to do on its loop."""
    job, frame = words_at(job_at), words_at(frame_at)
    node, members = frame[at.F_NODE], job[at.WAITING] + 8 * frame[at.F_WAITING]
    if not job[at.SETTLING]:
        if appraise(job_at, node):
            finish(job_at, node)
        else:
            words_at(job[at.WAITING])[job[at.WAITING_TOP]] = node
            job[at.WAITING_TOP] += 1
    count = job[at.WAITING_TOP] - frame[at.F_WAITING]
    if frame[at.F_LINK] < frame[at.F_ENTERED]:
        parent = words_at(frame_at - 8 * at.FRAME_WORDS)
        parent[at.F_LINK] = min(parent[at.F_LINK], frame[at.F_LINK])
    else:
        if count:
            if not job[at.SETTLING]:
                job[at.SETTLING], job[at.SWEEPS] = 1 + _shortcut(job[at.NODES], members, count), 0
                job[at.LOOPS] += 1
            if not settle(job_at, members, job[at.SETTLING] - 1):
                return False
            for index in range(job[at.SETTLING] - 1, count):
                appraise(job_at, words_at(members)[index])
            for index in range(count):
                finish(job_at, words_at(members)[index])
            job[at.SETTLING], job[at.WAITING_TOP] = 0, frame[at.F_WAITING]
        if words_at(job[at.NODES])[node + at.KIND] == at.POSITION:
            job[at.NODE_TOP] = frame[at.F_TOP]
    job[at.DEPTH] -= 1
    return True


def solve(job_at: int) -> int:
    """Values the position at node 0. Pauses when the job's work runs out, or when it needs room."""
    job = words_at(job_at)
    words, floats = words_at(job[at.NODES]), floats_at(job[at.NODES])
    while job[at.WORK] > 0:
        child = 0
        if job[at.DEPTH]:
            frame_at = job[at.FRAMES] + 8 * at.FRAME_WORDS * (job[at.DEPTH] - 1)
            frame = words_at(frame_at)
            node = frame[at.F_NODE]
            if frame[at.F_EDGE] == words[node + at.COUNT]:
                _leave(job_at, frame_at)
                continue
            child = words[node + at.EDGES + 2 * frame[at.F_EDGE]]
            if words[child + at.MARK] != at.NEW:
                frame[at.F_EDGE] += 1
                if words[child + at.MARK] != at.DONE:
                    frame[at.F_LINK] = min(frame[at.F_LINK], words[child + at.MARK])
                elif words[node + at.KIND] != at.CHANCE and is_decided(job_at, child):
                    is_top = floats[child + at.LOW] >= floats_at(job_at)[at.ENOUGH]
                    if is_top == (words[node + at.KIND] == at.MOST):
                        frame[at.F_EDGE] = words[node + at.COUNT]
                continue
        elif words[at.MARK] == at.DONE:
            return at.SOLVED
        trouble = _enter(job_at, child)
        if trouble:
            return trouble
    return at.PAUSED
