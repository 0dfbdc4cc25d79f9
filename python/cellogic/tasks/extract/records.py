"""Running a program on a text."""

import pandas as pd

from cellogic.engines import Deadline, Term, ask
from cellogic.tasks.extract.document import Document

LIBRARY = "extract/requests"


def field_names(program: Term) -> list[str]:
    return [field.args[0] for field in program.args[1]]


def read_records(program: Term, document: Document, deadline: Deadline) -> pd.DataFrame:
    """A row for each record, indexed by the number of the line, or the piece, that starts it."""
    starts, *columns = ask(LIBRARY, Term("extracting", program, document.for_prolog()), deadline).value
    frame = pd.DataFrame({name: column.series for name, column in zip(field_names(program), columns, strict=True)})
    return frame.set_axis(pd.Index(starts.series.astype("int64")))
