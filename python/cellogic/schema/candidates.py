"""The pairs of columns worth weighing, looked up by name and by value so that they are never all the pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from cellogic.schema.names import singular
from cellogic.schema.profiles import ColumnProfile, TableProfile

_PROBES = 8


def pairs_by_name(tables: Sequence[TableProfile]) -> Iterator[tuple[ColumnProfile, ColumnProfile]]:
    """Each column with the columns that its name may point to."""
    by_noun: dict[str, list[TableProfile]] = defaultdict(list)
    by_start: dict[str, list[TableProfile]] = defaultdict(list)
    by_header: dict[str, list[ColumnProfile]] = defaultdict(list)
    for table in tables:
        for noun in dict.fromkeys((table.noun, *table.entity[-1:])):
            by_noun[noun].append(table)
        by_start[table.noun[:1] + table.noun[-1:]].append(table)  # as "dept" is to "department"
        by_start[table.noun[:3]].append(table)
        for column in table.columns.values():
            if column.name.stem:
                by_header["".join(column.name.stem)].append(column)
    for child in (column for table in tables for column in table.columns.values()):
        name, alone = child.name, len(tables) == 1
        if alone and not (name.is_boss or name.is_own_kind or name.points):
            continue
        homes = [table for noun in (*map(singular, name.endings), *name.role_tables) for table in by_noun.get(noun, ())]
        if name.mark or name.points:
            homes += [
                t for word in name.stem for start in (word[:3], word[0] + word[-1]) for t in by_start.get(start, ())
            ]
        if name.is_boss or name.is_own_kind:
            homes.append(child.table)
        parents = [column for table in dict.fromkeys(homes) for column in _identifiers(table, child)]
        parents += [column for ending in name.endings for column in by_header.get(ending, ())]
        yield from ((child, parent) for parent in dict.fromkeys(parents) if parent is not child)


def _identifiers(table: TableProfile, child: ColumnProfile) -> list[ColumnProfile]:
    """The columns by which a child may name a row of this table."""
    named = child.kind != "integer"
    return [c for c in table.columns.values() if c.is_own_id or c is table.primary or (named and c.position < 4)]


def pairs_by_value(
    children: Sequence[ColumnProfile], tables: Sequence[TableProfile]
) -> Iterator[tuple[ColumnProfile, ColumnProfile]]:
    """Each child with the columns that hold most of a few of its values. Every parent is scanned once."""
    for kind in ("text", "integer"):
        probes = {child: _probes(child) for child in children if child.kind == kind}
        parents = [
            column
            for table in tables
            for column in table.columns.values()
            if column.kind == kind and (column.may_identify if kind == "text" else column is table.primary)
        ]
        holders = _holders({value for values in probes.values() for value in values}, parents)
        for child, values in probes.items():
            hits = Counter(parent for value in values for parent in holders.get(value, ()))
            yield from (
                (child, parent) for parent, count in hits.items() if count >= 0.6 * len(values) and parent is not child
            )


def _probes(child: ColumnProfile) -> list[Any]:
    values = pc.unique(child.sample) if len(child.sample) else child.distinct
    probes: list[Any] = values[:: max(1, len(values) // _PROBES)].to_pylist()
    return probes


def _holders(probes: set[Any], parents: Sequence[ColumnProfile]) -> dict[Any, list[ColumnProfile]]:
    holders: dict[Any, list[ColumnProfile]] = defaultdict(list)
    for sort, arrow_type in ((str, pa.large_string()), (int, pa.int64())):
        alike = [parent for parent in parents if parent.values.type == arrow_type]
        wanted = pa.array([probe for probe in probes if isinstance(probe, sort)], arrow_type)
        if not alike or not len(wanted):
            continue
        found, start = pc.is_in(pa.chunked_array([parent.values for parent in alike]), wanted), 0
        for parent in alike:
            for value in pc.unique(pc.filter(parent.values, found.slice(start, len(parent.values)))).to_pylist():
                holders[value].append(parent)
            start += len(parent.values)
    return holders
