"""Which columns may hold one key in two formats, and which of their values seem to be the same key."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cellogic.schema.candidates import Pair, pairs_by_name
from cellogic.schema.evidence import AGREED, Clue
from cellogic.schema.joins import Relationships
from cellogic.schema.profiles import ColumnProfile, TableProfile
from cellogic.schema.scoring import clue_for

LEAST_KEYS = 8  # distinct ones on each side: some to learn from, and more to check on
_LONGEST = 60  # characters in a key, on average; more is prose
_PROBES = 16
_MOST = 0.7  # of the likely twins, some of which are wrong
_UNTELLING = 20  # a word that more columns hold leads to none of them
_BY_WORDS = Clue(0.4, "shared words")
_RUNS = re.compile(r"[^\W\d_]+|[0-9]+").findall


def near_pairs(tables: Sequence[TableProfile], known: Relationships) -> Iterator[tuple[Pair, Clue]]:
    """Children that refer to nothing yet, each with a likely parent. Those that the names suggest come first."""
    related = {frozenset((each.left, each.right)) for each in known}
    referring = {(each.left, each.left_column) for each in known}

    def is_open(child: ColumnProfile, parent: ColumnProfile) -> bool:
        ends = child.table.name, parent.table.name
        is_free = frozenset(ends) not in related and (child.table.name, child.header) not in referring
        is_free &= known.settled.isdisjoint((each.table.name, each.header) for each in (child, parent))
        return is_free and child.table.layout != parent.table.layout and _may_be_key(child) and _may_be_key(parent)

    texts = [c for table in tables for c in table.columns.values() if c.kind == "text" and _may_be_key(c)]
    if not texts:
        return
    for child, parent in pairs_by_name(tables):
        # Any code with a number in it would fit a column of ids, so there the names have to agree.
        is_near = "text" in (child.kind, parent.kind) and is_open(child, parent)
        if is_near and (clue := clue_for(child, parent)) and clue.score >= AGREED:
            yield (child, parent), clue
    joined = {end for each in known for end in each.ends}
    children = [column for column in texts if (column.table.name, column.header) not in joined]
    yield from ((pair, _BY_WORDS) for pair in _sharing_words(children, texts) if is_open(*pair))


def _may_be_key(column: ColumnProfile) -> bool:
    if column.kind not in ("text", "integer") or len(pc.unique(column.sample)) < LEAST_KEYS:
        return False
    return column.kind == "integer" or bool(pc.mean(pc.utf8_length(column.sample)).as_py() <= _LONGEST)


def _sharing_words(children: Sequence[ColumnProfile], texts: Sequence[ColumnProfile]) -> Iterator[Pair]:
    """Where a word or a long number of most probes is in a unique column. Every such column is scanned once."""
    if not children or not (parents := [column for column in texts if column.is_unique]):
        return
    probes = {column: _telling_words(spread(column)) for column in children}
    wanted = pa.array(list({word for keys in probes.values() for words in keys for word in words}), pa.large_string())
    holders: dict[str, list[ColumnProfile]] = defaultdict(list)
    for parent in parents:
        words = pc.list_flatten(pc.split_pattern_regex(pc.utf8_lower(parent.values), r"[^\pL\pN]+"))
        for word in pc.unique(words.filter(pc.is_in(words, wanted))).to_pylist():
            holders[word].append(parent)
    telling = {word: held for word, held in holders.items() if len(held) <= _UNTELLING}
    for child, keys in probes.items():
        hits = Counter(p for words in keys for p in dict.fromkeys(p for word in words for p in telling.get(word, ())))
        likely = [p for p, count in hits.most_common() if count >= 0.75 * len(keys) and p.table is not child.table]
        yield from ((child, parent) for parent in likely[:2])


def _telling_words(keys: Sequence[str]) -> list[list[str]]:
    """Of each key, the words that are neither short nor part of the format."""
    words = [list(dict.fromkeys(re.findall(r"[^\W_]+", key.lower()))) for key in keys]
    uses = Counter(word for each in words for word in each)
    return [[w for w in each if len(w) >= (5 if w.isdigit() else 3) and 2 * uses[w] <= len(keys)] for each in words]


def key_texts(column: ColumnProfile) -> Any:
    return column.distinct.cast(pa.large_string())


def spread(column: ColumnProfile) -> list[str]:
    """A few of its distinct values, from all over."""
    values = column.distinct[:: max(1, len(column.distinct) // _PROBES)]
    keys: list[str] = values.cast(pa.large_string()).to_pylist()
    return keys


def likely_twins(one: ColumnProfile, other: ColumnProfile, clue: Clue) -> list[tuple[str, str]]:
    """Values of one column, each with the value of the other that shares its rare parts. The surest come first."""
    found = list(_nearest(spread(one), key_texts(other)))
    found += [(lead, twin, key) for lead, key, twin in _nearest(spread(other), key_texts(one))]
    twins = list(dict.fromkeys((key, twin) for _, key, twin in sorted(found, key=lambda each: -each[0])))
    # Two lists of people share many names. To learn that no format links them takes a second.
    is_likely = clue.score >= AGREED or _recur(twins) or _recur([(twin, key) for key, twin in twins])
    return twins if is_likely else []


def may_be_made(pairs: Sequence[tuple[str, str]]) -> bool:
    """Whether most twins hold nothing but their key's letters and digits, and a part that they have in common.

    If not, no format turns the one into the other, and a search for it would take seconds to fail.
    """
    extras = [_characters(twin) - _characters(key) for key, twin in pairs]
    counts = Counter(
        (letter, n) for _, twin in pairs for letter, most in _characters(twin).items() for n in range(most)
    )
    common = Counter(letter for (letter, _), count in counts.items() if count >= _MOST * len(pairs))
    return sum(extra <= common for extra in extras) >= _MOST * len(pairs)


def _characters(key: str) -> Counter[str]:
    """Zeros may be padding."""
    return Counter(c for c in unicodedata.normalize("NFKD", key.lower()) if c.isalnum() and c != "0")


def _recur(twins: Sequence[tuple[str, str]]) -> bool:
    """Whether most keys have all their telling words in their twins."""
    words = _telling_words([key for key, _ in twins])
    whole = [all(word in twin.lower() for word in each) for each, (_, twin) in zip(words, twins, strict=True)]
    return 2 * sum(whole) > len(twins)


def _nearest(keys: Sequence[str], others: Any) -> Iterator[tuple[float, str, str]]:
    """Each key with the other that is most like it, and that one's lead over the next."""
    lowered = pc.utf8_lower(others)
    weights: dict[str, tuple[Any, Any]] = {}
    for key in keys:
        scores = np.zeros(len(others))
        for part in dict.fromkeys(run.lstrip("0") or "0" for run in _RUNS(key.lower())):
            if part not in weights:
                weights[part] = _weights(part, lowered)
            rows, weight = weights[part]
            scores[rows] += weight
        best = int(scores.argmax())
        top, scores[best] = scores[best], 0
        if (lead := top - scores.max()) > 0:
            yield lead, key, others[best].as_py()


def _weights(part: str, texts: Any) -> tuple[Any, Any]:
    """The rows that hold a part, and what it is worth there: more if it is rare, and more again if it stands alone."""
    rows = pc.indices_nonzero(pc.match_substring(texts, part)).to_numpy()
    alone = rf"(^|\D)0*{part}(\D|$)" if part.isdigit() else rf"(^|\PL){part}(\PL|$)"
    is_alone = pc.match_substring_regex(texts.take(rows), alone).to_numpy(zero_copy_only=False)
    rarity = [math.log(len(texts) / max(1, count)) for count in (len(rows), is_alone.sum())]
    return rows, rarity[0] + rarity[1] * is_alone
