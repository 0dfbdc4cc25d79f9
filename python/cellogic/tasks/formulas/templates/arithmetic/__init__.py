"""Templates: arithmetic on the cells of one row and of the row before."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from cellogic.cells.grid import Lines
from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Band, Vector
from cellogic.tasks.formulas.evidence import agrees
from cellogic.tasks.formulas.expressions import Expression, bits, evaluate
from cellogic.tasks.formulas.search import Proposal, Search
from cellogic.tasks.formulas.templates.arithmetic.aggregates import aggregates
from cellogic.tasks.formulas.templates.arithmetic.linear import sums
from cellogic.tasks.formulas.templates.arithmetic.nested import nested
from cellogic.tasks.formulas.templates.arithmetic.samples import Pool
from cellogic.tasks.formulas.templates.arithmetic.settings import Settings
from cellogic.tasks.formulas.templates.scope import reads_back

_SHORT = 24  # bits: a target with a formula this short needs no longer one


def proposals(search: Search) -> Iterator[Proposal]:
    def is_settled(target: Vector) -> bool:
        return any(fit.bits < _SHORT and reads_back(target, fit.expression) for fit in search.fits.get(target, ()))

    by_band: dict[Band, list[Vector]] = defaultdict(list)
    for target in search.targets:
        if target.cells.is_number.any() and not is_settled(target):
            by_band[target.band].append(target)
    for band, targets in by_band.items():
        settings = Settings(search, band.sheet)
        for proposal in _proposals(targets, band.records, search, is_settled):
            # A plain copy is another template's.
            if isinstance(proposal.expression, Term) and proposal.expression.name != "cell":
                yield Proposal(proposal.target, settings.placed(proposal.expression, proposal.target))


def expressions_for(target: Vector, places: Lines, search: Search) -> Iterable[Expression]:
    """The arithmetic that gives the target at these places (but a share of `search.slack`), shortest first."""
    found: dict[Expression, float] = {}
    stored = target.at(places)
    for _, expression in _proposals([target], places, search, lambda _: min(found.values(), default=_SHORT) < _SHORT):
        if expression not in found and (~agrees(evaluate(expression, places), stored)).mean() <= search.slack:
            found[expression] = bits(expression, target)
    return sorted(found, key=found.__getitem__)


def _proposals(
    targets: Sequence[Vector], places: Lines, search: Search, is_settled: Callable[[Vector], bool]
) -> Iterator[Proposal]:
    if len(places) < 2 or search.deadline.passed:
        return
    vectors = targets[0].band.vectors

    def is_done(number: int) -> bool:
        return is_settled(vectors[number]) or search.deadline.passed

    def found() -> Iterator[Proposal]:
        pool = Pool(targets, places, search.inputs, is_noisy=search.slack > 0)
        for sample in pool.filled_samples(is_done):
            yield from aggregates(sample)
        for sample in pool.telling_samples(is_done):
            yield from nested(sample, is_done)
        for sample in pool.filled_samples(is_done):
            yield from sums(sample, is_done)

    # Most of what is tried divides by zero or overflows somewhere. The caller's own warnings stay as they are.
    steps = found()
    while True:
        with np.errstate(all="ignore"):
            proposal = next(steps, None)
        if proposal is None:
            return
        yield proposal
