"""The fewest hints that cannot hold together."""

from collections.abc import Callable, Sequence

import numpy as np

from cellogic.cells.arrays import Mask

Holding = Callable[[Mask], Mask | None]  # for some hints, all that hold in one solution of them, if there is one

_MOST_TRIALS = 500  # a count and not a time, so that the message does not depend on the machine


def fewest(count: int, holding: Holding) -> Mask:
    """Of hints that cannot all hold. If the proof of the fewest takes too long, some of which each is needed.

    A conflict has a hint outside every set that can hold. So the fewest hints that meet all such remainders are tried,
    and if they hold, they are grown to show one more remainder (implicit hitting sets).
    """
    best, trials = _irreducible(count, holding), 0
    remainders = [np.ones(count, bool)]
    while trials < _MOST_TRIALS and (chosen := _hitting(remainders)).sum() < best.sum():
        if (held := holding(chosen)) is None:
            return chosen
        held, trials = held | chosen, trials + 5
        for number in range(count):
            if not held[number]:
                more, trials = held | (np.arange(count) == number), trials + 1
                held = held if (found := holding(more)) is None else found | more
        remainders.append(~held)
    return best


def _irreducible(count: int, holding: Holding) -> Mask:
    """Drops ever smaller runs of hints while the rest still conflict, until each that is left is needed."""
    needed, run = np.arange(count), count
    while run := (run + 1) // 2 if run > 1 else 0:
        for start in reversed(range(0, len(needed), run)):
            rest = np.delete(needed, slice(start, start + run))
            if holding(np.isin(np.arange(count), rest)) is None:
                needed = rest
    return np.isin(np.arange(count), needed)


def _hitting(sets: Sequence[Mask]) -> Mask:
    from scipy.optimize import Bounds, LinearConstraint, milp

    ones = np.ones(len(sets[0]))
    found = milp(ones, integrality=ones, bounds=Bounds(0, 1), constraints=LinearConstraint(np.array(sets, float), 1))
    return np.asarray(found.x > 0.5)
