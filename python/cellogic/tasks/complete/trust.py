"""Which derived cells may be wrong all the same, and why. What follows from such a cell is in doubt too."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Mask
from cellogic.cells.grid import Lines
from cellogic.cells.lines import difference, union
from cellogic.tasks.complete.logic.deriving import Derivation, Step
from cellogic.tasks.complete.logic.ties import Dependency, Formula, Tie
from cellogic.tasks.complete.settling import Guess
from cellogic.tasks.complete.slots import keys_of
from cellogic.tasks.formulas.bands import Vector

_ENOUGH = 24  # records, to bear out a rule that could have been bent to fit them
_FEWEST = 3  # records, to bear out plain arithmetic
_RARE = 0.005  # of the records: a rule that breaks more often may well do so at a gap


def unsure_steps(facts: Derivation, done: Derivation, guesses: Sequence[Guess]) -> Iterator[tuple[Step, Lines, str]]:
    """Some of a step's places, and the reason to doubt them. No place comes twice."""
    shaky = {vector: vector.band.records[:0] for vector in done.slots}
    for guess in guesses:
        shaky[guess.slot.vector] = union(shaky[guess.slot.vector], guess.places[guess.is_unsure])
    tests = {(t.target, t.english): t.tested(facts.known, t.target.band.records) for t in facts.ties}
    for (vector, _), (_, breaks) in tests.items():
        shaky[vector] = union(shaky[vector], breaks)
    for number, step in enumerate(done.steps):
        is_left = np.ones(len(step.places), bool)
        holds, breaks = tests[step.tie.target, step.tie.english]
        rests_on = "on a cell that is in doubt" if number < len(facts.steps) else "on a prediction that is unsure"
        reasons = [*_weaknesses(step, facts, holds, breaks), (_rests_on(step, done, shaky), rests_on)]
        for is_weak, reason in reasons:
            if len(places := step.places[is_left & is_weak]):
                yield step, places, reason
                is_left = is_left & ~np.asarray(is_weak)
        shaky[step.vector] = union(shaky[step.vector], step.places[~is_left])


def _weaknesses(step: Step, facts: Derivation, holds: Lines, breaks: Lines) -> Iterator[tuple[Mask | bool, str]]:
    tie, records = step.tie, step.vector.band.records
    yield len(breaks) > _RARE * len(holds), "which some rows break"
    if isinstance(tie, Dependency):
        groups, _ = tie.groups(facts.known, np.concatenate([step.places, _given(tie, holds)]))
        sizes = np.bincount(groups[len(step.places) :] + 1, minlength=groups.max() + 2)
        repeats = int((sizes - 1).clip(0).sum())
        yield repeats < _ENOUGH, "which only a few rows bear out"
        # Once a rule has been seen to hold this often, one record of a kind is enough.
        yield (sizes[groups[: len(step.places)] + 1] < 2) & (repeats < 4 * _ENOUGH), "which only one row shows"
    elif isinstance(tie, Formula):
        yield _is_thin(tie, facts, holds), "which only a few rows bear out"
        if not step.way:
            yield tie.leaves_room(facts.known, step.places), "but its last digit may be one off"
        if not tie.is_plain:
            yield np.isin(step.places, records[[0, -1]]), "but the first and the last row often differ"
        yield _is_odd(step, facts), "but its row has words where the others have numbers"


def _given(tie: Tie, places: Lines) -> Lines:
    return places[~tie.target.at(places).blank]


def _is_thin(formula: Formula, facts: Derivation, holds: Lines) -> bool:
    """Records with the target's commonest value count for little, since a wrong formula may give that too."""
    own = {formula.target, *formula.reads}
    following = [step.places for step in facts.steps if step.tie.english == formula.english and step.vector in own]
    holds = difference(holds, np.concatenate([holds[:0], *following]))  # those that it filled bear nothing out
    counts = pd.Series(keys_of(facts.known.at(formula.target, holds))).value_counts()
    telling = len(holds) - max(0, counts.iloc[0] - _ENOUGH // 2) if len(counts) else 0
    return bool(telling < (_FEWEST if formula.is_plain else _ENOUGH))


def _is_odd(step: Step, facts: Derivation) -> Mask:
    """A heading or a remark within the table is no record."""
    own = [s for vector, s in facts.slots.items() if vector.band is step.vector.band and s.role == "number"]
    words = sum((s.vector.at(step.places).is_text for s in own if s.column.kind == "mixed"), np.zeros(len(step.places)))
    return np.asarray(words >= max(2, len(own) / 4))


def _rests_on(step: Step, done: Derivation, shaky: dict[Vector, Lines]) -> Mask:
    """A formula that is run backward may go through others, so then all the columns that are tied to it count."""
    read = done.tied_to({step.vector}) if step.way else step.tie.reads
    found = np.zeros(len(step.places), bool)
    for vector in (vector for vector in read if len(shaky[vector])):
        if vector.band is not step.vector.band:
            found |= bool(step.tie.reads_afar)
        else:
            near = (-1, 0, 1) if step.tie.reads_afar else (0,)
            found |= np.isin(step.places, shaky[vector][:, None] + near)
    return found
