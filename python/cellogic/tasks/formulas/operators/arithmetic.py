"""Arithmetic on the cells of one row."""

import numpy as np

from cellogic.tasks.formulas.cells import Cells
from cellogic.tasks.formulas.expressions import PRODUCT, SUM, operator


@operator("add", "{0}+{1}", "{0} + {1}", 1.5, SUM)
def add(left: Cells, right: Cells) -> Cells:
    return Cells.of_numbers(left.operands + right.operands)


@operator("subtract", "{0}-{1}", "{0} - {1}", 2, SUM)
def subtract(left: Cells, right: Cells) -> Cells:
    return Cells.of_numbers(left.operands - right.operands)


@operator("multiply", "{0}*{1}", "{0} × {1}", 1.7, PRODUCT)
def multiply(left: Cells, right: Cells) -> Cells:
    return Cells.of_numbers(left.operands * right.operands)


@operator("divide", "{0}/{1}", "{0} / {1}", 2.5, PRODUCT)
def divide(left: Cells, right: Cells) -> Cells:
    return Cells.of_numbers(left.operands / right.operands)


@operator("round", "ROUND({0},{1})", "{0}, rounded to {1} decimals", 2)
def rounded(value: Cells, decimals: Cells) -> Cells:
    """Halves go away from zero, and float noise just under a half does not count."""
    scale = 10.0**decimals.operands
    scaled = np.abs(value.operands) * scale
    return Cells.of_numbers(np.sign(value.operands) * np.floor(scaled * (1 + 4e-16) + 0.5) / scale)
