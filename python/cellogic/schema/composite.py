"""Keys of several columns, and the references to them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from cellogic.cells.table import Table
from cellogic.schema.graph import ForeignKey, Headers
from cellogic.schema.joins import Relationship, best_spelled, matches
from cellogic.schema.profiles import ColumnProfile, TableProfile, identify_rows, joint_match

Columns = tuple[ColumnProfile, ...]

_WIDEST = 3
_CONSIDERED = 6  # columns per table, which bounds the combinations
_COMMON = 20  # tables: in a lake, a header that more have is no part of a key
_SCORE = 0.85


def composite_key(table: TableProfile, referring: Collection[str]) -> Headers:
    """The key of a table that has no id: its references and ids, as in a link table, or its first columns."""
    ids = [c for c in table.columns.values() if c.header in referring or c.name.mark][:4]
    leading = tuple(column for column in table.columns.values() if column.position < _WIDEST)
    tries = [*combinations(ids, 2), *(leading[:width] for width in range(2, len(leading) + 1)), *combinations(ids, 3)]
    return next((_headers(columns) for columns in dict.fromkeys(tries) if identify_rows(columns)), ())


def composite_references(tables: Sequence[TableProfile]) -> list[ForeignKey]:
    """References by columns that have the same names in both tables. Two tables get one such link at most."""
    namesakes = _namesakes(tables)
    best: dict[frozenset[str], ForeignKey] = {}
    for parent in tables:
        for key, child in _keys_and_children(parent, namesakes):
            if not (match := joint_match(child, key)).mostly or match.found < 2:
                continue
            score = round(0.8 + 0.02 * match.share + 0.01 * (parent.primary is None), 4)
            reason = f"same names; {match}"
            link = ForeignKey(child[0].table.name, _headers(child), parent.name, _headers(key), reason, score)
            pair = frozenset((link.child, link.parent))
            if pair not in best or score > best[pair].score:
                best[pair] = link
    return list(best.values())


def composite_relationships(profiles: Sequence[TableProfile], tables: Mapping[str, Table]) -> Iterator[Relationship]:
    """The same keys, graded: they may be spelled otherwise, and one side may be a sample of the other."""
    namesakes = {name: homes for name, homes in _namesakes(profiles).items() if len(homes) <= _COMMON}
    for parent in profiles:
        for key, (first, *others) in _keys_and_children(parent, namesakes):
            given = Relationship.between(first.table.name, _headers((first, *others)), parent.name, _headers(key))
            ours, _ = matches(each := best_spelled(given, tables), tables[each.left], tables[each.right])
            if (found := len(np.unique(ours[ours >= 0]))) > 1:
                share, how = float((ours >= 0).mean()), f", {each.spelling}" if each.spelling else ""
                score = round(_SCORE * max(share, found / parent.size) ** 0.5, 4)
                yield replace(each, score=score, reasons=("same names", f"{share:.0%} of the rows match{how}"))


def _namesakes(tables: Sequence[TableProfile]) -> dict[str, dict[TableProfile, ColumnProfile]]:
    namesakes: dict[str, dict[TableProfile, ColumnProfile]] = defaultdict(dict)
    for column in (column for table in tables for column in table.columns.values() if column.name.plain):
        namesakes[column.name.plain].setdefault(column.table, column)
    return namesakes


def _keys_and_children(
    parent: TableProfile, namesakes: dict[str, dict[TableProfile, ColumnProfile]]
) -> Iterator[tuple[Columns, Columns]]:
    shared = [c for c in parent.columns.values() if len(namesakes.get(c.name.plain, ())) > 1 and _may_be_part(c)]
    keys: list[Columns] = []
    tries = [key for width in range(2, _WIDEST + 1) for key in combinations(shared[:_CONSIDERED], width)]
    if len(parent.declared_key) > 1 and set(parent.declared_key) <= set(parent.columns):
        tries = list(dict.fromkeys([tuple(parent.columns[header] for header in parent.declared_key), *tries]))
    for key in tries:
        if any(set(smaller) <= set(key) for smaller in keys):
            continue
        homes = [namesakes.get(column.name.plain, {}) for column in key]
        others = [t for t in min(homes, key=len) if t.layout != parent.layout and all(t in home for home in homes)]
        children = [tuple(home[table] for home in homes) for table in others]
        children = [child for child in children if all(map(ColumnProfile.compares_with, child, key))]
        if children and identify_rows(key):
            keys.append(key)
            yield from ((key, child) for child in children)


def _may_be_part(column: ColumnProfile) -> bool:
    """A column that identifies rows alone needs no partner, and a number far to the right is a measurement."""
    return (column.kind != "integer" or bool(column.name.mark) or column.position < 4) and not column.is_unique


def _headers(columns: Columns) -> Headers:
    return tuple(column.header for column in columns)
