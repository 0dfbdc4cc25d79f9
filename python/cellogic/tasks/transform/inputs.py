"""Of a wide table, the columns that the examples may have been made from."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from cellogic.cells.grid import Lines
from cellogic.cells.table import Column
from cellogic.tasks.transform.texts import cell_texts

_FIRST_TRY, _SECOND_TRY = 6, 16
_COMPARED, _LONGEST = 5, 200  # examples, and characters of a cell


def input_choices(columns: Sequence[Column], target: Column, examples: Lines) -> list[list[Column]]:
    """The columns to learn from, in table order and, of a wide table, more of them to try next."""
    filled = [column for column in columns if column.raw.take(examples).notna().any()] or list(columns)
    if len(filled) <= _FIRST_TRY:
        return [filled]
    shown = examples[:_COMPARED]
    outputs = _texts(target, shown)

    def rank(column: Column) -> tuple[float, int]:
        likeness = sum(map(_likeness, _texts(column, shown), outputs)) / len(outputs)
        return -likeness, abs(column.line - target.line)

    ranked = sorted(filled, key=rank)
    # An answer that is computed or looked up resembles no input, and people put it next to its inputs.
    nearest = sorted(filled, key=lambda column: abs(column.line - target.line))
    tries = [{*ranked[: size - size // 3], *nearest[: size // 3]} for size in (_FIRST_TRY, _SECOND_TRY)]
    if len(filled) <= _SECOND_TRY:
        tries[1] = set(filled)
    return [[column for column in filled if column in chosen] for chosen in tries]


def _texts(column: Column, positions: Lines) -> list[str]:
    return [(text or "")[:_LONGEST].casefold() for text in cell_texts(column.raw.take(positions)).to_pylist()]


def _likeness(source: str, output: str) -> float:
    """Long shared stretches count most, then initials, and that both hold numbers."""
    matcher = SequenceMatcher(None, source, output, autojunk=False)
    longest = matcher.find_longest_match().size
    initial = bool(source) and any(word.startswith(source[0]) for word in output.replace(".", " ").split())
    numeric = any(map(str.isdigit, source)) and any(map(str.isdigit, output))
    return max(0, longest - 1) + longest / max(1, len(source)) + initial + numeric
