"""Keys that two tables write in different formats, such as "Byron, Ada" and "Ada Byron". `transform` learns the way."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cellogic.cells.errors import BadInput, Conflict, NoProgram, OutOfTime
from cellogic.cells.sql import literal, quoted
from cellogic.cells.table import Table
from cellogic.core.grammar import Grammar
from cellogic.core.model import DEFAULT_TIMEOUT
from cellogic.engines import Deadline, Term, Text
from cellogic.schema import THRESHOLD, Relationship, Relationships, Spelling
from cellogic.schema import spelling as spellings
from cellogic.schema.evidence import Clue
from cellogic.schema.pairing import LEAST_KEYS, key_texts, likely_twins, may_be_made, near_pairs, spread
from cellogic.schema.profiles import ColumnProfile, TableProfile, key_values
from cellogic.schema.scoring import graded

_MOST_PAIRS = 20  # of columns, that a format is sought for
_EXAMPLES, _TRIES = 3, 2
_FITTING = 0.7  # of the other likely twins, which a program must also turn into each other

SPELLING_GRAMMAR: Grammar = {
    **spellings.SPELLING_GRAMMAR,
    "<step>": [*spellings.LOOSENINGS, Term("reformat", "<format>", "<string>")],
    # Prolog checks a program against the declared primitives before it runs any of it.
    "<format>": [Term("call", "<atom>", ["<format>"]), ["<format>"], "<atom>", "<string>", "<number>"],
}


@dataclass(frozen=True)
class Reformat:
    """A program of `transform`. SQL has none of its primitives, so there it is a list of what it makes of each key."""

    program: Term
    english: str = field(compare=False)
    listed: tuple[tuple[str, str], ...] | None = field(default=None, compare=False, repr=False)  # data, never saved

    @property
    def term(self) -> Term:
        return Term("reformat", _as_data(self.program), Text(self.english))

    def listing(self, keys: Any) -> "Reformat":
        """With the list for these keys."""
        keys = pc.unique(keys.cast(pa.large_string())).drop_null()
        pairs = zip(keys.to_pylist(), self.texts(keys).to_pylist(), strict=True)
        return replace(self, listed=tuple((key, made) for key, made in pairs if made))

    def texts(self, keys: Any) -> Any:
        distinct = pc.unique(keys).drop_null()
        return _run(self.program, distinct, Deadline(DEFAULT_TIMEOUT)).take(pc.index_in(keys, distinct))

    def sql(self, key: str) -> str:
        if self.listed is None:
            return f"{quoted(f'key {self}')}({key})"
        rows = ", ".join(f"({literal(written)}, {literal(made)})" for written, made in self.listed) or "(NULL, NULL)"
        known = f'WITH "known keys"("as written", "as joined") AS (VALUES {rows})'
        return f'({known} SELECT "as joined" FROM "known keys" WHERE "as written" = {key})'

    def __str__(self) -> str:
        return f"as {self.english}"


def with_listed_keys(relationship: Relationship, tables: Mapping[str, Table]) -> Relationship:
    """Each learned format with its list for the keys of these tables, which SQL needs."""

    def listed(steps: spellings.Steps, table: str, column: str) -> spellings.Steps:
        return tuple(
            step.listing(key_values(tables[table].column(column))) if isinstance(step, Reformat) else step
            for step in steps
        )

    left = listed(relationship.spelling.left, relationship.left, relationship.left_column)
    right = listed(relationship.spelling.right, relationship.right, relationship.right_column)
    return replace(relationship, spelling=Spelling(left, right))


def spelling_from_term(term: Term) -> Spelling:
    """The inverse of `Spelling.term`, for a term that fits "<spelling>" in SPELLING_GRAMMAR."""
    return Spelling(*(tuple(map(_step, steps)) for steps in term.args))


def _step(term: Term | str) -> spellings.Step:
    if isinstance(term, str):
        return spellings.LOOSENINGS[term]
    return Reformat(_as_program(term.args[0]), str(term.args[1]))


def _as_data(part: Any) -> Any:
    """A grammar can then describe any program."""
    if isinstance(part, Term):
        return Term("call", part.name, _as_data(part.args))
    return list(map(_as_data, part)) if isinstance(part, list | tuple) else part


def _as_program(part: Any) -> Any:
    if isinstance(part, Term):
        return Term(part.args[0], *_as_program(part.args[1]))
    return list(map(_as_program, part)) if isinstance(part, list | tuple) else part


def reformatted(tables: Mapping[str, Table], known: Relationships, deadline: Deadline) -> list[Relationship]:
    """Further relationships, for `known.with_(*...)`. It stops early only if the deadline passes."""
    if not any(column.kind == "text" for table in tables.values() for column in table.columns):
        return []
    profiles = [TableProfile(table, order) for order, table in enumerate(tables.values()) if len(table) >= LEAST_KEYS]
    found: dict[frozenset[str], Relationship] = {}
    tried: set[frozenset[ColumnProfile]] = set()
    try:
        for (child, parent), clue in islice(near_pairs(profiles, known), _MOST_PAIRS):
            if deadline.passed:
                break
            between, columns = frozenset((child.table.name, parent.table.name)), frozenset((child, parent))
            if between not in found and columns not in tried and (each := _related(child, parent, clue, deadline)):
                found[between] = each
            tried.add(columns)
    except OutOfTime:
        pass
    return list(found.values())


def _related(child: ColumnProfile, parent: ColumnProfile, clue: Clue, deadline: Deadline) -> Relationship | None:
    twins = likely_twins(child, parent, clue)
    ways = [(child, parent, twins), (parent, child, [(twin, key) for key, twin in twins])]
    # To drop a part of a key is easier to learn than to make one up, so the longer side is tried first.
    ways.sort(key=lambda way: -sum(len(key) for key, _ in way[2]))
    for source, target, pairs in ways:
        for step in _programs(source, pairs, deadline):
            if _merges_keys(step, source, target, deadline):
                continue
            spelling = Spelling((step, spellings.CASE), (spellings.CASE,))
            each = graded(child, parent, clue, spelling if source is child else spelling.flipped)
            if each and each.score >= THRESHOLD:
                return each
    return None


def _programs(source: ColumnProfile, pairs: Sequence[tuple[str, str]], deadline: Deadline) -> Iterator[Reformat]:
    """Those learned from a few of the pairs that also fit most others. A pair may be wrong, hence a second try."""
    from cellogic.tasks.transform.task import transform

    if len(pairs) < LEAST_KEYS or not may_be_made(pairs):
        return
    for start in range(0, _TRIES * _EXAMPLES, _EXAMPLES):
        shown = dict(pairs[start : start + _EXAMPLES])
        keys = [*shown, *(key for key in spread(source) if key not in shown)]
        frame = pd.DataFrame({"the key": keys, "twin": [shown.get(key) for key in keys]})
        if deadline.passed:
            return
        try:
            model = transform(frame, "twin", inputs="the key", timeout=max(1e-3, deadline.remaining)).model
        except (NoProgram, Conflict, BadInput):
            continue
        program = model.rules[0].program.term
        others = [pair for pair in pairs if pair[0] not in shown][:LEAST_KEYS]
        made = _run(program, pa.array([key for key, _ in others], pa.large_string()), deadline).to_pylist()
        fits = [(text or "").lower() == twin.lower() for text, (_, twin) in zip(made, others, strict=True)]
        if fits and sum(fits) >= _FITTING * len(fits):
            yield Reformat(program, model.explain().removeprefix("Fill twin with ").removesuffix("."))


def _merges_keys(step: Reformat, source: ColumnProfile, target: ColumnProfile, deadline: Deadline) -> bool:
    """Whether it makes one key of two, and so is no mere change of format."""
    keys = key_texts(source)
    made = _run(step.program, keys, deadline)
    loose = spellings.CASE.texts(made)
    joins = pc.is_in(loose, target.respelled((spellings.CASE,)).distinct)
    return len(pc.unique(loose.filter(joins))) < len(pc.unique(spellings.CASE.texts(keys.filter(joins))))


def _run(program: Term, keys: Any, deadline: Deadline) -> Any:
    from cellogic.tasks.transform.programs import Program, Setting, run

    return run(Program(program, ("key",)), [keys], Setting(), deadline)
