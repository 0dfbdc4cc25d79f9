"""The shape of a learned query, and the columns that it reads. prolog/cellogic/select/rules.pl gives its meaning."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cellogic.core.grammar import Grammar
from cellogic.core.signature import SIGNATURE_GRAMMAR
from cellogic.engines import Term

BOUNDS = ("at_least", "more_than", "at_most", "less_than")
TEXT_TESTS = ("contains", "contains_in_any_case", "starts_with", "ends_with")

GRAMMAR: Grammar = {
    **SIGNATURE_GRAMMAR,
    "<statement>": [
        Term("relation", "<atom>", "<signature>"),
        Term("output", "<atom>", ["<atom>"]),
        Term("query", "<atom>", [["<condition>"]], [["<link>"]]),
    ],
    "<condition>": [
        Term("value", "<atom>", "<test>"),
        Term("some", "<link>", ["<condition>"]),
        Term("not", "<condition>"),
        Term("count", ["<link>"], "<test>"),
        Term("sum", ["<link>"], "<atom>", "<test>"),
    ],
    "<link>": [Term(way, ["<atom>"], "<atom>", ["<atom>"]) for way in ("parent", "children")],
    "<test>": [
        "blank",
        "filled",
        Term("equal", "<cell>"),
        Term("one_of", ["<cell>"]),
        Term("both", "<test>", "<test>"),
        Term("during", "<period>"),
        *(Term(name, bound) for name in BOUNDS for bound in ("<number>", "<moment>")),
        *(Term(name, "<atom>") for name in TEXT_TESTS),
    ],
    "<period>": [
        "<date>",
        Term("year", "<integer>"),
        Term("quarter", "<integer>", range(1, 5)),
        Term("month", "<integer>", range(1, 13)),
        Term("month", range(1, 13)),
    ],
}


class Use(NamedTuple):
    """A column that a query reads, and how: "join", "presence", or "value"."""

    table: str
    header: str
    how: str


def uses(query: Term) -> Iterator[Use]:
    table, alternatives, shown = query.args
    for conditions in alternatives:
        yield from _condition_uses(table, conditions)
    for path in shown:
        yield from _path_uses(table, path)


def links(term: object) -> Iterator[Term]:
    """Every link inside a query."""
    if isinstance(term, Term) and term.name in ("parent", "children"):
        yield term
    elif isinstance(term, Term | list | tuple):
        for part in term.args if isinstance(term, Term) else term:
            yield from links(part)


def count_tests(term: object) -> int:
    """How many tests a query makes. Each value of a list is one."""
    if isinstance(term, Term) and term.name in ("value", "count", "sum"):
        test = term.args[-1]
        return len(test.args[0]) if isinstance(test, Term) and test.name == "one_of" else 1
    parts = term.args if isinstance(term, Term) else term if isinstance(term, list | tuple) else ()
    return sum(map(count_tests, parts))


def is_hollow(term: object) -> bool:
    """Whether a query lacks its alternatives, a path or the values of a list, which the grammar cannot rule out."""
    match term:
        case Term("query", (_, [], _)) | Term("count" | "sum" | "one_of", ([], *_)):
            return True
        case Term(_, parts) | list(parts) | tuple(parts):
            return any(map(is_hollow, parts))
    return False


def end_of(table: str, path: Sequence[Term]) -> str:
    return str(path[-1].args[1]) if path else table


def selected_tables(query: Term) -> list[str]:
    table, _, shown = query.args
    return [table, *(end_of(table, path) for path in shown)]


def _condition_uses(table: str, conditions: Sequence[Term]) -> Iterator[Use]:
    for condition in conditions:
        match condition.name, condition.args:
            case "value", (header, test):
                yield Use(table, header, "presence" if test in ("blank", "filled") else "value")
            case "not", inner:
                yield from _condition_uses(table, inner)
            case "some", (link, inner):
                yield from _path_uses(table, [link])
                yield from _condition_uses(link.args[1], inner)
            case _, (path, *summed, _):
                yield from _path_uses(table, path)
                yield from (Use(end_of(table, path), header, "value") for header in summed)


def _path_uses(table: str, path: Sequence[Term]) -> Iterator[Use]:
    for link in path:
        headers, other, its_headers = link.args
        yield from (Use(table, header, "join") for header in headers)
        yield from (Use(other, header, "join") for header in its_headers)
        table = other
