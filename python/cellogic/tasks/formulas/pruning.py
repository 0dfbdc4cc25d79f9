"""Shorter ways to write a formula: without the parts that do nothing, or with a cell for a part that it holds."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import TypeGuard

from cellogic.cells.grid import Lines
from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Band, Vector
from cellogic.tasks.formulas.evidence import Fit, agrees
from cellogic.tasks.formulas.expressions import OPERATORS, Expression, cell, evaluate, references
from cellogic.tasks.formulas.search import Proposal

# Guards and rounding stay, since they say what is to happen to other values.
_DISPENSABLE = {"add", "subtract", "multiply", "divide", "abs", "mod"}
_FIRST_LOOK = 24  # places
_SMALL = 12


def pruned(target: Vector, expression: Expression, places: Lines) -> Expression:
    """The least of the formula that gives the target at these places: no ABS of positive values, and no term of 0."""
    for shorter in _shorter(expression):
        looks = (places[:: max(1, len(places) // _FIRST_LOOK)], places)
        if any(references(shorter)) and all(agrees(evaluate(shorter, at), target.at(at)).all() for at in looks):
            return pruned(target, shorter, places)
    return expression


def _is_dispensable(expression: Expression) -> TypeGuard[Term]:
    return isinstance(expression, Term) and expression.name in _DISPENSABLE


def _shorter(expression: Expression) -> Iterator[Expression]:
    if not isinstance(expression, Term) or expression.name not in OPERATORS:
        return
    if _is_dispensable(expression):
        yield from expression.args
        # Two steps may undo each other, as in A*B/B.
        yield from (part for argument in expression.args if _is_dispensable(argument) for part in argument.args)
        yield from (term for _, term in references(expression) if term.name == "cell")
    for at, argument in enumerate(expression.args):
        for part in _shorter(argument):
            yield Term(expression.name, *expression.args[:at], part, *expression.args[at + 1 :])


def reusing(fits: Sequence[Fit]) -> Iterator[Proposal]:
    """Where a column holds A*B, the formula A*B+C is likelier to have read that column. So too for a constant."""
    holders = {fit.expression: fit.target for fit in fits if _is_dispensable(fit.expression)}

    constants = cache(_constant_vectors)

    def reused(expression: Expression, target: Vector) -> Expression:
        if isinstance(expression, float) and (holder := constants(target.band).get(expression)):
            return cell(holder) if holder.line < target.line else expression
        if not isinstance(expression, Term) or expression.name not in OPERATORS:
            return expression
        if (holder := holders.get(expression)) and holder.band is target.band and holder.line < target.line:
            return cell(holder)
        return Term(expression.name, *(reused(argument, target) for argument in expression.args))

    for fit in fits:
        if isinstance(whole := fit.expression, Term) and whole.name in OPERATORS:
            yield Proposal(fit.target, Term(whole.name, *(reused(argument, fit.target) for argument in whole.args)))


def _constant_vectors(band: Band) -> dict[float, Vector]:
    """Those that repeat one figure, such as a payment. A small whole number is too likely to be there by chance."""
    looks = {vector: vector.at(band.records[:_FIRST_LOOK]).numbers for vector in band.vectors}
    even = {float(numbers[0]): vector for vector, numbers in looks.items() if (numbers == numbers[0]).all()}
    return {number: vector for number, vector in even.items() if number % 1 or abs(number) > _SMALL}
