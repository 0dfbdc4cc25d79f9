"""The rule for one column, and that column as the rule fills it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cellogic.cells.arrays import Mask
from cellogic.cells.grid import Lines
from cellogic.engines import Deadline, Term
from cellogic.tasks.transform.programs import Program, Setting, blank_rows, run
from cellogic.tasks.transform.sketch import Target
from cellogic.tasks.transform.texts import (
    TEXT,
    AnswerKind,
    Texts,
    column_texts,
    is_typed,
    mask,
    text_series,
    typed_answers,
    typed_series,
    without,
)


@dataclass(frozen=True)
class Rule:
    target: str
    program: Program
    rivals: Sequence[Program]  # nearly as good, and so a source of doubts
    kind: AnswerKind
    fills_blanks: bool  # or else a row whose inputs are blank stays blank

    @property
    def is_constant(self) -> bool:
        return isinstance(self.program.term, Term) and self.program.term.name == "constant"


@dataclass(frozen=True, eq=False)
class Filled:
    rule: Rule
    target: Target
    inputs: Mapping[str, Texts]  # also those of the rivals that can run here
    setting: Setting
    answers: Texts  # for every row, the examples too; missing where there is none
    skipped: Mask  # the rows whose inputs are blank

    @classmethod
    def by(cls, rule: Rule, target: Target, inputs: Mapping[str, Texts], setting: Setting, limit: Deadline) -> "Filled":
        read = [inputs[name] for name in rule.program.inputs]
        skipped = blank_rows(read) & (not rule.fills_blanks)
        return cls(rule, target, inputs, setting, without(run(rule.program, read, setting, limit), skipped), skipped)

    @cached_property
    def typed(self) -> NDArray[np.object_]:
        return typed_answers(self.answers, self.rule.kind)

    @cached_property
    def given(self) -> Texts:
        """The user's own cells, and "" in the others."""
        return (
            column_texts(self.target.column)
            if self.target.column
            else pa.repeat(pa.scalar("", TEXT), len(self.answers))
        )

    @cached_property
    def unfit(self) -> Mask:
        """The rows to fill that have an input and no answer."""
        failed = mask(self.answers.is_null())
        if self.rule.kind == "date":
            failed = failed | (pd.isna(self.typed) & mask(pc.not_equal(self.answers, "")))
        return failed & self.target.open & ~self.skipped

    @cached_property
    def answered(self) -> Lines:
        """The positions that get a value."""
        return np.flatnonzero(mask(pc.not_equal(self.answers, "")) & self.target.open & ~self.unfit)

    @cached_property
    def cells(self) -> "pd.Series[Any]":
        """The whole column: the user's own cells as they are, and the answers."""
        target, examples = self.target, self.target.examples
        if self.rule.kind == "text" and not len(examples):
            return text_series(without(self.answers, ~target.open))
        own = target.column.raw.take(examples).tolist() if target.column else []
        if self.rule.kind == "text" and all(isinstance(cell, str) for cell in own):
            is_own = np.zeros(len(target.open), dtype=bool)
            is_own[examples] = True
            return text_series(pc.if_else(pa.array(is_own), self.given, without(self.answers, ~target.open)))
        values = np.where(target.open, self.typed, np.array(None))
        values[examples] = np.array(own, dtype=object)
        return typed_series(values)

    @property
    def values(self) -> "pd.Series[Any]":
        """`cells` for a frame, where the numbers and dates that a text file spells are typed as the answers are."""
        column, examples = self.target.column, self.target.examples
        if self.rule.kind == "text" or column is None or column.ambiguity or is_typed(column):
            return self.cells
        values = np.where(self.target.open, self.typed, np.array(None))
        values[examples] = self.as_read(examples)
        return typed_series(values)

    def as_read(self, positions: Lines) -> NDArray[np.object_]:
        """The user's cells as their column reads them or, where it reads nothing, as they are."""
        assert self.target.column is not None
        raw, read = (cells.take(positions) for cells in (self.target.column.raw, self.target.column.values))
        return np.where(read.isna(), raw.to_numpy(object), read.to_numpy(object))

    @property
    def news(self) -> "pd.Series[Any]":
        """What goes into the open cells, by position. An empty answer is a blank."""
        positions = np.flatnonzero(self.target.open)
        if self.rule.kind == "text":
            answers = self.answers.take(positions)
            return text_series(without(answers, mask(pc.equal(answers, "")))).set_axis(pd.Index(positions))
        return typed_series(self.typed[positions]).set_axis(pd.Index(positions))
