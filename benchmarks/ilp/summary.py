"""From trials to tables. Every task weighs the same, however many seeds it ran on, and failures count."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from statistics import fmean, geometric_mean, median, variance
from typing import Any

from benchmarks.runner.jobs import Row, Table

SOLVED = 0.95  # the balanced accuracy from which a task counts as solved
TIE = 0.01
VARIED = {
    "examples": "examples of each sign",
    "noise": "share of wrong labels",
    "irrelevant": "irrelevant predicates",
}


def grouped(rows: Iterable[Row], *keys: str) -> dict[tuple[Any, ...], list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[key] for key in keys)].append(row)
    return groups


def of(rows: Iterable[Row], *experiments: str) -> list[Row]:
    return [row for row in rows if row["experiment"] in experiments]


def is_solved(row: Row) -> bool:
    return bool(row["accuracy"] >= SOLVED)


def accuracy(rows: list[Row]) -> tuple[float, float | None]:
    """The mean over tasks, and its standard error over seeds, the tasks being fixed."""
    tasks = [[row["accuracy"] for row in runs] for runs in grouped(rows, "family", "task").values()]
    spreads = [variance(scores) / len(scores) for scores in tasks if len(scores) > 1]
    return fmean(map(fmean, tasks)), math.sqrt(sum(spreads)) / len(tasks) if spreads else None


def _figures(rows: list[Row]) -> Row:
    mean, error = accuracy(rows)
    sizes = [row["size"] for row in rows if row["size"]]
    return {
        "accuracy": mean,
        "± s.e.": error,
        "solved": f"{sum(map(is_solved, rows))} of {len(rows)}",
        "literals": fmean(sizes) if sizes else None,
        "median s": median(row["seconds"] for row in rows),
        "longest s": max(row["seconds"] for row in rows),
        "at the limit": sum(row["status"] in ("cut short", "out of time") for row in rows),
    }


def _by(rows: list[Row], **headers: str) -> list[Row]:
    groups = grouped(rows, *headers, "learner")
    names = [*headers.values(), "learner"]
    return [dict(zip(names, key, strict=True)) | _figures(group) for key, group in groups.items()]


def _comparison(rows: list[Row]) -> Row:
    from scipy.stats import wilcoxon

    trials = grouped(rows, "family", "task", "level", "seed").values()
    tasks = grouped(rows, "family", "task").values()
    gaps = [round(accuracy(a)[0] - accuracy(b)[0], 9) for a, b in (grouped(t, "learner").values() for t in tasks)]

    def ratio(key: str, counts: Callable[[Row], bool]) -> float | None:
        ratios = [peer[key] / ours[key] for ours, peer in trials if counts(ours) and counts(peer)]
        return geometric_mean(ratios) if ratios else None

    ahead, behind = sum(gap > TIE for gap in gaps), sum(gap < -TIE for gap in gaps)
    differing = [gap for gap in gaps if gap]
    return {
        "tasks ahead": ahead,
        "tied": len(gaps) - ahead - behind,
        "behind": behind,
        "accuracy gained": fmean(gaps),
        "Wilcoxon p": float(wilcoxon(differing).pvalue) if differing else None,
        "Popper's time over ours": ratio("seconds", lambda row: row["status"] != "failed"),
        "Popper's size over ours": ratio("size", lambda row: row["size"] > 0),
    }


def tables(rows: list[Row]) -> Iterator[Table]:
    if main := of(rows, "standard", "public"):
        caption = f"Balanced accuracy on unseen examples. A run that reaches {SOLVED} is solved."
        yield caption, _by(main, family="family", task="task")
        total = _by([row | {"all": "all"} for row in main], all="family") if len(grouped(main, "family")) > 1 else []
        yield "By family.", _by(main, family="family") + total
    for experiment, varied in VARIED.items():
        if trials := of(rows, experiment):
            yield f"By {varied}.", _by(sorted(trials, key=lambda row: row["level"]), level=experiment)
    if len(grouped(rows, "learner")) > 1:
        experiments = grouped(rows, "experiment").items()
        yield "cellogic against Popper.", [{"experiment": name} | _comparison(runs) for (name,), runs in experiments]
    if failures := grouped((row for row in rows if row["status"] == "failed"), "learner", "error"):
        yield (
            "Runs that failed, and were scored as the empty program.",
            [
                {"learner": learner, "runs": len(runs), "first task": runs[0]["task"], "error": error}
                for (learner, error), runs in failures.items()
            ],
        )
