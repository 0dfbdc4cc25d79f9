"""Candidate descriptions: both sides of the best cuts of the table, of each side, and so on.

Siblings cover their parent and never overlap, so many sets of candidates tile the table.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.grid import Lines
from cellogic.engines import Deadline
from cellogic.tasks.patterns.conditions import Attribute, Cut, Kinds, thresholds

_BREADTH = (8, 3, 2)  # cuts that are kept at each depth
_DIRECTIONS = 8  # of the points, by which cuts are ranked
_MOST_REFINED = 60  # patterns of one depth
_AT_ONCE = 64  # scales, which bounds the memory on a wide table


@dataclass(frozen=True, eq=False)
class Pattern:
    tests: dict[int, Mask]  # the codes that are allowed, by attribute
    rows: Mask


Split = tuple[float, Pattern, Pattern]  # what it explains, and its sides


class Miner:
    def __init__(
        self, attributes: Sequence[Attribute], rows: Lines, points: Floats, least: int, most_conditions: int
    ) -> None:
        """`points` are centered, and belong to these `rows` of the table."""
        self._attributes, self._rows, self._least, self._most_conditions = attributes, rows, least, most_conditions
        self._points = points @ np.linalg.eigh(points.T @ points)[1][:, -_DIRECTIONS:]
        self._codes = np.array([attribute.codes[rows] for attribute in attributes])
        self._codes = self._codes.astype(np.min_scalar_type(self._codes.max()))  # short integers sort by radix
        self._found: dict[bytes, Pattern] = {}
        self._cuts: dict[Pattern, list[tuple[int, Cut]]] = {}
        self._splits: dict[tuple[Pattern, int], Split] = {}

    def mine(self, k: int, spare: int, deadline: Deadline) -> tuple[list[Pattern], list[int], bool]:
        """The candidates, the places of k that tile the table if such were met, and whether all were mined in time."""
        root = self._kept(Pattern({}, np.ones(len(self._rows), bool)))
        trees = [self._grown([root], k, spare)]
        level, in_time = [root], True
        for breadth in _BREADTH[: k - 1]:
            following: list[Pattern] = []
            for pattern in sorted(dict.fromkeys(level), key=self._promise, reverse=True)[:_MOST_REFINED]:
                if not (in_time := not deadline.passed):
                    break
                for _, *sides in islice(self._split(pattern), breadth):
                    following += map(self._kept, sides)
                    if pattern is root:
                        trees.append(self._grown(following[-2:], k, spare))
            level = following
        best = max((tree for tree in trees if len(tree) == k), key=lambda tree: sum(map(self._gain, tree)), default=[])
        places = {key: place for place, key in enumerate(self._found)}
        return list(self._found.values()), [places[leaf.rows.tobytes()] for leaf in best], in_time

    def _grown(self, leaves: list[Pattern], k: int, spare: int) -> list[Pattern]:
        """A greedy tree, which reaches any k. A threshold leaves out the blanks, so not every cut can be afforded."""
        spare -= len(self._rows) - sum(int(leaf.rows.sum()) for leaf in leaves)
        while len(leaves) < k and spare >= 0:
            options = []
            for leaf in leaves:
                for gain, one, other in self._split(leaf):
                    if (lost := int(leaf.rows.sum() - one.rows.sum() - other.rows.sum())) <= spare:
                        options.append((gain - self._gain(leaf), lost, leaf, one, other))
                        break
            if not options:
                break
            _, lost, leaf, one, other = max(options, key=lambda option: option[0])
            leaves = [*(each for each in leaves if each is not leaf), self._kept(one), self._kept(other)]
            spare -= lost
        return leaves if spare >= 0 else []

    def _split(self, pattern: Pattern) -> Iterator[Split]:
        """The different ways to split it, best first. Each is made when it is first asked for."""
        if pattern not in self._cuts:
            self._cuts[pattern] = sorted(self._cut(pattern), key=lambda cut: (-round(cut[1][0], 6), cut[0]))
        seen = set()
        for place, (number, (gain, sides)) in enumerate(self._cuts[pattern]):
            if (pattern, place) not in self._splits:
                one, other = (self._narrowed(pattern, number, side) for side in sides())
                self._splits[pattern, place] = gain, one, other
            split = self._splits[pattern, place]
            if (key := frozenset(side.rows.tobytes() for side in split[1:])) not in seen:
                seen.add(key)
                yield split

    def _cut(self, pattern: Pattern) -> Iterator[tuple[int, Cut]]:
        """The best cuts of each attribute that the pattern may still read."""
        points, codes = self._points[pattern.rows], self._codes[:, pattern.rows]
        has_blanks, scales = codes.min(axis=1) == 0, []
        is_full = len(pattern.tests) >= self._most_conditions
        for number in pattern.tests if is_full else range(len(self._attributes)):
            if isinstance(attribute := self._attributes[number], Kinds):
                yield from ((number, cut) for cut in attribute.cuts(self._rows[pattern.rows], points, self._least))
                continue
            scales.append((number, attribute))
            if has_blanks[number]:
                yield from ((number, cut) for cut in attribute.blank_cut(codes[number] == 0, points, self._least))
        for start in range(0, len(scales), _AT_ONCE):
            some = scales[start : start + _AT_ONCE]
            for place, gain, low, high in thresholds(codes[[number for number, _ in some]], points, self._least):
                yield some[place][0], (gain, partial(some[place][1].sides, low, high))

    def _narrowed(self, pattern: Pattern, number: int, allowed: Mask) -> Pattern:
        tests = pattern.tests | {number: allowed & pattern.tests[number] if number in pattern.tests else allowed}
        return Pattern(tests, pattern.rows & allowed[self._codes[number]])

    def _kept(self, pattern: Pattern) -> Pattern:
        """The pattern without the conditions that the others imply. Of those with the same rows, the shortest stays."""
        tests = dict(pattern.tests)
        for number in list(tests) if len(tests) > 1 else ():
            others = [allowed[self._codes[other]] for other, allowed in tests.items() if other != number]
            if others and np.array_equal(np.all(others, axis=0), pattern.rows):
                del tests[number]
        known = self._found.get(key := pattern.rows.tobytes())
        if known is None or len(tests) < len(known.tests):
            self._found[key] = Pattern(tests, pattern.rows)
        return self._found[key]

    def _gain(self, pattern: Pattern) -> float:
        return float(((pattern.rows @ self._points) ** 2).sum() / pattern.rows.sum())

    def _promise(self, pattern: Pattern) -> float:
        """The spread that is left in it, which cuts may explain."""
        return float((self._points[pattern.rows] ** 2).sum()) - self._gain(pattern)
