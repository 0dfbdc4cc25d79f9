"""Formulas that read whole ranges: lookups, conditional aggregates, ranks and running figures.

numpy finds relations among the vectors, clingo joins them into the assignments that the templates allow, and each is
tried on a few rows.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.search import Proposal, Search
from cellogic.tasks.formulas.templates.relational.assignments import Template, assignments
from cellogic.tasks.formulas.templates.relational.catalog import TEMPLATES
from cellogic.tasks.formulas.templates.relational.facts import Facts
from cellogic.tasks.formulas.templates.relational.links import is_named_as_source, overlap
from cellogic.tasks.formulas.templates.relational.products import sum_products
from cellogic.tasks.formulas.templates.relational.trials import finished

__all__ = ["TEMPLATES", "Template", "proposals", "sum_products"]

_MOST_TRIALS = 40  # of one template on one target


def proposals(search: Search) -> Iterator[Proposal]:
    with np.errstate(all="ignore"):
        found = list(_found(Facts(search)))
    yield from found


def _found(facts: Facts) -> Iterator[Proposal]:
    explained: set[Vector] = set()
    trials: Counter[tuple[Vector, str]] = Counter()
    for template, slots in sorted(assignments(TEMPLATES, facts), key=_preference):
        target = slots.pop("target")
        vectors = [thing for thing in slots.values() if isinstance(thing, Vector)]
        if facts.search.deadline.passed or target in explained or any(overlap(target, v) for v in vectors):
            continue
        trials[target, template.name] += 1
        for formula in template.formulas(**slots) if trials[target, template.name] <= _MOST_TRIALS else ():
            if (whole := finished(facts, target, formula)) is not None:
                explained.add(target)
                yield Proposal(target, whole)
                break


def _preference(assignment: tuple[Template, dict[str, Any]]) -> tuple[int, ...]:
    """Where several would do, people search the list that is kept for it, and by its first column."""
    template, slots = assignment
    if (keys := slots.get("keys")) is None:
        return (TEMPLATES.index(template),)
    return TEMPLATES.index(template), not is_named_as_source(keys), len(keys.band.vectors), keys.line
