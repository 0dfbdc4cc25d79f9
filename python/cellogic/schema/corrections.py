"""What the user says about foreign keys. It overrules both what was found and what a source declares."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from cellogic.cells.errors import BadInput
from cellogic.cells.table import Table, find_name
from cellogic.schema.graph import ForeignKey, Headers, Schema, columns_name
from cellogic.schema.profiles import TableProfile, joint_match

Tables = Mapping[str, Table]


@dataclass(frozen=True)
class Corrections:
    links: tuple[ForeignKey, ...] = ()
    unlinked: frozenset[tuple[str, frozenset[str]]] = frozenset()

    @property
    def overruled(self) -> frozenset[tuple[str, frozenset[str]]]:
        """The referring columns for which nothing is to be found."""
        return self.unlinked | {key.source for key in self.links}

    def link(self, tables: Tables, child: str, parent: str) -> "Corrections":
        key = ForeignKey(*parse_columns(tables, child), *parse_columns(tables, parent), reason="linked by you")
        _check(tables, key)
        kept = tuple(other for other in self.links if other.source != key.source)
        return Corrections((*kept, key), self.unlinked - {key.source})

    def unlink(self, tables: Tables, schema: Schema, child: str) -> "Corrections":
        table, columns = parse_columns(tables, child)
        source = table, frozenset(columns)
        if source not in self.unlinked and all(key.source != source for key in schema.foreign_keys):
            links = "; ".join(str(key) for key in schema.foreign_keys if key.child == table) or "none"
            raise BadInput(f"{columns_name(table, columns)} refers to no table. The links from {table} are: {links}.")
        return Corrections(tuple(key for key in self.links if key.source != source), self.unlinked | {source})

    def applied(self, tables: Tables, found: Iterable[ForeignKey]) -> list[ForeignKey]:
        """The foreign keys as corrected. A link whose table or column has since gone is left out."""
        links = [
            key
            for key in self.links
            if _exists(tables, key.child, key.child_columns) and _exists(tables, key.parent, key.parent_columns)
        ]
        overruled = self.unlinked | {key.source for key in links}
        turned = {(key.parent, key.parent_columns, key.child, key.child_columns) for key in links}
        return links + [
            key
            for key in found
            if key.source not in overruled
            and (key.child, key.child_columns, key.parent, key.parent_columns) not in turned
        ]


def _exists(tables: Tables, table: str, columns: Headers) -> bool:
    return table in tables and set(columns) <= {column.name for column in tables[table].columns}


def parse_columns(tables: Tables, text: str) -> tuple[str, Headers]:
    """Read "Table.Column" or "Table.One,Two". Names may hold dots and commas themselves."""
    names, text = list(tables), str(text)
    splits = [(text[:at], text[at + 1 :]) for at, letter in enumerate(text) if letter == "."]
    if not splits:
        raise BadInput(f'{text!r} names no table and column. Write it like "Orders.ShipVia" or "provider.Type,City".')
    refusals = []
    for name, rest in sorted(splits, key=lambda split: split[0] not in tables):
        for headers in ([rest], rest.split(",")):
            try:
                table = tables[names[find_name(name, names, "There is no table")]]
                return table.name, tuple(table.column(header).name for header in headers)
            except BadInput as refusal:
                refusals.append(refusal)
    raise refusals[1]


def _check(tables: Tables, key: ForeignKey) -> None:
    if len({len(key.child_columns), len(set(key.child_columns)), len(key.parent_columns)}) > 1:
        raise BadInput(f"Cannot link {key}: name as many columns on each side, and each one once.")
    if (key.child, key.child_columns) == (key.parent, key.parent_columns):
        raise BadInput(f"Cannot link {key}: a column cannot refer to itself.")
    child = [TableProfile(tables[key.child], 0).columns.get(header) for header in key.child_columns]
    parent = [TableProfile(tables[key.parent], 0).columns.get(header) for header in key.parent_columns]
    pairs = [(one, other) for one, other in zip(child, parent, strict=True) if one and other]
    for one, other in pairs:
        if not one.compares_with(other):
            kinds = f"{one.header} holds {one.kind} values and {other.header} {other.kind} values"
            raise BadInput(f"Cannot link {key}: {kinds}, which are never equal.")
    if pairs and (match := joint_match(*zip(*pairs, strict=True))).distinct and not match.found:
        raise BadInput(f"Cannot link {key}: they have no value in common.")
