"""Text that is cut from other cells, recased, formatted and joined, and numbers that are read from text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from itertools import takewhile
from typing import NamedTuple

from cellogic.cells.grid import Lines
from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.expressions import Expression, bits, cell, evaluate, references
from cellogic.tasks.formulas.operators.text import ON_ONE_VALUE, Value, spelled, values
from cellogic.tasks.formulas.search import Proposal, Search
from cellogic.tasks.formulas.templates.cuts import Recipe, applied, recipes
from cellogic.tasks.formulas.templates.scope import LONGEST_CONSTANT, nearest, open_targets, spread

_ROWS = 10
_MOST_SOURCES = 24
_MOST_PARTS = 11
_MOST_STATES = 60
_CASES: tuple[Recipe, ...] = ((), (("upper",),), (("lower",),), (("proper",),))


class _Piece(NamedTuple):
    expression: Expression
    texts: tuple[str, ...]  # at the sample's rows
    bits: float


def proposals(search: Search) -> Iterator[Proposal]:
    for _, targets in open_targets(search):
        sample, found = _Sample(), []
        for target in targets:
            if search.deadline.passed:
                return
            found += [Proposal(target, each) for each in _expressions(target, target.filled(), search, sample)]
            found += [Proposal(target, date) for date in _dates_in_text(target, search)]
        yield from _without_reversals(found)


def expressions_for(target: Vector, places: Lines, search: Search) -> Iterator[Expression]:
    """The formulas of this family that may give the target at some of its places."""
    return _expressions(target, places, search, _Sample())


def _reads_ahead(expression: Expression, target: Vector) -> bool:
    return any(vector.line > target.line for vector, _ in references(expression))


def _without_reversals(found: Sequence[Proposal]) -> Iterator[Proposal]:
    """Of a whole and its parts, the one that stands later was computed."""
    made_from: dict[Vector, set[Vector]] = defaultdict(set)
    for target, expression in sorted(found, key=lambda proposal: proposal.target.line):
        for vector, _ in references(expression):
            if vector.line < target.line:
                made_from[target] |= {vector, *made_from[vector]}
    for proposal in found:
        if not any(proposal.target in made_from[vector] for vector, _ in references(proposal.expression)):
            yield proposal


class _Sample:
    """Single cells and what can be made of them, each worked out once for all the targets of a band."""

    def __init__(self) -> None:
        self.value = cache(self._value)
        self.made = cache(self._made)

    @staticmethod
    def _value(vector: Vector, place: int) -> Value:
        cells, at = vector.cells, place - vector.band.places.start
        if cells.is_number[at]:
            return float(cells.numbers[at])
        return "" if cells.blank[at] else None if cells.texts is None else cells.texts[at]

    def _made(self, vector: Vector, place: int) -> list[tuple[Recipe, str]]:
        value = self.value(vector, place)
        is_date = vector.cells.dates is not None and bool(vector.cells.dates[place - vector.band.places.start])
        return [(recipe, (spelled(applied(recipe, value)) or "").lower()) for recipe in recipes(value, is_date)]


def _expressions(target: Vector, places: Lines, search: Search, sample: _Sample) -> Iterator[Expression]:
    rows = [row for row in spread(places, 3 * _ROWS).tolist() if sample.value(target, row) not in (None, "")]
    # Different values say the most. Where cells may be wrong, one of three samples is likely to be clean.
    rows = list({sample.value(target, row): row for row in reversed(rows)}.values())[::-1]
    if len(rows) < 2:
        return
    sources = nearest(target, (v for v in target.band.vectors if v in search.inputs), _MOST_SOURCES)
    parts = 3 if search.slack and len(rows) >= 9 else 1
    for start in range(parts):
        own = rows[start::parts]
        wanted = [sample.value(target, row) for row in own]
        if all(isinstance(value, str) for value in wanted):
            yield from _texts(target, sources, own, [str(value) for value in wanted], sample)
        elif target.cells.dates is None and all(isinstance(value, float) for value in wanted):
            yield from _numbers(sources, own, wanted, sample)


def _term(recipe: Recipe, source: Vector) -> Term:
    return reduce(lambda inner, step: Term(step[0], inner, *step[1:]), recipe, cell(source))


def _numbers(sources: Sequence[Vector], rows: list[int], wanted: list[Value], sample: _Sample) -> Iterator[Expression]:
    digits = spelled(wanted[0]) or "?"
    for source in sources:
        first = sample.value(source, rows[0])
        if not isinstance(first, str):
            continue
        readings: list[Recipe] = [(("length",),)]
        if digits in first and len(rows) > 3:
            cuts = [recipe for recipe, text in sample.made(source, rows[0]) if digits in text]
            readings += [
                (*cut, ("value",)) for cut in [*cuts, *_middles(first, digits), *_middles(first, "0" + digits)]
            ]
        for recipe in readings:
            if all(applied(recipe, sample.value(source, row)) == w for row, w in zip(rows, wanted, strict=True)):
                yield _term(recipe, source)


def _middles(text: str, part: str) -> list[Recipe]:
    starts = [start for start in range(1, min(len(text), 60)) if text.startswith(part, start)]
    return [(("middle", start + 1.0, float(len(part))),) for start in starts]


def _dates_in_text(target: Vector, search: Search) -> Iterator[Expression]:
    """A date from digits at fixed positions of a code, such as 20240131."""
    if target.cells.dates is None:
        return
    places = spread(target.band.records[target.at(target.band.records).is_date], 3)
    parts = [values(evaluate(Term(name, cell(target)), places)) for name in ("year", "month", "day")]
    for source in nearest(target, (v for v in target.band.vectors if v in search.inputs), 6):
        codes = [spelled(value) or "" for value in values(source.at(places))]
        positions = []
        for numbers, width in zip(parts, (4, 2, 2), strict=True):
            digits = [(spelled(number) or "?").zfill(width) for number in numbers]
            starts = (s for s in range(30) if all(c.startswith(d, s) for c, d in zip(codes, digits, strict=True)))
            if not codes or (start := next(starts, None)) is None:
                break
            positions.append(start + 1.0)
        else:
            yield Term("date_in", cell(source), *positions)


def _texts(
    target: Vector, sources: Sequence[Vector], rows: list[int], wanted: list[str], sample: _Sample
) -> Iterator[Expression]:
    if max(map(len, wanted)) > LONGEST_CONSTANT:
        return
    pieces = [piece for source in sources for piece in _pieces(target, source, rows, wanted, sample)]
    whole = sorted((piece for piece in pieces if list(piece.texts) == wanted), key=lambda piece: piece.bits)
    if any([sample.value(source, row) for row in rows] == wanted for source in sources if whole):
        return  # a copy
    # Cuts that agree on these rows may differ on others, so several are put forward.
    yield from (piece.expression for piece in whole[:6])
    # A cut from a later column may be no more than that column's join, undone.
    if whole and all(_reads_ahead(piece.expression, target) for piece in whole):
        pieces, whole = [piece for piece in pieces if not _reads_ahead(piece.expression, target)], []
    if pieces and not whole and (parts := _shortest_join(target, pieces, wanted)):
        yield reduce(lambda first, second: Term("join", first, second), parts)


def _pieces(target: Vector, source: Vector, rows: list[int], wanted: list[str], sample: _Sample) -> Iterator[_Piece]:
    """What can be made of the source that occurs in the target at every row."""
    lowered = [text.lower() for text in wanted]
    first = next((at for at, row in enumerate(rows) if sample.value(source, row)), 0)
    value = sample.value(source, rows[first])
    likely = [recipe for recipe, text in sample.made(source, rows[first]) if text and text in lowered[first]]
    if isinstance(value, str) and len(rows) > 3:
        likely += _middles(value.lower(), lowered[first])
        likely += [
            replacement
            for row, text in zip(rows[:3], wanted, strict=False)
            for replacement in _replacements(sample.value(source, row), text)
        ]
    for recipe in dict.fromkeys(likely):
        texts = []
        for row, whole in zip(rows, lowered, strict=True):
            text = spelled(applied(recipe, sample.value(source, row)))
            if text is None or text.lower() not in whole:
                break
            texts.append(text)
        else:
            for case in _CASES if len(set(texts)) > 1 else ():
                cased = tuple(str(applied(case, text)) for text in texts)
                if (not case or list(cased) != texts) and all(map(str.__contains__, wanted, cased)):
                    term = _term(recipe + case, source)
                    yield _Piece(term, cased, bits(term, target))


def _replacements(text: Value, wanted: str) -> Iterator[Recipe]:
    """One short text put in the place of another, judged from where the two first differ."""
    if not isinstance(text, str) or text == wanted or (text[:1] != wanted[:1] and text[-2:] != wanted[-2:]):
        return
    at = len(_shared_start([text, wanted]))
    for old in dict.fromkeys(text[at:end] for end in range(at + 1, min(len(text), at + 10) + 1)):
        growth, rest = divmod(len(wanted) - len(text), text.count(old))
        new = wanted[at : at + max(0, len(old) + growth)]
        if not rest and old != text and ON_ONE_VALUE["substitute"](text, old, new) == wanted:
            yield (("substitute", old, new),)


def _shared_start(texts: Sequence[str]) -> str:
    return "".join(
        first for first, _ in takewhile(lambda pair: pair[0] == pair[1], zip(min(texts), max(texts), strict=False))
    )


def _shortest_join(target: Vector, pieces: Sequence[_Piece], wanted: list[str]) -> list[Expression]:
    """The cheapest pieces and constants that spell every row, by uniform-cost search on what is left of each."""
    frontier: dict[tuple[str, ...], tuple[float, list[Expression]]] = {tuple(wanted): (0.0, [])}
    done: set[tuple[str, ...]] = set()
    while frontier and len(done) < _MOST_STATES:
        rest = min(frontier, key=lambda state: frontier[state][0])
        cost, parts = frontier.pop(rest)
        if not any(rest):
            return parts
        done.add(rest)
        shared = _shared_start(rest) if not parts or isinstance(parts[-1], Term) else ""
        steps = [piece for piece in pieces if all(map(str.startswith, rest, piece.texts))]
        for end in range(1, len(shared) + 1):
            left = [text[end:] for text in rest]
            if not any(left) or any(all(map(str.startswith, left, piece.texts)) for piece in pieces):
                steps.append(_Piece(shared[:end], (shared[:end],) * len(rest), bits(shared[:end], target)))
        for step in steps if len(parts) < _MOST_PARTS else ():
            state, total = tuple(map(str.removeprefix, rest, step.texts)), cost + step.bits + 1
            if state not in done and (state not in frontier or total < frontier[state][0]):
                frontier[state] = (total, [*parts, step.expression])
    return []
