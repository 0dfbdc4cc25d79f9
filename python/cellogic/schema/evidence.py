"""Whether one column refers to another. The less the names say, the more the values must."""

from typing import NamedTuple

import pyarrow.compute as pc

from cellogic.schema import names
from cellogic.schema.graph import ForeignKey
from cellogic.schema.profiles import ColumnProfile, Match

AGREED = 0.7  # from this score up the names agree, and some references may dangle
_SUGGESTED = 0.5  # from here up they suggest the link, and nearly all values must match


class Clue(NamedTuple):
    score: float
    reason: str


def weigh(child: ColumnProfile, parent: ColumnProfile) -> ForeignKey | None:
    """The foreign key from child to parent, if there are grounds for one. Names are asked first, as they cost least."""
    if not child.compares_with(parent):
        return None
    clue = _within_table(child, parent) if child.table is parent.table else between_tables(child, parent)
    if clue is None or not may_be_parent(parent, clue):
        return None
    match = child.match(parent)
    if not enough(clue, match) or not _right_way_round(child, parent, match):
        return None
    # Among parents with equal names, the one that fits most closely wins.
    fit = 0.02 * match.share + 0.01 * match.found / len(parent.distinct) + 0.01 * (parent is parent.table.primary)
    score = round(clue.score + fit, 4)
    reason = f"{clue.reason}; {match}"
    return ForeignKey(child.table.name, (child.header,), parent.table.name, (parent.header,), reason, score)


def may_be_parent(parent: ColumnProfile, clue: Clue) -> bool:
    """A lookup sheet with a row typed twice is still the parent, if the child calls it by name."""
    if not parent.may_identify:
        return False
    return parent.is_unique or (clue.score >= 0.9 and len(parent.distinct) >= 0.9 * parent.filled)


def enough(clue: Clue, match: Match) -> bool:
    if clue.score >= AGREED:
        return match.mostly
    if clue.score >= _SUGGESTED:
        return match.share >= 0.9 or (match.share >= 0.75 and match.row_share >= 0.9)
    return match.found >= 2 and match.share >= 0.9


def _right_way_round(child: ColumnProfile, parent: ColumnProfile, match: Match) -> bool:
    """Where both columns are unique, the parent is the table that the column is named after, or the fuller one."""
    if child.table is parent.table or not child.is_unique:
        return True
    if child.is_named_after(parent.table) != parent.is_named_after(child.table):
        return child.is_named_after(parent.table)
    if child.table.layout == parent.table.layout:  # "January" and "February" are two parts of one list
        return False
    return parent.seniority > child.seniority or (
        child is not child.table.primary and child.name.plain != parent.name.plain
    )


def between_tables(child: ColumnProfile, parent: ColumnProfile) -> Clue | None:
    # Every table counts its own rows from 1. But "tag_id" in "post_tags" belongs to "tags", where there is one.
    counts_rows = child.kind == "integer" and child.is_own_id and (child is child.table.primary or not child.name.stem)
    if counts_rows and not child.is_named_after(parent.table):
        return Clue(0.8, "same name") if child.name.stem and child.name.plain == parent.name.plain else None
    clues = (_names_table(child, parent), _names_column(child, parent), _plays_role(child, parent))
    return max(filter(None, clues), default=None) or _by_values(child, parent)


def _names_table(child: ColumnProfile, parent: ColumnProfile) -> Clue | None:
    name, table = child.name, parent.table
    counts = child.kind == "integer"
    if counts and not (parent.is_own_id or (parent is table.primary and parent.name.mark)):
        return None
    reason = f"named after {table.name}"
    for dropped, ending in enumerate(name.endings):
        # Without a mark, "orders" and "units on order" are quantities, and only "order" is a reference.
        if counts and not name.mark and (dropped or ending != names.singular(ending)):
            continue
        if names.singular(ending) == table.noun:
            sure = not counts or name.is_sure_id or name.mark == parent.name.mark
            return Clue((0.95 if sure else 0.75) - 0.05 * bool(dropped), reason)
        if table.is_called(ending) and (name.mark or not counts):
            return Clue(0.75 if name.is_sure_id or name.mark == parent.name.mark else 0.55, reason)
    if name.points and not name.mark and names.abbreviates(name.stem[0], table.noun):  # "ShipVia" and "Shippers"
        return Clue(0.6, reason)
    return None


def _names_column(child: ColumnProfile, parent: ColumnProfile) -> Clue | None:
    if not parent.name.stem or "".join(parent.name.stem) not in child.name.endings:
        return None
    same, is_primary = child.name.plain == parent.name.plain, parent is parent.table.primary
    reason = "same name" if same else f"named after {parent.header}"
    if parent.name.mark and child.name.mark == parent.name.mark:
        if parent.is_own_id and same:
            return Clue(0.95, reason)
        if is_primary:
            return Clue(0.85 if same else 0.8, reason)
        return Clue(0.6, reason) if same and not child.is_unique else None
    if is_primary and child.kind in ("text", "mixed"):
        return Clue(0.8 if same else 0.6, reason)
    if is_primary and same and not child.is_unique:  # a year or a date, with a table about each
        return Clue(0.55, reason)
    if same and child.kind == "text" and not child.is_unique and not is_short_code(child):
        return Clue(0.55, reason) if parent.position < 3 or parent.table.size >= 8 else None
    return None


def _plays_role(child: ColumnProfile, parent: ColumnProfile) -> Clue | None:
    rank = child.name.role_tables.get(parent.table.entity[-1]) if parent.table.entity else None
    if rank is None or (child.kind == "integer" and not (parent is parent.table.primary and parent.name.mark)):
        return None
    return Clue(0.65 - 0.05 * rank, f"a role for {parent.table.name}")


def _by_values(child: ColumnProfile, parent: ColumnProfile) -> Clue | None:
    is_primary = parent is parent.table.primary
    if child.kind == "text":
        if is_short_code(child) or not (is_primary or parent.table.size >= 8):
            return None
        one_to_one = child.is_unique and not (is_primary and child.filled >= 3)
        return None if one_to_one else Clue(0.4, "shared text")
    if child.kind != "integer" or not (is_primary and parent.name.mark) or child is child.table.primary:
        return None
    low, high = parent.bounds
    if not isinstance(high, int) or not isinstance(child.bounds[0], int) or not low <= child.bounds[1] <= high:
        return None
    # How likely it is that so many unrelated numbers of this size would all be keys.
    density = min(1.0, parent.filled / max(1, high))
    if density <= 0.1 and density ** len(child.distinct) < (1e-3 if child.name.points else 1e-6):
        return Clue(0.4, "shared uncommon numbers")
    spans = child.name.points and len(child.distinct) >= max(12, 0.9 * parent.filled) and not child.is_unique
    return Clue(0.3, "an id that spans the key") if spans else None


def is_short_code(column: ColumnProfile) -> bool:
    """Single letters and small numbers held as text overlap as easily as small integers do."""
    return bool(pc.all(pc.match_substring_regex(column.sample, r"^(.|0*\d{1,3})$")).as_py())


def _within_table(child: ColumnProfile, parent: ColumnProfile) -> Clue | None:
    name, table = child.name, child.table
    extends = len(name.stem) > 1 and name.is_sure_id and table.is_called(name.stem[-1])  # "original_post_id"
    if not (name.is_boss or name.is_own_kind or extends) or child is table.primary:
        return None
    if child.kind == "integer" and not (parent is table.primary and (parent.name.mark or not table.has_header)):
        return None
    own_row = child.rows_equal_to(parent)
    if own_row > child.filled / 2:
        return None
    if name.is_boss and not names.is_people(table.entity):
        # A department's manager is no department. In a real chain of command someone is at the top.
        has_top = own_row or child.filled < table.size or child.match(parent).found < len(child.distinct)
        return Clue(0.52, "refers to its own table") if has_top else None
    is_staff = name.is_boss and name.role_tables.get(table.entity[-1]) == 0
    return Clue(0.74 if is_staff or not name.is_boss else 0.58, "refers to its own table")
