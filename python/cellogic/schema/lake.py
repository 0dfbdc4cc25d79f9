"""From tables to their scored relationships."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

from cellogic.cells.table import Table
from cellogic.schema.candidates import Pair, namesakes, pairs_by_name, pairs_by_value
from cellogic.schema.composite import composite_relationships
from cellogic.schema.corrections import Corrections
from cellogic.schema.discovery import Declared, declared_references, find_schema
from cellogic.schema.evidence import Clue
from cellogic.schema.joins import THRESHOLD, End, Relationship, Relationships, best_spelled, checked_score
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
    searched: Collection[str] | None = None,
) -> Relationships:
    """Every way to join two of the tables. Keys that are declared or linked score 1, and overrule what is found.

    Any others are sought among the `searched` tables, which by default are all.
    """
    checked_score(threshold, "threshold")
    corrections, declared = corrections or Corrections(), declared or {}
    keys = corrections.applied(tables, declared_references(tables, declared))
    given = [
        Relationship.between(key.child, key.child_columns, key.parent, key.parent_columns, reasons=(key.reason,))
        for key in keys
        if key.child != key.parent
    ]
    searched = tables if searched is None else searched
    found = list(_remembered({name: tables[name] for name in searched}))
    if overruled := corrections.overruled:
        # What is found one to one may stand either way round, but true references to such a column stay.
        schema = find_schema(tables, declared, corrections, searched)
        references = {(key.source, key.parent) for key in schema.foreign_keys}
        found = [
            each
            for each in found
            if _source(each) not in overruled
            and (_source(each.flipped) not in overruled or (_source(each), each.right) in references)
        ]
    parents = {_source(each): _source(each.flipped) for each in given}
    for number, each in enumerate(found):
        own, other = parents.get(_source(each)), _source(each.flipped)
        if own and own not in (other, parents.get(other)):
            found[number] = _doubted(each, f"it is declared to refer to {own[0]}")
    found = [*_beside(found, given), *(best_spelled(each, tables) for each in given)]
    settled = frozenset((table, column) for table, columns in overruled for column in columns)
    return Relationships(tables, found, threshold, settled)


def _source(relationship: Relationship) -> tuple[str, frozenset[str]]:
    return relationship.left, frozenset(relationship.left_columns)


def _doubted(relationship: Relationship, doubt: str) -> Relationship:
    return replace(relationship, score=round(relationship.score / 2, 4), reasons=(*relationship.reasons, doubt))


def _beside(found: Iterable[Relationship], others: Iterable[Relationship]) -> list[Relationship]:
    """Where tables join by several columns, one of them alone would join too many rows."""
    wholes = {
        frozenset({(whole.left, ours), (whole.right, theirs)}): whole
        for whole in others
        if whole.more and whole.score >= THRESHOLD
        for ours, theirs in whole.pairs
    }
    return [_doubted(each, f"a part of {wholes[each.ends]}") if each.ends in wholes else each for each in found]


def _remembered(named: Mapping[str, Table]) -> tuple[Relationship, ...]:
    """Keyed by content, so the same files read again, or with other measurements, are not searched again."""
    tables = list(named.values())
    profiles = {table: TableProfile(table, order) for order, table in enumerate(tables) if table not in _DIGESTS}
    _DIGESTS.update({table: profile.digest for table, profile in profiles.items()})
    key = tuple(_DIGESTS[table] for table in tables)
    if (found := _FOUND.get(key)) is None:
        filled = [profiles.get(t) or TableProfile(t, order) for order, t in enumerate(tables) if len(t)]
        found = _with_composites(_search(filled), composite_relationships(filled, named))
    with _LOCK:
        _FOUND[key] = found
        _FOUND.move_to_end(key)
        if len(_FOUND) > _REMEMBERED:
            _FOUND.popitem(last=False)
    return found


def _with_composites(singles: Sequence[Relationship], found: Iterable[Relationship]) -> tuple[Relationship, ...]:
    """Two tables get one key of several columns at most, and none beside a firm key of other columns."""
    firmest = {frozenset((each.left, each.right)): each for each in sorted(singles, key=_score)}
    best = {frozenset((each.left, each.right)): each for each in sorted(found, key=_score)}
    for between, each in best.items():
        if (single := firmest.get(between)) and single.score >= each.score and not single.ends <= each.ends:
            best[between] = _doubted(each, f"a copy beside {single}")
    return *_beside(singles, best.values()), *best.values()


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
            each = _doubted(each, doubt)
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
