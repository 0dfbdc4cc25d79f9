"""A nest of IFs as a list of rules, learned one rule at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cellogic.cells.arrays import Mask
from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.expressions import Expression, references
from cellogic.tasks.formulas.templates.conditions.branches import MOST_BRANCHES, Branch
from cellogic.tasks.formulas.templates.conditions.tests import Test, Tests, joined


class Rule(NamedTuple):
    test: Test
    branch: Branch


class Rules(NamedTuple):
    rules: list[Rule]
    otherwise: Branch

    @property
    def expression(self) -> Expression:
        nest = self.otherwise.expression
        for test, branch in reversed(self.rules):
            nest = Term("if", test.term, branch.expression, nest)
        return nest


def learn_rules(branches: Sequence[Branch], rows: Mask, tests: Tests, spare: int) -> Rules | None:
    """Each rule settles the rows of one branch, until a single branch is right at all that are left."""
    rules: list[Rule] = []
    rows = rows & np.any([branch.right for branch in branches], axis=0)
    for _ in range(min(len(branches) + 1, MOST_BRANCHES) + 1):
        last = max(branches, key=lambda branch: (rows & branch.right).sum())
        if (rows & ~last.right).sum() <= spare:
            return Rules(rules, last) if rules else None
        if (rule := _best_rule(branches, rows, tests, spare, rules)) is None:
            return None
        rows = rows & ~rule.test.holds
        if rules and rules[-1].branch is rule.branch and rules[-1].test.term.name != "or":
            first = rules.pop().test
            rule = Rule(Test(joined("or", first.term, rule.test.term), first.holds | rule.test.holds), rule.branch)
        rules.append(rule)
    return None


def _best_rule(branches: Sequence[Branch], rows: Mask, tests: Tests, spare: int, before: list[Rule]) -> Rule | None:
    shared = np.sum([branch.right for branch in branches], axis=0) > 1
    needs = [(b, own) for b in branches for own in [rows & b.right & ~shared] if own.sum() > spare // 2]
    scored: list[tuple[float, float, int, Rule]] = []
    for find in (tests.separating, tests.conjunctions):
        for branch, own in needs:
            for test in find(own, rows & ~branch.right, spare):
                missed = int((own & ~test.holds).sum())
                cost = tests.bits(test) - _familiarity(test, branch, branches, before)
                scored.append(
                    (
                        round(2 * missed / own.sum()) / 2 + 0.1 if missed > spare else 0,
                        cost,
                        len(scored),
                        Rule(test, branch),
                    )
                )
        if scored and min(scored)[0] == 0:
            break
    return min(scored)[-1] if scored else None


def _familiarity(test: Test, branch: Branch, branches: Sequence[Branch], before: list[Rule]) -> float:
    """People guard first, grade from the top, go on as they began, and test what the branches read."""
    goes_on = bool(before) and before[-1].test.term.args[0] == test.term.args[0]
    is_alike = goes_on and before[-1].test.term.name == test.term.name
    is_read = vectors_read(test.term) <= set().union(*(vectors_read(other.expression) for other in branches))
    is_guard = test.term.args[-1] == ""
    descends = len(branches) > 2 and test.term.name in ("at_least", "greater")
    return (
        4 * descends + (2 if is_guard else branch.expression not in (0, "")) + 3 * goes_on + 4 * is_alike + 6 * is_read
    )


def vectors_read(expression: Expression) -> set[Vector]:
    return {vector for vector, _ in references(expression)}
