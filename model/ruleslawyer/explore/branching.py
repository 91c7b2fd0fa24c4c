"""Kernel code: runs a contest's step on one state, and builds the graph of its choices."""

from ruleslawyer.explore import context
from ruleslawyer.explore import nodes as at
from ruleslawyer.explore.intrinsics import floats_at, prefetch, state_words, words_at
from ruleslawyer.explore.probing import hash_of, home_of, inner, successors
from ruleslawyer.explore.valuing import appraise, called, slot_of

_ONCE = 1 << at.PICK_BITS  # the label of an edge with weight 1


@inner
def _new(job_at: int, kind: int, count: int, site: int) -> int:
    job = words_at(job_at)
    node, words = job[at.NODE_TOP], words_at(job[at.NODES])
    job[at.NODE_TOP] += at.EDGES + 2 * count
    words[node + at.KIND], words[node + at.COUNT], words[node + at.SITE] = kind, count, site
    return int(node)


@called
def _close(job_at: int, node: int) -> None:
    words_at(words_at(job_at)[at.NODES])[node + at.MARK] = at.DONE if appraise(job_at, node) else at.NEW


@inner
def _leaf(job_at: int, node: int) -> None:
    job = words_at(job_at)
    base = job[at.NODES] + 8 * node
    words, floats = words_at(base), floats_at(base)
    low, high, mark = floats_at(job_at)[at.BOTTOM], floats_at(job_at)[at.TOP], at.DONE
    if words[at.KIND] == at.ENDING:
        low = high = float(words[at.SPARE])
    elif words[at.KIND] == at.POSITION:
        slot = slot_of(job_at, base + 8 * at.STATE)
        if words_at(slot)[0] != 0 and words_at(slot)[state_words()] != at.UNFINISHED:
            low, high = floats_at(slot)[state_words()], floats_at(slot)[state_words() + 1]
        else:
            mark = at.NEW
    floats[at.LOW], floats[at.HIGH], words[at.MARK] = low, high, mark


@inner
def _is_plan(kind: int) -> bool:
    return kind in (at.PLAN_MOST, at.PLAN_LEAST)


@called
def _with_slips(job_at: int, plan: int, scratch: int) -> None:
    """Puts the slips between a planned move and what follows it.

    The moves form a grid, with an axis for each player. A slip moves along one axis, so one node for each
    line of the grid serves every move on that line.
    """
    job = words_at(job_at)
    words, queue = words_at(job[at.NODES]), words_at(scratch)
    # The edges of the plan, level by level. Each node of a level has as many as any other.
    first, end, holder = 0, 1, _new(job_at, at.LEAST, 1, 0) + at.EDGES
    queue[0], words[holder] = holder, plan
    while _is_plan(words[words[queue[first]] + at.KIND]):
        last = end
        for entry in range(first, last):
            node = words[queue[entry]]
            for edge in range(words[node + at.COUNT]):
                queue[end] = node + at.EDGES + 2 * edge
                end += 1
        first = last
    cells, grid, cell = end - first, words_at(scratch + 8 * first), words[queue[first]]
    if words[cell + at.KIND] == at.CELL and (words[cell + at.COUNT] == 2 or job[at.SLIP_PART]):
        origins, axes, node = words_at(scratch + 8 * end), 0, plan
        while node != cell:
            axes, node = axes + 1, words[node + at.EDGES]
        for index in range(cells):
            origins[index] = cell = words[grid[index]]
            words[grid[index]] = words[cell + at.EDGES]
            if not job[at.SLIP_PART]:
                words[grid[index]] = made = _new(job_at, at.LEAST, axes + 1, -cell)
                words[made + at.EDGES + 2 * axes] = words[cell + at.EDGES]
        node, stride = plan, cells
        for axis in range(axes):
            size, node = words[node + at.COUNT], words[node + at.EDGES]
            stride //= size
            for block in range(cells // (size * stride)):
                for start in range(block * size * stride, (block * size + 1) * stride):
                    _slip_along(job_at, scratch + 8 * (first + start), cells, stride, size, axis)
        for index in range(0 if job[at.SLIP_PART] else cells):
            _close(job_at, words[grid[index]])
    for entry in range(first - 1, -1, -1):
        node = words[queue[entry]]
        words[node + at.KIND] = at.MOST if words[node + at.KIND] == at.PLAN_MOST else at.LEAST
        _close(job_at, node)


@inner
def _slip_along(job_at: int, line_at: int, cells: int, stride: int, size: int, axis: int) -> None:
    job, grid, origins = words_at(job_at), words_at(line_at), words_at(line_at + 8 * cells)
    words, part = words_at(job[at.NODES]), job[at.SLIP_PART]
    line = _new(job_at, at.CHANCE if part else at.LEAST, size, 0)
    for place in range(size):
        edge, index = line + at.EDGES + 2 * place, place * stride
        words[edge] = words[grid[index]] if part else words[origins[index] + at.EDGES + 2]
        words[edge + 1] = _ONCE
    _close(job_at, line)
    for place in range(size):
        index = place * stride
        if part:
            mix = _new(job_at, at.CHANCE, 2 if part < job[at.SLIP_WHOLE] else 1, -origins[index])
            edges = words_at(job[at.NODES] + 8 * (mix + at.EDGES))
            edges[0], edges[1] = line, part * _ONCE
            edges[2], edges[3] = words[grid[index]], (job[at.SLIP_WHOLE] - part) * _ONCE
            words[grid[index]] = mix
            _close(job_at, mix)
        else:
            words[words[grid[index]] + at.EDGES + 2 * axis] = line


@called
def branch_out(job_at: int, state: int) -> int:
    """The node at which the step begins, or what is needed first."""
    job, record = words_at(job_at), at.STATE + 2 * state_words()
    base, leaf, shared = job[at.NODES], job[at.NODE_TOP], words_at(job[at.CONTEXT])
    words, stack = words_at(base), words_at(job[at.STACK])
    if leaf + record * job[at.MOST_LEAVES] > job[at.NODE_ROOM]:
        return at.NEEDS_NODES
    shared[context.LIMIT], shared[context.SLOTS] = (
        base + 8 * (leaf + record * job[at.MOST_LEAVES]),
        job[at.TOKENS],
    )
    end = successors(job[at.STEP], state, 0, base + 8 * leaf, job[at.CONTEXT])
    if end == 0:
        return at.NEEDS_LEAVES
    tokens, top = (shared[context.SLOTS] - job[at.TOKENS]) >> 3, (end - base) >> 3
    if top + job[at.GROWTH] * tokens > job[at.NODE_ROOM]:
        return at.NEEDS_NODES
    for index in range((top - leaf) // record):
        found = base + 8 * (leaf + index * record + at.STATE)
        prefetch(job[at.TABLE] + 8 * (state_words() + 2) * home_of(hash_of(found), job[at.BITS]))
        job[at.PATHS] += 1
    job[at.NODE_TOP], job[at.WORK] = top, job[at.WORK] - tokens
    # The stack holds, for each unfinished choice: where the one before begins, its token, and its edges.
    height, begun = 2, -2
    for index in range(tokens):
        action, content = words_at(job[at.TOKENS])[index] & 3, words_at(job[at.TOKENS])[index] >> 2
        if action == at.OPEN:
            stack[height], stack[height + 1] = begun, content
            begun, height = height, height + 2
            continue
        if action == at.PICK:
            stack[height + 1] = content
            height += 2
            continue
        if action == at.LEAF:
            node, leaf = leaf, leaf + record
            _leaf(job_at, node)
        else:
            kind, count = stack[begun + 1] & ((1 << at.KIND_BITS) - 1), (height - begun - 2) >> 1
            node = stack[begun + 2]
            if count > 1 or kind > at.CHANCE:
                kind = at.LEAST if kind == at.CHANCE and job[at.IS_SURE] else kind
                node = _new(job_at, kind, count, stack[begun + 1] >> at.KIND_BITS)
                for word in range(2 * count):
                    words[node + at.EDGES + word] = stack[begun + 2 + word]
            height, begun = begun, stack[begun]
            if not _is_plan(kind):
                if count > 1 or kind == at.CELL:
                    _close(job_at, node)
            elif begun < 0 or not _is_plan(stack[begun + 1] & ((1 << at.KIND_BITS) - 1)):
                _with_slips(job_at, node, job[at.STACK] + 8 * height)
        stack[height - 2] = node
    return int(stack[0])
