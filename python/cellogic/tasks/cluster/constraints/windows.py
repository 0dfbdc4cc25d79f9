"""A diameter on a large table: each cluster gets a window of values, and may hold only the rows inside it."""

from collections.abc import Iterator, Sequence

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.engines import Deadline, Term, solve
from cellogic.tasks.cluster.constraints.hints import Diameter

_WINDOWS = 48
_GREATEST_LOSS = 2000.0


def windows_of(hint: Diameter, widened: bool = False) -> Mask:
    """Rows by windows. Widened, each takes in all that start before the next, so that none is missed in a proof."""
    values = np.unique(hint.values[~np.isnan(hint.values)])
    last = int(np.argmax(values[-1] - values <= hint.most))
    evenly = np.searchsorted(values, np.linspace(values[0], values[last], _WINDOWS))
    firsts = np.unique(evenly) if last >= _WINDOWS else np.arange(last + 1)
    lasts = np.r_[firsts[1:] - 1, last] if widened else firsts
    own = hint.values[:, None]
    inside: Mask = ((own >= values[firsts]) & (own - values[lasts] <= hint.most)) | np.isnan(own)
    return inside


def cheapest_windows(allowed: Mask, costs: Floats, hints: Sequence[Diameter], deadline: Deadline) -> Mask | None:
    """Where each row may go, in the windows that clingo finds to turn the fewest rows away. Sums are not looked at."""
    for hint in hints:
        inside = windows_of(hint)
        facts = _facts(np.where(allowed, costs, np.inf), inside)
        found = solve(["cluster/windows"], facts, deadline, options=["--solve-limit=20000"]).best
        chosen = dict(found.arguments("chosen")) if found else {}
        if len(chosen) < allowed.shape[1]:
            return None
        allowed = allowed & inside[:, [chosen[cluster] for cluster in sorted(chosen)]]
    return allowed if allowed.any(axis=1).all() else None


def _facts(costs: Floats, inside: Mask) -> Iterator[Term]:
    ranked = np.sort(costs, axis=1)
    # A row that has to leave its best cluster goes, at best, to its second.
    with np.errstate(invalid="ignore"):
        losses = 1 + np.fmin(ranked[:, min(1, ranked.shape[1] - 1)] - ranked[:, 0], _GREATEST_LOSS)
    best, is_tied_down = costs.argmin(axis=1), np.isfinite(costs).sum(axis=1) == 1
    packed = np.packbits(inside, axis=1)
    for number, row in enumerate(np.unique(packed.view(f"V{packed.shape[1]}"), return_index=True)[1]):
        yield Term("bin", number)
        yield from (Term("covers", window, number) for window in np.flatnonzero(inside[row]))
    for cluster in range(costs.shape[1]):
        own = best == cluster
        lost = losses[own] @ ~inside[own] * (1e6 / losses.sum())
        for window in np.flatnonzero(inside[own & is_tied_down].all(axis=0)):
            yield Term("window", cluster, window, round(lost[window]))
