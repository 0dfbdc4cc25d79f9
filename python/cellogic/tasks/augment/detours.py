"""Ways round a barred table. Tables that share a key are related through one of them, which may be the barred one."""

from dataclasses import replace

from cellogic.schema import Relationship, Relationships, Spelling
from cellogic.schema.spelling import LOOSENINGS, Ignoring
from cellogic.tasks.augment.sketch import Sketch


def detours(related: Relationships, sketch: Sketch) -> list[Relationship]:
    """From the first table that leads to a barred table's key, straight to each other one that holds this key."""
    found: list[Relationship] = []
    reached, passed = [sketch.base.name] if sketch.barred_tables else [], set[object]()
    seen = set(reached)
    for table in reached:
        ways = related.of(table)
        for way in ways:  # it grows as detours are found
            if sketch.against(way):
                continue
            if way.right not in sketch.barred_tables:
                reached += [way.right] * (way.right not in seen)
                seen.add(way.right)
            elif (key := (way.right, frozenset(way.right_columns))) not in passed:
                passed.add(key)
                onward = (each for each in related.of(way.right) if frozenset(each.left_columns) == key[1])
                around = [detour for each in onward if each.right != table and (detour := _skipping(way, each))]
                ways += around
                found += [each for each in around if _is_news(each, related, sketch)]
    return found


def _is_news(detour: Relationship, related: Relationships, sketch: Sketch) -> bool:
    known = related.get(detour)
    return detour.right not in sketch.barred_tables and (known is None or known.score < related.threshold)


def _skipping(first: Relationship, second: Relationship) -> Relationship | None:
    """The two as one, unless the key between them has to be reformatted."""
    between = *first.spelling.right, *second.spelling.left
    if not all(isinstance(step, Ignoring) for step in between):
        return None
    loosest = [step for step in LOOSENINGS.values() if step in between][-1:]
    left, right = (
        (*(step for step in steps if not isinstance(step, Ignoring)), *loosest)
        for steps in (first.spelling.left, second.spelling.right)
    )
    onward = dict(second.pairs)
    theirs = tuple(onward[column] for column in first.right_columns)
    direct = Relationship.between(first.left, first.left_columns, second.right, theirs, spelling=Spelling(left, right))
    return replace(direct, score=min(first.score, second.score), reasons=(f"both hold the key of {first.right}",))
