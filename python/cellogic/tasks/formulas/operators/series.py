"""The steps of series of letters."""

import numpy as np

from cellogic.tasks.formulas.cells import Cells
from cellogic.tasks.formulas.expressions import operator


@operator("letter_code", "CODE({0})", "the code of {0}", 2)
def letter_code(text: Cells) -> Cells:
    """Beyond ASCII, the code depends on the computer."""
    return Cells.of_numbers(np.array([ord(t[0]) if t and t[0].isascii() else np.nan for t in text.every_text], float))


@operator("letter", "CHAR({0})", "the letter with {0}", 2)
def letter(code: Cells) -> Cells:
    return Cells.of_texts(np.array([chr(int(n)) if 32 < n < 127 else None for n in code.numbers], object))
