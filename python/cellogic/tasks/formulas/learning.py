"""From bands to the formulas that explain them: propose, judge, choose."""

from cellogic.tasks.formulas import operators as _declared  # noqa: F401
from cellogic.tasks.formulas.choice import choose
from cellogic.tasks.formulas.evidence import Fit, judge
from cellogic.tasks.formulas.expressions import references
from cellogic.tasks.formulas.search import Proposal, Search
from cellogic.tasks.formulas.templates import FINDERS

_MOST_FITS = 6  # of one target


def learn(search: Search) -> list[Fit]:
    targets, seen = set(search.targets), set[Proposal]()
    for finder in FINDERS:
        for proposal in finder(search):
            if search.deadline.passed:
                break
            if proposal in seen or proposal.target not in targets:
                continue
            seen.add(proposal)
            allowed = all(v in search.inputs or v is proposal.target for v, _ in references(proposal.expression))
            if allowed and (fit := judge(*proposal, search.slack)):
                search.fits[fit.target].append(fit)
    shortest = (sorted(fits, key=lambda fit: (len(fit.breaks), fit.bits))[:_MOST_FITS] for fits in search.fits.values())
    return choose([fit for fits in shortest for fit in fits], search.deadline)
