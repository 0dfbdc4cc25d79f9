"""Relations in which one vector's values name other columns by their headers."""

from collections.abc import Iterator

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.operators.headers import headers
from cellogic.tasks.formulas.operators.matching import first_places, strict
from cellogic.tasks.formulas.templates.relational.facts import Facts, Profile, Row
from cellogic.tasks.formulas.templates.relational.links import link

_ROWS = 24


def _namings(home: Profile, source: Profile) -> Iterator[tuple[Vector, Lines, Lines]]:
    """Each key that mostly names columns of the source, with a few rows and the columns named there."""
    if home.is_turned or source.band.by_row or len(source.band.vectors) < 3:
        return
    names = headers(source.band.vectors)
    columns = {code: at for at, code in reversed(list(enumerate(strict(names).tolist()))) if not names.blank[at]}
    for key in home.vectors(home.keys[:20]):
        rows = np.arange(0, len(home.head), 1 + len(home.head) // _ROWS)
        named = np.array([columns.get(code, -1) for code in strict(key.cells[home.head[rows]]).tolist()])
        if (named >= 0).mean() >= 0.6 and len(set(named[named >= 0])) > 1:
            yield key, rows[named >= 0], named[named >= 0]


def _block(source: Profile, name: Vector, *apart: Vector) -> tuple[Vector, ...]:
    """The columns from the first that is named to the last, and those beside them that look like more of the same."""
    vectors, names = source.band.vectors, headers(source.band.vectors)
    named = np.flatnonzero(np.isin(strict(names), strict(name.cells)) & ~names.blank)
    first, last = named[0], named[-1]
    lengths = [len(text) if text else 0 for text in names.every_text]

    def is_alike(at: int, edge: int) -> bool:
        if not 0 <= at < len(vectors) or vectors[at] in apart or at not in source.inputs or names.blank[at]:
            return False
        is_next = abs(vectors[at].line - vectors[edge].line) == 1 and source.is_text[at] == source.is_text[edge]
        return bool(is_next) and {lengths[at]} == {lengths[own] for own in named}

    while is_alike(first - 1, first):
        first -= 1
    while is_alike(last + 1, last):
        last += 1
    return tuple(vectors[first : last + 1])


def _targets(facts: Facts, home: Profile, rows: Lines, found: Floats) -> list[Vector]:
    pairs = facts.matches(home.marks[np.ix_(home.targets, rows)], np.nan_to_num(found)[None])
    return home.vectors(home.targets[at] for at, _ in pairs)


def picks(facts: Facts) -> Iterator[Row]:
    """(target, name, block): the target is the cell of its own row under the header that is named."""
    for home in facts.with_targets():
        for name, rows, named in _namings(home, home):
            for target in _targets(facts, home, rows, home.marks[named, rows]):
                if target not in (block := _block(home, name, target, name)):
                    yield target, name, block


def crosses(facts: Facts) -> Iterator[Row]:
    """(target, key, keys, name, block): the target is the cell in the key's row and under the header that is named."""
    namings: dict[tuple[Profile, Profile], list[tuple[Vector, Lines, Lines]]] = {}
    for key, keys in facts.of(link):
        home, source = facts.profiles[key.band], facts.profiles[keys.band]
        if (home, source) not in namings:
            namings[home, source] = list(_namings(home, source))
        for name, rows, named in namings[home, source]:
            places = first_places(strict(key.cells[home.head[rows]]), strict(keys.cells))
            found = source.marks_at(places)[named, np.arange(len(rows))]
            for target in _targets(facts, home, rows[places >= 0], found[places >= 0]):
                if target not in (block := _block(source, name, target, keys)):
                    yield target, key, keys, name, block
