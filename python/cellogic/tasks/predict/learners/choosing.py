"""Fits the candidates that suit the table's size, and blends them by how they did on rows that they did not see."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.core.threads import one_thread
from cellogic.engines import Deadline
from cellogic.tasks.predict.learners import smooth
from cellogic.tasks.predict.learners.base import FOLDS, MOST_DENSE_ROWS, Candidate, Examples, sharpness, softmax
from cellogic.tasks.predict.learners.blend import Blend
from cellogic.tasks.predict.learners.boosting import boosting
from cellogic.tasks.predict.learners.forest import forest
from cellogic.tasks.predict.learners.intervals import Margins
from cellogic.tasks.predict.learners.lookup import lookup

_ALL_TESTED = 4000  # up to this many rows, each is held out in turn
_LEAST_FOR_CURVES = 15
_LEAST_FOR_FOREST = 30
_LEAST_FOR_BOOSTING = 100
_MOST_CLASSES_FOR_TREES = 40
_WIDEST_KERNEL = 1000
_EXACT = 1e-9  # of the trivial loss: nothing is left to find
_PICKS = 10


@dataclass(frozen=True, eq=False)
class Validated:
    """An error is the root of the mean squared miss for a number, and the share of wrong answers for classes."""

    predictor: Blend
    name: str
    error: float
    trivial_error: float
    held_out: Floats  # by given row: its number or its chances, made without it; NaN for a row that was not tested
    tried: dict[str, float]  # each candidate's own error
    cut_short: bool = False


def choose(points: Floats, categorical: Mask, truth: Floats, classes: int, deadline: Deadline) -> Validated:
    """`truth` has no gap. It holds numbers if `classes` is 0, and else codes from 0."""
    rows = len(truth)
    order = np.random.default_rng(0).permutation(rows)
    tested = rows if rows <= _ALL_TESTED else min(max(rows // 5, 1500), MOST_DENSE_ROWS)
    examples = Examples(points[order], np.asarray(categorical, bool), np.asarray(truth, float)[order], classes, tested)
    with one_thread():
        found, cut_short = list[Candidate](), False
        for candidate in _candidates(examples, found, deadline):
            found.append(candidate)
            if cut_short := deadline.passed and len(found) > 1:
                break
        wanted = examples.wanted[:tested]
        weights, mixed = _mixed(np.stack([candidate.held_out for candidate in found]), wanted)
        members = tuple((float(weight), each.member) for weight, each in zip(weights, found, strict=True) if weight)
        if classes:
            floor = 0.3 / (classes * (tested + 2))
            power = sharpness(scores := np.log(mixed.clip(0) + floor), wanted, _powers(tested))
            predictor, mixed = Blend(members, classes, floor, power), softmax(power * scores)
        else:
            margins = Margins.learn(examples.points[:tested], examples.categorical, wanted[:, 0], mixed[:, 0])
            predictor = Blend(members, 0, margins=margins)
    held_out = np.full((rows, classes or 1), np.nan)
    held_out[order[:tested]] = mixed
    tried = {candidate.name: _error(examples, candidate.held_out) for candidate in found}
    if classes:  # leaving a row out would break a tie against it
        tried[found[0].name] = float(1 - wanted[:, examples.wanted.sum(axis=0).argmax()].mean())
    name, trivial = _name(found, weights), tried[found[0].name]
    return Validated(
        predictor, name, _error(examples, mixed), trivial, held_out if classes else held_out[:, 0], tried, cut_short
    )


def _candidates(examples: Examples, found: Sequence[Candidate], deadline: Deadline) -> Iterator[Candidate]:
    """The cheapest first. Which are tried depends on the data alone, so the answer does not depend on the machine."""

    def best() -> float:
        return min(examples.loss(candidate.held_out) for candidate in found)

    yield smooth.constant(examples)
    if len(examples) < 3 or np.ptp(examples.truth) == 0:
        return
    exact = _EXACT * best()
    straight = smooth.linear(examples)
    assert isinstance(straight.member, smooth.Smooth)
    if not straight.member.design.width:
        return
    yield straight
    if best() > exact and (product := smooth.multiplicative(examples)):
        yield product
    if by_category := lookup(examples):
        yield by_category
    if best() <= exact or len(examples) < _LEAST_FOR_CURVES:
        return
    if straight.member.design.width <= _WIDEST_KERNEL:
        yield smooth.kernel(examples, straight.member)
    if examples.classes > _MOST_CLASSES_FOR_TREES:
        return
    if _LEAST_FOR_FOREST <= len(examples) <= _ALL_TESTED:
        yield forest(examples)
    if len(examples) >= _LEAST_FOR_BOOSTING:
        yield boosting(examples, deadline, best())


def _mixed(held_out: Floats, wanted: Floats) -> tuple[Floats, Floats]:
    """The weights, and each row's blend under weights that were chosen without it."""
    misses = held_out - wanted
    misses /= np.abs(misses[0]).max() or 1
    folds = [slice(fold, None, FOLDS) for fold in range(FOLDS)]
    products = [np.einsum("arc,brc->ab", misses[:, fold], misses[:, fold]) for fold in folds]
    mixed = np.empty_like(wanted)
    for number, fold in enumerate(folds):
        others = np.sum(products[:number] + products[number + 1 :], axis=0)
        mixed[fold] = np.tensordot(_weights(others), held_out[:, fold], 1)
    return _weights(np.sum(products, axis=0)), mixed


def _weights(products: Floats) -> Floats:
    """Caruana's ensemble selection: add, again and again, the candidate that lowers the blend's squared error most."""
    counts = np.zeros(len(products))
    for _ in range(_PICKS):
        counts[(2 * products @ counts + np.diag(products)).argmin()] += 1
    weights = counts / _PICKS
    alone = int(np.diag(products).argmin())
    return np.eye(len(products))[alone] if products[alone, alone] <= 1.005 * weights @ products @ weights else weights


def _powers(rows: int) -> Floats:
    """A few rows that all came out right are little reason to be surer."""
    return np.geomspace(0.4, 1.25 if rows < 30 else 2.5, 17)


def _error(examples: Examples, held_out: Floats) -> float:
    if examples.classes:
        return float((held_out.argmax(axis=1) != examples.truth[: len(held_out)]).mean())
    return float(np.sqrt(examples.loss(held_out)))


def _name(found: Sequence[Candidate], weights: Floats) -> str:
    ranked = [number for number in np.argsort(-weights, kind="stable") if weights[number]]
    if len(ranked) == 1:
        return str(found[ranked[0]].name)
    *first, last = (f"{found[number].name} ({weights[number]:.0%})" for number in ranked)
    return f"a blend of {', '.join(first)} and {last}"
