"""The verb `complete`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from cellogic.cells.arguments import Names, Rows
from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines
from cellogic.cells.lines import intersection
from cellogic.cells.table import Table
from cellogic.core.model import DEFAULT_TIMEOUT
from cellogic.core.workbook import Data, Workbook, as_workbook
from cellogic.engines import Deadline
from cellogic.tasks.complete.answer import VERB, Completed, Outcome, summary
from cellogic.tasks.complete.ensemble.ensembles import Ensemble
from cellogic.tasks.complete.ensemble.sources import Source, own_number, sources_of
from cellogic.tasks.complete.hints import Hints, read_hints
from cellogic.tasks.complete.logic.deriving import Derivation
from cellogic.tasks.complete.logic.discovery import learn_formulas, paired_dependencies
from cellogic.tasks.complete.logic.footings import with_footings
from cellogic.tasks.complete.logic.known import Known
from cellogic.tasks.complete.logic.limits import Limits, ties_of
from cellogic.tasks.complete.logic.ties import Dependency, Formula
from cellogic.tasks.complete.model import Completion, Lookup
from cellogic.tasks.complete.settling import Settling
from cellogic.tasks.complete.slots import Name, Slot, find_slots, without_answers
from cellogic.tasks.formulas.constraints.search import Constraint, learn_constraints
from cellogic.tasks.formulas.sketch import Sketch, read_sketch

_SHARE_FOR_RULES = 0.5  # of the time


def complete(
    data: Data,
    hints: Iterable[str] | str = (),
    *,
    target: Names = None,
    inputs: Names = None,
    leave_out: Rows = (),
    table: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Completed[Completion]:
    """Fill the gaps: exactly where formulas determine them, and else with the likeliest value that breaks no rule.

    `target` and `inputs` name columns, as blue and green do, and `leave_out` has sheet rows or addresses, as red does.
    Every table is filled, unless `table` names one.

    >>> import pandas as pd
    >>> sales = pd.DataFrame({"June": [31, 84, 59, 47, 66, 72, 28], "July": [52, 17, 93, 38, 75, 24, 61]})
    >>> sales["Total"] = sales.June + sales.July
    >>> complete(sales.replace({75: None})).cells[["cell", "value", "how"]].to_numpy().tolist()
    [['data!B6', 75, 'derived']]
    """
    deadline, given = Deadline(timeout), as_workbook(data)
    book, earlier, predicted = without_answers(given, VERB)
    sketch = read_sketch(book, VERB, table, target, inputs, leave_out)
    copies = _copies(book, sketch.table)
    keys = [key for key in book.schema.foreign_keys if not {key.child, key.parent} & copies]
    found = find_slots(book, sketch.left_out, {(key.child, name) for key in keys for name in key.child_columns})
    slots = {(slot.table.name, slot.name): slot for slot in found if slot.table.name not in copies}
    wanted = _wanted(slots, sketch, earlier)
    main = _main_table(book, sketch, wanted)
    hinted = read_hints(hints, main)

    for_rules = deadline.branch(_SHARE_FOR_RULES)
    constraints, facts = _rules(book, slots, sketch, for_rules)
    is_hurried = for_rules.passed
    facts = with_footings(book, facts, deadline)

    used = {name: slot for name, slot in slots.items() if (slot.table, slot.name) not in sketch.barred}
    used |= {
        name: replace(used[name], role="number") for name in _related(hinted, main, used) if used[name].role == "empty"
    }
    guesses = {used[name]: places for name, places in predicted.items() if name in used}

    def may_read(slot: Slot) -> bool:
        return sketch.may_read(slot.table, slot.name)

    ensembles = {}
    for title in dict.fromkeys(slot.table.name for slot in wanted):
        sources = list(sources_of(title, used, facts.known, keys, may_read))
        related = _related_pairs(sources, hinted, main) if title == main.name else []
        if sources:
            ensembles[title] = Ensemble.learn(title, sources, used, facts.known, guesses, related)
    settling = Settling(facts, slots, ensembles, Limits(constraints, slots), deadline)
    if hinted.stronger:
        settling.heed(main.name, hinted.stronger)
    settling.fill(wanted)
    outcome = Outcome(given, book, wanted, facts, settling.done, settling.guesses, guesses)
    if deadline.passed and not outcome.values and any(map(len, wanted.values())):
        raise deadline.refusal()
    model = _model(outcome, constraints, ensembles.values(), slots)
    notes = [*sketch.notes, *_passed_over(book, sketch, slots)]
    return Completed(
        model, outcome, main, sketch.colored, notes, "cut short" if is_hurried or deadline.passed else "finished"
    )


def _copies(book: Workbook, table: Table | None) -> set[str]:
    """The other tables with all the columns of the named one but a few, such as the raw sheet that it came from."""
    names = {column.name for column in table.columns} if table else set()
    return {
        other.name
        for other in book.tables.values()
        if table and other is not table and len(names & {c.name for c in other.columns}) > max(2, 0.7 * len(names))
    }


def _wanted(slots: Mapping[Name, Slot], sketch: Sketch, earlier: Mapping[Name, Lines]) -> dict[Slot, Lines]:
    """The places to fill. An earlier answer is always worked out again, since what it rested on may have changed."""
    for table, name in sketch.targets:
        table.column(name).require_unambiguous()
    wanted = {slots[name]: intersection(slots[name].gaps, places) for name, places in earlier.items() if name in slots}
    wanted |= {slot: slot.gaps for slot in slots.values() if sketch.may_explain(slot.table, slot.name)}
    if not wanted:
        raise BadInput("There is no table with rows and columns to fill.")
    return {slot: wanted[slot] for slot in slots.values() if slot in wanted}


def _main_table(book: Workbook, sketch: Sketch, wanted: Mapping[Slot, Lines]) -> Table:
    """The one that is named, or else the first with a gap to fill."""
    if sketch.table is not None:
        return sketch.table
    return next((slot.table for slot, places in wanted.items() if len(places)), next(iter(wanted)).table)


def _rules(
    book: Workbook, slots: Mapping[Name, Slot], sketch: Sketch, deadline: Deadline
) -> tuple[list[Constraint], Derivation]:
    def may_use(table: Table, name: str) -> bool:
        return (table.name, name) in slots and (sketch.may_read(table, name) or sketch.may_explain(table, name))

    learned = learn_constraints(book, sketch.left_out, may_use, may_use, deadline)
    constraints = [each for each in learned if each.kind != "real_dates"]  # which says nothing of a gap
    start = Derivation(
        {slot.vector: slot for slot in slots.values()}, list(ties_of(constraints, slots)), Known.of(slots.values())
    )
    usable = [slot for slot in slots.values() if slot.role != "empty" and may_use(slot.table, slot.name)]
    done = learn_formulas(book, start.updated(), usable, deadline)
    return constraints, replace(done, ties=[*done.ties, *paired_dependencies(done, usable)])


def _related(hints: Hints, table: Table, slots: Mapping[Name, Slot]) -> list[Name]:
    return [(table.name, name) for pair in hints.related for name in pair if (table.name, name) in slots]


def _related_pairs(sources: Sequence[Source], hints: Hints, table: Table) -> list[tuple[int, int]]:
    if not sources and (hints.related or hints.stronger):
        raise BadInput(f"Table {table.name!r} has no columns of scores, so the hints say nothing of it.")
    pairs = []
    for pair in hints.related:
        one, other = (own_number(sources, name) for name in pair)
        if one is None or other is None or sources[one].levels or sources[other].levels:
            raise BadInput(f"Hint related({', '.join(pair)}): both must be columns of scores that are not left out.")
        pairs.append((one, other))
    return pairs


def _passed_over(book: Workbook, sketch: Sketch, slots: Mapping[Name, Slot]) -> Iterable[str]:
    """The sketch tells of columns that can be read in two ways."""
    for table in (table for table in book.tables.values() if sketch.table in (None, table)):
        for column in table.columns:
            if (table.name, column.name) not in slots and not column.ambiguity and column.values.isna().any():
                yield f"{table.name}: {column.name} is not filled: it holds very long numbers, or times with a zone."


def _model(
    outcome: Outcome, constraints: Sequence[Constraint], ensembles: Iterable[Ensemble], slots: Mapping[Name, Slot]
) -> Completion:
    ties = outcome.facts.ties
    private = {name for name, slot in slots.items() if slot.role != "category"}
    # A list of allowed values would put ids or free text in the model.
    constraints = [c for c in constraints if c.kind != "allowed_values" or (c.table, c.columns[0]) not in private]
    firsts = {guess.slot: guess for guess in reversed(outcome.guesses)}
    return Completion(
        tuple(tie.rule for tie in ties if isinstance(tie, Formula)),
        tuple(
            Lookup(tie.target.band.table.name, tuple(v.name for v in (*tie.keys, tie.target)))
            for tie in ties
            if isinstance(tie, Dependency)
        ),
        tuple(each for each in constraints if each.kind != "functional_dependency"),
        tuple(ensembles),
        tuple((slot.table.name, slot.name) for slot in outcome.wanted),
        tuple((slot.table.name, slot.name) for slot in outcome.values),
        tuple((s.table.name, s.name, firsts[s].inputs, summary(firsts[s])) for s in outcome.wanted if s in firsts),
    )
