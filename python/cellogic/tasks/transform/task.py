"""The verb."""

from collections.abc import Mapping, Sequence

from cellogic.cells.arguments import Names
from cellogic.cells.errors import BadInput, Conflict, Error, NoProgram, OutOfTime
from cellogic.cells.table import Column
from cellogic.core.knowledge import predicate_names
from cellogic.core.model import DEFAULT_TIMEOUT
from cellogic.core.result import Result
from cellogic.core.signature import Signature
from cellogic.core.workbook import Data, Path, as_workbook
from cellogic.engines import Deadline
from cellogic.tasks.transform.answer import answer
from cellogic.tasks.transform.doubts import CLOSE_GAP
from cellogic.tasks.transform.learning import Learned, Problem, example_lines, learn
from cellogic.tasks.transform.model import Transformation
from cellogic.tasks.transform.programs import background_path
from cellogic.tasks.transform.rules import Rule
from cellogic.tasks.transform.sketch import Sketch, Target, read_sketch
from cellogic.tasks.transform.texts import answer_kind, is_iso_date, is_typed

_LEARNING_SHARE = 0.8  # of the time limit; the rest is for running the program on every row
_MOST_RIVALS = 6


def transform(
    data: Data,
    target: Names = None,
    *,
    inputs: Names = None,
    examples: Mapping[int, object] | None = None,
    table: str | None = None,
    domain: str | None = None,
    background: Path | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Result[Transformation]:
    """Learn how the filled cells of a column are made from their rows, and fill the others.

    `target` and `inputs` say the same as blue and green, and are found if neither does. `examples` gives answers by
    sheet row, a list of them for several targets. `domain` names the background knowledge to try first, and
    `background` is a Prolog file with more.

    >>> import pandas as pd
    >>> people = pd.DataFrame({"name": ["Ada Byron", "Alan Turing"], "short": ["BYRON, A.", None]})
    >>> transform(people).frame["short"].tolist()
    ['BYRON, A.', 'TURING, A.']
    """
    deadline, book, own_file = Deadline(timeout), as_workbook(data), background_path(background)
    if not isinstance(domain, str | None):
        raise BadInput(f"domain= takes a name, such as 'dates', not {domain!r:.60}.")
    sketch = read_sketch(book, table, target, inputs, examples)
    learned, passed_over = _learn_each(sketch, domain, own_file, deadline.branch(_LEARNING_SHARE))
    model = _model(sketch, learned, own_file)
    columns = [
        model.filled(rule, sketch.book, sketch.table, each, deadline.with_grace())
        for rule, each in zip(model.rules, learned, strict=True)
    ]
    sources = [
        f"{sketch.table.name}: {each.name} is learned from {example_lines(sketch.table, each)}." for each in learned
    ]
    return answer(
        model,
        sketch.book,
        sketch.table,
        columns,
        deadline=deadline,
        original=book.tables[sketch.table.name],
        notes=[*sketch.notes, *passed_over, *sources],
        status="cut short" if any(each.cut_short for each in learned.values()) else "finished",
    )


def _learn_each(
    sketch: Sketch, domain: str | None, background: str | None, deadline: Deadline
) -> tuple[dict[Target, Learned], list[str]]:
    """A column that only looked like a target is passed over if it follows no rule, and is then an input.

    So the fullest is tried first.
    """
    table, targets = sketch.table, sorted(sketch.targets, key=lambda target: -len(target.examples))
    learned: dict[Target, Learned] = {}
    refusals: dict[Target, Error] = {}
    for number, target in enumerate(targets):
        barred = [each.column for each in targets if each not in refusals]
        columns = sketch.inputs or [column for column in table.columns if column not in barred]
        if not columns and not sketch.is_sure and len(targets) > 1:
            refusals[target] = NoProgram(f"No other column is filled, to make {target.name!r} from.")
            continue
        share = deadline.branch(1 / (len(targets) - number))
        try:
            is_long_shot = not sketch.is_sure and target.looks_like_data
            problem = Problem(sketch.book, table, target, domain, background, is_long_shot)
            found = learn(problem, columns, bool(sketch.inputs), share)
            if not sketch.is_sure and (found.is_constant or (found.is_spelled_out and _is_aside(target, targets))):
                raise NoProgram(f"The filled cells of {target.name!r} owe little or nothing to the other columns. "
                                "To fill it all the same, name it with target= or --target.")  # fmt: skip
            learned[target] = found
        except (NoProgram, Conflict, OutOfTime) as refusal:
            if sketch.is_sure:
                raise
            refusals[target] = refusal
    if not learned:
        names = ", ".join(target.name for target in sketch.targets)
        last = refusals[targets[-1]]
        if len(targets) == 1 or not isinstance(last, NoProgram):
            raise last
        advice = f"None of the partly filled columns ({names}) follows from the others. Type an example in a new one"
        is_data = all(target.looks_like_data for target in targets)
        raise NoProgram(f"{advice}, or name one with target= or --target." if is_data else f"{advice}. {last}")
    in_order = {target: learned[target] for target in sketch.targets if target in learned}
    return in_order, [f"{table.name}: {each.name} is left as it is. {why}" for each, why in refusals.items()]


def _is_aside(target: Target, targets: Sequence[Target]) -> bool:
    """Answers that are mostly fixed text are believed only at the top of the one column that is mostly empty."""
    count = len(target.examples)
    return len(targets) > 1 or bool(target.examples[-1] >= count or count > target.open.sum())


def _model(sketch: Sketch, learned: Mapping[Target, Learned], background: str | None) -> Transformation:
    rules = []
    for target, found in learned.items():
        assert target.column
        best, *others = found.programs
        rivals = [rival for rival in others if rival.gap <= CLOSE_GAP][:_MOST_RIVALS]
        kind = answer_kind(target.column.raw.take(target.examples))
        rules.append(Rule(target.name, best, rivals, kind, found.fills_blanks))
    programs = [program for rule in rules for program in (rule.program, *rule.rivals)]
    typed = {name for name in {n for p in programs for n in p.inputs} if _reads_as_values(sketch.table.column(name))}
    tables = {}
    if looked_up := {lookup.table for program in programs for lookup in program.lookups}:
        names = predicate_names(sketch.book).items()
        tables = {name: Signature.of(sketch.book.tables[title]) for title, name in names if name in looked_up}
    is_needed = any(found.needs_background for found in learned.values())
    return Transformation(rules, Signature.of(sketch.table), typed, tables, background if is_needed else None)


def _reads_as_values(column: Column) -> bool:
    """Also ISO dates in a text file, which are spelled as a workbook's dates are."""
    if is_typed(column):
        return True
    if column.kind not in ("date", "datetime"):
        return False
    return bool(column.raw.dropna().map(lambda cell: isinstance(cell, str) and is_iso_date(cell)).all())
