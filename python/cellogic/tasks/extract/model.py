"""The model that `extract` learns."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

from cellogic.cells.errors import BadInput
from cellogic.core.grammar import Grammar, checked
from cellogic.core.model import DEFAULT_TIMEOUT, Model, with_encoding
from cellogic.core.reach import NeedsWholeTable, Reach
from cellogic.core.result import Result, Status
from cellogic.core.workbook import Data, Path, Workbook
from cellogic.engines import Deadline, Term, ask
from cellogic.tasks.extract.document import Document, as_document
from cellogic.tasks.extract.doubts import SHEET, doubts
from cellogic.tasks.extract.records import LIBRARY, field_names, read_records

_STARTS = ("start", "start_or_empty")
_OFFSET, _COUNT = range(-(10**6), 10**6), range(1, 10**9)
# Patterns, tests and programs are checked in Prolog, against the primitives that are declared.
_GRAMMAR: Grammar = {
    "<statement>": [
        Term("extraction", "<units>", ["<field>"]),
        Term("rival", Term("extraction", "<units>", ["<field>"])),
        Term("required", ["<atom>"]),
    ],
    "<units>": ["lines", *(Term(how, "declared") for how in ("separated_by", "starting_with", "around"))],
    "<field>": [Term("field", "<atom>", "<place>", ["<condition>"], "<extent>", "declared")],
    "<place>": [*_STARTS, "below", "above", "heading", Term("line", _OFFSET)],
    "<condition>": [
        Term("line", _OFFSET, "declared"),
        Term("not_line", _OFFSET, "declared"),
        Term("value", "declared"),
        Term("every", _COUNT, "<integer>"),
        Term("from_line", _COUNT),
    ],
    "<extent>": ["line", Term("lines", _COUNT), Term("until", "declared"), Term("through", "declared")],
}
_ENDS_IN_DECLARED = {
    *((name, 1) for name in ("separated_by", "starting_with", "around", "value", "until", "through")),
    *(("line", 2), ("not_line", 2), ("field", 5)),
}


class Extraction(Model):
    """A program that reads records, its close rivals, and the fields that every example had."""

    verb = "extract"
    grammar = _GRAMMAR

    def __init__(self, program: Term, rivals: Sequence[Term] = (), required: Sequence[str] = ()) -> None:
        self.program, self.rivals, self.required = program, list(rivals), list(required)

    @cached_property
    def _description(self) -> list[str]:
        return _described(self.program)

    @property
    def prolog(self) -> str:
        return with_encoding(self._description[0])

    def explain(self) -> str:
        return self._description[1]

    def apply(
        self, data: Data | Document, *, table: str | None = None, timeout: float = DEFAULT_TIMEOUT
    ) -> Result[Self]:
        """Read the records of another text. As for `extract`, a str is the text, and a Path names a file."""
        if table is not None:
            raise BadInput("This model reads a text, which has no tables. Leave out the table.")
        return self.read(as_document(data), Deadline(timeout))

    def read(
        self, document: Document, deadline: Deadline, *, given: int = 0, status: Status = "finished"
    ) -> Result[Self]:
        """The first `given` records were the examples."""
        records = read_records(self.program, document, deadline)
        frame, spare = records.reset_index(drop=True), deadline.paused()
        return Result(
            self,
            frame,
            workbook=lambda: Workbook({SHEET: frame}),
            doubts=lambda: doubts(
                records,
                document,
                rivals=self.rivals,
                required=self.required,
                by_line=self.program.args[0] == "lines",
                given=given,
                deadline=spare(),
            ),
            status=status,
            notes=[*document.notes, *([] if len(frame) else ["Nothing in this text fits the rule."])],
        )

    def reach(self) -> Reach:
        raise NeedsWholeTable("it reads a text, in which a record may cross any border. Run it on each text.")

    def terms(self) -> list[Term]:
        return [self.program, Term("required", self.required), *(Term("rival", rival) for rival in self.rivals)]

    @classmethod
    def from_file(cls, path: Path, statements: Sequence[object], background: Path | None) -> Self:
        try:
            checked(cls.grammar, list(map(_outline, statements)))
            return cls.from_terms([each for each in statements if isinstance(each, Term)])
        except BadInput as error:
            raise BadInput(f"{path} is a damaged model: {error}") from None

    @classmethod
    def from_terms(cls, terms: Sequence[Term]) -> Self:
        programs = [term for term in terms if term.name == "extraction"]
        rivals = [term.args[0] for term in terms if term.name == "rival"]
        if len(programs) != 1:
            raise BadInput("it needs one extraction.")
        names = field_names(programs[0])
        for program in (*programs, *rivals):
            if field_names(program) != names or len(set(names)) != len(names):
                raise BadInput("its fields must have different names, and the same ones in each rival.")
            if sum(field.args[1] in _STARTS for field in program.args[1]) != 1:
                raise BadInput("one field must start the records.")
            _described(program)
        return cls(programs[0], rivals, [name for term in terms if term.name == "required" for name in term.args[0]])


def _outline(value: object) -> object:
    """The value without the parts that Prolog checks."""
    if isinstance(value, list):
        return list(map(_outline, value))
    if not isinstance(value, Term):
        return value
    if (value.name, len(value.args)) in _ENDS_IN_DECLARED:
        return Term(value.name, *map(_outline, value.args[:-1]), "declared")
    return Term(value.name, *map(_outline, value.args))


def _described(program: Term) -> list[str]:
    found = ask(LIBRARY, Term("describing_extraction", program), Deadline(DEFAULT_TIMEOUT)).value
    if found is None:
        raise BadInput("a field's program does not fit its place.")
    return [str(text) for text in found]
