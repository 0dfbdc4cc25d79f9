"""`transform`: ways to choose background knowledge, cvc5 beside them, and replay beside hand-written pandas.

The generated tasks have seeds and templates that were not trained on. CELLOGIC_PROSE=FOLDER adds the tasks of a folder
in the layout of microsoft/prose-benchmarks. Learning is timed in CPU seconds inside a running solver.
"""

import os
import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd

import cellogic as cl
from benchmarks.text_tasks import Task, sygus, tasks
from benchmarks.text_tasks.prose import prose_tasks
from benchmarks.text_tasks.solving import LIBRARY, goal
from cellogic.engines import Deadline, Term, ask

SEED = 1
TIME_LIMIT = 2.0  # seconds a task, for cvc5 and for us
MOST_FOR_CVC5 = 30  # tasks, since it spends the whole limit on many
STRATEGIES = [
    "default",
    "freetext",
    "global",
    "user_domain",
    "inferred_domain",
    "ranking",
    "inferred_domain_ranking",
    "widening",
]

Figures = dict[str, object]
Learner = Callable[[Task], tuple[list[str], float]]  # the answers for the other rows, and the seconds


def ours(strategy: str, task: Task) -> tuple[list[str], float]:
    options = [Term("strategy", strategy), Term("time_limit", TIME_LIMIT)]
    if strategy == "user_domain":
        options.append(Term("domain", task.domain))
    answers, seconds = ask(LIBRARY, goal("attempt", task, options), Deadline(60)).value
    return answers, seconds


def cvc5(task: Task) -> tuple[list[str], float]:
    return sygus.attempt(task.examples, [inputs for inputs, _ in task.others], TIME_LIMIT)


def scored(source: str, name: str, learner: Learner, chosen: Sequence[Task]) -> Figures:
    shares, seconds = [], []
    for task in chosen:
        answers, spent = learner(task)
        shares.append(statistics.fmean(got == wanted for got, (_, wanted) in zip(answers, task.others, strict=True)))
        seconds.append(spent)
    return {
        "tasks": f"{len(chosen)} {source}",
        "learner": name,
        "solved": statistics.fmean(share == 1 for share in shares),
        "rows right": statistics.fmean(shares),
        "median (ms)": 1000 * statistics.median(seconds),
        "mean (ms)": 1000 * statistics.fmean(seconds),
    }


def learning(source: str, chosen: Sequence[Task], most_for_cvc5: int) -> list[Figures]:
    for task in chosen:  # so that no strategy pays for loading the facts that the others then use
        ours("global", task)
    strategies = [name for name in STRATEGIES if name != "user_domain" or chosen[0].domain]
    figures = [scored(source, name, partial(ours, name), chosen) for name in strategies]
    if find_spec("cvc5"):
        few = chosen[:: -(-len(chosen) // most_for_cvc5)]
        figures += [scored(source, "widening", partial(ours, "widening"), few), scored(source, "cvc5", cvc5, few)]
    return figures


def cited(names: pd.Series) -> pd.Series:
    parts = names.str.split(" ", expand=True)
    return parts[1].str.upper() + ", " + parts[0].str[0] + "."


def long_date(days: pd.Series) -> pd.Series:
    return pd.to_datetime(days, format="%Y-%m-%d %H:%M:%S").dt.strftime("%d %B %Y, %H:%M")


def cents(prices: pd.Series) -> pd.Series:
    return prices.str.removeprefix("$").str.replace(",", "").astype(float).mul(100).round().astype(int).astype(str)


def replaying(rows: int) -> list[Figures]:
    rng = np.random.default_rng(SEED)
    words = ["".join(word).title() for word in rng.choice(list("abdeghiklmnoprstu"), (2 * rows, 7)).tolist()]
    jobs = {
        cited: [f"{first} {last}" for first, last in zip(words[:rows], words[rows:], strict=True)],
        long_date: pd.to_datetime(rng.integers(0, 2 * 10**9, rows), unit="s").astype(str).tolist(),
        cents: [f"${number / 100:,.2f}" for number in rng.integers(1, 10**8, rows)],
    }
    figures: list[Figures] = []
    for by_hand, cells in jobs.items():
        frame = pd.DataFrame({"input": cells})
        start = time.perf_counter()
        wanted = by_hand(frame["input"])
        pandas_seconds = time.perf_counter() - start
        model = cl.transform(frame.head(30).assign(output=wanted.head(4)), "output").model
        start = time.perf_counter()
        got = model.apply(frame).frame["output"]
        seconds = time.perf_counter() - start
        figures.append(
            {
                "replay": by_hand.__name__,
                "rows": rows,
                "rows right": float((got.astype(str) == wanted).mean()),
                "cellogic (s)": seconds,
                "pandas (s)": pandas_seconds,
            }
        )
    return figures


def run(quick: bool) -> list[Figures]:
    most_for_cvc5 = 1 if quick else MOST_FOR_CVC5
    figures = learning("generated", tasks(8 if quick else 300, SEED, held_out=True), most_for_cvc5)
    if folder := os.environ.get("CELLOGIC_PROSE"):
        figures += learning("PROSE", prose_tasks(Path(folder))[:: 20 if quick else 1], most_for_cvc5)
    return figures + replaying(5_000 if quick else 500_000)
