"""Learns one target: whether it is a number or a category, from which inputs, and by which model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.errors import BadInput, OutOfTime
from cellogic.cells.measures import amounts, labels
from cellogic.cells.table import Table
from cellogic.core.identifiers import is_named_as_id
from cellogic.core.workbook import Workbook
from cellogic.engines import Deadline
from cellogic.tasks.predict import leaks
from cellogic.tasks.predict.column_model import ColumnModel, Validation, shares_of
from cellogic.tasks.predict.features import MOST_CODES, MOST_INPUT_CODES, Features, feature_of
from cellogic.tasks.predict.few import Few
from cellogic.tasks.predict.gaps import Gaps
from cellogic.tasks.predict.hints import Hint, fit_few, hinted_columns
from cellogic.tasks.predict.learners import Blend, Validated, choose
from cellogic.tasks.predict.learners.base import Examples
from cellogic.tasks.predict.learners.smooth import linear
from cellogic.tasks.predict.stand_ins import StandIns
from cellogic.tasks.predict.target import Target

_FEW = 60  # labels, up to which a prior does better than tuning
_WIDEST_FEW = 80
_MOST_NUMBERED_CLASSES = 12
_UNCLEAR = "open to two readings, or out of date"
_CLASS_NAME = re.compile(r"(?i)(?<![a-z])(class|label|category|code|type|group|cluster|zip|id)$")


@dataclass(frozen=True, eq=False)
class Learned:
    model: ColumnModel
    points: Floats  # of every row
    truth: Floats  # NaN where it was not learned from
    cut_short: bool


@dataclass(frozen=True, eq=False)
class Inputs:
    """The columns that may be read."""

    table: Table  # with its targets blank in their gaps
    features: Features
    asked: frozenset[str]  # the ones that the user chose
    running: tuple[str, ...]  # those that count the rows, and may be ids or, like years, data

    @classmethod
    def of(cls, table: Table, chosen: Sequence[str], barred: Sequence[str], hinted: Sequence[str]) -> "Inputs":
        asked, parts, ignored, running = frozenset([*chosen, *hinted]), [], {}, []
        for column in (c for c in table.columns if c.name not in barred and (not chosen or c.name in chosen)):
            is_unclear = column.ambiguity and column.name not in asked
            found = _UNCLEAR if is_unclear else feature_of(column, column.name in asked, MOST_INPUT_CODES)
            if found == "an id" and column.kind == "text" and column.values.nunique() < len(table) / 3:
                found = feature_of(column, True, MOST_INPUT_CODES)  # it names a shop or a product, and not the row
            if found == "an id" and not is_named_as_id(column.name):
                running.append(column.name)
                found = feature_of(column, asked_for=True)
            if isinstance(found, str):
                ignored[column.name] = found
            else:
                parts.append(found)
        return cls(table, Features(tuple(parts), ignored), asked, tuple(running))


def why_not_a_target(gaps: Gaps) -> str | None:
    """For text that no choice among the known values could get right."""
    if gaps.column.kind not in ("text", "mixed") or _holds_amounts(gaps):
        return None
    distinct, count = labels(gaps.column)[gaps.known].nunique(), gaps.known.sum()
    if distinct > MOST_CODES or (count >= 8 and distinct > 0.8 * count):
        return f"its {count:,} values are of {distinct:,} kinds, so it is no category"
    return None


def learn(
    book: Workbook, inputs: Inputs, gaps: Gaps, hints: Sequence[Hint], kind: str | None, deadline: Deadline
) -> Learned:
    gaps.column.require_unambiguous()
    target, *rivals = _readings(gaps, bool(hints), kind)
    truth = np.where(gaps.known, target.truth(gaps.column), np.nan)
    known = ~np.isnan(truth)
    features, points = _usable(book, inputs, target, truth, gaps.empty)
    for column in (column for column in hinted_columns(hints) if column not in features.columns):
        why = features.ignored.get(column, "not among the inputs")
        raise BadInput(f"A hint names column {column!r}, which is {why}. Remove the hint, or make the column an input.")

    stand_ins = StandIns.learn(points, features.categorical, known)
    given, points = points, stand_ins.filled(points)
    seen, categorical = points[known], features.categorical
    validated = choose(seen, categorical, truth[known], target.classes, deadline) if known.any() else None
    for rival in rivals:
        assert validated is not None
        codes = np.where(known, rival.truth(gaps.column), np.nan)
        other = choose(seen, categorical, codes[known], rival.classes, deadline)
        tested = ~np.isnan(validated.held_out)
        if other.error < 0.8 * np.mean(validated.held_out[tested].round() != truth[known][tested]):
            target, truth, validated = rival, codes, other
    predictor, validation = _best(validated, target, features, points, truth, hints, deadline)
    if isinstance(predictor, Few) and not target.decimals and known.any() and np.nanstd(truth) < 3:
        target = replace(target, decimals=1)  # rounding so rough a guess would cost more than it tidies
    ranges = np.nan_to_num([np.fmin.reduce(seen, initial=1e300), np.fmax.reduce(seen, initial=-1e300)])
    shares = shares_of(predictor, features.sources, points if isinstance(predictor, Few) else seen)
    model = ColumnModel(target, features, stand_ins, predictor, validation, ranges, shares)
    return Learned(model, given, truth, deadline.passed)


def _usable(book: Workbook, inputs: Inputs, target: Target, truth: Floats, empty: Mask) -> tuple[Features, Floats]:
    """The features that are left once the target, its leaks and the ids are taken out, and every row's point."""
    table, name, offered = inputs.table, target.column, inputs.features
    by_formula = leaks.by_formulas(book, book.table(table.name), name)
    features = offered.without({c: why for c, why in by_formula.items() if c in (*offered.columns, *offered.ignored)})
    features = Features(features.without({name: ""}).parts, {c: w for c, w in features.ignored.items() if c != name})
    points = features.points({column.name: column for column in table.columns})
    dropped = leaks.by_values(table, target, features, points, truth, empty, inputs.asked)
    for column in (column for column in inputs.running if column in features.columns):
        kept = np.array([source not in dropped for source in features.sources])
        if target.classes or not _is_a_trend(points, features, kept, features.sources.index(column), truth):
            dropped[column] = "an id"
    if dropped:
        points = points[:, [source not in dropped for source in features.sources]]
    return features.without(dropped), points


def _is_a_trend(points: Floats, features: Features, kept: Mask, feature: int, truth: Floats) -> bool:
    """Whether a running number explains what the other inputs do not."""
    known = np.flatnonzero(~np.isnan(truth))
    known, without = known[:: len(known) // 2000 + 1], kept & (np.arange(len(kept)) != feature)
    if len(known) < 4 or not without.any():
        return True
    tried = [
        Examples(points[known][:, m], features.categorical[m], truth[known], 0, len(known)) for m in (kept, without)
    ]
    own, others = (examples.loss(linear(examples).held_out) for examples in tried)
    return own < 0.9 * others


def _best(
    validated: Validated | None,
    target: Target,
    features: Features,
    points: Floats,
    truth: Floats,
    hints: Sequence[Hint],
    deadline: Deadline,
) -> tuple[Blend | Few, Validation]:
    """The tuned blend or, for a number with few labels or with hints, the Bayesian model unless it is clearly worse."""
    labelled = truth[~np.isnan(truth)]
    rows, trivial = len(labelled), validated.trivial_error if validated else 0.0
    if validated:
        tested = int((~np.isnan(validated.held_out.reshape(rows, -1)[:, 0])).sum()) if rows >= 3 else 0
        tuned = validated.predictor, Validation(validated.name, rows, tested, validated.error, trivial)
        is_exact = rows >= 4 and validated.error <= 1e-3 * trivial
        is_few = 2 <= rows <= _FEW and 0 < points.shape[1] <= _WIDEST_FEW and not is_exact and not deadline.passed
        if target.classes or not (hints or is_few):
            return tuned
    try:
        few = fit_few(points, features.categorical, features.sources, truth, hints, deadline)
    except OutOfTime:
        if validated is None:
            raise
        return tuned
    error = float(np.sqrt(np.mean(np.square(few.held_out - labelled)))) if rows >= 3 else 0.0
    if validated and rows >= 4 and validated.error < error * np.interp(rows, [6, 15, 30, 100], [0.05, 0.5, 0.85, 1]):
        return tuned
    method = "Bayesian regression" + (" with the hints" if hints else "")
    return Few(few), Validation(method, rows, rows if rows >= 3 else 0, error, trivial)


def _holds_amounts(gaps: Gaps) -> bool:
    return bool(np.isfinite(amounts(gaps.column)[1][gaps.known]).sum() >= 0.6 * gaps.known.sum())


def _readings(gaps: Gaps, has_hints: bool, kind: str | None) -> list[Target]:
    """What the target may be. A few whole numbers may be amounts or the names of classes, and then both are tried."""
    column, known = gaps.column, gaps.known
    if not known.any() and not has_hints:
        raise BadInput(f"Column {column.name!r} has no value to learn from. Type a few, or bounds such as 20..25.")
    if kind == "category" or not _holds_amounts(gaps):
        if has_hints or kind == "number":
            raise BadInput(f"Column {column.name!r} holds categories, so it takes no hints and gives no number.")
        return [Target.category(column, known)]
    amount = Target.amount(column, known)
    if kind or has_hints or amount.decimals or column.kind not in ("integer", "number"):
        return [amount]
    distinct, count = np.unique(column.numbers[known]), known.sum()
    is_named = _CLASS_NAME.search(column.name) and len(distinct) <= min(MOST_CODES, 0.6 * count)
    if is_named or distinct.tolist() == [0, 1] or (len(distinct) == 2 and count >= 20):
        return [Target.category(column, known)]
    may_be_classes = 2 < len(distinct) <= min(_MOST_NUMBERED_CLASSES, count / 8)
    return [amount, Target.category(column, known)] if may_be_classes else [amount]
