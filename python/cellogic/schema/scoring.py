"""How well two columns would join. Where `evidence` says yes or no to a foreign key, this grades the same clues."""

import math
from typing import NamedTuple

from cellogic.schema.evidence import AGREED, Clue, between_tables, enough, is_short_code, may_be_parent
from cellogic.schema.joins import Relationship
from cellogic.schema.profiles import ColumnProfile, Match
from cellogic.schema.spelling import LOOSENINGS, Spelling

FLOOR = 0.15  # below this a pair is not even a candidate
_TEXTS = ("text", "mixed")
_LEAST_COUNTED = 20


class Overlap(NamedTuple):
    spelling: Spelling
    match: Match
    covered: float  # the share of the parent's values that the child has


def clue_for(child: ColumnProfile, parent: ColumnProfile) -> Clue | None:
    """The grounds for taking the parent as the child's key, short of comparing their values."""
    if not _comparable(child, parent) or not (clue := between_tables(child, parent)):
        return None
    if child.table.layout == parent.table.layout and clue.score < 0.9:  # a sheet per month
        return None
    return clue if may_be_parent(parent, clue) else None


def clue_for_namesakes(child: ColumnProfile, parent: ColumnProfile) -> Clue | None:
    """For columns with one name, where neither need be the other's parent: two tables about the same things."""
    if not _comparable(child, parent) or child.table.layout == parent.table.layout:
        return None
    if child.name.stem and child.name.mark:
        if parent.is_unique:
            return Clue(AGREED, "same name")
        return Clue(0.4, "same name, repeated on both sides") if child.name.is_sure_id else None
    if not parent.is_unique or not child.is_unique:
        return None
    if "text" in (child.kind, parent.kind) and not is_short_code(child):
        return Clue(AGREED if child.name.mark else 0.55, "same name")
    if parent.kind != "integer":
        return Clue(0.55, "same name") if parent.kind not in _TEXTS else None
    if isinstance(high := parent.bounds[1], int) and parent.filled <= 0.1 * high:
        return Clue(0.55, "same name, and uncommon numbers")
    # Most tables number their rows from 1. That two stop at the same number is all that speaks for a link.
    is_twin = child.bounds == parent.bounds and child.filled == parent.filled >= _LEAST_COUNTED
    return Clue(0.3, "same name, and as many rows") if is_twin else Clue(0.0, "both may just number their rows")


def _comparable(child: ColumnProfile, parent: ColumnProfile) -> bool:
    kinds_fit = child.compares_with(parent) or {child.kind, parent.kind} == {"text", "integer"}
    return kinds_fit and child.table is not parent.table


def graded(
    child: ColumnProfile, parent: ColumnProfile, clue: Clue, given: Spelling | None = None
) -> Relationship | None:
    """Whatever would pass as a foreign key scores over a half. Where names agree, so does a key that covers less."""
    spelling, match, covered = _overlap(child, parent, given) if given else _best_overlap(child, parent)
    if not match.found:
        return None
    # A base table is often a sample, so its children refer to many rows that it lacks.
    share = max(match.share, covered) if clue.score >= AGREED and match.found > 1 else match.share
    if enough(clue, match):
        fit = 0.9 + 0.08 * match.share + 0.02 * covered
    else:
        fit = 0.9 * math.sqrt(share) if clue.score >= AGREED else 0.6 * share
    score = round((0.4 + 0.6 * clue.score) * fit, 4)
    sides, shared = (
        ((child, spelling.left), (parent, spelling.right)),
        [s for s in spelling.left if s in spelling.right],
    )
    own = [f"{c.table.name}.{c.header} is read {step}" for c, steps in sides for step in steps if step not in shared]
    reasons = (clue.reason, *own, ", ".join(map(str, (match, *shared))))
    ends = child.table.name, child.header, parent.table.name, parent.header
    return Relationship(*ends, score, reasons, spelling) if score >= FLOOR else None


def _best_overlap(child: ColumnProfile, parent: ColumnProfile) -> Overlap:
    """Under the mildest spelling that matches most rows. One that confuses two of the parent's keys is not used."""
    best = (
        _overlap(child, parent, Spelling()) if child.compares_with(parent) else Overlap(Spelling(), Match(0, 0, 0), 0)
    )
    if child.kind in _TEXTS or parent.kind in _TEXTS:
        for step in LOOSENINGS.values():
            if best.match.row_share == 1:
                break
            if parent.is_unique and len(parent.respelled((step,)).distinct) < len(parent.distinct):
                continue
            if (loose := _overlap(child, parent, Spelling((step,), (step,)))).match.row_share > best.match.row_share:
                best = loose
    return best


def _overlap(child: ColumnProfile, parent: ColumnProfile, spelling: Spelling) -> Overlap:
    keys = parent.respelled(spelling.right)
    match = child.respelled(spelling.left).match(keys)
    return Overlap(spelling, match, match.found / max(1, len(keys.distinct)))
