"""Tasks for `transform`, made from seeds. Their answers are computed in Python, and owe nothing to our primitives.

A template pairs one layout of a kind of record with one answer. A fifth of the templates are never trained on.
"""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from random import Random
from typing import Any

from benchmarks.text_tasks import entities, moments, quantities, text
from benchmarks.text_tasks.kinds import Kind, digits, noun

KINDS = [*text.KINDS, *quantities.KINDS, *moments.KINDS, *entities.KINDS]
ROWS = 10

Row = tuple[tuple[str, ...], str]  # the input cells, and the answer


@dataclass(frozen=True)
class Task:
    name: str
    domain: str | None
    examples: Sequence[Row]
    others: Sequence[Row]


def tasks(how_many: int, seed: int, *, held_out: bool) -> list[Task]:
    return list(islice(_endless(Random(seed), held_out), how_many))


def _endless(rng: Random, held_out: bool) -> Iterator[Task]:
    """Each pass asks for every answer once, in any layout on this side of the split."""
    questions = [(kind, answer) for kind in KINDS for answer in kind.answers]
    for _ in count():
        for kind, answer in rng.sample(questions, len(questions)):
            names = {layout: f"{kind.name}: {layout} > {answer}" for layout in kind.layouts}
            layouts = [layout for layout, name in names.items() if (zlib.crc32(name.encode()) % 5 == 0) == held_out]
            if not layouts:
                continue
            layout = rng.choice(layouts)
            if rows := _rows(kind, layout, answer, rng):
                given = kind.fewest_examples + (rng.random() < 0.3)
                yield Task(names[layout], kind.domain, rows[:given], rows[given:])


def _rows(kind: Kind[Any], layout: str, answer: str, rng: Random) -> list[Row]:
    """Some tasks get words around the input, a column that plays no part, or a label on the answer."""
    in_sentence, spare_column = kind.in_sentences and rng.random() < 0.25, rng.random() < 0.12
    label = rng.choice(["[{}]", "Ref: {}", "{};"]) if rng.random() < 0.08 else "{}"
    records = [kind.draw(rng) for _ in range(3 * ROWS)]
    drawn = {kind.layouts[layout](record): kind.answers[answer](record) for record in records}
    if all(cells == output for cells, output in drawn.items()):
        return []
    rows = []
    for cells, output in islice(((cells, output) for cells, output in drawn.items() if output), ROWS):
        first, *rest = (cells,) if isinstance(cells, str) else cells
        if in_sentence and not rest:
            first = f"{noun(rng).title()} {rng.choice(['is', 'was noted as', 'said'])} {first} for the {noun(rng)}"
        if spare_column:
            rest.append(f"{noun(rng)} {digits(rng, 2)}")
        rows.append(((first, *rest), label.format(output)))
    return rows
