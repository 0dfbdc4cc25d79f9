"""The model that `wrangle` learns."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

from cellogic.cells.errors import BadInput
from cellogic.core.grammar import Grammar, checked
from cellogic.core.model import DEFAULT_TIMEOUT, Model, with_encoding
from cellogic.core.reach import NeedsWholeTable, Reach
from cellogic.core.workbook import Data, Path, Workbook, as_workbook
from cellogic.engines import Deadline, Term, ask
from cellogic.tasks.wrangle.answer import Wrangled
from cellogic.tasks.wrangle.drift import lost_names
from cellogic.tasks.wrangle.raw import LIBRARY, VERB, Block, blocks
from cellogic.tasks.wrangle.tidy import Tidy

# Each step is checked in Prolog, against the operators that are declared.
_GRAMMAR: Grammar = {
    "<statement>": [
        Term("step", "declared"),
        Term("sheet", "<atom>"),
        Term("sheets", "stacked"),
        Term("header", "<atom>"),
    ]
}
_HEADER_STEPS = ("set_header", "stack_blocks", "pivot")
_ROW_STEPS = (
    *("keep_columns", "columns_first", "join_columns", "fold_columns", "fold_with_gaps", "fold_groups"),
    *("explode", "sift_rows", "drop_empty_rows", "drop_placeholder_rows", "drop_repeated_headers"),
)
_STACK_CLAUSE = """\
tidy_sheets(Sheets, Table) :-
    pairs_keys_values(Sheets, Names, Raw),
    maplist(tidy, Raw, Tables),
    pairs_keys_values(Named, Names, Tables),
    stack_sheets(Named, Table)."""


class Reshaping(Model):
    """Table operators in order, their sheet, whether like sheets are stacked, and the header that they gave."""

    verb = VERB
    grammar = _GRAMMAR

    def __init__(self, steps: Sequence[object], sheet: str, stacks: bool = False, header: Sequence[str] = ()) -> None:
        self.steps, self.sheet, self.stacks, self.header = list(steps), sheet, stacks, list(header)

    @property
    def changes_nothing(self) -> bool:
        return not self.stacks and self.steps in ([], [Term("set_header", 1)])

    @cached_property
    def _description(self) -> list[str]:
        lines = ask(LIBRARY, Term("describing_steps", self.steps), Deadline(DEFAULT_TIMEOUT)).value
        return [str(line) for line in lines]

    @property
    def prolog(self) -> str:
        return with_encoding("\n\n".join([self._description[0], *[_STACK_CLAUSE] * self.stacks]))

    def explain(self) -> str:
        stacking = f"{len(self.steps) + 1}. Stack the sheets that are alike, with each one's name in a column."
        return "\n".join([*self._description[1:], *[stacking] * self.stacks]) or "Keep the table as it is."

    def apply(
        self, data: Data, *, table: str | None = None, sheet: str | None = None, timeout: float = DEFAULT_TIMEOUT
    ) -> Wrangled[Self]:
        """Reshape the sheet that has the name of the one learned on or, if there is none, the first that fits."""
        deadline, book = Deadline(timeout), as_workbook(data)
        candidates = blocks(book, sheet, table)
        refusals = []
        for block in [each for each in candidates if each.sheet.name == self.sheet] or candidates:
            others = may_be_alike(block, candidates) if self.stacks else []
            try:
                tidy = self.run(book, block, others, deadline)
                self._check_header(tidy)
                return Wrangled(self, book, tidy, candidates, others, deadline)
            except BadInput as refusal:
                refusals.append(f"{block}: {refusal}")
        raise BadInput(refusals[0])

    def _check_header(self, tidy: Tidy) -> None:
        """Some steps, such as taking the first row as the header, fit any sheet."""
        if lost := lost_names(self.header, tidy):
            names = map(_name, self.steps)
            index = next((index for index, name in enumerate(names) if name in _HEADER_STEPS), 0)
            phrase = self._description[index + 1].partition(". ")[2].rstrip(".")
            raise BadInput(
                f"Step {index + 1} ({phrase[0].lower()}{phrase[1:]}) does not fit this sheet: its layout has changed, "
                f"and the header lacks {', '.join(map(repr, lost[:3]))}. Learn the program again."
            )

    def run(self, book: Workbook, block: Block, others: Sequence[Block], deadline: Deadline) -> Tidy:
        stacking = "always" if self.stacks else "if_any"
        goal = Term("reshaping", self.steps, block.for_prolog(), [each.for_prolog() for each in others], stacking)
        answer = ask(LIBRARY, goal, deadline)
        if answer.cut_short:
            raise deadline.refusal()
        return Tidy(answer.value, [block, *others], book.options)

    def reach(self) -> Reach:
        if self.stacks:
            raise NeedsWholeTable("it stacks sheets.")
        if self.steps[:1] != [Term("set_header", 1)]:
            raise NeedsWholeTable("it does not begin with a header of one row, which is all that a part has.")
        for step, phrase in zip(self.steps[1:], self._description[2:], strict=True):
            if _name(step) not in _ROW_STEPS:
                raise NeedsWholeTable(f"this step looks past the row that it works on: {phrase}")
        return Reach(self.sheet, gives="new rows")

    def terms(self) -> list[Term]:
        steps = [Term("step", step) for step in self.steps]
        header = [Term("header", name) for name in self.header]
        return [Term("sheet", self.sheet), *header, *steps, *[Term("sheets", "stacked")] * self.stacks]

    @classmethod
    def from_file(cls, path: Path, statements: Sequence[object], background: Path | None) -> Self:
        try:
            checked(cls.grammar, [Term("step", "declared") if _is_step(each) else each for each in statements])
            return cls.from_terms([each for each in statements if isinstance(each, Term)])
        except BadInput as error:
            raise BadInput(f"{path} is a damaged model: {error}") from None

    @classmethod
    def from_terms(cls, terms: Sequence[Term]) -> Self:
        sheets = [term.args[0] for term in terms if term.name == "sheet"]
        if len(sheets) != 1:
            raise BadInput("it needs one sheet.")
        steps = [term.args[0] for term in terms if _is_step(term)]
        header = [term.args[0] for term in terms if term.name == "header"]
        if header and not steps:
            raise BadInput("it has a header, and no step that makes one.")
        model = cls(steps, sheets[0], Term("sheets", "stacked") in terms, header)
        model.explain()  # refuses what is no operator
        return model


def may_be_alike(block: Block, candidates: Sequence[Block]) -> list[Block]:
    """The other sheets that are worth running a program on: those that share a label at the top."""
    return [other for other in candidates if other is not block and other.top_texts & block.top_texts]


def _name(step: object) -> object:
    return step.name if isinstance(step, Term) else step


def _is_step(statement: object) -> bool:
    return isinstance(statement, Term) and (statement.name, len(statement.args)) == ("step", 1)
