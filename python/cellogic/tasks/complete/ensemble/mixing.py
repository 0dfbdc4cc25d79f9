"""Calibrates the members' answers on the rows that they held out, and mixes them by the trust that they earn there."""

from collections.abc import Sequence

import numpy as np

from cellogic.tasks.complete.ensemble.members import Answers
from cellogic.tasks.formulas.cells import Floats
from cellogic.tasks.predict.learners.base import sharpness, softmax

COVERAGE = 0.8

_EVEN_TRUST = 6.0  # the weight, in rows, of the belief that the members are equally good
_SHARPNESS = np.geomspace(0.25, 60, 20)
_NORMAL_REACH = 1.2816  # deviations, to cover 80%


def mixed(answers: Sequence[Answers], truth: Floats) -> Answers:
    """The mixture that misses least, with no share below zero."""
    misses = np.array([(each.held_out - truth).ravel() for each in answers])
    if truth.shape[1] == 1 and len(truth):  # so that a few wild rows do not decide
        sizes = np.abs(misses).mean(axis=0)
        misses = misses / np.sqrt(sizes + np.median(sizes) + 1e-9)
    overlap = misses @ misses.T
    overlap += (_EVEN_TRUST * np.diag(overlap).min() / max(len(truth), 1) + 1e-9) * np.eye(len(answers))
    trusted = np.arange(len(answers))
    while ((shares := np.linalg.solve(overlap[np.ix_(trusted, trusted)], np.ones(len(trusted)))) < 0).any():
        trusted = np.delete(trusted, shares.argmin())
    trust = np.zeros(len(answers))
    trust[trusted] = shares / shares.sum()
    held_out, asked = (np.tensordot(trust, np.array(side), 1) for side in zip(*answers, strict=True))
    return Answers(held_out, asked)


def as_chances(scores: Answers, truth: Floats) -> Answers:
    factor = sharpness(scores.held_out, truth, _SHARPNESS)
    return Answers(softmax(factor * scores.held_out), softmax(factor * scores.asked))


def recalibrated(chances: Answers, truth: Floats) -> Answers:
    return as_chances(Answers(np.log(chances.held_out + 1e-3), np.log(chances.asked + 1e-3)), truth)


def reach(misses: Floats) -> float:
    """How far from a prediction COVERAGE of the values lie. With too few misses to rank, the column's own spread."""
    sizes = np.sort(np.abs(misses))
    rank = int(np.ceil((len(sizes) + 1) * COVERAGE)) - 1
    return float(sizes[rank]) if rank < len(sizes) else float(sizes.max(initial=_NORMAL_REACH))
