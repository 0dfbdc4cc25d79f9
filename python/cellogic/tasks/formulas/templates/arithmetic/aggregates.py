"""SUM, AVERAGE, MIN and the like, over vectors that stand side by side, at even steps, or apart."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.grid import Lines
from cellogic.engines import Term
from cellogic.tasks.formulas.expressions import Expression, cell, evaluate
from cellogic.tasks.formulas.operators.arithmetic import middle
from cellogic.tasks.formulas.search import Proposal
from cellogic.tasks.formulas.templates.arithmetic.constants import Outline, completed
from cellogic.tasks.formulas.templates.arithmetic.samples import Sample, probes
from cellogic.tasks.formulas.templates.arithmetic.writing import plus, times

_LONGEST_STEP = 6
_WIDEST_PRODUCT = 24
_WIDEST_MEDIAN = 12
_LONGEST_WINDOW = 30


class Total(NamedTuple):
    """An aggregate that adds up a figure of each cell, so that a range's hash is a difference of two running ones."""

    name: str
    figure: Callable[[Sample], Floats]
    of_target: Callable[[Floats], Floats] = lambda values: values


def _logarithm(numbers: Floats) -> Floats:
    return np.where(numbers == 0, 0.0, np.log(np.abs(numbers)))


TOTALS = (
    Total("sum", lambda sample: np.nan_to_num(sample.numbers)),
    Total("count", lambda sample: 1.0 * ~np.isnan(sample.numbers)),
    Total("count_filled", lambda sample: np.where(sample.blank, 0.0, 1.0)),
    Total("product", lambda sample: np.nan_to_num(_logarithm(sample.numbers)), _logarithm),
)


def aggregates(sample: Sample) -> Iterator[Proposal]:
    for finder in (_totals, _averages, _extremes, _sum_products, _medians, _remainders, _moving):
        yield from (Proposal(sample.vectors[target], expression) for target, expression in finder(sample))


_Found = Iterator[tuple[int, Expression]]


def _runs(count: int, longest_step: int) -> tuple[Lines, Lines, Lines]:
    """The first, the last and the step of each run of vectors: of two or more if adjacent, else of three or more."""
    first, last = np.triu_indices(count, 1)
    steps = np.arange(1, longest_step + 1)[:, None]
    step, at = np.nonzero(((last - first) % steps == 0) & ((steps == 1) | (last - first > steps)))
    return first[at], last[at], step + 1


def _run_sums(figures: Floats, first: Lines, last: Lines, step: Lines) -> Floats:
    """Sums along the first axis, for each run."""
    longest = int(step.max(initial=1))
    running = np.zeros((longest + 1, *figures.shape))
    for size in range(1, longest + 1):
        for start in range(size):
            running[size, start::size] = np.cumsum(figures[start::size], axis=0)
    sums: Floats = running[step, last] - running[step, first] + figures[first]
    return sums


def _equal(hashes: Floats, wanted: Floats, noise: float) -> Iterator[tuple[int, Lines]]:
    """For each wanted hash that occurs, its number and where it does."""
    order = np.argsort(hashes)
    low, high = (np.searchsorted(hashes[order], wanted + sign * noise) for sign in (-1, 1))
    yield from ((int(at), order[low[at] : high[at]]) for at in np.flatnonzero(high > low))


def _best_run(sample: Sample, target: int, first: Lines, last: Lines, step: Lines) -> list[int]:
    """The narrowest run that can be read."""
    for at in np.lexsort((np.abs(last - target), first > target, (last - first) // step, step > 1)):
        run = list(range(first[at], last[at] + 1, step[at]))
        if target not in run and sample.readable[run].all():
            return run
    return []


def _over(sample: Sample, name: str, run: list[int]) -> Term:
    if name == "count_filled":
        is_range = run[-1] - run[0] + 1 == len(run)
        return Term(name, *([sample.across(run[0], run[-1])] if is_range else [cell(sample.vectors[n]) for n in run]))
    return Term(name, *sample.figures(run))


def _is_worth_a_call(sample: Sample, name: str, run: list[int]) -> bool:
    """A sum of one vector is a copy, and a short product is written with stars."""
    figures = int(np.count_nonzero(~np.isnan(sample.numbers[run]).all(axis=1)))
    return figures >= {"sum": 2, "product": 4}.get(name, 0)


def _totals(sample: Sample) -> _Found:
    first, last, step = _runs(len(sample.vectors), _LONGEST_STEP)
    probe = probes(len(sample.places))[:, 0]
    for total in TOTALS:
        figures = total.figure(sample) @ probe
        wanted = total.of_target(sample.numbers[sample.targets]) @ probe
        noise = 1e-13 * np.abs(figures).sum() + 1e-10
        for at, found in _equal(_run_sums(figures, first, last, step), wanted, noise):
            target = int(sample.targets[at])
            run = _best_run(sample, target, first[found], last[found], step[found])
            if run and _is_worth_a_call(sample, total.name, run):
                # A person draws a sum up to the total, over vectors that hold only zeros so far.
                between = list(range(run[-1] + 1, target))
                if total.name == "sum" and run[1] == run[0] + 1 and sample.readable[between].all():
                    run += between if (sample.operands[between] == 0).all() else []
                yield target, _over(sample, total.name, run)
                if total.name == "sum" and len(run) == 2:
                    yield target, plus(cell(sample.vectors[number]) for number in run)


def _runs_of_numbers(sample: Sample, longest_step: int) -> tuple[Lines, Lines, Lines]:
    first, last, step = _runs(len(sample.vectors), longest_step)
    has_number = np.count_nonzero(~np.isnan(sample.numbers), axis=1) > 0
    keep = has_number[first] & has_number[last]
    return first[keep], last[keep], step[keep]


def _averages(sample: Sample) -> _Found:
    """Looked up by one row, to the precision shown, and then tried on more."""
    first, last, step = _runs_of_numbers(sample, _LONGEST_STEP)
    is_number, stored = ~np.isnan(sample.numbers), sample.numbers[sample.targets]
    rows = np.argsort(-is_number.sum(axis=0), kind="stable")[:5]
    sums, counts = (_run_sums(f[:, rows], first, last, step) for f in (np.nan_to_num(sample.numbers), 1.0 * is_number))
    means = sums / counts
    order = np.argsort(means[:, 0])
    spreads = np.ptp(stored, axis=1)
    noise = np.where(spreads > 3 * sample.units[sample.targets], sample.units[sample.targets], 0) + 1e-9 * spreads
    low, high = (np.searchsorted(means[order, 0], stored[:, rows[0]] + sign * noise) for sign in (-1, 1))
    for at in np.flatnonzero(high > low):
        target, found = int(sample.targets[at]), order[low[at] : high[at]]
        gaps = np.abs(means[found] - stored[at, rows]).max(axis=1)
        is_clear = (gaps <= noise[at]) & ((target < first[found]) | (target > last[found]))
        found = found[is_clear][np.argsort(gaps[is_clear].round(9), kind="stable")]
        for number in found[:3]:
            run = list(range(first[number], last[number] + 1, step[number]))
            if np.nanmax(np.abs(_mean(sample.numbers[run]) - stored[at])) <= noise[at]:
                yield from ((target, e) for e in completed(sample, target, Outline(_over(sample, "average", run))))


def _mean(numbers: Floats) -> Floats:
    mean: Floats = np.nansum(numbers, axis=0) / (~np.isnan(numbers)).sum(axis=0)
    return mean


def _extremes(sample: Sample) -> _Found:
    numbers, stored = sample.numbers, sample.numbers[sample.targets][:, None]
    is_equal = numbers == stored
    for name, is_past in (("min", numbers < stored), ("max", numbers > stored)):
        allowed: Mask = ~is_past.any(axis=2) & sample.readable
        allowed[np.arange(len(stored)), sample.targets] = False
        covered = (is_equal & allowed[:, :, None]).any(axis=1) | (stored[:, 0] == 0)
        for at in np.flatnonzero(covered.all(axis=1)):
            target = int(sample.targets[at])
            for side in (np.arange(len(numbers)) < target, np.arange(len(numbers)) > target):
                if expression := _extreme(sample, name, allowed[at] & side, is_equal[at], stored[at, 0]):
                    yield target, expression
                    break


def _extreme(sample: Sample, name: str, allowed: Mask, is_equal: Mask, stored: Floats) -> Expression | None:
    attains = allowed & (is_equal & (stored != 0)).any(axis=1) & ~is_equal.all(axis=1)
    run = np.flatnonzero(attains)
    if len(run) < 2 or not (is_equal[run].any(axis=0) | (stored == 0)).all():
        return None
    step = 1 if allowed[run[0] : run[-1]].all() else int(np.gcd.reduce(np.diff(run)))
    # A wide table often repeats a group of columns, and an extreme then takes one of each group.
    for size, start in ((n, offset) for n in range(_LONGEST_STEP, 1, -1) for offset in range(n)):
        own = run[sample.lines[run] % size == start]
        if len(own) > 3 and (is_equal[own].any(axis=0) | (stored == 0)).all():
            run, step = own, size
            break
    if (np.diff(run) % step).any() or not allowed[run[0] : run[-1] : step].all():
        # Those in step with the others belong, even if they hold the extreme in no row of the sample.
        in_step = [n for n in range(run[0], run[-1], step) if allowed[n]] if step > 1 else []
        return _over(sample, name, sorted({*run.tolist(), *in_step}))
    # A vector that never holds the extreme still belongs to the range, if its values are like the others.
    least, most = np.nanmin(sample.numbers[run]), np.nanmax(sample.numbers[run])
    means = _mean(sample.numbers.T)
    is_index = np.ptp(sample.numbers - sample.places, axis=1) == 0
    is_like = allowed & ~is_index & ~is_equal.all(axis=1) & (means >= least) & (means <= most)
    first, last = int(run[0]), int(run[-1])
    while first >= step and is_like[first - step]:
        first -= step
    while last + step < len(is_like) and is_like[last + step]:
        last += step
    return _over(sample, name, list(range(first, last + 1, step)))


def _sum_products(sample: Sample) -> _Found:
    """Products of vectors a fixed distance apart: of two ranges, or of pairs that stand side by side."""
    values, probe = np.nan_to_num(sample.numbers), probes(len(sample.places))[:, 0]
    products = (values * probe) @ values.T
    wanted, count = sample.numbers[sample.targets] @ probe, len(values)
    starts, terms = np.arange(count)[:, None], np.arange(_WIDEST_PRODUCT)
    layouts = [(gap, 1, gap) for gap in range(2, min(_WIDEST_PRODUCT, count - 2))]
    layouts += [(1, step, _WIDEST_PRODUCT) for step in (2, 3)]
    sums = np.full((len(layouts), count, _WIDEST_PRODUCT), np.nan)
    for number, (gap, step, most) in enumerate(layouts):
        diagonal = np.append(np.diagonal(products, gap), np.nan)
        sums[number, :, :most] = diagonal[np.minimum(starts + step * terms[:most], len(diagonal) - 1)].cumsum(axis=1)
    sums[:, :, 0] = np.nan
    possible = np.flatnonzero(~np.isnan(sums))
    for at, found in _equal(sums.ravel()[possible], wanted, 1e-11 * np.abs(wanted).max()):
        layout, start, extra = min(zip(*np.unravel_index(possible[found], sums.shape), strict=True), key=lambda f: f[2])
        (gap, step, _), target = layouts[layout], int(sample.targets[at])
        left = range(start, start + step * extra + 1, step)
        ends = sample.lines[[start, left[-1], start + gap, left[-1] + gap]]
        if target in left or target - gap in left:
            continue
        if step == 1 and ends[1] - ends[0] == ends[3] - ends[2] == extra:
            yield target, Term("sum_product", *(sample.across(n, n + extra) for n in (start, start + gap)))
        else:
            yield target, plus(times(cell(sample.vectors[n]), cell(sample.vectors[n + gap])) for n in left)


def _medians(sample: Sample) -> _Found:
    """A median has as many cells below it as above, give or take those equal to it."""
    numbers, stored = sample.numbers[:, :16], sample.numbers[sample.targets, None, :16]
    first, last, _ = _runs_of_numbers(sample, 1)
    for at, target in enumerate(sample.targets.tolist()):
        near = (last - first >= 2) & (last - first < _WIDEST_MEDIAN) & (last < target) & (last >= target - 6)
        if target < 3 or not near.any():
            continue
        start = int(first[near].min())
        signs = np.sign(numbers[start:target] - stored[at])
        figures = np.zeros((target - start + 1, 2, signs.shape[1]))
        figures[1:, 0], figures[1:, 1] = np.where(np.isnan(signs), 0, signs), signs == 0
        running = figures.cumsum(axis=0)
        sums = running[last[near] - start + 1] - running[first[near] - start]
        found = np.flatnonzero(near)[(np.abs(sums[:, 0]) <= sums[:, 1]).all(axis=1)]
        for number in found[np.argsort(last[found] - first[found])][:4]:
            if np.allclose(middle(sample.numbers[first[number] : last[number] + 1]), sample.numbers[target]):
                yield target, Term("median", sample.across(first[number], last[number]))
                break


def _remainders(sample: Sample) -> _Found:
    """MOD(a, k): k divides every difference of a and the target."""
    values = sample.operands
    whole = np.flatnonzero(((values == np.rint(values)) & (values >= 0) & (values < 1e12)).all(axis=1))
    targets, integers = np.intersect1d(whole, sample.targets), np.nan_to_num(values).astype(np.int64)
    divisors = np.gcd.reduce(integers[whole, :12] - integers[targets, None, :12], axis=2)
    is_past = divisors > np.maximum(1, values[targets].max(axis=1, keepdims=True))
    for at, source in zip(*np.nonzero(is_past), strict=True):
        # If k always goes in equally often, the two only differ by a constant, as codes with a prefix do.
        if np.ptp(integers[whole[source]] // divisors[at, source]):
            yield int(targets[at]), Term("mod", cell(sample.vectors[whole[source]]), float(divisors[at, source]))


def _moving(sample: Sample) -> _Found:
    """Averages and sums of the last few cells of a vector. The first place that a target fills tells how many."""
    for target in sample.targets.tolist():
        vector, unit = sample.vectors[target], sample.units[target]
        records = vector.band.records[: _LONGEST_WINDOW + 1]
        empty = int(vector.at(records).is_number.argmax())
        windows = [range(-empty, 1), range(-empty, 0)][: min(empty, 2)]
        for source in range(max(0, target - 4), target) if windows else ():
            for shifts in windows:
                cells = [cell(sample.vectors[source], shift) for shift in shifts]
                total = evaluate(Term("sum", *cells), sample.places).numbers
                for name, count in (("sum", 1), ("average", len(cells))):
                    if (np.abs(total / count - sample.numbers[target]) <= unit + 1e-9 * np.abs(total)).all():
                        yield from ((target, e) for e in completed(sample, target, Outline(Term(name, *cells))))
