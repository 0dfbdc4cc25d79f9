"""A query in plain English."""

import calendar
import datetime
from collections.abc import Mapping, Sequence

from cellogic.engines import Term
from cellogic.schema.names import singular
from cellogic.tasks.select.query import end_of

_LISTED = 12
_NUMBER_BOUNDS = {"at_least": "at least", "more_than": "more than", "at_most": "at most", "less_than": "less than"}
_TIME_BOUNDS = {"at_least": "on or after", "more_than": "after", "at_most": "no later than", "less_than": "before"}
_TEXT_TESTS = {
    "contains": ("contains {}", "does not contain {}"),
    "contains_in_any_case": ("contains {} in any case", "does not contain {} in any case"),
    "starts_with": ("starts with {}", "does not start with {}"),
    "ends_with": ("ends with {}", "does not end with {}"),
}


class English:
    def __init__(self, titles: Mapping[str, str]) -> None:
        self._titles = titles

    def query(self, query: Term) -> str:
        table, _, shown = query.args
        lines = [f"Select {self.rows(query)}."]
        lines += [f"Select the rows of {self._titles[end_of(table, path)]} that those refer to." for path in shown]
        return "\n".join(lines)

    def rows(self, query: Term, between: str = ",\nor where ") -> str:
        table, alternatives, _ = query.args
        if not all(alternatives):
            return f"every row of {self._titles[table]}"
        either = between.join(self._all(conditions, table, "") for conditions in alternatives)
        return f"the rows of {self._titles[table]} where {either}"

    def _all(self, conditions: Sequence[Term], table: str, owner: str) -> str:
        return " and ".join(self._condition(condition, table, owner, holds=True) for condition in conditions)

    def _condition(self, condition: Term, table: str, owner: str, *, holds: bool) -> str:
        """`owner` is the chain of parents that leads here, such as "its Album's Artist", or "" for the row itself."""
        subject, whose = owner or "it", f"{owner}'s " if owner else ""
        match condition.name, condition.args:
            case "not", (inner,):
                return self._condition(inner, table, owner, holds=not holds)
            case "value", (header, test):
                return f"{whose}{header} {_test(test, holds)}"
            case "some", (link, inner) if link.name == "parent" and (len(inner) == 1 or (inner and holds)):
                parent = f"{whose or 'its '}{self._related(link)}"
                parts = (self._condition(part, link.args[1], parent, holds=holds) for part in inner)
                return " and ".join(parts)
            case "some", (link, inner):
                having = self._all(inner, link.args[1], "")
                where = f" where ({having})" if len(inner) > 1 else f" where {having}" if inner else ""
                return f"{subject} has {'some' if holds else 'no'} {self._related(link)} row{where}"
            case "count", (path, test):
                return f"the number of {whose or 'its '}{self._related(path[-1])} rows {_test(test, holds)}"
            case _, (path, header, test):
                rows = f"{whose or 'its '}{self._related(path[-1])} rows"
                return f"the sum of {header} over {rows} {_test(test, holds)}"
        raise ValueError(condition)

    def _related(self, link: Term) -> str:
        """The other table, with the key where its name does not tell which one is followed."""
        headers, other, its_headers = link.args
        title, key = self._titles[other], ", ".join(headers if link.name == "parent" else its_headers)
        title = singular(title)
        evident = list(headers) == list(its_headers) or title.casefold() in key.casefold()
        return (
            title if evident or (link.name == "children" and key.casefold().endswith("_id")) else f"{title} (by {key})"
        )


def _test(test: Term | str, holds: bool) -> str:
    verb = "is" if holds else "is not"
    if isinstance(test, str):
        return "is blank" if holds == (test == "blank") else "is not blank"
    match test.name, test.args:
        case "equal", (value,):
            return f"{verb} {_value(value)}"
        case "one_of", (values,):
            *first, last = map(_value, values[:_LISTED])
            if len(values) > _LISTED:
                return f"{verb} one of {', '.join(first)}, {last} and {len(values) - _LISTED:,} more"
            return f"{verb} {', '.join(first)} or {last}" if first else f"{verb} {last}"
        case "both", (lower, upper):
            return f"{_test(lower, holds)} {'and' if holds else 'or'} {_test(upper, holds).removeprefix('is ')}"
        case "during", (period,):
            return f"{verb} {_period(period)}"
        case name, (text,) if name in _TEXT_TESTS:
            return _TEXT_TESTS[name][not holds].format(_value(text))
    [bound] = test.args
    words = _TIME_BOUNDS if isinstance(bound, datetime.date | datetime.time) else _NUMBER_BOUNDS
    return f"{verb} {words[test.name]} {_value(bound)}"


def _period(period: Term | datetime.date) -> str:
    if not isinstance(period, Term):
        return f"on {period}"
    match period.name, period.args:
        case "quarter", (year, quarter):
            return f"in quarter {quarter} of {year}"
        case "month", (year, month):
            return f"in {calendar.month_name[month]} {year}"
        case "month", (month,):
            return f"in {calendar.month_name[month]} of any year"
    return f"in {period.args[0]}"


def _value(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return f'"{value}"' if isinstance(value, str) else str(value)
