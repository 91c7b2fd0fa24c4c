"""Kernels that number states, and that search depth first for a win, leaving off at the first."""

from ruleslawyer.explore import context
from ruleslawyer.explore import reaching_words as at
from ruleslawyer.explore.intrinsics import state_words, words_at
from ruleslawyer.explore.probing import copy, hash_of, home_of, inner, probe, successors

# A frame of the stack is these words, and then the records of its state.
_BELOW, _MARK, _NEXT, _END, _FOUND, _HEAD = range(6)
_PATHS_BETWEEN_PAUSES = 2_000_000


@inner
def _mark(job: int, state: int) -> int:
    """The address of the state's mark. A new state is added."""
    base, bits, stride = words_at(job)[at.BASE], words_at(job)[at.BITS], 8 * (state_words() + 1)
    slot = base + stride * probe(base, bits, stride, state, home_of(hash_of(state), bits))
    if words_at(slot)[0] == 0:
        copy(state, slot, state_words())
        words_at(job)[at.COUNT] += 1
    return int(slot + 8 * state_words())


def move_in(job: int, slots: int, count: int) -> int:
    for slot in range(count):
        old = slots + 8 * (state_words() + 1) * slot
        if words_at(old)[0]:
            words_at(_mark(job, old))[0] = words_at(old)[state_words()]
    return 0


def number(job: int, states: int, count: int, out: int) -> int:
    """Numbers from 1, in the order first seen. The table must have room for all."""
    for one in range(count):
        mark = words_at(_mark(job, states + 8 * state_words() * one))
        if mark[0] == 0:
            mark[0] = words_at(job)[at.COUNT]
        words_at(out)[one] = mark[0]
    return 0


@inner
def _search(job: int, start: int, pause_at: int) -> int:
    task = words_at(job)
    stride = 8 * task[at.RECORD_WORDS]
    frame, state, why = 0, start, at.FINISHED
    while True:
        if state:
            if 2 * task[at.COUNT] >= 1 << task[at.BITS]:
                why = at.NEEDS_SLOTS
                break
            mark = _mark(job, state)
            found = words_at(mark)[0]
            if found == 0:
                above = words_at(frame)[_END] if frame else task[at.STACK]
                first = above + 8 * _HEAD
                end = successors(task[at.STEP], state, 0, first, task[at.CONTEXT])
                if end == 0:
                    why = at.NEEDS_STACK
                    break
                task[at.PATHS] += (end - first) // stride
                head = words_at(above)
                head[_BELOW], head[_MARK], head[_NEXT], head[_END], head[_FOUND] = frame, mark, first, end, 0
                words_at(mark)[0] = at.OPEN
                frame, state = above, 0
                continue
            if found == at.OPEN:
                task[at.LOOPS] = 1
            state = 0
        elif words_at(frame)[_NEXT] < words_at(frame)[_END] and not words_at(frame)[_FOUND] & at.WIN:
            record = words_at(frame)[_NEXT]
            words_at(frame)[_NEXT] += stride
            found = words_at(record)[state_words()]
            if found == 0:
                state = record
                continue
        else:
            found = words_at(frame)[_FOUND] | at.KNOWN
            words_at(words_at(frame)[_MARK])[0] = found
            frame = words_at(frame)[_BELOW]
            if frame and task[at.PATHS] > pause_at:
                why = at.PAUSED
                break
        if frame == 0:
            break
        words_at(frame)[_FOUND] |= found + at.A_STEP if found & at.WIN else found & at.HOLE
    # What is finished stays known, so starting again costs little.
    while frame:
        words_at(words_at(frame)[_MARK])[0] = 0
        frame = words_at(frame)[_BELOW]
    return int(why)


def reach(job: int, states: int, count: int, out: int) -> int:
    task = words_at(job)
    words_at(task[at.CONTEXT])[context.LIMIT] = task[at.STACK_END] - 8 * (2 * _HEAD + task[at.RECORD_WORDS])
    pause_at = task[at.PATHS] + _PATHS_BETWEEN_PAUSES
    while task[at.DONE] < count:
        state = states + 8 * state_words() * task[at.DONE]
        why = _search(job, state, pause_at)
        if why != at.FINISHED:
            return int(why)
        words_at(out)[task[at.DONE]] = words_at(_mark(job, state))[0]
        task[at.DONE] += 1
        if task[at.PATHS] > pause_at:
            return at.PAUSED
    return at.FINISHED
