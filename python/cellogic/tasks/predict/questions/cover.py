"""Which rows to ask about: those whose neighborhoods together cover the most doubt."""

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.engines import Deadline, Term, solve

_CANDIDATES = 16


def covering(neighborhoods: Lines, worths: Floats, open_rows: Lines, count: int, deadline: Deadline) -> list[int]:
    """Up to `count` of the open rows, the most telling first. A row's neighborhood includes the row."""
    gains = worths[neighborhoods].sum(axis=1)
    candidates = open_rows[np.argsort(-gains[open_rows], kind="stable")[:_CANDIDATES]].tolist()
    levels = 1 + np.round(30 * worths / (worths.max() or 1)).astype(int)
    facts = [Term("neighbor", row, other) for row in candidates for other in neighborhoods[row].tolist()]
    facts += [Term("worth", row, int(levels[row])) for row in np.unique(neighborhoods[candidates]).tolist()]
    found = solve(["predict/cover"], facts, deadline, constants={"questions": min(count, len(candidates))})
    chosen = {arguments[0] for arguments in found.models[0].arguments("ask")}
    return [row for row in candidates if row in chosen]
