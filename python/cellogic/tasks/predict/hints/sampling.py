"""Sequential Monte Carlo: turns draws given the labels into draws given the hints as well."""

from collections.abc import Callable

import numpy as np

from cellogic.engines import Deadline
from cellogic.tasks.cluster.features import Floats
from cellogic.tasks.predict.hints.priors import Draws, resampled

_STAGES = 30
_MOVES = 3


def tempered(
    draws: Draws, scores_of: Callable[[Floats, Floats], Floats], rng: np.random.Generator, deadline: Deadline
) -> tuple[Floats, Floats]:
    """The models and their noises. `scores_of` gives the hints' log likelihood, which is raised by stages to full force."""
    models = draws.centers + draws.deviations(rng)
    scores, force, stride = scores_of(models, draws.noises), 0.0, 0.7
    for stage in range(_STAGES, 0, -1):
        if deadline.passed:
            raise deadline.refusal()
        step = max(_bearable(scores, 1 - force), (1 - force) / stage**2)
        force += step
        chosen = resampled(step * scores, len(scores), rng)
        draws, models, scores = draws.at(chosen), models[chosen], scores[chosen]
        for _ in range(_MOVES):
            # This move leaves each draw's own Gaussian as it is, so the hints alone decide whether it is taken.
            moved = draws.centers + np.sqrt(1 - stride**2) * (models - draws.centers) + stride * draws.deviations(rng)
            gained = scores_of(moved, draws.noises)
            taken = -rng.standard_exponential(len(scores)) < force * (gained - scores)
            models[taken], scores[taken] = moved[taken], gained[taken]
            stride = min(1.0, stride * float(np.exp(taken.mean() - 0.4)))
        if force > 1 - 1e-9:
            break
    return models, draws.noises


def _bearable(scores: Floats, step: float) -> float:
    """A step, up to the given one, after which half the draws still count."""
    for _ in range(40):
        shares = np.exp(step * (scores - scores.max()))
        if shares.sum() ** 2 >= (shares @ shares) * len(scores) / 2:
            break
        step *= 0.7
    return step
