"""Calibrates the members' answers on the rows that they held out, and mixes them by the trust that they earn there."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.tasks.complete.ensemble.members import Fitted
from cellogic.tasks.predict.learners import Blend
from cellogic.tasks.predict.learners.base import sharpness, softmax
from cellogic.tasks.predict.learners.design import Design
from cellogic.tasks.predict.learners.smooth import Smooth

COVERAGE = 0.8

_EVEN_TRUST = 6.0  # the weight, in rows, of the belief that the members are equally good
_SHARPNESS = np.geomspace(0.25, 60, 20)
_FLOOR = 1e-3  # of a chance
_NORMAL_REACH = 1.2816  # deviations, to cover 80%


def mixed_numbers(answers: Sequence[Fitted], truth: Floats) -> tuple[Blend, Floats]:
    """The mixture that misses least, with no share below zero, and its held-out answers."""
    misses = np.array([(each.held_out - truth).ravel() for each in answers])
    if truth.shape[1] == 1 and len(truth):  # so that a few wild rows do not decide
        sizes = np.abs(misses).mean(axis=0)
        misses = misses / np.sqrt(sizes + np.median(sizes) + 1e-9)
    overlap = misses @ misses.T
    overlap += (_EVEN_TRUST * np.diag(overlap).min() / max(len(truth), 1) + 1e-9) * np.eye(len(answers))
    trusted = np.arange(len(answers))
    while ((shares := np.linalg.solve(overlap[np.ix_(trusted, trusted)], np.ones(len(trusted)))) < 0).any():
        trusted = np.delete(trusted, shares.argmin())
    pairs = [
        (share, answers[at])
        for share, at in zip((shares / shares.sum()).tolist(), trusted.tolist(), strict=True)
        if share
    ]
    held_out = np.sum([share * each.held_out for share, each in pairs], axis=0)
    return Blend(tuple((share, each.member) for share, each in pairs), 0), held_out


def mixed_chances(scores: Sequence[Fitted], truth: Floats) -> tuple[Blend, Floats]:
    """Each member's scores become chances, and are mixed with the categories' shares and calibrated again."""
    classes = truth.shape[1]
    shares = (truth.sum(axis=0) + 0.5) / (truth.sum() + 0.5 * classes)
    trivial = Smooth(Design.plain(np.arange(0)), np.zeros((0, 0)), np.zeros((0, classes)), shares)
    answers = [Fitted(trivial, np.tile(shares, (len(truth), 1)))]
    for member, held_out in scores:
        factor = sharpness(held_out, truth, _SHARPNESS)
        answers.append(Fitted(member.as_chances(factor), softmax(factor * held_out)))
    blend, held_out = mixed_numbers(answers, truth)
    power = sharpness(np.log(held_out + _FLOOR), truth, _SHARPNESS) if scores else 1.0
    return replace(blend, classes=classes, floor=_FLOOR, power=power), held_out


def reach(misses: Floats) -> float:
    """How far from a prediction COVERAGE of the values lie. With too few misses to rank, the column's own spread."""
    sizes = np.sort(np.abs(misses))
    rank = int(np.ceil((len(sizes) + 1) * COVERAGE)) - 1
    return float(sizes[rank]) if rank < len(sizes) else float(sizes.max(initial=_NORMAL_REACH))
