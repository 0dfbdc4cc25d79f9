"""The recipe, its replay and its file."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from textwrap import indent
from typing import Any, Self

from cellogic.cells.errors import BadInput, Error
from cellogic.core.model import DEFAULT_TIMEOUT, Model
from cellogic.core.reach import NeedsWholeTable, Reach
from cellogic.core.result import Doubt, Result
from cellogic.core.workbook import Data, Path, Workbook, as_workbook
from cellogic.engines import Deadline, Term
from cellogic.tasks.loading import model_of

_HEADING = "recipe_step"


@dataclass(frozen=True)
class Step:
    """The tables are named as when it was learned. A new file may call them otherwise."""

    model: Model
    reads: str = ""
    makes: str = ""

    @classmethod
    def of(cls, done: "Result[Any] | Model") -> Self:
        if isinstance(done, Model):
            return cls(done)
        if not isinstance(done, Result):
            raise BadInput(f"A recipe is made of results or models, not of {type(done).__name__}.")
        return cls(done.model, done.table.name if done.table is not None else "", _made_table(done))


class Recipe(Model):
    """Each step runs on the workbook that the one before it gave. Make one from the results of a chain, in order."""

    verb = "recipe"

    def __init__(self, steps: Iterable["Result[Any] | Model | Step"]) -> None:
        chain: list[Step] = []
        for given in steps:
            step = given if isinstance(given, Step) else Step.of(given)
            if isinstance(step.model, Recipe):
                chain += step.model.steps
            else:
                chain = _continued(chain, step, given) if isinstance(given, Result) else [*chain, step]
        self.steps: tuple[Step, ...] = tuple(chain)
        if not self.steps:
            raise BadInput("A recipe needs at least one step.")
        if any(step.model.verb == "extract" for step in self.steps[1:]):
            raise BadInput("extract reads a text, not a workbook, so it can only be a recipe's first step.")

    def then(self, step: "Result[Any] | Model") -> "Recipe":
        return Recipe([self, step])

    @property
    def prolog(self) -> str:
        return "\n\n".join(f"% {title}\n{step.model.prolog}" for title, step in self._titled())

    def explain(self) -> str:
        texts = ((title, step.model.explain()) for title, step in self._titled())
        return "\n".join(f"{title}:\n{indent(s, '  ')}" if "\n" in s else f"{title}: {s}" for title, s in texts)

    def _titled(self) -> Iterator[tuple[str, Step]]:
        return ((f"Step {number} ({step.model.verb})", step) for number, step in enumerate(self.steps, 1))

    def apply(
        self, data: Data, *, table: str | None = None, sheet: str | None = None, timeout: float = DEFAULT_TIMEOUT
    ) -> Result[Self]:
        """`table` or `sheet` stands for the one that the first step read. The frame is that of the last step."""
        deadline = Deadline(timeout)
        if sheet is not None and self.steps[0].model.verb != "wrangle":
            raise BadInput("This recipe starts on a table. Name it with table=, and leave out sheet=.")
        current = data if self.steps[0].model.verb == "extract" else as_workbook(data)
        names = {self.steps[0].reads: table} if table is not None else {}
        only = _only_table(current) if len({step.reads for step in self._reading_input()}) == 1 else None
        done: dict[str, Result[Any]] = {}
        for title, step in self._titled():
            if done:
                current = done[next(reversed(done))].workbook
            if deadline.passed:
                raise deadline.refusal()
            where = names.get(step.reads) if step.reads or not done else None
            if where is None and step.reads and only != step.reads:
                where = only
            named: dict[str, Any] = {"sheet": sheet} if sheet is not None and not done else {}
            try:
                done[title] = result = step.model.apply(current, table=where, **named, timeout=deadline.remaining)
            except Error as error:
                raise type(error)(f"{title} does not fit this file. {error}") from None
            if step.makes:
                names[step.makes] = _made_table(result)
        return self._joined(done)

    def _reading_input(self) -> Iterator[Step]:
        made = {step.makes for step in self.steps}
        return (step for step in self.steps if step.reads and step.reads not in made)

    def _joined(self, done: dict[str, Result[Any]]) -> Result[Self]:
        *_, last = done.values()
        return Result(
            self,
            last.frame,
            workbook=lambda: last.workbook,
            table=last.table,
            changes=lambda: [change for result in done.values() for change in result.changes],
            doubts=lambda: [Doubt(d.cell, f"{title}: {d.reason}") for title, one in done.items() for d in one.doubts],
            status="cut short" if any(result.status == "cut short" for result in done.values()) else "finished",
            notes=[f"{title}: {note}" for title, result in done.items() for note in result.notes],
        )

    @property
    def background(self) -> str | None:
        return next(filter(None, (getattr(step.model, "background", None) for step in self.steps)), None)

    def reach(self) -> Reach:
        """All steps run on one part, so it needs whatever any of them reads."""
        reaches: list[Reach] = []
        for title, step in self._titled():
            try:
                own = step.model.reach()
            except NeedsWholeTable as reason:
                raise NeedsWholeTable(f"of {title.lower()}: {reason}") from None
            is_reshaped = any(each.gives == "new rows" for each in (*reaches, own))
            if (own.ordered and reaches) or (is_reshaped and any(each.margin for each in (*reaches, own))):
                raise NeedsWholeTable(f"{title.lower()} needs rows beyond a part's border as another step leaves them.")
            reaches.append(own)
        first, last = reaches[0], reaches[-1]
        others = tuple(dict.fromkeys(name for each in reaches for name in each.others))
        if spread := next((each.table for each in reaches if each.table in others), None):
            raise NeedsWholeTable(f"one step works on the rows of {spread}, and another needs all of them.")
        if is_reshaped and last.gives == "cells":
            raise NeedsWholeTable("it names cells of a reshaped table. Check the result in a run of its own.")
        return Reach(
            first.table,
            others,
            optional=tuple(name for each in reaches for name in each.optional if name not in others),
            at_hand={name: table for each in reaches for name, table in each.at_hand.items()},
            paths=() if any(each.others for each in reaches[1:]) else first.paths,
            margin=sum(each.margin for each in reaches),
            ordered=first.ordered,
            computed=tuple(name for each in reaches for name in each.computed),
            shaped=tuple(dict.fromkeys(name for each in reaches for name in each.shaped)),
            gives="new rows" if is_reshaped else last.gives,
        )

    def terms(self) -> list[Term]:
        return [
            term
            for step in self.steps
            for term in (
                Term(_HEADING, step.model.verb, Term("reads", step.reads), Term("makes", step.makes)),
                *step.model.terms(),
            )
        ]

    @classmethod
    def from_terms(cls, terms: Sequence[Term]) -> Self:
        return cls.from_file("The recipe", terms, None)

    @classmethod
    def from_file(cls, path: Path, statements: Sequence[object], background: Path | None) -> Self:
        """Each step's statements are checked as those of a model of its verb."""
        starts = [place for place, term in enumerate(statements) if isinstance(term, Term) and term.name == _HEADING]
        if starts[:1] != [0]:
            raise BadInput(f"{path} is a damaged recipe: it does not begin with a step.")
        steps = []
        for number, (start, end) in enumerate(pairwise([*starts, len(statements)]), 1):
            match statements[start]:
                case Term(_, (str(verb), Term("reads", (str(reads),)), Term("makes", (str(makes),)))) if (
                    verb != cls.verb
                ):
                    own = list(statements[start + 1 : end])
                    needs_file = any(isinstance(term, Term) and term.name == "background" for term in own)
                    model = model_of(verb, own, f"Step {number} of {path}", background if needs_file else None)
                    steps.append(Step(model, reads, makes))
                case _:
                    raise BadInput(f"{path} is a damaged recipe: step {number} does not say what it is.")
        return cls(steps)


def _continued(chain: list[Step], step: Step, result: Result[Any]) -> list[Step]:
    """The chain with one more step, which may be a second try at the last, or have run on a table saved alone."""
    if not chain:
        return [step]
    last, book = chain[-1], result.workbook
    # Had it run on the last one's workbook, a table that it makes would have needed another name.
    is_alike = (last.model.verb, last.reads, last.makes) == (step.model.verb, step.reads, step.makes)
    if is_alike and _aim(last) == _aim(step):
        return [*chain[:-1], step]
    made = next((each.makes for each in reversed(chain) if each.makes), "")
    if made and made not in book.tables and step.reads and book.tables.keys() <= {step.reads, step.makes}:
        step = replace(step, reads=made)
    return [*chain, step]


def _aim(step: Step) -> object:
    """What two tries at a step share: the sheet that they reshape, the columns that they fill, or else all."""
    model: Any = step.model
    if model.verb == "wrangle":
        return model.sheet
    return {rule.target for rule in model.rules} if model.verb == "transform" else model.terms()


def _made_table(result: Result[Any]) -> str:
    """A frame that holds the rows of no input table is written as the workbook's last one."""
    if result.table is not None or result.model.verb in ("check", "formulas"):
        return ""
    return next(reversed(list(result.workbook.tables)), "")


def _only_table(data: Data) -> str | None:
    """A CSV file's table is named after the file, so next month's has another name."""
    return next(iter(data.tables)) if isinstance(data, Workbook) and len(data.tables) == 1 else None
