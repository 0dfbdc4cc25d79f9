"""A workbook as a Prolog knowledge base that the user queries, extends and exports."""

import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any, Protocol

import pandas as pd

from cellogic.cells.errors import BadInput, EngineError, Error, OutOfTime
from cellogic.core import sheet_facts
from cellogic.core.knowledge import book_database, declarations, predicate_names
from cellogic.core.predicates import SKETCH
from cellogic.core.raw_sheets import raw_facts
from cellogic.core.signature import Signature
from cellogic.core.sketch import row_examples
from cellogic.core.workbook import Data, Workbook, as_workbook
from cellogic.engines import Database, Deadline, Term, Text, Variable, ask, database_text, prolog_root, swipl_path
from cellogic.engines.process import Crashed
from cellogic.files.atomic import atomic_write

# Without the pack, a saved file still gives its tables, cells and colors.
_LIBRARY = ":- ( exists_source(library(cellogic)) -> use_module(library(cellogic)) ; true ).\n"
_OPENING = """\
:- encoding(utf8).
% A cellogic knowledge base. A table's first argument is the sheet row, and a blank cell is ''.
:- style_check([-singleton, -no_effect, -var_branches]).
"""


class Program(Protocol):
    @property
    def prolog(self) -> str: ...


class KnowledgeBase:
    """Immutable. `notes` says how the colors were read as wanted and unwanted rows."""

    def __init__(self, book: Workbook, sheets: Database, notes: Sequence[str], rules: Mapping[str, str]) -> None:
        self._book, self._sheets, self._rules = book, sheets, rules
        self._database = Database(clauses="\n".join([_LIBRARY, *rules.values()]), base=sheets)
        self.notes = tuple(notes)

    @property
    def predicates(self) -> dict[str, str]:
        """Each table's predicate, by the table's name."""
        return predicate_names(self._book)

    def query(
        self, goal: str, timeout: float = 60, limit: int | None = None, *, confined: bool = False
    ) -> pd.DataFrame:
        """A row per answer, and a column per variable whose name does not start with an underscore.

        A `confined` goal may call only the tables and an allow-list of pure predicates, and its memory is limited.
        """
        if not isinstance(goal, str):
            raise BadInput(f"A query is Prolog text, not {type(goal).__name__}.")
        if limit is not None and (isinstance(limit, bool) or not isinstance(limit, Integral) or limit < 0):
            raise BadInput(f"The limit is a whole number of rows, not {limit!r}.")
        deadline = Deadline(timeout)
        for worker in ("confined",) if confined else ("shared", "own"):
            question = Term("query", self._database, Text(goal), "inf" if limit is None else limit, worker)
            try:
                answer = ask("tables/query", question, deadline, disposable=worker != "shared")
            except Crashed:
                if confined:  # SWI-Prolog aborts when the system refuses it memory
                    raise EngineError("The query reached the limit on its memory. Ask for less at once.") from None
                raise
            if answer.cut_short:  # a learner's best program so far is not an answer to the query
                raise OutOfTime(f"The query did not finish in {timeout:g} s. Give it a longer timeout.")
            if isinstance(answer.value, Term):
                names, rows, printed = answer.value.args
                sys.stdout.write(printed)
                columns = {name: _column([row[n] for row in rows]) for n, name in enumerate(names)}
                return pd.DataFrame(columns, index=pd.RangeIndex(len(rows)))
        raise EngineError("Prolog gave no answer to the query.")

    def add(self, program: Program | str) -> "KnowledgeBase":
        """A knowledge base with a model's rules, or with these clauses. They replace added ones of the same name."""
        text = getattr(program, "prolog", program)
        if not isinstance(text, str):
            raise BadInput(f"Add a model, such as result.model, or Prolog text, not {type(program).__name__}.")
        for name, signature in getattr(program, "signatures", {}).items():
            self._require_table(name, signature)
        if findings := getattr(program, "findings", None):  # what the model says of this very workbook
            text += findings(self._book)
        bare = Database(clauses=_LIBRARY, base=self._sheets) if self._rules else self._database
        clauses = ask("tables/program_text", Term("added_clauses", bare, Text(text)), Deadline(60)).value
        sources: dict[str, list[str]] = {}
        for predicate, source in clauses:
            sources.setdefault(predicate, []).append(f"{source.strip()}\n")
        rules = {**self._rules, **{predicate: "".join(parts) for predicate, parts in sources.items()}}
        return KnowledgeBase(self._book, self._sheets, self.notes, rules)

    def _require_table(self, predicate: str, signature: Signature) -> None:
        """Clauses take their arguments by position, so on other columns they would give wrong answers."""
        tables = {name: self._book.tables[title] for title, name in self.predicates.items()}
        if predicate not in tables or [column.name for column in tables[predicate].columns] != list(signature.kinds):
            raise BadInput(
                f"The model's rules need a table {signature.name!r} with the columns {', '.join(signature.kinds)}, "
                "in that order. Applying the model finds columns by name: use `cellogic apply` or model.apply."
            )

    @property
    def prolog(self) -> str:
        """Everything as Prolog source, which plain SWI-Prolog consults."""
        notes = "".join(f"% {' '.join(note.split())}\n" for note in self.notes)
        return _OPENING + notes + database_text(self._database).removeprefix(":- encoding(utf8).\n")

    def save(self, path: str | Path) -> None:
        """Write `prolog` to a file, atomically."""
        inputs = self._book.source.paths if self._book.source else ()
        if Path(path).exists() and any(source.exists() and source.samefile(path) for source in inputs):
            raise BadInput(f"{path} is the file that the tables were read from. Choose another name, such as kb.pl.")
        text = self.prolog
        with atomic_write(Path(path)) as file:
            file.write(text.encode())

    def repl(self) -> int:
        """Run SWI-Prolog's own top level on this knowledge base until the user leaves it, and give its exit status."""
        with tempfile.TemporaryDirectory(prefix="cellogic-") as folder:
            self.save(path := Path(folder, "kb.pl"))
            print(f"{self}\nEnd a query with a full stop. Leave with halt. or Ctrl-D.", file=sys.stderr, flush=True)
            return _run_in_terminal([str(swipl_path()), "-q", "-p", f"library={prolog_root()}", str(path)])

    def __repr__(self) -> str:
        lines = [
            f"{name}({', '.join(['Row', *(column.name for column in self._book.tables[title].columns)])})"
            for title, name in self.predicates.items()
        ]
        return "\n".join([*lines, *self._rules]) or "no tables"


def kb(data: Data) -> KnowledgeBase:
    """The tables, cells, colors, column types and keys of a workbook, as Prolog facts."""
    book = as_workbook(data)
    try:
        sketch, notes = row_examples(book, "select")
    except Error as refusal:  # colors that make no sketch are still colors, and the tables can still be queried
        sketch, notes = [], [f"No row is marked as wanted or unwanted. {refusal}"]
    facts = [
        *sheet_facts.column_places(book),
        *sheet_facts.loose_cells(book),
        *sheet_facts.color_runs(book),
        *sheet_facts.sketch_facts(book, sketch),
        *raw_facts(book),
    ]
    cell_rules = (prolog_root() / "cellogic" / "tables" / "cell_rules.pl").read_text(encoding="utf-8")
    sheets = Database(facts=facts, clauses=f"{declarations(SKETCH)}\n{cell_rules}", base=book_database(book))
    return KnowledgeBase(book, sheets, notes, {})


def _column(answers: list[Any]) -> "pd.Series[Any]":
    values = [None if isinstance(value, Variable) or value == "" else value for value in answers]
    kinds = set(map(type, values))
    if Text in kinds:
        values = [str.__str__(value) if isinstance(value, Text) else value for value in values]
    numbers = kinds - {type(None)} <= {int, float}
    if numbers and kinds != {int} and any(isinstance(value, int) and abs(value) > 2**53 for value in values):
        return pd.Series(values, dtype=object)  # a float would round a long id
    if kinds == {int, type(None)}:
        return pd.Series(values, dtype="Int64")
    return pd.Series(values)


def _run_in_terminal(command: list[str]) -> int:
    """Ctrl-C reaches both programs, and is meant for Prolog alone."""
    with subprocess.Popen(command) as process:
        if threading.current_thread() is not threading.main_thread():
            return process.wait()
        before = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            return process.wait()
        finally:
            signal.signal(signal.SIGINT, before)
