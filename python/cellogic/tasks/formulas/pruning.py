"""Takes from a formula the parts that do nothing here, such as ABS of positive values or a term that is always 0."""

from collections.abc import Iterator

from cellogic.cells.grid import Lines
from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.evidence import agrees
from cellogic.tasks.formulas.expressions import OPERATORS, Expression, evaluate, references

# Guards and rounding stay, since they say what is to happen to other values.
_DISPENSABLE = {"add", "subtract", "multiply", "divide", "abs", "mod"}
_FIRST_LOOK = 24  # places


def pruned(target: Vector, expression: Expression, places: Lines) -> Expression:
    """The least of the formula that gives the target's values at these places."""
    for shorter in _shorter(expression):
        looks = (places[:: max(1, len(places) // _FIRST_LOOK)], places)
        if any(references(shorter)) and all(agrees(evaluate(shorter, at), target.at(at)).all() for at in looks):
            return pruned(target, shorter, places)
    return expression


def _is_dispensable(expression: Expression) -> bool:
    return isinstance(expression, Term) and expression.name in _DISPENSABLE


def _shorter(expression: Expression) -> Iterator[Expression]:
    if not isinstance(expression, Term) or expression.name not in OPERATORS:
        return
    if _is_dispensable(expression):
        yield from expression.args
        # Two steps may undo each other, as in A*B/B.
        yield from (part for argument in expression.args if _is_dispensable(argument) for part in argument.args)
    for at, argument in enumerate(expression.args):
        for part in _shorter(argument):
            yield Term(expression.name, *expression.args[:at], part, *expression.args[at + 1 :])
