"""The model that `complete` learns: formulas, constraints, and fitted numbers. It saves no row."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import pandas as pd

from cellogic.cells.errors import BadInput
from cellogic.cells.table import Table
from cellogic.core import editing
from cellogic.core.model import DEFAULT_TIMEOUT, Model
from cellogic.core.reach import NeedsWholeTable, Reach
from cellogic.core.workbook import Data, Workbook, as_workbook
from cellogic.engines import Deadline, Term, Text
from cellogic.tasks.complete.answer import VERB, Completed, Outcome
from cellogic.tasks.complete.ensemble.ensembles import ENSEMBLE_GRAMMAR, Ensemble
from cellogic.tasks.complete.logic.deriving import Derivation
from cellogic.tasks.complete.logic.footings import with_footings
from cellogic.tasks.complete.logic.known import Known
from cellogic.tasks.complete.logic.limits import Limits, ties_of
from cellogic.tasks.complete.logic.ties import Formula, Tie, dependency, dependency_english
from cellogic.tasks.complete.settling import Settling
from cellogic.tasks.complete.slots import Name, Slot, find_slots, without_answers
from cellogic.tasks.formulas.constraints import search
from cellogic.tasks.formulas.constraints.search import Constraint
from cellogic.tasks.formulas.model import bind_all, facts, find_tables, formula_facts, table_names
from cellogic.tasks.formulas.naming import Directory, names_in
from cellogic.tasks.formulas.rules import RULE_GRAMMAR, Rule


@dataclass(frozen=True)
class Lookup:
    """The last column follows from the others. Which value goes with which is read from the data at hand."""

    table: str
    columns: tuple[str, ...]

    @property
    def english(self) -> str:
        return dependency_english(self.table, self.columns)

    @property
    def term(self) -> Term:
        return Term("dependency", self.table, list(self.columns))

    @classmethod
    def from_term(cls, term: Term) -> Self:
        table, columns = term.args
        if len(columns) < 2:
            raise BadInput(f"a dependency in table {table!r} needs two columns.")
        return cls(table, tuple(columns))


@dataclass(frozen=True, eq=False, repr=False)
class Completion(Model):
    rules: tuple[Rule, ...]
    lookups: tuple[Lookup, ...]
    constraints: tuple[Constraint, ...]
    learning: tuple[Ensemble, ...]  # which may still hold their rows
    targets: tuple[Name, ...]  # the columns that may be filled
    filled: tuple[Name, ...]  # those that were filled, and are added to a table that lacks them
    predictors: tuple[tuple[str, str, Sequence[str], str], ...]  # table, column, main inputs, and all that in English

    verb = VERB
    grammar = {  # noqa: RUF012
        **RULE_GRAMMAR,
        **search.GRAMMAR,
        **ENSEMBLE_GRAMMAR,
        "<statement>": [
            "<formula>",
            "<constraint>",
            "<ensemble>",
            Term("dependency", "<atom>", ["<atom>"]),
            Term("predictor", "<atom>", "<atom>", ["<atom>"], "<string>"),
            *(Term(role, "<atom>", "<atom>") for role in ("target", "filled")),
        ],
    }

    @cached_property
    def ensembles(self) -> tuple[Ensemble, ...]:
        """Fitted numbers alone. The columns that had no gap get their predictors only now, when they are needed."""
        return tuple(e.without_rows(name for table, name in self.targets if table == e.table) for e in self.learning)

    @property
    def prolog(self) -> str:
        conditions = [(each.table, Term("functional_dependency", list(each.columns))) for each in self.lookups]
        conditions += [(each.table, each.condition) for each in self.constraints]
        predictors = [(Term("column", table, column), list(inputs)) for table, column, inputs, _ in self.predictors]
        return (
            formula_facts(self.rules)
            + facts("learned_constraint", 2, conditions)
            + facts("learned_predictor", 2, predictors)
        )

    def explain(self) -> str:
        filled = set(self.filled)
        limits = [each for each in self.constraints if any((each.table, name) in filled for name in each.columns)]
        limits = [each for each in limits if each.parameters != (0, math.inf)]  # it goes without saying
        rules: list[Rule | Lookup | Constraint] = [*self.rules, *self.lookups, *limits]
        sentences = [each.english for each in rules]
        sentences += [sentence for *_, sentence in self.predictors]
        return "\n".join(f"{sentence}." for sentence in sentences) or "No rule was found, and no column was predicted."

    def reach(self) -> Reach:
        raise NeedsWholeTable(
            "it fills a gap from the rows around it, those with the same key and the totals. "
            "A model of predict or formulas fills gaps row by row."
        )

    def terms(self) -> list[Term]:
        roles = {"target": self.targets, "filled": self.filled}
        return [
            *(rule.term for rule in self.rules),
            *(Term("constraint", each.table, each.condition) for each in self.constraints),
            *(Term("predictor", *names, list(inputs), Text(sentence)) for *names, inputs, sentence in self.predictors),
            *(Term(role, *name) for role, names in roles.items() for name in names),
            *(each.term for each in self.lookups),
            *(each.term for each in self.ensembles),
        ]

    @classmethod
    def from_terms(cls, terms: Sequence[Term]) -> Self:
        def named(name: str) -> list[Term]:
            return [term for term in terms if term.name == name]

        targets, filled = (tuple((t.args[0], t.args[1]) for t in named(n)) for n in ("target", "filled"))
        if not targets:
            raise BadInput("it names no column to fill.")
        return cls(
            tuple(map(Rule.from_term, named("formula"))),
            tuple(map(Lookup.from_term, named("dependency"))),
            tuple(map(Constraint.from_term, named("constraint"))),
            tuple(map(Ensemble.from_term, named("ensemble"))),
            targets,
            filled,
            tuple((t.args[0], t.args[1], t.args[2], str.__str__(t.args[3])) for t in named("predictor")),
        )

    def apply(self, data: Data, *, table: str | None = None, timeout: float = DEFAULT_TIMEOUT) -> Completed[Self]:
        """Fill the gaps of other data. No formula or predictor is learned from it."""
        deadline, given = Deadline(timeout), as_workbook(data)
        book, _, predicted = without_answers(given, VERB)
        book, tables = self._with_targets(book, table)
        slots = dict(self._slots(book, tables))
        directory = Directory(list(dict.fromkeys(slot.vector.band for slot in slots.values())), tables)
        bound, notes = bind_all(self.rules, directory)
        ties: list[Tie] = list(ties_of(self.constraints, slots))
        ties += [Formula(each.target, each.rule.english, each.rule, each.expression) for each in bound]
        for each in self.lookups:
            if all((each.table, name) in slots for name in each.columns):
                *keys, target = (slots[each.table, name].vector for name in each.columns)
                ties.append(dependency(target, tuple(keys)))
        found = list(slots.values())
        facts = with_footings(book, Derivation({slot.vector: slot for slot in found}, ties, Known.of(found)), deadline)
        learned = {each.table: each for each in self.ensembles}
        settling = Settling(facts, slots, learned, Limits(self.constraints, slots), deadline)
        wanted = {slots[name]: slots[name].gaps for name in self.targets if name in slots}
        settling.fill(wanted)
        guesses = {slot: predicted[name] for slot in found if (name := (slot.table.name, slot.name)) in predicted}
        outcome = Outcome(given, book, wanted, facts, settling.done, settling.guesses, guesses)
        first = next(iter(tables.values()))
        return Completed(self, outcome, first, (), notes, "cut short" if deadline.passed else "finished")

    def _with_targets(self, book: Workbook, chosen: str | None) -> tuple[Workbook, dict[str, Table]]:
        """The workbook with each column that the model filled, and its table for each that the model names."""
        parents = [source.home(each.table)[0] for each in self.ensembles for source in each.sources]
        titles = [*(title for title, _ in (*self.filled, *self.targets)), *table_names(self.rules), *parents]
        tables = find_tables(list(dict.fromkeys(titles)), book, chosen)
        for title, name in self.filled:
            try:
                tables[title].column(name)
            except BadInput:
                book = editing.with_values(book, tables[title], name, pd.Series(dtype=float), VERB)
                tables = {other: book.tables[found.name] for other, found in tables.items()}
        return book, tables

    def _slots(self, book: Workbook, tables: Mapping[str, Table]) -> Iterator[tuple[Name, Slot]]:
        """By the model's names. A few rows say little of what a column holds, so the model's word goes."""
        found = {slot.column: slot for slot in find_slots(book, {}, ())}
        learned = {(each.table, s.column): s for each in self.ensembles for s in each.sources if s.reading == "own"}
        read = [tuple(name.args) for rule in self.rules for name in names_in([rule.target, rule.expression])]
        needed = {
            *read,
            *((e.table, c) for e in self.lookups for c in e.columns),
            *(name for name, source in learned.items() if source.is_input),
        }
        for title, table in tables.items():
            names = {table.column(name): name for owner, name in sorted(needed) if owner == title}
            for column in table.columns:
                if column in names:
                    column.require_unambiguous()
                if slot := found.get(column):
                    name = title, names.get(column, column.name)
                    if name in learned:
                        source = learned[name]
                        if not source.levels and column.kind in ("text", "boolean"):
                            raise BadInput(f"Column {column.name!r} must hold numbers or dates, as it did before.")
                        slot = replace(
                            slot,
                            role="category" if source.levels else "number",
                            remembered=source.habits,
                            kind=source.kind if column.kind in ("empty", "integer") else slot.kind,
                        )
                    yield name, slot
