"""From tables to their scored relationships."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

from cellogic.cells.table import Table
from cellogic.schema.candidates import Pair, namesakes, pairs_by_name, pairs_by_value
from cellogic.schema.corrections import Corrections
from cellogic.schema.discovery import Declared, declared_references
from cellogic.schema.evidence import Clue
from cellogic.schema.joins import THRESHOLD, End, Relationship, Relationships, checked_score
from cellogic.schema.profiles import ColumnProfile, TableProfile
from cellogic.schema.scoring import clue_for, clue_for_namesakes, graded
from cellogic.schema.spelling import CASE

_PARENTS = 3  # per column, that are compared in full on the strength of its name
_REMEMBERED = 16  # sets of tables

_FOUND: OrderedDict[tuple[bytes, ...], tuple[Relationship, ...]] = OrderedDict()
_DIGESTS: WeakKeyDictionary[Table, bytes] = WeakKeyDictionary()
_LOCK = threading.Lock()

Found = dict[Pair, Relationship]


def relationships(
    tables: Mapping[str, Table],
    threshold: float = THRESHOLD,
    declared: Declared | None = None,
    corrections: Corrections | None = None,
) -> Relationships:
    """Every way to join two of the tables by one column each. Keys that are declared or linked score 1."""
    checked_score(threshold, "threshold")
    corrections = corrections or Corrections()
    sure = [
        Relationship(key.child, key.child_columns[0], key.parent, key.parent_columns[0], 1.0, (key.reason,))
        for key in corrections.applied(tables, declared_references(tables, declared or {}))
        if len(key.child_columns) == 1 and key.child != key.parent
    ]
    found = Relationships(tables, _remembered(list(tables.values())), threshold)
    sure = [_spelled_as_found(each, found) for each in sure]
    overruled = corrections.unlinked | {key.source for key in corrections.links}
    kept = [each for each in found.candidates if (each.left, frozenset([each.left_column])) not in overruled]
    return Relationships(tables, [*kept, *sure], threshold)


def _spelled_as_found(sure: Relationship, found: Relationships) -> Relationship:
    same = found.get(sure)
    return replace(sure, spelling=same.spelling) if same else sure


def _remembered(tables: Sequence[Table]) -> tuple[Relationship, ...]:
    """Keyed by content, so the same files read again, or with other measurements, are not searched again."""
    profiles = {table: TableProfile(table, order) for order, table in enumerate(tables) if table not in _DIGESTS}
    _DIGESTS.update({table: profile.digest for table, profile in profiles.items()})
    key = tuple(_DIGESTS[table] for table in tables)
    if (found := _FOUND.get(key)) is None:
        found = _search([profiles.get(t) or TableProfile(t, order) for order, t in enumerate(tables) if len(t)])
    with _LOCK:
        _FOUND[key] = found
        _FOUND.move_to_end(key)
        if len(_FOUND) > _REMEMBERED:
            _FOUND.popitem(last=False)
    return found


def _search(tables: Sequence[TableProfile]) -> tuple[Relationship, ...]:
    if len(tables) < 2:
        return ()
    found = _references(pairs_by_name(tables))
    explained = {column for pair, each in found.items() if each.score >= THRESHOLD for column in pair}
    others = [column for table in tables for column in table.columns.values() if column not in explained]
    found |= _references(pair for pair in pairs_by_value(others, tables, (CASE,)) if pair not in found)
    parents = _best_parents(found)
    for child, parent in namesakes(tables):
        is_known = (known := found.get((child, parent)) or found.get((parent, child))) and known.score >= THRESHOLD
        if not is_known and (clue := clue_for_namesakes(child, parent)) and (each := graded(child, parent, clue)):
            found[child, parent] = each
    firmest = {frozenset((each.left, each.right)): each for each in sorted(found.values(), key=_score)}
    referred = {parent for child, parent in parents.items() if child.name.plain != parent.name.plain}
    best: dict[frozenset[End], Relationship] = {}
    for (child, parent), each in found.items():
        if doubt := _doubt(child, parent, each, firmest[frozenset((each.left, each.right))], parents, referred):
            each = replace(each, score=round(each.score / 2, 4), reasons=(*each.reasons, doubt))
        best[each.ends] = max(best.get(each.ends, each), each, key=_score)
    return tuple(best.values())


def _score(relationship: Relationship) -> float:
    return relationship.score


def _references(pairs: Iterable[Pair]) -> Found:
    clues: dict[ColumnProfile, list[tuple[ColumnProfile, Clue]]] = defaultdict(list)
    for child, parent in pairs:
        if clue := clue_for(child, parent):
            clues[child].append((parent, clue))
    found: Found = {}
    for child, parents in clues.items():
        for parent, clue in sorted(parents, key=lambda each: -each[1].score)[:_PARENTS]:
            if each := graded(child, parent, clue):
                found[child, parent] = each
    return found


def _best_parents(found: Found) -> dict[ColumnProfile, ColumnProfile]:
    return dict(pair for pair in sorted(found, key=lambda pair: found[pair].score) if found[pair].score >= THRESHOLD)


def _doubt(
    child: ColumnProfile,
    parent: ColumnProfile,
    each: Relationship,
    firmest: Relationship,
    parents: Mapping[ColumnProfile, ColumnProfile],
    referred: set[ColumnProfile],
) -> str | None:
    """What the rest of the graph says against a relationship."""
    own, are_namesakes = parents.get(child, parent), child.name.plain == parent.name.plain
    if own is not parent and parents.get(own) is not child:
        is_sibling = parent.is_unique and (are_namesakes or parents.get(parent) is own)
        if not is_sibling:
            return f"{child.header} refers to {own.table.name}"
    is_key = parent is parent.table.primary or (are_namesakes and parent.name.is_sure_id)
    if each.ends != firmest.ends and not is_key:
        return f"a copy beside {firmest}"
    if not child.name.stem and child in referred and parent in referred:
        return "each table has its own ids"
    return None
