"""The simplest set of formulas with no cycle, chosen by clingo."""

from collections.abc import Iterator, Sequence

from cellogic.engines import Deadline, Term, solve
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.evidence import Fit
from cellogic.tasks.formulas.expressions import references

_WORTH = 60  # bits: what it is worth to explain a vector at all


def choose(fits: Sequence[Fit], deadline: Deadline) -> list[Fit]:
    if not fits:
        return []
    best = solve(["formulas/choice"], _facts(fits), deadline, options=["--opt-strategy=usc,stratify"]).best
    return [fits[number] for (number,) in best.arguments("chosen")] if best else []


def _facts(fits: Sequence[Fit]) -> Iterator[Term]:
    ids: dict[Vector, int] = {}
    for number, fit in enumerate(fits):
        target = ids.setdefault(fit.target, len(ids))
        yield Term("formula", number, target, max(1, round(4 * (_WORTH - fit.bits))))
        for vector, term in references(fit.expression):
            is_earlier = vector is fit.target and term.name == "cell" and term.args[1] < 0
            if not is_earlier:
                yield Term("reads", number, ids.setdefault(vector, len(ids)))
