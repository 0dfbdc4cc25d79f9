"""The pairs of columns worth weighing, looked up by name and by value so that they are never all the pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from cellogic.schema.names import singular
from cellogic.schema.profiles import ColumnProfile, TableProfile
from cellogic.schema.spelling import CASE, Steps, respelled

Pair = tuple[ColumnProfile, ColumnProfile]  # a child and a parent

_PROBES = 8  # values of a child that are looked up
_FINALISTS = 4  # parents per child that are then compared in full
_COMMON = 20  # a header that more tables have, such as "name", leads only to their primary keys
_FEW = 8  # so many tables with one key are each compared with each
_HUBS = 2  # and where there are more, each is compared with this many
_UNTELLING = 50  # a value that more parents hold tells nothing about which one is meant


def pairs_by_name(tables: Sequence[TableProfile]) -> Iterator[Pair]:
    """Each column with the columns that its name may point to."""
    by_noun: dict[str, list[TableProfile]] = defaultdict(list)
    by_abbreviation: dict[str, list[TableProfile]] = defaultdict(list)
    for table in tables:
        for noun in dict.fromkeys((table.noun, *table.entity[-1:])):
            by_noun[noun].append(table)
            for short in {noun[:length] for length in range(3, len(noun))} | {noun[:1] + noun[-1:]}:
                by_abbreviation[short].append(table)
    for homes in (*by_noun.values(), *by_abbreviation.values()):
        if len(homes) > _COMMON:  # the plainest names stay: "customers" before "north customers 2024"
            homes[:] = sorted(homes, key=lambda table: len(table.name))[:_COMMON]
    columns = [column for table in tables for column in table.columns.values()]
    by_stem = _by_stem(columns)
    for child in columns:
        name, homes = child.name, []
        if name.is_boss or name.is_own_kind or (name.is_sure_id and len(name.stem) > 1):
            homes.append(child.table)
        elif len(tables) == 1:
            continue
        homes += [
            table for noun in (*map(singular, name.endings), *name.role_tables) for table in by_noun.get(noun, ())
        ]
        if name.stem and (name.mark or name.points):
            word = name.stem[-1] if name.mark else name.stem[0]
            homes += by_abbreviation.get(word, ())
            if len(word) <= 5:  # as "dept" is to "department"
                homes += [table for table in by_abbreviation.get(word[0] + word[-1], ()) if table.is_called(word)]
        parents = [column for table in dict.fromkeys(homes) for column in _identifiers(table, child)]
        parents += [column for ending in name.endings for column in by_stem.get(ending, ())]
        yield from ((child, parent) for parent in dict.fromkeys(parents) if parent is not child)


def _by_stem(columns: Sequence[ColumnProfile]) -> dict[str, list[ColumnProfile]]:
    by_stem: dict[str, list[ColumnProfile]] = defaultdict(list)
    for column in columns:
        by_stem["".join(column.name.stem)].append(column)
    by_stem.pop("", None)
    for alike in by_stem.values():
        if len(alike) > _COMMON:
            primaries = (column for column in alike if column is column.table.primary)
            alike[:] = sorted(primaries, key=lambda column: column.seniority, reverse=True)[:_COMMON]
    return by_stem


def namesakes(tables: Sequence[TableProfile]) -> Iterator[Pair]:
    """Columns with one name that may be a key. Many of them form a star, round the seniors that hold their values."""
    groups: dict[str, list[ColumnProfile]] = defaultdict(list)
    for column in (column for table in tables for column in table.columns.values() if column.name.plain):
        groups[column.name.plain].append(column)
    for group in (group for group in groups.values() if len(group) > 1):
        keys = [c for c in group if c.name.mark or c is c.table.primary or (c.kind == "text" and c.is_unique)]
        if len(keys) > _FEW:  # where every table counts its rows in "id", that is no link
            keys = [c for c in keys if (c.name.stem and c.name.mark) or not c.is_counter]
        keys.sort(key=lambda column: (column.is_unique, column.seniority), reverse=True)
        if len(keys) <= _FEW:
            yield from ((child, parent) for parent, child in combinations(keys, 2))
            continue
        probes = {child: _probes(child, (CASE,)) for child in keys}
        holders = _holders({value for values in probes.values() for value in values}, keys, (CASE,))
        for child, values in probes.items():
            hits = Counter(hub for value in values for hub in holders.get(value, [])[:_HUBS] if hub is not child)
            yield from ((child, hub) for hub, _ in hits.most_common(_HUBS))


def _identifiers(table: TableProfile, child: ColumnProfile) -> list[ColumnProfile]:
    """The columns by which a child may name a row of this table."""
    named = child.kind != "integer"
    return [c for c in table.columns.values() if c.is_own_id or c is table.primary or (named and c.position < 4)]


def pairs_by_value(
    children: Sequence[ColumnProfile], tables: Sequence[TableProfile], steps: Steps = ()
) -> Iterator[Pair]:
    """Each child with the columns that hold most of a few of its values. Every parent is scanned once.

    Text goes through the steps first.
    """
    for kind in ("text", "integer"):
        parents = [
            column
            for table in tables
            for column in table.columns.values()
            if column.kind == kind and (column.may_identify if kind == "text" else column is table.primary)
        ]
        if not parents:
            continue
        probes = {child: _probes(child, steps) for child in children if child.kind == kind and _may_refer(child)}
        holders = _holders({value for values in probes.values() for value in values}, parents, steps)
        holders = {value: held for value, held in holders.items() if len(held) <= _UNTELLING}
        for child, values in probes.items():
            hits = Counter(parent for value in values for parent in holders.get(value, ()))
            likely = [p for p, count in hits.items() if count >= 0.6 * len(values) and p.table is not child.table]
            likely.sort(key=lambda parent: (-hits[parent], parent is not parent.table.primary, parent.table.size))
            yield from ((child, parent) for parent in likely[:_FINALISTS])


def _may_refer(child: ColumnProfile) -> bool:
    return child.kind == "text" or child is not child.table.primary


def _probes(child: ColumnProfile, steps: Steps) -> list[Any]:
    values = pc.unique(child.sample) if len(child.sample) else child.distinct
    values = values[:: max(1, len(values) // _PROBES)]
    probes: list[Any] = respelled(values, steps if child.kind == "text" else ()).to_pylist()
    return probes


def _holders(probes: set[Any], parents: Sequence[ColumnProfile], steps: Steps) -> dict[Any, list[ColumnProfile]]:
    """For each probe, the parents that hold it, in their given order."""
    holders: dict[Any, list[ColumnProfile]] = defaultdict(list)
    for sort, arrow_type in ((str, pa.large_string()), (int, pa.int64())):
        alike = [parent for parent in parents if parent.values.type == arrow_type]
        wanted = pa.array([probe for probe in probes if isinstance(probe, sort)], arrow_type)
        if not alike or not len(wanted):
            continue
        columns = [parent.respelled(steps if parent.kind == "text" else ()).values for parent in alike]
        found, start = pc.is_in(pa.chunked_array(columns), wanted), 0
        for parent, values in zip(alike, columns, strict=True):
            for value in pc.unique(pc.filter(values, found.slice(start, len(values)))).to_pylist():
                holders[value].append(parent)
            start += len(values)
    return holders
