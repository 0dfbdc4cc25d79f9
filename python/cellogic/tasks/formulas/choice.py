"""The simplest set of formulas with no cycle, chosen by clingo."""

from collections.abc import Callable, Iterator, Sequence

from cellogic.engines import Deadline, Term, solve
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.evidence import Fit
from cellogic.tasks.formulas.expressions import references
from cellogic.tasks.formulas.footprints import Lanes

_WORTH = 100_000  # of a formula that costs nothing
_HALVING = 8  # bits
_LEAST_SECONDS = 2.0  # what was found before the time ran out must still be chosen from
# Cores prove the best set at once, unless the formulas are a dense tangle. Then a good set will do.
_STRATEGIES = (
    ["--opt-strategy=usc,stratify", "--solve-limit=3000"],
    ["--opt-strategy=bb", "--heuristic=Domain", "--solve-limit=3000"],
)


def choose(fits: Sequence[Fit], cost: Callable[[Fit], float], deadline: Deadline) -> list[Fit]:
    facts = list(_facts(fits, cost))
    for options in _STRATEGIES if fits else ():
        time = deadline if deadline.remaining > _LEAST_SECONDS else Deadline(_LEAST_SECONDS)
        found = solve(["formulas/choice"], facts, time, options=options)
        if found.best and (found.optimal or options is _STRATEGIES[-1]):
            return [fits[number] for (number,) in found.best.arguments("chosen")]
    return []


def worth(fit: Fit, cost: float) -> float:
    """It rises with the cells given, and falls so fast with cost that a plain formula beats two far-fetched ones."""
    # Not its share of the filled cells, or a sparse input would seem better explained than the total it feeds.
    band = fit.target.band
    share = len(fit.holds) / max(len(band.records), len(band.table) if band.by_row == band.table.by_row else 0)
    value = _WORTH * 2 ** (-cost / _HALVING) * share**2 * (0.9 if len(fit.breaks) else 1)
    return value / 30 if fit.doubt else value


def _facts(fits: Sequence[Fit], cost: Callable[[Fit], float]) -> Iterator[Term]:
    targets, lanes = dict[Vector, int](), Lanes()
    for number, fit in enumerate(fits):
        target = targets.setdefault(fit.target, len(targets))
        yield Term("formula", number, target, max(1, round(worth(fit, cost(fit)))))
        yield Term("writes", number, lanes.of(fit.target))
        for vector, term in references(fit.expression):
            is_earlier = term.name == "cell" and term.args[1] < 0 and vector.band is fit.target.band
            if not is_earlier and not (term.name == "fixed" and vector is fit.target):
                yield Term("reads", number, lanes.of(vector))
