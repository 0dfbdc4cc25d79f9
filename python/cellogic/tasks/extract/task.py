"""The verb."""

import os
import re
from collections.abc import Sequence

from cellogic.cells.errors import BadInput, NoProgram
from cellogic.core.model import DEFAULT_TIMEOUT
from cellogic.core.result import Result
from cellogic.engines import Deadline, Term, Text, ask
from cellogic.tasks.extract.document import Document, as_document
from cellogic.tasks.extract.model import Extraction
from cellogic.tasks.extract.records import LIBRARY
from cellogic.tasks.extract.sketch import Example, absent_value, learning_part, read_example

_LEARNING_SHARE = 0.75  # of the time limit; the rest is for reading every record


def extract(
    text: str | os.PathLike[str] | Document,
    example: Example,
    *,
    columns: Sequence[str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Result[Extraction]:
    r"""Learn from the first records of a text, or of the file at a `Path`, and give a row for every record.

    `example` holds those records in order, with None for a value that one lacks.

    >>> extract("Stock\ntea: 4 kg\nrice: 12 kg\nsalt: 7 kg", [["tea", "4"], ["rice", "12"]]).frame.values.tolist()
    [['tea', '4'], ['rice', '12'], ['salt', '7']]
    """
    deadline, document = Deadline(timeout), as_document(text)
    names, rows = read_example(example, columns, document)
    typed = [[value and Text(value) for value in row] for row in rows]
    goal = Term("learning_extraction", learning_part(document, rows).for_prolog(), names, typed)
    try:
        learned = ask(LIBRARY, goal, deadline.branch(_LEARNING_SHARE))
    except NoProgram as error:
        if absent := absent_value(document.text, names, rows):
            is_name = isinstance(text, str) and re.fullmatch(r"\S+\.\w{1,4}", text[:300])
            advice = "To read a file, pass a Path." if is_name else "Check its spelling."
            raise BadInput(f"{absent}, and no rule makes it from what is. {advice}") from None
        raise NoProgram(f"{error} Give the very first records, in order, and leave none out.") from None
    best, rivals = learned.value.args
    required = [name for name, values in zip(names, zip(*rows, strict=True), strict=True) if all(values)]
    model = Extraction(best, rivals, required)
    return model.read(document, deadline, given=len(rows), status="cut short" if learned.cut_short else "finished")
