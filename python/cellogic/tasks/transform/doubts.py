"""The cells of a filled column that a person should look at."""

from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cellogic.cells.arrays import Mask
from cellogic.cells.grid import Lines
from cellogic.core.result import in_turn
from cellogic.engines import Deadline, Term
from cellogic.tasks.transform.programs import differing, error_rows, run
from cellogic.tasks.transform.rules import Filled
from cellogic.tasks.transform.shapes import RARE_SHAPE, UNLIKE, USUAL_SHAPES, shapes_of
from cellogic.tasks.transform.texts import Texts, mask, quoted

CLOSE_GAP = 1.25  # a rival that costs more than this above the best program raises no doubt

_ALTERNATIVES = 3

Found = Iterator[tuple[int, str]]


def doubts(filled: Filled, deadline: Deadline) -> Found:
    """Positions and reasons, one for a cell, the most telling first."""
    seen = set()
    finders: list[Callable[[Filled], Found]] = [_mistyped, lambda _: _disputed(filled, deadline), _unfit, _unusual]
    for position, reason in in_turn(find(filled) for find in finders):
        if position not in seen:
            seen.add(position)
            yield position, reason


def _at(texts: Texts, positions: Lines) -> Iterator[str]:
    return map(quoted, texts.take(positions).to_pylist())


def _mistyped(filled: Filled) -> Found:
    examples = filled.target.examples
    wrong = examples[differing(filled.answers.take(examples), filled.given.take(examples))]
    if filled.rule.kind != "text" and filled.target.column:  # 2.50 is 2.5, and so is 2,5 in a text file
        wrong = wrong[filled.typed[wrong] != filled.as_read(wrong)]
    for position, answer, own in zip(wrong.tolist(), _at(filled.answers, wrong), _at(filled.given, wrong), strict=True):
        yield position, f"The rule gives {answer} here, not {own}. The cell is kept as it is: is it mistyped?"


def _disputed(filled: Filled, deadline: Deadline) -> Found:
    rule, positions = filled.rule, filled.answered
    if not len(positions):
        return
    ours = filled.answers.take(positions)
    rivals = [rival for rival in rule.rivals if all(name in filled.inputs for name in rival.inputs)]
    theirs, against = [], np.zeros(len(positions))
    for rival in rivals:
        answers = run(rival, [filled.inputs[name].take(positions) for name in rival.inputs], filled.setting, deadline)
        against += np.exp(-rival.gap) * mask(pc.not_equal(answers, ours))
        theirs.append(answers)
    order = np.argsort(-against, kind="stable")[: np.count_nonzero(against)]
    rows = zip(*(answers.take(order).to_pylist() for answers in (ours, *theirs)), strict=True)
    for position, row in zip(positions[order].tolist(), rows, strict=True):
        first, *others = map(quoted, dict.fromkeys(answer for answer in row if answer is not None))
        yield position, f"Is it {first}, or {' or '.join(others[:_ALTERNATIVES])}? An example here settles it."
    if rule.is_constant:
        reason = "The rule gives every row the same answer. Add an example with another, unless that is meant."
        yield from ((position, reason) for position in positions.tolist())
    elif 1 < len(filled.target.examples) <= 1 + _guessed_choices(rule.program.term):
        reason = "Each case of the rule rests on one example. Add another to confirm it."
        yield from ((position, reason) for position in positions.tolist())


def _guessed_choices(term: object) -> int:
    """The branches that choose a fixed text, on a test other than for a blank."""
    if not isinstance(term, Term):
        return 0
    is_guess = term.name == "conditional" and term.args[1] != "is_empty" and any(map(_spells, term.args[2:]))
    return is_guess + sum(map(_guessed_choices, term.args))


def _spells(term: object) -> bool:
    if not isinstance(term, Term):
        return False
    return any(map(str.isalnum, str(term.args[0]))) if term.name == "constant" else any(map(_spells, term.args))


def _unfit(filled: Filled) -> Found:
    read = [filled.inputs[name] for name in filled.rule.program.inputs]
    broken, examples = error_rows(read), filled.target.examples
    shown_empty = mask(pc.equal(filled.given, "")) & mask(filled.answers.is_null()) & ~filled.skipped
    positions = np.flatnonzero(filled.unfit & (broken | (not shown_empty[examples].any())))
    for position, *cells in zip(positions.tolist(), *(_at(texts, positions) for texts in read), strict=True):
        cause = "An input holds an error" if broken[position] else f"The rule does not fit {', '.join(cells)}"
        yield position, f"{cause}, so this cell stays empty."


def _unusual(filled: Filled) -> Found:
    positions = filled.answered
    odd = _has_rare_shape(filled.answers.take(positions), filled.given.take(filled.target.examples))
    for position, answer in zip(positions[odd].tolist(), _at(filled.answers, positions[odd]), strict=True):
        yield position, f"{answer} {UNLIKE}"
    if filled.rule.kind != "text" and not any(isinstance(filled.typed[n], str) for n in filled.target.examples):
        for position in positions.tolist():
            if isinstance(answer := filled.typed[position], str):
                yield position, f"{quoted(answer)} is written as text, while the examples are {filled.rule.kind}s."


def _has_rare_shape(answers: Texts, examples: Texts) -> Mask:
    """A shape that few answers and no example have, in a column where most answers have a common one."""
    shapes = shapes_of(pa.concat_arrays([examples.fill_null(""), answers]))
    codes = pc.dictionary_encode(shapes).indices.to_numpy()
    is_usual = np.bincount(codes) > RARE_SHAPE * len(codes)
    is_usual[codes[: len(examples)]] = True
    usual: Mask = is_usual[codes]
    return ~usual[len(examples) :] & bool(usual.sum() >= USUAL_SHAPES * len(codes))
