"""Generated lakes: a base table with a target, and other tables with no declared keys, whose true joins are known."""

from dataclasses import dataclass, field
from itertools import combinations, product

import numpy as np
import pandas as pd

Join = frozenset[tuple[str, str]]  # two pairs of a table and a column

_SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprtvz", "aeiou")]


@dataclass
class Lake:
    tables: dict[str, pd.DataFrame]
    base: str
    target: str
    keys: list[list[tuple[str, str]]]  # for each key, the columns that hold it, its owner first
    useful: list[str] = field(default_factory=list)  # the columns that the target depends on, as "table.column"

    @property
    def joins(self) -> set[Join]:
        """Each column with its key's owner. These must be found."""
        return {frozenset((owner, other)) for owner, *others in self.keys for other in others}

    @property
    def valid(self) -> set[Join]:
        """Any two columns that hold one key. These are not wrong."""
        return {frozenset(pair) for columns in self.keys for pair in combinations(columns, 2)}


def _words(random: np.random.Generator, count: int) -> list[str]:
    digits = np.unravel_index(random.choice(len(_SYLLABLES) ** 3, count, replace=False), [len(_SYLLABLES)] * 3)
    return ["".join(_SYLLABLES[digit] for digit in word) for word in zip(*digits, strict=True)]


def split(rows: int, tables: int, columns: int, seed: int = 0) -> Lake:
    """One wide table cut into a tree of tables, one to one. Every key is a shuffle of the same integers."""
    random = np.random.default_rng(seed)
    names, depths = ["table_0_0"], [0]
    parts: list[dict[str, np.ndarray]] = [{}]
    keys: dict[str, list[tuple[str, str]]] = {}
    for number in range(1, tables):
        parent = (number - 1) // 3
        key = names[parent].replace("table", "Key")
        depths.append(depths[parent] + 1)
        names.append(f"table_{depths[-1]}_{number}")
        parts.append({key: parts[parent].setdefault(key, random.permutation(rows))})
        keys.setdefault(key, [(names[parent], key)]).append((names[-1], key))
    signal, useful = random.normal(size=rows), list[str]()
    for number in range(columns):
        values = random.normal(size=rows).round(3) if number % 3 else random.integers(0, 5 * (number + 1), rows)
        parts[number % tables][f"V{number}"] = values
        if number % tables and len(useful) < 8 and random.random() < 16 / columns:
            signal += (values - values.mean()) / values.std()
            useful.append(f"{names[number % tables]}.V{number}")
    parts[0]["class"] = (signal > 0).astype(int)
    frames = {name: pd.DataFrame(part).sample(frac=1, random_state=random, ignore_index=True)
              for name, part in zip(names, parts, strict=True)}  # fmt: skip
    return Lake(frames, names[0], "class", list(keys.values()), useful)


def planted(tables: int = 1000, rows: int = 2000, seed: int = 0) -> Lake:
    """Tables that refer to one another, with ids that all overlap. Three useful ones lie three joins from the base."""
    random = np.random.default_rng(seed)
    names = _words(random, tables)
    # The base, three chains of three, and then each table hangs from any earlier one.
    above = [0, 0, 1, 2, 0, 4, 5, 0, 7, 8, *(int(random.integers(number)) for number in range(10, tables))]
    sizes = [rows, *random.integers(rows // 8, rows // 2, tables - 1)]
    parts: list[dict[str, np.ndarray]] = []
    keys, reached = [], {0: np.arange(rows)}
    for number, (name, size) in enumerate(zip(names, sizes, strict=True)):
        parts.append({"id": np.arange(size) + 1, "level": random.normal(size=size).round(3)})
        parts[-1] |= {"count": random.integers(0, 200, size), "grade": random.choice(list("ABCD"), size)}
        if number:
            referred = random.integers(0, size, sizes[above[number]])
            parts[above[number]][f"{name}_id"] = referred + 1
            reached[number] = referred[reached[above[number]]]
            keys.append([(name, "id"), (names[above[number]], f"{name}_id")])
    signal = sum(parts[number]["level"][reached[number]] for number in (3, 6, 9)) + random.normal(0, 0.3, rows)
    parts[0]["outcome"] = np.where(signal > 0, "yes", "no")
    frames = {names[number]: pd.DataFrame(parts[number]) for number in random.permutation(tables)}
    return Lake(frames, names[0], "outcome", keys, [f"{names[number]}.level" for number in (3, 6, 9)])


def untidy(rows: int = 2000, seed: int = 0) -> Lake:
    """Each of five keys is written in two ways: case, spacing, zeros, separators, and a prefix."""
    random = np.random.default_rng(seed)
    size = max(20, rows // 10)
    words, numbers = pd.Series(_words(random, size)), pd.Series(random.choice(9000, size, replace=False) + 1)
    digits, others = numbers.astype(str), pd.Series(_words(random, size))
    ways = {
        ("towns", "name", "town"): (words.str.title(), words.str.upper()),
        ("vans", "plate", "vehicle"): (others.str[:4] + " " + digits, " " + others.str[:4] + digits),
        ("shops", "shop_no", "shop_no"): (digits.str.zfill(6), numbers),
        ("parts", "code", "part_code"): (words.str[:2] + "-" + digits + "/a", words.str[:2] + digits + "a"),
        ("customers", "id", "customer_id"): (numbers, "CUST-" + digits.str.zfill(5)),
    }
    tables, keys, signal = {"sales": pd.DataFrame({"units": random.integers(1, 50, rows)})}, [], np.zeros(rows)
    for (name, key, reference), (own, written) in ways.items():
        chosen, level = random.integers(0, size, rows), random.normal(size=size).round(3)
        tables[name] = pd.DataFrame({key: own, f"{name} level": level, "staff": random.integers(1, 50, size)})
        tables["sales"][reference] = written.to_numpy()[chosen]
        keys.append([(name, key), ("sales", reference)])
        signal += level[chosen]
    tables["sales"]["returned"] = signal > 0
    return Lake(tables, "sales", "returned", keys, [f"{name}.{name} level" for name, _, _ in ways])
