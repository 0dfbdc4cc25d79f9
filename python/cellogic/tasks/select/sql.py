"""A query as SQL that SQLite and DuckDB read alike."""

import datetime
from collections.abc import Mapping, Sequence
from itertools import count

from cellogic.cells.sql import literal, quoted
from cellogic.core.signature import Signature
from cellogic.engines import Term
from cellogic.tasks.select.query import TEXT_TESTS, end_of

_OPERATORS = {"at_least": ">=", "more_than": ">", "at_most": "<=", "less_than": "<"}


class Sql:
    """Writes one statement. Tables have the names that they have in the workbook, and dates are dates or ISO text."""

    def __init__(self, signatures: Mapping[str, Signature]) -> None:
        self._signatures = signatures
        self._aliases = (f"t{number}" for number in count(1))

    def select(self, query: Term, table: str, columns: Sequence[str]) -> str:
        root, alternatives, shown = query.args
        alias = next(self._aliases)
        if table == root:
            where = self._any(alternatives, root, alias, "\n   OR ")
        else:
            path = next(path for path in shown if end_of(root, path) == table)
            where = self._referred_to(root, alternatives, path, alias)
        whole = list(columns) == list(self._signatures[table].kinds)
        listed = "*" if whole else ", ".join(map(quoted, columns))
        return f"SELECT {listed}\nFROM {self._source(table, alias)}\nWHERE {where}"

    def _referred_to(self, root: str, alternatives: Sequence[Sequence[Term]], path: Sequence[Term], alias: str) -> str:
        *above, last = path
        table, inner = end_of(root, above), next(self._aliases)
        if above:
            selected = self._referred_to(root, alternatives, above, inner)
        else:
            selected = f"({self._any(alternatives, root, inner, ' OR ')})"
        return self._exists(last.args[2], alias, table, last.args[0], inner, selected)

    def _any(self, alternatives: Sequence[Sequence[Term]], table: str, alias: str, between: str) -> str:
        clauses = [self._all(conditions, table, alias) or "TRUE" for conditions in alternatives]
        return clauses[0] if len(clauses) == 1 else between.join(f"({clause})" for clause in clauses)

    def _all(self, conditions: Sequence[Term], table: str, alias: str) -> str:
        return " AND ".join(self._condition(condition, table, alias) for condition in conditions)

    def _condition(self, condition: Term, table: str, alias: str) -> str:
        match condition.name, condition.args:
            case "value", (header, test):
                return _test(test, f"{alias}.{quoted(header)}", self._signatures[table].kinds[header])
            case "not", (inner,):
                # A blank is NULL, and a test on it is neither true nor false.
                return f"({self._condition(inner, table, alias)}) IS NOT TRUE"
            case "some", (link, conditions):
                headers, other, its_headers = link.args
                inner = next(self._aliases)
                return self._exists(headers, alias, other, its_headers, inner, self._all(conditions, other, inner))
            case "count", (path, test):
                joined, _ = self._joined(path, alias)
                return _test(test, f"(SELECT COUNT(*) {joined})", "integer")
            case _, (path, header, test):
                joined, end = self._joined(path, alias)
                return _test(test, f"(SELECT ROUND(COALESCE(SUM({end}.{quoted(header)}), 0), 6) {joined})", "number")
        raise ValueError(condition)

    def _exists(
        self, headers: Sequence[str], alias: str, other: str, its_headers: Sequence[str], inner: str, where: str
    ) -> str:
        # IN is run once, where SQLite would run a correlated EXISTS for every row of tables that have no index.
        key, its_key = _columns(alias, headers), _columns(inner, its_headers)
        if len(headers) > 1:
            same = _equal(inner, its_headers, alias, headers)
            return (
                f"EXISTS (SELECT 1 FROM {self._source(other, inner)} WHERE {' AND '.join(filter(None, [same, where]))})"
            )
        return f"{key} IN (SELECT {its_key} FROM {self._source(other, inner)}{f' WHERE {where}' if where else ''})"

    def _joined(self, path: Sequence[Term], alias: str) -> tuple[str, str]:
        """The FROM and WHERE of the rows that a path leads to, and the alias of its last table."""
        sources, joins = [], []
        for link in path:
            headers, other, its_headers = link.args
            inner = next(self._aliases)
            sources.append(self._source(other, inner))
            joins.append(_equal(inner, its_headers, alias, headers))
            alias = inner
        return f"FROM {', '.join(sources)} WHERE {' AND '.join(joins)}", alias

    def _source(self, table: str, alias: str) -> str:
        return f"{quoted(self._signatures[table].name)} AS {alias}"


def _columns(alias: str, headers: Sequence[str]) -> str:
    return ", ".join(f"{alias}.{quoted(header)}" for header in headers)


def _equal(alias: str, headers: Sequence[str], other: str, its_headers: Sequence[str]) -> str:
    pairs = zip(headers, its_headers, strict=True)
    return " AND ".join(f"{alias}.{quoted(one)} = {other}.{quoted(two)}" for one, two in pairs)


def _test(test: Term | str, value: str, kind: str) -> str:
    if isinstance(test, str):
        if kind in ("text", "mixed"):
            return f"COALESCE({value}, '') {'=' if test == 'blank' else '<>'} ''"
        return f"{value} IS {'NULL' if test == 'blank' else 'NOT NULL'}"
    if kind == "mixed":
        return _mixed_test(test, f"CAST({value} AS TEXT)")
    match test.name, test.args:
        case "equal", (constant,):
            return f"{value} = {literal(constant)}"
        case "one_of", (constants,):
            return f"{value} IN ({', '.join(map(literal, constants))})"
        case "both", (lower, upper):
            return f"{_test(lower, value, kind)} AND {_test(upper, value, kind)}"
        case "during", (period,):
            return _during(period, f"CAST({value} AS TEXT)")
        case "contains", (text,):
            return f"instr({value}, {literal(text)}) > 0"
        case "contains_in_any_case", (text,):
            return f"instr(lower({value}), {literal(text)}) > 0"
        case "starts_with", (text,):
            return f"substr({value}, 1, {len(text)}) = {literal(text)}"
        case "ends_with", (text,):
            return f"substr({value}, -{len(text)}) = {literal(text)}"
    return f"{value} {_OPERATORS[test.name]} {literal(test.args[0])}"


def _mixed_test(test: Term, text: str) -> str:
    """A database holds a mixed column as text, so each test first picks out the cells of its own type."""
    unsigned = f"ltrim({text}, '-')"
    is_number = f"trim({unsigned}, '0123456789') IN ('', '.') AND {unsigned} NOT IN ('', '.') AND {text} NOT LIKE '--%'"
    punctuation = f"ltrim({text}, '0123456789')"
    is_date = f"{text} LIKE '____-__-__%' AND {punctuation} = substr({text}, 5)"
    is_time = f"{text} LIKE '__:__:__%' AND {punctuation} = substr({text}, 3)"
    number = f"CASE WHEN {is_number} THEN CAST({text} AS DOUBLE) END"
    match test.name, test.args:
        case "both", (lower, upper):
            return f"{_mixed_test(lower, text)} AND {_mixed_test(upper, text)}"
        case "one_of", (constants,):
            return f"({' OR '.join(_mixed_test(Term('equal', one), text) for one in constants) or 'FALSE'})"
        case _, (bool(truth),):
            return f"lower({text}) = '{str(truth).lower()}'"
        case _, (int() | float() | datetime.timedelta(),):
            return _test(test, number, "number")
        case _, (datetime.time(),):
            return f"{is_time} AND {_test(test, text, 'text')}"
        case _, (datetime.date() | Term(),):
            return f"{is_date} AND {_test(test, text, 'text')}"
        case name, _ if name in TEXT_TESTS:
            return f"{_test(test, text, 'text')} AND NOT ({is_number} OR {is_date} OR {is_time})"
    return _test(test, text, "text")


def _during(period: Term | datetime.date, text: str) -> str:
    """The two engines share no date function, but both write a date as ISO text."""
    if not isinstance(period, Term):
        return f"substr({text}, 1, 10) = '{period}'"
    match period.name, period.args:
        case "quarter", (year, quarter):
            return f"substr({text}, 1, 7) BETWEEN '{year:04}-{3 * quarter - 2:02}' AND '{year:04}-{3 * quarter:02}'"
        case "month", (year, month):
            return f"substr({text}, 1, 7) = '{year:04}-{month:02}'"
        case "month", (month,):
            return f"substr({text}, 6, 2) = '{month:02}'"
    return f"substr({text}, 1, 4) = '{period.args[0]:04}'"
