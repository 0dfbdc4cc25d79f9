"""Candidate descriptions: both sides of the best cuts of the table, of each side, and so on.

Siblings cover their parent and never overlap, so many sets of candidates tile the table.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cellogic.cells.grid import Lines
from cellogic.engines import Deadline
from cellogic.tasks.cluster.features import Floats
from cellogic.tasks.patterns.conditions import Attribute, Mask

_BREADTH = (8, 3, 2)  # cuts that are kept at each depth
_DIRECTIONS = 8  # of the points, by which cuts are ranked
_MOST_REFINED = 60  # patterns of one depth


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
        self._codes = [attribute.codes[rows] for attribute in attributes]
        self._found: dict[bytes, Pattern] = {}
        self._splits: dict[Pattern, list[Split]] = {}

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
                for _, *sides in self._split(pattern)[:breadth]:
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

    def _split(self, pattern: Pattern) -> list[Split]:
        if pattern not in self._splits:
            rows, points = self._rows[pattern.rows], self._points[pattern.rows]
            splits: dict[frozenset[bytes], Split] = {}
            is_full = len(pattern.tests) >= self._most_conditions
            for number in pattern.tests if is_full else range(len(self._attributes)):
                for gain, *sides in self._attributes[number].cuts(rows, points, self._least):
                    one, other = (self._narrowed(pattern, number, side) for side in sides)
                    splits.setdefault(frozenset((one.rows.tobytes(), other.rows.tobytes())), (gain, one, other))
            self._splits[pattern] = sorted(splits.values(), key=lambda split: -round(split[0], 6))
        return self._splits[pattern]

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
