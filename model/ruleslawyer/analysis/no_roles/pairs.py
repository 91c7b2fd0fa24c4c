"""The best dice for two players who cannot be told apart: the least of a quadratic form over a simplex.

Take a best mix with as few options as possible. The form is strictly convex on its face, or one could slide
to a smaller face at no cost, and the mix is the one stationary point there. Faces inside a strictly convex
face are so too, so it is enough to grow such faces one option at a time.
"""

from fractions import Fraction
from typing import NamedTuple

_MOST_FACES = 5000

Matrix = list[list[Fraction]]


class Least(NamedTuple):
    mix: dict[int, Fraction]
    loss: Fraction  # of that mix
    bound: Fraction  # no mix loses less. It is the same, unless there were too many faces to try.


def least_of_form(losses: Matrix) -> Least:
    """`losses` is symmetric."""
    floor = min(map(min, losses))
    above = [[loss - floor for loss in row] for row in losses] if floor else losses
    order = sorted(range(len(above)), key=lambda option: above[option][option])
    mix, loss, faces = {order[0]: Fraction(1)}, above[order[0]][order[0]], 0
    if not loss:
        return Least(mix, floor, floor)
    # Counting only the times that both pick the same, the least loss is 1 over the sum of these.
    worth = [1 / row[option] for option, row in enumerate(above)]

    def is_convex(a: int, b: int) -> bool:
        return not above[a][b] or 2 * above[a][b] < above[a][a] + above[b][b]

    def grow(face: list[int], so_far: Fraction, options: list[int], is_diagonal: bool) -> None:
        nonlocal mix, loss, faces
        within_reach = sum((worth[option] for option in options), so_far)
        for at, option in enumerate(options):
            if within_reach * loss <= 1 or (faces := faces + 1) > _MOST_FACES:
                return
            larger, total = [*face, option], so_far + worth[option]
            within_reach -= worth[option]
            if stays_diagonal := is_diagonal and not any(above[option][other] for other in face):
                if total * loss > 1:
                    mix, loss = {one: worth[one] / total for one in larger}, 1 / total
            elif not (point := _stationary(above, larger)):
                continue
            elif point[1] < loss and min(point[0]) > 0:
                mix, loss = dict(zip(larger, point[0], strict=True)), point[1]
            grow(larger, total, [one for one in options[at + 1 :] if is_convex(option, one)], stays_diagonal)

    grow([], Fraction(0), order, True)
    return Least(mix, floor + loss, floor + (loss if faces <= _MOST_FACES else 1 / sum(worth, Fraction(0))))


def _stationary(losses: Matrix, face: list[int]) -> tuple[list[Fraction], Fraction] | None:
    """The least point of the face's plane and the loss there, if the form is strictly convex on it."""
    *others, last = face
    corner = losses[last]
    rows = [
        [*(losses[a][b] - corner[a] - corner[b] + corner[last] for b in others), corner[last] - corner[a]]
        for a in others
    ]
    for at in range(len(rows)):
        if rows[at][at] <= 0:
            return None
        pivot = [cell / rows[at][at] for cell in rows[at]]
        rows = [[cell - row[at] * own for cell, own in zip(row, pivot, strict=True)] for row in rows]
        rows[at] = pivot
    point = [row[-1] for row in rows]
    point.append(1 - sum(point, Fraction(0)))
    return point, sum((share * corner[one] for one, share in zip(face, point, strict=True)), Fraction(0))
