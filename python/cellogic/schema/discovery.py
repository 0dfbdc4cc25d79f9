"""From tables to their schema."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from cellogic.cells.errors import BadInput
from cellogic.cells.sheet import DeclaredKey
from cellogic.cells.table import Table, find_name
from cellogic.schema.candidates import pairs_by_name, pairs_by_value
from cellogic.schema.composite import composite_key, composite_references
from cellogic.schema.corrections import Corrections
from cellogic.schema.evidence import weigh
from cellogic.schema.graph import ForeignKey, Headers, Schema
from cellogic.schema.profiles import ColumnProfile, TableProfile, identify_rows

Declared = Mapping[str, Sequence[DeclaredKey]]


def find_schema(
    tables: Mapping[str, Table], declared: Declared, corrections: Corrections, searched: Collection[str]
) -> Schema:
    """The keys of these tables. `declared` has what the source itself says, and more is sought among the `searched`."""
    profiles = {
        name: TableProfile(table, order, _declared_primary(table, declared.get(name, ())))
        for order, (name, table) in enumerate(tables.items())
    }
    given = list(declared_references(tables, declared))
    taken = {(key.child, header) for key in given for header in key.child_columns}
    found = [
        key
        for key in _found_references({name: profiles[name] for name in searched}, given)
        if not all((key.child, header) in taken for header in key.child_columns)
    ]
    references = corrections.applied(tables, given + found)
    places = {(name, c.name): (profiles[name].order, n) for name in tables for n, c in enumerate(tables[name].columns)}
    references.sort(key=lambda key: [places[key.child, header] for header in key.child_columns])
    return Schema(_keys(profiles, references), tuple(references))


def _found_references(profiles: Mapping[str, TableProfile], given: Sequence[ForeignKey]) -> list[ForeignKey]:
    tables = [table for table in profiles.values() if table.size]
    best = _best_parents(pairs_by_name(tables))
    if len(tables) < 2:
        return list(best.values())
    unexplained = [column for table in tables for column in table.columns.values() if column not in best]
    best |= _best_parents(pairs_by_value(unexplained, tables))
    links = [*best.values(), *composite_references(tables)]
    # Once an invoice has its customer's id, the customer's address on it is a copy and no second link.
    firmest: dict[tuple[str, str], ForeignKey] = {}
    for link in sorted([*links, *given], key=lambda link: link.score):
        firmest[link.child, link.parent] = link
    return [link for link in links if not _is_copy(link, firmest[link.child, link.parent], profiles)]


def _best_parents(pairs: Iterable[tuple[ColumnProfile, ColumnProfile]]) -> dict[ColumnProfile, ForeignKey]:
    best: dict[ColumnProfile, ForeignKey] = {}
    for child, parent in pairs:
        if (link := weigh(child, parent)) and (child not in best or link.score > best[child].score):
            best[child] = link
    return best


def _is_copy(link: ForeignKey, firmest: ForeignKey, profiles: Mapping[str, TableProfile]) -> bool:
    primary = profiles[link.parent].primary
    by_primary = primary is not None and link.parent_columns == (primary.header,)
    return link.parent_columns != firmest.parent_columns and not by_primary


def _keys(profiles: Mapping[str, TableProfile], references: Sequence[ForeignKey]) -> dict[str, tuple[Headers, ...]]:
    referring: dict[str, set[str]] = {name: set() for name in profiles}
    referred: dict[str, dict[Headers, None]] = {name: {} for name in profiles}
    for key in references:
        referring[key.child].update(key.child_columns)
        referred[key.parent][key.parent_columns] = None
    keys = {}
    for name, table in profiles.items():
        own = [table.declared_key] if table.declared_key else [(table.primary.header,)] if table.primary else []
        own += [headers for headers in referred[name] if headers not in own and _is_key(table, headers)]
        if not own and len(profiles) > 1 and (headers := composite_key(table, referring[name])):
            own.append(headers)
        keys[name] = tuple(own)
    return keys


def _is_key(table: TableProfile, headers: Headers) -> bool:
    if not set(headers) <= set(table.columns):
        return False
    columns = [table.columns[header] for header in headers]
    return columns[0].is_unique if len(columns) == 1 else identify_rows(columns)


def _declared_primary(table: Table, keys: Sequence[DeclaredKey]) -> Headers:
    return next((_spelled_as_in(table, key.columns) for key in keys if key.parent is None), ())


def declared_references(tables: Mapping[str, Table], declared: Declared) -> Iterator[ForeignKey]:
    """SQLite lets a key name its parent in another case, with no columns, or after the parent was dropped."""
    names = list(tables)
    for child, key in ((child, key) for child, keys in declared.items() for key in keys):
        if key.parent is None:
            continue
        try:
            parent = names[find_name(key.parent, names, "")]
        except BadInput:
            continue
        columns = _spelled_as_in(tables[child], key.columns)
        primary = _declared_primary(tables[parent], declared.get(parent, ()))
        targets = _spelled_as_in(tables[parent], key.parent_columns or primary)
        if columns and len(columns) == len(targets):
            yield ForeignKey(child, columns, parent, targets, "declared")


def _spelled_as_in(table: Table, headers: Headers) -> Headers:
    """The table's own spelling of these headers, or nothing if one is missing."""
    try:
        return tuple(table.column(header).name for header in headers)
    except BadInput:
        return ()
