"""Relations through a key. For a few of its values, every aggregate of every column is matched with every target."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.grid import Lines
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.operators.matching import combined, passing, strict
from cellogic.tasks.formulas.templates.relational.facts import Facts, Profile, Relation, Row
from cellogic.tasks.formulas.templates.relational.links import (
    Link,
    determined,
    groupings,
    is_named_as_source,
    link,
    repeats,
)

_PROBES, _FEWEST_PROBES = 12, 4
_MOST_ROWS = 2000  # that the probes of one join gather, unless the fewest gather more
_MOST_HITS = 6  # of one relation on one target
_MOST_CATEGORIES = 24
_MOST_WORK = 1_500_000  # cells computed for the constants of one join
_MOST_WIDE_JOINS = 4  # of one band, on which to try constants and arithmetic

Hit = tuple[str, Row]
_ARITHMETIC: dict[str, Callable[[Floats, Floats], Floats]] = {
    "multiply": lambda factor, value: factor * value,
    "divide": lambda factor, value: factor / value,
    "add": lambda factor, value: factor + value,
    "subtract": lambda factor, value: factor - value,
    "discount": lambda factor, value: factor * (1 - value),
    "surcharge": lambda factor, value: factor * (1 + value),
}


class Join:
    """A few rows of one band, each with the rows of another (or the same) that have its keys."""

    def __init__(self, facts: Facts, *links: Link) -> None:
        self.facts, self.links = facts, links
        self.home, self.source = (facts.profiles[vector.band] for vector in links[0])
        self.own_keys = tuple(found.key for found in links)
        wanted = combined([strict(key.cells)[self.home.head] for key in self.own_keys])
        self.among = combined([strict(found.keys.cells) for found in links])
        is_keyed = ~np.any([key.cells.blank[self.home.head] for key in self.own_keys], axis=0)
        usable = np.flatnonzero(is_keyed & ~np.isnan(self.home.marks[self.home.targets]).all(0))
        rows = np.sort(usable[np.unique(wanted[usable], return_index=True)[1]])
        rows = rows[:: 1 + len(rows) // (4 * _PROBES)]
        members = wanted[rows, None] == self.among
        sizes = members.sum(1)
        kept = np.flatnonzero(sizes)[:_PROBES]
        kept = kept[: max(_FEWEST_PROBES, int((sizes[kept].cumsum() <= _MOST_ROWS).sum()))]
        self.wanted, self.rows, self.sizes = wanted, rows[kept], sizes[kept]
        self.members = np.nonzero(members[kept])[1]
        self.starts = self.sizes.cumsum() - self.sizes

    def amounts(self) -> Floats:
        return self.source.all_numbers[np.ix_(self.source.amounts, self.members)]

    def matches(self, targets: Lines, computed: Floats, rounded: bool = False) -> Iterator[tuple[Vector, int]]:
        stored = self.home.marks[np.ix_(targets, self.rows)]
        for at, which in self.facts.matches(stored, computed, self.home.tolerances[targets] if rounded else 0.0):
            yield self.home.band.vectors[targets[at]], which

    def unexplained(self, targets: Lines) -> Lines:
        fits, vectors = self.facts.search.fits, self.home.band.vectors
        return np.array(
            [at for at in targets if not fits.get(vectors[at]) and vectors[at] not in self.facts.probed], np.int64
        )


@cache
def probed(name: str) -> Relation:
    """The relation that the probes find under this name. It has "_by_two" after it where there are two keys."""
    return lambda facts: (row for own, row in facts.of(_hits) if own == name)


def joins(facts: Facts) -> Iterator[Row]:
    """(key, keys): a link, or a key that groups its own band."""
    return (found for name, found in facts.of(_hits) if name == "join")


def _hits(facts: Facts) -> Iterator[Hit]:
    counts: Counter[object] = Counter()
    for join, hits in (*_between_bands(facts), *_within_bands(facts)):
        for name, row in hits if not facts.search.deadline.passed else ():
            counts[name, row[0], len(join.links)] += 1
            if name in ("fetches", "sums") and len(join.rows) == _PROBES and isinstance(row[0], Vector):
                facts.probed.add(row[0])
            if counts[name, row[0], len(join.links)] <= _MOST_HITS:
                yield name + "_by_two" * (len(join.links) - 1), (row[0], *join.own_keys, *row[1:])
                yield from (("join", found) for found in join.links)


def _between_bands(facts: Facts) -> Iterator[tuple[Join, Iterator[Hit]]]:
    links = facts.of(link)
    pairs = [
        (one, other)
        for one, other in combinations(links, 2)
        if one.key.band is other.key.band and one.keys.band is other.keys.band
        if one.key is not other.key and one.keys is not other.keys and not _is_unique(facts, one.keys, other.keys)
    ]
    wide: Counter[Profile] = Counter()
    for parts in (*([found] for found in links), *(sorted(pair, key=lambda f: f.key.line) for pair in pairs[:60])):
        if facts.search.deadline.passed or len((join := Join(facts, *parts)).rows) < 2:
            continue
        codes = np.where(np.isin(join.wanted, join.among), join.wanted.astype(float), np.nan)
        targets = determined(facts, join.home, codes, join.home.targets)
        figures = np.intersect1d(targets, join.home.figure_targets)
        yield join, _lookups(join, targets)
        yield join, _aggregates(join, figures)
        yield join, _flags(join, "flags_found", ~np.isnan(codes))
        wide[join.home] += 1
        if len(parts) == 1 and wide[join.home] <= _MOST_WIDE_JOINS:
            yield join, _with_constants(join, figures) if join.sizes.max() > 1 else _arithmetic(join)


def _is_unique(facts: Facts, *vectors: Vector) -> bool:
    return any(facts.profiles[v.band].is_unique[v.band.vectors.index(v)] for v in vectors)


def _within_bands(facts: Facts) -> Iterator[tuple[Join, Iterator[Hit]]]:
    for profile in facts.with_targets():
        keys = groupings(profile)
        for number, chosen in enumerate([*combinations(keys, 1), *combinations(sorted(keys[:5]), 2)]):
            marks = profile.marks[chosen[0]]
            if len(chosen) > 1:
                marks = combined(list(profile.marks[list(chosen)].view(np.int64))).astype(float)
            if not len(repeats(marks)[0]):
                continue
            figures = np.setdiff1d(determined(facts, profile, marks, profile.figure_targets), chosen)
            may_share = number < min(3, len(keys)) and not profile.is_whole[profile.figure_targets].all()
            may_flag = len(chosen) == 1 and (profile.distinct[profile.targets] == 2).any()
            if len(figures) or may_share or may_flag:
                join = Join(facts, *(Link(key, key) for key in profile.vectors(chosen)))
                if may_flag:
                    yield join, _flags(join, "flags_repeats", pd.Index(join.among).duplicated(False)[profile.head])
                if len(join.rows) > 1 and join.sizes.max() > 1:
                    yield join, _aggregates(join, figures)
                    yield join, _shares(join) if may_share else iter(())
                    yield join, _with_constants(join, figures) if number < min(3, len(keys)) else iter(())


def _lookups(join: Join, targets: Lines) -> Iterator[Hit]:
    source = join.source
    values = np.setdiff1d(source.inputs, [source.band.vectors.index(found.keys) for found in join.links])
    firsts = np.nan_to_num(source.marks_at(join.members[join.starts])[values])
    for target, which in join.matches(targets, firsts):
        if not _is_backwards(join, target, values[which]):
            yield "fetches", (target, source.band.vectors[values[which]])


def _is_backwards(join: Join, target: Vector, values: int) -> bool:
    """Whether it is the other band that looks things up here, or the target that is the true key."""
    found = join.links[0]
    if join.home.is_turned and join.source.is_turned and (np.diff(join.members) > 0).all():
        return True  # the same record in two tables with the same columns
    if target.line < found.key.line and join.source.band.vectors[values].line < found.keys.line:
        return True
    home, source = join.home, join.source
    is_listed, is_asked = ~found.keys.cells.blank[source.head], ~found.key.cells.blank[home.head]
    listed, marks = join.among[source.head][is_listed], source.marks[values][is_listed]
    is_wanted = np.isin(listed, join.wanted)
    if join.sizes.max() == 1:
        # Of two lists with no repeats, the one with a value for "not found" draws on the other, or else the shorter.
        asked, own = join.wanted[is_asked], home.marks[home.band.vectors.index(target)][is_asked]
        if len(np.unique(asked)) < len(asked) or _is_fallback(own[~np.isin(asked, join.among)]):
            return False
        if is_wanted.all() and len(asked) == len(listed):
            return is_named_as_source(target) and not is_named_as_source(found.keys)
        return _is_fallback(marks[~is_wanted]) or bool(is_wanted.all() and len(asked) > len(listed))
    earlier, later = repeats(listed.astype(float))
    is_function = (np.abs(marks[earlier] - marks[later]) > 0).sum() <= join.facts.wrong_share * len(later)
    return bool(is_function and is_wanted.mean() > 0.7)


def _is_fallback(marks: Floats) -> bool:
    return len(marks) > 1 and bool((marks == marks[0]).all())


def _aggregates(join: Join, targets: Lines) -> Iterator[Hit]:
    if not len(targets):
        return
    yield from (("counts", (target,)) for target, _ in join.matches(targets, join.sizes[None].astype(float)))
    amounts, vectors = join.amounts(), join.source.vectors(join.source.amounts)
    sums = np.add.reduceat(np.nan_to_num(amounts), join.starts, 1)
    if join.sizes.max() == 1:  # then a sum is a lookup, and worth proposing only if some key repeats elsewhere
        listed = join.among[~join.links[0].keys.cells.blank]
        results = {"sums": sums} if pd.Index(listed).has_duplicates else {}
    else:
        results = {
            "sums": sums,
            "averages": sums / np.add.reduceat(~np.isnan(amounts), join.starts, 1, float),
            "largest": np.fmax.reduceat(amounts, join.starts, 1),
            "smallest": np.fmin.reduceat(amounts, join.starts, 1),
        }
        # Where a column repeats with the key, its average and extremes are only a lookup in disguise.
        is_flat = ~(results["largest"] > results["smallest"]).any(1)
        for name in ("averages", "largest", "smallest"):
            results[name][is_flat] = np.nan
    for name, computed in results.items():
        found = join.matches(targets, computed, rounded=name in ("sums", "averages"))
        yield from ((name, (target, vectors[which])) for target, which in found)
    for target, which in join.matches(targets, -sums):
        yield "negated_sums", (target, vectors[which])


def _flags(join: Join, name: str, holds: Mask) -> Iterator[Hit]:
    """The targets with one value where something holds of the key, and another where it does not."""
    home = join.home
    for at in home.targets[home.distinct[home.targets] <= 2 + bool(join.facts.wrong_share)]:
        marks, target = home.marks[at], home.band.vectors[at]
        sides = [np.flatnonzero(side & ~np.isnan(marks)) for side in (holds, ~holds)]
        if all(len(rows) for rows in sides):
            usual = [rows[np.argsort(marks[rows])[len(rows) // 2]] for rows in sides]
            wrong = sum((marks[rows] != marks[row]).sum() for rows, row in zip(sides, usual, strict=True))
            if wrong <= join.facts.wrong_share / 3 * len(marks) and marks[usual[0]] != marks[usual[1]]:
                cells = target.cells[home.head[usual]]
                yield name, (target, tuple(cells.every_text[n] or float(cells.numbers[n]) for n in (0, 1)))


def _shares(join: Join) -> Iterator[Hit]:
    sums = np.add.reduceat(np.nan_to_num(join.amounts()), join.starts, 1)
    shares = join.home.numbers[np.ix_(join.home.amounts, join.rows)] / sums
    for target, which in join.matches(join.home.figure_targets, shares, rounded=True):
        yield "shares", (target, join.home.band.vectors[join.home.amounts[which]])


def _arithmetic(join: Join) -> Iterator[Hit]:
    home, source, targets = join.home, join.source, join.unexplained(join.home.figure_targets)
    if not len(targets) * len(source.amounts):
        return
    amounts = source.amounts[: max(1, _MOST_WORK // 8 // len(targets) // max(1, len(home.amounts)))]
    factors = np.nan_to_num(home.numbers[np.ix_(home.amounts, join.rows)])
    values = np.nan_to_num(join.amounts()[: len(amounts)])
    values[values.min(1) == values.max(1)] = np.nan  # a constant needs no lookup
    computed = np.array([apply(factors[:, None], values[None]) for apply in _ARITHMETIC.values()])
    for target, which in join.matches(targets, computed.reshape(-1, len(join.rows)), rounded=True):
        how, factor, value = np.unravel_index(which, computed.shape[:3])
        operands = home.band.vectors[home.amounts[factor]], source.band.vectors[amounts[value]]
        if operands[0] is not target:
            yield "combines", (target, *operands, list(_ARITHMETIC)[how])


def _with_constants(join: Join, targets: Lines) -> Iterator[Hit]:
    """Counts, sums and averages of the rows that also meet a constant criterion."""
    if not len(targets := join.unexplained(targets)):
        return
    vectors = join.source.vectors(join.source.amounts[:30])
    most = _MOST_WORK // max(len(join.members), (len(vectors) + 1) * max(len(targets), len(join.rows)))
    criteria, masks = [], []
    for tested, criterion, mask in _criteria(join):
        if mask.any() and not mask.all() and tested is not join.links[0].keys:
            criteria.append((tested, criterion))
            masks.append(mask)
            if len(masks) >= most:
                break
    if not masks:
        return
    amounts, passed = np.nan_to_num(join.amounts()[: len(vectors)]), np.array(masks, float)
    groups = [slice(start, start + size) for start, size in zip(join.starts, join.sizes, strict=True)]
    counts = np.add.reduceat(passed, join.starts, 1)
    # Not a matrix product, whose threads cost more than they save on so little.
    sums = np.stack([np.einsum("cr,vr->cv", passed[:, rows], amounts[:, rows]) for rows in groups], axis=2)
    yield from (("counts_where", (target, *criteria[which])) for target, which in join.matches(targets, counts))
    if join.source.band.sheet != join.home.band.sheet and _comes_later(join):
        # With one row to each cell, it is as likely that the later list looks its figures up here.
        sums[counts.max(1) <= 1] = np.nan
    for name, computed in (("sums_where", sums), ("averages_where", sums / counts[:, None])):
        for target, which in join.matches(targets, computed.reshape(-1, len(groups)), name == "averages_where"):
            test, column = divmod(which, len(vectors))
            # An average of equal values is a lookup in disguise, and mostly one that runs the other way.
            if name == "sums_where" or any(len(set(amounts[column, g][masks[test][g]])) > 1 for g in groups):
                yield name, (target, vectors[column], *criteria[test])


def _comes_later(join: Join) -> bool:
    bands = join.facts.search.bands
    return bands.index(join.source.band) > bands.index(join.home.band)


def _criteria(join: Join) -> Iterator[tuple[Vector, str | float, Mask]]:
    """What people test a column for, the likeliest first, each with the gathered rows that pass."""
    source = join.source
    columns = [(at, source.band.vectors[at], source.band.vectors[at].cells[join.members]) for at in source.inputs[:40]]
    for at, vector, cells in columns:
        if cells.blank.any():
            yield from ((vector, "", cells.blank), (vector, "<>", ~cells.blank))
        if source.distinct[at] <= _MOST_CATEGORIES and at in source.keys:
            codes = strict(cells)
            for row in np.sort(np.unique(codes, return_index=True)[1])[: 2 * _MOST_CATEGORIES]:
                if cells.is_text[row] or cells.is_number[row]:
                    yield vector, cells.every_text[row] or float(cells.numbers[row]), codes == codes[row]
    for at, vector, cells in columns:
        for bound in _round_numbers(source.numbers[at]) if at in source.amounts else ():
            for criterion in (f"{sign}{bound:.10g}" for sign in (">", ">=", "<", "<=")):
                if (passed := passing(cells, criterion)) is not None:
                    yield vector, criterion, passed


def _round_numbers(numbers: Floats) -> list[float]:
    """0, and the round numbers within the range, the roundest first."""
    low, high = np.nanmin(numbers), np.nanmax(numbers)
    if not high > low:
        return []
    unit = 10.0 ** np.floor(np.log10(high - low))
    steps = [step for step in (5 * unit, unit, unit / 2, unit / 10) if (high - low) / step <= 20]
    bounds = (round(step * n, 10) for step in steps for n in range(int(np.ceil(low / step)), int(high / step) + 1))
    return list(dict.fromkeys([0.0, *bounds]))[:14]
