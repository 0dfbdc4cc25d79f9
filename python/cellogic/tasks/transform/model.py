"""The model that `transform` learns."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import PurePath
from typing import Any, Self, get_args

from cellogic.cells.errors import BadInput
from cellogic.cells.table import Table
from cellogic.core.grammar import Grammar, checked
from cellogic.core.model import DEFAULT_TIMEOUT, Model, with_encoding
from cellogic.core.reach import Reach
from cellogic.core.result import Result
from cellogic.core.signature import SIGNATURE_GRAMMAR, Signature
from cellogic.core.workbook import Data, Path, Workbook, as_workbook
from cellogic.engines import Deadline, Term
from cellogic.tasks.transform.answer import answer
from cellogic.tasks.transform.lookups import tables_for
from cellogic.tasks.transform.programs import Lookup, Program, Setting, background_path
from cellogic.tasks.transform.rules import Filled, Rule
from cellogic.tasks.transform.sketch import Target, column_named, target_of
from cellogic.tasks.transform.texts import AnswerKind, Texts, cell_texts, is_typed

# A statement's last argument, where it is a program, is checked in Prolog against the declared primitives.
_WITH_PROGRAM = ("fill", "rival")
_GRAMMAR: Grammar = {
    **SIGNATURE_GRAMMAR,
    "<statement>": [
        Term("source", "<signature>"),
        Term("typed", ["<atom>"]),
        Term("relation", "<atom>", "<signature>"),
        Term("background", "<atom>"),
        Term("fill", "<atom>", "<answers>", "<blanks>", ["<atom>"], "program"),
        Term("rival", "<atom>", "<number>", ["<atom>"], "program"),
    ],
    "<answers>": get_args(AnswerKind),
    "<blanks>": ["skip_blanks", "fill_blanks"],
}


class Transformation(Model):
    """A rule for each column to fill.

    `typed` names the inputs that were read as values and not as text, and `tables` the lookup tables by predicate.
    """

    verb = "transform"
    grammar = _GRAMMAR

    def __init__(
        self,
        rules: Sequence[Rule],
        source: Signature,
        typed: Collection[str] = (),
        tables: Mapping[str, Signature] | None = None,
        background: str | None = None,
    ) -> None:
        self.rules, self.source, self.typed = tuple(rules), source, sorted(typed)
        self.tables, self.background = dict(tables or {}), background

    @cached_property
    def _descriptions(self) -> list[list[Any]]:
        return _described([(rule.target, rule.program) for rule in self.rules], self.background)

    @property
    def prolog(self) -> str:
        return with_encoding("\n\n".join(text for text, _, _ in self._descriptions))

    def explain(self) -> str:
        phrases = (phrase for _, phrase, _ in self._descriptions)
        return "\n".join(f"Fill {rule.target} with {phrase}." for rule, phrase in zip(self.rules, phrases, strict=True))

    def apply(self, data: Data, *, table: str | None = None, timeout: float = DEFAULT_TIMEOUT) -> Result[Self]:
        deadline, book = Deadline(timeout), as_workbook(data)
        found = self._find_table(book, table)
        columns = [self.filled(rule, book, found, self._target(book, found, rule), deadline) for rule in self.rules]
        return answer(self, book, found, columns, deadline=deadline)

    def filled(self, rule: Rule, book: Workbook, table: Table, target: Target, deadline: Deadline) -> Filled:
        inputs = {name: self._input(name, table) for name in rule.program.inputs}
        for name in {name for rival in rule.rivals for name in rival.inputs} - inputs.keys():
            with suppress(BadInput):  # a rival that cannot run here raises no doubt
                inputs[name] = self._input(name, table)
        lookups = list(rule.program.lookups)
        rivals = [rival for rival in rule.rivals if self._has_tables(book, rival)]
        database = tables_for(book, self.tables, lookups + [each for rival in rivals for each in rival.lookups])
        return Filled.by(replace(rule, rivals=rivals), target, inputs, Setting(database, self.background), deadline)

    def _has_tables(self, book: Workbook, program: Program) -> bool:
        try:
            for name, *headers in program.lookups:
                for header in headers:
                    self.tables[name].find(header, book.table(self.tables[name].name))
        except BadInput:
            return False
        return True

    def _find_table(self, book: Workbook, chosen: str | None) -> Table:
        if chosen is not None or len(book.tables) < 2:
            return book.table(chosen)
        if self.source.name in book.tables:
            return book.tables[self.source.name]
        needed = {name for rule in self.rules for name in rule.program.inputs}
        looked_up = {signature.name for signature in self.tables.values()}
        fitting = [
            t for t in book.tables.values() if t.name not in looked_up and all(column_named(t, n) for n in needed)
        ]
        return fitting[0] if len(fitting) == 1 else book.table()

    def _target(self, book: Workbook, table: Table, rule: Rule) -> Target:
        name = rule.target
        with suppress(BadInput):
            name = self.source.find(name, table).name
        return target_of(book, table, name)

    def _input(self, name: str, table: Table) -> Texts:
        """The column's text, spelled as it was when the rule was learned."""
        column, kind = self.source.find(name, table), self.source.kinds[name]
        cells = column.raw
        if name in self.typed and not is_typed(column):
            column.require_unambiguous()
            cells = column.values
        elif name not in self.typed and column.kind in ("date", "datetime") and is_typed(column):
            raise BadInput(
                f"Column {column.name!r} of {table.name!r} holds dates, but the model was learned on text. "
                "Learn it again on this file."
            )
        return cell_texts(cells, with_clock="datetime" in (kind, column.kind))

    def reach(self) -> Reach:
        needed = {self.tables[name].name for rule in self.rules for name, *_ in rule.program.lookups}
        return Reach(
            self.source.name,
            tuple(sorted(needed)),
            optional=tuple(each.name for each in self.tables.values() if each.name not in needed),
            computed=tuple(rule.target for rule in self.rules if rule.kind == "number"),
            shaped=tuple(rule.target for rule in self.rules),
        )

    def terms(self) -> list[Term]:
        terms = [Term("source", self.source.term), Term("typed", self.typed)]
        terms += [Term("relation", name, signature.term) for name, signature in self.tables.items()]
        if self.background is not None:
            terms.append(Term("background", PurePath(self.background).name))
        for rule in self.rules:
            blanks = "fill_blanks" if rule.fills_blanks else "skip_blanks"
            terms.append(Term("fill", rule.target, rule.kind, blanks, rule.program.inputs, rule.program.term))
            terms += [Term("rival", rule.target, round(r.gap, 2), r.inputs, r.term) for r in rule.rivals]
        return terms

    @classmethod
    def from_file(cls, path: Path, statements: Sequence[object], background: Path | None) -> Self:
        terms = [each for each in statements if isinstance(each, Term)]
        needed = [term.args[0] for term in terms if term.name == "background" and term.args]
        if needed and background is None:
            raise BadInput(f"{path} needs the background file {needed[0]}. Give it with background= or --background.")
        own_file = background_path(background) if needed else None
        try:
            checked(cls.grammar, list(map(_without_program, statements)))
            return cls.from_terms(terms, own_file)
        except BadInput as error:
            fault = f"does not load with {background}" if needed else "is a damaged model"
            raise BadInput(f"{path} {fault}: {error}") from None

    @classmethod
    def from_terms(cls, terms: Sequence[Term], background: str | None = None) -> Self:
        def stated(name: str) -> list[tuple[Any, ...]]:
            return [term.args for term in terms if term.name == name]

        if len(stated("source")) != 1 or not stated("fill"):
            raise BadInput("it needs one source and a column to fill.")
        source = Signature.from_term(stated("source")[0][0])
        tables = {name: Signature.from_term(term) for name, term in stated("relation")}
        listed = [(target, Program(term, tuple(inputs))) for target, _, _, inputs, term in stated("fill")]
        listed += [(target, Program(term, tuple(inputs), gap=gap)) for target, gap, inputs, term in stated("rival")]
        if not all(program.inputs for _, program in listed):
            raise BadInput("a rule has no input.")
        programs: dict[str, list[Program]] = {}
        for (target, program), (_, _, found) in zip(listed, _described(listed, background), strict=True):
            if not {target, *program.inputs} <= source.kinds.keys():
                raise BadInput(f"the rule for {target!r} uses a column that it does not declare.")
            lookups = tuple(Lookup(*map(str, each)) for each in found)
            if any(name not in tables or not {*headers} <= tables[name].kinds.keys() for name, *headers in lookups):
                raise BadInput(f"the rule for {target!r} looks up in a table that it does not declare.")
            programs.setdefault(target, []).append(replace(program, lookups=lookups))
        rules = [
            Rule(target, programs[target][0], programs[target][1:], kind, blanks == "fill_blanks")
            for target, kind, blanks, _, _ in stated("fill")
        ]
        if len(rules) != len({rule.target for rule in rules}):
            raise BadInput("it has two rules for one column.")
        return cls(rules, source, [name for (names,) in stated("typed") for name in names], tables, background)


def _without_program(statement: object) -> object:
    if isinstance(statement, Term) and statement.name in _WITH_PROGRAM:
        return Term(statement.name, *statement.args[:-1], "program")
    return statement


def _described(programs: Sequence[tuple[str, Program]], background: str | None) -> list[list[Any]]:
    """The clauses, the English and the lookups of each. A program that calls anything undeclared is refused."""
    rules = [Term("rule", target, program.inputs, program.term) for target, program in programs]
    found = Setting(background=background).ask("describing", rules, deadline=Deadline(DEFAULT_TIMEOUT)).value
    if found is None:
        raise BadInput("a program does not fit its inputs.")
    return [[str(text), str(phrase), lookups] for text, phrase, lookups in found]
