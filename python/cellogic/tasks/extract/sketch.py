"""The example records, and the part of the text that is learned from."""

from collections.abc import Sequence

import pandas as pd

from cellogic.cells.arguments import several
from cellogic.cells.errors import BadInput
from cellogic.layout.names import cell_text
from cellogic.tasks.extract.document import Document, plain

Example = Sequence[Sequence[object]] | pd.DataFrame
Rows = list[list[str | None]]

_AFTER_EXAMPLES, _ENDING = 100_000, 5_000  # characters of a long text that are learned from
_LONGEST_LINE = 10_000  # after the examples: one such line would be nearly all that the learner reads


def read_example(example: Example, columns: Sequence[str] | None, document: Document) -> tuple[list[str], Rows]:
    """The names of the columns, and the records as text, with None for a missing value."""
    if isinstance(example, pd.DataFrame):
        columns = list(example.columns) if columns is None else columns
        example = example.astype(object).to_numpy().tolist()
    given: object = example
    if not isinstance(given, list | tuple) or not given or not all(isinstance(row, list | tuple) for row in given):
        raise BadInput('Give the first records as a list of rows, such as [["Ann", "31"], ["Bo", "27"]].')
    rows = [[_text(value) for value in row] for row in example]
    width = len(rows[0])
    for number, row in enumerate(rows, start=1):
        if len(row) != width:
            raise BadInput(f"Example {number} has {len(row)} values, and the first has {width}. Use None for a gap.")
        if width > 1 and not any(row):
            raise BadInput(f"Example {number} has no value. Add a field that every record has.")
    names = [f"field{number}" for number in range(1, width + 1)] if columns is None else _names(columns, width)
    for name, values in zip(names, zip(*rows, strict=True), strict=True):
        if not any(values):
            raise BadInput(f"No example has a value for {name!r}. Give the records up to the first that has one.")
    if width > 1 and not any(all(values) for values in zip(*rows, strict=True)):
        raise BadInput("No field has a value in every example. Add one that every record has.")
    spelled = [_as_in(document.text, values) for values in zip(*example, strict=True)]
    return names, [list(row) for row in zip(*spelled, strict=True)]


def _as_in(text: str, values: Sequence[object]) -> list[str | None]:
    """A field's examples as the text spells them. In a DataFrame, 4 may have become 4.0, and a day its midnight."""
    full = [_text(value) for value in values]
    short = [spelling and _text(cell_text(value)) for spelling, value in zip(full, values, strict=True)]

    def occur(spellings: Sequence[str | None]) -> bool:
        return all(spelling in text for spelling in spellings if spelling)

    return short if short != full and not occur(full) and occur(short) else full


def _text(value: object) -> str | None:
    if not pd.api.types.is_scalar(value):
        raise BadInput(f"An example's value is text, a number or None, not {value!r:.60}.")
    if pd.isna([value])[0]:
        return None
    text = plain(str(value))
    return text if text.strip() else None


def _names(columns: Sequence[str], width: int) -> list[str]:
    names = [str(name) for name in several(columns)]
    if len(names) != width or len(set(names)) != width or not all(names):
        raise BadInput(f"The examples have {width} values each, so give {width} different column names, not {names}.")
    return names


def learning_part(document: Document, rows: Rows) -> Document:
    """The text to a way past the examples, and its last lines, where a footer would be."""
    text, reached = document.text, 0
    for row in rows:
        places = [text.find(value, reached) for value in row if value]
        reached = max(reached, max(places, default=0) + 1)
    if (start := text.find("\n", reached)) >= 0:
        lines = text[start : start + _AFTER_EXAMPLES + _ENDING].split("\n")
        usual = max(_LONGEST_LINE, 2 * max(map(len, text[:start].split("\n"))))
        if any(len(line) > usual for line in lines):
            text = text[:start] + "\n".join(line for line in text[start:].split("\n") if len(line) <= usual)
            document = Document(text)
    end = reached + _AFTER_EXAMPLES
    if end + _ENDING >= len(text):
        return document
    line_end = text.find("\n", end, end + _ENDING)
    ending = text[-_ENDING:].partition("\n")[2] if line_end >= 0 else ""
    return Document(f"{text[: max(end, line_end)]}\n{ending}")


def absent_value(text: str, names: Sequence[str], rows: Rows) -> str | None:
    """Which example value the text lacks, if one does."""
    for number, row in enumerate(rows, start=1):
        for name, value in zip(names, row, strict=True):
            if value and value not in text:
                return f"{value!r:.80} ({name} of example {number}) is not in the text"
    return None
