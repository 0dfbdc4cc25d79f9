"""Learns one column: picks what to show the learner, and checks its program on every example."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cellogic.cells.arrays import Mask
from cellogic.cells.errors import BadInput, Conflict, NoProgram, OutOfTime
from cellogic.cells.grid import Lines
from cellogic.cells.table import Column, Table
from cellogic.cells.values import LONGEST_TEXT
from cellogic.core.workbook import Workbook
from cellogic.engines import Deadline, Term, Text, TextColumn
from cellogic.tasks.transform.inputs import input_choices
from cellogic.tasks.transform.lookups import promising_tables
from cellogic.tasks.transform.programs import Lookup, Program, Setting, blank_rows, differing, error_rows, run
from cellogic.tasks.transform.sketch import Target
from cellogic.tasks.transform.texts import TEXT, Texts, blank, cell_texts, mask, row_codes

_MOST_EXAMPLES, _MOST_OTHERS = 30, 2000  # that the learner sees
_ROUNDS, _ADDED = 3, 5  # of learning again with examples that the program missed
_MISTYPED_SHARE = 0.1
_LISTED = 6
_FEW_LONG_OTHERS = 3
_LONGEST_OTHER = 2000  # characters: a longer cell would be nearly all that the learner reads


@dataclass(frozen=True)
class Learned:
    programs: Sequence[Program]  # the best, then its rivals
    score: float
    needs_background: bool
    fills_blanks: bool  # an example has an answer where its inputs are blank
    is_constant: bool
    is_spelled_out: bool  # the program holds most of the examples' answers as text, and so explains little
    cut_short: bool


@dataclass(frozen=True)
class Problem:
    book: Workbook
    table: Table
    target: Target
    domain: str | None
    background: str | None
    is_long_shot: bool = False  # nobody named the column, and it looks like data with gaps


def learn(problem: Problem, columns: Sequence[Column], are_given: bool, deadline: Deadline) -> Learned:
    table, target = problem.table, problem.target
    assert target.column
    if not columns:
        raise BadInput(f"Table {table.name!r} has no other column to fill {target.name!r} from.")
    _require_consistent(table, target, columns)
    first, *wider = [list(columns)] if are_given else input_choices(columns, target.column, target.examples)
    if problem.is_long_shot:
        wider = []
    try:
        learned = _learn_from(problem, first, deadline)
    except NoProgram:
        if not wider:
            raise
        return _learn_from(problem, wider[0], deadline)
    if wider and learned.is_spelled_out and not deadline.passed:
        try:
            return min(learned, _learn_from(problem, wider[0], deadline), key=lambda each: each.score)
        except (NoProgram, OutOfTime):
            pass
    return learned


def _texts_at(column: Column, positions: Lines) -> Texts:
    return cell_texts(column.raw.take(positions), with_clock=column.kind == "datetime")


def _require_consistent(table: Table, target: Target, columns: Sequence[Column]) -> None:
    assert target.column
    if len(target.examples) < 2:
        return
    codes = np.zeros(len(target.examples), dtype=np.int64)
    for column in columns:
        codes, firsts = row_codes([pa.array(codes), _texts_at(column, target.examples)])
        if len(firsts) == len(codes):
            return
    outputs = _texts_at(target.column, target.examples)
    if len(clashes := np.flatnonzero(differing(outputs, outputs.take(firsts[codes])))):
        pair = firsts[codes[clashes[0]]], clashes[0]
        one, other = (f"{table.address(target.examples[n], target.column)} is {outputs[n].as_py()!r}" for n in pair)
        raise Conflict(f"{one} and {other}, but their rows have the same input. Correct or delete one of them.")


def _learn_from(problem: Problem, columns: Sequence[Column], deadline: Deadline) -> Learned:
    table, target = problem.table, problem.target
    assert target.column
    inputs = {column.name: _texts_at(column, target.examples) for column in columns}
    outputs = _texts_at(target.column, target.examples)
    distinct = row_codes([*inputs.values(), outputs])[1]
    distinct = distinct[~error_rows([outputs])[distinct]]
    if not len(distinct):
        raise BadInput(f"The filled cells of {target.name!r} hold only errors. Type an example.")
    for column, texts in zip([*columns, target.column], [*inputs.values(), outputs], strict=True):
        for position in target.examples[_longer([texts], LONGEST_TEXT)]:
            raise BadInput(
                f"{table.address(position, column)} has over {LONGEST_TEXT:,} characters, too many to learn from. "
                "Give the example in another row, or name the inputs."
            )
    shown = _spread(distinct, _MOST_EXAMPLES)
    others = [TextColumn(texts) for texts in _other_rows(target, columns)]

    def examples(chosen: Lines) -> list[tuple[Sequence[str], str]]:
        rows = zip(*(texts.take(chosen).fill_null("").to_pylist() for texts in inputs.values()), strict=True)
        return list(zip(rows, outputs.take(chosen).to_pylist(), strict=True))

    setting = Setting(promising_tables(problem.book, table, examples(shown[:3])), problem.background)
    best: tuple[int, Learned] | None = None
    for _ in range(_ROUNDS):
        try:
            learned = _asked(problem, list(inputs), examples(shown), others, setting, deadline)
        except (NoProgram, OutOfTime):
            if best is None:
                raise
            break
        program = learned.programs[0]
        read = [inputs[name] for name in program.inputs]
        learned = replace(learned, fills_blanks=bool((blank_rows(read) & ~blank(outputs)).any()))
        if len(shown) == len(distinct):
            return learned
        answers = run(program, [texts.take(distinct) for texts in read], setting, deadline.with_grace())
        missed = distinct[differing(answers, outputs.take(distinct))]
        if best is None or len(missed) < best[0]:
            best = len(missed), learned
        if not len(unseen := np.setdiff1d(missed, shown)) or deadline.passed:
            break
        shown = np.union1d(shown, _spread(unseen, _ADDED))
    assert best
    if best[0] > _MISTYPED_SHARE * len(distinct):
        raise _no_program(problem, list(inputs))
    return best[1]


def _longer(columns: Sequence[Texts], most: int) -> Mask:
    return np.asarray(np.any([mask(pc.greater(pc.utf8_length(texts), most)) for texts in columns], axis=0))


def _spread(positions: Lines, most: int) -> Lines:
    """The first few, and others from all over."""
    if len(positions) <= most:
        return positions
    head = most // 4
    return np.concatenate([positions[:head], positions[np.linspace(head, len(positions) - 1, most - head, dtype=int)]])


def _other_rows(target: Target, columns: Sequence[Column]) -> list[Texts]:
    positions = _spread(np.flatnonzero(target.open), 10 * _MOST_OTHERS)
    if not len(positions):
        return [pa.array([], TEXT) for _ in columns]
    texts = [_texts_at(column, positions).fill_null("") for column in columns]
    distinct = row_codes(texts)[1]
    filled = distinct[~blank_rows(texts)[distinct]]
    chosen = _spread(filled[~_longer(texts, _LONGEST_OTHER)[filled]], _MOST_OTHERS)
    if not len(chosen):  # with no row to compare programs on, there would be no rivals and so no doubts
        chosen = filled[~_longer(texts, LONGEST_TEXT)[filled]][:_FEW_LONG_OTHERS]
    return [each.take(chosen) for each in texts]


def _asked(
    problem: Problem,
    names: Sequence[str],
    examples: Sequence[tuple[Sequence[str], str]],
    others: Sequence[TextColumn],
    setting: Setting,
    deadline: Deadline,
) -> Learned:
    pairs = [Term("-", list(map(Text, inputs)), Text(output)) for inputs, output in examples]
    options = [Term("domain", problem.domain)] if problem.domain is not None else []
    try:
        answer = setting.ask("learning", pairs, others, deadline=deadline, options=options)
    except NoProgram:
        raise _no_program(problem, names) from None
    if (found := answer.value) is None:
        raise _no_program(problem, names)
    if answer.cut_short:
        found = setting.ask("packing", len(names), found, deadline=deadline.with_grace()).value
    score, packed = found.args
    _, _, read, _, needs_background, spelled = packed[0].args
    programs = [
        # A constant is given an input too, so that it leaves blank rows blank.
        Program(term, tuple(names[n - 1] for n in numbers or [1]), tuple(Lookup(*each) for each in lookups), float(gap))
        for gap, term, numbers, lookups, own, _ in (each.args for each in packed)
        if needs_background or not own
    ]
    outputs = [output for _, output in examples]
    recited = _strings(programs[0].term).intersection(outputs)
    is_spelled_out = 2 * max(spelled, _letters(recited)) > _letters(outputs)
    return Learned(programs, float(score), needs_background, False, not read, is_spelled_out, answer.cut_short)


def _strings(term: object) -> set[str]:
    if isinstance(term, Term | list):
        return {text for part in (term.args if isinstance(term, Term) else term) for text in _strings(part)}
    return {term} if isinstance(term, Text) else set()


def _letters(texts: Iterable[str]) -> int:
    return sum(character.isalnum() for text in texts for character in text)


def _no_program(problem: Problem, names: Sequence[str]) -> NoProgram:
    table, target = problem.table, problem.target
    return NoProgram(
        f"No program makes the examples of {target.name!r} ({example_lines(table, target)}) from "
        f"{', '.join(names)}. Check them for slips, or name the inputs. What the library lacks can go in a "
        "background file."
    )


def example_lines(table: Table, target: Target) -> str:
    noun, count = "column" if table.by_row else "row", len(target.examples)
    more = f" and {count - _LISTED:,} more" if count > _LISTED else ""
    return f"{noun}{'s' * (count > 1)} {', '.join(map(str, table.lines[target.examples[:_LISTED]]))}{more}"
